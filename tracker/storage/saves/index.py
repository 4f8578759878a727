"""Handle saves without playing them: list, retitle and discard them, and follow one as it is written."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomli
from msgspec.structs import replace

from tracker.errors import BadFile
from tracker.storage.disk.files import cannot_save, decode_torn, move, save_file, stamp_of
from tracker.storage.disk.paths import forwarding_note, free_name, toml_files
from tracker.storage.saves.journal import release_lock, take_lock
from tracker.storage.saves.save_file import CLOSING_TABLE, heading_text, looks_like_save, read_save, refresh_save

_UTF8_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


@dataclass(frozen=True)
class SaveSummary:
    """What a list of saves shows of one, read from just its start and its end."""

    path: Path
    title: str
    modified: datetime
    round: int
    over: bool
    # The side that had won when it ended, if any had.
    standing: str
    # It has no entries yet.
    is_untouched: bool
    is_waiting: bool = False
    # The goal that it was won by.
    goal: str = ""
    # When it was begun. Unlike `modified`, this stays the same when the file is copied.
    begun: datetime = datetime.min
    # Its scenario's file, as the save names it. `origins` turns that into a path.
    origin: str = ""
    is_simulated: bool = False


def summarise_save(path: Path) -> SaveSummary | None:
    """Return None if the file cannot be read. A damaged one gets a blank summary under its file's name."""
    try:
        head, tail = _head_and_tail(path)
        start = _opening_keys(head)
        modified = _modified(path)
        begun = start.get("date")
        if not isinstance(begun, datetime):
            begun = modified
        end = {}
        closing_tables = list(CLOSING_TABLE.finditer(tail))
        if closing_tables:
            _header, _line_break, keys = closing_tables[-1][0].partition("\n")
            end = tomli.loads(keys)
        return SaveSummary(
            path,
            str(start.get("title", path.stem)),
            modified,
            round=int(end.get("round", 0)),
            over=bool(end.get("over")),
            standing=str(end.get("standing", "")),
            is_untouched="round" not in end,
            is_waiting=bool(end.get("waiting")),
            goal=str(end.get("goal", "")),
            begun=begun.astimezone().replace(tzinfo=None),
            origin=str(start.get("file", "")),
            is_simulated=bool(start.get("simulated")),
        )
    except OSError:
        return None
    except (ValueError, TypeError, OverflowError):
        return SaveSummary(path, path.stem, _modified(path), round=0, over=False, standing="", is_untouched=True)


def _opening_keys(head: str) -> dict[str, Any]:
    """Read the few keys of a save's heading that a list needs."""
    before_tables = re.split(r"(?m)^\[+scenario\.", head, maxsplit=1)[0]
    lines = re.findall(r"(?m)^(?:title|file|date|simulated) = .*\n", before_tables)
    return tomli.loads("".join(lines))


def _head_and_tail(path: Path) -> tuple[str, str]:
    with path.open("rb") as file:
        head = file.read(65536)
        size = file.seek(0, os.SEEK_END)
        # Start on a whole letter: at a multiple of four for UTF-16 and UTF-32, and past half a letter of UTF-8.
        file.seek(max(0, size - 65536) & ~3)
        tail = file.read().lstrip(_UTF8_CONTINUATION_BYTES)
    return decode_torn(head), decode_torn(tail)


def _modified(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime)


@lru_cache(maxsize=4096)
def _cached_summary(path: Path, _stamp: object) -> SaveSummary | None:
    """The stamp is only part of the cache's key, so that a file which has changed is read again."""
    return summarise_save(path) if looks_like_save(path) else None


def saves_in(folder: Path) -> list[SaveSummary]:
    """List a folder's saves, the latest first."""
    summaries = [_cached_summary(path, stamp_of(path)) for path in toml_files(folder)]
    return sorted(filter(None, summaries), key=lambda save: save.modified, reverse=True)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Hold a save's lock while it is changed. Raises BadFile, also for an OSError in the block."""
    lock = None
    try:
        lock = take_lock(path)
        yield
    except OSError as error:
        raise cannot_save(path, error) from None
    finally:
        release_lock(lock)


def retitle(path: Path, title: str) -> None:
    """Write the heading again with a new title, and keep the entries. Every other change to a save is appended."""
    with _locked(path):
        save = read_save(path)
        heading = replace(save.heading, scenario=replace(save.heading.scenario, title=title[:200]))
        end_of_heading = next(CLOSING_TABLE.finditer(save.text)).end()
        entries = save.text[end_of_heading:]
        save_file(path, (heading_text(heading) + entries).encode(), overwrite=True)


def move_to_trash(path: Path) -> Path:
    return move_save(path, path.parent / "trash")


def move_save(path: Path, folder: Path) -> Path:
    """Move a save that nobody is playing into a folder, under a free name."""
    target = free_name(folder, path.stem)
    with _locked(path):
        target.parent.mkdir(exist_ok=True)
        if path.stat().st_dev == folder.stat().st_dev:
            move(path, target)
        else:
            save_file(target, path.read_bytes(), overwrite=False)
            path.unlink()
    return target


def _current_path(path: Path) -> Path:
    """Follow forwarding notes to the save in which this one's fight goes on."""
    seen = {path}
    with suppress(OSError, ValueError):
        while True:
            target = Path(os.fsdecode(forwarding_note(path).read_bytes()))
            if target in seen or not target.is_file():
                break
            seen.add(target)
            path = target
    return path


class SaveFollower:
    """A reader of a save that someone else is writing. It takes no lock and never writes."""

    def __init__(self, path: Path) -> None:
        self._path = _current_path(path)
        self._stamp = stamp_of(self._path)
        self.save = read_save(self._path)
        self.is_lost = False

    def has_news(self) -> bool:
        """Read the file again if it has changed. While it is missing or unreadable, the fight stays as last seen."""
        self._path = _current_path(self._path)
        stamp = stamp_of(self._path)
        if stamp == self._stamp:
            return False
        self._stamp = stamp
        self.is_lost = True
        with suppress(BadFile):
            self.save = refresh_save(self.save, self._path)
            self.is_lost = False
        return True
