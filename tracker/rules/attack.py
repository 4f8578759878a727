"""Sections 5.6–5.9, 6.2–6.4 and 7: an attack from its declaration to its last damage roll."""

from operator import attrgetter

from msgspec import Struct

from tracker.fight.commands import Attack, Defence
from tracker.fight.definitions import HouseRules, Weapon
from tracker.fight.facts.deeds import AmmoSet, Attacked, Countered, HitPrecisely, Rolled, Sheltered
from tracker.fight.kinds import OFF_BALANCE, SEVERITIES, TARGET_NUMBER, UNARMED, RollKind, Terms
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of, cost_objection, pay, take_action
from tracker.rules.bans import ban_on
from tracker.rules.damage import Blow, suffer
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
from tracker.rules.outcomes import Cause, undergo
from tracker.rules.rolls import to_withstand
from tracker.rules.space import reach_objection
from tracker.rules.step import Objection, Step, rule, unless_in_play
from tracker.rules.wounds import fall_if_spent

_KIND = attrgetter("kind")


class Plan(Struct, frozen=True, gc=False):
    """An attack with everything settled but the dice."""

    command: Attack
    attacker: int
    weapon: str
    terms: Terms
    # Each target that the attack can reach, with how it answers.
    defences: dict[int, Defence]
    one_roll: bool


def is_sheltered(target: Combatant, weapon: Weapon, flank: bool) -> bool:
    return weapon.range == "ranged" and not (flank or weapon.ignores_cover) and target.cover == "covered"


def _self_objection(attacker: Combatant, weapon: Weapon) -> Objection | None:
    return None if weapon.area else Objection("self-attack", attacker.id)


def _range_objection(state: State, attacker: Combatant, target: Combatant, weapon: Weapon) -> Objection | None:
    return reach_objection(state, attacker, target) if weapon.range == "melee" else None


def target_objection(state: State, attacker: Combatant, target: Combatant, weapon: Weapon) -> Objection | None:
    if target.id == attacker.id:
        return unless_in_play(target) or _self_objection(attacker, weapon)
    return unless_in_play(target) or _range_objection(state, attacker, target, weapon)


def most_strikes(state: State, one: Combatant, key: str) -> int:
    """The longest attack that the weapon, its ammunition and its bearer's balance allow; never less than one."""
    weapon = state.scenario.weapon[key]
    if weapon.area or (one.effects and ban_on(state, one, "multiple")):
        return 1
    return weapon.burst if weapon.ammo is None else min(weapon.burst, state.ammo(one, key) or 1)


def _too_low(rules: HouseRules, defence: Defence, attack: int) -> bool:
    needs_target = defence.kind == "undefended" or (rules.attack_needs_target and defence.kind != "counter")
    return needs_target and attack < TARGET_NUMBER


def lands(rules: HouseRules, defence: Defence, attack: int, answer: int | None) -> bool:
    return not _too_low(rules, defence, attack) and (answer is None or answer < to_withstand(rules, attack))


def lands_clearly(rules: HouseRules, defence: Defence, attack: int, answer: int | None) -> bool:
    """Each pair of a precise hit must be won outright, whatever the house rule on ties."""
    return not _too_low(rules, defence, attack) and (answer is None or answer < attack)


def weapon_blow(state: State, by: int, key: str, mod: int = 0, spot: str | None = None, in_burst: bool = False) -> Blow:
    weapon = state.scenario.weapon[key]
    through_armour = spot is not None and state.scenario.rules.precise_ignores_armour
    lethality = weapon.lethality if spot is None else weapon.lethality + state.scenario.rules.precise_lethality
    return Blow(f"weapon:{key}", lethality, None, weapon.behind_armour, through_armour, mod, by, spot, in_burst)


def strike_blow(state: State, plan: Plan, spot: str | None) -> Blow:
    return weapon_blow(state, plan.attacker, plan.weapon, plan.command.damage_mod, spot, plan.command.strikes > 1)


def declare(step: Step, command: Attack) -> Plan:
    """Make every objection, settle the defences and pay for it all."""
    attacker, scenario = actor_of(step.state, command), step.state.scenario
    key = command.weapon or attacker.sheet.arsenal[0]
    weapon = scenario.weapon[key]
    step.record(Attacked(attacker.id, command.targets, key, command.strikes, command.aim, command.flank))
    take_action(step, attacker.id, "attack", command.targets)
    _object_to_manner(step, attacker, key, command)
    step.heed(weapon_objection(step.state, attacker, key, command.strikes))
    step.require_in_play(*command.targets)
    if scenario.zone:
        step.heed(*(_range_objection(step.state, attacker, step[who], weapon) for who in command.targets))
    _spend_ammo(step, attacker.id, key, command.strikes)
    defences = {}
    for who in command.targets:
        if is_sheltered(step.state.roster[who], weapon, command.flank):
            step.record(Sheltered(who))
        else:
            defences[who] = _declare_defence(step, who, weapon, command)
    terms = attack_terms(step.state, attacker, weapon, command.mod)
    one_roll = (command.rolls or scenario.rules.multiple_rolls) == "once"
    return Plan(command, attacker.id, key, terms, defences, one_roll)


def _object_to_manner(step: Step, attacker: Combatant, key: str, command: Attack) -> None:
    weapon = step.state.scenario.weapon[key]
    is_multiple, is_aimed = command.strikes > 1, command.aim is not None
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
    if (capacity := step.state.scenario.weapon[key].ammo) is not None:
        step.record(AmmoSet(who, key, min(capacity, step[who].shots_fired.get(key, 0) + strikes)))


