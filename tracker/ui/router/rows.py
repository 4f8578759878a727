"""Laying spans out in rows of a given width, counting wide characters as two cells."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from tracker.fight.spelling import printable
from tracker.text.render.spans import Paragraph, Span, Tone, clip, column
from tracker.ui.input.keys import key_label
from tracker.ui.router.links import PressKey

_WORDS_AND_GAPS = re.compile(" +|[^ ]+")


class Row(NamedTuple):
    spans: Sequence[Span] = ()
    link: Hashable = None
    selected: bool = False


class Extent(NamedTuple):
    """The part of something long that is in sight, in whatever it is counted in."""

    top: int
    shown: int
    total: int

    @property
    def marks(self) -> str:
        beyond = (("↑", self.top), ("↓", self.total - self.top - self.shown))
        return " ".join(f"{arrow}{count}" for arrow, count in beyond if count > 0)

    def thumb(self, height: int) -> range:
        """The rows of the frame that stand for it. It touches an end only when that end is in sight."""
        hidden = self.total - self.shown
        if hidden <= 0 or height < 3:
            return range(0)
        size = max(1, min(height - 2, round(height * self.shown / self.total)))
        start = round((height - size) * self.top / hidden)
        start = max(self.top > 0, min(start, height - size - (self.top < hidden)))
        return range(start, start + size)

    def top_for(self, thumb_start: int, height: int) -> int:
        share = thumb_start / max(1, height - len(self.thumb(height)))
        return round(max(0, min(1, share)) * (self.total - self.shown))


class View(NamedTuple):
    """What a panel shows."""

    rows: Sequence[Row]
    title: str = ""
    subtitle: str = ""
    extent: Extent = Extent(0, 0, 0)


def width_of(spans: Iterable[Span]) -> int:
    return sum(cell_len(span.text) for span in spans)


def fit(spans: Iterable[Span], width: int) -> list[Span]:
    spans = list(spans)
    if width_of(spans) <= width:
        return spans
    fitted: list[Span] = []
    for span in spans:
        if cell_len(span.text) >= width:
            return [*fitted, span._replace(text=clip(span.text + "……", width))]
        fitted.append(span)
        width -= cell_len(span.text)
    return fitted


def cut(rows: list[Row], most: int, width: int) -> list[Row]:
    if len(rows) <= most:
        return rows
    return [*rows[: most - 1], Row(fit([*rows[most - 1].spans, Span("…", "dim")], width))]


def spread(left: Sequence[Span], right: Sequence[Span], width: int) -> list[Span]:
    """One part at each end. The left one gives way."""
    right = fit(right, width)
    left = fit(left, max(0, width - width_of(right) - 1))
    return [*left, Span(" " * (width - width_of(left) - width_of(right))), *right]


def _append(row: list[Span], span: Span) -> None:
    if row and row[-1][1:] == span[1:]:
        row[-1] = span._replace(text=row[-1].text + span.text)
    else:
        row.append(span)


def _words(spans: Iterable[Span], longest: int) -> Iterable[tuple[Span | None, list[Span]]]:
    """Each word, which may cross spans, with the gap before it."""
    gap: Span | None = None
    word: list[Span] = []
    for span in spans:
        for text in _WORDS_AND_GAPS.findall(printable(span.text)):
            if text[0] == " ":
                if word:
                    yield gap, word
                gap = Span(text, span.tone, span.link)
                word = []
                continue
            for piece in chop_cells(text, longest) if cell_len(text) > longest else (text,):
                if word and width_of(word) + cell_len(piece) > longest:
                    yield gap, word
                    gap = None
                    word = []
                word.append(Span(piece, span.tone, span.link))
    if word:
        yield gap, word


def wrap(spans: Sequence[Span], width: int, indent: int = 0, hang: int = 0, link: Hashable = None) -> list[Row]:
    """Rows broken at spaces. Those after the first are indented by `hang` more."""
    row = [Span(" " * indent)] if indent else []
    if indent + width_of(spans) <= width:
        return [Row([*row, *spans], link)]
    rows = []
    used = indent
    for gap, word in _words(spans, max(2, width - indent - hang)):
        gap_width = len(gap.text) if gap else 0
        size = width_of(word)
        if used + gap_width + size > width and used > indent:
            rows.append(Row(row, link))
            row = [Span(" " * (indent + hang))]
            used = indent + hang
        elif gap:
            _append(row, gap)
            used += gap_width
        for span in word:
            _append(row, span)
        used += size
    return [*rows, Row(row, link)]


def prose(text: str, width: int, tone: Tone = "plain", indent: int = 0) -> list[Row]:
    return [row for line in text.split("\n") for row in wrap([Span(line, tone)], width, indent)]


def paragraph_rows(paragraphs: Iterable[Paragraph], width: int) -> list[Row]:
    return [row for paragraph in paragraphs for row in wrap(paragraph.spans, width, paragraph.indent, hang=2)]


def labelled(name: str, spans: Sequence[Span], name_width: int, width: int) -> list[Row]:
    """A name in a column of its own, with the rest wrapped beside it."""
    rows = wrap(spans, max(4, width - name_width))
    return [Row([Span(column("" if place else name, name_width), "dim"), *row.spans]) for place, row in enumerate(rows)]


def flow(chips: Iterable[Sequence[Span]], width: int, gap: int = 2) -> list[Row]:
    """Whole chips, as many to a row as fit."""
    rows: list[list[Span]] = []
    for chip in chips:
        if rows and width_of(rows[-1]) + gap + width_of(chip) <= width:
            rows[-1] += [Span(" " * gap), *chip]
        else:
            rows.append(fit(chip, width))
    return [Row(row) for row in rows]


def hint(key: str, text: str, tone: Tone = "plain") -> list[Span]:
    """A key and what it does. A click on it presses the key."""
    return [Span(key_label(key), "key", PressKey(key)), Span(f" {text}", tone, PressKey(key))]


def window(length: int, height: int, top: int, focus: int | None = None) -> int:
    """The first line to show: as near to `top` as keeps `focus` in sight."""
    if focus is not None:
        top = min(max(top, focus - height + 1), focus)
    return max(0, min(top, length - height))


def scrolled(rows: Sequence[Row], top: int, height: int, title: str, head: Sequence[Row] = ()) -> View:
    """As many rows from `top` as fit under the head."""
    extent = Extent(top, max(1, height - len(head)), len(rows))
    return View([*head, *rows[top : top + extent.shown]], title, extent.marks, extent)
