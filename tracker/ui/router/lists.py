"""Modes that show a list: a menu to search and choose from, pages to read, and a plain question."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints, Mode, ModeHost
from tracker.ui.router.rows import Extent, Row, View, hint, prose, scrolled, spread, window
from tracker.ui.router.text_entry import TextEntry

CLOSING_KEYS = ("escape", "enter", "q", "?", '"')
SCROLL_KEYS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}


class MenuItem(NamedTuple):
    spans: Sequence[Span]
    choose: Callable[[], object]
    aside: Sequence[Span] = ()


class Menu(Mode):
    is_large = True

    def __init__(self, host: ModeHost, title: str, search: Callable[[str], Sequence[MenuItem]]) -> None:
        super().__init__(host)
        self._title = title
        self._search = search
        self._entry = TextEntry()
        self._found = self._search("")
        self._place = self._top = 0

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        elif key.name == "enter":
            self._choose(self._place)
        elif key.name in SCROLL_KEYS:
            self._place = max(0, min(len(self._found) - 1, self._place + SCROLL_KEYS[key.name]))

    def entry_for(self, key: Key | None = None) -> TextEntry:
        return self._entry

    def typed(self) -> None:
        self._found = self._search(self._entry.text)
        self._place = 0

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self._choose(link.place)

    def scroll_to(self, top: int) -> None:
        self._top = self._place = top

    def _choose(self, place: int) -> None:
        if place < len(self._found):
            self.close()
            self._found[place].choose()

    def hints(self) -> Hints:
        return [("enter", _("choose")), ("down", _("move down")), ("escape", _("close"))]

    def view(self, width: int, height: int) -> View:
        room = max(1, height - 1)
        self._top = window(len(self._found), room, self._top, self._place)
        rows = [Row([Span(_("Find: "), "dim"), self._entry.slot(width - 8)])]
        for place in range(self._top, min(len(self._found), self._top + room)):
            item = self._found[place]
            is_current = place == self._place
            spans = spread([Span("› " if is_current else "  ", "accent"), *item.spans], item.aside, width)
            rows.append(Row(spans, ToItem(place), is_current))
        if not self._found and self._entry.text:
            rows += prose(_("Nothing found."), width, "dim", 2)
        extent = Extent(self._top, room, len(self._found))
        return View(rows, self._title, extent.marks, extent)


class Pager(Mode):
    is_large = True

    def __init__(self, host: ModeHost, title: str, rows: Callable[[int], Sequence[Row]]) -> None:
        super().__init__(host)
        self._title = title
        self._rows = rows
        self._top = 0
        self.is_scrollable = False

    def press(self, key: Key) -> None:
        if key.name in CLOSING_KEYS:
            self.close()
        else:
            self.scroll({**SCROLL_KEYS, "space": 10, "home": -9999, "end": 9999}.get(key.name, 0))

    def scroll(self, rows: int) -> None:
        self._top += rows

    def scroll_to(self, top: int) -> None:
        self._top = top

    def hints(self) -> Hints:
        return [("pagedown", _("scroll")), ("escape", _("close"))]

    def view(self, width: int, height: int) -> View:
        rows = self._rows(width)
        self._top, self.is_scrollable = window(len(rows), height, self._top), len(rows) > height
        return scrolled(rows, self._top, height, self._title)


class QuestionMode(Mode):
    """For the few things that undo cannot take back."""

    def __init__(self, host: ModeHost, title: str, text: str, answers: Sequence[tuple[str, str, Callable[[], object]]]):
        super().__init__(host)
        self._title = title
        self._text = text
        self._answers = answers

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        for name, _label, answer in self._answers:
            if key.name == name:
                self.close()
                answer()

    def hints(self) -> Hints:
        return [*((key, label) for key, label, _answer in self._answers), ("escape", _("cancel"))]

    def view(self, width: int, height: int) -> View:
        return View([*prose(self._text, width), Row(), *(Row(hint(*each)) for each in self.hints())], self._title)
