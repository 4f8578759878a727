"""Sections 5.6–5.9, 6.2–6.4 and 7: an attack from its declaration to its last damage roll."""

from msgspec import Struct

from tracker.fight.commands import Attack, Defence
from tracker.fight.definitions import HouseRules, Weapon
from tracker.fight.facts.deeds import AmmoSet, Attacked, Countered, HitPrecisely, Rolled, Sheltered
from tracker.fight.kinds import OFF_BALANCE, SEVERITIES, TARGET_NUMBER, UNARMED, Terms
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of, cost_objection, pay, take_action
from tracker.rules.bans import ban_on
from tracker.rules.damage import Blow, roll_damage
from tracker.rules.defence import (
    attack_terms,
    chosen_defence,
    costs_action,
    defence_objection,
    defence_terms,
    weapon_objection,
)
from tracker.rules.effects import gain_effect
from tracker.rules.holds import stop_holding_still
from tracker.rules.outcomes import Cause, apply_outcome
from tracker.rules.rolls import to_withstand
from tracker.rules.space import reach_objection
from tracker.rules.step import Objection, Step, rule, unless_in_play
from tracker.rules.wounds import fall_if_spent


class AttackPlan(Struct, frozen=True, gc=False):
    """An attack with everything settled but the dice."""

    command: Attack
    attacker: int
    weapon: str
    terms: Terms
    # Each target that the attack can reach, with how it answers.
    defences: dict[int, Defence]
    # By choice, or because it is countered.
    one_roll: bool


def is_sheltered(target: Combatant, weapon: Weapon, flank: bool) -> bool:
    return target.in_cover and not (target.fired or flank or weapon.ignores_cover) and weapon.range == "ranged"


def _self_objection(attacker: Combatant, weapon: Weapon) -> Objection | None:
    if weapon.area:
        return None
    return Objection("self-attack", attacker.id)


def _range_objection(state: State, attacker: Combatant, target: Combatant, weapon: Weapon) -> Objection | None:
    if weapon.range != "melee":
        return None
    return reach_objection(state, attacker, target)


def target_objection(state: State, attacker: Combatant, target: Combatant, weapon: Weapon) -> Objection | None:
    if target.id == attacker.id:
        return unless_in_play(target) or _self_objection(attacker, weapon)
    return unless_in_play(target) or _range_objection(state, attacker, target, weapon)


def most_strikes(state: State, one: Combatant, key: str) -> int:
    """The longest attack that the weapon, its ammunition and its bearer's balance allow; never less than one."""
    weapon = state.scenario.weapon[key]
    if weapon.area or (one.effects and ban_on(state, one, "multiple")):
        return 1
    if weapon.ammo is None:
        return weapon.burst
    return min(weapon.burst, state.ammo(one, key) or 1)


def _to_stop(rules: HouseRules, defence: Defence, attack: int) -> int | None:
    """The lowest answer that stops this attack. None if it is too low to land at all."""
    kind = defence.kind
    if attack < TARGET_NUMBER and (kind == "undefended" or (rules.attack_needs_target and kind != "counter")):
        return None
    return to_withstand(rules, attack)


def _gets_through(needs: int | None, answer: int | None) -> bool:
    return needs is not None and (answer is None or answer < needs)


def lands(rules: HouseRules, defence: Defence, attack: int, answer: int | None) -> bool:
    return _gets_through(_to_stop(rules, defence, attack), answer)


def _to_stop_clearly(rules: HouseRules, defence: Defence, attack: int) -> int | None:
    if _to_stop(rules, defence, attack) is None:
        return None
    return attack


def lands_clearly(rules: HouseRules, defence: Defence, attack: int, answer: int | None) -> bool:
    """Each pair of a precise hit must be won outright, whatever the house rule on ties."""
    return _gets_through(_to_stop_clearly(rules, defence, attack), answer)


def weapon_blow(state: State, by: int, key: str, mod: int = 0, spot: str | None = None, in_burst: bool = False) -> Blow:
    weapon = state.scenario.weapon[key]
    through_armour = spot is not None and state.scenario.rules.precise_ignores_armour
    lethality = weapon.lethality if spot is None else weapon.lethality + state.scenario.rules.precise_lethality
    return Blow(f"weapon:{key}", lethality, None, weapon.behind_armour, through_armour, mod, by, spot, in_burst)


