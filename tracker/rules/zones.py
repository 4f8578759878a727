"""Section 18: zones, the paths between them, and the conditions in their air."""

from collections.abc import Container
from operator import attrgetter

from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Fill, HideZone, Vent
from tracker.fight.facts.body import EffectEnded, EffectGained, EffectTicked
from tracker.fight.facts.encounter import AirCleared, AirFilled, AirThinned, ZoneHiddenSet
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect
from tracker.fight.spelling import plain, suggestion
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.effects import adopt_condition, limit_actions
from tracker.rules.step import Objection, Step, rule

# A move of this many metres or more costs an action (3.1).
LONG_MOVE = 5
_LINKS = attrgetter("next_to")


def zones_in(state: State) -> list[str]:
    """List the zones of the scenario's map, or with no map every label in use (18.1)."""
    in_use = (combatant.sheet.zone for combatant in state.everyone())
    return list(state.scenario.zone or dict.fromkeys([*filter(None, in_use), *state.air]))


def zone_named(state: State, name: str) -> str:
    """Return a zone's name as the fight spells it. With no map, any name is a zone (18.1)."""
    if name in state.scenario.zone:
        return name
    known = next((zone for zone in zones_in(state) if plain(zone) == plain(name)), None)
    if known is None and state.scenario.zone:
        hint = suggestion(name, state.scenario.zone)
        raise Malformed(Message("There is no zone “{name}”. {hint}", name=name, hint=hint), "unknown-name")
    return known or name


def shortest_path(scenario: Scenario, start: str | None, goal: str, avoided: Container[str] = ()) -> list[str] | None:
    """List the zones entered on the shortest path, the goal last, or return None if there is no path (18.2).

    With no links on the map, or from no zone, the goal is one step away.
    """
    if start is None or start == goal or not any(map(_LINKS, scenario.zone.values())):
        return [goal]
    paths: dict[str, list[str]] = {start: []}
    reached = [start]
    for here in reached:
        for there in scenario.zone[here].next_to:
            if there not in paths and (there == goal or there not in avoided):
                paths[there] = [*paths[here], there]
                reached.append(there)
    return paths.get(goal)


def path_of(state: State, mover: Combatant, goal: str) -> list[str] | None:
    """Return the path that a combatant takes. The players' own go through a hidden zone only if they must (18.6)."""
    start = mover.sheet.zone
    if state.scenario.has_hidden_zone and state.belongs_to_player(mover):
        open_path = shortest_path(state.scenario, start, goal, hidden_zones(state))
        if open_path is not None:
            return open_path
    return shortest_path(state.scenario, start, goal)


def _discovers_zones(state: State, combatant: Combatant) -> bool:
    """Say whether the players see through its eyes. One that is itself kept from them shows them nothing."""
    sheet = combatant.sheet
    return not (combatant.away or sheet.hidden or sheet.alias) and state.belongs_to_player(combatant)


def _zones_with_players(state: State) -> set[str | None]:
    return {combatant.sheet.zone for combatant in state.roster if _discovers_zones(state, combatant)}


def hidden_zones(state: State) -> frozenset[str]:
    """Return the zones that are off the players' map. One in which a player stands is not, even before the start."""
    if not state.scenario.has_hidden_zone:
        return frozenset()
    marked = frozenset(name for name, zone in state.scenario.zone.items() if zone.hidden)
    return marked - _zones_with_players(state)


def _reveal(step: Step, zones: Container[str | None]) -> None:
    for name, zone in step.state.scenario.zone.items():
        if zone.hidden and name in zones:
            step.record(ZoneHiddenSet(name, False))


def reveal_entered_zones(step: Step) -> None:
    """Put on the players' map each hidden zone in which one of their own stands (18.6)."""
    if step.state.scenario.has_hidden_zone and step.state.started:
        _reveal(step, _zones_with_players(step.state))


