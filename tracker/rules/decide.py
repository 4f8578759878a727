"""Handing a command to its rule."""

from tracker.dice import Dice, DieWanted, NoDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.state import State
from tracker.rules import (  # noqa: F401 - importing them registers their rules
    actions,
    artifacts,
    attack,
    companions,
    contest,
    damage,
    effects,
    fear,
    fields,
    holds,
    order,
    rolls,
    roster,
    turns,
    wounds,
)
from tracker.rules.step import RULES, Step


def carry_out(step: Step, command: c.Command) -> None:
    RULES[type(command)](step, command)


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
