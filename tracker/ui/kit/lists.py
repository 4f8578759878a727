"""Modes that show a list: a menu to search and choose from, pages to read, and a plain question."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tracker.fight.spelling import normalise
from tracker.text.i18n import _
from tracker.text.spans import Span
from tracker.ui.kit.editor import Editor
from tracker.ui.kit.keys import Key
from tracker.ui.kit.page import Hints, Mode, Page
from tracker.ui.kit.rows import Row, View, flow, hint, more_marks, prose, spread, window

SCROLL_KEYS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}


class Item(NamedTuple):
    spans: Sequence[Span]
    choose: Callable[[], object]
    aside: Sequence[Span] = ()
    # More words by which it can be found.
    words: str = ""


def matching(items: Sequence[Item], query: str) -> list[Item]:
    """Those with every word typed. One of whose own names it is comes first, then those that begin with it."""
    wanted = normalise(query)
    texts = [(item, normalise(" ".join(span.text for span in item.spans))) for item in items]
    found = [
        (item, text)
        for item, text in texts
        if all(word in f"{text} {normalise(item.words)}" for word in wanted.split())
    ]
    found.sort(
        key=lambda each: (wanted not in map(normalise, each[0].words.split(", ")), not each[1].startswith(wanted))
    )
    return [item for item, _text in found] if wanted else list(items)


class Menu(Mode):
    is_large = True

    def __init__(self, page: Page, title: str, search: Callable[[str], Sequence[Item]] | Sequence[Item]) -> None:
        super().__init__(page)
        self._title = title
        self._search = search if callable(search) else lambda query: matching(search, query)
        self._editor = Editor()
        self._found = self._search("")
        self._place = self._top = 0

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        elif key.name == "enter":
            self._choose(self._place)
        elif key.name in SCROLL_KEYS:
            self._place = max(0, min(len(self._found) - 1, self._place + SCROLL_KEYS[key.name]))
        elif self._editor.press(key):
            self._found, self._place = self._search(self._editor.text), 0

    def click(self, kind: str, value: str) -> None:
        if kind == "item":
            self._choose(int(value))

    def _choose(self, place: int) -> None:
        if place < len(self._found):
            self.close()
            self._found[place].choose()

    def hints(self) -> Hints:
        return [("enter", _("choose")), ("down", _("move down")), ("escape", _("close"))]

    def view(self, width: int, height: int) -> View:
        room = max(1, height - 1)
        self._top = window(len(self._found), room, self._top, self._place)
        rows = [Row([Span(_("Find: "), "dim"), *self._editor.spans(width - 8)])]
        for place in range(self._top, min(len(self._found), self._top + room)):
            item, is_current = self._found[place], place == self._place
            spans = spread([Span("› " if is_current else "  ", "accent"), *item.spans], item.aside, width)
            rows.append(Row(spans, f"item:{place}", is_current))
        if not self._found and self._editor.text:
            rows += prose(_("Nothing found."), width, "dim", 2)
        return View(rows, self._title, more_marks(self._top, len(self._found) - self._top - room))


Chapter = tuple[str, Callable[[int], Sequence[Row]]]


class Pager(Mode):
    is_large = True

    def __init__(self, page: Page, title: str, chapters: Sequence[Chapter]) -> None:
        super().__init__(page)
        self._title, self._chapters = title, chapters
        self._chapter = self._top = 0

    def press(self, key: Key) -> None:
        if key.name in ("escape", "enter", "q", "?"):
            self.close()
        elif step := {"left": -1, "shift+tab": -1, "right": 1, "tab": 1}.get(key.name):
            self._chapter, self._top = (self._chapter + step) % len(self._chapters), 0
        else:
            self._top += {**SCROLL_KEYS, "space": 10, "home": -9999, "end": 9999}.get(key.name, 0)

    def click(self, kind: str, value: str) -> None:
        if kind == "chapter":
            self._chapter, self._top = int(value), 0

    def scroll(self, rows: int) -> None:
        self._top += rows

    def hints(self) -> Hints:
        tabs = [("right", _("next tab"))] if len(self._chapters) > 1 else []
        return [*tabs, ("pagedown", _("scroll")), ("escape", _("close"))]

    def view(self, width: int, height: int) -> View:
        tabs = [
            [Span(f" {name} ", "chosen" if place == self._chapter else "dim", f"chapter:{place}")]
            for place, (name, _rows) in enumerate(self._chapters)
        ]
        head = [*flow(tabs, width, gap=1), Row()] if len(tabs) > 1 else []
        rows, room = self._chapters[self._chapter][1](width), max(1, height - len(head))
        self._top = window(len(rows), room, self._top)
        shown = rows[self._top : self._top + room]
        return View([*head, *shown], self._title, more_marks(self._top, len(rows) - self._top - room))


class Question(Mode):
    """For the few things that undo cannot take back."""

    def __init__(self, page: Page, title: str, text: str, answers: Sequence[tuple[str, str, Callable[[], object]]]):
        super().__init__(page)
        self._title, self._text, self._answers = title, text, answers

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
