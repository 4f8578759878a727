"""Pages and their modes. One place decides what a key means, and it changes its mind at once."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from tracker.errors import TrackerError
from tracker.fight.sheet import HouseRules
from tracker.fight.spelling import printable
from tracker.text.i18n import _
from tracker.text.spans import Span, Tone
from tracker.text.translation import translated
from tracker.ui import requests
from tracker.ui.actions import Action, keys_of
from tracker.ui.app_state import AppState
from tracker.ui.keys import Key
from tracker.ui.kit.rows import Row, View, fit, flow, hint, prose, width_of

Hints = list[tuple[str, str]]


class Mode:
    """Whatever takes the keys for a while: a form, a prompt, a list."""

    # Shown over the whole page, and not in its action panel.
    is_large = False

    def __init__(self, page: "Page") -> None:
        self.page = page

    def press(self, key: Key) -> None:
        raise NotImplementedError

    def view(self, width: int, height: int) -> View:
        raise NotImplementedError

    def hints(self) -> Hints:
        return [("enter", _("do it")), ("escape", _("cancel"))]

    def footer(self, width: int) -> Sequence[Span]:
        return flow((hint(*each) for each in self.hints()), width)[0].spans

    def click(self, kind: str, value: str) -> None: ...

    def scroll(self, rows: int) -> None:
        self.press(Key("down" if rows > 0 else "up"))

    def close(self) -> None:
        if self.page.mode is self:
            self.page.open(None)

    @property
    def tick_interval(self) -> float | None:
        """Seconds until it should be drawn again, if it changes by itself."""
        return None

    def tick(self) -> None: ...

    def leave(self) -> None:
        """Let go of workers."""


class Page:
    # The ids of its panels, a list to a column.
    layout: ClassVar[tuple[tuple[str, ...], ...]]
    style: ClassVar[str]
    actions: ClassVar[Sequence[Action[Any]]] = ()

    def __init__(self, app_state: AppState) -> None:
        self.app_state = app_state
        self.mode: Mode | None = None
        self.message: Span | None = None

    def say(self, text: str, tone: Tone = "plain") -> None:
        """Shown until the next key."""
        self.message = Span(text, tone)

    def open(self, mode: Mode | None) -> None:
        if self.mode is not None:
            self.mode.leave()
        self.mode = mode

    def keys_of(self, action: Action[Any]) -> list[str]:
        return keys_of(action, self.actions, self.app_state.settings.keys)

    @property
    def house_rules(self) -> HouseRules | None:
        return None

    def guarded(self, work: Callable[[], object]) -> None:
        """No fault in handling one key may end the evening."""
        try:
            work()
        except TrackerError as error:
            self.say(translated(error), "bad")
        except Exception as error:
            self.open(None)
            self.say(self.app_state.report(error), "bad")

    def take_key(self, key: Key) -> None:
        if key.name in ("ctrl+q", "ctrl+c"):
            self.open(None)
            self.depart(lambda: self.app_state.ask(requests.Quit()))
        else:
            self.press(key)

    def paste(self, text: str) -> None:
        """Pasted text goes into a text as one piece, and is never read as shortcuts."""
        if self.mode is not None:
            self.press(Key("paste", printable(text.strip("\r\n"))))

    @property
    def next_tick(self) -> float | None:
        """Seconds until `take_tick` is wanted. None while idle, so that an idle screen uses no CPU."""
        wanted = (self.tick_interval, self.mode and self.mode.tick_interval)
        return min((seconds for seconds in wanted if seconds), default=None)

    def take_tick(self) -> None:
        self.tick()
        if self.mode is not None:
            self.mode.tick()

    def close(self) -> None:
        self.open(None)
        self.leave()

    def message_rows(self, width: int) -> list[Row]:
        return prose(self.message.text, width, self.message.tone) if self.message else []

    def hint_for(self, action_id: str, text: str, tone: Tone = "plain") -> list[Span]:
        action = next(action for action in self.actions if action.id == action_id)
        key, label = hint(next(iter(self.keys_of(action)), "·"), text, tone)
        return [key._replace(link=f"do:{action.id}"), label._replace(link=f"do:{action.id}")]

    def press(self, key: Key) -> None:
        self.message = None
        if self.mode is not None:
            self.mode.press(key)
            return
        for action in self.actions:
            if key.name in self.keys_of(action) and action.applies(self):
                action.run(self)
                return
        self.other_key(key)

    def other_key(self, key: Key) -> None: ...

    def click(self, link: str) -> None:
        kind, _colon, value = link.partition(":")
        if kind == "key":
            self.press(Key(value))
            return
        self.message = None
        if self.mode is not None:
            self.mode.click(kind, value)
        elif kind == "do":
            next(action for action in self.actions if action.id == value).run(self)
        else:
            self.other_click(kind, value)

    def other_click(self, kind: str, value: str) -> None: ...

    def scroll(self, panel: str, rows: int) -> None:
        if self.mode is not None and panel in ("overlay", "action"):
            self.mode.scroll(rows)
        else:
            self.scroll_panel(panel, rows)

    def scroll_panel(self, panel: str, rows: int) -> None: ...

    @property
    def has_overlay(self) -> bool:
        return self.mode is not None and (self.mode.is_large or not any("action" in each for each in self.layout))

    def view(self, panel: str, width: int, height: int) -> View:
        if panel == "header":
            return View([Row(fit(self.header(width), width))])
        if panel == "footer":
            return View([Row(self.mode.footer(width) if self.mode else self.footer(width))])
        if self.mode is not None and panel == ("overlay" if self.has_overlay else "action"):
            return self.mode.view(width, height)
        return View([]) if panel == "overlay" else self.panel_view(panel, width, height)

    def header(self, width: int) -> Sequence[Span]:
        raise NotImplementedError

    def panel_view(self, panel: str, width: int, height: int) -> View:
        raise NotImplementedError

    def footer(self, width: int) -> Sequence[Span]:
        """As many hints as fit. The last, which is help, always does."""
        chips = [self.hint_for(each.id, _(each.short)) for each in self.actions if each.short and each.applies(self)]
        while len(chips) > 1 and sum(width_of(chip) + 2 for chip in chips) - 2 > width:
            del chips[-2]
        return flow(chips, width)[0].spans

    @property
    def tick_interval(self) -> float | None:
        """Seconds until it needs `tick`, if it does."""
        return None

    def tick(self) -> None: ...

    def leave(self) -> None:
        """Let go of files."""

    def depart(self, go: Callable[[], object]) -> None:
        """Go elsewhere, asking first only if something would be lost."""
        go()
