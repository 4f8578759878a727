"""Picking a command in the log, to correct it, drop it or insert another before it."""

from collections.abc import Callable
from typing import Literal

from tracker.text.language.i18n import _
from tracker.text.narration.steps import line_of
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode, Spotlight
from tracker.ui.router.fields import Number
from tracker.ui.router.form import FormMode
from tracker.ui.router.links import Link, ToItem, ToStep
from tracker.ui.router.lists import SCROLL_KEYS
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, flow, hint, prose, spread
from tracker.ui.table.context import TableContext
from tracker.ui.table.corrections.die_editor import DieEditor, dice_of

Change = Literal["correct", "retype", "insert", "drop"]
_CHANGE_KEYS: dict[str, Change] = {":": "retype", "i": "insert", "insert": "insert", "x": "drop", "delete": "drop"}
_MOST_KEYED_DICE = 9


class CommandPicker(FightMode):
    def __init__(self, table: TableContext, step: int, begin: Callable[[Change, int], None], aim: Change) -> None:
        """Enter begins the change that it was opened for."""
        super().__init__(table.host)
        self._table = table
        self._steps = table.session.history.steps
        self._begin = begin
        self._aim = aim
        self._go_to(step)

    def _go_to(self, step: int) -> None:
        self.step = max(1, min(len(self._steps), step))
        self._dice = dice_of(self._steps[self.step - 1])

    def _go_to_roll(self, direction: int) -> None:
        onward = range(self.step + direction, len(self._steps) + 1 if direction > 0 else 0, direction)
        self._go_to(next((step for step in onward if self._steps[step - 1].entry.dice), self.step))

    def _ask_number(self) -> None:
        number = Number("", _("command"), self.step, 1, len(self._steps))

        def go() -> None:
            self._go_to(number.value or self.step)
            self.host.open(self)

        self.host.open(FormMode(self.host, _("Go to a command"), [number], go))

    def spotlight(self) -> Spotlight:
        return Spotlight(self._steps[self.step - 1].after, step=self.step)

    def press(self, key: Key) -> None:
        moves = {**SCROLL_KEYS, "home": -len(self._steps), "end": len(self._steps)}
        if key.name == "escape":
            self.close()
        elif key.name in moves:
            self._go_to(self.step + moves[key.name])
        elif key.name in ("left", "[", "right", "]"):
            self._go_to_roll(-1 if key.name in ("left", "[") else 1)
        elif key.name == "g":
            self._ask_number()
        elif key.digit or key.name == "tab":
            self.click(ToItem((key.digit or 1) - 1))
        elif key.name == "enter" or key.name in _CHANGE_KEYS:
            self._begin(_CHANGE_KEYS.get(key.name, self._aim), self.step)

    def click(self, link: Link) -> None:
        if isinstance(link, ToStep):
            self._go_to(link.number)
        elif isinstance(link, ToItem) and link.place < len(self._dice):
            self.host.open(DieEditor(self._table, self.step, link.place, back=self))

    def hints(self) -> Hints:
        return [
            ("up", _("earlier")),
            ("left", _("earlier roll")),
            *([("1", _("to 9: change a die"))] if self._dice else []),
            ("g", _("by number")),
            ("escape", _("close")),
        ]

    def _dice_rows(self, width: int, room: int) -> list[Row]:
        most = min(room, _MOST_KEYED_DICE)
        shown = self._dice if len(self._dice) <= most else self._dice[: max(0, most - 1)]
        rows = [
            Row(
                spread([Span(f"{place + 1} ", "key"), Span(name)], [Span(str(die.face), "strong")], width),
                ToItem(place),
            )
            for place, (die, name) in enumerate(shown)
        ]
        if len(shown) < len(self._dice):
            more = _("and {count} more").format(count=len(self._dice) - len(shown))
            rows.append(Row([Span("Tab ", "key"), Span(more, "dim")], ToItem(len(shown))))
        return rows

    def view(self, width: int, height: int) -> View:
        labels: dict[Change, str] = {"correct": _("change it"), "insert": _("insert before"), "drop": _("drop it")}
        keys = [("enter", labels[self._aim]), ("i", labels["insert"]), ("x", labels["drop"]), (":", _("retype"))]
        offers = flow((hint(key, text) for key, text in keys if key == "enter" or text != labels[self._aim]), width)
        rows = self.host.message_rows(width) or prose(line_of(self._steps[self.step - 1]), width, "strong")[:2]
        rows += self._dice_rows(min(width, 44), max(1, height - len(rows) - len(offers)))
        title = _("Command {number} of {count}").format(number=self.step, count=len(self._steps))
        return View([*rows, *([Row()] if len(rows) + len(offers) < height else []), *offers], title)
