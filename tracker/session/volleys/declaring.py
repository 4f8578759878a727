"""Declare the rest of a volley, once one of its commands has stopped at a question."""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.analysis.tactics.choice import choose
from tracker.fight.agenda import MOST_WAITING, Autoplay, Pending, Planned
from tracker.fight.history import History
from tracker.fight.schema.ids import newcomers_in
from tracker.fight.state import State
from tracker.session.autoplay import CachingLineWriter, reason_to_stop
from tracker.session.changed_actors import has_turn_to_come
from tracker.session.questions import likely_state, with_attack_dice

# The rest of the queue is kept free for the GM. A longer run is declared in parts.
_MOST_DECLARED = MOST_WAITING - 10


def declared_commands(
    history: History, seed: int, auto: Autoplay, first: Pending, lines: CachingLineWriter
) -> Iterator[tuple[Pending, Planned | None]]:
    """Yield `first` and then each command up to a player's turn, with the plan that it carries out, if any.

    Their ids and draws follow those of `first`, so each must be given an entry of its own.
    """
    state = history.state
    agenda = history.agenda
    plan = agenda.plan_due(state)
    pending = first
    for count in range(1, _MOST_DECLARED + 1):
        pending = with_attack_dice(seed, state, replace(pending, turn_of=state.active))
        yield pending, plan
        after = likely_state(history, seed, [pending], state)
        # Tactics would only choose a refused command again.
        is_refused = after is state and plan is None
        if is_refused or reason_to_stop(auto, after):
            return
        state = after
        agenda = replace(agenda, plans=tuple(other for other in agenda.plans if other is not plan))
        plan = agenda.plan_due(state)
        command = plan.command if plan else choose(state, auto.prefer)
        line = plan.line if plan else lines.write(command, state)
        pending = replace(first, id=first.id + count, draw=first.draw + count, command=command, line=line, newcomers={})
        known = len(history.state.roster)
        if len(state.roster) > known:
            pending = replace(pending, newcomers=newcomers_in(replace(command, by=state.active), state, known))


def is_ahead_of_its_turn(state: State, pending: Pending) -> bool:
    """Tell whether a turn that the volley did not foresee comes before this command's, as a newcomer's may."""
    if pending.turn_of is None or pending.turn_of == state.active or pending.turn_of >= len(state.roster):
        return False
    return has_turn_to_come(state, pending.turn_of, state.round)
