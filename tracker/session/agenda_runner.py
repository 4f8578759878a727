"""Run a command ahead of the queue, and record what then waits. All of a dispatch's entries are added here."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from tracker.errors import CommandError, Failure
from tracker.fight.agenda import MOST_WAITING, Agenda, Ask, Override, Pending, Planned, TurnChoice
from tracker.fight.commands import Command, Stunt
from tracker.fight.history import Entry
from tracker.fight.session_commands import (
    Correct,
    Insert,
)
from tracker.session.attempt import Attempt, Waiting
from tracker.session.corrections.renumbering import renumbered_agenda
from tracker.session.corrections.rule_changes import changed_by_todays_rules
from tracker.session.declarations import as_plan
from tracker.session.questions import Decided, plan_with_newcomer_ids, try_command, with_questions
from tracker.session.record import Record
from tracker.session.result import DispatchResult, Dropped
from tracker.session.supposing import AIMED_DEEDS, volley_targets
from tracker.session.volleys.dice import with_dice_passed_on
from tracker.storage.disk.crashes import log_crash
from tracker.text.grammar import write
from tracker.text.narration.questions import command_text

T = TypeVar("T")


def without(items: Sequence[T], unwanted: object) -> tuple[T, ...]:
    """Leave out this very object. An equal one stays."""
    return tuple(item for item in items if item is not unwanted)


class AgendaRunner:
    """Adds entries to a record, with the questions of whatever waits worked out, and collects them in `result`."""

    def __init__(
        self,
        record: Record,
        ask: Ask,
        overrides: Mapping[int, Override] | None,
        is_script: bool,
        turns: Mapping[int, TurnChoice] | None,
    ) -> None:
        self._record = record
        self._history = record.history
        self._seed = record.heading.seed
        self._ask = ask
        self._is_script = is_script
        self.overrides = dict(overrides or {})
        self.turns = None if turns is None else dict(turns)
        self.result = DispatchResult()
        # Whether one undo takes back every entry of the dispatch.
        self.is_one_undo = False

    @property
    def waiting(self) -> tuple[Pending, ...]:
        return self._history.agenda.waiting

    def new_pending(self, command: Command, line: str) -> Pending:
        """Wrap a command with the next id, the next set of dice, and this dispatch's settings."""
        number = len(self._record.entries) + 1
        return Pending(
            number,
            self._history.draws,
            command,
            line,
            self._ask,
            rolls_ahead=self._is_script,
            overrides=self.overrides,
            turns=self.turns,
        )

    def add(self, entry: Entry) -> None:
        if self.is_one_undo and self.result.entries:
            entry = replace(entry, joins=True)
        self._record.add(entry)
        self.result.entries.append(entry)

    def set_agenda(
        self,
        entry: Entry,
        waiting: Sequence[Pending],
        plans: tuple[Planned, ...] | None = None,
        ends_auto: bool = False,
    ) -> None:
        """Add an entry that changes the agenda. If the first command then asks nothing, `run_queue` takes it up."""
        waiting = with_questions(self._history, self._seed, waiting, len(self._record.entries) + 1)
        agenda = self._history.agenda
        if plans is None:
            plans = agenda.plans
        auto = None if ends_auto else agenda.auto
        self.add(replace(entry, agenda=Agenda(waiting, plans, auto)))

    def run(self, attempt: Attempt, queue: Sequence[Pending], plans: tuple[Planned, ...], cause: Entry) -> None:
        """Carry out a command ahead of this queue. If it asks a question, add `cause` with the command waiting."""
        pending = attempt.pending
        before = self._history.state
        if pending.is_in_volley and pending.offered:
            attempt.passes_on = {who for later in queue for who in volley_targets(later)}
        try:
            decided = try_command(self._history, before, attempt)
        except Waiting:
            if not attempt.may_wait:
                raise
            self.set_agenda(cause, [pending, *queue], plans)
            return
        entry = decided.entry
        if attempt.passes_on:
            queue = with_dice_passed_on(queue, attempt.named_left)
        has_lost_targets = pending.is_in_volley and entry.intent != pending.command
        if (
            (pending.replies or pending.chosen or has_lost_targets)
            and entry.kind == "command"
            and entry.intent is not None
        ):
            # The line is written again, to name the defences that were chosen.
            entry = replace(entry, command=write(entry.intent, before))
        if entry.kind == "correction" and self._is_script:
            # At the table the preview has said so.
            self.result.mended += changed_by_todays_rules(self._history, self._seed, entry)
        agenda = self._agenda_after(decided, queue, plans)
        changed_agenda = None if agenda == self._history.agenda else agenda
        self.add(replace(entry, joins=cause.joins, agenda=changed_agenda))
        for insertion in decided.passes:
            number = len(self._record.entries) + 1
            passed, *later = insertion.revised
            self.add(replace(insertion, id=number, joins=True, revised=(replace(passed, id=number), *later)))
        self.result.handovers += decided.handovers
        if entry.kind != "correction":
            self.result.played.append(self._history.steps[-1])
        elif isinstance(pending.command, Correct | Insert):
            self.result.played.append(self._history.steps[pending.command.step - 1])

    def _agenda_after(self, decided: Decided, queue: Sequence[Pending], plans: tuple[Planned, ...]) -> Agenda:
        """Return what is left to do after a command, with the ids that combatants then have."""
        auto = self._history.agenda.auto
        if decided.renumbering is None:
            plans = tuple(plan_with_newcomer_ids(decided.state, plan) for plan in plans)
            return Agenda(tuple(queue), plans, auto).unasked()
        agenda = Agenda(tuple(queue), plans, auto)
        agenda, dropped = renumbered_agenda(agenda, decided.renumbering, self._history.state, decided.state)
        self.result.dropped += dropped
        return agenda.unasked()

    def run_or_drop(
        self, pending: Pending, queue: Sequence[Pending], plans: tuple[Planned, ...], joins: bool, may_wait: bool = True
    ) -> None:
        """Run a command whose time has come. A refused one is dropped, or planned if it is only out of turn.

        Unless it `may_wait`, a question raises Waiting.
        """
        attempt = Attempt(self._seed, pending)
        attempt.may_wait = may_wait
        cause = Entry("agenda", pending.line, intent=pending.command, id=pending.id, draw=pending.draw, joins=joins)
        try:
            self.run(attempt, queue, plans, cause)
        except CommandError as error:
            state = self._history.state
            plan = as_plan(state, pending.command) if error.code == "not-your-turn" else None
            if pending.is_in_volley:
                self._report_dropped_from_volley(pending, error)
            elif plan is None or len(plans) >= MOST_WAITING:
                self.report_dropped(pending.command, pending.line, error)
            else:
                planned = Planned(plan.who, plan.command, write(plan.command, replace(state, active=plan.who)))
                self.result.planned.append(planned)
                plans = (*plans, planned)
            self.set_agenda(cause, queue, plans)

    def report_dropped(self, command: Command, line: str, error: CommandError) -> None:
        if isinstance(error, Failure):
            error = CommandError(error.code, log_crash(error.error))
        self.result.dropped.append(Dropped(command, line, error))

    def _report_dropped_from_volley(self, pending: Pending, error: CommandError) -> None:
        """Tell of a dropped attack or stunt, but not of the moves and the end of a turn that go with it."""
        if isinstance(error, Failure):
            self.report_dropped(pending.command, pending.line, error)
        elif isinstance(pending.command, (*AIMED_DEEDS, Stunt)):
            # It is not to be forced later, in someone else's turn.
            self.report_dropped(pending.command, command_text(pending), CommandError(error.code, error.args[0]))
