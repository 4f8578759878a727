"""Replace secret names in the GM's own text, however they are written, with what the players call their bearers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.fight.spelling import is_cyrillic, plain
from tracker.text.language.i18n import _
from tracker.text.language.name_usage import with_preposition
from tracker.text.language.word_forms import CASES, Case, decline, infinitives
from tracker.text.players.copy_numbers import stem_and_number
from tracker.text.players.name_words import (
    TextWord,
    comparison_key,
    gives_name_away,
    is_form,
    keys_of,
    spells_name,
    split_words,
)
from tracker.text.players.ordinary_words import ARTICLES, PREPOSITIONS
from tracker.text.render.spans import capital

_GAP_BEFORE_NUMBER = re.compile(r"[\s\-‐–_#№]{0,3}")
_SOMEONE = dict(zip(CASES, ("кто-то", "кого-то", "кому-то", "кого-то", "кем-то", "ком-то"), strict=True))
_SOMEWHERE_FORMS = ("некое место", "некоего места", "некоему месту", "некое место", "неким местом", "некоем месте")
_SOMEWHERE = dict(zip(CASES, _SOMEWHERE_FORMS, strict=True))
# The word that follows chooses between «с» and «со».
_SHORT_PREPOSITIONS = {"со": "с", "ко": "к", "во": "в", "об": "о", "с": "с", "о": "о"}
# The case that a preposition most likely asks for.
_CASE_AFTER: dict[str, Case] = {
    **dict.fromkeys(("в", "на", "за", "про", "через"), "accs"),
    **dict.fromkeys(("о", "об", "при"), "loct"),
    **dict.fromkeys(("к", "по"), "datv"),
}


class NameEntry(NamedTuple):
    """One name that a combatant has or had."""

    name: str
    forms: tuple[str, ...]
    # What the players call the combatant. None while it is hidden.
    label: str | None
    is_secret: bool


@dataclass(eq=False)
class _Family:
    """All the combatants whose names differ only in the copy number: “Guard”, “Guard 2”."""

    stem: str
    forms: tuple[str, ...] = ()
    copies: dict[int | None, NameEntry] = field(default_factory=dict)
    # Whether at least one of them goes by its real name.
    is_public: bool = False

    @property
    def label(self) -> str | None:
        """What the players read for the name with no number. None unless the copies' labels have one stem."""
        labels = {copy.label for copy in self.copies.values() if copy.label}
        if len(labels) != 1:
            labels = {stem_and_number(label)[0] for label in labels}
        return labels.pop() if len(labels) == 1 else None

    def spellings(self) -> list[list[TextWord]]:
        """List the words of the stem and of each written form, without a leading article."""
        spellings = []
        for form in dict.fromkeys((self.stem, *self.forms)):
            words = split_words(form)
            if len(words) > 1 and words[0].key in ARTICLES:
                words = words[1:]
            if words:
                spellings.append(words)
        return spellings


def _group_into_families(name_entries: Iterable[NameEntry]) -> dict[str, _Family]:
    """Group the names by stem, in `plain` spelling."""
    families: dict[str, _Family] = {}
    for entry in name_entries:
        stem, number = stem_and_number(entry.name)
        key = plain(stem)
        if key not in families:
            families[key] = _Family(stem)
        family = families[key]
        if entry.forms and plain(entry.forms[0]) in (key, plain(entry.name)):
            family.forms = tuple(stem_and_number(form)[0] for form in entry.forms)
        if number not in family.copies or not entry.is_secret:
            family.copies[number] = entry
        if not entry.is_secret:
            family.is_public = True
    return families


class _Match(NamedTuple):
    """A name, or one revealing word of a name, found in a text."""

    # How many words it takes up.
    length: int
    family: _Family
    # The part of the name that was found, in the nominative.
    name: str


