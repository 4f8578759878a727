"""The grammatical cases that a Russian command puts its names in.

A case is written as in a translation's field, with its preposition if it has one: "accs", "на accs", "в/на loct".
"""

from tracker.fight.spelling import is_cyrillic
from tracker.text.language.inflection import fill
from tracker.text.language.name_usage import with_preposition

_VERBS_BY_CASE = {
    "accs": "throw reload summon recall fill vent heal treat down up kill add enter leave remove hide reveal give loot",
    "gent": "blast contest init plan",
    "datv": "hold release hurt wound set gain",
    "на accs": "attack effect",
    "для gent": "cover uncover check fear rest recover",
    "к datv": "use",
    "у gent": "amend lose",
    "с gent": "clear",
}
# The case of the first name after each verb.
CASE_AFTER_VERB = {verb: case for case, verbs in _VERBS_BY_CASE.items() for verb in verbs.split()}
# What a sentence has for a verb whose own word could not have that name after it.
VERB_IN_SENTENCE = {"uncover": "выход из укрытия", "down": "свалить", "surrender": "сдаётся"}


def preposition_of(case: str) -> str:
    return case.rpartition(" ")[0]


def without_preposition(case: str) -> str:
    return case.rpartition(" ")[2]


def in_case(name: str, case: str) -> str:
    if case == "ablt" and not is_cyrillic(name):
        # With no ending to show the case, a preposition must.
        case = "с ablt"
    # The space keeps the name from being treated as the start of a sentence.
    return fill(f" {{name:{case}}}", name=name)[1:]


def everyone_in_case(case: str) -> str:
    word = {"nomn": "все", "datv": "всем", "ablt": "всеми"}.get(without_preposition(case), "всех")
    preposition = preposition_of(case)
    if not preposition:
        return word
    return with_preposition(preposition, word)
