"""Edit a scenario's tables by paths of English keys. An edit changes its own lines and nothing else."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import to_builtins

from tracker.errors import Fault, TrackerError
from tracker.fight.conditions import BUILT_IN
from tracker.fight.scenario import Scenario
from tracker.fight.schema.mentions import Mention, mentions_in
from tracker.fight.schema.readers import KeyPath
from tracker.fight.spelling import normalise, plain
from tracker.messages import Message
from tracker.storage.editing.draft_files import DraftFiles, EditRefused
from tracker.storage.editing.file_words import library_table, value_at, written_path
from tracker.storage.editing.scenario_file import (
    EDIT_BY_HAND,
    document_of,
    edit_text,
    is_in_russian,
    set_in_text,
    values_of,
)
from tracker.storage.scenario.own_weapons import party_suffix
from tracker.storage.scenario.reading import library
from tracker.storage.scenario.sections import DEFINITIONS, EVENT_SECTIONS
from tracker.storage.toml.edits import Editor
from tracker.storage.toml.scanner import find_comments

# A sheet can replace these keys of its template, but it has no way to say that they are empty.
_KEYS_THAT_CANNOT_BE_CLEARED = (
    "side",
    "zone",
    "alias",
    "handle",
    "owner",
    "notes",
    "initiative",
    "arrives",
    "turns",
    "aura",
)


def starter_text(language: str) -> str:
    return Path(__file__).with_name(f"starter.{language}.toml").read_text("utf-8")


def empty_text(language: str) -> str:
    """Return the starter scenario's title and house rules, with no combatants."""
    heading, rules = starter_text(language).split("\n\n")[:2]
    title = next(line for line in heading.splitlines() if not line.startswith("#"))
    return f"{title}\n\n{rules}\n"


