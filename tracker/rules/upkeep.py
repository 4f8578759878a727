"""Sections 4.2, 13.3 and 17.3: what happens as a turn ends."""

from msgspec.structs import replace

from tracker.fight.definitions import Condition, Outcome
from tracker.fight.facts.body import EffectTicked
from tracker.fight.facts.deeds import ActionsUnseen
from tracker.fight.facts.encounter import ConditionChecked, ConditionWorked, CooldownsSet
from tracker.fight.facts.flow import TurnEnded
from tracker.fight.kinds import REFLEXES, Reflex
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.bans import most_actions
from tracker.rules.effects import as_borne, end_effect, is_only_in_air, tick_effects
from tracker.rules.holds import roll_hold
from tracker.rules.outcomes import Cause, apply_outcome, is_untouched, resist_terms
from tracker.rules.step import Step


def end_turn(step: Step, who: int) -> None:
    upkeep(step, who)
    refill(step, who, step.state.round)


def upkeep(step: Step, who: int) -> None:
    """Held reflexes, then protocols and conditions, then durations. What these steps give does not tick with them."""
    one = step.state.roster[who]
    if one.holds or one.effects:
        step.turn_ending = who
        for reflex in REFLEXES if one.holds else ():
            keep_holding(step, who, reflex)
        for name in at_work(step.state, one):
            let_work(step, who, name)
        step.turn_ending = None
        if step[who].condition != "dead":
            tick_effects(step, who)
    if one.cooldowns:
        tick_cooldowns(step, who, 1)


def keep_holding(step: Step, who: int, reflex: Reflex) -> None:
    failure = step.state.rules.hold_failure.get(reflex)
    if reflex in step[who].holds and not roll_hold(step, who, reflex) and failure:
        apply_outcome(step, who, failure, Cause("lethality"))


def at_work(state: State, one: Combatant) -> list[str]:
    """Protocols first, then conditions in the order gained, the zone's last."""
    working = [
        (not rules.until_healed, is_only_in_air(effect), place, effect.name)
        for place, effect in enumerate(one.effects)
        if (rules := state.rules_of(one, effect)).each_turn or rules.shake_off
    ]
    return [name for *_order, name in sorted(working)]


def would_touch(one: Combatant, outcome: Outcome) -> bool:
    """Healing the unhurt is not worth a line of the log."""
    can_mend = (outcome.heal and one.wounds) or (outcome.treat and any(wound.bleeding for wound in one.wounds))
    return bool(outcome.touches_the_unhurt or can_mend or any(as_borne(one, name) for name in outcome.clear))


def _is_due(step: Step, who: int, effect: Effect) -> bool:
    """A turn that does not count has no outcome. One that works on every Nth turn counts them as a duration does."""
    if effect.every is None:
        return not all(run.fresh for run in effect.each_run)
    if effect.fresh:
        return False
    waited = (effect.waited + 1) % effect.every
    if waited != effect.waited:
        step.record(EffectTicked(who, replace(effect, waited=waited)))
    return not waited


def let_work(step: Step, who: int, name: str) -> None:
    effect = step[who].effect(name)
    if effect is None or step[who].condition == "dead":
        return
    rules = step.state.rules_of(step[who], effect)
    if rules.each_turn and _is_due(step, who, effect) and would_touch(step[who], rules.each_turn):
        check = checked_by(step[who], rules)
        if check:
            step.record(ConditionChecked(who, name, check.name))
        else:
            step.record(ConditionWorked(who, name))
            apply_outcome(step, who, rules.each_turn, Cause(f"condition:{name}", effect.giver, marks=rules.marks))
    if rules.until_healed and not step[who].wounds:
        end_effect(step, who, name)
    if rules.shake_off and _shakes_off(step, who, name, rules.shake_off):
        end_effect(step, who, name)


def checked_by(one: Combatant, rules: Condition) -> Effect | None:
    return next(filter(None, (as_borne(one, name) for name in rules.unless)), None)


def _shakes_off(step: Step, who: int, name: str, roll: Outcome) -> bool:
    one = step[who]
    effect = one.effect(name)
    if effect is None or is_only_in_air(effect) or one.condition == "dead":
        return False
    if is_untouched(step.state, one, roll):
        return True
    return step.check(who, "resist", resist_terms(step.state, one, roll), roll.needs, how=f"shake-off:{name}")


def tick_cooldowns(step: Step, who: int, turns: int) -> None:
    cooldowns = step[who].cooldowns
    if cooldowns:
        step.record(CooldownsSet(who, {key: left - turns for key, left in cooldowns.items() if left > turns}))


def _note_unseen(step: Step, one: Combatant) -> None:
    """What it would have for its next turn but for its secret effects."""
    limit = most_actions(step.state, replace(one, effects=tuple(each for each in one.effects if not each.secret)))
    full = one.sheet.full_actions
    unseen = (full if limit is None else min(limit, full)) - one.actions
    auxiliary = int(limit is None and one.sheet.is_companion)
    if unseen or auxiliary:
        step.record(ActionsUnseen(one.id, unseen, auxiliary))


def refill(step: Step, who: int, last_turn: int) -> None:
    one = step[who]
    if one.effects and (limit := most_actions(step.state, one)) is not None:
        step.record(TurnEnded(who, last_turn, min(limit, one.sheet.full_actions)))
        _note_unseen(step, step[who])
    else:
        step.record(TurnEnded(who, last_turn, one.sheet.full_actions, int(one.sheet.is_companion)))
