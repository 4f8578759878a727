"""Section 18: zones, the ways between them, and what hangs in their air."""

from operator import attrgetter

from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Fill, Vent
from tracker.fight.facts.body import EffectEnded, EffectGained, EffectTicked
from tracker.fight.facts.encounter import AirCleared, AirFilled, AirThinned
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect
from tracker.fight.spelling import plain, suggestion
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.effects import adopt_condition, limit_actions
from tracker.rules.step import Objection, Step, rule

LONG_MOVE = 5
_LINKS = attrgetter("next_to")


def zones_in(state: State) -> list[str]:
    """The scenario's map, or else every label in use."""
    in_use = (one.sheet.zone for one in state.everyone())
    return list(state.scenario.zone or dict.fromkeys([*filter(None, in_use), *state.air]))


def zone_named(state: State, name: str) -> str:
    """As the fight spells it. With no map, any name is a zone."""
    if name in state.scenario.zone:
        return name
    known = next((zone for zone in zones_in(state) if plain(zone) == plain(name)), None)
    if known is None and state.scenario.zone:
        hint = suggestion(name, state.scenario.zone)
        raise Malformed(Message("There is no zone “{name}”. {hint}", name=name, hint=hint), "unknown-name")
    return known or name


def way_between(scenario: Scenario, start: str | None, goal: str) -> list[str] | None:
    """The zones entered on the shortest way, the goal last. With no links, or from nowhere, it is one step."""
    if start is None or start == goal or not any(map(_LINKS, scenario.zone.values())):
        return [goal]
    ways: dict[str, list[str]] = {start: []}
    reached = [start]
    for here in reached:
        for there in scenario.zone[here].next_to:
            if there not in ways:
                ways[there] = [*ways[here], there]
                reached.append(there)
    return ways.get(goal)


def reach_objection(state: State, one: Combatant, target: Combatant) -> Objection | None:
    """Melee needs the same zone. One who has none is within reach of all."""
    here = one.sheet.zone
    there = target.sheet.zone
    is_apart = state.scenario.zone and here is not None and there is not None and here != there
    if not is_apart:
        return None
    return Objection("out-of-reach", target.id)


def _is_from_air(effect: Effect) -> bool:
    return effect.in_air or any(run.in_air for run in effect.runs)


def breathe(step: Step) -> None:
    """Give everyone the conditions of the zone it is in, and take away those of one that it has left."""
    for one in step.state.roster:
        if not (one.sheet.zone in step.state.air or (one.effects and any(map(_is_from_air, one.effects)))):
            continue
        breathed = step.state.effects_with_air(one)
        if breathed == one.effects:
            continue
        effects = {effect.name: effect for effect in breathed}
        for name in (effect.name for effect in one.effects if effect.name not in effects):
            step.record(EffectEnded(one.id, name))
        for name, effect in effects.items():
            old = one.effect(name)
            if old != effect:
                step.record((EffectGained if old is None else EffectTicked)(one.id, effect))
        if step.state.started:
            limit_actions(step, one.id)


def fill_zone(step: Step, zone: str, name: str, rounds: int | None) -> None:
    """What hangs there already keeps its later end."""
    adopt_condition(step, name)
    left = step.state.air.get(zone, {}).get(name, 0)
    step.record(AirFilled(zone, name, None if rounds is None or left is None else max(rounds, left)))
    breathe(step)


def tick_air(step: Step, rounds: int) -> None:
    """Rounds count as a field's do."""
    air = step.state.air
    for zone, name, left in ((zone, *each) for zone, hanging in air.items() for each in hanging.items()):
        if left is not None:
            step.record(AirThinned(zone, name, left - rounds) if left > rounds else AirCleared(zone, name))
    if step.state.air is not air:
        breathe(step)


@rule
def fill(step: Step, command: Fill) -> None:
    fill_zone(step, zone_named(step.state, command.zone), command.condition, command.rounds)


@rule
def vent(step: Step, command: Vent) -> None:
    zone = zone_named(step.state, command.zone)
    names = [name for name in step.state.air.get(zone, ()) if command.condition in (None, name)]
    if not names:
        raise CommandError("nothing-to-vent", Message("Nothing like that hangs in the air there: {zone}.", zone=zone))
    for name in names:
        step.record(AirCleared(zone, name))
    breathe(step)
