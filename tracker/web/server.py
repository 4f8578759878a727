"""Two read-only addresses, the page and its board. There is no other route, so no command and no file."""

import asyncio
import base64
import hashlib
import ipaddress
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web

from tracker.errors import TrackerError
from tracker.storage.files import cause_of
from tracker.storage.save_index import Follower
from tracker.text.i18n import _
from tracker.text.players import PlayersView
from tracker.text.translation import translated
from tracker.web.board import SCRIPT, board_html, page_html

_LOCAL_NAMES = ("localhost", "127.0.0.1")
_SCRIPT_HASH = base64.b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode()
_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; "
        f"script-src 'sha256-{_SCRIPT_HASH}'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(follower: Follower, token: str | None, language: str | None = None) -> web.Application:
    """With a token, only its link answers. With none, only a request addressed to this machine does."""
    drawn: dict[str, str] = {}

    async def answer(request: web.Request) -> web.Response:
        if token is None:
            # A web page elsewhere could point a name of its own at 127.0.0.1.
            is_welcome = request.host.partition(":")[0] in _LOCAL_NAMES
        else:
            is_welcome = secrets.compare_digest(request.match_info["token"].encode(errors="replace"), token.encode())
        if not is_welcome:
            raise web.HTTPNotFound
        if follower.has_news() or not drawn:
            view = PlayersView(follower.save.history, language)
            drawn.update({"": page_html(view), "board": board_html(view)})
        return web.Response(text=drawn[request.match_info["part"]], content_type="text/html", headers=_HEADERS)

    app = web.Application(client_max_size=1024)
    app.router.add_get(("/" if token is None else "/{token}/") + "{part:(?:board)?}", answer)
    return app


def _reachable_name(host: str) -> str:
    """An address for the link. “Every interface” is not one that a phone can open."""
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        if not address.is_unspecified:
            return f"[{host}]" if address.version == 6 else host
        import ifaddr

        own = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
        usable = [each for each in own if not each.startswith(("127.", "169.254."))]
        return min(usable, key=lambda each: not each.startswith("192.168."), default=socket.gethostname())
    return host


async def _serve(follower: Follower, host: str | None, port: int, announce: Callable[[str], None]) -> None:
    token = None if host is None else secrets.token_urlsafe(16)
    runner = web.AppRunner(make_app(follower, token), access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, host or "127.0.0.1", port).start()
    except OSError as error:
        await runner.cleanup()
        message = _("Cannot listen there: {cause}. Try another --port or --host.")
        raise TrackerError(message.format(cause=translated(cause_of(error)))) from None
    try:
        announce(
            f"http://{_reachable_name(host or '127.0.0.1')}:{runner.addresses[0][1]}/{token + '/' if token else ''}"
        )
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()


def serve(follower: Follower, host: str | None, port: int, announce: Callable[[str], None]) -> None:
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(follower, host, port, announce))
