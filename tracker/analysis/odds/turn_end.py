"""The odds of the end of a turn: held reflexes, then each condition at work, then what runs out."""

from collections.abc import Hashable
from fractions import Fraction
from functools import partial

from tracker.analysis.odds.damage import Harm, Odds, Victim, advanced, chances_from, reaches
from tracker.analysis.odds.paths import D20, Faces, Stage
from tracker.analysis.odds.ranking import helpful_among
from tracker.fight.commands import Next
from tracker.fight.definitions import HouseRules, Outcome
from tracker.fight.kinds import REFLEXES, Reflex
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.effects import is_only_in_air, tick_effects
from tracker.rules.holds import hold_terms
from tracker.rules.outcomes import is_untouched, resist_terms
from tracker.rules.rolls import penalised_wound
from tracker.rules.step import Step
from tracker.rules.upkeep import at_work, keep_holding, let_work

_TRIED = {"success", "failure"}


def hold_chance(state: State, one: Combatant, reflex: Reflex, faces: Faces = D20) -> Fraction:
    return reaches(faces, hold_terms(state, one, reflex))


def shake_off_chance(state: State, one: Combatant, effect: Effect, faces: Faces = D20) -> Fraction | None:
    """As its bearer stands now. None where there is no such roll, as for what is only in the air."""
    roll = state.rules_of(one, effect).shake_off
    if roll is None or is_only_in_air(effect):
        return None
    if is_untouched(state, one, roll):
        return Fraction(1)
    return reaches(faces, resist_terms(state, one, roll), roll.needs)


def _hold(step: Step, who: int, reflex: Reflex) -> None:
    step.turn_ending = who
    keep_holding(step, who, reflex)


def _condition(step: Step, who: int, name: str) -> None:
    step.turn_ending = who
    let_work(step, who, name)


def _stages(state: State, one: Combatant) -> list[Stage]:
    return [
        *(partial(_hold, who=one.id, reflex=reflex) for reflex in REFLEXES if reflex in one.holds),
        *(partial(_condition, who=one.id, name=name) for name in at_work(state, one)),
        partial(tick_effects, who=one.id),
    ]


def _outcomes_ahead(state: State, one: Combatant) -> list[Outcome]:
    failures = (state.rules.hold_failure.get(reflex) for reflex in one.holds)
    works = (state.rules_of(one, effect).each_turn for effect in one.effects)
    return [outcome for outcome in (*failures, *works) if outcome is not None]


def _likeness(rules: HouseRules, one: Combatant, heals: bool) -> Hashable:
    """Each wound counts while it may yet be healed, or put its bearer down and so end a hold."""
    wounds = tuple(sorted(wound.rank for wound in one.wounds)) if heals or one.holds else penalised_wound(rules, one)
    return wounds, one.effects, tuple(one.holds.items())


def turn_end_odds(step: Step, _command: Next, faces: Faces) -> Odds:
    """Where nothing else can come of it, the outcome is whether every hold and shake-off succeeds."""
    state = step.state
    who = step.state.active
    if who is None or not state[who].in_play:
        return Odds()
    ahead = _outcomes_ahead(state, state[who])
    helpful = helpful_among(state.scenario, state[who], (outcome.effect for outcome in ahead))
    victim = Victim(state, who, faces, helpful, partial(_likeness, heals=any(outcome.heal for outcome in ahead)))
    harms = {Harm(): 1}
    for stage in _stages(state, state[who]):
        harms = advanced(harms, victim.through(stage))
    possible = {harm.worst for harm in harms}
    if possible == {"unharmed"} and not victim.has_rolled:
        return Odds()
    no_harm = () if possible <= _TRIED else _TRIED
    weights = (("unharmed" if harm.worst in no_harm else harm.worst, ways) for harm, ways in harms.items())
    return Odds({who: chances_from(weights, helpful)}, helpful=helpful)
