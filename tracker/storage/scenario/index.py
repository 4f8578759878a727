"""List the scenarios and party files that the GM can open. Each is read once, for as long as it does not change."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.errors import BadFile
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import is_cyrillic
from tracker.storage.disk.files import decode, read_bytes, stamp_of
from tracker.storage.disk.paths import bundled_folder, is_bundled, own_copy, scenario_files, toml_files
from tracker.storage.saves.save_file import looks_like_save
from tracker.storage.scenario.reading import MAX_SCENARIO, Reading, read_scenario, too_large
from tracker.storage.scenario.sections import ROOT

# Each scenario as it was last read, with the stamps that its files had then.
_CACHE: dict[Path, tuple[Reading, list[object]]] = {}
_LEADING_IN_ENGLISH = ("tutorial", "evening-1", "evening-2", "evening-3")
_LEADING_IN_RUSSIAN = ("урок", "вечер-1", "вечер-2", "вечер-3")
_FIRST_KEY_OF_LINE = re.compile(r"(?m)^[ \t\[\"']*(\w+)[\"']?[ \t]*[=\].]")
_TYPICAL_KEYS = {"rules", "include", "weapon", "grenade", "ability", "condition", "artifact", "template", "zone"}


class ListedScenario(NamedTuple):
    """A file in the list of scenarios. It has either a reading or a fault."""

    path: Path
    # "lead" is the tutorial or a part of the bundled evening, and "foreign" a bundled file in the other language.
    # "original" is a bundled file whose place the GM's copy has taken, and "demo" any other bundled encounter.
    kind: Literal["lead", "scenario", "party", "foreign", "original", "demo"]
    reading: Reading | None
    fault: BadFile | None = None

    @property
    def title(self) -> str:
        return self.reading.scenario.title if self.reading else self.path.stem


def list_scenarios(in_russian: bool, *folders: Path) -> list[ListedScenario]:
    """List the scenarios of these folders and the current one, the GM's own, and the bundled ones.

    This language's come first, and the small first. One that another names as its next comes straight after that one.
    """
    paths = _find_files(folders)
    copies = _copies_among(paths)
    leading_names = _LEADING_IN_RUSSIAN if in_russian else _LEADING_IN_ENGLISH
    leading_originals = [(bundled_folder() / f"{name}.toml").resolve() for name in leading_names]
    leading = [copies.get(file, file) for file in leading_originals]
    listed = {file: read_listed(path, file) for file, path in paths.items()}
    readings = {file: entry.reading for file, entry in listed.items() if entry.reading}
    included = {other for reading in readings.values() for other in reading.files[1:]}
    previous = _previous_scenarios(readings)

    def sort_key(file: Path) -> tuple[object, ...]:
        first_file = file
        series = {file}
        while first_file in previous and previous[first_file] not in series:
            first_file = previous[first_file]
            series.add(first_file)
        first = readings[first_file].scenario if first_file in readings else Scenario(file.stem)
        leading_index = leading.index(file) if file in leading else 0
        is_foreign = is_cyrillic(first.title) != in_russian
        return leading_index, is_foreign, len(first.combatant), first_file, len(series)

    def with_kind(file: Path) -> ListedScenario:
        entry = listed[file]
        if file in copies:
            return entry._replace(kind="original")
        if entry.reading is None:
            return entry
        if is_party(entry.reading, file in included):
            return entry._replace(kind="party")
        is_shipped = is_bundled(file)
        if is_shipped and is_cyrillic(entry.reading.scenario.title) != in_russian:
            return entry._replace(kind="foreign")
        if file in leading:
            return entry._replace(kind="lead")
        if is_shipped:
            return entry._replace(kind="demo")
        return entry

    return [with_kind(file) for file in sorted(listed, key=sort_key)]


def scenarios_including(file: Path, *folders: Path) -> list[Path]:
    """List the valid scenarios that include this file. Look beside it, in these folders and in the usual ones."""
    listed = map(read_listed, _find_files((file.parent, *folders)))
    return [entry.path for entry in listed if entry.reading and file.resolve() in entry.reading.files[1:]]


def is_scenario_file(path: Path) -> bool:
    """Tell a scenario, even a faulty one, from another program's TOML, which begins with no key of a scenario's."""
    return _has_scenario_keys(path.absolute(), stamp_of(path))


@lru_cache(maxsize=4096)
def _is_save(path: Path, _stamp: object) -> bool:
    return looks_like_save(path)


@lru_cache(maxsize=4096)
def _has_scenario_keys(path: Path, _stamp: object) -> bool:
    if looks_like_save(path):
        return False
    try:
        text = decode(read_bytes(path, MAX_SCENARIO, too_large()))
    except BadFile:
        return False
    keys = [ROOT.words.get(key) for key in _FIRST_KEY_OF_LINE.findall(text)]
    begins_as_scenario = any(keys[:1])
    return "combatant" in keys or (begins_as_scenario and not _TYPICAL_KEYS.isdisjoint(keys))


def _find_files(folders: Iterable[Path]) -> dict[Path, Path]:
    """Return each scenario file as it was found, by its full path."""
    distinct_folders = {folder.resolve(): folder for folder in (*folders, Path())}
    paths: list[Path] = []
    for folder in distinct_folders.values():
        paths += filter(is_scenario_file, toml_files(folder))
    paths += [path for path in scenario_files() if not _is_save(path.absolute(), stamp_of(path))]
    return {path.resolve(): path for path in paths}


def _copies_among(files: dict[Path, Path]) -> dict[Path, Path]:
    """Return the GM's copy of each bundled file that has one."""
    # A copy has the name of its original, and most names occur once.
    names = Counter(path.name for path in files.values())
    copies = {file: own_copy(file) for file in files if names[file.name] > 1}
    return {file: copy for file, copy in copies.items() if copy != file and copy in files}


def _previous_scenarios(readings: dict[Path, Reading]) -> dict[Path, Path]:
    """Return, for each file that a scenario names as its next, that scenario."""
    previous = {}
    for file, reading in readings.items():
        if reading.scenario.next:
            name = reading.scenario.next.removesuffix(".toml")
            previous[(file.parent / f"{name}.toml").resolve()] = file
    return previous


def read_listed(path: Path, full_path: Path | None = None) -> ListedScenario:
    try:
        return ListedScenario(path, "scenario", _read_cached(full_path or path.resolve()))
    except BadFile as error:
        return ListedScenario(path, "scenario", None, error)


def _read_cached(path: Path) -> Reading:
    """Raises BadFile."""
    if path in _CACHE:
        reading, stamps = _CACHE[path]
        if stamps == list(map(stamp_of, reading.files)):
            return reading
    reading = read_scenario(path)
    _CACHE[path] = (reading, list(map(stamp_of, reading.files)))
    return reading


def is_party(reading: Reading, is_included: bool) -> bool:
    """A party file has nobody to fight, and either is included or holds only players and their companions."""
    scenario = reading.scenario
    sheets = scenario.combatant
    if scenario.event or scenario.next or len({sheet.side for sheet in sheets}) > 1:
        return False
    is_all_players = bool(sheets) and all(sheet.player or sheet.owner for sheet in sheets)
    return is_included or (is_all_players and len(reading.files) == 1)
