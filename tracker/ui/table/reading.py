"""A player's text at the table: each deed beside its words, to be confirmed, changed or left out."""

import dataclasses
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from tracker.dice import NONE_GIVEN, Called
from tracker.errors import CommandError
from tracker.fight.commands import Command, Next
from tracker.fight.session_commands import Answer, Plan
from tracker.fight.spelling import printable
from tracker.rules.decide import refusal_of
from tracker.session.players.written import WrittenTurn, nickname_for
from tracker.text.grammar import VERB_WORDS, verb_and_details
from tracker.text.language.i18n import _
from tracker.text.language.labels import label
from tracker.text.language.translation import translated
from tracker.text.reader.readings import ReadDeed
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.router.links import PressKey
from tracker.ui.router.mode import Hints, Mode, ModeHost
from tracker.ui.router.rows import Row, View, hint, prose, scrolled, truncate_rows, window, wrap
from tracker.ui.table.context import FormContext, TableContext
from tracker.ui.table.forms.by_command import FORMS

_DIGITS = "123456789"


class _Guard(Protocol):
    """Holds back a command that a phone's move has outdated."""

    def may_give(self, command: Command) -> bool: ...


class ReadingHost(ModeHost, Protocol):
    """What the readings need from their page."""

    @property
    def runner(self) -> TableContext: ...

    @property
    def race_guard(self) -> _Guard: ...

    def context(self) -> FormContext: ...

    def type_command(self, text: str = "") -> None: ...


def play(host: ReadingHost, commands: Sequence[Command], on_played: Callable[[], None] | None = None) -> None:
    """Give confirmed readings, for one undo."""
    runner = host.runner
    if commands and not host.race_guard.may_give(commands[0]):
        return
    runner.carry_out(partial(runner.session.submit_all, commands, runner.asking.ask))
    if on_played:
        on_played()


def open_reading(host: ReadingHost, text: str) -> None:
    """Read a paste. In a non-player's turn it is taken to be the next player's."""
    session = host.runner.session
    state = session.expected_state
    order = state.order or tuple(combatant.id for combatant in state.everyone())
    start = order.index(state.active) if state.active in order else 0
    coming = (state[who] for who in (*order[start:], *order[:start]))
    player = next((other.id for other in coming if other.standing and state.belongs_to_player(other)), None)
    host.open(ReadingList(host, WrittenTurn(session, text, fallback=player)))


def open_typed(host: ReadingHost, line: str) -> None:
    """Read a line that the grammar has refused. With no deed in it, the refusal is all there is to say."""
    with suppress(CommandError):
        turn = WrittenTurn(host.runner.session, line)
        # After a command's own word, an unknown name is the GM's slip, and a guess would not help.
        is_slip = VERB_WORDS.get(line.split()[0]) and any(deed.readings[0].is_guess for deed in turn.deeds)
        if turn.deeds and not is_slip:
            host.open(ReadingList(host, turn))


def _form_command(deed: ReadDeed) -> Command:
    return deed.command or deed.readings[0].command


def _defence_text(answer: Answer, deed: ReadDeed) -> str:
    """Word a defence, or one for each attack of a volley: “1) dodge 17 · 2) no defence · damage 14”."""

    def faces(dice: Sequence[Called | None]) -> str:
        return verb_and_details(Answer(dice=tuple(dice)), deed.state)[1]

    dice = list(answer.dice)
    kinds = answer.kinds or (None,) * len(dice)
    defences = [defence for defence in (answer.defence, *answer.later_defences) if defence]
    counts = [kinds.count(None), *answer.later_dice]
    is_volley = answer.later_defences or answer.rest_defence
    parts = []
    for place, defence in enumerate(defences):
        count = counts[place] if place < len(counts) else 0
        number = f"{place + 1})" if is_volley else ""
        using = f"({label(defence.using)})" if defence.using else ""
        parts.append(" ".join(filter(None, (number, label(defence.kind), using, faces(dice[:count])))))
        del dice[:count]
    if answer.rest_defence:
        parts.append(_("the rest: {defence}").format(defence=label(answer.rest_defence.kind)))
    if dice:
        parts.append(verb_and_details(Answer(dice=tuple(dice), kinds=kinds[-len(dice) :]), deed.state)[1])
    if answer.rest:
        parts.append(_("the tracker rolls the other dice"))
    return f"{deed.state[deed.actor].name}: {' · '.join(parts)}"


