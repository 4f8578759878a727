"""Handing a command to its rule."""

from tracker.dice import Dice, DieWanted, NoDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.facts.body import ConditionSet
from tracker.fight.facts.deeds import Moved
from tracker.fight.facts.encounter import Defined
from tracker.fight.facts.flow import Edited, Entered, Joined, Left, Removed
from tracker.fight.facts.things import Outfitted
from tracker.fight.state import State
from tracker.rules import (  # noqa: F401 - importing them registers their rules
    abilities,
    actions,
    artifacts,
    attack,
    companions,
    contest,
    defining,
    effects,
    events,
    fear,
    fields,
    grenades,
    holds,
    order,
    rolls,
    roster,
    space,
    things,
    time_passing,
    turns,
    wounds,
)
from tracker.rules.step import RULES, Step

_CHANGE_THE_AIR_BREATHED = frozenset((Moved, ConditionSet, Defined, Edited, Entered, Joined, Left, Outfitted, Removed))


def carry_out(step: Step, command: c.Command) -> None:
    RULES[type(command)](step, command)
    if step.state.air and not _CHANGE_THE_AIR_BREATHED.isdisjoint(map(type, step.facts)):
        space.breathe(step)
    if step.state.scenario.event:
        events.drain_triggers(step)


def decide(state: State, command: c.Command, dice: Dice) -> Step:
    """The facts that follow from a command. Raises CommandError, or DieWanted at a die the table must give."""
    step = Step(state, dice, command.force)
    carry_out(step, command)
    return step


def refusal_of(state: State, command: c.Command) -> CommandError | None:
    """Why a command would be refused, found without rolling."""
    try:
        decide(state, command, NoDice())
    except CommandError as refusal:
        return refusal
    except DieWanted:
        pass
    return None
