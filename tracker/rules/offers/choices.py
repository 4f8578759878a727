"""Work out whom and where a deed may be aimed at."""

from collections.abc import Iterable

from tracker.fight.commands import Who
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import ability_target_objection
from tracker.rules.actions import action_objections, move_cost
from tracker.rules.attack import target_objection
from tracker.rules.bans import hysteria_target
from tracker.rules.carrying import taking_objection
from tracker.rules.companions import summon_objections
from tracker.rules.queries import companions
from tracker.rules.step import Objection, in_play_objection
from tracker.rules.turns import still_to_come
from tracker.rules.zones import reach_objection, zones_in


def is_cloud(state: State, deed: str, means: str) -> bool:
    return deed == "throw" and state.scenario.grenade[means].kind == "cloud"


def is_aimed_at_someone(state: State, deed: str, means: str) -> bool:
    return deed in ("attack", "cast", "throw", "summon", "recall", "give", "delay") and not is_cloud(state, deed, means)


def is_area(state: State, deed: str, means: str) -> bool:
    if deed == "attack":
        return state.scenario.weapon[means].area
    if deed == "cast":
        return state.scenario.ability[means].area
    return deed == "throw" and not is_cloud(state, deed, means)


def summons_cost(companion: Combatant) -> int:
    """Return the actions that it takes to summon or recall a companion (12.3)."""
    return 0 if companion.sheet.artifact else 1


def required_targets(state: State, actor: Combatant, deed: str, means: str) -> Who:
    """Return the target that hysteria forces on an attack of any kind, or no targets (9.2)."""
    if not actor.effects:
        return ()
    is_attack = deed in ("attack", "throw") or (deed == "cast" and state.scenario.ability[means].is_attack)
    source = hysteria_target(state, actor) if is_attack else None
    return () if source is None else (source.id,)


def _candidates(state: State, actor: Combatant, deed: str, means: str) -> list[Combatant]:
    """List those who might be a target, in the order of play."""
    required = required_targets(state, actor, deed, means)
    if required and not is_area(state, deed, means):
        return [state[who] for who in required]
    if deed in ("summon", "recall"):
        return companions(state, actor, away=deed == "summon")
    if deed == "cast" and state.scenario.ability[means].only_summons:
        return [actor]
    if deed == "delay":
        return list(still_to_come(state))
    if deed == "give":
        return [other for other in state.lineup() if other.id != actor.id and means not in other.sheet.artifacts]
    return state.lineup()


def objection_to(state: State, actor: Combatant, deed: str, means: str, target: Combatant) -> Objection | None:
    """Object if a deed cannot have this target."""
    match deed:
        case "attack":
            return target_objection(state, actor, target, state.scenario.weapon[means])
        case "cast":
            return ability_target_objection(state, actor, means, target)
        case "throw":
            return in_play_objection(target)
        case "give":
            return in_play_objection(target) or reach_objection(state, actor, target)
        case "summon" | "recall":
            return next(summon_objections(state, actor, target), None)
    return None


def legal_targets(state: State, actor: Combatant, deed: str, means: str) -> Who:
    if not is_aimed_at_someone(state, deed, means):
        return ()
    candidates = _candidates(state, actor, deed, means)
    legal = [other for other in candidates if objection_to(state, actor, deed, means, other) is None]
    team = state.team(actor)
    legal.sort(key=lambda other: (other.id == actor.id, state.team(other) == team, not other.standing))
    return tuple(other.id for other in legal)


def no_target_objection(state: State, actor: Combatant, deed: str, means: str) -> Objection | None:
    """Object if a deed has no legal target. The objection is the one to the first who might have been."""
    if not is_aimed_at_someone(state, deed, means):
        return None
    required = required_targets(state, actor, deed, means)
    candidates = [state[who] for who in required] or _candidates(state, actor, deed, means)
    if any(objection_to(state, actor, deed, means, other) is None for other in candidates):
        return None
    others = (other for other in candidates if other.in_play and other.id != actor.id)
    nobody = Objection("self-attack", actor.id)
    return objection_to(state, actor, deed, means, next(others, actor)) or nobody


def legal_zones(state: State, actor: Combatant, deed: str, means: str) -> dict[str, int]:
    if is_cloud(state, deed, means):
        required = [state[who].sheet.zone for who in required_targets(state, actor, deed, means)]
        return {zone: 1 for zone in required or zones_in(state) if zone}
    if deed != "move":
        return {}
    costs = {}
    for zone in zones_in(state):
        cost = move_cost(state, actor, None, zone)
        if zone != actor.sheet.zone and cost and not action_objections(state, actor, "move", (), cost):
            costs[zone] = cost
    return costs


def by_zone(state: State, ids: Iterable[int]) -> dict[str, Who]:
    """Group combatants by their zones, leaving out those who have none."""
    zones: dict[str, list[int]] = {}
    for who in ids:
        zone = state[who].sheet.zone
        if zone:
            zones.setdefault(zone, []).append(who)
    return {zone: tuple(crowd) for zone, crowd in zones.items()}


def passengers(state: State, mover: Combatant) -> Who:
    others = [other for other in state.lineup() if other.id != mover.id]
    near = [other for other in others if taking_objection(mover, other) is None]
    team = state.team(mover)
    near.sort(key=lambda other: (other.standing, not other.in_play, state.team(other) != team))
    return tuple(other.id for other in near)
