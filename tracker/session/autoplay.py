"""How far `auto` goes, and the lines that it writes."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from tracker.analysis.sides import is_decided
from tracker.errors import Forbidden, Malformed
from tracker.fight.agenda import Autoplay, Pending
from tracker.fight.commands import Command
from tracker.fight.history import Played
from tracker.fight.session_commands import Auto
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.queries import enemies
from tracker.rules.turns import require_running
from tracker.text.grammar import write

# Its one turn is over; it is a player's turn; the fight is decided; the next round has ended; or a player may want
# to use a readied action.
Stop = Literal["turn", "player", "decided", "rounds", "readied"]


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


def readied_players(state: State) -> list[Combatant]:
    """Their companions too."""
    holding = (one for one in state.roster if one.readied or one.readied_auxiliary)
    return [one for one in holding if one.standing and state.belongs_to_player(one)]


def _newcomer(played: Played, who: int) -> Combatant | None:
    """An enemy whom this command brought into that one's zone."""
    zone = played.after[who].sheet.zone
    before = {one.id for one in played.before.roster if one.sheet.zone == zone and not one.away}
    there = (one for one in enemies(played.after, played.after[who]) if one.sheet.zone == zone)
    if zone is None:
        return None
    return next((one for one in there if one.id not in before), None)


def _was_approached(steps: Sequence[Played], who: int) -> bool:
    """Since it readied the action that it holds."""
    held = takewhile(lambda each: any(one.id == who for one in readied_players(each.before)), reversed(steps))
    return any(_newcomer(each, who) for each in held)


def ambush(steps: Sequence[Played]) -> tuple[Combatant, Combatant] | None:
    """A player with an action readied, and the enemy who has just come into that zone, if it is the first to."""
    for one in readied_players(steps[-1].after):
        enemy = _newcomer(steps[-1], one.id)
        if enemy is not None and not _was_approached(steps[:-1], one.id):
            return one, enemy
    return None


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
