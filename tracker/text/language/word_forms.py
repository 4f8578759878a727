"""Decline and recognise Russian words. The dictionary is loaded only when regular endings do not settle it.

A parse is one of pymorphy3's readings of a word. Its tags name the cases as `CASES` does: nominative, genitive,
dative, accusative, instrumental (“ablt”) and prepositional (“loct”).
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from threading import Lock
from typing import Any, Literal

from tracker.fight.kinds import Gender
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import name_parts, plain

Case = Literal["nomn", "gent", "datv", "accs", "ablt", "loct"]
CASES: tuple[Case, ...] = ("nomn", "gent", "datv", "accs", "ablt", "loct")

_WORD = re.compile("[а-яё]+(?:-[а-яё]+)*", re.IGNORECASE)
_GENDER_TAGS: dict[Gender, str] = {"masculine": "masc", "feminine": "femn", "neuter": "neut", "plural": "plur"}
ADJECTIVE_TAGS = ("ADJF", "PRTF")
PROPER_NAME_TAGS = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}
# What comes before an ending, the ending, and its five other cases for a living being. The first that fits counts.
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
    """Load the dictionary now. Any thread may call this."""
    _dictionary()


def is_loaded() -> bool:
    return _load.cache_info().currsize > 0


def is_russian(word: str) -> bool:
    return _WORD.fullmatch(word) is not None


@lru_cache(maxsize=4096)
def parses_of(word: str) -> tuple[Any, ...]:
    return tuple(_dictionary().parse(word))


def nominative_readings(word: str) -> list[Any]:
    """List the ways to read a word as a noun or an adjective in the nominative."""
    return [
        parse for parse in parses_of(word) if parse.tag.case == "nomn" and parse.tag.POS in ("NOUN", *ADJECTIVE_TAGS)
    ]


def is_word_for_creature(word: str) -> bool:
    """Say whether a word is an ordinary noun for a person or an animal, as «шмель» and «капитан» are."""
    for parse in nominative_readings(word.lower()):
        if parse.is_known and parse.tag.POS == "NOUN" and not PROPER_NAME_TAGS & parse.tag.grammemes:
            return bool(parse.tag.animacy == "anim")
    return False


@lru_cache(maxsize=4096)
def is_named_for_creature(name: str) -> bool:
    """Say whether the main word of a name is a creature's, as in «Шмель» and «Стальной паук 2»."""
    _words, head = _declinable_words(name)
    return bool(head) and is_word_for_creature(head.partition("-")[0])


def _regular_forms(word: str, is_feminine: bool = False) -> tuple[str, ...]:
    """Return all six cases of a word, by its ending alone."""
    if is_feminine and word.endswith("ь"):
        return word, *(word[:-1] + ending for ending in ("и", "и", "ь", "ью", "и"))
    for before, ending, other_endings in _ENDINGS:
        if re.search(f"{before}{ending}$", word) and (not is_feminine or word[-1] in "ая"):
            stem = word.removesuffix(ending)
            return word, *(stem + other for other in other_endings.split())
    return (word,) * len(CASES)


def _likeliest_parse(word: str, animate: bool, gender: Gender | None) -> Any:
    """Choose how to read a name. Return None for an invented word: its ending is a better guide than any guess."""
    parses = nominative_readings(word)
    if "-" not in word:
        parses = [parse for parse in parses if parse.is_known or parse.tag.POS in ADJECTIVE_TAGS]
    if gender is not None and not word.endswith(("а", "я", "о")):
        # “ms-f” marks a word of either gender.
        parses = [parse for parse in parses if {_GENDER_TAGS[gender], "ms-f"} & parse.tag.grammemes]
    if animate and gender != "plural" and word[-1] in "ая":
        parses = [parse for parse in parses if parse.tag.number == "sing" and "Abbr" not in parse.tag]

    def preference(parse: Any) -> tuple[bool, bool, bool]:
        fits_gender = gender is not None and _GENDER_TAGS[gender] in parse.tag.grammemes
        has_cases = not {"Abbr", "Fixd"} & parse.tag.grammemes
        fits_animacy = parse.tag.POS in ADJECTIVE_TAGS or (parse.tag.animacy == "anim") == animate
        return fits_gender, has_cases, fits_animacy

    return max(parses, key=preference, default=None)


def _decline_word(word: str, case: Case, animate: bool, gender: Gender | None) -> str:
    parse = _likeliest_parse(word, animate, gender)
    if parse is None:
        is_unchanged = case == "accs" and not animate and word[-1] not in "ая"
        if is_unchanged:
            return word
        return _regular_forms(word, gender == "feminine")[CASES.index(case)]
    if case == "accs" and (parse.tag.number == "plur" or (parse.tag.gender == "masc" and word[-1] not in "аяо")):
        case = "gent" if animate else "nomn"
    return inflected(parse, {case})


