"""Filling in a translation whose fields say how their values are to be inflected.

{name:accs}                 in a case, and in lower case if it is no proper name and begins no sentence
{name:с ablt}               after a preposition, which becomes «со» where it must
{zone:в/на accs зону}       the preposition that suits the place; a name with no cases is quoted after «зону»
{name:убит|убита|убито|убиты}, {name:ждёт|ждут}    what agrees with it, in gender or only in number
{kind:shot=стреляет|бьёт}   chosen by the value, or else the last. A choice may hold other fields
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from string import Formatter
from typing import NamedTuple, get_args

from tracker.fight.kinds import Gender
from tracker.fight.spelling import is_cyrillic
from tracker.messages import Noun, Phrase
from tracker.text.language import word_forms
from tracker.text.language.name_usage import Usage, agreement, in_case, with_preposition
from tracker.text.language.word_forms import CASES, Case

_GENDERS: tuple[Gender, ...] = get_args(Gender)
_CASED = re.compile(rf"(?:([а-я/-]+) )?({'|'.join(CASES)})(?: ([а-яё]+))?")
_KEYED = re.compile(r"([\w-]+)=(.*)", re.DOTALL)
_SENTENCE_START = re.compile(r"(?:^|[.!?] )\Z")
_is_hurried: ContextVar[bool] = ContextVar("is_hurried", default=False)


class Cased(NamedTuple):
    preposition: str | None
    case: Case
    # What it is, for a name that has no cases.
    generic: str | None


class Agreeing(NamedTuple):
    forms: tuple[str, ...]


class Chosen(NamedTuple):
    by_value: dict[str, str]
    otherwise: str


Spec = Cased | Agreeing | Chosen | str


def _alternatives(spec: str) -> list[str]:
    found = [""]
    depth = 0
    for letter in spec:
        depth += (letter == "{") - (letter == "}")
        if letter == "|" and not depth:
            found.append("")
        else:
            found[-1] += letter
    return found


def _read(spec: str) -> Spec:
    cased = _CASED.fullmatch(spec)
    if cased:
        return Cased(cased[1], CASES[CASES.index(cased[2])], cased[3])
    *firsts, last = choices = _alternatives(spec)
    keyed = [found for found in map(_KEYED.fullmatch, firsts) if found]
    if not firsts:
        return spec
    if len(keyed) == len(firsts):
        return Chosen({found[1]: found[2] for found in keyed}, last)
    if keyed or len(choices) not in (2, len(_GENDERS)):
        raise ValueError(f"Neither a choice nor two or four forms: {spec}")
    return Agreeing(tuple(choices))


@lru_cache(maxsize=1024)
def parts_of(template: str) -> tuple[tuple[str, str | None, Spec], ...]:
    """Each text, with the field that follows it. Raises ValueError."""
    return tuple((text, field, _read(spec or "")) for text, field, spec, _conversion in Formatter().parse(template))


@contextmanager
def hurried() -> Iterator[None]:
    """For a paint that must not wait for the dictionary: until it is loaded, names stand as they are written."""
    token = _is_hurried.set(not word_forms.is_loaded())
    try:
        yield
    finally:
        _is_hurried.reset(token)


def is_provisional() -> bool:
    return _is_hurried.get()


def _usage(value: object) -> Usage:
    """A bare text is taken for someone's name, and a proper one unless it is a copy's."""
    if isinstance(value, Noun):
        return Usage(str.__str__(value), value.kind, value.gender, value.forms)
    return Usage(str(value), "character" if str(value)[-1:].isdigit() else "player")


def _agreeing(value: object, forms: tuple[str, ...]) -> str:
    several = value.parts if isinstance(value, Phrase) else (value,)
    gender = "plural" if len(several) != 1 else "masculine" if is_provisional() else agreement(_usage(several[0]))
    if gender == "plural":
        return forms[-1]
    return forms[_GENDERS.index(gender) if len(forms) > 2 else 0]


def _one_cased(value: object, spec: Cased) -> str:
    usage = _usage(value)
    if is_provisional():
        if spec.preposition:
            return f"{spec.preposition.partition('/')[0]} {usage.name}"
        return usage.name
    text, is_quoted = in_case(usage, spec.case, spec.generic)
    if not spec.preposition:
        return text
    return with_preposition(spec.preposition, text, "" if is_quoted else usage.name)


def _copies(names: Sequence[object], spec: Cased) -> str | None:
    """«в орков 1, 2 и 3», where three or more are all copies of one."""
    usages = [_usage(name) for name in names]
    stems = {each.name.rpartition(" ")[0] for each in usages}
    numbers = [each.name.rpartition(" ")[2] for each in usages]
    is_plain = all(each.kind == "character" and not (each.forms or each.gender) for each in usages)
    if len(names) < 3 or len(stems) > 1 or not (is_plain and all(map(str.isdecimal, numbers))) or is_provisional():
        return None
    several = word_forms.in_plural(stems.pop(), spec.case)
    if several is None:
        return None
    *firsts, last = sorted(numbers, key=int)
    text = f"{several} {', '.join(firsts)} и {last}"
    if not spec.preposition:
        return text
    return with_preposition(spec.preposition, text)


def _cased(value: object, spec: Cased) -> str:
    if not isinstance(value, Phrase) or not value.parts:
        return _one_cased(value, spec)
    copies = _copies(value.parts, spec)
    if copies:
        return copies
    # Places differ in their prepositions, so each has its own.
    later = spec if spec.generic else spec._replace(preposition=None)
    *firsts, last = (_one_cased(each, later if place else spec) for place, each in enumerate(value.parts))
    if not firsts:
        return last
    return f"{', '.join(firsts)} и {'др.' if last == '…' else last}"


def _filled(template: str, values: Mapping[str, object], said: str) -> str:
    for text, field, spec in parts_of(template):
        said += text
        if field is None:
            continue
        value = values[field]
        match spec:
            case Cased():
                words = _cased(value, spec)
                opens = _SENTENCE_START.search(said) and is_cyrillic(words[:1])
                said += words[:1].upper() + words[1:] if opens else words
            case Agreeing(forms):
                said = _filled(_agreeing(value, forms), values, said)
            case Chosen(by_value, otherwise):
                said = _filled(by_value.get(str(value), otherwise), values, said)
            case _:
                said += format(value, spec)
    return said


def fill(template: str, /, **values: object) -> str:
    return _filled(template, values, "")


class Inflecting(str):
    """A translation with such fields. It is formatted as any other is."""

    __slots__ = ()

    def format(self, *_unused: object, **values: object) -> str:
        return fill(self, **values)


@lru_cache(maxsize=4096)
def as_template(text: str) -> str:
    has_specs = re.search(rf"\{{\w+:[^}}]*(?:[|={{]|{'|'.join(CASES)})", text)
    return Inflecting(text) if has_specs else text
