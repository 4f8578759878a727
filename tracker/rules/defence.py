"""Sections 5.1–5.5 and 6.1: the terms of attack and defence, which defences are legal, and which is taken."""

from tracker.fight.commands import Defence
from tracker.fight.definitions import HouseRules, Weapon
from tracker.fight.kinds import UNARMED, Stat, Terms
from tracker.fight.state import Combatant, State
from tracker.rules.actions import cost_objection
from tracker.rules.bans import ban_on
from tracker.rules.fields import interference, is_suppressed
from tracker.rules.rolls import ability_terms, with_modifiers
from tracker.rules.step import Objection, unless_standing

UNDEFENDED = Defence("undefended")
DODGE = Defence("dodge")
BLOCK = Defence("block")
COUNTER = Defence("counter")
_COUNTER_SKILLS = (UNARMED, "fencing")


def attack_terms(state: State, one: Combatant, weapon: Weapon, mod: int = 0) -> Terms:
    own = ability_terms(one, weapon.attack_stat, weapon.skill)
    if state.fields and (strength := interference(state, weapon.nature)):
        own = own | {"field:em": -strength}
    return with_modifiers(state, one, own, "attack", mod)


def defence_terms(state: State, one: Combatant, defence: Defence, mod: int = 0) -> Terms:
    if defence.kind == "counter":
        return attack_terms(state, one, state.scenario.weapon[defence.using or UNARMED], mod)
    stat: Stat = "strength" if defence.kind == "block" else "dexterity"
    return with_modifiers(state, one, ability_terms(one, stat, defence.using or defence.kind), "defence", mod)


def costs_action(rules: HouseRules, defence: Defence) -> bool:
    return defence.kind == "counter" or (defence.kind != "undefended" and rules.defence_costs_action)


def weapon_objection(state: State, one: Combatant, key: str, strikes: int = 1) -> Objection | None:
    if key not in one.sheet.arsenal:
        return Objection("not-carried", one.id, key)
    if state.fields and is_suppressed(state, state.scenario.weapon[key].nature):
        return Objection("antimagic", one.id, key)
    ammo = state.ammo(one, key)
    if ammo is not None and ammo < strikes:
        return Objection("no-ammo", one.id, key)
    return None


def _counter_objection(state: State, one: Combatant, key: str, incoming: Weapon) -> Objection | None:
    weapon = state.scenario.weapon[key]
    if not weapon.reflects:
        if incoming.range != "melee":
            return Objection("counter-melee-only")
        if weapon.range != "melee" or weapon.skill not in _COUNTER_SKILLS or weapon.skill not in one.sheet.skills:
            return Objection("cannot-counter", one.id)
    return weapon_objection(state, one, key)


def defence_objection(state: State, one: Combatant, defence: Defence, incoming: Weapon) -> Objection | None:
    if defence.kind == "undefended":
        return None
    objection = unless_standing(one)
    if objection:
        return objection
    if one.effects and (objection := ban_on(state, one, "defence")):
        return objection
    if incoming.area and defence.kind != "dodge":
        return Objection("area-defence")
    if defence.kind == "block" and incoming.fires_bullets:
        return Objection("bullets")
    if defence.kind == "counter" and (objection := _counter_objection(state, one, defence.using or UNARMED, incoming)):
        return objection
    if not costs_action(state.scenario.rules, defence):
        return None
    return cost_objection(one, defence.kind == "counter")


def counter_with(state: State, one: Combatant, incoming: Weapon) -> Defence:
    """A counter with the first weapon that can make one. If none can, the one whose objection says most."""
    weapons = state.scenario.weapon
    able = (key for key in one.sheet.arsenal if _counter_objection(state, one, key, incoming) is None)
    reflecting = (key for key in one.sheet.arsenal if weapons[key].reflects)
    return Defence("counter", next(able, None) or next(reflecting, UNARMED))


def automatic_defence(state: State, one: Combatant, incoming: Weapon, mod: int = 0) -> Defence:
    spends_last_action = state.scenario.rules.defence_costs_action and not one.auxiliary and one.actions <= 1
    if spends_last_action or one.sheet.defence == "never" or "move" in one.holds:
        return UNDEFENDED
    best = UNDEFENDED
    best_modifier = -1
    for defence in (DODGE,) if incoming.fires_bullets else (DODGE, BLOCK):
        if defence_objection(state, one, defence, incoming) is None:
            modifier = sum(defence_terms(state, one, defence, mod).values())
            if modifier > best_modifier:
                best = defence
                best_modifier = modifier
    return best


def chosen_defence(state: State, one: Combatant, named: Defence | None, incoming: Weapon, mod: int = 0) -> Defence:
    if named is None:
        return automatic_defence(state, one, incoming, mod)
    if named != COUNTER:
        return named
    return counter_with(state, one, incoming)
