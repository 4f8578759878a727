"""Split a text into words, and judge whether a word belongs to a name. The name mask is built on this."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from tracker.fight.spelling import plain
from tracker.text.language.word_forms import is_form_of, is_qualifier, is_russian
from tracker.text.players.ordinary_words import COMMON, PREPOSITIONS, SMALL

# Stress marks, soft hyphens and zero-width characters do not split a word.
_INVISIBLE = "\u0300-\u036f\u00ad\u200b-\u200d\ufeff"
_WORD = re.compile(rf"[^\W\d_](?:[^\W\d_]|[{_INVISIBLE}])*|\d+")
_GAP_WITHIN_NAME = re.compile(r"[\s\-‐–_.,'’\"«»“”()#№]{0,3}")
_POSSESSIVE_ENDING = "(?:ов|ев|ин)(?:[аоыу]|ой|ым|ом|ых|ыми|ого|ому)?"


class TextWord(NamedTuple):
    """A word or a number, and where it stands in its text."""

    text: str
    # The spelling by which words are compared.
    key: str
    start: int
    end: int
    follows_hyphen: bool


def comparison_key(text: str) -> str:
    """Return the text in `plain` spelling, without invisible characters."""
    return plain(re.sub(f"[{_INVISIBLE}]", "", unicodedata.normalize("NFC", text)))


def split_words(text: str) -> list[TextWord]:
    words = []
    for match in _WORD.finditer(text):
        start, end = match.span()
        follows_hyphen = text[start - 1 : start] == "-"
        words.append(TextWord(match[0], comparison_key(match[0]), start, end, follows_hyphen))
    return words


def keys_of(words: Iterable[TextWord]) -> list[str]:
    return [word.key for word in words]


def is_form(typed: TextWord, key: str) -> bool:
    """Say whether a typed word is the word `key` in some case, in the plural, or as a Russian possessive."""
    if typed.key in SMALL and typed.key != key and typed.text.islower():
        return False
    if is_form_of(typed.key, key):
        return True
    if len(key) > 2 and is_form_of(typed.key, key, plural=True):
        return True
    may_be_possessive = typed.text[0].isupper() and is_russian(key) and len(key) > 3
    return may_be_possessive and re.fullmatch(key.rstrip("аяйь") + _POSSESSIVE_ENDING, typed.key) is not None


def spells_name(text: str, typed: Sequence[TextWord], name: Sequence[TextWord]) -> bool:
    """Say whether these words of the text are the whole name, each in any form."""
    if len(typed) < len(name):
        return False
    if not all(is_form(word, name_word.key) for word, name_word in zip(typed, name, strict=True)):
        return False
    if not all(_GAP_WITHIN_NAME.fullmatch(text, left.end, right.start) for left, right in pairwise(typed)):
        return False
    is_small_word = len(name) == 1 and typed[0].key in SMALL and typed[0].text.islower()
    return not is_small_word


def gives_name_away(name: Sequence[TextWord], index: int, typed: TextWord) -> bool:
    """Say whether one word of a longer name reveals it: “Voss” of Doctor Voss, but not “fire” of Fire Elemental."""
    word = name[index]
    is_capitalised = typed.text[0].isupper()
    if len(word.key) < 3 or word.key in SMALL:
        return False
    if _only_describes(name, index):
        # Past the first word, a capital marks a surname or a nickname.
        return index > 0 and word.text[0].isupper() and is_capitalised
    is_main_word = all(_only_describes(name, later) for later in range(index + 1, len(name)))
    return word.key not in COMMON or (is_main_word and is_capitalised)


def _only_describes(name: Sequence[TextWord], index: int) -> bool:
    """Say whether a word of a name is descriptive, like “of the Marsh”, or «старый» in «Старый страж ворот»."""
    word = name[index]
    if is_qualifier(word.key) or any(earlier.key in PREPOSITIONS for earlier in name[: index + 1]):
        return True
    is_lower_case_russian = is_russian(word.key) and word.text.islower() and not word.follows_hyphen
    return is_lower_case_russian and not all(is_qualifier(earlier.key) for earlier in name[:index])
