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
from tracker.ui.widgets.drawn import Draw, set_title
from tracker.ui.widgets.inputs import PlainInput
from tracker.ui.widgets.lines import Lines

# How many lines Page Up and Page Down move.
PAGE_LINES = 10


class Dialog(BaseScreen, ModalScreen[None], inherit_bindings=False):
    """A framed window over another screen, with a title, a body and a note under the body."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", priority=True)]

    def __init__(self, app_state: AppState, title: str, classes: str | None = None) -> None:
        super().__init__(app_state, classes)
        self.frame = Vertical(id="frame")
        self.note = Lines(self.note_rows, id="note")
        self.set_heading(title)

    def set_heading(self, title: str) -> None:
        set_title(self.frame, title)

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.compose_body()
            yield self.note
        yield self.key_bar

    def compose_body(self) -> ComposeResult:
        """Yield the widgets that stand above the note."""
        yield from ()

    def note_rows(self, width: int) -> list[Row]:
        """Draw the note under the body."""
        return self.message_rows(width)

    def redraw(self) -> None:
        if self.is_open:
            super().redraw()

    @property
    def is_open(self) -> bool:
        return self in self.app.screen_stack

    def action_close(self) -> None:
        """Close this dialog, and whatever was opened over it."""
        stack = self.app.screen_stack
        if self not in stack:
            return
        for _screen in stack[stack.index(self) :]:
            self.app.pop_screen()

    def finish(self, text: str) -> None:
        """Close, and show a message on the screen below."""
        self.action_close()
        self.app_state.ask(requests.ShowMessage(text, "good"))

    def close_then(self, work: Callable[[], object]) -> None:
        """Close, and have the screen below do the work and show any error."""
        self.action_close()
        self.app.screen.handle(work)  # type: ignore[attr-defined]


class DialogAnswer(NamedTuple):
    """One answer to a `QuestionDialog`: its key, its label, and what it does."""

    key: str
    label: str
    run: Callable[[], object]


class QuestionDialog(Dialog):
    """A question that one key answers. It is only for the few things that undo cannot take back."""

    def __init__(self, app_state: AppState, title: str, text: str, answers: Sequence[DialogAnswer]) -> None:
        super().__init__(app_state, title)
        self._text = text
        self._answers = answers

    def hints(self) -> Hints:
        hints = [(answer.key, answer.label) for answer in self._answers]
        return [*hints, ("escape", _("cancel"))]

    def note_rows(self, width: int) -> list[Row]:
        chips = [self.hint(key, text) for key, text in self.hints()]
        return [*prose(self._text, width), Row(), *flow(chips, width, gap=3)]

    def on_key(self, event: events.Key) -> None:
        pressed = key_for(event.key, event.character).name
        for answer in self._answers:
            if answer.key == pressed:
                event.stop()
                self.close_then(answer.run)
                return


class PickerDialog(Dialog):
    """A list to choose one item from, which typing narrows."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", priority=True),
        Binding("up", "move(-1)", priority=True),
        Binding("down", "move(1)", priority=True),
        Binding("pageup", f"move(-{PAGE_LINES})", priority=True),
        Binding("pagedown", f"move({PAGE_LINES})", priority=True),
    ]
    has_search: ClassVar[bool] = True

    def __init__(self, app_state: AppState, title: str, items: Sequence[ChoiceItem]) -> None:
        super().__init__(app_state, title, "tall")
        self._items = items
        self._query = PlainInput(_("Type to search"), "query")
        self._choices = Choices()

    def compose_body(self) -> ComposeResult:
        if self.has_search:
            yield self._query
        yield self._choices

    def on_mount(self) -> None:
        self._choices.show(self.found(""))
        if self.has_search:
            self.set_focus(self._query, scroll_visible=False)

    def found(self, query: str) -> Sequence[ChoiceItem]:
        """List the items to show for a query."""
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
    """Text to scroll through, in chapters. If there are several, each has a tab."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,q,question_mark", "close"),
        Binding("left,shift+tab", "turn(-1)"),
        Binding("right,tab", "turn(1)"),
        Binding("up", "scroll(-1)"),
        Binding("down", "scroll(1)"),
        Binding("pageup", f"scroll(-{PAGE_LINES})"),
        Binding("pagedown,space", f"scroll({PAGE_LINES})"),
        Binding("home", "scroll(-999999)"),
        Binding("end", "scroll(999999)"),
    ]

    def __init__(self, app_state: AppState, title: str, chapters: Sequence[tuple[str, Draw]]) -> None:
        super().__init__(app_state, title, "full")
        self._chapters = chapters
        self._chapter_index = 0
        self.text = Lines(self._chapter_rows, classes="scrolls")

    def compose_body(self) -> ComposeResult:
        if len(self._chapters) > 1:
            yield Lines(self._tab_rows, id="tabs")
        yield self.text

    def _chapter_rows(self, width: int) -> Sequence[Row]:
        _name, draw = self._chapters[self._chapter_index]
        return draw(width)

    def _tab_rows(self, width: int) -> list[Row]:
        tabs = []
        for index, (name, _draw) in enumerate(self._chapters):
            tone: Tone = "chosen" if index == self._chapter_index else "dim"
            tabs.append([Span(f" {name} ", tone, partial(self._show_chapter, index))])
        return flow(tabs, width, gap=1)

    def _show_chapter(self, index: int) -> None:
        self._chapter_index = index % len(self._chapters)
        self.text.scroll_to(y=0, animate=False)

    def action_turn(self, step: int) -> None:
        """Turn to the next or the previous chapter."""
        self.act(partial(self._show_chapter, self._chapter_index + step))

    def action_scroll(self, lines: int) -> None:
        self.text.scroll_by(lines)

    def hints(self) -> Hints:
        hints = [("pagedown", _("scroll")), ("escape", _("close"))]
        if len(self._chapters) > 1:
            hints.insert(0, ("right", _("next tab")))
        return hints
