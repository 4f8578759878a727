"""Speak of copies together: “three Guards”, «трое охранников»."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tracker.fight.spelling import name_parts
from tracker.messages import noun
from tracker.text.language.i18n import _, language
from tracker.text.language.word_forms import decline, gender_of, is_russian, nominative_readings

_SMALLEST_CROWD = 3
# The numerals from `_SMALLEST_CROWD` up to ten.
_ENGLISH = ("three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COLLECTIVE = ("трое", "четверо", "пятеро", "шестеро", "семеро", "восемь", "девять", "десять")
_CARDINAL = ("три", "четыре", "пять", "шесть", "семь", "восемь", "девять", "десять")
_GENITIVE = ("трёх", "четырёх", "пяти", "шести", "семи", "восьми", "девяти", "десяти")


def _numeral(words: tuple[str, ...], count: int) -> str:
    if count - _SMALLEST_CROWD < len(words):
        return words[count - _SMALLEST_CROWD]
    return str(count)


def count_in_words(count: int) -> str:
    """Write a count of two or more as a word. In Russian the things counted must not be feminine."""
    if count < _SMALLEST_CROWD:
        return _("two")
    return _numeral(_CARDINAL if language() == "ru" else _ENGLISH, count)


def _genitive_plural(word: str) -> str | None:
    if not is_russian(word):
        return None
    known = [parse for parse in nominative_readings(word) if parse.is_known]
    if not known:
        return None
    form = known[0].inflect({"plur", "gent"})
    return str(form.word) if form else None


def _russian_crowd(stem: str, count: int) -> str | None:
    """Name a crowd, with a nominative and a genitive. No sentence asks for it in another case."""
    words = [_genitive_plural(word) for word in stem.lower().split()]
    if not all(words) or count > 20:
        return None
    plural = " ".join(map(str, words))
    if gender_of(stem, True) != "feminine":
        name = f"{_numeral(_COLLECTIVE, count)} {plural}"
    elif count < 5:
        name = f"{_numeral(_CARDINAL, count)} {decline(stem, 'gent', True).lower()}"
    else:
        name = f"{_numeral(_CARDINAL, count)} {plural}"
    genitive = f"{_numeral(_GENITIVE, count)} {plural}"
    forms = (name, genitive, genitive, genitive, genitive, genitive)
    return noun(name, forms, "thing", "plural")


def _english_crowd(stem: str, count: int) -> str | None:
    """Name a crowd, or return None if the plural is not certain."""
    if re.fullmatch(r"[A-Za-z]{3,}man", stem) and stem.lower() not in ("shaman", "talisman", "caiman", "german"):
        return f"{_numeral(_ENGLISH, count)} {stem.removesuffix('man')}men"
    is_regular = re.fullmatch(r"[A-Za-z-]+( [a-z-]+)?", stem) and not stem.lower().endswith((*"sxyfh", "man"))
    if not is_regular:
        return None
    return f"{_numeral(_ENGLISH, count)} {stem}s"


def group_copies(names: Iterable[str]) -> list[str]:
    """Replace three or more copies with one item, where the first of them stood."""
    copies_by_stem = defaultdict(list)
    for name in names:
        copies_by_stem[name_parts(name)[0]].append(name)
    name_crowd = _russian_crowd if language() == "ru" else _english_crowd
    items: list[str] = []
    for stem, copies in copies_by_stem.items():
        count = len(copies)
        if count >= _SMALLEST_CROWD:
            items.append(name_crowd(stem, count) or f"{stem} ×{count}")
        elif len(set(copies)) == count:
            items += copies
        else:
            items.append(f"{copies[0]} ×{count}")
    return items
