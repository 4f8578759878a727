"""Turn the name in a counted phrase, such as “2 orcs” or «пять злых орков», into the name of one."""

import re
from typing import Any

from tracker.text.language.word_forms import (
    ADJECTIVE_TAGS,
    inflected,
    is_likely_nominative,
    is_russian,
    parses_of,
    spelled_like,
)

# Each plural ending with its singular. The first that fits counts.
_ENGLISH_ENDINGS = (
    ("(zomb|pix|nix|brown|selk|kelp|gen|valkyr|faer|rook)ies", r"\1ie"),
    ("([^aeiou])ies", r"\1y"),
    ("(wol|el|dwar|thie|cal|hal)ves", r"\1f"),
    ("(ch|sh|ss|x|hero)es", r"\1"),
    ("(?<!sha)(?<!o)men", "man"),
    ("women", "woman"),
    ("mice", "mouse"),
    ("children", "child"),
    ("([^su])s", r"\1"),
)


def _english_singular(word: str) -> str:
    for plural_ending, singular_ending in _ENGLISH_ENDINGS:
        match = re.search(f"{plural_ending}$", word.lower())
        if match:
            changed = word[: match.start()] + match.expand(singular_ending)
            # The first letter keeps its capital, even where the ending is the whole word.
            return word[0] + changed[1:]
    return word


def _parse_after_number(word: str) -> Any:
    """Choose how to read a word that follows a number. Return None if it is more likely a name as it stands."""
    if not is_russian(word) or (is_likely_nominative(word) and parses_of(word)[0].tag.number == "sing"):
        return None
    common = [parse for parse in parses_of(word) if not {"Name", "Surn", "Patr", "Geox"} & parse.tag.grammemes]
    nouns = [parse for parse in common if parse.tag.POS in ("NOUN", *ADJECTIVE_TAGS)]
    counted = [parse for parse in nouns if parse.tag.case == "gent" or parse.tag.number == "plur"]
    return max(counted, key=lambda parse: (parse.tag.POS in ADJECTIVE_TAGS, parse.tag.animacy == "anim"), default=None)


def _russian_singular(name: str) -> str:
    """Turn «злых собак» into «злая собака». What follows the noun stays as it is."""
    # Words are at the even indexes, and the spaces and hyphens between them at the odd ones.
    pieces = re.split("([ -])", name)
    parses: list[Any] = []
    for index in range(0, len(pieces), 2):
        if parses and parses[-1].tag.POS == "NOUN" and pieces[index - 1] == " ":
            break
        parse = _parse_after_number(pieces[index].lower())
        if parse is None:
            break
        parses.append(parse)
    if not parses:
        # The dictionary takes an invented «грызлов» for a surname.
        return re.sub("^([а-яё]{3,})[ое]в$", r"\1", name)
    for number, parse in enumerate(parses):
        tags = {"nomn", "sing"}
        if parse.tag.POS in ADJECTIVE_TAGS:
            tags.add(parses[-1].tag.gender or "masc")
        pieces[2 * number] = spelled_like(pieces[2 * number], inflected(parse, tags))
    return "".join(pieces)


def singular(name: str) -> str:
    """Put a name in the singular. In English the word before “of” changes, or else the last."""
    if is_russian(name.partition(" ")[0]):
        return _russian_singular(name)
    head, of, rest = name.partition(" of ")
    words = head.split(" ")
    words[-1] = _english_singular(words[-1])
    return " ".join(words) + of + rest
