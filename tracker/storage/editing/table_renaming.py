"""Rename an entry of a draft in the tables that define or mention it. `uses.rename` also covers events' commands."""

from pathlib import Path

from tracker.fight.schema.renaming import Renaming
from tracker.fight.spelling import normalise, plain
from tracker.storage.editing.draft import Draft, DraftEntry


def renaming_of(draft: Draft, entry: DraftEntry, name: str) -> Renaming:
    """Describe a rename. For a combatant with a count, it covers the numbered copies too."""
    reading = draft.files.reading
    copies = 0
    if reading and entry.section == "combatant":
        first_copy = plain(f"{entry.name} 1")
        table = next((origin for copy, origin in reading.origins.items() if plain(copy) == first_copy), None)
        copies = sum(origin is table for origin in reading.origins.values())
    # A goal is named wherever an event can be.
    kind = "event" if entry.section == "goal" else entry.section
    return Renaming(kind, entry.name, name, copies if copies > 1 else 0)


def rename_in_tables(draft: Draft, entry: DraftEntry, name: str) -> DraftEntry:
    index = draft.entries_in(entry.file, entry.section).index(entry)
    renaming = renaming_of(draft, entry, name)
    with draft.files.transaction():
        _rename_entry(draft, entry, renaming)
        for file in draft.files.paths:
            _rename_mentions(draft, renaming, file)
    return draft.entries_in(entry.file, entry.section)[index]


def _rename_entry(draft: Draft, entry: DraftEntry, renaming: Renaming) -> None:
    name_path = (*entry.path, "name")
    if entry.section == "combatant":
        # The tables that override it, or one of its copies, follow it.
        for combatant in draft.entries("combatant"):
            new_name = renaming.renamed(combatant.name)
            if new_name != combatant.name:
                draft.set((*combatant.path, "name"), new_name, combatant.file)
    elif isinstance(entry.key, int) or (renaming.section == "event" and draft.get(name_path, entry.file)):
        draft.set(name_path, renaming.new, entry.file)
    else:
        if normalise(renaming.new) != normalise(entry.name):
            draft.refuse_if_taken((entry.section, renaming.new), entry.file)
        draft.rename_key(entry.path, renaming.new, entry.file)


def _rename_mentions(draft: Draft, renaming: Renaming, file: Path) -> None:
    # From the last, since renaming a key would change the paths of the mentions under it.
    for mention in reversed(draft.mentions(file)):
        section, key = mention.path[:2]
        new_name = renaming.name_for(mention)
        # A template may build on the library's template of the same name.
        is_own_base = renaming.section == section == "template" and normalise(str(key)) == normalise(str(new_name))
        if new_name == mention.name or is_own_base:
            continue
        if mention.is_key:
            draft.rename_key(mention.path, new_name, file)
        else:
            draft.set(mention.path, new_name, file)
