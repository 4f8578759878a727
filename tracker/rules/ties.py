"""Rules 23.6–23.9: what lasts only while someone else stands. That is an aura, a summons, or a bound effect."""

from tracker.fight.facts.body import ConditionSet, EffectGained
from tracker.fight.facts.bosses import Dismissed, Freed, StayCounted
from tracker.fight.facts.deeds import Moved
from tracker.fight.facts.encounter import Defined
from tracker.fight.facts.flow import Edited, Entered, Joined, Left, Removed
from tracker.fight.facts.things import Outfitted
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules import order
from tracker.rules.effects import are_apart, keep_runs
from tracker.rules.step import Step
from tracker.rules.zones import apply_zone_air

# The facts after which a tie may have been made or broken.
_TIE_CHANGING_FACTS = frozenset(
    (ConditionSet, Defined, Edited, EffectGained, Entered, Joined, Left, Moved, Outfitted, Removed, StayCounted)
)


def settle_surroundings(step: Step) -> None:
    """Bring the ties and the air up to date in the middle of a command, for what follows in it."""
    if step.state.has_boss_keys:
        settle_ties(step)
    if step.state.air:
        apply_zone_air(step)


def settle_ties(step: Step) -> None:
    """Send the summoned away, end bound effects and spread auras, as things now stand."""
    if _TIE_CHANGING_FACTS.isdisjoint(map(type, step.facts)):
        return
    # The summoned come after their summoners in the roster, so one pass also finds those whom they had summoned.
    for combatant in step.state.roster:
        if combatant.is_summoned and _must_leave(step.state, combatant):
            dismiss(step, combatant.id)
    for combatant in step.state.roster:
        for effect in combatant.effects:
            _end_unheld_runs(step, combatant, effect)
    apply_zone_air(step)


def _must_leave(state: State, summoned: Combatant) -> bool:
    if summoned.removed or summoned.condition == "dead":
        return False
    return summoned.turns_left == 0 or (summoned.owner is not None and not state[summoned.owner].standing)


def dismiss(step: Step, who: int) -> None:
    """Send away one who was summoned, for good."""
    if not step[who].away:
        step.record(Left(who))
    step.record(Dismissed(who))
    if step.state.started:
        order.arrange(step, order.leaders(step.state))


def _end_unheld_runs(step: Step, bearer: Combatant, effect: Effect) -> None:
    """End the runs of a bound effect that have lost their giver."""
    bound = step.state.scenario.rules_for(effect.name).bound
    if bound is None:
        return
    runs = [run for run in effect.each_run if _is_held(step.state, bearer, run, bound)]
    if not runs:
        step.record(Freed(bearer.id, effect.name))
    keep_runs(step, bearer.id, effect, runs)


def _is_held(state: State, bearer: Combatant, run: Effect, bound: str) -> bool:
    source = run.source
    if run.in_air or source is None or source.who is None:
        return True
    giver = state[source.who]
    if bound == "reach" and not source.is_distant and (bearer.away or are_apart(bearer, giver)):
        return False
    return giver.standing
