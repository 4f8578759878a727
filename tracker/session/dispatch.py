"""Handle one command or answer, and all that it sets going.

`take` carries out a command at once if nothing waits, and otherwise queues it. `run_queue` then works through the
agenda until something asks a question: the waiting commands, plans that fall due, and the commands of `auto`.

Every change is an entry in the record, a change to the agenda too. So undo and saves cover a half-answered command.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from tracker.dice import NONE_GIVEN, Asking
from tracker.errors import CommandError, Failure, Forbidden, own_errors_as_failures
from tracker.fight.agenda import MOST_WAITING, Agenda, Ask, Override, Pending, Planned, TurnChoice
from tracker.fight.commands import DEEDS, Command, Next
from tracker.fight.history import Entry
from tracker.fight.schema.ids import newcomers_in
from tracker.fight.session_commands import (
    Answer,
    Auto,
    Cancel,
    First,
    Plan,
    Redo,
    Reroll,
    SessionCommand,
    Undo,
    Volley,
)
from tracker.fight.state import State
from tracker.messages import Message
from tracker.session.agenda_runner import AgendaRunner, without
from tracker.session.answers import find_answered, with_answer
from tracker.session.attempt import Attempt, Waiting
from tracker.session.auto_player import AutoPlayer
from tracker.session.changed_actors import ready_to_interrupt
from tracker.session.questions import likely_state, try_command
from tracker.session.record import Record
from tracker.session.supposing import AIMED_DEEDS
from tracker.session.volleys.answering import volley_answerer, with_volley_answer
from tracker.text.grammar import write


def _require_room(commands: Sequence[object]) -> None:
    if len(commands) >= MOST_WAITING:
        reason = Message("At most {most} commands can wait or be planned. Answer or cancel some.", most=MOST_WAITING)
        raise CommandError("too-many", reason)


def _target_has_fallen(command: Command, before: State, now: State) -> bool:
    targets = command.targets if isinstance(command, AIMED_DEEDS) else ()
    return any(other.standing and not now[other.id].standing for other in before.everyone() if other.id in targets)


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
        self._history = record.history
        self._seed = record.heading.seed
        self._is_script = is_script
        self._runner = AgendaRunner(record, ask, overrides, is_script, turns)
        self._auto = AutoPlayer(record, self._runner, pauses_for_readied)
        self.result = self._runner.result
        # Whether one undo takes back an answer without its command.
        self.is_undone_alone = False

    def take(self, command: Command, line: str, asking: Asking | None = None, question: str | None = None) -> None:
        """Handle any command. `question` is the id of the question that an answer is for."""
        match command:
            case Undo():
                if not self._history.done:
                    raise CommandError("nothing-to-undo", Message("There is nothing to undo."))
                self.result.undone = self._history.done[-1]
                self._runner.add(Entry("undo"))
            case Redo():
                if not self._history.taken_back:
                    raise CommandError("nothing-to-redo", Message("There is nothing to redo."))
                self.result.redone = self._history.taken_back[-1]
                self._runner.add(Entry("redo"))
            case Answer():
                self._answer(command, line, question)
            case Cancel():
                self.cancel(command, line)
            case Plan():
                self._plan(command, line)
            case Auto() | Volley():
                self._auto.begin(command, line)
            case First():
                self._run_first(command.command, command.force, asking)
            case _:
                self._run_or_queue(self._runner.new_pending(command, line), asking)

    def take_all(self, commands: Sequence[Command], line_for: Callable[[Command], str]) -> None:
        """Handle several commands as one thing to undo. One that is refused is reported, and the rest go on."""
        self._runner.is_one_undo = True
        self.is_undone_alone = True
        for command in commands:
            line = line_for(command)
            try:
                self.take(command, line)
            except CommandError as error:
                self._runner.report_dropped(command, line, error)
            self.run_queue()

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
                    if agenda.auto is not None and self._auto.is_next(agenda.auto):
                        self._auto.play_step(agenda.auto)
                    elif plan is not None:
                        self.run_plan(plan, joins=True)
                    elif agenda.waiting:
                        self._runner.run_or_drop(agenda.waiting[0], agenda.queue, agenda.plans, joins=True)
                    else:
                        return
            except Failure as failure:
                self._give_up(failure, plan)

    def _give_up(self, failure: Failure, plan: Planned | None) -> None:
        """Drop what was next without working anything out, since that is what failed. It must not be met again."""
        agenda = self._history.agenda
        failed: Planned | Pending | None = plan or next(iter(agenda.waiting), None)
        if failed is None:
            self._runner.report_dropped(Auto(), "auto", failure)
        else:
            self._runner.report_dropped(failed.command, failed.line, failure)
        waiting = without(agenda.waiting, failed)
        plans = without(agenda.plans, failed)
        self._runner.add(Entry("agenda", joins=True, agenda=Agenda(waiting, plans).unasked()))

    def run_plan(self, plan: Planned, joins: bool = False) -> None:
        """Carry out a plan, or drop it if it is refused. With `joins`, it is undone together with what came before."""
        pending = replace(self._runner.new_pending(plan.command, plan.line), newcomers=plan.newcomers)
        self._runner.run_or_drop(pending, self._runner.waiting, without(self._history.agenda.plans, plan), joins)

    def run_turn_of_plans(self) -> None:
        """Carry out this turn's plans, for one undo. Stop wherever the GM may want to think again."""
        self._runner.is_one_undo = True
        first = self._history.state
        plan = self._history.agenda.plan_due(first)
        while plan is not None:
            self.run_plan(plan)
            state = self._history.state
            is_same_turn = (state.active, state.round) == (first.active, first.round)
            if self._runner.waiting or self.result.dropped or isinstance(plan.command, Next) or not is_same_turn:
                return
            plan = self._history.agenda.plan_due(state)
            if plan is not None and _target_has_fallen(plan.command, first, state):
                return

    def _run_first(self, deed: Command, force: bool, asking: Asking | None) -> None:
        """Run a readied deed ahead of all that waits."""
        state = self._history.state
        waiting = self._runner.waiting
        if waiting and isinstance(waiting[0].command, SessionCommand):
            raise CommandError("waiting", Message("A command is waiting. Answer or cancel it first."))
        _require_room(waiting)
        deed = replace(deed, force=deed.force or force)
        is_ready = any(combatant.id == deed.by for combatant in ready_to_interrupt(state))
        if not isinstance(deed, DEEDS) or not (is_ready or deed.force):
            reason = Message("Only a readied deed can go first. Name someone who holds a readied action.")
            raise Forbidden("not-readied", reason)
        pending = self._runner.new_pending(deed, write(replace(deed, given=NONE_GIVEN), state))
        cause = Entry("agenda", pending.line, intent=deed, id=pending.id, draw=pending.draw)
        self._runner.run(Attempt(self._seed, pending, asking=asking), waiting, self._history.agenda.plans, cause)

    def take_back_answer(self) -> None:
        """Remove the latest answer from the first waiting command."""
        if not self._runner.waiting or not self._runner.waiting[0].answers:
            return
        first, *queue = self._runner.waiting
        if first.chosen and first.chosen[-1].after_dice >= len(first.answered):
            earlier = replace(first, chosen=first.chosen[:-1])
        elif first.answered:
            earlier = replace(first, answered=first.answered[:-1])
        elif first.offered:
            earlier = replace(first, offered=first.offered[:-1])
        else:
            earlier = replace(first, replies=first.replies[:-1])
        self._runner.set_agenda(self._entry_about(first, first.line), [replace(earlier, question=None), *queue])

    def _entry_about(self, pending: Pending, line: str) -> Entry:
        """Make an entry for an answer. It is undone together with its command, unless something came between."""
        done = self._history.done
        return Entry("agenda", line, id=pending.id, joins=bool(done) and done[-1].last_id == pending.id)

    def _run_or_queue(self, pending: Pending, asking: Asking | None) -> None:
        """Run a new command, or queue it behind those that wait. A correction goes ahead of commands of play."""
        command = pending.command
        waiting = self._runner.waiting
        cause = Entry("agenda", pending.line, intent=command, id=pending.id, draw=pending.draw)
        if waiting and not isinstance(command, SessionCommand):
            _require_room(waiting)
            pending = replace(pending, newcomers=self._newcomers_in(command))
            self._require_possible_dice(pending)
            self._runner.set_agenda(cause, [*waiting, pending])
        elif waiting and (isinstance(command, Reroll) or isinstance(waiting[0].command, SessionCommand)):
            raise CommandError("waiting", Message("A command is waiting. Answer or cancel it first."))
        else:
            self._runner.run(Attempt(self._seed, pending, asking=asking), waiting, self._history.agenda.plans, cause)

    def _expected_state(self) -> State:
        return likely_state(self._history, self._seed, self._runner.waiting)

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

    def _answer(self, answer: Answer, line: str, question: str | None) -> None:
        asked = self._history.agenda.question
        if question is not None:
            asked = self._runner.waiting[find_answered(self._history, self._seed, answer, question)[0]].question
        who = volley_answerer(self._history, answer, asked)
        if who is None:
            self._answer_one(answer, line, question)
        else:
            # It joins nothing, so one undo takes back one player's answer and all that it lets run.
            shared = with_volley_answer(self._history, self._seed, answer, who)
            self._runner.set_agenda(Entry("agenda", line), shared.waiting)

    def _answer_one(self, answer: Answer, line: str, question: str | None) -> None:
        place, state = find_answered(self._history, self._seed, answer, question)
        waiting = self._runner.waiting
        pending = waiting[place]
        pending = replace(pending, overrides=pending.overrides | self._runner.overrides)
        if self._runner.turns:
            pending = replace(pending, turns=(pending.turns or {}) | self._runner.turns)
        pending, spare_dice = with_answer(self._history, self._seed, state, pending, answer)
        cause = self._entry_about(pending, line)
        if self.is_undone_alone:
            cause = replace(cause, joins=False)
        if place == 0:
            self._runner.run(Attempt(self._seed, pending, spare_dice), waiting[1:], self._history.agenda.plans, cause)
        else:
            self._runner.set_agenda(cause, [*waiting[:place], pending, *waiting[place + 1 :]])

    def cancel(self, cancel: Cancel, line: str, leaves_trace: bool = False) -> None:
        """Drop a waiting command or a combatant's plans. With `leaves_trace`, undo can always bring it back."""
        if cancel.planned_for is not None:
            self._cancel_plans(cancel.planned_for, line)
            return
        waiting = self._runner.waiting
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
            self._runner.add(Entry("cancel", line))
        else:
            rest = without(waiting, dropped)
            ends_auto = cancel.place == 1 and not any(pending.is_in_volley for pending in rest)
            self._runner.set_agenda(Entry("agenda", line), rest, ends_auto=ends_auto)

    def _cancel_plans(self, who: int, line: str) -> None:
        plans = self._history.agenda.plans
        others = tuple(plan for plan in plans if plan.who != who)
        if len(others) == len(plans):
            name = self._expected_state()[who].noun
            raise CommandError("no-plan", Message("Nothing is planned for {name}.", name=name))
        self._runner.set_agenda(Entry("agenda", line), self._runner.waiting, others)

    def _plan(self, plan: Plan, line: str) -> None:
        state = self._history.state
        plans = self._history.agenda.plans
        _require_room(plans)
        its_turn = replace(self._expected_state(), active=plan.who)
        # What is planned in one's own turn is for the next round.
        from_round = state.round + 1 if state.active == plan.who else 0
        newcomers = self._newcomers_in(replace(plan.command, by=plan.who))
        planned = Planned(plan.who, plan.command, write(plan.command, its_turn), from_round, newcomers)
        self._runner.set_agenda(Entry("agenda", line), self._runner.waiting, (*plans, planned))
