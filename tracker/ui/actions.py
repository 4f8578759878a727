"""Actions, which say what a screen can do and which keys do it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tracker.text.language.i18n import N_

# The page or screen that an action runs on.
Host = TypeVar("Host", contravariant=True)


def _always(_host: Any) -> bool:
    return True


@dataclass(frozen=True)
class Action(Generic[Host]):
    """One entry of the registry behind keys, the palette, help and the `:` line."""

    # What settings.toml calls it.
    id: str
    # Separated by spaces. The first is the one that is shown, and the one that a setting replaces.
    keys: str
    title: str
    run: Callable[[Host], object]
    # Its names on the `:` line, if it is no command of the grammar.
    words: str = ""
    # Its label in the footer, if it has a place there.
    short: str = ""
    # Whether it can be used now.
    applies: Callable[[Host], bool] = _always
    # The heading that it stands under in help and the palette.
    task: str = ""


Actions = Sequence[Action[Any]]


def keys_of(action: Action[Any], among: Actions, chosen: Mapping[str, str]) -> list[str]:
    """List an action's keys, given the keys that the GM has `chosen` by action id.

    A key chosen for another action of the same screen (`among`) is no longer this one's.
    """
    defaults = action.keys.split()
    if not chosen:
        return defaults
    taken = {chosen[other.id] for other in among if other.id in chosen}
    if action.id in chosen:
        alternatives = [key for key in defaults[1:] if key not in taken]
        return [chosen[action.id], *alternatives]
    return [key for key in defaults if key not in taken]


def with_headings(actions: Actions, leading: Sequence[str]) -> list[tuple[str, Action[Any]]]:
    """Pair each action with its untranslated heading. Those whose ids are in `leading` come first, in that order."""
    pairs = []
    for action_id in leading:
        pairs += [(N_("Most useful now"), action) for action in actions if action.id == action_id]
    pairs += [(action.task, action) for action in actions if action.id not in leading]
    return pairs
