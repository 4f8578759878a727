"""Section 16: spells, powers and skills that a scenario defines."""

from collections.abc import Iterator
from typing import NamedTuple

from tracker.fight.commands import Cast, Who
from tracker.fight.definitions import Ability
from tracker.fight.facts.deeds import ItemsSet, Sheltered
from tracker.fight.facts.encounter import AbilityUsed, CooldownsSet, UsesSet
from tracker.fight.kinds import Deed, Terms
from tracker.fight.state import Combatant, State
from tracker.rules.actions import action_objections, actor_of, spend_action
from tracker.rules.fields import interference, is_suppressed
from tracker.rules.outcomes import Cause, apply_outcome
from tracker.rules.rolls import ability_terms, roll_terms, to_withstand
from tracker.rules.space import reach_objection
from tracker.rules.step import Objection, Step, rule, unless_in_play

_WAIVED_AT_LEISURE = ("ended", "not-your-turn", "no-actions", "few-actions")


class Casting(NamedTuple):
    """An ability with everything settled but the dice."""

    ability: Ability
    cause: Cause
    user: int
    # Of the user's check, if there is one.
    terms: Terms | None
    # The targets that cover does not keep from it.
    reached: list[int]


def deed_of(ability: Ability) -> Deed:
    return "attack-ability" if ability.is_attack else "ability"


def only_mends(ability: Ability) -> bool:
    return ability.mends and not ability.touches_the_unhurt


def is_at_leisure(state: State, ability: Ability) -> bool:
    """Once the fight has ended, tending others needs neither a turn nor actions, and there is time to walk over."""
    return state.ended and only_mends(ability)


def cast_terms(state: State, one: Combatant, ability: Ability, mod: int = 0) -> Terms:
    own = ability_terms(one, ability.stat, ability.skill) | {"field:em": -interference(state, ability.nature)}
    return roll_terms(state, one, own, "check", mod)


def is_sheltered_from(target: Combatant, ability: Ability) -> bool:
    can_be_stopped = ability.is_attack and ability.range == "ranged" and not (ability.mental or ability.ignores_cover)
    return can_be_stopped and target.cover == "covered"


def means_objections(state: State, one: Combatant, key: str) -> Iterator[Objection]:
    """Why it could not use this ability even in its turn."""
    ability = state.scenario.ability[key]
    if key not in state.abilities(one):
        yield Objection("no-ability", one.id, key)
    if is_suppressed(state, ability.nature):
        yield Objection("suppressed", one.id, key)
    if state.uses_left(one, key) == 0:
        yield Objection("no-uses", one.id, key)
    if one.cooldowns.get(key):
        yield Objection("cooldown", one.id, key)
    if ability.spends is not None and not one.items.get(ability.spends):
        yield Objection("no-item", one.id, ability.spends)


def ability_target_objection(state: State, one: Combatant, key: str, target: Combatant) -> Objection | None:
    ability = state.scenario.ability[key]
    if ability.range == "self" and target.id != one.id:
        return Objection("self-only", one.id, key)
    needs_reach = ability.range == "melee" and not is_at_leisure(state, ability)
    return unless_in_play(target) or (reach_objection(state, one, target) if needs_reach else None)


def ability_objections(state: State, one: Combatant, key: str, targets: Who) -> Iterator[Objection]:
    ability = state.scenario.ability[key]
    for objection in action_objections(state, one, deed_of(ability), targets, ability.actions):
        if objection.code not in _WAIVED_AT_LEISURE or not is_at_leisure(state, ability):
            yield objection
    yield from means_objections(state, one, key)
    if len(targets) > 1 and not ability.area:
        yield Objection("single-target", one.id, key)
    yield from filter(None, (ability_target_objection(state, one, key, state[who]) for who in targets))


def declare_cast(step: Step, command: Cast) -> Casting:
    """Make every objection and pay for it all."""
    state = step.state
    key = command.ability
    user = actor_of(state, command)
    ability = state.scenario.ability[key]
    targets = command.targets or (user.id,)
    step.record(AbilityUsed(user.id, key, targets, ability.is_attack))
    step.heed(*ability_objections(state, user, key, targets))
    for _action in range(0 if is_at_leisure(state, ability) else ability.actions):
        spend_action(step, user.id, deed_of(ability))
    _use_up(step, user, key, ability)
    sheltered = [who for who in targets if who != user.id and is_sheltered_from(step[who], ability)]
    for who in sheltered:
        step.record(Sheltered(who))
    terms = cast_terms(step.state, step[user.id], ability, command.mod) if ability.has_check else None
    cause = Cause(f"ability:{key}", user.id, 0 if ability.has_check else command.mod)
    return Casting(ability, cause, user.id, terms, [who for who in targets if who not in sheltered])


def _use_up(step: Step, user: Combatant, key: str, ability: Ability) -> None:
    if ability.uses is not None:
        step.record(UsesSet(user.id, {**user.times_used, key: min(ability.uses, user.times_used.get(key, 0) + 1)}))
    if ability.cooldown is not None:
        step.record(CooldownsSet(user.id, {**user.cooldowns, key: ability.cooldown + (user.id == step.state.active)}))
    if ability.spends is not None and user.items.get(ability.spends):
        step.record(ItemsSet(user.id, {**user.items, ability.spends: user.items[ability.spends] - 1}))


@rule
def cast(step: Step, command: Cast) -> None:
    ability, cause, user, terms, reached = declare_cast(step, command)
    if not reached:
        return
    if terms is not None and ability.is_resisted:
        check = step.roll(user, "check", terms)
        needs = to_withstand(step.state.rules, check.total)
        step.judge(check, any([apply_outcome(step, who, ability, cause, needs) for who in reached]))  # noqa: C419 - all undergo it
    elif terms is None or step.check(user, "check", terms, ability.needs):
        for who in reached:
            apply_outcome(step, who, ability, cause)
