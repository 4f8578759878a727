"""Translate a scenario's values between two forms: as a file spells them, and in English with no shorthand."""

from collections import Counter
from typing import Any

from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Choice, Invalid, KeyPath, ListOf, MapOf, Reader, Table
from tracker.fight.spelling import Lexicon, normalise
from tracker.storage.scenario.reading import library_files
from tracker.storage.scenario.sections import DEFINITIONS, ROOT, Unchecked, key_reader
from tracker.storage.toml.edits import match_items

_EVENTS = ListOf(schema.EVENT)
_SECTIONS: dict[str, Reader] = {
    "rules": schema.RULES,
    "combatant": ListOf(schema.SHEET),
    "event": _EVENTS,
    **{section: MapOf(key_reader(section), table) for section, table in DEFINITIONS.items()},
}
# The reader of a whole file. Unlike ROOT, it describes the inside of each section.
FILE = Table({key: (words, _SECTIONS.get(key, reader)) for key, (words, reader) in ROOT.keys.items()})
_EFFECTS = ListOf(schema.EFFECT)
_TURNS_BY_EFFECT = MapOf(schema.EFFECT_NAME, schema.POSITIVE)
# The keywords that may stand where any name can.
_GAME_WORDS: tuple[Lexicon[Any], ...] = (
    keywords.SKILL,
    keywords.SKILL_LEVEL,
    keywords.GEAR,
    keywords.EFFECT,
    keywords.MARK,
    keywords.MENTAL,
)


def _reader_for_shape(reader: Reader, raw: Any) -> Reader:
    """Choose the reader that fits how a value is written. Events may be a list, or each under its name."""
    if reader is _EVENTS and isinstance(raw, dict) and all(isinstance(event, dict) for event in raw.values()):
        return MapOf(schema.NAME, schema.EVENT)
    if isinstance(reader, schema.Effects):
        return _EFFECTS
    return reader


def _is_turns_by_effect(reader: Reader, raw: Any) -> bool:
    """Say whether effects are written in the shorthand `{ burning = 2 }`."""
    return reader is _EFFECTS and isinstance(raw, dict) and "name" not in map(schema.EFFECT.words.get, raw)


def _as_list(raw: Any) -> list[Any]:
    if isinstance(raw, list):
        return raw
    return [] if raw is None else [raw]


def _member(node: Any, key: str | int) -> Any:
    """Return a list's item or a table's value, or None if there is none."""
    if isinstance(node, dict):
        return node.get(key)
    if isinstance(node, list) and isinstance(key, int) and key < len(node):
        return node[key]
    return None


def _english_key(reader: Reader, key: str | int) -> tuple[str | int, Reader]:
    """Return a key in English, and the reader of its value."""
    if isinstance(reader, Table):
        english = reader.words.get(str(key))
        if english:
            return english, reader.keys[english][1]
    if isinstance(reader, MapOf):
        return in_english(reader.key, key), reader.value
    if isinstance(reader, ListOf):
        return key, reader.item
    return key, Unchecked()


def _normal_key(reader: Reader, key: str | int) -> str:
    """Return a form that all spellings of a key share."""
    english, _member_reader = _english_key(reader, key)
    return normalise(str(english))


def _existing_key(reader: Reader, node: Any, key: str | int) -> tuple[str | int, Reader]:
    """Return a key as the table already spells it, or else as it was given, and the reader of its value."""
    reader = _reader_for_shape(reader, node)
    english, member_reader = _english_key(reader, key)
    if isinstance(node, dict):
        for existing in node:
            if _normal_key(reader, existing) == normalise(str(english)):
                return existing, member_reader
    return key, member_reader


def in_english(reader: Reader, raw: Any) -> Any:
    """Translate a value to English and write out its shorthand. Whatever is invalid stays as it is."""
    reader = _reader_for_shape(reader, raw)
    if _is_turns_by_effect(reader, raw):
        return [{"name": name, "turns": turns} for name, turns in in_english(_TURNS_BY_EFFECT, raw).items()]
    if isinstance(reader, ListOf):
        return [in_english(reader.item, item) for item in _as_list(raw)]
    if isinstance(reader, schema.Grenades) and not isinstance(raw, dict):
        return dict(Counter(str(in_english(reader.key, name)) for name in _as_list(raw)))
    if isinstance(reader, Table) and reader.shorthand and not isinstance(raw, dict):
        raw = {reader.shorthand: raw}
    if isinstance(reader, Table | MapOf):
        return _table_in_english(reader, raw) if isinstance(raw, dict) else raw
    try:
        return reader.read(raw)
    except Invalid:
        return raw


def _table_in_english(reader: Table | MapOf, raw: dict[str, Any]) -> dict[str | int, Any]:
    table = {}
    for key, item in raw.items():
        if item is not None:
            english, member_reader = _english_key(reader, key)
            table[english] = in_english(member_reader, item)
    return table


def english_path(raw: Any, path: KeyPath, reader: Reader = FILE) -> KeyPath:
    """Translate a path in a file's data to the path of the same value in English."""
    reader = _reader_for_shape(reader, raw)
    if isinstance(reader, ListOf) and isinstance(raw, dict):
        if _is_turns_by_effect(reader, raw):
            return ()
        # A single table stands for a list of one.
        return (0, *english_path(raw, path, reader.item))
    if not path:
        return ()
    key, member_reader = _english_key(reader, path[0])
    return (key, *english_path(_member(raw, path[0]), path[1:], member_reader))


