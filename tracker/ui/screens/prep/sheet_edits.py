"""Reading a combatant's or a template's sheet from a draft, and writing changes back to the right tables."""

from collections.abc import Mapping
from typing import Any

from tracker.fight import schema
from tracker.fight.schema.linking import MERGED_KEYS, find_key, overlay
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import normalise, plain
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.uses import override_of
from tracker.storage.scenario.assembly import PLACEMENT_KEYS
from tracker.storage.scenario.build_definitions import find_zone
from tracker.storage.scenario.reading import library
from tracker.text.language.i18n import _
from tracker.ui.screens.prep.sections import (
    copies_of,
    find_in_section,
    last_valid_scenario,
    with_library,
)
from tracker.ui.screens.sheet_editor import resolve_gear


def sheet_and_count(draft: Draft, section: str, name: str, written: Mapping[str, Any]) -> tuple[Sheet, int]:
    """Return an entry's sheet, and how many copies of it there are.

    For a new entry, and while the file has faults, the sheet is worked out from the `written` values.
    """
    scenario = last_valid_scenario(draft)
    entry = draft.entry_of(section, name)
    copies = []
    sheet = None
    if section != "combatant":
        sheet = find_in_section(scenario, section, name)
    elif entry:
        copies = copies_of(draft, entry)
        sheet = next(iter(copies), None)
    if sheet is None or (draft.files.faults and entry):
        template = find_in_section(scenario, "template", written.get("template", "")) or Sheet()
        values = {key: value for key, value in written.items() if key not in ("template", "count")}
        sheet = overlay(template, values)
    count = len(copies) or written.get("count", 1)
    return sheet, count


def _template_sheet(draft: Draft, entry: DraftEntry, template_name: str) -> Sheet:
    """Return the sheet that an entry inherits from, which is blank if it has no template."""
    if entry.section == "template" and normalise(template_name) == normalise(entry.name):
        # A template that is based on its own name extends the library's.
        scenario = library()
    else:
        scenario = last_valid_scenario(draft)
    return find_in_section(scenario, "template", template_name) or Sheet()


def _numbers_to_write(
    written: Mapping[str, int], inherited: Mapping[str, int], before: Mapping[str, int], after: Mapping[str, int]
) -> dict[str, int]:
    """Work out what to write under one of MERGED_KEYS, so that the merged numbers go from `before` to `after`."""
    numbers = dict(written)
    for name, number in before.items():
        if name in after or not number:
            continue
        if inherited.get(name):
            # Only a written zero cancels what the template gives.
            numbers[name] = 0
        else:
            numbers.pop(name, None)
    for name, number in after.items():
        if before.get(name) != number:
            numbers[name] = number
    return numbers


def _write_overrides(
    draft: Draft, entry: DraftEntry, written: Mapping[str, Any], changes: Mapping[str, Any]
) -> dict[str, Any]:
    """Write the changes to an included character that belong to this encounter. Return the rest, for its own file.

    Where and when it begins belongs to this encounter, and so does any key that the encounter overrides already.
    """
    override = override_of(draft, entry)
    overridden = draft.get(override.path) if override else {}
    for_encounter = {}
    for_own_file = {}
    for key, value in changes.items():
        if key in PLACEMENT_KEYS or key in overridden:
            for_encounter[key] = value
        else:
            for_own_file[key] = value
    for key, value in for_encounter.items():
        # To clear what its own file gives, it must be cleared there.
        if value is None and key in written:
            for_own_file[key] = None
    if for_encounter:
        draft.override(entry.name, for_encounter)
    return for_own_file


def edit_sheet(draft: Draft, entry: DraftEntry, sheet: Sheet, changes: Mapping[str, Any]) -> None:
    """Write changes to an entry whose present sheet is `sheet`. Empty values that change nothing are left out."""
    written = draft.get(entry.path, entry.file) or {}
    changes = dict(changes)
    template_name = changes.get("template", written.get("template")) or ""
    template = _template_sheet(draft, entry, template_name)
    for key in changes.keys() & MERGED_KEYS:
        reader = schema.SHEET.keys[key][1]
        numbers = _numbers_to_write(
            written=reader.read(written.get(key) or {}),
            inherited=getattr(template, key),
            before=getattr(sheet, key),
            after=changes[key],
        )
        changes[key] = numbers or None
    for key, value in changes.items():
        is_empty = value is False or value in ((), {})
        if is_empty and not getattr(template, key, None):
            changes[key] = None
    if changes.get("count") == 1 and not template_name:
        changes["count"] = None
    if entry.section == "combatant" and not draft.is_own(entry) and len(copies_of(draft, entry)) <= 1:
        changes = _write_overrides(draft, entry, written, changes)
    draft.update(entry.path, changes, entry.file)


def default_side(draft: Draft, is_player: bool, near: Sheet | None = None) -> str:
    """Pick the side for a new combatant.

    A player joins the players. Anyone else joins `near`, or else the last combatant, but never the players' side.
    """
    sheets = last_valid_scenario(draft).combatant
    player_sides = []
    for sheet in sheets:
        if sheet.side and (sheet.player or plain(sheet.side) == _("party")):
            player_sides.append(sheet.side)
    if is_player:
        return next(iter(player_sides), _("party"))
    for candidate in (near, *reversed(sheets)):
        if candidate and candidate.side and candidate.side not in player_sides:
            return candidate.side
    return _("enemy")


def link_sheet_value(draft: Draft, key: str, value: Any) -> Any:
    """Check the names in one value of a sheet, and return the value to write. Raises Invalid.

    Nothing is checked while the file has faults.
    """
    if draft.files.faults:
        return value
    scenario = with_library(last_valid_scenario(draft))
    if key == "zone" and scenario.zone:
        return find_zone(value, scenario.zone)
    if key == "template":
        find_key(value, scenario.template)
    return resolve_gear(scenario, key, value)
