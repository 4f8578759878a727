"""A fight's secret links. They are kept in the GM's own data folder, since saves and their folder get shared."""

import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from tracker.storage.files import save_file
from tracker.storage.paths import data_folder
from tracker.storage.save_format import Heading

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
    return links if 0 < links.port < 65536 else msgspec.structs.replace(links, port=USUAL_PORT)


def save_links(path: Path, links: Links) -> None:
    """Raises BadFile."""
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    save_file(path, msgspec.json.encode(links), overwrite=True)
