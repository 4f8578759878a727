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
from tracker.rules.companions import order_objections
from tracker.rules.decide import refusal_of
from tracker.rules.defence import BLOCK, DODGE, UNDEFENDED, counter_with, defence_objection, weapon_objection
from tracker.rules.grenades import grenade_objection
from tracker.rules.outcomes import is_untouched
from tracker.rules.step import Objection
from tracker.rules.turns import coming_next, delay_objection, next_turn_among, still_to_come
from tracker.rules.upkeep import would_touch

__all__ = [
    "Option",
    "ability_objection",
    "ability_targets",
    "choosers",
    "coming_next",
    "companions",
    "defence_choices",
    "defence_objection",
    "delay_targets",
    "enemies",
    "hostile_zones",
    "hysteria_target",
    "incoming_weapon",
    "is_sheltered",
    "legal_targets",
    "likeliest_crowd",
    "likeliest_delay",
    "likeliest_enemy",
    "likeliest_subjects",
    "likeliest_target",
    "most_strikes",
    "next_turn_among",
    "options",
    "rivals",
    "standing_among",
    "usable_weapons",
]

Option = Literal["attack", "throw", "move", "act", "reload", "ready", "summon", "recall", "use", "delay", "cast"]


def options(state: State, one: Combatant) -> dict[Option, Objection | None]:
    """What it has the means for, each with the rules' objection, or None where some way of doing it is allowed.

    Left out is what has no object: a throw with no grenades on the sheet, a summons with no companion away.
    "move" is a long move.
    """
    aimed_at = _forced_targets(state, one)
    attacking = _first(action_objections(state, one, "attack", aimed_at))
    ways: dict[Option, list[Objection | None]] = {
        "attack": [
            attacking or weapon_objection(state, one, key) or _nobody_to_hit(state, one, key, aimed_at)
            for key in one.sheet.arsenal
        ],
        "throw": [attacking or grenade_objection(one, key) for key in one.sheet.grenades],
        "move": [_first(action_objections(state, one, "move"))],
        "act": [_first(action_objections(state, one, "direct"))],
        "reload": [_first(action_objections(state, one, "other"))] if any(one.shots_fired.values()) else [],
        "ready": [_first(ready_objections(state, one))],
        "summon": [_first(order_objections(state, one, each)) for each in companions(state, one, away=True)],
        "recall": [_first(order_objections(state, one, each)) for each in companions(state, one, away=False)],
        "use": [_first(protocol_objections(state, one, name)) for name in state.protocols(one)],
        "cast": [ability_objection(state, one, key) for key in state.abilities(one)],
        "delay": [delay_objection(state)] if one.id == state.active and likeliest_delay(state) else [],
    }
    return {option: None if None in found else found[0] for option, found in ways.items() if found}


def _first(objections: Iterable[Objection]) -> Objection | None:
    return next(iter(objections), None)


def _forced_targets(state: State, one: Combatant) -> Who:
    source = hysteria_target(state, one)
    return () if source is None else (source.id,)


def _nobody_to_hit(state: State, one: Combatant, key: str, aimed_at: Who) -> Objection | None:
    weapon = state.scenario.weapon[key]
    among = [state[who] for who in aimed_at] or state.roster
    if any(target_objection(state, one, other, weapon) is None for other in among):
        return None
    others = [other for other in among if other.in_play and other.id != one.id]
    return target_objection(state, one, (others or [one])[0], weapon)


def ability_targets(state: State, one: Combatant, key: str) -> list[Combatant]:
    """Each on whom it may use the ability, itself too, in the order of play."""
    among = [state[who] for who in _forced_targets(state, one)] or state.lineup()
    return [other for other in among if ability_target_objection(state, one, key, other) is None]


def ability_objection(state: State, one: Combatant, key: str) -> Objection | None:
    """Why it cannot use this ability on anyone now."""
    return _first(ability_objections(state, one, key, _forced_targets(state, one) or (one.id,)))


def _worst_first(one: Combatant) -> tuple[int, ...]:
    """A sort key: by the worst wound, then by the next worst, and so on."""
    return (*sorted(-wound.rank for wound in one.wounds), 1)


def likeliest_subjects(
    state: State, user: Combatant, key: str, for_friends: bool, selected: int | None = None
) -> list[Combatant]:
    """The friend who needs an ability most, or the nearest enemy it can touch; with `area`, their fellows there too."""
    ability = state.scenario.ability[key]
    team = state.team(user)
    if ability.range == "self":
        return [user]
    legal = {one.id for one in ability_targets(state, user, key)}
    present = [one for one in state.lineup() if one.in_play]
    side = [one for one in present if (state.team(one) == team) == for_friends] or present or [user]

    def is_wasted(one: Combatant) -> bool:
        if not for_friends:
            return not one.standing or is_sheltered_from(one, ability) or is_untouched(state, one, ability)
        return not would_touch(one, ability)

    def counts(one: Combatant) -> bool:
        return not is_wasted(one) if ability.mends else one.standing

    crowds = Counter(one.sheet.zone for one in side if ability.area and one.id in legal and counts(one))
    best = min(
        side,
        key=lambda one: (
            one.id != selected or one is user,
            one.id not in legal,
            is_wasted(one),
            ability.effect is not None and one.effect(ability.effect.name) is not None,
            -crowds[one.sheet.zone],
            _worst_first(one) if for_friends else (),
            one is user,
            one.sheet.zone != user.sheet.zone,
        ),
    )
    fellows = [one for one in side if one.sheet.zone == best.sheet.zone and one.id in legal and not is_wasted(one)]
    return (fellows if ability.area else []) or [best]


