"""Where scenarios, saves and settings live."""

import os
import re
from collections.abc import Collection
from datetime import datetime
from functools import cache
from itertools import count
from pathlib import Path

from platformdirs import user_config_path, user_data_path

from tracker.errors import bad_file
from tracker.fight.spelling import normalise, suggestion
from tracker.messages import Message
from tracker.storage.disk.files import save_file

APP = "combat-tracker"
_PACKAGE = Path(__file__).resolve().parents[2]
_BUNDLED = frozenset(
    ("checkpoint", "gallery", "siege", "tutorial", "лаборатория", "урок", "evening-party", "вечер-отряд")
) | {f"{evening}-{part}" for evening in ("evening", "вечер") for part in (1, 2, 3)}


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


@cache
def bundled_folder() -> Path:
    """Inside the package once it is installed, and beside it in a checkout."""
    return ((_PACKAGE if (_PACKAGE / "scenarios").is_dir() else _PACKAGE.parent) / "scenarios").resolve()


def is_bundled(path: Path) -> bool:
    """In a checkout the GM's own scenarios share their folder."""
    folder = bundled_folder()
    return (path.stem in _BUNDLED or folder.parent == _PACKAGE) and path.resolve().parent == folder


def own_copy(path: Path) -> Path:
    """A bundled file is never changed: the campaign goes on in a copy among the GM's own."""
    return (data_folder() / "scenarios" / path.name if is_bundled(path) else path).resolve()


def scenarios_folder() -> Path:
    """Where a new scenario or party file goes."""
    if Path("scenarios").is_dir():
        return Path("scenarios")
    return data_folder() / "scenarios"


def toml_files(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix.lower() == ".toml" and path.is_file())
    except OSError:
        return []


def scenario_files() -> list[Path]:
    """The GM's own in ./scenarios and the data folder, then the bundled ones."""
    found = [*toml_files(Path("scenarios")), *toml_files(data_folder() / "scenarios"), *toml_files(bundled_folder())]
    return sorted({path.resolve(): path for path in found}.values(), key=is_bundled)


def locate(name: str, saves: Path) -> Path:
    """A path, or the bare name of a scenario or a save."""
    path = Path(name)
    if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 - these never raise on an odd name
        return path
    known = [*scenario_files(), *toml_files(saves), *toml_files(Path())]
    if path.name == name:
        for candidate in known:
            if normalise(name) in (normalise(candidate.stem), normalise(candidate.name)):
                return candidate
    if os.path.isdir(path):  # noqa: PTH112
        return path
    beside = [each.name for each in toml_files(path.parent)] if path.name != name else []
    hint = suggestion(path.name, beside or [each.stem for each in known])
    raise bad_file(name, Message("No such scenario or save. {hint}", hint=hint))


def next_scenario(scenario: Path | None, name: str) -> Path | None:
    """What `next` names: a file beside this scenario, or else one of the GM's or a bundled one."""
    name = name.replace("\\", "/")
    beside = [scenario.parent / name, scenario.parent / f"{name}.toml"] if scenario else []
    found = next(filter(os.path.isfile, beside), None)
    if found:
        return found
    return next((each for each in scenario_files() if normalise(name) in map(normalise, (each.stem, each.name))), None)


def unused_path(folder: Path, stem: str, suffix: str, besides: Collection[Path] = ()) -> Path:
    """`stem`, or the first of `stem-2`, `stem-3`… that is not taken."""
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(name for name in names if name not in besides and not os.path.lexists(name))


def free_name(folder: Path, stem: str, besides: Collection[Path] = ()) -> Path:
    return unused_path(folder, stem, ".toml", besides)


def slug(title: str) -> str:
    from pathvalidate import sanitize_filename

    return sanitize_filename("-".join(re.findall(r"[^\W_]+", title.lower()))[:40].strip("-")) or "fight"


def typed_path(text: str) -> Path:
    """A TOML file as the GM names it. A new one needs a name that every system allows, since scenarios travel."""
    from pathvalidate import is_valid_filename

    path = Path(os.path.expanduser(text))  # noqa: PTH111 - this one never raises on an odd name
    path = path if path.suffix else Path(f"{path}.toml")
    # On Windows a device such as `aux` exists in every folder.
    if not (is_valid_filename(path.name) or os.path.isfile(path)):  # noqa: PTH113 - nor does this one
        raise bad_file(path, Message("Not every system allows a file of this name. Choose another."))
    return path


def new_save_path(folder: Path, title: str) -> Path:
    return free_name(folder, f"{datetime.now():%Y-%m-%d}-{slug(title)}")


def forwarding_note(save: Path) -> Path:
    """The file that names where a fight went on, after its save was replaced or the GM saved elsewhere."""
    return save.with_name(f".{save.name}.moved")


def write_export(saves: Path, title: str, suffix: str, text: str) -> Path:
    path = unused_path(saves / "exports", slug(title), suffix)
    save_file(path, text.encode(), overwrite=False)
    return path
