"""The router: a page gives each key to its open mode, or else to an action. A change of mode holds at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from tracker.errors import TrackerError
from tracker.fight.definitions import HouseRules
from tracker.fight.spelling import printable
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, Tone
from tracker.ui import requests
from tracker.ui.actions import Action, keys_of
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import Key, key_label
from tracker.ui.router.links import Link, PressKey, RunAction
from tracker.ui.router.mode import Mode
from tracker.ui.router.rows import Row, View, fit, flow, hint, prose, width_of
from tracker.ui.router.text_entry import LineInput


class Page:
    """The state and behaviour of a screen, as a plain object. `PageScreen` paints it, and hands it the input."""

    # The ids of its panels, by column.
    layout: ClassVar[tuple[tuple[str, ...], ...]]
    # The CSS classes of its screen.
    style: ClassVar[str]
    actions: ClassVar[Sequence[Action[Any]]] = ()

    def __init__(self, app_state: AppState) -> None:
        self.app_state = app_state
        self.mode: Mode | None = None
        self.message: Span | None = None
        self.input = LineInput()
        # Runs work that does not come from a key. The screen replaces it with a function that also paints.
        self.handle: Callable[[Callable[[], object]], None] = self.guarded
        self.shown_panels = {name for column in self.layout for name in column}

    def open(self, mode: Mode | None) -> None:
        self.mode = mode

    def say(self, text: str, tone: Tone = "plain") -> None:
        self.message = Span(text, tone)

    def message_rows(self, width: int) -> list[Row]:
        if not self.message:
            return []
        return prose(self.message.text, width, self.message.tone)

    @property
    def house_rules(self) -> HouseRules | None:
        """The rules that help should describe, if the page shows a fight."""
        return None

    def keys_of(self, action: Action[Any]) -> list[str]:
        return keys_of(action, self.actions, self.app_state.settings.keys)

    def action(self, action_id: str) -> Action[Any]:
        return next(action for action in self.actions if action.id == action_id)

    def first_key(self, action_id: str, default: str) -> str:
        """Return the name of an action's main key, or `default` if the settings have left it none."""
        keys = self.keys_of(self.action(action_id))
        return keys[0] if keys else default

    def is_key_for(self, action_id: str, key: Key) -> bool:
        return key.name in self.keys_of(self.action(action_id))

    def key_for(self, action_id: str) -> str:
        """Return the label of an action's key, or if it has none, its name on the command line."""
        return key_label(self.first_key(action_id, f":{action_id}"))

    def hint_for(self, action_id: str, text: str, tone: Tone = "plain") -> list[Span]:
        """Make a hint that shows an action's key, and runs the action when it is clicked."""
        key = self.first_key(action_id, "·")
        return [span._replace(link=RunAction(action_id)) for span in hint(key, text, tone)]

    def guarded(self, work: Callable[[], object]) -> None:
        """Do some work, and turn any error into a message. A fault in handling one key must not end the program."""
        try:
            work()
        except TrackerError as error:
            self.say(translated(error), "bad")
        except Exception as error:
            self._close_failed_mode(error)

    def _close_failed_mode(self, error: Exception) -> None:
        self.open(None)
        if isinstance(error, TrackerError):
            self.say(translated(error), "bad")
        else:
            self.say(self.app_state.report(error), "bad")

    def take_key(self, key: Key) -> None:
        """Take a key from the screen. The keys that quit work in any mode."""
        if key.name in ("ctrl+q", "ctrl+c"):
            self.open(None)
            self.depart(lambda: self.app_state.ask(requests.Quit()))
        else:
            self.press(key)

    def press(self, key: Key) -> None:
        self.message = None
        if self.mode is None:
            for action in self.actions:
                if key.name in self.keys_of(action) and action.applies(self):
                    action.run(self)
                    return
        elif not self._type(key):
            self.mode.press(key)

    def _type(self, key: Key) -> bool:
        """Offer a key to the open mode's text entry. Return whether the entry used it."""
        mode = self.mode
        if mode is None:
            return False
        entry = mode.entry_for(key)
        if entry is None:
            return False
        before = entry.text
        was_used = self.input.edit(entry, key)
        if entry.text != before:
            mode.typed()
        return was_used

    def paste(self, text: str) -> None:
        """Put pasted text into the open mode as one piece. It is never read as shortcuts."""
        if self.mode is not None and not self.mode.paste(text):
            self._type(Key("paste", printable(text.strip("\r\n"))))

    def click(self, link: Link) -> None:
        if isinstance(link, PressKey):
            self.press(Key(link.name))
            return
        self.message = None
        if self.mode is not None:
            self.mode.click(link)
        elif isinstance(link, RunAction):
            self.action(link.id).run(self)
        else:
            self.other_click(link)

    def other_click(self, link: Link) -> None:
        """React to a click on a link that is neither a key nor an action, while no mode is open."""

    def scroll(self, panel: str, rows: int) -> None:
        """React to the mouse wheel over a panel."""
        if self.mode is not None and panel == self._mode_panel:
            self.mode.scroll(rows)
        else:
            self.scroll_panel(panel, rows)

    def scroll_to(self, panel: str, top: int) -> None:
        """React to a drag of a panel's scroll bar."""
        if self.mode is not None and panel == self._mode_panel:
            self.mode.scroll_to(top)
        else:
            self.scroll_panel_to(panel, top)

    def scroll_panel(self, panel: str, rows: int) -> None: ...

    def scroll_panel_to(self, panel: str, top: int) -> None: ...

    @property
    def has_overlay(self) -> bool:
        return self.mode is not None and self.mode.is_large

    @property
    def _mode_panel(self) -> str:
        """The panel in which a mode is drawn."""
        return "overlay" if self.has_overlay else "action"

    def view(self, panel: str, width: int, height: int) -> View:
        """Draw one panel. A mode that fails while it is drawn is closed."""
        if panel == "header":
            return View([Row(fit(self.header(width), width))])
        if self.mode is not None and panel in ("footer", self._mode_panel):
            try:
                if panel == "footer":
                    return View([Row(self.mode.footer(width))])
                return self.mode.view(width, height)
            except Exception as error:
                self._close_failed_mode(error)
        if panel == "footer":
            return View([Row(self.footer(width))])
        if panel == "overlay":
            return View([])
        return self.panel_view(panel, width, height)

    def views(self, heights: Mapping[str, int], width: int) -> list[tuple[View, int]]:
        """Draw the panels of a column, each with the height that it takes. One may take rows that another gives up."""
        return [(self.view(panel, width, height), height) for panel, height in heights.items()]

    def work_ahead(self) -> Callable[[], object] | None:
        """Return any work to do once a key has been painted, so that the next key is quick."""
        return None

    def header(self, width: int) -> Sequence[Span]:
        raise NotImplementedError

    def panel_view(self, panel: str, width: int, height: int) -> View:
        raise NotImplementedError

    @property
    def leading(self) -> Sequence[str]:
        """The actions that help and the palette put first."""
        return ()

    def footer_offers(self) -> list[tuple[str, str]]:
        """List the id and the label of each action for the footer."""
        return [(action.id, _(action.short)) for action in self.actions if action.short and action.applies(self)]

    def footer(self, width: int) -> Sequence[Span]:
        """Show as many hints as fit. The last one, which is help, is always kept."""
        chips = [self.hint_for(action_id, text) for action_id, text in self.footer_offers()]
        while len(chips) > 1 and sum(width_of(chip) + 2 for chip in chips) - 2 > width:
            del chips[-2]
        return flow(chips, width)[0].spans

    @property
    def tick_interval(self) -> float | None:
        """The seconds between calls of `tick`, or None if the page needs none."""
        return None

    def tick(self) -> bool:
        """Do the page's regular work. Return whether there is anything new to show."""
        return False

    def depart(self, go: Callable[[], object]) -> None:
        """Go elsewhere, asking first only if something would be lost."""
        go()

    def close(self) -> None:
        """Let go of files."""
