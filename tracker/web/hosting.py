"""The server inside the GM's app: where it listens, its links, and who is connected."""

import asyncio
import socket
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tracker.errors import BadFile, TrackerError
from tracker.fight.session_commands import Answer
from tracker.session import Session
from tracker.session.players.attendance import Attendance
from tracker.session.players.inbox import Inbox
from tracker.session.players.own_dice import SentDie
from tracker.session.players.phone_moves import PlayerMove
from tracker.session.players.playing_on import turn_mark
from tracker.session.players.seats import seats
from tracker.storage.disk.files import cause_of
from tracker.storage.saves.links import TABLE_SEAT, Links, Orders, save_links
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.web.addresses import EVERYWHERE, LOOPBACK, addresses_for, changed_addresses, link, listen_near
from tracker.web.served_fight import ServedFight

if TYPE_CHECKING:
    from tracker.web.server import Server


class TableHooks(NamedTuple):
    """The ways in which the server calls back to the table."""

    take_move: Callable[[PlayerMove], None]
    # Tries new standing orders on what waits.
    take_orders: Callable[[], None]
    warn: Callable[[str], None]
    repaint: Callable[[], None]
    # Logs an unforeseen error, and returns what to tell the GM.
    log_error: Callable[[Exception], str]


def _load_server() -> None:
    import_module("tracker.web.server")
    import_module("tracker.web.board").compile_templates()


class Hosting(ServedFight):
    """Serves the fight that is being played at the table, in the app's own event loop."""

    def __init__(self, session: Session, links: Links, links_path: Path, inbox: Inbox, hooks: TableHooks) -> None:
        super().__init__(session, links, inbox)
        self._links_path = links_path
        self._hooks = hooks
        self._has_table = True
        self.attendance = Attendance(links)
        self.sent_dice: set[SentDie] = set()
        # The addresses that a link can be shown with, each with its adapter's name.
        self.addresses: dict[str, str] = {}
        self._listening: socket.socket | None = None
        self._starting: asyncio.Task[None] | None = None
        self._server: Server | None = None
        # The version of the fight and its links that the pages were last told of.
        self._published: object = None

    @property
    def takes_answers(self) -> bool:
        return self.links.takes_answers and self._has_table

    @property
    def host(self) -> str:
        return EVERYWHERE if self.links.on_network else LOOPBACK

    @property
    def address(self) -> str:
        """The address that links are shown with: the GM's choice, if this machine still has it."""
        if self.links.address in self.addresses:
            return self.links.address
        return next(iter(self.addresses))

    def link_for(self, seat: str) -> str:
        return link(self.address, self.links.port, self.links.tokens[seat])

    def listen(self) -> None:
        """Open the port. Requests wait there until `sync` has started the server. Raises TrackerError."""
        self.stop()
        try:
            self._listening = listen_near(self.host, self.links.port)
        except OSError as error:
            text = _("The players' pages could not be started: {cause}.")
            raise TrackerError(text.format(cause=translated(cause_of(error)))) from None
        old_port = self.links.port
        self.links.port = self._listening.getsockname()[1]
        if old_port != self.links.port and self.links.opened:
            text = _("Port {old} is taken, so the links now use {new}. The players must open them again.")
            self._hooks.warn(text.format(old=old_port, new=self.links.port))
        self.addresses = addresses_for(self.host)
        self.links.is_serving = True
        self.add_missing_links()

    def add_missing_links(self) -> None:
        for seat in {TABLE_SEAT, *seats(self.session.history)} - set(self.links.tokens):
            self.links.renew(seat)
        self.store_links()

    def store_links(self) -> None:
        """Save a change to the links."""
        try:
            save_links(self._links_path, self.links)
        except BadFile as error:
            self._hooks.warn(f"{_('The links will not outlive this run.')} {translated(error)}")

    def sync(self) -> None:
        """Start the server if need be, and tell the pages of any change. Call it in the running loop, after a paint."""
        if self._listening is not None and self._starting is None:
            self._starting = asyncio.create_task(self._start(self._listening))
        version = self.version, [*self.links.tokens.values()]
        if self._server is not None and version != self._published:
            self._published = version
            self._server.audience.changed()

    async def _start(self, listening: socket.socket) -> None:
        try:
            # Loading takes some tenths of a second, in which the GM's keys must still work.
            await asyncio.to_thread(_load_server)
            from tracker.web.server import Server

            self._server = Server(self)
            await self._server.start(listening)
            async for addresses in changed_addresses(self.host, self.addresses):
                self._take_addresses(addresses)
        except Exception as error:
            self.report(error)

    def _take_addresses(self, addresses: dict[str, str]) -> None:
        old_address = self.address
        self.addresses = addresses
        if self.address == old_address:
            self._hooks.repaint()
        else:
            self._hooks.warn(_("The links now use the address {address}.").format(address=self.address))

    def only_show(self) -> None:
        """Go on showing the fight after its table has closed. Nothing is taken, and the table is not called again."""
        self._has_table = False
        self._hooks = self._hooks._replace(warn=lambda _text: None, repaint=lambda: None)
        self.sync()

    def stop(self) -> None:
        if self._starting is not None and not self._starting.get_loop().is_closed():
            self._starting.cancel()
            if self._server is not None:
                self._server.stop()
        if self._listening is not None:
            self._listening.close()
        self._listening = None
        self._starting = None
        self._server = None

    def seat_of(self, token: str) -> str | None:
        return self.links.seat_of(token)

    def take_move(self, move: PlayerMove) -> None:
        if move.needs_yes:
            self.inbox.propose(move, turn_mark(self.session))
            self.inbox.notices.pop(move.seat, None)
            self._hooks.repaint()
            return
        waiting = self.session.agenda.waiting
        self._hooks.take_move(move)
        if isinstance(move.command, Answer) and not move.is_rolled:
            asking = next(
                (pending for pending in waiting if pending.question and pending.question.id == move.question),
                waiting[0],
            )
            # Dice that are named by their kind may go to any command of a volley.
            takers = waiting if move.command.kinds else [asking]
            self.sent_dice |= {(taker.id, move.who, die.number) for taker in takers for die in move.command.dice if die}

    def take_line(self, seat: str, who: int, text: str) -> None:
        self.inbox.add_line(seat, who, text)
        self.store_links()
        self._hooks.repaint()

    def set_orders(self, seat: str, orders: Orders) -> None:
        self.links.orders[seat] = orders
        self.store_links()
        self._hooks.take_orders()

    def page_connected(self, seat: str) -> None:
        is_first_visit = self.attendance.connect(seat)
        if is_first_visit:
            self.store_links()
        self._show_attendance()

    def page_disconnected(self, seat: str) -> None:
        self.attendance.disconnect(seat)
        self._show_attendance()

    def _show_attendance(self) -> None:
        if self._listening is not None:
            self._hooks.repaint()

    def report(self, error: Exception) -> None:
        self._hooks.warn(self._hooks.log_error(error))
