"""Screens that open over another: a question, a list to search and choose from, and pages to read."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import OptionList

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.fields.choice_item import ChoiceItem, matching
from tracker.ui.input.keys import key_for
from tracker.ui.router.rows import Row, flow, prose
from tracker.ui.screens.base import BaseScreen, Hints
from tracker.ui.widgets.choices import Choices
from tracker.ui.widgets.drawn import Draw, content_of
from tracker.ui.widgets.inputs import PlainInput
from tracker.ui.widgets.lines import Lines

PAGE = 10


class Dialog(BaseScreen, ModalScreen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", priority=True)]

    def __init__(self, app_state: AppState, title: str, classes: str | None = None) -> None:
        super().__init__(app_state, classes)
        self.frame = Vertical(id="frame")
        self.note = Lines(self.note_rows, id="note")
        self.set_heading(title)

    def set_heading(self, title: str) -> None:
        self.frame.border_title = content_of([Span(title)])

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.compose_body()
            yield self.note
        yield self.key_bar

    def compose_body(self) -> ComposeResult:
        yield from ()

    def note_rows(self, width: int) -> list[Row]:
        return self.message_rows(width)

    def redraw(self) -> None:
        if self.is_open:
            super().redraw()

    @property
    def is_open(self) -> bool:
        return self in self.app.screen_stack

    def action_close(self) -> None:
        """With whatever was opened over it."""
        stack = self.app.screen_stack
        for _screen in stack[stack.index(self) :] if self in stack else ():
            self.app.pop_screen()

    def finish(self, text: str, tone: Tone = "good") -> None:
        """Close, and say so on the screen below."""
        self.action_close()
        self.app_state.ask(requests.ShowMessage(text, tone))

    def close_then(self, work: Callable[[], object]) -> None:
        """It is done by the screen below, which shows any error."""
        self.action_close()
        self.app.screen.handle(work)  # type: ignore[attr-defined]


class DialogAnswer(NamedTuple):
    key: str
    label: str
    run: Callable[[], object]


class QuestionDialog(Dialog):
    """For the few things that undo cannot take back."""

    def __init__(self, app_state: AppState, title: str, text: str, answers: Sequence[DialogAnswer]) -> None:
        super().__init__(app_state, title)
        self._text = text
        self._answers = answers

    def hints(self) -> Hints:
        return [*((answer.key, answer.label) for answer in self._answers), ("escape", _("cancel"))]

    def note_rows(self, width: int) -> list[Row]:
        return [*prose(self._text, width), Row(), *flow((self.hint(*each) for each in self.hints()), width, gap=3)]

    def on_key(self, event: events.Key) -> None:
        pressed = key_for(event.key, event.character).name
        answer = next((answer for answer in self._answers if answer.key == pressed), None)
        if answer:
            event.stop()
            self.close_then(answer.run)


class PickerDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", priority=True),
        Binding("up", "move(-1)", priority=True),
        Binding("down", "move(1)", priority=True),
        Binding("pageup", f"move(-{PAGE})", priority=True),
        Binding("pagedown", f"move({PAGE})", priority=True),
    ]

    def __init__(self, app_state: AppState, title: str, items: Sequence[ChoiceItem]) -> None:
        super().__init__(app_state, title, "tall")
        self._items = items
        self._query = PlainInput(_("Type to search"), "query")
        self._choices = Choices()

    def compose_body(self) -> ComposeResult:
        yield self._query
        yield self._choices

    def on_mount(self) -> None:
        self._choices.show(self.found(""))
        self.set_focus(self._query, scroll_visible=False)

    def found(self, query: str) -> Sequence[ChoiceItem]:
        return matching(self._items, query)

    def on_input_changed(self) -> None:
        self._choices.show(self.found(self._query.value))
        self.redraw()

    def note_rows(self, width: int) -> list[Row]:
        if self._choices.items:
            return []
        return prose(_("Nothing found."), width, "dim")

    def hints(self) -> Hints:
        return [("enter", _("choose")), ("down", _("move down")), ("escape", _("close"))]

    def action_move(self, step: int) -> None:
        self._choices.move(step)

    def action_choose(self) -> None:
        item = self._choices.current
        if item is not None and self.is_open:
            self.close_then(item.choose)

    def on_option_list_option_selected(self, _event: OptionList.OptionSelected) -> None:
        self.action_choose()


class ReaderDialog(Dialog):
    """Chapters to scroll through, with a tab for each if there are several."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,q,question_mark", "close"),
        Binding("left,shift+tab", "turn(-1)"),
        Binding("right,tab", "turn(1)"),
        Binding("up", "scroll(-1)"),
        Binding("down", "scroll(1)"),
        Binding("pageup", f"scroll(-{PAGE})"),
        Binding("pagedown,space", f"scroll({PAGE})"),
        Binding("home", "scroll(-999999)"),
        Binding("end", "scroll(999999)"),
    ]

    def __init__(self, app_state: AppState, title: str, chapters: Sequence[tuple[str, Draw]]) -> None:
        super().__init__(app_state, title, "full")
        self._chapters = chapters
        self._chapter = 0
        self.text = Lines(lambda width: self._chapters[self._chapter][1](width), classes="scrolls")

    def compose_body(self) -> ComposeResult:
        if len(self._chapters) > 1:
            yield Lines(self._tabs, id="tabs")
        yield self.text

    def _tabs(self, width: int) -> list[Row]:
        tabs = (
            [Span(f" {name} ", "chosen" if place == self._chapter else "dim", partial(self._turn_to, place))]
            for place, (name, _draw) in enumerate(self._chapters)
        )
        return flow(tabs, width, gap=1)

    def _turn_to(self, chapter: int) -> None:
        self._chapter = chapter % len(self._chapters)
        self.text.scroll_to(y=0, animate=False)

    def action_turn(self, step: int) -> None:
        self.act(partial(self._turn_to, self._chapter + step))

    def action_scroll(self, lines: int) -> None:
        self.text.scroll_by(lines)

    def hints(self) -> Hints:
        tabs = [("right", _("next tab"))] if len(self._chapters) > 1 else []
        return [*tabs, ("pagedown", _("scroll")), ("escape", _("close"))]
