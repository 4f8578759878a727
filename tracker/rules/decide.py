"""Which rule answers which command."""

from collections.abc import Callable
from typing import Any

from tracker.dice import Dice, DieWanted, NoDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.state import State
from tracker.rules import (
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
from tracker.rules.step import Step

RULES: dict[type[c.Command], Callable[[Step, Any], None]] = {
    c.Start: turns.start,
    c.Next: turns.next_turn,
    c.End: turns.end,
    c.Delay: turns.delay,
    c.Wait: turns.wait,
    c.SetInitiative: order.set_initiative,
    c.Check: rolls.make_check,
    c.FreeRoll: rolls.roll_freely,
    c.Move: actions.move,
    c.Act: actions.act,
    c.Reload: actions.reload,
    c.Ready: actions.ready,
    c.Cover: actions.cover,
    c.Say: actions.say,
    c.Note: actions.note,
    c.Complicate: actions.complicate,
    c.SetEffect: effects.set_effect,
    c.Clear: effects.clear,
    c.Attack: attack.attack,
    c.Throw: damage.endanger,
    c.Blast: damage.endanger,
    c.Hurt: damage.endanger,
    c.SetWound: wounds.set_wound,
    c.Amend: wounds.amend,
    c.Heal: wounds.heal,
    c.Treat: wounds.treat,
    c.SetCondition: wounds.change_condition,
    c.Fear: fear.face_fear,
    c.Hold: holds.hold,
    c.Release: holds.release,
    c.Contest: contest.contest,
    c.Summon: companions.summon,
    c.Recall: companions.recall,
    c.Use: artifacts.use,
    c.SetField: fields.set_field,
    c.Add: roster.add,
    c.Enter: roster.enter,
    c.Leave: roster.leave,
    c.Remove: roster.remove,
    c.Edit: roster.edit,
}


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
