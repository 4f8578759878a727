"""Tell how surely a word is a name: in any form, as a pet name, with a typo, or by its kind."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from tracker.text.grammar.vocabulary.small_words import ARTICLES, ordinal
from tracker.text.language.word_forms import forms_of_word, shared_start
from tracker.text.reader.words import PREPOSITIONS, Word, cues_in, is_typo, word_set, words_of

Key = TypeVar("Key", int, str)

# How surely a word names someone or something.
EXACT = 1.0
NEAR = 0.85
OF_ITS_KIND = 0.7
BY_ROLE = 0.55
_DIMINUTIVE = re.compile("(?:[иое]к|[ое]?чк|[ео]ньк|[уюы]шк|ишк|ищ|[уюа][хшг]|ш|к|чик|ин|ул|ец)[а-я]{0,3}|s?[iy]e?")
_WEAK_VOWELS = str.maketrans("оеяэ", "аиии")
# Only so many words of the notes are taken to describe someone.
_LOOKS_READ = 6

# These are never short for a name: “the” is not Theo.
SMALL_WORDS = PREPOSITIONS | ARTICLES | word_set("war out can are all any and you she own way did too now our")


class _NameWord(NamedTuple):
    """One word of a name, and how much of the name it stands for."""

    text: str
    forms: frozenset[str]
    share: float


@lru_cache(maxsize=4096)
def _name_words(name: str) -> tuple[_NameWord, ...]:
    words = [word for word in words_of(name) if word.text.isalpha() or "'" in word.text]
    words = [word for word in words if word.text not in PREPOSITIONS | ARTICLES and not ordinal(word.text)]
    found = []
    for word in words:
        share = 1.0
        if len(words) > 1:
            is_lesser = "ADJF" in word.lexeme.tags or (word.text.isascii() and bool(word.cues))
            share = 0.6 if is_lesser else 0.9
        found.append(_NameWord(word.text, forms_of_word(word.text) | forms_of_word(word.text, plural=True), share))
    return tuple(found)


@lru_cache(maxsize=1024)
def _looks_in(notes: str) -> tuple[_NameWord, ...]:
    """List the words of the first sentence that may describe someone, in their dictionary forms."""
    looks: list[_NameWord] = []
    words = words_of(re.split("[.;:\n]", notes)[0])
    main_words = [word for word in words if word.text.isalpha() and word.text not in SMALL_WORDS]
    for word in main_words[:_LOOKS_READ]:
        is_english = word.text.isascii()
        is_look = len(word.text) > 2 and (is_english or word.lexeme.tags & {"NOUN", "ADJF", "PRTF"})
        if is_look and not word.is_in_phrase and word.cues <= {"prop"} and "Apro" not in word.lexeme.tags:
            lemmas = sorted(word.lexeme.lemmas)
            looks += [found._replace(share=BY_ROLE) for lemma in lemmas for found in _name_words(lemma)]
    return tuple(looks)


@lru_cache(maxsize=4096)
def kinds_of(name: str) -> frozenset[str]:
    """Return the kinds that a name's own words give: a «Волкодав» is a dog."""
    kinds = frozenset(cue for cue in cues_in(words_of(name.replace("-", " "))) if cue.startswith("kind:"))
    return kinds | {"kind:marksman"} if "kind:sniper" in kinds else kinds


def is_plain_name(word: Word) -> bool:
    """Tell whether a word is surely a name, and no verb that is only spelt like one."""
    surest = max([0, *word.people.values(), *word.things.values(), *word.zones.values()])
    return surest > NEAR and not word.verb


def _is_of_another_kind(word: Word, name: _NameWord) -> bool:
    """Tell whether both are known, and as different things. Then it does not matter that they are spelt alike."""
    kinds = kinds_of(name.text)
    word_kinds = {cue for cue in word.cues if cue.startswith("kind:")}
    return bool(kinds and word_kinds) and kinds.isdisjoint(word_kinds)


def _may_begin_wrongly(word: Word) -> bool:
    """Tell whether a word is unknown, and long enough to be a name even with a wrong first letter."""
    is_long = len(word.text) > (7 if word.text.isascii() else 5)
    return is_long and not word.cues and (word.lexeme.is_strange or word.text.isascii())