class NameMask:
    """Call it on a text to replace each secret name with its label or “someone”, and to renumber copies."""

    def __init__(self, name_entries: Iterable[NameEntry], is_for_zones: bool = False) -> None:
        """A mask for zones says “somewhere”, and leaves a public name whole: “crypt door”, when “crypt” is hidden."""
        self._is_for_zones = is_for_zones
        self._someone = _("somewhere") if is_for_zones else _("someone")
        self._cache: dict[tuple[str, bool], str] = {}
        families = _group_into_families(name_entries)
        everyone = [copy for family in families.values() for copy in family.copies.values()]
        # Whether there is nothing to replace.
        self.is_empty = all(entry.label == entry.name for entry in everyone)
        # Whole names, and single words of longer secret names. Both go by first letter, which no ending changes.
        self._whole_names: dict[str, list[tuple[list[TextWord], _Family]]] = defaultdict(list)
        self._name_parts: dict[str, list[tuple[int, list[TextWord], _Family]]] = defaultdict(list)
        # Names made of signs, or in a script with no spaces between its words. They are replaced as substrings.
        self._literal_names: list[NameEntry] = []
        self._public_words: set[str] = set()
        if not self.is_empty:
            label_stems = {stem_and_number(entry.label)[0] for entry in everyone if entry.label}
            self._index_secret_names(families.values())
            self._index_public_names(families, label_stems)

    def __call__(self, text: str) -> str:
        return self._mask(text, is_label=False)

    def label(self, name: str) -> str:
        """Mask the name of a combatant who is in sight.

        “Rat King” gives away no hidden rats, but “Sniper's dog” does give away its owner.
        """
        return self._mask(name, is_label=True)

    def _index_secret_names(self, families: Iterable[_Family]) -> None:
        for family in families:
            if family.is_public:
                continue
            if not re.search("[a-zа-я0-9]", plain(family.stem)):
                self._literal_names += family.copies.values()
            for words in family.spellings():
                self._whole_names[words[0].key[:1]].append((words, family))
                if len(words) > 1:
                    for index, word in enumerate(words):
                        self._name_parts[word.key[:1]].append((index, words, family))

    def _index_public_names(self, families: dict[str, _Family], label_stems: set[str]) -> None:
        """Index what players are shown anyway. That is no secret, unless it holds a whole secret name."""
        shown_stems = [stem for stem in sorted(label_stems) if self.label(stem) == stem]
        self._public_words = {word.key for stem in label_stems for word in split_words(self.label(stem))}
        public = [family for family in families.values() if family.is_public]
        if not self._is_for_zones:
            public = [family for family in public if self.label(family.stem) == family.stem]
        public += [_Family(stem, is_public=True) for stem in shown_stems if plain(stem) not in families]
        for family in public:
            for words in family.spellings():
                self._whole_names[words[0].key[:1]].append((words, family))

    def _mask(self, text: str, is_label: bool) -> str:
        if self.is_empty:
            return text
        if (text, is_label) not in self._cache:
            masked = self._replace_names(text, is_label)
            for entry in self._literal_names:
                masked = masked.replace(entry.name, entry.label or self._someone)
            self._cache[text, is_label] = masked
        return self._cache[text, is_label]

    def _replace_names(self, text: str, is_label: bool) -> str:
        words = split_words(text)
        pieces: list[str] = []
        # The pieces stand for the text up to this character.
        done = 0
        index = 0
        while index < len(words):
            match = self._match_at(text, words, index, is_label)
            if match is None:
                index += 1
                continue
            first = index
            index += match.length
            start = words[first].start
            typed = text[start : words[index - 1].end]
            copy = _copy_numbered_at(text, words, index, match.family)
            if copy is None:
                label = match.family.label
                is_unchanged = match.family.is_public
            else:
                index += 1
                label = copy.label
                is_unchanged = copy.label == copy.name
            if is_unchanged:
                continue
            if copy and label and not copy.is_secret:
                replacement = _renumbered(typed, label)
            else:
                if label is not None and self._holds_a_secret(label):
                    label = None
                previous = _word_just_before(text, words, first)
                replacement = self._substitute(label, typed, match, previous)
                if previous and previous.start >= done:
                    start, replacement = _absorb_previous_word(previous, start, replacement, label)
                if _is_capitalised_sentence_start(text, start):
                    replacement = capital(replacement)
            gap = text[done:start]
            # A name in another order is found a word at a time, and must be replaced only once.
            is_repeat = bool(pieces) and gap.isspace() and plain(pieces[-1]) == plain(replacement)
            if not is_repeat:
                pieces += [gap, replacement]
            done = words[index - 1].end
        return "".join(pieces) + text[done:]

    def _match_at(self, text: str, words: Sequence[TextWord], index: int, is_label: bool) -> _Match | None:
        match = self._match_whole_name(text, words, index) or self._match_part(words[index])
        if match is None or (is_label and _is_own_name(text, words, index, match)):
            return None
        return match

    def _holds_a_secret(self, label: str) -> bool:
        words = split_words(label)
        return any(self._match_at(label, words, index, is_label=True) for index in range(len(words)))

    def _match_whole_name(self, text: str, words: Sequence[TextWord], index: int) -> _Match | None:
        """Find the longest name that begins here. A tie goes to the exact spelling, and then to the public name."""
        best = None
        best_rank = None
        for name, family in self._whole_names.get(words[index].key[:1], ()):
            typed = words[index : index + len(name)]
            if not spells_name(text, typed, name):
                continue
            rank = (len(name), keys_of(typed) == keys_of(name), family.is_public)
            if best_rank is None or rank > best_rank:
                best = _Match(len(name), family, family.stem)
                best_rank = rank
        return best

    def _match_part(self, typed: TextWord) -> _Match | None:
        """Find a longer secret name that this one word gives away."""
        for index, name, family in self._name_parts.get(typed.key[:1], ()):
            word = name[index]
            if word.key not in self._public_words and is_form(typed, word.key) and gives_name_away(name, index, typed):
                return _Match(1, family, word.text)
        return None

    def _substitute(self, label: str | None, typed: str, match: _Match, previous: TextWord | None) -> str:
        """Put the label, or “someone”, in the number or the case in which the secret name was typed."""
        if is_cyrillic(typed):
            case = _case_of(typed, match, previous.key if previous else "", not self._is_for_zones)
            if label is None and self._is_for_zones:
                return _SOMEWHERE[case]
            if label is None:
                return _SOMEONE[case]
            return decline(label, case, animate=True)
        substitute = label or self._someone
        is_plural = label is not None and plain(typed) == f"{plain(match.name)}s" and label[-1].isalpha()
        if is_plural:
            return substitute + "s"
        return substitute


