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
from tracker.ui.table.corrections.review import Review, change_rows, previewed_state

_ENTRY_WIDTH = 7
_DIE_KEYS = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1}
_PAGE_KEYS = {"pageup": -4, "pagedown": 4}


class NamedDie(NamedTuple):
    """A die of a past command, with a name such as “Boris, dodge”."""

    die: Die
    name: str


def dice_of(played: Played) -> list[NamedDie]:
    """List the dice that a command used, in order."""
    dice = [die for die in played.entry.rolled if not die.spare]
    rolls = [fact for fact in played.entry.facts if isinstance(fact, Rolled)]
    named = []
    for place, die in enumerate(dice):
        # A roll says more of a die, but the two can be paired only if each die has one.
        how = rolls[place].how if len(rolls) == len(dice) else None
        name = roll_label(die.kind, how, played.after.scenario)
        if die.kind == "free":
            name = f"d{die.sides}"
        elif die.sides != 20:
            name += f" d{die.sides}"
        if die.who is not None:
            name = f"{played.after[die.who].name}, {name}"
        named.append(NamedDie(die, name))
    return named


class DieEditor(FightMode):
    """Takes a new face for one die of a past command."""

    def __init__(self, runner: TableContext, step: int, place: int, back: Mode) -> None:
        """`place` is that of the die among the command's. Escape returns to the mode `back`."""
        super().__init__(runner.host)
        self._runner = runner
        self._session = runner.session
        self._step = step
        self._place = place
        self._back = back
        self._played = runner.session.history.steps[step - 1]
        self._dice = dice_of(self._played)
        self._entry = TextEntry()
        self._top = 0
        # What would come of the typed face. None while there is none.
        self._result: Preview | CommandError | None = None

    def _correction(self) -> Correct:
        typed = tuple(parse_dice(self._entry.text))
        roller = self._dice[self._place].die.who
        if roller is None or roller >= len(self._played.before.roster):
            # Nobody rolled it who could be named before this command, so the die is given by its place.
            given = GivenDice((None,) * self._place + typed)
            return Correct(self._step, replace(command_of(self._played), given=given))
        earlier_rolls = sum(named.die.who == roller for named in self._dice[: self._place])
        return Correct(self._step, given=GivenDice(by_roller={roller: (None,) * earlier_rolls + typed}))

    def spotlight(self) -> Spotlight:
        state = self._session.state
        if isinstance(self._result, Preview):
            state = previewed_state(self._session, self._result)
        return Spotlight(state, self._dice[self._place].die.who, step=self._step)

    def entry_for(self, key: Key | None = None) -> TextEntry:
        return self._entry

    def typed(self) -> None:
        self._result = None
        self._top = 0
        if not self._entry.text.strip(" =-"):
            return
        try:
            self._result = self._session.preview(self._correction(), self._runner.asking.ask, turns={})
        except CommandError as error:
            self._result = error

    def _confirm(self, preview: Preview) -> None:
        """Make the correction, or open the review if a later command stands in its way."""
        runner = self._runner
        if preview.refused is None:
            runner.carry_out(lambda: self._session.submit(self._correction(), runner.asking.ask, turns={}))
        else:
            self.host.open(Review(runner, self._correction()))

    def press(self, key: Key) -> None:
        if key.name == "escape" or (key.name == "enter" and self._result is None):
            self.host.open(self._back)
        elif key.name == "enter" and isinstance(self._result, Preview):
            self._confirm(self._result)
        elif key.name in _DIE_KEYS:
            self._place = (self._place + _DIE_KEYS[key.name]) % len(self._dice)
            self._entry.set("")
            self.typed()
        elif key.name in _PAGE_KEYS:
            self.scroll(_PAGE_KEYS[key.name])

    def scroll(self, rows: int) -> None:
        self._top += rows

    def scroll_to(self, top: int) -> None:
        self._top = top

    def hints(self) -> Hints:
        hints = []
        if self._result is None:
            hints.append(("enter", _("leave it as it is")))
        elif isinstance(self._result, Preview) and self._result.refused is None:
            hints.append(("enter", _("confirm")))
        elif isinstance(self._result, Preview):
            hints.append(("enter", _("decide about that")))
        if len(self._dice) > 1:
            hints.append(("down", _("another die")))
        return [*hints, ("escape", _("back"))]

    def _entry_row(self, width: int) -> Row:
        die, name = self._dice[self._place]
        old_face = Span(f" {die.face} → ", "strong")
        name_width = max(1, width - width_of([old_face]) - _ENTRY_WIDTH)
        start = [*fit([Span(f"{name}:", "accent")], name_width), old_face]
        return Row([*start, self._entry.slot(width - width_of(start))])

    def view(self, width: int, height: int) -> View:
        rows = self.host.message_rows(width)
        if isinstance(self._result, Preview):
            rows += change_rows(self._result, width)
        elif self._result is not None:
            rows += prose(translated(self._result), width, "bad")
        else:
            rows += prose(_("Type the right face, or =total."), width, "dim")
        self._top = window(len(rows), max(1, height - 1), self._top)
        title = _("Correct command {number}?").format(number=self._step)
        return scrolled(rows, self._top, height, title, [self._entry_row(width)])
