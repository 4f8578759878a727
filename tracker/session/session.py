"""A fight being played. Keyboard, script and phone all give their commands and answers here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from tracker.dice import NONE_GIVEN, Asking
from tracker.errors import CommandError, Failure
from tracker.fight.agenda import Agenda, Ask, Override, Planned, Question, TurnChoice
from tracker.fight.commands import Command
from tracker.fight.facts import Fact
from tracker.fight.history import Entry, Played
from tracker.fight.session_commands import Answer, Auto, Cancel, Correct, Correction, First, Volley
from tracker.fight.state import State
from tracker.fight.volley import VolleyAsk
from tracker.messages import Message
from tracker.session.agenda_runner import AgendaRunner
from tracker.session.attempt import Attempt
from tracker.session.dispatch import Dispatch
from tracker.session.preview import Preview, preview_of
from tracker.session.questions import likely_state, stop_of
from tracker.session.record import Record
from tracker.session.result import DispatchResult
from tracker.session.volleys.answering import VolleyStep, next_step
from tracker.session.volleys.asks import volley_ask, volley_asks
from tracker.text.grammar import Parsed, parse, write

Overrides = Mapping[int, Override] | None
Turns = Mapping[int, TurnChoice] | None


class Session(Record):
    """A fight's record, with the ways to give it commands, answers and corrections."""

    # Whether `auto` stops for a player's readied action. Only at the table is anyone there to use it.
    pauses_for_readied = False

    @classmethod
    def resume(cls, path: Path) -> Self:
        session = super().resume(path)
        # A power cut may have parted an answer from the queue that it let run.
        with session._dispatching() as dispatch:
            # Leaving the block runs the queue.
            pass
        session.notices += [dropped.notice for dropped in dispatch.result.dropped]
        return session

    @property
    def agenda(self) -> Agenda:
        return self.history.agenda

    @property
    def question(self) -> Question | None:
        """What the first waiting command asks."""
        return self.agenda.question

    @property
    def expected_state(self) -> State:
        """The state that a command given now is likely to meet, once all that waits has run."""
        return likely_state(self.history, self.heading.seed, self.agenda.waiting)

    @property
    def plan_due(self) -> Planned | None:
        """The plan for the present turn, once nothing waits."""
        if self.agenda.waiting:
            return None
        return self.agenda.plan_due(self.state)

    @property
    def auto_steps(self) -> list[Played]:
        """The steps since the latest `auto` that stands was given. Just after it stops, they are all that it did."""
        for deed in reversed(self.history.done):
            if isinstance(deed.entry.intent, Auto | Volley):
                return self.history.steps[deed.other.start :]
        return []

    def volley_asks(self) -> list[VolleyAsk]:
        """List what a volley that waits asks of each player."""
        return volley_asks(self.history, self.heading.seed)

    def volley_ask(self, who: int) -> VolleyAsk | None:
        """Return what a volley that waits asks of one player, if anything."""
        return volley_ask(self.history, self.heading.seed, who)

    def next_volley_step(self, draft: Answer) -> VolleyStep:
        """Bring a player's unfinished answer to a volley up to the next die that matters."""
        return next_step(self.history, self.heading.seed, draft)

    def next_volley_die(self, draft: Answer) -> tuple[Answer, Question | None]:
        """Do as `next_volley_step`, and return only the answer and the die."""
        step = self.next_volley_step(draft)
        return step.draft, step.die

    def so_far(self) -> tuple[State, list[Fact]]:
        """Return the state that the waiting command met, and what it has done up to its question."""
        stop = stop_of(self.history, self.heading.seed, self.state, self.agenda.waiting[0])
        if stop is None:
            return self.state, []
        return stop.before, stop.facts

    def read(self, text: str) -> Parsed:
        """Parse a line as it would be meant after all that waits."""
        return parse(text, self.expected_state, self.history)

    def submit(
        self,
        command: Command,
        ask: Ask = "nobody",
        line: str | None = None,
        overrides: Overrides = None,
        turns: Turns = None,
        question: str | None = None,
        undone_alone: bool = False,
    ) -> DispatchResult:
        """Carry out a command, or leave it waiting. Raises CommandError, and then nothing has changed.

        With `turns`, even empty, a correction raises ActorWouldChange at a command that they do not settle.
        With a `question`'s id, an answer is for that question alone, wherever it is in the queue.
        An answer that is `undone_alone` leaves its command waiting when it is undone.
        """
        line = line or self._line_for(command)
        with self._dispatching(ask, overrides, turns=turns) as dispatch:
            dispatch.is_undone_alone = undone_alone
            dispatch.take(command, line, question=question)
        return dispatch.result

    def submit_all(self, commands: Sequence[Command], ask: Ask = "nobody") -> DispatchResult:
        """Give commands in order, for one undo. Those that are refused are in the result's `dropped`."""
        with self._dispatching(ask) as dispatch:
            dispatch.take_all(commands, self._line_for)
        return dispatch.result

    def withdraw(self, cancel: Cancel) -> DispatchResult:
        """Cancel so that undo brings it back, even if giving it was the last thing done."""
        with self._dispatching() as dispatch:
            dispatch.cancel(cancel, self._line_for(cancel), leaves_trace=True)
        return dispatch.result

    def run_line(self, text: str, ask: Ask = "nobody", asking: Asking | None = None) -> DispatchResult:
        """Do as `submit` does with a line of a script, and also run the plans that fall due."""
        parsed = self.read(text)
        with self._dispatching(ask, is_script=True) as dispatch:
            dispatch.take(parsed.command, parsed.text, asking)
        return dispatch.result

    def execute(self, text: str, asking: Asking | None = None) -> Entry:
        """Carry out one line. Raises CommandError, or Waiting at a die that `asking` lacks, with nothing changed."""
        return self.run_line(text, asking=asking).entries[0]

    def played_on(self, lines: Iterable[str | Command]) -> Self:
        """Carry out each line or command, and return the session."""
        for line in lines:
            if isinstance(line, str):
                self.execute(line)
            else:
                self.submit(line)
        return self

    def preview(
        self, correction: Correction, ask: Ask = "nobody", overrides: Overrides = None, turns: Turns = None
    ) -> Preview:
        """Work out a correction without applying it. Raises CommandError if the corrected command is refused."""
        pending = AgendaRunner(self, ask, overrides, is_script=False, turns=turns).new_pending(correction, "")
        return preview_of(self.history, correction, Attempt(self.heading.seed, pending))

    def run_plan(self, ask: Ask = "nobody", whole_turn: bool = False) -> DispatchResult:
        """Give the plan that is due, or with `whole_turn` those after it too. One that the rules refuse is dropped."""
        if self.plan_due is None:
            raise CommandError("no-plan", Message("Nothing is planned for this turn."))
        with self._dispatching(ask) as dispatch:
            if whole_turn:
                dispatch.run_turn_of_plans()
            else:
                dispatch.run_plan(self.plan_due)
        return dispatch.result

    def take_back_answer(self) -> DispatchResult:
        """Ask the waiting command's last question again, if it has had an answer."""
        with self._dispatching() as dispatch:
            dispatch.take_back_answer()
        return dispatch.result

    def _line_for(self, command: Command) -> str:
        """Write a command's line without its dice. A correction keeps them, as they may be all it says."""
        bare = command if isinstance(command, Correct) else replace(command, given=NONE_GIVEN)
        state = self.state if isinstance(command, First) else self.expected_state
        return write(bare, state, history=self.history)

    @contextmanager
    def _dispatching(
        self, ask: Ask = "nobody", overrides: Overrides = None, is_script: bool = False, turns: Turns = None
    ) -> Iterator[Dispatch]:
        """Give a new dispatch, then run the queue, and write all that came of both to the save at once."""
        with self.writing():
            dispatch = Dispatch(self, ask, overrides, is_script, turns, self.pauses_for_readied)
            try:
                yield dispatch
            except Failure as failure:
                # Nothing has changed, so it is reported as any other error of the tracker's.
                raise failure.error from None
            dispatch.run_queue()
