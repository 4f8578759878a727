"""Styled text as plain data. It holds no markup, so nothing that a user wrote can ever be read as markup."""

from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size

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
    "code",
    "side0",
    "side1",
    "side2",
    "side3",
]
SIDE_TONES: tuple[Tone, ...] = ("side0", "side1", "side2", "side3")


class Span(NamedTuple):
    """A piece of text in one tone. Each screen or format decides how a tone looks."""

    text: str
    tone: Tone = "plain"
    # What a click on it means, for the screen to read.
    link: Hashable = None


class Paragraph(NamedTuple):
    """One line of a log or a report, before it is wrapped."""

    spans: list[Span]
    indent: int = 0
    # The round that this line opens, if it opens one.
    round: int | None = None

    @classmethod
    def of(cls, text: str, tone: Tone = "plain", indent: int = 0) -> "Paragraph":
        """Make a line that is all in one tone."""
        return cls([Span(text, tone)], indent)

    @property
    def text(self) -> str:
        return " " * self.indent + printable("".join(span.text for span in self.spans))


def joined(parts: Iterable[Span | list[Span]], separator: str = " · ") -> list[Span]:
    """Join spans, or lists of them, with a dim separator."""
    spans: list[Span] = []
    for part in parts:
        if spans:
            spans.append(Span(separator, "dim"))
        if isinstance(part, Span):
            spans.append(part)
        else:
            spans += part
    return spans


def capital(text: str) -> str:
    """Put the first letter in upper case, and leave the rest as it is."""
    return text[:1].upper() + text[1:]


def clip(text: str, width: int) -> str:
    """Cut a text to a width, with an ellipsis. It never cuts inside a number, which would then read as another."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    if width <= 0:
        return ""
    kept = set_cell_size(text, width - 1)
    first_cut = text[len(kept) : len(kept) + 1]
    if first_cut.isdecimal():
        kept = kept.rstrip("0123456789")
    return kept.rstrip() + "…"


def column(text: str, width: int) -> str:
    """Cut or pad a text to exactly this width."""
    return set_cell_size(clip(text, width), max(0, width))
