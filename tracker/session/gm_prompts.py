"""The GM's calls: what the last few commands invite. They are read off the history, so undo keeps them right."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from tracker.fight.commands import Amend, Command, End, SetCondition
from tracker.fight.facts.body import Wounded
from tracker.fight.facts.deeds import Complicated, Rolled
from tracker.fight.facts.flow import TurnStarted
from tracker.fight.history import Played
from tracker.messages import Message

_STEPS_REMEMBERED = 8


class Prompt(NamedTuple):
    action: Literal["complicate", "call-down", "call-limb", "end"]
    question: Message
    # What saying yes does. A complication needs the GM's own words.
    command: Command | None = None


def _prompts(steps: Sequence[Played]) -> Iterator[Prompt]:
    state = steps[-1].after
    is_complicated = False
    for fact in (fact for played in reversed(steps[-_STEPS_REMEMBERED:]) for fact in reversed(played.entry.facts)):
        if isinstance(fact, TurnStarted):
            break
        is_complicated |= isinstance(fact, Complicated)
        if isinstance(fact, Rolled) and fact.critical and fact.who is not None and not is_complicated:
            yield Prompt("complicate", Message("{name}: a complication?", name=state[fact.who].noun))
        if isinstance(fact, Wounded) and fact.wound.severity == "severe" and (one := state[fact.who]).in_play:
            if one.standing:
                yield Prompt("call-down", Message("{name}: down?", name=one.noun), SetCondition((one.id,), "down"))
            if fact.wound.part is None and fact.wound in one.wounds:
                number = len(one.wounds) - one.wounds[::-1].index(fact.wound)
                question = Message("{name}: a limb lost?", name=one.noun)
                yield Prompt("call-limb", question, Amend(one.id, number, part="limb"))
    if state.started and len(state.teams_standing()) <= 1 < len(set(map(state.team, state.roster))):
        yield Prompt("end", Message("One side is left. End the fight?"), End())


def open_prompts(steps: Sequence[Played]) -> list[Prompt]:
    """The latest of each kind. Answering it brings up the one before."""
    latest: dict[str, Prompt] = {}
    for prompt in _prompts(steps) if steps and not steps[-1].after.ended else ():
        latest.setdefault(prompt.action, prompt)
    return list(latest.values())
