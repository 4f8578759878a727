"""The combatants that a command names. Inserting or dropping an `add` moves the ids of all who joined later."""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from tracker.dice import GivenDice
from tracker.errors import CommandError
from tracker.fight.commands import Add, Attack, Cast, Command, Edit
from tracker.fight.kinds import Id
from tracker.fight.scenario import Scenario
from tracker.fight.schema import gear_for
from tracker.fight.state import State
from tracker.messages import Message

S = TypeVar("S", bound=Struct)
Renumber = Callable[[int], int]


def _holds_ids(hint: Any) -> bool:
    """Or may: a struct is looked into when it is met."""
    return hint == Id or (isinstance(hint, type) and issubclass(hint, Struct)) or any(map(_holds_ids, get_args(hint)))


@cache
def _fields_with_ids(kind: type) -> dict[str, Any]:
    return {name: hint for name, hint in get_type_hints(kind, include_extras=True).items() if _holds_ids(hint)}


def _renumbered(value: Any, hint: Any, new_id: Renumber) -> Any:
    if isinstance(value, Struct):
        return with_ids(value, new_id)
    if hint == Id:
        return new_id(value)
    parts = get_args(hint)
    if value is None or not parts or isinstance(value, str):
        return value
    if get_origin(hint) in (Union, UnionType):
        return _renumbered(value, next(filter(_holds_ids, parts)), new_id)
    if isinstance(value, dict):
        return {_renumbered(key, parts[0], new_id): _renumbered(each, parts[1], new_id) for key, each in value.items()}
    hints = parts[:1] * len(value) if parts[-1] is ... else parts
    return tuple(_renumbered(each, its, new_id) for each, its in zip(value, hints, strict=True))


def with_ids(data: S, new_id: Renumber) -> S:
    """With every field that is marked `Id` renumbered, however deep it lies."""
    if isinstance(data, GivenDice):
        return replace(data, by_roller={new_id(who): dice for who, dice in data.by_roller.items()})
    fields = _fields_with_ids(type(data))
    changes = {
        name: _renumbered(value, hint, new_id)
        for name, hint in fields.items()
        if (value := getattr(data, name)) is not None
    }
    if isinstance(data, Edit) and data.changes.get("owner") is not None:
        changes["changes"] = {**data.changes, "owner": new_id(data.changes["owner"])}
    return replace(data, **changes)


def not_in_fight() -> CommandError:
    return CommandError("unknown-name", Message("It names someone who is no longer part of the fight."))


def require_known(state: State, command: Command) -> None:
    """For a command that is decided at another moment than it was given."""

    def known(who: int) -> int:
        if who >= len(state.roster) or state[who].removed:
            raise not_in_fight()
        return who

    with_ids(command, known)
    if missing := [
        key for defined, keys in _gear_named(state.scenario, command) for key in keys if key and key not in defined
    ]:
        raise CommandError("unknown-name", Message("“{name}” is no longer defined in this fight.", name=missing[0]))


def _gear_named(scenario: Scenario, command: Command) -> Iterator[tuple[Container[str], Iterable[str | None]]]:
    """A `define` that it relied on may have been dropped."""
    for kind in ("weapon", "grenade"):
        yield getattr(scenario, kind), [getattr(command, kind, None)]
    match command:
        case Cast():
            yield scenario.ability, [command.ability]
        case Attack():
            yield scenario.weapon, [each.using for each in command.defences.values() if each.kind == "counter"]
        case Add():
            yield from ((defined, getattr(command.sheet, key)) for key, defined in gear_for(scenario).items())
        case Edit():
            yield from ((defined, command.changes.get(key) or ()) for key, defined in gear_for(scenario).items())
