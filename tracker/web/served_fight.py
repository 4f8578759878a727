"""What the server asks of the program that it runs in."""

from typing import NamedTuple

from tracker.fight.commands import Command
from tracker.session import Session


class RequestRefused(Exception):
    """A request that changed nothing. The text is for a player, so it never quotes the rules or the GM."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status = status
        self.text = text


class PlayerMove(NamedTuple):
    """What a player has asked for, checked against what their page offered."""

    seat: str
    who: int
    command: Command
    # The id of the question that it answers, if that has one yet.
    question: str | None = None


class ServedFight:
    session: Session
    # Whether the save is gone, so that what is shown may be out of date.
    is_missing = False
    takes_answers = False

    def seat_of(self, token: str) -> str | None:
        raise NotImplementedError

    def take(self, move: PlayerMove) -> None:
        """Raises RequestRefused or CommandError, and then nothing has changed."""
        raise NotImplementedError

    def attend(self, seat: str, change: int) -> None:
        """A page has connected, or gone."""

    def report(self, error: Exception) -> None:
        """Something unforeseen, which must not stop the fight."""
        raise error
