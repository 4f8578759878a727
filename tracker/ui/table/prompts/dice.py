"""Asking the table for a die. The question is the session's: this only shows it and hands on the answer."""

from tracker.errors import CommandError
from tracker.fight.agenda import Question
from tracker.fight.facts import apply_facts, scenes_of
from tracker.fight.session_commands import Answer
from tracker.text.describe.combatants import terms_text
from tracker.text.grammar import parse_dice
from tracker.text.language.i18n import _
from tracker.text.narration import tell
from tracker.text.narration.questions import command_text, known_texts, ordinal_text, question_text
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import Spotlight
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, paragraph_rows, prose
from tracker.ui.router.text_entry import TextEntry
from tracker.ui.table.context import TableContext
from tracker.ui.table.prompts.base import Prompt

_PASS_OR_FAIL = ("check", "defence", "fear", "hold", "resist", "toughness")


class DicePrompt(Prompt):
    def __init__(self, table: TableContext, place: int) -> None:
        super().__init__(table, place)
        self._entry = TextEntry()
        self._before, self._facts = (table.session.state, []) if place else table.session.so_far()
        self._state = apply_facts(self._before, self._facts)

    def spotlight(self) -> Spotlight:
        return Spotlight(self._before, self.question.who)

    @property
    def _has_words(self) -> bool:
        return any(map(str.isalpha, self._entry.text))

    def is_way_out(self, key: Key) -> bool:
        """Not in the middle of a line: its colon is a colon, and its letters are letters on any layout."""
        return super().is_way_out(key) and not (key.text and self._has_words)

    def entry_for(self, key: Key | None = None) -> TextEntry | None:
        is_mine = key and (self.is_way_out(key) or (key.name == "backspace" and not self._entry.text))
        return None if is_mine else self._entry

    def press(self, key: Key) -> None:
        if key.name in ("enter", "tab"):
            typed = self._entry.text
            self._entry.set("")
            try:
                dice = parse_dice(typed)
            except CommandError:
                if not self._take_line(typed):
                    raise
            else:
                self.answer(Answer(dice=tuple(dice) or (None,), rest=key.name == "tab"))
        else:
            super().press(key)

    def _take_line(self, text: str) -> bool:
        """An answer is given at once. Any other command, or a line with a speaker, goes to the command line first."""
        try:
            command = self.table.session.read(text).command
        except CommandError:
            if ":" not in text:
                return False
            command = None
        self.table.type_command(text)
        if isinstance(command, Answer):
            self.table.press(Key("enter"))
        return True

    def hints(self) -> Hints:
        return [
            ("enter", _("take it") if self._entry.text.strip(" ?") else _("the tracker rolls")),
            ("tab", _("all the rest")),
            *super().hints(),
            *([("backspace", _("previous die"))] if self.can_go_back else []),
        ]

    def view(self, width: int, height: int) -> View:
        question = self.question
        rows = [
            *prose(question_text(question, self._state.scenario), width, "accent"),
            Row([Span("› ", "accent"), self._entry.slot(width - 2)]),
        ]
        terms = [terms_text(self._state.scenario, question.terms)] if question.terms else []
        advice = _("A face, =total, or several at once")
        if "?" in self._entry.text:
            advice = _("? leaves a die to the tracker. ⏎ goes on")
        help_text = "\n".join([*terms, advice])
        rows += self.host.message_rows(width) or prose(help_text, width, "dim")
        room = max(0, height - len(rows))
        story = paragraph_rows(tell(scenes_of(self._before, self._facts)), width)
        if not story:
            story = prose(" · ".join([command_text(self.pending), *known_texts(self._state, self.pending)]), width)
        so_far = story[-room:] if room else []
        title = " · ".join(filter(None, [_("Dice"), ordinal_text(self._before, self.pending)]))
        # The question keeps its place at the top however much has been rolled.
        return View([*rows, *([Row()] if len(so_far) < room else []), *so_far], title, self.subtitle)


def cannot_fail(question: Question | None) -> bool:
    """Nobody is kept waiting for such a die: only its success counts, and a 1 would do."""
    if question is None or question.needs is None or question.kind not in _PASS_OR_FAIL:
        return False
    return 1 + sum(question.terms.values()) >= question.needs
