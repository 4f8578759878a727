"""Choose the next command of the combatant whose turn it is, both at the table and in the simulator.

It does the first of these that applies: start a healing protocol, flee in panic, summon a companion, run for a goal
or from enemies, use a free ability, leave bad air, attack or help, reload, take cover, end the turn.

The choice is pure. The same state gives the same command, and the rules allow that command.
"""

import math
from collections.abc import Collection, Sequence
from operator import attrgetter

from tracker.analysis.tactics.aiming import Aim, TacticalView, best_aim, view_of
from tracker.analysis.tactics.bosses import step_out_of_aura, summons_worth_more
from tracker.analysis.tactics.caches import tactics_cache
from tracker.analysis.tactics.goals import favoured_enemies, goal_route
from tracker.analysis.tactics.options import may
from tracker.analysis.tactics.parting import staying_if_wiser
from tracker.fight import commands as c
from tracker.fight.kinds import UNARMED
from tracker.fight.state import Combatant, State
from tracker.rules.bans import hysteria_target
from tracker.rules.defence import defence_objection
from tracker.rules.offers.listing import offer_of
from tracker.rules.zones import zones_in

NEXT = c.Next()
# A move inside the zone, such as round a target's cover.
_MOVE = c.Move()
# The tactics of those who go nowhere and spare nobody, unless a goal says so.
_ONLY_FIGHT = ("all-out", "careful")
_ID = attrgetter("id")
# An attack from clean air is preferred if it is worth this share of one made in bad air.
_CLEAN_AIR_SHARE = 0.25


def choose(state: State, prefer: Collection[int] = (), for_players: bool = False) -> c.Command:
    """Return the next command, which is `Next` when there is no more to do.

    `prefer` holds the enemies to attack first. Only with `for_players`, as in a simulation, does an attack name a
    player's defence.
    """
    if state.active is None:
        return NEXT
    actor = state.roster[state.active]
    if actor.condition != "ready" or actor.away:
        return NEXT
    sheet = actor.sheet
    command = None
    if sheet.artifacts and not actor.panic:
        command = _start_healing(state, actor)
    if command is None and (actor.actions or actor.auxiliary or sheet.abilities or sheet.artifacts):
        view = view_of(state, actor, tactics_cache(state))
        command = _choose_action(view, prefer, for_players)
    if command is None and sheet.tactics != "all-out" and not actor.in_cover and _may_take_cover(state, actor):
        return c.Cover((actor.id,), True)
    return command or NEXT


def _may_take_cover(state: State, actor: Combatant) -> bool:
    # Only an effect can bar one who stands in its own turn, and this saves the simulator a call.
    return not actor.effects or may(state, actor, "cover")


def _has_serious_wound(actor: Combatant) -> bool:
    return any(wound.severity in ("medium", "severe") for wound in actor.wounds)


def _start_healing(state: State, actor: Combatant) -> c.Command | None:
    """Use an artifact's healing protocol, if the actor is badly hurt and has one."""
    if not _has_serious_wound(actor):
        return None
    for key, (_artifact, protocol) in state.protocols(actor).items():
        if protocol.heals_every and may(state, actor, "use", key):
            return c.Use(actor.id, key)
    return None


def _choose_action(view: TacticalView, prefer: Collection[int], for_players: bool) -> c.Command | None:
    state = view.state
    actor = view.actor
    forced_target = None
    if actor.effects:
        if actor.has("fleeing"):
            return _flee(view)
        forced_target = hysteria_target(state, actor)
    for companion in view.companions_away:
        if companion.id in offer_of(state, actor, "summon").targets:
            return c.Summon(companion.id)
    keeps_zone = False
    if forced_target is not None:
        view.force_target(forced_target)
    elif state.scenario.event or actor.sheet.tactics not in _ONLY_FIGHT:
        route = _route_to_run(view)
        reachable = _reachable_part(view, route) if route else []
        if reachable and may(state, actor, "move"):
            return c.Move(zone=reachable[-1])
        keeps_zone = route is not None or actor.sheet.tactics == "hold"
        if keeps_zone:
            view.stay_in_zone()
        _choose_enemies(view)

    aim = None
    has_abilities = actor.sheet.abilities or actor.sheet.artifacts
    if has_abilities and _has_free_ability(state, actor):
        aim = best_aim(view, prefer, is_free=True)
    if aim is None:
        if actor.actions or actor.auxiliary:
            aim = best_aim(view, prefer)
        if aim is not None and aim.rated.closes_in:
            aim = staying_if_wiser(view, aim, prefer)
        if state.air and not keeps_zone:
            aim = _prefer_clean_air(view, aim, prefer)
            escape = _leave_bad_air(view, aim)
            if escape:
                return escape
    if state.has_boss_keys or has_abilities:
        command = summons_worth_more(view, aim) or step_out_of_aura(view, aim)
        if command:
            return command
    if aim is None:
        return _reload_if_idle(state, actor)
    return _command_for(view, aim, for_players)


