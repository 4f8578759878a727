"""The one widget: a panel of fixed size that repaints only the lines that changed."""

from typing import ClassVar, get_args

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tracker.fight.spelling import printable
from tracker.text.spans import Tone
from tracker.ui.kit.rows import Row, View, clip


class Panel(Widget):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"panel--{tone}" for tone in (*get_args(Tone), "selected")}

    class Resized(Message): ...

    def __init__(self, name: str) -> None:
        super().__init__(id=name, classes="bar" if name in ("header", "footer") else "box")
        self.auto_links = False
        self.view = View([])
        self._styles: dict[tuple[Tone, bool], Style] = {}

    def show(self, view: View) -> None:
        old, self.view = self.view, view
        width, height = self.size
        if view.title != old.title:
            self.border_title = Content(clip(view.title, 200)) if view.title else None
        if view.subtitle != old.subtitle:
            self.border_subtitle = Content(clip(view.subtitle, 200)) if view.subtitle else None
        changed = [y for y in range(height) if view.rows[y : y + 1] != old.rows[y : y + 1]]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles = {}

    def _style(self, tone: Tone, selected: bool) -> Style:
        if (tone, selected) not in self._styles:
            style = self.get_component_rich_style(f"panel--{tone}")
            if selected and not style.reverse:
                style += Style(bgcolor=self.get_component_rich_style("panel--selected").bgcolor)
            self._styles[tone, selected] = style
        return self._styles[tone, selected]

    def render_line(self, y: int) -> Strip:
        row = self.view.rows[y] if y < len(self.view.rows) else Row()
        segments = [
            Segment(printable(span.text.replace("\u00a0", " ")), self._style(span.tone, row.selected))
            for span in row.spans
            if span.text
        ]
        return Strip(segments).adjust_cell_length(self.size.width, self._style("plain", row.selected))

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

    def on_resize(self, _event: events.Resize) -> None:
        self.post_message(self.Resized())
