"""Sections 5.1–5.5 and 6.1: the terms of attack and defence, which defences are legal, and which is taken."""

from tracker.fight.commands import Defence
from tracker.fight.definitions import HouseRules, Weapon
from tracker.fight.kinds import UNARMED, Stat, Terms
from tracker.fight.state import Combatant, State
from tracker.rules.actions import cost_objection
from tracker.rules.bans import ban_objection
from tracker.rules.fields import interference, is_suppressed
from tracker.rules.rolls import stat_terms, with_modifiers
from tracker.rules.step import Objection, standing_objection

UNDEFENDED = Defence("undefended")
DODGE = Defence("dodge")
BLOCK = Defence("block")
COUNTER = Defence("counter")
_COUNTER_SKILLS = (UNARMED, "fencing")


def attack_terms(state: State, combatant: Combatant, weapon: Weapon, mod: int = 0) -> Terms:
    """Return the terms of an attack roll (5.1). An electromagnetic field hinders psionics (14.2)."""
    own = stat_terms(combatant, weapon.attack_stat, weapon.skill)
    if state.fields:
        strength = interference(state, weapon.nature)
        if strength:
            own = own | {"field:em": -strength}
    return with_modifiers(state, combatant, own, "attack", mod)


def defence_terms(state: State, defender: Combatant, defence: Defence, mod: int = 0) -> Terms:
    """Return the terms of a dodge or a block (5.2), or of a counter, which is an attack roll (6.1)."""
    if defence.kind == "counter":
        return attack_terms(state, defender, state.scenario.weapon[defence.using or UNARMED], mod)
    stat: Stat = "strength" if defence.kind == "block" else "dexterity"
    skill = defence.using or defence.kind
    return with_modifiers(state, defender, stat_terms(defender, stat, skill), "defence", mod)


def costs_action(rules: HouseRules, defence: Defence) -> bool:
    """Tell whether a defence costs an action. A house rule can make dodging and blocking free (3.3)."""
    return defence.kind == "counter" or (defence.kind != "undefended" and rules.defence_costs_action)


def weapon_objection(state: State, combatant: Combatant, key: str, strikes: int = 1) -> Objection | None:
    """Object if a combatant lacks a weapon or the ammunition for it, or if antimagic stops it."""
    if key not in combatant.sheet.arsenal:
        return Objection("not-carried", combatant.id, key)
    if state.fields and is_suppressed(state, state.scenario.weapon[key].nature):
        return Objection("antimagic", combatant.id, key)
    ammo = state.ammo(combatant, key)
    if ammo is not None and ammo < strikes:
        return Objection("no-ammo", combatant.id, key)
    return None


def _counter_objection(state: State, defender: Combatant, key: str, incoming: Weapon) -> Objection | None:
    """Object if a combatant cannot counter the incoming weapon with the weapon `key` (6.1)."""
    weapon = state.scenario.weapon[key]
    if not weapon.reflects:
        if incoming.range != "melee":
            return Objection("counter-melee-only")
        if weapon.range != "melee" or weapon.skill not in _COUNTER_SKILLS or weapon.skill not in defender.sheet.skills:
            return Objection("cannot-counter", defender.id)
    return weapon_objection(state, defender, key)


def defence_objection(state: State, defender: Combatant, defence: Defence, incoming: Weapon) -> Objection | None:
    """Object if a combatant cannot make this defence against the incoming weapon (5.2, 5.4, 5.7)."""
    if defence.kind == "undefended":
        return None
    objection = standing_objection(defender)
    if objection:
        return objection
    if defender.effects:
        objection = ban_objection(state, defender, "defence")
        if objection:
            return objection
    if incoming.area and defence.kind != "dodge":
        return Objection("area-defence")
    if defence.kind == "block" and incoming.fires_bullets:
        return Objection("bullets")
    if defence.kind == "counter":
        objection = _counter_objection(state, defender, defence.using or UNARMED, incoming)
        if objection:
            return objection
    if not costs_action(state.scenario.rules, defence):
        return None
    return cost_objection(defender, defence.kind == "counter")


def counter_with(state: State, defender: Combatant, incoming: Weapon) -> Defence:
    """Return a counter with the first weapon that can make one (6.1).

    If none can, it is with the weapon whose objection tells the GM most.
    """
    weapons = state.scenario.weapon
    able = (key for key in defender.sheet.arsenal if _counter_objection(state, defender, key, incoming) is None)
    reflecting = (key for key in defender.sheet.arsenal if weapons[key].reflects)
    return Defence("counter", next(able, None) or next(reflecting, UNARMED))


def automatic_defence(state: State, defender: Combatant, incoming: Weapon, mod: int = 0) -> Defence:
    """Pick the better legal dodge or block, or no defence if neither is worth an action (5.5)."""
    spends_last_action = state.scenario.rules.defence_costs_action and not defender.auxiliary and defender.actions <= 1
    if spends_last_action or defender.sheet.defence == "never" or "move" in defender.holds:
        return UNDEFENDED
    best = UNDEFENDED
    best_modifier = -1
    candidates = (DODGE,) if incoming.fires_bullets else (DODGE, BLOCK)
    for defence in candidates:
        if defence_objection(state, defender, defence, incoming) is None:
            modifier = sum(defence_terms(state, defender, defence, mod).values())
            if modifier > best_modifier:
                best = defence
                best_modifier = modifier
    return best


def chosen_defence(state: State, defender: Combatant, named: Defence | None, incoming: Weapon, mod: int = 0) -> Defence:
    """Return the defence that was named, or else the automatic one. A bare counter is given a weapon."""
    if named is None:
        return automatic_defence(state, defender, incoming, mod)
    if named != COUNTER:
        return named
    return counter_with(state, defender, incoming)


def defence_choices(state: State, combatant: Combatant, incoming: Weapon) -> list[Defence]:
    """List the same four defences always, so that their numbers can be learnt. Some may be illegal."""
    return [DODGE, BLOCK, counter_with(state, combatant, incoming), UNDEFENDED]


def can_defend(state: State, who: int, incoming: Weapon) -> bool:
    """Tell whether a target has any legal defence but to stay undefended."""
    active = (defence for defence in defence_choices(state, state[who], incoming) if defence != UNDEFENDED)
    return any(defence_objection(state, state[who], defence, incoming) is None for defence in active)
