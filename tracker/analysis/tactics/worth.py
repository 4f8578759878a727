"""What an outcome is worth to tactics, where putting a combatant out of the fight is 1. These numbers are ours."""

from tracker.analysis.odds.ranking import effect_of_outcome, is_helpful
from tracker.dice import NoDice
from tracker.fight.definitions import Affliction, Condition, Outcome
from tracker.fight.kinds import SEVERITIES, Ban, Scope, Severity
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect, Wound
from tracker.fight.state import Combatant, State
from tracker.rules.effects import as_borne
from tracker.rules.outcomes import Cause, apply_healing
from tracker.rules.rolls import penalised_wound
from tracker.rules.step import Step
from tracker.rules.tables import FLASH_EFFECTS
from tracker.rules.wounds import down_after, fall_if_spent, take_wound

_WOUNDS: dict[Severity, float] = {"graze": 0.005, "light": 0.02, "medium": 0.1, "severe": 0.25}
_BLEEDING = 0.02
# Of being all but down.
_WORN = 0.6
# The rest are for each turn that an effect lasts, and no fight is planned further ahead than this.
_TURNS_AHEAD = 3
_POINT = 0.04
_SCOPES: dict[Scope | None, float] = {None: 1, "attack": 0.7, "damage": 0.7, "defence": 0.3}
_BANS: dict[Ban, float] = {"action": 0.35, "attack": 0.3, "defence": 0.08, "move": 0.06, "ability": 0.04}
_HEALING = 0.1
# An effect whose meaning only the GM knows.
_LABEL = 0.02
_MOST = 0.9


def _work_burden(scenario: Scenario, work: Outcome) -> float:
    burden = 0.15 * work.fear - _HEALING * work.heal
    if work.lethality is not None:
        burden += max(0.02, 0.15 + 0.05 * work.lethality)
    if work.effect is not None:
        burden += _turn_burden(scenario.effect_from(work.effect), _rules(scenario, work.effect.name))
    return burden / 2 if work.is_resisted else burden


def _rules(scenario: Scenario, name: str) -> Condition:
    return scenario.condition.get(name) or scenario.library_condition.get(name) or scenario.rules_for(name)


def _turn_burden(effect: Effect, rules: Condition) -> float:
    bans = sum(_BANS.get(ban, 0) for ban in rules.forbids) + 0.15 * (rules.only_at_source or rules.actions is not None)
    return bans - _POINT * effect.mod * _SCOPES.get(effect.on, 0.1)


def effect_burden(scenario: Scenario, effect: Effect) -> float:
    """Negative for one that helps."""
    rules = _rules(scenario, effect.name)
    each_turn = _turn_burden(effect, rules) + (_work_burden(scenario, rules.each_turn) if rules.each_turn else 0)
    turns = min(effect.turns or _TURNS_AHEAD, 2 if rules.shake_off else _TURNS_AHEAD)
    return max(-_MOST, min(_MOST, each_turn * turns))


def gaining(state: State, one: Combatant, effect: Effect, kindly: bool = False) -> float:
    """The harm of an effect to this one: none if it has it already."""
    if as_borne(one, effect.name) or state.is_immune(one, effect.name):
        return 0
    burden = effect_burden(state.scenario, effect)
    return burden or (-_LABEL if is_helpful(state.scenario, effect, kindly) else _LABEL)


def _burden(state: State, one: Combatant) -> float:
    burden = sum(_WOUNDS[wound.severity] + _BLEEDING * wound.bleeding for wound in one.wounds)
    burden += _WORN * max(
        (
            sum(wound.rank >= SEVERITIES.index(severity) for wound in one.wounds) / limit
            for severity, limit in down_after(state, one).items()
        ),
        default=0,
    )
    severity = penalised_wound(state.rules, one)
    if severity:
        burden -= _POINT * _TURNS_AHEAD * state.rules.wound_penalty[severity]
    return burden + sum(effect_burden(state.scenario, effect) for effect in one.effects)


def harm_of(state: State, one: Combatant, outcome: str, given: Affliction | None = None, kindly: bool = False) -> float:
    """Of an outcome as the odds name it. `given` is the effect of the weapon or ability in question."""
    name = effect_of_outcome(outcome)
    if name:
        if given is not None and given.name == name:
            return gaining(state, one, state.scenario.effect_from(given), kindly)
        usual = state.scenario.effect_from(Affliction(name, turns=None if name.endswith("-for-life") else 1))
        return gaining(state, one, FLASH_EFFECTS.get(name, usual))
    for severity in SEVERITIES:
        if outcome == severity:
            step = Step(state, NoDice())
            take_wound(step, one.id, wound := Wound(severity))
            fall_if_spent(step, one.id, [wound])
            if not step[one.id].standing:
                return 1
            added = _burden(state, step[one.id]) - _burden(state, one)
            return min(_MOST, added + (gaining(state, one, state.scenario.effect_from(given)) / 2 if given else 0))
    return float(outcome == "death")


def relief_of(state: State, one: Combatant, outcome: Outcome) -> float:
    """The good of an outcome's healing, care and clearing. Negative where it clears what helps."""
    apply_healing(step := Step(state, NoDice()), one.id, outcome, Cause(""))
    return _burden(state, one) - _burden(state, step[one.id])


def air_burden(state: State, one: Combatant, zone: str | None) -> float:
    """Of a turn spent in that zone."""
    if zone not in state.air:
        return 0
    names = (name for name in state.air[zone] if not state.is_immune(one, name))
    effects = (state.scenario.effect_from(Affliction(name, turns=1)) for name in names)
    return max(0, sum(effect_burden(state.scenario, effect) for effect in effects))
