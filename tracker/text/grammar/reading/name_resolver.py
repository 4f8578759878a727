"""Reading a name: exact, in another case, by its ordinal, by its start or by one of its words."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from tracker.errors import Malformed
from tracker.fight.kinds import MAX_NAME
from tracker.fight.spelling import normalise, plain, squash, suggestion
from tracker.text.grammar.cursor import Cursor
from tracker.text.grammar.vocabulary.name_index import Fit, Names
from tracker.text.grammar.vocabulary.small_words import ARTICLES, NUMBER_SIGNS, ordinal
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated

T = TypeVar("T")
# With no spaces, “Guard 1 2” and “Guard 1 -2” would both be Guard 12.
_NUMBER_APART = re.compile(r"[0-9] [0-9]| [+-] ?[0-9]")


class Match(NamedTuple, Generic[T]):
    length: int
    found: list[T]
    fit: Fit


@lru_cache(maxsize=1024)
def _with_copy_number(typed: str) -> tuple[list[str], ...]:
    """The words as they are, and with an ordinal or «№2» as the number at the end."""
    words = [normalise(word) for word in plain(re.sub("[#№]", " # ", typed)).split()]
    ways = [words]
    if len(words) > 2 and words[-2] in NUMBER_SIGNS:
        ways.append([*words[:-2], words[-1]])
    for word, others in ((words[0], words[1:]), (words[-1], words[:-1])) if len(words) > 1 else ():
        number = ordinal(word)
        if number:
            ways.append([*others, str(number)])
    return tuple(" ".join(way).split() for way in ways)


class NameCursor(Cursor):
    # While it reads who acts: «Анну атакует Пёс» is not Anna's attack.
    only_nominative = False

    def _spans(self, through_keywords: bool, letters: int = 2 * MAX_NAME, ahead: int = 0) -> Iterator[tuple[int, str]]:
        """What the next name could be, longest first."""
        first = self.peek(ahead)
        if first is not None and first.is_quoted:
            yield 1, first.text
        if first is None or first.is_quoted:
            return
        ends: list[int] = []
        while (token := self.peek(ahead + len(ends))) and not token.is_quoted:
            if token.end - first.start > 2 * MAX_NAME:
                break
            if not through_keywords and (token.is_mark or self.at_stop(ahead + len(ends))):
                break
            letters = letters - sum(map(str.isalnum, squash(token.text)))
            if letters < 0 and ends:
                break
            ends.append(token.end)
        for length in range(len(ends), 0, -1):
            if through_keywords and self.full_stop and self.peek(ahead + length) is None:
                yield length, self.line[first.start :]
            yield length, self.line[first.start : ends[length - 1]]

    def _exact(self, names: Names[T], ahead: int = 0) -> Match[T] | None:
        for length, typed in self._spans(through_keywords=True, letters=names.longest, ahead=ahead):
            # Spaces do not count in a name, but “Guard 1 2” before dice is not Guard 12.
            found = names.exactly(typed, same_numbers=self.stops_at_dice)
            if found and _NUMBER_APART.search(plain(typed)):
                found = [thing for thing in found if names.is_spelled(thing, typed)]
            if found:
                return Match(length, found, Fit.WHOLE)
        return None

    def exact(self, names: Names[T], longer_than: int = 0) -> list[T]:
        self.expect_names(names.shown.values)
        match = self._exact(names)
        if match is None or match.length <= longer_than:
            return []
        self.place += match.length
        return match.found

    def match(
        self, names: Names[T], ahead: int = 0, preferred: Collection[T] = (), plural: bool = False
    ) -> Match[T] | None:
        """The longest run of whole words that names something, in any case. It takes nothing."""
        exact = None if plural else self._exact(names, ahead)
        first = self.peek(ahead)
        if first is None or first.is_quoted or first.is_mark:
            return exact
        most = 1
        while most < names.most_words + 2 and (token := self.peek(ahead + most)):
            if token.is_mark or token.is_quoted or self.at_signed(ahead + most):
                break
            most += 1
        for length in range(most, exact.length if exact else 0, -1):
            typed = self.line[first.start : self.tokens[self.place + ahead + length - 1].end]
            for words in _with_copy_number(typed):
                fits = names.declined(words, plural, self.only_nominative)
                # A keyword may stand inside a name, but it neither begins nor ends a part of one.
                if Fit.PART in fits and (self.at_stop(ahead) or self._ends_in_keyword(ahead, length)):
                    del fits[Fit.PART]
                if fits:
                    best = min(fits, key=lambda fit: (not any(thing in preferred for thing in fits[fit]), fit))
                    return Match(length, fits[best], best)
        return exact

    def _ends_in_keyword(self, ahead: int, length: int) -> bool:
        return self.at_stop(ahead + length - 1) and not self.at_number(ahead + length - 1)

    def _article(self, names: Names[T], ahead: int = 0) -> bool:
        """“a” is Anna, unless a name follows it."""
        if self.word(ahead) not in ARTICLES or self._exact(names, ahead):
            return False
        own = self.match(names, ahead)
        following = self.match(names, ahead + 1)
        return following is not None and not (own and own.length > following.length)

    def at_name(self, names: Names[T], ahead: int = 0) -> bool:
        """Whole words of a name come next, and not only the start of one."""
        return self._article(names, ahead) or self.match(names, ahead) is not None

    def at_start_of(self, names: Names[T]) -> bool:
        return self.at_name(names) or self._begun(names) is not None

    def named(self, names: Names[T], preferred: Collection[T] = ()) -> Match[T] | None:
        """Takes whole words of a name, if they come next."""
        self.expect_names(names.shown.values)
        self.place += self._article(names)
        match = self.match(names, preferred=preferred)
        self.place += match.length if match else 0
        return match

    def _begun(self, names: Names[T]) -> Match[T] | None:
        spans = [span for span in self._spans(through_keywords=False) if not _NUMBER_APART.search(plain(span[1]))]
        for search in (names.starting, names.with_word):
            for length, typed in spans:
                found = search(typed)
                if found:
                    return Match(length, found, Fit.PART)
        return None

    def candidates(self, names: Names[T], what: str, preferred: Collection[T] = ()) -> list[T]:
        """The longest exact name, or else all that the longest run of words may mean."""
        self.expect_names(names.shown.values)
        self.place += self._article(names)
        match = self.match(names, preferred=preferred)
        if match is None or match != self._exact(names):
            begun = self._begun(names)
            if begun and match and begun.length == match.length and match.fit == Fit.WHOLE:
                # «Пса» is a form of «Пёс» and the start of «Псарь».
                match = match._replace(found=list(dict.fromkeys([*match.found, *begun.found])))
            elif begun and not (match and match.length > begun.length):
                match = begun
        if match is None:
            raise self._no_name(names, what)
        first = self.tokens[self.place]
        self.place += match.length
        if len(match.found) > 1 and self.at_number() and not self.at_signed() and self._are_copies(names, match.found):
            raise self.unknown(names, self.line[first.start : self.tokens[self.place].end], what)
        return match.found

    def _no_name(self, names: Names[T], what: str) -> Malformed:
        spans = list(self._spans(through_keywords=False))
        if not spans:
            return self.lacks(what)
        # An article or an ordinal is not the word at fault by itself.
        is_small = len(spans) > 1 and (self.word() in ARTICLES or ordinal(self.word()))
        return self.unknown(names, spans[-2 if is_small else -1][1], what)

    @staticmethod
    def _are_copies(names: Names[T], found: list[T]) -> bool:
        return all(names.shown[thing][-1].isdigit() for thing in found)

    @staticmethod
    def unknown(names: Names[T], typed: str, what: str) -> Malformed:
        hint = translated(suggestion(typed, names.shown.values(), most=12))
        return Malformed(
            _("“{word}” is not {what} here. {hint}").format(word=typed[:80], what=what, hint=hint), "unknown-name"
        )

    def name(self, names: Names[T], what: str, preferred: Collection[T] = ()) -> T:
        return names.only(self.candidates(names, what, preferred), preferred)
