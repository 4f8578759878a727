"""How well each cue fits an offer, in points. It follows from what a thing is, and not from what it is called."""

from tracker.fight.definitions import Ability, Weapon
from tracker.fight.kinds import UNARMED
from tracker.rules.helping import is_for_friends
from tracker.rules.offers.offer import Offer
from tracker.text.reader.names import kinds_of

Fits = dict[str, float]

_PLAIN: dict[str, Fits] = {
    "throw": {"throw": 2.5, "use": 1.5, "attack": 1},
    "give": {"give": 3, "take-this": 3, "throw": 2.6},
    "move": {"go": 2.5, "charge": 2, "order": 1, "duck": 1},
    "cover": {"cover": 5},
    "uncover": {"uncover": 4},
    "reload": {"reload": 5},
    "ready": {"ready": 6},
    "summon": {"summon": 3},
    "recall": {"recall": 3},
    "use": {"use": 2, "cast": 1},
    "act": {"act": 3},
    "delay": {"delay": 5},
    "next": {"end": 6},
}
# The kinds of weapon that each way of striking suits best.
_SUITED = {
    "cut": {"kind:sword", "kind:axe", "kind:knife"},
    "stab": {"kind:knife", "kind:spear", "kind:sword"},
    "bash": {"kind:club"},
}


def _weapon_fits(key: str, weapon: Weapon) -> Fits:
    fits: Fits = {"attack": 2.5, "use": 0.5}
    if weapon.nature != "physical":
        fits["cast"] = 2.5
    if weapon.range == "ranged":
        fits |= {"shoot": 3, "take-aim": 2.2, "strike": 1.5, "bash": 1}
        fits |= dict.fromkeys(("burst", "pair", "triple"), 3.2 if weapon.burst > 1 else 2.5)
        if not weapon.fires_bullets:
            fits |= {"throw": 2, "shoot": 2.8}
        return fits
    fits |= {"strike": 3, "charge": 2.5, "take-aim": 1.5}
    for cue, kinds in _SUITED.items():
        fits[cue] = 3.4 if kinds & kinds_of(key) else 3
    if key == UNARMED:
        return {cue: points - 0.5 for cue, points in fits.items()} | {"unarmed": 5}
    return fits


def _ability_fits(ability: Ability, is_helpful: bool) -> Fits:
    fits: Fits = {"use": 1.5, "throw": 1.5, "give": 1}
    if ability.nature != "physical":
        fits |= {"cast": 2.6, "incant": 0.5}
    if ability.heal or ability.treat:
        fits |= {"heal": 4, "bandage": 4.5 if ability.treat or ability.spends else 3.5}
        if ability.spends:
            # A syringe is stuck into a friend.
            fits["stab"] = 2
    elif ability.summon:
        fits["summon"] = 3
    elif is_helpful:
        fits["protect"] = 2.6
    else:
        fits |= {"attack": 2.3, "strike": 1.8, "shoot": 1.8, "bash": 1.5, "take-aim": 1.5}
    return fits


def is_helpful(offer: Offer) -> bool:
    """Tell whether an offer is meant for friends."""
    scenario = offer.state.scenario
    if offer.deed == "cast":
        return is_for_friends(scenario, scenario.ability[offer.means])
    return offer.deed in ("give", "summon", "recall")


def fits_of(offer: Offer) -> Fits:
    scenario = offer.state.scenario
    if offer.deed == "attack":
        return _weapon_fits(offer.means, scenario.weapon[offer.means])
    if offer.deed == "cast":
        return _ability_fits(scenario.ability[offer.means], is_helpful(offer))
    if offer.deed == "hold" and offer.means == "breath":
        return {"breath": 4}
    return _PLAIN.get(offer.deed, {})
