"""What a correction would change, shown before it is made."""

from msgspec.structs import replace

from tracker.fight.agenda import Override
from tracker.fight.session_commands import Correction, Drop, Insert
from tracker.session import Preview
from tracker.text.changes import changes
from tracker.text.i18n import _
from tracker.text.narration import narrate
from tracker.text.steps import line_of
from tracker.text.translation import translated
from tracker.ui.fight.spotlight import FightMode, Spotlight
from tracker.ui.keys import Key
from tracker.ui.router.lists import SCROLL_KEYS
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, flow, hint, paragraph_rows, prose, scrolled, window
from tracker.ui.table.context import TableContext


def change_rows(preview: Preview, width: int) -> list[Row]:
    """How the fight would stand otherwise, and then the command as it would be told."""
    if (refused := preview.refused) is not None:
        text = _("Command {step} ({command}) would then be refused:").format(step=refused.step, command=refused.command)
        return [*prose(text, width, "warn"), *prose(translated(refused.error), width)]
    rows = paragraph_rows(changes(preview.before, preview.after), width)
    rows = rows or prose(_("Everyone would stand as they do now."), width, "dim")
    if preview.question is not None:
        text = _("{name} will be asked first, so it may come out otherwise.").format(name=preview.question.name)
        rows += prose(text, width, "warn")
    return (
        [*rows, Row(), *paragraph_rows(narrate(replace(preview.played, marks=())), width)] if preview.played else rows
    )


class Review(FightMode):
    def __init__(self, table: TableContext, correction: Correction, line: str | None = None) -> None:
        """Raises CommandError if the corrected command is itself refused."""
        super().__init__(table.host)
        self._table, self._correction, self._line = table, correction, line
        self._overrides: dict[int, Override] = {}
        self._preview = table.session.preview(correction, table.ask)
        self._top = 0

    def spotlight(self) -> Spotlight:
        refused = self._preview.refused
        return Spotlight(self._preview.after, step=refused.step if refused else self._correction.step)

    def _override(self, step: int, override: Override) -> None:
        overrides = {**self._overrides, step: override}
        self._preview = self._table.session.preview(self._correction, self._table.ask, overrides)
        self._overrides, self._top = overrides, 0

    def press(self, key: Key) -> None:
        refused, table = self._preview.refused, self._table
        if key.name == "escape":
            self.close()
        elif refused is None and key.name == "enter":
            table.carry_out(lambda: table.session.submit(self._correction, table.ask, self._line, self._overrides))
        elif refused is not None and key.name in ("x", "delete"):
            self._override(refused.step, "drop")
        elif refused is not None and key.name == "!" and refused.can_force:
            self._override(refused.step, "force")
        else:
            self._top += SCROLL_KEYS.get(key.name, 0)

    def scroll_to(self, top: int) -> None:
        self._top = top

    def hints(self) -> Hints:
        if (refused := self._preview.refused) is None:
            return [("enter", _("confirm")), ("down", _("scroll")), ("escape", _("give up"))]
        force = [("!", _("force it"))] if refused.can_force else []
        return [("x", _("drop it")), *force, ("escape", _("give up"))]

    def view(self, width: int, height: int) -> View:
        rows = [*self.host.message_rows(width), *change_rows(self._preview, width)]
        steps = self._table.session.history.steps
        for step, override in self._overrides.items():
            text = _("Dropped too: {step} {command}") if override == "drop" else _("Forced: {step} {command}")
            rows[:0] = prose(text.format(step=step, command=line_of(steps[step - 1])), width, "dim")
        if self._preview.refused is not None:
            rows += flow((hint(*each) for each in self.hints()), width)
        titles = {Insert: _("Insert before command {number}?"), Drop: _("Drop command {number}?")}
        title = titles.get(type(self._correction), _("Correct command {number}?"))
        self._top = window(len(rows), height, self._top)
        return scrolled(rows, self._top, height, title.format(number=self._correction.step))
