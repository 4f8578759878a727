"""The `:` line, with completion, history, and the reading and the odds of what is typed so far."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import zip_longest
from typing import Any, Protocol

from tracker.errors import CommandError
from tracker.fight.session_commands import Correction
from tracker.fight.spelling import is_cyrillic, normalise, printable
from tracker.session.declarations import Foreseen, PostReader, as_plan
from tracker.text.grammar import Parsed, completions, parse, usage_of
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import translated
from tracker.text.narration.questions import kept_text
from tracker.text.narration.readback import read_back
from tracker.text.narration.steps import line_of
from tracker.text.render.spans import Span
from tracker.ui.actions import Action, Actions
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode, Spotlight
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.rows import Row, View, fit, flow, prose
from tracker.ui.router.text_entry import TextEntry
from tracker.ui.table.context import FormContext, TableContext
from tracker.ui.table.preview import preview_rows

_STEPS_RECALLED = 50
# More than a panel shows.
_MOST_FORESEEN = 30


class LineContext(TableContext, Protocol):
    typed_lines: list[tuple[int, str]]

    @property
    def actions(self) -> Actions: ...


class CommandLine(FightMode):
    def __init__(self, table: LineContext, context: FormContext, text: str = "") -> None:
        super().__init__(table.host)
        self._table = table
        self._context = context
        self._entry = TextEntry(text)
        self._recalled = -1
        # While Tab goes round: where the word starts, its completions, and which is in place.
        self._cycle: tuple[int, list[str], int] | None = None
        # The further lines of a paste, which Enter gives after this one.
        self._pasted: list[str] = []
        self._is_pasted = False
        # Whom the pasted line before these was planned for.
        self._speaker: int | None = None
        self._foreseen: tuple[tuple[str, ...], list[Foreseen]] = (), []

    @cached_property
    def _history(self) -> list[str]:
        """What was typed and what forms made, the latest first."""
        made = [(played.id - 1, line_of(played)) for played in self._context.steps[-_STEPS_RECALLED:]]
        typed = self._table.typed_lines
        lines = sorted([*(each for each in made if each[0] not in dict(typed)), *typed], key=lambda each: each[0])
        return list(dict.fromkeys(line for _number, line in reversed(lines)))

    def spotlight(self) -> Spotlight | None:
        if not self._context.purpose:
            return None
        return Spotlight(self._context.state, step=self._context.step)

    def _read(self, text: str) -> Parsed:
        state = self._context.state
        history = self._table.session.history
        if self._is_pasted:
            return PostReader(history, self._speaker).read(text, state)
        return parse(text, state, history)

    def _page_action(self) -> Action[Any] | None:
        typed = normalise(self._entry.text)
        return next(
            (each for each in self._table.actions if typed and typed in map(normalise, each.words.split(", "))), None
        )

    def _completions(self) -> tuple[int, list[str]]:
        text = self._entry.text
        start, found = completions(text, self._context.state, self._table.session.history)
        if " " in text.strip() or text.endswith(" "):
            return start, found
        names = (
            next(word for word in each.words.split(", ") if is_cyrillic(word) == (language() == "ru"))
            for each in self._table.actions
            if each.words
        )
        return 0, [*(found if not start else []), *(name for name in names if name.startswith(text.lower()))]

    def _complete(self, step: int, place: int | None = None) -> None:
        start, found, last = self._cycle or (*self._completions(), -1 if step > 0 else 0)
        if found:
            chosen = (last + step if place is None else place) % len(found)
            is_settled = len(found) == 1 or place is not None
            gap = " " if is_settled and found[chosen][-1] not in ":=" else ""
            self._entry.set(self._entry.text[:start] + found[chosen] + gap)
            self._cycle = None if is_settled else (start, found, chosen)

    def entry_for(self, key: Key | None = None) -> TextEntry | None:
        if key and key.name == "backspace" and not self._entry.text:
            return None
        return self._entry

    def typed(self) -> None:
        self._cycle = None

    def paste(self, text: str) -> bool:
        """Several lines stay several commands: joined, a note could be published as part of a speech."""
        lines = [printable(line.strip()) for line in text.splitlines() if line.strip()]
        if not self._context.purpose and (len(lines) > 1 or not self._entry.text):
            self._is_pasted = True
        if len(lines) > 1 and not self._context.purpose:
            self._entry.set(self._entry.text + lines[0])
            self._pasted[:0] = lines[1:]
            self._cycle = None
        return len(lines) > 1 and not self._context.purpose

    def press(self, key: Key) -> None:
        if key.name in ("tab", "shift+tab"):
            self._complete(1 if key.name == "tab" else -1)
            return
        self._cycle = None
        if key.name in ("escape", "backspace"):
            self.close()
        elif key.name == "enter":
            self._run(self._entry.text.strip())
        elif key.name in ("up", "down"):
            self._recalled = max(-1, min(len(self._history) - 1, self._recalled + (1 if key.name == "up" else -1)))
            self._entry.set(self._history[self._recalled] if self._recalled >= 0 else "")

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self._complete(1, link.place)

    def _run(self, line: str) -> None:
        if self._pasted:
            self._run_pasted([line, *self._pasted])
            return
        self.close()
        if line:
            self._table.typed_lines.append((len(self._table.session.entries), line))
        action = self._page_action()
        if action is not None:
            action.run(self._table)
        elif line:
            parsed = self._read(line)
            self._context.give(parsed.command, parsed.text or None)

    def _run_pasted(self, lines: list[str]) -> None:
        """It stops at a line that is refused, which is then there to be mended, with the rest behind it."""
        session = self._table.session
        reader = PostReader(session.history, self._speaker)
        known = len(session.agenda.plans)
        for place, line in enumerate(lines):
            try:
                if line and not line.startswith("#"):
                    parsed = reader.read(line, session.expected_state)
                    if isinstance(parsed.command, Correction):
                        raise CommandError("pasted", _("A correction is looked over first. Give it on its own."))
                    self._table.carry_out(partial(session.submit, parsed.command, self._table.ask, parsed.text))
            except CommandError as error:
                self._context = replace(self._context, state=session.expected_state)
                self._entry.set(line)
                self._pasted = lines[place + 1 :]
                self._speaker = reader.speaker
                self.host.open(self)
                self.host.say(translated(error), "bad")
                return
        self.close()
        kept = [kept_text(session.expected_state, plan) for plan in session.agenda.plans[known:]]
        if kept:
            said = [self.host.message.text] if self.host.message else []
            self.host.say("\n".join(dict.fromkeys([*said, *kept])), "warn")

    def _pasted_rows(self, width: int) -> list[Row]:
        """Each line, and under it whatever will keep it from being done now."""
        lines = (self._entry.text, *self._pasted)
        session = self._table.session
        if self._foreseen[0] != lines:
            reader = PostReader(session.history, self._speaker)
            self._foreseen = (
                lines,
                list(reader.foresee(lines[:_MOST_FORESEEN], self._context.state, session.heading.seed)),
            )
        rows = []
        for line, seen in zip_longest(lines, self._foreseen[1]):
            rows.append(Row(fit([Span(f": {line}")], width)))
            if seen and seen.planned_for:
                rows += prose(_("Kept as a plan until {name}'s turn.").format(name=seen.planned_for), width, "accent")
            elif seen and seen.refusal and (len(rows) > 1 or self.host.message is None):
                rows += prose(translated(seen.refusal), width, "warn")[:2]
        return rows

    def footer(self, width: int) -> Sequence[Span]:
        return [Span(":", "key"), self._entry.slot(width - 1)]

    def view(self, width: int, height: int) -> View:
        text = self._entry.text
        state = self._context.state
        _start, found, current = self._cycle or (*self._completions(), -1)
        rows: list[Row] = []
        if self._pasted:
            title = _("Pasted commands: {count}").format(count=1 + len(self._pasted))
            return View([*self.host.message_rows(width), *self._pasted_rows(width)], title, _("⏎ gives them all"))
        if self.host.message is not None:
            rows = self.host.message_rows(width)
        elif (action := self._page_action()) is not None:
            rows = prose(_(action.title), width)
        else:
            try:
                command = self._read(text).command
                rows = prose(read_back(command, state, self._table.session.history), width, "accent")[:2]
                if not self._context.purpose and as_plan(state, command):
                    rows += prose(_("To keep it for that turn, put “plan” before the name."), width, "dim")
                rows += preview_rows(state, command, width, height - 2 - len(rows), force_key="")
            except CommandError as error:
                # While a word can still be completed, it is not yet wrong.
                is_wrong = not found and (error.code != "malformed" or not usage_of(text))
                rows = prose(translated(error), width, "warn") if is_wrong else []
            if len(rows) < 2 and (usage := usage_of(text)):
                rows += prose(usage, width, "dim")
        chips = flow(
            (
                [Span(word, "chosen" if place == current else "plain", ToItem(place))]
                for place, word in enumerate(found[:80])
            ),
            width,
        )
        return View(
            [*rows, *([Row()] if rows and len(rows) + len(chips) < height else []), *chips],
            self._context.purpose or _("Command"),
            _("Tab completes · ↑ history"),
        )
