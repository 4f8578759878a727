"""Put a scenario together from its raw tables: the definitions, then the sheets, then the events."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tracker.errors import BadFile, Fault
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import plain
from tracker.messages import Message
from tracker.storage.scenario.build_definitions import DefinitionBuilder
from tracker.storage.scenario.build_sheets import RosterBuilder, SheetBuilder
from tracker.storage.scenario.library_subset import not_redefined, reachable_effects, with_library_subset
from tracker.storage.scenario.raw_tables import LateNames, RawTable, RawTables
from tracker.storage.scenario.sides import with_sides

# The keys of a sheet that say where and how it begins one encounter.
PLACEMENT_KEYS = ("zone", "away", "arrives", "cover", "surprised", "initiative")


class Assembly(NamedTuple):
    scenario: Scenario
    # The table of each combatant, by its name.
    origins: dict[str, RawTable]
    # Only those about its events and its overrides. `warnings_for` finds the rest.
    warnings: list[Fault]


def assemble(tables: RawTables, library: Scenario, title: str, notes: str | None) -> Assembly:
    """Raises BadFile with every fault found on the way."""
    attempt = _with_own_faults(tables)
    assembly, late_names = _assemble_once(attempt, library, title, notes, LateNames())
    if late_names != LateNames():
        # The first pass did not know these names, so its result and its faults are dropped.
        attempt = _with_own_faults(tables)
        assembly, _same_names = _assemble_once(attempt, library, title, notes, late_names)
    if attempt.faults:
        raise BadFile(_by_file_and_line(attempt.faults))
    return assembly


def _with_own_faults(tables: RawTables) -> RawTables:
    return dataclasses.replace(tables, faults=list(tables.faults))


def _by_file_and_line(faults: list[Fault]) -> list[Fault]:
    files = list(dict.fromkeys(fault.file for fault in faults))
    return sorted(dict.fromkeys(faults), key=lambda fault: (files.index(fault.file), fault.line or 0))


def _assemble_once(
    tables: RawTables, library: Scenario, title: str, notes: str | None, late_names: LateNames
) -> tuple[Assembly, LateNames]:
    """Return the assembly, and the late names that this pass found."""
    definitions = DefinitionBuilder(tables, library, late_names)
    scenario = definitions.build(title, notes)
    sheets = SheetBuilder(tables, library, definitions, scenario)
    templates = {key: sheets.build(table).sheet for key, table in tables.definitions["template"].items()}
    roster = RosterBuilder(tables, sheets)
    scenario = replace(scenario, template=templates, combatant=tuple(roster.build()))
    if not library.template:
        # It is the library itself that is being assembled.
        return Assembly(scenario, roster.origins, []), late_names

    effects = {*definitions.effects_in(scenario), *sheets.effects_seen}
    scenario = with_library_subset(scenario, library)
    warnings = [*_side_changes(roster, sheets), *_overrides_of_nobody(roster, tables)]
    labels: set[str] = set()
    items: set[str] = set()
    if tables.events and not tables.is_partial:
        # The grammar and the rules are slow to import.
        from tracker.storage.scenario.events import read_events

        result = read_events(tables, scenario, definitions.linker)
        scenario = replace(scenario, event=result.events)
        warnings += result.warnings
        labels = result.labels
        items = result.items
        effects |= result.zone_conditions
    scenario = with_sides(tables, scenario)
    library_conditions = not_redefined(library.condition, tables.definitions["condition"])
    conditions = library_conditions.keys() & reachable_effects(effects, library_conditions)
    found_names = LateNames(frozenset(conditions), frozenset(labels), frozenset(items))
    return Assembly(scenario, roster.origins, warnings), found_names


def _side_changes(roster: RosterBuilder, sheets: SheetBuilder) -> Iterator[Fault]:
    """Warn of an override that changes a side: it may be an enemy that happens to share a name with a player."""
    for table, original in roster.overrides.items():
        sheet = sheets.build(original).sheet
        if "side" in table.values and sheet.side and plain(sheet.side) != plain(table.values["side"]):
            message = Message("This moves {name} of {file} to another side. If it is someone else, rename this one.")
            yield table.fault("side", message.filled(name=sheet.name, file=Path(original.document.file).name))


def _overrides_of_nobody(roster: RosterBuilder, tables: RawTables) -> Iterator[Fault]:
    """Warn of a table that only places an included character, who has since been renamed or removed."""
    for table in tables.combatants:
        keys = table.values.keys() - {"name"}
        only_places = keys and keys <= set(PLACEMENT_KEYS)
        if tables.includes[table.document.file] and only_places and table not in roster.overrides:
            message = Message("No included file has “{name}”, so this is a blank sheet. Rename or remove it.")
            yield table.fault("name", message.filled(name=table.values.get("name", "")))
