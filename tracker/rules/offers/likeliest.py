"""Guess what will be picked within an offer, so that a form or a page can open with it filled in."""

from collections import Counter
from collections.abc import Collection

from tracker.fight.commands import Who
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import is_sheltered_from
from tracker.rules.attack import is_sheltered
from tracker.rules.helping import is_for_friends
from tracker.rules.offers.choices import by_zone
from tracker.rules.offers.offer import Offer, Picks
from tracker.rules.outcomes import is_mentally_immune
from tracker.rules.queries import enemies, likeliest_enemy
from tracker.rules.upkeep import would_affect
from tracker.rules.zones import path_of

# The zone of one whose place is not known to whoever is offered. It is never the same place as another.
UNKNOWN_ZONE = ""


def likeliest_picks(offer: Offer) -> Picks:
    """Guess legal picks: one plain strike, at the likeliest target.

    If that target is out of reach there is none, so that a knife is never turned on a friend by default.
    """
    if offer.deed == "move":
        zone = likeliest_zone(offer)
        return Picks(zone=zone if zone in offer.zones else None)
    if offer.zones:
        crowded = (offer.state[who].sheet.zone for who in _crowd(offer))
        return Picks(zone=next(zone for zone in (*crowded, *offer.zones) if zone in offer.zones))
    legal = set(offer.targets)
    return Picks(tuple(who for who in likeliest_targets(offer) if who in legal))


def likeliest_targets(offer: Offer, selected: int | None = None, last: Collection[int] = ()) -> Who:
    """Guess whom the actor means, though that one may be out of reach. `selected` is whom the GM points at.

    A deed that harms is never guessed to be for a friend, unless hysteria demands it. With no enemy, it has no target.
    """
    state = offer.state
    targets: Who
    match offer.deed:
        case "attack":
            targets = _attack_target(offer, selected, last)
        case "cast":
            targets = _ability_targets(offer, selected)
        case "throw":
            targets = _crowd(offer)
        case "give":
            targets = _taker(offer)
        case "delay":
            # The next to act who is not the actor's own companion.
            in_order = [who for who in state.order if who in offer.targets]
            targets = tuple(sorted(in_order, key=lambda who: state[who].owner == offer.actor.id)[:1])
        case _:
            targets = offer.targets[:1]
    if all(who in targets for who in offer.required):
        return targets
    return offer.required


def _others(offer: Offer) -> list[Combatant]:
    return [other for other in offer.state.lineup() if other.in_play and other.id != offer.actor.id]


def _attack_target(offer: Offer, selected: int | None, last: Collection[int]) -> Who:
    """Pick the source of panic, the selected enemy, the last target, or the nearest enemy that can be hit."""
    state = offer.state
    attacker = offer.actor
    weapon = state.scenario.weapon[offer.means]
    source = attacker.panic.giver if attacker.panic else None
    team = state.team(attacker)
    opponents = [other for other in _others(offer) if state.team(other) != team]
    legal = set(offer.targets)

    def rank(target: Combatant) -> tuple[bool, ...]:
        return (
            target.id != source,
            target.id != selected,
            not target.standing,
            target.id not in legal,
            is_sheltered(target, weapon, flank=False),
            target.id not in last,
            target.sheet.zone != attacker.sheet.zone,
        )

    best = min(opponents, key=rank, default=None)
    return () if best is None else (best.id,)


def _worst_first(combatant: Combatant) -> tuple[int, ...]:
    """Return a key that sorts combatants by their worst wound, then by the next worst, and so on."""
    return (*sorted(-wound.rank for wound in combatant.wounds), 1)


