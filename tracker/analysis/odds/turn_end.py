"""Work out the odds of the end of a turn: held reflexes, then each condition's work, then effects that run out."""

from collections.abc import Hashable
from fractions import Fraction
from functools import partial

from tracker.analysis.odds.damage import Harm, Odds, Victim, advance, chance_to_reach, chances_from
from tracker.analysis.odds.paths import D20, Faces, Stage
from tracker.analysis.odds.ranking import helpful_among
from tracker.fight.commands import Next
from tracker.fight.definitions import HouseRules, Outcome
from tracker.fight.kinds import REFLEXES, Reflex
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.effects import is_only_in_air, tick_effects
from tracker.rules.holds import hold_terms
from tracker.rules.outcomes import is_mentally_immune, resist_terms
from tracker.rules.rolls import penalised_wound
from tracker.rules.step import Step
from tracker.rules.upkeep import keep_holding, run_turn_end_effect, turn_end_effects

_TEST_RESULTS = {"success", "failure"}


def hold_chance(state: State, combatant: Combatant, reflex: Reflex, faces: Faces = D20) -> Fraction:
    """Return the chance to go on holding back a reflex at the end of this turn."""
    return chance_to_reach(faces, hold_terms(state, combatant, reflex))


def shake_off_chance(state: State, combatant: Combatant, effect: Effect) -> Fraction | None:
    """Return the chance to shake off an effect now. None if there is no such roll, as for bad air."""
    roll = state.rules_of(combatant, effect).shake_off
    if roll is None or is_only_in_air(effect):
        return None
    if is_mentally_immune(state, combatant, roll):
        return Fraction(1)
    return chance_to_reach(D20, resist_terms(state, combatant, roll), roll.needs)


def _hold_stage(step: Step, who: int, reflex: Reflex) -> None:
    step.turn_ending = who
    keep_holding(step, who, reflex)


def _condition_stage(step: Step, who: int, name: str) -> None:
    step.turn_ending = who
    run_turn_end_effect(step, who, name)


def _stages(state: State, combatant: Combatant) -> list[Stage]:
    who = combatant.id
    holds = [partial(_hold_stage, who=who, reflex=reflex) for reflex in REFLEXES if reflex in combatant.holds]
    conditions = [partial(_condition_stage, who=who, name=name) for name in turn_end_effects(state, combatant)]
    return [*holds, *conditions, partial(tick_effects, who=who)]


def _outcomes_ahead(state: State, combatant: Combatant) -> list[Outcome]:
    """List what failed holds and conditions may do to the combatant at the end of its turn."""
    of_holds = (state.rules.hold_failure.get(reflex) for reflex in combatant.holds)
    of_conditions = (state.rules_of(combatant, effect).each_turn for effect in combatant.effects)
    return [outcome for outcome in (*of_holds, *of_conditions) if outcome is not None]


def _state_key(rules: HouseRules, combatant: Combatant, may_heal: bool) -> Hashable:
    """Sum up all that later stages depend on."""
    wounds: Hashable
    if may_heal or combatant.holds:
        # Each wound counts while it may yet be healed, or put its bearer down and so end a hold.
        wounds = tuple(
            tuple(sorted(wound.rank for wound in each)) for each in (combatant.wounds, combatant.counted_wounds)
        )
    else:
        wounds = penalised_wound(rules, combatant)
    return wounds, combatant.effects, tuple(combatant.holds.items())


def turn_end_odds(step: Step, _command: Next, faces: Faces) -> Odds:
    """Return the odds of ending the turn. If no harm can come, they say whether every hold and shake-off succeeds."""
    state = step.state
    who = state.active
    if who is None or not state[who].in_play:
        return Odds()
    ahead = _outcomes_ahead(state, state[who])
    helpful = helpful_among(state.scenario, state[who], (outcome.effect for outcome in ahead))
    may_heal = any(outcome.heal for outcome in ahead)
    victim = Victim(state, who, faces, helpful, partial(_state_key, may_heal=may_heal))
    harms = {Harm(): 1}
    for stage in _stages(state, state[who]):
        harms = advance(harms, victim.stage_transition(stage))

    possible = {harm.worst for harm in harms}
    if possible == {"unharmed"} and not victim.has_rolled:
        return Odds()
    is_only_tests = possible <= _TEST_RESULTS
    weights = []
    for harm, weight in harms.items():
        if harm.worst in _TEST_RESULTS and not is_only_tests:
            weights.append(("unharmed", weight))
        else:
            weights.append((harm.worst, weight))
    return Odds({who: chances_from(weights, helpful)}, helpful=helpful)
