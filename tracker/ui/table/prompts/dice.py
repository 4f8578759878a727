"""Asking the table for a die. The question is the session's: this only shows it and hands on the answer."""

import re
from contextlib import suppress

from tracker.dice import Given
from tracker.errors import CommandError
from tracker.fight.facts import Fact, apply_facts, facts_with_states
from tracker.fight.facts.deeds import Rolled
from tracker.fight.session_commands import Answer
from tracker.session.attempt import Attempt, Waiting
from tracker.session.questions import try_command
from tracker.text.describe.combatants import terms_text
from tracker.text.grammar import parse_dice
from tracker.text.language.i18n import _
from tracker.text.narration import tell
from tracker.text.narration.questions import (
    answers_so_far,
    called_text,
    command_text,
    name_or_unknown,
    ordinal_text,
    question_text,
)
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import Spotlight
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, paragraph_rows, prose
from tracker.ui.router.text_entry import TextEntry
from tracker.ui.table.prompts.base import Prompt, PromptHost

# The key that ends a turn, on either layout, pressed before the GM saw the prompt. In a word it is only a letter.
_STRAY_KEYS = re.compile(r"^ *[nт][nт ]*(?=[\d=?]|$)")
# How many dice ahead to look for someone else's d20.
_DICE_AHEAD = 10


class DicePrompt(Prompt):
    """Asks for a die, and shows below the question what its command has done so far."""

    def __init__(self, host: PromptHost, place: int) -> None:
        super().__init__(host, place)
        self._entry = TextEntry()
        # Only the first command of the queue has begun.
        self._before = self.session.state
        self._facts: list[Fact] = []
        if place == 0:
            self._before, self._facts = self.session.so_far()
        self._state = apply_facts(self._before, self._facts)
        self.sets_initiative = self.question.kind == "initiative"

    def spotlight(self) -> Spotlight:
        if self.sets_initiative:
            # The order shows what has been rolled so far.
            return Spotlight(self._state, self.question.who)
        return Spotlight(self._before, self.question.who)

    @property
    def _typed(self) -> str:
        return _STRAY_KEYS.sub("", self._entry.text)

    def is_put_aside_by(self, key: Key) -> bool:
        # In the middle of a line of words, a colon is a colon, and letters are letters on any layout.
        if key.text and any(map(str.isalpha, self._typed)):
            return False
        return super().is_put_aside_by(key)

    def entry_for(self, key: Key | None = None) -> TextEntry | None:
        if key is None:
            return self._entry
        goes_back = key.name == "backspace" and not self._entry.text
        if goes_back or self.is_put_aside_by(key):
            return None
        return self._entry

    def press(self, key: Key) -> None:
        if key.name in ("enter", "tab"):
            self._take_entry(rolls_the_rest=key.name == "tab")
        else:
            super().press(key)

    def _take_entry(self, rolls_the_rest: bool) -> None:
        typed = self._typed
        is_only_stray = not typed and bool(self._entry.text)
        self._entry.set("")
        if is_only_stray and not rolls_the_rest:
            self.remind()
            return
        try:
            dice = parse_dice(typed)
        except CommandError:
            if not self._pass_to_command_line(typed):
                raise
            return
        warning = self._small_die_warning(dice)
        if warning:
            self._entry.set(typed)
            self.host.say(warning, "bad")
        else:
            # An empty entry leaves the die to the tracker.
            self.answer(Answer(dice=tuple(dice) or (None,), rest=rolls_the_rest))

    def _small_die_warning(self, dice: Given) -> str | None:
        """Say so if a number would go to a smaller die that comes before someone else's d20, such as a panic's d3."""
        if self.place > 0:
            # These dice are all for one roller.
            return None
        for count in range(1, len(dice)):
            attempt = Attempt(self.session.heading.seed, self.pending, [*dice[:count], *[None] * _DICE_AHEAD])
            with suppress(Waiting):
                try_command(self.session.history, self.session.state, attempt)
            coming = [answer.die for answer in attempt.answered[len(self.pending.answered) + count :]]
            if not coming:
                break
            die = coming[0]
            is_between = die.sides != 20 and any(later.sides == 20 and later.who != die.who for later in coming)
            if is_between and dice[count] is not None:
                text = _("{name} rolls a d{sides} before the next d20. Give only {dice} now, and the rest afterwards.")
                first_dice = " ".join(map(called_text, dice[:count]))
                return text.format(name=name_or_unknown(self._state, die.who), sides=die.sides, dice=first_dice)
        return None

    def _pass_to_command_line(self, text: str) -> bool:
        """Move a command, or a line with a speaker, to the command line. Return False if the text is neither.

        An answer is given at once. Anything else waits there for Enter.
        """
        try:
            command = self.session.read(text).command
        except CommandError:
            if ":" not in text:
                return False
            command = None
        self.page.type_command(text)
        if isinstance(command, Answer):
            self.page.press(Key("enter"))
        return True

    def hints(self) -> Hints:
        enter = _("take it") if self._entry.text.strip(" ?") else _("the tracker rolls")
        hints = [("enter", enter), ("tab", _("all the rest")), *super().hints()]
        if self.can_go_back:
            hints.append(("backspace", _("previous die")))
        return hints

    def _help_rows(self, width: int) -> list[Row]:
        lines = []
        if self.question.terms:
            lines.append(terms_text(self._state.scenario, self.question.terms))
        if "?" in self._entry.text:
            lines.append(_("? leaves a die to the tracker. ⏎ goes on"))
        else:
            lines.append(_("A face, =total, or several at once"))
        return prose("\n".join(lines), width, "dim")

    def _story_rows(self, width: int) -> list[Row]:
        """Tell what the command has done so far, or name it if it has done nothing."""
        rows = paragraph_rows(tell(facts_with_states(self._before, self._facts)), width)
        if rows:
            return rows + self._early_dice_rows(width)
        return prose(" · ".join([command_text(self.pending), *answers_so_far(self._state, self.pending)]), width)

    def _early_dice_rows(self, width: int) -> list[Row]:
        """Acknowledge the dice of those whose rolls the command has not reached yet."""
        rolled = {fact.who for fact in self._facts if isinstance(fact, Rolled)}
        early = [
            f"{name_or_unknown(self._state, answer.die.who)} {answer.die.face}"
            for answer in self.pending.answered
            if answer.die.who not in rolled
        ]
        if not early:
            return []
        return prose(_("Already given: {dice}").format(dice=", ".join(early)), width, "dim")

    def view(self, width: int, height: int) -> View:
        rows = [
            *prose(question_text(self.question, self._state.scenario), width, "accent"),
            Row([Span("› ", "accent"), self._entry.slot(width - 2)]),
        ]
        rows += self.host.message_rows(width) or self._help_rows(width)
        # The question keeps its place at the top however much has been rolled.
        room = height - len(rows)
        if room > 0:
            story = self._story_rows(width)[-room:]
            if len(story) < room:
                rows.append(Row())
            rows += story
        title = _("Dice")
        ordinal = ordinal_text(self._before, self.pending)
        if ordinal:
            title += f" · {ordinal}"
        return View(rows, title, self.subtitle)
