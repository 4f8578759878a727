"""Translate a scenario's values between two forms: as a file spells them, and in English with no shorthand."""

from typing import Any

from tracker.fight import schema
from tracker.fight.schema.readers import FileStyle, KeyPath, ListOf, MapOf, Reader, Table
from tracker.fight.schema.readers.base import as_list, raw_member
from tracker.fight.spelling import normalise
from tracker.storage.scenario.reading import library_files
from tracker.storage.scenario.sections import DEFINITIONS, EVENT_SECTIONS, ROOT, key_reader
from tracker.storage.toml.edits import match_items


class _Events(ListOf):
    """The events of a file: a list, or each under its name."""

    def for_shape(self, raw: Any) -> Reader:
        """Return the plain reader that fits how the events are written."""
        if isinstance(raw, dict) and all(isinstance(event, dict) for event in raw.values()):
            return MapOf(schema.NAME, self.item)
        return ListOf(self.item)

    def in_english(self, raw: Any) -> Any:
        return self.for_shape(raw).in_english(raw)

    def english_path(self, raw: Any, path: KeyPath) -> KeyPath:
        return self.for_shape(raw).english_path(raw, path)

    def respell(self, value: Any, old: Any, style: FileStyle) -> Any:
        return self.for_shape(value).respell(value, old, style)


_SECTIONS: dict[str, Reader] = {
    "rules": schema.RULES,
    "combatant": ListOf(schema.SHEET),
    **{section: _Events(table) for section, table in EVENT_SECTIONS.items()},
    **{section: MapOf(key_reader(section), table) for section, table in DEFINITIONS.items()},
}
# The reader of a whole file. Unlike ROOT, it describes the inside of each section.
FILE = Table({key: (words, _SECTIONS.get(key, reader)) for key, (words, reader) in ROOT.keys.items()})


def _existing_key(reader: Reader, node: Any, key: str | int) -> tuple[str | int, Reader]:
    """Return a key as the table already spells it, or else as it was given, and the reader of its value."""
    if isinstance(reader, _Events):
        reader = reader.for_shape(node)
    english, member_reader = reader.english_key(key)
    if isinstance(node, dict):
        for existing in node:
            if reader.normal_key(existing) == normalise(str(english)):
                return existing, member_reader
    return key, member_reader


def english_path(raw: Any, path: KeyPath) -> KeyPath:
    """Translate a path in a file's data to the path of the same value in English."""
    return FILE.english_path(raw, path)


def written_path(raw: Any, path: KeyPath, reader: Reader = FILE) -> KeyPath:
    """Translate an English path to the file's own spelling, as far as the file has it."""
    if not path:
        return ()
    key, member_reader = _existing_key(reader, raw, path[0])
    if key == 0 and isinstance(raw, dict):
        # A single table stands for a list of one.
        return written_path(raw, path[1:], member_reader)
    member = raw_member(raw, key)
    if member is None:
        return ()
    return (key, *written_path(member, path[1:], member_reader))


def value_at(node: Any, path: KeyPath) -> Any:
    """Return the value at a path, however its keys are spelled, or None if there is none."""
    reader: Reader = FILE
    for step in path:
        key, reader = _existing_key(reader, node, step)
        node = raw_member(node, key)
    return node


def library_table(section: str, key: str) -> Any:
    """Return a table of the library's files in English, or None if there is none."""
    for data in library_files().values():
        table = value_at(data, (section, key))
        if table is not None:
            return DEFINITIONS[section].in_english(table)
    return None


def with_value(node: Any, path: KeyPath, value: Any, reader: Reader = FILE) -> Any:
    """Return a copy of English values with one of them set, or removed if it is None."""
    if not path:
        return value
    key, member_reader = _existing_key(reader, node, path[0])
    old = raw_member(node, key)
    if old is None and value is None:
        return node
    new = with_value(old, path[1:], value, member_reader)
    if isinstance(key, int):
        items = as_list(node)
        replacement = [] if new is None else [new]
        return [*items[:key], *replacement, *items[key + 1 :]]
    table = node if isinstance(node, dict) else {}
    return {name: item for name, item in {**table, key: new}.items() if item is not None}


def as_written(reader: Reader, value: Any, old: Any, in_russian: bool) -> Any:
    """Spell a value for a file: like `old` wherever that means the same, and otherwise in the file's language."""
    return reader.as_written(value, old, FileStyle(in_russian, match_items))