def strike_blow(state: State, plan: AttackPlan, spot: str | None) -> Blow:
    return weapon_blow(state, plan.attacker, plan.weapon, plan.command.damage_mod, spot, plan.command.strikes > 1)


def declare(step: Step, command: Attack) -> AttackPlan:
    """Make every objection, settle the defences and pay for it all."""
    attacker = actor_of(step.state, command)
    scenario = step.state.scenario
    targets = command.targets
    key = command.weapon or attacker.sheet.arsenal[0]
    weapon = scenario.weapon[key]
    step.record(Attacked(attacker.id, targets, key, command.strikes, command.aim, command.flank))
    take_action(step, attacker.id, "attack", targets)
    _object_to_manner(step, attacker, key, command)
    objection = weapon_objection(step.state, attacker, key, command.strikes)
    if objection:
        step.forbid(*objection)
    step.require_in_play(*targets)
    for who in targets if scenario.zone else ():
        step.heed(_range_objection(step.state, attacker, step[who], weapon))
    _spend_ammo(step, attacker.id, key, command.strikes)
    defences = {}
    one_roll = (command.rolls or scenario.rules.multiple_rolls) == "once"
    for who in targets:
        if is_sheltered(step.state.roster[who], weapon, command.flank):
            step.record(Sheltered(who))
        else:
            defence = defences[who] = _declare_defence(step, who, weapon, command)
            one_roll = one_roll or defence.kind == "counter"
    terms = attack_terms(step.state, attacker, weapon, command.mod)
    return AttackPlan(command, attacker.id, key, terms, defences, one_roll)


def _object_to_manner(step: Step, attacker: Combatant, key: str, command: Attack) -> None:
    weapon = step.state.scenario.weapon[key]
    is_multiple = command.strikes > 1
    is_aimed = command.aim is not None
    if len(command.targets) > 1 and not weapon.area:
        step.forbid("one-target", thing=key)
    if attacker.id in command.targets:
        step.heed(_self_objection(attacker, weapon))
    if weapon.area and (is_multiple or is_aimed):
        step.forbid("area-is-simple")
    if is_multiple and is_aimed:
        step.forbid("aim-is-single")
    if command.strikes > weapon.burst:
        step.forbid("burst", thing=key)
    if is_multiple and attacker.effects:
        step.heed(ban_on(step.state, attacker, "multiple"))


def _spend_ammo(step: Step, who: int, key: str, strikes: int) -> None:
    capacity = step.state.scenario.weapon[key].ammo
    if capacity is not None:
        shots = step.state.roster[who].shots_fired.get(key, 0) + strikes
        step.record(AmmoSet(who, key, shots if shots < capacity else capacity))


def _declare_defence(step: Step, who: int, incoming: Weapon, command: Attack) -> Defence:
    state = step.state
    named = command.defences.get(who)
    defence = chosen_defence(state, state.roster[who], named, incoming, command.defence_mod)
    if defence.kind == "undefended":
        return defence
    is_counter = defence.kind == "counter"
    is_paid = costs_action(state.scenario.rules, defence)
    if named is not None:
        step.heed(defence_objection(state, state.roster[who], defence, incoming))
        step.heed(cost_objection(state.roster[who], is_counter) if is_paid else None)
    if is_paid:
        pay(step, who, is_counter)
    else:
        stop_holding_still(step, who)
    if is_counter:
        _spend_ammo(step, who, defence.using or UNARMED, 1)
    return defence


def volleys(plan: AttackPlan) -> tuple[int, int]:
    """How many attack rolls there are, and how many strikes ride on each."""
    if plan.one_roll:
        return (1, plan.command.strikes)
    return (plan.command.strikes, 1)


class _Target(Struct, gc=False):
    """One target of an attack, against each of its attack rolls in turn."""

    who: int
    defence: Defence
    # Each is worked out when it is first needed. A hit may change the terms.
    terms: Terms | None = None
    blow: Blow | None = None


