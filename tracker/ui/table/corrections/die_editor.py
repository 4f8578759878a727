"""Changing one die of a past command, with what would come of it shown as the number is typed."""

from typing import NamedTuple

from msgspec.structs import replace

from tracker.dice import Die, GivenDice
from tracker.errors import CommandError
from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import Played
from tracker.fight.session_commands import Correct
from tracker.session import Preview
from tracker.text.grammar import parse_dice
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.narration.deeds import roll_label
from tracker.text.narration.steps import command_of
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode, Spotlight
from tracker.ui.router.mode import Hints, Mode
from tracker.ui.router.rows import Row, View, fit, prose, scrolled, width_of, window
from tracker.ui.router.text_entry import TextEntry
from tracker.ui.table.context import TableContext
from tracker.ui.table.corrections.review import Review, change_rows, state_shown

_ENTRY_WIDTH = 7


class NamedDie(NamedTuple):
    die: Die
    # "Boris, dodge"
    name: str


def dice_of(played: Played) -> list[NamedDie]:
    dice = [die for die in played.entry.rolled if not die.spare]
    rolls = [fact for fact in played.entry.facts if isinstance(fact, Rolled)]
    named = []
    for place, die in enumerate(dice):
        roll = roll_label(die.kind, rolls[place].how if len(rolls) == len(dice) else None, played.after.scenario)
        what = f"d{die.sides}" if die.kind == "free" else roll if die.sides == 20 else f"{roll} d{die.sides}"
        named.append(NamedDie(die, what if die.who is None else f"{played.after[die.who].name}, {what}"))
    return named


class DieEditor(FightMode):
    def __init__(self, table: TableContext, step: int, place: int, back: Mode) -> None:
        super().__init__(table.host)
        self._table = table
        self._step = step
        self._place = place
        self._back = back
        self._played = table.session.history.steps[step - 1]
        self._dice = dice_of(self._played)
        self._entry = TextEntry()
        self._top = 0
        self._result: Preview | CommandError | None = None

    def _correction(self) -> Correct:
        typed = tuple(parse_dice(self._entry.text))
        who = self._dice[self._place].die.who
        if who is None or who >= len(self._played.before.roster):
            # Nobody rolled it who could be named before this command.
            given = GivenDice((None,) * self._place + typed)
            return Correct(self._step, replace(command_of(self._played), given=given))
        earlier = sum(each.die.who == who for each in self._dice[: self._place])
        return Correct(self._step, given=GivenDice(by_roller={who: (None,) * earlier + typed}))

    def spotlight(self) -> Spotlight:
        table = self._table
        result = self._result
        state = state_shown(table, result) if isinstance(result, Preview) else table.session.state
        return Spotlight(state, self._dice[self._place].die.who, step=self._step)

    def entry_for(self, key: Key | None = None) -> TextEntry:
        return self._entry

    def typed(self) -> None:
        self._result = None
        self._top = 0
        try:
            if self._entry.text.strip(" =-"):
                self._result = self._table.session.preview(self._correction(), self._table.ask, turns={})
        except CommandError as error:
            self._result = error

    def press(self, key: Key) -> None:
        if key.name == "escape" or (key.name == "enter" and self._result is None):
            self.host.open(self._back)
        elif key.name == "enter" and isinstance(self._result, Preview):
            if self._result.refused is None:
                self._table.carry_out(lambda: self._table.session.submit(self._correction(), self._table.ask, turns={}))
            else:
                self.host.open(Review(self._table, self._correction()))
        elif step := {"up": -1, "shift+tab": -1, "down": 1, "tab": 1}.get(key.name):
            self._place = (self._place + step) % len(self._dice)
            self._entry.set("")
            self.typed()
        elif key.name in ("pageup", "pagedown"):
            self.scroll(4 if key.name == "pagedown" else -4)

    def scroll(self, rows: int) -> None:
        self._top += rows

    def scroll_to(self, top: int) -> None:
        self._top = top

    def hints(self) -> Hints:
        enter = [("enter", _("leave it as it is"))] if self._result is None else []
        if isinstance(self._result, Preview):
            enter = [("enter", _("confirm") if self._result.refused is None else _("decide about that"))]
        return [
            *enter,
            *([("down", _("another die"))] if len(self._dice) > 1 else []),
            ("escape", _("back")),
        ]

    def view(self, width: int, height: int) -> View:
        die, name = self._dice[self._place]
        old = [Span(f" {die.face} → ", "strong")]
        start = [*fit([Span(f"{name}:", "accent")], max(1, width - width_of(old) - _ENTRY_WIDTH)), *old]
        head = [Row([*start, self._entry.slot(width - width_of(start))])]
        if isinstance(self._result, Preview):
            rows = change_rows(self._result, width)
        elif self._result is not None:
            rows = prose(translated(self._result), width, "bad")
        else:
            rows = prose(_("Type the right face, or =total."), width, "dim")
        rows[:0] = self.host.message_rows(width)
        self._top = window(len(rows), max(1, height - 1), self._top)
        return scrolled(rows, self._top, height, _("Correct command {number}?").format(number=self._step), head)
