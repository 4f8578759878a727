"""The routes under a link, and the limits on them. No route reads a file by a name that it was given."""

import asyncio
import logging
import socket
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from aiohttp import web

from tracker.errors import CommandError
from tracker.session.players.deed_menus import DeedTap
from tracker.session.players.phone_moves import MoveRefused, PlayerMove
from tracker.session.players.seat_offers import Tap
from tracker.session.players.volley_offers import VolleyTap
from tracker.storage.saves.links import TABLE_SEAT, Orders
from tracker.text.language.i18n import LANGUAGES, _, language, speaking
from tracker.text.language.translation import translated
from tracker.web.board import Board
from tracker.web.live import Audience, Viewer
from tracker.web.refusals import RequestRefused, worded_refusal
from tracker.web.served_fight import ServedFight

T = TypeVar("T")
# In bytes. A deed may name many targets, and a line has 300 characters of any script.
LARGEST_ANSWER = 200
LARGEST_DEED = 4000
MOST_PAGES_PER_LINK = 20
# The limits for each link: the largest burst, and how many more are allowed each second.
ANSWER_RATE = (20, 4)
REQUEST_RATE = (200, 40)

_SECONDS_AFTER_A_FAILED_ACCEPT = 0.05
_LOCAL_NAMES = ("localhost", "127.0.0.1")
_SECONDS_BETWEEN_PINGS = 10
_STATIC_FOLDER = Path(__file__).with_name("static")
_CONTENT_TYPES = {".css": "text/css", ".js": "text/javascript"}
_STATIC_FILES = {
    path.name: _CONTENT_TYPES[path.suffix] for path in _STATIC_FOLDER.iterdir() if path.suffix in _CONTENT_TYPES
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
_SILENT_LOGGER = logging.Logger(__name__, logging.CRITICAL)


class _SentLine(msgspec.Struct, forbid_unknown_fields=True):
    """A player's own words, as a phone sends them."""

    text: str


class Visit(NamedTuple):
    """A request whose link has been accepted."""

    request: web.Request
    token: str
    seat: str
    language: str

    @property
    def player(self) -> str | None:
        """The seat, unless this is the table's link."""
        return None if self.seat == TABLE_SEAT else self.seat


Route = Callable[[Visit], Awaitable[web.StreamResponse]]


class RateLimit:
    """A token bucket: it allows a burst, and refills at a steady rate."""

    def __init__(self, burst: int, per_second: int) -> None:
        self._burst = burst
        self._per_second = per_second
        self._left = float(burst)
        self._refilled_at = time.monotonic()

    def spend(self) -> None:
        """Count one request. Raises RequestRefused if it is one too many."""
        now = time.monotonic()
        refill = (now - self._refilled_at) * self._per_second
        self._left = min(self._burst, self._left + refill)
        self._refilled_at = now
        if self._left < 1:
            raise RequestRefused(429, _("Too many requests. Wait a moment."))
        self._left -= 1


def _reply(text: str, content_type: str = "text/plain", status: int = 200) -> web.Response:
    return web.Response(text=text, status=status, content_type=content_type, headers=_HEADERS)


def _is_local(request: web.Request) -> bool:
    """Tell whether a request is addressed to this machine, and comes from no other site.

    A web page elsewhere could point a name of its own at 127.0.0.1, or open a socket to it.
    """
    host_name = request.host.partition(":")[0]
    own_origin = f"http://{request.host}"
    return host_name in _LOCAL_NAMES and request.headers.get("Origin", own_origin) == own_origin


class Server:
    """The HTTP and WebSocket server of one fight."""

    def __init__(self, fight: ServedFight, has_links: bool = True) -> None:
        """Without links, it serves one page, and only to requests addressed to this machine."""
        self._fight = fight
        self._has_links = has_links
        self.audience = Audience(fight)
        self._answer_limits = defaultdict[str, RateLimit](lambda: RateLimit(*ANSWER_RATE))
        self._request_limits = defaultdict[str, RateLimit](lambda: RateLimit(*REQUEST_RATE))
        self._listening: socket.socket | None = None
        self._accepting: asyncio.Task[None] | None = None
        self._runner = web.AppRunner(
            self._build_app(), access_log=None, logger=_SILENT_LOGGER, handler_cancellation=True, keepalive_timeout=30
        )

    def _build_app(self) -> web.Application:
        app = web.Application(client_max_size=LARGEST_DEED)
        root = "/{token}/" if self._has_links else "/"
        routes = {"": self._page, "board": self._board, "log": self._log, "live": self._live}
        routes |= dict.fromkeys(_STATIC_FILES, self._static_file)
        for path, route in routes.items():
            app.router.add_get(root + path, self._guarded(route))
        if self._has_links:
            app.router.add_get("/{token}", self._guarded(self._add_slash))
            app.router.add_get(root + "menu", self._guarded(self._menu))
            posts = {
                "answer": self._answer,
                "deed": self._deed,
                "line": self._line,
                "orders": self._orders,
                "volley": self._volley,
            }
            for path, route in posts.items():
                app.router.add_post(root + path, self._guarded(route))
        return app

    def _admit(self, request: web.Request) -> Visit:
        """Check a request's link and its rate. Raises RequestRefused."""
        token = request.match_info.get("token", "")
        seat = None
        if self._has_links or _is_local(request):
            seat = self._fight.seat_of(token)
        if seat is None:
            raise RequestRefused(404, _("This link does not work. Ask the GM for a new one."))
        self._request_limits[seat].spend()
        return Visit(request, token, seat, language())

    def _language_for(self, request: web.Request) -> str | None:
        """Return the language that a page has chosen, or Russian for a player's Russian browser. None is the GM's.

        An English browser says little, since that is how many phones are set up.
        """
        chosen = request.query.get("lang", "")
        if chosen in LANGUAGES:
            return chosen
        is_russian = request.headers.get("Accept-Language", "").lower().startswith("ru")
        if is_russian and self._has_links and self._fight.seat_of(request.match_info["token"]) != TABLE_SEAT:
            return "ru"
        return None

    def _guarded(self, route: Route) -> Callable[[web.Request], Awaitable[web.StreamResponse]]:
        """Wrap a route so that it runs in the page's language, for good links only, and errors become replies."""

        async def handle(request: web.Request) -> web.StreamResponse:
            with speaking(self._language_for(request)):
                try:
                    return await route(self._admit(request))
                except RequestRefused as refusal:
                    return _reply(refusal.text, status=refusal.status)
                except MoveRefused as refused:
                    worded = worded_refusal(refused)
                    return _reply(worded.text, status=worded.status)
                except (web.HTTPException, ConnectionError):
                    raise
                except Exception as error:
                    self._fight.report(error)
                    return _reply(_("Something went wrong. Tell the GM."), status=500)

        return handle

    async def _add_slash(self, visit: Visit) -> web.StreamResponse:
        raise web.HTTPFound(visit.request.rel_url.with_path(f"/{visit.token}/").with_query(visit.request.query))

    async def _static_file(self, visit: Visit) -> web.StreamResponse:
        name = visit.request.path.rpartition("/")[2]
        path = _STATIC_FOLDER / name
        return _reply(path.read_text("utf-8"), _STATIC_FILES[name])

    async def _page(self, visit: Visit) -> web.StreamResponse:
        async with self.audience.boards.prepared(visit.language) as board:
            return _reply(board.page("page.html", visit.player), "text/html")

    async def _board(self, visit: Visit) -> web.StreamResponse:
        async with self.audience.boards.prepared(visit.language) as board:
            return _reply(board.page("board.html", None), "text/html")

    async def _log(self, visit: Visit) -> web.StreamResponse:
        end = visit.request.query.get("end", "")
        if not (end.isascii() and end.isdecimal() and len(end) < 10):
            raise web.HTTPBadRequest
        async with self.audience.boards.prepared(visit.language) as board:
            return web.json_response(board.log.stretch(board.log.window(int(end))), headers=_HEADERS)

    async def _live(self, visit: Visit) -> web.StreamResponse:
        open_pages = sum(viewer.token == visit.token for viewer in self.audience.viewers)
        if open_pages >= MOST_PAGES_PER_LINK:
            raise RequestRefused(429, _("Too many pages are open on this link. Close some."))
        live = web.WebSocketResponse(heartbeat=_SECONDS_BETWEEN_PINGS, max_msg_size=LARGEST_ANSWER, compress=False)
        await live.prepare(visit.request)
        await self.audience.serve(Viewer(visit.request, live, visit.token, visit.seat, visit.language))
        return live

    def _require_player(self, visit: Visit) -> None:
        if visit.player is None:
            raise RequestRefused(403, _("This link only shows the fight."))
        if self._fight.seat_of(visit.token) != visit.seat or not self._fight.takes_answers:
            raise RequestRefused(403, _("The GM is not taking answers from phones."))

    async def _read(self, visit: Visit, kind: type[T], largest: int) -> tuple[T, Board]:
        """Read what a player has sent, and return it with the fight as it now stands. Raises RequestRefused."""
        self._require_player(visit)
        self._answer_limits[visit.seat].spend()
        try:
            body = await visit.request.read()
            if len(body) > largest:
                raise web.HTTPRequestEntityTooLarge(largest, len(body))
            sent = msgspec.json.decode(body, type=kind)
        except web.HTTPRequestEntityTooLarge:
            raise RequestRefused(413, _("That is too long to send.")) from None
        except (ValueError, RecursionError, web.RequestPayloadError):
            raise RequestRefused(400, _("That is not an answer.")) from None
        # The link may have been replaced while the body was on its way.
        self._require_player(visit)
        return sent, self.audience.boards.current(visit.language)

    def _taken(self) -> web.Response:
        self.audience.changed()
        return _reply("")

    def _play(self, make_move: Callable[[], PlayerMove]) -> web.Response:
        try:
            self._fight.take_move(make_move())
        except CommandError:
            # The rules' reason may name a secret.
            raise RequestRefused(409, _("That cannot be done now. Ask the GM.")) from None
        return self._taken()

    async def _answer(self, visit: Visit) -> web.StreamResponse:
        tap, board = await self._read(visit, Tap, LARGEST_ANSWER)
        return self._play(lambda: board.offers.move_for(visit.seat, tap))

    async def _volley(self, visit: Visit) -> web.StreamResponse:
        tap, board = await self._read(visit, VolleyTap, LARGEST_DEED)
        return self._play(lambda: board.offers.volley_move(visit.seat, tap))

    async def _deed(self, visit: Visit) -> web.StreamResponse:
        tap, board = await self._read(visit, DeedTap, LARGEST_DEED)
        try:
            move = board.offers.deed_for(visit.seat, tap)
        except CommandError as refusal:
            raise RequestRefused(409, translated(refusal)) from None
        return self._play(lambda: move)

    async def _line(self, visit: Visit) -> web.StreamResponse:
        line, board = await self._read(visit, _SentLine, LARGEST_DEED)
        self._fight.take_line(visit.seat, board.offers.speaker(visit.seat), line.text)
        return self._taken()

    async def _orders(self, visit: Visit) -> web.StreamResponse:
        orders, _board = await self._read(visit, Orders, LARGEST_ANSWER)
        self._fight.set_orders(visit.seat, orders)
        return self._taken()

    async def _menu(self, visit: Visit) -> web.StreamResponse:
        self._require_player(visit)
        # Making a menu is real work, so it counts as an answer.
        self._answer_limits[visit.seat].spend()
        board = self.audience.boards.current(visit.language)
        menu = board.offers.menu(visit.seat, visit.request.query.get("id", ""))
        return _reply(board.seat_parts.menu_html(menu), "text/html")

    async def start(self, listening: socket.socket) -> None:
        await self._runner.setup()
        listening.setblocking(False)
        self._listening = listening
        self._accepting = asyncio.create_task(self._accept(listening))

    async def _accept(self, listening: socket.socket) -> None:
        """Accept connections for ever.

        On Windows, asyncio's own server would close for good at one reset connection (CPython issue 93821).
        """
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
        """Stop at once, whatever any client is doing. The port is free when it returns."""
        if self._accepting is not None and self._listening is not None:
            self._accepting.cancel()
            # Cancelling would do this later, when the number may be another socket's. Windows has no such readers.
            with suppress(NotImplementedError, ValueError):
                self._accepting.get_loop().remove_reader(self._listening)
            self._listening.close()
        if self._runner.server is None:
            return
        for viewer in self.audience.viewers:
            viewer.say_goodbye()
        for connection in self._runner.server.connections:
            if connection.transport is not None:
                connection.transport.abort()