def _has_free_ability(state: State, actor: Combatant) -> bool:
    """Tell whether the actor has an ability that costs no action, is no reaction, and is not cooling down."""
    for key in state.abilities(actor):
        ability = state.scenario.ability[key]
        if not (ability.actions or ability.when or actor.cooldowns.get(key)):
            return True
    return False


def _route_to_run(view: TacticalView) -> list[str] | None:
    """List the zones on the way to a goal or away from enemies. None is for one who has no place to be."""
    route = None
    if view.state.scenario.event:
        route = goal_route(view)
    if route is None and view.actor.sheet.tactics == "flee":
        return _route_from_enemies(view)
    return route


def _choose_enemies(view: TacticalView) -> None:
    """Narrow the view to those whom the actor would attack, and mark those who matter to a goal."""
    actor = view.actor
    tactics = actor.sheet.tactics
    if tactics == "flee":
        # It fights only when cornered.
        here = actor.sheet.zone
        view.enemies = [enemy for enemy in view.enemies if here and enemy.sheet.zone == here]
    elif tactics == "cover" and not actor.panic and _has_serious_wound(actor):
        # It stops attacking, but may still help.
        view.enemies = []
    if view.state.scenario.event and view.state.scenario.goal:
        view.favoured = favoured_enemies(view)


def _command_for(view: TacticalView, aim: Aim, for_players: bool) -> c.Command | None:
    """Return the next step towards an aim: a reload, a move, or the attack itself."""
    rated = aim.rated
    option = rated.option
    targets = aim.targets
    if option.needs_reload:
        return c.Reload(option.key)
    if rated.closes_in:
        return _approach(view, targets[0])
    if rated.goes_round:
        return _MOVE
    # One target is by far the most common case, and this is quicker for it.
    ids = (targets[0].id,) if len(targets) == 1 else tuple(map(_ID, targets))
    if option.kind == "ability":
        if ids == (view.actor.id,):
            return c.Cast(option.key, ())
        return c.Cast(option.key, ids)
    if option.kind == "grenade":
        return c.Throw(option.key, ids)
    defences = {}
    for target in targets:
        tactics_defend = for_players or not (target.sheet.defence == "ask" or view.state.belongs_to_player(target))
        if tactics_defend and target.actions:
            defence = _choose_defence(view, aim, target)
            if defence:
                defences[target.id] = defence
    return c.Attack(ids, option.key, option.strikes, None, option.spot, rated.flank, defences)


def _choose_defence(view: TacticalView, aim: Aim, target: Combatant) -> c.Defence | None:
    """Pick the target's defence. None leaves it to the sheet's own `defence`."""
    state = view.state
    cache = view.cache
    weapon_key = aim.rated.option.key
    for defence in cache.defences[aim.user, cache.appraiser.combatant_key(target), weapon_key]:
        if defence_objection(state, target, defence, state.scenario.weapon[weapon_key]) is None:
            return defence
    return None


def _reachable_part(view: TacticalView, route: Sequence[str]) -> list[str]:
    """List the zones of a route that the actor has the actions to reach. A player may have a longer way to some."""
    actions = view.actor.actions + view.actor.auxiliary
    return [zone for zone in route[:actions] if len(view.route_to(zone)) <= actions]


def _is_too_late(view: TacticalView, moves: int) -> bool:
    """Tell whether the turn has begun, and too little of it is left to go into bad air, strike and come out."""
    actor = view.actor
    has_begun = view.state.acted or actor.fired
    return has_begun and actor.actions + actor.auxiliary < moves + 2


