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
from tracker.rules.healing import Healing, Unused, heal_party, unused_healing

Recovery = Literal["none", "reload", "rest"]
MOST_MINUTES = 60_000
MOST_DAYS = 1000
# An effect with this many turns left or fewer has worn off by the next scene.
_PASSING_TURNS = 10


class Interlude(NamedTuple):
    """What a party chooses to do between two fights."""

    minutes: int = 0
    # Everyone is given medical care.
    treats: bool = False
    recovery: Recovery = "none"
    healing: Healing = "none"
    days: int = 0

    @property
    def is_full_rest(self) -> bool:
        return self.recovery == "rest" or self.days > 0


class InterludeResult(NamedTuple):
    """What came of an interlude."""

    state: State
    used: list[c.Cast | c.Use]
    unused: list[Unused]


def _lasting_run(state: State, combatant: Combatant, effect: Effect) -> Effect | None:
    """Return the run of an effect that lasts into the next fight, if any does. Of several, it is the longest.

    A panic does not last. Nor does a run from the air, one that is bound to its giver, or a ban that its
    bearer will have shaken off by then.
    """
    rules = state.rules_of(combatant, effect)
    if effect is combatant.panic or (rules.shake_off and rules.forbids):
        return None
    runs = [run for run in effect.each_run if not run.in_air and (run.turns or math.inf) > _PASSING_TURNS]
    if rules.bound:
        runs = [run for run in runs if run.giver is None]
    return max(runs, key=lambda run: run.turn_ends_left, default=None)


def lasting_effects(state: State, combatant: Combatant) -> list[Effect]:
    """List the runs of a combatant's effects that last into the next fight."""
    runs = [_lasting_run(state, combatant, effect) for effect in combatant.effects]
    return [run for run in runs if run is not None]


def passing_effects(state: State, combatant: Combatant) -> list[Effect]:
    """List the runs of a combatant's effects that do not last into the next fight."""
    passing = []
    for effect in combatant.effects:
        lasting = _lasting_run(state, combatant, effect)
        passing += [run for run in effect.each_run if run is not lasting]
    return passing


def _waiting_commands(party: list[Combatant], interlude: Interlude) -> Iterator[c.Command]:
    if interlude.treats:
        yield from (c.Treat(combatant.id) for combatant in party)
    if interlude.minutes:
        yield c.Wait(60 * interlude.minutes)
    if interlude.days:
        yield from (c.Recover((combatant.id,), interlude.days, force=True) for combatant in party)


def _recovery_commands(party: list[Combatant], interlude: Interlude) -> Iterator[c.Command]:
    for member in party:
        if interlude.is_full_rest:
            yield c.Rest((member.id,), force=True)
        elif interlude.recovery == "reload":
            for key in member.shots_fired:
                yield c.Reload(key, by=member.id, force=True)


def _leave_scene(state: State, who: Collection[int]) -> State:
    """End the fight and take the party away from everyone else, and from the scene's air, fields and events."""
    roster = tuple(combatant if combatant.id in who else replace(combatant, away=True) for combatant in state.roster)
    scenario = replace(state.scenario, event=())
    state = replace(state, scenario=scenario, roster=roster, air={}, fields={}, ended=True, active=None)
    for combatant in roster:
        state = state.with_combatant(replace(combatant, effects=state.effects_with_air(combatant), holds={}))
    return state


def _heal(state: State, ids: list[int], interlude: Interlude, dice: Dice) -> InterludeResult:
    """Spend the party's healing, with its passing effects set aside so that they hinder no healer."""
    passing = {who: passing_effects(state, state[who]) for who in ids}
    for combatant in [state[who] for who in ids]:
        state = state.with_combatant(replace(combatant, effects=tuple(lasting_effects(state, combatant))))
    used: list[c.Cast | c.Use] = []
    if interlude.healing == "outright":
        for who in ids:
            if state[who].wounds:
                state = decide(state, c.Heal(who, everything=True), dice).state
    elif interlude.healing != "none":
        state, used = heal_party(state, ids, interlude.healing, interlude.is_full_rest, dice)
    unused = unused_healing(state, ids, interlude.healing, interlude.is_full_rest)
    # What was used until it ran out, or as far as it was wanted, is not unused.
    used_means = {(use.who, use.protocol) if isinstance(use, c.Use) else (use.by, use.ability) for use in used}
    unused = [Unused(who, means, reason) for who, means, reason in unused if (who, means) not in used_means]
    # They are put back, to be named as left behind.
    for combatant in [state[who] for who in ids]:
        state = state.with_combatant(replace(combatant, effects=(*combatant.effects, *passing[combatant.id])))
    return InterludeResult(state, used, unused)


def after_interlude(state: State, who: Collection[int], interlude: Interlude, dice: Dice) -> InterludeResult:
    """Play an interlude for the party `who`.

    Healing comes after what time mends for nothing, and before the rest restores its uses. An absent player's
    character is left as it is.
    """
    living = [state[member] for member in who if state[member].condition != "dead"]
    party = [member for member in living if not member.away or member.owner is not None]
    state = _leave_scene(state, who)
    for command in _waiting_commands(party, interlude):
        state = decide(state, command, dice).state
    state, used, unused = _heal(state, [member.id for member in party], interlude, dice)
    for command in _recovery_commands(party, interlude):
        state = decide(state, command, dice).state
    return InterludeResult(state, used, unused)
