"""Read the order turn by turn, where a combatant may have several (23.1). Its Nth place there is its Nth turn."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tracker.fight.state import Combatant, State


class Place(NamedTuple):
    """One turn's place in the order."""

    who: int
    # Which of its turns it is, from 0.
    turn: int


def places_in(ids: Iterable[int]) -> list[Place]:
    seen: Counter[int] = Counter()
    places = []
    for who in ids:
        places.append(Place(who, seen[who]))
        seen[who] += 1
    return places


def next_place(combatant: Combatant) -> Place:
    """Return the place of a combatant's present turn or its next, or else of the last that it had."""
    return Place(combatant.id, min(combatant.turns_taken, len(combatant.later_initiatives)))


def turns_above_present(state: State, who: int) -> int:
    """Count a combatant's places above that of the present turn."""
    ids = state.turn_order or state.order
    if state.active is None or state.active not in ids:
        return 0
    positions = [position for position, other in enumerate(ids) if other == state.active]
    present = positions[min(state[state.active].turns_taken, len(positions) - 1)]
    return ids[:present].count(who)


def without_turns_taken(state: State) -> list[int]:
    """List the order's ids, less as many of each combatant's first places as it has had turns in this round."""
    ids = list(state.turn_order)
    for combatant in state.roster:
        if combatant.turns_taken and combatant.id in ids:
            for _turn in range(min(combatant.turns_taken, ids.count(combatant.id) - 1)):
                ids.remove(combatant.id)
    return ids
