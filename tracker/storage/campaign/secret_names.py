"""A hidden one's name may be in what a character takes along. The next fight must know to mask it there too."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from tracker.fight.state import State
from tracker.text.players.known_names import NOBODY_MET, known_after
from tracker.text.players.name_mask import NameMask, Naming

# The players never read these.
_UNREAD = ("notes", "side", "owner", "secret_names")


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from () if key in _UNREAD else (key, *_texts_in(each))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _texts_in(each)


def secret_names_in(tables: Any, opening: State, now: State) -> list[str]:
    """The names in these tables that the players may not read as the fight stands."""
    # The rest after a fight is played without its events, which may have yet to add someone in secret.
    known = known_after(known_after(NOBODY_MET, opening), replace(now, scenario=opening.scenario))
    namings = list(known.namings(known))
    if not any(each.is_secret for each in namings):
        return []
    mask = NameMask(namings)
    masked = [text for text in dict.fromkeys(_texts_in(tables)) if mask(text) != text]
    names = dict.fromkeys(each.name for each in namings if each.is_secret)
    alone = ((name, NameMask([Naming(name, (), None, True)])) for name in names if masked)
    return [name for name, its_mask in alone if any(its_mask(text) != text for text in masked)]
