"""A scenario being edited, by paths of English keys. An edit changes its own lines and nothing else."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import to_builtins

from tracker.errors import Fault, TrackerError
from tracker.fight.conditions import BUILT_IN
from tracker.fight.scenario import Scenario
from tracker.fight.schema.mentions import Mention, mentions_in
from tracker.fight.schema.readers import KeyPath
from tracker.fight.schema.renaming import Renaming
from tracker.fight.spelling import normalise, plain
from tracker.messages import Message
from tracker.storage.editing.draft_files import DraftFiles, EditRefused
from tracker.storage.editing.file_words import library_table, value_at, written_path
from tracker.storage.editing.scenario_file import BY_HAND, document_of, edited, is_in_russian, values_of, with_set
from tracker.storage.scenario.own_weapons import party_suffix
from tracker.storage.scenario.reading import DEFINITIONS, library
from tracker.storage.toml.scanner import find_comments


def starter_text(language: str) -> str:
    return Path(__file__).with_name(f"starter.{language}.toml").read_text("utf-8")


def empty_text(language: str) -> str:
    """The starter's title and house rules, with nobody in it."""
    heading, rules = starter_text(language).split("\n\n")[:2]
    return f"{next(line for line in heading.splitlines() if not line.startswith('#'))}\n\n{rules}\n"


def relative_name(path: Path, folder: Path) -> str:
    """How a file in that folder names this one."""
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


