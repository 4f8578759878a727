"""Russian words in their cases. Regular endings need no dictionary, which is loaded only when they do not settle it."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from threading import Lock
from typing import Any, Literal

from tracker.fight.kinds import Gender
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import plain

Case = Literal["nomn", "gent", "datv", "accs", "ablt", "loct"]
CASES: tuple[Case, ...] = ("nomn", "gent", "datv", "accs", "ablt", "loct")

_WORD = re.compile("[а-яё]+(?:-[а-яё]+)*", re.IGNORECASE)
_COPY_NUMBER = re.compile(r" [0-9]+$")
_TAGS: dict[Gender, str] = {"masculine": "masc", "feminine": "femn", "neuter": "neut", "plural": "plur"}
_ADJECTIVES = ("ADJF", "PRTF")
# What comes before an ending, the ending, and its five other cases in one who is alive. The first that fits counts.
_ENDINGS = (
    ("", "ый", "ого ому ого ым ом"),
    ("[гкх]", "ий", "ого ому ого им ом"),
    ("[жчшщ]", "ая", "ей ей ую ей ей"),
    ("..", "ая", "ой ой ую ой ой"),
    ("и", "я", "и и ю ей и"),
    ("и", "й", "я ю я ем и"),
    ("", "я", "и е ю ей е"),
    ("[жчшщ]", "а", "и е у ей е"),
    ("[гкх]", "а", "и е у ой е"),
    ("ц", "а", "ы е у ей е"),
    ("[^аеёиоуыэюя]", "а", "ы е у ой е"),
    ("", "й", "я ю я ем е"),
    ("", "ь", "я ю я ем е"),
    ("[жчшщц]", "", "а у а ем е"),
    ("[^аеёиоуыэюя]", "", "а у а ом е"),
)
_loading = Lock()


@cache
def _load() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


def _dictionary() -> Any:
    with _loading:
        return _load()


def warm_up() -> None:
    """Load the dictionary now. Any thread may."""
    _dictionary()


def is_loaded() -> bool:
    return _load.cache_info().currsize > 0


def is_russian(word: str) -> bool:
    return _WORD.fullmatch(word) is not None


@lru_cache(maxsize=4096)
def _parses(word: str) -> tuple[Any, ...]:
    return tuple(_dictionary().parse(word))


def _as_named(word: str) -> list[Any]:
    """The ways to read a word as a noun or an adjective in the nominative."""
    return [each for each in _parses(word) if each.tag.case == "nomn" and each.tag.POS in ("NOUN", *_ADJECTIVES)]


def readings(word: str) -> list[Any]:
    return _as_named(word)


def _regular(word: str, is_feminine: bool = False) -> tuple[str, ...]:
    """All six cases, by the ending alone."""
    if is_feminine and word.endswith("ь"):
        return word, *(word[:-1] + ending for ending in ("и", "и", "ь", "ью", "и"))
    for before, ending, others in _ENDINGS:
        if re.search(f"{before}{ending}$", word) and (not is_feminine or word[-1] in "ая"):
            return word, *(word.removesuffix(ending) + other for other in others.split())
    return (word,) * len(CASES)


def _likeliest(word: str, animate: bool, gender: Gender | None) -> Any:
    """None for an invented word, whose ending is a better guide than the dictionary's guess."""
    parses = [each for each in _as_named(word) if each.is_known or each.tag.POS in _ADJECTIVES or "-" in word]
    if gender is not None:
        parses = [each for each in parses if {_TAGS[gender], "ms-f"} & each.tag.grammemes or word[-1] in "аяо"]
    if animate and gender != "plural" and word[-1] in "ая":
        parses = [each for each in parses if each.tag.number == "sing" and "Abbr" not in each.tag]
    return max(
        parses,
        key=lambda each: (
            gender is not None and _TAGS[gender] in each.tag.grammemes,
            not {"Abbr", "Fixd"} & each.tag.grammemes,
            each.tag.POS in _ADJECTIVES or (each.tag.animacy == "anim") == animate,
        ),
        default=None,
    )


def _word_in(word: str, case: Case, animate: bool, gender: Gender | None) -> str:
    parse = _likeliest(word, animate, gender)
    if parse is None:
        is_unchanged = case == "accs" and not animate and word[-1] not in "ая"
        if is_unchanged:
            return word
        return _regular(word, gender == "feminine")[CASES.index(case)]
    if case == "accs" and (parse.tag.number == "plur" or (parse.tag.gender == "masc" and word[-1] not in "аяо")):
        case = "gent" if animate else "nomn"
    return str((parse.inflect({case}) or parse).word)


def shared_start(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (mine, its) in pairs if mine != its), min(len(one), len(other)))


