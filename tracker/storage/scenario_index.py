"""The scenarios and party files that are at hand, each read once for as long as it does not change."""

import re
from pathlib import Path

from tracker.errors import BadFile
from tracker.storage.files import decode, read_bytes, stamp_of
from tracker.storage.paths import scenario_files, toml_files
from tracker.storage.save_format import looks_like_save
from tracker.storage.scenario import MAX_SCENARIO, ROOT, Reading, read_scenario, too_large

# What each scenario's files looked like when it was last read.
_READINGS: dict[Path, tuple[Reading, list[object]]] = {}
_KEY = re.compile(r"(?m)^[ \t\[\"']*(\w+)[\"']?[ \t]*[=\].]")
_TELLING = {"combatant", "include", "weapon", "grenade", "ability", "condition", "artifact", "template", "zone"}


def current_reading(path: Path) -> Reading:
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
    return bool(keys) and (keys[0] is not None or "combatant" in keys) and not looks_like_save(path) and (
        bool(_TELLING.intersection(keys)) or "rules" in keys
    )


def scenarios_at_hand() -> list[Path]:
    """Those of the current folder, the GM's own, and the bundled ones."""
    here = [path for path in toml_files(Path()) if is_scenario_file(path)]
    found = [*here, *(path for path in scenario_files() if not looks_like_save(path))]
    return list({path.resolve(): path for path in found}.values())


def is_party(reading: Reading, is_included: bool) -> bool:
    """A file with nobody to fight, which another includes or which holds only players and their companions."""
    scenario = reading.scenario
    sheets = scenario.combatant
    if scenario.event or scenario.next or len({sheet.side for sheet in sheets}) > 1:
        return False
    is_all_players = bool(sheets) and all(sheet.player or sheet.owner for sheet in sheets)
    return is_included or (is_all_players and len(reading.files) == 1)