class Draft(DraftFiles):
    """`file` is one of `files`, and the scenario itself by default. An edit that would bring a fault
    raises EditRefused."""

    def __init__(self, path: Path, text: str | None = None, language: str = "en", keeps_unsaved: bool = True) -> None:
        """`language` is for a file with no keys yet."""
        super().__init__(path, text, keeps_unsaved)
        self._language = language

    def get(self, path: KeyPath, file: Path | None = None) -> Any:
        """What is written there, in English and with no shorthand; None if nothing is."""
        return deepcopy(value_at(values_of(self.text_of(file)), path))

    def set(self, path: KeyPath, value: Any, file: Path | None = None) -> None:
        """None removes it."""
        text = self.text_of(file)
        in_russian = next((each for each in map(is_in_russian, (text, self.text)) if each is not None), None)
        in_russian = self._language == "ru" if in_russian is None else in_russian
        self._write(file, with_set(text, file or self.path, path, self._shortened(_as_data(value)), in_russian))

    def _shortened(self, value: Any) -> Any:
        """An effect that only names a condition needs no table. One that makes a label does."""
        if not isinstance(value, dict):
            return value
        table = {key: self._shortened(each) for key, each in value.items()}
        if isinstance(effect := table.get("effect"), dict) and list(effect) == ["name"]:
            name = str(effect["name"])
            if name in BUILT_IN or name in library().condition or self.entry_of("condition", name):
                table["effect"] = name
        return table

    def update(self, path: KeyPath, values: Mapping[str, Any], file: Path | None = None) -> None:
        written = self.get(path, file)
        for key in (key for key, value in values.items() if value is None and key not in (written or ())):
            self._refuse_if_inherited(path, key, file)
        table = {key: value for key, value in {**(written or {}), **values}.items() if value is not None}
        if table or written is not None:
            self.set(path, table, file)

    def _refuse_if_inherited(self, path: KeyPath, key: str, file: Path | None) -> None:
        name = self.get((*path, "template"), file) if len(path) == 2 else None
        if name and self.reading and key in ("side", "zone", "alias", "owner", "notes", "initiative", "arrives"):
            templates = self.reading.scenario.library | self.reading.scenario.template
            if any(normalise(each) == normalise(name) and getattr(sheet, key) for each, sheet in templates.items()):
                message = Message("This comes from the template “{name}”. Clear it there, or give another.", name=name)
                raise EditRefused([Fault(str(file or self.path), None, message, (*path, key))])

    def entries(self, section: str) -> list[DraftEntry]:
        return [entry for file in self.files_as_read for entry in self._entries_in(file, section)]

    def _entries_in(self, file: Path, section: str) -> list[DraftEntry]:
        tables = values_of(self.text_of(file)).get(section)
        members: Any = tables.items() if isinstance(tables, dict) else enumerate(tables or ())
        if section in DEFINITIONS:
            if not isinstance(tables, dict):
                return []
            return [DraftEntry(file, (section, key), key) for key in tables]
        return [
            DraftEntry(
                file, (section, key), str(key if isinstance(key, str) and "name" not in table else self._name(table))
            )
            for key, table in members
            if isinstance(table, dict)
        ]

    def _name(self, table: Mapping[str, Any]) -> str:
        """Its own, or the one that its template gives it."""
        seen = []
        while "name" not in table and (key := str(table.get("template", ""))) and key not in seen:
            seen.append(key)
            table = self._table_of("template", key) or {}
        if "name" not in table and seen:
            table = library_table("template", seen[-1]) or {}
        return str(table.get("name", ""))

    def _table_of(self, section: str, name: str) -> dict[str, Any] | None:
        entry = self.entry_of(section, name)
        table = self.get(entry.path, entry.file) if entry else library_table(section, name)
        return table if isinstance(table, dict) else None

    def entry_of(self, section: str, name: str) -> DraftEntry | None:
        """The definition that holds. A character's is its own, not the table that changes it for one scenario."""
        entries = self.entries(section)
        if section != "combatant":
            keys = (
                (each, key) for each in reversed(entries) for key in (each.name, each.name + party_suffix(each.file))
            )
            return next((each for each, key in keys if normalise(key) == normalise(name)), None)
        names = (plain(name), re.sub(r" \d+$", "", plain(name)))
        return next((each for wanted in names for each in entries if plain(each.name) == wanted), None)

    def is_own(self, entry: DraftEntry) -> bool:
        return entry.file == self.own

    def add(
        self, section: str, values: Mapping[str, Any], key: str | None = None, file: Path | None = None
    ) -> DraftEntry:
        tables = self.get((section,), file)
        table = {name: each for name, each in values.items() if each is not None}
        table = dict(sorted(table.items(), key=lambda pair: pair[0] != "name"))
        if section == "event" and isinstance(tables, dict) and tables:
            key = key or table.pop("name", "")
        elif section not in DEFINITIONS:
            key = None
        path = (section, len(tables or ()) if key is None else key)
        if key is not None:
            self._refuse_if_taken(path, file)
        self.set(path, table, file)
        return self._entries_in(file.resolve() if file else self.own, section)[-1]

    def _refuse_if_taken(self, path: KeyPath, file: Path | None) -> None:
        if self.get(path, file) is not None:
            message = Message("“{key}” is defined twice. Keep one.", key=path[1])
            raise EditRefused([Fault(str(file or self.path), None, message, path)])

    def copy(
        self, section: str, name: str, new_name: str, file: Path | None = None, title: str | None = None
    ) -> DraftEntry:
        """From any of the files, or from the library. Under its own key, a copy takes the original's place.

        `title` is how a definition's name is shown, where that is not as its key.
        """
        table = self._table_of(section, name)
        if table is None:
            raise TrackerError(Message("“{name}” is not defined. {hint}", name=name, hint=""))
        if title or section not in DEFINITIONS or ("name" in table and normalise(name) != normalise(new_name)):
            table = {**table, "name": title or new_name}
        return self.add(section, table, new_name, file)

    def _written(self, path: KeyPath, file: Path) -> KeyPath:
        return written_path(document_of(self.text_of(file)).data, path)

    def _rename_key(self, path: KeyPath, key: str, file: Path) -> None:
        written = self._written(path, file)
        # Grenades may be a list of names instead.
        if written != self._written(path[:-1], file):
            self._write(file, edited(self.text_of(file), file, lambda editor: editor.rename(written, key)))
        else:
            table = self.get(path[:-1], file)
            self.set(path[:-1], {key if each == path[-1] else each: value for each, value in table.items()}, file)

    def mentions(self, file: Path) -> list[Mention]:
        """What a file's tables name, events aside. A table's own key is no mention."""
        tables = {section: each for section, each in values_of(self.text_of(file)).items() if section != "event"}
        return [each for each in mentions_in(tables, Scenario) if len(each.path) > 2]

    def renaming(self, entry: DraftEntry, name: str) -> Renaming:
        origins = self.reading.origins if self.reading and entry.section == "combatant" else {}
        first = next((each for copy, each in origins.items() if plain(copy) == plain(f"{entry.name} 1")), None)
        copies = sum(each is first for each in origins.values())
        return Renaming(entry.section, entry.name, name, copies if copies > 1 else 0)

    def rename(self, entry: DraftEntry, name: str) -> DraftEntry:
        """And whatever names it, but for the commands of events."""
        section = entry.section
        place = self._entries_in(entry.file, entry.section).index(entry)
        renaming = self.renaming(entry, name)
        with self.together():
            if section == "combatant":
                # The tables that change it, or one of its copies, for one scenario follow it.
                for each in self.entries(section):
                    new = renaming.renamed(each.name)
                    if new != each.name:
                        self.set((*each.path, "name"), new, each.file)
            elif isinstance(entry.key, int) or (section == "event" and self.get((*entry.path, "name"), entry.file)):
                self.set((*entry.path, "name"), name, entry.file)
            else:
                if normalise(name) != normalise(entry.name):
                    self._refuse_if_taken((section, name), entry.file)
                self._rename_key(entry.path, name, entry.file)
            for file in self.files:
                self._rename_mentions(renaming, file)
        return self._entries_in(entry.file, section)[place]

    def _rename_mentions(self, renaming: Renaming, file: Path) -> None:
        # From the last, since a key comes before what is under it.
        for mention in reversed(self.mentions(file)):
            path = mention.path
            new = renaming.name_for(mention)
            # A template may build on the library's of the same name.
            is_own_base = renaming.section == "template" == path[0] and normalise(str(path[1])) == normalise(str(new))
            if new == mention.name or is_own_base:
                continue
            if mention.is_key:
                self._rename_key(path, new, file)
            else:
                self.set(path, new, file)

    def remove(self, entry: DraftEntry) -> None:
        with self.together():
            self._drop(entry)
            if entry.section == "zone" and self.entry_of("zone", entry.name) is None:
                for file in self.files:
                    for mention in reversed(self.mentions(file)):
                        if mention.path[0] == "zone" and entry.is_named_by(mention):
                            self.set(mention.path, None, file)

    def _drop(self, entry: DraftEntry) -> None:
        # By its place, since two entries may be alike but for their comments.
        written = self._written(entry.path, entry.file)
        self._write(entry.file, edited(self.text_of(entry.file), entry.file, lambda editor: editor.remove(written)))

    def move(self, entry: DraftEntry, step: int) -> DraftEntry:
        """Up or down among those of its own file."""
        entries = self._entries_in(entry.file, entry.section)
        place = entries.index(entry)
        goal = max(0, min(len(entries) - 1, place + step))
        with self.together():
            while place != goal:
                entries = self._entries_in(entry.file, entry.section)
                towards = 1 if goal > place else -1
                self._swap(entries[place], entries[place + towards])
                place += towards
        return self._entries_in(entry.file, entry.section)[goal]

    def _swap(self, one: DraftEntry, other: DraftEntry) -> None:
        text = self.text_of(one.file)
        paths = [self._written(each.path, one.file) for each in (one, other)]
        swapped = edited(text, one.file, lambda editor: editor.swap(*paths))
        if swapped == text:
            raise TrackerError(BY_HAND)
        self._write(one.file, swapped)

    def move_to(self, entry: DraftEntry, file: Path) -> DraftEntry:
        """Its comments go with it, and stand above it there."""
        table = self.get(entry.path, entry.file)
        before = find_comments(self.text_of(entry.file)).values()
        with self.together():
            self._drop(entry)
            comments = list((Counter(before) - Counter(find_comments(self.text_of(entry.file)).values())).elements())
            named = {"name": entry.name, **table} if entry.section == "event" else table
            moved = self.add(entry.section, named, entry.name if entry.section in DEFINITIONS else None, file)
            written = self._written(moved.path, file)
            self._write(file, edited(self.text_of(file), file, lambda editor: editor.add_comments(written, comments)))
        return moved

    def override(self, name: str, values: Mapping[str, Any]) -> None:
        """Change an included character for this scenario only. None gives a key back to its own file."""
        own = next((each for each in self._entries_in(self.own, "combatant") if plain(each.name) == plain(name)), None)
        with self.together():
            own = own or self.add("combatant", {"name": name})
            self.update(own.path, values)
            if list(self.get(own.path)) == ["name"] and self.entry_of("combatant", name) != own:
                self._drop(own)

    def include_new(self, path: Path, title: str | None = None) -> Path:
        """A file that is written when the scenario is saved."""
        if path.exists() or path.resolve() in self.files:
            raise TrackerError(Message("{file} exists already. Choose another name.", file=path.name))
        with self.together():
            self.set(("title",), title or path.stem, path)
            self.set(("include",), [*self.includes, relative_name(path, self.path.parent)])
        return path.resolve()


def _as_data(value: Any) -> Any:
    value = to_builtins(value)
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items() if item is not None}
    if not isinstance(value, list | tuple):
        return value
    return [_as_data(item) for item in value]