def _renumbered(typed: str, label: str) -> str:
    """Give a public name, as it was typed, the copy number that the players know."""
    number = stem_and_number(label)[1]
    return f"{typed} {number or ''}".rstrip()


def _word_just_before(text: str, words: Sequence[TextWord], index: int) -> TextWord | None:
    """Return the previous word, if only spaces stand between the two."""
    if index and text[words[index - 1].end : words[index].start].isspace():
        return words[index - 1]
    return None


def _absorb_previous_word(previous: TextWord, start: int, replacement: str, label: str | None) -> tuple[int, str]:
    """Drop an article or respell a preposition that no longer fits. Return the new start and replacement."""
    takes_no_article = label is None or plain(label).partition(" ")[0] in ARTICLES
    if previous.key in ARTICLES and takes_no_article:
        return previous.start, replacement
    if previous.key in _SHORT_PREPOSITIONS:
        return previous.start, with_preposition(_SHORT_PREPOSITIONS[previous.key], replacement)
    return start, replacement


def _is_capitalised_sentence_start(text: str, start: int) -> bool:
    # At the start of the text the slice is empty, and that counts too.
    return text[start].isupper() and text[:start].rstrip(' "«“—')[-1:] in ".!?"


def _copy_numbered_at(text: str, words: Sequence[TextWord], index: int, family: _Family) -> NameEntry | None:
    """Return the copy whose number is the word at this index, just after its name."""
    if index == len(words):
        return None
    number = words[index]
    if not number.key.isdecimal() or len(number.key) > 4:
        return None
    if not _GAP_BEFORE_NUMBER.fullmatch(text, words[index - 1].end, number.start):
        return None
    return family.copies.get(int(number.key))


def _is_own_name(label: str, words: Sequence[TextWord], index: int, match: _Match) -> bool:
    """Say whether a name found within a label is that label itself, or only its bearer's kind or surname."""
    if match.family.is_public or plain(stem_and_number(label)[0]) == plain(match.name):
        return True
    start = words[index].start
    end = words[index + match.length - 1].end
    names_owner = label[end : end + 1] in ("'", "’") or (index > 0 and words[index - 1].key in PREPOSITIONS)
    is_shared = len(match.family.copies) > 1 or match.name != match.family.stem
    return is_shared and not names_owner and plain(label[start:end]) == plain(match.name)


def _case_of(typed: str, match: _Match, previous: str, is_animate: bool) -> Case:
    """Guess the case in which a name was typed. Where several fit, the previous word decides."""
    key = comparison_key(typed)
    forms = match.family.forms
    cases = [case for case in CASES if plain(decline(match.name, case, is_animate, None, forms)) == key] or ["nomn"]
    expected = _CASE_AFTER.get(previous)
    if expected == "accs" and expected not in cases and not is_animate:
        # «в часовне» says where, and «в часовню» where to.
        expected = "loct"
    if expected is None and infinitives(previous):
        expected = "accs"
    if expected in cases and (cases[0] != "nomn" or previous in _CASE_AFTER):
        return expected
    return cases[0]
