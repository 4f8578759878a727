"""Play the commands of an `auto` or a `volley`, one at a time."""

from msgspec.structs import replace

from tracker.analysis.tactics.choice import choose
from tracker.errors import CommandError
from tracker.fight.agenda import MOST_WAITING, Agenda, Autoplay, Pending
from tracker.fight.history import Entry
from tracker.fight.session_commands import (
    Auto,
    SessionCommand,
    Volley,
)
from tracker.messages import Message
from tracker.session.agenda_runner import AgendaRunner, without
from tracker.session.attempt import Waiting
from tracker.session.autoplay import CachingLineWriter, autoplay_for, first_approach, reason_to_stop
from tracker.session.questions import likely_state, with_questions
from tracker.session.record import Record
from tracker.session.volleys.declaring import declared_commands, is_ahead_of_its_turn


class AutoPlayer:
    """Begins an `auto` or a `volley`, and takes its next step whenever the queue lets it."""

    def __init__(self, record: Record, runner: AgendaRunner, pauses_for_readied: bool) -> None:
        self._history = record.history
        self._seed = record.heading.seed
        self._runner = runner
        self._result = runner.result
        self._pauses_for_readied = pauses_for_readied
        self._lines = CachingLineWriter()

    def begin(self, command: Auto | Volley, line: str) -> None:
        agenda = self._history.agenda
        pending = self._runner.new_pending(command, line)
        if agenda.auto is not None or any(isinstance(other.command, SessionCommand) for other in agenda.waiting):
            raise CommandError("waiting", Message("A command is waiting. Answer or cancel it first."))
        state = likely_state(self._history, self._seed, agenda.waiting)
        auto = autoplay_for(command, state, pending)
        self._runner.add(Entry("agenda", line, intent=command, id=pending.id, agenda=replace(agenda, auto=auto)))
        stop = None if agenda.waiting else reason_to_stop(auto, state)
        if stop:
            # With no turn to play, it leaves nothing to undo.
            self._result.stopped = stop
            self._runner.add(Entry("cancel", line))

    def is_next(self, auto: Autoplay) -> bool:
        """Tell whether `auto` takes a step, or ends, before the first waiting command runs."""
        if not self._runner.waiting:
            return True
        if not auto.is_volley:
            return False
        state = self._history.state
        if reason_to_stop(auto, state):
            # What was queued behind a volley must not set it going again.
            return not any(pending.is_in_volley for pending in self._runner.waiting)
        return len(self._runner.waiting) < MOST_WAITING and is_ahead_of_its_turn(state, self._runner.waiting[0])

    def play_step(self, auto: Autoplay) -> None:
        """Play one command of `auto`, or end it. A plan that is due comes before tactics."""
        state = self._history.state
        agenda = self._history.agenda
        stop = reason_to_stop(auto, state)
        if stop is None and self._pauses_for_readied and self._result.played and first_approach(self._history.steps):
            stop = "readied"
        if stop:
            self._result.stopped = stop
            self._end_auto()
            return
        plan = agenda.plan_due(state)
        if plan is None:
            command = choose(state, auto.prefer)
            pending = self._runner.new_pending(command, self._lines.write(command, state))
        else:
            pending = replace(self._runner.new_pending(plan.command, plan.line), newcomers=plan.newcomers)
        pending = replace(pending, ask=auto.ask, rolls_ahead=auto.rolls_ahead, overrides={}, turns=None)
        dropped_before = len(self._result.dropped)
        may_wait = not auto.is_volley or bool(agenda.waiting)
        try:
            self._runner.run_or_drop(
                pending, agenda.waiting, without(agenda.plans, plan), joins=True, may_wait=may_wait
            )
        except Waiting:
            self._declare_volley(auto, pending)
        if plan is None and len(self._result.dropped) > dropped_before:
            # Events that never end can refuse even `next`, and tactics would only choose it again.
            self._end_auto()

    def _declare_volley(self, auto: Autoplay, first: Pending) -> None:
        """Queue this command and the rest of the run. Each has an entry, whose number is its id."""
        commands, plans_used = zip(*declared_commands(self._history, self._seed, auto, first, self._lines), strict=True)
        waiting = with_questions(self._history, self._seed, commands, first.id)
        for count, (pending, plan) in enumerate(zip(waiting, plans_used, strict=True), start=1):
            agenda = Agenda(waiting[:count], without(self._history.agenda.plans, plan), auto)
            self._runner.add(Entry("agenda", pending.line, id=pending.id, draw=pending.draw, joins=True, agenda=agenda))

    def _end_auto(self) -> None:
        self._runner.add(Entry("agenda", joins=True, agenda=replace(self._history.agenda, auto=None)))
