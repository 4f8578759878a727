"""Copies spoken of together: “three Guards”, «трое охранников»."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tracker.fight.spelling import name_parts
from tracker.messages import noun
from tracker.text.language.i18n import _, language
from tracker.text.language.word_forms import decline, gender_of, is_russian, readings

_FEWEST = 3
_ENGLISH = ("three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COLLECTIVE = ("трое", "четверо", "пятеро", "шестеро", "семеро", "восемь", "девять", "десять")
_CARDINAL = ("три", "четыре", "пять", "шесть", "семь", "восемь", "девять", "десять")
_GENITIVE = ("трёх", "четырёх", "пяти", "шести", "семи", "восьми", "девяти", "десяти")


def _numeral(words: tuple[str, ...], count: int) -> str:
    if count - _FEWEST < len(words):
        return words[count - _FEWEST]
    return str(count)


def in_words(count: int) -> str:
    """Two or more things, which in Russian must not be feminine."""
    if count < _FEWEST:
        return _("two")
    return _numeral(_CARDINAL if language() == "ru" else _ENGLISH, count)


def _of_many(word: str) -> str | None:
    known = [each for each in readings(word) if each.is_known] if is_russian(word) else []
    form = known[0].inflect({"plur", "gent"}) if known else None
    return form and str(form.word)


def _in_russian(stem: str, count: int) -> str | None:
    """With a nominative and a genitive, which are all that a crowd is asked for."""
    words = [_of_many(word) for word in stem.lower().split()]
    if not all(words) or count > 20:
        return None
    many = " ".join(map(str, words))
    name = f"{_numeral(_COLLECTIVE, count)} {many}"
    if gender_of(stem, True) == "feminine":
        name = f"{_numeral(_CARDINAL, count)} {decline(stem, 'gent', True).lower() if count < 5 else many}"
    return noun(name, (name, *[f"{_numeral(_GENITIVE, count)} {many}"] * 5), "thing", "plural")


def _in_english(stem: str, count: int) -> str | None:
    if re.fullmatch(r"[A-Za-z]{3,}man", stem) and stem.lower() not in ("shaman", "talisman", "caiman", "german"):
        return f"{_numeral(_ENGLISH, count)} {stem.removesuffix('man')}men"
    is_regular = re.fullmatch(r"[A-Za-z-]+( [a-z-]+)?", stem) and not stem.lower().endswith((*"sxyfh", "man"))
    if not is_regular:
        return None
    return f"{_numeral(_ENGLISH, count)} {stem}s"


def crowded(names: Iterable[str]) -> list[str]:
    """Three or more copies become one item, where the first of them stood."""
    alike = defaultdict(list)
    for name in names:
        alike[name_parts(name)[0]].append(name)
    spoken: list[str] = []
    for stem, copies in alike.items():
        count = len(copies)
        if count < _FEWEST:
            spoken += copies if len(set(copies)) == count else [f"{copies[0]} ×{count}"]
        else:
            spoken.append((_in_russian if language() == "ru" else _in_english)(stem, count) or f"{stem} ×{count}")
    return spoken
