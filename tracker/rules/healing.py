"""Spend a party's healing between two fights: on the worst hurt first, and none on those who do not need it."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.dice import Dice
from tracker.errors import CommandError
from tracker.fight.commands import Cast, SetCondition, Use
from tracker.fight.definitions import Ability, Protocol
from tracker.fight.kinds import SEVERITIES
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.abilities import only_heals
from tracker.rules.decide import decide, refusal_of
from tracker.rules.outcomes import is_mentally_immune
from tracker.rules.resting import finish_protocol
from tracker.rules.step import Step

# Which wounds limited healing is spent on. "serious" is medium or worse. "outright" closes every wound for nothing.
Healing = Literal["none", "serious", "all", "outright"]
_SERIOUS = SEVERITIES.index("medium")
# An ability with no limit and a check that cannot be passed would be tried for ever.
_MOST_CASTS = 100
_NOT_ASKED = Message("no healing was asked for")


class Unused(NamedTuple):
    """A means of healing that was not used though someone is still hurt."""

    who: int
    # The key of an ability, or the name of a protocol.
    means: str
    reason: str


def _steps_wanted(combatant: Combatant, lightest: int) -> int:
    """Count the steps of healing after which a combatant has no wound of rank `lightest` or worse."""
    return sum(max(0, wound.rank + 1 - lightest) for wound in combatant.wounds)


def _urgency(combatant: Combatant) -> tuple[bool, int, int]:
    """Return a sort key: those with no owner before companions, and then the worst hurt first."""
    return combatant.owner is not None, -_steps_wanted(combatant, _SERIOUS), -_steps_wanted(combatant, 0)


def _is_free(state: State, ability: Ability, will_rest: bool) -> bool:
    """Tell whether using an ability costs nothing that the party will miss. A rest restores uses and charges."""
    if will_rest:
        return ability.spends is None or ability.spends in state.scenario.artifact
    return ability.spends is None and ability.uses is None


def _ranked_casts(state: State, party: list[Combatant], healing: Healing, will_rest: bool) -> list[Cast]:
    """List the useful casts of healing abilities, the best first.

    The free come first, then those that spend uses, then items. Among equals, the one that heals most comes first,
    and then the weakest that will do.
    """
    hurt = [member for member in party if member.wounds]
    hurt.sort(key=_urgency)
    ranked = []
    for user in party:
        for key in state.abilities(user):
            ability = state.scenario.ability[key]
            if ability.when or not (ability.heal and only_heals(ability)):
                continue
            is_free = _is_free(state, ability, will_rest)
            lightest = 0 if is_free or healing == "all" else _SERIOUS
            targets = [member for member in hurt if _can_heal(state, user, ability, member)]
            needy = [member for member in targets if _steps_wanted(member, lightest)]
            if not is_free:
                needy = [member for member in needy if member.sheet.kind != "device"]
            if not needy:
                continue
            if not ability.area:
                needy = needy[:1]
                targets = needy
            steps_healed = sum(min(ability.heal, _steps_wanted(member, lightest)) for member in needy)
            rank = (not is_free, ability.spends is not None, -steps_healed, ability.area, ability.heal)
            ranked.append((rank, Cast(key, tuple(member.id for member in targets), by=user.id)))
    ranked.sort(key=lambda pair: pair[0])
    return [cast for _rank, cast in ranked]


def _can_heal(state: State, user: Combatant, ability: Ability, target: Combatant) -> bool:
    if ability.range == "self" and target is not user:
        return False
    return not is_mentally_immune(state, target, ability)


def _recovered(state: State, who: Collection[int], dice: Dice) -> State:
    """End the party's cooldowns, and stand up those who are down, so that they can heal too. There is time."""
    for combatant in map(state.__getitem__, who):
        state = state.with_combatant(replace(combatant, cooldowns={}))
        if combatant.condition == "down":
            state = decide(state, SetCondition((combatant.id,), "ready"), dice).state
    return state


def _reason_of(refusal: CommandError) -> str:
    """Return the message itself, which can still be translated."""
    reason: str = refusal.args[0]
    return reason


def _healing_protocols(state: State, bearer: Combatant) -> dict[str, Protocol]:
    return {name: protocol for name, (_key, protocol) in state.protocols(bearer).items() if protocol.heals_every}


