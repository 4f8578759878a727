"""Turn rows of spans into Textual content. No text is ever read as markup."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.segment import Segment
from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widget import Widget

from tracker.fight.spelling import printable
from tracker.text.render.spans import Span, Tone
from tracker.ui.router.rows import Row

# Draws rows for a given width. A span's link, if it has one, is what to call when it is clicked.
Draw = Callable[[int], Sequence[Row]]

_STYLES: dict[Tone, str] = {
    "dim": "$foreground 65%",
    "strong": "bold",
    "good": "$text-success",
    "warn": "$text-warning",
    "bad": "bold $text-error",
    "accent": "bold $text-primary",
    "key": "bold $text-accent",
    "chosen": "bold reverse $text-primary",
    "barred": "strike $foreground 45%",
    "side0": "$text-primary",
    "side1": "$text-accent",
    "side2": "$text-success",
}


def plain_text(text: str) -> str:
    """Make the text safe for a terminal, with ordinary spaces for no-break ones."""
    return printable(text.replace("\u00a0", " "))


def content_of(spans: Sequence[Span], hovered: object = None) -> Content:
    """Style the spans, and underline those that have the `hovered` link."""
    parts = []
    for span in spans:
        if not span.text:
            continue
        style = _STYLES.get(span.tone, "")
        if hovered and span.link is hovered:
            style += " underline"
        parts.append((plain_text(span.text), style.strip()))
    return Content.assemble(*parts)


def set_title(box: Widget, title: str) -> bool:
    """Put a title on a widget's frame. Return whether it had another."""
    content = content_of([Span(title)])
    if box.border_title == content.markup:
        return False
    box.border_title = content
    return True


def strip_of(content: Content, style: Style, width: int) -> Strip:
    """Cut or pad a line to the width. Textual's own way also wraps and aligns it, which takes twice as long."""
    segments = content.render_segments(style)
    return Strip(Segment.adjust_line_length(segments, width, style.rich_style), width)


def link_at(rows: Sequence[Row], x: int, y: int) -> Callable[[], object] | None:
    """Find what a click on this cell does."""
    if x < 0 or not 0 <= y < len(rows):
        return None
    end = 0
    for span in rows[y].spans:
        end += cell_len(span.text)
        if x < end:
            return span.link if callable(span.link) else None
    return None


class Drawn(Visual):
    """An option of a list that lays itself out for the width that it is given."""

    def __init__(self, draw: Draw, height: int | None = None) -> None:
        """Give the `height` if it is known: then the option is not drawn while it is out of sight."""
        self.draw = draw
        self._height = height

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return self._height or len(self.draw(width))

    def render_strips(self, width: int, height: int | None, style: Style, options: RenderOptions) -> list[Strip]:
        return [strip_of(content_of(row.spans), style, width) for row in self.draw(width)]
