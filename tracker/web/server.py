"""The routes under a link, and the limits on them. No route reads a file by a name that it was given."""

import asyncio
import logging
import socket
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from aiohttp import web

from tracker.errors import CommandError
from tracker.storage.saves.links import TABLE
from tracker.text.language.i18n import LANGUAGES, _, language, speaking
from tracker.web.asks import Tap, move_for
from tracker.web.live import SECONDS_BETWEEN_BEATS, Audience, Viewer
from tracker.web.served_fight import RequestRefused, ServedFight

LARGEST_ANSWER = 200
MOST_PAGES_PER_LINK = 20
# For each link: so many at once, and so many more each second.
ANSWER_RATE = (20, 4)
REQUEST_RATE = (200, 40)

_SECONDS_AFTER_A_FAILED_ACCEPT = 0.05
_LOCAL_NAMES = ("localhost", "127.0.0.1")
_FILES = {
    "page.css": "text/css",
    "page.js": "text/javascript",
    "log.js": "text/javascript",
    "ask.js": "text/javascript",
}
_HEADERS = {
    # Safari before 15.4 does not count a page's own socket as 'self'.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; connect-src 'self' ws: wss:; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# aiohttp logs each garbled request, which must not be written over the GM's screen.
_UNHEARD = logging.Logger(__name__, logging.CRITICAL)


class Visit(NamedTuple):
    request: web.Request
    token: str
    seat: str
    language: str

    @property
    def player(self) -> str | None:
        return None if self.seat == TABLE else self.seat


Route = Callable[[Visit], Awaitable[web.StreamResponse]]


class Allowance:
    def __init__(self, most: int, per_second: int) -> None:
        self._most = most
        self._per_second = per_second
        self._left = float(most)
        self._counted = time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        self._left = min(self._most, self._left + (now - self._counted) * self._per_second)
        self._counted = now
        if self._left < 1:
            raise RequestRefused(429, _("Too many requests. Wait a moment."))
        self._left -= 1


def _reply(text: str, kind: str = "text/plain", status: int = 200) -> web.Response:
    return web.Response(text=text, status=status, content_type=kind, headers=_HEADERS)


def _is_local(request: web.Request) -> bool:
    """A web page elsewhere could point a name of its own at 127.0.0.1, or open a socket to it."""
    own = f"http://{request.host}"
    return request.host.partition(":")[0] in _LOCAL_NAMES and request.headers.get("Origin", own) == own


class Server:
    def __init__(self, source: ServedFight, has_links: bool = True) -> None:
        """With no links, it has one page, for requests addressed to this machine."""
        self._source = source
        self._has_links = has_links
        self.audience = Audience(source)
        self._answers = defaultdict[str, Allowance](lambda: Allowance(*ANSWER_RATE))
        self._requests = defaultdict[str, Allowance](lambda: Allowance(*REQUEST_RATE))
        self._listening: socket.socket | None = None
        self._accepting: asyncio.Task[None] | None = None
        self._runner = web.AppRunner(
            self._app(), access_log=None, logger=_UNHEARD, handler_cancellation=True, keepalive_timeout=30
        )

    def _app(self) -> web.Application:
        app = web.Application(client_max_size=LARGEST_ANSWER)
        root = "/{token}/" if self._has_links else "/"
        routes = {"": self._page, "board": self._board, "log": self._log, "live": self._live}
        for path, route in (routes | dict.fromkeys(_FILES, self._file)).items():
            app.router.add_get(root + path, self._guarded(route))
        if self._has_links:
            app.router.add_get("/{token}", self._guarded(self._add_slash))
            app.router.add_post(root + "answer", self._guarded(self._answer))
        return app

    def _guarded(self, route: Route) -> Callable[[web.Request], Awaitable[web.StreamResponse]]:
        async def handle(request: web.Request) -> web.StreamResponse:
            token = request.match_info.get("token", "")
            wanted = request.query.get("lang", "")
            with speaking(wanted if wanted in LANGUAGES else None):
                try:
                    seat = self._source.seat_of(token) if self._has_links or _is_local(request) else None
                    if seat is None:
                        raise RequestRefused(404, _("This link does not work. Ask the GM for a new one."))
                    self._requests[seat].spend()
                    return await route(Visit(request, token, seat, language()))
                except RequestRefused as refusal:
                    return _reply(refusal.text, status=refusal.status)
                except (web.HTTPException, ConnectionError):
                    raise
                except Exception as error:
                    self._source.report(error)
                    return _reply(_("Something went wrong. Tell the GM."), status=500)

        return handle

    async def _add_slash(self, visit: Visit) -> web.StreamResponse:
        raise web.HTTPFound(visit.request.rel_url.with_path(f"/{visit.token}/").with_query(visit.request.query))

    async def _file(self, visit: Visit) -> web.StreamResponse:
        name = visit.request.path.rpartition("/")[2]
        return _reply((Path(__file__).with_name("static") / name).read_text("utf-8"), _FILES[name])

    async def _page(self, visit: Visit) -> web.StreamResponse:
        async with self.audience.boards.unhurried(visit.language) as board:
            return _reply(board.page("page.html", visit.player), "text/html")

    async def _board(self, visit: Visit) -> web.StreamResponse:
        async with self.audience.boards.unhurried(visit.language) as board:
            return _reply(board.page("board.html", None), "text/html")

    async def _log(self, visit: Visit) -> web.StreamResponse:
        end = visit.request.query.get("end", "")
        if not (end.isascii() and end.isdecimal() and len(end) < 10):
            raise web.HTTPBadRequest
        async with self.audience.boards.unhurried(visit.language, int(end)) as board:
            return web.json_response(board.log(board.stretch(int(end))), headers=_HEADERS)

    async def _live(self, visit: Visit) -> web.StreamResponse:
        if sum(viewer.token == visit.token for viewer in self.audience.viewers) >= MOST_PAGES_PER_LINK:
            raise RequestRefused(429, _("Too many pages are open on this link. Close some."))
        live = web.WebSocketResponse(heartbeat=SECONDS_BETWEEN_BEATS, max_msg_size=LARGEST_ANSWER, compress=False)
        await live.prepare(visit.request)
        await self.audience.follow(Viewer(live, visit.token, visit.seat, visit.language))
        return live

    async def _answer(self, visit: Visit) -> web.StreamResponse:
        if visit.player is None:
            raise RequestRefused(403, _("This link only shows the fight."))
        self._answers[visit.seat].spend()
        try:
            tap = msgspec.json.decode(await visit.request.read(), type=Tap)
        except (ValueError, web.RequestPayloadError):
            raise RequestRefused(400, _("That is not an answer.")) from None
        # The link may have been replaced while the answer was on its way.
        if self._source.seat_of(visit.token) != visit.seat or not self._source.takes_answers:
            raise RequestRefused(403, _("The GM is not taking answers from phones."))
        move = move_for(visit.seat, self.audience.boards.now(visit.language).ask(visit.seat), tap)
        try:
            self._source.take(move)
        except CommandError:
            # The rules' reason may name a secret.
            raise RequestRefused(409, _("That cannot be done now. Ask the GM.")) from None
        self.audience.changed()
        return _reply("")

    async def start(self, listening: socket.socket) -> None:
        await self._runner.setup()
        listening.setblocking(False)
        self._listening, self._accepting = listening, asyncio.create_task(self._accept(listening))

    async def _accept(self, listening: socket.socket) -> None:
        """On Windows asyncio's own server closes for good at one reset connection (CPython issue 93821)."""
        loop = asyncio.get_running_loop()
        handler = self._runner.server
        assert handler is not None
        while True:
            try:
                connection, _address = await loop.sock_accept(listening)
                await loop.connect_accepted_socket(handler, connection)
            except OSError:
                await asyncio.sleep(_SECONDS_AFTER_A_FAILED_ACCEPT)

    def stop(self) -> None:
        """At once, whatever any client is doing. The port is free when it returns."""
        if self._accepting is not None and self._listening is not None:
            self._accepting.cancel()
            # Cancelling would do this later, when the number may be another socket's. Windows has no such readers.
            with suppress(NotImplementedError, ValueError):
                self._accepting.get_loop().remove_reader(self._listening)
            self._listening.close()
        for connection in self._runner.server.connections if self._runner.server else ():
            if connection.transport is not None:
                connection.transport.abort()
