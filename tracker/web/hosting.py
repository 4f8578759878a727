"""The server inside the GM's app: where it listens, its links, and who is connected."""

import asyncio
import socket
from collections import Counter
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tracker.errors import BadFile, TrackerError
from tracker.session import Session
from tracker.session.seats import seats
from tracker.storage.disk.files import cause_of
from tracker.storage.saves.links import TABLE, Links, save_links
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.web.addresses import EVERYWHERE, LOOPBACK, addresses_for, link, listen_near
from tracker.web.served_fight import PlayerMove, ServedFight

if TYPE_CHECKING:
    from tracker.web.server import Server


class TableHooks(NamedTuple):
    take: Callable[[PlayerMove], None]
    # With a warning for the GM, or none where only who is connected has changed.
    tell: Callable[[str], None]
    report: Callable[[Exception], str]


def _load_server() -> None:
    import_module("tracker.web.server")
    import_module("tracker.web.board").compile_templates()


class Hosting(ServedFight):
    def __init__(self, session: Session, links: Links, path: Path, hooks: TableHooks) -> None:
        self.session = session
        self.links = links
        self._path = path
        self._hooks = hooks
        self.connected = Counter[str]()
        # Each with its adapter's name.
        self.addresses: dict[str, str] = {}
        self._listening: socket.socket | None = None
        self._starting: asyncio.Task[None] | None = None
        self._server: Server | None = None
        self._shown: object = None

    @property
    def host(self) -> str:
        return EVERYWHERE if self.links.on_network else LOOPBACK

    @property
    def address(self) -> str:
        if self.links.address in self.addresses:
            return self.links.address
        return next(iter(self.addresses))

    def link_for(self, seat: str) -> str:
        return link(self.address, self.links.port, self.links.tokens[seat])

    def listen(self) -> None:
        """Raises TrackerError. Requests wait until `keep_up` has started the server."""
        self.stop()
        try:
            self._listening = listen_near(self.host, self.links.port)
        except OSError as error:
            text = _("The players' pages could not be started: {cause}.")
            raise TrackerError(text.format(cause=translated(cause_of(error)))) from None
        old = self.links.port
        self.links.port = self._listening.getsockname()[1]
        if old != self.links.port and self.links.opened:
            text = _("Port {old} is taken, so the links now use {new}. The players must open them again.")
            self._hooks.tell(text.format(old=old, new=self.links.port))
        self.links.is_serving, self.addresses = True, addresses_for(self.host)
        self.give_links()

    def give_links(self) -> None:
        """To each seat that has none."""
        for seat in {TABLE, *seats(self.session.history)} - set(self.links.tokens):
            self.links.renew(seat)
        self.remember()

    def remember(self) -> None:
        self.takes_answers = self.links.takes_answers
        try:
            save_links(self._path, self.links)
        except BadFile as error:
            self._hooks.tell(f"{_('The links will not outlive this run.')} {translated(error)}")

    def keep_up(self) -> None:
        """Call it in the running loop, once a change has been painted."""
        if self._listening is not None and self._starting is None:
            self._starting = asyncio.create_task(self._start(self._listening))
        now = len(self.session.entries), self.takes_answers, [*self.links.tokens.values()]
        if self._server is not None and now != self._shown:
            self._shown = now
            self._server.audience.changed()

    async def _start(self, listening: socket.socket) -> None:
        try:
            # It takes some tenths of a second, in which the GM's keys must still work.
            await asyncio.to_thread(_load_server)
            from tracker.web.server import Server

            self._server = Server(self)
            await self._server.start(listening)
        except Exception as error:
            self.report(error)

    def stop(self) -> None:
        if self._starting is not None and not self._starting.get_loop().is_closed():
            self._starting.cancel()
            if self._server is not None:
                self._server.stop()
        if self._listening is not None:
            self._listening.close()
        self._listening = self._starting = self._server = None

    def seat_of(self, token: str) -> str | None:
        return self.links.seat_of(token)

    def take(self, move: PlayerMove) -> None:
        self._hooks.take(move)

    def attend(self, seat: str, change: int) -> None:
        self.connected[seat] += change
        if change > 0 and seat not in self.links.opened:
            self.links.opened.add(seat)
            self.remember()
        if self._listening is not None:
            self._hooks.tell("")

    def report(self, error: Exception) -> None:
        self._hooks.tell(self._hooks.report(error))
