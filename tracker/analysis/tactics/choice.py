"""What the one whose turn it is does next: one brain for the table and the simulator.

It is a pure choice. The same state gives the same command, and the rules allow that command.
"""

from collections.abc import Collection, Sequence
from operator import attrgetter

from tracker.analysis.tactics.aiming import Aim, Scene, best_aim, scene_of
from tracker.analysis.tactics.options import may, tactics_cache
from tracker.fight import commands as c
from tracker.fight.kinds import UNARMED
from tracker.fight.state import Combatant, State
from tracker.rules.artifacts import protocol_objections
from tracker.rules.bans import deed_objection, hysteria_target
from tracker.rules.companions import order_objections
from tracker.rules.defence import defence_objection
from tracker.rules.space import zones_in

NEXT = c.Next()
_MOVE = c.Move()
_ID = attrgetter("id")
# What can be done from clean air is done, if it is worth this share of a blow struck in bad air.
_WARINESS = 0.25


def choose(state: State, prefer: Collection[int] = (), for_players: bool = False) -> c.Command:
    """`Next` when there is no more to do. Only `for_players`, as in a simulation, does it name a player's defence."""
    if state.active is None or (one := state.roster[state.active]).condition != "ready" or one.away:
        return NEXT
    sheet = one.sheet
    command = None
    if sheet.artifacts and not one.panic:
        command = _mending(state, one)
    if command is None and (one.actions or one.auxiliary or sheet.abilities or sheet.artifacts):
        command = _deed(scene_of(state, one, tactics_cache(state)), prefer, for_players)
    if command is None and sheet.tactics != "all-out" and not one.in_cover and _is_composed(state, one):
        return c.Cover((one.id,), True)
    return command or NEXT


def _is_composed(state: State, one: Combatant) -> bool:
    return not one.effects or not (deed_objection(state, one, "other") or deed_objection(state, one, "move"))


def _is_badly_hurt(one: Combatant) -> bool:
    return any(wound.severity in ("medium", "severe") for wound in one.wounds)


def _mending(state: State, one: Combatant) -> c.Command | None:
    for key, (_artifact, protocol) in state.protocols(one).items() if _is_badly_hurt(one) else ():
        if protocol.heals_every and not any(protocol_objections(state, one, key)):
            return c.Use(one.id, key)
    return None


def _deed(scene: Scene, prefer: Collection[int], for_players: bool) -> c.Command | None:
    state = scene.state
    one = scene.one
    source = hysteria_target(state, one) if one.effects else None
    if one.effects and one.has("fleeing"):
        return _flight(scene)
    for companion in scene.companions_away:
        if not any(order_objections(state, one, companion)):
            return c.Summon(companion.id)
    if source is not None:
        scene.turn_on(source)
    elif one.sheet.tactics == "cover" and not one.panic and _is_badly_hurt(one):
        scene.enemies = []
    aim = None
    if one.sheet.abilities or one.sheet.artifacts:
        aim = best_aim(scene, prefer, is_free=True)
    if aim is None:
        aim = best_aim(scene, prefer)
        if state.air and (escape := _escape(scene, aim := _warily(scene, aim, prefer))):
            return escape
    if aim is None:
        return _tidying(state, one)
    return _carrying_out(scene, aim, for_players)


def _carrying_out(scene: Scene, aim: Aim, for_players: bool) -> c.Command | None:
    offer = aim.offer
    way = aim.offer.way
    targets = aim.targets
    if way.is_empty:
        return c.Reload(way.key)
    if offer.closes_in:
        return _approach(scene, targets[0])
    if offer.goes_round:
        return _MOVE
    ids = (targets[0].id,) if len(targets) == 1 else tuple(map(_ID, targets))
    if way.kind == "ability":
        return c.Cast(way.key, () if ids == (scene.one.id,) else ids)
    if way.kind == "grenade":
        return c.Throw(way.key, ids)
    defences = {}
    for target in targets:
        is_ours = for_players or not (target.sheet.defence == "ask" or scene.state.belongs_to_player(target))
        if is_ours and target.actions and (defence := _defence(scene, aim, target)):
            defences[target.id] = defence
    return c.Attack(ids, way.key, way.strikes, None, None, offer.flank, defences)


