"""Who plays whom. A seat is a player's own combatant with its companions, and has one link."""

from tracker.fight.history import History
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State


def player_of(state: State, who: int) -> Combatant | None:
    """The player who answers for this one: itself, or its topmost owner that is a player."""
    if who >= len(state.roster):
        return None
    return next((one for one in reversed([state[who], *state.owners(state[who])]) if one.sheet.player), None)


def _key(history: History, who: int) -> str:
    """A correction may renumber those who joined in play, so they go by the command that brought them."""
    if who < len(history.opening.roster):
        return str(who)
    played = next(each for each in history.steps if who < len(each.after.roster))
    return f"{played.id}.{who - len(played.before.roster)}"


def seats(history: History) -> dict[str, Combatant]:
    state = history.state
    players = (one for one in state.roster if one.sheet.player and not one.removed and player_of(state, one.id) is one)
    return {_key(history, one.id): one for one in players}


def seat_names(history: History) -> dict[str, str]:
    """As each began the fight, which is the name that the party's file keeps."""
    began = history.opening.roster
    return {seat: plain((began[one.id] if one.id < len(began) else one).name) for seat, one in seats(history).items()}


def seat_for(history: History, who: int) -> str | None:
    player = player_of(history.state, who)
    if player is None or player.removed:
        return None
    return _key(history, player.id)


def party_of(state: State, player: Combatant) -> list[Combatant]:
    """The player first, then its companions."""
    others = (one for one in state.roster if one.owner is not None and not one.removed)
    return [player, *(one for one in others if player_of(state, one.id) is player)]
