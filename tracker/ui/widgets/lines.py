"""Text to read, select and click: a bar, a note, or a long page that scrolls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.selection import Selection
from textual.strip import Strip

from tracker.ui.router.rows import Row
from tracker.ui.widgets.drawn import Draw, content_of, link_at, plain_text, strip_of


@dataclass
class Clicked(Message):
    """A link was clicked. The screen calls `run`."""

    run: Callable[[], object]


class Lines(ScrollView, can_focus=False):
    """A widget that shows the rows of a drawing function. It renders only the lines in sight."""

    ALLOW_SELECT = True

    class Measured(Message):
        """The widget knows its length at a new size, and so can be scrolled."""

    def __init__(self, draw: Draw, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False
        self._draw = draw
        self._rows_by_width: dict[int, Sequence[Row]] = {}
        self._hovered: object = None

    def _rows_at(self, width: int) -> Sequence[Row]:
        if width not in self._rows_by_width:
            self._rows_by_width[width] = self._draw(width) if width > 0 else []
        return self._rows_by_width[width]

    @property
    def rows(self) -> Sequence[Row]:
        width = self.size.width
        if self._scrolls:
            width -= self.styles.scrollbar_size_vertical
        return self._rows_at(width)

    @property
    def _scrolls(self) -> bool:
        return bool(self.styles.overflow_y != "hidden")

    def redraw(self) -> None:
        """Draw the rows again, and repaint only if they have changed."""
        old = self._rows_by_width
        self._rows_by_width = {}
        if not self.size.width:
            self.refresh(layout=bool(old))
        elif self.rows not in old.values():
            needs_new_height = self.styles.is_auto_height and len(self.rows) != self.size.height
            self.refresh(layout=needs_new_height)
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
        spans = rows[y].spans if y < len(rows) else ()
        content = self._with_selection(content_of(spans, self._hovered), y)
        return strip_of(content, self.visual_style, self.size.width).apply_offsets(0, y)

    def _with_selection(self, content: Content, y: int) -> Content:
        """Highlight the part of line `y` that is selected with the mouse."""
        selection = self.text_selection
        if selection is None:
            return content
        selected = selection.get_span(y)
        if selected is None:
            return content
        start, end = selected
        style = self.screen.get_visual_style("screen--selection")
        if end < 0:
            # The selection goes on to the next line.
            return content.stylize(style, start)
        return content.stylize(style, start, end)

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
