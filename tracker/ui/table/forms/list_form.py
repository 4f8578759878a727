"""A form with a numbered list in it: abilities, zones, conditions or events."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rich.cells import cell_len

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone, column
from tracker.ui.fields import Field, Option, OptionSource, PickField, ShowCondition, always
from tracker.ui.input.keys import Key
from tracker.ui.router.links import Link, ToField
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Extent, Row, View, fit, flow, window
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.people import PeopleField

T = TypeVar("T")
_MOST_NUMBERED = 9
_FEWEST_ROWS = 5
_LIST_KEYS = {"up": -1, "down": 1}


class ListField(PickField[T]):
    """A pick that a `ListForm` shows as a list while it has the focus. Digits and `↑↓` choose from the list."""

    def __init__(
        self,
        label: str,
        options: OptionSource[T],
        describe: Callable[[T], Sequence[Span]],
        chosen: T | None = None,
        key: str = "",
        is_shown: ShowCondition = always,
    ) -> None:
        """`describe` gives the note beside an option."""
        super().__init__(label, options, chosen, key, is_shown)
        self.describe = describe


class ListForm(CommandForm):
    """A form that shows the options of a `ListField` above its other fields, while that field has the focus."""

    _list_top = 0

    @property
    def is_walking(self) -> bool:
        return (self.is_from_menu and isinstance(self.focus, ListField)) or super().is_walking

    def press(self, key: Key) -> None:
        field = self.focus
        if not isinstance(field, ListField) or key.digit is None:
            super().press(key)
        elif 0 < key.digit <= len(field.options()):
            self._choose(field, key.digit - 1)
        else:
            self.host.say(_("The list has no number {number}.").format(number=key.digit), "bad")

    def press_in(self, field: Field, key: Key) -> bool:
        if isinstance(field, ListField) and key.name in _LIST_KEYS:
            field.step(_LIST_KEYS[key.name])
            return True
        return super().press_in(field, key)

    @property
    def next_field_key(self) -> str:
        return "tab" if isinstance(self.focus, ListField) else super().next_field_key

    def click(self, link: Link) -> None:
        field = self.focus
        if isinstance(field, ListField) and isinstance(link, ToField) and self.all_fields[link.place] is field:
            if link.option is not None and link.option < len(field.options()):
                self._choose(field, link.option)
        else:
            super().click(link)

    def _choose(self, field: ListField[Any], index: int) -> None:
        """Choose an option, and move the focus on if the next field also takes digits."""
        field.choose_at(index)
        following = self.fields[self.fields.index(field) + 1 :]
        if following and isinstance(following[0], ListField | PeopleField):
            self.give_focus(following[0])

    def change_hints(self) -> Hints:
        if isinstance(self.focus, ListField):
            return [("down", _("or 1–9: {what}").format(what=self.focus.label))]
        return super().change_hints()

    def _option_spans(
        self, field: ListField[Any], index: int, option: Option[Any], width: int | None = None
    ) -> list[Span]:
        """Draw an option with its number. A `width` makes its label a column."""
        link = self.link_to(field, index)
        is_chosen = index == field.index
        tone: Tone = "plain"
        if self.is_barred(field, option.value):
            tone = "barred"
        elif is_chosen:
            tone = "strong"
        mark = "›" if is_chosen else " "
        number = f"{index + 1} " if index < _MOST_NUMBERED else "  "
        label = option.label
        gap = ""
        if width is not None:
            label = column(option.label, width).rstrip()
            gap = " " * max(1, width + 1 - cell_len(option.label))
        return [
            Span(mark, "accent", link),
            Span(number, "key", link),
            Span(label, tone, link),
            Span(gap, "plain", link),
        ]

    def _list_rows(self, field: ListField[Any], width: int, room: int) -> tuple[list[Row], Extent]:
        """Draw a row for each option. If those do not fit but all the labels alone do, draw the labels."""
        options = field.options()
        folded = self._folded_rows(field, width)
        if 0 < len(folded) <= room:
            return folded, Extent(0, 0, 0)
        if room < len(options) <= _MOST_NUMBERED:
            chips = [self._option_spans(field, index, option) for index, option in enumerate(options)]
            rows = flow(chips, width, gap=1)
            if len(rows) <= room + 1:
                return rows, Extent(0, 0, 0)
        chosen = field.index
        top = window(len(options), room, self._list_top, chosen)
        self._list_top = top
        shown = range(top, min(len(options), top + room))
        return self._described_rows(field, shown, width), Extent(top, room, len(options))

    def _described_rows(self, field: ListField[Any], indexes: Sequence[int], width: int) -> list[Row]:
        options = field.options()
        longest_label = max(cell_len(option.label) for option in options)
        label_width = min(width // 2, longest_label)
        rows = []
        for index in indexes:
            option = options[index]
            spans = [*self._option_spans(field, index, option, label_width), *field.describe(option.value)]
            rows.append(Row(fit(spans, width), self.link_to(field, index), index == field.index))
        return rows

    def _folded_rows(self, field: ListField[Any], width: int) -> list[Row]:
        """If the rules forbid several options, draw those together under the rest, with their numbers."""
        options = field.options()
        if len(options) > _MOST_NUMBERED:
            return []
        others = [index for index in range(len(options)) if index != field.index]
        barred = [index for index in others if self.is_barred(field, options[index].value)]
        if len(barred) < 2:
            return []
        described = [index for index in range(len(options)) if index not in barred]
        chips = [self._option_spans(field, index, options[index]) for index in barred]
        return self._described_rows(field, described, width) + flow(chips, width, gap=1)

    def _other_field_rows(self, listed: Field, width: int) -> list[Row]:
        """Draw all the fields but the listed one."""
        others = [field for field in self.fields if field is not listed]
        if not self.is_large:
            return flow((self.chip(field, width) for field in others), width)
        rows = []
        for field in others:
            for row in self.value_rows(field, width - cell_len(field.label) - 4):
                rows.append(Row([*self.label_spans(field), Span("  "), *row.spans], self.link_to(field)))
        return rows

    def view(self, width: int, height: int) -> View:
        field = self.focus
        if not isinstance(field, ListField):
            return super().view(width, height)
        field_rows = self._other_field_rows(field, width)
        # The list and the preview share this.
        room = height - len(field_rows)
        fewest = max(1, min(len(field.options()), _FEWEST_ROWS, room - 1))
        below = self.host.message_rows(width) or self.preview(width, max(1, room - fewest))
        rows, extent = self._list_rows(field, width, max(fewest, room - len(below)))
        if len(rows) < fewest and self.host.message is None:
            below = self.preview(width, room - len(rows))
        if len(rows) + len(below) < room:
            rows.append(Row())
        return View([*rows, *field_rows, *below], self.title, extent.marks)
