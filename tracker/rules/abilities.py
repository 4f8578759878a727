"""Section 16: spells, powers and skills that a scenario defines."""

from collections.abc import Iterator
from typing import NamedTuple

from tracker.fight.commands import Attack, Cast, Who
from tracker.fight.definitions import Ability
from tracker.fight.facts.deeds import ItemsSet, Sheltered
from tracker.fight.facts.encounter import AbilityUsed, CooldownsSet, UsesSet
from tracker.fight.kinds import ActionKind, Terms
from tracker.fight.state import Combatant, State
from tracker.rules.actions import action_objections, actor_of, spend_action
from tracker.rules.attack import attack
from tracker.rules.defence import weapon_objection
from tracker.rules.fields import interference, is_suppressed
from tracker.rules.outcomes import Cause, apply_outcome
from tracker.rules.rolls import needed_to_defend, roll_terms, stat_terms
from tracker.rules.step import Objection, Step, in_play_objection, rule
from tracker.rules.summons import room_objection, summon_copies
from tracker.rules.zones import reach_objection

# The objections that do not apply to healing once the fight has ended (16.1).
_WAIVED_AFTER_FIGHT = ("ended", "not-your-turn", "no-actions", "few-actions")


class Casting(NamedTuple):
    """An ability with everything settled but the dice."""

    ability: Ability
    cause: Cause
    user: int
    # The terms of the user's check, if there is one.
    terms: Terms | None
    # The targets that cover does not keep from it.
    reached: list[int]


def action_kind_of(ability: Ability) -> ActionKind:
    return "attack-ability" if ability.is_attack or ability.strike else "ability"


def only_heals(ability: Ability) -> bool:
    """Tell whether an ability heals, treats or clears, and does nothing else."""
    return ability.mends and not ability.touches_the_unhurt


def is_healing_after_fight(state: State, ability: Ability) -> bool:
    """Tell whether this is healing after the fight's end, which needs no turn, actions or reach (16.1)."""
    return state.ended and only_heals(ability)


def cast_terms(state: State, combatant: Combatant, ability: Ability, mod: int = 0) -> Terms:
    """Return the terms of the user's check (16.4). An electromagnetic field hinders psionics (14.2)."""
    own = stat_terms(combatant, ability.stat, ability.skill) | {"field:em": -interference(state, ability.nature)}
    return roll_terms(state, combatant, own, "check", mod)


def is_sheltered_from(target: Combatant, ability: Ability) -> bool:
    """Tell whether a target's cover stops an ability (16.3)."""
    can_be_stopped = ability.is_attack and ability.range == "ranged" and not (ability.mental or ability.ignores_cover)
    return can_be_stopped and target.cover == "covered"


def resource_objections(state: State, combatant: Combatant, key: str) -> Iterator[Objection]:
    """Yield why a combatant could not use an ability even in its own turn (14.1, 16.1, 16.2)."""
    ability = state.scenario.ability[key]
    if key not in state.abilities(combatant):
        yield Objection("no-ability", combatant.id, key)
    if is_suppressed(state, ability.nature):
        yield Objection("suppressed", combatant.id, key)
    if state.uses_left(combatant, key) == 0:
        yield Objection("no-uses", combatant.id, key)
    if combatant.cooldowns.get(key):
        yield Objection("cooldown", combatant.id, key)
    if ability.spends is not None and not combatant.items.get(ability.spends):
        yield Objection("no-item", combatant.id, ability.spends)
    if ability.summon is not None:
        yield from filter(None, [room_objection(state, combatant, ability)])


def ability_target_objection(state: State, user: Combatant, key: str, target: Combatant) -> Objection | None:
    """Object if an ability cannot have this target (16.3, 18.3)."""
    ability = state.scenario.ability[key]
    if ability.range == "self" and target.id != user.id:
        return Objection("self-only", user.id, key)
    objection = in_play_objection(target)
    if objection:
        return objection
    if ability.range == "melee" and not is_healing_after_fight(state, ability):
        return reach_objection(state, user, target)
    return None


