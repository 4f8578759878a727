"""What one is called, of several that were counted: “2 orcs”, «пять злых орков»."""

import re

from tracker.text.language.word_forms import is_russian, one_of_several

# The first that fits counts.
_ENGLISH = (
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


def _english(word: str) -> str:
    for ending, single in _ENGLISH:
        found = re.search(f"{ending}$", word.lower())
        if found:
            return word[0] + (word[: found.start()] + found.expand(single))[1:]
    return word


def singular(name: str) -> str:
    if is_russian(name.partition(" ")[0]):
        return one_of_several(name)
    head, of, rest = name.partition(" of ")
    *firsts, last = head.split(" ")
    return " ".join([*firsts, _english(last)]) + of + rest
