"""A move from a player's phone: when the table accepts it, how it is played, and what it makes out of date."""

from typing import Literal, NamedTuple

from tracker.errors import CommandError
from tracker.fight.commands import Command, Next
from tracker.fight.session_commands import Answer, Cancel, Redo, Reroll, Undo
from tracker.session.changed_actors import DEEDS, TURN_ENDS
from tracker.session.players.asking import AskingPolicy
from tracker.session.result import DispatchResult
from tracker.session.session import Session

MoveFault = Literal["not-offered", "unknown-answer", "unknown-defence", "bad-face", "gm-busy"]


class MoveRefused(Exception):
    """A phone's tap was turned down, and nothing has changed. The caller puts the fault into words."""

    def __init__(self, fault: MoveFault, sides: int | None = None) -> None:
        super().__init__(fault)
        self.fault = fault
        # With "bad-face", the sides of the die that was asked for.
        self.sides = sides


class PlayerMove(NamedTuple):
    """A command from a player, already checked against what their seat was offered."""

    seat: str
    who: int
    command: Command
    # The id of the question that it answers, if that question has one yet.
    question: str | None = None

    @property
    def ends_turn(self) -> bool:
        return isinstance(self.command, Next)


class GmActivity(NamedTuple):
    """What the GM is in the middle of when a move arrives."""

    # Reviewing a correction, or making a command for a past or future turn.
    is_at_another_moment: bool = False
    # Filling in a form, or typing on the command line.
    is_entering_command: bool = False


def check_timing(session: Session, move: PlayerMove, gm: GmActivity) -> None:
    """Raise MoveRefused if the table cannot take this move right now."""
    if gm.is_at_another_moment:
        raise MoveRefused("gm-busy")
    if not move.ends_turn:
        return
    # What the GM is entering is most likely this player's last action.
    if gm.is_entering_command or session.agenda.waiting or session.state.active != move.who:
        raise MoveRefused("gm-busy")


def play_move(session: Session, asking: AskingPolicy, move: PlayerMove) -> DispatchResult:
    """Play a move, and then every answer that needs no asking. Raises CommandError, and then nothing has changed."""
    result = session.submit(move.command, asking.ask, question=move.question, undone_alone=True)
    while (answer := asking.automatic_answer()) is not None:
        try:
            result.extend(session.submit(answer, asking.ask))
        except CommandError:
            break
    return result


def is_for_active_combatant(command: Command) -> bool:
    """Tell whether a command names no actor, and so falls to whoever has the turn."""
    return isinstance(command, (*DEEDS, *TURN_ENDS)) and command.by is None


def is_changed_by_move(command: Command, has_turn_moved: bool) -> bool:
    """Tell whether a command that the GM began before a phone's move would mean something else after it."""
    if isinstance(command, Answer | Cancel | Undo | Redo | Reroll):
        # These are about whatever waits, or was done last.
        return True
    return has_turn_moved and is_for_active_combatant(command)
