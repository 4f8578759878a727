"""How the table's forms draw a field, and which keys they hand to it."""

from textual.widgets.input import Selection

from tracker.fight.spelling import printable
from tracker.text.language.labels import signed
from tracker.text.render.spans import Span
from tracker.ui.fields import Field, FlagField, NumberField, PickField, TextField, TypedField
from tracker.ui.input.keys import Key
from tracker.ui.router.text_entry import TextEntry

_STEP_KEYS = {"left": -1, "right": 1, "space": 1}
_NOTHING = Span("—", "dim")


class FieldEntry(TextEntry):
    """A text field as the page's input edits it. It adds the cursor, and shows a suggestion as selected."""

    def __init__(self, field: TextField) -> None:
        self._field = field
        self.set(field.text, selected=field.is_suggested)

    @property
    def text(self) -> str:
        return printable(self._field.text)

    @text.setter
    def text(self, text: str) -> None:
        self._field.text = text

    @property
    def selection(self) -> Selection:
        if self._field.is_suggested:
            return Selection(0, len(self.text))
        return self._selection

    @selection.setter
    def selection(self, selection: Selection) -> None:
        self._selection = selection
        self._field.is_suggested = selection == (0, len(self.text))

    def is_at_edge(self, step: int) -> bool:
        """Whether the cursor can go no further to the left (-1) or to the right (1)."""
        edge = len(self.text) if step > 0 else 0
        return self.selection == (edge, edge)


def has_choices(field: Field) -> bool:
    """Whether the field has options or suggestions to step through."""
    return isinstance(field, PickField) or (isinstance(field, TextField) and bool(field.suggestions))


def is_being_typed(field: Field) -> bool:
    """Whether the field is a text in which ←→ move the cursor, and do not step through suggestions."""
    return isinstance(field, TextField) and not (field.suggestions and field.is_suggested)


def use_shortcut(field: Field, step: int) -> bool:
    """Do what the field's own key does; Shift makes the step -1. Return True if the field should get the focus."""
    if isinstance(field, FlagField) or has_choices(field):
        field.step(step)
        return False
    if isinstance(field, NumberField):
        # The next digit starts a new number.
        number = field.value_if_valid
        if field.entered and number is not None:
            field.suggest(str(number))
        else:
            field.suggest(field.text)
    return True


def press_in_field(field: Field, key: Key) -> bool:
    """Give a key to the field that has the focus. Return True if the field used it."""
    if isinstance(field, NumberField) and key.name not in ("left", "right"):
        return _edit_number(field, key)
    if key.name not in _STEP_KEYS:
        return False
    field.step(_STEP_KEYS[key.name])
    return True


def _edit_number(field: NumberField, key: Key) -> bool:
    typed = "-" if field.has_lone_minus else field.text
    if key.name in ("backspace", "delete"):
        typed = typed[:-1]
    elif key.name == "+":
        typed = ""
    elif key.name == "-":
        # A minus is let in even where it will be refused: to drop it would make -5 into 5.
        typed = "-"
    elif key.digit is None:
        return False
    elif field.is_suggested:
        typed = key.name
    else:
        typed += key.name
    field.set_unfinished(typed)
    return True


def is_blank(field: Field) -> bool:
    """Whether the field is empty or switched off, so that its label alone is enough to show."""
    return isinstance(field, FlagField | TypedField) and not field.entered


def field_spans(field: Field, has_focus: bool) -> list[Span]:
    """Draw the field's value. A text that has the focus is not drawn here: the page's input shows it."""
    if isinstance(field, PickField):
        return [Span(field.current.label, "strong")]
    if isinstance(field, NumberField):
        number = _number_span(field, has_focus)
        return [number, Span(" ", "cursor")] if has_focus else [number]
    if is_blank(field):
        return [_NOTHING]
    if isinstance(field, FlagField):
        return [Span("✓", "strong")]
    return [Span(str(field.entered), "strong")]


def _number_span(field: NumberField, has_focus: bool) -> Span:
    if field.has_lone_minus:
        return Span("−", "strong")
    if not field.entered:
        return Span("", "dim") if has_focus else _NOTHING
    number = field.value_if_valid
    if number is None:
        return Span(field.entered, "bad")
    text = signed(number) if field.is_signed else str(number)
    return Span(text, "strong")
