"""The router: one place decides what a key means, and it changes its mind at once."""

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
from tracker.ui.router.mode import ModeHost
from tracker.ui.router.rows import Row, View, fit, flow, hint, width_of
from tracker.ui.router.text_entry import LineInput


class Page(ModeHost):
    # The ids of its panels, a list to a column.
    layout: ClassVar[tuple[tuple[str, ...], ...]]
    style: ClassVar[str]
    actions: ClassVar[Sequence[Action[Any]]] = ()

    def __init__(self, app_state: AppState) -> None:
        super().__init__()
        self.app_state = app_state
        self.input = LineInput()
        # For what comes from elsewhere than a key. The screen puts in one that also paints.
        self.handle: Callable[[Callable[[], object]], None] = self.guarded
        self.shown_panels = {name for column in self.layout for name in column}

    @property
    def house_rules(self) -> HouseRules | None:
        return None

    def keys_of(self, action: Action[Any]) -> list[str]:
        return keys_of(action, self.actions, self.app_state.settings.keys)

    def action(self, action_id: str) -> Action[Any]:
        return next(action for action in self.actions if action.id == action_id)

    def key_for(self, action_id: str) -> str:
        """As it is shown."""
        return key_label(next(iter(self.keys_of(self.action(action_id))), f":{action_id}"))

    def hint_for(self, action_id: str, text: str, tone: Tone = "plain") -> list[Span]:
        key = next(iter(self.keys_of(self.action(action_id))), "·")
        return [span._replace(link=RunAction(action_id)) for span in hint(key, text, tone)]

    def guarded(self, work: Callable[[], object]) -> None:
        """No fault in handling one key may end the evening."""
        try:
            work()
        except TrackerError as error:
            self.say(translated(error), "bad")
        except Exception as error:
            self._give_up_mode(error)

    def _give_up_mode(self, error: Exception) -> None:
        self.open(None)
        self.say(translated(error) if isinstance(error, TrackerError) else self.app_state.report(error), "bad")

    def take_key(self, key: Key) -> None:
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
        mode = self.mode
        if mode is None or (entry := mode.entry_for(key)) is None:
            return False
        before = entry.text
        was_used = self.input.edit(entry, key)
        if entry.text != before:
            mode.typed()
        return was_used

    def paste(self, text: str) -> None:
        """Pasted text goes into a text as one piece, and is never read as shortcuts."""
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

    def other_click(self, link: Link) -> None: ...

    def scroll(self, panel: str, rows: int) -> None:
        """The wheel was turned."""
        if self.mode is not None and panel == self._mode_panel:
            self.mode.scroll(rows)
        else:
            self.scroll_panel(panel, rows)

    def scroll_to(self, panel: str, top: int) -> None:
        """A thumb was dragged."""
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
        return "overlay" if self.has_overlay else "action"

    def view(self, panel: str, width: int, height: int) -> View:
        if panel == "header":
            return View([Row(fit(self.header(width), width))])
        if self.mode is not None and panel in ("footer", self._mode_panel):
            try:
                if panel == "footer":
                    return View([Row(self.mode.footer(width))])
                return self.mode.view(width, height)
            except Exception as error:
                self._give_up_mode(error)
        if panel == "footer":
            return View([Row(self.footer(width))])
        if panel == "overlay":
            return View([])
        return self.panel_view(panel, width, height)

    def views(self, heights: Mapping[str, int], width: int) -> list[tuple[View, int]]:
        """The panels of a column, each with the rows that it takes. One may take what another gives up."""
        return [(self.view(panel, width, height), height) for panel, height in heights.items()]

    def work_ahead(self) -> Callable[[], object] | None:
        """What to do once a key has been painted, so that the next is quick."""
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
        return [(each.id, _(each.short)) for each in self.actions if each.short and each.applies(self)]

    def footer(self, width: int) -> Sequence[Span]:
        """As many hints as fit. The last, which is help, always does."""
        chips = [self.hint_for(*offer) for offer in self.footer_offers()]
        while len(chips) > 1 and sum(width_of(chip) + 2 for chip in chips) - 2 > width:
            del chips[-2]
        return flow(chips, width)[0].spans

    @property
    def tick_interval(self) -> float | None:
        """Seconds until it needs `tick`, if it does."""
        return None

    def tick(self) -> bool:
        """Whether there is anything new to show."""
        return False

    def depart(self, go: Callable[[], object]) -> None:
        """Go elsewhere, asking first only if something would be lost."""
        go()

    def close(self) -> None:
        """Let go of files."""
