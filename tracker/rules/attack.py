"""Sections 5.6–5.9, 6.2–6.4 and 7: an attack from its declaration to its last damage roll."""

from msgspec import Struct
from msgspec.structs import replace

from tracker.dice import NoDice
from tracker.fight.commands import Attack, Decision, Defence
from tracker.fight.definitions import HouseRules, Weapon
from tracker.fight.facts.deeds import AmmoSet, Attacked, Countered, HitPrecisely, Rolled, Sheltered
from tracker.fight.kinds import OFF_BALANCE, SEVERITIES, TARGET_NUMBER, UNARMED, RollKind, Terms
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of, cost_objection, pay_action, take_action
from tracker.rules.bans import ban_objection
from tracker.rules.damage import DamageSource, roll_damage
from tracker.rules.decisions import Decisions, DefenceWanted
from tracker.rules.defence import (
    attack_terms,
    can_defend,
    chosen_defence,
    costs_action,
    defence_objection,
    defence_terms,
    weapon_objection,
)
from tracker.rules.effects import gain_effect
from tracker.rules.holds import stop_holding_still
from tracker.rules.outcomes import Cause, apply_outcome
from tracker.rules.provoking import provoke
from tracker.rules.rolls import needed_to_defend
from tracker.rules.step import Objection, Step, in_play_objection, rule
from tracker.rules.wounds import fall_if_too_wounded
from tracker.rules.zones import reach_objection


class AttackPlan(Struct, frozen=True, gc=False):
    """An attack with everything settled but the dice."""

    command: Attack
    attacker: int
    weapon: str
    terms: Terms
    # Each target that the attack can reach, with how it answers.
    defences: dict[int, Defence]
    # All the strikes share one roll, by choice or because the attack is countered (6.4).
    one_roll: bool


def is_sheltered(target: Combatant, weapon: Weapon, flank: bool) -> bool:
    """Tell whether a target's cover stops an attack with this weapon (7.1, 7.2)."""
    return target.in_cover and not (target.fired or flank or weapon.ignores_cover) and weapon.range == "ranged"


def _self_objection(attacker: Combatant, weapon: Weapon) -> Objection | None:
    """Object to an attack on oneself, unless it is an area attack."""
    if weapon.area:
        return None
    return Objection("self-attack", attacker.id)


def _range_objection(state: State, attacker: Combatant, target: Combatant, weapon: Weapon) -> Objection | None:
    """Object to a melee attack on a target that is out of reach (18.3)."""
    if weapon.range != "melee":
        return None
    return reach_objection(state, attacker, target)


def target_objection(state: State, attacker: Combatant, target: Combatant, weapon: Weapon) -> Objection | None:
    """Object if an attack with this weapon cannot have this target."""
    if target.id == attacker.id:
        return in_play_objection(target) or _self_objection(attacker, weapon)
    return in_play_objection(target) or _range_objection(state, attacker, target, weapon)


def most_strikes(state: State, combatant: Combatant, key: str) -> int:
    """Return the most strikes that the weapon, its ammunition and its bearer's effects allow: at least one."""
    weapon = state.scenario.weapon[key]
    if weapon.area or (combatant.effects and ban_objection(state, combatant, "multiple")):
        return 1
    if weapon.ammo is None:
        return weapon.burst
    return min(weapon.burst, state.ammo(combatant, key) or 1)


def needed_to_stop(rules: HouseRules, defence: Defence, attack_total: int) -> int | None:
    """Return the lowest defence total that stops an attack, or None if the attack is too low to land (5.3)."""
    kind = defence.kind
    if attack_total < TARGET_NUMBER and (kind == "undefended" or (rules.attack_needs_target and kind != "counter")):
        return None
    return needed_to_defend(rules, attack_total)


def gets_through(needs: int | None, defence_total: int | None) -> bool:
    """Tell whether an attack lands, given the total that stops it. With no defence, `defence_total` is None."""
    return needs is not None and (defence_total is None or defence_total < needs)


def needed_to_stop_clearly(rules: HouseRules, defence: Defence, attack_total: int) -> int | None:
    """Do as `needed_to_stop` for a precise hit, which a tie stops whatever the house rule (5.8)."""
    if needed_to_stop(rules, defence, attack_total) is None:
        return None
    return attack_total