def _declare_defence(step: Step, who: int, incoming: Weapon, command: Attack) -> Defence:
    named = command.defences.get(who)
    defence = chosen_defence(step.state, step[who], named, incoming, command.defence_mod)
    if named is not None:
        step.heed(defence_objection(step.state, step[who], defence, incoming))
    if costs_action(step.state.scenario.rules, defence):
        is_attack = defence.kind == "counter"
        step.heed(cost_objection(step[who], is_attack))
        pay(step, who, is_attack)
    elif defence.kind != "undefended":
        stop_holding_still(step, who)
    if defence.kind == "counter":
        _spend_ammo(step, who, defence.using or UNARMED, 1)
    return defence


def volleys(plan: Plan) -> tuple[int, int]:
    """How many attack rolls there are, and how many strikes ride on each."""
    strikes = plan.command.strikes
    countered = "counter" in map(_KIND, plan.defences.values())
    return (1, strikes) if plan.one_roll or countered else (strikes, 1)


@rule
def attack(step: Step, command: Attack) -> None:
    plan, before = declare(step, command), step.state
    _roll_volleys(step, plan)
    if command.strikes > 1:
        for who in plan.defences:
            if new_wounds := step[who].wounds[len(before.roster[who].wounds) :]:
                fall_if_spent(step, who, new_wounds, plan.attacker)


def _roll_volleys(step: Step, plan: Plan) -> None:
    rolls, strikes = volleys(plan)
    targets = []
    needs: int | None = TARGET_NUMBER
    for who, defence in plan.defences.items():
        targets.append(_Target(step, plan, who, strikes))
        if defence.kind != "undefended":
            needs = None
    for _volley in range(rolls):
        if not targets:
            return
        first = step.roll(plan.attacker, "attack", plan.terms, needs)
        second = step.roll(plan.attacker, "attack", plan.terms, needs) if plan.command.aim else None
        for target in targets.copy():
            if not target.meets(first, second):
                targets.remove(target)


class _Target:
    """One target of an attack, against each of its attack rolls in turn."""

    def __init__(self, step: Step, plan: Plan, who: int, strikes: int) -> None:
        self._step, self._plan, self._who, self._strikes = step, plan, who, strikes
        self._rules, self._defence = step.state.scenario.rules, plan.defences[who]
        # Each is worked out when it is first needed. A hit may change the terms.
        self._terms: Terms | None = None
        self._blow: Blow | None = None

    def meets(self, first: Rolled, second: Rolled | None) -> bool:
        """One attack roll, or the two of double precision. Whether it is still alive after."""
        step, rules, defence = self._step, self._rules, self._defence
        answer = None if defence.kind == "undefended" else self._answer(first, to_withstand(rules, first.total))
        total = None if answer is None else answer.total
        is_precise, hit = False, lands(rules, defence, first.total, total)
        # An area attack succeeds if it beats anyone.
        step.judge(first, hit or bool(first.success))
        if answer is not None:
            step.judge(answer, not hit)
        if second is not None:
            is_precise = self._loses_again(second) and lands_clearly(rules, defence, first.total, total)
        if defence.kind == "counter":
            self._counter(hit, first.total, total, is_precise)
        elif hit:
            self._strike(first.total, is_precise)
        return step.state.roster[self._who].condition != "dead"

    def _answer(self, roll: Rolled, needs: int) -> Rolled:
        step, defence = self._step, self._defence
        if self._terms is None:
            self._terms = defence_terms(step.state, step[self._who], defence, self._plan.command.defence_mod)
        kind: RollKind = "counter" if defence.kind == "counter" else "defence"
        is_moot = _too_low(self._rules, defence, roll.total)
        return step.roll(self._who, kind, self._terms, None if is_moot else needs, defence.kind)

    def _loses_again(self, second: Rolled) -> bool:
        answer = None if self._defence.kind == "undefended" else self._answer(second, second.total)
        is_clear = lands_clearly(self._rules, self._defence, second.total, None if answer is None else answer.total)
        self._step.judge(second, is_clear or bool(second.success))
        if answer is not None:
            self._step.judge(answer, not is_clear)
        return is_clear

    def _counter(self, hit: bool, attack_total: int, total: int | None, is_precise: bool) -> None:
        step, who, attacker, key = self._step, self._who, self._plan.attacker, self._defence.using or UNARMED
        step.record(Countered(who, attacker, key, success=not hit))
        if hit:
            self._strike(attack_total, is_precise)
        else:
            _wound_with(step, attacker, key, weapon_blow(step.state, who, key), total)
        if step[loser := who if hit else attacker].condition != "dead":
            gain_effect(step, loser, Effect(OFF_BALANCE, turns=1))

    def _strike(self, attack_total: int, is_precise: bool) -> None:
        step, plan, who = self._step, self._plan, self._who
        if is_precise and (spot := plan.command.aim) is not None:
            step.record(HitPrecisely(who, spot))
            blow = strike_blow(step.state, plan, spot)
        else:
            blow = self._blow = self._blow or strike_blow(step.state, plan, None)
        self._terms = None
        for _hit in range(self._strikes):
            _wound_with(step, who, plan.weapon, blow, attack_total)
            if step.state.roster[who].condition == "dead":
                return


def _wound_with(step: Step, who: int, key: str, blow: Blow, attack_total: int | None) -> None:
    """A weapon's poison, fire or terror follows each wound that it leaves, a graze too."""
    if suffer(step, who, blow, attack_total) in SEVERITIES and (outcome := step.state.scenario.weapon[key].on_wound):
        undergo(step, who, outcome, Cause(blow.term, blow.by))
