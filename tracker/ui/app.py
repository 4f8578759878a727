"""The Textual app."""

import gc
import signal

from textual import events
from textual.app import App

from tracker.ui.escape import keep_escapes
from tracker.ui.kit.screen import PageScreen
from tracker.ui.navigator import Navigator


class TrackerApp(App[None], inherit_bindings=False):
    TITLE = "Combat tracker"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, navigator: Navigator) -> None:
        super().__init__()
        self.navigator, self.app_state = navigator, navigator.app_state
        self.app_state.themes = sorted(self.available_themes)
        self.app_state.copy = self.copy_to_clipboard
        self._follow_theme()

    async def on_mount(self) -> None:
        await self.push_screen(PageScreen(self.navigator.page))

    async def on_event(self, event: events.Event) -> None:
        """Input is taken here, ahead of focus and bindings, so that keys typed ahead keep their order."""
        if not isinstance(event, events.InputEvent | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif not self.navigator.is_closed and isinstance(screen := self.screen, PageScreen):
            if not await screen.take_input(event):
                await super().on_event(event)
            self._follow_theme()
            if self.navigator.is_closed:
                self.exit()
            elif screen.page is not self.navigator.page:
                await self.switch_screen(PageScreen(self.navigator.page))

    def _follow_theme(self) -> None:
        theme = self.app_state.settings.theme
        if self.theme != theme and theme in self.app_state.themes:
            self.theme = theme

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback. The fight is on disk already, so say where."""
        if self.is_headless:
            super()._handle_exception(error)
        elif self.app_state.crash is None:
            self.app_state.crash = self.app_state.report(error)
            self.exit()


def run_app(navigator: Navigator) -> None:
    keep_escapes()
    app = TrackerApp(navigator)
    # Without this the terminal would be left in the app's modes. Nothing is unsaved.
    signal.signal(signal.SIGTERM, lambda _signal, _frame: signal.raise_signal(signal.SIGINT))
    try:
        # What start-up built lives as long as the program, so the collector need not walk it between keys.
        gc.freeze()
        app.run()
    finally:
        navigator.close()
