"""What players have sent for the GM to decide: lines of their own words, and deeds that wait for a yes."""

from typing import Literal, NamedTuple

from tracker.fight.commands import Command
from tracker.fight.spelling import printable
from tracker.session.players.phone_moves import MoveRefused, PlayerMove
from tracker.storage.saves.links import Links, PlayerLine

MOST_LINES_PER_SEAT = 3
LONGEST_LINE = 300


class StoppedPlan(NamedTuple):
    """A planned deed that was refused when its time came."""

    who: int
    command: Command


# What a player is told of something that they sent, until they next do anything.
Notice = Literal["deed-declined", "line-declined"] | StoppedPlan


class Proposal(NamedTuple):
    """A deed that waits for the GM's yes. It lapses with the turn in which it was sent."""

    seat: str
    move: PlayerMove
    turn: int


class Inbox:
    """Holds lines and proposals in the order in which they came, so a new one never takes the first one's key.

    The lines are also kept with the links, and so outlast the program. The caller saves those.
    """

    def __init__(self, links: Links) -> None:
        self._links = links
        self.items: list[PlayerLine | Proposal] = list(links.lines)
        self.notices: dict[str, Notice] = {}

    def lines_of(self, seat: str) -> list[PlayerLine]:
        return [line for line in self._links.lines if line.seat == seat]

    def proposal_of(self, seat: str) -> Proposal | None:
        return next((item for item in self.items if isinstance(item, Proposal) and item.seat == seat), None)

    def add_line(self, seat: str, who: int, text: str) -> None:
        """Keep a player's words, once however often they are sent. Raises MoveRefused."""
        line = PlayerLine(seat, who, printable(" ".join(text.split())))
        if not 0 < len(line.text) <= LONGEST_LINE:
            raise MoveRefused("bad-line")
        if line in self.items:
            return
        if len(self.lines_of(seat)) >= MOST_LINES_PER_SEAT:
            raise MoveRefused("many-lines")
        self.items.append(line)
        self._links.lines.append(line)
        self.notices.pop(seat, None)

    def propose(self, move: PlayerMove, turn: int) -> None:
        """Raises MoveRefused if the seat's last deed still waits."""
        if self.proposal_of(move.seat) is not None:
            raise MoveRefused("awaits-yes")
        self.items.append(Proposal(move.seat, move, turn))

    def remove(self, item: PlayerLine | Proposal) -> None:
        self.items = [other for other in self.items if other is not item]
        self._links.lines = [line for line in self._links.lines if line is not item]

    def decline(self, item: PlayerLine | Proposal) -> None:
        self.remove(item)
        self.notices[item.seat] = "deed-declined" if isinstance(item, Proposal) else "line-declined"

    def drop_lapsed(self, turn: int) -> None:
        """Drop the proposals of any other turn, and all of them once the GM no longer asks for them."""
        for item in self.items:
            if not isinstance(item, Proposal):
                continue
            is_asked_for = self._links.deeds == "after-yes" or (item.move.needs_yes and self._links.deeds != "off")
            if item.turn != turn or not is_asked_for:
                self.remove(item)
