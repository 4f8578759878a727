"""Convert one entry of a save to a TOML table, and back."""

import zlib
from collections.abc import Iterable
from datetime import datetime
from itertools import takewhile
from operator import eq
from typing import TYPE_CHECKING, Any, TypeVar, Union

import msgspec
import tomli_w
from msgspec.structs import replace

from tracker.dice import Die, DieKeys
from tracker.fight.agenda import Agenda
from tracker.fight.commands import Command, Edit, Play
from tracker.fight.facts import FACT_TYPES, Fact
from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import Entry, EntryKind
from tracker.fight.kinds import Data
from tracker.fight.session_commands import SessionCommand
from tracker.fight.state import State
from tracker.rules.triggers import winning_side

if TYPE_CHECKING:
    _AnyFact = Fact
    _AnyCommand = Command
else:
    _AnyFact = Union[FACT_TYPES]  # noqa: UP007
    _AnyCommand = Union[(Play, *SessionCommand.__subclasses__())]

D = TypeVar("D", bound=Data)
T = TypeVar("T")

# TOML has no null, so this stands for one: a `?` among dice, or a key that `set` clears.
_NULL = {"none": True}
_NOTHING_SAME = (0, 0)
_EMPTY_AGENDA = Agenda()
_EDIT_TAG = Edit.__struct_config__.tag


class _Record(Data, frozen=True):
    """An `Entry` as it is saved."""

    kind: EntryKind = "command"
    id: int | None = None
    command: str = ""
    draw: int | None = None
    joins: bool = False
    removed: tuple[int, ...] = ()
    rolled: tuple[Die, ...] = ()
    intent: _AnyCommand | None = None
    facts: tuple[_AnyFact, ...] = ()
    revised: tuple["_Record", ...] = ()
    agenda: Agenda | None = None
    # The agenda holds only what changed. These count the commands that stay, at the start and at the end of each list.
    same_waiting: tuple[int, int] = _NOTHING_SAME
    same_plans: tuple[int, int] = _NOTHING_SAME
    # Format 1 has only the faces.
    dice: str = ""


def checksum(table: dict[str, Any]) -> str:
    """Sum the data and not its spelling, so that an editor may change line ends or the encoding."""
    data = msgspec.json.encode(table, order="sorted")
    return f"{zlib.crc32(data):08x}"


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nulls(item) for item in value]
    return _NULL if value is None else value


def _with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        if value.get("none") is True:
            return None
        return {key: _with_nulls(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    return tuple(map(_with_nulls, value))


def to_table(data: Data) -> dict[str, Any]:
    """Convert a struct to values that TOML can hold."""
    table: dict[str, Any] = msgspec.to_builtins(data, str_keys=True, builtin_types=(datetime,))
    if b"null" in msgspec.json.encode(table):
        table = _without_nulls(table)
    return table


def from_table(table: dict[str, Any], kind: type[D], may_hold_null: bool = True) -> D:
    """Undo `to_table`. Raises ValueError if the table is not of that kind."""
    if may_hold_null:
        table = _with_nulls(table)
    return msgspec.convert(table, kind, str_keys=True)


def _record_of(entry: Entry) -> _Record:
    return _Record(
        entry.kind,
        entry.id or None,
        entry.command,
        entry.draw,
        entry.joins,
        entry.removed,
        entry.rolled,
        entry.intent,
        entry.facts,
        tuple(map(_record_of, entry.revised)),
        entry.agenda,
    )


def _common_prefix_length(old: Iterable[T], new: Iterable[T]) -> int:
    return len(list(takewhile(bool, map(eq, old, new))))


def _changed_middle(old: tuple[T, ...], new: tuple[T, ...]) -> tuple[tuple[T, ...], tuple[int, int]]:
    """Return the part of `new` that differs from `old`, and how many items before and after it do not."""
    start = _common_prefix_length(old, new)
    end = _common_prefix_length(reversed(old[start:]), reversed(new[start:]))
    # msgspec leaves a default out of the save only if it is the very same object.
    same = (start, end) if start or end else _NOTHING_SAME
    return new[start : len(new) - end], same


def _with_middle(old: tuple[T, ...], middle: tuple[T, ...], same: tuple[int, int]) -> tuple[T, ...]:
    """Undo `_changed_middle`."""
    start, end = same
    return (*old[:start], *middle, *old[len(old) - end :])


def _with_agenda_as_change(record: _Record, before: Agenda) -> _Record:
    """Keep only what changed in the agenda, or a whole queue would be saved again with each command that joins it."""
    if record.agenda is None:
        return record
    waiting, same_waiting = _changed_middle(before.waiting, record.agenda.waiting)
    plans, same_plans = _changed_middle(before.plans, record.agenda.plans)
    agenda = Agenda(waiting, plans, record.agenda.auto)
    return replace(record, agenda=agenda, same_waiting=same_waiting, same_plans=same_plans)


def _with_whole_agenda(record: _Record, before: Agenda) -> _Record:
    if record.agenda is None:
        return record
    waiting = _with_middle(before.waiting, record.agenda.waiting, record.same_waiting)
    plans = _with_middle(before.plans, record.agenda.plans, record.same_plans)
    return replace(record, agenda=Agenda(waiting, plans, record.agenda.auto))


def entry_text(
    number: int, entry: Entry, state: State, is_waiting: bool = False, before: Agenda = _EMPTY_AGENDA
) -> str:
    """Write an entry as TOML. `state` is the fight after the entry, and `before` the agenda before it."""
    table = to_table(_with_agenda_as_change(_record_of(entry), before))
    # These let the home screen describe a save from its last lines alone.
    end: dict[str, Any] = {"round": state.round}
    if state.ended:
        end["over"] = True
        end["standing"] = winning_side(state) or ""
        if state.won_by:
            end["goal"] = state.won_by
    if is_waiting:
        end["waiting"] = True
    end["sum"] = checksum(table)
    table["end"] = end
    return "\n" + tomli_w.dumps({"step": {str(number): table}})


def _dice_in(facts: tuple[Fact, ...]) -> tuple[Die, ...]:
    """Rebuild the dice of a format 1 entry from its rolls."""
    keys = DieKeys()
    dice = []
    for fact in facts:
        if isinstance(fact, Rolled):
            key = keys.next(fact.who, fact.kind, fact.sides)
            dice.append(Die(fact.kind, fact.die, fact.who, fact.sides, key[-1]))
    return tuple(dice)


def _entry_of(record: _Record, number: int) -> Entry:
    rolled = _dice_in(record.facts) if record.dice else record.rolled
    default_id = number if record.kind == "command" else 0
    revised: tuple[Entry, ...] = ()
    if record.revised:
        revised = tuple(_entry_of(inner, number) for inner in record.revised)
    return Entry(
        record.kind,
        record.command,
        rolled,
        record.facts,
        record.intent,
        record.id or default_id,
        record.draw,
        record.joins,
        record.agenda,
        revised,
        record.removed,
    )


def entry_from(table: dict[str, Any], number: int, before: Agenda) -> Entry:
    """Read the entry with this number. Raises ValueError if the table is not an entry."""
    intent = table.get("intent")
    # Few entries can hold a null, and walking them all would slow the opening of a long fight.
    may_hold_null = "kind" in table or "agenda" in table or (isinstance(intent, dict) and intent.get("do") == _EDIT_TAG)
    record = from_table(table, _Record, may_hold_null)
    return _entry_of(_with_whole_agenda(record, before), number)
