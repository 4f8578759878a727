"""The editor of the scenario's title and notes."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Label, TextArea

from tracker.fight.scenario import Scenario
from tracker.fight.spelling import printable
from tracker.text.language.i18n import _
from tracker.ui.app_state import AppState
from tracker.ui.fields import TextField
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import Dialog
from tracker.ui.screens.table_fields import LINE_BREAK
from tracker.ui.widgets.inputs import FieldInput, typable


class NotesArea(TextArea):
    """A text area where pasted text keeps its line breaks and loses what cannot be typed, such as escape codes."""

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        event.stop()
        text = "\n".join(map(typable, event.text.splitlines()))
        self.replace(text, *self.selection, maintain_selection_offset=False)


class TitleDialog(Dialog):
    """A dialog with one line for the title and a text area for the notes. It gives the new values to `save`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("tab,shift+tab", "other_field", priority=True),
        Binding("up,down", "other_field"),
        Binding("ctrl+n,shift+enter", "new_line", priority=True),
    ]

    def __init__(self, app_state: AppState, scenario: Scenario, save: Callable[[dict[str, Any]], object]) -> None:
        super().__init__(app_state, _("Title and notes"))
        self._save = save
        self._old_notes = "\n".join(map(printable, (scenario.notes or "").splitlines()))
        self._title_field = TextField(_("Title")).suggest(scenario.title)
        self._title_input = FieldInput(id="title")
        self._notes = NotesArea(self._old_notes, compact=True, highlight_cursor_line=False)
        self._notes.cursor_blink = False

    def compose_body(self) -> ComposeResult:
        yield Label(_("Title"))
        yield self._title_input
        yield Label(_("Notes"))
        yield self._notes

    def on_mount(self) -> None:
        self._title_input.show(self._title_field)
        self._notes.move_cursor(self._notes.document.end)
        self.set_focus(self._title_input, scroll_visible=False)

    def action_other_field(self) -> None:
        other = self._title_input if self.focused is self._notes else self._notes
        self.set_focus(other, scroll_visible=False)

    def action_new_line(self) -> None:
        if self.focused is self._notes:
            self._notes.insert("\n")
        self.set_focus(self._notes, scroll_visible=False)

    def action_submit(self) -> None:
        self.act(self._save_and_close)

    def _save_and_close(self) -> None:
        changes = {"title": self._title_field.value or None}
        notes = self._notes.text
        if notes != self._old_notes:
            changes["notes"] = notes.replace(LINE_BREAK, "\n").strip() or None
        self._save(changes)
        self.action_close()

    def hints(self) -> Hints:
        return [("enter", _("do it")), ("tab", _("next field")), ("ctrl+n", _("new line")), ("escape", _("cancel"))]
