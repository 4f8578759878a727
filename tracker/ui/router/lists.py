"""Modes that show a list: a menu to search and choose from, pages to read, and a plain question."""

from collections.abc import Callable, Sequence

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.input.keys import Key
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints, Mode, ModeHost
from tracker.ui.router.rows import Extent, Row, View, hint, prose, scrolled, spread, window
from tracker.ui.router.text_entry import TextEntry

CLOSING_KEYS = ("escape", "enter", "q", "?", '"')
SCROLL_KEYS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}
_PAGER_SCROLL_KEYS = {**SCROLL_KEYS, "space": 10, "home": -9999, "end": 9999}


class Menu(Mode):
    """Lists the items that `search` finds for the text typed so far, and lets the user choose one."""

    is_large = True

    def __init__(self, host: ModeHost, title: str, search: Callable[[str], Sequence[ChoiceItem]]) -> None:
        super().__init__(host)
        self._title = title
        self._search = search
        self._entry = TextEntry()
        self._items = self._search("")
        self._current = 0
        self._top = 0

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        elif key.name == "enter":
            self._choose(self._current)
        elif key.name in SCROLL_KEYS:
            wanted = self._current + SCROLL_KEYS[key.name]
            self._current = max(0, min(len(self._items) - 1, wanted))

    def entry_for(self, key: Key | None = None) -> TextEntry:
        return self._entry

    def typed(self) -> None:
        self._items = self._search(self._entry.text)
        self._current = 0

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self._choose(link.place)

    def scroll_to(self, top: int) -> None:
        self._top = top
        self._current = top

    def _choose(self, index: int) -> None:
        if index < len(self._items):
            self.close()
            self._items[index].choose()

    def hints(self) -> Hints:
        return [("enter", _("choose")), ("down", _("move down")), ("escape", _("close"))]

    def view(self, width: int, height: int) -> View:
        room = max(1, height - 1)
        self._top = window(len(self._items), room, self._top, self._current)
        rows = [Row([Span(_("Find: "), "dim"), self._entry.slot(width - 8)])]
        for index in range(self._top, min(len(self._items), self._top + room)):
            item = self._items[index]
            is_current = index == self._current
            cursor = "› " if is_current else "  "
            spans = spread([Span(cursor, "accent"), *item.spans], item.aside, width)
            rows.append(Row(spans, ToItem(index), is_current))
        if not self._items and self._entry.text:
            rows += prose(_("Nothing found."), width, "dim", 2)
        extent = Extent(self._top, room, len(self._items))
        return View(rows, self._title, extent.marks, extent)


class Pager(Mode):
    """Shows a text that scrolls. `rows` lays the text out for a width."""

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
            self.scroll(_PAGER_SCROLL_KEYS.get(key.name, 0))

    def scroll(self, rows: int) -> None:
        self._top += rows

    def scroll_to(self, top: int) -> None:
        self._top = top

    def hints(self) -> Hints:
        return [("pagedown", _("scroll")), ("escape", _("close"))]

    def view(self, width: int, height: int) -> View:
        rows = self._rows(width)
        self._top = window(len(rows), height, self._top)
        self.is_scrollable = len(rows) > height
        return scrolled(rows, self._top, height, self._title)


class QuestionMode(Mode):
    """Asks a question that one key answers. It is for the few things that undo cannot take back.

    Each answer is a key, its label, and what it does.
    """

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
        answer_hints = [(key, label) for key, label, _answer in self._answers]
        return [*answer_hints, ("escape", _("cancel"))]

    def view(self, width: int, height: int) -> View:
        answer_rows = [Row(hint(key, label)) for key, label in self.hints()]
        return View([*prose(self._text, width), Row(), *answer_rows], self._title)
