"""Find a thing by its name: exactly, in any grammatical case, by its start or by one of its words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property
from typing import Generic, TypeVar

from tracker.errors import Ambiguous
from tracker.fight.spelling import listed, normalise, plain, squash
from tracker.text.grammar.vocabulary.small_words import ARTICLES, LINKS
from tracker.text.language.i18n import _
from tracker.text.language.word_forms import is_form_of

T = TypeVar("T")


class Fit(IntEnum):
    """How much of a name was typed. A lower value is a closer fit."""

    WHOLE = 0
    # All but a copy's number: “Guard” for “Guard 2”.
    STEM = 1
    PART = 2


def _numbers_in(name: str) -> list[str]:
    return re.findall("[0-9]+", plain(name))


def _unique(things: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(things))


class NameIndex(Generic[T]):
    """Things that can be named, each by one or more spellings."""

    def __init__(
        self,
        spellings: Iterable[tuple[str, T]],
        forms: Iterable[tuple[str, T]] = (),
        nicknames: Iterable[tuple[str, T]] = (),
    ) -> None:
        """Index the spellings, and the `forms`, which are the grammatical cases that a sheet spells out."""
        self._forms = list(forms)
        self._spellings = list(spellings)
        self._nicknames = list(nicknames)
        if self._nicknames:
            # A name always means its own bearer, so that a line that the tracker wrote reads back the same.
            taken = {squash(spelling) for spelling, _thing in self._spellings}
            self._nicknames = [entry for entry in self._nicknames if squash(entry[0]) not in taken]
            self._spellings += self._nicknames
        # Each thing's first spelling, which is the one that users are shown.
        self.shown: dict[T, str] = {}
        self._by_squashed: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for spelling, thing in self._spellings:
            self.shown.setdefault(thing, spelling)
            self._by_squashed[squash(spelling)].append((spelling, thing))
        # The length of the longest name, squashed.
        self.longest = max(map(len, self._by_squashed), default=0)

    def offered(self) -> list[str]:
        """List what completion offers: each thing's shown name, and then the nicknames."""
        return [*self.shown.values(), *(nickname for nickname, _thing in self._nicknames)]

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[list[str], int, T, bool]]]:
        """Each word's names: all their words, this one's index, the thing, and whether the name is nominative."""
        index = defaultdict(list)
        for is_nominative, spellings in ((True, self._spellings), (False, self._forms)):
            for spelling, thing in spellings:
                words = normalise(spelling).split()
                for position, word in enumerate(words):
                    index[word].append((words, position, thing, is_nominative))
        return index

    @cached_property
    def most_words(self) -> int:
        """The number of words in the name that has the most."""
        return max((len(words) for entries in self._by_word.values() for words, *_rest in entries), default=0)

    @cached_property
    def _words_without_numbers(self) -> list[str]:
        return [word for word in self._by_word if not word.isdecimal()]

    def fitting(self, typed: list[str], plural: bool = False, only_nominative: bool = False) -> dict[Fit, list[T]]:
        """Return what these words name in any grammatical case, by how well it fits. A plural names copies."""

        def is_same(typed_word: str, word: str) -> bool:
            if only_nominative and not plural:
                return typed_word == word
            return is_form_of(typed_word, word, plural)

        if not typed or len(typed) > self.most_words:
            return {}
        # One typed word is looked up, and the others are checked around it.
        if typed[-1].isdecimal():
            # A copy's number narrows a thousand names to one.
            anchor = len(typed) - 1
            anchor_words = [typed[-1]]
        else:
            anchor = 0
            anchor_words = [word for word in self._words_without_numbers if is_same(typed[0], word)]
        has_small_end = any(word in LINKS or word in ARTICLES for word in (typed[0], typed[-1]))
        may_be_part = not has_small_end and not typed[0].isdecimal()
        fits: dict[Fit, dict[T, None]] = defaultdict(dict)
        for anchor_word in anchor_words:
            for words, position, thing, is_nominative in self._by_word.get(anchor_word, ()):
                start = position - anchor
                end = start + len(typed)
                if start < 0 or end > len(words) or (only_nominative and not is_nominative):
                    continue
                lacks_copy_number = end == len(words) - 1 and words[-1].isdecimal()
                if (plural and not lacks_copy_number) or not all(map(is_same, typed, words[start:end])):
                    continue
                if start == 0 and end == len(words):
                    fits[Fit.WHOLE][thing] = None
                elif start == 0 and lacks_copy_number:
                    fits[Fit.STEM][thing] = None
                elif may_be_part:
                    fits[Fit.PART][thing] = None
        return {fit: list(things) for fit, things in fits.items()}

    def is_spelled(self, thing: T, typed: str) -> bool:
        """Whether this is one of the thing's names, with the same spaces."""
        return any(named == thing and plain(name) == plain(typed) for name, named in self._by_squashed[squash(typed)])

    def exactly(self, typed: str, same_numbers: bool = False) -> list[T]:
        """Return what has this whole name. Spaces count only where they tell two names apart."""
        alike = self._by_squashed.get(squash(typed), [])
        if same_numbers:
            alike = [(spelling, thing) for spelling, thing in alike if _numbers_in(spelling) == _numbers_in(typed)]
        same = [thing for spelling, thing in alike if plain(spelling) == plain(typed)]
        return _unique(same or [thing for _spelling, thing in alike])

    def starting_with(self, typed: str) -> list[T]:
        start = squash(typed)
        if not start:
            return []
        return _unique(thing for name, thing in self._spellings if squash(name).startswith(start))

    def with_word(self, typed: str) -> list[T]:
        """Return what has this as a later word of its name: “Volkov” is enough for “Sergeant Volkov”."""
        word = f" {normalise(typed)} "
        return _unique(thing for name, thing in self._spellings if word in f"{normalise(name)} ")

    def choose_one(self, found: list[T], preferred: Iterable[T] = ()) -> T:
        """Return the only thing found, or the only preferred one. Raise Ambiguous if there are several."""
        found = [thing for thing in found if thing in preferred] or found
        # The library has English and Russian twins that are shown alike. The one whose key is the shown word wins.
        keys: set[object] = set(found)
        found = [thing for thing in found if self.shown[thing] == thing or self.shown[thing] not in keys]
        if len(found) > 1:
            names = listed([self.shown[thing] for thing in found], most=6)
            raise Ambiguous(_("That could be any of: {names}. Type more of the name.").format(names=names))
        return found[0]
