"""Keep what the tutorial remembers outside the fight: steps skipped, screens seen, and whether it is hidden."""

from contextlib import suppress
from pathlib import Path

import msgspec

from tracker.storage.disk.files import write_atomically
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
    by_fight = _read()
    # The latest fight goes last, and the oldest are dropped.
    by_fight.pop(fight, None)
    by_fight[fight] = marks
    latest = dict(list(by_fight.items())[-_FIGHTS_KEPT:])
    # If this fails, the worst is that a step is shown again.
    with suppress(OSError):
        write_atomically(_file(), msgspec.json.encode(latest))
