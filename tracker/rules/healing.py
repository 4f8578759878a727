"""Spending a party's healing between two fights: the worst hurt first, and nothing on those who do not need it."""

from collections.abc import Collection, Iterator
from typing import Literal

from msgspec.structs import replace

from tracker.dice import Dice
from tracker.fight.commands import Cast, SetCondition
from tracker.fight.definitions import Ability
from tracker.fight.kinds import SEVERITIES
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import only_mends
from tracker.rules.decide import decide, refusal_of
from tracker.rules.outcomes import is_untouched
from tracker.rules.wounds import is_spent

Healing = Literal["none", "serious", "all"]
_SERIOUS = SEVERITIES.index("medium")
# An ability with no limit and a check that cannot be passed would be tried for ever.
_MOST_CASTS = 100


def _steps_wanted(one: Combatant, lightest: int) -> int:
    """Until it has no wound of that rank or worse."""
    return sum(max(0, wound.rank + 1 - lightest) for wound in one.wounds)


def _is_free(state: State, ability: Ability, will_rest: bool) -> bool:
    if will_rest:
        return ability.spends is None or ability.spends in state.scenario.artifact
    return ability.spends is None and ability.uses is None


def _choices(
    state: State, party: list[Combatant], healing: Healing, will_rest: bool
) -> Iterator[tuple[tuple[int, ...], Cast]]:
    """Each with its rank: the free, then uses, then items; the one that does most; the weakest that will do."""
    hurt = [one for one in party if one.wounds]
    hurt.sort(key=lambda one: (one.owner is not None, -_steps_wanted(one, _SERIOUS), -_steps_wanted(one, 0)))
    for user in party:
        for key in state.abilities(user):
            ability = state.scenario.ability[key]
            if not (ability.heal and only_mends(ability)):
                continue
            is_free = _is_free(state, ability, will_rest)
            lightest = 0 if is_free or healing == "all" else _SERIOUS
            reached = [one for one in hurt if ability.range != "self" or one is user]
            reached = [one for one in reached if not is_untouched(state, one, ability)]
            needy = [one for one in reached if _steps_wanted(one, lightest) and (is_free or one.sheet.kind != "device")]
            if needy:
                needy, targets = (needy, reached) if ability.area else (needy[:1], needy[:1])
                good = sum(min(ability.heal, _steps_wanted(one, lightest)) for one in needy)
                rank = (not is_free, ability.spends is not None, -good, ability.area, ability.heal)
                yield rank, Cast(key, tuple(one.id for one in targets), by=user.id)


def _recovered(state: State, who: Collection[int], dice: Dice) -> State:
    """There is time for a cooldown to pass, and for one whose wounds no longer keep it down to get up and help."""
    for one in map(state.__getitem__, who):
        state = state.with_combatant(replace(one, cooldowns={}))
        if one.condition == "down" and not is_spent(state, one):
            state = decide(state, SetCondition((one.id,), "ready"), dice).state
    return state


def heal_party(
    state: State, who: Collection[int], healing: Healing, will_rest: bool, dice: Dice
) -> tuple[State, list[Cast]]:
    """With what was used. What the rest will restore is spent on any wound."""
    casts: list[Cast] = []
    while len(casts) < _MOST_CASTS:
        state = _recovered(state, who, dice)
        party = [one for one in map(state.__getitem__, who) if one.in_play]
        ranked = sorted(_choices(state, party, healing, will_rest), key=lambda each: each[0])
        cast = next((cast for _rank, cast in ranked if refusal_of(state, cast) is None), None)
        if cast is None:
            break
        state = decide(state, cast, dice).state
        casts.append(cast)
    return state, casts
