"""The readers of values that have keys: maps, whose keys the GM chooses, and tables, whose keys are fixed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from tracker.fight.schema.readers.base import (
    MOST_FAULTS,
    EditorKind,
    FileStyle,
    Invalid,
    JsonSchema,
    Problem,
    Reader,
    Unchecked,
    invalid,
    read_inside,
    shown,
)
from tracker.fight.spelling import Lexicon, normalise
from tracker.messages import Message, keyword

_MAY_BE_EMPTY = ("title", "side", "zone", "alias", "handle", "owner", "template", "skill", "spot", "include", "next")


def _as_table(raw: Any) -> Mapping[str, Any]:
    if not isinstance(raw, dict):
        raise invalid(Message("Expected a table such as {{ key = value }}, not {value}.", value=shown(raw)))
    return raw


def _repeated_key(key: str) -> Problem:
    return (key,), Message("“{key}” repeats an earlier key in another spelling. Keep one of them.", key=key)


class Keyed(Reader):
    """What maps and tables share: a file writes both as `{ key = value }`, and a command as `name.key=value`."""

    @property
    def main_key(self) -> str | None:
        """The key whose value a command gives with no dot, as in `effect=stunned`."""
        return None

    def value_at(self, value: Any, key: str) -> Any:
        """Return the inner value at a key, or None if there is none."""
        raise NotImplementedError

    def with_value(self, old: Any, key: str, new: Any) -> Any:
        """Return a copy of `old` with one inner value changed. None restores its default. Raises Invalid."""
        raise NotImplementedError

    def defaults_for(self, value: Any) -> Any:
        """Return the value with only what it cannot do without."""
        raise NotImplementedError

    def _russian_key(self, key: str) -> str:
        raise NotImplementedError

    def _new_key(self, key: str, style: FileStyle) -> str:
        """Spell a key that the file does not have yet."""
        return self._russian_key(key) if style.in_russian else key

    def in_english(self, raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        table = {}
        for key, item in raw.items():
            if item is not None:
                english, inner = self.english_key(key)
                table[english] = inner.in_english(item)
        return table

    def respell(self, value: Any, old: Any, style: FileStyle) -> Any:
        if not isinstance(value, dict):
            return super().respell(value, old, style)
        old_table = old if isinstance(old, dict) else {}
        old_spellings = {self.normal_key(key): key for key in old_table}
        table = {}
        for key, item in value.items():
            if item is not None:
                english, inner = self.english_key(key)
                spelling = old_spellings.get(normalise(str(english))) or self._new_key(key, style)
                table[spelling] = inner.as_written(item, old_table.get(spelling), style)
        return table


@dataclass(frozen=True)
class MapOf(Keyed):
    """A table whose keys are values too, such as skills with their levels."""

    key: Reader
    value: Reader

    typed_as = "pairs"

    def read(self, raw: Any) -> dict[str, Any]:
        problems: list[Problem] = []
        values: dict[str, Any] = {}
        seen = set()
        for written, item in _as_table(raw).items():
            key = read_inside(self.key, written, written, problems)
            if key is not None and normalise(key) in seen:
                problems.append(_repeated_key(written))
            seen.add(normalise(key or ""))
            values[key] = read_inside(self.value, item, written, problems)
        if problems or None in values.values():
            raise Invalid(*problems)
        return values

    def json_schema(self) -> JsonSchema:
        return {
            "type": "object",
            "propertyNames": self.key.json_schema(),
            "additionalProperties": self.value.json_schema(),
        }

    @property
    def editor_kind(self) -> EditorKind:
        return "tables" if self.value.editor_kind == "table" else "text"

    @property
    def built_in_names(self) -> Sequence[Lexicon[str]]:
        return self.key.built_in_names

    @property
    def is_count(self) -> bool:
        return self.value.is_count

    @property
    def key_words(self) -> Lexicon[Any]:
        return self.key.choices

    @property
    def can_be_given_whole(self) -> bool:
        return self.value.can_be_given_whole

    def inner(self, key: str | int) -> Reader:
        return self.value

    def read_key(self, word: str, most_shown: int | None = None) -> str:
        key: str = self.key.read(word)
        return key

    def inner_items(self, value: Any) -> Iterable[tuple[str, Any]]:
        return list((value or {}).items())

    def value_at(self, value: Any, key: str) -> Any:
        return (value or {}).get(key)

    def with_value(self, old: Any, key: str, new: Any) -> Any:
        entries = {**(old or {}), key: new}
        return {name: entry for name, entry in entries.items() if entry is not None}

    def defaults_for(self, value: Any) -> Any:
        return {}

    def field_text(self, value: Any, spell: Callable[[Any, Reader], str]) -> str:
        return ", ".join(f"{spell(key, self.key)} {entry}" for key, entry in self.inner_items(value))

    def english_key(self, key: str | int) -> tuple[str | int, Reader]:
        return self.key.in_english(key), self.value

    def _russian_key(self, key: str) -> str:
        return self.key.in_russian(key)


@dataclass
class Table(Keyed):
    """A table of known keys."""

    # For each English key: its other spellings with commas between them, and its reader.
    keys: Mapping[str, tuple[str, Reader]]
    # Makes the value, given the keys as keyword arguments.
    build: Callable[..., Any] = dict
    required: tuple[str, ...] = ()
    # The key that a bare value stands for, as "blind" for { name = "blind" }.
    shorthand: str | None = None
    # Whether a bare value is checked more strictly than the table. A new table is then never shortened to one.
    is_shorthand_stricter: bool = False
    # Keys for which "" is the same as leaving them out.
    may_be_empty: tuple[str, ...] = _MAY_BE_EMPTY
    words: Lexicon[str] = field(init=False)

    def __post_init__(self) -> None:
        self.words = Lexicon({key: spellings for key, (spellings, _reader) in self.keys.items()})

    def read(self, raw: Any) -> Any:
        if self.shorthand and not isinstance(raw, dict):
            return self.build(**{self.shorthand: self.inner(self.shorthand).read(raw)})
        values, problems = self.collect(_as_table(raw))
        if problems or None in values.values():
            raise Invalid(*problems)
        return self.build(**values)

    def collect(self, raw: Mapping[str, Any]) -> tuple[dict[str, Any], list[Problem]]:
        """Read as much as can be read. Return the values, with None for each invalid one, and all the faults."""
        problems: list[Problem] = []
        values: dict[str, Any] = {}
        for written, item in raw.items():
            if len(problems) >= MOST_FAULTS:
                break
            key = self.words.get(written)
            if key is None:
                problems.append(((written,), self._unknown_key(written, shown(written))))
            elif key in values:
                problems.append(_repeated_key(written))
            elif key in self.may_be_empty and isinstance(item, str) and not item.strip():
                continue
            else:
                values[key] = read_inside(self.inner(key), item, written, problems)
        for key in self.required:
            if key not in values:
                message = Message("The key “{key}” is missing. Add it.", key=keyword(key, self.words.twin(key)))
                problems.append(((), message))
        return values, problems

    def _unknown_key(self, word: str, quoted: str) -> str:
        return Message("Unknown key {key}. {hint}", key=quoted, hint=self.words.suggest(word))

    def written(self, raw: Mapping[str, Any], key: str) -> str:
        """Return an English key as `raw` spells it."""
        return next((written for written in raw if self.words.get(written) == key), key)

    def json_schema(self) -> JsonSchema:
        if self.shorthand:
            return {"anyOf": [self.object_schema(), self.inner(self.shorthand).json_schema()]}
        return self.object_schema()

    def object_schema(self, overrides: Mapping[str, JsonSchema] | None = None) -> JsonSchema:
        """Describe each key under its English name and its Russian one. `overrides` replace some keys' schemas."""
        overrides = overrides or {}
        properties = {}
        for key in self.keys:
            for spelling in (key, self.words.twin(key)):
                properties[spelling] = overrides.get(key) or self.inner(key).json_schema()
        return {"type": "object", "properties": properties, "additionalProperties": False}

    @property
    def editor_kind(self) -> EditorKind:
        return "table"

    @property
    def key_words(self) -> Lexicon[str]:
        return self.words

    @property
    def main_key(self) -> str | None:
        return self.shorthand if self.required else None

    @property
    def can_be_given_whole(self) -> bool:
        return self.shorthand is not None

    def inner(self, key: str | int) -> Reader:
        _spellings, reader = self.keys[str(key)]
        return reader

    def read_key(self, word: str, most_shown: int | None = None) -> str:
        key = self.words.get(word)
        if key is None:
            raise invalid(self._unknown_key(word, f"“{word[:most_shown]}”"))
        return key

    def inner_items(self, value: Any) -> Iterable[tuple[str, Any]]:
        if value is None:
            return ()
        return [(key, self.value_at(value, key)) for key in self.keys]

    def value_at(self, value: Any, key: str) -> Any:
        return getattr(value, key, None)

    def with_value(self, old: Any, key: str, new: Any) -> Any:
        required = {name: self.value_at(old, name) for name in self.required}
        if key in required:
            required[key] = new
        if None in required.values():
            raise invalid(Message("Name the effect too, as in effect=stunned effect.turns=2."))
        defaults = self.build(**required)
        if new is None:
            new = getattr(defaults, key)
        return replace(old or defaults, **{key: new})

    def defaults_for(self, value: Any) -> Any:
        return self.build(**{name: getattr(value, name) for name in self.required})

    def english_key(self, key: str | int) -> tuple[str | int, Reader]:
        english = self.words.get(str(key))
        if english is None:
            return key, Unchecked()
        return english, self.inner(english)

    def _russian_key(self, key: str) -> str:
        english = self.words.get(key)
        return self.words.twin(english) if english else key

    def in_english(self, raw: Any) -> Any:
        if self.shorthand and not isinstance(raw, dict):
            raw = {self.shorthand: raw}
        return super().in_english(raw)

    def respell(self, value: Any, old: Any, style: FileStyle) -> Any:
        """A table with nothing but its shorthand key is written as a bare value, unless the file has it as a table."""
        if not self.shorthand:
            return super().respell(value, old, style)
        may_be_short = not self.is_shorthand_stricter or isinstance(value, str)
        prefers_short = isinstance(old, str) or (old is None and may_be_short)
        table = value if isinstance(value, dict) else {self.shorthand: value}
        if prefers_short and list(table) == [self.shorthand]:
            return self.inner(self.shorthand).as_written(table[self.shorthand], old, style)
        if isinstance(old, str):
            old = {self._new_key(self.shorthand, style): old}
        return super().respell(table, old, style)
