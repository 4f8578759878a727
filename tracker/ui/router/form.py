"""A form at the table: fields that answer to their own keys, and a preview of what the form will do.

Where there is room, each field has a row. Otherwise the fields are chips, several to a row.

Usually ←→ change the field that has the focus, and ↑↓ go to another. But ↑↓ may be taken, as when they choose a
combatant. In a form that the menu has opened, ←→ then "walk" from field to field and ↑↓ change each, so that the arrows
alone can fill it in. A form that its own key has opened keeps ←→ for choosing, and has letters and Tab.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

from rich.cells import cell_len

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone, column
from tracker.ui.fields import Field, NumberField, PickField, TextField
from tracker.ui.input.keys import Key, key_label
from tracker.ui.router.form_fields import (
    FieldEntry,
    field_spans,
    has_choices,
    is_being_typed,
    is_blank,
    press_in_field,
    use_shortcut,
)
from tracker.ui.router.links import Link, ToField
from tracker.ui.router.mode import Hints, Mode, ModeHost
from tracker.ui.router.rows import Extent, Row, View, fit, flow, prose, width_of, window
from tracker.ui.router.text_entry import TextEntry

# A text's room grows in steps of this many cells, so that the other fields seldom move while it is typed.
_TEXT_WIDTH_STEP = 12
_MOST_OPTIONS_IN_A_ROW = 8
_FOCUS_KEYS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}
_SIDEWAYS_KEYS = {"left": -1, "right": 1}
_VERTICAL_KEYS = {"up": -1, "down": 1}
_FOCUS_MARK = Span("›", "accent")


def _with_link(spans: Sequence[Span], link: Link) -> list[Span]:
    """Give the link to each span that has none of its own."""
    return [span if span.link else span._replace(link=link) for span in spans]


def _first_row_with(rows: Sequence[Row], is_wanted: Callable[[Span], bool]) -> int:
    """Find the first row that has a wanted span, or return 0."""
    for index, row in enumerate(rows):
        if any(map(is_wanted, row.spans)):
            return index
    return 0


def _is_focus_mark(span: Span) -> bool:
    return span.text == _FOCUS_MARK.text and span.tone == _FOCUS_MARK.tone


class FormMode(Mode):
    """The mode that shows a form and hands the keys to its fields."""

    def __init__(
        self,
        host: ModeHost,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[], object] = lambda: None,
        note: str = "",
        is_large: bool = False,
    ) -> None:
        super().__init__(host)
        self.title = title
        self.all_fields = fields
        self.entries = {field: FieldEntry(field) for field in fields if isinstance(field, TextField)}
        self._submit = submit
        self.note = note
        self.is_large = is_large
        self._focus = fields[0]
        # The name of the arrow that brought the focus where it is, if one did.
        self.came_by = ""
        self.is_from_menu = False
        # The field that was last changed or given the focus. A shortcut can change one without moving the focus.
        self.last_used = fields[0]
        self._top = 0

    @property
    def fields(self) -> list[Field]:
        """The fields that are shown now."""
        return [field for field in self.all_fields if field.is_shown()]

    @property
    def focus(self) -> Field:
        return self._focus if self._focus.is_shown() else self.fields[0]

    @property
    def is_walking(self) -> bool:
        """Whether ←→ go from field to field now, and ↑↓ change the one that has the focus."""
        is_lone_text = len(self.all_fields) == 1 and isinstance(self.focus, TextField)
        return self.came_by in _SIDEWAYS_KEYS or is_lone_text

    def give_focus(self, field: Field, came_by: str = "") -> None:
        self._focus = field
        self.came_by = came_by
        self.last_used = field

    def submit(self) -> None:
        """Do the form's work and close it. A TrackerError leaves the form open, with the message."""
        self._submit()
        self.close()

    def entry_for(self, key: Key | None = None) -> TextEntry | None:
        field = self.focus
        if not isinstance(field, TextField):
            return None
        if key is None or key.name not in _SIDEWAYS_KEYS:
            return self.entries[field]
        if self._leaves_field(key) or not is_being_typed(field):
            # The arrow goes to another field or suggestion, and does not move the cursor.
            return None
        return self.entries[field]

    def _leaves_field(self, key: Key) -> bool:
        """Whether the key is a ← or a → that goes to another field. In a text, the cursor moves while it can."""
        if key.name not in _SIDEWAYS_KEYS or len(self.fields) < 2:
            return False
        field = self.focus
        if not isinstance(field, TextField) or not is_being_typed(field):
            return self.is_walking
        if self.is_walking and field.is_suggested:
            return True
        is_at_edge = self.entries[field].is_at_edge(_SIDEWAYS_KEYS[key.name])
        return is_at_edge and (self.is_walking or key.name == "right")

    def typed(self) -> None:
        self.last_used = self.focus

    def paste(self, text: str) -> bool:
        field = self.focus
        number = text.strip()
        if isinstance(field, NumberField) and re.fullmatch(r"[+-]?[0-9]+", number):
            field.set_unfinished(number.removeprefix("+"))
        return False

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        elif key.name == "enter":
            self.submit()
        elif key.name == "tab":
            self._move_focus(1)
        elif key.name == "shift+tab":
            self._move_focus(-1)
        elif self._leaves_field(key):
            self._move_focus(_SIDEWAYS_KEYS[key.name], key.name)
        elif self.press_in(self.focus, key):
            self.last_used = self.focus
        elif field := self.field_with_shortcut(key):
            step = -1 if key.name.isupper() else 1
            self._use_shortcut(field, step)
        else:
            self.press_other(key)

    def press_in(self, field: Field, key: Key) -> bool:
        """Give a key to the field that has the focus. Return True if the field used it."""
        if not (self.is_walking and key.name in _VERTICAL_KEYS):
            return press_in_field(field, key)
        step = _VERTICAL_KEYS[key.name]
        # Down is the next choice, but the smaller number.
        field.step(-step if isinstance(field, NumberField) else step)
        if not field.is_shown():
            # It was a switch that makes way for the fields after it.
            following = self.all_fields[self.all_fields.index(field) :]
            self._focus = next((other for other in following if other.is_shown()), field)
        return True

    def press_other(self, key: Key) -> None:
        """Handle a key that no field has used."""
        if key.name in _FOCUS_KEYS:
            self._move_focus(_FOCUS_KEYS[key.name], key.name)

    def field_with_shortcut(self, key: Key) -> Field | None:
        return next((field for field in self.fields if field.key == key.name.lower()), None)

    def _use_shortcut(self, field: Field, step: int) -> None:
        self.last_used = field
        wants_focus = use_shortcut(field, step)
        if wants_focus:
            self.give_focus(field)

    def _move_focus(self, step: int, came_by: str = "") -> None:
        fields = self.fields
        index = fields.index(self.focus) + step
        self.give_focus(fields[index % len(fields)], came_by)

    def click(self, link: Link) -> None:
        if not isinstance(link, ToField):
            return
        field = self.all_fields[link.place]
        if link.option is None:
            self._use_shortcut(field, 1)
        elif isinstance(field, TextField):
            field.suggest(field.suggestions[link.option])
            self.last_used = field
        elif isinstance(field, PickField) and link.option < len(field.options()):
            field.choose_at(link.option)
            self.last_used = field

    def scroll_to(self, top: int) -> None:
        fields = self.fields
        self.give_focus(fields[min(top, len(fields) - 1)])

    def link_to(self, field: Field, option: int | None = None) -> Link:
        return ToField(self.all_fields.index(field), option)

    def hints(self) -> Hints:
        return [*super().hints(), *self.change_hints(), *self.next_field_hints()]

    def change_hints(self) -> Hints:
        """Name the arrow that changes the field that has the focus."""
        field = self.focus
        if is_being_typed(field) and not (self.is_walking and has_choices(field)):
            return []
        if isinstance(field, NumberField):
            return [("up" if self.is_walking else "right", _("one more"))]
        return [("down" if self.is_walking else "right", _("another choice"))]

    def next_field_hints(self) -> Hints:
        if len(self.fields) < 2:
            return []
        key = "right" if self.is_walking or is_being_typed(self.focus) else self.next_field_key
        return [(key, _("next field"))]

    @property
    def next_field_key(self) -> str:
        """The key that goes on from a field which ←→ change."""
        return "down"

    def preview(self, width: int, height: int) -> list[Row]:
        """Draw what goes under the fields."""
        return prose(self.note, width, "dim") if self.note else []

    def is_barred(self, field: PickField[Any], value: object) -> bool:
        """Whether to strike this option out, because the rules would refuse it."""
        return False

    def label_spans(self, field: Field, width: int | None = None) -> list[Span]:
        """Draw the field's label after its shortcut or the focus mark. A `width` pads or cuts the label."""
        label = field.label if width is None else column(field.label, width)
        focus = self.focus
        if field is focus:
            return [_FOCUS_MARK, Span(f" {label}", "accent")]
        # While a text has the focus letters go into it, so the other fields' shortcuts do not work.
        key = "" if isinstance(focus, TextField) else field.key
        return [Span(key_label(key) or " ", "key"), Span(f" {label}", "dim")]

    def value_spans(self, field: Field, width: int) -> list[Span]:
        has_focus = field is self.focus
        if has_focus and isinstance(field, TextField):
            return [self.entries[field].slot(width)]
        return field_spans(field, has_focus)

    def chip(self, field: Field, width: int) -> list[Span]:
        """Draw the field's label and value as one short piece."""
        spans = self.label_spans(field)
        if field is self.focus or not is_blank(field):
            room = width - width_of(spans) - 1
            if isinstance(field, TextField):
                steps = cell_len(field.text) // _TEXT_WIDTH_STEP + 1
                room = min(room, steps * _TEXT_WIDTH_STEP)
            spans += [Span(" "), *self.value_spans(field, room)]
        return _with_link(spans, self.link_to(field))

    def value_rows(self, field: Field, width: int) -> list[Row]:
        """Draw all the field's options if it has only a few, or else its value."""
        if isinstance(field, PickField) and len(field.options()) <= _MOST_OPTIONS_IN_A_ROW:
            return flow(self._option_chips(field), width)
        return [Row(fit(self.value_spans(field, width), width))]

    def _option_chips(self, field: PickField[Any]) -> list[list[Span]]:
        """Draw the options. Several that the rules forbid are only counted, until the user turns to this field."""
        chosen = field.index
        chips = []
        barred = []
        for index, option in enumerate(field.options()):
            tone: Tone = "plain"
            if index == chosen:
                tone = "chosen"
            elif self.is_barred(field, option.value):
                tone = "barred"
                barred.append(index)
            chips.append([Span(option.label, tone, self.link_to(field, index))])
        if len(barred) < 2 or field is self.last_used:
            return chips
        allowed = [chip for index, chip in enumerate(chips) if index not in barred]
        return [*allowed, [Span(_("({count} ruled out)").format(count=len(barred)), "dim")]]

    def suggestion_rows(self, width: int) -> list[Row]:
        """Draw the suggestions of the text that has the focus, from the row of the chosen one."""
        field = self.focus
        if not isinstance(field, TextField):
            return []
        chips = []
        for index, text in enumerate(field.suggestions):
            if text:
                tone: Tone = "chosen" if text == field.entered else "dim"
                chips.append([Span(text, tone, self.link_to(field, index))])
        rows = flow(chips, width)
        first = _first_row_with(rows, lambda span: span.tone == "chosen")
        return rows[first:]

    def _labelled_rows(self, width: int) -> list[Row]:
        """Draw each field on rows of its own, with the labels in a column."""
        longest_label = max(cell_len(field.label) for field in self.fields)
        label_width = min(width // 2, longest_label + 1)
        indent = label_width + 2
        rows = []
        for field in self.fields:
            start = self.label_spans(field, label_width)
            for row in self.value_rows(field, width - indent):
                rows.append(Row([*start, *row.spans], self.link_to(field)))
                start = [Span(" " * indent)]
        return rows

    def _field_rows(self, chip_rows: list[Row], width: int, room: int) -> list[Row]:
        """Give each field its own rows if they fit in `room`, or else keep the chips."""
        if self.is_large or len(self.fields) <= room:
            rows = self._labelled_rows(width)
            if self.is_large or len(rows) <= room:
                return rows
        return chip_rows

    def view(self, width: int, height: int) -> View:
        """Lay out the fields, and under them the message or the preview, and the suggestions."""
        chip_rows = flow((self.chip(field, width) for field in self.fields), width)
        message = self.host.message
        if message is None:
            below = self.preview(width, max(2, height - len(chip_rows)))
        else:
            below = prose(message.text, width, message.tone)
        field_rows = self._field_rows(chip_rows, width, height - len(below))

        fewest_suggestions = 2 if self.is_large else 0
        spare = height - len(field_rows) - len(below) - 1
        below = below + self.suggestion_rows(width)[: max(fewest_suggestions, spare)]

        # The fields may take half of the height from what is below them. They scroll if that is not enough.
        room = max(height // 2, height - len(below))
        room = max(1, min(len(field_rows), room))
        focus_row = _first_row_with(field_rows, _is_focus_mark)
        self._top = window(len(field_rows), room, self._top, focus_row)
        rows = field_rows[self._top : self._top + room]
        if below and room + len(below) < height:
            rows.append(Row())
        extent = Extent(self._top, room, len(field_rows))
        return View(rows + below, self.title, extent.marks, extent)