@lru_cache(maxsize=4096)
def _as_heard(text: str) -> str:
    """Drop what a writer by ear gets wrong: the first letter, weak vowels and doubled letters."""
    return re.sub(r"(.)\1", r"\1", text[1:].translate(_WEAK_VOWELS))


def _name_sureness(word: Word, name: _NameWord, is_deed: bool) -> float:
    """Say how surely a word is this word of a name. A verb may name only what `is_deed`: «оглушаю» is «оглушение»."""
    lexeme = word.lexeme
    if name.text in lexeme.lemmas:
        return EXACT
    if _is_of_another_kind(word, name) or word.text in SMALL_WORDS or lexeme.tags & {"CONJ", "PRCL", "NPRO", "Apro"}:
        return 0
    if word.text in name.forms:
        return EXACT
    if name.text in word.cues:
        # A short name, such as «Саша».
        return NEAR
    shared = max(shared_start(lemma, name.text) for lemma in lexeme.lemmas)
    if _may_begin_wrongly(word) and _as_heard(word.text) in map(_as_heard, name.forms):
        return NEAR
    if not shared:
        return 0
    if lexeme.verb and not lexeme.is_strange and "Name" not in lexeme.any_tags:
        root = re.sub("(?:[ае]ние|ка|[оа]г|[аяь])$", "", name.text)
        return NEAR if is_deed and shared >= max(4, len(root)) else 0
    is_unknown = lexeme.is_strange or (word.text.isascii() and not word.cues and not word.is_in_phrase)
    if is_unknown and any(is_typo(word.text, form) for form in name.forms):
        return NEAR
    if shared < 3:
        return 0
    if shared >= len(name.text) - 1 and _DIMINUTIVE.fullmatch(word.text[shared:].removesuffix("'s")):
        return NEAR
    is_pet_name = not is_deed and ("Name" in lexeme.any_tags or lexeme.is_strange)
    is_clipped = is_unknown and shared == len(word.text)
    has_same_root = shared >= max(5, len(name.text) - 3) or (lexeme.is_strange and shared >= 4)
    return OF_ITS_KIND if is_pet_name or is_clipped or has_same_root else 0


class Names(Generic[Key]):
    """The names of some people, things or zones."""

    def __init__(self, are_deeds: bool = False) -> None:
        self._are_deeds = are_deeds
        self._by_word: dict[_NameWord, set[Key]] = defaultdict(set)
        self._by_kind: dict[str, dict[Key, float]] = defaultdict(dict)

    def add(self, key: Key, names: Iterable[str], roles: Iterable[str] = (), never: Set[str] = frozenset()) -> None:
        """`roles` are the kinds that it has by what it is, whatever it is called. It has none of the kinds `never`."""
        for kind in set(roles) - never:
            self._by_kind[kind].setdefault(key, BY_ROLE)
        for name in names:
            for name_word in _name_words(name):
                self._by_word[name_word].add(key)
            for kind in kinds_of(name) - never:
                self._by_kind[kind][key] = OF_ITS_KIND

    def add_looks(self, key: Key, notes: str) -> None:
        """Let the words that open someone's notes name that one too: «одноглазый», “bald”."""
        for name_word in _looks_in(notes):
            self._by_word[name_word].add(key)

    def named_by(self, word: Word) -> dict[Key, float]:
        found: dict[Key, float] = {}
        for cue in word.cues & self._by_kind.keys():
            for key, sureness in self._by_kind[cue].items():
                found[key] = max(found.get(key, 0), sureness)
        initials = {text[0] for text in (*word.lexeme.lemmas, *word.cues)}
        is_any_initial = _may_begin_wrongly(word)
        for name_word, keys in self._by_word.items():
            if name_word.text[0] not in initials and not is_any_initial:
                continue
            sureness = _name_sureness(word, name_word, self._are_deeds) * name_word.share
            if sureness:
                found.update((key, max(found.get(key, 0), sureness)) for key in keys)
        return found
