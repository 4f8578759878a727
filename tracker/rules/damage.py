"""Section 8: toughness and the damage roll."""

from functools import lru_cache

from msgspec import Struct

from tracker.fight.definitions import HouseRules
from tracker.fight.facts.body import Unharmed
from tracker.fight.kinds import TARGET_NUMBER, GrenadeKind, Part, Severity, Terms
from tracker.fight.schema import bleeds
from tracker.fight.sheet import Wound
from tracker.fight.state import Combatant, State
from tracker.rules.effects import gain_effect
from tracker.rules.fields import ward_of
from tracker.rules.rolls import needed_to_defend, nonzero, rank_terms, roll_terms, with_modifiers
from tracker.rules.spots import note_spot_hit
from tracker.rules.step import Step
from tracker.rules.tables import FLASH_EFFECTS, SENSES_LOST, Result, read_table, table_total
from tracker.rules.wounds import fall_if_too_wounded, fell, take_wound


class DamageSource(Struct, frozen=True, gc=False):
    """Whatever calls for a damage roll: a hit, a grenade, an ability or a fall."""

    # The name of its lethality among the roll's terms, such as "weapon:rifle".
    term: str
    lethality: int
    grenade: GrenadeKind | None = None
    # Neither armour nor a ward counts.
    behind_armour: bool = False
    # Armour does not count, but a ward does.
    through_armour: bool = False
    mod: int = 0
    by: int | None = None
    spot: str | None = None
    # One of several strikes that land in one instant, so that nobody goes down between them.
    in_burst: bool = False


def _protection(state: State, combatant: Combatant, damage: DamageSource) -> tuple[int, int]:
    """Return the armour and the ward that count against this damage (8.1)."""
    if damage.behind_armour or damage.grenade == "flashbang":
        return 0, 0
    armour = combatant.sheet.armour
    if damage.through_armour:
        armour = 0
    elif damage.spot is not None:
        spot = combatant.sheet.spots.get(combatant.sheet.spot_named(damage.spot) or "")
        if spot is not None and spot.armour is not None:
            armour = spot.armour
    return armour, ward_of(state, combatant)


def toughness_terms(state: State, combatant: Combatant, damage: DamageSource) -> Terms | None:
    """Return the terms of the toughness roll, or None if there is none. Only the unprotected roll (8.3)."""
    rules = state.scenario.rules
    rank = combatant.sheet.toughness_rank
    if (rank is None and rules.toughness == "ranked") or damage.grenade == "flashbang":
        return None
    if max(_protection(state, combatant, damage)) > 0:
        return None
    return roll_terms(state, combatant, rank_terms(rules, rank), standing=rules.penalties_on_damage)


def toughness_needs(rules: HouseRules, attack_total: int | None) -> int:
    """Return the total that a toughness roll must reach: the attack's, or 11 with no attack (8.3)."""
    if attack_total is None:
        return TARGET_NUMBER
    return needed_to_defend(rules, attack_total)


@lru_cache(maxsize=1024)
def _own_damage_terms(endurance: int, armour: int, ward: int, term: str, lethality: int) -> Terms:
    return nonzero({"endurance": endurance, "armour": armour, "ward": ward, term: -lethality})


def damage_terms(state: State, combatant: Combatant, damage: DamageSource) -> Terms:
    """Return the terms of a damage roll: endurance and protection, less lethality (8.1)."""
    armour, ward = _protection(state, combatant, damage)
    own = _own_damage_terms(combatant.sheet.endurance, armour, ward, damage.term, damage.lethality)
    if damage.spot is not None:
        spot = combatant.sheet.spot_named(damage.spot)
        if spot is not None:
            own = own | nonzero({f"spot:{spot}": -combatant.sheet.spots[spot].lethality})
    return with_modifiers(state, combatant, own, "damage", damage.mod, state.scenario.rules.penalties_on_damage)


def roll_damage(step: Step, who: int, damage: DamageSource, attack_total: int | None = None) -> Result:
    """Roll the target's toughness if it has any, then its damage, and apply the table's result (8.1, 8.3)."""
    state = step.state
    target = state.roster[who]
    rules = state.scenario.rules
    if damage.spot is not None:
        note_spot_hit(step, who, damage.spot)
    toughened = False
    toughness = toughness_terms(state, target, damage)
    if toughness is not None:
        toughened = step.check(who, "toughness", toughness, toughness_needs(rules, attack_total))
    how = damage.grenade if damage.grenade == "flashbang" else None
    roll = step.roll(who, "damage", damage_terms(state, target, damage), None, how)
    result = read_table(damage.grenade, table_total(rules, roll.die, roll.total), toughened)
    apply_damage_result(step, who, damage, result)
    return result


@lru_cache(maxsize=256)
def _wound_of(severity: Severity, spot: str | None, grenade: GrenadeKind | None) -> Wound:
    """Build a wound. A severe one from a frag grenade costs a limb, and a shaped charge burns."""
    part: Part | None = None
    if severity == "severe" and grenade == "frag":
        part = "limb"
    burn = grenade == "shaped"
    return Wound(severity, spot, part, bleeds(severity, burn), burn)


def apply_damage_result(step: Step, who: int, damage: DamageSource, result: Result) -> None:
    """Apply one result of the damage table to a combatant."""
    if result == "unharmed":
        step.record(Unharmed(who, damage.grenade))
    elif result == "death":
        fell(step, who, "dead", damage.by)
    elif result == "sense-lost":
        roll = step.roll(who, "sense", {}, sides=len(SENSES_LOST))
        gain_effect(step, who, SENSES_LOST[roll.total - 1])
    elif result == "blind" or result == "dazzled":
        gain_effect(step, who, FLASH_EFFECTS[result])
    else:
        wound = _wound_of(result, damage.spot, damage.grenade)
        take_wound(step, who, wound, damage.by, damage.grenade)
        # A phase does not wait for the end of a burst, since it cuts the burst short.
        if not damage.in_burst or step.state.roster[who].sheet.phase:
            fall_if_too_wounded(step, who, [wound], damage.by)
