"""Comparing words as people type them, and keeping what they type harmless."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

from tracker.messages import Message

Word = TypeVar("Word", bound=str)

_ROOT = 4
_MOST_CHOICES = 60
_SAME = str.maketrans({"ё": "е", "−": "-", "–": "-", "—": "-", "\u200b": None, "\ufeff": None})
_CYRILLIC = re.compile("[а-я]", re.IGNORECASE)
# Control codes, lone surrogates, line separators and the marks that reverse the text after them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\u202a-\u202e\u2066-\u2069]")


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """The form in which two names are the same: no case, no ё, no stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_SAME).split())


@lru_cache(maxsize=8192)
def normalise(text: str) -> str:
    """As `plain`, with `-` and `_` read as spaces: the form in which keys and keywords are compared."""
    return " ".join(plain(text).replace("-", " ").replace("_", " ").split()) or plain(text)


@lru_cache(maxsize=8192)
def squash(text: str) -> str:
    """As `normalise`, with no spaces at all, so that `guard2` is `Guard 2`."""
    return normalise(text).replace(" ", "")


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: " " if found.group().isspace() else "\ufffd", text)


def is_cyrillic(text: str) -> bool:
    return _CYRILLIC.search(text) is not None


def nearest(word: str, known: Iterable[str]) -> str | None:
    """A slip of the fingers, or a word of the same root. Letters shared by chance make no likeness."""
    from difflib import SequenceMatcher, get_close_matches

    typed = normalise(word)[:80]
    spelled = {normalise(candidate): candidate for candidate in known}
    # Comparing is slow, and this runs at every key of a half-typed word.
    akin = [each for each in spelled if each[:1] == typed[:1] or each[1:3] in typed or each[-3:] == typed[-3:]]
    for close in get_close_matches(typed, akin, n=5, cutoff=0.6):
        # In a short word one slip is a large part of it.
        least = 0.75 if close[:1] != typed[:1] else 0.6 if len(typed) <= 5 or close[:3] == typed[:3] else 0.7
        if SequenceMatcher(None, close, typed).ratio() >= least:
            return spelled[close]
    same_root = (each for each in spelled if len(typed) >= _ROOT and each[:_ROOT] == typed[:_ROOT])
    return spelled.get(min(same_root, key=len, default=""))


def _did_you_mean(word: str) -> str:
    return Message("Did you mean “{word}”?", word=word)


def suggestion(word: str, known: Iterable[str], most: int = _MOST_CHOICES) -> str:
    """A sentence naming the nearest valid word, or the valid ones if none is near."""
    known = list(known)
    near = nearest(word, known)
    if near:
        return _did_you_mean(near)
    choices = [candidate for candidate in known if is_cyrillic(candidate) == is_cyrillic(word)] or known
    if not choices:
        return Message("There are none to choose from.")
    return Message("Choose from: {words}.", words=listed(choices, most))


def name_parts(name: str) -> tuple[str, str]:
    """What its copies share, and its copy number, if it has one."""
    stem, _gap, number = name.rpartition(" ")
    if stem and number.isascii() and number.isdigit():
        return (stem, number)
    return (name, "")


def listed(words: list[str], most: int = 12) -> str:
    return ", ".join(words[:most]) + (", …" if len(words) > most else "")


class Lexicon(Generic[Word]):
    """A set of keywords, each with its other spellings. The first Russian one is its twin."""

    def __init__(self, spellings: Mapping[Word, str]) -> None:
        self._spellings: dict[Word, list[str]] = {
            word: [word, *filter(None, others.split(", "))] for word, others in spellings.items()
        }
        self._meanings = {normalise(form): word for word, forms in self._spellings.items() for form in forms}

    def __iter__(self) -> Iterator[Word]:
        return iter(self._spellings)

    def get(self, typed: str) -> Word | None:
        return self._meanings.get(normalise(typed))

    def forms(self, word: Word | None = None) -> list[str]:
        """Every spelling of one word, or of all."""
        return [form for each, forms in self._spellings.items() if word in (None, each) for form in forms]

    def twin(self, word: Word) -> str:
        return next(filter(is_cyrillic, self._spellings[word]), word)

    def suggest(self, typed: str) -> str:
        """Any spelling may be the nearest, but the one offered is the usual one in the writer's alphabet."""
        near = nearest(typed, self._meanings)
        words = list(self) if near is None else [self._meanings[near]]
        spelled = [self.twin(word) if is_cyrillic(typed) else word for word in words]
        if near is None:
            return suggestion(typed, spelled)
        return _did_you_mean(spelled[0])
