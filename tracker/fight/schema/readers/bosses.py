"""The readers of a boss's values: an initiative for each turn, and phases."""

from collections.abc import Callable, Iterable
from typing import Any

from tracker.fight.bosses import MAX_PHASES, MAX_TURNS
from tracker.fight.schema.readers.base import CommandWriter, EditorKind, JsonSchema, Reader, invalid
from tracker.fight.schema.readers.lists import ListOf
from tracker.fight.schema.readers.single import Number
from tracker.messages import Message


class Initiative(Reader):
    """A number, or a list with one for each turn."""

    typed_as = "list"
    _number = Number()
    _list = ListOf(_number)

    def read(self, raw: Any) -> int | tuple[int, ...]:
        if not isinstance(raw, list):
            return self._number.read(raw)
        numbers = self._list.read(raw)
        if not 0 < len(numbers) <= MAX_TURNS or list(numbers) != sorted(numbers, reverse=True):
            message = Message("Give one whole number for each turn, the highest first, and at most {most}.")
            raise invalid(message.filled(most=MAX_TURNS))
        return numbers if len(numbers) > 1 else numbers[0]

    def json_schema(self) -> JsonSchema:
        return self._list.json_schema()

    @property
    def number_reader(self) -> Number:
        return self._number

    def inner(self, key: str | int) -> Reader:
        return self._number

    def read_key(self, word: str, most_shown: int | None = None) -> int:
        return Number(1, MAX_TURNS).read(word) - 1

    def inner_items(self, value: Any) -> Iterable[tuple[int, Any]]:
        return enumerate(value) if isinstance(value, tuple) else ()

    def write(self, value: Any, out: CommandWriter) -> None:
        self._list.write(_as_tuple(value), out)

    def field_text(self, value: Any, spell: Callable[[Any, Reader], str]) -> str:
        return ", ".join(map(str, _as_tuple(value)))

    def in_english(self, raw: Any) -> Any:
        value = super().in_english(raw)
        return list(value) if isinstance(value, tuple) else value


def _as_tuple(initiative: int | tuple[int, ...] | None) -> tuple[int, ...]:
    if isinstance(initiative, int):
        return (initiative,)
    return initiative or ()


class Phases(ListOf):
    """A list of tables, each of which goes by its number, as in `phase.2.armour`. The sheet itself is number 1."""

    def read(self, raw: Any) -> tuple[Any, ...]:
        if isinstance(raw, list) and len(raw) > MAX_PHASES:
            raise invalid(Message("A sheet has at most {most} phases.", most=MAX_PHASES))
        return super().read(raw)

    @property
    def editor_kind(self) -> EditorKind:
        return "numbered tables"

    @property
    def can_be_given_whole(self) -> bool:
        return False

    def read_key(self, word: str, most_shown: int | None = None) -> int:
        return Number(2, MAX_PHASES + 1).read(word) - 2

    def inner_items(self, value: Any) -> Iterable[tuple[int, Any]]:
        return enumerate(value or ())
