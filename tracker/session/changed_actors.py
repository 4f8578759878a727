"""Tell whose a command is. One that names nobody goes to whoever has the turn, which a correction may change."""

from typing import NamedTuple

from tracker.fight import commands as c
from tracker.fight.state import Combatant, State

TURN_ENDS = (c.Next, c.Delay)


class ChangedActor(NamedTuple):
    """A later command that a correction gives to someone else."""

    step: int
    command: str
    old_name: str
    new_name: str


def owner_of(state: State, command: c.Command) -> int | None:
    """Return whose turn this command is part of. The GM's own commands and deeds out of turn have no owner."""
    is_part_of_turn = isinstance(command, (*c.DEEDS, *TURN_ENDS, c.Say)) and command.by in (None, state.active)
    return state.active if is_part_of_turn else None


def implied_actor_name(state: State, command: c.Command) -> str:
    """Name who does a deed whose line does not say. For any other command the name is empty."""
    names_nobody = isinstance(command, c.DEEDS) and command.by is None
    if names_nobody and state.active is not None:
        return state[state.active].name
    return ""


def ready_to_interrupt(state: State) -> list[Combatant]:
    """List those who could act now, out of turn, with a readied action."""
    holding = (combatant for combatant in state.lineup() if combatant.readied or combatant.readied_auxiliary)
    return [combatant for combatant in holding if combatant.standing and combatant.id != state.active]


def has_turn_to_come(state: State, who: int | None, round_: int) -> bool:
    """Tell whether this combatant's turn in that round is still to come."""
    if who is None or who not in state.order:
        return False
    return state[who].standing and state.round <= round_ and state[who].last_turn < round_
