"""The one mask on the GM's own words. It finds names however they are written, and gives what players call them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from tracker.fight.spelling import is_cyrillic, plain
from tracker.text.language.i18n import _
from tracker.text.language.name_usage import with_preposition
from tracker.text.language.word_forms import CASES, Case, decline, infinitives, is_form_of, is_qualifier, is_russian
from tracker.text.players.copy_numbers import stem_and_number
from tracker.text.players.ordinary_words import ARTICLES, COMMON, PREPOSITIONS, SMALL
from tracker.text.render.spans import capital

# Stress marks, soft hyphens and zero-width characters do not part a word.
_UNSEEN = "\u0300-\u036f\u00ad\u200b-\u200d\ufeff"
_WORD = re.compile(rf"[^\W\d_](?:[^\W\d_]|[{_UNSEEN}])*|\d+")
_WITHIN_NAME = re.compile(r"[\s\-‐–_.,'’\"«»“”()#№]{0,3}")
_BEFORE_NUMBER = re.compile(r"[\s\-‐–_#№]{0,3}")
_POSSESSIVE = "(?:ов|ев|ин)(?:[аоыу]|ой|ым|ом|ых|ыми|ого|ому)?"
_SOMEONE = dict(zip(CASES, ("кто-то", "кого-то", "кому-то", "кого-то", "кем-то", "ком-то"), strict=True))
# The word that follows chooses between «с» and «со».
_SHORT_PREPOSITIONS = {"со": "с", "ко": "к", "во": "в", "об": "о", "с": "с", "о": "о"}
_CASE_AFTER: dict[str, Case] = {
    **dict.fromkeys(("в", "на", "за", "про", "через"), "accs"),
    **dict.fromkeys(("о", "об", "при"), "loct"),
    **dict.fromkeys(("к", "по"), "datv"),
}


class Naming(NamedTuple):
    """One name that a combatant has or had."""

    name: str
    forms: tuple[str, ...]
    # What players call it. None, while it is hidden.
    label: str | None
    is_secret: bool


class _Word(NamedTuple):
    text: str
    key: str
    start: int
    end: int
    is_hyphened: bool


def _key(text: str) -> str:
    return plain(re.sub(f"[{_UNSEEN}]", "", unicodedata.normalize("NFC", text)))


def _words(text: str) -> list[_Word]:
    return [
        _Word(found[0], _key(found[0]), *found.span(), text[found.start() - 1 : found.start()] == "-")
        for found in _WORD.finditer(text)
    ]


def _is_form(typed: _Word, word: str) -> bool:
    if typed.key in SMALL and typed.key != word and typed.text.islower():
        return False
    if is_form_of(typed.key, word) or (len(word) > 2 and is_form_of(typed.key, word, plural=True)):
        return True
    is_capital = typed.text[0].isupper() and is_russian(word) and len(word) > 3
    return is_capital and re.fullmatch(word.rstrip("аяйь") + _POSSESSIVE, typed.key) is not None


@dataclass(eq=False)
class _Family:
    """All who share a name but for their numbers."""

    stem: str
    forms: tuple[str, ...] = ()
    copies: dict[int | None, Naming] = field(default_factory=dict)
    is_public: bool = False

    @property
    def label(self) -> str | None:
        """For the name with no number."""
        labels = {each.label for each in self.copies.values() if each.label}
        stems = labels if len(labels) == 1 else {stem_and_number(label)[0] for label in labels}
        return stems.pop() if len(stems) == 1 else None

    def spellings(self) -> list[list[_Word]]:
        spelled = (_words(each) for each in dict.fromkeys((self.stem, *self.forms)))
        return [words[len(words) > 1 and words[0].key in ARTICLES :] for words in spelled if words]


class _Found(NamedTuple):
    # How many words it takes up.
    length: int
    family: _Family
    # The part of the name that was found, in the nominative.
    name: str


class NameMask:
    def __init__(self, namings: Iterable[Naming]) -> None:
        self._someone = _("someone")
        self._masked: dict[tuple[str, bool], str] = {}
        families: dict[str, _Family] = {}
        for naming in namings:
            stem, number = stem_and_number(naming.name)
            family = families.get(plain(stem)) or families.setdefault(plain(stem), _Family(stem))
            if naming.forms and plain(naming.forms[0]) in (plain(stem), plain(naming.name)):
                family.forms = tuple(stem_and_number(form)[0] for form in naming.forms)
            if number not in family.copies or not naming.is_secret:
                family.copies[number] = naming
            family.is_public |= not naming.is_secret
        everyone = [each for family in families.values() for each in family.copies.values()]
        self.is_empty = all(each.label == each.name for each in everyone)
        # By first letter, which no ending changes.
        self._names: dict[str, list[tuple[list[_Word], _Family]]] = defaultdict(list)
        self._parts: dict[str, list[tuple[int, list[_Word], _Family]]] = defaultdict(list)
        self._literal: list[Naming] = []
        self._public_words: set[str] = set()
        if not self.is_empty:
            self._index(families, {stem_and_number(each.label)[0] for each in everyone if each.label})

    def _index(self, families: dict[str, _Family], labels: set[str]) -> None:
        for family in families.values():
            if family.is_public:
                continue
            if not re.search("[a-zа-я0-9]", plain(family.stem)):
                # Signs, or a script with no spaces between its words.
                self._literal += family.copies.values()
            for words in family.spellings():
                self._names[words[0].key[:1]].append((words, family))
                for place, word in enumerate(words if len(words) > 1 else ()):
                    self._parts[word.key[:1]].append((place, words, family))
        # What players are shown anyway is no secret, unless it holds a whole secret name.
        shown = [stem for stem in sorted(labels) if self.label(stem) == stem]
        self._public_words = {word.key for stem in labels for word in _words(self.label(stem))}
        public = [family for family in families.values() if family.is_public and self.label(family.stem) == family.stem]
        for family in (*public, *(_Family(stem, is_public=True) for stem in shown if plain(stem) not in families)):
            for words in family.spellings():
                self._names[words[0].key[:1]].append((words, family))

    def __call__(self, text: str) -> str:
        return self._mask(text, is_label=False)

    def label(self, name: str) -> str:
        """The name of one who is in sight. “Rat King” gives away no hidden rats, but “Sniper's dog” does its owner."""
        return self._mask(name, is_label=True)

    def _mask(self, text: str, is_label: bool) -> str:
        if self.is_empty:
            return text
        if (text, is_label) not in self._masked:
            masked = self._rewritten(text, is_label)
            for each in self._literal:
                masked = masked.replace(each.name, each.label or self._someone)
            self._masked[text, is_label] = masked
        return self._masked[text, is_label]

    def _rewritten(self, text: str, is_label: bool) -> str:
        words = _words(text)
        place = 0
        done = 0
        pieces = list[str]()
        while place < len(words):
            found = self._found(text, words, place, is_label)
            if found is None:
                place += 1
                continue
            first = place
            place = place + found.length
            family = found.family
            typed = text[words[first].start : words[place - 1].end]
            copy = _copy_named(text, words, place, family)
            place += copy is not None
            if copy.label == copy.name if copy else family.is_public:
                continue
            start = words[first].start
            label = copy.label if copy else family.label
            if copy and label and not copy.is_secret:
                new = f"{typed} {stem_and_number(label)[1] or ''}".rstrip()
            else:
                label = None if label is None or self._holds_a_secret(label) else label
                before = words[first - 1] if first and text[words[first - 1].end : start].isspace() else None
                new = self._stand_in(label, typed, found, before)
                has_no_article = label is None or plain(label).partition(" ")[0] in ARTICLES
                if before and before.key in ARTICLES and has_no_article and before.start >= done:
                    start = before.start
                elif before and before.key in _SHORT_PREPOSITIONS and before.start >= done:
                    start = before.start
                    new = with_preposition(_SHORT_PREPOSITIONS[before.key], new)
                if text[start].isupper() and text[:start].rstrip(' "«“—')[-1:] in ".!?":
                    new = capital(new)
            # A name in another order is found a word at a time.
            if not (pieces and text[done:start].isspace() and plain(pieces[-1]) == plain(new)):
                pieces += [text[done:start], new]
            done = words[place - 1].end
        return "".join(pieces) + text[done:]

    def _found(self, text: str, words: Sequence[_Word], place: int, is_label: bool) -> _Found | None:
        found = self._whole(text, words, place) or self._part(words[place])
        if found is None or (is_label and _is_own_name(text, words, place, found)):
            return None
        return found

    def _holds_a_secret(self, label: str) -> bool:
        words = _words(label)
        return any(self._found(label, words, place, is_label=True) for place in range(len(words)))

    def _whole(self, text: str, words: Sequence[_Word], place: int) -> _Found | None:
        """The longest name that begins here. Of two as long, the one spelled just so, and then the public one."""
        best: tuple[tuple[int, bool, bool], _Found] | None = None
        for name, family in self._names.get(words[place].key[:1], ()):
            typed = words[place : place + len(name)]
            if len(typed) < len(name) or not all(_is_form(*pair) for pair in zip(typed, _keys(name), strict=True)):
                continue
            if not all(_WITHIN_NAME.fullmatch(text, one.end, two.start) for one, two in pairwise(typed)):
                continue
            is_small = len(name) == 1 and typed[0].key in SMALL and typed[0].text.islower()
            rank = len(name), _keys(typed) == _keys(name), family.is_public
            if not is_small and (best is None or rank > best[0]):
                best = rank, _Found(len(name), family, family.stem)
        return best and best[1]

    def _part(self, typed: _Word) -> _Found | None:
        for place, name, family in self._parts.get(typed.key[:1], ()):
            word = name[place]
            if word.key not in self._public_words and _is_form(typed, word.key) and _is_telling(name, place, typed):
                return _Found(1, family, word.text)
        return None

    def _stand_in(self, label: str | None, typed: str, found: _Found, before: _Word | None) -> str:
        if not is_cyrillic(typed):
            is_plural = label is not None and plain(typed) == f"{plain(found.name)}s" and label[-1].isalpha()
            return (label or self._someone) + "s" * is_plural
        case = _case_of(typed, found, before.key if before else "")
        if label is None:
            return _SOMEONE[case]
        return decline(label, case, animate=True)


