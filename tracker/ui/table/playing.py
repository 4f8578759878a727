"""Giving commands: every key, form, prompt and typed line at the table ends in `carry_out`."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from tracker.errors import CommandError, Forbidden
from tracker.fight.agenda import CHOICE, Ask, Pending
from tracker.fight.commands import Command, Edit, End
from tracker.fight.session_commands import Answer, Cancel, Correct, Correction, Drop, Insert, Plan, SessionCommand
from tracker.fight.state import State
from tracker.rules.decide import refusal_of
from tracker.session import LaterRefused, Outcome, Session
from tracker.session.questions import likely_state
from tracker.storage.settings import DiceMode
from tracker.text.i18n import _
from tracker.text.steps import command_of, line_of
from tracker.text.translation import translated
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.fight.pointing import listing
from tracker.ui.fight.spotlight import Spotlight
from tracker.ui.keys import Key, key_label
from tracker.ui.table.agenda import AgendaList
from tracker.ui.table.command_form import CommandForm
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.context import FormContext
from tracker.ui.table.defences import DefencePrompt
from tracker.ui.table.dice_prompt import DicePrompt
from tracker.ui.table.die_editor import DieEditor
from tracker.ui.table.forms import filled_form
from tracker.ui.table.picker import Change, Picker
from tracker.ui.table.prompt import Prompt
from tracker.ui.table.review import AnswerReview, Review
from tracker.ui.table.saving import SavingPage

_ASKED: dict[DiceMode, Ask] = {"tracker": "defences", "players": "players", "table": "everyone"}


class Errand(NamedTuple):
    """What the next command is for, if not for now: it is made with the usual keys, on another state."""

    title: str
    state: State
    wrap: Callable[[Command], Command]
    # The command of the past that it goes before or replaces.
    step: int | None = None


def _stage(pending: Pending) -> tuple[int, int]:
    """Which of its questions a command has come to. A correction may reword that one, but it is no new question."""
    return pending.id, len(pending.replies) + len(pending.answered)


class Playing(SavingPage):
    def __init__(self, app_state: AppState, session: Session) -> None:
        super().__init__(app_state, session)
        self.errand: Errand | None = None
        # What the rules last refused, until the GM does something else.
        self.refused: Command | None = None
        # Each with the number of entries that the fight had when it was typed.
        self.typed_lines: list[tuple[int, str]] = []
        self._expected: tuple[int, State] | None = None
        # The questions that stay shut until the GM returns to them, and the commands that the GM has returned to.
        self._aside: set[tuple[int, int]] = set()
        self._returned_to: set[int] = set()
        self._has_just_confirmed = False
        if session.question is not None:
            self.ask_about(0)

    def press(self, key: Key) -> None:
        mode, entries = self.mode, len(self.session.entries)
        is_habit, self._has_just_confirmed = self._has_just_confirmed and mode is None, False
        # Every other correction takes a second Enter, so one comes after a die's too.
        if is_habit and key.name == "enter":
            return
        super().press(key)
        self._has_just_confirmed = isinstance(mode, DieEditor) and len(self.session.entries) > entries
        if isinstance(mode, Prompt) and mode.is_way_out(key):
            self._aside.add(_stage(mode.pending))

    @property
    def host(self) -> "Playing":
        return self

    @property
    def ask(self) -> Ask:
        return _ASKED[self.app_state.settings.dice]

    @property
    def aside_key(self) -> str:
        return next(iter(self.keys_of(self.action("answer"))), "]")

    @property
    def state(self) -> State:
        return self.session.state if self.errand is None else self.errand.state

    @property
    def form_state(self) -> State:
        """What the next command will meet: the errand's moment, or the fight after what waits, short of its end."""
        if self.errand is not None or not self.session.agenda.waiting:
            return self.state
        if self._expected is None or self._expected[0] != len(self.session.entries):
            session, state = self.session, self.session.state
            for pending in session.agenda.waiting:
                if (after := likely_state(session.history, session.heading.seed, [pending], state)).ended:
                    break
                state = after
            self._expected = len(session.entries), state
        return self._expected[1]

    def spotlight(self) -> Spotlight:
        seen = super().spotlight()
        if self.errand is not None:
            return seen._replace(step=self.errand.step)
        is_ahead = isinstance(self.mode, CommandForm) and self.session.agenda.waiting and seen.step is None
        if is_ahead and [one.id for one in listing(seen.state)] == [one.id for one in listing(self.state)]:
            # The form's state has guessed dice in it, so it is shown only where the numbers in the order need it.
            return seen._replace(state=self.state)
        return seen

    def follow(self) -> None:
        self.errand = None
        super().follow()

    def context(self, errand: Errand | None = None) -> FormContext:
        errand = errand or self.errand
        state = errand.state if errand else self.form_state
        selected = self.selected_in(state)
        return FormContext(
            self,
            state,
            self.steps,
            errand.step - 1 if errand and errand.step else len(self.steps),
            partial(self._give_for, errand) if errand else self.give,
            self.order.sequence,
            selected.id if selected else None,
            errand.title if errand else "",
            errand.step if errand else None,
        )

    def give(self, command: Command, line: str | None = None) -> None:
        """As `submit`, but a correction is shown first, and a refusal becomes the page's message."""
        self.open(None)
        self.refused = None
        try:
            if isinstance(command, Correction):
                self.open(Review(self, command, line))
                return
            is_queued = self.session.agenda.waiting and not isinstance(command, SessionCommand)
            objection = refusal_of(self.session.expected_state, command) if is_queued else None
            self.submit(command, line)
            if objection is not None:
                self.say(_("Queued, but it may be refused: {reason}").format(reason=translated(objection)), "warn")
            elif is_queued and isinstance(command, End):
                self.say(_("The fight will end once what waits is answered or cancelled."), "warn")
        except CommandError as refusal:
            self.refused = command if isinstance(refusal, Forbidden) else None
            self.say(translated(refusal), "bad")

    def _give_for(self, errand: Errand, command: Command, line: str | None = None) -> None:
        if isinstance(command, SessionCommand):
            raise CommandError("not-play", _("That cannot be inserted or planned. Esc returns to the fight."))
        self.errand = None
        self.give(errand.wrap(command))

    def force(self) -> None:
        command = self.refused
        if command is None:
            self.say(_("Nothing has just been refused."))
        elif isinstance(command, Correct | Insert) and command.command is not None:
            self.give(replace(command, command=replace(command.command, force=True)))
        else:
            self.give(replace(command, force=True))

    def submit(self, command: Command, line: str | None = None) -> None:
        """Raises CommandError, and then nothing has changed."""
        if isinstance(command, Cancel) and command.planned_for is None:
            self._cancel(command, line)
        elif isinstance(command, Answer):
            self._take_answer(command, line)
        else:
            self.carry_out(lambda: self.session.submit(command, self.ask, line))

    def _cancel(self, cancel: Cancel, line: str | None) -> None:
        waiting, mode = self.session.agenda.waiting, self.mode
        is_slip = isinstance(mode, Prompt) and len(waiting) == 1 and mode.pending.id not in self._returned_to
        self.carry_out(
            lambda: self.session.submit(cancel, self.ask, line) if is_slip else self.session.withdraw(cancel)
        )
        # A second Escape must not cancel the next command as well.
        self.open(None)
        if not is_slip:
            key = key_label(next(iter(self.keys_of(self.action("undo"))), ":undo"))
            text = _("Cancelled: {command}. {key} brings it back.")
            text = text.format(command=waiting[cancel.place - 1].line, key=key)
            said = self.message if self.message and self.message.tone == "bad" else None
            self.say(f"{text}\n{said.text}" if said else text, "bad" if said else "warn")

    def _take_answer(self, answer: Answer, line: str | None) -> None:
        prompt = self.mode if isinstance(self.mode, Prompt) else None
        question = prompt.question.id if prompt else None
        try:
            self.carry_out(lambda: self.session.submit(answer, self.ask, line, None, None, question))
        except LaterRefused as refused:
            self.open(AnswerReview(self, answer, refused))
            return
        if prompt is None:
            return
        # The same command's next question, or else the next of the one who is answering.
        waiting = self.session.agenda.waiting
        asking = [
            (each.id != prompt.pending.id, place)
            for place, each in enumerate(waiting)
            if each.question and _stage(each) not in self._aside
            if each.id == prompt.pending.id or each.question.who == prompt.question.who
        ]
        if asking:
            self._open_prompt(min(asking)[1])

    def carry_out(self, work: Callable[[], Outcome]) -> None:
        """Do something to the session, tell what came of it, and put a new question to the GM."""
        known = {*map(_stage, self.session.agenda.waiting[:1]), *self._aside}
        outcome = work()
        self.open(None)
        self.errand = self.refused = None
        self.log.follow()
        self._report(outcome)
        self.note_new_path()
        waiting = self.session.agenda.waiting
        if waiting and _stage(waiting[0]) not in known and not (outcome.undone or outcome.redone):
            self._open_prompt(0)

    def _report(self, outcome: Outcome) -> None:
        if outcome.undone:
            self.say(_("Undone: {command}").format(command=line_of(outcome.undone)))
        elif outcome.redone:
            self.say(_("Redone: {command}").format(command=line_of(outcome.redone)))
        elif outcome.dropped:
            text = _("Not done: {command}. {reason}")
            self.say(
                "\n".join(text.format(command=each.line, reason=translated(each.error)) for each in outcome.dropped),
                "bad",
            )
            last = outcome.dropped[-1]
            self.refused = last.command if isinstance(last.error, Forbidden) else None
        elif corrected := next((entry for entry in outcome.entries if entry.kind == "correction"), None):
            self.say(_("Done: {command}").format(command=corrected.command), "good")

    def ask_about(self, place: int) -> None:
        """The GM turns to a command that waits."""
        pending = self.session.agenda.waiting[place]
        self._aside = {stage for stage in self._aside if stage[0] != pending.id}
        self._returned_to.add(pending.id)
        self._open_prompt(place)

    def _open_prompt(self, place: int) -> None:
        if (question := self.session.agenda.waiting[place].question) is not None:
            self.errand = None
            self.open((DefencePrompt if question.kind == CHOICE else DicePrompt)(self, place))

    def answer(self) -> None:
        """The question itself, or first the list if there are several."""
        if sum(each.question is not None for each in self.session.agenda.waiting) == 1 and self.session.question:
            self.ask_about(0)
        else:
            self.show_agenda()

    def show_agenda(self, place: int = 0) -> None:
        if not (self.session.agenda.waiting or self.session.agenda.plans):
            raise CommandError("nothing-waiting", _("Nothing is waiting or planned."))
        self.errand = None
        self.open(AgendaList(self, self.ask_about, place))

    def plan(self) -> None:
        self.errand = None
        context = self.context()
        one, self.pinned = context.someone, None
        its_turn = replace(context.state, active=one.id, acted=False)
        self.errand = Errand(_("Plan for {name}").format(name=one.name), its_turn, partial(Plan, one.id))

    def run_plan(self) -> None:
        self.carry_out(lambda: self.session.run_plan(self.ask))

    def pick(self, aim: Change = "correct", step: int | None = None) -> None:
        if not self.steps:
            raise CommandError("no-such-step", _("No command has been given yet."))
        self.errand = None
        self.open(Picker(self, step or self.log.anchor or len(self.steps), self._begin_change, aim))

    def _begin_change(self, change: Change, step: int) -> None:
        played = self.steps[step - 1]
        if change == "drop":
            self.open(Review(self, Drop(step)))
            return
        if change == "insert":
            self.open(None)
            self.errand = Errand(_("Before {number}").format(number=step), played.before, partial(Insert, step), step)
            return
        title = _("Correct {number}").format(number=step)
        context = self.context(Errand(title, played.before, partial(Correct, step), step))
        old = command_of(played) if change == "correct" else None
        if isinstance(old, Edit) and len(old.who) == 1:
            self._edit_sheet(context, played.after, old)
        else:
            self.open((old and filled_form(context, old)) or CommandLine(self, context, line_of(played)))

    def edit_sheet(self) -> None:
        context = self.context()
        self._edit_sheet(context, context.state, Edit((context.someone.id,), {}))

    def _edit_sheet(self, context: FormContext, shown: State, old: Edit) -> None:
        def apply(changes: dict[str, Any]) -> None:
            merged = {
                key: {**old.changes[key], **value}
                for key, value in changes.items()
                if isinstance(value, dict) and isinstance(old.changes.get(key), dict)
            }
            command = replace(old, changes={**old.changes, **changes, **merged})
            if (refusal := refusal_of(context.state, command)) and not isinstance(refusal, Forbidden):
                raise refusal
            context.give(command)

        self.app_state.ask(requests.EditSheet(shown, old.who[0], apply))

    def type_command(self) -> None:
        self.open(CommandLine(self, self.context()))
