"""The `:` line, with completion, history, and the reading and the odds of what is typed so far."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import zip_longest
from typing import Any, NamedTuple, Protocol

from tracker.errors import CommandError
from tracker.fight.session_commands import Answer, Correction, First
from tracker.fight.spelling import is_cyrillic, normalise, printable
from tracker.session.declarations import LinePreview, PostReader, as_plan, is_script
from tracker.text.grammar import VERB_WORDS, Parsed, completions, parse, usage_of
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import translated
from tracker.text.narration.questions import kept_as_plan_text
from tracker.text.narration.readback import read_back
from tracker.text.narration.steps import line_of
from tracker.text.render.spans import Span, Tone
from tracker.ui.actions import Action, Actions
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode, Spotlight
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import ModeHost
from tracker.ui.router.rows import Row, View, fit, flow, prose
from tracker.ui.router.text_entry import TextEntry
from tracker.ui.table.context import FormContext, TableContext
from tracker.ui.table.preview import preview_rows

_STEPS_RECALLED = 50
# How many pasted lines are tried ahead. It is more than a panel shows.
_MOST_FORESEEN = 30
_MOST_COMPLETIONS = 80
_DEED_VERBS = ("attack", "throw", "cast", "move", "reload", "cover", "ready", "give", "use", "answer")


class CommandLineHost(ModeHost, Protocol):
    """What the command line needs from its page."""

    # Each line has the number of entries that the fight had when it was typed.
    typed_lines: list[tuple[int, str]]

    @property
    def runner(self) -> TableContext: ...

    @property
    def actions(self) -> Actions: ...

    def read_post(self, text: str) -> None:
        """Show the deeds in a player's text, to be confirmed."""

    def read_refused(self, line: str) -> None:
        """Do the same with a line that the grammar has refused, if it has a deed."""


class _Completions(NamedTuple):
    """The words that could finish the line."""

    # Where in the line the word begins.
    start: int
    words: list[str]
    # The word that Tab has put in place.
    current: int | None = None


def _local_name(action: Action[Any]) -> str:
    """Return the first name of an action that is in the present language."""
    is_russian = language() == "ru"
    return next(word for word in action.words.split(", ") if is_cyrillic(word) == is_russian)


