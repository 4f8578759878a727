"""Choose a combatant with keys: by its place in the order, or by its tag, which never changes.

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
# No tag's letters begin another's, so the key after them is never taken for one more letter.
# These are a tag by themselves.
_SINGLE_LETTERS = ascii_lowercase[:20]
# These begin a pair of letters. When the pairs run out too, all start again behind a "z".
_PAIR_LETTERS = ascii_lowercase[20:25]


def numbered_combatants(state: State) -> list[Combatant]:
    """List everyone as the order panel numbers them: the order of play, then those who are away."""
    away = [combatant for combatant in state.roster if combatant.away and not combatant.removed]
    away = [combatant for combatant in away if not combatant.is_dismissed]
    return [*state.lineup(), *away]


class NumberEntry:
    """Reads digits as a place in the order. A digit typed soon after another extends it, if there is such a place."""

    def __init__(self) -> None:
        self._number = 0
        self._last_digit_time = 0.0
        # Whether the last digit extended the one before it.
        self.extended_last_digit = False

    def take(self, key: Key, most: int) -> int | None:
        """Return the index, from 0, of the place typed so far, or None if the key names no place up to `most`."""
        digit = key.digit
        if digit is None:
            self._number = 0
            return None
        now = time.monotonic()
        extended = digit
        if now - self._last_digit_time < _SECONDS_BETWEEN_DIGITS:
            extended += self._number * 10
        self._last_digit_time = now
        self.extended_last_digit = digit < extended <= most
        if 0 < extended <= most:
            self._number = extended
        else:
            # A 0 by itself is the tenth.
            self._number = digit or 10
        if self._number > most:
            return None
        return self._number - 1


@lru_cache(maxsize=4096)
class Tag(NamedTuple):
    """The keys that name a combatant: the letters of its kind, and its copy number if it has one."""

    letters: str
    number: str

    def __str__(self) -> str:
        return "".join(map(key_label, self.letters)) + self.number


def _nth_letters(index: int) -> str:
    """Return an item of the series a, b … t, ua, ub … yz, za, zb …"""
    pair_count = len(_PAIR_LETTERS) * len(ascii_lowercase)
    laps, index = divmod(index, len(_SINGLE_LETTERS) + pair_count)
    prefix = "z" * laps
    if index < len(_SINGLE_LETTERS):
        return prefix + _SINGLE_LETTERS[index]
    first, second = divmod(index - len(_SINGLE_LETTERS), len(ascii_lowercase))
    return prefix + _PAIR_LETTERS[first] + ascii_lowercase[second]


@lru_cache(maxsize=8)
def _tags_for(names: tuple[str, ...]) -> list[Tag]:
    # By the stem of a name, or by the id of a combatant that needs letters of its own.
    letters: dict[str | int, str] = {}
    # Used as an ordered set.
    tags: dict[Tag, None] = {}
    for who, name in enumerate(names):
        stem, number = name_parts(name)
        if stem not in letters:
            letters[stem] = _nth_letters(len(letters))
        tag = Tag(letters[stem], number)
        if tag in tags:
            # A newcomer may have the name that another began with.
            letters[who] = _nth_letters(len(letters))
            tag = Tag(letters[who], number)
        tags[tag] = None
    return list(tags)


def tags_of(state: State) -> list[Tag]:
    """Return the tags by id. They come from the roster, which only grows, and from the names that the scenario gave."""
    names = [sheet.name for sheet in state.scenario.combatant]
    newcomers = state.roster[len(names) :]
    names += [combatant.name for combatant in newcomers]
    return _tags_for(tuple(names))


class TagEntry:
    """Collects the keys of a tag while it is typed."""

    def __init__(self) -> None:
        self._letters = ""
        self._number = ""

    def __str__(self) -> str:
        return self._letters + self._number

    @property
    def is_whole(self) -> bool:
        """Whether all the letters have been typed. Digits may still follow."""
        letters = self._letters.lstrip("z")
        if not letters:
            return False
        return len(letters) > 1 or letters[0] not in _PAIR_LETTERS

    def may_go_on(self, state: State) -> bool:
        """Tell whether another key could still make this into someone's tag."""
        if not self.is_whole:
            return True
        numbers = [tag.number for tag in tags_of(state) if tag.letters == self._letters]
        return any(number != self._number and number.startswith(self._number) for number in numbers)

    def take(self, key: Key, state: State) -> bool:
        """Add a key to the tag. Return False if it cannot be part of the tag."""
        if not self.is_whole and len(key.name) == 1 and key.name.lower() in ascii_lowercase:
            self._letters += key.name.lower()
            return True
        if key.digit is not None and any(tag.letters == self._letters and tag.number for tag in tags_of(state)):
            self._number += key.name
            return True
        return False

    def found(self, state: State) -> list[int]:
        """Return the ids that the tag names, in the order of play.

        With no number it names all the copies that still stand, or all the copies if none does.
        """
        tags = tags_of(state)
        copies = [combatant for combatant in numbered_combatants(state) if tags[combatant.id].letters == self._letters]
        if not self._number:
            standing = [copy for copy in copies if copy.standing]
            return [copy.id for copy in standing or copies]
        exact = [copy.id for copy in copies if tags[copy.id].number == self._number]
        if not exact and self._number == "1":
            # The first of a kind has no number if the others joined later.
            return [copy.id for copy in copies if not tags[copy.id].number]
        return exact
