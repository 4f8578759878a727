"""Changing every text in a piece of the fight's data. The fields are found from their types, so none is forgotten."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

T = TypeVar("T")


def _holds_text(kind: Any) -> bool:
    """One of a closed set of words is no text."""
    if get_origin(kind) is Literal:
        return False
    return kind is str or (isinstance(kind, type) and issubclass(kind, Struct)) or any(map(_holds_text, get_args(kind)))


@cache
def _text_fields(kind: type[Struct]) -> tuple[str, ...]:
    hints = get_type_hints(kind)
    return tuple(name for name in kind.__struct_fields__ if _holds_text(hints[name]))


def with_texts(value: T, change: Callable[[str], str]) -> T:
    changed: Any = value
    if isinstance(value, str):
        changed = change(value)
    elif isinstance(value, Struct):
        fields = _text_fields(type(value))
        changed = replace(value, **{name: with_texts(getattr(value, name), change) for name in fields})
    elif isinstance(value, tuple):
        changed = tuple(with_texts(each, change) for each in value)
    elif isinstance(value, dict):
        changed = {with_texts(key, change): with_texts(each, change) for key, each in value.items()}
    return changed  # type: ignore[no-any-return]
