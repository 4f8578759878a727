"""Edits to a scenario that are not saved yet, kept so that they outlast a closed terminal."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from tracker.storage.disk.files import save_file, write_whole
from tracker.storage.disk.paths import data_folder, unused_path


class Unsaved(msgspec.Struct):
    path: str
    # By each file's path: the text that was edited (None for a new file), and what it has become.
    texts: dict[str, tuple[str | None, str]]
    title: str = ""


def _folder() -> Path:
    return data_folder() / "unsaved"


def _place(scenario: Path) -> Path:
    return _folder() / f"{sha256(os.fsencode(scenario.resolve())).hexdigest()[:16]}.json"


def _read(place: Path) -> Unsaved | None:
    try:
        return msgspec.json.decode(place.read_bytes(), type=Unsaved)
    except (OSError, ValueError):
        return None


def keep(scenario: Path, texts: dict[str, tuple[str | None, str]], title: str = "") -> None:
    """With no texts, forget it. A full disk must not stop the editing."""
    with suppress(OSError, ValueError):
        if texts:
            write_whole(_place(scenario), msgspec.json.encode(Unsaved(str(scenario.resolve()), texts, title)))
        else:
            _place(scenario).unlink()


def backups_folder() -> Path:
    return data_folder() / "backups"


def set_aside(stem: str, text: str) -> None:
    save_file(unused_path(backups_folder(), stem, ".toml"), text.encode(), overwrite=False)


def kept(scenario: Path) -> dict[str, tuple[str | None, str]]:
    found = _read(_place(scenario))
    return found.texts if found else {}


def unsaved_drafts() -> dict[Path, str]:
    """The scenarios that have such edits, those that were never saved too, and their titles."""
    found = sorted((Path(each.path), each.title) for each in map(_read, _folder().glob("*.json")) if each)
    return {path: title or path.stem for path, title in found}
