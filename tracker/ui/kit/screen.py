"""The Textual screen that paints a page."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.errors import NoWidget
from textual.screen import Screen
from textual.timer import Timer

from tracker.ui.keys import key_for
from tracker.ui.kit.page import Page
from tracker.ui.kit.panel import Panel

_WHEEL_ROWS = 2


class PageScreen(Screen[None]):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text("utf-8")
    SCOPED_CSS = False
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (70, "-medium"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (18, "-regular"), (32, "-tall")]

    def __init__(self, page: Page) -> None:
        super().__init__(classes=page.style)
        self.page = page
        names = ["header", *(name for column in page.layout for name in column), "overlay", "footer"]
        self.panels = {name: Panel(name) for name in names}
        self._body = Horizontal(
            *(
                Vertical(*(self.panels[name] for name in column), id=f"column{place}")
                for place, column in enumerate(page.layout)
            ),
            id="body",
        )
        self._has_overlay: bool | None = None
        self._timer: Timer | None = None
        self._interval: float | None = None

    def compose(self) -> ComposeResult:
        yield self.panels["header"]
        yield self._body
        yield self.panels["overlay"]
        yield self.panels["footer"]

    def on_mount(self) -> None:
        self.paint()
        self._set_timer()

    def on_screen_resume(self) -> None:
        """A screen that stood over this one may have changed the fight or the language."""
        self.paint()
        self._set_timer()

    async def take_input(self, event: events.InputEvent | events.Paste) -> bool:
        """The app calls this at once, ahead of focus and bindings. False leaves the event to Textual."""
        if isinstance(event, events.Key):
            self.handle(lambda: self.page.take_key(key_for(event.key, event.character)))
        elif isinstance(event, events.Paste):
            self.handle(lambda: self.page.paste(event.text))
        elif isinstance(event, events.MouseEvent):
            self._use_mouse(event)
        return True

    def _use_mouse(self, event: events.MouseEvent) -> None:
        with suppress(NoWidget):
            panel, _region = self.get_widget_at(event.screen_x, event.screen_y)
            if not isinstance(panel, Panel):
                return
            if isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
                rows = _WHEEL_ROWS if isinstance(event, events.MouseScrollDown) else -_WHEEL_ROWS
                self.handle(lambda: self.page.scroll(panel.id or "", rows))
            elif isinstance(event, events.MouseDown) and (link := self.link_at(panel, event.screen_x, event.screen_y)):
                self.handle(lambda: self.page.click(link))

    def handle(self, work: Callable[[], object]) -> None:
        """Do something to the page, and show what comes of it."""
        self.page.guarded(work)
        self._set_timer()
        self.paint()

    def _set_timer(self) -> None:
        interval = self.page.next_tick
        if self._timer is not None and interval != self._interval:
            self._timer.stop()
            self._timer = None
        if self._timer is None and interval is not None:
            self._timer, self._interval = self.set_timer(interval, self._tick), interval

    def _tick(self) -> None:
        self._timer = None
        self.handle(self.page.take_tick)

    def on_panel_resized(self) -> None:
        self.paint()

    def paint(self) -> None:
        has_overlay = self.page.has_overlay
        if has_overlay != self._has_overlay:
            self._has_overlay = has_overlay
            self._body.display, self.panels["overlay"].display = not has_overlay, has_overlay
            self.call_after_refresh(self.paint)
        for panel in self.panels.values():
            self._paint_panel(panel)

    def _paint_panel(self, panel: Panel) -> bool:
        """Whether it is in use and has room."""
        name, (width, height) = panel.id or "", panel.size
        is_in_use = name in ("header", "footer") or (name == "overlay") == self.page.has_overlay
        if is_in_use and width > 0 and height > 0:
            panel.show(self.page.view(name, width, height))
        return is_in_use and width > 0 and height > 0

    def link_at(self, panel: Panel, screen_x: int, screen_y: int) -> str | None:
        """The layout follows a key a moment later, so a click just after one may land on a panel that is going."""
        return panel.link_at(screen_x, screen_y) if self._paint_panel(panel) else None
