"""The one widget: a panel of fixed size that repaints only the lines that changed."""

from typing import get_args

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.cache import FIFOCache
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tracker.fight.spelling import printable
from tracker.text.render.spans import Tone, clip
from tracker.ui.router.links import Link, TextSlot
from tracker.ui.router.rows import Row, View, width_of

_KEPT_LINES = 300
_BLANK = Row()
# The screen has these once for all its panels: styling each panel with them took a tenth of the start.
TONE_CLASSES = {f"panel--{tone}" for tone in (*get_args(Tone), "selected", "hover", "frame", "worked", "thumb")}


class Panel(Widget):
    """It draws its own frame in the room that its CSS border leaves, which halves the cost of a key.

    The panels of a column lend each other rows by painting each other's lines, since a new layout costs several keys.
    """

    ALLOW_SELECT = False

    class Resized(Message): ...

    def __init__(self, name: str) -> None:
        super().__init__(id=name, classes="bar" if name in ("header", "footer") else "box")
        self.view = View([])
        self.thumb = range(0)
        self.column: list[Panel] = [self]
        # How far its top edge and its bottom edge are below where the layout put them.
        self._shift = (0, 0)
        self._frame_tone = "worked" if name in ("action", "overlay") else "frame"
        # The row under the mouse, and what a click there would mean.
        self._hovered: tuple[int, Link] | None = None
        self._tones: dict[tuple[str, str], Style] = {}
        # By content and not by place, so that a log that scrolls draws only its new lines.
        self._lines: FIFOCache[object, Strip] = FIFOCache(_KEPT_LINES)

    @property
    def box(self) -> Region:
        """Where on the screen it is drawn, frame and all."""
        top, bottom = self._shift
        return self.region.grow((-top, 0, bottom, 0))

    @property
    def inside(self) -> Region:
        return self.box.shrink(self.styles.gutter)

    def show(self, view: View, shift: tuple[int, int] = (0, 0)) -> None:
        old = self.view
        self.view = view
        has_moved = shift != self._shift
        self._shift = shift
        height = self.inside.height
        thumb = self.thumb
        self.thumb = view.extent.thumb(height)
        if has_moved:
            self.refresh()
            return
        changed = [
            y for y in range(height) if view.rows[y : y + 1] != old.rows[y : y + 1] or (y in thumb) != (y in self.thumb)
        ]
        self._repaint(changed + [-1] * (view.title != old.title) + [height] * (view.subtitle != old.subtitle))

    def hover(self, at: Offset | None) -> None:
        link = None if at is None else self.link_at(at)
        old = self._hovered
        self._hovered = None if at is None or link is None else (at.y - self.inside.y, link)
        if old != self._hovered:
            self._repaint([each[0] for each in (old, self._hovered) if each])

    def _repaint(self, rows: list[int]) -> None:
        if not rows:
            return
        gutter = self.styles.gutter
        top = self.inside.y
        for panel in self.column if any(self._shift) else [self]:
            region = panel.region
            own = [top + y - region.y for y in rows if top + y in region.line_range]
            if own:
                panel.refresh(*(Region(-gutter.left, y - gutter.top, region.width, 1) for y in own))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._tones = {}
        self._lines.clear()

    def on_resize(self) -> None:
        self._lines.clear()
        self.post_message(self.Resized())

    def _style(self, tone: str, backdrop: str = "") -> Style:
        if (tone, backdrop) not in self._tones:
            ink = self.screen.get_component_styles(f"panel--{tone}")
            paper = self.background_colors[1]
            paper += ink.background
            style = ink.text_style + Style(color=(paper + ink.color).rich_color)
            if backdrop and not style.reverse:
                paper += self.screen.get_component_styles(f"panel--{backdrop}").background
            style += Style(bgcolor=paper.rich_color)
            self._tones[tone, backdrop] = style
        return self._tones[tone, backdrop]

    def _hovered_in(self, y: int) -> Link | None:
        if self._hovered and self._hovered[0] == y:
            return self._hovered[1]
        return None

    def render_line(self, y: int) -> Strip:
        row = self.view.rows[y] if y < len(self.view.rows) else _BLANK
        hovered = self._hovered_in(y)

        def backdrop(link: object) -> str:
            if hovered is not None and hovered == (link or row.link):
                return "hover"
            return "selected" * row.selected

        segments = [
            Segment(printable(span.text.replace("\u00a0", " ")), self._style(span.tone, backdrop(span.link)))
            for span in row.spans
            if span.text
        ]
        return Strip(segments).adjust_cell_length(self.size.width, self._style("plain", backdrop(None)))

    def _edge(self, text: str, is_top: bool, width: int) -> Strip:
        frame = self._style(self._frame_tone)
        words = Segment(
            f" {clip(text, width - 6)} " if text and width > 8 else "", self._style("strong" if is_top else "dim")
        )
        rule = "─" * max(0, width - 3 - words.cell_length)
        left, right = ("╭─", f"{rule}╮") if is_top else (f"╰{rule}", "─╯")
        return Strip([Segment(left, frame), words, Segment(right, frame)])

    def _framed(self, y: int) -> Strip:
        side = Segment(("│" * self.has_class("box")).ljust(self.styles.gutter.left), self._style(self._frame_tone))
        right = Segment("┃".rjust(len(side.text)), self._style("thumb")) if y in self.thumb else None
        return Strip([side, *self.render_line(y), right or side._replace(text=side.text[::-1])])

    def render_lines(self, crop: Region) -> list[Strip]:
        region = self.region
        strips = []
        for panel in self.column if any(self._shift) else [self]:
            box = panel.box
            first = max(box.y, region.y + crop.y)
            last = min(box.bottom, region.y + crop.bottom)
            strips += panel._strips(range(first - box.y, last - box.y), box.size)
        if crop.width == region.width:
            return strips
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def _strips(self, lines: range, size: Size) -> list[Strip]:
        (width, height) = size
        gutter = self.styles.gutter
        view = self.view
        strips = []
        for y in lines:
            is_top = y < gutter.top
            is_bottom = y >= height - gutter.bottom
            inner = y - gutter.top
            row = view.rows[inner] if 0 <= inner < len(view.rows) else _BLANK
            text = view.title if is_top else view.subtitle
            key: tuple[object, ...] = (width, gutter, is_top, text)
            if not (is_top or is_bottom):
                hovered = self._hovered_in(inner)
                key = (width, gutter, inner in self.thumb, hovered, hovered and row.link, row.selected, *row.spans)
            strip = self._lines.get(key)
            if strip is None:
                strip = self._edge(text, is_top, width) if is_top or is_bottom else self._framed(inner)
                for line_filter in self.get_line_filters():
                    strip = strip.apply_filter(line_filter, self.styles.background)
                self._lines[key] = strip
            strips.append(strip)
        return strips

    def link_at(self, at: Offset) -> Link | None:
        x, y = at - self.inside.offset
        if not (0 <= x < self.size.width and 0 <= y < min(self.inside.height, len(self.view.rows))):
            return None
        row = self.view.rows[y]
        link = row.link
        for span in row.spans:
            x -= cell_len(span.text)
            if x < 0:
                link = span.link or link
                break
        return link if isinstance(link, Link) else None

    def is_scrollbar(self, at: Offset) -> bool:
        inside = self.inside
        return bool(self.thumb) and at.x >= inside.right and inside.y <= at.y < inside.bottom

    def text_slot(self) -> Region | None:
        """Where on the screen it has left room for the Input."""
        left, top = self.inside.offset
        for y, row in enumerate(self.view.rows[: self.inside.height]):
            for place, span in enumerate(row.spans):
                if isinstance(span.link, TextSlot):
                    return Region(left + width_of(row.spans[:place]), top + y, cell_len(span.text), 1)
        return None