def _keys(words: Iterable[_Word]) -> list[str]:
    return [word.key for word in words]


def _copy_named(text: str, words: Sequence[_Word], place: int, family: _Family) -> Naming | None:
    """The copy whose number stands at this place."""
    if place == len(words) or not words[place].key.isdecimal() or len(words[place].key) > 4:
        return None
    is_joined = _BEFORE_NUMBER.fullmatch(text, words[place - 1].end, words[place].start)
    if not is_joined:
        return None
    return family.copies.get(int(words[place].key))


def _is_own_name(text: str, words: Sequence[_Word], place: int, found: _Found) -> bool:
    """Whether a name found within a label is that label, or only its bearer's kind or surname."""
    end = words[place + found.length - 1].end
    if found.family.is_public or plain(stem_and_number(text)[0]) == plain(found.name):
        return True
    is_owner = text[end : end + 1] in ("'", "’") or (place > 0 and words[place - 1].key in PREPOSITIONS)
    is_shared = len(found.family.copies) > 1 or found.name != found.family.stem
    return is_shared and not is_owner and plain(text[words[place].start : end]) == plain(found.name)


def _is_telling(name: Sequence[_Word], place: int, typed: _Word) -> bool:
    """Whether one word of a longer name gives it away: “Voss” of Doctor Voss, but not “fire” of Fire Elemental."""
    word = name[place]
    is_capital = typed.text[0].isupper()
    if len(word.key) < 3 or word.key in SMALL:
        return False
    if _describes(name, place):
        # Past the first word, a capital marks a surname or a byname.
        return place > 0 and word.text[0].isupper() and is_capital
    is_head = all(_describes(name, later) for later in range(place + 1, len(name)))
    return word.key not in COMMON or (is_head and is_capital)


def _describes(name: Sequence[_Word], place: int) -> bool:
    """As “of the Marsh” does, and «старый» and «ворот» in «Старый страж ворот»."""
    word = name[place]
    if is_qualifier(word.key) or any(each.key in PREPOSITIONS for each in name[: place + 1]):
        return True
    is_plain = is_russian(word.key) and word.text.islower() and not word.is_hyphened
    return is_plain and not all(is_qualifier(each.key) for each in name[:place])


def _case_of(typed: str, found: _Found, before: str) -> Case:
    forms = found.family.forms
    cases = [case for case in CASES if plain(decline(found.name, case, True, None, forms)) == _key(typed)] or ["nomn"]
    likeliest = _CASE_AFTER.get(before) or ("accs" if infinitives(before) else None)
    if likeliest in cases and (cases[0] != "nomn" or before in _CASE_AFTER):
        return likeliest
    return cases[0]
