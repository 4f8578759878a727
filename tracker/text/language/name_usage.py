"""How a name stands in a Russian sentence: its capital, its gender, and the preposition before it."""

import re
from functools import lru_cache
from typing import NamedTuple

from tracker.fight.kinds import Gender
from tracker.fight.spelling import is_cyrillic, plain
from tracker.messages import NounKind
from tracker.text.language.word_forms import CASES, Case, decline, gender_of, is_russian, own_forms, readings

_PROPER = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}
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
# «На мосту», not «на мосте».
_LOCATIVE_IN_U = re.compile(r"\b(мост|лес|берег|сад|порт|шкаф|угл|пол|тыл|пост|борт|луг|пруд|плац|аэропорт)е\b", re.I)
_CONSONANT = "[бвгджзклмнпрстфхцчшщ]"
# A preposition, what makes it longer, and its longer form.
_EUPHONY = {
    "в": (f"[вф]{_CONSONANT}|[вф]ь|двор|льв|льд|рв|мрак|тьм|мгл", "во"),
    "с": (f"[сзшж]{_CONSONANT}|щ|льв|льд|рв|мн|вс|вт|дна|двора", "со"),
    "к": ("вс|вт|льв|льд|рв|мн", "ко"),
    "о": ("[аиоуэы]|[aeiou]", "об"),
}


class Usage(NamedTuple):
    name: str
    kind: NounKind = "character"
    gender: Gender | None = None
    forms: tuple[str, ...] = ()

    @property
    def is_alive(self) -> bool:
        return self.kind not in ("thing", "device")


def agreement(usage: Usage) -> Gender:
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


def _is_common(usage: Usage) -> bool:
    """«Охранник 2» and «Тварь» are, but not «Анна», a player's «Волк», or «Шрам», which can only be a nickname."""
    first, *others = usage.name.split() or [""]
    if usage.kind == "player" or not is_russian(first) or not first[1:].islower():
        return False
    parses = [each for each in readings(first.lower().partition("-")[0]) if each.is_known]
    is_copy = bool(others) and others[-1].isdigit()
    common = [each for each in parses if not _PROPER & each.tag.grammemes]
    if not parses:
        return is_copy or usage.kind in ("thing", "device")
    # A device called «Мошка» is no midge, and a familiar called «Галка» is not just any jackdaw.
    if (
        usage.kind in ("device", "familiar")
        and not (is_copy or others)
        and any(each.tag.animacy == "anim" for each in parses)
    ):
        return False
    if not common or not usage.is_alive or is_copy or (others and others[0].islower()):
        return bool(common)
    is_given_name = any("Name" in each.tag and each.score >= 0.1 for each in parses)
    return not is_given_name and any(each.tag.animacy == "anim" and each.tag.POS == "NOUN" for each in common)


def _has_cases(name: str) -> bool:
    """Not «Ф-1», «Gate» or «оглушён»."""
    first = name.partition(" ")[0].lower()
    return is_russian(first) and bool(readings(first)) and decline(name, "datv") != name


@lru_cache(maxsize=8192)
def in_case(usage: Usage, case: Case, generic: str | None = None) -> tuple[str, bool]:
    """As it stands in mid-sentence, and whether it had to be quoted. Written forms keep their capitals."""
    name = usage.name
    own = own_forms(name, usage.forms)
    if own:
        text = own[CASES.index(case)]
        return (text[:1].lower() + text[1:] if own[1][:1].islower() else text), False
    if generic and not _has_cases(name):
        return f"{generic} {name}" if name.startswith("«") else f"{generic} «{name}»", True
    text = decline(name, case, usage.is_alive, usage.gender)
    if case == "loct" and not usage.is_alive:
        text = _LOCATIVE_IN_U.sub(r"\1у", text)
    return (text[:1].lower() + text[1:] if _is_common(usage) else text), False


def with_preposition(preposition: str, text: str, name: str = "") -> str:
    """Of two, as in «в/на», the second is for a surface. A place's own form may bring its preposition with it."""
    inside, _slash, upon = preposition.partition("/")
    if upon and re.match("(?i)(?:во?|на|из|со?|у|ко?|под|за) ", text):
        return text
    chosen = (upon if upon and _SURFACES.search(" ".join(plain(name).split()[:2])) else inside).lower()
    before, longer = _EUPHONY.get(chosen, ("", chosen))
    return f"{longer if re.match(before, text.lower()) else chosen} {text}"


def way_of_using(weapon: str) -> str | None:
    """What only the name of a ranged weapon can tell: a bow is shot from though it has no bullets, a knife thrown."""
    if re.search(r"\b(?:лук|арбалет|праща|\w+мет|пушка)\b", plain(weapon)):
        return "shot"
    if re.search(r"\b(?:нож|кинжал|копье|дротик|топор|камень|сюрикен|бумеранг|гарпун)[иы]?\b", plain(weapon)):
        return "thrown"
    if not re.search(r"\b(?:плевок|дыхание|струя|шипы|иглы)\b", plain(weapon)):
        return None
    return "power"
