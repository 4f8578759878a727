"""Fit a name into a Russian sentence: its capital, its gender, and the preposition before it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tracker.fight.kinds import Gender
from tracker.fight.spelling import is_cyrillic, plain
from tracker.messages import NounKind
from tracker.text.language.quotes import inside_quotes
from tracker.text.language.word_forms import (
    CASES,
    PROPER_NAME_TAGS,
    Case,
    decline,
    gender_of,
    is_form_of,
    is_named_for_creature,
    is_russian,
    nominative_readings,
    own_forms,
)

# Places that one is on and not in.
_SURFACES = re.compile(
    r"\b(?:крыша|улица|площадь|площадка|мост(?:ик|ки)?|лестница|этаж|чердак|балкон|берег|склад|холм|стена|палуба|арена"
    r"|поляна|дорога|тропа|платформа|перрон|станция|вокзал|кухня|остров|поле|рынок|пристань|причал|пирс|стоянка|пост"
    r"|парковка|вышка|крыльцо|сцена|склон|опушка|перекресток|кладбище|болото|пляж|набережная|терраса|веранда|вершина"
    r"|пустырь|свалка|завод|фабрика|база|корма|ярус|уровень|позиция|баррикада|эстакада|насыпь|скала|луг|фланг|край"
    r"|галерея|трибуна|помост|плац|проходная|окраина|сторона|двор[ыу]|север|юг|запад|восток|борт|дно|пол|шоссе"
    r"|гребень|погост|паперть|звонница|колокольня|плотина|дамба|паром|переправа|мельница|маяк|утес|обрыв|перевал"
    r"|гора|пригорок|ферма|хутор|аллея|бульвар|проспект|трасса|обочина|мостовая|крыло|верфь|лодка|плот|отмель)\b"
)
# Places that one is at, and neither in nor on.
_LANDMARKS = re.compile(
    r"\b(?:ворота|врата|калитка|дверь|двери|вход|выход|окно|окна|забор|ограда|изгородь|шлагбаум|колодец|фонтан|костер"
    r"|алтарь|трон|камин|очаг|печь|стойка|прилавок|стол|пульт|колонна|колонны|статуя|памятник|столб|дерево|дуб|река"
    r"|ручей|озеро)\b"
)
# What a landmark takes in place of each pair of prepositions and its case.
_AT_LANDMARK: dict[tuple[str, Case], tuple[str, Case]] = {
    ("в/на", "accs"): ("к", "datv"),
    ("в/на", "loct"): ("у", "gent"),
    ("из/с", "gent"): ("от", "gent"),
}
# «На мосту», not «на мосте».
_LOCATIVE_IN_U = re.compile(r"\b(мост|лес|берег|сад|порт|шкаф|угл|пол|тыл|пост|борт|луг|пруд|плац|аэропорт)е\b", re.I)
_CONSONANT = "[бвгджзклмнпрстфхцчшщ]"
# For each preposition, the starts of a next word that make it longer, and its longer form.
_LONGER_PREPOSITIONS = {
    "в": (f"[вф]{_CONSONANT}|[вф]ь|двор|льв|льд|рв|мрак|тьм|мгл", "во"),
    "с": (f"[сзшж]{_CONSONANT}|щ|льв|льд|рв|мн|вс|вт|дна|двора", "со"),
    "к": ("вс|вт|вх|льв|льд|рв|мн", "ко"),
    "о": ("[аиоуэы]|[aeiou]", "об"),
}


class Usage(NamedTuple):
    """A name, with all that is needed to decline it."""

    name: str
    kind: NounKind = "character"
    gender: Gender | None = None
    forms: tuple[str, ...] = ()

    @property
    def is_alive(self) -> bool:
        """Whether it declines as the living do. So does a device that is named for a creature: «отзывает Шмеля»."""
        if self.kind == "device":
            return is_named_for_creature(self.name)
        return self.kind != "thing"


def agreeing_gender(usage: Usage) -> Gender:
    """Return the gender with which verbs and adjectives must agree: the one given, or else a guess."""
    if usage.gender:
        return usage.gender
    if not is_cyrillic(usage.name):
        if usage.name.partition(" ")[0].endswith("a"):
            return "feminine"
        return "masculine"
    *titles, last = usage.name.split()
    # In «капитан Орлова» it is the name that tells, and not the title.
    if titles and usage.is_alive and last.istitle() and not decline(usage.name, "datv", True).endswith(last):
        return gender_of(last, True)
    return gender_of(usage.name, usage.is_alive)


def _is_common_noun(usage: Usage) -> bool:
    """Say whether a name is a common noun, and so loses its capital in mid-sentence.

    «Охранник 2», «Болотный тролль» and «Крыша» are. «Гюрза» and «Страж» may be nicknames, so they keep theirs.
    """
    first, *others = usage.name.split() or [""]
    if usage.kind == "player" or not is_russian(first) or not first[1:].islower():
        return False
    is_copy = bool(others) and others[-1].isdigit()
    parses = [parse for parse in nominative_readings(first.lower().partition("-")[0]) if parse.is_known]
    if not parses:
        return is_copy or not usage.is_alive
    if all(PROPER_NAME_TAGS & parse.tag.grammemes for parse in parses):
        return False
    if is_copy or (others and others[0].islower()):
        return True
    # A drone called «Мошка» is no midge, and a pistol called «Гюрза» no snake.
    living = [parse.tag.animacy == "anim" for parse in parses]
    if usage.kind == "device":
        return not any(living)
    return usage.kind == "thing" and not all(living)


def _has_cases(name: str) -> bool:
    """Say whether a name can be declined. «Ф-1», «Gate» and «оглушён» cannot."""
    first = name.partition(" ")[0].lower()
    return is_russian(first) and bool(nominative_readings(first)) and decline(name, "datv") != name


@lru_cache(maxsize=8192)
def in_case(usage: Usage, case: Case, generic: str | None = None) -> tuple[str, bool]:
    """Decline a name for the middle of a sentence. Return the text, and whether the name had to be quoted.

    A name with no cases is quoted after the `generic` word, if there is one: «в зоне «Gate»».
    """
    name = usage.name
    written = own_forms(name, usage.forms)
    if written:
        text = written[CASES.index(case)]
        # The written genitive shows whether the name keeps its capital.
        if written[1][:1].islower():
            text = _without_capital(text)
        return text, False
    if generic and not _has_cases(name):
        return f"{generic} «{inside_quotes(name)}»", True
    text = decline(name, case, usage.is_alive, usage.gender)
    if case == "loct" and not usage.is_alive:
        text = _LOCATIVE_IN_U.sub(r"\1у", text)
    if _is_common_noun(usage):
        text = _without_capital(text)
    return text, False


def _without_capital(text: str) -> str:
    return text[:1].lower() + text[1:]


def fitted_to_place(usage: Usage, preposition: str, case: Case) -> tuple[str, Case]:
    """Change the preposition and the case if the place is a landmark: «к воротам», and not «в ворота»."""
    if (preposition, case) not in _AT_LANDMARK or own_forms(usage.name, usage.forms):
        return preposition, case
    if _LANDMARKS.search(_first_words(usage.name)) and _has_cases(usage.name):
        return _AT_LANDMARK[preposition, case]
    return preposition, case


def _first_words(name: str) -> str:
    return " ".join(plain(name).split()[:2])


def with_capitals_of(text: str, names: Iterable[str]) -> str:
    """Give back their capitals to the names in a text that is kept in lower case: «метка Кукушки»."""
    words = text.split(" ")
    for name in filter(is_cyrillic, names):
        if name[-1].isdigit():
            continue
        for capitalised in filter(str.istitle, name.split()):
            for index, word in enumerate(words):
                if index and is_form_of(word, capitalised):
                    words[index] = word.capitalize()
    return " ".join(words)


def with_preposition(preposition: str, text: str, name: str = "") -> str:
    """Put a preposition before a text, in the form that the text needs.

    Of two, as in «в/на», the second is used if `name` is a surface.
    """
    chosen, _slash, for_surface = preposition.partition("/")
    if for_surface:
        if re.match("(?i)(?:во?|на|из|со?|у|ко?|под|за) ", text):
            # The place's own form has brought its preposition with it.
            return text
        if _SURFACES.search(_first_words(name)):
            chosen = for_surface
    chosen = chosen.lower()
    if chosen in _LONGER_PREPOSITIONS:
        word_start, longer = _LONGER_PREPOSITIONS[chosen]
        if re.match(word_start, text.lower()):
            chosen = longer
    return f"{chosen} {text}"


def weapon_use_by_name(weapon: str) -> str | None:
    """Guess from its Russian name how a ranged weapon is used: a bow is shot without bullets, a knife is thrown."""
    if re.search(r"\b(?:лук|арбалет|праща|\w+мет|пушка)\b", plain(weapon)):
        return "shot"
    if re.search(r"\b(?:нож|кинжал|копье|дротик|топор|камень|сюрикен|бумеранг|гарпун)[иы]?\b", plain(weapon)):
        return "thrown"
    if re.search(r"\b(?:плевок|дыхание|струя|шипы|иглы)\b", plain(weapon)):
        return "power"
    return None
