"""Sections 19 and 21: when an event, a goal or an arrival is due."""

from typing import NamedTuple

from tracker.fight.commands import Group
from tracker.fight.groups import is_in_group
from tracker.fight.kinds import SEVERITIES
from tracker.fight.scenario import Event
from tracker.fight.sheet import Wound
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State


class DueItem(NamedTuple):
    """Something that is due in a later round: an event, or else the arrival of `who`."""

    round: int
    event: Event | None = None
    who: int | None = None


def is_live(state: State, event: Event) -> bool:
    """Tell whether an event may fire by itself. Once a side has won, no other goal does (21.1)."""
    return event.name not in state.stopped and not (event.side and state.winner)


def _first_round(state: State, event: Event) -> int | None:
    if event.after in state.first_fired:
        return state.first_fired[event.after] + (event.rounds or 1)
    return event.round


def next_round_of(state: State, event: Event) -> int | None:
    """Return the round in which an event is next due, or None if no round will bring it."""
    firings = state.firings.get(event.name, 0)
    first = _first_round(state, event)
    if first is None or (firings and not event.every) or not is_live(state, event):
        return None
    return first + firings * (event.every or 0)


def firings_by_now(state: State, event: Event) -> int:
    """Count the times that an event with `every` has been due, this round's included."""
    first = _first_round(state, event)
    if first is None or not event.every or first > state.round:
        return 0
    return 1 + (state.round - first) // event.every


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


def is_watched(state: State, event: Event, combatant: Combatant) -> bool:
    """Tell whether an event's trigger is about a combatant. A group counts only those who are present.

    With nobody named it is about anyone, or for a goal anyone of its team.
    """
    if combatant.removed:
        return False
    # The summoned who were felled stay counted when their time is up.
    is_felled_and_gone = combatant.away and combatant.is_dismissed and combatant.condition != "ready"
    is_present = not combatant.away or has_reached(event, combatant) or (is_felled_and_gone and not event.enters)
    parts = event.watched
    if not parts:
        return is_present and (event.side is None or state.team(combatant) == state.scenario.team_of(event.side))
    for part in parts:
        if isinstance(part, Group):
            if is_present and is_in_group(part, combatant):
                return True
        elif part == combatant.id:
            return True
    return False


def watched_by(state: State, event: Event) -> list[Combatant]:
    """List those whom an event's trigger is about. Nobody waits for the dead to enter a zone."""
    watched = [combatant for combatant in state.roster if is_watched(state, event, combatant)]
    if event.enters:
        return [combatant for combatant in watched if combatant.condition != "dead"]
    return watched


def is_zone_of(event: Event, zone: str | None) -> bool:
    """Tell whether this is the zone that an event waits for someone to enter."""
    if event.enters is None or zone is None:
        return False
    return zone == event.enters or plain(zone) == plain(event.enters)


def has_reached(event: Event, combatant: Combatant) -> bool:
    """Tell whether a combatant is in an event's zone, or has left the fight by way of it."""
    sheet = combatant.sheet
    is_yet_to_come = combatant.away and (sheet.away or sheet.arrives)
    return is_zone_of(event, sheet.zone) and not (is_yet_to_come or combatant.is_dismissed)


def is_bad_enough(event: Event, wound: Wound) -> bool:
    return SEVERITIES.index(wound.severity) >= SEVERITIES.index(event.severity or "light")


def progress_of(state: State, event: Event) -> tuple[int, int]:
    """Return how many falls, wounds or arrivals in its zone an event has, and how many it needs (19.2, 19.6, 19.7)."""
    watched = watched_by(state, event)
    if event.wounded:
        wounds = [wound for combatant in watched for wound in combatant.wounds if is_bad_enough(event, wound)]
        return len(wounds), event.count or 1
    if event.fallen:
        done = sum(combatant.condition != "ready" for combatant in watched)
    else:
        done = sum(has_reached(event, combatant) for combatant in watched)
    if not event.watched:
        return done, event.count or 1
    return done, event.count or max(1, len(watched))


def is_watching(state: State, event: Event) -> bool:
    """Tell whether an event still waits for a fall, a wound or an entry."""
    if not (event.fallen or event.enters or event.wounded):
        return False
    return (event.repeat or not state.firings.get(event.name)) and is_live(state, event)


def winning_side(state: State) -> str | None:
    """Return who has won: by a goal, by the GM's word, or as the last side standing at the end (21.3)."""
    if state.winner or not state.ended:
        return state.winner
    standing = state.teams_standing()
    return standing[0] if len(standing) == 1 else None
