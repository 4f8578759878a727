"""Read the text of one cell as the value of a sheet's key. The scenario's own readers have the last word."""

import re
from typing import Any

from tracker.fight import schema
from tracker.fight.schema.readers import Flag, ListOf, MapOf, Reader, invalid
from tracker.fight.schema.readers.base import shown
from tracker.fight.schema.readers.special import Counts
from tracker.fight.spelling import normalise, plain
from tracker.messages import Message
from tracker.storage.spreadsheets.labels import Meaning

_NOTHING = ("", "-", "--", "none", "нет", "n/a")
_TICKS = dict.fromkeys(("x", "х", "+", "✓", "✔", "y", "д"), True) | dict.fromkeys(("-", "n", "н"), False)
_ROLES = dict.fromkeys(("pc", "player", "игрок"), True) | dict.fromkeys(("npc", "gm", "нпс", "нип", "мастер"), False)
_COUNT_FIRST = re.compile(r"(\d+)\s*[x×х*]?\s+(\D.*)")
_COUNT_LAST = re.compile(r"(.+?)(?: [xх]|\s?[×*])\s?(\d+)")
_MARKED_PAIR = re.compile(r"(.+?)\s?(?:[:=(]| [-–—] )\s?(.+?)\)?")
_LONGEST_PART = 200


def read_cell(text: str, meaning: Meaning) -> Any:
    """Return the value as a scenario would have it, or None if the cell holds nothing. Raises Invalid."""
    if not text:
        return None
    if "\ufffd" in text:
        raise invalid(Message("A character here was lost when the file was saved. Type it again, and save as UTF-8."))
    is_free_text = meaning.key in ("name", "notes", "alias", "handle")
    if text == "=…" or (text.startswith("=") and not is_free_text):
        raise invalid(Message("This formula has no saved value. Save it in a spreadsheet program, or type it in."))
    if re.fullmatch(r"#[A-ZА-Я/0]+[!?]|#N/A|#Н/Д", text):
        raise invalid(Message("The cell holds the error {value}. Mend its formula.", value=text))
    if meaning.key == "npc":
        return not _flag(text)
    reader = schema.SHEET.inner(meaning.key)
    if isinstance(reader, Flag):
        return _flag(text)
    if plain(text) in _NOTHING:
        return None
    raw = _raw_value(text, meaning, reader)
    reader.read(raw)
    return reader.in_english(raw)


def is_flag(text: str) -> bool:
    return plain(text) in (*_TICKS, *_ROLES, "0", "1") or schema.keywords.YES_NO.get(text) is not None


def is_level(text: str) -> bool:
    """Say whether a text could be a count or the level of a skill."""
    return text[-1:].isdigit() or schema.keywords.SKILL_LEVEL.get(text) is not None


def _flag(text: str) -> bool:
    marks = _TICKS | _ROLES
    if plain(text) in marks:
        return marks[plain(text)]
    return Flag().read(text)


def _raw_value(text: str, meaning: Meaning, reader: Reader) -> Any:
    if meaning.member and meaning.key == "items":
        return {meaning.member: _amount(text, meaning.member)}
    if meaning.member and isinstance(reader, MapOf):
        return {meaning.member: _number(text)}
    if isinstance(reader, MapOf):
        return _pairs(text, reader)
    if isinstance(reader, ListOf):
        return _parts(text)
    if reader.number_reader is None:
        return text
    if reader.typed_as == "list" and ", " in text:
        return list(map(_number, _parts(text)))
    return _number(text)


def _number(text: str) -> str:
    """Undo a spreadsheet's ways with a whole number: `3,0`, `1 500`, `3E+00` and `'+3`."""
    text = text.removeprefix("'")
    if re.fullmatch(r"[+-]?\d{1,3}[.,]\d{3}", text):
        raise invalid(Message("{value} may be thousands or a fraction. Write only its digits.", value=shown(text)))
    if re.fullmatch(r"\d{1,3}([\s,.']\d{3})+", text):
        return re.sub(r"\D", "", text)
    if re.fullmatch(r"-?\d([.,]\d+)?[Ee]\+0\d", text):
        return f"{float(text.replace(',', '.')):.15g}"
    return re.sub(r"(?<=\d),0+$", "", text)


def _amount(text: str, thing: str) -> str:
    """Read a count as money is written: `25,000`, `$40`, or `40 cr` under Credits."""
    text = text.strip("$€£₽ ")
    # One letter is no unit, since `40 к` is forty thousand.
    with_unit = re.fullmatch(r"(.*\d)\s*([^\W\d_]{2,})\.?", text)
    if with_unit and _is_form_of(plain(with_unit[2]), plain(thing)):
        text = with_unit[1]
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        return text.replace(",", "")
    return _number(text)


def _is_form_of(word: str, thing: str) -> bool:
    """Say whether a word is a thing's name, cut short or with another ending."""
    stem = thing[: max(len(thing) - 1, 3)]
    return thing.startswith(word) or word.startswith(stem)


def _parts(text: str) -> list[str]:
    parts = [" ".join(part.split()) for part in re.split(r"[,;\n|]", text)]
    if any(len(part) > _LONGEST_PART for part in parts):
        raise _not_a_list(text)
    return list(filter(None, parts))


def _not_a_list(text: str) -> Exception:
    return invalid(Message("Cannot read {value}. Write a list such as “firearms 3, dodge 1”.", value=shown(text)))


def _pair(part: str, reader: MapOf) -> tuple[str, str | None]:
    match = _COUNT_LAST.fullmatch(part) or _MARKED_PAIR.fullmatch(part)
    if match:
        return match[1], match[2]
    match = _COUNT_FIRST.fullmatch(part)
    if match and reader.is_count:
        return match[2], match[1]
    match = re.fullmatch(r"(\D+?) ?([+−]\d+|(?<= )\d{1,3}(?: \d{3})+)", part)
    if match:
        return match[1], match[2]
    words = part.split()
    start = reader.value.start_in_pair(words)
    if start is None:
        return part, None
    return " ".join(words[:start]), " ".join(words[start:])


def _pairs(text: str, reader: MapOf) -> dict[str, Any]:
    """Read “firearms 3, dodge 1”, “стрельба: 3; уворот: 1” or “2 frag, smoke”."""
    pairs: dict[str, Any] = {}
    seen = set()
    for part in _parts(text):
        name, value = _pair(part, reader)
        has_stray_number = re.search(r"(^| )[+-]?\d+( |$)", name)
        if has_stray_number or (value is None and not reader.is_count):
            raise _not_a_list(part)
        if value is None and isinstance(reader, Counts) and isinstance(pairs.get(name), int):
            pairs[name] += 1
        elif normalise(name) in seen:
            raise invalid(Message("“{name}” is given twice. Keep one.", name=name))
        else:
            pairs[name] = 1 if value is None else _number(value)
        seen.add(normalise(name))
    return pairs