def weapon_damage(
    state: State, by: int, key: str, mod: int = 0, spot: str | None = None, in_burst: bool = False
) -> DamageSource:
    """Describe the damage of a hit with a weapon. House rules may make a hit on an aimed `spot` worse."""
    weapon = state.scenario.weapon[key]
    lethality = weapon.lethality
    through_armour = False
    if spot is not None:
        lethality += state.scenario.rules.precise_lethality
        through_armour = state.scenario.rules.precise_ignores_armour
    return DamageSource(f"weapon:{key}", lethality, None, weapon.behind_armour, through_armour, mod, by, spot, in_burst)


def strike_damage(state: State, plan: AttackPlan, spot: str | None) -> DamageSource:
    """Describe the damage of one strike of a declared attack."""
    return weapon_damage(state, plan.attacker, plan.weapon, plan.command.damage_mod, spot, plan.command.strikes > 1)


def declare_attack(step: Step, command: Attack, is_paid: bool = False) -> AttackPlan:
    """Do all of an attack that needs no dice: make every objection, settle the defences and pay for it all.

    A reaction's attack `is_paid` for already, and needs no turn.
    """
    attacker = actor_of(step.state, command)
    scenario = step.state.scenario
    targets = command.targets
    key = command.weapon or attacker.sheet.arsenal[0]
    weapon = scenario.weapon[key]
    step.record(Attacked(attacker.id, targets, key, command.strikes, command.aim, command.flank))
    if not is_paid:
        take_action(step, attacker.id, "attack", targets)
    _object_to_manner(step, attacker, key, command)
    objection = weapon_objection(step.state, attacker, key, command.strikes)
    if objection:
        step.forbid(*objection)
    step.require_in_play(*targets)
    if scenario.zone:
        for who in targets:
            step.enforce(_range_objection(step.state, attacker, step[who], weapon))
    _spend_ammo(step, attacker.id, key, command.strikes)

    defences = {}
    one_roll = (command.rolls or scenario.rules.multiple_rolls) == "once"
    for who in targets:
        if is_sheltered(step.state.roster[who], weapon, command.flank):
            step.record(Sheltered(who))
        else:
            defence = _declare_defence(step, who, weapon, command)
            defences[who] = defence
            if defence.kind == "counter":
                one_roll = True
    terms = attack_terms(step.state, attacker, weapon, command.mod)
    return AttackPlan(command, attacker.id, key, terms, defences, one_roll)


def _object_to_manner(step: Step, attacker: Combatant, key: str, command: Attack) -> None:
    """Object to targets, strikes and aiming that do not go together, or with this weapon (5.6–5.8)."""
    weapon = step.state.scenario.weapon[key]
    is_multiple = command.strikes > 1
    is_aimed = command.aim is not None
    if len(command.targets) > 1 and not weapon.area:
        step.forbid("one-target", thing=key)
    if attacker.id in command.targets:
        step.enforce(_self_objection(attacker, weapon))
    if weapon.area and (is_multiple or is_aimed):
        step.forbid("area-is-simple")
    if is_multiple and is_aimed:
        step.forbid("aim-is-single")
    if command.strikes > weapon.burst:
        step.forbid("burst", thing=key)
    if is_multiple and attacker.effects:
        step.enforce(ban_objection(step.state, attacker, "multiple"))


def _spend_ammo(step: Step, who: int, key: str, strikes: int) -> None:
    """Spend a round for each strike (3.6). A forced attack can do no more than empty the weapon."""
    capacity = step.state.scenario.weapon[key].ammo
    if capacity is not None:
        shots = step.state.roster[who].shots_fired.get(key, 0) + strikes
        step.record(AmmoSet(who, key, shots if shots < capacity else capacity))