def inflected(parse: Any, tags: set[Any]) -> str:
    """Return the word in the form with these tags, or as it is if it has no such form."""
    return str((parse.inflect(tags) or parse).word)


def shared_start(first: str, second: str) -> int:
    """Count the characters with which both words begin."""
    for index, (left, right) in enumerate(zip(first, second, strict=False)):
        if left != right:
            return index
    return min(len(first), len(second))


def spelled_like(model: str, word: str) -> str:
    """Give a changed word the capitals and the «ё» of the original."""
    shared = shared_start(plain(model), plain(word))
    ending = word[shared:]
    if model.isupper():
        ending = ending.upper()
    return model[:shared] + ending


def _is_adjective(word: str) -> bool:
    return any(parse.tag.POS in ADJECTIVE_TAGS and parse.score > 0.1 for parse in nominative_readings(word))


def is_qualifier(word: str) -> bool:
    """Say whether a word of a name only describes its bearer, as «старый» and «ворот» do."""
    if not is_russian(word):
        return False
    return _is_adjective(word) or (parses_of(word)[0].is_known and not is_likely_nominative(word))


def _declinable_words(name: str) -> tuple[list[re.Match[str]], str]:
    """Find the words of a name that change, and the main one. In «Старый страж ворот» two change, led by «страж»."""
    words: list[re.Match[str]] = []
    head = ""
    for match in re.finditer(r"\S+", name):
        written = match[0]
        word = written.lower()
        is_abbreviation = written.isupper() and len(word) <= 3
        if not is_russian(word) or len(word) < 2 or is_abbreviation:
            break
        likeliest = parses_of(word)[0]
        if head:
            is_in_other_case = likeliest.is_known and not nominative_readings(word)
            if is_in_other_case or not (written[0].isupper() or _is_adjective(word)):
                break
        elif likeliest.tag.POS in ("PREP", "CONJ", "PRCL"):
            break
        elif not _is_adjective(word):
            head = word
        words.append(match)
    if words and not head:
        head = words[0][0].lower()
    return words, head


@lru_cache(maxsize=4096)
def gender_of(name: str, animate: bool = False) -> Gender:
    """Guess a name's gender. One that is not Russian is masculine."""
    words, head = _declinable_words(name)
    if not words:
        return "masculine"
    first = words[0][0].lower()
    deciding_word = first if _is_adjective(first) else head
    parse = _likeliest_parse(deciding_word, animate, None)
    if parse:
        # From the end, since a plural word has a gender too.
        for gender in reversed(_GENDER_TAGS):
            if _GENDER_TAGS[gender] in parse.tag.grammemes:
                return gender
    return "feminine" if head[-1] in "ая" else "masculine"


def own_forms(name: str, forms: Sequence[str]) -> tuple[str, ...]:
    """Return the six cases that a sheet gives, with the copy's number. After a rename they no longer count."""
    if not forms:
        return ()
    for stem in (name, name_parts(name)[0]):
        if plain(stem) == plain(forms[0]):
            number = name[len(stem) :]
            return tuple(form + number for form in forms)
    return ()


def _is_unchanging_surname(word: str) -> bool:
    """Say whether a later word of a woman's name has no cases, as «Линь» and «Коваль» have none."""
    return word.endswith("ь") and _likeliest_parse(word, True, "feminine") is None


@lru_cache(maxsize=8192)
def decline(
    name: str, case: Case, animate: bool = False, gender: Gender | None = None, forms: tuple[str, ...] = ()
) -> str:
    """Put a name in a case. Capitals, numbers and words in other alphabets stay as they are."""
    if case == "nomn":
        return name
    own = own_forms(name, forms)
    if own:
        return own[CASES.index(case)]
    words, _head = _declinable_words(name)
    # A title may be a man's word and its bearer a woman, so only what is known or plain binds the later words.
    if not gender and len(words) > 1 and gender_of(name, animate) == "feminine":
        gender = "feminine"
    # From the end, so that the earlier words' positions still hold.
    for match in reversed(words):
        word = match[0].lower()
        if gender == "feminine" and match is not words[0] and _is_unchanging_surname(word):
            continue
        is_title = match is not words[-1] and not _is_adjective(word) and word[-1] not in "аяь"
        if gender == "feminine":
            # «Капитан» is a title, but «Мэй» is her name.
            is_title = is_title and is_word_for_creature(word)
        changed = _decline_word(word, case, animate, None if is_title else gender)
        name = name[: match.start()] + spelled_like(match[0], changed) + name[match.end() :]
    return name


def name_in(sheet: Sheet, case: Case) -> str:
    """Decline a combatant's name."""
    return decline(sheet.name, case, True, sheet.gender, sheet.forms)


