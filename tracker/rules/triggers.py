"""Section 19: when an event or an arrival is due."""

from typing import NamedTuple

from tracker.fight.commands import Group
from tracker.fight.groups import is_in_group
from tracker.fight.scenario import Event
from tracker.fight.state import Combatant, State


class DueItem(NamedTuple):
    """Something that is due in a later round: an event, or else the arrival of `who`."""

    round: int
    event: Event | None = None
    who: int | None = None


def next_round_of(state: State, event: Event) -> int | None:
    """Return the round in which an event is next due, or None if no round will bring it."""
    firings = state.firings.get(event.name, 0)
    if event.round is None or (firings and not event.every):
        return None
    return event.round + firings * (event.every or 0)


def due_items(state: State) -> list[DueItem]:
    """List the arrivals and events of the rounds to come, the soonest first."""
    due = []
    for combatant in yet_to_arrive(state):
        if combatant.sheet.arrives:
            due.append(DueItem(combatant.sheet.arrives, who=combatant.id))
    for event in state.scenario.event:
        next_round = next_round_of(state, event)
        if next_round:
            due.append(DueItem(next_round, event))
    return sorted(due, key=lambda item: item.round)


def yet_to_arrive(state: State) -> list[Combatant]:
    return [
        combatant
        for combatant in state.roster
        if combatant.away and combatant.sheet.arrives and combatant.condition != "dead" and not combatant.removed
    ]


def fallen_count(state: State, event: Event) -> tuple[int, int]:
    """Return how many of those whom an event watches have fallen, and how many must for it to fire (19.2)."""
    watched = [combatant for combatant in state.roster if not combatant.removed and _is_watched(combatant, event)]
    fallen = sum(combatant.condition != "ready" for combatant in watched)
    needed = event.count or max(1, len(watched))
    return fallen, needed


def _is_watched(combatant: Combatant, event: Event) -> bool:
    """Tell whether an event names a combatant. A group counts only those who are present."""
    for part in event.fallen:
        if isinstance(part, Group):
            if not combatant.away and is_in_group(part, combatant):
                return True
        elif part == combatant.id:
            return True
    return False


def is_watching(state: State, event: Event) -> bool:
    """Tell whether an event still waits for combatants to fall."""
    return bool(event.fallen) and not state.firings.get(event.name)


def set_off_by_fallen(state: State) -> Event | None:
    """Return the first event for which enough combatants have fallen (19.2)."""
    if state.ended:
        return None
    for event in state.scenario.event:
        if is_watching(state, event):
            fallen, needed = fallen_count(state, event)
            if fallen >= needed:
                return event
    return None
