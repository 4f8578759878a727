"""Sections 4 and 17.1: gaining effects, and losing them on time."""

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Clear, SetEffect
from tracker.fight.definitions import Definition
from tracker.fight.facts.body import EffectEnded, EffectGained, EffectOutlasted, EffectTicked, Immune
from tracker.fight.facts.deeds import ActionsSet, ActionsUnseen, CoverSet
from tracker.fight.facts.encounter import Defined
from tracker.fight.objections import effect_name
from tracker.fight.sheet import Effect, combined
from tracker.fight.spelling import normalise
from tracker.fight.state import Combatant
from tracker.messages import Message
from tracker.rules.step import Step, rule


def adopt_condition(step: Step, name: str) -> None:
    """Bring in the library's rules for an effect, if the fight has none of its own."""
    scenario = step.state.scenario
    if name in scenario.library_condition and name not in scenario.condition:
        step.record(Defined(name, Definition(condition=scenario.library_condition[name]), from_library=True))


def gain_effect(step: Step, who: int, effect: Effect, after_ticking: bool = False) -> None:
    if step.state.is_immune(step[who], effect.name):
        step.record(Immune(who, effect.name))
    else:
        impose_effect(step, who, effect, after_ticking)


def _outdoes(one: Effect, other: Effect) -> bool:
    """What comes from the air may go at any step, so it neither stands in for anything nor gives way."""
    return (
        not (one.in_air or other.in_air)
        and one.turn_ends_left >= other.turn_ends_left
        and abs(one.mod) >= abs(other.mod)
        and (one.on in (None, other.on) or not other.mod)
    )


def impose_effect(step: Step, who: int, effect: Effect, after_ticking: bool = False) -> None:
    state = step.state
    one = step[who]
    rules = state.rules_of(one, effect)
    running = one.effect(effect.name)
    in_own_turn = who == state.active and one.last_turn < state.round and not after_ticking
    # What cuts actions always costs the next turn, however early in this one it came.
    is_late = (in_own_turn and (state.acted or rules.actions is not None)) or who == step.turn_ending
    if is_late and (effect.turns or effect.every):
        effect = replace(effect, fresh=True)
    if rules.family == "panic":
        if one.panic and not running:
            step.record(EffectEnded(who, one.panic.name))
    elif running:
        # An earlier gaining still has its outcome in a turn that does not count for this one.
        others = [
            run
            for run in running.each_run
            if not _outdoes(effect, run) or (rules.each_turn and effect.fresh and not run.fresh)
        ]
        if any(_outdoes(run, effect) for run in others):
            step.record(EffectOutlasted(who, effect.name))
            return
        effect = combined([*others, effect])
    step.record(EffectGained(who, effect))
    if rules.leaves_cover and one.in_cover:
        step.record(CoverSet(who, False))
    if rules.actions is not None:
        _cut_actions(step, who, one.actions if in_own_turn else rules.actions, effect.each_run[-1].secret)


def _cut_actions(step: Step, who: int, limit: int, is_secret: bool) -> None:
    one = step[who]
    left = min(limit, one.actions)
    step.record(ActionsSet(who, left))
    unseen, unseen_auxiliary = one.unseen_actions
    if is_secret:
        step.record(ActionsUnseen(who, unseen + one.actions - left, unseen_auxiliary + one.auxiliary))
    elif unseen or unseen_auxiliary:
        step.record(ActionsUnseen(who, min(unseen, limit - left)))


def limit_actions(step: Step, who: int) -> None:
    """For effects that come with no command: those on its sheet, and those in the air. Its own turn goes on."""
    state = step.state
    if who == state.active and state[who].last_turn < state.round:
        return
    for effect in state[who].effects:
        limit = state.scenario.rules_for(effect.name).actions
        if limit is not None and (step[who].actions > limit or step[who].auxiliary):
            _cut_actions(step, who, limit, effect.secret)


def is_only_in_air(effect: Effect) -> bool:
    return all(run.in_air for run in effect.each_run)


def end_effect(step: Step, who: int, name: str, after_ticking: bool = False) -> None:
    """However a protocol ends, its aftermath follows. What hangs in the air stays."""
    effect = step[who].effect(name)
    if effect is None or is_only_in_air(effect):
        return
    aftermath = step.state.rules_of(step[who], effect).aftermath
    in_air = [run for run in effect.runs if run.in_air]
    step.record(EffectTicked(who, combined(in_air)) if in_air else EffectEnded(who, name))
    if aftermath is not None:
        gain_effect(step, who, aftermath, after_ticking)


def _ticked(run: Effect, turns: int) -> Effect | None:
    counted = max(0, turns - run.fresh)
    if run.turns is None:
        return replace(run, fresh=False) if run.fresh else run
    if run.turns > counted:
        return replace(run, turns=run.turns - counted, fresh=False)
    return None


def tick_effects(step: Step, who: int, turns: int = 1) -> None:
    for effect in step[who].effects:
        # An aftermath may have replaced an effect further down the list.
        if step[who].effect(effect.name) is not effect:
            continue
        runs = [left for run in effect.each_run if (left := _ticked(run, turns))]
        if not runs:
            end_effect(step, who, effect.name, after_ticking=True)
        elif (left := combined(runs)) != effect:
            step.record(EffectTicked(who, left))


def as_borne(one: Combatant, name: str) -> Effect | None:
    return next((effect for effect in one.effects if normalise(effect.name) == normalise(name)), None)


@rule
def set_effect(step: Step, command: SetEffect) -> None:
    given = command.effect
    if command.with_rules:
        adopt_condition(step, given.name)
    usual = step.state.scenario.rules_for(given.name)
    given = replace(given, turns=given.turns or usual.turns, on=given.on or usual.on)
    for who in command.who:
        effect = replace(given, name=(as_borne(step[who], given.name) or given).name)
        found = step.state.protocols(step[who]).get(effect.name)
        if found:
            effect = replace(effect, every=found[1].heals_every)
        if step.force and step.state.is_immune(step[who], effect.name):
            step.forbid("immune", who)
            impose_effect(step, who, effect)
        else:
            gain_effect(step, who, effect)


@rule
def clear(step: Step, command: Clear) -> None:
    borne = [(who, effect) for who in command.who if (effect := as_borne(step[who], command.name))]
    for who, effect in borne:
        end_effect(step, who, effect.name)
    if not step.facts:
        name = effect_name(step.state.scenario, command.name)
        if borne:
            raise CommandError(
                "in-the-air", Message("{effect}: it hangs in the zone. Use vent, or move out.", effect=name)
            )
        raise CommandError("no-such-effect", Message("Nobody named has this effect: {effect}", effect=name))
