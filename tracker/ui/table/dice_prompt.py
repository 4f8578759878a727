"""Asking the table for its dice, one roll at a time. Nothing changes until the last is in."""

from typing import TYPE_CHECKING

from tracker.dice import Called
from tracker.errors import CommandError
from tracker.fight.facts import apply_facts
from tracker.session import Waiting
from tracker.text.describe import terms_text
from tracker.text.grammar import parse_dice
from tracker.text.i18n import _
from tracker.text.labels import signed
from tracker.text.narration import scenes_of, tell
from tracker.text.narration.deeds import roll_label
from tracker.text.spans import Span
from tracker.text.translation import translated
from tracker.ui.kit.editor import Editor
from tracker.ui.kit.keys import Key
from tracker.ui.kit.page import Hints, Mode
from tracker.ui.kit.rows import Row, View, paragraph_rows, prose

if TYPE_CHECKING:
    from tracker.ui.table.page import Table


class DicePrompt(Mode):
    def __init__(self, table: "Table", line: str, waiting: Waiting) -> None:
        super().__init__(table)
        self._table, self._line, self._waiting = table, line, waiting
        self._answers: list[Called | None] = []
        self._editor = Editor()

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        elif key.name in ("enter", "tab"):
            self._answer(asks_on=key.name == "enter")
        elif key.name == "backspace" and not self._editor.text:
            if self._answers:
                self._try(self._answers[:-1])
        else:
            self._editor.press(key)

    def _answer(self, asks_on: bool) -> None:
        try:
            self._try([*self._answers, *(parse_dice(self._editor.text) or [None])], asks_on)
        except CommandError as error:
            self.page.say(translated(error), "bad")
        self._editor.set("")

    def _try(self, answers: list[Called | None], asks_on: bool = True) -> None:
        waiting = self._table.try_line(self._line, answers, asks_on)
        if waiting is None:
            self.close()
        else:
            self._answers, self._waiting = answers, waiting

    def hints(self) -> Hints:
        return [
            ("enter", _("take it") if self._editor.text else _("the tracker rolls")),
            ("tab", _("all the rest")),
            *([("backspace", _("previous die"))] if self._answers else []),
            ("escape", _("cancel")),
        ]

    def view(self, width: int, height: int) -> View:
        request, before, facts = self._waiting.request, self._waiting.before, self._waiting.facts
        state, modifier = apply_facts(before, facts), sum(request.terms.values())
        name = "" if request.who is None else state[request.who].name
        question = f"{name}, {roll_label(request.kind, request.how)}: d{request.sides}"
        if modifier:
            question += f"\u00a0{signed(modifier)}"
        if request.needs is not None:
            question += ", " + _("needs\u00a0{number}").format(number=request.needs)
        rows = prose(question, width, "accent")
        rows.append(Row([Span("› ", "accent"), *self._editor.spans(width - 2)]))
        if (message := self.page.message) is not None:
            rows += prose(message.text, width, message.tone)
        else:
            terms = [terms_text(state.scenario, request.terms)] if request.terms else []
            rows += prose("\n".join([*terms, _("A face, =total, or several at once")]), width, "dim")
        room = max(0, height - len(rows))
        so_far = paragraph_rows(tell(scenes_of(before, facts)), width)[-room:] if room else []
        # The question keeps its place at the top however much has been rolled.
        return View([*rows, *([Row()] if len(so_far) < room else []), *so_far], _("Dice"))
