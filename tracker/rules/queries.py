"""What the rules would say: what someone may do, to whom, how a target may answer, and who is next.

Forms, hints, tactics and the players' view ask here. Each answer comes from the function that the rule itself calls.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal

from tracker.fight.commands import Attack, Defence, Who
from tracker.fight.definitions import Weapon
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import ability_objections, ability_target_objection, is_sheltered_from
from tracker.rules.actions import action_objections, actor_of, ready_objections
from tracker.rules.artifacts import protocol_objections
from tracker.rules.attack import is_sheltered, most_strikes, target_objection
from tracker.rules.bans import hysteria_target
from tracker.rules.companions import summon_objections
from tracker.rules.decide import refusal_of
from tracker.rules.defence import BLOCK, DODGE, UNDEFENDED, counter_with, defence_objection, weapon_objection
from tracker.rules.grenades import grenade_objection
from tracker.rules.outcomes import is_mentally_immune
from tracker.rules.step import Objection
from tracker.rules.turns import coming_next, delay_objection, next_turn_among, still_to_come
from tracker.rules.upkeep import would_affect

__all__ = [
    "Option",
    "ability_objection",
    "ability_targets",
    "coming_next",
    "companions",
    "defence_choices",
    "defence_objection",
    "defenders_to_ask",
    "delay_targets",
    "enemies",
    "hostile_zones",
    "hysteria_target",
    "incoming_weapon",
    "is_sheltered",
    "legal_targets",
    "likeliest_ability_targets",
    "likeliest_crowd",
    "likeliest_delay",
    "likeliest_enemy",
    "likeliest_target",
    "most_strikes",
    "next_turn_among",
    "options",
    "rivals",
    "standing_among",
    "usable_weapons",
]

# The things that a combatant can be offered. "move" is a long move.
Option = Literal["attack", "throw", "move", "act", "reload", "ready", "summon", "recall", "use", "delay", "cast"]


def options(state: State, combatant: Combatant) -> dict[Option, Objection | None]:
    """Map each thing that a combatant could do to the rules' objection, or to None if some way of doing it is allowed.

    Left out is what has no object: a throw with no grenades on the sheet, a summons with no companion away.
    """
    result: dict[Option, Objection | None] = {}
    for option, objections in _objections_by_option(state, combatant).items():
        if None in objections:
            result[option] = None
        elif objections:
            result[option] = objections[0]
    return result


def _objections_by_option(state: State, actor: Combatant) -> dict[Option, list[Objection | None]]:
    """List, for each option, the first objection to each way of doing it: one for each weapon, grenade and so on."""
    forced = _forced_targets(state, actor)
    cannot_attack = _first(action_objections(state, actor, "attack", forced))
    absent_companions = companions(state, actor, away=True)
    present_companions = companions(state, actor, away=False)
    objections: dict[Option, list[Objection | None]] = {
        "attack": [
            cannot_attack or weapon_objection(state, actor, key) or _nobody_to_hit(state, actor, key, forced)
            for key in actor.sheet.arsenal
        ],
        "throw": [cannot_attack or grenade_objection(actor, key) for key in actor.sheet.grenades],
        "move": [_first(action_objections(state, actor, "move"))],
        "act": [_first(action_objections(state, actor, "direct"))],
        "reload": [],
        "ready": [_first(ready_objections(state, actor))],
        "summon": [_first(summon_objections(state, actor, companion)) for companion in absent_companions],
        "recall": [_first(summon_objections(state, actor, companion)) for companion in present_companions],
        "use": [_first(protocol_objections(state, actor, name)) for name in state.protocols(actor)],
        "cast": [ability_objection(state, actor, key) for key in state.abilities(actor)],
        "delay": [],
    }
    if any(actor.shots_fired.values()):
        objections["reload"].append(_first(action_objections(state, actor, "other")))
    if actor.id == state.active and likeliest_delay(state):
        objections["delay"].append(delay_objection(state))
    return objections


def _first(objections: Iterable[Objection]) -> Objection | None:
    return next(iter(objections), None)


def _forced_targets(state: State, combatant: Combatant) -> Who:
    """Return the target that hysteria forces on a combatant, or no targets."""
    source = hysteria_target(state, combatant)
    return () if source is None else (source.id,)


def _nobody_to_hit(state: State, attacker: Combatant, key: str, forced: Who) -> Objection | None:
    """Object if a weapon has no legal target. The objection is the one to the first who might have been."""
    weapon = state.scenario.weapon[key]
    candidates = [state[who] for who in forced] or state.roster
    if any(target_objection(state, attacker, other, weapon) is None for other in candidates):
        return None
    others = (other for other in candidates if other.in_play and other.id != attacker.id)
    return target_objection(state, attacker, next(others, attacker), weapon)


def ability_targets(state: State, user: Combatant, key: str) -> list[Combatant]:
    """List those on whom the user may use an ability, itself too, in the order of play."""
    candidates = [state[who] for who in _forced_targets(state, user)] or state.lineup()
    return [other for other in candidates if ability_target_objection(state, user, key, other) is None]


def ability_objection(state: State, user: Combatant, key: str) -> Objection | None:
    """Object if the user cannot use this ability on anyone now."""
    return _first(ability_objections(state, user, key, _forced_targets(state, user) or (user.id,)))


def _worst_first(combatant: Combatant) -> tuple[int, ...]:
    """Return a key that sorts combatants by their worst wound, then by the next worst, and so on."""
    return (*sorted(-wound.rank for wound in combatant.wounds), 1)


def likeliest_ability_targets(
    state: State, user: Combatant, key: str, for_friends: bool, selected: int | None = None
) -> list[Combatant]:
    """Guess an ability's targets: the friend who needs it most, or the nearest enemy that it can affect.

    An area ability also takes the rest of that side in the same zone.
    """
    ability = state.scenario.ability[key]
    if ability.range == "self":
        return [user]
    team = state.team(user)
    legal = {combatant.id for combatant in ability_targets(state, user, key)}
    present = [combatant for combatant in state.lineup() if combatant.in_play]
    side = [combatant for combatant in present if (state.team(combatant) == team) == for_friends]
    candidates = side or present or [user]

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
            target.id != selected or target is user,
            target.id not in legal,
            is_wasted(target),
            has_its_effect,
            -crowds[target.sheet.zone],
            wounds,
            target is user,
            target.sheet.zone != user.sheet.zone,
        )

    best = min(candidates, key=rank)
    if not ability.area:
        return [best]
    same_zone = [target for target in candidates if target.sheet.zone == best.sheet.zone]
    return [target for target in same_zone if target.id in legal and not is_wasted(target)] or [best]


def usable_weapons(state: State, combatant: Combatant) -> list[str]:
    """List the weapons that a combatant can use now, the default first."""
    return [key for key in combatant.sheet.arsenal if weapon_objection(state, combatant, key) is None]


def companions(state: State, owner: Combatant, away: bool) -> list[Combatant]:
    """List an owner's companions who are away, and could be summoned; or those present, who could be recalled."""
    return [other for other in state.roster if other.owner == owner.id and other.away == away and not other.removed]


