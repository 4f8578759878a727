"""Find the folders of scenarios, saves and settings, and choose names for new files."""

import os
import re
from collections.abc import Collection, Container
from datetime import datetime
from functools import cache
from pathlib import Path

from platformdirs import user_config_path, user_data_path

from tracker.errors import bad_file
from tracker.fight.spelling import normalise, suggestion
from tracker.messages import Message
from tracker.storage.disk.files import save_file

APP = "combat-tracker"
_PACKAGE = Path(__file__).resolve().parents[2]
_BUNDLED = frozenset(
    {"checkpoint", "gallery", "siege", "tutorial", "evening-party", "evening-1", "evening-2", "evening-3"}
    | {"лаборатория", "урок", "вечер-отряд", "вечер-1", "вечер-2", "вечер-3"}
    | {"escort", "last-stand", "warden", "паром", "рассвет", "страж"}
)
_OWN_FOLDERS = ("backups", "exports", "saves", "trash")
_MOST_SUBFOLDERS = 200


def data_folder() -> Path:
    return user_data_path(APP, appauthor=False)


def settings_file() -> Path:
    return user_config_path(APP, appauthor=False) / "settings.toml"


def saves_folder(chosen: Path | None = None) -> Path:
    if chosen is not None:
        return chosen
    named = os.environ.get("TRACKER_SAVES")
    if named:
        return Path(named).expanduser()
    if Path("saves").is_dir():
        return Path("saves")
    return data_folder() / "saves"


def saves_folder_for(scenario_file: str | None, saves: Path) -> Path:
    """Return the folder for a new fight. A `saves` folder beside its scenario takes the place of the data folder."""
    if scenario_file is None or saves != data_folder() / "saves":
        return saves
    beside = Path(scenario_file).parent / "saves"
    return beside if beside.is_dir() else saves


@cache
def bundled_folder() -> Path:
    """The bundled scenarios are inside the package once it is installed, and beside it in a checkout."""
    installed = _PACKAGE / "scenarios"
    if installed.is_dir():
        return installed.resolve()
    return (_PACKAGE.parent / "scenarios").resolve()


def is_bundled(path: Path) -> bool:
    folder = bundled_folder()
    is_installed = folder.parent == _PACKAGE
    # In a checkout the GM's own scenarios share the folder, so the name counts too.
    return (is_installed or path.stem in _BUNDLED) and path.resolve().parent == folder


def resolved(path: Path, known: Container[Path]) -> Path:
    """Return a file's full path. Resolving is slow, so it is skipped for the full paths that are `known`."""
    return path if path in known else path.resolve()


def own_copy(path: Path) -> Path:
    """Return the path to write a file to. A bundled file is never changed, so it has a copy among the GM's own."""
    if is_bundled(path):
        path = data_folder() / "scenarios" / path.name
    return path.resolve()


def scenarios_folder() -> Path:
    """Return the folder for a new scenario or party file."""
    if Path("scenarios").is_dir():
        return Path("scenarios")
    return data_folder() / "scenarios"


def toml_files(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix.lower() == ".toml" and path.is_file())
    except OSError:
        return []


def subfolders(folder: Path) -> list[Path]:
    """List the first few folders inside one, except hidden ones and those that hold the tracker's own copies."""
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if entry.is_dir())
    except OSError:
        return []
    wanted = [name for name in names if not name.startswith(".") and name not in _OWN_FOLDERS]
    return [folder / name for name in wanted[:_MOST_SUBFOLDERS]]


def scenario_files() -> list[Path]:
    """List the GM's own scenarios, in ./scenarios and the data folder, and then the bundled ones."""
    found = [*toml_files(Path("scenarios")), *toml_files(data_folder() / "scenarios"), *toml_files(bundled_folder())]
    return sorted({path.resolve(): path for path in found}.values(), key=is_bundled)


def _find_by_name(name: str, files: list[Path]) -> Path | None:
    """Find a file by its name, with or without the suffix."""
    return next((file for file in files if normalise(name) in (normalise(file.stem), normalise(file.name))), None)


def locate(name: str, saves: Path) -> Path:
    """Find a file by its path, or a scenario or a save by its bare name. Raises BadFile."""
    path = Path(name)
    if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 - these never raise on an odd name
        return path
    known = [*scenario_files(), *toml_files(saves), *toml_files(Path())]
    is_bare_name = path.name == name
    found = _find_by_name(name, known) if is_bare_name else None
    if found:
        return found
    if os.path.isdir(path):  # noqa: PTH112
        return path
    neighbours = [] if is_bare_name else toml_files(path.parent)
    candidates = [file.name for file in neighbours] or [file.stem for file in known]
    raise bad_file(name, Message("No such scenario or save. {hint}", hint=suggestion(path.name, candidates)))


def next_scenario(scenario: Path | None, name: str) -> Path | None:
    """Find what a scenario's `next` names: a file beside it, or else one of the GM's or a bundled one."""
    name = name.replace("\\", "/")
    if scenario:
        for path in (scenario.parent / name, scenario.parent / f"{name}.toml"):
            if os.path.isfile(path):  # noqa: PTH113 - this one never raises on an odd name
                return path
    return _find_by_name(name, scenario_files())


def unused_path(folder: Path, stem: str, suffix: str, besides: Collection[Path] = ()) -> Path:
    """Return the first of `stem`, `stem-2`, `stem-3`… that is neither on disk nor in `besides`."""
    path = folder / f"{stem}{suffix}"
    number = 1
    while path in besides or os.path.lexists(path):
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path


def free_name(folder: Path, stem: str, besides: Collection[Path] = ()) -> Path:
    return unused_path(folder, stem, ".toml", besides)


def slug(title: str) -> str:
    """Turn a title into a file name with no suffix."""
    words = re.findall(r"[^\W_]+", title.lower())
    stem = "-".join(words)[:40].strip("-")
    # Only a device's name such as `com1` can be forbidden here, and the library that knows them is slow to import.
    if len(stem) > len("com1"):
        return stem
    from pathvalidate import sanitize_filename

    return sanitize_filename(stem) or "fight"


def typed_path(text: str) -> Path:
    """Turn what the GM typed into a TOML file's path. A new file needs a name that every system allows."""
    from pathvalidate import is_valid_filename

    path = Path(os.path.expanduser(text))  # noqa: PTH111 - this one never raises on an odd name
    if not path.suffix:
        path = Path(f"{path}.toml")
    # On Windows a device such as `aux` exists in every folder.
    if not (is_valid_filename(path.name) or os.path.isfile(path)):  # noqa: PTH113 - nor does this one
        raise bad_file(path, Message("Not every system allows a file of this name. Choose another."))
    return path


def new_save_path(folder: Path, title: str) -> Path:
    return free_name(folder, f"{datetime.now():%Y-%m-%d}-{slug(title)}")


def forwarding_note(save: Path) -> Path:
    """Return the file that says where a fight went on, after its save was replaced or the GM saved elsewhere."""
    return save.with_name(f".{save.name}.moved")


def write_export(saves: Path, title: str, suffix: str, text: str) -> Path:
    path = unused_path(saves / "exports", slug(title), suffix)
    save_file(path, text.encode(), overwrite=False)
    return path
