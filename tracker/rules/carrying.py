"""Section 20.2: who can be taken along on a move."""

from tracker.fight.state import Combatant
from tracker.rules.effects import are_apart
from tracker.rules.step import Objection


def taking_objection(mover: Combatant, carried: Combatant) -> Objection | None:
    """Object if the one to be taken along is away, or in another zone."""
    if carried.away:
        return Objection("away", carried.id)
    if are_apart(mover, carried):
        return Objection("out-of-reach", carried.id)
    return None
