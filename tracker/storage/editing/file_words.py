"""Between a scenario's values as a file spells them, and in English with every shorthand written out."""

from collections import Counter
from typing import Any

from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Choice, Invalid, KeyPath, ListOf, MapOf, Reader, Table
from tracker.fight.spelling import Lexicon, normalise
from tracker.storage.scenario.reading import DEFINITIONS, ROOT, key_reader, library_files
from tracker.storage.toml.edits import match_items

_EVENTS = ListOf(schema.EVENT)
_SECTIONS: dict[str, Reader] = {
    "rules": schema.RULES,
    "combatant": ListOf(schema.SHEET),
    "event": _EVENTS,
    **{section: MapOf(key_reader(section), table) for section, table in DEFINITIONS.items()},
}
FILE = Table({key: (words, _SECTIONS.get(key, reader)) for key, (words, reader) in ROOT.keys.items()})
_EFFECTS = ListOf(schema.EFFECT)
_TURNS = MapOf(schema.EFFECT_NAME, schema.POSITIVE)
_GAME_WORDS: tuple[Lexicon[Any], ...] = (
    keywords.SKILL,
    keywords.SKILL_LEVEL,
    keywords.GEAR,
    keywords.EFFECT,
    keywords.MARK,
    keywords.MENTAL,
)


class _Unknown:
    """Under a key that no table has."""

    def read(self, raw: Any) -> Any:
        return raw


def _shaped(reader: Reader, raw: Any) -> Reader:
    """Events may be a list, or each under its name."""
    if reader is _EVENTS and isinstance(raw, dict) and all(isinstance(each, dict) for each in raw.values()):
        return MapOf(schema.NAME, schema.EVENT)
    if not isinstance(reader, schema.Effects):
        return reader
    return _EFFECTS


def _is_turns(reader: Reader, raw: Any) -> bool:
    return reader is _EFFECTS and isinstance(raw, dict) and "name" not in map(schema.EFFECT.words.get, raw)


def _listed(raw: Any) -> list[Any]:
    if isinstance(raw, list):
        return raw
    return [] if raw is None else [raw]


def _inside(reader: Reader, key: str | int) -> tuple[str | int, Reader]:
    """A key in English, and the reader of its value."""
    if isinstance(reader, Table) and (word := reader.words.get(str(key))):
        return word, reader.keys[word][1]
    if isinstance(reader, MapOf):
        return in_english(reader.key, key), reader.value
    return key, reader.item if isinstance(reader, ListOf) else _Unknown()


def in_english(reader: Reader, raw: Any) -> Any:
    """What is at fault stays as it is."""
    reader = _shaped(reader, raw)
    if _is_turns(reader, raw):
        return [{"name": name, "turns": turns} for name, turns in in_english(_TURNS, raw).items()]
    if isinstance(reader, ListOf):
        return [in_english(reader.item, item) for item in _listed(raw)]
    if isinstance(reader, schema.Grenades) and not isinstance(raw, dict):
        return dict(Counter(str(in_english(reader.key, name)) for name in _listed(raw)))
    if isinstance(reader, Table) and reader.shorthand and not isinstance(raw, dict):
        raw = {reader.shorthand: raw}
    if isinstance(reader, Table | MapOf):
        if not isinstance(raw, dict):
            return raw
        members = ((*_inside(reader, key), item) for key, item in raw.items() if item is not None)
        return {key: in_english(inner, item) for key, inner, item in members}
    try:
        return reader.read(raw)
    except Invalid:
        return raw


def english_path(raw: Any, path: KeyPath, reader: Reader = FILE) -> KeyPath:
    reader = _shaped(reader, raw)
    if isinstance(reader, ListOf) and isinstance(raw, dict):
        if _is_turns(reader, raw):
            return ()
        return (0, *english_path(raw, path, reader.item))
    if not path:
        return ()
    key, inner = _inside(reader, path[0])
    return (key, *english_path(_member(raw, path[0]), path[1:], inner))


def _member(node: Any, key: str | int) -> Any:
    if isinstance(node, list):
        if isinstance(key, int) and key < len(node):
            return node[key]
        return None
    return node.get(key) if isinstance(node, dict) else None


def _key_in(reader: Reader, node: Any, key: str | int) -> tuple[str | int, Reader]:
    """The key by which the table has this member already, or else as it was given."""
    reader = _shaped(reader, node)
    english, inner = _inside(reader, key)
    if isinstance(node, dict):
        same = (each for each in node if normalise(str(_inside(reader, each)[0])) == normalise(str(english)))
        return next(same, key), inner
    return key, inner


