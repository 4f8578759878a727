"""Change every text in a piece of the fight's data. The fields are found from their types, so none is forgotten."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

T = TypeVar("T")


def _holds_text(annotation: Any) -> bool:
    """Say whether a value of this type can hold free text. A `Literal` is a closed set of words, so it cannot."""
    if get_origin(annotation) is Literal:
        return False
    if annotation is str or (isinstance(annotation, type) and issubclass(annotation, Struct)):
        return True
    return any(map(_holds_text, get_args(annotation)))


@cache
def _text_fields(struct_type: type[Struct]) -> tuple[str, ...]:
    hints = get_type_hints(struct_type)
    return tuple(name for name in struct_type.__struct_fields__ if _holds_text(hints[name]))


def with_texts(value: T, change: Callable[[str], str]) -> T:
    """Return a copy of the value with `change` applied to every text in it, the keys of dictionaries too."""
    changed: Any = value
    if isinstance(value, str):
        changed = change(value)
    elif isinstance(value, Struct):
        fields = _text_fields(type(value))
        changed = replace(value, **{name: with_texts(getattr(value, name), change) for name in fields})
    elif isinstance(value, tuple):
        changed = tuple(with_texts(item, change) for item in value)
    elif isinstance(value, dict):
        changed = {with_texts(key, change): with_texts(item, change) for key, item in value.items()}
    return changed  # type: ignore[no-any-return]
