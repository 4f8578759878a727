"""Compare words as people type them, suggest near spellings, and make typed text safe to print."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

from tracker.messages import Message

Word = TypeVar("Word", bound=str)

# Words that begin with this many of the same letters are taken to have the same root.
_ROOT_LENGTH = 4
_MOST_CHOICES = 60
_EQUIVALENTS = str.maketrans({"ё": "е", "−": "-", "–": "-", "—": "-", "\u200b": None, "\ufeff": None})
_CYRILLIC = re.compile("[а-я]", re.IGNORECASE)
# Control codes, lone surrogates, line separators and the marks that reverse the text after them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\u202a-\u202e\u2066-\u2069]")


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """Return the form in which names are compared: no case, no ё, no stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_EQUIVALENTS).split())


@lru_cache(maxsize=8192)
def normalise(text: str) -> str:
    """Return the form in which keys and keywords are compared: as `plain`, with `-` and `_` read as spaces."""
    return " ".join(plain(text).replace("-", " ").replace("_", " ").split()) or plain(text)


@lru_cache(maxsize=8192)
def squash(text: str) -> str:
    """Return the `normalise` form with no spaces at all, so that `guard2` is `Guard 2`."""
    return normalise(text).replace(" ", "")


def printable(text: str) -> str:
    """Return the text with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: " " if found.group().isspace() else "\ufffd", text)


def is_cyrillic(text: str) -> bool:
    return _CYRILLIC.search(text) is not None


def nearest(word: str, known: Iterable[str]) -> str | None:
    """Find the known word that this is a typo of, or that has the same root. Letters shared by chance do not count."""
    from difflib import SequenceMatcher, get_close_matches

    typed = normalise(word)[:80]
    originals = {normalise(candidate): candidate for candidate in known}
    # Comparing is slow, and this runs at every key of a half-typed word.
    shortlist = [form for form in originals if form[:1] == typed[:1] or form[1:3] in typed or form[-3:] == typed[-3:]]
    for close in get_close_matches(typed, shortlist, n=5, cutoff=0.6):
        if SequenceMatcher(None, close, typed).ratio() >= _least_similarity(typed, close):
            return originals[close]
    same_root = []
    if len(typed) >= _ROOT_LENGTH:
        same_root = [form for form in originals if form[:_ROOT_LENGTH] == typed[:_ROOT_LENGTH]]
    return originals.get(min(same_root, key=len, default=""))


def _least_similarity(typed: str, candidate: str) -> float:
    """Return how alike two words must be for one to pass as a typo of the other."""
    if candidate[:1] != typed[:1]:
        return 0.75
    # In a short word one slip is a large part of it.
    if len(typed) <= 5 or candidate[:3] == typed[:3]:
        return 0.6
    return 0.7


def _did_you_mean(word: str) -> str:
    return Message("Did you mean “{word}”?", word=word)


def suggestion(word: str, known: Iterable[str], most: int = _MOST_CHOICES) -> str:
    """Return a sentence that names the nearest valid word, or lists the valid ones if none is near."""
    known = list(known)
    near = nearest(word, known)
    if near:
        return _did_you_mean(near)
    choices = [candidate for candidate in known if is_cyrillic(candidate) == is_cyrillic(word)] or known
    if not choices:
        return Message("There are none to choose from.")
    return Message("Choose from: {words}.", words=listed(choices, most))


def name_parts(name: str) -> tuple[str, str]:
    """Split “Guard 2” into the name that its copies share and the copy number, which may be empty."""
    stem, _gap, number = name.rpartition(" ")
    if stem and number.isascii() and number.isdigit():
        return stem, number
    return name, ""


def listed(words: list[str], most: int = 12) -> str:
    """Join words with commas, cutting a long list short."""
    text = ", ".join(words[:most])
    if len(words) > most:
        text += ", …"
    return text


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
        """Return the keyword that a typed word spells, if it spells one."""
        return self._meanings.get(normalise(typed))

    def forms(self, word: Word | None = None) -> list[str]:
        """List every spelling of one keyword, or of all."""
        if word is not None:
            return list(self._spellings.get(word, ()))
        return [form for forms in self._spellings.values() for form in forms]

    def twin(self, word: Word) -> str:
        """Return a keyword's first Russian spelling, or the keyword itself if it has none."""
        return next(filter(is_cyrillic, self._spellings[word]), word)

    def suggest(self, typed: str) -> str:
        """Return a sentence that offers the nearest keyword, in its usual spelling in the writer's alphabet."""
        near = nearest(typed, self._meanings)
        if near is None:
            return suggestion(typed, [self._in_alphabet_of(typed, word) for word in self])
        return _did_you_mean(self._in_alphabet_of(typed, self._meanings[near]))

    def _in_alphabet_of(self, typed: str, word: Word) -> str:
        return self.twin(word) if is_cyrillic(typed) else word
