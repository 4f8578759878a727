"""Text to read, select and click: a bar, a note, or a long page that scrolls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.selection import Selection
from textual.strip import Strip
from textual.visual import Visual

from tracker.ui.router.rows import Row
from tracker.ui.widgets.drawn import Draw, content_of, link_at, plain_text


@dataclass
class Clicked(Message):
    run: Callable[[], object]


class Lines(ScrollView, can_focus=False):
    """Only the lines in sight are rendered."""

    ALLOW_SELECT = True

    class Measured(Message):
        """It knows how long it is at a new size, and so can be scrolled."""

    def __init__(self, draw: Draw, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False
        self._draw = draw
        self._drawn: dict[int, Sequence[Row]] = {}
        self._hovered: object = None

    def _rows_at(self, width: int) -> Sequence[Row]:
        if width not in self._drawn:
            self._drawn[width] = self._draw(width) if width > 0 else []
        return self._drawn[width]

    @property
    def rows(self) -> Sequence[Row]:
        return self._rows_at(self.size.width - self.styles.scrollbar_size_vertical * self._scrolls)

    @property
    def _scrolls(self) -> bool:
        return bool(self.styles.overflow_y != "hidden")

    def redraw(self) -> None:
        old = self._drawn
        self._drawn = {}
        if not self.size.width:
            self.refresh(layout=bool(old))
        elif self.rows not in old.values():
            self.refresh(layout=self.styles.is_auto_height and len(self.rows) != self.size.height)
            self._measure()

    def _measure(self) -> None:
        if self._scrolls:
            self.virtual_size = Size(0, len(self.rows))
            self._scroll_update(self.virtual_size)

    def on_resize(self) -> None:
        self._measure()
        if self._scrolls:
            self.post_message(self.Measured())

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows_at(width))

    def scroll_by(self, lines: int) -> None:
        self.scroll_to(y=self.scroll_y + lines, animate=False)

    def render_line(self, y: int) -> Strip:
        rows = self.rows
        y = y + self.scroll_offset.y
        width = self.size.width
        style = self.visual_style
        if y >= len(rows) or not (content := content_of(rows[y].spans, self._hovered)):
            return Strip.blank(width, style.rich_style).apply_offsets(0, y)
        selection = self.text_selection
        if selection is not None and (span := selection.get_span(y)) is not None:
            selected = self.screen.get_visual_style("screen--selection")
            content = content.stylize(selected, span[0], None if span[1] < 0 else span[1])
        (strip, *_cut) = Visual.to_strips(self, content, width, 1, style, apply_selection=False, pad=True)
        return strip.apply_offsets(0, y)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        lines = (plain_text("".join(span.text for span in row.spans)) for row in self.rows)
        return selection.extract("\n".join(lines)), "\n"

    def _link_under(self, event: events.MouseEvent) -> Callable[[], object] | None:
        x, y = event.screen_offset - self.content_region.offset
        return link_at(self.rows, x, y + self.scroll_offset.y)

    def _hover(self, link: object) -> None:
        if link is not self._hovered:
            self._hovered = link
            self.refresh()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover(self._link_under(event))

    def on_leave(self) -> None:
        self._hover(None)

    def on_click(self, event: events.Click) -> None:
        link = self._link_under(event)
        if link is not None:
            event.prevent_default()
            self.post_message(Clicked(link))
