"""Put a number on each outcome, where putting a combatant out of the fight is 1.

A burden is how badly off a combatant is, or how much an effect weighs on it. The harm of an outcome is the burden
that it adds. For example, −2 to all rolls for three turns is 2 × 0.04 × 3 = 0.24, about as bad as a severe wound.

The numbers are the tracker's own. The game gives none.
"""

from collections.abc import Iterable

from tracker.analysis.odds.ranking import effect_of_outcome
from tracker.dice import NoDice
from tracker.fight.definitions import Condition, EffectToGive, Outcome
from tracker.fight.kinds import SEVERITIES, Ban, Scope, Severity
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect, Wound
from tracker.fight.state import Combatant, State
from tracker.rules.effects import find_effect
from tracker.rules.helping import condition_named, is_helpful
from tracker.rules.outcomes import Cause, apply_healing
from tracker.rules.rolls import penalised_wound
from tracker.rules.step import Step
from tracker.rules.tables import FLASH_EFFECTS
from tracker.rules.wounds import down_after, is_felled_by, take_wound

_WOUND_BURDENS: dict[Severity, float] = {"graze": 0.005, "light": 0.02, "medium": 0.1, "severe": 0.25}
_BLEEDING_BURDEN = 0.02
# Wounds add this much more as they near the number that puts their bearer down.
_NEARLY_DOWN_BURDEN = 0.6
# An effect whose meaning only the GM knows.
_LABEL_BURDEN = 0.02
# Nothing that leaves a combatant in the fight is worth more.
_MOST_BURDEN = 0.9

# The rest are for each turn that an effect lasts, and no fight is planned further ahead than this.
_TURNS_AHEAD = 3
_MODIFIER_POINT = 0.04
# How much a modifier counts when it applies only to some rolls.
_SCOPE_SHARES: dict[Scope | None, float] = {None: 1, "attack": 0.7, "damage": 0.7, "defence": 0.3}
_BAN_BURDENS: dict[Ban, float] = {"action": 0.35, "attack": 0.3, "defence": 0.08, "move": 0.06, "ability": 0.04}
_HEALING_WORTH = 0.1


def _each_turn_burden(scenario: Scenario, outcome: Outcome) -> float:
    """Rate the outcome that a condition has on its bearer each turn."""
    burden = 0.15 * outcome.fear - _HEALING_WORTH * outcome.heal
    if outcome.lethality is not None:
        burden += max(0.02, 0.15 + 0.05 * outcome.lethality)
    if outcome.effect is not None:
        condition = condition_named(scenario, outcome.effect.name)
        burden += _hindrance(scenario.effect_from(outcome.effect), condition)
    if outcome.is_resisted:
        return burden / 2
    return burden


def _hindrance(effect: Effect, condition: Condition) -> float:
    """Rate one turn of an effect's bans and its modifier."""
    burden = sum(_BAN_BURDENS.get(ban, 0) for ban in condition.forbids)
    if condition.only_at_source or condition.actions is not None:
        burden += 0.15
    return burden - _MODIFIER_POINT * effect.mod * _SCOPE_SHARES.get(effect.on, 0.1)


def _effect_burden(scenario: Scenario, effect: Effect) -> float:
    """Rate an effect over the turns that it will last. One that helps has a negative burden."""
    condition = condition_named(scenario, effect.name)
    per_turn = _hindrance(effect, condition)
    if condition.each_turn:
        per_turn += _each_turn_burden(scenario, condition.each_turn)
    most_turns = 2 if condition.shake_off else _TURNS_AHEAD
    turns = min(effect.turns or _TURNS_AHEAD, most_turns)
    return max(-_MOST_BURDEN, min(_MOST_BURDEN, per_turn * turns))


def harm_of_effect(state: State, target: Combatant, effect: Effect, as_aid: bool = False) -> float:
    """Rate gaining an effect. It is 0 if the target has it already or is immune."""
    if find_effect(target, effect.name) or state.is_immune(target, effect.name):
        return 0
    burden = _effect_burden(state.scenario, effect)
    if burden:
        return burden
    if is_helpful(state.scenario, effect, as_aid):
        return -_LABEL_BURDEN
    return _LABEL_BURDEN


def _total_burden(state: State, combatant: Combatant) -> float:
    """Rate all of a combatant's wounds and effects."""
    wounds = combatant.wounds
    burden = sum(_WOUND_BURDENS[wound.severity] + _BLEEDING_BURDEN * wound.bleeding for wound in wounds)
    nearness_to_down = 0.0
    for severity, limit in down_after(state, combatant).items():
        counted = sum(wound.rank >= SEVERITIES.index(severity) for wound in combatant.counted_wounds)
        nearness_to_down = max(nearness_to_down, counted / limit)
    burden += _NEARLY_DOWN_BURDEN * nearness_to_down
    penalised = penalised_wound(state.rules, combatant)
    if penalised:
        burden -= _MODIFIER_POINT * _TURNS_AHEAD * state.rules.wound_penalty[penalised]
    return burden + sum(_effect_burden(state.scenario, effect) for effect in combatant.effects)


def harm_of_outcome(state: State, target: Combatant, outcome: str, given: EffectToGive | None, as_aid: bool) -> float:
    """Rate an outcome as the odds name it. `given` is the effect of the weapon or ability that causes it."""
    name = effect_of_outcome(outcome)
    if name:
        if given is not None and given.name == name:
            return harm_of_effect(state, target, state.scenario.effect_from(given), as_aid)
        turns = None if name.endswith("-for-life") else 1
        usual = state.scenario.effect_from(EffectToGive(name, turns=turns))
        return harm_of_effect(state, target, FLASH_EFFECTS.get(name, usual))
    for severity in SEVERITIES:
        if outcome == severity:
            return _harm_of_wound(state, target, Wound(severity), given)
    if outcome == "phase":
        return _MOST_BURDEN
    return float(outcome == "death")


def _harm_of_wound(state: State, target: Combatant, wound: Wound, given: EffectToGive | None) -> float:
    step = Step(state, NoDice())
    take_wound(step, target.id, wound)
    wounded = step[target.id]
    if not wounded.standing or is_felled_by(state, wounded, [wound]):
        return 1
    harm = _total_burden(state, wounded) - _total_burden(state, target)
    if given:
        # The odds name only the worst outcome, so they do not say whether the effect came with the wound.
        harm += harm_of_effect(state, target, state.scenario.effect_from(given)) / 2
    return min(_MOST_BURDEN, harm)


def healing_worth(state: State, target: Combatant, outcome: Outcome) -> float:
    """Rate an outcome's healing, treating and clearing. It is negative where it clears an effect that helps."""
    step = Step(state, NoDice())
    apply_healing(step, target.id, outcome, Cause(""))
    return _total_burden(state, target) - _total_burden(state, step[target.id])


def air_burden(state: State, combatant: Combatant, zone: str | None) -> float:
    """Rate the harm of breathing a zone's air for one turn."""
    if zone not in state.air:
        return 0
    return _burden_of_a_turn(state, combatant, state.air[zone])


def aura_burden(state: State, combatant: Combatant, zone: str | None) -> float:
    """Rate the harm of standing among a zone's auras for one turn."""
    return _burden_of_a_turn(state, combatant, state.auras_on(combatant, zone))


def _burden_of_a_turn(state: State, combatant: Combatant, conditions: Iterable[str]) -> float:
    names = (name for name in conditions if not state.is_immune(combatant, name))
    effects = (state.scenario.effect_from(EffectToGive(name, turns=1)) for name in names)
    return max(0, sum(_effect_burden(state.scenario, effect) for effect in effects))
