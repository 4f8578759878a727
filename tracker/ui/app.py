"""The Textual app: input goes in through the gate, and the navigator says which screen is open."""

import asyncio
import signal
import sys
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.filter import ANSIToTruecolor, LineFilter

from tracker.fight.spelling import printable
from tracker.loading import loading
from tracker.text.language.i18n import _
from tracker.text.render.glyphs import drawable, has_plain_glyphs
from tracker.ui.app_state import AppState
from tracker.ui.input.gate import Gate, UserInput
from tracker.ui.input.key_parser import use_key_parser
from tracker.ui.input.keys import binding_name, key_for
from tracker.ui.navigator import Navigator
from tracker.ui.requests import AppRequest
from tracker.ui.router.screen import PageScreen

_SECONDS_TO_READ = 15
_MOST_SETTINGS_ERRORS = 3


class _PlainGlyphs(LineFilter):
    """Replaces the characters that a plain terminal cannot draw."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(drawable(text), style, control) for text, style, control in segments]


_PLAIN_GLYPHS = _PlainGlyphs()


class TrackerApp(App[None], inherit_bindings=False):
    """Joins the input gate, the navigator and the app's state to Textual."""

    TITLE = "Combat tracker"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q", "leave", priority=True),
        Binding("ctrl+c", "copy_or_leave", priority=True),
    ]

    def __init__(self, app_state: AppState) -> None:
        super().__init__()
        self.app_state = app_state
        self.gate = Gate(self, self._deliver)
        self.navigator = Navigator(self, app_state, self.gate.hold)
        self.animation_level = "none"
        app_state.ask = self.navigator.ask
        app_state.copy = self.copy_to_clipboard
        app_state.themes = sorted(self.available_themes)
        if app_state.settings.theme in app_state.themes:
            self.theme = app_state.settings.theme

    def on_mount(self) -> None:
        self.navigator.begin()
        for notice in self.app_state.notices:
            self.notify(printable(notice), severity="warning", timeout=_SECONDS_TO_READ, markup=False)
        errors = self.app_state.settings_problems
        if errors:
            text = "\n".join(map(printable, errors[:_MOST_SETTINGS_ERRORS]))
            title = _("The other settings hold")
            self.notify(text, title=title, severity="warning", timeout=_SECONDS_TO_READ, markup=False)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Return the filters that every line of every screen passes through."""
        # The themes that use this filter have no ANSI colours for it to convert, and it would copy every line.
        filters = [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]
        if has_plain_glyphs():
            filters.append(_PLAIN_GLYPHS)
        return filters

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            await self.gate.admit(event)
        else:
            await super().on_event(event)

    async def _deliver(self, event: UserInput) -> bool:
        """Give an event to the top screen. Return whether it is fully handled, so that the next may follow at once."""
        screen = self.screen
        if self.navigator.is_closed:
            return True
        if isinstance(screen, PageScreen) and await screen.take_input(event):
            return self.screen is screen
        if isinstance(event, events.Key):
            # Bindings see the Latin name of the key, and text fields see what it types.
            key = key_for(event.key, event.character)
            event = events.Key(binding_name(key.name), event.character)
        await super().on_event(event)
        return isinstance(event, events.MouseMove)

    def action_leave(self) -> None:
        self.navigator.leave()

    def action_copy_or_leave(self) -> None:
        selected = self.screen.get_selected_text()
        if selected:
            self.copy_to_clipboard(selected)
            self.screen.clear_selection()
        else:
            self.navigator.leave()

    def _handle_exception(self, error: Exception) -> None:
        """Exit with a note of where the fight is saved, in place of Textual's traceback."""
        if self.is_headless:
            super()._handle_exception(error)
        elif self.app_state.crash is None:
            self.app_state.crash = self.app_state.report(getattr(error, "error", error))
            self.exit()


def _on_hang_up(app: TrackerApp, signal_number: int, _frame: object) -> None:
    """With no terminal left to restore, close the save and die as the signal asks, but not in the middle of a write."""

    def die() -> None:
        try:
            app.navigator.close()
        finally:
            signal.signal(signal_number, signal.SIG_DFL)
            signal.raise_signal(signal_number)

    try:
        asyncio.get_running_loop().call_soon_threadsafe(die)
    except RuntimeError:
        die()


def run_app(app_state: AppState, first: AppRequest) -> None:
    """Run the app to its end. Raises TrackerError, before the terminal is touched, if `first` cannot be met."""
    use_key_parser()
    with loading():
        app = TrackerApp(app_state)
        app_state.ask(first)
    # A launcher may have left interrupts ignored, and a shutdown is passed on as one.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Without this the terminal would be left in the app's modes. Nothing is unsaved.
    signal.signal(signal.SIGTERM, lambda _signal, _frame: signal.raise_signal(signal.SIGINT))
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, partial(_on_hang_up, app))
    try:
        app.run()
    finally:
        app.navigator.close()