def legal_targets(state: State, attacker: Combatant, weapon: Weapon) -> list[Combatant]:
    """List each who may be the one target of an attack, friends and the sheltered too, in the order of play."""
    source = hysteria_target(state, attacker)
    candidates = state.lineup() if source is None else [source]
    return [target for target in candidates if target_objection(state, attacker, target, weapon) is None]


def rivals(state: State, team: str) -> list[int]:
    """List everyone of another team, whatever has become of them, in the order they were listed."""
    return [combatant.id for combatant in state.roster if state.team(combatant) != team]


def standing_among(state: State, ids: Iterable[int]) -> list[Combatant]:
    roster = state.roster
    standing = []
    for who in ids:
        combatant = roster[who]
        # This is `Combatant.standing`, spelt out to save a call in the simulator's inner loop.
        if combatant.condition == "ready" and not combatant.away:
            standing.append(combatant)
    return standing


def enemies(state: State, combatant: Combatant) -> list[Combatant]:
    """List those of other teams who are standing."""
    return standing_among(state, rivals(state, state.team(combatant)))


def likeliest_target(
    state: State, attacker: Combatant, weapon: Weapon, selected: int | None = None, last: Collection[int] = ()
) -> Combatant | None:
    """Guess an attack's target.

    It is the source of the attacker's panic, the enemy whom the GM selected, its last target, or the nearest enemy that
    it can hit.
    """
    panic = attacker.panic
    team = state.team(attacker)
    source = panic.source.who if panic and panic.source else None
    return min(
        _others(state, attacker),
        key=lambda target: (
            target.id != source,
            state.team(target) == team,
            target.id != selected,
            not target.standing,
            target_objection(state, attacker, target, weapon) is not None,
            is_sheltered(target, weapon, flank=False),
            target.id not in last,
            target.sheet.zone != attacker.sheet.zone,
        ),
        default=None,
    )


