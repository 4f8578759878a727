"""Offer the GM the rulings that the last few commands invite, such as whether a severe wound puts someone down.

They are read from the history each time, so undo keeps them right.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from tracker.fight.commands import Amend, Command, End, SetCondition
from tracker.fight.facts import Fact
from tracker.fight.facts.body import WoundChanged, Wounded
from tracker.fight.facts.deeds import Complicated, Rolled
from tracker.fight.facts.flow import TurnStarted
from tracker.fight.history import Played
from tracker.fight.sheet import Wound
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.wounds import is_too_wounded

_STEPS_REMEMBERED = 8


class GmPrompt(NamedTuple):
    """A question that the GM may say yes to, or ignore."""

    action: Literal["complicate", "call-down", "call-limb", "end"]
    question: Message
    # What saying yes does. A complication needs the GM's own words.
    command: Command | None = None


def _facts_of_this_turn(steps: Sequence[Played]) -> Iterator[Fact]:
    """Yield the recent facts, the latest first, back to the start of the turn."""
    for played in reversed(steps[-_STEPS_REMEMBERED:]):
        for fact in reversed(played.entry.facts):
            if isinstance(fact, TurnStarted):
                return
            yield fact


def _severe_wound_prompts(wounded: Combatant, wound: Wound) -> Iterator[GmPrompt]:
    # A wound that began a phase has had its answer.
    if wounded.standing and (wound in wounded.counted_wounds or wounded.phase == 1):
        yield GmPrompt("call-down", Message("{name}: down?", name=wounded.noun), SetCondition((wounded.id,), "down"))
    if wound.part is None and wound in wounded.wounds:
        # The last of the wounds like it, counted from 1.
        number = len(wounded.wounds) - wounded.wounds[::-1].index(wound)
        question = Message("{name}: a limb lost?", name=wounded.noun)
        yield GmPrompt("call-limb", question, Amend(wounded.id, number, part="limb"))


def _is_one_side_left(state: State) -> bool:
    return state.started and len(state.teams_standing()) <= 1 and len(set(map(state.team, state.roster))) > 1


def _fight_prompts(steps: Sequence[Played]) -> Iterator[GmPrompt]:
    """Yield the prompts of a fight that is still on, the latest first."""
    state = steps[-1].after
    has_complication = False
    for fact in _facts_of_this_turn(steps):
        if isinstance(fact, Complicated):
            has_complication = True
        elif isinstance(fact, Rolled) and fact.critical and fact.who is not None and not has_complication:
            yield GmPrompt("complicate", Message("{name}: a complication?", name=state[fact.who].noun))
        elif isinstance(fact, Wounded) and fact.wound.severity == "severe" and state[fact.who].in_play:
            yield from _severe_wound_prompts(state[fact.who], fact.wound)
    if state.won_by:
        yield GmPrompt("end", Message("Goal met: {name}. End the fight?", name=state.won_by), End())
    elif _is_one_side_left(state):
        yield GmPrompt("end", Message("One side is left. End the fight?"), End())


def _get_up_prompts(steps: Sequence[Played]) -> Iterator[GmPrompt]:
    """Yield a prompt for each combatant whose wounds kept it down, and have been healed since."""
    state = steps[-1].after
    for played in reversed(steps[-_STEPS_REMEMBERED:]):
        for fact in played.entry.facts:
            if not isinstance(fact, WoundChanged):
                continue
            healed = state[fact.who]
            if healed.condition != "down" or not healed.in_play:
                continue
            was_spent = healed.id < len(played.before.roster) and is_too_wounded(
                played.before, played.before[healed.id]
            )
            if was_spent and not is_too_wounded(state, healed):
                question = Message("{name}: healed enough to get up?", name=healed.noun)
                yield GmPrompt("call-down", question, SetCondition((healed.id,), "ready"))


def open_prompts(steps: Sequence[Played]) -> list[GmPrompt]:
    """List the latest prompt of each kind. Answering it brings up the one before."""
    if not steps:
        return []
    prompts: list[GmPrompt] = []
    if not steps[-1].after.ended:
        prompts += _fight_prompts(steps)
    prompts += _get_up_prompts(steps)
    latest: dict[str, GmPrompt] = {}
    for prompt in prompts:
        latest.setdefault(prompt.action, prompt)
    return list(latest.values())
