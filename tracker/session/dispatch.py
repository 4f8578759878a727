"""Handle one command or answer, and all that it sets going.

`take` carries out a command at once if nothing waits, and otherwise queues it. `run_queue` then works through the
agenda until something asks a question: the waiting commands, plans that fall due, and the commands of `auto`.

Every change is an entry in the record, a change to the agenda too. So undo and saves cover a half-answered command.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from tracker.analysis.tactics.choice import choose
from tracker.dice import NONE_GIVEN, Asking
from tracker.errors import CommandError, Failure, Forbidden, own_errors_as_failures
from tracker.fight.agenda import MOST_WAITING, Agenda, Ask, Autoplay, Override, Pending, Planned, TurnChoice
from tracker.fight.commands import Command
from tracker.fight.history import Entry
from tracker.fight.schema.ids import newcomers_in
from tracker.fight.session_commands import (
    Answer,
    Auto,
    Cancel,
    Correct,
    First,
    Insert,
    Plan,
    Redo,
    Reroll,
    SessionCommand,
    Undo,
    Volley,
)
from tracker.fight.state import State
from tracker.messages import Message
from tracker.session.answers import find_answered, with_answer
from tracker.session.attempt import Attempt, Waiting
from tracker.session.autoplay import CachingLineWriter, autoplay_for, first_approach, reason_to_stop
from tracker.session.changed_actors import DEEDS, ready_to_interrupt
from tracker.session.corrections.renumbering import renumbered_agenda
from tracker.session.corrections.rule_changes import changed_by_todays_rules
from tracker.session.declarations import as_plan
from tracker.session.questions import Decided, likely_state, plan_with_newcomer_ids, try_command, with_questions
from tracker.session.record import Record
from tracker.session.result import DispatchResult, Dropped
from tracker.session.supposing import AIMED_DEEDS, volley_targets
from tracker.session.volleys.answering import volley_answerer, with_volley_answer
from tracker.session.volleys.declaring import declared_commands, is_ahead_of_its_turn
from tracker.session.volleys.dice import with_dice_passed_on
from tracker.storage.disk.crashes import log_crash
from tracker.text.grammar import write
from tracker.text.narration.questions import command_text

T = TypeVar("T")


def _without(items: Sequence[T], unwanted: object) -> tuple[T, ...]:
    """Leave out this very object. An equal one stays."""
    return tuple(item for item in items if item is not unwanted)


def _require_room(commands: Sequence[object]) -> None:
    if len(commands) >= MOST_WAITING:
        reason = Message("At most {most} commands can wait or be planned. Answer or cancel some.", most=MOST_WAITING)
        raise CommandError("too-many", reason)


class Dispatch:
    """Adds the entries for one command or answer to a record, and collects them in `result`.

    Whatever raises CommandError here does so before the first entry is added.
    """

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
        self._lines = CachingLineWriter()
        self._pauses_for_readied = pauses_for_readied
        self.result = DispatchResult()
        # Whether one undo takes back an answer without its command.
        self.is_undone_alone = False

    @property
    def _waiting(self) -> tuple[Pending, ...]:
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
            overrides=self._overrides,
            turns=self._turns,
        )

    def take(self, command: Command, line: str, asking: Asking | None = None, question: str | None = None) -> None:
        """Handle any command. `question` is the id of the question that an answer is for."""
        match command:
            case Undo():
                if not self._history.done:
                    raise CommandError("nothing-to-undo", Message("There is nothing to undo."))
                self.result.undone = self._history.done[-1]
                self._add(Entry("undo"))
            case Redo():
                if not self._history.taken_back:
                    raise CommandError("nothing-to-redo", Message("There is nothing to redo."))
                self.result.redone = self._history.taken_back[-1]
                self._add(Entry("redo"))
            case Answer():
                self._answer(command, line, question)
            case Cancel():
                self.cancel(command, line)
            case Plan():
                self._plan(command, line)
            case Auto() | Volley():
                self._begin_auto(command, line)
            case First():
                self._run_first(command.command, command.force, asking)
            case _:
                self._run_or_queue(self.new_pending(command, line), asking)

    def run_queue(self) -> None:
        """Run what is next on the agenda, until something asks a question or nothing is left."""
        if self.result.undone or self.result.redone:
            return
        while self._history.agenda.question is None:
            agenda = self._history.agenda
            # A script's plan goes ahead of the queue, which may end its turn.
            plan = agenda.plan_due(self._history.state) if self._is_script else None
            try:
                with own_errors_as_failures():
                    if agenda.auto is not None and self._is_next(agenda.auto):
                        self._play_auto_step(agenda.auto)
                    elif plan is not None:
                        self.run_plan(plan, joins=True)
                    elif agenda.waiting:
                        self._run_or_drop(agenda.waiting[0], agenda.queue, agenda.plans, joins=True)
                    else:
                        return
            except Failure as failure:
                self._give_up(failure, plan)

    def _is_next(self, auto: Autoplay) -> bool:
        """Tell whether `auto` takes a step, or ends, before the first waiting command runs."""
        if not self._waiting:
            return True
        if not auto.is_volley:
            return False
        state = self._history.state
        if reason_to_stop(auto, state):
            # What was queued behind a volley must not set it going again.
            return not any(pending.is_in_volley for pending in self._waiting)
        return len(self._waiting) < MOST_WAITING and is_ahead_of_its_turn(state, self._waiting[0])

    def _give_up(self, failure: Failure, plan: Planned | None) -> None:
        """Drop what was next without working anything out, since that is what failed. It must not be met again."""
        agenda = self._history.agenda
        failed: Planned | Pending | None = plan or next(iter(agenda.waiting), None)
        if failed is None:
            self._report_dropped(Auto(), "auto", failure)
        else:
            self._report_dropped(failed.command, failed.line, failure)
        waiting = _without(agenda.waiting, failed)
        plans = _without(agenda.plans, failed)
        self._add(Entry("agenda", joins=True, agenda=Agenda(waiting, plans).unasked()))

    def _report_dropped(self, command: Command, line: str, error: CommandError) -> None:
        if isinstance(error, Failure):
            error = CommandError(error.code, log_crash(error.error))
        self.result.dropped.append(Dropped(command, line, error))

    def run_plan(self, plan: Planned, joins: bool = False) -> None:
        """Carry out a plan, or drop it if it is refused. With `joins`, it is undone together with what came before."""
        pending = replace(self.new_pending(plan.command, plan.line), newcomers=plan.newcomers)
        self._run_or_drop(pending, self._waiting, _without(self._history.agenda.plans, plan), joins)

    def _begin_auto(self, command: Auto | Volley, line: str) -> None:
        agenda = self._history.agenda
        pending = self.new_pending(command, line)
        if agenda.auto is not None or any(isinstance(other.command, SessionCommand) for other in agenda.waiting):
            raise CommandError("waiting", Message("A command is waiting. Answer or cancel it first."))
        state = likely_state(self._history, self._seed, agenda.waiting)
        auto = autoplay_for(command, state, pending)
        self._add(Entry("agenda", line, intent=command, id=pending.id, agenda=replace(agenda, auto=auto)))
        stop = None if agenda.waiting else reason_to_stop(auto, state)
        if stop:
            # With no turn to play, it leaves nothing to undo.
            self.result.stopped = stop
            self._add(Entry("cancel", line))

    def _play_auto_step(self, auto: Autoplay) -> None:
        """Play one command of `auto`, or end it. A plan that is due comes before tactics."""
        state = self._history.state
        agenda = self._history.agenda
        stop = reason_to_stop(auto, state)
        if stop is None and self._pauses_for_readied and self.result.played and first_approach(self._history.steps):
            stop = "readied"
        if stop:
            self.result.stopped = stop
            self._end_auto()
            return
        plan = agenda.plan_due(state)
        if plan is None:
            command = choose(state, auto.prefer)
            pending = self.new_pending(command, self._lines.write(command, state))
        else:
            pending = replace(self.new_pending(plan.command, plan.line), newcomers=plan.newcomers)
        pending = replace(pending, ask=auto.ask, rolls_ahead=auto.rolls_ahead, overrides={}, turns=None)
        dropped_before = len(self.result.dropped)
        may_wait = not auto.is_volley or bool(agenda.waiting)
        try:
            self._run_or_drop(pending, agenda.waiting, _without(agenda.plans, plan), joins=True, may_wait=may_wait)
        except Waiting:
            self._declare_volley(auto, pending)
        if plan is None and len(self.result.dropped) > dropped_before:
            # Events that never end can refuse even `next`, and tactics would only choose it again.
            self._end_auto()

    def _declare_volley(self, auto: Autoplay, first: Pending) -> None:
        """Queue this command and the rest of the run. Each has an entry, whose number is its id."""
        commands, plans_used = zip(*declared_commands(self._history, self._seed, auto, first, self._lines), strict=True)
        waiting = with_questions(self._history, self._seed, commands, first.id)
        for count, (pending, plan) in enumerate(zip(waiting, plans_used, strict=True), start=1):
            agenda = Agenda(waiting[:count], _without(self._history.agenda.plans, plan), auto)
            self._add(Entry("agenda", pending.line, id=pending.id, draw=pending.draw, joins=True, agenda=agenda))

    def _run_first(self, deed: Command, force: bool, asking: Asking | None) -> None:
        """Run a readied deed ahead of all that waits."""
        state = self._history.state
        waiting = self._waiting
        if waiting and isinstance(waiting[0].command, SessionCommand):
            raise CommandError("waiting", Message("A command is waiting. Answer or cancel it first."))
        _require_room(waiting)
        deed = replace(deed, force=deed.force or force)
        is_ready = any(combatant.id == deed.by for combatant in ready_to_interrupt(state))
        if not isinstance(deed, DEEDS) or not (is_ready or deed.force):
            reason = Message("Only a readied deed can go first. Name someone who holds a readied action.")
            raise Forbidden("not-readied", reason)
        pending = self.new_pending(deed, write(replace(deed, given=NONE_GIVEN), state))
        cause = Entry("agenda", pending.line, intent=deed, id=pending.id, draw=pending.draw)
        self._run(Attempt(self._seed, pending, asking=asking), waiting, self._history.agenda.plans, cause)

    def _end_auto(self) -> None:
        self._add(Entry("agenda", joins=True, agenda=replace(self._history.agenda, auto=None)))

    def take_back_answer(self) -> None:
        """Remove one answer from the first waiting command: a die if it has one, or else a choice of defence."""
        if not self._waiting or not self._waiting[0].answers:
            return
        first, *queue = self._waiting
        if first.answered:
            earlier = replace(first, answered=first.answered[:-1])
        elif first.offered:
            earlier = replace(first, offered=first.offered[:-1])
        else:
            earlier = replace(first, replies=first.replies[:-1])
        self._set_agenda(self._entry_about(first, first.line), [replace(earlier, question=None), *queue])

    def _add(self, entry: Entry) -> None:
        self._record.add(entry)
        self.result.entries.append(entry)

    def _set_agenda(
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
        self._add(replace(entry, agenda=Agenda(waiting, plans, auto)))

    def _entry_about(self, pending: Pending, line: str) -> Entry:
        """Make an entry for an answer. It is undone together with its command, unless something came between."""
        done = self._history.done
        return Entry("agenda", line, id=pending.id, joins=bool(done) and done[-1].last_id == pending.id)

    def _run_or_queue(self, pending: Pending, asking: Asking | None) -> None:
        """Run a new command, or queue it behind those that wait. A correction goes ahead of commands of play."""
        command = pending.command
        waiting = self._waiting
        cause = Entry("agenda", pending.line, intent=command, id=pending.id, draw=pending.draw)
        if waiting and not isinstance(command, SessionCommand):
            _require_room(waiting)
            pending = replace(pending, newcomers=self._newcomers_in(command))
            self._require_possible_dice(pending)
            self._set_agenda(cause, [*waiting, pending])
        elif waiting and (isinstance(command, Reroll) or isinstance(waiting[0].command, SessionCommand)):
            raise CommandError("waiting", Message("A command is waiting. Answer or cancel it first."))
        else:
            self._run(Attempt(self._seed, pending, asking=asking), waiting, self._history.agenda.plans, cause)

    def _expected_state(self) -> State:
        return likely_state(self._history, self._seed, self._waiting)

    def _newcomers_in(self, command: Command) -> dict[int, str]:
        """Name those in a command whom a waiting command has yet to add to the fight."""
        return newcomers_in(command, self._expected_state(), len(self._history.state.roster))

    def _require_possible_dice(self, pending: Pending) -> None:
        """Refuse a mistyped die in a queued command now. Any other objection waits until the command runs."""
        try:
            with suppress(Waiting):
                try_command(self._history, self._expected_state(), Attempt(self._seed, pending))
        except CommandError as error:
            if error.code == "bad-die":
                raise

    def _run(self, attempt: Attempt, queue: Sequence[Pending], plans: tuple[Planned, ...], cause: Entry) -> None:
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
            self._set_agenda(cause, [pending, *queue], plans)
            return
        entry = decided.entry
        if attempt.passes_on:
            queue = with_dice_passed_on(queue, attempt.named_left)
        has_lost_targets = pending.is_in_volley and entry.intent != pending.command
        if (pending.replies or has_lost_targets) and entry.kind == "command" and entry.intent is not None:
            # The line is written again, to name the defences that were chosen.
            entry = replace(entry, command=write(entry.intent, before))
        if entry.kind == "correction" and self._is_script:
            # At the table the preview has said so.
            self.result.mended += changed_by_todays_rules(self._history, self._seed, entry)
        agenda = self._agenda_after(decided, queue, plans)
        changed_agenda = None if agenda == self._history.agenda else agenda
        self._add(replace(entry, joins=cause.joins, agenda=changed_agenda))
        for insertion in decided.passes:
            number = len(self._record.entries) + 1
            passed, *later = insertion.revised
            self._add(replace(insertion, id=number, joins=True, revised=(replace(passed, id=number), *later)))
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

    def _run_or_drop(
        self, pending: Pending, queue: Sequence[Pending], plans: tuple[Planned, ...], joins: bool, may_wait: bool = True
    ) -> None:
        """Run a command whose time has come. A refused one is dropped, or planned if it is only out of turn.

        Unless it `may_wait`, a question raises Waiting.
        """
        attempt = Attempt(self._seed, pending)
        attempt.may_wait = may_wait
        cause = Entry("agenda", pending.line, intent=pending.command, id=pending.id, draw=pending.draw, joins=joins)
        try:
            self._run(attempt, queue, plans, cause)
        except CommandError as error:
            state = self._history.state
            plan = as_plan(state, pending.command) if error.code == "not-your-turn" else None
            if pending.is_in_volley:
                self._report_dropped_from_volley(pending, error)
            elif plan is None or len(plans) >= MOST_WAITING:
                self._report_dropped(pending.command, pending.line, error)
            else:
                planned = Planned(plan.who, plan.command, write(plan.command, replace(state, active=plan.who)))
                self.result.planned.append(planned)
                plans = (*plans, planned)
            self._set_agenda(cause, queue, plans)

    def _report_dropped_from_volley(self, pending: Pending, error: CommandError) -> None:
        """Tell of a dropped attack, but not of the moves and the end of a turn that go with it."""
        if isinstance(error, Failure):
            self._report_dropped(pending.command, pending.line, error)
        elif isinstance(pending.command, AIMED_DEEDS):
            # It is not to be forced later, in someone else's turn.
            self._report_dropped(pending.command, command_text(pending), CommandError(error.code, error.args[0]))

    def _answer(self, answer: Answer, line: str, question: str | None) -> None:
        asked = self._history.agenda.question
        if question is not None:
            asked = self._waiting[find_answered(self._history, self._seed, answer, question)[0]].question
        who = volley_answerer(self._history, answer, asked)
        if who is None:
            self._answer_one(answer, line, question)
        else:
            # It joins nothing, so one undo takes back one player's answer and all that it lets run.
            shared = with_volley_answer(self._history, self._seed, answer, who)
            self._set_agenda(Entry("agenda", line), shared.waiting)

    def _answer_one(self, answer: Answer, line: str, question: str | None) -> None:
        place, state = find_answered(self._history, self._seed, answer, question)
        waiting = self._waiting
        pending = waiting[place]
        pending = replace(pending, overrides=pending.overrides | self._overrides)
        if self._turns:
            pending = replace(pending, turns=(pending.turns or {}) | self._turns)
        pending, spare_dice = with_answer(self._history, self._seed, state, pending, answer)
        cause = self._entry_about(pending, line)
        if self.is_undone_alone:
            cause = replace(cause, joins=False)
        if place == 0:
            self._run(Attempt(self._seed, pending, spare_dice), waiting[1:], self._history.agenda.plans, cause)
        else:
            self._set_agenda(cause, [*waiting[:place], pending, *waiting[place + 1 :]])

    def cancel(self, cancel: Cancel, line: str, leaves_trace: bool = False) -> None:
        """Drop a waiting command or a combatant's plans. With `leaves_trace`, undo can always bring it back."""
        if cancel.planned_for is not None:
            self._cancel_plans(cancel.planned_for, line)
            return
        waiting = self._waiting
        if not waiting:
            raise CommandError("nothing-waiting", Message("Nothing is waiting for an answer."))
        if not 0 < cancel.place <= len(waiting):
            reason = Message("The commands that wait are numbered 1 to {last}.", last=len(waiting))
            raise CommandError("nothing-waiting", reason)
        dropped = waiting[cancel.place - 1]
        last = self._history.done[-1]
        ids_before_last = [pending.id for pending in last.other.agenda.waiting]
        was_given_last = last.entry.id == dropped.id and dropped.id not in ids_before_last
        if was_given_last and len(waiting) == 1 and not leaves_trace:
            # It is as if the command had never been given.
            self._add(Entry("cancel", line))
        else:
            rest = _without(waiting, dropped)
            ends_auto = cancel.place == 1 and not any(pending.is_in_volley for pending in rest)
            self._set_agenda(Entry("agenda", line), rest, ends_auto=ends_auto)

    def _cancel_plans(self, who: int, line: str) -> None:
        plans = self._history.agenda.plans
        others = tuple(plan for plan in plans if plan.who != who)
        if len(others) == len(plans):
            name = self._expected_state()[who].name
            raise CommandError("no-plan", Message("Nothing is planned for {name}.", name=name))
        self._set_agenda(Entry("agenda", line), self._waiting, others)

    def _plan(self, plan: Plan, line: str) -> None:
        state = self._history.state
        plans = self._history.agenda.plans
        _require_room(plans)
        its_turn = replace(self._expected_state(), active=plan.who)
        # What is planned in one's own turn is for the next round.
        from_round = state.round + 1 if state.active == plan.who else 0
        newcomers = self._newcomers_in(replace(plan.command, by=plan.who))
        planned = Planned(plan.who, plan.command, write(plan.command, its_turn), from_round, newcomers)
        self._set_agenda(Entry("agenda", line), self._waiting, (*plans, planned))
