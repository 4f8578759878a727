"""Pointing at someone with keys: by a place in the order, or by a tag, which never changes.

Copies share a letter, and each adds its own copy number: Guard 3 is `d3`, wherever it stands in the order.
"""

import time
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from tracker.fight.spelling import name_parts
from tracker.fight.state import Combatant, State
from tracker.ui.input.keys import Key, key_label

_SECONDS_BETWEEN_DIGITS = 1.0
# No tag's letters begin another's, so the key after them is never taken for one more.
_WHOLE = ascii_lowercase[:20]
_LEADING = ascii_lowercase[20:25]


def listing(state: State) -> list[Combatant]:
    """Everyone as the panel numbers them: the order of play, then the absent."""
    return [*state.lineup(), *(one for one in state.roster if one.away and not one.removed)]


class NumberEntry:
    """Digits as a place in the order. One that follows another at once extends it, if there is such a place."""

    def __init__(self) -> None:
        self._typed = 0
        self._when = 0.0
        # Whether the last digit extended the one before it.
        self.is_longer = False

    def take(self, key: Key, most: int) -> int | None:
        if key.digit is None:
            self._typed = 0
            return None
        last = self._when
        self._when = time.monotonic()
        longer = (self._typed * 10 if self._when - last < _SECONDS_BETWEEN_DIGITS else 0) + key.digit
        self.is_longer = key.digit < longer <= most
        # A 0 by itself is the tenth.
        self._typed = longer if 0 < longer <= most else key.digit or 10
        return self._typed - 1 if self._typed <= most else None


@lru_cache(maxsize=4096)
class Tag(NamedTuple):
    letters: str
    number: str

    def __str__(self) -> str:
        return "".join(map(key_label, self.letters)) + self.number


def _letters(place: int) -> str:
    pairs = len(_LEADING) * len(ascii_lowercase)
    laps, place = divmod(place, len(_WHOLE) + pairs)
    first, second = divmod(place - len(_WHOLE), len(ascii_lowercase))
    return "z" * laps + (_WHOLE[place] if place < len(_WHOLE) else _LEADING[first] + ascii_lowercase[second])


@lru_cache(maxsize=8)
def _tags_for(names: tuple[str, ...]) -> list[Tag]:
    letters: dict[object, str] = {}
    tags: dict[Tag, None] = {}
    for who, (stem, number) in enumerate(map(name_parts, names)):
        tag = Tag(letters.setdefault(stem, _letters(len(letters))), number)
        # A newcomer may have the name that another began with.
        tags[Tag(letters.setdefault(who, _letters(len(letters))), number) if tag in tags else tag] = None
    return list(tags)


def tags_of(state: State) -> list[Tag]:
    """By id. They come from the roster, which only grows, and from the names that the scenario gave."""
    first = state.scenario.combatant
    return _tags_for(tuple([sheet.name for sheet in first] + [one.name for one in state.roster[len(first) :]]))


class TagEntry:
    """The keys of one tag."""

    def __init__(self) -> None:
        self._letters = self._number = ""

    def __str__(self) -> str:
        return self._letters + self._number

    @property
    def is_whole(self) -> bool:
        letters = self._letters.lstrip("z")
        return bool(letters) and len(letters) > (letters[0] in _LEADING)

    def take(self, key: Key, state: State) -> bool:
        """False at the first key that is no part of it."""
        if not self.is_whole and len(key.name) == 1 and key.name.lower() in ascii_lowercase:
            self._letters += key.name.lower()
        elif key.digit is not None and any(tag.letters == self._letters and tag.number for tag in tags_of(state)):
            self._number += key.name
        else:
            return False
        return True

    def found(self, state: State) -> list[int]:
        """With no number, all the copies that still stand, in the order of play."""
        tags = tags_of(state)
        copies = [one for one in listing(state) if tags[one.id].letters == self._letters]
        if not self._number:
            return [one.id for one in [one for one in copies if one.standing] or copies]
        exact = [one.id for one in copies if tags[one.id].number == self._number]
        # The first of a kind has no number if the others joined later.
        return exact or [one.id for one in copies if self._number == "1" and not tags[one.id].number]
