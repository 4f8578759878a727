"""The cases that a Russian command puts its names in, each written as a translation's field would have it."""

from tracker.fight.spelling import is_cyrillic
from tracker.text.language.inflection import fill
from tracker.text.language.name_usage import with_preposition

# Of the first name after each verb.
AFTER_VERB = {
    verb: case
    for case, verbs in {
        "accs": "throw reload summon recall fill vent heal treat down up kill add enter leave remove hide reveal give",
        "gent": "blast contest init plan",
        "datv": "hold release hurt wound set",
        "на accs": "attack effect",
        "для gent": "cover uncover check fear rest",
        "к datv": "use",
        "у gent": "amend",
        "с gent": "clear",
    }.items()
    for verb in verbs.split()
}
# Where the verb's own word could not have that name after it.
VERB_SAID = {"uncover": "выход из укрытия", "down": "свалить", "surrender": "сдаётся"}


def governed(name: str, case: str) -> str:
    # With no ending to show the case, a preposition must.
    if not is_cyrillic(name):
        case = {"ablt": "с ablt"}.get(case, case)
    return fill(f" {{name:{case}}}", name=name)[1:]


def everyone(case: str) -> str:
    preposition, _space, bare = case.rpartition(" ")
    word = {"nomn": "все", "datv": "всем", "ablt": "всеми"}.get(bare, "всех")
    if not preposition:
        return word
    return with_preposition(preposition, word)
