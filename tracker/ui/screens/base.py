"""What the ordinary screens share: a message, a bar of keys, and a guard against errors."""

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

Hints = list[tuple[str, str]]
_TWO_COLUMNS = 70


class BaseScreen(Screen[None], inherit_bindings=False):
    CSS_PATH = Path(__file__).with_name("screens.tcss")
    AUTO_FOCUS = ""

    def __init__(self, app_state: AppState, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.app_state = app_state
        self.message: Span | None = None
        self.key_bar = Lines(self._key_rows, id="keys")
        self._is_laid_out = False
        self._has_styles = self.app.stylesheet.has_source(str(self.CSS_PATH), "")

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        # Only the first of these screens is mounted before its stylesheet is read.
        event.refresh_styles = not self._has_styles
        self._has_styles = True
        if not self._is_laid_out:
            self.call_after_refresh(self._paint_first)
        self.resumed()

    def resumed(self) -> None:
        """It has the keys, at first or again."""
        self.redraw()

    def _paint_first(self) -> None:
        self._is_laid_out = True
        self._compositor_refresh()

    def _compositor_refresh(self) -> None:
        """Textual would paint a new screen three times as its widgets learn their sizes, which triples the wait."""
        if self._is_laid_out:
            super()._compositor_refresh()
        else:
            self._dirty_widgets.clear()

    def say(self, text: str, tone: Tone = "plain") -> None:
        """Shown until the next key."""
        self.message = Span(text, tone)

    def message_rows(self, width: int) -> list[Row]:
        if not self.message:
            return []
        return prose(self.message.text, width, self.message.tone)

    def handle(self, work: Callable[[], object]) -> None:
        """Do something and show what comes of it. No fault in handling one key may end the evening."""
        try:
            work()
        except TrackerError as error:
            self.say(translated(error), "bad")
        except Exception as error:
            self.say(self.app_state.report(error), "bad")
        self.redraw()

    def act(self, work: Callable[[], object]) -> None:
        """Something that the GM did, which takes the last message away."""
        self.message = None
        self.handle(work)

    def redraw(self) -> None:
        for lines in self.query(Lines):
            lines.redraw()

    def on_clicked(self, event: Clicked) -> None:
        self.act(event.run)

    def hints(self) -> Hints:
        """Keys for the bar at the bottom, each with what it does."""
        return []

    def hint(self, key: str, text: str, tone: Tone = "plain") -> list[Span]:
        """A click on it presses the key."""
        press = partial(self._press, key)
        return [Span(key_label(key), "key", press), Span(f" {text}", tone, press)]

    def _press(self, key: str) -> None:
        self.app.post_message(events.Key(binding_name(key), None))

    def _key_rows(self, width: int) -> list[Row]:
        """As many as fit. The last always does."""
        chips = [self.hint(*each) for each in self.hints()]
        while len(chips) > 1 and sum(width_of(chip) + 2 for chip in chips) - 2 > width:
            del chips[-2]
        return flow(chips, width)


class MainScreen(BaseScreen):
    """A screen that dialogs open over. Its bindings come from its actions and the GM's settings."""

    actions: ClassVar[Actions] = ()
    leading: ClassVar[tuple[str, ...]] = ()

    def __init__(self, app_state: AppState) -> None:
        super().__init__(app_state)
        self._fixed_bindings = self._bindings

    @property
    def house_rules(self) -> HouseRules | None:
        return None

    def keys_of(self, action: Action[Any]) -> list[str]:
        return keys_of(action, self.actions, self.app_state.settings.keys)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < _TWO_COLUMNS, "-narrow")

    def resumed(self) -> None:
        """A dialog may have changed the keys or the language."""
        bound = BindingsMap(
            Binding(binding_name(key), f"run({action.id!r})", id=action.id)
            for action in self.actions
            for key in self.keys_of(action)
            if key.strip() and (len(key) == 1 or "," not in key)
        )
        self._bindings = BindingsMap.merge([bound, self._fixed_bindings])
        self.redraw()

    def _action(self, action_id: str) -> Action[Any]:
        return next(action for action in self.actions if action.id == action_id)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "run" or self._action(str(parameters[0])).applies(self)

    def action_run(self, action_id: str) -> None:
        self.act(partial(self._action(action_id).run, self))

    def hint_for(self, action_id: str, text: str, tone: Tone = "plain") -> list[Span]:
        """A click on it runs the action, even one that has lost its key."""
        action = self._action(action_id)
        run = partial(action.run, self)
        return [Span(key_label(next(iter(self.keys_of(action)), "·")), "key", run), Span(f" {text}", tone, run)]

    def offers(self, offers: Iterable[tuple[str, str]], width: int) -> list[Row]:
        return flow((self.hint_for(*offer) for offer in offers), width)

    def hints(self) -> Hints:
        shown = (action for action in self.actions if action.short and action.applies(self))
        return [(keys[0], _(action.short)) for action in shown if (keys := self.keys_of(action))]

    def depart(self, go: Callable[[], object]) -> None:
        """Go elsewhere, asking first only if something would be lost."""
        go()
