"""Base classes of the ordinary screens, which give each a message, a bar of keys and a guard against errors."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingsMap
from textual.screen import Screen

from tracker.errors import TrackerError
from tracker.fight.definitions import HouseRules
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, Tone
from tracker.ui.actions import Action, Actions, keys_of
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import binding_name, key_label
from tracker.ui.router.rows import Row, flow, prose, width_of
from tracker.ui.widgets.lines import Clicked, Lines

# Keys, each with a few words on what it does.
Hints = list[tuple[str, str]]
_MIN_TWO_COLUMN_WIDTH = 70
_HINT_GAP = 2


def _row_width(chips: list[list[Span]]) -> int:
    return sum(map(width_of, chips)) + _HINT_GAP * (len(chips) - 1)


def _can_bind(key: str) -> bool:
    """Whether Textual can bind a key from the settings. It rejects a blank, and reads commas as a list of keys."""
    if not key.strip():
        return False
    return len(key) == 1 or "," not in key


class BaseScreen(Screen[None], inherit_bindings=False):
    """A screen with a bar of keys, which shows an error as a message and carries on."""

    CSS_PATH = Path(__file__).with_name("screens.tcss")
    AUTO_FOCUS = ""

    def __init__(self, app_state: AppState, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.app_state = app_state
        self.message: Span | None = None
        self.key_bar = Lines(self._key_bar_rows, id="keys")
        self._is_laid_out = False
        self._is_changing = False
        self._has_styles = self.app.stylesheet.has_source(str(self.CSS_PATH), "")

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        # Only the first of these screens is mounted before its stylesheet is read.
        event.refresh_styles = not self._has_styles
        self._has_styles = True
        if not self._is_laid_out:
            # The app gets to this once it has removed the screen before, after which it asks for a new layout.
            self.app.call_later(self.run_worker, self._paint_first)
        self.resumed()

    def resumed(self) -> None:
        """React to becoming the top screen, when it opens or when a dialog over it closes."""
        self.redraw()

    def on_idle(self) -> None:
        """Lay out a new screen at once. Textual would wait for the next frame before each pass."""
        if not self._is_laid_out:
            self._on_timer_update()

    async def _paint_first(self) -> None:
        """Paint the screen as soon as its widgets have handled their messages and stopped changing."""
        nodes = [self.app, *self.walk_children(with_self=True)]
        while self._is_changing or any(node.is_running and node.message_queue_size for node in nodes):
            self._is_changing = False
            await asyncio.sleep(0)
        self._is_laid_out = True
        self._compositor_refresh()

    def _compositor_refresh(self) -> None:
        """Paint nothing until the screen is laid out, nor while a dialog hides it.

        Textual would paint a new screen three times as its widgets learn their sizes, which triples the wait.
        """
        if self._is_laid_out and self.is_active:
            super()._compositor_refresh()
        else:
            self._is_changing = True
            self._dirty_widgets.clear()

    def say(self, text: str, tone: Tone = "plain") -> None:
        """Show a message until the next key."""
        self.message = Span(text, tone)

    def message_rows(self, width: int) -> list[Row]:
        if not self.message:
            return []
        return prose(self.message.text, width, self.message.tone)

    def handle(self, work: Callable[[], object]) -> None:
        """Do some work and redraw. Any error becomes a message, so that one key cannot crash the app."""
        try:
            work()
        except TrackerError as error:
            self.say(translated(error), "bad")
        except Exception as error:
            self.say(self.app_state.report(error), "bad")
        # The work may have closed this screen, and the next one should not wait for it to be drawn.
        if self in self.app.screen_stack:
            self.redraw()

    def act(self, work: Callable[[], object]) -> None:
        """Clear the last message, and handle something that the GM did."""
        self.message = None
        self.handle(work)

    def redraw(self) -> None:
        for lines in self.query(Lines):
            lines.redraw()

    def on_clicked(self, event: Clicked) -> None:
        self.act(event.run)

    def hints(self) -> Hints:
        """List the keys for the bar at the bottom."""
        return []

    def hint(self, key: str, text: str, tone: Tone = "plain") -> list[Span]:
        """Show a key and what it does. A click on it presses the key."""
        press = partial(self._press, key)
        return [Span(key_label(key), "key", press), Span(f" {text}", tone, press)]

    def _press(self, key: str) -> None:
        self.app.post_message(events.Key(binding_name(key), None))

    def _key_bar_rows(self, width: int) -> list[Row]:
        """Draw as many hints as fit on one row. The last hint is always kept."""
        chips = [self.hint(key, text) for key, text in self.hints()]
        while len(chips) > 1 and _row_width(chips) > width:
            del chips[-2]
        return flow(chips, width, _HINT_GAP)


class MainScreen(BaseScreen):
    """A screen that dialogs open over. Its bindings come from its actions and the GM's settings."""

    actions: ClassVar[Actions] = ()
    # The ids of the actions that help and the palette show first.
    leading: ClassVar[tuple[str, ...]] = ()

    def __init__(self, app_state: AppState) -> None:
        super().__init__(app_state)
        self._fixed_bindings = self._bindings

    @property
    def house_rules(self) -> HouseRules | None:
        """The house rules for help to show, if the screen has a scenario."""
        return None

    def keys_of(self, action: Action[Any]) -> list[str]:
        return keys_of(action, self.actions, self.app_state.settings.keys)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < _MIN_TWO_COLUMN_WIDTH, "-narrow")

    def resumed(self) -> None:
        """Bind the actions' keys afresh and redraw, since a dialog may have changed the keys or the language."""
        bindings = []
        for action in self.actions:
            for key in self.keys_of(action):
                if _can_bind(key):
                    bindings.append(Binding(binding_name(key), f"run({action.id!r})", id=action.id))
        self._bindings = BindingsMap.merge([BindingsMap(bindings), self._fixed_bindings])
        self.redraw()

    def _find_action(self, action_id: str) -> Action[Any]:
        return next(action for action in self.actions if action.id == action_id)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Tell Textual to ignore the key of an action that does not apply now."""
        if action != "run":
            return True
        action_id = str(parameters[0])
        return self._find_action(action_id).applies(self)

    def action_run(self, action_id: str) -> None:
        action = self._find_action(action_id)
        self.act(partial(action.run, self))

    def hint_for(self, action_id: str, text: str, tone: Tone = "plain") -> list[Span]:
        """Show an action's key and a text. A click on it runs the action, even one that has lost its key."""
        action = self._find_action(action_id)
        run = partial(action.run, self)
        keys = self.keys_of(action)
        key = keys[0] if keys else "·"
        return [Span(key_label(key), "key", run), Span(f" {text}", tone, run)]

    def offers(self, offers: Iterable[tuple[str, str]], width: int) -> list[Row]:
        """Draw rows of hints, each given as an action's id and a text."""
        chips = [self.hint_for(action_id, text) for action_id, text in offers]
        return flow(chips, width)

    def hints(self) -> Hints:
        hints = []
        for action in self.actions:
            if action.short and action.applies(self):
                keys = self.keys_of(action)
                if keys:
                    hints.append((keys[0], _(action.short)))
        return hints

    def depart(self, go: Callable[[], object]) -> None:
        """Leave the screen by calling `go`. A screen that could lose something overrides this to ask first."""
        go()
