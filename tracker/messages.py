"""Strings that can be translated later, for the layers below `text`, which do not use the catalogue.

Each one is an ordinary English `str` that also keeps its parts. The code that shows it calls `translated`.
"""

from collections.abc import Iterable
from typing import Any, Literal, Self

NounKind = Literal["player", "character", "familiar", "device", "thing"]


class Translatable(str):
    """The base of the strings here. It lets a `str` carry attributes."""

    __slots__ = ("__dict__",)

    def __str__(self) -> str:
        # So that `translated(error)` can still be translated.
        return self


class Message(Translatable):
    """A sentence, known to the catalogue by its English template."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        message = super().__new__(cls, template.format(**values) if values else template)
        message.template = template
        message.values = values
        return message

    def filled(self, **values: object) -> "Message":
        """Return the same template with these values in its fields."""
        return Message(self.template, **values)


class Phrase(Translatable):
    """Several strings joined by a separator. They are translated one by one."""

    parts: tuple[str, ...]
    separator: str


def phrase(parts: Iterable[str], separator: str = " ") -> Phrase:
    parts = tuple(parts)
    joined = Phrase(separator.join(parts))
    joined.parts = parts
    joined.separator = separator
    return joined


class Keyword(Translatable):
    """A word of a file or a command, which has a Russian twin."""

    twin: str


def keyword(word: str, twin: str) -> Keyword:
    result = Keyword(word)
    result.twin = twin
    return result


class GearKey(Translatable):
    """The key of gear with no name of its own. The game's own gear has a name in each language."""


class EffectKey(Translatable):
    """The name of an effect, which may be one of the game's own."""


class Noun(Translatable):
    """A name, with its gender and case forms for a language that declines it."""

    kind: NounKind
    gender: Any
    forms: tuple[str, ...]


def noun(name: str, forms: tuple[str, ...] = (), kind: NounKind = "thing", gender: str | None = None) -> Noun:
    named = Noun(name)
    named.kind = kind
    named.gender = gender
    named.forms = forms
    return named


def as_english(text: object) -> str:
    """Return an ordinary `str` with no parts, which is all that a save can hold."""
    # `str()` alone would return a `Translatable` as it is.
    return "".join(list(str(text)))
