"""The menu of a combatant. Each row shows the key that does the same, and that key works here too."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone
from tracker.ui.input.keys import Key, key_label
from tracker.ui.panels.page import FightPage
from tracker.ui.panels.sheet import sheet_rows
from tracker.ui.router.form import FormMode
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints, Mode
from tracker.ui.router.rows import Row, View, prose, scrolled, spread, window

_SHEET_SCROLL_KEYS = {"pageup": -10, "pagedown": 10, "home": -9999, "end": 9999}
_FEWEST_ORDER_ROWS = 3


class MenuEntry(NamedTuple):
    """A row that either does something, or opens a list of further rows."""

    label: str
    run: Callable[[], object] | None = None
    # The id of the action whose key does the same without the menu.
    action_id: str = ""
    entries: Sequence["MenuEntry"] = ()
    # Why the rules forbid it. It can still be chosen, and then forced.
    why_not: str = ""
    digit: str = ""


class CombatantMenu(Mode):
    """A stray Enter opens it, so it begins with no row marked, and passes on every key that it has no use for."""

    def __init__(self, page: FightPage, menu: MenuEntry) -> None:
        super().__init__(page)
        self._page = page
        # The menu, and the groups that have been opened in it.
        self._path = [menu]
        self._cursor: int | None = None
        self._top = 0
        # With no panel for the sheet, the menu covers the page and has the sheet below it.
        self.is_large = "sheet" not in page.shown_panels

    @property
    def _entries(self) -> Sequence[MenuEntry]:
        return self._path[-1].entries

    @property
    def _title(self) -> str:
        """The menu's title. A group names only the selected one, since that is whom its actions are for."""
        selected = self._page.selected
        if len(self._path) == 1 or selected is None:
            return self._path[-1].label
        return f"{selected.name} › {self._path[-1].label}"

    def digit_of(self, action_id: str) -> str | None:
        """Return the digit of the first row on show that stands for an action."""
        return next((entry.digit for entry in self._entries if entry.action_id == action_id), None)

    def press(self, key: Key) -> None:
        digits = [entry.digit for entry in self._entries]
        if key.digit is not None:
            if key.name in digits:
                self._choose(digits.index(key.name))
        elif key.name in ("up", "down"):
            self._move(-1 if key.name == "up" else 1)
        elif key.name in _SHEET_SCROLL_KEYS:
            self._scroll_sheet(_SHEET_SCROLL_KEYS[key.name])
        elif key.name in ("enter", "right") and self._cursor is not None:
            self._choose(self._cursor)
        elif key.name == "escape" or (key.name == "left" and self._cursor is not None):
            self._go_back()
        else:
            self.close()
            if key.name not in ("enter", "q"):
                self._page.press(key)

    def _move(self, step: int) -> None:
        if self._cursor is None:
            self._cursor = 0 if step > 0 else len(self._entries) - 1
        else:
            self._cursor = (self._cursor + step) % len(self._entries)

    def _scroll_sheet(self, rows: int) -> None:
        if self.is_large:
            self._cursor = None
            self._top += rows
        else:
            self._page.scroll_panel("sheet", rows)

    def _choose(self, index: int) -> None:
        entry = self._entries[index]
        if entry.run is None:
            self._path.append(entry)
            self._cursor = 0
            self._top = 0
        else:
            self.close()
            entry.run()
            if isinstance(self._page.mode, FormMode):
                self._page.mode.is_from_menu = True

    def _go_back(self) -> None:
        left = self._path.pop() if len(self._path) > 1 else None
        if left is None:
            self.close()
        else:
            self._cursor = self._entries.index(left)

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self._choose(link.place)
        else:
            self.close()
            self._page.click(link)

    def hints(self) -> Hints:
        leaving = _("back") if len(self._path) > 1 else _("close")
        if self._cursor is None:
            return [("down", _("or a digit: choose")), ("escape", leaving), ("pagedown", _("scroll the sheet"))]
        return [("enter", _("choose")), ("escape", leaving), ("pagedown", _("scroll the sheet"))]

    def _entry_rows(self, index: int, width: int) -> list[Row]:
        entry = self._entries[index]
        is_forbidden = bool(entry.why_not or (entry.entries and entry.entries[0].why_not))
        tone: Tone = "dim" if is_forbidden else "plain"
        spans = [Span(f"{entry.digit:1} ", "key"), Span(entry.label, tone)]
        if is_forbidden and entry.entries:
            spans.append(Span(": " + ", ".join(inner.label for inner in entry.entries), tone))
        rows = [Row(spread(spans, [Span(self._aside(entry), "dim")], width), ToItem(index), index == self._cursor)]
        if entry.why_not and index == self._cursor:
            rows += prose(entry.why_not, width, "warn", 2)
        return rows

    def _aside(self, entry: MenuEntry) -> str:
        """Return what stands at the row's right: a mark that it opens a list, or else its key."""
        if entry.entries:
            return "›"
        first_of_action = next(other for other in self._entries if other.action_id == entry.action_id)
        if entry.action_id and entry is first_of_action:
            return key_label(self._page.first_key(entry.action_id, ""))
        return ""

    def _rows(self, width: int) -> list[Row]:
        return [row for index in range(len(self._entries)) for row in self._entry_rows(index, width)]

    def _sheet_rows(self, width: int) -> list[Row]:
        selected = self._page.selected
        return [] if selected is None else sheet_rows(self._page.state, selected, width)

    def panel_heights(self, heights: Mapping[str, int], width: int) -> Mapping[str, int]:
        """Share out a column's rows: the menu takes what it needs from the order, and the sheet from the log."""
        total = sum(heights.values())
        if list(heights) == ["order", "action"]:
            taken = max(heights["action"], min(len(self._rows(width)), total - _FEWEST_ORDER_ROWS))
            return {"order": total - taken, "action": taken}
        if list(heights) == ["sheet", "log"]:
            taken = max(heights["sheet"], min(len(self._sheet_rows(width)), total - 1))
            return {"sheet": taken, "log": total - taken}
        return heights

    def view(self, width: int, height: int) -> View:
        rows = self._rows(width)
        if self.is_large:
            rows += [Row(), *self._sheet_rows(width)]
        if self._cursor is not None:
            # The marked entry's last row first, so that its reason is in sight too.
            last_row = self._cursor + len(self._entry_rows(self._cursor, width)) - 1
            self._top = window(len(rows), height, self._top, last_row)
        self._top = window(len(rows), height, self._top, self._cursor)
        return scrolled(rows, self._top, height, self._title)