def likeliest_enemy(state: State, combatant: Combatant) -> Combatant | None:
    """Guess whom a combatant would oppose where no weapon is involved. With no enemy left, it is a friend."""
    team = state.team(combatant)
    return min(
        _others(state, combatant),
        key=lambda other: (state.team(other) == team, not other.standing, other.in_cover),
        default=None,
    )


def _others(state: State, combatant: Combatant) -> list[Combatant]:
    return [other for other in state.lineup() if other.in_play and other.id != combatant.id]


def hostile_zones(state: State, combatant: Combatant) -> dict[str, list[Combatant]]:
    """Map each zone with none of a combatant's team in it to all who are there, in the order of play."""
    zones: dict[str, list[Combatant]] = {}
    for other in state.lineup():
        if other.in_play and other.sheet.zone:
            zones.setdefault(other.sheet.zone, []).append(other)
    team = state.team(combatant)
    return {zone: crowd for zone, crowd in zones.items() if team not in map(state.team, crowd)}


def likeliest_crowd(state: State, thrower: Combatant) -> list[Combatant]:
    """Guess a grenade's targets: the zone with most enemies out of cover and no friend, or else one enemy."""
    crowds = hostile_zones(state, thrower).values()
    fullest = max(crowds, key=lambda crowd: sum(other.standing and not other.in_cover for other in crowd), default=[])
    if fullest:
        return fullest
    enemy = likeliest_enemy(state, thrower)
    return [enemy] if enemy else []


def incoming_weapon(state: State, attack: Attack) -> Weapon:
    return state.scenario.weapon[attack.weapon or actor_of(state, attack).sheet.arsenal[0]]


def defence_choices(state: State, combatant: Combatant, incoming: Weapon) -> list[Defence]:
    """List the same four defences always, so that their numbers can be learnt. Some may be illegal."""
    return [DODGE, BLOCK, counter_with(state, combatant, incoming), UNDEFENDED]


def defenders_to_ask(state: State, attack: Attack) -> list[int]:
    """List the targets whose sheets say to ask and who have a choice to make. A refused attack has none."""
    asked = [who for who in attack.targets if state[who].sheet.defence_policy == "ask" and who not in attack.defences]
    if not asked or refusal_of(state, attack) is not None:
        return []
    weapon = incoming_weapon(state, attack)
    return [
        who for who in asked if not is_sheltered(state[who], weapon, attack.flank) and _can_defend(state, who, weapon)
    ]


def _can_defend(state: State, who: int, incoming: Weapon) -> bool:
    """Tell whether a target has any legal defence but to stay undefended."""
    active = (defence for defence in defence_choices(state, state[who], incoming) if defence != UNDEFENDED)
    return any(defence_objection(state, state[who], defence, incoming) is None for defence in active)


def delay_targets(state: State) -> list[Combatant]:
    """List those after whom the one whose turn it is may delay (2.6)."""
    if state.active is None:
        return []
    return list(still_to_come(state))


def likeliest_delay(state: State) -> Combatant | None:
    """Guess whom to delay after: the next to act who is not the active one's own companion."""
    return min(delay_targets(state), key=lambda combatant: combatant.owner == state.active, default=None)
