"""Who plays whom. A seat is a player's own combatant with its companions, and has one link."""

from tracker.fight.history import History
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State


def player_of(state: State, who: int) -> Combatant | None:
    """Find the player who answers for a combatant: its topmost owner that is a player, or else itself."""
    if who >= len(state.roster):
        return None
    for candidate in reversed([state[who], *state.owners(state[who])]):
        if candidate.sheet.player:
            return candidate
    return None


def _seat_key(history: History, who: int) -> str:
    """Make the lasting name of a player's seat.

    A correction may renumber those who joined in play, so they go by the command that brought them.
    """
    if who < len(history.opening.roster):
        return str(who)
    joining = next(played for played in history.steps if who < len(played.after.roster))
    return f"{joining.id}.{who - len(joining.before.roster)}"


def seats(history: History) -> dict[str, Combatant]:
    """Map each seat to its player's combatant."""
    state = history.state
    players = {}
    for combatant in state.roster:
        if combatant.sheet.player and not combatant.removed and player_of(state, combatant.id) is combatant:
            players[_seat_key(history, combatant.id)] = combatant
    return players


def seat_names(history: History) -> dict[str, str]:
    """Map each seat to its player's name at the start of the fight, which is the name that the party's file keeps."""
    opening_roster = history.opening.roster
    names = {}
    for seat, player in seats(history).items():
        if player.id < len(opening_roster):
            player = opening_roster[player.id]
        names[seat] = plain(player.name)
    return names


def seat_for(history: History, who: int) -> str | None:
    """Find the seat that answers for a combatant."""
    player = player_of(history.state, who)
    if player is None or player.removed:
        return None
    return _seat_key(history, player.id)


def party_of(state: State, player: Combatant) -> list[Combatant]:
    """List a player's combatant, and then its companions."""
    companions = (combatant for combatant in state.roster if combatant.owner is not None and not combatant.removed)
    return [player, *(companion for companion in companions if player_of(state, companion.id) is player)]