class ReadingList(Mode):
    """Shows the readings. The other readings of all the deeds are numbered in one run, so one digit picks any."""

    is_large = True

    def __init__(self, host: ReadingHost, turn: WrittenTurn, on_played: Callable[[], None] | None = None) -> None:
        super().__init__(host)
        self._page = host
        self._turn = turn
        self._on_played = on_played
        self._focus = 0
        self._remembers = False

    def _others(self) -> dict[str, tuple[ReadDeed, Command]]:
        others = [
            (deed, reading.command)
            for deed in (*self._turn.deeds, *self._turn.passed_over)
            for reading in deed.readings
            if reading.command != deed.command
        ]
        return dict(zip(_DIGITS, others, strict=False))

    def _nickname(self) -> tuple[str, str, Command] | None:
        """Return a word that the GM's choice has explained, whose name it is, and the command that remembers it."""
        for deed in self._turn.deeds:
            found = nickname_for(deed)
            if found and deed.unknown_word:
                return deed.unknown_word, *found
        return None

    def paste(self, text: str) -> bool:
        open_reading(self._page, text)
        return True

    def press(self, key: Key) -> None:
        deeds = self._turn.deeds
        others = self._others()
        if key.name == "escape" or (key.name == "enter" and not deeds):
            self.close()
        elif key.name == ":":
            self._as_commands()
        elif key.name == "tab":
            self._next_author()
        elif key.name in others:
            self._turn.choose(*others[key.name])
        elif not deeds:
            return
        elif key.name in ("enter", "n"):
            self._play(ends_turn=key.name == "n")
        elif key.name in ("up", "down"):
            self._focus = (self._focus + (1 if key.name == "down" else -1)) % len(deeds)
        elif key.name in ("x", "delete"):
            self._turn.choose(deeds[self._focus], None)
        elif key.name == "e":
            self._edit(deeds[self._focus])
        elif key.name == "r":
            self._remembers = not self._remembers
        self._focus = max(0, min(self._focus, len(self._turn.deeds) - 1))

    def _leaves_turn_open(self) -> bool:
        commands = [deed.command for deed in self._turn.deeds]
        has_deed = any(not isinstance(command, Answer) for command in commands)
        return has_deed and not any(isinstance(command, Next) for command in commands)

    def _play(self, ends_turn: bool) -> None:
        commands = self._turn.commands
        nickname = self._nickname()
        if nickname and self._remembers:
            commands.insert(0, nickname[2])
        if ends_turn and self._leaves_turn_open():
            author = self._turn.author
            is_own_turn = self._page.runner.session.expected_state.active == author
            commands.append(Next() if is_own_turn else Plan(author, Next()))
        play(self._page, commands, self._on_played)

    def _as_commands(self) -> None:
        """Hand the text to the command line, as the GM's own commands."""
        from tracker.ui.table.command_line import CommandLine

        lines = [printable(line.strip()) for line in self._turn.text.splitlines() if line.strip()]
        self._page.type_command(lines[0] if len(lines) == 1 else "")
        if len(lines) > 1 and isinstance(self.host.mode, CommandLine):
            self.host.mode.take_commands(lines)

    def _next_author(self) -> None:
        state = self._page.runner.session.expected_state
        players = [other.id for other in state.everyone() if other.sheet.player] or [self._turn.author]
        self._turn.set_author(next((who for who in players if who > self._turn.author), players[0]))

    def _edit(self, deed: ReadDeed) -> None:
        command = _form_command(deed)
        if type(command) not in FORMS:
            self.host.say(_("That deed has no form."), "warn")
            return

        def give(command: Command, line: str | None = None) -> None:
            self._turn.choose(deed, command)
            self.host.open(self)

        context = dataclasses.replace(self._page.context(), state=deed.state, give=give, selected=deed.actor)
        form = FORMS[type(command)](context, replace(command, given=NONE_GIVEN))
        form.parent = self
        self.host.open(form)

    def hints(self) -> Hints:
        if not self._turn.deeds:
            return [("escape", _("cancel")), ("tab", _("author")), (":", _("as commands"))]
        hints = [("enter", _("do it"))]
        if self._leaves_turn_open():
            hints.append(("n", _("do it and end the turn")))
        if type(_form_command(self._turn.deeds[self._focus])) in FORMS:
            hints.append(("e", _("form")))
        return [*hints, ("x", _("leave out")), ("tab", _("author"))]

    def _timing_rows(self, width: int) -> list[Row]:
        """Say what will keep the deeds from being done at once."""
        state = self._page.runner.session.expected_state
        rows: list[Row] = []
        if self._turn.leaves_unanswered:
            text = _("An answer is awaited from {name}, and this text has none.")
            rows += prose(text.format(name=state[self._turn.author].noun), width, "warn")
        left_open = self._turn.attacks_left_open()
        if left_open:
            text = _("Attacks that this text leaves unanswered: {count}.")
            rows += prose(text.format(count=left_open), width, "warn")
        for who in dict.fromkeys(command.who for command in self._turn.commands if isinstance(command, Plan)):
            rows += prose(_("Kept as a plan until {name}'s turn.").format(name=state[who].noun), width, "warn")
        return rows

    def _shown(self, deed: ReadDeed, command: Command) -> str:
        if isinstance(command, Answer) and (command.defence or command.rest) and command.reacts is None:
            return _defence_text(command, deed)
        return self._turn.shown(deed, command)

    def _deed_rows(self, deed: ReadDeed, width: int, is_focused: bool) -> list[Row]:
        words = wrap([Span("> " if is_focused else "  ", "key"), Span(deed.text, "dim")], width, hang=2)
        rows = truncate_rows(words, 2, width)
        if deed.command is None:
            is_passed_over = any(deed is other for other in self._turn.passed_over)
            rows += prose(_("passed over") if is_passed_over else _("left out"), width, "warn", indent=4)
        else:
            spans = [Span(self._shown(deed, deed.command), "accent")]
            reading = next((reading for reading in deed.readings if reading.command == deed.command), None)
            if reading and reading.is_guess:
                spans.append(Span(f"  {_('a guess')}", "warn"))
            if reading and reading.reason:
                spans.append(Span(f"  ←\u00a0{', '.join(reading.reason)}", "dim"))
            rows += wrap(spans, width, indent=4, hang=2)
            refusal = None if isinstance(deed.command, Answer) else refusal_of(deed.state, deed.command)
            if refusal:
                rows += prose(translated(refusal), width, "warn", indent=4)
        for digit, (owner, command) in self._others().items():
            if owner is deed:
                rows += wrap(hint(digit, self._shown(deed, command)), width, 2, 2, PressKey(digit))
        return rows

    def view(self, width: int, height: int) -> View:
        head = [*self.host.message_rows(width), *self._timing_rows(width)]
        nickname = self._nickname()
        if nickname:
            text = _("remember “{word}” as a nickname: {name}").format(word=nickname[0], name=nickname[1])
            head += wrap(hint("r", f"[{'x' if self._remembers else ' '}] {text}", "warn"), width)
        rows: list[Row] = []
        focus_end = 0
        for place, deed in enumerate(self._turn.deeds):
            rows += self._deed_rows(deed, width, place == self._focus)
            if place == self._focus:
                focus_end = len(rows) - 1
        rows = rows or prose(_("There is no deed in this text."), width, "warn")
        for deed in self._turn.passed_over:
            rows += self._deed_rows(deed, width, is_focused=False)
        name = self._page.runner.session.expected_state[self._turn.author].name
        top = window(len(rows), height - len(head), 0, focus_end)
        title = _("{name} writes").format(name=name)
        if self._turn.is_author_assumed:
            title += f" ({_('a guess')})"
        return scrolled(rows, top, height, title, head)
