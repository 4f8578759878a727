"""One thing given to the session, and all that it sets going: the queue behind it, plans that fall due, and `auto`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from tracker.analysis.tactics.choice import choose
from tracker.dice import Asking
from tracker.errors import CommandError, Failure, own_errors_as_failures
from tracker.fight.agenda import MOST_WAITING, Agenda, Ask, Autoplay, Override, Pending, Planned, TurnChoice
from tracker.fight.commands import Command
from tracker.fight.history import Entry
from tracker.fight.schema.ids import newcomers_in, with_ids
from tracker.fight.session_commands import (
    Answer,
    Auto,
    Cancel,
    Correct,
    Insert,
    Plan,
    Redo,
    Reroll,
    SessionCommand,
    Undo,
)
from tracker.fight.state import State
from tracker.messages import Message
from tracker.session.answers import addressee, with_answer
from tracker.session.attempt import Attempt, Waiting
from tracker.session.autoplay import LineWriter, ambush, autoplay_for, stop_of
from tracker.session.corrections import Renumbering
from tracker.session.declarations import as_plan
from tracker.session.mended import mended_by
from tracker.session.questions import likely_state, settled_plan, try_out, with_questions
from tracker.session.record import Record
from tracker.session.result import DispatchResult, Dropped
from tracker.storage.disk.crashes import log_crash
from tracker.text.grammar import write


def _require_room(held: Sequence[object]) -> None:
    if len(held) >= MOST_WAITING:
        reason = Message("At most {most} commands can wait or be planned. Answer or cancel some.", most=MOST_WAITING)
        raise CommandError("too-many", reason)


class Dispatch:
    """Whatever raises CommandError here does so before the first entry is added."""

    def __init__(
        self,
        record: Record,
        ask: Ask,
        overrides: Mapping[int, Override] | None = None,
        is_script: bool = False,
        turns: Mapping[int, TurnChoice] | None = None,
        pauses_for_readied: bool = False,
    ) -> None:
        self._record = record
        self._history = record.history
        self._seed = record.heading.seed
        self._ask = ask
        self._overrides = dict(overrides or {})
        self._is_script = is_script
        self._turns = None if turns is None else dict(turns)
        self._lines = LineWriter()
        self._pauses_for_readied = pauses_for_readied
        self.outcome = DispatchResult()
        # Whether one undo takes back an answer without its command.
        self.is_undone_alone = False

    @property
    def _waiting(self) -> tuple[Pending, ...]:
        return self._history.agenda.waiting

    def pending(self, command: Command, line: str) -> Pending:
        number = len(self._record.entries) + 1
        return Pending(
            number,
            self._history.draws,
            command,
            line,
            self._ask,
            rolls_ahead=self._is_script,
            overrides=self._overrides,
            turns=self._turns,
        )

    def take(self, command: Command, line: str, asking: Asking | None = None, question: str | None = None) -> None:
        match command:
            case Undo():
                if not self._history.done:
                    raise CommandError("nothing-to-undo", Message("There is nothing to undo."))
                self.outcome.undone = self._history.done[-1]
                self._add(Entry("undo"))
            case Redo():
                if not self._history.taken_back:
                    raise CommandError("nothing-to-redo", Message("There is nothing to redo."))
                self.outcome.redone = self._history.taken_back[-1]
                self._add(Entry("redo"))
            case Answer():
                self._answer(command, line, question)
            case Cancel():
                self.cancel(command, line)
            case Plan():
                self._plan(command, line)
            case Auto():
                self._begin_auto(command, line)
            case _:
                self._give(self.pending(command, line), asking)

    def run_queue(self) -> None:
        """Until something asks a question. A script's plan goes ahead of the queue, which may end its turn."""
        while self._history.agenda.question is None and not (self.outcome.undone or self.outcome.redone):
            agenda = self._history.agenda
            plan = agenda.plan_due(self._history.state) if self._is_script else None
            try:
                with own_errors_as_failures():
                    if agenda.auto is not None and not agenda.waiting:
                        self._play_on(agenda.auto)
                    elif plan is not None:
                        self.run_plan(plan, joins=True)
                    elif agenda.waiting:
                        self._run_or_drop(agenda.waiting[0], agenda.queue, agenda.plans, joins=True)
                    else:
                        return
            except Failure as failure:
                self._give_up(failure, plan)

    def _give_up(self, failure: Failure, plan: Planned | None) -> None:
        """Drop what was next without working anything out, since that is what failed. It must not be met again."""
        agenda = self._history.agenda
        failed: Planned | Pending | None = plan or next(iter(agenda.waiting), None)
        if failed is None:
            self._report_dropped(Auto(), "auto", failure)
        else:
            self._report_dropped(failed.command, failed.line, failure)
        waiting = tuple(each for each in agenda.waiting if each is not failed)
        plans = tuple(each for each in agenda.plans if each is not failed)
        self._add(Entry("agenda", joins=True, agenda=Agenda(waiting, plans).unasked()))

    def _report_dropped(self, command: Command, line: str, error: CommandError) -> None:
        if isinstance(error, Failure):
            error = CommandError(error.code, log_crash(error.error))
        self.outcome.dropped.append(Dropped(command, line, error))

    def run_plan(self, plan: Planned, joins: bool = False) -> None:
        others = tuple(each for each in self._history.agenda.plans if each is not plan)
        pending = replace(self.pending(plan.command, plan.line), newcomers=plan.newcomers)
        self._run_or_drop(pending, self._waiting, others, joins)

    def _begin_auto(self, command: Auto, line: str) -> None:
        agenda = self._history.agenda
        pending = self.pending(command, line)
        if agenda.auto is not None or any(isinstance(each.command, SessionCommand) for each in agenda.waiting):
            raise CommandError("waiting", Message("A command is waiting. Answer or cancel it first."))
        state = likely_state(self._history, self._seed, agenda.waiting)
        auto = autoplay_for(command, state, pending)
        self._add(Entry("agenda", line, intent=command, id=pending.id, agenda=replace(agenda, auto=auto)))
        if not agenda.waiting and (stop := stop_of(auto, state)):
            # With no turn to play, it leaves nothing to undo.
            self.outcome.stopped = stop
            self._add(Entry("cancel", line))

    def _play_on(self, auto: Autoplay) -> None:
        """One command, or its end. A plan that is due comes before tactics."""
        state = self._history.state
        agenda = self._history.agenda
        stop = stop_of(auto, state)
        if stop is None and self._pauses_for_readied and self.outcome.played and ambush(self._history.steps):
            stop = "readied"
        if stop:
            self.outcome.stopped = stop
            self._end_auto()
            return
        plan = agenda.plan_due(state)
        dropped = len(self.outcome.dropped)
        command = choose(state, auto.prefer) if plan is None else plan.command
        pending = self.pending(command, self._lines.write(command, state) if plan is None else plan.line)
        pending = replace(pending, ask=auto.ask, rolls_ahead=auto.rolls_ahead, overrides={}, turns=None)
        pending = replace(pending, newcomers=plan.newcomers) if plan else pending
        self._run_or_drop(pending, (), tuple(each for each in agenda.plans if each is not plan), joins=True)
        if plan is None and len(self.outcome.dropped) > dropped:
            # Events that never end can refuse even `next`, and tactics would only choose it again.
            self._end_auto()

    def _end_auto(self) -> None:
        self._add(Entry("agenda", joins=True, agenda=replace(self._history.agenda, auto=None)))

    def take_back_answer(self) -> None:
        first = self._waiting[0] if self._waiting else None
        if first is not None and first.answers:
            last = "answered" if first.answered else "offered" if first.offered else "replies"
            earlier = replace(first, question=None, **{last: getattr(first, last)[:-1]})
            self._note(self._about(first, first.line), [earlier, *self._waiting[1:]])

    def _add(self, entry: Entry) -> None:
        self._record.add(entry)
        self.outcome.entries.append(entry)

    def _note(
        self,
        entry: Entry,
        waiting: Sequence[Pending],
        plans: tuple[Planned, ...] | None = None,
        ends_auto: bool = False,
    ) -> None:
        """Record a change to what waits. If the first then asks nothing, `run_queue` takes it up."""
        asking = with_questions(self._history, self._seed, waiting, len(self._record.entries) + 1)
        agenda = self._history.agenda
        auto = None if ends_auto else agenda.auto
        self._add(replace(entry, agenda=Agenda(asking, agenda.plans if plans is None else plans, auto)))

    def _about(self, pending: Pending, line: str) -> Entry:
        """A command and its answers are undone as one, unless something else came between."""
        done = self._history.done
        return Entry("agenda", line, id=pending.id, joins=bool(done) and done[-1].last_id == pending.id)

    def _give(self, pending: Pending, asking: Asking | None) -> None:
        command = pending.command
        waiting = self._waiting
        given = Entry("agenda", pending.line, intent=command, id=pending.id, draw=pending.draw)
        if waiting and not isinstance(command, SessionCommand):
            _require_room(waiting)
            pending = replace(pending, newcomers=self._newcomers_in(command))
            self._require_possible_dice(pending)
            self._note(given, [*waiting, pending])
        elif waiting and (isinstance(command, Reroll) or isinstance(waiting[0].command, SessionCommand)):
            raise CommandError("waiting", Message("A command is waiting. Answer or cancel it first."))
        else:
            self._run(Attempt(self._seed, pending, asking=asking), waiting, self._history.agenda.plans, given)

    def _newcomers_in(self, command: Command) -> dict[int, str]:
        expected = likely_state(self._history, self._seed, self._waiting)
        return newcomers_in(command, expected, len(self._history.state.roster))

    def _require_possible_dice(self, pending: Pending) -> None:
        """The rules have their say when its time comes, but a slip of the finger is better heard of now."""
        try:
            with suppress(Waiting):
                try_out(
                    self._history, likely_state(self._history, self._seed, self._waiting), Attempt(self._seed, pending)
                )
        except CommandError as error:
            if error.code == "bad-die":
                raise

    def _run(self, attempt: Attempt, queue: Sequence[Pending], plans: tuple[Planned, ...], cause: Entry) -> None:
        """Carry out a command ahead of this queue, or record `cause` with the command waiting."""
        pending = attempt.pending
        before = self._history.state
        try:
            entry, after, new_id, passes, handovers = try_out(self._history, before, attempt)
        except Waiting:
            if not attempt.may_wait:
                raise
            self._note(cause, [pending, *queue], plans)
            return
        if pending.replies and entry.kind == "command" and entry.intent is not None:
            entry = replace(entry, command=write(entry.intent, before))
        if entry.kind == "correction" and self._is_script:
            # At the table the preview has said so.
            self.outcome.mended += mended_by(self._history, self._seed, entry)
        plans = plans if new_id else tuple(settled_plan(after, plan) for plan in plans)
        agenda = Agenda(tuple(queue), plans, self._history.agenda.auto)
        agenda = (agenda if new_id is None else self._renumbered(agenda, new_id, after)).unasked()
        self._add(replace(entry, joins=cause.joins, agenda=None if agenda == self._history.agenda else agenda))
        for each in passes:
            number = len(self._record.entries) + 1
            (passed, *later) = each.revised
            self._add(replace(each, id=number, joins=True, revised=(replace(passed, id=number), *later)))
        self.outcome.handovers += handovers
        if entry.kind != "correction":
            self.outcome.played.append(self._history.steps[-1])
        elif isinstance(pending.command, Correct | Insert):
            self.outcome.played.append(self._history.steps[pending.command.step - 1])

    def _run_or_drop(self, pending: Pending, queue: Sequence[Pending], plans: tuple[Planned, ...], joins: bool) -> None:
        cause = Entry("agenda", pending.line, intent=pending.command, id=pending.id, draw=pending.draw, joins=joins)
        try:
            self._run(Attempt(self._seed, pending), queue, plans, cause)
        except CommandError as error:
            state = self._history.state
            plan = as_plan(state, pending.command) if error.code == "not-your-turn" else None
            if plan is None or len(plans) >= MOST_WAITING:
                self._report_dropped(pending.command, pending.line, error)
            else:
                planned = Planned(plan.who, plan.command, write(plan.command, replace(state, active=plan.who)))
                self.outcome.planned.append(planned)
                plans = (*plans, planned)
            self._note(cause, queue, plans)

    def _renumbered(self, agenda: Agenda, moved: Renumbering, after: State) -> Agenda:
        """Less whatever names someone whom a correction has taken out of the fight."""
        new_id = moved.for_queue(self._history.state, after)
        waiting: list[Pending] = []
        plans: list[Planned] = []
        held: list[Pending | Planned] = [*agenda.waiting, *agenda.plans]
        for each in held:
            try:
                if isinstance(each, Planned):
                    plans.append(with_ids(each, new_id))
                else:
                    answered = tuple(replace(its, die=die) for its in each.answered for die in moved.dice([its.die]))
                    waiting.append(replace(with_ids(each, new_id), answered=answered))
            except CommandError as error:
                self._report_dropped(each.command, each.line, error)
        with suppress(CommandError):
            return Agenda(tuple(waiting), tuple(plans), agenda.auto and with_ids(agenda.auto, new_id))
        return Agenda(tuple(waiting), tuple(plans))

    def _answer(self, answer: Answer, line: str, question: str | None) -> None:
        place, state = addressee(self._history, self._seed, answer, question)
        pending = replace(self._waiting[place], overrides=self._waiting[place].overrides | self._overrides)
        if self._turns:
            pending = replace(pending, turns=(pending.turns or {}) | self._turns)
        pending, spare = with_answer(self._history, self._seed, state, pending, answer)
        cause = self._about(pending, line)
        cause = replace(cause, joins=False) if self.is_undone_alone else cause
        if place:
            self._note(cause, [*self._waiting[:place], pending, *self._waiting[place + 1 :]])
        else:
            self._run(Attempt(self._seed, pending, spare), self._waiting[1:], self._history.agenda.plans, cause)

    def cancel(self, cancel: Cancel, line: str, leaves_trace: bool = False) -> None:
        waiting = self._waiting
        plans = self._history.agenda.plans
        entry = Entry("agenda", line)
        if cancel.planned_for is not None:
            if all(plan.who != cancel.planned_for for plan in plans):
                name = likely_state(self._history, self._seed, waiting)[cancel.planned_for].name
                raise CommandError("no-plan", Message("Nothing is planned for {name}.", name=name))
            self._note(entry, waiting, tuple(plan for plan in plans if plan.who != cancel.planned_for))
            return
        if not waiting:
            raise CommandError("nothing-waiting", Message("Nothing is waiting for an answer."))
        if not 0 < cancel.place <= len(waiting):
            raise CommandError(
                "nothing-waiting", Message("The commands that wait are numbered 1 to {last}.", last=len(waiting))
            )
        dropped = waiting[cancel.place - 1]
        last = self._history.done[-1]
        is_fresh = last.entry.id == dropped.id and all(each.id != dropped.id for each in last.other.agenda.waiting)
        if is_fresh and len(waiting) == 1 and not leaves_trace:
            # Giving it was the last thing done, so it is as if it had never been given.
            self._add(Entry("cancel", line))
        else:
            self._note(entry, [each for each in waiting if each is not dropped], ends_auto=cancel.place == 1)

    def _plan(self, plan: Plan, line: str) -> None:
        state = self._history.state
        plans = self._history.agenda.plans
        _require_room(plans)
        its_turn = replace(likely_state(self._history, self._seed, self._waiting), active=plan.who)
        from_round = (state.round + 1) * (state.active == plan.who)
        newcomers = self._newcomers_in(replace(plan.command, by=plan.who))
        planned = Planned(plan.who, plan.command, write(plan.command, its_turn), from_round, newcomers)
        self._note(Entry("agenda", line), self._waiting, (*plans, planned))
