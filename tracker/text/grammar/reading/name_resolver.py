"""Read a name: exact, in another grammatical case, by its ordinal, by its start or by one of its words."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import TypeVar

from tracker.errors import Malformed
from tracker.fight.spelling import nearest, normalise, plain, suggestion
from tracker.text.grammar.reading.exact_names import NameMatch, find_exact_name, has_number_apart, name_spans
from tracker.text.grammar.reading.stops import Stops
from tracker.text.grammar.reading.tokenizer import Token
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.vocabulary.name_index import Fit, NameIndex
from tracker.text.grammar.vocabulary.small_words import ARTICLES, NUMBER_SIGNS, ordinal
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated

T = TypeVar("T")
_ZONE_WORDS = ("zone", "зона", "зоны", "зоне", "зону")


def unknown_name(index: NameIndex[T], typed: str, what: str) -> Malformed:
    """Return the error for a name that is not in the index, with a suggestion."""
    hint = translated(suggestion(typed, index.offered(), most=12))
    reason = _("“{word}” is not {what} here. {hint}").format(word=typed[:80], what=what, hint=hint)
    return Malformed(reason, "unknown-name")


def resembles_place(places: NameIndex[str], token: Token) -> bool:
    """Whether an unquoted word is so like a known place that it is taken for that, and not for a new name."""
    if token.is_quoted:
        return False
    typed = token.text
    return bool(places.starting_with(typed) or places.with_word(typed) or nearest(typed, places.shown))


@lru_cache(maxsize=1024)
def _readings(typed: str) -> tuple[list[str], ...]:
    """Return the words as they are, and again with an ordinal or «№2» turned into a copy's number at the end."""
    words = [normalise(word) for word in plain(re.sub("[#№]", " # ", typed)).split()]
    readings = [words]
    if len(words) > 2 and words[-2] in NUMBER_SIGNS:
        readings.append([*words[:-2], words[-1]])
    if len(words) > 1:
        for word, others in ((words[0], words[1:]), (words[-1], words[:-1])):
            number = ordinal(word)
            if number:
                readings.append([*others, str(number)])
    # Normalising may have emptied a word, or split it in two.
    return tuple(" ".join(reading).split() for reading in readings)


def _best_fit(fits: dict[Fit, list[T]], preferred: Collection[T]) -> Fit:
    """Return the closest fit that has a preferred thing, or else the closest of all."""
    with_preferred = [fit for fit, things in fits.items() if any(thing in preferred for thing in things)]
    return min(with_preferred or fits)