class CommandLine(FightMode):
    """Takes a typed command, the name of one of the page's actions, or several pasted commands."""

    def __init__(self, host: CommandLineHost, context: FormContext, text: str = "") -> None:
        super().__init__(host)
        self._page = host
        self._runner = host.runner
        self._session = host.runner.session
        self._context = context
        self._entry = TextEntry(text)
        # The place in the history that the arrows have reached, or -1 for a new line.
        self._history_place = -1
        # Kept while Tab goes round them.
        self._cycle: _Completions | None = None
        # Whether the text came from a paste, and so is read as a forum post.
        self._is_pasted = False
        # The further lines of a paste, which Enter gives after this one.
        self._further_lines: list[str] = []
        # Whom the pasted line before these was planned for.
        self._speaker: int | None = None
        # What would come of each pasted line, and the lines for which that was worked out.
        self._foreseen: list[LinePreview] = []
        self._foreseen_lines: tuple[str, ...] = ()

    @cached_property
    def _history(self) -> list[str]:
        """The lines that were typed and those that forms made, with the latest first."""
        typed = self._page.typed_lines
        typed_numbers = {number for number, _line in typed}
        recent = self._context.steps[-_STEPS_RECALLED:]
        from_forms = [(played.id - 1, line_of(played)) for played in recent if played.id - 1 not in typed_numbers]
        in_order = sorted(from_forms + typed, key=lambda numbered: numbered[0])
        return list(dict.fromkeys(line for _number, line in reversed(in_order)))

    def spotlight(self) -> Spotlight | None:
        if not self._context.purpose:
            return None
        return Spotlight(self._context.state, step=self._context.step)

    def _parse(self, text: str) -> Parsed:
        if self._is_pasted:
            return PostReader(self._session.history, self._speaker).read(text, self._context.state)
        return parse(text, self._context.state, self._session.history)

    def _named_action(self) -> Action[Any] | None:
        """Find the action of the page whose name is the whole line."""
        typed = normalise(self._entry.text)
        if not typed:
            return None
        for action in self._page.actions:
            if typed in map(normalise, action.words.split(", ")):
                return action
        return None

    def _completions(self) -> _Completions:
        if self._cycle is not None:
            return self._cycle
        text = self._entry.text
        start, words = completions(text, self._context.state, self._session.history)
        if " " in text.strip() or text.endswith(" "):
            return _Completions(start, words)
        # The first word may also be the name of an action.
        verbs = words if start == 0 else []
        names = [_local_name(action) for action in self._page.actions if action.words]
        return _Completions(0, verbs + [name for name in names if name.startswith(text.lower())])

    def _cycle_completions(self, step: int) -> None:
        """Put in the next word, or with a step of -1, the one before."""
        found = self._completions()
        if not found.words:
            return
        if found.current is not None:
            place = found.current + step
        else:
            place = 0 if step > 0 else -1
        self._complete(found, place, is_final=len(found.words) == 1)

    def _complete(self, found: _Completions, place: int, is_final: bool) -> None:
        place %= len(found.words)
        word = found.words[place]
        if is_final and word[-1] not in ":=":
            word += " "
        self._entry.set(self._entry.text[: found.start] + word)
        self._cycle = None if is_final else found._replace(current=place)

    def _recall(self, step: int) -> None:
        """Move through the history. A positive step goes back in time."""
        self._history_place = max(-1, min(len(self._history) - 1, self._history_place + step))
        if self._history_place < 0:
            self._entry.set("")
        else:
            self._entry.set(self._history[self._history_place])

    def entry_for(self, key: Key | None = None) -> TextEntry | None:
        if key and key.name == "backspace" and not self._entry.text:
            return None
        return self._entry

    def typed(self) -> None:
        self._cycle = None

    def paste(self, text: str) -> bool:
        """Keep several lines as several commands: joined, a note could be published as part of a speech."""
        if self._context.purpose:
            return False
        lines = [printable(line.strip()) for line in text.splitlines() if line.strip()]
        if not self._entry.text and not is_script(lines[:_MOST_FORESEEN], self._context.state, self._session.history):
            self.close()
            self._page.read_post(text)
            return True
        return self.take_commands(lines)

    def take_commands(self, lines: list[str]) -> bool:
        """Take pasted lines as the GM's commands. Return False for a single line, which the entry takes."""
        if len(lines) > 1 or not self._entry.text:
            self._is_pasted = True
        if len(lines) <= 1:
            return False
        self._entry.set(self._entry.text + lines[0])
        self._further_lines = lines[1:] + self._further_lines
        self._cycle = None
        return True

    def press(self, key: Key) -> None:
        if key.name in ("tab", "shift+tab"):
            self._cycle_completions(1 if key.name == "tab" else -1)
            return
        self._cycle = None
        if key.name in ("escape", "backspace"):
            self.close()
        elif key.name == "enter" and self._further_lines:
            self._run_pasted([self._entry.text.strip(), *self._further_lines])
        elif key.name == "enter":
            self._run(self._entry.text.strip())
        elif key.name == "up":
            self._recall(1)
        elif key.name == "down":
            self._recall(-1)

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            found = self._completions()
            if found.words:
                self._complete(found, link.place, is_final=True)

    def _run(self, line: str) -> None:
        self.close()
        if line:
            self._page.typed_lines.append((len(self._session.entries), line))
        action = self._named_action()
        if action is not None:
            action.run(self._page)
        elif line:
            try:
                parsed = self._parse(line)
            except CommandError:
                # A slip in one of the GM's own commands is nobody's deed.
                verb = VERB_WORDS.get(line.split()[0])
                if not self._context.purpose and verb in (None, *_DEED_VERBS):
                    self._page.read_refused(line)
                raise
            self._context.give(parsed.command, parsed.text or None)

    def _run_pasted(self, lines: list[str]) -> None:
        """Give the lines in turn. One that is refused stays in the entry to be mended, with the rest behind it."""
        session = self._session
        reader = PostReader(session.history, self._speaker)
        old_plan_count = len(session.agenda.plans)
        for place, line in enumerate(lines):
            if not line or line.startswith("#"):
                continue
            try:
                self._give_pasted(reader.read(line, session.expected_state))
            except CommandError as error:
                self._context = replace(self._context, state=session.expected_state)
                self._entry.set(line)
                self._further_lines = lines[place + 1 :]
                self._speaker = reader.speaker
                self.host.open(self)
                self.host.say(translated(error), "bad")
                return
        self.close()
        notes = [kept_as_plan_text(session.expected_state, plan) for plan in session.agenda.plans[old_plan_count:]]
        if notes:
            if self.host.message:
                notes.insert(0, self.host.message.text)
            self.host.say("\n".join(dict.fromkeys(notes)), "warn")

    def _give_pasted(self, parsed: Parsed) -> None:
        if isinstance(parsed.command, Correction):
            raise CommandError("pasted", _("A correction is looked over first. Give it on its own."))
        self._runner.carry_out(partial(self._session.submit, parsed.command, self._runner.asking.ask, parsed.text))

    def _pasted_rows(self, width: int) -> list[Row]:
        """Show each pasted line, and under it whatever will keep it from being done now."""
        lines = (self._entry.text, *self._further_lines)
        if self._foreseen_lines != lines:
            reader = PostReader(self._session.history, self._speaker)
            seed = self._session.heading.seed
            self._foreseen = list(reader.preview_lines(lines[:_MOST_FORESEEN], self._context.state, seed))
            self._foreseen_lines = lines
        rows: list[Row] = []
        for line, foreseen in zip_longest(lines, self._foreseen):
            # The page's message already gives the first line's refusal.
            is_explained = not rows and self.host.message is not None
            rows.append(Row(fit([Span(f": {line}")], width)))
            if foreseen and foreseen.planned_for:
                text = _("Kept as a plan until {name}'s turn.").format(name=foreseen.planned_for)
                rows += prose(text, width, "accent")
            elif foreseen and foreseen.refusal and not is_explained:
                rows += prose(translated(foreseen.refusal), width, "warn")[:2]
        return rows

    def _reading_rows(self, width: int, height: int) -> list[Row]:
        """Show how the line is understood, and its odds. Raises CommandError."""
        state = self._context.state
        command = self._parse(self._entry.text).command
        if isinstance(command, First):
            state = self._session.state
        rows = prose(read_back(command, state, self._session.history), width, "accent")
        if not isinstance(command, Answer):
            # The odds need the room.
            rows = rows[:2]
        if not self._context.purpose and as_plan(state, command):
            rows += prose(_("To keep it for that turn, put “plan” before the name."), width, "dim")
        return rows + preview_rows(state, command, width, height - 2 - len(rows), force_key="")

    def _feedback_rows(self, width: int, height: int, can_complete: bool) -> list[Row]:
        """Show what Enter would do with the line, or what is wrong with it."""
        if self.host.message is not None:
            return self.host.message_rows(width)
        action = self._named_action()
        if action is not None:
            return prose(_(action.title), width)
        text = self._entry.text
        rows: list[Row] = []
        try:
            rows = self._reading_rows(width, height)
        except CommandError as error:
            # While a word can still be completed, it is not yet wrong.
            if not can_complete and (error.code != "malformed" or not usage_of(text)):
                rows = prose(translated(error), width, "warn")
        if len(rows) < 2:
            usage = usage_of(text)
            if usage:
                rows += prose(usage, width, "dim")
        return rows

    def footer(self, width: int) -> Sequence[Span]:
        return [Span(":", "key"), self._entry.slot(width - 1)]

    def view(self, width: int, height: int) -> View:
        if self._further_lines:
            title = _("Pasted commands: {count}").format(count=1 + len(self._further_lines))
            return View([*self.host.message_rows(width), *self._pasted_rows(width)], title, _("⏎ gives them all"))
        found = self._completions()
        rows = self._feedback_rows(width, height, can_complete=bool(found.words))
        chips = []
        for place, word in enumerate(found.words[:_MOST_COMPLETIONS]):
            tone: Tone = "chosen" if place == found.current else "plain"
            chips.append([Span(word, tone, ToItem(place))])
        word_rows = flow(chips, width)
        if rows and len(rows) + len(word_rows) < height:
            rows.append(Row())
        return View(rows + word_rows, self._context.purpose or _("Command"), _("Tab completes · ↑ history"))
