"""Remember which file a saved fight was played from. GMs share saves, so a save has only a digest of its folder."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import blake2s
from pathlib import Path, PurePosixPath, PureWindowsPath

import msgspec
from msgspec.structs import replace

from tracker.errors import BadFile
from tracker.fight.scenario import Scenario
from tracker.storage.disk.files import save_file, stamp_of
from tracker.storage.disk.paths import bundled_folder, data_folder, is_bundled

_BUNDLED = "bundled"


def _folder_record(digest: str) -> Path:
    """Return the local file that holds the path behind a digest."""
    return data_folder() / "folders" / digest


def remember_folder(folder: Path) -> str:
    """Record a folder in the GM's data folder, and return its digest."""
    name = os.fsencode(folder)
    digest = blake2s(name, digest_size=8).hexdigest()
    with suppress(BadFile):
        if not _folder_record(digest).exists():
            save_file(_folder_record(digest), name, overwrite=True)
    return digest


def _recorded_folder(digest: str) -> Path | None:
    try:
        return Path(os.fsdecode(_folder_record(digest).read_bytes()))
    except OSError:
        return None


def remembered_folders() -> list[Path]:
    """List the folders that fights were played from on this computer. Some may be gone."""
    records = sorted((data_folder() / "folders").glob("*"))
    folders = [_recorded_folder(record.name) for record in records]
    return [folder for folder in folders if folder is not None and folder.is_absolute()]


def without_folder(scenario: Scenario) -> Scenario:
    """Replace the folder of a scenario's file with its digest, and record the folder in the GM's data folder."""
    if scenario.file is None:
        return scenario
    file = Path(scenario.file)
    if is_bundled(file):
        return replace(scenario, file=f"{_BUNDLED}/{file.name}")
    return replace(scenario, file=f"{remember_folder(file.parent)}/{origin_name(scenario.file)}")


def origin_name(origin: str) -> str:
    """Return the name of a scenario's file. An old save from Windows has a path that only its rules can split."""
    return PureWindowsPath(origin).name


def with_folder(scenario: Scenario, save: Path) -> Scenario:
    """Undo `without_folder`."""
    if scenario.file is None:
        return scenario
    return replace(scenario, file=OriginFinder().find(scenario.file, save))


class OriginFinder:
    """Finds the scenarios of saves. It reads the records once, so make a new one for each listing."""

    def __init__(self) -> None:
        self._moves = _read_moves(_moves_file(), stamp_of(_moves_file()))
        self._usual_saves = (data_folder() / "saves").resolve()
        self._recorded_folder = cache(_recorded_folder)

    def find(self, origin: str, save: Path) -> str:
        """Find the file that a save names. If its folder is unknown or has moved, look near the save."""
        save = save.resolve()
        moved_to = self._moves.get(_move_key(origin, save))
        if moved_to:
            return moved_to
        digest, _slash, name = origin.partition("/")
        if not digest.isalnum() or name != PurePosixPath(name).name:
            # Older saves have the whole path.
            return origin
        if digest == _BUNDLED:
            folders = [bundled_folder()]
        else:
            folders = [save.parent, save.parent.parent, save.parent.parent / "scenarios"]
        recorded = self._recorded_folder(digest)
        if recorded is not None and save.parent == self._usual_saves:
            # The saves of every campaign are here, so a file of that name nearby may well be another's.
            folders = [recorded]
        elif recorded is not None:
            folders.insert(0, recorded)
        candidates = [folder / name for folder in folders]
        # A save may have the same name as its scenario.
        found = (file for file in candidates if file != save and os.path.isfile(file))  # noqa: PTH113 - it never raises
        return str(next(found, candidates[0]))


def _moves_file() -> Path:
    """Return the file that says where the scenarios of some saves are now. If it is lost, they are found again."""
    return data_folder() / "moved.json"


def _move_key(origin: str, save: Path) -> str:
    return f"{save}|{origin}"


@lru_cache(maxsize=1)
def _read_moves(path: Path, _stamp: object) -> dict[str, str]:
    try:
        return msgspec.convert(json.loads(path.read_bytes()), dict[str, str])
    except (OSError, ValueError):
        return {}


def note_moves(moves: Iterable[tuple[str, Path, Path]]) -> None:
    """Record where scenarios are now. Each move is a save's origin, the save, and the scenario's present path."""
    new = {_move_key(origin, save.resolve()): str(scenario) for origin, save, scenario in moves}
    if not new:
        return
    known = _read_moves(_moves_file(), stamp_of(_moves_file()))
    with suppress(BadFile):
        save_file(_moves_file(), json.dumps(known | new).encode(), overwrite=True)
