"""`tracker serve`: the table's page for a save that another program writes. It takes no answers."""

import asyncio
import socket
from contextlib import suppress

from tracker.session import Session
from tracker.storage.saves.index import SaveFollower
from tracker.storage.saves.links import TABLE_SEAT, Links
from tracker.web.served_fight import ServedFight
from tracker.web.server import Server

_SECONDS_BETWEEN_LOOKS = 0.1


class WatchedFight(ServedFight):
    """A fight that is read from its save again whenever the save changes."""

    def __init__(self, follower: SaveFollower, links: Links | None) -> None:
        self._follower = follower
        self._links = links
        self.session = Session.from_save(follower.save)

    def reload(self) -> bool:
        """Catch up with the save. Return whether anything had changed."""
        if not self._follower.has_news():
            return False
        self.session = Session.from_save(self._follower.save)
        self.is_missing = self._follower.is_lost
        return True

    def seat_of(self, token: str) -> str | None:
        if self._links is None or self._links.seat_of(token):
            return TABLE_SEAT
        return None


async def _serve(follower: SaveFollower, links: Links | None, listening: socket.socket) -> None:
    fight = WatchedFight(follower, links)
    server = Server(fight, has_links=links is not None)
    try:
        await server.start(listening)
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            if fight.reload():
                server.audience.changed()
    finally:
        server.stop()


def serve(follower: SaveFollower, links: Links | None, listening: socket.socket) -> None:
    """Serve a save until the user interrupts."""
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(follower, links, listening))
