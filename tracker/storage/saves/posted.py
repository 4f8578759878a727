"""Remember what the last forum post held. It is kept beside the save, since exporting never writes to a save."""

from pathlib import Path
from typing import Literal

import msgspec

from tracker.storage.disk.files import save_file

PostFormat = Literal["bbcode", "markdown", "html", "text", "chat"]


class Posted(msgspec.Struct, frozen=True):
    """What a post covered and how it was written, so that the next one can go on from it."""

    # Which fight it was of, since another may come to have the same file name.
    fight: str
    # For every command up to that post, a digest of what it did and whether the players could read of it.
    steps: tuple[tuple[str, bool], ...] = ()
    waiting: str = ""
    since: int = 0
    corrects: bool = False
    form: PostFormat = "bbcode"
    faces: bool = False
    split: int | None = None
    # The id of each command that it asked players about, with whom it asked.
    asked: tuple[tuple[int, int], ...] = ()
    # Those whom the post before it asked about a command that has since been taken back.
    excused: tuple[int, ...] = ()
    # Whether it told the news roll by roll, and whether it gave everyone's standing.
    rolls: bool = False
    full: bool = False


def _record_path(save: Path) -> Path:
    save = save.resolve()
    return save.with_name(f".{save.name}.posted")


def last_posted(save: Path, fight: str) -> Posted:
    """Return an empty record if this fight has none, or it cannot be read."""
    try:
        posted = msgspec.json.decode(_record_path(save).read_bytes(), type=Posted)
    except (OSError, msgspec.DecodeError):
        return Posted(fight)
    return posted if posted.fight == fight else Posted(fight)


def remember_post(save: Path, posted: Posted) -> None:
    save_file(_record_path(save), msgspec.json.encode(posted), overwrite=True)
