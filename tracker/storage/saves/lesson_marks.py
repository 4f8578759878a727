"""What the tutorial remembers that is no part of the fight: steps skipped, screens seen, and being put away."""

from contextlib import suppress
from pathlib import Path

import msgspec

from tracker.storage.disk.files import write_whole
from tracker.storage.disk.paths import data_folder

_FIGHTS_KEPT = 10


def _file() -> Path:
    return data_folder() / "lesson.json"


def _read() -> dict[str, set[str]]:
    try:
        return msgspec.json.decode(_file().read_bytes(), type=dict[str, set[str]])
    except (OSError, ValueError):
        return {}


def load_marks(fight: str) -> set[str]:
    return _read().get(fight, set())


def save_marks(fight: str, marks: set[str]) -> None:
    """If it fails, the worst is that a step is shown again."""
    others = [each for each in _read().items() if each[0] != fight]
    with suppress(OSError):
        write_whole(_file(), msgspec.json.encode(dict([*others, (fight, marks)][-_FIGHTS_KEPT:])))
