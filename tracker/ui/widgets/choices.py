"""A list to choose from, with headings, and a note at the end of each row."""

from collections.abc import Sequence
from functools import partial

from textual import events
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker.text.render.spans import Span
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, fit, spread, width_of
from tracker.ui.widgets.drawn import Drawn


def _heading(text: str, is_first: bool) -> Option:
    rows = [Row([Span(text, "accent")])]
    if not is_first:
        rows.insert(0, Row())
    return Option(Drawn(lambda _width: rows, len(rows)), disabled=True)


def _fitting_note(item: ChoiceItem, room: int, width: int) -> Sequence[Span]:
    """Pick the longest form of the item's note that fits in `room`, or else cut the shortest."""
    notes = [item.aside, *item.briefs]
    for note in notes:
        if width_of(note) <= room:
            return note
    return fit(notes[-1], max(room, width * 3 // 5))


class Choices(OptionList, can_focus=False):
    """A list of items. Its screen handles the keys, since a text above the list may have the focus."""

    def __init__(self, id: str | None = None, opens_at_once: bool = True) -> None:
        """If `opens_at_once` is false, a first click selects an item and a second opens it."""
        super().__init__(id=id)
        self.auto_links = False
        self._opens_at_once = opens_at_once
        self.items: Sequence[ChoiceItem] = ()
        # The index of each item among the list's options, which include the headings.
        self._option_indexes: list[int] = []

    def show(self, items: Sequence[ChoiceItem], place: int = 0) -> None:
        """Replace the items, keep the scroll position, and select the item at `place`."""
        top = self.scroll_y
        self.items = items
        self._option_indexes = []
        options: list[Option] = []
        section = ""
        for item in items:
            if item.section != section:
                section = item.section
                options.append(_heading(section, is_first=not options))
            index = len(options)
            height = 2 if item.below else 1
            self._option_indexes.append(index)
            options.append(Option(Drawn(partial(self._draw, item, index), height)))
        self.set_options(options)
        self._update_lines()
        self.refresh()
        self.scroll_y = top
        self.go_to(place)

    def _draw(self, item: ChoiceItem, index: int, width: int) -> list[Row]:
        mark = "› " if index == self.highlighted else "  "
        spans = [Span(mark, "accent"), *item.spans]
        note = _fitting_note(item, width - width_of(spans) - 2, width)
        rows = [Row(spread(spans, note, width))]
        if item.below:
            rows.append(Row(fit([Span("    "), *item.below], width)))
        return rows

    @property
    def place(self) -> int:
        """The index of the selected item."""
        if self.highlighted is None:
            return 0
        return self._option_indexes.index(self.highlighted)

    @property
    def current(self) -> ChoiceItem | None:
        return self.items[self.place] if self.items else None

    def go_to(self, place: int) -> None:
        """Select the item at this index, or the nearest one."""
        if not self.items:
            return
        place = max(0, min(len(self.items) - 1, place))
        self.highlighted = self._option_indexes[place]
        if self.place == 0:
            # Show the heading above the first item too.
            self.scroll_y = 0

    def move(self, step: int) -> None:
        self.go_to(self.place + step)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        index = event.style.meta.get("option")
        if index in self._option_indexes:
            opens = self._opens_at_once or index == self.highlighted
            self.highlighted = index
            if opens:
                self.action_select()
