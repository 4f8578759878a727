"""The offers from which a player plays a combatant's turn."""

from tracker.session.session import Session
from tracker.text.players.public_offers import PublicOffers
from tracker.text.players.view import PlayersView


def players_offers(session: Session, view: PlayersView, who: int, in_own_turn: bool = False) -> PublicOffers:
    """Make a combatant's offers for its player, in the language of a view that has caught up with the session.

    They are as things stand, or with `in_own_turn` as they would be in its turn, for lining up a plan.
    """
    return PublicOffers(view.filter, session.state, who, view.language, in_own_turn)