def usable_weapons(state: State, one: Combatant) -> list[str]:
    """The default first."""
    return [key for key in one.sheet.arsenal if weapon_objection(state, one, key) is None]


def companions(state: State, owner: Combatant, away: bool) -> list[Combatant]:
    """Those it could summon, or else recall."""
    return [one for one in state.roster if one.owner == owner.id and one.away == away and not one.removed]


def legal_targets(state: State, attacker: Combatant, weapon: Weapon) -> list[Combatant]:
    """Each who may be the one target of its attack, friends and the sheltered too, in the order of play."""
    source = hysteria_target(state, attacker)
    among = state.lineup() if source is None else [source]
    return [one for one in among if target_objection(state, attacker, one, weapon) is None]


def rivals(state: State, team: str) -> list[int]:
    """Everyone of another team, whatever has become of them, in the order they were listed."""
    return [one.id for one in state.roster if state.team(one) != team]


def standing_among(state: State, ids: Iterable[int]) -> list[Combatant]:
    roster = state.roster
    return [one for who in ids if (one := roster[who]).condition == "ready" and not one.away]


def enemies(state: State, one: Combatant) -> list[Combatant]:
    return standing_among(state, rivals(state, state.team(one)))


def likeliest_target(
    state: State, attacker: Combatant, weapon: Weapon, selected: int | None = None, last: Collection[int] = ()
) -> Combatant | None:
    """The source of its panic, whom the GM selected, its last target, or the nearest enemy it can hit."""
    panic = attacker.panic
    team = state.team(attacker)
    source = panic.source.who if panic and panic.source else None
    return min(
        _others(state, attacker),
        key=lambda one: (
            one.id != source,
            state.team(one) == team,
            one.id != selected,
            not one.standing,
            target_objection(state, attacker, one, weapon) is not None,
            is_sheltered(one, weapon, flank=False),
            one.id not in last,
            one.sheet.zone != attacker.sheet.zone,
        ),
        default=None,
    )


def likeliest_enemy(state: State, one: Combatant) -> Combatant | None:
    """Whom it would oppose where no weapon is involved. With no enemy left, a friend."""
    team = state.team(one)
    return min(
        _others(state, one),
        key=lambda other: (state.team(other) == team, not other.standing, other.in_cover),
        default=None,
    )


def _others(state: State, one: Combatant) -> list[Combatant]:
    return [other for other in state.lineup() if other.in_play and other.id != one.id]


def hostile_zones(state: State, one: Combatant) -> dict[str, list[Combatant]]:
    """The zones with none of its team in them, each with all who are there, in the order of play."""
    zones: dict[str, list[Combatant]] = {}
    for other in state.lineup():
        if other.in_play and other.sheet.zone:
            zones.setdefault(other.sheet.zone, []).append(other)
    team = state.team(one)
    return {zone: crowd for zone, crowd in zones.items() if team not in map(state.team, crowd)}


def likeliest_crowd(state: State, thrower: Combatant) -> list[Combatant]:
    """The zone with most enemies out of cover and no friend, or else one enemy."""
    crowds = hostile_zones(state, thrower).values()
    fullest = max(crowds, key=lambda crowd: sum(one.standing and not one.in_cover for one in crowd), default=[])
    if not fullest and (enemy := likeliest_enemy(state, thrower)):
        return [enemy]
    return fullest


def incoming_weapon(state: State, attack: Attack) -> Weapon:
    return state.scenario.weapon[attack.weapon or actor_of(state, attack).sheet.arsenal[0]]


def defence_choices(state: State, one: Combatant, incoming: Weapon) -> list[Defence]:
    """Always the same four, so that their numbers can be learnt. `defence_objection` says which are barred."""
    return [DODGE, BLOCK, counter_with(state, one, incoming), UNDEFENDED]


def choosers(state: State, attack: Attack) -> list[int]:
    """The targets whose sheets say to ask and who have a choice to make. None, if the attack would be refused."""
    asked = [who for who in attack.targets if state[who].sheet.defence_policy == "ask" and who not in attack.defences]
    if not asked or refusal_of(state, attack) is not None:
        return []
    weapon = incoming_weapon(state, attack)
    return [
        who for who in asked if not is_sheltered(state[who], weapon, attack.flank) and _can_defend(state, who, weapon)
    ]


def _can_defend(state: State, who: int, incoming: Weapon) -> bool:
    active = (defence for defence in defence_choices(state, state[who], incoming) if defence != UNDEFENDED)
    return any(defence_objection(state, state[who], defence, incoming) is None for defence in active)


def delay_targets(state: State) -> list[Combatant]:
    """Those after whom the one whose turn it is may delay."""
    if state.active is None:
        return []
    return list(still_to_come(state))


def likeliest_delay(state: State) -> Combatant | None:
    """The first of them who is not its own companion."""
    return min(delay_targets(state), key=lambda one: one.owner == state.active, default=None)
