"""The Textual app: it hands each key and click to the desk at once, and paints what comes of it."""

import gc
import signal
from collections.abc import Callable
from contextlib import suppress

from textual import events
from textual.app import App
from textual.errors import NoWidget
from textual.timer import Timer

from tracker.ui.app_state import AppState
from tracker.ui.kit.escape import keep_escapes
from tracker.ui.kit.keys import key_for
from tracker.ui.kit.panel import Panel
from tracker.ui.kit.screen import PageScreen

_WHEEL_ROWS = 2


class TrackerApp(App[None], inherit_bindings=False):
    CSS_PATH = "tracker.tcss"
    TITLE = "Combat tracker"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, desk: AppState) -> None:
        super().__init__()
        self.desk = desk
        self._timer: Timer | None = None
        self._interval: float | None = None
        desk.themes = sorted(self.available_themes)
        desk.copy = self.copy_to_clipboard
        self._follow_theme()

    def on_mount(self) -> None:
        self.push_screen(PageScreen(self.desk.page))
        self._set_timer()

    async def on_event(self, event: events.Event) -> None:
        """Input is taken here, ahead of focus and bindings, so that keys typed ahead keep their order."""
        if isinstance(event, events.Key):
            self._handle(lambda: self.desk.press(key_for(event.key, event.character)))
        elif isinstance(event, events.Paste):
            self._handle(lambda: self.desk.paste(event.text))
        elif isinstance(event, events.MouseEvent):
            self._use_mouse(event)
        else:
            await super().on_event(event)

    def _use_mouse(self, event: events.MouseEvent) -> None:
        screen = self.screen
        if not isinstance(screen, PageScreen) or screen.page is not self.desk.page:
            return
        with suppress(NoWidget):
            panel, _region = screen.get_widget_at(event.screen_x, event.screen_y)
            if not isinstance(panel, Panel):
                return
            if isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
                rows = _WHEEL_ROWS if isinstance(event, events.MouseScrollDown) else -_WHEEL_ROWS
                self._handle(lambda: screen.page.scroll(panel.id or "", rows))
            elif isinstance(event, events.MouseDown) and (
                link := screen.link_at(panel, event.screen_x, event.screen_y)
            ):
                self._handle(lambda: screen.page.click(link))

    def _handle(self, work: Callable[[], None]) -> None:
        if self.desk.is_closed:
            return
        self.desk.guarded(work)
        if self.desk.is_closed:
            self.exit()
            return
        self._follow_theme()
        self._set_timer()
        screen = self.screen
        if isinstance(screen, PageScreen) and screen.page is self.desk.page:
            screen.paint()
        else:
            self.call_next(self._turn_page)

    async def _turn_page(self) -> None:
        if not self.desk.is_closed and getattr(self.screen, "page", None) is not self.desk.page:
            await self.switch_screen(PageScreen(self.desk.page))

    def _follow_theme(self) -> None:
        if self.theme != self.desk.settings.theme and self.desk.settings.theme in self.desk.themes:
            self.theme = self.desk.settings.theme

    def _set_timer(self) -> None:
        interval = self.desk.tick_interval
        if self._timer is not None and interval != self._interval:
            self._timer.stop()
            self._timer = None
        if self._timer is None and interval is not None:
            self._timer, self._interval = self.set_timer(interval, self._tick), interval

    def _tick(self) -> None:
        self._timer = None
        self._handle(self.desk.tick)

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback. The fight is on disk already, so say where."""
        if self.is_headless:
            super()._handle_exception(error)
        elif self.desk.crash is None:
            self.desk.crash = self.desk.report(error)
            self.exit()


def run_app(desk: AppState) -> None:
    keep_escapes()
    app = TrackerApp(desk)
    # Without this the terminal would be left in the app's modes. Nothing is unsaved.
    signal.signal(signal.SIGTERM, lambda _signal, _frame: signal.raise_signal(signal.SIGINT))
    try:
        # What start-up built lives as long as the program, so the collector need not walk it between keys.
        gc.freeze()
        app.run()
    finally:
        desk.close()
