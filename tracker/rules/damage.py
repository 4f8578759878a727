"""Section 8: toughness, the damage roll and grenades."""

from typing import NamedTuple

from tracker.fight.commands import Blast, Hurt, Throw
from tracker.fight.facts.body import Unharmed
from tracker.fight.facts.deeds import Endangered, Exploded, ItemsSet, Sheltered, Threw
from tracker.fight.kinds import GrenadeKind, Terms
from tracker.fight.sheet import HouseRules, Wound
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of, take_action
from tracker.rules.effects import gain_effect
from tracker.rules.fields import ward_of
from tracker.rules.rolls import rank_terms, roll_terms, to_withstand
from tracker.rules.step import TARGET_NUMBER, Objection, Step, rule
from tracker.rules.tables import FLASH_EFFECTS, SENSES_LOST, read_table
from tracker.rules.wounds import set_condition, take_wound


class Blow(NamedTuple):
    """Whatever calls for a damage roll."""

    term: str
    lethality: int
    grenade: GrenadeKind | None = None
    behind_armour: bool = False
    through_armour: bool = False
    mod: int = 0
    by: int | None = None
    spot: str | None = None


def _protection(state: State, one: Combatant, blow: Blow) -> tuple[int, int]:
    """The armour and the ward that count against this blow."""
    if blow.behind_armour or blow.grenade == "flashbang":
        return 0, 0
    return 0 if blow.through_armour else one.sheet.armour, ward_of(state, one)


def toughness_terms(state: State, one: Combatant, blow: Blow) -> Terms | None:
    """None where there is no toughness roll."""
    rules, rank = state.scenario.rules, one.sheet.toughness_rank
    if (rank is None and rules.toughness == "ranked") or blow.grenade == "flashbang":
        return None
    if max(_protection(state, one, blow)) > 0:
        return None
    return roll_terms(state, one, rank_terms(rules, rank), standing=rules.penalties_on_damage)


def toughness_needs(rules: HouseRules, attack_total: int | None) -> int:
    return TARGET_NUMBER if attack_total is None else to_withstand(rules, attack_total)


def damage_terms(state: State, one: Combatant, blow: Blow) -> Terms:
    armour, ward = _protection(state, one, blow)
    own = {"endurance": one.sheet.endurance, "armour": armour, "ward": ward, blow.term: -blow.lethality}
    return roll_terms(state, one, own, "damage", blow.mod, standing=state.scenario.rules.penalties_on_damage)


def suffer(step: Step, who: int, blow: Blow, attack_total: int | None = None) -> None:
    state, one = step.state, step[who]
    toughness = toughness_terms(state, one, blow)
    toughened = toughness is not None and step.check(
        who, "toughness", toughness, toughness_needs(state.scenario.rules, attack_total)
    )
    total = step.roll(who, "damage", damage_terms(state, one, blow)).total
    outcome = read_table(blow.grenade, total, toughened)
    if outcome == "unharmed":
        step.record(Unharmed(who, blow.grenade))
    elif outcome == "death":
        set_condition(step, who, "dead", blow.by)
    elif outcome == "sense-lost":
        gain_effect(step, who, SENSES_LOST[step.roll(who, "sense", {}, sides=len(SENSES_LOST)).total - 1])
    elif outcome == "blind" or outcome == "dazzled":
        gain_effect(step, who, FLASH_EFFECTS[outcome])
    else:
        limb_lost = outcome == "severe" and blow.grenade == "frag"
        wound = Wound(outcome, blow.spot, "limb" if limb_lost else None, burn=blow.grenade == "shaped")
        take_wound(step, who, wound, blow.by, blow.grenade)


def declare_danger(step: Step, command: Throw | Blast | Hurt) -> tuple[Blow, list[int]]:
    """All of a grenade, a mine or a fall that needs no dice: the blow, and those who must roll against it."""
    if isinstance(command, Hurt):
        step.record(Endangered(command.who, command.lethality))
        step.require_in_play(*command.who)
        return Blow("lethality", command.lethality, mod=command.mod), list(command.who)
    key, thrower = command.grenade, None
    if isinstance(command, Throw):
        thrower = actor_of(step.state, command).id
        step.record(Threw(thrower, key, command.targets))
        take_action(step, thrower, "attack", command.targets)
        _spend_grenade(step, thrower, key)
    else:
        step.record(Exploded(key, command.targets))
    step.require_in_play(*command.targets)
    for who in command.targets:
        if step[who].in_cover:
            step.record(Sheltered(who))
    grenade = step.state.scenario.grenade[key]
    blow = Blow(f"item:{key}", grenade.lethality, grenade.kind, grenade.behind_armour, mod=command.mod, by=thrower)
    return blow, [who for who in command.targets if not step[who].in_cover]


def grenade_objection(one: Combatant, key: str) -> Objection | None:
    return None if one.items.get(key) else Objection("no-grenade", one.id, key)


def _spend_grenade(step: Step, who: int, key: str) -> None:
    step.heed(grenade_objection(step[who], key))
    items = step[who].items
    if items.get(key):
        step.record(ItemsSet(who, {**items, key: items[key] - 1}))


@rule
def endanger(step: Step, command: Throw | Blast | Hurt) -> None:
    blow, victims = declare_danger(step, command)
    for who in victims:
        suffer(step, who, blow)
