"""A move from a player's phone: when the table accepts it, how it is played, and what it makes out of date."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.fight.agenda import Planned
from tracker.fight.commands import DEEDS, Attack, Command, Move
from tracker.fight.history import Entry
from tracker.fight.session_commands import Answer, Auto, Cancel, First, Redo, Reroll, Undo, Volley
from tracker.fight.state import State
from tracker.session.agenda_runner import without
from tracker.session.changed_actors import TURN_ENDS
from tracker.session.players.asking import AskingPolicy
from tracker.session.result import DispatchResult
from tracker.session.session import Session
from tracker.text.grammar import write

MoveFault = Literal[
    "not-offered",
    "unknown-answer",
    "unknown-defence",
    "many-defences",
    "bad-face",
    "gm-busy",
    "stale",
    "deeds-off",
    "awaits-yes",
    "many-plans",
    "bad-line",
    "many-lines",
]
# "go-on" lets the enemies carry on, when they have paused for a readied action.
MoveKind = Literal["answer", "end", "deed", "plan", "run-plan", "drop-plan", "go-on"]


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
    kind: MoveKind = "answer"
    # The plan that it drops.
    plan: Planned | None = None
    # Whether it waits for the GM's yes, even where deeds happen at once.
    needs_yes: bool = False
    # Whether its die was left to the tracker.
    is_rolled: bool = False

    @property
    def ends_turn(self) -> bool:
        return self.kind == "end"


def is_gms_call(state: State, who: int, command: Command) -> bool:
    """Tell whether a deed rests on what no rule settles: a flank, or taking along one who can walk."""
    if isinstance(command, Move) and command.taking is not None and command.taking < len(state.roster):
        passenger = state[command.taking]
        return passenger.standing and passenger.owner != who
    return isinstance(command, Attack) and command.flank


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
    if move.kind in ("answer", "plan", "drop-plan"):
        return
    # What the GM is entering is most likely this player's action.
    if gm.is_entering_command or (session.agenda.waiting and not isinstance(move.command, First)):
        raise MoveRefused("gm-busy")
    if move.kind in ("end", "run-plan") and session.state.active != move.who:
        raise MoveRefused("gm-busy")


def _drop_plan(session: Session, cancel: Command, plan: Planned) -> DispatchResult:
    """Drop one of a combatant's plans. The GM's `cancel` would drop them all."""
    agenda = session.agenda
    entry = Entry("agenda", write(cancel, session.state), agenda=replace(agenda, plans=without(agenda.plans, plan)))
    with session.writing():
        session.add(entry)
    return DispatchResult([entry])


def play_move(session: Session, asking: AskingPolicy, move: PlayerMove) -> DispatchResult:
    """Play a move. Raises CommandError, and then nothing has changed."""
    if move.kind == "run-plan":
        return session.run_plan(asking.ask)
    if move.plan is not None:
        return _drop_plan(session, move.command, move.plan)
    return session.submit(move.command, asking.ask, question=move.question, undone_alone=True)


def is_for_active_combatant(command: Command) -> bool:
    """Tell whether a command names no actor, and so falls to whoever has the turn."""
    return isinstance(command, (*DEEDS, *TURN_ENDS)) and command.by is None


def is_about_the_latest(command: Command) -> bool:
    """Tell whether a command is about whatever waits, or was done last."""
    return isinstance(command, Answer | Cancel | Undo | Redo | Reroll)


def is_changed_by_move(command: Command, has_turn_moved: bool) -> bool:
    """Tell whether a command that the GM began before a phone's move would mean something else after it."""
    if is_about_the_latest(command):
        return True
    return has_turn_moved and (is_for_active_combatant(command) or isinstance(command, Auto | Volley))
