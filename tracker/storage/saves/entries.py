"""One entry of a save as a TOML table, and back."""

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

if TYPE_CHECKING:
    _AnyFact = Fact
    _AnyCommand = Command
else:
    _AnyFact = Union[FACT_TYPES]  # noqa: UP007
    _AnyCommand = Union[(Play, *SessionCommand.__subclasses__())]

D = TypeVar("D", bound=Data)
T = TypeVar("T")

# TOML has no null, which a `?` among dice and a key that `set` clears both are.
_NULL = {"none": True}
_NONE_SAME = (0, 0)
_NOTHING_WAITS = Agenda()
_EDIT = Edit.__struct_config__.tag


class _Record(Data, frozen=True):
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
    # How many commands at the start and at the end of what waited, and of the plans, it leaves as they were.
    same_waiting: tuple[int, int] = _NONE_SAME
    same_plans: tuple[int, int] = _NONE_SAME
    # Format 1 has only the faces.
    dice: str = ""


def checksum(table: dict[str, Any]) -> str:
    """Of the data and not of its spelling, so that an editor may change line ends or the encoding."""
    return f"{zlib.crc32(msgspec.json.encode(table, order='sorted')):08x}"


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nulls(each) for each in value]
    return _NULL if value is None else value


def _with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        if value.get("none") is True:
            return None
        return {key: _with_nulls(each) for key, each in value.items()}
    if not isinstance(value, list):
        return value
    return tuple(map(_with_nulls, value))


def table_of(data: Data) -> dict[str, Any]:
    """As TOML can hold it."""
    table: dict[str, Any] = msgspec.to_builtins(data, str_keys=True, builtin_types=(datetime,))
    if b"null" in msgspec.json.encode(table):
        table = _without_nulls(table)
    return table


def from_table(table: dict[str, Any], kind: type[D], may_hold_null: bool = True) -> D:
    """Raises ValueError if it is not of that kind."""
    return msgspec.convert(_with_nulls(table) if may_hold_null else table, kind, str_keys=True)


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


def _alike(old: Iterable[T], new: Iterable[T]) -> int:
    return len(list(takewhile(bool, map(eq, old, new))))


def _middle(old: tuple[T, ...], new: tuple[T, ...]) -> tuple[tuple[T, ...], tuple[int, int]]:
    """The part that differs, and how many before and after it do not."""
    start = _alike(old, new)
    end = _alike(reversed(old[start:]), reversed(new[start:]))
    return new[start : len(new) - end], (start, end) if start or end else _NONE_SAME


def _around(old: tuple[T, ...], middle: tuple[T, ...], same: tuple[int, int]) -> tuple[T, ...]:
    return (*old[: same[0]], *middle, *old[len(old) - same[1] :])


def _shortened(record: _Record, before: Agenda) -> _Record:
    """Or each command of a queue would be written again with every one that joins it."""
    if record.agenda is None:
        return record
    waiting, same_waiting = _middle(before.waiting, record.agenda.waiting)
    plans, same_plans = _middle(before.plans, record.agenda.plans)
    agenda = Agenda(waiting, plans, record.agenda.auto)
    return replace(record, agenda=agenda, same_waiting=same_waiting, same_plans=same_plans)


def _in_full(record: _Record, before: Agenda) -> _Record:
    if record.agenda is None:
        return record
    waiting = _around(before.waiting, record.agenda.waiting, record.same_waiting)
    plans = _around(before.plans, record.agenda.plans, record.same_plans)
    return replace(record, agenda=Agenda(waiting, plans, record.agenda.auto))


def entry_text(
    number: int, entry: Entry, state: State, is_waiting: bool = False, before: Agenda = _NOTHING_WAITS
) -> str:
    """`before` is the agenda that the entry met."""
    table = table_of(_shortened(_record_of(entry), before))
    # These let the home screen describe a save from its last lines alone.
    standing = state.teams_standing() if state.ended else []
    ending = {"over": True, "standing": standing[0] if len(standing) == 1 else ""} if state.ended else {}
    waiting = {"waiting": True} if is_waiting else {}
    table["end"] = {"round": state.round, **ending, **waiting, "sum": checksum(table)}
    return "\n" + tomli_w.dumps({"step": {str(number): table}})


def _dice_in(facts: tuple[Fact, ...]) -> tuple[Die, ...]:
    keys = DieKeys()
    rolls = (fact for fact in facts if isinstance(fact, Rolled))
    return tuple(
        Die(roll.kind, roll.die, roll.who, roll.sides, keys.next(roll.who, roll.kind, roll.sides)[-1]) for roll in rolls
    )


def _entry_of(record: _Record, number: int) -> Entry:
    return Entry(
        record.kind,
        record.command,
        _dice_in(record.facts) if record.dice else record.rolled,
        record.facts,
        record.intent,
        record.id or (number if record.kind == "command" else 0),
        record.draw,
        record.joins,
        record.agenda,
        tuple(_entry_of(each, number) for each in record.revised) if record.revised else (),
        record.removed,
    )


def entry_from(table: dict[str, Any], number: int, before: Agenda) -> Entry:
    """Raises ValueError if it is no entry."""
    intent = table.get("intent")
    # Few entries can hold a null, and walking them all would slow the opening of a long fight.
    may_hold_null = "kind" in table or "agenda" in table or (isinstance(intent, dict) and intent.get("do") == _EDIT)
    return _entry_of(_in_full(from_table(table, _Record, may_hold_null), before), number)