def reveal_path(step: Step, before: State, mover: Combatant, goal: str) -> None:
    """Put on the players' map each hidden zone that one of their own has just gone through (18.6)."""
    if before.scenario.has_hidden_zone and before.started and _discovers_zones(before, mover):
        _reveal(step, path_of(before, mover, goal) or ())


def reach_objection(state: State, actor: Combatant, target: Combatant) -> Objection | None:
    """Object if, on a map, the target is in another zone. One who has no zone is within reach of all (18.3)."""
    here = actor.sheet.zone
    there = target.sheet.zone
    if state.scenario.zone and here is not None and there is not None and here != there:
        return Objection("out-of-reach", target.id)
    return None


def _is_from_air(effect: Effect) -> bool:
    return effect.in_air or any(run.in_air for run in effect.runs)


def apply_zone_air(step: Step) -> None:
    """Give everyone the conditions of the zone it is in, and take away those of one that it has left (18.4)."""
    zones: Container[str | None] = step.state.air
    if step.state.has_boss_keys:
        zones = {*step.state.air, *(bearer.sheet.zone for bearer in step.state.roster if bearer.sheet.aura)}
    for combatant in step.state.roster:
        old_effects = combatant.effects
        may_change = combatant.sheet.zone in zones or (old_effects and any(map(_is_from_air, old_effects)))
        if not may_change:
            continue
        new_effects = step.state.effects_with_air(combatant)
        if new_effects == old_effects:
            continue
        by_name = {effect.name: effect for effect in new_effects}
        for effect in old_effects:
            if effect.name not in by_name:
                step.record(EffectEnded(combatant.id, effect.name))
        for name, effect in by_name.items():
            old = combatant.effect(name)
            if old is None:
                step.record(EffectGained(combatant.id, effect))
            elif old != effect:
                step.record(EffectTicked(combatant.id, effect))
        if step.state.started:
            limit_actions(step, combatant.id)


def fill_zone(step: Step, zone: str, name: str, rounds: int | None) -> None:
    """Put a condition in a zone's air. If it is there already, the later end holds. None is no end."""
    adopt_condition(step, name)
    left = step.state.air.get(zone, {}).get(name, 0)
    if rounds is None or left is None:
        step.record(AirFilled(zone, name, None))
    else:
        step.record(AirFilled(zone, name, max(rounds, left)))
    apply_zone_air(step)


def tick_air(step: Step, rounds: int) -> None:
    """Count rounds off the conditions in the air, as for a field (18.4)."""
    air = step.state.air
    for zone, conditions in air.items():
        for name, left in conditions.items():
            if left is None:
                continue
            if left > rounds:
                step.record(AirThinned(zone, name, left - rounds))
            else:
                step.record(AirCleared(zone, name))
    if step.state.air is not air:
        apply_zone_air(step)


@rule
def fill(step: Step, command: Fill) -> None:
    fill_zone(step, zone_named(step.state, command.zone), command.condition, command.rounds)


@rule
def vent(step: Step, command: Vent) -> None:
    """Clear one condition from a zone's air, or all of them."""
    zone = zone_named(step.state, command.zone)
    names = [name for name in step.state.air.get(zone, ()) if command.condition in (None, name)]
    if not names:
        raise CommandError("nothing-to-vent", Message("Nothing like that hangs in the air there: {zone}.", zone=zone))
    for name in names:
        step.record(AirCleared(zone, name))
    apply_zone_air(step)


@rule
def hide_zone(step: Step, command: HideZone) -> None:
    """Take a zone off the players' map, or put it there (18.6)."""
    state = step.state
    if not state.scenario.zone:
        message = Message("This fight has no map: its zones are only labels. Hide those who stand there instead.")
        raise CommandError("no-map", message)
    zone = zone_named(state, command.zone)
    if command.hidden and zone in _zones_with_players(state):
        message = Message("One of the players' own is there: {zone}. Move them out before you hide it.", zone=zone)
        raise CommandError("zone-in-sight", message)
    if state.scenario.zone[zone].hidden != command.hidden:
        step.record(ZoneHiddenSet(zone, command.hidden))
