"""Saves from the outside: listing, retitling and discarding them, and following one as it is written."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path

import tomli
from msgspec.structs import replace

from tracker.errors import BadFile
from tracker.storage.disk.files import cannot_save, decode_torn, move, save_file, stamp_of
from tracker.storage.disk.paths import forwarding_note, free_name, toml_files
from tracker.storage.saves.journal import release_lock, take_lock
from tracker.storage.saves.save_file import CLOSING, heading_text, looks_like_save, read_on, read_save


@dataclass(frozen=True)
class SaveSummary:
    """What a list of saves shows of one, read from its two ends."""

    path: Path
    title: str
    modified: datetime
    round: int
    over: bool
    # The one side left standing when it ended, if there was one.
    standing: str
    is_untouched: bool
    is_waiting: bool = False


def summarise_save(path: Path) -> SaveSummary | None:
    try:
        with path.open("rb") as file:
            start = decode_torn(file.read(4096))
            size = file.seek(0, 2)
            file.seek(max(0, size - 65536) & ~3)
            closings = [*CLOSING.finditer(decode_torn(file.read().lstrip(_MID_LETTER)))]
        title = re.search(r'(?m)^title = ".*"$', start)
        end = tomli.loads(closings[-1].group().partition("\n")[2]) if closings else {}
        return SaveSummary(
            path,
            str(tomli.loads(title.group())["title"]) if title else path.stem,
            datetime.fromtimestamp(path.stat().st_mtime),
            int(end.get("round", 0)),
            bool(end.get("over")),
            str(end.get("standing", "")),
            "round" not in end,
            bool(end.get("waiting")),
        )
    except OSError:
        return None
    except (ValueError, TypeError):
        return SaveSummary(path, path.stem, datetime.fromtimestamp(path.stat().st_mtime), 0, False, "", True)


@lru_cache(maxsize=4096)
def _summarise_save_version(path: Path, _stamp: object) -> SaveSummary | None:
    return summarise_save(path) if looks_like_save(path) else None


def saves_in(folder: Path) -> list[SaveSummary]:
    """The latest first."""
    saves = [summary for path in toml_files(folder) if (summary := _summarise_save_version(path, stamp_of(path)))]
    return sorted(saves, key=lambda save: save.modified, reverse=True)


def retitle(path: Path, title: str) -> None:
    """The one change that is not appended: the heading is written again, and the entries kept as they are."""
    lock = None
    try:
        lock = take_lock(path)
        save = read_save(path)
        heading = replace(save.heading, scenario=replace(save.heading.scenario, title=title[:200]))
        entries = save.text[next(CLOSING.finditer(save.text)).end() :]
        save_file(path, (heading_text(heading) + entries).encode(), overwrite=True)
    except OSError as error:
        raise cannot_save(path, error) from None
    finally:
        release_lock(lock)


def move_to_trash(path: Path) -> Path:
    lock = None
    target = free_name(path.parent / "trash", path.stem)
    try:
        lock = take_lock(path)
        target.parent.mkdir(exist_ok=True)
        move(path, target)
        return target
    except OSError as error:
        raise cannot_save(path, error) from None
    finally:
        release_lock(lock)


def _followed(path: Path) -> Path:
    """Where the fight that was in this save is now."""
    passed = [path]
    with suppress(OSError, ValueError):
        while (new := Path(os.fsdecode(forwarding_note(passed[-1]).read_bytes()))) not in passed and new.is_file():
            passed.append(new)
    return passed[-1]


# The bytes that go on with a letter in UTF-8.
_MID_LETTER = bytes(range(0x80, 0xC0))


class Follower:
    """A reader of a save that someone else is writing. It takes no lock and never writes."""

    def __init__(self, path: Path) -> None:
        self._path = _followed(path)
        self._stamp = stamp_of(self._path)
        self.save = read_save(self._path)
        self.is_lost = False

    def has_news(self) -> bool:
        """While the file is missing or unreadable, the fight stays as it was last seen."""
        self._path = _followed(self._path)
        stamp = stamp_of(self._path)
        if stamp == self._stamp:
            return False
        self._stamp = stamp
        self.is_lost = True
        with suppress(BadFile):
            self.save = read_on(self.save, self._path)
            self.is_lost = False
        return True
