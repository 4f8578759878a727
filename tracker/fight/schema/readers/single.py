"""The readers of single values: numbers, flags, texts and keywords."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from tracker.fight.kinds import MAX_NAME, MAX_NUMBER
from tracker.fight.schema.keywords import YES_NO
from tracker.fight.schema.readers.base import CommandWriter, EditorKind, JsonSchema, Reader, invalid, shown
from tracker.fight.spelling import Lexicon, plain
from tracker.messages import Message

_FLAG_DIGITS = {"1": "true", "0": "false"}


@dataclass(frozen=True)
class Number(Reader):
    """A whole number in a range. It may be written as text, or as `2.0`."""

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

    def json_schema(self) -> JsonSchema:
        return {"type": "integer", "minimum": self.low, "maximum": self.high}

    @property
    def editor_kind(self) -> EditorKind:
        return "number"

    @property
    def number_reader(self) -> "Number":
        return self

    @property
    def is_count(self) -> bool:
        return self.low >= 0

    def write(self, value: int, out: CommandWriter) -> None:
        out.number(value)


class Flag(Reader):
    """Yes or no. It may be written as a word in either language, or as 1 or 0."""

    reads_no = True

    def read(self, raw: Any) -> bool:
        if isinstance(raw, int) and raw in (0, 1):
            return bool(raw)
        if isinstance(raw, str):
            word = YES_NO.get(raw) or _FLAG_DIGITS.get(raw.strip())
            if word:
                return word == "true"
        raise invalid(Message("Expected true or false, not {value}.", value=shown(raw)))

    def json_schema(self) -> JsonSchema:
        return {"type": "boolean"}

    @property
    def editor_kind(self) -> EditorKind:
        return "flag"

    def write(self, value: bool, out: CommandWriter) -> None:
        out.flag(value)


class Prose(Reader):
    """Free text, which may have several lines."""

    def read(self, raw: Any) -> str:
        if isinstance(raw, bool) or not isinstance(raw, str | int):
            raise invalid(Message("Expected text in quotes, not {value}.", value=shown(raw)))
        return str(raw).replace("\r\n", "\n").strip()

    def write(self, value: str, out: CommandWriter) -> None:
        out.prose(value)


@dataclass(frozen=True)
class Name(Reader):
    """A short text on one line."""

    # Gives it the form in which the rules compare it.
    as_key: Callable[[str], str] = str
    longest: int = MAX_NAME
    built_in: tuple[Lexicon[str], ...] = ()

    def read(self, raw: Any) -> str:
        name = " ".join(Prose().read(raw).split())
        if not plain(name):
            raise invalid(Message("The name is empty. Write one, or leave the key out."))
        if len(name) > self.longest:
            raise invalid(Message("A name has at most {most} characters. Shorten it.", most=self.longest))
        return self.as_key(name)

    def json_schema(self) -> JsonSchema:
        return {"type": "string", "maxLength": self.longest}

    @property
    def built_in_names(self) -> Sequence[Lexicon[str]]:
        return self.built_in

    def start_in_pair(self, words: list[str]) -> int | None:
        return len(words) - 1 if len(words) > 1 else None


@dataclass(frozen=True)
class Choice(Reader):
    """One keyword out of a list, in any of its spellings."""

    words: Lexicon[Any]

    def read(self, raw: Any) -> str:
        typed = raw if isinstance(raw, str) else ""
        word: str | None = self.words.get(typed)
        if word is None:
            hint = self.words.suggest(typed)
            raise invalid(Message("{value} is not a known word here. {hint}", value=shown(raw), hint=hint))
        return word

    def json_schema(self) -> JsonSchema:
        return {"enum": self.words.forms()}

    @property
    def editor_kind(self) -> EditorKind:
        return "choice"

    @property
    def choices(self) -> Lexicon[Any]:
        return self.words

    def write(self, value: str, out: CommandWriter) -> None:
        out.keyword(self.words, value)

    def sentence_text(self, value: str, in_russian: bool) -> str:
        if not in_russian:
            return value
        twin: str = self.words.twin(value)
        return twin.replace("-", " ")

    def _file_lexicons(self) -> Sequence[Lexicon[Any]]:
        return (self.words,)
