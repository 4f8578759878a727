"""Read the keys that name a side: `allies`, and a goal's `side`."""

from msgspec.structs import replace

from tracker.fight import commands as c
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import plain, suggestion
from tracker.fight.state import opening_state
from tracker.messages import Message
from tracker.storage.scenario.raw_tables import RawTable, RawTables


def sides_in(scenario: Scenario) -> list[str]:
    """List the sides that anyone is on, or that a phase or an event puts someone on. The players' side comes first."""
    state = opening_state(scenario)
    players_first = sorted(state.roster, key=lambda combatant: not combatant.sheet.player)
    sides: list[str | None] = [state.side_of(combatant) for combatant in players_first]
    sides += [phase.side for sheet in scenario.combatant for phase in sheet.phase]
    for event in scenario.event:
        for line in event.do:
            command = c.innermost(line.command)
            if isinstance(command, c.Add):
                sides.append(command.sheet.side or "others")
            elif isinstance(command, c.Edit):
                sides.append(command.changes.get("side"))
    return list(dict.fromkeys(filter(None, sides)))


def _side_named(tables: RawTables, table: RawTable, key: str, name: str, sides: list[str]) -> str:
    """Return a side as the scenario spells it, and report one that nobody is on."""
    for side in sides:
        if plain(side) == plain(name):
            return side
    message = Message("Nobody is on the side “{name}”. {hint}", name=name, hint=suggestion(name, sides))
    tables.add_reference_fault(table, key, message)
    return name


def with_sides(tables: RawTables, scenario: Scenario) -> Scenario:
    """Give the scenario its allies, and each goal its side. Faults are added to the raw tables."""
    if tables.allies is None and not scenario.goal:
        return scenario
    sides = sides_in(scenario)
    events = list(scenario.event)
    for place, (table, event) in enumerate(zip(tables.events, events, strict=False)):
        if table.is_goal:
            name = table.values.get("side") or next(iter(sides), "players")
            events[place] = replace(event, side=_side_named(tables, table, "side", name, sides))
    allies = []
    if tables.allies is not None:
        allies = [_side_named(tables, tables.allies, "allies", name, sides) for name in tables.allies.values["allies"]]
        if len(set(allies)) < 2:
            tables.add_fault(tables.allies, "allies", Message("A team needs two sides or more. Name another."))
    # A team that has the players in it goes by their side.
    allies.sort(key=lambda side: side not in sides[:1])
    return replace(scenario, event=tuple(events), allies=tuple(dict.fromkeys(allies)))
