"""How far `auto` goes, and the lines that it writes."""

from typing import Literal

from tracker.analysis.sides import is_decided
from tracker.errors import Forbidden, Malformed
from tracker.fight.agenda import Autoplay, Pending
from tracker.fight.commands import Command
from tracker.fight.session_commands import Auto
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules.turns import require_running
from tracker.text.grammar import write

# Its one turn is over; it is a player's turn; the fight is decided; or the next round has ended.
Stop = Literal["turn", "player", "decided", "rounds"]


def _is_players_turn(state: State) -> bool:
    return state.active is not None and state.belongs_to_player(state[state.active])


def autoplay_for(auto: Auto, state: State, like: Pending) -> Autoplay:
    """Its commands will ask as this one would. Raises CommandError."""
    require_running(state)
    if auto.given.in_order or auto.given.by_roller:
        raise Malformed(Message("auto takes no dice. Correct its commands afterwards, or play the turn by hand."))
    if state.active is not None and _is_players_turn(state) and not (auto.force or auto.goes_on):
        reason = Message("{name} is a player's to play. Force it to let the tactics choose.")
        raise Forbidden("players-turn", reason.filled(name=state[state.active].name))
    return Autoplay(state.round, state.active, auto.goes_on, auto.targets, auto.force, like.ask, like.rolls_ahead)


def stop_of(auto: Autoplay, state: State) -> Stop | None:
    is_first_turn = (state.round, state.active) == (auto.round, auto.who)
    if state.ended or (auto.goes_on and is_decided(state)):
        return "decided"
    if not (auto.goes_on or is_first_turn):
        return "turn"
    if _is_players_turn(state) and not (auto.force and is_first_turn):
        return "player"
    return "rounds" if state.round > auto.round + 1 else None


class LineWriter:
    """Writes what tactics choose. Writing reads a line back, and a turn is often one command over and over."""

    def __init__(self) -> None:
        self._last: tuple[object, ...] = ()
        self._line = ""

    def write(self, command: Command, state: State) -> str:
        # All that can change how the same words are read.
        this = command, state.active, state.scenario, [(one.sheet, one.away, one.condition) for one in state.roster]
        if this != self._last:
            self._last, self._line = this, write(command, state)
        return self._line