def _why_not_run(state: State, bearer: Combatant, name: str, healing: Healing, will_rest: bool) -> str | None:
    """Return why a bearer does not run a healing protocol, such as Replication, or None if it should."""
    if not bearer.wounds:
        return Message("it heals only its bearer")
    refusal = refusal_of(state, Use(bearer.id, name))
    if refusal and not bearer.effect(name):
        return _reason_of(refusal)
    if any(wound.part in _healing_protocols(state, bearer)[name].marks for wound in bearer.wounds):
        return Message("it would leave a lasting mark")
    if not (will_rest or healing == "all" or bearer.effect(name) or _steps_wanted(bearer, _SERIOUS)):
        return Message("kept for serious wounds")
    return None


def _due_protocols(state: State, party: list[Combatant], healing: Healing, will_rest: bool) -> Iterator[Use]:
    for bearer in party:
        for name in _healing_protocols(state, bearer):
            if _why_not_run(state, bearer, name, healing, will_rest) is None:
                yield Use(bearer.id, name)


def _run_protocol(state: State, use: Use, dice: Dice) -> State:
    """Start a protocol unless it is running, and let its bearer wait until it and its aftermath are over."""
    if not state[use.who].effect(use.protocol):
        state = decide(state, use, dice).state
    step = Step(state, dice)
    finish_protocol(step, use.who, use.protocol)
    return step.state


def _party(state: State, who: Collection[int]) -> list[Combatant]:
    return [combatant for combatant in map(state.__getitem__, who) if combatant.in_play]


def heal_party(
    state: State, who: Collection[int], healing: Healing, will_rest: bool, dice: Dice
) -> tuple[State, list[Cast | Use]]:
    """Use healing abilities and protocols until none is of use. Return the new state, and what was used.

    What the coming rest will restore is spent on any wound.
    """
    used: list[Cast | Use] = []
    while len(used) < _MOST_CASTS:
        state = _recovered(state, who, dice)
        party = _party(state, who)
        candidates = _ranked_casts(state, party, healing, will_rest)
        cast = next((cast for cast in candidates if refusal_of(state, cast) is None), None)
        use = next(_due_protocols(state, party, healing, will_rest), None)
        # One charge closes all of its bearer's wounds, so only what is free comes before it.
        if use and not (cast and _is_free(state, state.scenario.ability[cast.ability], will_rest=False)):
            state = _run_protocol(state, use, dice)
            used.append(use)
        elif cast:
            state = decide(state, cast, dice).state
            used.append(cast)
        else:
            break
    return state, used


def _why_not_cast(state: State, user: Combatant, key: str, hurt: list[Combatant], healing: Healing) -> str:
    ability = state.scenario.ability[key]
    if ability.when or not only_heals(ability):
        return Message("it is a reaction, or does more than heal")
    targets = [member for member in hurt if _can_heal(state, user, ability, member)]
    if not targets:
        return Message("it does not work on those who are hurt")
    refusal = refusal_of(state, Cast(key, (targets[0].id,), by=user.id))
    if refusal:
        return _reason_of(refusal)
    if all(member.sheet.kind == "device" for member in targets):
        return Message("it is not spent on devices")
    if healing == "serious" and not any(_steps_wanted(member, _SERIOUS) for member in targets):
        return Message("kept for serious wounds")
    return Message("its check kept failing")


def unused_healing(state: State, who: Collection[int], healing: Healing, will_rest: bool) -> list[Unused]:
    """Say of each means of healing why it is not used on those who are still hurt after `heal_party`."""
    party = _party(state, who)
    hurt = [member for member in party if member.wounds]
    if not hurt:
        return []
    unused = []
    for user in party:
        reasons = {}
        for key in state.abilities(user):
            if state.scenario.ability[key].heal:
                reasons[key] = _why_not_cast(state, user, key, hurt, healing)
        for name in _healing_protocols(state, user):
            reasons[name] = _why_not_run(state, user, name, healing, will_rest) or ""
        for means, reason in reasons.items():
            unused.append(Unused(user.id, means, _NOT_ASKED if healing == "none" else reason))
    return unused