def written_path(raw: Any, path: KeyPath, reader: Reader = FILE) -> KeyPath:
    """Translate an English path to the file's own spelling, as far as the file has it."""
    if not path:
        return ()
    key, member_reader = _existing_key(reader, raw, path[0])
    if key == 0 and isinstance(raw, dict):
        # A single table stands for a list of one.
        return written_path(raw, path[1:], member_reader)
    member = _member(raw, key)
    if member is None:
        return ()
    return (key, *written_path(member, path[1:], member_reader))


def value_at(node: Any, path: KeyPath, reader: Reader = FILE) -> Any:
    """Return the value at a path, however its keys are spelled, or None if there is none."""
    for step in path:
        key, reader = _existing_key(reader, node, step)
        node = _member(node, key)
    return node


def library_table(section: str, key: str) -> Any:
    """Return a table of the library's files in English, or None if there is none."""
    for data in library_files().values():
        table = value_at(data, (section, key))
        if table is not None:
            return in_english(DEFINITIONS[section], table)
    return None


def with_value(node: Any, path: KeyPath, value: Any, reader: Reader = FILE) -> Any:
    """Return a copy of English values with one of them set, or removed if it is None."""
    if not path:
        return value
    key, member_reader = _existing_key(reader, node, path[0])
    old = _member(node, key)
    if old is None and value is None:
        return node
    new = with_value(old, path[1:], value, member_reader)
    if isinstance(key, int):
        items = _as_list(node)
        replacement = [] if new is None else [new]
        return [*items[:key], *replacement, *items[key + 1 :]]
    table = node if isinstance(node, dict) else {}
    return {name: item for name, item in {**table, key: new}.items() if item is not None}


def as_written(reader: Reader, value: Any, old: Any, in_russian: bool) -> Any:
    """Spell a value for a file: like `old` wherever that means the same, and otherwise in the file's language."""
    if old is not None:
        old_meaning = in_english(reader, old)
        if old_meaning == value or old_meaning == in_english(reader, value):
            return old
    reader = _reader_for_shape(reader, value)
    if isinstance(reader, ListOf):
        return _list_as_written(reader, value, old, in_russian)
    if isinstance(reader, schema.Grenades) and isinstance(old, list | str) and _are_small_counts(value):
        names = list(Counter(value).elements())
        return _list_as_written(ListOf(reader.key), names, old, in_russian)
    if isinstance(reader, Table) and reader.shorthand:
        return _shorthand_as_written(reader, reader.shorthand, value, old, in_russian)
    if isinstance(reader, Table | MapOf) and isinstance(value, dict):
        return _table_as_written(reader, value, old, in_russian)
    if in_russian and isinstance(value, str):
        return _in_russian(reader, value)
    return value


def _are_small_counts(value: Any) -> bool:
    return isinstance(value, dict) and all(count in range(1, 10) for count in value.values())


def _shorthand_as_written(reader: Table, main_key: str, value: Any, old: Any, in_russian: bool) -> Any:
    """Spell a table that may be written as just the value of its main key."""
    # An effect written as a bare name must be a known condition, while a table may make a new label.
    may_be_short = reader is not schema.AFFLICTION or isinstance(value, str)
    prefers_short = isinstance(old, str) or (old is None and may_be_short)
    table = value if isinstance(value, dict) else {main_key: value}
    if prefers_short and list(table) == [main_key]:
        return as_written(reader.keys[main_key][1], table[main_key], old, in_russian)
    if isinstance(old, str):
        old = {_new_key(reader, main_key, in_russian): old}
    return _table_as_written(reader, table, old, in_russian)


def _table_as_written(reader: Table | MapOf, value: dict[str, Any], old: Any, in_russian: bool) -> Any:
    old_table = old if isinstance(old, dict) else {}
    old_spellings = {_normal_key(reader, key): key for key in old_table}
    table = {}
    for key, item in value.items():
        if item is not None:
            english, member_reader = _english_key(reader, key)
            spelling = old_spellings.get(normalise(str(english))) or _new_key(reader, key, in_russian)
            table[spelling] = as_written(member_reader, item, old_table.get(spelling), in_russian)
    return table


def _list_as_written(reader: ListOf, value: Any, old: Any, in_russian: bool) -> Any:
    if _is_turns_by_effect(reader, value):
        value = in_english(reader, value)
    if _is_turns_by_effect(reader, old):
        effects = in_english(reader, value)
        if all(effect.keys() == {"name", "turns"} for effect in effects):
            turns = {effect["name"]: effect["turns"] for effect in effects}
            return as_written(_TURNS_BY_EFFECT, turns, old, in_russian)
        old = None
    old_items = _as_list(old)
    new_items = _as_list(value)
    items = []
    for old_index, new_index in match_items(in_english(reader, old_items), in_english(reader, new_items)):
        if new_index is not None:
            old_item = None if old_index is None else old_items[old_index]
            items.append(as_written(reader.item, new_items[new_index], old_item, in_russian))
    had_no_brackets = old is not None and not isinstance(old, list)
    if had_no_brackets and len(items) == 1:
        return items[0]
    return items


def _new_key(reader: Table | MapOf, key: str, in_russian: bool) -> str:
    """Spell a key that the file does not have yet."""
    if not in_russian:
        return key
    if isinstance(reader, MapOf):
        return _in_russian(reader.key, key)
    english = reader.words.get(key)
    return reader.words.twin(english) if english else key


def _in_russian(reader: Reader, word: str) -> str:
    """Translate a keyword to Russian. Any other text stays as it is."""
    meaning = in_english(reader, word)
    lexicons = (reader.words,) if isinstance(reader, Choice) else _GAME_WORDS
    for lexicon in lexicons:
        keyword = lexicon.get(word)
        if keyword and word.isascii() and in_english(reader, lexicon.twin(keyword)) == meaning:
            return lexicon.twin(keyword)
    return word
