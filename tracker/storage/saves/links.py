"""A fight's secret links. They are kept in the GM's own data folder, since saves and their folder get shared."""

import os
import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from tracker.storage.disk.files import save_file
from tracker.storage.disk.paths import data_folder
from tracker.storage.saves.save_file import Heading

# The seat of the link that shows the fight and can answer nothing.
TABLE_SEAT = "table"
DEFAULT_PORT = 8020
# The table and `tracker serve` may run at once, so each has a file of its own.
Host = Literal["table", "serve"]

# What becomes of a deed from a phone. With "off", phones only answer.
DeedMode = Literal["at-once", "after-yes", "off"]


class Orders(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A player's standing orders, which answer for them and for their companions."""

    # Dodge with no question while two actions are left.
    dodges: bool = False
    tracker_rolls: bool = False


class PlayerLine(msgspec.Struct, frozen=True):
    """A player's own words about what one of their combatants does. It is text, and never a command."""

    seat: str
    who: int
    text: str


class Links(msgspec.Struct):
    """How a fight is served to the players' phones. A seat is one player's place, with a link of its own."""

    # The secret part of each seat's link.
    tokens: dict[str, str] = {}
    # The seats whose present link has been opened.
    opened: set[str] = set()
    is_serving: bool = False
    on_network: bool = False
    takes_answers: bool = True
    port: int = DEFAULT_PORT
    # Which of the computer's addresses the links are shown with.
    address: str = ""
    # Whose each seat was when the links came from the last fight.
    names: dict[str, str] = {}
    # The file of the fight that has taken the links over.
    passed_to: str = ""
    deeds: DeedMode = "at-once"
    # Whether the enemies play themselves whenever a player's turn ends.
    enemies_play: bool = False
    orders: dict[str, Orders] = {}
    # The lines that the GM has yet to take up or put away.
    lines: list[PlayerLine] = []

    def renew(self, seat: str) -> None:
        """Give a seat a new link, so that its old one stops working."""
        self.tokens[seat] = secrets.token_urlsafe(16)
        self.opened.discard(seat)

    def seat_of(self, token: str) -> str | None:
        given = token.encode(errors="replace")
        return next((seat for seat, own in self.tokens.items() if secrets.compare_digest(given, own.encode())), None)


def links_file(heading: Heading, host: Host) -> Path:
    """Name the file by the fight's date and seed, which stay when a save is renamed, retitled or saved elsewhere."""
    fight = sha256(f"{heading.date.timestamp()} {heading.seed}".encode()).hexdigest()[:16]
    return data_folder() / "links" / f"{fight}.{host}.json"


def next_fight_note(heading: Heading) -> Path:
    """Name the file that tells `tracker serve` to which save the party has gone on."""
    return links_file(heading, "serve").with_suffix(".next")


def note_next_fight(old: Heading, new: Heading, new_save: Path) -> None:
    """Let a `tracker serve` of the old fight follow into the new one, and keep its link there. Raises BadFile."""
    pass_links(links_file(old, "serve"), {}, links_file(new, "serve"), {})
    _save_privately(next_fight_note(old), os.fsencode(new_save.resolve()))


def load_links(path: Path) -> Links:
    """Return no links if the file is missing or cannot be read."""
    try:
        links = msgspec.json.decode(path.read_bytes(), type=Links)
    except (OSError, ValueError):
        return Links()
    if 0 < links.port < 65536:
        return links
    return replace(links, port=DEFAULT_PORT)


def save_links(path: Path, links: Links) -> None:
    """Raises BadFile."""
    _save_privately(path, msgspec.json.encode(links))


def _save_privately(path: Path, data: bytes) -> None:
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    save_file(path, data, overwrite=True)


def _current_holder(path: Path) -> tuple[Path, Links]:
    """Follow links that were passed on to the fight that has them now. Stop at one that has been given new links."""
    seen = {path}
    links = load_links(path)
    while links.passed_to and not links.tokens:
        later = path.with_name(links.passed_to)
        if later in seen:
            break
        seen.add(later)
        path = later
        links = load_links(path)
    return path, links


def pass_links(old: Path, old_names: dict[str, str], new: Path, new_names: dict[str, str]) -> None:
    """Pass a fight's links to the players of the same names in the next fight. The names are by seat.

    The old fight keeps none, so that each link leads to one place. Raises BadFile.
    """
    holder, links = _current_holder(old)
    if not links.tokens:
        return
    names = links.names
    if holder == old:
        names = names | old_names
    free_seats = {name: seat for seat, name in new_names.items()}
    new_seats = {TABLE_SEAT: TABLE_SEAT}
    for seat, name in names.items():
        if seat in links.tokens and name in free_seats:
            new_seats[seat] = free_seats.pop(name)
    tokens = {new_seat: links.tokens[seat] for seat, new_seat in new_seats.items() if seat in links.tokens}
    opened = {new_seat for seat, new_seat in new_seats.items() if seat in links.opened}
    orders = {new_seat: links.orders[seat] for seat, new_seat in new_seats.items() if seat in links.orders}
    passed = replace(links, tokens=tokens, opened=opened, orders=orders, names=new_names, passed_to="", lines=[])
    save_links(new, passed)
    for path in {old, holder} - {new}:
        save_links(path, Links(port=links.port, passed_to=new.name, lines=load_links(path).lines))
