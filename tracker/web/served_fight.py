"""What the server needs from the program that it runs in."""

from collections.abc import Collection

from tracker.session import Session
from tracker.session.players.own_dice import SentDie
from tracker.session.players.phone_moves import PlayerMove


class ServedFight:
    """The fight that a server shows. The table and `tracker serve` each have a subclass."""

    session: Session
    # Whether the save is gone, so that what is shown may be out of date.
    is_missing = False
    # The dice that phones have sent in this run.
    sent_dice: Collection[SentDie] = ()

    @property
    def takes_answers(self) -> bool:
        return False

    def seat_of(self, token: str) -> str | None:
        """Return the seat whose link has this token, or None if no link has."""
        raise NotImplementedError

    def take_move(self, move: PlayerMove) -> None:
        """Play a player's move. Raises MoveRefused or CommandError, and then nothing has changed."""
        raise NotImplementedError

    def page_connected(self, seat: str) -> None: ...

    def page_disconnected(self, seat: str) -> None: ...

    def report(self, error: Exception) -> None:
        """Deal with an unforeseen error, which must not stop the fight."""
        raise error