@rule
def attack(step: Step, command: Attack) -> None:
    plan = declare(step, command)
    before = step.state.roster
    _roll_volleys(step, plan)
    if command.strikes > 1:
        for who in plan.defences:
            new_wounds = step.state.roster[who].wounds[len(before[who].wounds) :]
            if new_wounds:
                fall_if_spent(step, who, new_wounds, plan.attacker)


def _roll_volleys(step: Step, plan: AttackPlan) -> None:
    rolls, strikes = volleys(plan)
    living = []
    needs: int | None = TARGET_NUMBER
    for who, defence in plan.defences.items():
        living.append(_Target(who, defence))
        if defence.kind != "undefended":
            needs = None
    while rolls and living:
        rolls -= 1
        first = step.roll(plan.attacker, "attack", plan.terms, needs)
        second = step.roll(plan.attacker, "attack", plan.terms, needs) if plan.command.aim else None
        for target in living:
            _meet(step, plan, target, strikes, first, second)
            if step.state.roster[target.who].condition == "dead":
                living = _without(living, target)


def _without(targets: list[_Target], target: _Target) -> list[_Target]:
    return [each for each in targets if each is not target]


def _meet(step: Step, plan: AttackPlan, target: _Target, strikes: int, first: Rolled, second: Rolled | None) -> None:
    """One attack roll, or the two of double precision."""
    rules = step.state.scenario.rules
    defence = target.defence
    who = target.who
    hit, answer = _oppose(step, plan, target, first, _to_stop(rules, defence, first.total))
    spot = None
    if second is not None:
        is_clear, _answer = _oppose(step, plan, target, second, _to_stop_clearly(rules, defence, second.total))
        spot = plan.command.aim if is_clear and lands_clearly(rules, defence, first.total, answer) else None
    if defence.kind != "counter":
        if hit:
            _strike(step, plan, target, strikes, first.total, spot)
        return
    key = defence.using or UNARMED
    step.record(Countered(who, plan.attacker, key, success=not hit))
    if hit:
        _strike(step, plan, target, strikes, first.total, spot)
    else:
        _wound_with(step, plan.attacker, key, weapon_blow(step.state, who, key), answer)
    if step[loser := who if hit else plan.attacker].condition != "dead":
        gain_effect(step, loser, Effect(OFF_BALANCE, turns=1))


def _oppose(step: Step, plan: AttackPlan, target: _Target, roll: Rolled, needs: int | None) -> tuple[bool, int | None]:
    """Whether an attack roll gets through, and the total of the answer to it, if there is one."""
    how = target.defence.kind
    if how == "undefended":
        total = None
        hit = needs is not None
    else:
        if target.terms is None:
            state = step.state
            target.terms = defence_terms(state, state.roster[target.who], target.defence, plan.command.defence_mod)
        answer = step.roll(target.who, "counter" if how == "counter" else "defence", target.terms, needs, how)
        hit = _gets_through(needs, total := answer.total)
        step.judge(answer, not hit)
    # An area attack succeeds if it beats anyone.
    step.judge(roll, hit or roll.success is True)
    return hit, total


def _strike(step: Step, plan: AttackPlan, target: _Target, strikes: int, attack_total: int, spot: str | None) -> None:
    who = target.who
    before = step.state.roster[target.who]
    if spot is not None:
        step.record(HitPrecisely(who, spot))
        blow = strike_blow(step.state, plan, spot)
    else:
        blow = target.blow = target.blow or strike_blow(step.state, plan, None)
    _wound_with(step, who, plan.weapon, blow, attack_total)
    while (strikes := strikes - 1) and step.state.roster[who].condition != "dead":
        _wound_with(step, who, plan.weapon, blow, attack_total)
    if step.state.roster[who].effects is not before.effects or step.state.scenario.rules.wound_penalty:
        target.terms = None


def _wound_with(step: Step, who: int, key: str, blow: Blow, attack_total: int | None) -> None:
    """A weapon's poison, fire or terror follows each wound that it leaves, a graze too."""
    result = roll_damage(step, who, blow, attack_total)
    outcome = step.state.scenario.weapon[key].on_wound
    if outcome is not None and result in SEVERITIES:
        apply_outcome(step, who, outcome, Cause(blow.term, blow.by))
