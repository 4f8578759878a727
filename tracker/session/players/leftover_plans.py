"""A plan from a phone is for one turn. What is left of it when that turn ends would spoil the next."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.fight.agenda import Planned
from tracker.fight.commands import Delay
from tracker.fight.history import Entry, History
from tracker.fight.session_commands import Cancel
from tracker.session.agenda_runner import without
from tracker.session.players.own_plans import is_players_deed
from tracker.session.session import Session
from tracker.text.grammar import write


def _has_missed_its_turn(history: History, plan: Planned) -> bool:
    """Tell whether a plan was already due when its combatant's last turn ended."""
    now = history.state
    for group in reversed(history.done):
        then = group.before
        if not any(other is plan for other in group.other.agenda.plans):
            return False
        is_this_turn = (then.round, then.active) == (now.round, now.active)
        if then.active == plan.who and not is_this_turn:
            return then.round >= plan.from_round and not isinstance(group.entry.intent, Delay)
    return False


def drop_leftover_plans(session: Session, has_phone: Callable[[int], bool]) -> None:
    """Drop them so that one undo brings them back, together with the end of the turn."""
    history = session.history
    if history.taken_back:
        # A new entry would leave nothing to redo.
        return
    for plan in history.agenda.plans:
        is_from_a_phone = not plan.newcomers and is_players_deed(plan.command) and has_phone(plan.who)
        if is_from_a_phone and _has_missed_its_turn(history, plan):
            agenda = replace(history.agenda, plans=without(history.agenda.plans, plan))
            line = write(Cancel(planned_for=plan.who), session.state)
            with session.writing():
                session.add(Entry("agenda", line, id=history.done[-1].last_id, joins=True, agenda=agenda))
