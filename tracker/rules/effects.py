"""Section 4: gaining effects, and losing them on time."""

import math
from collections.abc import Collection

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Clear, SetEffect
from tracker.fight.facts.body import EffectEnded, EffectGained, EffectOutlasted, EffectTicked, Immune
from tracker.fight.facts.deeds import ActionsSet, CoverSet
from tracker.fight.kinds import OFF_BALANCE, PANICS
from tracker.fight.objections import effect_name
from tracker.fight.sheet import Effect
from tracker.fight.spelling import normalise
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.step import Step, rule


def is_immune(state: State, one: Combatant, name: str) -> bool:
    if name in one.sheet.immune or (name == "mental" and one.sheet.kind == "device"):
        return True
    return any(name in state.scenario.artifact[key].immune for key in one.sheet.artifacts)


def _turn_ends_left(effect: Effect) -> float:
    return math.inf if effect.turns is None else effect.turns + effect.fresh


def gain_effect(step: Step, who: int, effect: Effect, at_turn_end: bool = False) -> None:
    if is_immune(step.state, step[who], effect.name):
        step.record(Immune(who, effect.name))
    else:
        impose_effect(step, who, effect, at_turn_end)


def impose_effect(step: Step, who: int, effect: Effect, at_turn_end: bool = False) -> None:
    state, one = step.state, step[who]
    in_own_turn = who == state.active and not at_turn_end
    # Off-balance always costs the next turn, however early in this one it came.
    if in_own_turn and (state.acted or effect.name == OFF_BALANCE) and (effect.turns or effect.every):
        effect = replace(effect, fresh=True)
    running = one.effect(effect.name)
    if effect.name in PANICS:
        if one.panic and not running:
            step.record(EffectEnded(who, one.panic.name))
    elif running and _turn_ends_left(running) > _turn_ends_left(effect):
        step.record(EffectOutlasted(who, effect.name))
        return
    step.record(EffectGained(who, effect))
    if effect.name == "fleeing" and one.in_cover:
        step.record(CoverSet(who, False))
    if effect.name == OFF_BALANCE:
        step.record(ActionsSet(who, one.actions if in_own_turn else min(1, one.actions)))


def end_effect(step: Step, who: int, name: str, at_turn_end: bool = False) -> None:
    """However a protocol ends, its aftermath follows."""
    step.record(EffectEnded(who, name))
    if step[who].sheet.artifacts and (found := step.state.protocols(step[who]).get(name)):
        _artifact, protocol = found
        if protocol.aftermath is not None:
            gain_effect(step, who, protocol.aftermath, at_turn_end)


def tick_effects(step: Step, who: int, turns: int = 1, spared: Collection[str] = ()) -> None:
    for effect in step[who].effects:
        # An aftermath may have replaced an effect further down the list.
        if effect.name in spared or step[who].effect(effect.name) is not effect:
            continue
        counted = max(0, turns - effect.fresh)
        if effect.turns is not None and effect.turns <= counted:
            end_effect(step, who, effect.name, at_turn_end=True)
        elif effect.fresh or (effect.turns is not None and counted):
            left = None if effect.turns is None else effect.turns - counted
            step.record(EffectTicked(who, replace(effect, turns=left, fresh=False)))


def _as_borne(one: Combatant, name: str) -> str | None:
    return next((effect.name for effect in one.effects if normalise(effect.name) == normalise(name)), None)


@rule
def set_effect(step: Step, command: SetEffect) -> None:
    for who in command.who:
        effect = replace(command.effect, name=_as_borne(step[who], command.effect.name) or command.effect.name)
        if found := step.state.protocols(step[who]).get(effect.name):
            effect = replace(effect, every=found[1].heals_every)
        if step.force and is_immune(step.state, step[who], effect.name):
            step.forbid("immune", who)
            impose_effect(step, who, effect)
        else:
            gain_effect(step, who, effect)


@rule
def clear(step: Step, command: Clear) -> None:
    for who in command.who:
        if name := _as_borne(step[who], command.name):
            end_effect(step, who, name)
    if not step.facts:
        effect = effect_name(step.state.scenario, command.name)
        raise CommandError("no-such-effect", Message("Nobody named has this effect: {effect}", effect=effect))
