"""A form: fields that answer to their own keys, each with its fault shown under it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.errors import TrackerError
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import key_for
from tracker.ui.router.rows import Row, flow, prose
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import PAGE, Dialog, PickerDialog
from tracker.ui.widgets.choices import ChoiceItem
from tracker.ui.widgets.field_list import FieldList
from tracker.ui.widgets.fields import Field, Number, Text
from tracker.ui.widgets.inputs import FieldInput

_MANY_FIELDS = 12


class FieldError(TrackerError):
    """A fault that is shown under one field."""

    def __init__(self, field: Field, message: str) -> None:
        super().__init__(message)
        self.field = field


def _fault_of(field: Field) -> str | None:
    try:
        field.value  # noqa: B018
    except TrackerError as error:
        return translated(error)
    return None


class FormDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("shift+tab,up", "move(-1)", priority=True),
        Binding("tab,down", "move(1)", priority=True),
        Binding("pageup", f"move(-{PAGE})", priority=True),
        Binding("pagedown", f"move({PAGE})", priority=True),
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
        super().__init__(app_state, title, "tall" if len(fields) > _MANY_FIELDS else "short")
        self.fields = fields
        self.current = fields[0]
        self._submit = submit
        self._about = about
        self._at_first = [field.entered for field in fields]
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

    @property
    def _is_typing(self) -> bool:
        """Whether letters go into a text, and so cannot work the other fields."""
        return isinstance(self.current, Text) and not isinstance(self.current, Number)

    def _show_fields(self) -> None:
        if not self.current.is_shown():
            self.current = self.shown[0]
        text = self.current if isinstance(self.current, Text) else None
        self._list.show(self.shown, self.current, has_keys=not self._is_typing)
        self._input.show(text)
        self._input.visible = text is not None
        self.set_focus(self._input if text else None, scroll_visible=False)
        self.on_field_list_moved()

    def on_field_list_moved(self) -> None:
        region = self._list.value_region
        is_in_sight = 0 <= region.y < self._list.size.height
        self._input.styles.offset = (region.x, region.y if is_in_sight else -999)
        self._input.styles.width = region.width

    def change(self, work: Callable[[], object]) -> None:
        """Every key but typing comes through here."""

        def run() -> None:
            try:
                work()
                self.changed()
            finally:
                if self.is_open:
                    self._show_fields()

        self.act(run)

    def changed(self) -> None: ...

    def on_input_changed(self) -> None:
        self.redraw()

    def is_touched(self, field: Field) -> bool:
        return field.entered != self._at_first[self.fields.index(field)]

    def _check(self, field: Field) -> None:
        """One that is as it was found is let be. A name is completed only where it could not be a new one."""
        if self.is_touched(field) and (fault := _fault_of(field)):
            if isinstance(field, Text):
                field.complete_all()
                fault = _fault_of(field)
            field.fault = fault

    def go_to(self, field: Field) -> None:
        self._check(self.current)
        self.current = field
        if isinstance(field, Number):
            field.is_suggested = True

    def action_move(self, step: int) -> None:
        shown = self.shown
        self.change(partial(self.go_to, shown[(shown.index(self.current) + step) % len(shown)]))

    def action_find(self) -> None:
        items = [
            ChoiceItem(
                [Span(field.label)], partial(self.change, partial(self.go_to, field)), field.draw(30)[0].spans, name
            )
            for field in self.shown
            if (name := field.label.strip())
        ]
        self.app.push_screen(PickerDialog(self.app_state, _("Go to a field"), items))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "step" or not isinstance(field := self.current, Text):
            return True
        return field.takes_arrows or bool(parameters == (1,) and self._input.cursor_at_end and field.completions)

    def _step(self, field: Field, step: int) -> None:
        field.fault = None
        field.step(step)

    def action_step(self, step: int) -> None:
        field = self.current
        if isinstance(field, Text) and field.completions:
            self.change(partial(field.complete, field.completions[0]))
        else:
            self.change(partial(self._step, field, step))

    def on_key(self, event: events.Key) -> None:
        name = key_for(event.key, event.character).name
        field = next((field for field in self.shown if field.key == name.lower()), None)
        if field:
            event.stop()
            step = partial(self._step, field, -1 if name.isupper() else 1)
            self.change(partial(self.go_to, field) if isinstance(field, Text) else step)

    def on_field_list_field_clicked(self, event: FieldList.FieldClicked) -> None:
        def click() -> None:
            self.go_to(event.field)
            if event.work is not None:
                event.work()

        self.change(click)

    def action_submit(self) -> None:
        self.change(self._check_and_submit)

    def _check_and_submit(self) -> None:
        for field in self.fields:
            field.fault = None
        for field in self.shown:
            self._check(field)
        faulty = next((field for field in self.shown if field.fault), None)
        if faulty:
            self.current = faulty
            return
        try:
            message = self.submit()
        except FieldError as error:
            self.current, error.field.fault = error.field, translated(error)
            return
        except TrackerError as error:
            touched = list(filter(self.is_touched, self.fields))
            suspects = self.fields if len(self.fields) == 1 else touched
            if len(suspects) != 1 or not isinstance(suspects[0], Text):
                raise
            self.current = suspects[0]
            self.current.fault = translated(error)
            return
        if message:
            self.finish(message)
        elif self.app.screen is self:
            self.action_close()

    def submit(self) -> str | None:
        return self._submit()

    def note_rows(self, width: int) -> list[Row]:
        field = self.current
        if self.message is not None:
            return self.message_rows(width)
        if not isinstance(field, Text) or not (field.suggestions or field.completions):
            return prose(self._about, width, "dim") if self._about else []

        def suggest(text: str) -> None:
            self.change(partial(field.complete if field.completions else field.suggest, text))

        chosen = next(iter(field.completions), field.entered)
        chips = (
            [Span(f" {text} ", "chosen" if text == chosen else "dim", partial(suggest, text))]
            for text in field.completions or field.suggestions[1:]
        )
        rows = flow(chips, width, gap=0)
        first = next((place for place, row in enumerate(rows) if any(s.tone == "chosen" for s in row.spans)), 0)
        return rows[first : first + 1]

    def hints(self) -> Hints:
        field = self.current
        tab = [("tab", _("next field"))] if len(self.shown) > 1 else []
        steps = not isinstance(field, Text) or field.suggestions
        arrow = [("right", _("another choice"))] if steps else []
        arrow = [("right", _("complete the name"))] if isinstance(field, Text) and field.completions else arrow
        find = [("ctrl+f", _("find a field"))] if len(self.shown) > _MANY_FIELDS else []
        return [("enter", _("do it")), *tab, *arrow, *find, ("escape", _("cancel"))]
