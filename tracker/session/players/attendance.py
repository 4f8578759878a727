"""Which seats have a page open."""

from collections import Counter

from tracker.storage.saves.links import TABLE_SEAT, Links


class Attendance:
    """Counts the pages that each seat has open during one run of the server."""

    def __init__(self, links: Links) -> None:
        self._links = links
        self._open_pages = Counter[str]()

    def connect(self, seat: str) -> bool:
        """Count a new page. Return True if it is the first ever on this link, and so the links need saving."""
        self._open_pages[seat] += 1
        is_first = seat not in self._links.opened
        self._links.opened.add(seat)
        return is_first

    def disconnect(self, seat: str) -> None:
        self._open_pages[seat] -= 1

    def is_connected(self, seat: str) -> bool:
        return self._open_pages[seat] > 0

    @property
    def connected_players(self) -> int:
        return sum(self.is_connected(seat) for seat in self._links.tokens if seat != TABLE_SEAT)
