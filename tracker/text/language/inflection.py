"""Fill in a translation whose fields say how their values are to be inflected.

{name:accs}                 in a case, and in lower case if it is no proper name and begins no sentence
{name:с ablt}               after a preposition, which becomes «со» where it must
{zone:в/на accs зону}       the preposition that suits the place; a name with no cases is quoted after «зону»
{name:убит|убита|убито|убиты}, {name:ждёт|ждут}    what agrees with it, in gender or only in number
{kind:shot=стреляет|бьёт}   chosen by the value, or else the last. A choice may hold other fields

Two things need no asking: a value between «» has its own quotes changed, and a fraction takes a comma.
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
from tracker.text.language.name_usage import Usage, agreeing_gender, fitted_to_place, in_case, with_preposition
from tracker.text.language.quotes import inside_quotes
from tracker.text.language.word_forms import CASES, Case

_GENDERS: tuple[Gender, ...] = get_args(Gender)
_CASE_SPEC = re.compile(rf"(?:([а-я/-]+) )?({'|'.join(CASES)})(?: ([а-яё]+))?")
_KEYED_CHOICE = re.compile(r"([\w-]+)=(.*)", re.DOTALL)
_SENTENCE_START = re.compile(r"(?:^|[.!?] )\Z")
# A field with a choice or a case, a fraction, or a field between quotes.
_NEEDS_FILLING = re.compile(rf"\{{\w+:[^}}]*(?:[|={{]|{'|'.join(CASES)})|\{{\w+:[.\d]*[fg]\}}|«\{{")
_is_hurried: ContextVar[bool] = ContextVar("is_hurried", default=False)


class Cased(NamedTuple):
    """A field that puts its value in a case, perhaps after a preposition."""

    preposition: str | None
    case: Case
    # The word for what it is, such as «зону», to stand before a name that has no cases.
    generic: str | None


class Agreeing(NamedTuple):
    """A field that picks the form that agrees with its value: two forms by number, or four by gender."""

    forms: tuple[str, ...]


class Chosen(NamedTuple):
    """A field that picks a text by its value."""

    by_value: dict[str, str]
    otherwise: str


# What follows the colon in a field. A plain string is an ordinary format spec, such as “.1f”.
Spec = Cased | Agreeing | Chosen | str


def _split_choices(spec: str) -> list[str]:
    """Split at each “|” that is not inside a nested field."""
    choices = [""]
    depth = 0
    for character in spec:
        if character == "{":
            depth += 1
        elif character == "}":
            depth -= 1
        if character == "|" and not depth:
            choices.append("")
        else:
            choices[-1] += character
    return choices


def _parse_spec(spec: str) -> Spec:
    cased = _CASE_SPEC.fullmatch(spec)
    if cased:
        preposition, case, generic = cased.groups()
        return Cased(preposition, CASES[CASES.index(case)], generic)
    choices = _split_choices(spec)
    if len(choices) == 1:
        return spec
    keyed = [match for match in map(_KEYED_CHOICE.fullmatch, choices[:-1]) if match]
    if len(keyed) == len(choices) - 1:
        return Chosen({match[1]: match[2] for match in keyed}, otherwise=choices[-1])
    if keyed or len(choices) not in (2, len(_GENDERS)):
        raise ValueError(f"Neither a choice nor two or four forms: {spec}")
    return Agreeing(tuple(choices))


@lru_cache(maxsize=1024)
def parts_of(template: str) -> tuple[tuple[str, str | None, Spec], ...]:
    """Parse a template into pieces of text, each with the field and spec that follow it. Raises ValueError."""
    return tuple(
        (text, field, _parse_spec(spec or "")) for text, field, spec, _conversion in Formatter().parse(template)
    )


@contextmanager
def without_waiting_for_dictionary() -> Iterator[None]:
    """Within the block, do not wait for the dictionary: until it is loaded, names stand as they are written."""
    token = _is_hurried.set(not word_forms.is_loaded())
    try:
        yield
    finally:
        _is_hurried.reset(token)


def is_provisional() -> bool:
    """Say whether names are being left undeclined, so that the text must be made again later."""
    return _is_hurried.get()


def _usage_of(value: object) -> Usage:
    if isinstance(value, Noun):
        return Usage(str.__str__(value), value.kind, value.gender, value.forms)
    # A bare text is taken for someone's name, and for a proper one unless it ends in a copy's number.
    name = str(value)
    return Usage(name, "character" if name[-1:].isdigit() else "player")


def _gender_of_value(value: object) -> Gender:
    if isinstance(value, Phrase):
        if len(value.parts) != 1:
            return "plural"
        value = value.parts[0]
    if is_provisional():
        return "masculine"
    return agreeing_gender(_usage_of(value))


def _agreeing_form(value: object, forms: tuple[str, ...]) -> str:
    gender = _gender_of_value(value)
    if gender == "plural":
        return forms[-1]
    if len(forms) == 2:
        return forms[0]
    return forms[_GENDERS.index(gender)]


def _decline_one(value: object, spec: Cased) -> str:
    usage = _usage_of(value)
    if is_provisional():
        if spec.preposition:
            return f"{spec.preposition.partition('/')[0]} {usage.name}"
        return usage.name
    if not spec.preposition:
        return in_case(usage, spec.case, spec.generic)[0]
    preposition, case = fitted_to_place(usage, spec.preposition, spec.case)
    text, is_quoted = in_case(usage, case, spec.generic)
    return with_preposition(preposition, text, "" if is_quoted else usage.name)


def _decline_copies(names: Sequence[object], spec: Cased) -> str | None:
    """Decline three or more copies of one name together: «в орков 1, 2 и 3». Return None for any other names."""
    if len(names) < 3 or is_provisional():
        return None
    stems = set()
    numbers = []
    for usage in map(_usage_of, names):
        stem, _space, number = usage.name.rpartition(" ")
        if usage.kind != "character" or usage.forms or usage.gender or not number.isdecimal():
            return None
        stems.add(stem)
        numbers.append(number)
    if len(stems) > 1:
        return None
    plural = word_forms.in_plural(stems.pop(), spec.case)
    if plural is None:
        return None
    *earlier, last = sorted(numbers, key=int)
    text = f"{plural} {', '.join(earlier)} и {last}"
    if not spec.preposition:
        return text
    return with_preposition(spec.preposition, text)


def _decline_value(value: object, spec: Cased) -> str:
    """Decline one name, or each name of a list."""
    if not isinstance(value, Phrase) or not value.parts:
        return _decline_one(value, spec)
    copies = _decline_copies(value.parts, spec)
    if copies:
        return copies
    first = _decline_one(value.parts[0], spec)
    if len(value.parts) == 1:
        return first
    # Places differ in their prepositions, so each has its own. Other names share the first one's.
    later_spec = spec if spec.generic else spec._replace(preposition=None)
    *middle, last = [_decline_one(part, later_spec) for part in value.parts[1:]]
    if last == "…":
        last = "др."
    return f"{', '.join([first, *middle])} и {last}"


def _fill_after(template: str, values: Mapping[str, object], result: str) -> str:
    """Fill in a template and add it to the `result` so far, which shows where a sentence starts."""
    for text, field, spec in parts_of(template):
        result += text
        if field is None:
            continue
        value = values[field]
        match spec:
            case Cased():
                words = _decline_value(value, spec)
                if _SENTENCE_START.search(result) and is_cyrillic(words[:1]):
                    words = words[:1].upper() + words[1:]
                result += words
            case Agreeing(forms):
                result = _fill_after(_agreeing_form(value, forms), values, result)
            case Chosen(by_value, otherwise):
                result = _fill_after(by_value.get(str(value), otherwise), values, result)
            case _:
                words = format(value, spec)
                if text.endswith("«"):
                    words = inside_quotes(words)
                elif spec.endswith(("f", "g")):
                    words = words.replace(".", ",")
                result += words
    return result


def fill(template: str, /, **values: object) -> str:
    return _fill_after(template, values, "")


class Inflecting(str):
    """A translation whose fields ask for inflection. Callers use `format` on it as on any other."""

    __slots__ = ()

    def format(self, *_unused: object, **values: object) -> str:
        return fill(self, **values)


@lru_cache(maxsize=4096)
def as_template(text: str) -> str:
    """Wrap a translation in `Inflecting` if any of its fields needs that."""
    return Inflecting(text) if _NEEDS_FILLING.search(text) else text