class NameResolver:
    """Matches the next tokens against an index of names. Only the methods named `take…` move the position.

    `what` names the kind of thing in an error. Things that are `preferred` win where a name is ambiguous.
    """

    def __init__(self, tokens: Tokens, stops: Stops) -> None:
        self._tokens = tokens
        self._stops = stops
        # Set while reading who acts, since «Анну атакует Пёс» is not Anna's attack.
        self.only_nominative = False

    def zone_word_length(self, zones: NameIndex[str], ahead: int = 0) -> int:
        """Return 1 if the word for a zone comes before a zone's name, as in «в зону склад», and otherwise 0."""
        if self._tokens.word(ahead) not in _ZONE_WORDS or self.at(zones, ahead):
            return 0
        name = self._tokens.peek(ahead + 1)
        return int(name is not None and (name.is_quoted or self.at(zones, ahead + 1)))

    def find_exact(self, index: NameIndex[T], ahead: int = 0) -> NameMatch[T] | None:
        return find_exact_name(self._tokens, index, ahead, self._stops.includes_dice)

    def find(
        self, index: NameIndex[T], ahead: int = 0, preferred: Collection[T] = (), plural: bool = False
    ) -> NameMatch[T] | None:
        """Find the longest run of whole words that names something, in any grammatical case."""
        tokens = self._tokens
        exact = None if plural else self.find_exact(index, ahead)
        first = tokens.peek(ahead)
        if first is None or first.is_quoted or first.is_mark:
            return exact
        start = tokens.position + ahead
        exact_length = exact.length if exact else 0
        for length in range(self._longest_run(index, ahead), exact_length, -1):
            for words in _readings(tokens.source_between(start, start + length)):
                fits = index.fitting(words, plural, self.only_nominative)
                # A keyword may stand inside a name, but it neither begins nor ends a part of one.
                if Fit.PART in fits and (self._stops.at(ahead) or self._is_keyword(ahead + length - 1)):
                    del fits[Fit.PART]
                if fits:
                    best = _best_fit(fits, preferred)
                    return NameMatch(length, fits[best], best)
        return exact

    def _longest_run(self, index: NameIndex[T], ahead: int) -> int:
        """Count the next words that could be one name. Two more than the longest name are allowed, for «№ 2»."""
        length = 1
        while length < index.most_words + 2 and (token := self._tokens.peek(ahead + length)):
            if token.is_mark or token.is_quoted or self._tokens.at_signed_number(ahead + length):
                break
            length += 1
        return length

    def _is_keyword(self, ahead: int) -> bool:
        return self._stops.at(ahead) and not self._tokens.at_number(ahead)

    def _find_abbreviated(self, index: NameIndex[T]) -> NameMatch[T] | None:
        """Find the names that begin with the next words, or else those that have them further on."""
        spans = name_spans(self._tokens, is_stop=self._stops.at)
        usable = [(length, typed) for length, typed in spans if not has_number_apart(typed)]
        for search in (index.starting_with, index.with_word):
            for length, typed in usable:
                found = search(typed)
                if found:
                    return NameMatch(length, found, Fit.PART)
        return None

    def article_length(self, index: NameIndex[T], ahead: int = 0) -> int:
        """Return 1 if an article stands before a name, or else 0. With no name after it, “a” may be Anna."""
        if self._tokens.word(ahead) not in ARTICLES or self.find_exact(index, ahead):
            return 0
        with_article = self.find(index, ahead)
        without_article = self.find(index, ahead + 1)
        if without_article is None or (with_article and with_article.length > without_article.length):
            return 0
        return 1

    def at(self, index: NameIndex[T], ahead: int = 0) -> bool:
        """Whether whole words of a name come next. The first letters of a word are not enough."""
        return self.article_length(index, ahead) > 0 or self.find(index, ahead) is not None

    def at_start(self, index: NameIndex[T]) -> bool:
        """Whether a name comes next, even if only its first letters."""
        return self.at(index) or self._find_abbreviated(index) is not None

    def starts_after_next(self, index: NameIndex[T]) -> bool:
        """Whether a name, or its first letters, comes after the next token."""
        return self.at(index, 1) or bool(index.starting_with(self._tokens.bare(1)))

    def take_whole_words(self, index: NameIndex[T]) -> NameMatch[T] | None:
        """Take whole words of a name, if they come next."""
        self._tokens.expect_names(index.offered)
        self._tokens.skip(self.article_length(index))
        match = self.find(index)
        if match:
            self._tokens.skip(match.length)
        return match

    def take_candidates(self, index: NameIndex[T], what: str, preferred: Collection[T] = ()) -> list[T]:
        """Take a name, and return all that it may mean. It is an error if that is nothing."""
        tokens = self._tokens
        tokens.expect_names(index.offered)
        tokens.skip(self.article_length(index))
        match = self._find_best(index, preferred)
        if match is None:
            raise self._no_name_error(index, what)
        start = tokens.position
        tokens.skip(match.length)
        is_ambiguous_before_number = len(match.found) > 1 and tokens.at_number() and not tokens.at_signed_number()
        if is_ambiguous_before_number and all(index.shown[thing][-1].isdigit() for thing in match.found):
            # They are numbered copies, and none has this number.
            raise unknown_name(index, tokens.source_between(start, tokens.position + 1), what)
        return match.found

    def take_one(self, index: NameIndex[T], what: str, preferred: Collection[T] = ()) -> T:
        """Take a name that must mean exactly one thing."""
        return index.choose_one(self.take_candidates(index, what, preferred), preferred)

    def _find_best(self, index: NameIndex[T], preferred: Collection[T]) -> NameMatch[T] | None:
        """Find the longest exact name, or else all that the longest run of words may mean."""
        match = self.find(index, preferred=preferred)
        if match is not None and match == self.find_exact(index):
            return match
        abbreviated = self._find_abbreviated(index)
        if abbreviated is None:
            return match
        if match is None:
            return abbreviated
        if match.length == abbreviated.length and match.fit == Fit.WHOLE:
            # «Пса» is a form of «Пёс» and the start of «Псарь».
            return match._replace(found=list(dict.fromkeys([*match.found, *abbreviated.found])))
        return match if match.length > abbreviated.length else abbreviated

    def _no_name_error(self, index: NameIndex[T], what: str) -> Malformed:
        tokens = self._tokens
        longest_first = [typed for _length, typed in name_spans(tokens, is_stop=self._stops.at)]
        if not longest_first:
            return tokens.missing(what)
        # An article or an ordinal is not at fault by itself, so the word after it is shown too.
        if len(longest_first) > 1 and (tokens.word() in ARTICLES or ordinal(tokens.word())):
            return unknown_name(index, longest_first[-2], what)
        return unknown_name(index, longest_first[-1], what)
