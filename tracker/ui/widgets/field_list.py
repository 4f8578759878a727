"""The rows of a form: each field's name, its value, and its fault if it has one.

A widget for each would take a quarter of a second to open a sheet, so the rows are options of one list.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from rich.cells import cell_len
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.widgets import OptionList

from tracker.text.render.spans import Span, Tone, column
from tracker.ui.fields import Field
from tracker.ui.input.keys import key_label
from tracker.ui.router.rows import Row, prose
from tracker.ui.widgets.drawn import Drawn, link_at
from tracker.ui.widgets.field_rows import value_rows

_MARK_WIDTH = 2


class FieldList(OptionList, can_focus=False):
    """The list that shows a form's fields. The form handles the keys."""

    class Moved(Message):
        """The rows are no longer where they were on the screen."""

    @dataclass
    class FieldClicked(Message):
        """A field's row was clicked."""

        field: Field
        # What the part that was clicked does, if anything.
        action: Callable[[], object] | None

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._fields: Sequence[Field] = ()
        self._shows_shortcuts = False
        self._longest_label = 0

    def show(self, fields: Sequence[Field], current: Field, shows_shortcuts: bool) -> None:
        """Replace the rows, and keep the scroll position."""
        top = self.scroll_y
        self._fields = fields
        self._shows_shortcuts = shows_shortcuts
        self._longest_label = max(cell_len(field.label) for field in fields)
        self.set_options(Drawn(partial(self._draw, field)) for field in fields)
        self.scroll_y = top
        self.highlighted = fields.index(current)

    def _indent(self, width: int) -> int:
        """Find the column where the values start."""
        return _MARK_WIDTH + min(width // 2, self._longest_label + 2)

    def _label_spans(self, field: Field, indent: int) -> list[Span]:
        is_current = self.highlighted is not None and field is self._fields[self.highlighted]
        tone: Tone
        if is_current:
            mark = Span("› ", "accent")
            tone = "accent"
        else:
            shortcut = key_label(field.key) if self._shows_shortcuts else ""
            mark = Span(shortcut.ljust(_MARK_WIDTH), "key")
            tone = "plain"
        if field.fault:
            tone = "bad"
        label = column(field.label, indent - _MARK_WIDTH - 1)
        return [mark, Span(f"{label} ", tone)]

    def _draw(self, field: Field, width: int) -> list[Row]:
        indent = self._indent(width)
        room = max(1, width - indent)
        beside_label = value_rows(field, room)
        if field.fault:
            beside_label += prose(f"↑ {field.fault}", room, "bad")
        rows = []
        start = self._label_spans(field, indent)
        for row in beside_label:
            rows.append(Row([*start, *row.spans]))
            start = [Span(" " * indent)]
        return rows

    @property
    def value_region(self) -> Region:
        """Where the current field's value is, measured from this widget's corner."""
        width = self.scrollable_content_region.width
        indent = self._indent(width)
        y = self._index_to_line.get(self.highlighted or 0, 0) - self.scroll_offset.y
        return Region(indent, y, max(1, width - indent), 1)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        # The note below the list grows and shrinks with the current field.
        self.call_after_refresh(self.scroll_to_highlight)
        self.post_message(self.Moved())

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        index = event.style.meta.get("option")
        if index is not None and index < len(self._fields):
            field = self._fields[index]
            x, y = event.screen_offset - self.content_region.offset
            rows = self._draw(field, self.scrollable_content_region.width)
            line = y + self.scroll_offset.y - self._index_to_line[index]
            self.post_message(self.FieldClicked(field, link_at(rows, x, line)))
