"""The reader of a list."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tracker.fight.schema.readers.base import (
    CommandWriter,
    FileStyle,
    Invalid,
    JsonSchema,
    KeyPath,
    Problem,
    Reader,
    as_list,
    invalid,
    read_inside,
)
from tracker.fight.schema.readers.single import Number
from tracker.fight.spelling import Lexicon
from tracker.messages import Message


@dataclass(frozen=True)
class ListOf(Reader):
    """A list of like items. A single item needs no brackets."""

    item: Reader
    # How many items it must have. None allows any number.
    length: int | None = None

    typed_as = "list"

    def read(self, raw: Any) -> tuple[Any, ...]:
        problems: list[Problem] = []
        written = raw if isinstance(raw, list) else [raw]
        if self.length not in (None, len(written)):
            raise invalid(Message("Expected a list of {count} numbers.", count=self.length))
        items = tuple(read_inside(self.item, item, index, problems) for index, item in enumerate(written))
        if None in items:
            raise Invalid(*problems)
        return items

    def json_schema(self) -> JsonSchema:
        return {"anyOf": [{"type": "array", "items": self.item.json_schema()}, self.item.json_schema()]}

    @property
    def built_in_names(self) -> Sequence[Lexicon[str]]:
        return self.item.built_in_names

    def inner(self, key: str | int) -> Reader:
        return self.item

    def read_key(self, word: str, most_shown: int | None = None) -> int | None:
        """Only in a list of fixed length does an item go by its number, which starts at 1."""
        if not self.length:
            return None
        return Number(1, self.length).read(word) - 1

    def inner_items(self, value: Any) -> Iterable[tuple[int, Any]]:
        return enumerate(value) if self.length else ()

    def write(self, value: Any, out: CommandWriter) -> None:
        for index, item in enumerate(value):
            if index:
                out.comma()
            self.item.write(item, out)

    def field_text(self, value: Any, spell: Callable[[Any, Reader], str]) -> str:
        return ", ".join(spell(item, self.item) for item in value or ())

    def in_english(self, raw: Any) -> Any:
        return [self.item.in_english(item) for item in as_list(raw)]

    def english_path(self, raw: Any, path: KeyPath) -> KeyPath:
        if isinstance(raw, dict):
            # A single table stands for a list of one.
            return (0, *self.item.english_path(raw, path))
        return super().english_path(raw, path)

    def respell(self, value: Any, old: Any, style: FileStyle) -> Any:
        old_items = as_list(old)
        new_items = as_list(value)
        items = []
        for old_index, new_index in style.match_items(self.in_english(old_items), self.in_english(new_items)):
            if new_index is not None:
                old_item = None if old_index is None else old_items[old_index]
                items.append(self.item.as_written(new_items[new_index], old_item, style))
        had_no_brackets = old is not None and not isinstance(old, list)
        if had_no_brackets and len(items) == 1:
            return items[0]
        return items