def written_path(raw: Any, path: KeyPath, reader: Reader = FILE) -> KeyPath:
    """As far as the file spells it out."""
    if not path:
        return ()
    key, inner = _key_in(reader, raw, path[0])
    if key == 0 and isinstance(raw, dict):
        return written_path(raw, path[1:], inner)
    member = _member(raw, key)
    if member is None:
        return ()
    return (key, *written_path(member, path[1:], inner))


def library_table(section: str, key: str) -> Any:
    """As the library's file has it, in English."""
    tables = (value_at(data, (section, key)) for data in library_files().values())
    return next((in_english(DEFINITIONS[section], table) for table in tables if table is not None), None)


def value_at(node: Any, path: KeyPath, reader: Reader = FILE) -> Any:
    if not path:
        return node
    key, inner = _key_in(reader, node, path[0])
    return value_at(_member(node, key), path[1:], inner)


def with_value(node: Any, path: KeyPath, value: Any, reader: Reader = FILE) -> Any:
    """A copy of English values with one set, or removed if it is None."""
    if not path:
        return value
    key, inner = _key_in(reader, node, path[0])
    old = _member(node, key)
    if old is None and value is None:
        return node
    new = with_value(old, path[1:], value, inner)
    if isinstance(key, int):
        return [*_listed(node)[:key], *([] if new is None else [new]), *_listed(node)[key + 1 :]]
    table = node if isinstance(node, dict) else {}
    return {name: item for name, item in {**table, key: new}.items() if item is not None}


def as_written(reader: Reader, value: Any, old: Any, in_russian: bool) -> Any:
    """The value as the file should have it: like `old` wherever that means the same, and else in its language."""
    if old is not None and ((meant := in_english(reader, old)) == value or meant == in_english(reader, value)):
        return old
    reader = _shaped(reader, value)
    if isinstance(reader, ListOf):
        return _list_written(reader, value, old, in_russian)
    are_few = isinstance(value, dict) and all(count in range(1, 10) for count in value.values())
    if isinstance(reader, schema.Grenades) and isinstance(old, list | str) and are_few:
        names = [name for name, count in value.items() for _each in range(count)]
        return _list_written(ListOf(reader.key), names, old, in_russian)
    if isinstance(reader, Table) and reader.shorthand:
        # A bare effect must be a known one; a table may make a label.
        may_be_short = reader is not schema.AFFLICTION or isinstance(value, str)
        is_short = isinstance(old, str) or (old is None and may_be_short)
        value = value if isinstance(value, dict) else {reader.shorthand: value}
        if is_short and list(value) == [reader.shorthand]:
            return as_written(reader.keys[reader.shorthand][1], value[reader.shorthand], old, in_russian)
        old = {_new_key(reader, reader.shorthand, in_russian): old} if isinstance(old, str) else old
    if isinstance(reader, Table | MapOf) and isinstance(value, dict):
        return _table_written(reader, value, old if isinstance(old, dict) else {}, in_russian)
    if in_russian and isinstance(value, str):
        return _twin(reader, value)
    return value


def _new_key(reader: Table | MapOf, key: str, in_russian: bool) -> str:
    if not in_russian:
        return key
    if isinstance(reader, MapOf):
        return _twin(reader.key, key)
    word = reader.words.get(key)
    if word:
        return reader.words.twin(word)
    return key


def _table_written(reader: Table | MapOf, value: dict[str, Any], old: dict[str, Any], in_russian: bool) -> Any:
    spelled = {normalise(str(_inside(reader, key)[0])): key for key in old}
    table = {}
    for key, item in value.items():
        if item is not None:
            english, inner = _inside(reader, key)
            written = spelled.get(normalise(str(english))) or _new_key(reader, key, in_russian)
            table[written] = as_written(inner, item, old.get(written), in_russian)
    return table


def _list_written(reader: ListOf, value: Any, old: Any, in_russian: bool) -> Any:
    if _is_turns(reader, value):
        value = in_english(reader, value)
    if _is_turns(reader, old):
        effects = in_english(reader, value)
        if all(effect.keys() == {"name", "turns"} for effect in effects):
            return as_written(_TURNS, {effect["name"]: effect["turns"] for effect in effects}, old, in_russian)
        old = None
    before = _listed(old)
    after = _listed(value)
    items = [
        as_written(reader.item, after[now], None if was is None else before[was], in_russian)
        for was, now in match_items(in_english(reader, before), in_english(reader, after))
        if now is not None
    ]
    if len(items) == 1 and old is not None and not isinstance(old, list):
        return items[0]
    return items


def _twin(reader: Reader, word: str) -> str:
    """A keyword in Russian. Any other text stays as it is."""
    meaning = in_english(reader, word)
    for words in (reader.words,) if isinstance(reader, Choice) else _GAME_WORDS:
        known = words.get(word)
        if known and word.isascii() and in_english(reader, words.twin(known)) == meaning:
            return words.twin(known)
    return word
