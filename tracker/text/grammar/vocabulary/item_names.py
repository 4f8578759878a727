"""Match a typed name to an item, so that «2 кредита» and «500 кредитов» go into the same purse."""

from tracker.fight import schema
from tracker.fight.spelling import plain
from tracker.text.grammar.vocabulary.name_index import NameIndex
from tracker.text.language.word_forms import inflected, is_russian, parses_of


def _base_forms(word: str) -> set[str]:
    if is_russian(word):
        return {word, *(parse.normal_form for parse in parses_of(word))}
    return {word, word.removesuffix("s")}


def _is_same_name(first: str, second: str) -> bool:
    """Whether two names differ only in the number or the case of their words."""
    first_words = plain(first).split()
    second_words = plain(second).split()
    if len(first_words) != len(second_words):
        return False
    return all(_base_forms(one) & _base_forms(other) for one, other in zip(first_words, second_words, strict=True))


def thing_key(things: NameIndex[str], typed: str) -> str:
    """Return the key of the thing that has this name in any form, or else the key of a new item."""
    found = things.exactly(typed) or [key for key, name in things.shown.items() if _is_same_name(typed, name)]
    if found:
        return things.choose_one(found)
    key: str = schema.GEAR.read(typed)
    return key


def uncounted(name: str) -> str:
    """Take a Russian name out of the genitive that a number has put it in: «золотых монет» is «золотые монеты»."""
    words = name.split(" ")
    for index, word in enumerate(words):
        if not is_russian(word):
            break
        parse = next((parse for parse in parses_of(word.lower()) if parse.is_known and parse.tag.case == "gent"), None)
        if parse is None:
            break
        # After a plural adjective the noun is plural too, though «2 золотых кольца» has it in the singular.
        is_plural = index > 0 or parse.tag.number == "plur"
        words[index] = inflected(parse, {"nomn", "plur" if is_plural else "sing"})
        if parse.tag.POS == "NOUN":
            break
    return " ".join(words)
