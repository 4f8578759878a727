"""The scenarios and party files that are at hand, each read once for as long as it does not change."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.errors import BadFile
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import is_cyrillic
from tracker.storage.disk.files import decode, read_bytes, stamp_of
from tracker.storage.disk.paths import bundled_folder, is_bundled, own_copy, scenario_files, toml_files
from tracker.storage.saves.save_file import looks_like_save
from tracker.storage.scenario.reading import MAX_SCENARIO, ROOT, Reading, read_scenario, too_large

# What each scenario's files looked like when it was last read.
_READINGS: dict[Path, tuple[Reading, list[object]]] = {}
_LEADING = {False: ("tutorial", "evening-1", "evening-2", "evening-3"), True: ("урок", "вечер-1", "вечер-2", "вечер-3")}
_KEY = re.compile(r"(?m)^[ \t\[\"']*(\w+)[\"']?[ \t]*[=\].]")
_TELLING = {"rules", "include", "weapon", "grenade", "ability", "condition", "artifact", "template", "zone"}


def _current_reading(path: Path) -> Reading:
    """Raises BadFile."""
    known = _READINGS.get(path := path.resolve())
    if known is None or known[1] != list(map(stamp_of, known[0].files)):
        reading = read_scenario(path)
        known = _READINGS[path] = reading, list(map(stamp_of, reading.files))
    return known[0]


def is_scenario_file(path: Path) -> bool:
    """Faulty or not. A folder may hold other programs' TOML too, which begins with no key of a scenario's."""
    try:
        keys = [ROOT.words.get(key) for key in _KEY.findall(decode(read_bytes(path, MAX_SCENARIO, too_large())))]
    except BadFile:
        return False
    is_ours = "combatant" in keys or (any(keys[:1]) and not _TELLING.isdisjoint(keys))
    return is_ours and not looks_like_save(path)


class ListedScenario(NamedTuple):
    path: Path
    # The tutorial and the bundled evening lead. The bundled ones in the other language are foreign.
    # The GM's copy of a bundled one takes the place of the original.
    kind: Literal["lead", "scenario", "party", "foreign", "original"]
    reading: Reading | None
    fault: BadFile | None = None


def _is_party(reading: Reading, is_included: bool) -> bool:
    """A file with nobody to fight, which another includes or which holds only players and their companions."""
    scenario = reading.scenario
    sheets = scenario.combatant
    if scenario.event or scenario.next or len({sheet.side for sheet in sheets}) > 1:
        return False
    is_all_players = bool(sheets) and all(sheet.player or sheet.owner for sheet in sheets)
    return is_included or (is_all_players and len(reading.files) == 1)


def _listed(path: Path, leading: list[Path]) -> ListedScenario:
    try:
        return ListedScenario(path, "lead" if path.resolve() in leading else "scenario", _current_reading(path))
    except BadFile as error:
        return ListedScenario(path, "scenario", None, error)


def _at_hand(folders: Iterable[Path]) -> dict[Path, Path]:
    """By its full path, each as it was found."""
    folders = {folder.resolve(): folder for folder in (*folders, Path())}.values()
    here = [path for folder in folders for path in toml_files(folder) if is_scenario_file(path)]
    return {path.resolve(): path for path in (*here, *scenario_files()) if not looks_like_save(path)}


def including(file: Path, *folders: Path) -> list[Path]:
    """The sound scenarios that include this file, of those beside it, in these folders or in the usual ones."""
    found = (_listed(path, []) for path in _at_hand((file.parent, *folders)))
    return [each.path for each in found if each.reading and file.resolve() in each.reading.files[1:]]


def list_scenarios(in_russian: bool, *folders: Path) -> list[ListedScenario]:
    """Those of these folders and the current one, the GM's own, and the bundled ones.

    This language's come first, and the small first. One that another names as its next comes straight after that one.
    """
    paths = _at_hand(folders)
    copied = {file: copy for file in paths if (copy := own_copy(file)) != file and copy in paths}
    originals = ((bundled_folder() / f"{stem}.toml").resolve() for stem in _LEADING[in_russian])
    leading = [copied.get(file, file) for file in originals]
    found = {file: _listed(path, leading) for file, path in paths.items()}
    readings = {file: each.reading for file, each in found.items() if each.reading}
    included = {other for reading in readings.values() for other in reading.files[1:]}
    follows = {
        (file.parent / f"{reading.scenario.next.removesuffix('.toml')}.toml").resolve(): file
        for file, reading in readings.items()
        if reading.scenario.next
    }

    def order(file: Path) -> tuple[object, ...]:
        chain = [file]
        while chain[-1] in follows and follows[chain[-1]] not in chain:
            chain.append(follows[chain[-1]])
        first = readings[chain[-1]].scenario if chain[-1] in readings else Scenario(file.stem)
        place = leading.index(file) if file in leading else 0
        return place, is_cyrillic(first.title) != in_russian, len(first.combatant), chain[-1], len(chain)

    def placed(file: Path) -> ListedScenario:
        listed = found[file]
        reading = readings.get(file)
        if file in copied:
            return listed._replace(kind="original")
        if reading and _is_party(reading, file in included):
            return listed._replace(kind="party")
        is_foreign = reading and is_bundled(file) and is_cyrillic(reading.scenario.title) != in_russian
        if not is_foreign:
            return listed
        return listed._replace(kind="foreign")

    return [placed(file) for file in sorted(found, key=order)]
