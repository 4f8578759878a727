"""Make the map as the players know it."""

from tracker.fight.state import Combatant, State
from tracker.text.language.labels import condition_label
from tracker.text.maps.model import ALLIED_SIDE, OTHER_SIDE, OWN_SIDE, Placed, ZoneMap, build_map
from tracker.text.players.state_filter import StateFilter


def public_air(state_filter: StateFilter, real: State, zone: str) -> list[str]:
    """List what hangs in a zone's air, without saying for how long."""
    return [state_filter.mask_text(condition_label(real.scenario, name)) for name in real.air.get(zone, ())]


def public_map(state_filter: StateFilter, real: State, public: State) -> ZoneMap | None:
    """Return the players' map, or None if the house rules give them none or they know of no zone.

    It names no side. It tells only the players' own, their allies and the rest, who include anyone under an alias.
    """
    if not real.rules.show_map:
        return None
    names = {zone: state_filter.mask_text(zone) for zone in state_filter.known_zones(real)}
    if not names:
        return None
    own = [combatant.id for combatant in public.lineup() if combatant.sheet.player]
    friendly_teams = {real.team(real[who]) for who in own}

    def side_of(combatant: Combatant) -> int:
        if combatant.id in own:
            return OWN_SIDE
        if real.team(combatant) in friendly_teams and not state_filter.is_aliased(combatant):
            return ALLIED_SIDE
        return OTHER_SIDE

    people = [Placed(shown, real[shown.id].sheet.zone, side_of(real[shown.id])) for shown in public.lineup()]
    active = None if public.ended else public.active
    return build_map(real, names, people, active, lambda zone: public_air(state_filter, real, zone))
