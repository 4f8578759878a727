"""Section 8: toughness and the damage roll."""

from functools import lru_cache

from msgspec import Struct

from tracker.fight.definitions import HouseRules
from tracker.fight.facts.body import Unharmed
from tracker.fight.kinds import TARGET_NUMBER, GrenadeKind, Severity, Terms
from tracker.fight.schema import bleeds
from tracker.fight.sheet import Wound
from tracker.fight.state import Combatant, State
from tracker.rules.effects import gain_effect
from tracker.rules.fields import ward_of
from tracker.rules.rolls import nonzero, rank_terms, roll_terms, to_withstand, with_modifiers
from tracker.rules.step import Step
from tracker.rules.tables import FLASH_EFFECTS, SENSES_LOST, Result, read_table, table_total
from tracker.rules.wounds import fall_if_spent, set_condition, take_wound


class Blow(Struct, frozen=True, gc=False):
    """Whatever calls for a damage roll."""

    term: str
    lethality: int
    grenade: GrenadeKind | None = None
    behind_armour: bool = False
    through_armour: bool = False
    mod: int = 0
    by: int | None = None
    spot: str | None = None
    # One of several strikes that land in one instant, so that nobody goes down between them.
    in_burst: bool = False


def _protection(state: State, one: Combatant, blow: Blow) -> tuple[int, int]:
    """The armour and the ward that count against this blow."""
    if blow.behind_armour or blow.grenade == "flashbang":
        return 0, 0
    return 0 if blow.through_armour else one.sheet.armour, ward_of(state, one)


def toughness_terms(state: State, one: Combatant, blow: Blow) -> Terms | None:
    """None where there is no toughness roll."""
    rules = state.scenario.rules
    rank = one.sheet.toughness_rank
    if (rank is None and rules.toughness == "ranked") or blow.grenade == "flashbang":
        return None
    if max(_protection(state, one, blow)) > 0:
        return None
    return roll_terms(state, one, rank_terms(rules, rank), standing=rules.penalties_on_damage)


def toughness_needs(rules: HouseRules, attack_total: int | None) -> int:
    if attack_total is None:
        return TARGET_NUMBER
    return to_withstand(rules, attack_total)


@lru_cache(maxsize=1024)
def _own_damage_terms(endurance: int, armour: int, ward: int, term: str, lethality: int) -> Terms:
    return nonzero({"endurance": endurance, "armour": armour, "ward": ward, term: -lethality})


def damage_terms(state: State, one: Combatant, blow: Blow) -> Terms:
    armour, ward = _protection(state, one, blow)
    own = _own_damage_terms(one.sheet.endurance, armour, ward, blow.term, blow.lethality)
    return with_modifiers(state, one, own, "damage", blow.mod, state.scenario.rules.penalties_on_damage)


def roll_damage(step: Step, who: int, blow: Blow, attack_total: int | None = None) -> Result:
    state = step.state
    one = state.roster[who]
    rules = state.scenario.rules
    toughness = toughness_terms(state, one, blow)
    toughened = toughness is not None and step.check(who, "toughness", toughness, toughness_needs(rules, attack_total))
    how = blow.grenade if blow.grenade == "flashbang" else None
    roll = step.roll(who, "damage", damage_terms(state, one, blow), None, how)
    outcome = read_table(blow.grenade, table_total(rules, roll.die, roll.total), toughened)
    take_result(step, who, blow, outcome)
    return outcome


@lru_cache(maxsize=256)
def _wound_of(severity: Severity, spot: str | None, grenade: GrenadeKind | None) -> Wound:
    limb_lost = severity == "severe" and grenade == "frag"
    burn = grenade == "shaped"
    return Wound(severity, spot, "limb" if limb_lost else None, bleeds(severity, burn), burn)


def take_result(step: Step, who: int, blow: Blow, outcome: Result) -> None:
    if outcome == "unharmed":
        step.record(Unharmed(who, blow.grenade))
    elif outcome == "death":
        set_condition(step, who, "dead", blow.by)
    elif outcome == "sense-lost":
        gain_effect(step, who, SENSES_LOST[step.roll(who, "sense", {}, sides=len(SENSES_LOST)).total - 1])
    elif outcome == "blind" or outcome == "dazzled":
        gain_effect(step, who, FLASH_EFFECTS[outcome])
    else:
        take_wound(step, who, wound := _wound_of(outcome, blow.spot, blow.grenade), blow.by, blow.grenade)
        if not blow.in_burst:
            fall_if_spent(step, who, [wound], blow.by)
