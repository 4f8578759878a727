"""The type of the changes in a `set` command.

Its values have the sheet's own types, so each comes back from a save as it went in.
"""

from types import GenericAlias
from typing import TYPE_CHECKING, Any, TypedDict, get_args, get_origin, get_type_hints

from tracker.fight.sheet import Sheet
from tracker.refs import Id


def _or_none(hint: Any) -> Any:
    """Allow None in a type. None restores a key's default, or takes one entry out of a table."""
    if get_origin(hint) is dict:
        key, value = get_args(hint)
        hint = GenericAlias(dict, (key, value | None))
    return hint | None


if TYPE_CHECKING:
    Changes = dict[str, Any]
else:
    _KEYS = get_type_hints(Sheet, include_extras=True) | {"owner": Id, "actions_left": int}
    Changes = TypedDict("Changes", {key: _or_none(hint) for key, hint in _KEYS.items()}, total=False)