def _ability_targets(offer: Offer, selected: int | None) -> Who:
    """Pick the friend who needs it most, or the nearest enemy that it can affect.

    An area ability also takes the rest of that side in the same zone.
    """
    state = offer.state
    user = offer.actor
    ability = state.scenario.ability[offer.means]
    if ability.range == "self" or ability.only_summons:
        return (user.id,)
    for_friends = is_for_friends(state.scenario, ability)
    team = state.team(user)
    legal = set(offer.targets)
    present = [combatant for combatant in state.lineup() if combatant.in_play]
    candidates = [combatant for combatant in present if (state.team(combatant) == team) == for_friends]
    if not candidates:
        return (user.id,) if for_friends else ()

    def is_wasted(target: Combatant) -> bool:
        if for_friends:
            return not would_affect(target, ability)
        return not target.standing or is_sheltered_from(target, ability) or is_mentally_immune(state, target, ability)

    def adds_to_crowd(target: Combatant) -> bool:
        if ability.mends:
            return not is_wasted(target)
        return target.standing

    crowds: Counter[str | None] = Counter()
    if ability.area:
        crowds.update(target.sheet.zone for target in candidates if target.id in legal and adds_to_crowd(target))

    def rank(target: Combatant) -> tuple[bool, bool, bool, bool, int, tuple[int, ...], bool, bool]:
        """Return a sort key: the lowest is the likeliest."""
        has_its_effect = ability.effect is not None and target.effect(ability.effect.name) is not None
        wounds = _worst_first(target) if for_friends else ()
        return (
            target.id != selected or target.id == user.id,
            target.id not in legal,
            is_wasted(target),
            has_its_effect,
            -crowds[target.sheet.zone],
            wounds,
            target.id == user.id,
            target.sheet.zone != user.sheet.zone,
        )

    best = min(candidates, key=rank)
    if not ability.area or best.sheet.zone == UNKNOWN_ZONE:
        return (best.id,)
    same_zone = [target for target in candidates if target.sheet.zone == best.sheet.zone]
    return tuple(target.id for target in same_zone if target.id in legal and not is_wasted(target)) or (best.id,)


def _crowd(offer: Offer) -> Who:
    """Pick a grenade's targets: the zone with most enemies out of cover and no friend, or else one enemy."""
    state = offer.state
    team = state.team(offer.actor)
    crowds = by_zone(state, (other.id for other in state.lineup() if other.in_play)).values()
    hostile = [crowd for crowd in crowds if all(state.team(state[who]) != team for who in crowd)]

    def count_exposed(crowd: Who) -> int:
        return sum(state[who].standing and not state[who].in_cover for who in crowd)

    if hostile:
        return max(hostile, key=count_exposed)
    return likeliest_victim(state, offer.actor)


def likeliest_victim(state: State, actor: Combatant, selected: int | None = None) -> Who:
    """Pick whom the actor would harm with no weapon: the selected enemy, or else the likeliest one, or nobody."""
    pointed_at = None if selected is None else state[selected]
    for other in (pointed_at, likeliest_enemy(state, actor)):
        if other is not None and state.team(other) != state.team(actor):
            return (other.id,)
    return ()


def _taker(offer: Offer) -> Who:
    """Pick the combatant whose turn it is, or else a friend nearby."""
    state = offer.state
    giver = offer.actor

    def rank(taker: Combatant) -> tuple[bool, ...]:
        return (
            taker.id != state.active,
            state.team(taker) != state.team(giver),
            not taker.standing,
            taker.sheet.is_companion,
            taker.sheet.zone != giver.sheet.zone,
        )

    best = min(_others(offer), key=rank, default=None)
    return () if best is None else (best.id,)


def likeliest_zone(offer: Offer) -> str | None:
    """Guess a move's next zone on a map: towards the nearest enemy in sight, or else away from enemies."""
    state = offer.state
    mover = offer.actor
    here = mover.sheet.zone
    if here is None:
        return None
    all_paths = (path_of(state, mover, zone) for zone in state.scenario.zone if zone != here)
    paths = [path for path in all_paths if path]
    enemies_in = Counter(enemy.sheet.zone for enemy in enemies(state, mover) if not enemy.sheet.hidden)
    paths_to_enemies = [path for path in paths if enemies_in[path[-1]]]
    if paths_to_enemies and not enemies_in[here]:
        return min(paths_to_enemies, key=len)[0]
    # Go where the air is clear and the enemies are fewest.
    neighbours = [path[0] for path in paths]
    return min(neighbours, key=lambda zone: (bool(state.air.get(zone)), enemies_in[zone]), default=here)