def _spelled_like(model: str, word: str) -> str:
    same = shared_start(plain(model), plain(word))
    return model[:same] + (word[same:].upper() if model.isupper() else word[same:])


def _is_adjective(word: str) -> bool:
    return any(each.tag.POS in _ADJECTIVES and each.score > 0.1 for each in _as_named(word))


def is_qualifier(word: str) -> bool:
    """Whether a word of a name only describes its bearer, as «старый» and «ворот» do."""
    return is_russian(word) and (_is_adjective(word) or (_parses(word)[0].is_known and not _is_plainly_named(word)))


def _declinable(name: str) -> tuple[list[re.Match[str]], str]:
    """The words that change, and the chief of them. In «Старый страж ворот» they are two, and it is «страж»."""
    words: list[re.Match[str]] = []
    head = ""
    for found in re.finditer(r"\S+", name):
        word = found[0].lower()
        if not is_russian(word) or len(word) < 2 or (found[0].isupper() and len(word) <= 3):
            break
        is_other_form = _parses(word)[0].is_known and not _as_named(word)
        if head and (is_other_form or not (found[0][0].isupper() or _is_adjective(word))):
            break
        if not head and _parses(word)[0].tag.POS in ("PREP", "CONJ", "PRCL"):
            break
        words.append(found)
        head = head or ("" if _is_adjective(word) else word)
    return words, head or (words[0][0].lower() if words else "")


@lru_cache(maxsize=4096)
def gender_of(name: str, animate: bool = False) -> Gender:
    """A guess. A name that is not Russian is masculine."""
    words, head = _declinable(name)
    if not words:
        return "masculine"
    first = words[0][0].lower()
    parse = _likeliest(first if _is_adjective(first) else head, animate, None)
    tags = parse.tag.grammemes if parse else ()
    guess: Gender = "feminine" if head[-1] in "ая" else "masculine"
    return next((gender for gender in reversed(_TAGS) if _TAGS[gender] in tags), guess)


def own_forms(name: str, forms: Sequence[str]) -> tuple[str, ...]:
    """The six cases that were written down, with the copy's number. Empty once the name is no longer the first."""
    for stem in (name, _COPY_NUMBER.sub("", name)) if forms else ():
        if plain(stem) == plain(forms[0]):
            return tuple(form + name[len(stem) :] for form in forms)
    return ()


@lru_cache(maxsize=8192)
def decline(
    name: str, case: Case, animate: bool = False, gender: Gender | None = None, forms: tuple[str, ...] = ()
) -> str:
    """Capitals, numbers and words in other alphabets stay as they are."""
    if case == "nomn":
        return name
    own = own_forms(name, forms)
    if own:
        return own[CASES.index(case)]
    words, _head = _declinable(name)
    # A title may be a man's word and its bearer a woman, so only what is known or plain binds the later words.
    agreed = gender or ("feminine" if len(words) > 1 and gender_of(name, animate) == "feminine" else None)
    for found in reversed(words):
        word = found[0].lower()
        is_title = found is not words[-1] and not _is_adjective(word) and word[-1] not in "аяь"
        changed = _word_in(word, case, animate, None if is_title else agreed)
        name = name[: found.start()] + _spelled_like(found[0], changed) + name[found.end() :]
    return name


def name_in(sheet: Sheet, case: Case, shown: str | None = None) -> str:
    """A combatant's name, or what it is `shown` as: its alias, or a copy under another number."""
    name = shown or sheet.name
    is_own = _COPY_NUMBER.sub("", name) == _COPY_NUMBER.sub("", sheet.name)
    return decline(name, case, True, sheet.gender if is_own else None, sheet.forms)


@lru_cache(maxsize=4096)
def forms_of_word(word: str, plural: bool = False) -> frozenset[str]:
    """All that a word of a name may become, in `plain` spelling. It errs towards too many."""
    word = plain(word)
    if not is_russian(word):
        return frozenset([word])
    found = set() if plural else {*_regular(word), *_regular(word, is_feminine=True)}
    for parse in _as_named(word):
        number = "plur" if plural else parse.tag.number
        found |= {
            plain(form.word)
            for form in parse.lexeme
            if form.tag.number == number
            and parse.tag.POS == form.tag.POS
            and (number == "plur" or form.tag.gender == parse.tag.gender)
            and not {"Supr", "Abbr"} & (form.tag.grammemes - parse.tag.grammemes)
        }
    return frozenset(found)


@lru_cache(maxsize=16384)
def is_form_of(typed: str, word: str, plural: bool = False) -> bool:
    """Whether one word is the other in some case, or with `plural`, several of it."""
    typed = plain(typed)
    word = plain(word)
    if typed == word:
        return not plural
    if not is_russian(word):
        return plural and typed in (f"{word}s", f"{word}es", f"{word[:-1]}ies", word.replace("man", "men"))
    # An ending and a fleeting vowel are all that may differ.
    if not is_russian(typed) or shared_start(typed, word) < max(1, len(word) - 4, len(typed) - 5):
        return False
    return (not plural and typed in _regular(word)) or typed in forms_of_word(word, plural)


