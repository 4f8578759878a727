"""Section 19: find the falls, wounds and entries in a command's facts, and tell whether they set an event off."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tracker.fight.facts import Fact
from tracker.fight.facts.body import ConditionSet, WoundChanged, Wounded
from tracker.fight.facts.deeds import Moved
from tracker.fight.facts.encounter import EventFired
from tracker.fight.facts.flow import Edited, Entered, Joined, Left, Removed, RoundStarted
from tracker.fight.facts.things import Carried
from tracker.fight.scenario import Event
from tracker.fight.state import Combatant, State
from tracker.rules.triggers import has_reached, is_bad_enough, is_watched, is_watching, is_zone_of, progress_of
from tracker.rules.zones import path_of

_MAY_BE_A_CAUSE = frozenset((ConditionSet, Wounded, Moved, Carried, Edited, Entered, Joined, Left, Removed))
# With none of these among a command's facts, no trigger is any nearer to being met.
MAY_SET_OFF = _MAY_BE_A_CAUSE | {WoundChanged, RoundStarted, EventFired}


class _Change(NamedTuple):
    """One fact, with the combatant that it is about as it was before and after."""

    fact: Fact
    before: Combatant | None
    after: Combatant
    # The zones that it moved into or through.
    path: Sequence[str] = ()


def _changes(state: State, facts: Sequence[Fact]) -> Iterator[_Change]:
    for fact in facts:
        before = state
        state = fact.apply(state)
        if isinstance(fact, Joined):
            yield _Change(fact, None, fact.combatant)
        elif isinstance(fact, Moved | Carried):
            mover = before[fact.who]
            if fact.zone is not None and fact.zone != mover.sheet.zone:
                # One who is carried goes the carrier's way.
                leader = mover
                if isinstance(fact, Carried) and fact.by is not None:
                    leader = replace(
                        before[fact.by], sheet=before[fact.by].sheet.in_zone(mover.sheet.zone or fact.zone)
                    )
                yield _Change(fact, mover, state[fact.who], path_of(before, leader, fact.zone) or [fact.zone])
        elif isinstance(fact, ConditionSet | Wounded | Edited | Entered | Left | Removed):
            yield _Change(fact, before[fact.who], state[fact.who])


def _is_cause(state: State, event: Event, change: _Change) -> bool:
    """Tell whether a change is what an event waits for."""
    fact, before, after, path = change
    if not state.started and (event.side or not event.fallen):
        return False
    if event.fallen:
        has_fallen = before is not None and before.condition == "ready" and after.condition != "ready"
        return has_fallen and is_watched(state, event, after)
    if event.wounded:
        return isinstance(fact, Wounded) and is_bad_enough(event, fact.wound) and is_watched(state, event, after)
    if after.condition == "dead":
        return False
    if path:
        # As it was, so that `zone:NAME` means those who set out from there.
        is_meant = is_watched(state, event, before or after) or is_watched(state, event, after)
        return is_meant and any(is_zone_of(event, zone) for zone in path)
    # Being put there is no move, so it springs no trap. It counts only for those who are waited for.
    is_newly_there = has_reached(event, after) and not (before and has_reached(event, before))
    return is_newly_there and bool(event.who or event.side) and is_watched(state, event, after)


def _completes_by_loss(state: State, event: Event, changes: Sequence[_Change]) -> bool:
    """Tell whether the last one who was waited for has died or gone, and all the rest are in the zone."""
    if not event.who or event.count or state.firings.get(event.name) or not state.started:
        return False
    for _fact, before, after, _path in changes:
        if before and before.in_play and not after.in_play and is_watched(state, event, before):
            done, needed = progress_of(state, event)
            return done >= needed
    return False


def causes_in(before: State, facts: Sequence[Fact], now: State) -> Iterator[tuple[str, int]]:
    """Yield each event that these facts bring nearer to firing, with the combatant who does so."""
    if _MAY_BE_A_CAUSE.isdisjoint(map(type, facts)):
        return
    watching = [event for event in now.scenario.event if is_watching(now, event)]
    if ConditionSet not in map(type, facts):
        watching = [event for event in watching if not event.fallen]
    if not watching:
        return
    changes = list(_changes(before, facts))
    for event in watching:
        causers = [change.after.id for change in changes if _is_cause(now, event, change)]
        if not causers and _completes_by_loss(now, event, changes):
            causers = [other.id for other in now.roster if is_watched(now, event, other) and has_reached(event, other)]
            causers = causers[-1:]
        for who in causers:
            yield event.name, who


def is_set_off_by(state: State, event: Event, who: int, later: Sequence[int]) -> bool:
    """Tell whether this cause is enough. The `later` ones have happened too, but are yet to be counted."""
    if event.enters and state[who].condition == "dead":
        return False
    if event.repeat and state.firings.get(event.name):
        return True
    done, needed = progress_of(state, event)
    if not event.enters:
        return done - len(later) >= needed
    done -= sum(has_reached(event, state[other]) for other in set(later) - {who})
    # One who only went through the zone was there for a moment.
    if not has_reached(event, state[who]):
        done += 1
    return done >= needed


def is_met_anyway(state: State, event: Event) -> bool:
    """Tell whether enough have fallen or are wounded with no new cause, as when one who stood is removed."""
    if event.enters or state.firings.get(event.name) or (not state.started and (event.wounded or event.side)):
        return False
    done, needed = progress_of(state, event)
    return done >= needed
