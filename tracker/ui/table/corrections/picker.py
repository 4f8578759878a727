"""Picking a command in the log, to correct it, drop it or insert another before it."""

from collections.abc import Callable
from typing import Literal

from tracker.fight.schema import readers
from tracker.text.language.i18n import _
from tracker.text.narration.steps import line_of
from tracker.text.render.spans import Span
from tracker.ui.fields import NumberField
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode, Spotlight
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
_WIDEST_DICE_LIST = 44


class CommandPicker(FightMode):
    """Moves through the log a command at a time, and shows each command's dice."""

    def __init__(
        self, runner: TableContext, step: int, begin: Callable[[Change, int], None], default_change: Change
    ) -> None:
        """`begin` starts a change at a step. Enter starts `default_change`."""
        super().__init__(runner.host)
        self._runner = runner
        self._steps = runner.session.history.steps
        self._begin = begin
        self._default_change = default_change
        self._go_to(step)

    def _go_to(self, step: int) -> None:
        self.step = max(1, min(len(self._steps), step))
        self._dice = dice_of(self._steps[self.step - 1])

    def _go_to_roll(self, direction: int) -> None:
        """Go to the nearest command in a direction that rolled dice, if there is one."""
        step = self.step + direction
        while 1 <= step <= len(self._steps):
            if self._steps[step - 1].entry.dice:
                self._go_to(step)
                return
            step += direction

    def _ask_number(self) -> None:
        number = NumberField(_("command"), self.step, readers.Number(1, len(self._steps)))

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
        elif key.name in ("left", "["):
            self._go_to_roll(-1)
        elif key.name in ("right", "]"):
            self._go_to_roll(1)
        elif key.name == "g":
            self._ask_number()
        elif key.digit:
            self.click(ToItem(key.digit - 1))
        elif key.name == "tab":
            self.click(ToItem(0))
        elif key.name == "enter":
            self._begin(self._default_change, self.step)
        elif key.name in _CHANGE_KEYS:
            self._begin(_CHANGE_KEYS[key.name], self.step)

    def click(self, link: Link) -> None:
        if isinstance(link, ToStep):
            self._go_to(link.number)
        elif isinstance(link, ToItem) and link.place < len(self._dice):
            self.host.open(DieEditor(self._runner, self.step, link.place, back=self))

    def hints(self) -> Hints:
        hints = [("up", _("earlier")), ("left", _("earlier roll"))]
        if self._dice:
            hints.append(("1", _("to 9: change a die")))
        return [*hints, ("g", _("by number")), ("escape", _("close"))]

    def _dice_rows(self, width: int, room: int) -> list[Row]:
        most = min(room, _MOST_KEYED_DICE)
        shown = self._dice
        if len(shown) > most:
            shown = shown[: max(0, most - 1)]
        rows = []
        for place, (die, name) in enumerate(shown):
            spans = spread([Span(f"{place + 1} ", "key"), Span(name)], [Span(str(die.face), "strong")], width)
            rows.append(Row(spans, ToItem(place)))
        if len(shown) < len(self._dice):
            more = _("and {count} more").format(count=len(self._dice) - len(shown))
            rows.append(Row([Span("Tab ", "key"), Span(more, "dim")], ToItem(len(shown))))
        return rows

    def _key_rows(self, width: int) -> list[Row]:
        """Show the keys that begin a change. The change that Enter begins is not listed twice."""
        labels: dict[Change, str] = {"correct": _("change it"), "insert": _("insert before"), "drop": _("drop it")}
        default_label = labels[self._default_change]
        chips = [hint("enter", default_label)]
        for key, text in (("i", labels["insert"]), ("x", labels["drop"]), (":", _("retype"))):
            if text != default_label:
                chips.append(hint(key, text))
        return flow(chips, width)

    def view(self, width: int, height: int) -> View:
        key_rows = self._key_rows(width)
        rows = self.host.message_rows(width) or prose(line_of(self._steps[self.step - 1]), width, "strong")[:2]
        rows += self._dice_rows(min(width, _WIDEST_DICE_LIST), max(1, height - len(rows) - len(key_rows)))
        if len(rows) + len(key_rows) < height:
            rows.append(Row())
        title = _("Command {number} of {count}").format(number=self.step, count=len(self._steps))
        return View(rows + key_rows, title)
