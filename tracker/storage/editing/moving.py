"""Move entries between a scenario's files, so that an included file never needs what only one encounter defines."""

from pathlib import Path

from tracker.fight.schema.mentions import Mention, mentions_in
from tracker.fight.spelling import normalise
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.uses import override_of, remove_from_other_encounters, require_other_encounters_valid
from tracker.storage.scenario.assembly import PLACEMENT_KEYS
from tracker.storage.scenario.reading import library
from tracker.storage.scenario.sections import DEFINITIONS, EVENT_SECTIONS


def _mentions_of(draft: Draft, entry: DraftEntry) -> list[Mention]:
    if entry.section not in EVENT_SECTIONS:
        return [mention for mention in draft.mentions(entry.file) if mention.path[:2] == entry.path]
    reading = draft.files.reading
    if reading is None:
        return []
    events = [event for event in reading.scenario.event if event.name == entry.name]
    return [mention for event in events for mention in mentions_in(event)]


def _find_definition(draft: Draft, section: str, name: str) -> DraftEntry | None:
    """Find it by its key, or else by the name that it shows."""
    by_key = draft.entry_of(section, name)
    if by_key:
        return by_key
    for entry in draft.entries(section):
        shown_name = draft.get((*entry.path, "name"), entry.file) or ""
        if normalise(str(shown_name)) == normalise(name):
            return entry
    return None


def _is_in_library(entry: DraftEntry) -> bool:
    return normalise(entry.name) in map(normalise, getattr(library(), entry.section))


def move_dependencies(draft: Draft, entry: DraftEntry) -> None:
    """Move the definitions that an included entry needs into its file, unless the library has one of that name."""
    if draft.is_own(entry):
        return
    for mention in _mentions_of(draft, entry):
        for section in mention.kinds:
            # The map belongs to one encounter.
            if section not in DEFINITIONS or section == "zone":
                continue
            needed = _find_definition(draft, section, str(mention.name))
            if needed and draft.is_own(needed) and not _is_in_library(needed):
                moved = draft.move_to(needed, entry.file)
                move_dependencies(draft, moved)


def move_to(draft: Draft, entry: DraftEntry, file: Path) -> DraftEntry:
    """Move an entry, and what it needs, to another file. Where a character starts this encounter stays behind."""
    with draft.files.transaction():
        if file == draft.files.own:
            remove_from_other_encounters(draft, entry)
            _merge_override(draft, entry)
        table = draft.get(entry.path, entry.file)
        placement = {}
        if entry.section == "combatant" and draft.is_own(entry) and table.get("count", 1) == 1:
            placement = {key: table[key] for key in PLACEMENT_KEYS if key in table}
        draft.update(entry.path, dict.fromkeys(placement), entry.file)
        moved = draft.move_to(entry, file)
        if placement:
            draft.override(moved.name, placement)
        move_dependencies(draft, moved)
        require_other_encounters_valid(draft)
    return moved


def _merge_override(draft: Draft, entry: DraftEntry) -> None:
    override = override_of(draft, entry)
    if override is not None:
        draft.update(entry.path, draft.get(override.path), entry.file)
        draft.remove(override)
