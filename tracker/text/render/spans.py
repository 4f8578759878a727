"""Text with meaning attached in place of markup, so that nothing a user wrote can ever be read as markup."""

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


class Span(NamedTuple):
    text: str
    tone: Tone = "plain"
    # What a click on it means, for the screen to read.
    link: Hashable = None


class Paragraph(NamedTuple):
    spans: list[Span]
    indent: int = 0
    # The round that this line opens, if it opens one.
    round: int | None = None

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


def clip(text: str, width: int) -> str:
    """Never in the middle of a number, which would then read as another."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    kept = set_cell_size(text, max(0, width - 1))
    if text[len(kept) : len(kept) + 1].isdecimal():
        kept = kept.rstrip("0123456789")
    return kept.rstrip() + "…"[: max(0, width)]


def column(text: str, width: int) -> str:
    """Cut or padded to just this width."""
    return set_cell_size(clip(text, width), max(0, width))
