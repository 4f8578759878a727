"""Try waiting commands, and work out what each in the queue asks.

The first command meets the fight as it stands. Each later one meets a likely state: the fight after those before it,
with the tracker's dice in place of every missing answer. So a player can be asked for a defence well before the attack
is reached. If the real answers lead somewhere else, the question is worked out again.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import astuple, replace

from tracker.dice import SeededDice
from tracker.errors import CommandError, own_errors_as_failures
from tracker.fight.agenda import CHOICE, Incoming, Pending, Planned, Question
from tracker.fight.commands import Attack, Command, innermost
from tracker.fight.facts import apply_facts
from tracker.fight.facts.deeds import Reacted
from tracker.fight.groups import with_groups_resolved
from tracker.fight.history import Entry, History
from tracker.fight.schema.ids import renumber_by_name, require_known, with_ids
from tracker.fight.session_commands import Correct, Drop, Insert, Reroll
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules.decisions import DefenceWanted, ReactionWanted
from tracker.session.attempt import Attempt, Waiting
from tracker.session.changed_actors import ChangedActor, implied_actor_name
from tracker.session.corrections.renumbering import Renumbering
from tracker.session.corrections.revision import revise
from tracker.session.supposing import as_due, with_nothing_asked, with_players_unhurt
from tracker.text.language.labels import ability_label
from tracker.text.narration.steps import command_of


class Decided(NamedTuple):
    """What a command would do: its entry, and the state after it."""

    entry: Entry
    state: State
    # The rest are a correction's, as in `Revision`.
    renumbering: Renumbering | None = None
    passes: tuple[Entry, ...] = ()
    handovers: tuple[ChangedActor, ...] = ()


def with_current_groups(state: State, command: Command) -> Command:
    """Bring a waiting command up to date, with its groups as they are in this state. Raises CommandError."""
    command = with_groups_resolved(state, command)
    require_known(state, command)
    return command


def _with_newcomer_ids(state: State, pending: Pending) -> Pending:
    """Give those who had yet to join when the command was given their ids in this state. Raises CommandError."""
    if not pending.newcomers:
        return pending
    new_id = renumber_by_name(state, pending.newcomers)
    answered = []
    for answer in pending.answered:
        if answer.die.who:
            answer = replace(answer, die=replace(answer.die, who=new_id(answer.die.who)))
        answered.append(answer)
    return replace(with_ids(pending, new_id), answered=tuple(answered))


def plan_with_newcomer_ids(state: State, plan: Planned) -> Planned:
    """Fix a plan's ids for good, once all the newcomers that it names have joined."""
    with suppress(CommandError):
        if plan.newcomers:
            return replace(with_ids(plan, renumber_by_name(state, plan.newcomers)), newcomers={})
    return plan


@own_errors_as_failures()
def try_command(history: History, state: State, attempt: Attempt) -> Decided:
    """Decide any pending command without applying it. Raises CommandError or Waiting.

    Only a command of play is ever tried on another state than the history's.
    """
    attempt.pending = _with_newcomer_ids(state, attempt.pending)
    command = attempt.pending.command
    if isinstance(command, Correct | Insert | Drop):
        return Decided(*revise(history, command, attempt))
    if isinstance(command, Reroll):
        return _try_reroll(history, command, attempt)
    command = as_due(state, attempt.pending, with_current_groups(state, command))
    return Decided(*attempt.play(state, command))


def _try_reroll(history: History, reroll: Reroll, attempt: Attempt) -> Decided:
    if not history.steps or not history.steps[-1].entry.dice:
        raise CommandError("nothing-to-reroll", Message("The last command rolled no dice."))
    last = history.steps[-1]
    command = replace(command_of(last), given=reroll.given)
    seeded = SeededDice(attempt.seed, last.draw, last.rerolls + 1)
    blank = Entry("reroll", last.entry.command, id=last.id)
    return Decided(*attempt.decide(blank, last.before, command, seeded))


def question_from(stop: Waiting, question_id: str) -> Question:
    who, kind, sides, terms, needs, how = astuple(stop.request)
    assert who is not None
    # The command itself may have added the one who is asked.
    state = apply_facts(stop.before, stop.facts)
    asked = state[who]
    wanted = stop.wanted
    is_follow_up = wanted is not None or any(isinstance(fact, Reacted) for fact in stop.facts)
    question = Question(question_id, who, asked.name, kind, sides, dict(terms), needs, how, is_follow_up=is_follow_up)
    if isinstance(wanted, ReactionWanted):
        name = ability_label(state.scenario, wanted.ability)
        return replace(question, how=name, ability=wanted.ability, targets=wanted.targets)
    if isinstance(wanted, DefenceWanted):
        return replace(question, incoming=Incoming(wanted.attack, asked.actions, asked.auxiliary))
    return question


def stop_of(history: History, seed: int, state: State, pending: Pending) -> Waiting | None:
    """Find where a command stops with the answers that it has, if it does."""
    try:
        with suppress(CommandError):
            try_command(history, state, Attempt(seed, pending))
    except Waiting as stop:
        return stop
    return None


