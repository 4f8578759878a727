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
from tracker.ui.input.keys import key_label
from tracker.ui.router.rows import Row, prose
from tracker.ui.widgets.drawn import Drawn, link_at
from tracker.ui.widgets.fields import Field

_MARK_WIDTH = 2


class FieldList(OptionList, can_focus=False):
    class Moved(Message):
        """The rows are no longer where they were on the screen."""

    @dataclass
    class FieldClicked(Message):
        field: Field
        # What the part that was clicked does, if anything.
        work: Callable[[], object] | None

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._fields: Sequence[Field] = ()
        self._has_keys = False
        self._longest_label = 0

    def show(self, fields: Sequence[Field], current: Field, has_keys: bool) -> None:
        self._has_keys, top = has_keys, self.scroll_y
        self._fields, self._longest_label = fields, max(cell_len(field.label) for field in fields)
        self.set_options(Drawn(partial(self._draw, field)) for field in fields)
        self.scroll_y = top
        self.highlighted = fields.index(current)

    def _indent(self, width: int) -> int:
        return _MARK_WIDTH + min(width // 2, self._longest_label + 2)

    def _draw(self, field: Field, width: int) -> list[Row]:
        indent = self._indent(width)
        is_current = self.highlighted is not None and field is self._fields[self.highlighted]
        mark = Span("› ", "accent") if is_current else Span(f"{key_label(field.key) * self._has_keys:<2}", "key")
        tone: Tone = "bad" if field.fault else "accent" if is_current else "plain"
        label = [mark, Span(column(field.label, indent - _MARK_WIDTH - 1) + " ", tone)]
        room = max(1, width - indent)
        rows = [*field.draw(room), *(prose(f"↑ {field.fault}", room, "bad") if field.fault else [])]
        return [Row([*([Span(" " * indent)] if line else label), *row.spans]) for line, row in enumerate(rows)]

    @property
    def value_region(self) -> Region:
        """Where the current field's value is, from this widget's corner."""
        width = self.scrollable_content_region.width
        y = self._index_to_line.get(self.highlighted or 0, 0) - self.scroll_offset.y
        return Region(self._indent(width), y, max(1, width - self._indent(width)), 1)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        # The note below it grows and shrinks with the current field.
        self.call_after_refresh(self.scroll_to_highlight)
        self.post_message(self.Moved())

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        index = event.style.meta.get("option")
        if index is not None and index < len(self._fields):
            field = self._fields[index]
            (x, y) = event.screen_offset - self.content_region.offset
            rows = self._draw(field, self.scrollable_content_region.width)
            line = y + self.scroll_offset.y - self._index_to_line[index]
            self.post_message(self.FieldClicked(field, link_at(rows, x, line)))
