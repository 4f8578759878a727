"""Rule 20.6: sharing out what the fallen carry."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Loot, Who
from tracker.fight.facts.things import Looted, RoundsTaken, ThingGained
from tracker.fight.kinds import UNARMED
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.actions import take_action
from tracker.rules.step import Step, rule
from tracker.rules.things import (
    ThingKind,
    belongings,
    count_held,
    outfit,
    pass_artifact,
    pass_weapon,
    thing_title,
    with_more,
)
from tracker.rules.zones import reach_objection


def spoils(state: State, fallen: Iterable[int]) -> dict[str, ThingKind]:
    """Map the key of each thing that these combatants carry to its kind."""
    kinds: dict[str, ThingKind] = {}
    for who in fallen:
        kinds |= belongings(state[who])
    kinds.pop(UNARMED, None)
    return kinds


def usual_takers(state: State) -> Who:
    """Return who takes loot if nobody is named: the one whose turn it is, or outside a fight the players."""
    if state.active is not None and not state.ended:
        return (state.active,)
    return tuple(member.id for member in state.everyone() if member.sheet.player and member.in_play)


def _split(step: Step, holders: list[int], takers: Who, key: str, kind: ThingKind, first: int) -> int:
    """Pool a counted thing and split it evenly. What is over goes round from place `first`; return where it stops."""
    total = sum(step[who].items[key] for who in holders)
    for who in holders:
        outfit(step, with_more(step.state, step[who], key, kind, -step[who].items[key]))
    each, over = divmod(total, len(takers))
    for place, who in enumerate(takers):
        count = each + int((place - first) % len(takers) < over)
        if count:
            step.record(ThingGained(who, key, count))
            outfit(step, with_more(step.state, step[who], key, kind, count))
    return first + over


def _take_rounds(step: Step, holder: int, takers: Who, key: str) -> None:
    """Fill the takers' weapons from a spare one, which stays where it is with the rounds that are left."""
    for who in takers:
        taker = step[who]
        rounds = min(step.state.ammo(step[holder], key) or 0, taker.shots_fired.get(key, 0))
        if rounds:
            step.record(RoundsTaken(who, key, rounds))
            outfit(step, _with_rounds(taker, key, rounds))
            outfit(step, _with_rounds(step[holder], key, -rounds))


def _with_rounds(combatant: Combatant, key: str, rounds: int) -> Combatant:
    fired = combatant.shots_fired.get(key, 0) - rounds
    return replace(combatant, shots_fired={**combatant.shots_fired, key: fired})


def _hand_out(step: Step, holders: list[int], takers: Who, key: str, kind: ThingKind, first: int) -> int:
    """Give each weapon or artifact to the next taker, from place `first`, who has none. Return the place after."""
    pass_on = pass_weapon if kind == "weapon" else pass_artifact
    for holder in holders:
        places = range(first, first + len(takers))
        place = next((place for place in places if not count_held(step[takers[place % len(takers)]], key)), None)
        if place is None:
            if kind == "weapon":
                _take_rounds(step, holder, takers, key)
            continue
        taker = step[takers[place % len(takers)]]
        step.record(ThingGained(taker.id, key, 1, kind == "weapon"))
        outfit(step, *pass_on(step.state, step[holder], taker, key))
        first = place + 1
    return first


def _check_looting(step: Step, fallen: Who, takers: Who) -> None:
    step.require_in_play(*takers)
    for who in fallen:
        if step[who].away:
            step.forbid("away", who)
        elif step[who].condition == "ready":
            step.forbid("not-fallen", who)
    active = step.state.active
    if active is not None and active in takers:
        step.enforce(*(reach_objection(step.state, step[active], step[who]) for who in fallen))
        take_action(step, active, "other")


@rule
def loot(step: Step, command: Loot) -> None:
    """Share things out. What nobody can take stays with the fallen, so nothing is destroyed."""
    state = step.state
    fallen = command.who
    takers = command.takers or tuple(who for who in usual_takers(state) if who not in fallen)
    own_takers = {share.thing: share.takers for share in command.shares}
    receivers = tuple(dict.fromkeys((*takers, *(who for share in command.shares for who in share.takers))))
    if not takers or not set(fallen).isdisjoint(receivers):
        raise CommandError("malformed", Message("Name someone else to give it to."))
    kinds = spoils(state, fallen)
    for key in own_takers:
        if key not in kinds:
            raise CommandError(
                "not-carried", Message("The fallen do not have this: {item}.", item=thing_title(state, key))
            )
    if not kinds:
        raise CommandError("not-carried", Message("There is nothing to take."))
    step.record(Looted(fallen))
    _check_looting(step, fallen, receivers)
    first = 0
    for key, kind in kinds.items():
        holders = [who for who in fallen if belongings(step[who]).get(key) == kind]
        sharers = own_takers.get(key, takers)
        if sharers:
            share_out = _split if kind in ("grenade", "item") else _hand_out
            first = share_out(step, holders, sharers, key, kind, first)
