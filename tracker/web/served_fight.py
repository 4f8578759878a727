"""What the server needs from the program that it runs in."""

from collections.abc import Collection, Sequence

from tracker.fight.facts import Fact
from tracker.fight.session_commands import SessionCommand
from tracker.session import Session
from tracker.session.players.inbox import Inbox
from tracker.session.players.own_dice import SentDie
from tracker.session.players.phone_moves import PlayerMove
from tracker.storage.saves.links import Links, Orders


class ServedFight:
    """The fight that a server shows. The table and `tracker serve` each have a subclass."""

    # Whether the save is gone, so that what is shown may be out of date.
    is_missing = False
    # The dice that phones have sent in this run.
    sent_dice: Collection[SentDie] = ()

    def __init__(self, session: Session, links: Links, inbox: Inbox | None = None) -> None:
        self.session = session
        self.links = links
        self.inbox = inbox or Inbox(links)

    @property
    def takes_answers(self) -> bool:
        return False

    @property
    def version(self) -> object:
        """A value that changes whenever a page might."""
        links = self.links
        switches = self.takes_answers, links.deeds, links.enemies_play, dict(links.orders)
        inbox = list(self.inbox.items), dict(self.inbox.notices)
        return self.session, len(self.session.entries), self.is_missing, switches, inbox

    def facts_so_far(self) -> Sequence[Fact]:
        """Return what the waiting command has done up to its question. A correction that waits has done nothing."""
        session = self.session
        if session.question is None or isinstance(session.agenda.waiting[0].command, SessionCommand):
            return ()
        _before, facts = session.so_far()
        return facts

    def seat_of(self, token: str) -> str | None:
        """Return the seat whose link has this token, or None if no link has."""
        raise NotImplementedError

    def take_move(self, move: PlayerMove) -> None:
        """Play a player's move. Raises MoveRefused or CommandError, and then nothing has changed."""
        raise NotImplementedError

    def take_line(self, seat: str, who: int, text: str) -> None:
        """Keep a player's own words for the GM. Raises MoveRefused."""
        raise NotImplementedError

    def set_orders(self, seat: str, orders: Orders) -> None:
        raise NotImplementedError

    def page_connected(self, seat: str) -> None: ...

    def page_disconnected(self, seat: str) -> None: ...

    def report(self, error: Exception) -> None:
        """Deal with an unforeseen error, which must not stop the fight."""
        raise error
