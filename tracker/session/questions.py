"""Trying what waits, and working out what it and the queue behind it ask."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import astuple, replace

from tracker.dice import SeededDice
from tracker.errors import CommandError, own_errors_as_failures
from tracker.fight.agenda import CHOICE, Pending, Planned, Question
from tracker.fight.commands import Attack, Command
from tracker.fight.facts import apply_facts
from tracker.fight.groups import regrouped
from tracker.fight.history import Entry, History
from tracker.fight.schema.ids import by_name, require_known, with_ids
from tracker.fight.session_commands import Correct, Drop, Insert, Reroll
from tracker.fight.state import State
from tracker.messages import Message
from tracker.session.attempt import Attempt, Waiting
from tracker.session.changed_actors import ChangedActor, doer_name
from tracker.session.corrections import Renumbering, revise
from tracker.text.narration.steps import command_of


class Decided(NamedTuple):
    entry: Entry
    state: State
    # After a correction.
    new_id: Renumbering | None = None
    passes: tuple[Entry, ...] = ()
    handovers: tuple[ChangedActor, ...] = ()


def as_of(state: State, command: Command) -> Command:
    """A command that has waited, with its groups as they are now."""
    command = regrouped(state, command)
    require_known(state, command)
    return command


def as_named(state: State, pending: Pending) -> Pending:
    """With its newcomers under the ids that they have here. Raises CommandError."""
    if not pending.newcomers:
        return pending
    new_id = by_name(state, pending.newcomers)
    dice = ((each, each.die.who and new_id(each.die.who)) for each in pending.answered)
    answered = tuple(replace(each, die=replace(each.die, who=who)) for each, who in dice)
    return replace(with_ids(pending, new_id), answered=answered)


def settled_plan(state: State, plan: Planned) -> Planned:
    """Once all its newcomers have joined, their ids hold."""
    with suppress(CommandError):
        if plan.newcomers:
            return replace(with_ids(plan, by_name(state, plan.newcomers)), newcomers={})
    return plan


@own_errors_as_failures()
def try_out(history: History, state: State, attempt: Attempt) -> Decided:
    """Raises CommandError or Waiting. Only a command of play is ever tried on another state than the history's."""
    attempt.pending = as_named(state, attempt.pending)
    command = attempt.pending.command
    if isinstance(command, Correct | Insert | Drop):
        return Decided(*revise(history, command, attempt))
    if not isinstance(command, Reroll):
        return Decided(*attempt.play(state, as_of(state, command)))
    if not history.steps or not history.steps[-1].entry.dice:
        raise CommandError("nothing-to-reroll", Message("The last command rolled no dice."))
    last = history.steps[-1]
    again = replace(command_of(last), given=command.given)
    seeded = SeededDice(attempt.seed, last.draw, last.rerolls + 1)
    return Decided(*attempt.decide(Entry("reroll", last.entry.command, id=last.id), last.before, again, seeded))


def question_from(stop: Waiting, question_id: str) -> Question:
    who, kind, sides, terms, needs, how = astuple(stop.request)
    assert who is not None
    return Question(
        question_id, who, apply_facts(stop.before, stop.facts)[who].name, kind, sides, dict(terms), needs, how
    )


class _Foreseen:
    """What has been worked out about the queue since the fight last changed, so that a longer one costs no more.

    It goes by the very objects, and keeps them, so that their ids are not used again.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self.after: dict[tuple[int, int], tuple[State, Pending, State]] = {}
        self.settled: dict[tuple[int, int], tuple[State, Pending]] = {}


_foreseen: WeakKeyDictionary[History, _Foreseen] = WeakKeyDictionary()


def _foreseen_for(history: History) -> _Foreseen:
    if history not in _foreseen or _foreseen[history].state is not history.state:
        _foreseen[history] = _Foreseen(history.state)
    return _foreseen[history]


def likely_state(history: History, seed: int, waiting: Sequence[Pending], state: State | None = None) -> State:
    """How the fight would stand after these, if the tracker rolled and chose all that they ask."""
    state = state or history.state
    known = _foreseen_for(history).after
    for pending in waiting:
        key = (id(state), id(pending))
        if key not in known:
            after = state
            with suppress(CommandError):
                after = try_out(history, state, Attempt(seed, replace(pending, ask="nobody"))).state
            known[key] = state, pending, after
        state = known[key][-1]
    return state


def _with_attack_dice(seed: int, state: State, pending: Pending) -> Pending:
    has_begun = pending.attack_dice or pending.answers or (pending.question and pending.question.kind != CHOICE)
    with suppress(CommandError), own_errors_as_failures():
        if (
            isinstance(pending.command, Attack)
            and not has_begun
            and isinstance(attack := as_of(state, pending.command), Attack)
        ):
            return replace(pending, attack_dice=Attempt(seed, pending).attack_dice(state, attack))
    return pending


def _with_question(history: History, seed: int, state: State, pending: Pending, entry_number: int) -> Pending:
    """A question that is still the same keeps its id."""
    known = pending.question or pending.former
    pending = replace(pending, former=None)
    try:
        with suppress(CommandError):
            try_out(history, state, Attempt(seed, pending))
    except Waiting as stop:
        if known is not None and question_from(stop, known.id) == known:
            return replace(pending, question=known)
        return replace(pending, question=question_from(stop, f"{entry_number}.{pending.id}"))
    return replace(pending, question=None)


def with_questions(history: History, seed: int, waiting: Sequence[Pending], entry_number: int) -> tuple[Pending, ...]:
    """Each with what it asks, and an attack with its dice."""
    state = history.state
    asking = list[Pending]()
    settled = _foreseen_for(history).settled
    for old in waiting:
        state = likely_state(history, seed, asking[-1:], state)
        pending = old
        if not asking or (id(state), id(old)) not in settled:
            with suppress(CommandError):
                pending = as_named(state, pending)
            pending = _with_attack_dice(seed, state, pending) if asking else pending
            pending = _with_question(history, seed, state, pending, entry_number)
            doer = doer_name(*(attack_in(history, state, pending) or (state, pending.command)))
            pending = replace(pending, doer=doer)
        if not asking and pending.question is not None and (pending.rolls_ahead or len(waiting) > 1):
            pending = _with_attack_dice(seed, state, pending)
        if pending == old:
            pending = old
            settled[id(state), id(old)] = state, old
        asking.append(pending)
    return tuple(asking)


def attack_in(history: History, state: State, pending: Pending) -> tuple[State, Attack] | None:
    """The attack that may ask for a defence, with the state that it meets."""
    command: Command | None = pending.command
    if isinstance(command, Correct | Insert):
        state = history.state_after(command.step - 1)
        command = command.command
    with suppress(CommandError):
        if isinstance(command, Attack) and isinstance(attack := as_of(state, command), Attack):
            return state, attack
    return None