@lru_cache(maxsize=4096)
def forms_of_word(word: str, plural: bool = False) -> frozenset[str]:
    """Return all that a word of a name may become, in `plain` spelling. It errs towards too many."""
    word = plain(word)
    if not is_russian(word):
        return frozenset([word])
    forms: set[str] = set()
    if not plural:
        forms.update(_regular_forms(word), _regular_forms(word, is_feminine=True))
    for parse in nominative_readings(word):
        number = "plur" if plural else parse.tag.number
        for form in parse.lexeme:
            if form.tag.number != number or form.tag.POS != parse.tag.POS:
                continue
            fits_gender = number == "plur" or form.tag.gender == parse.tag.gender
            added_tags = form.tag.grammemes - parse.tag.grammemes
            # A superlative or an abbreviation is another word.
            if fits_gender and not {"Supr", "Abbr"} & added_tags:
                forms.add(plain(form.word))
    return frozenset(forms)


@lru_cache(maxsize=16384)
def is_form_of(typed: str, word: str, plural: bool = False) -> bool:
    """Say whether `typed` is `word` in some case or, with `plural`, in some case of the plural."""
    typed = plain(typed)
    word = plain(word)
    if typed == word:
        return not plural
    if not is_russian(word):
        return plural and typed in (f"{word}s", f"{word}es", f"{word[:-1]}ies", word.replace("man", "men"))
    # An ending and a fleeting vowel are all that may differ.
    if not is_russian(typed) or shared_start(typed, word) < max(1, len(word) - 4, len(typed) - 5):
        return False
    return (not plural and typed in _regular_forms(word)) or typed in forms_of_word(word, plural)


@lru_cache(maxsize=4096)
def infinitives(word: str) -> frozenset[str]:
    """Return the verbs that this may be a form of. A participle has none: its subject is who the deed is done to."""
    if not is_russian(word) or len(word) <= 2:
        return frozenset()
    verbs = [parse for parse in parses_of(plain(word)) if parse.tag.POS in ("VERB", "INFN") and parse.is_known]
    return frozenset(plain(verb.normal_form) for verb in verbs)


def nominative(text: str) -> str:
    """Turn «левую ногу» into «левая нога». What is not plainly in another case stays as it is."""
    words = text.split(" ")
    parses = []
    for word in map(str.lower, words):
        if not (is_russian(word) and word.endswith(("у", "ю", "е", "ой", "м", "х", "ми"))):
            break
        parse = parses_of(word)[0]
        if not parse.is_known or parse.tag.POS not in ("NOUN", *ADJECTIVE_TAGS) or is_likely_nominative(word):
            break
        parses.append(parse)
        if parse.tag.POS == "NOUN":
            break
    if not parses:
        return text
    # Every word agrees with the last, which is the noun.
    noun_tag = parses[-1].tag
    tags = {"nomn"}
    if noun_tag.number == "plur":
        tags.add("plur")
    elif noun_tag.gender is not None:
        tags.add(noun_tag.gender)
    for index, parse in enumerate(parses):
        words[index] = spelled_like(words[index], inflected(parse, tags))
    return " ".join(words)


def is_likely_nominative(word: str) -> bool:
    return any(parse.score > 0.02 for parse in nominative_readings(word))


def living_nominative(word: str) -> str:
    """Turn «волка» into «волк», if it is a creature's name and cannot be a nominative itself."""
    if not is_russian(word):
        return word
    parses = [parse for parse in parses_of(word.lower()) if "Surn" not in parse.tag]
    if not parses or not parses[0].is_known or any(parse.tag.case == "nomn" for parse in parses):
        return word
    for parse in parses:
        if parse.tag.animacy == "anim" and parse.tag.POS == "NOUN":
            return spelled_like(word, parse.normal_form)
    return word


def is_first_person(word: str) -> bool:
    return is_russian(word) and any({"1per", "sing"} <= parse.tag.grammemes for parse in parses_of(word))


def is_imperative(word: str) -> bool:
    return (
        is_russian(word) and not is_statement(word) and any("impr" in parse.tag.grammemes for parse in parses_of(word))
    )


def is_statement(word: str) -> bool:
    """Say whether a word is a verb that tells of a deed: not an infinitive, and not an order."""
    return is_russian(word) and any("indc" in parse.tag.grammemes for parse in parses_of(word))


def is_past_singular(word: str) -> bool:
    return is_russian(word) and any({"VERB", "past", "sing"} <= parse.tag.grammemes for parse in parses_of(word))


def in_plural(word: str, case: Case) -> str | None:
    """Put a creature's one-word name in a case of the plural. Return None if the dictionary cannot say."""
    if not is_russian(word):
        return None
    parse = _likeliest_parse(word.lower(), True, None)
    if parse is None or not parse.is_known or parse.tag.number != "sing" or "Fixd" in parse.tag:
        return None
    # For living beings the accusative is the same as the genitive.
    form = parse.inflect({"plur", "gent" if case == "accs" else case})
    return str(form.word) if form else None