@lru_cache(maxsize=4096)
def infinitives(word: str) -> frozenset[str]:
    """The verbs that this may be a form of. Not a participle's, whose subject is who it is done to."""
    parses = _parses(plain(word)) if is_russian(word) and len(word) > 2 else ()
    return frozenset(plain(each.normal_form) for each in parses if each.tag.POS in ("VERB", "INFN") and each.is_known)


def nominative(text: str) -> str:
    """«левую ногу» as «левая нога». What is not plainly in another case stays as it is."""
    words = text.split(" ")
    parses = []
    for word in map(str.lower, words):
        if not (is_russian(word) and word.endswith(("у", "ю", "е", "ой", "м", "х", "ми"))):
            break
        parse = _parses(word)[0]
        if not parse.is_known or parse.tag.POS not in ("NOUN", *_ADJECTIVES) or _is_plainly_named(word):
            break
        parses.append(parse)
        if parse.tag.POS == "NOUN":
            break
    for place, parse in enumerate(parses):
        noun = parses[-1].tag
        agreement = "plur" if noun.number == "plur" else noun.gender
        words[place] = _spelled_like(words[place], (parse.inflect({"nomn", agreement} - {None}) or parse).word)
    return " ".join(words)


def _is_plainly_named(word: str) -> bool:
    return any(each.score > 0.02 for each in _as_named(word))


def living_nominative(word: str) -> str:
    """«волка» as «волк», if it is a creature's name and cannot be a nominative itself."""
    parses = [each for each in _parses(word.lower()) if "Surn" not in each.tag] if is_russian(word) else []
    if not parses or not parses[0].is_known or any(each.tag.case == "nomn" for each in parses):
        return word
    creature = next((each for each in parses if each.tag.animacy == "anim" and each.tag.POS == "NOUN"), None)
    if not creature:
        return word
    return _spelled_like(word, creature.normal_form)


def is_first_person(word: str) -> bool:
    return is_russian(word) and any({"1per", "sing"} <= each.tag.grammemes for each in _parses(word))


def is_imperative(word: str) -> bool:
    return is_russian(word) and not is_statement(word) and any("impr" in each.tag.grammemes for each in _parses(word))


def is_statement(word: str) -> bool:
    """A verb that tells of a deed: no infinitive, and no order."""
    return is_russian(word) and any("indc" in each.tag.grammemes for each in _parses(word))


def is_past_singular(word: str) -> bool:
    return is_russian(word) and any({"VERB", "past", "sing"} <= each.tag.grammemes for each in _parses(word))


def _counted(word: str) -> Any:
    """How a word reads after a number, or None if it is more likely a name as it stands."""
    if not is_russian(word) or (_is_plainly_named(word) and _parses(word)[0].tag.number == "sing"):
        return None
    common = (each for each in _parses(word) if not {"Name", "Surn", "Patr", "Geox"} & each.tag.grammemes)
    nouns = (each for each in common if each.tag.POS in ("NOUN", *_ADJECTIVES))
    counted = (each for each in nouns if each.tag.case == "gent" or each.tag.number == "plur")
    return max(counted, key=lambda each: (each.tag.POS in _ADJECTIVES, each.tag.animacy == "anim"), default=None)


def one_of_several(name: str) -> str:
    """«злых собак» as «злая собака». What follows the noun stays as it is."""
    words = re.split("([ -])", name)
    parses: list[Any] = []
    for place in range(0, len(words), 2):
        is_over = parses and parses[-1].tag.POS == "NOUN" and words[place - 1] == " "
        if is_over or (parse := _counted(words[place].lower())) is None:
            break
        parses.append(parse)
    for place, parse in enumerate(parses):
        gender = {parses[-1].tag.gender or "masc"} if parse.tag.POS in _ADJECTIVES else set()
        words[2 * place] = _spelled_like(words[2 * place], (parse.inflect({"nomn", "sing", *gender}) or parse).word)
    # The dictionary takes an invented «грызлов» for a surname.
    if parses:
        return "".join(words)
    return re.sub("^([а-яё]{3,})[ое]в$", r"\1", name)


def in_plural(word: str, case: Case) -> str | None:
    """Of creatures called by this one noun. None if the dictionary cannot say."""
    parse = _likeliest(word.lower(), True, None) if is_russian(word) else None
    if parse is None or not parse.is_known or parse.tag.number != "sing" or "Fixd" in parse.tag:
        return None
    form = parse.inflect({"plur", "gent" if case == "accs" else case})
    return form and str(form.word)
