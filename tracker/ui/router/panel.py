"""The router's one widget: a panel of fixed size that repaints only the lines that changed."""

from collections.abc import Iterable, Sequence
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

# Two screenfuls. Each takes some kilobytes.
_CACHED_STRIPS = 80
_BLANK_ROW = Row()
# The screen has these once for all its panels, since styling each panel with them would cost a tenth of the start-up.
TONE_CLASSES = {f"panel--{tone}" for tone in (*get_args(Tone), "selected", "hover", "frame", "worked", "thumb")}


class _Line(Strip):
    """A strip that is freed as soon as the cache drops it. Textual's keeps itself among the parts that it has cut."""

    __slots__ = ()

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        inside = [cut for cut in cuts if cut <= self.cell_length]
        if inside == [self.cell_length]:
            return [self]
        return super().divide(inside)


class Panel(Widget):
    """Paints a `View`. It draws its own frame in the room that its CSS border leaves, which halves the cost of a key.

    The panels of a column lend each other rows by painting each other's lines, since a new layout costs several keys.
    """

    ALLOW_SELECT = False

    class Resized(Message):
        """The panel has a new size, so it needs a new view."""

    def __init__(self, name: str) -> None:
        css_class = "bar" if name in ("header", "footer") else "box"
        super().__init__(id=name, classes=css_class)
        self.view = View([])
        # The rows that the scrollbar's thumb covers.
        self.thumb = range(0)
        # All the panels of its column, from top to bottom.
        self.column: list[Panel] = [self]
        # How far its top edge and its bottom edge are below where the layout put them.
        self._shift = (0, 0)
        self._frame_tone = "worked" if name in ("action", "overlay") else "frame"
        # The row under the mouse, and what a click there would mean.
        self._hovered: tuple[int, Link] | None = None
        # By tone and backdrop.
        self._tone_styles: dict[tuple[str, str], Style] = {}
        # By content and not by place, so that a log that scrolls draws only its new lines.
        self._strip_cache: FIFOCache[object, Strip] = FIFOCache(_CACHED_STRIPS)

    @property
    def box(self) -> Region:
        """The region of the screen where it is drawn, with its frame."""
        top, bottom = self._shift
        return self.region.grow((-top, 0, bottom, 0))

    @property
    def inside(self) -> Region:
        """The region of the screen where its rows are drawn."""
        return self.box.shrink(self.styles.gutter)

    def show(self, view: View, shift: tuple[int, int] = (0, 0)) -> None:
        """Take a new view, and repaint the lines that differ. `shift` moves the top and bottom edges down."""
        old_view = self.view
        old_thumb = self.thumb
        has_moved = shift != self._shift
        self.view = view
        self._shift = shift
        height = self.inside.height
        self.thumb = view.extent.thumb(height)
        if has_moved:
            self.refresh()
            return
        changed = []
        for y in range(height):
            # Slices, since either view may have fewer rows than the panel.
            if view.rows[y : y + 1] != old_view.rows[y : y + 1] or (y in old_thumb) != (y in self.thumb):
                changed.append(y)
        if view.title != old_view.title:
            changed.append(-1)
        if view.subtitle != old_view.subtitle:
            changed.append(height)
        self._repaint(changed)

    def hover(self, at: Offset | None) -> None:
        """Highlight the link at this point of the screen. None clears the highlight."""
        old = self._hovered
        self._hovered = None
        if at is not None:
            link = self.link_at(at)
            if link is not None:
                self._hovered = (at.y - self.inside.y, link)
        if old != self._hovered:
            self._repaint([hovered[0] for hovered in (old, self._hovered) if hovered])

    def _panels_sharing_lines(self) -> "list[Panel]":
        """Return the whole column while this panel is shifted from its own region, and otherwise only this panel."""
        if any(self._shift):
            return self.column
        return [self]

    def _repaint(self, rows: list[int]) -> None:
        """Have these rows painted again by whichever panels they lie in. Row -1 is the top of the frame."""
        if not rows:
            return
        gutter = self.styles.gutter
        top = self.inside.y
        for panel in self._panels_sharing_lines():
            region = panel.region
            lines = [top + y - region.y for y in rows if top + y in region.line_range]
            if lines:
                panel.refresh(*(Region(-gutter.left, y - gutter.top, region.width, 1) for y in lines))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._tone_styles = {}
        self._strip_cache.clear()

    def on_resize(self) -> None:
        self._strip_cache.clear()
        self.post_message(self.Resized())

    def _style(self, tone: str, backdrop: str = "") -> Style:
        """Return the style of a tone. `backdrop` is "hover" or "selected" for a highlighted background."""
        if (tone, backdrop) not in self._tone_styles:
            css = self.screen.get_component_styles(f"panel--{tone}")
            background = self.background_colors[1] + css.background
            style = css.text_style + Style(color=(background + css.color).rich_color)
            if backdrop and not style.reverse:
                background += self.screen.get_component_styles(f"panel--{backdrop}").background
            style += Style(bgcolor=background.rich_color)
            self._tone_styles[tone, backdrop] = style
        return self._tone_styles[tone, backdrop]

    def _hovered_link(self, y: int) -> Link | None:
        if self._hovered and self._hovered[0] == y:
            return self._hovered[1]
        return None

    def _draw_row(self, y: int, width: int) -> list[Segment]:
        """Draw one row of the view, without the frame."""
        row = self.view.rows[y] if y < len(self.view.rows) else _BLANK_ROW
        hovered = self._hovered_link(y)

        def backdrop(link: object) -> str:
            if hovered is not None and hovered == (link or row.link):
                return "hover"
            if row.selected:
                return "selected"
            return ""

        segments = []
        for span in row.spans:
            if span.text:
                text = printable(span.text.replace("\u00a0", " "))
                segments.append(Segment(text, self._style(span.tone, backdrop(span.link))))
        return Segment.adjust_line_length(segments, width, self._style("plain", backdrop(None)))

    def _draw_edge(self, text: str, is_top: bool, width: int) -> Strip:
        """Draw the top of the frame with the title at its left, or the bottom with the subtitle at its right."""
        caption = ""
        if text and width > 8:
            caption = f" {clip(text, width - 6)} "
        line = "─" * max(0, width - 3 - cell_len(caption))
        frame = self._style(self._frame_tone)
        if is_top:
            return _Line([Segment("╭─", frame), Segment(caption, self._style("strong")), Segment(f"{line}╮", frame)])
        return _Line([Segment(f"╰{line}", frame), Segment(caption, self._style("dim")), Segment("─╯", frame)])

    def _draw_framed_row(self, y: int, margin: int, width: int) -> Strip:
        """Draw a row between the sides of the frame. The right side is also the scrollbar."""
        frame = self._style(self._frame_tone)
        border = "│" if self.has_class("box") else ""
        side = border.ljust(margin)
        if y in self.thumb:
            right = Segment("┃".rjust(len(side)), self._style("thumb"))
        else:
            right = Segment(side[::-1], frame)
        return _Line([Segment(side, frame), *self._draw_row(y, max(0, width - 2 * margin)), right])

    def render_lines(self, crop: Region) -> list[Strip]:
        """Draw a part of this widget's region, in which the lines may belong to other panels of the column."""
        region = self.region
        strips = []
        for panel in self._panels_sharing_lines():
            box = panel.box
            first = max(box.y, region.y + crop.y)
            last = min(box.bottom, region.y + crop.bottom)
            strips += panel._strips(range(first - box.y, last - box.y), box.size)
        if crop.width == region.width:
            return strips
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def _strips(self, lines: range, size: Size) -> list[Strip]:
        """Return these lines of the panel's box, and draw only those that are not in the cache."""
        width, height = size
        gutter = self.styles.gutter
        view = self.view
        filters = self.get_line_filters()
        strips = []
        key: tuple[object, ...]
        for y in lines:
            is_top = y < gutter.top
            is_edge = is_top or y >= height - gutter.bottom
            row_index = y - gutter.top
            if is_edge:
                caption = view.title if is_top else view.subtitle
                key = (width, gutter, is_top, caption)
            else:
                row = view.rows[row_index] if row_index < len(view.rows) else _BLANK_ROW
                hovered = self._hovered_link(row_index)
                # The row's own link changes its look only under the mouse.
                row_link = row.link if hovered else None
                key = (width, gutter, row_index in self.thumb, hovered, row_link, row.selected, *row.spans)
            strip = self._strip_cache.get(key)
            if strip is None:
                if is_edge:
                    strip = self._draw_edge(caption, is_top, width)
                else:
                    strip = self._draw_framed_row(row_index, gutter.left, width)
                for line_filter in filters:
                    strip = strip.apply_filter(line_filter, self.styles.background)
                self._strip_cache[key] = strip
            strips.append(strip)
        return strips

    def link_at(self, at: Offset) -> Link | None:
        """Find the link at a point of the screen: that of the span there, or else that of its row."""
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
        if isinstance(link, Link):
            return link
        return None

    def is_scrollbar(self, at: Offset) -> bool:
        inside = self.inside
        return bool(self.thumb) and at.x >= inside.right and inside.y <= at.y < inside.bottom

    def text_slot(self) -> Region | None:
        """Find the region of the screen that the view has left for the Input."""
        left, top = self.inside.offset
        for y, row in enumerate(self.view.rows[: self.inside.height]):
            for index, span in enumerate(row.spans):
                if isinstance(span.link, TextSlot):
                    return Region(left + width_of(row.spans[:index]), top + y, cell_len(span.text), 1)
        return None
