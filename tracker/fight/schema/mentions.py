"""Find and change the names in any piece of a fight. A field says what it names by the `Ref` in its type.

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
    """One place where a value names something."""

    # What it may name: "weapon", "zone" and so on.
    kinds: tuple[str, ...]
    # A key or a name, or a combatant's id.
    name: Any
    path: KeyPath
    # Whether the name is the last key of `path`, and not the value there.
    is_key: bool
    # The struct or table whose field it is in.
    holder: Any


# Returns the name to put in place of a mention.
Change = Callable[[Mention], Any]
# A type hint's origin and its arguments.
_SplitHint = tuple[Any, tuple[Any, ...]]
_NO_HINT: _SplitHint = (None, ())


def _has_fields(hint: Any) -> bool:
    return is_typeddict(hint) or (isinstance(hint, type) and issubclass(hint, Struct))


def _may_name(hint: Any) -> bool:
    """Tell whether a value of this type can hold a name."""
    return isinstance(hint, Ref) or _has_fields(hint) or any(map(_may_name, get_args(hint)))


@cache
def _naming_fields(table: type) -> dict[str, Any]:
    """Return the type hints of the fields that can hold a name, with those of keys that only a file has."""
    hints = get_type_hints(table, include_extras=True)
    fields = {key: hint for key, hint in hints.items() if _may_name(hint)}
    return fields | getattr(table, "FILE_ONLY", {})


@cache
def _split_fields(table: type) -> dict[str, _SplitHint]:
    return {key: _split_hint(hint) for key, hint in _naming_fields(table).items()}


def _split_hint(hint: Any) -> _SplitHint:
    """Split a type hint, and those inside it, into origin and arguments. It is too slow to do during a walk.

    A union stands for its first member that can hold a name. A struct in it is known by its own type when it is met.
    """
    if get_origin(hint) in (Union, UnionType):
        member = next(filter(_may_name, get_args(hint)), None)
        return _split_hint(member)
    if _has_fields(hint):
        return (hint, ())
    if get_origin(hint) is Annotated:
        return (Annotated, get_args(hint))
    arguments = tuple(inner if inner is ... else _split_hint(inner) for inner in get_args(hint))
    return (get_origin(hint), arguments)


class _Walk:
    """Rebuilds a value, guided by its type hints, with each name replaced by what `change` returns for it."""

    def __init__(self, change: Change) -> None:
        self._change = change

    def visit(self, value: Any, hint: _SplitHint, path: KeyPath, holder: Any, is_key: bool = False) -> Any:
        if isinstance(value, Struct):
            return self._visit_struct(value, path)
        origin, arguments = hint
        if origin is Annotated and isinstance(value, str | int):
            ref = arguments[1]
            kinds = ref.kinds
            if ref.told_by:
                kinds = (getattr(holder, ref.told_by),)
            return self._change(Mention(kinds, value, path, is_key, holder))
        if origin is tuple and isinstance(value, tuple | list):
            return self._visit_sequence(value, arguments, path, holder)
        if origin is dict and isinstance(value, dict):
            return self._visit_mapping(value, arguments, path, holder)
        if isinstance(value, dict) and _has_fields(origin):
            hints = _split_fields(origin)
            return {key: self.visit(item, hints.get(key, _NO_HINT), (*path, key), value) for key, item in value.items()}
        return value

    def _visit_sequence(
        self, sequence: tuple[Any, ...] | list[Any], hints: tuple[Any, ...], path: KeyPath, holder: Any
    ) -> Any:
        if hints[-1] is ...:
            hints = hints[:1] * len(sequence)
        changed = []
        for index, (item, hint) in enumerate(zip(sequence, hints, strict=False)):
            changed.append(self.visit(item, hint, (*path, index), holder))
        return type(sequence)(changed)

    def _visit_mapping(
        self, mapping: dict[Any, Any], hints: tuple[Any, ...], path: KeyPath, holder: Any
    ) -> dict[Any, Any]:
        changed = {}
        for key, item in mapping.items():
            new_key = self.visit(key, hints[0], (*path, key), holder, is_key=True)
            changed[new_key] = self.visit(item, hints[1], (*path, key), holder)
        return changed

    def _visit_struct(self, struct: Struct, path: KeyPath) -> Struct:
        changes = {}
        for key, hint in _split_fields(type(struct)).items():
            old = getattr(struct, key, None)
            # An empty field names nothing, but 0 is a combatant's id.
            if not old and old != 0:
                continue
            new = self.visit(old, hint, (*path, key), struct)
            if new != old:
                changes[key] = new
        if changes:
            return replace(struct, **changes)
        return struct


def with_mentions(value: T, change: Change, shape: Any = None) -> T:
    """Return the value with each name replaced by `change`. A plain table needs the struct whose `shape` it has."""
    hint = _NO_HINT if shape is None else _split_hint(shape)
    changed: T = _Walk(change).visit(value, hint, (), None)
    return changed


def mentions_in(value: Any, shape: Any = None) -> list[Mention]:
    """List every place in a value that names something."""
    found: list[Mention] = []

    def collect(mention: Mention) -> Any:
        found.append(mention)
        return mention.name

    with_mentions(value, collect, shape)
    return found


def names_in(value: Any, *kinds: str) -> list[Any]:
    """List the names of these kinds in a struct."""
    return [mention.name for mention in mentions_in(value) if not set(kinds).isdisjoint(mention.kinds)]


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
    """Map each of a struct's own fields to the kinds of thing that it names."""
    kinds = {}
    for key, hint in _naming_fields(table).items():
        for ref in _refs_in(hint):
            kinds[key] = ref.kinds
    return kinds
