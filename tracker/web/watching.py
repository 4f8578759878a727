"""`tracker serve`: the table's page for a save that another program writes. It takes no answers."""

import asyncio
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tracker.errors import BadFile
from tracker.session import Session
from tracker.storage.saves.index import SaveFollower
from tracker.storage.saves.links import TABLE_SEAT, Links, next_fight_note
from tracker.web.addresses import addresses_for, changed_addresses
from tracker.web.served_fight import ServedFight
from tracker.web.server import Server

_SECONDS_BETWEEN_LOOKS = 0.1
# Tells the user of this machine's new addresses.
Announce = Callable[[list[str]], None]


class WatchedFight(ServedFight):
    """A fight that is read from its save again whenever the save changes."""

    def __init__(self, follower: SaveFollower, links: Links | None) -> None:
        super().__init__(Session.from_save(follower.save), links or Links())
        self._has_links = links is not None
        self._follow(follower)

    def _follow(self, follower: SaveFollower) -> None:
        self._follower = follower
        self.session = Session.from_save(follower.save)
        self.is_missing = False
        self._note_path = next_fight_note(follower.save.heading)
        # A note that is there already is of an earlier evening: the user has asked for this fight all the same.
        self._old_note = self._read_note()

    def _read_note(self) -> bytes:
        with suppress(OSError):
            return self._note_path.read_bytes()
        return b""

    def reload(self) -> bool:
        """Catch up with the save, or go on to the party's next fight. Return whether anything had changed."""
        note = self._read_note()
        if note and note != self._old_note:
            self._old_note = note
            with suppress(BadFile, ValueError):
                self._follow(SaveFollower(Path(os.fsdecode(note))))
                return True
        if not self._follower.has_news():
            return False
        self.session = Session.from_save(self._follower.save)
        self.is_missing = self._follower.is_lost
        return True

    def seat_of(self, token: str) -> str | None:
        if not self._has_links or self.links.seat_of(token):
            return TABLE_SEAT
        return None


async def _announce_addresses(listening: socket.socket, announce: Announce) -> None:
    host = listening.getsockname()[0]
    async for addresses in changed_addresses(host, addresses_for(host)):
        announce(list(addresses))


async def _serve(follower: SaveFollower, links: Links | None, listening: socket.socket, announce: Announce) -> None:
    fight = WatchedFight(follower, links)
    server = Server(fight, has_links=links is not None)
    announcing = asyncio.create_task(_announce_addresses(listening, announce))
    try:
        await server.start(listening)
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            if fight.reload():
                server.audience.changed()
    finally:
        announcing.cancel()
        server.stop()


def serve(follower: SaveFollower, links: Links | None, listening: socket.socket, announce: Announce) -> None:
    """Serve a save until the user interrupts."""
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(follower, links, listening, announce))
