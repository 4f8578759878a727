"""Find hidden combatants' names in what a character takes along, so that the next fight masks them there too."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from tracker.fight.state import State
from tracker.text.players.known_names import NOBODY_MET, known_names_after
from tracker.text.players.name_mask import NameEntry, NameMask

_GM_ONLY_KEYS = ("notes", "side", "owner", "secret_names", "nicknames", "handle")


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            if key not in _GM_ONLY_KEYS:
                yield key
                yield from _texts_in(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts_in(item)


def secret_names_in(tables: Any, opening: State, now: State) -> list[str]:
    """List the names in these tables that the players may not read as the fight stands."""
    known = known_names_after(NOBODY_MET, opening)
    # The rest after a fight is played without its events, which may have yet to add someone in secret.
    known = known_names_after(known, replace(now, scenario=opening.scenario))
    name_entries = list(known.name_entries(known))
    secret_names = dict.fromkeys(naming.name for naming in name_entries if naming.is_secret)
    if not secret_names:
        return []
    mask = NameMask(name_entries)
    masked_texts = [text for text in dict.fromkeys(_texts_in(tables)) if mask(text) != text]
    if not masked_texts:
        return []
    return [name for name in secret_names if _occurs_in(name, masked_texts)]


def _occurs_in(name: str, texts: list[str]) -> bool:
    """Say whether a mask of this name alone would change any of the texts."""
    mask = NameMask([NameEntry(name, (), None, True)])
    return any(mask(text) != text for text in texts)
