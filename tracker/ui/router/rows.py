"""Lay spans out in rows of a given width, counting wide characters as two cells."""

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
    """One line of a panel."""

    spans: Sequence[Span] = ()
    # What a click means, wherever the span under it has no link of its own.
    link: Hashable = None
    selected: bool = False


class Extent(NamedTuple):
    """The part of something long that is in sight. It may be counted in rows, steps or any other unit."""

    top: int
    shown: int
    total: int

    @property
    def marks(self) -> str:
        """How much is out of sight above and below, as in "↑3 ↓12"."""
        below = self.total - self.top - self.shown
        marks = []
        if self.top > 0:
            marks.append(f"↑{self.top}")
        if below > 0:
            marks.append(f"↓{below}")
        return " ".join(marks)

    def thumb(self, height: int) -> range:
        """Return the rows of the scrollbar's thumb. It touches an end only when that end is in sight."""
        hidden = self.total - self.shown
        if hidden <= 0 or height < 3:
            return range(0)
        size = max(1, min(height - 2, round(height * self.shown / self.total)))
        start = round((height - size) * self.top / hidden)
        earliest = 1 if self.top > 0 else 0
        latest = height - size
        if self.top < hidden:
            latest -= 1
        start = max(earliest, min(start, latest))
        return range(start, start + size)

    def top_for(self, thumb_start: int, height: int) -> int:
        """Return the `top` at which the thumb would start on this row."""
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
    """Cut spans to a width, and end them with an ellipsis if anything is cut."""
    spans = list(spans)
    if width_of(spans) <= width:
        return spans
    fitted: list[Span] = []
    for span in spans:
        if cell_len(span.text) >= width:
            # The added text makes it too long, so that it gets an ellipsis even if it would just fit.
            return [*fitted, span._replace(text=clip(span.text + "……", width))]
        fitted.append(span)
        width -= cell_len(span.text)
    return fitted


def truncate_rows(rows: list[Row], most: int, width: int) -> list[Row]:
    """Keep at most `most` rows, and end them with an ellipsis if any are dropped."""
    if len(rows) <= most:
        return rows
    last = fit([*rows[most - 1].spans, Span("…", "dim")], width)
    return [*rows[: most - 1], Row(last)]


def spread(left: Sequence[Span], right: Sequence[Span], width: int) -> list[Span]:
    """Put one part at each end of a row. If both do not fit, the left one is cut."""
    right = fit(right, width)
    left = fit(left, max(0, width - width_of(right) - 1))
    gap = width - width_of(left) - width_of(right)
    return [*left, Span(" " * gap), *right]


def _append_merging(row: list[Span], span: Span) -> None:
    """Add a span to a row, as part of the last span if it has the same tone and link."""
    if row and row[-1].tone == span.tone and row[-1].link == span.link:
        row[-1] = span._replace(text=row[-1].text + span.text)
    else:
        row.append(span)


def _words(spans: Iterable[Span], longest: int) -> Iterable[tuple[Span | None, list[Span]]]:
    """Give each word, which may cross spans, with the gap before it. A word wider than `longest` is split."""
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
            pieces = [text]
            if cell_len(text) > longest:
                pieces = chop_cells(text, longest)
            for piece in pieces:
                if word and width_of(word) + cell_len(piece) > longest:
                    yield gap, word
                    gap = None
                    word = []
                word.append(Span(piece, span.tone, span.link))
    if word:
        yield gap, word


def wrap(spans: Sequence[Span], width: int, indent: int = 0, hang: int = 0, link: Hashable = None) -> list[Row]:
    """Break spans into rows at spaces. The rows after the first are indented by `hang` more."""
    row = [Span(" " * indent)] if indent else []
    if indent + width_of(spans) <= width:
        return [Row([*row, *spans], link)]
    rows = []
    used = indent
    for gap, word in _words(spans, max(2, width - indent - hang)):
        gap_width = len(gap.text) if gap else 0
        word_width = width_of(word)
        if used + gap_width + word_width > width and used > indent:
            rows.append(Row(row, link))
            row = [Span(" " * (indent + hang))]
            used = indent + hang
        elif gap:
            _append_merging(row, gap)
            used += gap_width
        for span in word:
            _append_merging(row, span)
        used += word_width
    return [*rows, Row(row, link)]


def unbreakable(text: str) -> str:
    """Replace the spaces with no-break spaces, so that `wrap` keeps the text on one row."""
    return text.replace(" ", "\u00a0")


def prose(text: str, width: int, tone: Tone = "plain", indent: int = 0) -> list[Row]:
    """Wrap a text of one tone, and keep its own line breaks."""
    return [row for line in text.split("\n") for row in wrap([Span(line, tone)], width, indent)]


def paragraph_rows(paragraphs: Iterable[Paragraph], width: int) -> list[Row]:
    return [row for paragraph in paragraphs for row in wrap(paragraph.spans, width, paragraph.indent, hang=2)]


def labelled(name: str, spans: Sequence[Span], name_width: int, width: int) -> list[Row]:
    """Put a name in a column of its own, and wrap the spans beside it."""
    rows = []
    margin = name
    for row in wrap(spans, max(4, width - name_width)):
        rows.append(Row([Span(column(margin, name_width), "dim"), *row.spans]))
        margin = ""
    return rows


def flow(chips: Iterable[Sequence[Span]], width: int, gap: int = 2) -> list[Row]:
    """Put as many chips on each row as fit. A chip is a short run of spans that is never split between rows."""
    rows: list[list[Span]] = []
    for chip in chips:
        if rows and width_of(rows[-1]) + gap + width_of(chip) <= width:
            rows[-1] += [Span(" " * gap), *chip]
        else:
            rows.append(fit(chip, width))
    return [Row(row) for row in rows]


def hint(key: str, text: str, tone: Tone = "plain") -> list[Span]:
    """Show a key and what it does. A click on it presses the key."""
    return [Span(key_label(key), "key", PressKey(key)), Span(f" {text}", tone, PressKey(key))]


def window(length: int, height: int, top: int, focus: int | None = None) -> int:
    """Choose the first line to show: the nearest to `top` that keeps the line `focus` in sight."""
    if focus is not None:
        top = min(max(top, focus - height + 1), focus)
    return max(0, min(top, length - height))


def scrolled(rows: Sequence[Row], top: int, height: int, title: str, head: Sequence[Row] = ()) -> View:
    """Make a view of as many rows from `top` as fit under `head`, which does not scroll."""
    extent = Extent(top, max(1, height - len(head)), len(rows))
    return View([*head, *rows[top : top + extent.shown]], title, extent.marks, extent)
