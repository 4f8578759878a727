"""The one widget: a panel of fixed size that repaints only the lines that changed."""

from collections.abc import Iterable
from typing import ClassVar, get_args

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tracker.fight.spelling import printable
from tracker.text.spans import Span, Tone, clip
from tracker.ui.kit.rows import Row, View

_KEPT_LINES = 300
_BLANK = Row()


class Panel(Widget):
    """It draws its own frame in the room that its CSS border leaves, which halves the cost of a key."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"panel--{tone}" for tone in (*get_args(Tone), "selected", "frame")}

    class Resized(Message): ...

    def __init__(self, name: str) -> None:
        super().__init__(id=name, classes="bar" if name in ("header", "footer") else "box")
        self.view = View([])
        self._tones: dict[tuple[str, bool], Style] = {}
        # By content and not by place, so that a log that scrolls draws only its new lines.
        self._lines: dict[object, Strip] = {}

    def show(self, view: View) -> None:
        old, self.view = self.view, view
        width, height = self.size
        changed = [y for y in range(height) if view.rows[y : y + 1] != old.rows[y : y + 1]]
        changed += [-1] * (view.title != old.title) + [height] * (view.subtitle != old.subtitle)
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._tones, self._lines = {}, {}

    def on_resize(self) -> None:
        self._lines = {}
        self.post_message(self.Resized())

    def _style(self, tone: str, selected: bool = False) -> Style:
        if (tone, selected) not in self._tones:
            style = self.get_component_rich_style(f"panel--{tone}")
            if selected and not style.reverse:
                style += Style(bgcolor=self.get_component_rich_style("panel--selected").bgcolor)
            self._tones[tone, selected] = style
        return self._tones[tone, selected]

    def _inside(self, spans: Iterable[Span], selected: bool, width: int) -> Strip:
        segments = [
            Segment(printable(span.text.replace("\u00a0", " ")), self._style(span.tone, selected))
            for span in spans
            if span.text
        ]
        return Strip(segments).adjust_cell_length(width, self._style("plain", selected))

    def render_line(self, y: int) -> Strip:
        row = self.view.rows[y] if y < len(self.view.rows) else _BLANK
        return self._inside(row.spans, row.selected, self.size.width)

    def _edge(self, text: str, is_top: bool, width: int) -> Strip:
        frame = self._style("frame")
        words = Segment(
            f" {clip(text, width - 6)} " if text and width > 8 else "", self._style("strong" if is_top else "dim")
        )
        rule = "─" * max(0, width - 3 - words.cell_length)
        left, right = ("╭─", f"{rule}╮") if is_top else (f"╰{rule}", "─╯")
        return Strip([Segment(left, frame), words, Segment(right, frame)])

    def _framed(self, y: int) -> Strip:
        side = Segment(("│" * self.has_class("box")).ljust(self.styles.gutter.left), self._style("frame"))
        return Strip([side, *self.render_line(y), side._replace(text=side.text[::-1])])

    def render_lines(self, crop: Region) -> list[Strip]:
        (width, height), gutter, view = self.outer_size, self.styles.gutter, self.view
        if len(self._lines) > _KEPT_LINES:
            self._lines = {}
        strips = []
        for y in crop.line_range:
            is_top, is_bottom = y < gutter.top, y >= height - gutter.bottom
            row = view.rows[y - gutter.top] if 0 <= y - gutter.top < len(view.rows) else _BLANK
            text = view.title if is_top else view.subtitle
            key = (width, gutter, is_top, text) if is_top or is_bottom else (width, gutter, row.selected, *row.spans)
            if key not in self._lines:
                strip = self._edge(text, is_top, width) if is_top or is_bottom else self._framed(y - gutter.top)
                for line_filter in self.get_line_filters():
                    strip = strip.apply_filter(line_filter, self.styles.background)
                self._lines[key] = strip
            strips.append(self._lines[key])
        return strips if crop.width == width else [strip.crop(crop.x, crop.right) for strip in strips]

    def link_at(self, screen_x: int, screen_y: int) -> str | None:
        x, y = screen_x - self.content_region.x, screen_y - self.content_region.y
        if x < 0 or not 0 <= y < min(self.size.height, len(self.view.rows)):
            return None
        row = self.view.rows[y]
        for span in row.spans:
            x -= cell_len(span.text)
            if x < 0:
                return span.link or row.link
        return row.link
