"""What a screen can do, and which keys do it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tracker.text.language.i18n import N_

Host = TypeVar("Host", contravariant=True)


def _always(_host: Any) -> bool:
    return True


@dataclass(frozen=True)
class Action(Generic[Host]):
    """One entry of the registry behind keys, the palette, help and the `:` line."""

    # What settings.toml calls it.
    id: str
    # The first is the one that is shown, and the one that a setting replaces.
    keys: str
    title: str
    run: Callable[[Host], object]
    # Its names on the `:` line, if it is no command of the grammar.
    words: str = ""
    # Its label in the footer, if it has a place there.
    short: str = ""
    applies: Callable[[Host], bool] = _always
    # The heading that it stands under in help and the palette.
    task: str = ""


Actions = Sequence[Action[Any]]


def keys_of(action: Action[Any], among: Actions, chosen: Mapping[str, str]) -> list[str]:
    """A key that the GM chose for another action of the same screen is no longer this one's."""
    own = action.keys.split()
    if not chosen:
        return own
    taken = {chosen[each.id] for each in among if each.id in chosen}
    if action.id in chosen:
        return [chosen[action.id], *(key for key in own[1:] if key not in taken)]
    return [key for key in own if key not in taken]


def by_task(actions: Actions, leading: Sequence[str]) -> list[tuple[str, Action[Any]]]:
    """Each with its untranslated heading: those that matter now, and then the rest."""
    first = [(N_("Most useful now"), action) for wanted in leading for action in actions if action.id == wanted]
    return [*first, *((action.task, action) for action in actions if action.id not in leading)]