def ability_objections(state: State, user: Combatant, key: str, targets: Who) -> Iterator[Objection]:
    """Yield every objection to using an ability on these targets now."""
    ability = state.scenario.ability[key]
    if ability.when is not None:
        yield Objection("reaction", user.id, key)
    for objection in action_objections(state, user, action_kind_of(ability), targets, ability.actions):
        if objection.code not in _WAIVED_AFTER_FIGHT or not is_healing_after_fight(state, ability):
            yield objection
    yield from resource_objections(state, user, key)
    if len(targets) > 1 and not ability.area:
        yield Objection("single-target", user.id, key)
    for who in targets:
        objection_to_target = ability_target_objection(state, user, key, state[who])
        if objection_to_target:
            yield objection_to_target


def declare_cast(step: Step, command: Cast) -> Casting:
    """Do all of an ability's use that needs no dice: make every objection and pay for it."""
    state = step.state
    key = command.ability
    user = actor_of(state, command)
    ability = state.scenario.ability[key]
    targets = command.targets or (user.id,)
    step.record(AbilityUsed(user.id, key, targets, ability.is_attack))
    step.enforce(*ability_objections(state, user, key, targets))
    if not is_healing_after_fight(state, ability):
        for _action in range(ability.actions):
            spend_action(step, user.id, action_kind_of(ability))
    use_up(step, user, key, ability)
    return begin_casting(step, user.id, key, targets, command.mod)


def begin_casting(step: Step, user: int, key: str, targets: Who, mod: int = 0) -> Casting:
    """Settle whom an ability that has been paid for reaches, and the terms of its check."""
    ability = step.state.scenario.ability[key]
    sheltered = [who for who in targets if who != user and is_sheltered_from(step[who], ability)]
    for who in sheltered:
        step.record(Sheltered(who))
    reached = [who for who in targets if who not in sheltered]
    # The GM's modifier goes to the user's check, or else to each target's first roll (16.4).
    if ability.has_check:
        terms = cast_terms(step.state, step[user], ability, mod)
        target_mod = 0
    else:
        terms = None
        target_mod = mod
    return Casting(ability, Cause(f"ability:{key}", user, target_mod), user, terms, reached)


def use_up(step: Step, user: Combatant, key: str, ability: Ability) -> None:
    """Spend a use and an item, and start the cooldown, where the ability has those (16.2)."""
    if ability.uses is not None:
        times_used = min(ability.uses, user.times_used.get(key, 0) + 1)
        step.record(UsesSet(user.id, {**user.times_used, key: times_used}))
    if ability.cooldown is not None:
        turn_ends = ability.cooldown
        # A reaction may come as the turn is being passed on, when its end has been counted already.
        has_turn_ended = ability.when is not None and user.last_turn >= step.state.round
        if user.id == step.state.active and not has_turn_ended:
            # The end of the present turn does not count towards it.
            turn_ends += 1
        step.record(CooldownsSet(user.id, {**user.cooldowns, key: turn_ends}))
    if ability.spends is not None and user.items.get(ability.spends):
        left = user.items[ability.spends] - 1
        step.record(ItemsSet(user.id, {**user.items, ability.spends: left}))


@rule
def cast(step: Step, command: Cast) -> None:
    resolve_casting(step, declare_cast(step, command))


def _strike(step: Step, user: int, key: str, targets: Who, mod: int) -> None:
    """Make a reaction's attack: one on all its targets with an area weapon, or else one on each (22.3)."""
    if step.state.scenario.weapon[key].area:
        attack(step, Attack(targets, key, by=user, mod=mod), is_paid=True)
        return
    condition = step[user].condition
    for place, who in enumerate(targets):
        # The strike before may have emptied the weapon, or met a counter.
        if place and (weapon_objection(step.state, step[user], key) or step[user].condition != condition):
            return
        attack(step, Attack((who,), key, by=user, mod=mod), is_paid=True)


def resolve_casting(step: Step, casting: Casting) -> None:
    """Roll an ability. The user's check, if any, must reach a number, or each target rolls against it (16.4)."""
    ability, cause, user, terms, reached = casting
    if not reached:
        return
    if ability.strike is not None:
        _strike(step, user, step[user].sheet.own_weapon(ability.strike), tuple(reached), cause.mod)
    elif terms is not None and ability.is_resisted:
        check = step.roll(user, "check", terms)
        needs = needed_to_defend(step.state.rules, check.total)
        got_through = [apply_outcome(step, who, ability, cause, needs) for who in reached]
        step.judge(check, any(got_through))
    elif terms is None or step.check(user, "check", terms, ability.needs):
        for who in reached:
            apply_outcome(step, who, ability, cause)
    else:
        return
    if ability.summon is not None:
        summon_copies(step, user, ability)
