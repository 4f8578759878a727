"""Giving commands: every key, form, prompt and typed line at the table ends in `carry_out`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from tracker.errors import CommandError, Forbidden
from tracker.fight.agenda import CHOICE, Ask, Pending, Question
from tracker.fight.commands import Command, End
from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import Played
from tracker.fight.session_commands import Answer, Auto, Cancel, Correct, Correction, Insert, SessionCommand
from tracker.fight.state import State
from tracker.rules.decide import refusal_of
from tracker.session import DispatchResult, LaterRefused, Session
from tracker.session.autoplay import ambush
from tracker.session.questions import likely_state
from tracker.session.standing_defences import StandingDefences
from tracker.storage.settings import DiceMode
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Tone
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import Key
from tracker.ui.panels.pointing import listing
from tracker.ui.panels.spotlight import Spotlight
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.context import FormContext
from tracker.ui.table.corrections.die_editor import DieEditor
from tracker.ui.table.corrections.review import AnswerReview, Review
from tracker.ui.table.forms.autoplay import Foresight
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.prompts.agenda import AgendaList
from tracker.ui.table.prompts.base import Prompt
from tracker.ui.table.prompts.defences import DefencePrompt
from tracker.ui.table.prompts.dice import DicePrompt, cannot_fail
from tracker.ui.table.read_aloud import Aloud
from tracker.ui.table.result_messages import report_of, reroll_report
from tracker.ui.table.saving import SavingPage

_ASKED: dict[DiceMode, Ask] = {"tracker": "defences", "players": "players", "table": "everyone"}


class CommandTarget(NamedTuple):
    """What the next command is for, if not for now: it is made with the usual keys, on another state."""

    title: str
    state: State
    wrap: Callable[[Command], Command]
    # The command of the past that it goes before or replaces.
    step: int | None = None


def _stage(pending: Pending) -> tuple[int, int]:
    """Which of its questions a command has come to. A correction may reword that one, but it is no new question."""
    return pending.id, pending.answers


def _has_begun(session: Session) -> bool:
    """Whether the command that waits has had a die or an answer."""
    first = session.agenda.waiting[0]
    (_state, facts) = session.so_far()
    return bool(first.answers or first.attack_dice) or any(isinstance(f, Rolled) for f in facts)


class Playing(SavingPage):
    def __init__(self, app_state: AppState, session: Session) -> None:
        super().__init__(app_state, session)
        session.pauses_for_readied = True
        self.errand: CommandTarget | None = None
        # What the rules last refused, until the GM does something else.
        self.refused: Command | None = None
        # Each with the number of entries that the fight had when it was typed.
        self.typed_lines: list[tuple[int, str]] = []
        self.aloud: Aloud | None = None
        self.foresight = Foresight()
        self._standing_defences = StandingDefences()
        self._expected: tuple[int, State] | None = None
        # The questions that stay shut until the GM returns to them, and the commands that the GM has returned to.
        self._aside: set[tuple[int, int]] = set()
        self._returned_to: set[int] = set()
        self._has_just_confirmed = False
        if session.question is not None:
            self.ask_about(0)

    def press(self, key: Key) -> None:
        mode = self.mode
        entries = len(self.session.entries)
        is_habit = self._has_just_confirmed and mode is None
        self._has_just_confirmed = False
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
    def standing_defences(self) -> StandingDefences:
        return self._standing_defences

    @property
    def aside_key(self) -> str:
        return next(iter(self.keys_of(self.action("answer"))), "]")

    @property
    def state(self) -> State:
        if self.errand is None:
            return self.session.state
        return self.errand.state

    @property
    def form_state(self) -> State:
        """What the next command will meet: the errand's moment, or the fight after what waits, short of its end."""
        if self.errand is not None or not self.session.agenda.waiting:
            return self.state
        if self._expected is None or self._expected[0] != len(self.session.entries):
            session = self.session
            state = self.session.state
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
        self.errand = self.aloud = None
        super().follow()

    def context(self, errand: CommandTarget | None = None) -> FormContext:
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
            self.say(translated(refusal), "bad")
            self.refused = command if isinstance(refusal, Forbidden) else None

    def say(self, text: str, tone: Tone = "plain") -> None:
        """After any other complaint, `!` must not force what an earlier one was about."""
        super().say(text, tone)
        if tone in ("bad", "warn"):
            self.refused = None

    def _give_for(self, errand: CommandTarget, command: Command, line: str | None = None) -> None:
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
        waiting = self.session.agenda.waiting
        mode = self.mode
        is_new = isinstance(mode, Prompt) and len(waiting) == 1 and mode.pending.id not in self._returned_to
        is_slip = is_new and self.session.agenda.auto is None and not _has_begun(self.session)
        self.carry_out(
            lambda: self.session.submit(cancel, self.ask, line) if is_slip else self.session.withdraw(cancel)
        )
        # A second Escape must not cancel the next command as well.
        self.open(None)
        if is_slip:
            self.say(_("Cancelled: {command}. Nothing was rolled.").format(command=waiting[0].line))
        else:
            text = _("Cancelled: {command}. {key} brings it back.")
            text = text.format(command=waiting[cancel.place - 1].line, key=self.key_for("undo"))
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
            if each.question.who == prompt.question.who
            or (each.id == prompt.pending.id and not self.is_on_a_phone(each.question))
        ]
        if asking:
            self._open_prompt(min(asking)[1])

    def carry_out(self, work: Callable[[], DispatchResult]) -> None:
        """Do something to the session, tell what came of it, and put a new question to the GM."""
        while self._carry_out_once(work):
            work = partial(self.session.submit, self.answer_unasked() or Answer(dice=(None,)), self.ask)

    def _carry_out_once(self, work: Callable[[], DispatchResult]) -> bool:
        """Whether it has stopped at a die that needs no asking."""
        known = {*map(_stage, self.session.agenda.waiting[:1]), *self._aside}
        last = self.steps[-1] if self.steps else None
        outcome = work()
        self.open(None)
        self.errand = None
        self.log.follow()
        self.report(outcome, last)
        self.note_new_path()
        first = next(iter(self.session.agenda.waiting), None)
        if first is None or _stage(first) in known or outcome.undone or outcome.redone:
            return False
        # One who has gone back a die wants to see it.
        is_onward = all(stage < _stage(first) for stage in known if stage[0] == first.id)
        if is_onward and self.answer_unasked():
            return True
        if first.question is not None and not self.is_on_a_phone(first.question):
            self._open_prompt(0)
        return False

    def answer_unasked(self) -> Answer | None:
        """To what waits first, if nobody need be asked."""
        waiting = self.session.agenda.waiting
        if waiting and self.needs_no_asking(waiting[0]):
            return Answer(dice=(None,))
        return self.standing_defences.answer(self.session)

    def needs_no_asking(self, pending: Pending) -> bool:
        """Whether the tracker rolls the die that it has stopped at."""
        return pending.ask == "players" and cannot_fail(pending.question)

    def is_on_a_phone(self, question: Question) -> bool:
        """Then its prompt opens only if the GM asks for it."""
        return False

    def report(self, outcome: DispatchResult, last: Played | None) -> None:
        """`last` was the last step before it."""
        self.refused = None
        steps = self.session.auto_steps if outcome.played and outcome.stopped not in (None, "turn") else []
        if outcome.played or not outcome.stopped:
            self.aloud = Aloud(steps, len(self.steps) - len(steps) + 1) if steps else None
        self.message = report_of(outcome, self.session.state) or self.message
        if last is not None and any(entry.kind == "reroll" for entry in outcome.entries):
            self.message = reroll_report(last, self.key_for("undo"))
        if outcome.dropped and isinstance(outcome.dropped[-1].error, Forbidden):
            self.refused = outcome.dropped[-1].command
        elif outcome.stopped == "player" and not outcome.played:
            self.refused = next((each.intent for each in outcome.entries if isinstance(each.intent, Auto)), None)
        self.age_selection(outcome.played)
        self.standing_defences.age(outcome)
        if outcome.stopped == "readied" and (met := ambush(self.steps)) is not None:
            self.select(met[0].id)
            text = _("Paused: {enemy} has come within reach. {key} goes on.")
            self.say(text.format(enemy=met[1].name, key=self.key_for("auto-all")), "warn")

    def ask_about(self, place: int) -> None:
        """The GM turns to a command that waits."""
        pending = self.session.agenda.waiting[place]
        self._aside = {stage for stage in self._aside if stage[0] != pending.id}
        self._returned_to.add(pending.id)
        self._open_prompt(place)

    def _open_prompt(self, place: int) -> None:
        question = self.session.agenda.waiting[place].question
        if question is not None:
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

    def run_plan(self) -> None:
        self.carry_out(lambda: self.session.run_plan(self.ask))

    def type_command(self, text: str = "") -> None:
        self.open(CommandLine(self, self.context(), text))
