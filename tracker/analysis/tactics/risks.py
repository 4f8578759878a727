"""Rate what an enemy's reactions are likely to cost the one who sets them off, on the scale of `worth`."""

from tracker.analysis.tactics.appraisal import Appraiser
from tracker.analysis.tactics.keys import AttackOption, CombatantKey
from tracker.fight.kinds import SEVERITIES
from tracker.fight.state import State
from tracker.rules.reactions import reaction_cost


def less_risk(gain: float, risk: float) -> float:
    """Discount a gain by a risk. It stays above 0, or nobody would ever attack a thorny enemy."""
    return gain * gain / (gain + risk)


def harm_of_reaction(
    appraiser: Appraiser, bearer: CombatantKey, key: str, victim: CombatantKey, is_near: bool
) -> float:
    """Rate one use of a reaction on someone who is in the bearer's zone, or not."""
    scenario = appraiser.pair_state(bearer, victim).scenario
    ability = scenario.ability[key]
    if ability.range == "self" or reaction_cost(ability) > bearer.combatant.actions + bearer.combatant.auxiliary:
        return 0
    option = AttackOption("ability", key)
    needs_reach = ability.area or ability.range == "melee"
    if ability.strike is not None:
        weapon = bearer.combatant.sheet.own_weapon(ability.strike)
        if weapon not in bearer.combatant.sheet.arsenal:
            return 0
        option = AttackOption("weapon", weapon)
        needs_reach = needs_reach or scenario.weapon[weapon].range == "melee"
    if needs_reach and not is_near:
        return 0
    return max(0, appraiser.expected_harm(bearer, option, victim)) * appraiser.importance(victim)


def _chance_to_fell(appraiser: Appraiser, pair: State, target: CombatantKey, chances: dict[str, float]) -> float:
    wounds = (severity for severity in SEVERITIES if severity in chances)
    felling = [wound for wound in wounds if appraiser.outcome_harm(pair, target, wound, None, False) == 1]
    return sum(chances.get(outcome, 0) for outcome in ("death", *felling))


def risk_of_attacking(
    appraiser: Appraiser, user: CombatantKey, option: AttackOption, target: CombatantKey, is_near: bool, closes_in: bool
) -> float:
    """Add up the harm of the target's reactions to one use of an option, each times the chance that it fires."""
    pair = appraiser.pair_state(user, target)
    if option.kind == "grenade" and pair.scenario.grenade[option.key].kind == "cloud":
        return 0
    hit, chances = appraiser.chances(user, option, target)
    falls = _chance_to_fell(appraiser, pair, target, chances)
    wounds = sum(chances.get(outcome, 0) for outcome in ("death", *SEVERITIES))
    chance_by_when = {
        "hit": hit - falls if option.kind == "weapon" else 0,
        "wounded": wounds - falls,
        "falls": falls,
        "enemy-enters": float(closes_in),
    }
    risk = 0.0
    for key in target.sheet_key.reactions:
        chance = chance_by_when.get(pair.scenario.ability[key].when or "", 0)
        if chance > 0:
            risk += chance * harm_of_reaction(appraiser, target, key, user, is_near)
    return risk
