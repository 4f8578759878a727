"""Section 22: abilities that are used out of turn, in answer to something."""

from tracker.fight.commands import Who
from tracker.fight.definitions import Ability
from tracker.fight.facts.deeds import Reacted, ReactionDeclined
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import (
    action_kind_of,
    begin_casting,
    is_sheltered_from,
    resolve_casting,
    resource_objections,
    use_up,
)
from tracker.rules.actions import cost_objection, pay_action
from tracker.rules.attack import is_sheltered, target_objection
from tracker.rules.bans import ATTACKS, banned_action_objection
from tracker.rules.defence import weapon_objection
from tracker.rules.events import LONGEST_CHAIN, MOST_FIRINGS, EndlessChain
from tracker.rules.fear import is_blind
from tracker.rules.provoking import reactions_of
from tracker.rules.step import Provocation, Step
from tracker.rules.ties import settle_surroundings
from tracker.rules.zones import reach_objection


def reaction_cost(ability: Ability) -> int:
    return 0 if ability.when == "falls" else ability.actions


def can_react(state: State, bearer: Combatant, key: str) -> bool:
    """Tell whether a combatant has all that a reaction takes, but for a target (22.2)."""
    ability = state.scenario.ability[key]
    if bearer.away or not state.started or state.ended:
        return False
    if not bearer.standing and ability.when != "falls":
        return False
    if ability.when == "friend-falls" and is_blind(bearer):
        return False
    if cost_objection(bearer, action_kind_of(ability) in ATTACKS, reaction_cost(ability)):
        return False
    if ability.strike is not None and weapon_objection(state, bearer, bearer.sheet.own_weapon(ability.strike)):
        return False
    return not any(resource_objections(state, bearer, key))


def armed_reactions(state: State, bearer: Combatant) -> list[str]:
    """List the reactions that a standing combatant could use now, given a target."""
    if not bearer.standing:
        return []
    armed = []
    for key in reactions_of(state, bearer):
        kind = action_kind_of(state.scenario.ability[key])
        sources = tuple(effect.giver for effect in bearer.effects if effect.giver is not None)
        if can_react(state, bearer, key) and not banned_action_objection(state, bearer, kind, sources):
            armed.append(key)
    return armed


def _reaches(state: State, bearer: Combatant, ability: Ability, target: Combatant) -> bool:
    if not target.in_play or target.id == bearer.id:
        return False
    if ability.range == "melee" and reach_objection(state, bearer, target):
        return False
    if ability.strike is None:
        return not is_sheltered_from(target, ability)
    weapon = state.scenario.weapon[bearer.sheet.own_weapon(ability.strike)]
    return not (target_objection(state, bearer, target, weapon) or is_sheltered(target, weapon, flank=False))


def _is_on_bearer(ability: Ability) -> bool:
    """Tell whether a reaction is used on its own bearer. A plain summons is, as when it is cast."""
    return ability.range == "self" or (ability.only_summons and ability.range == "ranged")


def reaction_targets(state: State, provocation: Provocation, key: str) -> Who:
    """Return whom a reaction would be used on now. With nobody, it does not fire (22.3)."""
    bearer = state[provocation.who]
    ability = state.scenario.ability[key]
    if ability.when is None:
        return ()
    targets: Who = ()
    if _is_on_bearer(ability):
        # Nothing more can be done to the dead, but they can still leave someone in their place.
        if bearer.in_play or ability.summon is not None:
            targets = (bearer.id,)
    elif ability.area:
        near = (other for other in state.lineup() if other.sheet.zone == bearer.sheet.zone)
        targets = tuple(other.id for other in near if _reaches(state, bearer, ability, other))
    elif provocation.by is not None and _reaches(state, bearer, ability, state[provocation.by]):
        targets = (provocation.by,)
    if not targets or not can_react(state, bearer, key):
        return ()
    if banned_action_objection(state, bearer, action_kind_of(ability), targets):
        return ()
    return targets


def _in_order_of_play(state: State, provocations: list[Provocation]) -> list[Provocation]:
    if len({provocation.who for provocation in provocations}) == 1:
        return list(provocations)
    places = {combatant.id: place for place, combatant in enumerate(state.lineup())}
    return sorted(provocations, key=lambda provocation: places.get(provocation.who, len(places)))


def fire_reactions(step: Step) -> None:
    """Fire the queued reactions in the order of play, and then those that these set off (22.5)."""
    while step.provoked:
        batch = _in_order_of_play(step.state, step.provoked)
        step.provoked.clear()
        for provocation in batch:
            for key in reactions_of(step.state, step[provocation.who], provocation.when):
                _fire(step, provocation, key)


def _fire(step: Step, provocation: Provocation, key: str) -> None:
    state = step.state
    who = provocation.who
    ability = state.scenario.ability[key]
    if ability.when == "wounded" and (who, key) in step.reacted:
        return
    targets = reaction_targets(state, provocation, key)
    if not targets:
        return
    chain = (*provocation.chain, key)
    firings = len(step.reacted) + len(state.fired) - step.fired_before
    if len(chain) > LONGEST_CHAIN or firings >= MOST_FIRINGS:
        raise EndlessChain(chain)
    step.reacted += ((who, key),)
    if step.decisions is not None and not step.decisions.reacts(state, who, key, targets):
        step.record(ReactionDeclined(who, key))
        return
    with step.inner_step(False, chain) as inner:
        inner.is_reacting = True
        inner.record(Reacted(who, key, targets, ability.is_attack))
        for _action in range(reaction_cost(ability)):
            pay_action(inner, who, action_kind_of(ability) in ATTACKS)
        use_up(inner, state[who], key, ability)
        resolve_casting(inner, begin_casting(inner, who, key, targets))
        settle_surroundings(inner)
