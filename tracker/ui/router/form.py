"""A form: fields that answer to their own keys, and a preview of what it will do."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from rich.cells import cell_len

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone, column
from tracker.ui.input.keys import Key, key_label
from tracker.ui.router.fields import Field, Number, Pick, Text
from tracker.ui.router.links import Link, ToField
from tracker.ui.router.mode import Hints, Mode, ModeHost
from tracker.ui.router.rows import Extent, Row, View, fit, flow, prose, width_of, window
from tracker.ui.router.text_entry import TextEntry

_TEXT_STEP = 12


def _linked(spans: Sequence[Span], link: Link) -> list[Span]:
    return [span if span.link else span._replace(link=link) for span in spans]


class FormMode(Mode):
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
        self._fields = fields
        self._submit = submit
        self.note = note
        self.is_large = is_large
        self._focus = fields[0]
        # The field that was last worked, by its key or by the focus.
        self.touched = fields[0]
        self._top = 0

    @property
    def fields(self) -> list[Field]:
        return [field for field in self._fields if field.shown()]

    @property
    def focus(self) -> Field:
        return self._focus if self._focus.shown() else self.fields[0]

    def give_focus(self, field: Field) -> None:
        self._focus = self.touched = field

    def submit(self) -> None:
        """A TrackerError from it leaves the form open, with the message."""
        self._submit()
        self.close()

    def entry_for(self, key: Key | None = None) -> TextEntry | None:
        field = self.focus
        if isinstance(field, Text) and not (key and field.cycles_on(key)):
            return field.entry
        return None

    def typed(self) -> None:
        self.touched = self.focus

    def paste(self, text: str) -> bool:
        if isinstance(self.focus, Number) and re.fullmatch(r"[+-]?[0-9]+", text.strip()):
            self.focus.hot(1)
            for character in text.strip():
                self.focus.press(Key(character))
        return False

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        elif key.name == "enter":
            self.submit()
        elif key.name in ("tab", "shift+tab"):
            self._move_focus(1 if key.name == "tab" else -1)
        elif self.focus.press(key):
            self.touched = self.focus
        elif field := next((field for field in self.fields if field.key == key.name.lower()), None):
            self._work(field, -1 if key.name.isupper() else 1)
        else:
            self.other_key(key)

    def other_key(self, key: Key) -> None:
        step = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}.get(key.name)
        if step:
            self._move_focus(step)

    def _work(self, field: Field, step: int) -> None:
        self.touched = field
        if field.hot(step):
            self.give_focus(field)

    def _move_focus(self, step: int) -> None:
        fields = self.fields
        self.give_focus(fields[(fields.index(self.focus) + step) % len(fields)])

    def click(self, link: Link) -> None:
        if not isinstance(link, ToField):
            return
        field = self._fields[link.place]
        if link.option is None:
            self._work(field, 1)
        elif isinstance(field, Text):
            field.suggest(field.suggestions[link.option])
        elif isinstance(field, Pick) and link.option < len(field.options()):
            field.chosen, self.touched = field.options()[link.option].value, field

    def scroll_to(self, top: int) -> None:
        self.give_focus(self.fields[min(top, len(self.fields) - 1)])

    def _link(self, field: Field, option: int | None = None) -> Link:
        return ToField(self._fields.index(field), option)

    def hints(self) -> Hints:
        hints = [*super().hints(), *([("tab", _("next field"))] if len(self.fields) > 1 else [])]
        if isinstance(self.focus, Pick) or (isinstance(self.focus, Text) and self.focus.suggestions):
            hints.append(("right", _("another choice")))
        return hints

    def preview(self, width: int, height: int) -> list[Row]:
        return prose(self.note, width, "dim") if self.note else []

    def is_barred(self, field: Pick[Any], value: object) -> bool:
        return False

    def _label(self, field: Field, width: int | None = None) -> list[Span]:
        has_focus = field is self.focus
        label = field.label if width is None else column(field.label, width)
        # While a text has the focus letters go into it, so the other fields' keys are not on offer.
        key = field.key if field.key and not isinstance(self.focus, Text) else ""
        mark = Span("›", "accent") if has_focus else Span(key_label(key) or " ", "key")
        return [mark, Span(f" {label}", "accent" if has_focus else "dim")]

    def _chip(self, field: Field, width: int) -> list[Span]:
        chip = self._label(field)
        if field is self.focus or not field.is_default:
            room = width - width_of(chip) - 1
            if isinstance(field, Text):
                # Its room grows in steps, so that the other fields seldom move while it is typed in.
                room = min(room, _TEXT_STEP * (cell_len(field.entry.text) // _TEXT_STEP + 1))
            chip += [Span(" "), *field.value_spans(field is self.focus, room)]
        return _linked(chip, self._link(field))

    def _choices(self, field: Field, width: int) -> list[Row]:
        """Its options, where it has a few."""
        if isinstance(field, Pick) and len(options := field.options()) <= 8:
            chips = []
            for place, option in enumerate(options):
                tone: Tone = "barred" if self.is_barred(field, option.value) else "plain"
                chips.append([Span(option.label, "chosen" if place == field.place else tone, self._link(field, place))])
            return flow(chips, width)
        return [Row(fit(field.value_spans(field is self.focus, width), width))]

    def _suggestions(self, width: int) -> list[Row]:
        field = self.focus
        if not isinstance(field, Text):
            return []
        chips = (
            [Span(text, "chosen" if text == field.value else "dim", self._link(field, place))]
            for place, text in enumerate(field.suggestions)
            if text
        )
        rows = flow(chips, width)
        return rows[next((place for place, row in enumerate(rows) if any(s.tone == "chosen" for s in row.spans)), 0) :]

    def _roomy(self, width: int) -> list[Row]:
        label_width = min(width // 2, max(cell_len(field.label) for field in self.fields) + 1)
        rows = []
        for field in self.fields:
            for place, row in enumerate(self._choices(field, width - label_width - 2)):
                start = [Span(" " * (label_width + 2))] if place else self._label(field, label_width)
                rows.append(Row([*start, *row.spans], self._link(field)))
        return rows

    def view(self, width: int, height: int) -> View:
        """A row to a field where there is room, and otherwise chips that leave the preview its rows."""
        message = self.host.message
        chips = flow((self._chip(field, width) for field in self.fields), width)
        if message is not None:
            below = prose(message.text, width, message.tone)
        else:
            below = self.preview(width, max(2, height - len(chips)))
        fields = chips
        if self.is_large or len(self.fields) + len(below) <= height:
            roomy = self._roomy(width)
            fields = roomy if self.is_large or len(roomy) + len(below) <= height else chips
        below = [*below, *self._suggestions(width)[: max(2 * self.is_large, height - len(fields) - len(below) - 1)]]
        room = max(1, min(len(fields), max(height // 2, height - len(below))))
        focus = next(
            (place for place, row in enumerate(fields) if any(span[:2] == ("›", "accent") for span in row.spans)), 0
        )
        self._top = window(len(fields), room, self._top, focus)
        gap = [Row()] if below and room + len(below) < height else []
        rows = [*fields[self._top : self._top + room], *gap, *below]
        extent = Extent(self._top, room, len(fields))
        return View(rows, self.title, extent.marks, extent)
