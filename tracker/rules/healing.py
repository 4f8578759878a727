"""Spend a party's healing between two fights: on the worst hurt first, and none on those who do not need it."""

from collections.abc import Collection
from typing import Literal

from msgspec.structs import replace

from tracker.dice import Dice
from tracker.fight.commands import Cast, SetCondition
from tracker.fight.definitions import Ability
from tracker.fight.kinds import SEVERITIES
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import only_heals
from tracker.rules.decide import decide, refusal_of
from tracker.rules.outcomes import is_mentally_immune
from tracker.rules.wounds import is_too_wounded

# Which wounds limited healing is spent on. "serious" is medium or worse.
Healing = Literal["none", "serious", "all"]
_SERIOUS = SEVERITIES.index("medium")
# An ability with no limit and a check that cannot be passed would be tried for ever.
_MOST_CASTS = 100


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
    """End the party's cooldowns, and stand up those whose wounds no longer keep them down. There is time."""
    for combatant in map(state.__getitem__, who):
        state = state.with_combatant(replace(combatant, cooldowns={}))
        if combatant.condition == "down" and not is_too_wounded(state, combatant):
            state = decide(state, SetCondition((combatant.id,), "ready"), dice).state
    return state


def heal_party(
    state: State, who: Collection[int], healing: Healing, will_rest: bool, dice: Dice
) -> tuple[State, list[Cast]]:
    """Cast healing abilities until none is of use. Return the new state, and the casts that were made.

    What the coming rest will restore is spent on any wound.
    """
    casts: list[Cast] = []
    while len(casts) < _MOST_CASTS:
        state = _recovered(state, who, dice)
        party = [combatant for combatant in map(state.__getitem__, who) if combatant.in_play]
        candidates = _ranked_casts(state, party, healing, will_rest)
        cast = next((cast for cast in candidates if refusal_of(state, cast) is None), None)
        if cast is None:
            break
        state = decide(state, cast, dice).state
        casts.append(cast)
    return state, casts
