"""Remember which file a saved fight was played from. GMs share saves, so a save has only a digest of its folder."""

import os
from contextlib import suppress
from hashlib import blake2s
from pathlib import Path, PurePosixPath, PureWindowsPath

from msgspec.structs import replace

from tracker.errors import BadFile
from tracker.fight.scenario import Scenario
from tracker.storage.disk.files import save_file
from tracker.storage.disk.paths import bundled_folder, data_folder, is_bundled

_BUNDLED = "bundled"


def _folder_record(digest: str) -> Path:
    """Return the local file that holds the path behind a digest."""
    return data_folder() / "folders" / digest


def without_folder(scenario: Scenario) -> Scenario:
    """Replace the folder of a scenario's file with its digest, and record the folder in the GM's data folder."""
    if scenario.file is None:
        return scenario
    file = Path(scenario.file)
    if is_bundled(file):
        return replace(scenario, file=f"{_BUNDLED}/{file.name}")
    folder = os.fsencode(file.parent)
    digest = blake2s(folder, digest_size=8).hexdigest()
    with suppress(BadFile):
        if not _folder_record(digest).exists():
            save_file(_folder_record(digest), folder, overwrite=True)
    # An old save from Windows has a path that only the rules of Windows can split.
    return replace(scenario, file=f"{digest}/{PureWindowsPath(scenario.file).name}")


def with_folder(scenario: Scenario, save: Path) -> Scenario:
    """Undo `without_folder`. If the folder is unknown or has moved, look for a file of that name near the save."""
    if scenario.file is None:
        return scenario
    digest, _slash, name = scenario.file.partition("/")
    if not digest.isalnum() or name != PurePosixPath(name).name:
        # Older saves have the whole path.
        return scenario
    save_folder = save.resolve().parent
    if digest == _BUNDLED:
        folders = [bundled_folder()]
    else:
        folders = [save_folder, save_folder.parent, save_folder.parent / "scenarios"]
    with suppress(OSError):
        folders.insert(0, Path(os.fsdecode(_folder_record(digest).read_bytes())))
    found = (folder / name for folder in folders if os.path.isfile(folder / name))  # noqa: PTH113 - it never raises
    return replace(scenario, file=str(next(found, folders[0] / name)))
