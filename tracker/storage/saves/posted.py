"""What the last forum post held. It is kept beside the save and not in it, since exporting never writes to a save."""

from pathlib import Path
from typing import Literal

import msgspec

from tracker.storage.disk.files import save_file

PostFormat = Literal["bbcode", "markdown", "html", "text"]


class Posted(msgspec.Struct, frozen=True):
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


def _note(save: Path) -> Path:
    save = save.resolve()
    return save.with_name(f".{save.name}.posted")


def last_posted(save: Path, fight: str) -> Posted:
    """With none, or one that cannot be read, nothing has been posted."""
    try:
        posted = msgspec.json.decode(_note(save).read_bytes(), type=Posted)
    except (OSError, msgspec.DecodeError):
        return Posted(fight)
    return posted if posted.fight == fight else Posted(fight)


def remember_post(save: Path, posted: Posted) -> None:
    save_file(_note(save), msgspec.json.encode(posted), overwrite=True)
