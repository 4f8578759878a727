"""Rule 23.5: what the players know of weak spots. What a hit on one does is in `damage`."""

from tracker.errors import Malformed
from tracker.fight.commands import HideSpot
from tracker.fight.facts.bosses import SpotHiddenSet
from tracker.fight.spelling import suggestion
from tracker.fight.state import Combatant
from tracker.messages import Message
from tracker.rules.step import Step, rule


def spots_found(combatant: Combatant) -> list[str]:
    """List the weak spots that a combatant has now, and that the players know of."""
    known = set(map(combatant.sheet.spot_named, combatant.known_spots))
    return [spot for spot in combatant.sheet.spots if spot in known]


def note_spot_hit(step: Step, who: int, aim: str) -> None:
    """Tell the players of a weak spot that has just been hit for the first time."""
    spot = step[who].sheet.spot_named(aim)
    if spot is not None and spot not in step[who].known_spots:
        step.record(SpotHiddenSet(who, spot))


@rule
def hide_spot(step: Step, command: HideSpot) -> None:
    combatant = step[command.who]
    spot = combatant.sheet.spot_named(command.spot)
    if spot is None:
        message = Message("{name} has no weak spot “{spot}”. {hint}")
        hint = suggestion(command.spot, combatant.sheet.spots)
        raise Malformed(message.filled(name=combatant.noun, spot=command.spot, hint=hint), "unknown-name")
    step.record(SpotHiddenSet(combatant.id, spot, command.hidden))
