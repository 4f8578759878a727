"""Which file a saved fight was played from. GMs share saves, so one holds only a digest of that file's folder."""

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


def _note(digest: str) -> Path:
    return data_folder() / "folders" / digest


def without_folder(scenario: Scenario) -> Scenario:
    """For a save. The folder is noted on this machine alone."""
    if scenario.file is None:
        return scenario
    file = Path(scenario.file)
    if is_bundled(file):
        return replace(scenario, file=f"{_BUNDLED}/{file.name}")
    folder = os.fsencode(file.parent)
    digest = blake2s(folder, digest_size=8).hexdigest()
    with suppress(BadFile):
        if not _note(digest).exists():
            save_file(_note(digest), folder, overwrite=True)
    # An old save from Windows has a path that only Windows would part.
    return replace(scenario, file=f"{digest}/{PureWindowsPath(scenario.file).name}")


def with_folder(scenario: Scenario, save: Path) -> Scenario:
    """Where the folder is unknown or has moved, a file of that name beside the save or its folder stands in."""
    if scenario.file is None:
        return scenario
    digest, _slash, name = scenario.file.partition("/")
    if not digest.isalnum() or name != PurePosixPath(name).name:
        # Older saves have the whole path.
        return scenario
    here = save.resolve().parent
    folders = [bundled_folder()] if digest == _BUNDLED else [here, here.parent, here.parent / "scenarios"]
    with suppress(OSError):
        folders.insert(0, Path(os.fsdecode(_note(digest).read_bytes())))
    found = (folder / name for folder in folders if os.path.isfile(folder / name))  # noqa: PTH113 - it never raises
    return replace(scenario, file=str(next(found, folders[0] / name)))
