"""Keep a scenario's unsaved edits on disk, so that they outlast a closed terminal."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from tracker.storage.disk.files import save_file, write_atomically
from tracker.storage.disk.paths import data_folder, free_name

# By each file's path: its text before the edits (None for a new file), and its text after them.
UnsavedTexts = dict[str, tuple[str | None, str]]


class Unsaved(msgspec.Struct):
    """The unsaved edits of the scenario at `path`."""

    path: str
    texts: UnsavedTexts
    title: str = ""


def _folder() -> Path:
    return data_folder() / "unsaved"


def _record_path(scenario: Path) -> Path:
    digest = sha256(os.fsencode(scenario.resolve())).hexdigest()[:16]
    return _folder() / f"{digest}.json"


def _read_record(path: Path) -> Unsaved | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Unsaved)
    except (OSError, ValueError):
        return None


def store_unsaved(scenario: Path, texts: UnsavedTexts, title: str = "") -> None:
    """Store a scenario's unsaved edits, or forget them if there are no texts."""
    # A full disk must not stop the editing.
    with suppress(OSError, ValueError):
        if texts:
            record = Unsaved(str(scenario.resolve()), texts, title)
            write_atomically(_record_path(scenario), msgspec.json.encode(record))
        else:
            _record_path(scenario).unlink()


def load_unsaved(scenario: Path) -> UnsavedTexts:
    record = _read_record(_record_path(scenario))
    return record.texts if record else {}


def unsaved_drafts() -> dict[Path, str]:
    """Return the title of each scenario that has unsaved edits, even if it was never saved."""
    records = filter(None, map(_read_record, _folder().glob("*.json")))
    titles = sorted((Path(record.path), record.title) for record in records)
    return {path: title or path.stem for path, title in titles}


def backups_folder() -> Path:
    return data_folder() / "backups"


def back_up_text(stem: str, text: str) -> None:
    save_file(free_name(backups_folder(), stem), text.encode(), overwrite=False)
