"""The GM's calls: what the last few commands invite. They are read off the history, so undo keeps them right."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from tracker.fight.commands import Amend, Command, End, SetCondition
from tracker.fight.facts.body import WoundChanged, Wounded
from tracker.fight.facts.deeds import Complicated, Rolled
from tracker.fight.facts.flow import TurnStarted
from tracker.fight.history import Played
from tracker.messages import Message
from tracker.rules.wounds import is_spent

_STEPS_REMEMBERED = 8


class GmPrompt(NamedTuple):
    action: Literal["complicate", "call-down", "call-limb", "end"]
    question: Message
    # What saying yes does. A complication needs the GM's own words.
    command: Command | None = None


def _prompts(steps: Sequence[Played]) -> Iterator[GmPrompt]:
    state = steps[-1].after
    is_complicated = False
    for fact in (fact for played in reversed(steps[-_STEPS_REMEMBERED:]) for fact in reversed(played.entry.facts)):
        if isinstance(fact, TurnStarted):
            break
        is_complicated |= isinstance(fact, Complicated)
        if isinstance(fact, Rolled) and fact.critical and fact.who is not None and not is_complicated:
            yield GmPrompt("complicate", Message("{name}: a complication?", name=state[fact.who].noun))
        if isinstance(fact, Wounded) and fact.wound.severity == "severe" and (one := state[fact.who]).in_play:
            if one.standing:
                yield GmPrompt("call-down", Message("{name}: down?", name=one.noun), SetCondition((one.id,), "down"))
            if fact.wound.part is None and fact.wound in one.wounds:
                number = len(one.wounds) - one.wounds[::-1].index(fact.wound)
                question = Message("{name}: a limb lost?", name=one.noun)
                yield GmPrompt("call-limb", question, Amend(one.id, number, part="limb"))
    if state.started and len(state.teams_standing()) <= 1 < len(set(map(state.team, state.roster))):
        yield GmPrompt("end", Message("One side is left. End the fight?"), End())


def _getting_up(steps: Sequence[Played]) -> Iterator[GmPrompt]:
    """For one whose wounds kept it down, and have been healed since. It holds after the end too."""
    state = steps[-1].after
    for played in reversed(steps[-_STEPS_REMEMBERED:]):
        for fact in played.entry.facts:
            if isinstance(fact, WoundChanged) and (one := state[fact.who]).condition == "down" and one.in_play:
                was_spent = one.id < len(played.before.roster) and is_spent(played.before, played.before[one.id])
                if was_spent and not is_spent(state, one):
                    question = Message("{name}: healed enough to get up?", name=one.noun)
                    yield GmPrompt("call-down", question, SetCondition((one.id,), "ready"))


def open_prompts(steps: Sequence[Played]) -> list[GmPrompt]:
    """The latest of each kind. Answering it brings up the one before."""
    latest: dict[str, GmPrompt] = {}
    if not steps:
        return []
    for prompt in (*(() if steps[-1].after.ended else _prompts(steps)), *_getting_up(steps)):
        latest.setdefault(prompt.action, prompt)
    return list(latest.values())
