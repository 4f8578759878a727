"""Text with meaning attached in place of markup, so that nothing a user wrote can ever be read as markup."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from tracker.fight.spelling import printable

Tone = Literal[
    "plain",
    "dim",
    "strong",
    "good",
    "warn",
    "bad",
    "accent",
    "key",
    "chosen",
    "cursor",
    "barred",
    "side0",
    "side1",
    "side2",
    "side3",
]


class Span(NamedTuple):
    text: str
    tone: Tone = "plain"
    # What a click on it means, for the screen to read.
    link: str | None = None


class Paragraph(NamedTuple):
    spans: list[Span]
    indent: int = 0

    @property
    def text(self) -> str:
        return " " * self.indent + printable("".join(span.text for span in self.spans))


def joined(parts: Iterable[Span | list[Span]], separator: str = " · ") -> list[Span]:
    spans: list[Span] = []
    for part in parts:
        if spans:
            spans.append(Span(separator, "dim"))
        spans += [part] if isinstance(part, Span) else part
    return spans


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
