"""Write imported characters into a draft: new ones are added, and known ones change only in what was imported."""

from pathlib import Path
from typing import Any, NamedTuple

from tracker.errors import BadFile, Fault, TrackerError
from tracker.fight.spelling import normalise, plain
from tracker.storage.disk.paths import is_bundled
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.draft_files import EditRefused
from tracker.storage.scenario.reading import MAX_SCENARIO, too_large
from tracker.storage.spreadsheets.characters import Character, Imported

_SPENT_KEYS = {"weapons": "ammo", "artifacts": "charges", "abilities": "uses"}


class Merged(NamedTuple):
    """The names of those who were added, who changed, and who were already as the spreadsheet has them."""

    added: list[str]
    updated: list[str]
    unchanged: list[str]


class Change(NamedTuple):
    """One value that an update changes. None stands for a value that is not there."""

    key: str
    # The skill or thing, where the key holds several.
    member: str
    before: Any
    after: Any


def _merged_notes(old: str, new: str) -> str:
    """Keep the old lines, which may be the GM's own. A line gives way only to its longer form, or to its label's."""
    lines = old.splitlines()
    new_lines = new.splitlines()
    for line in new_lines:
        if line in lines:
            continue
        for index, earlier in enumerate(lines):
            label, colon, _text = earlier.partition(": ")
            if earlier and earlier not in new_lines and line.startswith(label + colon):
                lines[index] = line
                break
        else:
            lines.append(line)
    return old if lines == old.splitlines() else "\n".join(lines)


def _updated(old: dict[str, Any], character: Character) -> dict[str, Any]:
    table = dict(old)
    for key, value in character.table.items():
        before = old.get(key)
        if key == "name" or value in ([], {}):
            continue
        if isinstance(value, dict) and isinstance(before, dict):
            spellings = {normalise(name): name for name in before}
            value = before | {spellings.get(normalise(name), name): number for name, number in value.items()}
        elif key == "notes" and before:
            value = _merged_notes(str(before), value)
        elif isinstance(value, list) and isinstance(before, list):
            spellings = {normalise(name): name for name in before if isinstance(name, str)}
            value = [spellings.get(normalise(str(name)), name) for name in value]
            if key in character.partial:
                # The unknown name may be a slip for something that they carry.
                value = list(dict.fromkeys([*before, *value]))
        table[key] = value
    for gear_key, spent_key in _SPENT_KEYS.items():
        # What is left in a weapon goes with the weapon.
        dropped = set(old.get(gear_key, ())) - set(table.get(gear_key, ()))
        if dropped and spent_key in table:
            table[spent_key] = {name: left for name, left in table[spent_key].items() if name not in dropped} or None
    return table


def _changes_of(key: str, before: Any, after: Any) -> list[Change]:
    if before == after:
        return []
    if key == "notes":
        before = str(before or "").splitlines()
        after = after.splitlines()
    if isinstance(after, dict) or isinstance(before, dict):
        old = before or {}
        new = after or {}
        names = [name for name in old | new if old.get(name) != new.get(name)]
        return [Change(key, name, old.get(name), new.get(name)) for name in names]
    if isinstance(after, list) and isinstance(before or [], list):
        lost = [Change(key, "", name, None) for name in before or () if name not in after]
        gained = [Change(key, "", None, name) for name in after if name not in (before or ())]
        if lost or gained:
            return lost + gained
    return [Change(key, "", before, after)]


def _combatants_by_name(draft: Draft) -> dict[str, DraftEntry]:
    """Of two with one name, the first counts."""
    return {plain(entry.name): entry for entry in reversed(draft.entries("combatant"))}


def find_changes(draft: Draft, imported: Imported) -> dict[str, list[Change]]:
    """Say what `merge` would change, for each character that the draft already has."""
    entries = _combatants_by_name(draft)
    changes = {}
    for character in imported.characters:
        entry = entries.get(plain(character.name))
        if entry:
            old = draft.get(entry.path, entry.file)
            new = _updated(old, character)
            changes[character.name] = [change for key in new for change in _changes_of(key, old.get(key), new[key])]
    return changes


def _new_table(character: Character, players_side: str) -> dict[str, Any]:
    table: dict[str, Any] = {"name": character.name}
    is_player = character.table.get("player", "owner" not in character.table)
    if is_player:
        table |= {"side": players_side, "player": True}
    table |= character.table
    return {key: value for key, value in table.items() if value not in ([], {})}


def merge(draft: Draft, imported: Imported, default_side: str) -> Merged:
    """Make one edit of it all, or none. New players with no side join the draft's players. Raises BadFile."""
    if imported.faults:
        raise BadFile(imported.faults)
    sides = [sheet.side for sheet in draft.files.valid_scenario().combatant if sheet.player]
    sides += [one.table.get("side") for one in imported.characters if one.table.get("player", True)]
    players_side = next(filter(None, sides), default_side)
    entries = _combatants_by_name(draft)
    old_tables = {file: draft.get(("combatant",), file) or [] for file in draft.files.paths}
    tables = {file: list(old) for file, old in old_tables.items()}
    merged = Merged([], [], [])
    written: dict[tuple[Path, object], Character] = {}
    for character in imported.characters:
        entry = entries.get(plain(character.name))
        if entry is None:
            own_tables = tables[draft.files.own]
            written[draft.files.own, len(own_tables)] = character
            own_tables.append(_new_table(character, players_side))
            merged.added.append(character.name)
            continue
        written[entry.file, entry.key] = character
        old = tables[entry.file][int(entry.key)]
        new = _updated(old, character)
        tables[entry.file][int(entry.key)] = new
        names = merged.unchanged if new == old else merged.updated
        names.append(character.name)
    try:
        with draft.files.transaction():
            for file, new_tables in tables.items():
                if new_tables != old_tables[file]:
                    draft.set(("combatant",), new_tables, file)
            # A larger file could be written, but never opened again.
            if sum(len(draft.files.text_of(file).encode()) for file in tables) > MAX_SCENARIO:
                raise TrackerError(too_large())
    except EditRefused as refusal:
        raise BadFile([_at_its_cell(fault, written) for fault in refusal.faults]) from None
    return merged


def _at_its_cell(fault: Fault, written: dict[tuple[Path, object], Character]) -> Fault:
    """Point a fault of the scenario at the cell that caused it."""
    section, index, key = (*fault.at, "", "", "")[:3]
    character = written.get((Path(fault.file).resolve(), index))
    if section != "combatant" or character is None:
        return fault
    return Fault(character.places.get(str(key), character.place), None, fault.message)


def files_to_back_up(draft: Draft) -> list[Path]:
    """List the files that saving the draft would replace."""
    return [file for file in draft.files.changed if file.is_file() and not is_bundled(file)]