def _declare_defence(step: Step, who: int, incoming: Weapon, command: Attack) -> Defence:
    """Settle one target's defence and pay for it. Only a defence that was named can be illegal."""
    state = step.state
    named = command.defences.get(who)
    defence = chosen_defence(state, state.roster[who], named, incoming, command.defence_mod)
    if defence.kind == "undefended":
        return defence
    is_counter = defence.kind == "counter"
    is_paid = costs_action(state.scenario.rules, defence)
    if named is not None:
        step.enforce(defence_objection(state, state.roster[who], defence, incoming))
        if is_paid:
            step.enforce(cost_objection(state.roster[who], is_counter))
    if is_paid:
        pay_action(step, who, is_counter)
    else:
        stop_holding_still(step, who)
    if is_counter:
        _spend_ammo(step, who, defence.using or UNARMED, 1)
    return defence


def rolls_and_strikes(plan: AttackPlan) -> tuple[int, int]:
    """Return how many attack rolls there are, and how many strikes each of them decides (5.6)."""
    if plan.one_roll:
        return 1, plan.command.strikes
    return plan.command.strikes, 1


class _Target(Struct, gc=False):
    """One target of an attack, with what is kept from one attack roll to the next."""

    who: int
    defence: Defence
    # Its phase as the attack began. A new one takes no more of the attack, as death does (23.3).
    phase: int
    # These two are worked out when they are first needed. A hit may change the terms of the defence.
    terms: Terms | None = None
    damage: DamageSource | None = None
    was_hit: bool = False


def attack(step: Step, command: Attack, is_paid: bool = False) -> None:
    """Declare an attack and roll it. A target of several strikes goes down only after the last (5.6)."""
    if step.decisions is not None and (is_paid or step.chain):
        command = _with_decided_defences(step, step.decisions, command, is_paid)
    plan = declare_attack(step, command, is_paid)
    before = step.state.roster
    _roll_attacks(step, plan)
    if command.strikes > 1:
        for who in plan.defences:
            new_wounds = step.state.roster[who].wounds[len(before[who].wounds) :]
            if new_wounds:
                fall_if_too_wounded(step, who, new_wounds, plan.attacker)


# Not as a decorator, which would hide `is_paid` from the type checker.
rule(attack)


def _with_decided_defences(step: Step, decisions: Decisions, command: Attack, is_paid: bool) -> Attack:
    """Add the targets' choices to the attack of a reaction or an event, which nobody could be asked about before."""
    state = step.state
    # A trial, so that an attack which is refused asks nothing.
    plan = declare_attack(Step(state, NoDice(), step.force), command, is_paid)
    weapon = state.scenario.weapon[plan.weapon]
    command = replace(command, weapon=plan.weapon, by=plan.attacker, force=step.force)

    def is_legal(decision: Decision) -> bool:
        defender = state[decision.who]
        defence = chosen_defence(state, defender, decision.defence, weapon)
        return step.force or decision.force or defence_objection(state, defender, defence, weapon) is None

    for who in plan.defences:
        if who in command.defences:
            continue
        decision = decisions.defence_of(who, is_legal)
        if decision is not None and decision.defence is not None:
            command = replace(command, defences={**command.defences, who: decision.defence})
            step.force = step.force or decision.force
        elif state[who].sheet.defence_policy == "ask" and decisions.is_asked(who) and can_defend(state, who, weapon):
            raise DefenceWanted(who, state, command)
    return command


def _roll_attacks(step: Step, plan: AttackPlan) -> None:
    """Make each attack roll and resolve it against each target in turn, until the targets are dead (5.9)."""
    rolls_left, strikes = rolls_and_strikes(plan)
    living = []
    # The attack roll has a number to reach only if nobody defends.
    needs: int | None = TARGET_NUMBER
    for who, defence in plan.defences.items():
        living.append(_Target(who, defence, step.state.roster[who].phase))
        if defence.kind != "undefended":
            needs = None
    while rolls_left and living:
        rolls_left -= 1
        first = step.roll(plan.attacker, "attack", plan.terms, needs)
        second = None
        if plan.command.aim:
            second = step.roll(plan.attacker, "attack", plan.terms, needs)
        for target in living:
            _resolve_against(step, plan, target, strikes, first, second)
            struck = step.state.roster[target.who]
            if struck.condition == "dead" or struck.phase != target.phase:
                living = _without(living, target)


