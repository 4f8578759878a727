"""Decide how far `auto` goes, and write the lines of its commands."""

from collections.abc import Hashable, Sequence
from typing import Literal

from msgspec.structs import replace

from tracker.analysis.sides import is_decided
from tracker.errors import Forbidden, Malformed
from tracker.fight.agenda import Autoplay, Pending
from tracker.fight.commands import Attack, Command
from tracker.fight.history import Played
from tracker.fight.session_commands import Auto, Volley
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.queries import enemies
from tracker.rules.running import require_running
from tracker.text.grammar import write

# Why `auto` stops.
# Its one turn is over; it is a player's turn; the fight is decided; the next round has ended; or a player may want
# to use a readied action.
Stop = Literal["turn", "player", "decided", "rounds", "readied"]


def autoplay_for(auto: Auto | Volley, state: State, pending: Pending) -> Autoplay:
    """Begin an `auto` or a `volley`, whose commands will ask for dice as `pending` would. Raises CommandError."""
    require_running(state)
    if isinstance(auto, Volley):
        if auto.given.in_order or auto.given.by_roller:
            raise Malformed(Message("volley takes no dice. Give them in the answers."))
        autoplay = autoplay_for(Auto(auto.targets, goes_on=True, force=auto.force), state, pending)
        return replace(autoplay, is_volley=True)
    if auto.given.in_order or auto.given.by_roller:
        raise Malformed(Message("auto takes no dice. Correct its commands afterwards, or play the turn by hand."))
    if state.active is not None and state.is_players_turn and not (auto.force or auto.goes_on):
        reason = Message("{name} is a player's to play. Force it to let the tactics choose.")
        raise Forbidden("players-turn", reason.filled(name=state[state.active].noun))
    autoplay = Autoplay(
        state.round, state.active, auto.goes_on, auto.targets, auto.force, pending.ask, pending.rolls_ahead
    )
    return replace(autoplay, turns_taken=state.turns_taken)


def reason_to_stop(auto: Autoplay, state: State) -> Stop | None:
    is_first_turn = (state.round, state.active, state.turns_taken) == (auto.round, auto.who, auto.turns_taken)
    if state.ended or (auto.goes_on and is_decided(state)):
        return "decided"
    if not (auto.goes_on or is_first_turn):
        return "turn"
    if state.is_players_turn and not (auto.force and is_first_turn):
        return "player"
    if state.round > auto.round + 1:
        return "rounds"
    return None


def readied_players(state: State) -> list[Combatant]:
    """List the standing players, and their companions, who hold a readied action."""
    holding = (combatant for combatant in state.roster if combatant.readied or combatant.readied_auxiliary)
    return [combatant for combatant in holding if combatant.standing and state.belongs_to_player(combatant)]


def _arriving_enemy(played: Played, who: int) -> Combatant | None:
    """Find an enemy whom this command brought into the combatant's zone."""
    zone = played.after[who].sheet.zone
    if zone is None:
        return None
    were_there = {other.id for other in played.before.roster if other.sheet.zone == zone and not other.away}
    for enemy in enemies(played.after, played.after[who]):
        if enemy.sheet.zone == zone and enemy.id not in were_there:
            return enemy
    return None


def _was_approached(steps: Sequence[Played], who: int) -> bool:
    """Tell whether an enemy has come into the player's zone since it readied the action that it holds."""
    for played in reversed(steps):
        if all(player.id != who for player in readied_players(played.before)):
            return False
        if _arriving_enemy(played, who):
            return True
    return False


def first_approach(steps: Sequence[Played]) -> tuple[Combatant, Combatant] | None:
    """Find a player with a readied action, and the first enemy to enter its zone, if the last command brought one."""
    for player in readied_players(steps[-1].after):
        enemy = _arriving_enemy(steps[-1], player.id)
        if enemy is not None and not _was_approached(steps[:-1], player.id):
            return player, enemy
    return None


class CachingLineWriter:
    """Writes the lines of the commands that tactics choose, and remembers them.

    Writing is slow, since it parses the line to check it, and a squad often gives one command over and over.
    """

    def __init__(self) -> None:
        self._fight: object = None
        self._lines: dict[tuple[str, Hashable], str] = {}

    def write(self, command: Command, state: State) -> str:
        # These, and the actor, are all that can change how the same words are read.
        roster = [(combatant.sheet, combatant.away, combatant.condition) for combatant in state.roster]
        if self._fight != (state.scenario, roster):
            self._fight = (state.scenario, roster)
            self._lines = {}
        actor: Hashable = state.active
        if isinstance(command, Attack) and state.active is not None:
            # An attack reads the same from all who carry the same weapons.
            actor = state[state.active].sheet.arsenal
        key = repr(command), actor
        if key not in self._lines:
            self._lines[key] = write(command, state)
        return self._lines[key]
