"""Part a text into words, and find each word's dictionary forms and cues."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple

from tracker.dice import Called
from tracker.fight.spelling import plain
from tracker.text.grammar.vocabulary.small_words import ARTICLES, NUMBERS
from tracker.text.language.word_forms import is_russian, parses_of, shared_start

# The form of a Russian verb. “told” is the third person or the past, and “order” the imperative.
VerbForm = Literal["", "first", "told", "order", "infinitive", "gerund"]


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TOKEN = re.compile(
    r"\d*[dдк]20\b|[xх×]\d\b|\d[xх×](?!\w)|\d-(?:а?я|у?ю|[ыи]й)\b"
    r"|\d{1,9}(?:-?(?:го|му|ой|й|st|nd|rd|th)\b)?|[^\W\d_]+(?:['’][a-z]+)?|\S|\n",
    re.I,
)
_VERB_PREFIX = re.compile("подо?|пере|при|про|ра[зс]|ото?|об|по|за|на|вы|в[озс]?|до|со?|и[зс]|[уо]")
# Each ending, and what the dictionary form may have in its place.
_ENGLISH_ENDINGS = (
    ("'s", ""),
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ied", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
    ("ie", ""),
)
_LONGEST_WORD = 30
# A shorter word with one letter changed is more likely another word.
_SHORTEST_TYPO = 5
PREPOSITIONS = word_set(
    "в во на по к ко с со из от у за под над до для через при о об про между промеж возле около мимо at on "
    "onto in into to toward towards from with of for by behind under over through near past off"
)
_SKIPPED_IN_PHRASES = ARTICLES | {"-"}
FROM = word_set("из с со от через мимо from off through past across")
WITH = ("с", "со", "with")


class Lexeme(NamedTuple):
    """What the dictionary says of a word."""

    lemmas: frozenset[str]
    # The entries of the cue table that it matches.
    keys: frozenset[str]
    verb: VerbForm = ""
    # The tags of its likeliest reading, and those of any.
    tags: frozenset[str] = frozenset()
    any_tags: frozenset[str] = frozenset()
    # It is Russian and not in the dictionary: slang, a name or a typo.
    is_strange: bool = False


@dataclass(eq=False)
class Word:
    """One word, number or mark of a text, with all that has been found out about it."""

    text: str
    start: int
    end: int
    lexeme: Lexeme
    cues: frozenset[str] = frozenset()
    verb: VerbForm = ""
    # The word before it, articles aside.
    previous: str = ""
    # It is a later word of a phrase in the cue table.
    is_in_phrase: bool = False
    # How surely it names each combatant, each of the author's things and each zone, from 0 to 1.
    people: dict[int, float] = field(default_factory=dict)
    things: dict[str, float] = field(default_factory=dict)
    zones: dict[str, float] = field(default_factory=dict)
    # It says what the target carries, as in “the one with the shotgun”.
    describes: bool = False
    # A number is one of these: a copy's number, how many times or shots, or a die.
    copy_number: int | None = None
    count: int | None = None
    die: Called | None = None
    # In «Атака 2: 7, 20», the label's number. The label's words have it, and so do the dice right after them.
    label: int | None = None
    # The attacks of a volley that it names by their attacker or weapon, counting from 0.
    attacks: tuple[int, ...] = ()

    @property
    def is_mark(self) -> bool:
        return not self.text[-1].isalnum()

    @property
    def is_link(self) -> bool:
        """Whether it is a word such as “and” or “then”."""
        return not self.cues.isdisjoint(("and", "then"))

    @property
    def is_future(self) -> bool:
        return "futr" in self.lexeme.tags

    @property
    def is_name(self) -> bool:
        return bool(self.people or self.things or self.zones)


@cache
def _cue_table() -> dict[str, list[tuple[tuple[str, ...], str]]]:
    """Load the cue table. Each entry is kept under its first word, with its other words and its cue."""
    table = defaultdict(list)
    sections = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
    for section, cues in sections.items():
        for cue, entries in cues.items():
            name = f"kind:{cue}" if section == "kinds" else cue
            for entry in entries.split(","):
                first, *others = plain(entry).split()
                table[first].append((tuple(others), name))
    return table


def is_typo(typed: str, word: str) -> bool:
    """Tell whether one letter is wrong, missing or extra, or two are swapped. The first letter must be right."""
    same = shared_start(typed, word)
    if not same or max(len(typed), len(word)) < _SHORTEST_TYPO:
        return False
    left = typed[same:]
    right = word[same:]
    is_swap = left[:2] == right[:2][::-1] and left[2:] == right[2:]
    return is_swap or left[1:] in (right, right[1:]) or left == right[1:]


def _english_lemmas(text: str) -> set[str]:
    lemmas = {text}
    for ending, replacement in _ENGLISH_ENDINGS:
        stem = text.removesuffix(ending)
        # “axes” may be of “ax”, but “has” is not of “ha”.
        shortest = 2 if ending == "es" else 3
        if stem != text and len(stem + replacement) >= shortest:
            lemmas.add(stem + replacement)
            if ending in ("ed", "ing") and stem[-1] == stem[-2]:
                lemmas.add(stem[:-1])
    return lemmas


def _verb_form(tags: frozenset[str]) -> VerbForm:
    if "INFN" in tags:
        return "infinitive"
    if "GRND" in tags:
        return "gerund"
    if "VERB" not in tags:
        return ""
    if "impr" in tags and "excl" in tags:
        return "order"
    return "first" if "1per" in tags else "told"


@lru_cache(maxsize=128)
def _long_entries(initial: str) -> dict[str, str]:
    """Return the entries with this first letter that are long enough to be mistyped, each with its stem."""
    entries = (entry for entry in _cue_table() if entry.lstrip("-")[0] == initial and len(entry) >= _SHORTEST_TYPO)
    return {entry: re.sub(r"^-|(?:[аяиеу]ть(?:ся)?|[аяеь*])$", "", entry) for entry in entries}


def _mistyped_entries(text: str) -> list[str]:
    """List the entries that a word may be a typo of. In English only swapped letters count, with no dictionary."""
    entries = _long_entries(text[0])
    if text.isascii():
        # “Three” is no typo of “there”.
        swaps = (entry for entry in entries if sorted(entry) == sorted(text) and text not in NUMBERS)
        return [entry for entry in swaps if is_typo(text, entry)]
    return [
        entry
        for entry, stem in entries.items()
        if len(stem) >= _SHORTEST_TYPO and any(is_typo(text[: len(stem) + extra], stem) for extra in (-1, 0, 1))
    ]


@lru_cache(maxsize=8192)
def lexeme_of(text: str) -> Lexeme:
    if not text[0].isalpha() or len(text) > _LONGEST_WORD:
        return Lexeme(frozenset([text]), frozenset())
    keys = {f"{text[:length]}*" for length in range(3, len(text) + 1)}
    if not is_russian(text):
        lemmas = _english_lemmas(text)
        keys = (keys | lemmas) & _cue_table().keys()
        return Lexeme(frozenset(lemmas), frozenset(keys or _mistyped_entries(text)))
    parses = parses_of(text)
    likeliest = frozenset(parses[0].tag.grammemes)
    lemmas = {text}
    verb = _verb_form(likeliest)
    for parse in parses:
        lemma = plain(parse.normal_form)
        form = _verb_form(frozenset(parse.tag.grammemes))
        # «Раненый» is no deed, and «три» no order to rub.
        if parse.tag.POS in ("PRTF", "PRTS") or (form and {"NUMR", "PREP", "NPRO", "Apro"} & likeliest):
            continue
        # «Молотов» is in the cue table by itself, so it is no plural of «молот».
        if parse.tag.number == "plur" and f"{text}*" in _cue_table():
            continue
        lemmas.add(lemma)
        if form:
            keys.add(f"-{lemma}")
            keys.update(f"-{lemma[cut:]}" for cut in range(1, 5) if _VERB_PREFIX.fullmatch(lemma[:cut]))
        if form == "first" and "sing" in parse.tag and lemma in _cue_table():
            # «Рублю» is more often money, but not in a fight.
            verb = form
    keys = (keys | lemmas) & _cue_table().keys()
    is_strange = not parses[0].is_known
    if is_strange and not keys:
        keys = set(_mistyped_entries(text))
        # The ending tells a mistyped «стреляю» from a mistyped «стрела».
        keys = {key for key in keys if key.endswith(("ть", "ться")) == bool(verb)} or keys
    any_tags = frozenset(tag for parse in parses for tag in parse.tag.grammemes)
    return Lexeme(frozenset(lemmas), frozenset(keys), verb, likeliest, any_tags, is_strange)


def _phrase_end(words: Sequence[Word], first: int, others: Sequence[str]) -> int | None:
    """Return the place of a phrase's last word, if its other words follow the first."""
    place = first
    for wanted in others:
        place += 1
        while place < len(words) and words[place].text != wanted and words[place].text in _SKIPPED_IN_PHRASES:
            place += 1
        if place == len(words) or wanted not in words[place].lexeme.lemmas:
            return None
    return place


def _mark_cues(words: list[Word]) -> None:
    """Give each word the cues of the longest entries that begin with it."""
    for place, word in enumerate(words):
        if word.is_in_phrase:
            continue
        by_end = defaultdict(set)
        for key in word.lexeme.keys:
            for others, cue in _cue_table()[key]:
                end = _phrase_end(words, place, others)
                if end is not None:
                    by_end[end].add(cue)
        if by_end:
            word.cues = frozenset(by_end[max(by_end)])
            for later in words[place + 1 : max(by_end) + 1]:
                later.is_in_phrase = True


def words_of(text: str) -> list[Word]:
    words = []
    previous = ""
    for found in _TOKEN.finditer(text):
        spelling = plain(found[0]).replace("’", "'").replace(" ", "") or "\n"
        lexeme = lexeme_of(spelling)
        word = Word(spelling, found.start(), found.end(), lexeme, previous=previous)
        if previous not in PREPOSITIONS:
            word.verb = lexeme.verb
        words.append(word)
        if spelling not in ARTICLES:
            previous = spelling
    _mark_cues(words)
    return words


def cues_in(words: Iterable[Word]) -> set[str]:
    return {cue for word in words for cue in word.cues}
