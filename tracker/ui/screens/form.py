"""A form on an ordinary screen: fields that answer to their own keys, each with its fault shown under it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.errors import TrackerError
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, Tone
from tracker.ui.app_state import AppState
from tracker.ui.fields import Field, NumberField, TextField, TypedField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.input.keys import key_for
from tracker.ui.router.rows import Row, flow, prose
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import PAGE_LINES, Dialog, PickerDialog
from tracker.ui.widgets.field_list import FieldList
from tracker.ui.widgets.field_rows import value_rows
from tracker.ui.widgets.inputs import FieldInput

_MANY_FIELDS = 12
# The width of a field's value in the list for finding a field.
_FOUND_VALUE_WIDTH = 30
_OUT_OF_SIGHT = -999


class FieldError(TrackerError):
    """A fault that is shown under one field."""

    def __init__(self, field: Field, message: str) -> None:
        super().__init__(message)
        self.field = field


def _step(field: Field, step: int) -> None:
    field.fault = None
    field.step(step)


class FormDialog(Dialog):
    """A dialog in which one list shows all the fields, and one input edits the current one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("shift+tab,up", "move(-1)", priority=True),
        Binding("tab,down", "move(1)", priority=True),
        Binding("pageup", f"move(-{PAGE_LINES})", priority=True),
        Binding("pagedown", f"move({PAGE_LINES})", priority=True),
        Binding("left", "step(-1)", priority=True),
        Binding("right", "step(1)", priority=True),
        Binding("space", "step(1)"),
        Binding("ctrl+f", "find", priority=True),
    ]

    def __init__(
        self,
        app_state: AppState,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[], str | None] = lambda: None,
        about: str = "",
    ) -> None:
        """`submit` may return a message for the screen below. A TrackerError from it keeps the form open."""
        size = "tall" if len(fields) > _MANY_FIELDS else "short"
        super().__init__(app_state, title, size)
        self.fields = fields
        self.current = fields[0]
        self._submit = submit
        self._about = about
        self._first_entered = [field.entered for field in fields]
        self._list = FieldList()
        self._input = FieldInput()

    def compose_body(self) -> ComposeResult:
        yield self._list
        yield self._input

    def on_mount(self) -> None:
        self._show_fields()

    @property
    def shown(self) -> list[Field]:
        return [field for field in self.fields if field.is_shown()]

    def _show_fields(self) -> None:
        """Redraw the list, and put the input over the current field if it is typed in."""
        if not self.current.is_shown():
            self.current = self.shown[0]
        # In a text, letters are typed and so cannot be shortcuts.
        self._list.show(self.shown, self.current, shows_shortcuts=not isinstance(self.current, TextField))
        if isinstance(self.current, TypedField):
            self._input.show(self.current)
            self._input.visible = True
            self.set_focus(self._input, scroll_visible=False)
        else:
            self._input.show(None)
            self._input.visible = False
            self.set_focus(None, scroll_visible=False)
        self.on_field_list_moved()

    def on_field_list_moved(self) -> None:
        region = self._list.value_region
        is_in_sight = 0 <= region.y < self._list.size.height
        y = region.y if is_in_sight else _OUT_OF_SIGHT
        self._input.styles.offset = (region.x, y)
        self._input.styles.width = region.width

    def change(self, work: Callable[[], object]) -> None:
        """Do something to the form, and show the result. Every key but typing comes through here."""

        def run() -> None:
            try:
                work()
                self.changed()
            finally:
                if self.is_open:
                    self._show_fields()

        self.act(run)

    def changed(self) -> None:
        """React to a change. A form overrides this to keep something in step with its fields."""

    def on_input_changed(self) -> None:
        self.redraw()

    def is_touched(self, field: Field) -> bool:
        """Whether the field differs from what it held when the form opened."""
        return field.entered != self._first_entered[self.fields.index(field)]

    def _check_if_touched(self, field: Field) -> None:
        if self.is_touched(field):
            field.check()

    def go_to(self, field: Field) -> None:
        """Check the current field, and make another one current."""
        self._check_if_touched(self.current)
        self.current = field
        if isinstance(field, NumberField):
            field.is_suggested = True

    def action_move(self, step: int) -> None:
        shown = self.shown
        index = (shown.index(self.current) + step) % len(shown)
        self.change(partial(self.go_to, shown[index]))

    def action_find(self) -> None:
        items = []
        group = ""
        for field in self.shown:
            name = field.label.strip()
            if field.label.startswith(" "):
                # An indented field is also found by the one that it stands under, as in “phase armour”.
                name = f"{name} {group}".strip()
            else:
                group = name
            if field.label.strip():
                go_there = partial(self.change, partial(self.go_to, field))
                value = value_rows(field, _FOUND_VALUE_WIDTH)[0].spans
                items.append(ChoiceItem([Span(field.label)], go_there, value, name))
        self.app.push_screen(PickerDialog(self.app_state, _("Go to a field"), items))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave the arrows to a text's cursor, unless they would step through suggestions or complete a name."""
        field = self.current
        if action != "step" or not isinstance(field, TextField):
            return True
        if field.suggestions and (field.is_suggested or not field.entered):
            return True
        is_forward = parameters == (1,)
        return is_forward and self._input.cursor_at_end and bool(field.completions)

    def action_step(self, step: int) -> None:
        field = self.current
        if isinstance(field, TextField) and field.completions:
            self.change(partial(field.complete, field.completions[0]))
        else:
            self.change(partial(_step, field, step))

    def on_key(self, event: events.Key) -> None:
        """Handle a field's shortcut: go to a field that is typed in, and step any other, backwards with Shift."""
        name = key_for(event.key, event.character).name
        field = next((field for field in self.shown if field.key == name.lower()), None)
        if field is None:
            return
        event.stop()
        if isinstance(field, TypedField):
            self.change(partial(self.go_to, field))
        else:
            step = -1 if name.isupper() else 1
            self.change(partial(_step, field, step))

    def on_field_list_field_clicked(self, event: FieldList.FieldClicked) -> None:
        def click() -> None:
            self.go_to(event.field)
            if event.action is not None:
                event.action()

        self.change(click)

    def action_submit(self) -> None:
        self.change(self._check_and_submit)

    def _first_faulty_field(self) -> Field | None:
        """Check the fields afresh, and return the first that has a fault."""
        for field in self.fields:
            field.fault = None
        for field in self.shown:
            self._check_if_touched(field)
        return next((field for field in self.shown if field.fault), None)

    def _field_to_blame(self, error: TrackerError) -> Field | None:
        """Find the field that an error is about: the one it names, or the only typed one that can have caused it."""
        if isinstance(error, FieldError):
            return error.field
        suspects = self.fields
        if len(suspects) > 1:
            suspects = [field for field in suspects if self.is_touched(field)]
        if len(suspects) == 1 and isinstance(suspects[0], TypedField):
            return suspects[0]
        return None

    def _check_and_submit(self) -> None:
        faulty = self._first_faulty_field()
        if faulty:
            self.current = faulty
            return
        try:
            message = self.submit()
        except TrackerError as error:
            faulty = self._field_to_blame(error)
            if faulty is None:
                raise
            self.current = faulty
            faulty.fault = translated(error)
            return
        if message:
            self.finish(message)
        elif self.app.screen is self:
            self.action_close()

    def submit(self) -> str | None:
        """Do the form's work, and return a message for the screen below if there is one."""
        return self._submit()

    def note_rows(self, width: int) -> list[Row]:
        field = self.current
        if self.message is not None:
            return self.message_rows(width)
        if isinstance(field, TextField) and (field.suggestions or field.completions):
            return self._suggestion_rows(field, width)
        return prose(self._about, width, "dim") if self._about else []

    def _suggestion_rows(self, field: TextField, width: int) -> list[Row]:
        """Draw one row of the text's completions or else its suggestions: the row that has the chosen one."""

        def take(text: str) -> None:
            if field.completions:
                self.change(partial(field.complete, text))
            else:
                self.change(partial(field.suggest, text))

        offered = field.completions
        if offered:
            chosen = offered[0]
        else:
            # The first suggestion is the empty text.
            offered = field.suggestions[1:]
            chosen = field.entered
        chips = []
        for text in offered:
            tone: Tone = "chosen" if text == chosen else "dim"
            chips.append([Span(f" {text} ", tone, partial(take, text))])
        rows = flow(chips, width, gap=0)
        for row in rows:
            if any(span.tone == "chosen" for span in row.spans):
                return [row]
        return rows[:1]

    def hints(self) -> Hints:
        field = self.current
        hints = [("enter", _("do it"))]
        if len(self.shown) > 1:
            hints.append(("tab", _("next field")))
        if isinstance(field, TextField) and field.completions:
            hints.append(("right", _("complete the name")))
        elif not isinstance(field, TypedField) or (isinstance(field, TextField) and field.suggestions):
            hints.append(("right", _("another choice")))
        elif field.is_list and field.entered:
            hints.append(("ctrl+u", _("clear")))
        if len(self.shown) > _MANY_FIELDS:
            hints.append(("ctrl+f", _("find a field")))
        hints.append(("escape", _("cancel")))
        return hints
