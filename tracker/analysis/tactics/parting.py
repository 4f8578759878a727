"""Weigh the blows that a combatant would draw by walking away from the enemies in its zone."""

from collections.abc import Collection

from msgspec.structs import replace

from tracker.analysis.tactics.aiming import Aim, TacticalView, best_aim
from tracker.analysis.tactics.risks import harm_of_reaction, less_risk
from tracker.rules.moving import watchers
from tracker.rules.provoking import bearers_of, reactions_of
from tracker.rules.reactions import can_react


def _risk_of_leaving(view: TacticalView) -> float:
    state = view.state
    appraiser = view.cache.appraiser
    risk = 0.0
    for who in watchers(state, view.actor, view.actor.sheet.zone, "enemy-leaves"):
        bearer = state[who]
        for key in reactions_of(state, bearer, "enemy-leaves"):
            if can_react(state, bearer, key):
                victim = appraiser.combatant_key(view.actor)
                risk += harm_of_reaction(appraiser, appraiser.combatant_key(bearer), key, victim, is_near=True)
    return risk


def staying_if_wiser(view: TacticalView, aim: Aim, prefer: Collection[int]) -> Aim:
    """Swap an aim that needs a move for the best that needs none, if the parting blows outweigh the difference."""
    if not bearers_of(view.state, "enemy-leaves"):
        return aim
    risk = _risk_of_leaving(view)
    if not risk:
        return aim
    staying = replace(view)
    staying.stay_in_zone()
    near = best_aim(staying, prefer)
    is_ordered = aim.targets[0].id in prefer and near is not None and near.targets[0].id not in prefer
    if near is None or is_ordered or near.rated.worth < less_risk(aim.rated.worth, risk):
        return aim
    return near