def _without(targets: list[_Target], target: _Target) -> list[_Target]:
    return [other for other in targets if other is not target]


def _resolve_against(
    step: Step, plan: AttackPlan, target: _Target, strikes: int, first: Rolled, second: Rolled | None
) -> None:
    """Resolve one attack roll against one target. An aimed attack has a `second` roll, for the spot (5.8)."""
    rules = step.state.scenario.rules
    defence = target.defence
    hit, defence_total = _roll_defence(step, plan, target, first, needed_to_stop(rules, defence, first.total))
    spot = None
    if second is not None:
        needs = needed_to_stop_clearly(rules, defence, second.total)
        won_second, _total = _roll_defence(step, plan, target, second, needs)
        if won_second and gets_through(needed_to_stop_clearly(rules, defence, first.total), defence_total):
            spot = plan.command.aim
    if defence.kind != "counter":
        if hit:
            _land_strikes(step, plan, target, strikes, first.total, spot)
        return

    # In a counterattack the winner's hit lands, and the loser is off-balance (6.2).
    key = defence.using or UNARMED
    step.record(Countered(target.who, plan.attacker, key, success=not hit))
    if hit:
        loser = target.who
        phase = target.phase
        _land_strikes(step, plan, target, strikes, first.total, spot)
    else:
        loser = plan.attacker
        provoke(step, plan.attacker, "hit", target.who)
        phase = step[loser].phase
        _wound_with(step, plan.attacker, key, weapon_damage(step.state, target.who, key), defence_total)
    if step[loser].condition != "dead" and step[loser].phase == phase:
        gain_effect(step, loser, Effect(OFF_BALANCE, turns=1))


def _roll_defence(
    step: Step, plan: AttackPlan, target: _Target, attack_roll: Rolled, needs: int | None
) -> tuple[bool, int | None]:
    """Roll a target's defence. Return whether the attack gets through, and the defence's total if there is one."""
    how = target.defence.kind
    if how == "undefended":
        total = None
        hit = needs is not None
    else:
        if target.terms is None:
            state = step.state
            target.terms = defence_terms(state, state.roster[target.who], target.defence, plan.command.defence_mod)
        kind: RollKind = "counter" if how == "counter" else "defence"
        defence_roll = step.roll(target.who, kind, target.terms, needs, how)
        total = defence_roll.total
        hit = gets_through(needs, total)
        step.judge(defence_roll, not hit)
    # An area attack succeeds if it beats anyone.
    step.judge(attack_roll, hit or attack_roll.success is True)
    return hit, total


def _land_strikes(
    step: Step, plan: AttackPlan, target: _Target, strikes: int, attack_total: int, spot: str | None
) -> None:
    """Roll damage for each strike of a hit, stopping if the target dies (5.6)."""
    who = target.who
    if step.state.roster[who].sheet.may_have_abilities and not target.was_hit:
        target.was_hit = True
        provoke(step, who, "hit", plan.attacker)
    effects_before = step.state.roster[who].effects
    if spot is not None:
        step.record(HitPrecisely(who, spot))
        damage = strike_damage(step.state, plan, spot)
    else:
        if target.damage is None:
            target.damage = strike_damage(step.state, plan, None)
        damage = target.damage
    _wound_with(step, who, plan.weapon, damage, attack_total)
    while strikes > 1:
        struck = step.state.roster[who]
        if struck.condition == "dead" or struck.phase != target.phase:
            break
        strikes -= 1
        _wound_with(step, who, plan.weapon, damage, attack_total)
    # A new effect or wound may change the target's next defence.
    if step.state.roster[who].effects is not effects_before or step.state.scenario.rules.wound_penalty:
        target.terms = None


def _wound_with(step: Step, who: int, key: str, damage: DamageSource, attack_total: int | None) -> None:
    """Roll the damage of one strike. The weapon's own outcome follows any wound, a graze too (16.6)."""
    phase = step.state.roster[who].phase
    result = roll_damage(step, who, damage, attack_total)
    outcome = step.state.scenario.weapon[key].on_wound
    if outcome is not None and result in SEVERITIES and step[who].phase == phase:
        apply_outcome(step, who, outcome, Cause(damage.term, damage.by))
