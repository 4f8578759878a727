"""Keeping an included file whole: what its tables name must not be left behind in one encounter."""

from pathlib import Path

from tracker.fight.schema.mentions import Mention, mentions_in
from tracker.fight.spelling import normalise
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.uses import override_of, require_others_sound, withdraw
from tracker.storage.scenario.assembly import PLACING
from tracker.storage.scenario.reading import DEFINITIONS, library


def _mentions_of(draft: Draft, entry: DraftEntry) -> list[Mention]:
    if entry.section != "event":
        return [each for each in draft.mentions(entry.file) if each.path[:2] == entry.path]
    events = draft.reading.scenario.event if draft.reading else ()
    return [mention for event in events if event.name == entry.name for mention in mentions_in(event)]


def _definition_for(draft: Draft, section: str, name: str) -> DraftEntry | None:
    """By its key, or else by the name that it shows."""
    titled = (
        each
        for each in draft.entries(section)
        if normalise(str(draft.get((*each.path, "name"), each.file) or "")) == normalise(name)
    )
    return draft.entry_of(section, name) or next(titled, None)


def bring_along(draft: Draft, entry: DraftEntry) -> None:
    """Move what it names out of the scenario and into its own file, unless the library has one of that name."""
    if draft.is_own(entry):
        return
    for mention in _mentions_of(draft, entry):
        # The map belongs to one encounter.
        for section in (kind for kind in mention.kinds if kind in DEFINITIONS and kind != "zone"):
            needed = _definition_for(draft, section, str(mention.name))
            is_stock = needed and normalise(needed.name) in map(normalise, getattr(library(), section))
            if needed and draft.is_own(needed) and not is_stock:
                bring_along(draft, draft.move_to(needed, entry.file))


def move_to(draft: Draft, entry: DraftEntry, file: Path) -> DraftEntry:
    """A character's place in this encounter stays in this encounter."""
    with draft.together():
        if file == draft.own:
            withdraw(draft, entry)
        if file == draft.own and (override := override_of(draft, entry)) is not None:
            draft.update(entry.path, draft.get(override.path), entry.file)
            draft.remove(override)
        written = draft.get(entry.path, entry.file)
        stays = entry.section == "combatant" and draft.is_own(entry) and written.get("count", 1) == 1
        placing = {key: written[key] for key in PLACING if stays and key in written}
        draft.update(entry.path, dict.fromkeys(placing), entry.file)
        moved = draft.move_to(entry, file)
        if placing:
            draft.override(moved.name, placing)
        bring_along(draft, moved)
        require_others_sound(draft)
    return moved
