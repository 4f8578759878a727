"""Keeping an included file whole: what its tables name must not be left behind in one encounter."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tracker.fight.spelling import normalise
from tracker.storage.assembly import PLACING
from tracker.storage.draft import Draft, Entry
from tracker.storage.scenario import library
from tracker.storage.uses import override_of, withdraw
from tracker.ui.screens.prep.sections import REFERS_TO


def _named_in(table: Any) -> Iterator[tuple[str, str]]:
    for key, value in table.items() if isinstance(table, Mapping) else ():
        if key not in REFERS_TO:
            yield from _named_in(value)
            continue
        is_one = isinstance(value, str) or (key == "effect" and isinstance(value, Mapping))
        for each in [value] if is_one else value:
            yield REFERS_TO[key], str(each.get("name") if isinstance(each, Mapping) else each)


def bring_along(draft: Draft, entry: Entry) -> None:
    """Move what it names out of the scenario and into its own file, unless the library has one of that name."""
    if draft.is_own(entry):
        return
    for section, name in list(_named_in(draft.get(entry.path, entry.file))):
        needed = None if section == "zone" else draft.entry_of(section, name)
        if needed and draft.is_own(needed) and normalise(name) not in map(normalise, getattr(library(), section)):
            bring_along(draft, draft.move_to(needed, entry.file))


def move_to(draft: Draft, entry: Entry, file: Path) -> Entry:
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
    return moved
