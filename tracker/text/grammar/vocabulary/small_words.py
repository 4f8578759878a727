"""Articles, prepositions, numbers and other small words, in the spelling that `normalise` gives them."""

import re
from functools import lru_cache

from tracker.text.language.word_forms import Case, is_form_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _numbered(*rows: str) -> dict[str, int]:
    """Number the words of each row from 1. Slashes join the spellings of one number."""
    numbers = {}
    for row in rows:
        for number, spellings in enumerate(row.split(), start=1):
            numbers.update(dict.fromkeys(spellings.split("/"), number))
    return numbers


# Possessives count as articles.
ARTICLES = _words("the a an his her its their my свой свою свое свои своим своей своего своими своих своему")
AND = _words("and и &")
BUT = _words("but а но")
# What may stand before the one that something is done to.
TOWARDS = _words("at on onto to into toward towards в во на по к ко")
# What may stand before the one that a command is only about.
ABOUT = _words("for для у")
# What may stand before a zone or a spot.
INSIDE = _words("in into at to on в во на по")
# Words that join a name's parts, as in “Man of Steel”.
LINKS = TOWARDS | ABOUT | AND | _words("in of with by from after vs с со из от за перед после против")
_WORDS_BEFORE_CASE: dict[Case, str] = {
    "gent": "из от для у после против",
    "datv": "по к ко",
    "accs": "в во на атакует атаковать атакую бьет бью ударить",
    "ablt": "с со перед",
}
# The grammatical case that a Russian name takes after each word.
CASE_AFTER = {word: case for case, words in _WORDS_BEFORE_CASE.items() for word in words.split()}
SELF = _words("self myself himself herself itself себя себе собой")
EVERYONE = _words("everyone everybody всех всем всеми")
BY_MEANS_OF = ("with", "using", "с помощью", "при помощи")
ROLLED = ("rolled", "rolls", "выпало", "выпала", "выбросил", "выбросила", "выкинул", "выкинула")
DIRECTIONS = _words("up down over back out across forward вверх наверх вниз назад обратно вперед")
SPEAKER = _words("i я")
BEHIND = _words("behind under за под")
GRENADE = ("grenade", "grenades", "гранату", "гранаты", "граната")
THEN = _words("then затем потом")
# After «в» or “into” these say how one goes, and not where.
CHARGES = _words("attack melee combat battle атаку наступление рукопашную бой драку")
MANOEUVRES = _words("defence defense stealth оборону защиту обход разведку отступление ярость сторону")
# Pronouns for a target that was just named.
THEY = _words("he she it they who он она оно они тот та те")
NUMBER_SIGNS = _words("# no номер number")
NUMBERS = _numbered(
    "one two three four five six seven eight nine ten",
    "один/одну/одна/одного два/две/двух/двумя/двое/двоих три/трех/тремя/трое/троих четыре/четырех/четверо/четверых "
    "пять/пяти/пятеро/пятерых шесть/шести семь/семи восемь/восьми девять/девяти десять/десяти",
)
REPEATS = {"twice": 2, "thrice": 3, "дважды": 2, "трижды": 3, "четырежды": 4}
# The Russian ones are stems, without their endings.
_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    "перв втор трет четверт пят шест седьм восьм девят десят одиннадцат двенадцат",
)
_ORDINAL_ENDING = re.compile("(?<=[а-я]{3})ь?(?:ый|ой|ий|ая|ое|ого|его|ому|ему|ую|ым|им|ом|ем|ей|(?<=ь)[яюе])$")
_BODY = _words(
    "head face eye ear nose mouth jaw throat neck shoulder arm elbow wrist hand finger chest heart back spine side "
    "belly stomach gut groin hip thigh leg knee shin ankle foot feet wing tail paw torso body "
    "голова лицо лоб висок затылок глаз ухо нос рот челюсть горло шея плечо рука локоть запястье кисть ладонь палец "
    "грудь сердце спина позвоночник бок живот пах бедро нога колено голень лодыжка ступня стопа крыло хвост лапа "
    "корпус торс туловище тело морда щупальце"
)
_SIDES = _words("left right левый левая левое правый правая правое передняя задняя")


@lru_cache(maxsize=1024)
def ordinal(word: str) -> int | None:
    """Return the number that an ordinal stands for: “second”, “2nd”, «второму», «2-го»."""
    found = re.fullmatch("([0-9]{1,4}) ?(?:st|nd|rd|th|[оеы]?(?:й|го|му)|[ая]?я|у?ю)", word)
    if found:
        return int(found[1])
    stem = _ORDINAL_ENDING.sub("", word)
    if word.isascii() or stem != word:
        return _ORDINALS.get(stem)
    return None


@lru_cache(maxsize=1024)
def is_body_part(word: str) -> bool:
    return word in _BODY or any(is_form_of(word, part, plural) for plural in (False, True) for part in _BODY)


@lru_cache(maxsize=1024)
def is_body_side(word: str) -> bool:
    """Whether this is a word such as “left”, which may stand before a part of the body."""
    return any(is_form_of(word, side) for side in _SIDES)
