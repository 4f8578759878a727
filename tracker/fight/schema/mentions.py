"""Finding and changing the names in any piece of a fight. A field says what it names by the `Ref` in its type.

The same walk serves structs and the plain tables of a file, which have the structs' shape.
"""

from collections.abc import Callable, Iterator
from functools import cache
from types import UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints, is_typeddict

from msgspec import Struct
from msgspec.structs import replace

from tracker.fight.schema.readers import KeyPath
from tracker.refs import Ref

T = TypeVar("T")


class Mention(NamedTuple):
    # What it may name: "weapon", "zone" and so on.
    kinds: tuple[str, ...]
    # A key or a name, or a combatant's id.
    name: Any
    path: KeyPath
    # Whether it is the last key of that path, and not the value there.
    is_key: bool
    # The struct or table whose field it is in.
    holder: Any


Change = Callable[[Mention], Any]


def _has_fields(hint: Any) -> bool:
    return is_typeddict(hint) or (isinstance(hint, type) and issubclass(hint, Struct))


def _may_name(hint: Any) -> bool:
    return isinstance(hint, Ref) or _has_fields(hint) or any(map(_may_name, get_args(hint)))


@cache
def _naming_fields(table: type) -> dict[str, Any]:
    hints = get_type_hints(table, include_extras=True)
    fields = {key: hint for key, hint in hints.items() if _may_name(hint)}
    return fields | getattr(table, "FILE_ONLY", {})


@cache
def _shape(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """Of a union, the member that may name something. A struct in it is known by its own type when it is met."""
    if get_origin(hint) in (Union, UnionType):
        return _shape(next(filter(_may_name, get_args(hint)), None))
    if _has_fields(hint):
        return (hint, ())
    return (get_origin(hint), get_args(hint))


class _Walk:
    def __init__(self, change: Change) -> None:
        self._change = change

    def value(self, value: Any, hint: Any, path: KeyPath, holder: Any, is_key: bool = False) -> Any:
        if isinstance(value, Struct):
            return self._struct(value, path)
        shape, parts = _shape(hint)
        if shape is Annotated and isinstance(value, str | int):
            ref = parts[1]
            kinds = (getattr(holder, ref.told_by),) if ref.told_by else ref.kinds
            return self._change(Mention(kinds, value, path, is_key, holder))
        if shape is tuple and isinstance(value, tuple | list):
            hints = parts[:1] * len(value) if parts[-1] is ... else parts
            members = enumerate(zip(value, hints, strict=False))
            return type(value)(self.value(each, its, (*path, place), holder) for place, (each, its) in members)
        if shape is dict and isinstance(value, dict):
            return self._map(value, parts, path, holder)
        if _has_fields(shape) and isinstance(value, dict):
            fields = _naming_fields(shape)
            return {key: self.value(each, fields.get(key), (*path, key), value) for key, each in value.items()}
        return value

    def _map(self, value: dict[Any, Any], hints: tuple[Any, ...], path: KeyPath, holder: Any) -> dict[Any, Any]:
        changed = {}
        for key, each in value.items():
            new_key = self.value(key, hints[0], (*path, key), holder, is_key=True)
            changed[new_key] = self.value(each, hints[1], (*path, key), holder)
        return changed

    def _struct(self, value: Struct, path: KeyPath) -> Struct:
        changes = {}
        for key, hint in _naming_fields(type(value)).items():
            old = getattr(value, key, None)
            is_empty = not old and old != 0
            if not is_empty and (new := self.value(old, hint, (*path, key), value)) != old:
                changes[key] = new
        return replace(value, **changes) if changes else value


def with_mentions(value: T, change: Change, shape: Any = None) -> T:
    """With each name as `change` gives it. A plain table needs the struct whose `shape` it has."""
    changed: T = _Walk(change).value(value, shape, (), None)
    return changed


def mentions_in(value: Any, shape: Any = None) -> list[Mention]:
    found: list[Mention] = []

    def note(mention: Mention) -> Any:
        found.append(mention)
        return mention.name

    with_mentions(value, note, shape)
    return found


def names_in(value: Any, *kinds: str) -> list[Any]:
    """The names of these kinds in a struct."""
    return [each.name for each in mentions_in(value) if not set(kinds).isdisjoint(each.kinds)]


def _refs_in(hint: Any) -> Iterator[Ref]:
    if isinstance(hint, Ref):
        yield hint
    elif _has_fields(hint):
        # An effect is known by its name.
        yield from _refs_in(_naming_fields(hint).get("name"))
    for part in get_args(hint):
        yield from _refs_in(part)


@cache
def kinds_named(table: type) -> dict[str, tuple[str, ...]]:
    """What each of a struct's own fields names."""
    return {key: ref.kinds for key, hint in _naming_fields(table).items() for ref in _refs_in(hint)}
