"""Inputs that keep escape codes out and take a paste of several lines whole."""

from textual import events
from textual.widgets import Input

from tracker.fight.spelling import printable
from tracker.ui.fields import NumberField, TypedField

# A comma or a point is let in to be refused: to drop it would make 1.5 into 15.
_NUMBER_CHARACTERS = "0123456789+-−.,"


def typable(text: str) -> str:
    """Remove control characters, leaving no replacement mark for them, since no file may hold that mark."""
    return printable(text).replace("\ufffd", "")


class PlainInput(Input):
    """A compact input of one line."""

    def __init__(self, placeholder: str = "", id: str | None = None) -> None:
        super().__init__(placeholder=placeholder, id=id, compact=True, select_on_focus=False)
        # A blinking cursor would keep an idle screen at work.
        self.cursor_blink = False
        self.auto_links = False

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        event.stop()
        self.replace(typable(event.text.strip("\r\n")), *self.selection)

    def validate(self, value: str) -> None:
        """Do nothing: fields check themselves, and Textual's check restyles the input at every key."""


class FieldInput(PlainInput):
    """The input that lies over the current row of a form, and edits that row's field."""

    field: TypedField | None = None
    # Whether a list is still as it was shown, so that a letter at its end begins a new entry.
    _is_list_finished = False

    def show(self, field: TypedField | None) -> None:
        self.field = field
        if field is not None:
            self.value = printable(field.text)
            self.placeholder = field.example
            self.cursor_position = len(self.value)
            if field.is_suggested:
                self.select_all()
            self._is_list_finished = field.is_list and not (field.is_suggested or field.fault)

    def _separate_entries(self, typed: str) -> None:
        """Put a comma before a word that is about to be typed onto the end of a list."""
        entries = self.value.rstrip()
        is_at_end = self.cursor_at_end and self.selection.is_empty
        if self._is_list_finished and is_at_end and typed[:1].isalpha() and entries and not entries.endswith(","):
            self.replace(", ", len(entries), len(self.value))

    def on_paste(self, event: events.Paste) -> None:
        # Textual goes on to the handler of `PlainInput`, which inserts the text.
        self._separate_entries(event.text)

    def on_resize(self) -> None:
        """Bring the cursor into sight, which could not be done before the width was known."""
        self.mutate_reactive(Input.selection)

    def watch_value(self, value: str) -> None:
        if self.field is not None and value != printable(self.field.text):
            # A space may go on with a name, but not with the number that ends a pair.
            if value.rstrip() != self.field.entered or not self.field.entered[-1:].isdigit():
                self._is_list_finished = False
            self.field.set_text(value)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        if character is None or self.field is None:
            return False
        if isinstance(self.field, NumberField):
            # Letters stay free as shortcuts of the other fields.
            return character in _NUMBER_CHARACTERS
        return character.isprintable()

    def on_key(self, event: events.Key) -> None:
        if self.field is None:
            return
        self._separate_entries(event.character or "")
        if event.is_printable and not self.check_consume_key(event.key, event.character):
            event.prevent_default()
        elif self.field.is_suggested:
            self.field.is_suggested = False
            if not event.is_printable:
                # Only typing replaces a suggestion. Any other key edits it, so drop the selection.
                self.cursor_position = self.cursor_position
