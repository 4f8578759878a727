"""What a party does between two fights."""

import math
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.dice import Dice
from tracker.fight import commands as c
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.decide import decide
from tracker.rules.healing import Healing, heal_party

Recovery = Literal["none", "reload", "rest"]
MOST_MINUTES = 60_000
# An effect with this many turns left or fewer has worn off by the next scene.
_PASSING_TURNS = 10


class Interlude(NamedTuple):
    minutes: int = 0
    treats: bool = False
    recovery: Recovery = "none"
    healing: Healing = "none"


def _lasting_run(state: State, one: Combatant, effect: Effect) -> Effect | None:
    """Not a panic, what hung in the air, nor a hold that it will have broken. Of one gained twice, the longer."""
    rules = state.rules_of(one, effect)
    if effect is one.panic or (rules.shake_off and rules.forbids):
        return None
    runs = [run for run in effect.each_run if not run.in_air and (run.turns or math.inf) > _PASSING_TURNS]
    return max(runs, key=lambda run: run.turn_ends_left, default=None)


def lasting_effects(state: State, one: Combatant) -> list[Effect]:
    return [run for effect in one.effects if (run := _lasting_run(state, one, effect))]


def passing_effects(state: State, one: Combatant) -> list[Effect]:
    """Every gaining that stays behind."""
    return [run for effect in one.effects for run in effect.each_run if run is not _lasting_run(state, one, effect)]


def _waiting(party: list[Combatant], interlude: Interlude) -> Iterator[c.Command]:
    if interlude.treats:
        yield from (c.Treat(one.id) for one in party)
    if interlude.minutes:
        yield c.Wait(60 * interlude.minutes)


def _recovering(party: list[Combatant], interlude: Interlude) -> Iterator[c.Command]:
    if interlude.recovery == "rest":
        yield from (c.Rest((one.id,), force=True) for one in party)
    elif interlude.recovery == "reload":
        yield from (c.Reload(key, by=one.id, force=True) for one in party for key in one.shots_fired)


def after_interlude(state: State, who: Collection[int], interlude: Interlude, dice: Dice) -> tuple[State, list[c.Cast]]:
    """Away from the scene, with its air, fields and events. An absent player's character is left as it is.

    Healing comes after what time mends for nothing, and before the rest restores its uses.
    """
    party = [one for one in map(state.__getitem__, who) if one.condition != "dead"]
    party = [one for one in party if not one.away or one.owner is not None]
    roster = tuple(one if one.id in who else replace(one, away=True) for one in state.roster)
    state = replace(state, scenario=replace(state.scenario, event=()), roster=roster, air={}, fields={})
    state = replace(state, ended=True, active=None)
    for one in roster:
        state = state.with_combatant(replace(one, effects=state.effects_with_air(one), holds={}))
    for command in _waiting(party, interlude):
        state = decide(state, command, dice).state
    casts: list[c.Cast] = []
    if interlude.healing != "none":
        ids = [one.id for one in party]
        # What has passed hinders no healer. It is put back afterwards, to be named as left behind.
        passing = {who: passing_effects(state, state[who]) for who in ids}
        for one in map(state.__getitem__, ids):
            state = state.with_combatant(replace(one, effects=tuple(lasting_effects(state, one))))
        state, casts = heal_party(state, ids, interlude.healing, interlude.recovery == "rest", dice)
        for one in map(state.__getitem__, ids):
            state = state.with_combatant(replace(one, effects=(*one.effects, *passing[one.id])))
    for command in _recovering(party, interlude):
        state = decide(state, command, dice).state
    return state, casts