def relative_name(path: Path, folder: Path) -> str:
    """Return the name by which a file in `folder` includes the file at `path`."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        # On Windows there is no relative path to another drive.
        return path.resolve().as_posix()


class DraftEntry(NamedTuple):
    """A combatant, an event or a definition, and where it is written."""

    file: Path
    path: KeyPath
    name: str

    @property
    def section(self) -> str:
        return str(self.path[0])

    @property
    def key(self) -> str | int:
        return self.path[1]

    def is_named_by(self, mention: Mention) -> bool:
        return self.section in mention.kinds and normalise(str(mention.name)) == normalise(self.name)


class Draft:
    """A scenario that is being edited. Its `files` hold the texts, and check, undo and save them.

    A `file` of None means the scenario's own file. An edit that would bring a fault raises EditRefused.
    """

    def __init__(self, path: Path, text: str | None = None, language: str = "en", keeps_unsaved: bool = True) -> None:
        """`language` is used for new keys in a file that has no keys yet."""
        self.files = DraftFiles(path, text, keeps_unsaved)
        self._language = language

    def _values(self, file: Path | None) -> dict[str, Any]:
        return values_of(self.files.text_of(file))

    def get(self, path: KeyPath, file: Path | None = None) -> Any:
        """Return what is written at a path, in English and with no shorthand, or None if nothing is."""
        return deepcopy(value_at(self._values(file), path))

    def set(self, path: KeyPath, value: Any, file: Path | None = None) -> None:
        """Write a value at a path. None removes it."""
        text = self.files.text_of(file)
        in_russian = self._writes_in_russian(text)
        value = self._with_short_effects(_as_plain_data(value))
        self.files.set_text(file, set_in_text(text, file or self.files.path, path, value, in_russian))

    def _writes_in_russian(self, text: str) -> bool:
        """Follow the file's own language, or else the scenario's, or else the GM's."""
        for in_russian in map(is_in_russian, (text, self.files.text)):
            if in_russian is not None:
                return in_russian
        return self._language == "ru"

    def _with_short_effects(self, value: Any) -> Any:
        """An effect that only names a condition needs no table. One that makes a label does."""
        if not isinstance(value, dict):
            return value
        table = {key: self._with_short_effects(item) for key, item in value.items()}
        effect = table.get("effect")
        if isinstance(effect, dict) and list(effect) == ["name"]:
            name = str(effect["name"])
            if name in BUILT_IN or name in library().condition or self.entry_of("condition", name):
                table["effect"] = name
        return table

    def update(self, path: KeyPath, values: Mapping[str, Any], file: Path | None = None) -> None:
        """Set some keys of a table. None removes a key."""
        written = self.get(path, file)
        old_table = written or {}
        for key, value in values.items():
            if value is None and key not in old_table:
                self._refuse_if_inherited(path, key, file)
        table = _without_none({**old_table, **values})
        if table or written is not None:
            self.set(path, table, file)

    def _refuse_if_inherited(self, path: KeyPath, key: str, file: Path | None) -> None:
        reading = self.files.reading
        if len(path) != 2 or reading is None or key not in _KEYS_THAT_CANNOT_BE_CLEARED:
            return
        name = self.get((*path, "template"), file)
        if not name:
            return
        for template, sheet in (reading.scenario.library | reading.scenario.template).items():
            if normalise(template) == normalise(name) and getattr(sheet, key):
                message = Message("This comes from the template “{name}”. Clear it there, or give another.", name=name)
                raise EditRefused([Fault(str(file or self.files.path), None, message, (*path, key))])

    def refuse_if_taken(self, path: KeyPath, file: Path | None) -> None:
        if self.get(path, file) is not None:
            message = Message("“{key}” is defined twice. Keep one.", key=path[1])
            raise EditRefused([Fault(str(file or self.files.path), None, message, path)])

    def entries(self, section: str) -> list[DraftEntry]:
        """List a section's entries in all the files, in reading order."""
        return [entry for file in self.files.in_reading_order() for entry in self.entries_in(file, section)]

    def entries_in(self, file: Path, section: str) -> list[DraftEntry]:
        tables = self._values(file).get(section)
        if section in DEFINITIONS:
            keys = tables if isinstance(tables, dict) else ()
            return [DraftEntry(file, (section, key), key) for key in keys]
        members: Any = tables.items() if isinstance(tables, dict) else enumerate(tables or ())
        entries = []
        for key, table in members:
            if isinstance(table, dict):
                is_named_by_key = isinstance(key, str) and "name" not in table
                name = key if is_named_by_key else self._name_of(table)
                entries.append(DraftEntry(file, (section, key), name))
        return entries

    def _name_of(self, table: Mapping[str, Any]) -> str:
        """Return a table's own name, or else the one that its templates give it."""
        templates = []
        while "name" not in table:
            template = str(table.get("template", ""))
            if not template or template in templates:
                break
            templates.append(template)
            table = self._find_table("template", template) or {}
        if "name" not in table and templates:
            table = library_table("template", templates[-1]) or {}
        return str(table.get("name", ""))

    def _find_table(self, section: str, name: str) -> dict[str, Any] | None:
        """Look in the files, and then in the library."""
        entry = self.entry_of(section, name)
        table = self.get(entry.path, entry.file) if entry else library_table(section, name)
        return table if isinstance(table, dict) else None

    def entry_of(self, section: str, name: str) -> DraftEntry | None:
        """Find the definition in force. For a character this is its first table, not one that overrides it."""
        entries = self.entries(section)
        if section == "combatant":
            # “Guard 2” may be one of the copies of the table “Guard”.
            names = (plain(name), re.sub(r" \d+$", "", plain(name)))
            return next((entry for wanted in names for entry in entries if plain(entry.name) == wanted), None)
        for entry in reversed(entries):
            keys = (entry.name, entry.name + party_suffix(entry.file))
            if normalise(name) in map(normalise, keys):
                return entry
        return None

    def is_own(self, entry: DraftEntry) -> bool:
        """Say whether the entry is in the scenario's own file, and not in an included one."""
        return entry.file == self.files.own

    def mentions(self, file: Path) -> list[Mention]:
        """List what a file's tables name, except in events. A table's own key is not a mention."""
        sections = {section: tables for section, tables in self._values(file).items() if section not in EVENT_SECTIONS}
        return [mention for mention in mentions_in(sections, Scenario) if len(mention.path) > 2]

    def add(
        self, section: str, values: Mapping[str, Any], key: str | None = None, file: Path | None = None
    ) -> DraftEntry:
        """Add an entry at the end of a section. `key` is used only where the section's tables have keys."""
        tables = self.get((section,), file)
        # The name is written first.
        table = _without_none({"name": None, **values})
        if section in EVENT_SECTIONS and isinstance(tables, dict) and tables:
            key = key or table.pop("name", "")
        elif section not in DEFINITIONS:
            key = None
        if key is None:
            self.set((section, len(tables or ())), table, file)
        else:
            self.refuse_if_taken((section, key), file)
            self.set((section, key), table, file)
        return self.entries_in(file.resolve() if file else self.files.own, section)[-1]

    def add_combatants(self, tables: Sequence[Mapping[str, Any]], file: Path) -> None:
        """Add several combatants in one edit, since each edit reads the whole file again."""
        added = [self._with_short_effects(_as_plain_data({"name": None, **table})) for table in tables]
        if added:
            old = self.get(("combatant",), file) or []
            self.set(("combatant",), [*old, *added], file)

    def copy(
        self, section: str, name: str, new_name: str, file: Path | None = None, title: str | None = None
    ) -> DraftEntry:
        """Copy an entry from any of the files, or from the library. Under the same key, it replaces the original.

        `title` is the name that a definition shows, where that is not its key.
        """
        table = self._find_table(section, name)
        if table is None:
            raise TrackerError(Message("“{name}” is not defined. {hint}", name=name, hint=""))
        would_show_old_name = "name" in table and normalise(name) != normalise(new_name)
        if title or section not in DEFINITIONS or would_show_old_name:
            table = {**table, "name": title or new_name}
        return self.add(section, table, new_name, file)

    def _written_path(self, path: KeyPath, file: Path) -> KeyPath:
        return written_path(document_of(self.files.text_of(file)).data, path)

    def _edit_text(self, file: Path, edit: Callable[[Editor], object]) -> None:
        self.files.set_text(file, edit_text(self.files.text_of(file), file, edit))

    def rename_key(self, path: KeyPath, new_key: str, file: Path) -> None:
        """Change the last key of a path, and nothing that refers to it."""
        written = self._written_path(path, file)
        if written != self._written_path(path[:-1], file):
            self._edit_text(file, lambda editor: editor.rename(written, new_key))
            return
        # The file has no such key, as when grenades are written as a list of names.
        table = self.get(path[:-1], file)
        renamed = {new_key if key == path[-1] else key: value for key, value in table.items()}
        self.set(path[:-1], renamed, file)

    def remove(self, entry: DraftEntry) -> None:
        """Remove an entry. The last table of a zone takes its neighbours' links to it along."""
        with self.files.transaction():
            self._remove_lines(entry)
            if entry.section != "zone" or self.entry_of("zone", entry.name) is not None:
                return
            for file in self.files.paths:
                for mention in reversed(self.mentions(file)):
                    if mention.path[0] == "zone" and entry.is_named_by(mention):
                        self.set(mention.path, None, file)

    def _remove_lines(self, entry: DraftEntry) -> None:
        # By its path and not by its value, since two entries may differ only in their comments.
        written = self._written_path(entry.path, entry.file)
        self._edit_text(entry.file, lambda editor: editor.remove(written))

    def move(self, entry: DraftEntry, step: int) -> DraftEntry:
        """Move an entry up or down among those of its own file."""
        entries = self.entries_in(entry.file, entry.section)
        start = entries.index(entry)
        goal = max(0, min(len(entries) - 1, start + step))
        direction = 1 if goal > start else -1
        with self.files.transaction():
            for index in range(start, goal, direction):
                entries = self.entries_in(entry.file, entry.section)
                self._swap(entries[index], entries[index + direction])
        return self.entries_in(entry.file, entry.section)[goal]

    def _swap(self, first: DraftEntry, second: DraftEntry) -> None:
        text = self.files.text_of(first.file)
        first_path = self._written_path(first.path, first.file)
        second_path = self._written_path(second.path, first.file)
        swapped = edit_text(text, first.file, lambda editor: editor.swap(first_path, second_path))
        if swapped == text:
            raise TrackerError(EDIT_BY_HAND)
        self.files.set_text(first.file, swapped)

    def move_to(self, entry: DraftEntry, file: Path) -> DraftEntry:
        """Move an entry to another file. Its comments go with it, and stand above it there."""
        table = self.get(entry.path, entry.file)
        if entry.section in EVENT_SECTIONS:
            table = {"name": entry.name, **table}
        key = entry.name if entry.section in DEFINITIONS else None
        comments_before = self._comments(entry.file)
        with self.files.transaction():
            self._remove_lines(entry)
            comments = list((comments_before - self._comments(entry.file)).elements())
            moved = self.add(entry.section, table, key, file)
            written = self._written_path(moved.path, file)
            self._edit_text(file, lambda editor: editor.add_comments(written, comments))
        return moved

    def _comments(self, file: Path) -> Counter[str]:
        return Counter(find_comments(self.files.text_of(file)).values())

    def override(self, name: str, values: Mapping[str, Any]) -> None:
        """Change an included character for this scenario only. None gives a key back to the character's own file."""
        own_entries = self.entries_in(self.files.own, "combatant")
        override = next((entry for entry in own_entries if plain(entry.name) == plain(name)), None)
        with self.files.transaction():
            override = override or self.add("combatant", {"name": name})
            self.update(override.path, values)
            changes_nothing = list(self.get(override.path)) == ["name"]
            if changes_nothing and self.entry_of("combatant", name) != override:
                self._remove_lines(override)

    def include_new(self, path: Path) -> Path:
        """Include a new file. It is written when the scenario is saved."""
        if path.exists() or path.resolve() in self.files.paths:
            raise TrackerError(Message("{file} exists already. Choose another name.", file=path.name))
        with self.files.transaction():
            self.set(("title",), path.stem, path)
            self.set(("include",), [*self.files.includes, relative_name(path, self.files.path.parent)])
        return path.resolve()


def _without_none(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}


def _as_plain_data(value: Any) -> Any:
    """Turn structs into dicts and tuples into lists, and drop the keys that are None."""
    value = to_builtins(value)
    if isinstance(value, dict):
        return {key: _as_plain_data(item) for key, item in _without_none(value).items()}
    if isinstance(value, list | tuple):
        return [_as_plain_data(item) for item in value]
    return value
