"""Sections 4.2, 13.3 and 17.3: what happens as a turn ends."""

from msgspec.structs import replace

from tracker.fight.definitions import Condition, Outcome
from tracker.fight.facts.body import EffectTicked
from tracker.fight.facts.bosses import StayCounted, TurnsCounted
from tracker.fight.facts.deeds import ActionsUnseen
from tracker.fight.facts.encounter import ConditionChecked, ConditionWorked, CooldownsSet
from tracker.fight.facts.flow import TurnEnded
from tracker.fight.kinds import REFLEXES, Reflex
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.bans import action_limit
from tracker.rules.effects import end_effect, find_effect, is_only_in_air, tick_effects, tick_given_effects
from tracker.rules.holds import roll_hold
from tracker.rules.outcomes import Cause, apply_outcome, is_mentally_immune, resist_terms
from tracker.rules.step import Step


def end_turn(step: Step, who: int) -> None:
    upkeep(step, who)
    refill_actions(step, who, step.state.round)
    if step.state.has_boss_keys:
        shorten_stay(step, who, 1)
        taken = step[who].turns_taken + 1
        if taken < step[who].sheet.turn_count:
            step.record(TurnsCounted(who, taken))


def shorten_stay(step: Step, who: int, turns: int) -> None:
    """Count turns off the stay of one who was summoned for a time (23.7)."""
    left = step[who].turns_left
    if left:
        step.record(StayCounted(who, max(0, left - turns)))


def upkeep(step: Step, who: int, is_waiting: bool = False) -> None:
    """Do all of a turn's end but the refill: held reflexes, then protocols and conditions, then durations (4.2).

    An effect that is gained in these steps does not tick with them.
    """
    combatant = step.state.roster[who]
    if combatant.holds or combatant.effects:
        step.turn_ending = who
        if combatant.holds:
            for reflex in REFLEXES:
                keep_holding(step, who, reflex)
        for name in turn_end_effects(step.state, combatant):
            run_turn_end_effect(step, who, name)
        step.turn_ending = None
        if step[who].condition != "dead":
            tick_effects(step, who, is_waiting=is_waiting)
    if step.state.has_boss_keys and not is_waiting:
        tick_given_effects(step, who)
    if combatant.cooldowns:
        tick_cooldowns(step, who, 1)


def keep_holding(step: Step, who: int, reflex: Reflex) -> None:
    """Roll for a reflex if it is being held. A failure has the outcome that the house rules give it (10.2)."""
    if reflex not in step[who].holds:
        return
    has_held = roll_hold(step, who, reflex)
    failure = step.state.rules.hold_failure.get(reflex)
    if failure and not has_held:
        apply_outcome(step, who, failure, Cause("lethality"))


def turn_end_effects(state: State, combatant: Combatant) -> list[str]:
    """Name the effects that act as a turn ends: protocols, then conditions as gained, the zone's last (17.3)."""
    ranked = []
    for place, effect in enumerate(combatant.effects):
        rules = state.rules_of(combatant, effect)
        if rules.each_turn or rules.shake_off:
            ranked.append((not rules.until_healed, is_only_in_air(effect), place, effect.name))
    return [name for *_rank, name in sorted(ranked)]


def would_affect(target: Combatant, outcome: Outcome) -> bool:
    """Tell whether an outcome would do anything to a combatant. Healing the unhurt is not worth a log line."""
    can_mend = (outcome.heal and target.wounds) or (outcome.treat and any(wound.bleeding for wound in target.wounds))
    return bool(outcome.touches_the_unhurt or can_mend or any(find_effect(target, name) for name in outcome.clear))


def _advance_to_outcome(step: Step, who: int, effect: Effect) -> bool:
    """Count this turn for an effect, and return whether its outcome is due.

    A turn that does not count (4.1) has no outcome. An effect that works on every Nth turn counts turns as a duration
    does.
    """
    if effect.every is None:
        return not all(run.fresh for run in effect.each_run)
    if effect.fresh:
        return False
    waited = (effect.waited + 1) % effect.every
    if waited != effect.waited:
        step.record(EffectTicked(who, replace(effect, waited=waited)))
    return not waited


def run_turn_end_effect(step: Step, who: int, name: str) -> None:
    """Let one effect act as its bearer's turn ends: it has its outcome, and then it may end (17.3)."""
    effect = step[who].effect(name)
    if effect is None or step[who].condition == "dead":
        return
    rules = step.state.rules_of(step[who], effect)
    if rules.each_turn and _advance_to_outcome(step, who, effect) and would_affect(step[who], rules.each_turn):
        blocker = blocking_effect(step[who], rules)
        if blocker:
            step.record(ConditionChecked(who, name, blocker.name))
        else:
            step.record(ConditionWorked(who, name))
            apply_outcome(step, who, rules.each_turn, Cause(f"condition:{name}", effect.giver, marks=rules.marks))
    if rules.until_healed and not step[who].wounds:
        end_effect(step, who, name)
    if rules.shake_off and _shakes_off(step, who, name, rules.shake_off):
        end_effect(step, who, name)


def blocking_effect(combatant: Combatant, rules: Condition) -> Effect | None:
    """Return the effect that stops a condition from having its outcome, if the combatant has one."""
    return next(filter(None, (find_effect(combatant, name) for name in rules.unless)), None)


def _shakes_off(step: Step, who: int, name: str, roll: Outcome) -> bool:
    """Roll to shake off a condition, and return whether that ends it. One from the air cannot be (18.4)."""
    combatant = step[who]
    effect = combatant.effect(name)
    if effect is None or is_only_in_air(effect) or combatant.condition == "dead":
        return False
    if is_mentally_immune(step.state, combatant, roll):
        return True
    return step.check(who, "resist", resist_terms(step.state, combatant, roll), roll.needs, how=f"shake-off:{name}")


def tick_cooldowns(step: Step, who: int, turns: int) -> None:
    cooldowns = step[who].cooldowns
    if cooldowns:
        step.record(CooldownsSet(who, {key: left - turns for key, left in cooldowns.items() if left > turns}))


def _note_unseen(step: Step, combatant: Combatant) -> None:
    """Record the actions that secret effects take from a combatant's next turn, for the players' view."""
    public_effects = tuple(effect for effect in combatant.effects if not effect.secret)
    limit = action_limit(step.state, replace(combatant, effects=public_effects))
    seen_actions = combatant.sheet.full_actions
    if limit is not None:
        seen_actions = min(limit, seen_actions)
    unseen = seen_actions - combatant.actions
    auxiliary = int(limit is None and combatant.sheet.is_companion)
    if unseen or auxiliary:
        step.record(ActionsUnseen(combatant.id, unseen, auxiliary))


def refill_actions(step: Step, who: int, last_turn: int) -> None:
    """Record the end of a turn, with the actions for the next (3.3). An effect may limit them (17.2)."""
    combatant = step[who]
    limit = action_limit(step.state, combatant) if combatant.effects else None
    if limit is not None:
        step.record(TurnEnded(who, last_turn, min(limit, combatant.sheet.full_actions)))
        _note_unseen(step, step[who])
    else:
        step.record(TurnEnded(who, last_turn, combatant.sheet.full_actions, int(combatant.sheet.is_companion)))
