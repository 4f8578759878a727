"""Tell which of a volley's attacks some words speak of: “the first two”, “all but the last”."""

from collections.abc import Sequence
from itertools import pairwise

from tracker.dice import Called
from tracker.text.grammar.vocabulary.small_words import NUMBERS, ordinal
from tracker.text.reader.words import Word, cues_in

_BEFORE_PLACE = ("от", "против", "against", "attack", "attacks", "#", "№")


def _ordinal(word: Word) -> int | None:
    return next(filter(None, map(ordinal, sorted(word.lexeme.lemmas))), None)


def _count(word: Word) -> int | None:
    if word.die or _ordinal(word):
        return None
    if word.lexeme.lemmas & {"couple", "пара", "оба", "both"}:
        return 2
    return word.count or next(filter(None, map(NUMBERS.get, word.lexeme.lemmas)), None)


def _place(word: Word, attacks: int) -> int | None:
    if "last" in word.cues:
        return attacks
    if "last-but-one" in word.cues:
        return attacks - 1
    return _ordinal(word) or word.copy_number


def says_which(words: Sequence[Word]) -> bool:
    # With two attacks, even “last but one” has a place.
    return any(_place(word, attacks=2) or word.cues & {"rest", "following"} for word in words)


def mark_attack_numbers(words: Sequence[Word], attacks: int) -> None:
    """Take back the dice that are none: a count in “the first 2”, and the attacks' numbers in «от 1 и 3»."""
    lists_places = False
    for previous, word in pairwise(words):
        if word.is_link:
            continue
        number = word.die.number if word.die else _count(word) or 0
        is_small = 0 < number <= attacks
        is_beside = word.start - previous.end <= 1
        may_be_several = previous.text.isascii() or "plur" in previous.lexeme.tags
        opens_count = _ordinal(previous) == 1 or previous.cues & {"last", "following"}
        follows_place = previous.text in _BEFORE_PLACE or (lists_places and word.start - previous.end <= 2)
        lists_places = is_small and follows_place and word.text.isdecimal()
        if lists_places:
            word.copy_number = number
            word.die = None
        elif previous.cues & {"rest", "both"} and word.text.isdecimal():
            # In “all 5 6 7” the first number is a die, unless it is that of the attacks.
            if word.count and word.count != attacks:
                word.die = Called(word.count)
                word.count = None
        elif is_small and is_beside and may_be_several and (opens_count or previous.cues & {"rest", "both"}):
            word.count = number
            word.die = None


def count_in(words: Sequence[Word]) -> int | None:
    return next(filter(None, map(_count, words)), None)


def places_in(words: Sequence[Word], attacks: int) -> list[int]:
    """List the attacks that the words name, counting from 0. One may lie past the last attack."""
    for cut, word in enumerate(words):
        if "except" in word.cues or (word.text == "but" and "rest" in cues_in(words[:cut])):
            excepted = places_in(words[cut + 1 :], attacks)
            if excepted:
                return [place for place in range(attacks) if place not in excepted]
    places: list[int] = []
    for word in words:
        number = _place(word, attacks)
        if number is None:
            continue
        if places and word.previous in ("по", "до", "to", "through"):
            places += range(places[-1] + 1, number - 1)
        places.append(number - 1)
    count = count_in(words) or 1
    if len(places) == 1 and count > 1:
        start = max(0, min(places[0], attacks - count))
        return list(range(start, start + count))
    return list(dict.fromkeys(places))
