"""A fight's secret links. They are kept in the GM's own data folder, since saves and their folder get shared."""

import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from tracker.storage.disk.files import save_file
from tracker.storage.disk.paths import data_folder
from tracker.storage.saves.save_file import Heading

# The seat of the link that shows the fight and can answer nothing.
TABLE = "table"
USUAL_PORT = 8020
# The table and `tracker serve` may run at once, so each has a file of its own.
Keeper = Literal["table", "serve"]


class Links(msgspec.Struct):
    # By seat.
    tokens: dict[str, str] = {}
    # The seats whose present link has been opened.
    opened: set[str] = set()
    is_serving: bool = False
    on_network: bool = False
    takes_answers: bool = True
    port: int = USUAL_PORT
    # The one of this machine's addresses that the links are shown with.
    address: str = ""
    # Whose each seat was when the links came from the last fight.
    names: dict[str, str] = {}
    # The file of the fight that has taken the links over.
    passed_to: str = ""

    def renew(self, seat: str) -> None:
        self.tokens[seat] = secrets.token_urlsafe(16)
        self.opened.discard(seat)

    def seat_of(self, token: str) -> str | None:
        given = token.encode(errors="replace")
        return next((seat for seat, own in self.tokens.items() if secrets.compare_digest(given, own.encode())), None)


def links_file(heading: Heading, keeper: Keeper) -> Path:
    """Named for what stays the same when a save is renamed, retitled or saved elsewhere."""
    fight = sha256(f"{heading.date.timestamp()} {heading.seed}".encode()).hexdigest()[:16]
    return data_folder() / "links" / f"{fight}.{keeper}.json"


def load_links(path: Path) -> Links:
    """With no file, or one that cannot be read, there are none yet."""
    try:
        links = msgspec.json.decode(path.read_bytes(), type=Links)
    except (OSError, ValueError):
        return Links()
    if 0 < links.port < 65536:
        return links
    return msgspec.structs.replace(links, port=USUAL_PORT)


def save_links(path: Path, links: Links) -> None:
    """Raises BadFile."""
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    save_file(path, msgspec.json.encode(links), overwrite=True)


def _holder(path: Path) -> tuple[Path, Links]:
    """The fight that has these links now. One that has been given new ones since holds those."""
    seen = {path}
    links = load_links(path)
    while links.passed_to and not links.tokens and (later := path.with_name(links.passed_to)) not in seen:
        path = later
        links = load_links(later)
        seen.add(path)
    return path, links


def pass_links(old: Path, old_names: dict[str, str], new: Path, new_names: dict[str, str]) -> None:
    """To the players of the same names in the next fight. The old fight keeps none, so that they lead to one place.

    The names are by seat. Raises BadFile.
    """
    holder, links = _holder(old)
    if not links.tokens:
        return
    names = links.names | old_names if holder == old else links.names
    seats = {name: seat for seat, name in new_names.items()}
    moves = {TABLE: TABLE}
    for seat, name in names.items():
        if seat in links.tokens and name in seats:
            moves[seat] = seats.pop(name)
    tokens = {to: links.tokens[seat] for seat, to in moves.items() if seat in links.tokens}
    opened = {to for seat, to in moves.items() if seat in links.opened}
    save_links(new, msgspec.structs.replace(links, tokens=tokens, opened=opened, names=new_names, passed_to=""))
    for each in {old, holder} - {new}:
        save_links(each, Links(port=links.port, passed_to=new.name))
