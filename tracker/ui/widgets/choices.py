"""A list to choose from, with headings, and a note at the end of each row."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual import events
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker.fight.spelling import normalise
from tracker.text.render.spans import Span
from tracker.ui.router.rows import Row, fit, spread, width_of
from tracker.ui.widgets.drawn import Drawn


class ChoiceItem(NamedTuple):
    spans: Sequence[Span]
    choose: Callable[[], object]
    aside: Sequence[Span] = ()
    # More words by which it can be found.
    words: str = ""
    # The heading that it stands under, and a second line.
    section: str = ""
    below: Sequence[Span] = ()
    # Ever shorter notes, for when the whole one does not fit.
    briefs: Sequence[Sequence[Span]] = ()


def matching(items: Sequence[ChoiceItem], query: str) -> list[ChoiceItem]:
    """Those with every word typed. One of whose own names it is comes first, then those that begin with it."""
    wanted = normalise(query)
    if not wanted:
        return list(items)
    texts = [(item, normalise(" ".join(span.text for span in item.spans))) for item in items]
    found = [
        (item, text)
        for item, text in texts
        if all(word in f"{text} {normalise(item.words)}" for word in wanted.split())
    ]
    found.sort(
        key=lambda each: (wanted not in map(normalise, each[0].words.split(", ")), not each[1].startswith(wanted))
    )
    return [item for item, _text in found]


def _heading(text: str, is_first: bool) -> Option:
    rows = [*([] if is_first else [Row()]), Row([Span(text, "accent")])]
    return Option(Drawn(lambda _width: rows, len(rows)), disabled=True)


class Choices(OptionList, can_focus=False):
    """Its screen has the keys, since a text above it may have the focus."""

    def __init__(self, id: str | None = None, opens_at_once: bool = True) -> None:
        """Unless it `opens_at_once`, a click selects, and a click on what is selected opens it."""
        super().__init__(id=id)
        self.auto_links = False
        self._opens_at_once = opens_at_once
        self.items: Sequence[ChoiceItem] = ()
        # Where each item is among the options, of which some are headings.
        self._indexes: list[int] = []

    def show(self, items: Sequence[ChoiceItem], place: int = 0) -> None:
        options: list[Option] = []
        self.items, self._indexes, section, top = items, [], "", self.scroll_y
        for item in items:
            if item.section != section:
                options.append(_heading(section := item.section, not options))
            self._indexes.append(len(options))
            options.append(Option(Drawn(partial(self._draw, item, len(options)), 2 if item.below else 1)))
        self.set_options(options)
        self._update_lines()
        self.refresh()
        self.scroll_y = top
        self.go_to(place)

    def _draw(self, item: ChoiceItem, index: int, width: int) -> list[Row]:
        mark = Span("› " if index == self.highlighted else "  ", "accent")
        room = width - width_of([mark, *item.spans]) - 2
        notes = [item.aside, *item.briefs]
        aside = next((note for note in notes if width_of(note) <= room), fit(notes[-1], max(room, width * 3 // 5)))
        below = [Row(fit([Span("    "), *item.below], width))] if item.below else []
        return [Row(spread([mark, *item.spans], aside, width)), *below]

    @property
    def place(self) -> int:
        if self.highlighted is None:
            return 0
        return self._indexes.index(self.highlighted)

    @property
    def current(self) -> ChoiceItem | None:
        return self.items[self.place] if self.items else None

    def go_to(self, place: int) -> None:
        if self.items:
            self.highlighted = self._indexes[max(0, min(len(self.items) - 1, place))]
            if self.place == 0:
                self.scroll_y = 0

    def move(self, step: int) -> None:
        self.go_to(self.place + step)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        index = event.style.meta.get("option")
        if index in self._indexes:
            opens = self._opens_at_once or index == self.highlighted
            self.highlighted = index
            if opens:
                self.action_select()