def _prefer_clean_air(view: TacticalView, aim: Aim | None, prefer: Collection[int]) -> Aim | None:
    """Swap an aim that leads into worse air for one that does not.

    The actor goes in only for a far better attack, and never with bare hands while it has another option.
    """
    if aim is None or not aim.rated.closes_in:
        return aim
    target_zone = aim.targets[0].sheet.zone
    if not view.is_worse_air(target_zone):
        return aim
    safe_aim = best_aim(view.avoiding_worse_air(), prefer)
    if view.cache.distances[view.actor.sheet.zone][target_zone] == 1 and _is_too_late(view, 1):
        return safe_aim
    if safe_aim is None:
        return aim
    if aim.rated.option.key == UNARMED or safe_aim.rated.worth >= _CLEAN_AIR_SHARE * aim.rated.worth:
        return safe_aim
    return aim


def _approach(view: TacticalView, target: Combatant) -> c.Command | None:
    """Move towards the target. Stop short of bad air, unless a whole turn would take the actor no further."""
    state = view.state
    actor = view.actor
    route = _reachable_part(view, view.route_to(target.sheet.zone or ""))
    if state.air and _is_too_late(view, len(route)):
        while route and view.is_worse_air(route[-1]):
            route = route[:-1]
    if not route:
        return _reload_if_idle(state, actor)
    return c.Move(zone=route[-1])


def _routes_out(view: TacticalView) -> list[list[str]]:
    """List the routes to other zones: the shortest first, and of those the ones with fewest enemies at their end."""
    here = view.actor.sheet.zone
    routes = (view.route_to(zone) for zone in zones_in(view.state) if zone != here)
    return sorted(filter(None, routes), key=lambda route: (len(route), view.count_enemies_in(route[-1])))


def _leave_bad_air(view: TacticalView, aim: Aim | None) -> c.Command | None:
    """Move to better air: at once or, in a melee, with the last action after having struck."""
    state = view.state
    actor = view.actor
    burden_here = view.cache.air_burden(state, actor, actor.sheet.zone)
    if not burden_here or not may(state, actor, "move"):
        return None
    has_struck = actor.fired or state.used
    is_time_to_leave = has_struck and actor.actions + actor.auxiliary == 1
    if aim is not None and view.cache.is_melee(aim.rated.option) and (aim.rated.closes_in or not is_time_to_leave):
        return None
    for route in _routes_out(view):
        if view.cache.air_burden(state, actor, route[-1]) < burden_here:
            return c.Move(zone=_reachable_part(view, route)[-1])
    return None


def _route_from_enemies(view: TacticalView) -> list[str]:
    """Find the way to the zone that is farthest from any enemy, past none of them. It is empty if here is as good."""
    state = view.state
    enemy_zones = {enemy.sheet.zone for enemy in view.enemies} - {None}

    def safety(zone: str | None) -> float:
        distances = (view.cache.distances[enemy_zone][zone] for enemy_zone in enemy_zones)
        return min((distance for distance in distances if distance is not None), default=math.inf)

    best: list[str] = []
    best_safety = safety(view.actor.sheet.zone)
    for route in _routes_out(view):
        is_clear = enemy_zones.isdisjoint(route) and not view.cache.air_burden(state, view.actor, route[-1])
        if is_clear and safety(route[-1]) > best_safety:
            best = route
            best_safety = safety(route[-1])
    return best


def _flee(view: TacticalView) -> c.Command | None:
    """Run: on a map, to a next zone that has fewer enemies and clean air, or else inside the zone."""
    state = view.state
    actor = view.actor
    if not may(state, actor, "move"):
        return None
    if not state.scenario.zone:
        return _MOVE
    for route in _routes_out(view):
        next_zone = route[0]
        is_safer = view.count_enemies_in(next_zone) < view.count_enemies_in(actor.sheet.zone)
        if is_safer and not view.cache.air_burden(state, actor, next_zone):
            return c.Move(zone=next_zone)
    return _MOVE


def _reload_if_idle(state: State, actor: Combatant) -> c.Command | None:
    """Spend an action that has no better use on a reload."""
    if not actor.shots_fired:
        return None
    fired = [key for key, shots in actor.shots_fired.items() if shots and key in actor.sheet.weapons]
    if fired and may(state, actor, "reload", min(fired)):
        return c.Reload(min(fired))
    return None