def _defence(scene: Scene, aim: Aim, target: Combatant) -> c.Defence | None:
    """None leaves it to the sheet's own `defence`."""
    state = scene.state
    lore = scene.lore
    key = aim.offer.way.key
    for defence in lore.defences[aim.user, lore.appraiser.figure(target), key]:
        if defence_objection(state, target, defence, state.scenario.weapon[key]) is None:
            return defence
    return None


def _along(one: Combatant, way: Sequence[str]) -> Sequence[str]:
    """As much of a way as it has actions for."""
    return way[: one.actions + one.auxiliary]


def _is_too_late(scene: Scene, moves: int) -> bool:
    """In a turn that has begun, to go so far into bad air, strike and come out again."""
    one = scene.one
    return (scene.state.acted or one.fired) and one.actions + one.auxiliary < moves + 2


def _warily(scene: Scene, aim: Aim | None, prefer: Collection[int]) -> Aim | None:
    """It goes into worse air only for a far better blow, and never with bare hands while it has another way."""
    if aim is None or not aim.offer.closes_in or not scene.is_worse_air(there := aim.targets[0].sheet.zone):
        return aim
    safe = best_aim(scene.in_clean_air(), prefer)
    if scene.lore.distances[scene.one.sheet.zone][there] == 1 and _is_too_late(scene, 1):
        return safe
    is_enough = safe and (aim.offer.way.key == UNARMED or safe.offer.worth >= _WARINESS * aim.offer.worth)
    return safe if is_enough else aim


def _approach(scene: Scene, target: Combatant) -> c.Command | None:
    """It would rather wait than end a turn in bad air, unless a whole turn would take it no further."""
    state = scene.state
    one = scene.one
    whole = scene.lore.ways[one.sheet.zone, target.sheet.zone or ""] or ()
    way = _along(one, whole)
    if state.air and _is_too_late(scene, len(way)):
        while way and scene.is_worse_air(way[-1]):
            way = way[:-1]
    return c.Move(zone=way[-1]) if way else _tidying(state, one)


def _ways_out(scene: Scene) -> list[list[str]]:
    """To every other zone, the shortest first, and of those the ones with fewest enemies at their end."""
    here = scene.one.sheet.zone
    ways = filter(None, (scene.lore.ways[here, zone] for zone in zones_in(scene.state) if zone != here))
    return sorted(ways, key=lambda way: (len(way), scene.enemies_in(way[-1])))


def _escape(scene: Scene, aim: Aim | None) -> c.Command | None:
    """Out of bad air: at once, or with its last action if it is fighting hand to hand there and has struck."""
    state = scene.state
    one = scene.one
    here = scene.lore.air_burden(state, one, one.sheet.zone)
    if not here or not may(state, one, "move"):
        return None
    is_last = (one.fired or state.used) and one.actions + one.auxiliary == 1
    if aim is not None and scene.lore.is_melee(aim.offer.way) and (aim.offer.closes_in or not is_last):
        return None
    way = next((way for way in _ways_out(scene) if scene.lore.air_burden(state, one, way[-1]) < here), None)
    if way is None:
        return None
    return c.Move(zone=_along(one, way)[-1])


def _flight(scene: Scene) -> c.Command | None:
    """On a map, to the next zone if fewer enemies are there."""
    state = scene.state
    one = scene.one
    if not may(state, one, "move"):
        return None
    for way in _ways_out(scene) if state.scenario.zone else ():
        is_safer = scene.enemies_in(way[0]) < scene.enemies_in(one.sheet.zone)
        if is_safer and not scene.lore.air_burden(state, one, way[0]):
            return c.Move(zone=way[0])
    return _MOVE


def _tidying(state: State, one: Combatant) -> c.Command | None:
    """An action with nothing to do goes on a reload."""
    if not one.shots_fired:
        return None
    fired = [key for key, shots in one.shots_fired.items() if shots and key in one.sheet.weapons]
    if fired and may(state, one, "other"):
        return c.Reload(min(fired))
    return None
