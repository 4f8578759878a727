"""Readers that turn a value as someone wrote it, in a file or on a command, into the value meant."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from tracker.fight.kinds import MAX_NAME, MAX_NUMBER
from tracker.fight.schema.keywords import YES_NO
from tracker.fight.spelling import Lexicon, normalise, plain
from tracker.messages import Message, keyword

# The keys and list positions that lead to a value, as they were written.
KeyPath = tuple[str | int, ...]
Problem = tuple[KeyPath, str]

# Stands in for a value whose fault has been reported already.
UNREADABLE = "\x00"
# A file with more is not a scenario with slips in it, and finding a nearest word for each would take minutes.
MOST_FAULTS = 200


class Invalid(Exception):
    def __init__(self, *problems: Problem) -> None:
        self.problems = list(problems)


def invalid(message: str) -> Invalid:
    return Invalid(((), message))


class Reader(Protocol):
    def read(self, raw: Any) -> Any: ...


def shown(raw: Any) -> str:
    if isinstance(raw, dict):
        return Message("a table")
    if isinstance(raw, list):
        return Message("a list")
    text = str(raw).lower() if isinstance(raw, bool) else str(raw)
    if len(text) > 40:
        return f"“{text[:40]}…”"
    return f"“{text}”"


def read_inside(reader: Reader, raw: Any, key: str | int, problems: list[Problem]) -> Any:
    """Read one part of a larger value. A fault is collected, and gives None."""
    try:
        if raw == UNREADABLE:
            raise Invalid
        return reader.read(raw)
    except Invalid as error:
        problems.extend(((key, *path), message) for path, message in error.problems)
        return None


@dataclass(frozen=True)
class Number:
    low: int = -MAX_NUMBER
    high: int = MAX_NUMBER

    def read(self, raw: Any) -> int:
        number = raw
        if isinstance(raw, str):
            text = plain(raw).replace("+ ", "+").replace("- ", "-")
            if re.fullmatch(r"[+-]?[0-9]+,[0-9]+", text):
                raise invalid(Message("{value} has a decimal comma. Write a whole number.", value=shown(raw)))
            if re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?", text):
                number = float(text)
        if isinstance(number, bool) or not isinstance(number, int | float):
            raise invalid(Message("Expected a whole number, not {value}.", value=shown(raw)))
        if not self.low <= number <= self.high:
            raise invalid(Message("The number must be from {low} to {high}.", low=self.low, high=self.high))
        if number != math.floor(number):
            raise invalid(Message("Expected a whole number, not {value}.", value=shown(raw)))
        return int(number)


class Flag:
    def read(self, raw: Any) -> bool:
        if isinstance(raw, int) and raw in (0, 1):
            return bool(raw)
        if isinstance(raw, str) and (word := YES_NO.get(raw) or {"1": "true", "0": "false"}.get(raw.strip())):
            return word == "true"
        raise invalid(Message("Expected true or false, not {value}.", value=shown(raw)))


class Prose:
    def read(self, raw: Any) -> str:
        if isinstance(raw, bool) or not isinstance(raw, str | int):
            raise invalid(Message("Expected text in quotes, not {value}.", value=shown(raw)))
        return str(raw).replace("\r\n", "\n").strip()


@dataclass(frozen=True)
class Name:
    """A short text; `as_key` gives it the form in which the rules compare it."""

    as_key: Callable[[str], str] = str
    longest: int = MAX_NAME

    def read(self, raw: Any) -> str:
        name = " ".join(Prose().read(raw).split())
        if not plain(name):
            raise invalid(Message("The name is empty. Write one, or leave the key out."))
        if len(name) > self.longest:
            raise invalid(Message("A name has at most {most} characters. Shorten it.", most=self.longest))
        return self.as_key(name)


@dataclass(frozen=True)
class Choice:
    words: Lexicon[Any]

    def read(self, raw: Any) -> str:
        word: str | None = self.words.get(raw) if isinstance(raw, str) else None
        if word is None:
            hint = self.words.suggest(raw if isinstance(raw, str) else "")
            raise invalid(Message("{value} is not a known word here. {hint}", value=shown(raw), hint=hint))
        return word


@dataclass(frozen=True)
class ListOf:
    item: Reader
    length: int | None = None

    def read(self, raw: Any) -> tuple[Any, ...]:
        problems: list[Problem] = []
        written = raw if isinstance(raw, list) else [raw]
        if self.length not in (None, len(written)):
            raise invalid(Message("Expected a list of {count} numbers.", count=self.length))
        items = tuple(read_inside(self.item, item, place, problems) for place, item in enumerate(written))
        if None in items:
            raise Invalid(*problems)
        return items


def _as_table(raw: Any) -> Mapping[str, Any]:
    if not isinstance(raw, dict):
        raise invalid(Message("Expected a table such as {{ key = value }}, not {value}.", value=shown(raw)))
    return raw


def _twice(key: str) -> Problem:
    return (key,), Message("“{key}” repeats an earlier key in another spelling. Keep one of them.", key=key)


@dataclass(frozen=True)
class MapOf:
    """A table whose keys are values too."""

    key: Reader
    value: Reader

    def read(self, raw: Any) -> dict[str, Any]:
        problems: list[Problem] = []
        values: dict[str, Any] = {}
        seen = set()
        for written, item in _as_table(raw).items():
            key = read_inside(self.key, written, written, problems)
            if key is not None and normalise(key) in seen:
                problems.append(_twice(written))
            seen.add(normalise(key or ""))
            values[key] = read_inside(self.value, item, written, problems)
        if problems or None in values.values():
            raise Invalid(*problems)
        return values


@dataclass
class Table:
    """A table of known keys, each with its other spellings and its reader."""

    keys: Mapping[str, tuple[str, Reader]]
    build: Callable[..., Any] = dict
    required: tuple[str, ...] = ()
    # The key that a bare value stands for, as "blind" for { name = "blind" }.
    shorthand: str | None = None
    # Keys for which "" is the same as leaving them out.
    may_be_empty: tuple[str, ...] = (
        "title",
        "side",
        "zone",
        "alias",
        "owner",
        "template",
        "skill",
        "spot",
        "include",
        "next",
    )
    words: Lexicon[str] = field(init=False)

    def __post_init__(self) -> None:
        self.words = Lexicon({key: spellings for key, (spellings, _reader) in self.keys.items()})

    def read(self, raw: Any) -> Any:
        if self.shorthand and not isinstance(raw, dict):
            return self.build(**{self.shorthand: self.keys[self.shorthand][1].read(raw)})
        values, problems = self.collect(_as_table(raw))
        if problems or None in values.values():
            raise Invalid(*problems)
        return self.build(**values)

    def collect(self, raw: Mapping[str, Any]) -> tuple[dict[str, Any], list[Problem]]:
        """Each known key's value, None where it is at fault, and every fault."""
        problems: list[Problem] = []
        values: dict[str, Any] = {}
        for written, item in raw.items():
            if len(problems) >= MOST_FAULTS:
                break
            key = self.words.get(written)
            if key is None:
                message = Message("Unknown key {key}. {hint}", key=shown(written), hint=self.words.suggest(written))
                problems.append(((written,), message))
            elif key in values:
                problems.append(_twice(written))
            elif key in self.may_be_empty and isinstance(item, str) and not item.strip():
                continue
            else:
                values[key] = read_inside(self.keys[key][1], item, written, problems)
        missing = Message("The key “{key}” is missing. Add it.")
        problems += [
            ((), missing.filled(key=keyword(key, self.words.twin(key)))) for key in self.required if key not in values
        ]
        return values, problems

    def written(self, raw: Mapping[str, Any], key: str) -> str:
        """How this table spelled a key."""
        return next((written for written in raw if self.words.get(written) == key), key)