class _QueueCache:
    """Holds what has been worked out about the queue since the fight last changed, so a longer one costs no more.

    Keys are the `id()` of a state and of a pending command. The values keep both alive, so that no id is used again.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        # The last item is the likely state after the command.
        self.states_after: dict[tuple[int, int], tuple[State, Pending, State]] = {}
        # The commands whose questions are already right for that state.
        self.unchanged: dict[tuple[int, int], tuple[State, Pending]] = {}


_queue_caches: WeakKeyDictionary[History, _QueueCache] = WeakKeyDictionary()


def _queue_cache(history: History) -> _QueueCache:
    if history not in _queue_caches or _queue_caches[history].state is not history.state:
        _queue_caches[history] = _QueueCache(history.state)
    return _queue_caches[history]


def likely_state(history: History, seed: int, waiting: Sequence[Pending], state: State | None = None) -> State:
    """Return how the fight would stand after these commands, if the tracker rolled and chose all that they ask.

    A volley is supposed to hurt no player.
    """
    state = state or history.state
    known = _queue_cache(history).states_after
    for pending in waiting:
        key = (id(state), id(pending))
        if key not in known:
            after = state
            with suppress(CommandError):
                after = try_command(history, state, Attempt(seed, with_nothing_asked(state, pending))).state
                after = with_players_unhurt(state, after, pending)
            known[key] = state, pending, after
        state = known[key][-1]
    return state


def _keep_likely_state(history: History, state: State, old: Pending, new: Pending) -> None:
    """Let a command keep the likely state after it, if all that is new is what it asks and its actor's name."""
    known = _queue_cache(history).states_after
    old_key = (id(state), id(old))
    if old_key in known and replace(new, question=old.question, former=old.former, doer=old.doer) == old:
        known[id(state), id(new)] = state, new, known[old_key][-1]


def with_attack_dice(seed: int, state: State, pending: Pending) -> Pending:
    """Roll an attack's dice ahead, so that its defender can be shown them, unless its rolls have begun."""
    question = pending.question
    has_begun = question is not None and (question.kind != CHOICE or question.is_follow_up)
    if not isinstance(pending.command, Attack) or pending.attack_dice or pending.answers or has_begun:
        return pending
    with suppress(CommandError), own_errors_as_failures():
        attack = with_current_groups(state, pending.command)
        if isinstance(attack, Attack):
            return replace(pending, attack_dice=Attempt(seed, pending).attack_dice(state, attack))
    return pending


def _with_question(history: History, seed: int, state: State, pending: Pending, entry_number: int) -> Pending:
    """Set what the command asks in this state, if anything. A question that is still the same keeps its id."""
    known = pending.question or pending.former
    pending = replace(pending, former=None)
    stop = stop_of(history, seed, state, pending)
    if stop is None:
        return replace(pending, question=None)
    if known is not None and question_from(stop, known.id) == known:
        return replace(pending, question=known)
    return replace(pending, question=question_from(stop, f"{entry_number}.{pending.id}"))


def _with_actor_name(history: History, state: State, pending: Pending) -> Pending:
    if pending.turn_of is not None and pending.turn_of < len(state.roster):
        return replace(pending, doer=state[pending.turn_of].name)
    found = attack_in(history, state, pending)
    if found is None:
        return replace(pending, doer=implied_actor_name(state, pending.command))
    return replace(pending, doer=implied_actor_name(*found))


def with_questions(history: History, seed: int, waiting: Sequence[Pending], entry_number: int) -> tuple[Pending, ...]:
    """Return the queue with what each command asks, and with the dice of attacks that roll ahead."""
    state = history.state
    updated: list[Pending] = []
    unchanged = _queue_cache(history).unchanged
    for old in waiting:
        is_first = not updated
        if not is_first:
            state = likely_state(history, seed, [updated[-1]], state)
        pending = old
        if is_first or (id(state), id(old)) not in unchanged:
            with suppress(CommandError):
                pending = _with_newcomer_ids(state, pending)
            if not is_first:
                pending = with_attack_dice(seed, state, pending)
            pending = _with_question(history, seed, state, pending, entry_number)
            pending = _with_actor_name(history, state, pending)
        if is_first and pending.question is not None and (pending.rolls_ahead or len(waiting) > 1):
            pending = with_attack_dice(seed, state, pending)
        if pending == old:
            # The cache knows it by identity, so the old object is kept.
            pending = old
            unchanged[id(state), id(old)] = state, old
        else:
            _keep_likely_state(history, state, old, pending)
        updated.append(pending)
    return tuple(updated)


def attack_in(history: History, state: State, pending: Pending) -> tuple[State, Attack] | None:
    """Find the attack in a command, stunt or correction, which may ask for a defence, and the state that it meets."""
    command: Command | None = pending.command
    if isinstance(command, Correct | Insert):
        state = history.state_after(command.step - 1)
        command = command.command
    if command is None or not isinstance(innermost(command), Attack):
        return None
    with suppress(CommandError):
        attack = innermost(as_due(state, pending, with_current_groups(state, command)))
        if isinstance(attack, Attack):
            return state, attack
    return None
