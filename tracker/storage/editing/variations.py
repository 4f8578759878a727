"""Build versions of a scenario with one or two of its numbers changed, and write a chosen version to its files."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tracker.errors import BadFile, TrackerError
from tracker.fight.scenario import Scenario
from tracker.fight.schema.linking import MERGED_KEYS
from tracker.fight.schema.readers import Invalid, KeyPath
from tracker.fight.spelling import plain
from tracker.fight.state import State, opening_state
from tracker.messages import Message
from tracker.rules.summons import summoned_template
from tracker.storage.editing.file_words import library_table
from tracker.storage.editing.parameters import Parameter, definitions_in_use, member_of
from tracker.storage.scenario.raw_tables import RawTable, RawTables
from tracker.storage.scenario.reading import Reading, Variation
from tracker.storage.scenario.sections import EVENT_SECTIONS
from tracker.storage.toml.lenient import Document

if TYPE_CHECKING:
    from tracker.storage.editing.draft import Draft, DraftEntry

# A parameter, and the values to try for it.
Axis = tuple[Parameter, Sequence[int]]
# One value for each axis.
Point = tuple[int, ...]

MAX_VALUES = 50
_MAX_VERSIONS = 200


def usual_range(parameter: Parameter) -> range:
    """Suggest a handful of values around the present one."""
    current = 3 if parameter.value is None else parameter.value
    reach = max(3, min(5, current // 2))
    if parameter.path == ("count",):
        reach += 1
    low = max(parameter.reader.low, current - reach)
    if current >= 0:
        low = max(low, 0)
    high = min(parameter.reader.high, current + reach)
    return range(low, high + 1)


class ScenarioVersions:
    """The versions of a scenario: one for each value of a parameter, or for each pair of values of two."""

    def __init__(self, read: Callable[[Variation], Reading], scenario: Scenario, axes: Sequence[Axis]) -> None:
        self._read = read
        self._scenario = scenario
        self.axes = axes
        self._parameters = [parameter for parameter, _values in axes]
        if len(axes) > 2 or len(set(self._parameters)) < len(axes):
            raise TrackerError(Message("Vary one number, or two different ones."))
        sizes = [len(values) for _parameter, values in axes]
        if max(sizes) > MAX_VALUES or math.prod(sizes) > _MAX_VERSIONS:
            message = Message("A number takes at most {most} values, and a grid {cells} pairs. Narrow the range.")
            raise TrackerError(message.filled(most=MAX_VALUES, cells=_MAX_VERSIONS))
        try:
            valid_values = [list(map(parameter.reader.read, values)) for parameter, values in axes]
        except Invalid as error:
            raise TrackerError(error.first_message) from None
        self.points = list(product(*valid_values))
        # The values that the scenario has as it is.
        self.now = tuple(parameter.value for parameter in self._parameters)
        self._require_a_change()

    def _require_a_change(self) -> None:
        """A template's number may be one that all its combatants replace, and a weapon may be one that nobody has."""
        first = self.points[0]
        for axis, (_parameter, values) in enumerate(self.axes):
            last = (*first[:axis], values[-1], *first[axis + 1 :])
            if last != first and _parts_in_play(self._scenario_at(first)) == _parts_in_play(self._scenario_at(last)):
                message = Message("That changes nothing in this fight. Name a number that someone in it uses.")
                raise TrackerError(message)

    def _scenario_at(self, point: Point) -> Scenario:
        """Read the files again with these values, so that whatever is built on a number follows it."""
        values = dict(zip(self._parameters, point, strict=True))
        table_values = {parameter: number for parameter, number in values.items() if not parameter.is_of_one_copy}
        try:
            scenario = self._read(partial(_vary_tables, table_values, self._scenario)).scenario
        except BadFile as error:
            raise TrackerError(error.faults[0].message) from None
        sheets = {sheet.name: sheet for sheet in scenario.combatant}
        for parameter, number in values.items():
            if parameter.is_of_one_copy and parameter.name in sheets:
                sheets[parameter.name] = _with_number(sheets[parameter.name], parameter.path, number)
        return replace(scenario, combatant=tuple(sheets.values()))

    def state_at(self, point: Point) -> State:
        return opening_state(self._scenario_at(point))

    def apply(self, draft: "Draft", point: Point) -> set[Path]:
        """Write each number to the file that defines it, as one edit. Return those files."""
        values = zip(self._parameters, point, strict=True)
        with draft.files.transaction():
            return {_write_number(draft, parameter, number) for parameter, number in values}


def _parts_in_play(scenario: Scenario) -> object:
    """Return all that can affect the fight, for comparing two versions."""
    definitions = {
        (section, key): getattr(scenario, section).get(key)
        for section, key in definitions_in_use(scenario)
        if section != "template"
    }
    abilities = sorted(key for section, key in definitions if section == "ability")
    summoned = [summoned_template(scenario, scenario.ability[key]) for key in abilities if key in scenario.ability]
    return scenario.combatant, scenario.event, scenario.rules, definitions, summoned


def _with_number(value: Any, path: KeyPath, number: int) -> Any:
    """Return a copy of a struct, mapping or tuple, with the number at this path replaced."""
    if not path:
        return number
    key = path[0]
    member = None if value is None else member_of(value, key)
    changed = _with_number(member, path[1:], number)
    if isinstance(key, int):
        return (*value[:key], changed, *value[key + 1 :])
    if value is None or isinstance(value, Mapping):
        return {**(value or {}), key: changed}
    return replace(value, **{key: changed})


def _vary_tables(values: Mapping[Parameter, int], scenario: Scenario, tables: RawTables, library: Scenario) -> Scenario:
    """Put the values into the raw tables, and return the library with those that belong there."""
    for parameter, number in values.items():
        table = _raw_table_of(parameter, tables, scenario)
        if table is None or _stands_for_library_condition(parameter, table, library):
            library = _with_number(library, (parameter.section, parameter.name, *parameter.path), number)
        if table is not None:
            key = str(parameter.path[0])
            inherited = None if key in MERGED_KEYS else member_of(parameter.holder.thing, key)
            table.values[key] = _with_number(table.values.get(key, inherited), parameter.path[1:], number)
    return library


def _stands_for_library_condition(parameter: Parameter, table: RawTable, library: Scenario) -> bool:
    return parameter.section == "condition" and not table.raw and parameter.name in library.condition


def _raw_table_of(parameter: Parameter, tables: RawTables, scenario: Scenario) -> RawTable | None:
    """Find the table that decides a parameter. Return None for what only the library has."""
    origin = parameter.holder.origin
    if origin is not None:
        # A scenario may override an included character by a table of the same name.
        for table in reversed(tables.combatants):
            if plain(table.values.get("name", "")) == plain(parameter.name) and parameter.path[0] in table.values:
                return table
        by_place = {(table.document.file, table.at): table for table in tables.combatants}
        return by_place[origin.document.file, origin.at]
    if parameter.section in EVENT_SECTIONS:
        return tables.events[scenario.event.index(parameter.holder.thing)]
    if parameter.section == "rules":
        empty = RawTable({}, Document("", {}, {}, []), ("rules",), {}, {})
        return tables.rules.setdefault(str(parameter.path[0]), empty)
    return tables.definitions[parameter.section].get(parameter.name)


def _write_number(draft: "Draft", parameter: Parameter, number: int) -> Path:
    """Return the file that it was written to."""
    table_path: KeyPath = ("rules",)
    file = draft.files.own
    if parameter.section != "rules":
        entry = _entry_to_edit(draft, parameter)
        table_path = entry.path
        file = entry.file
    key = parameter.path[0]
    inner_path = parameter.path[1:]
    if inner_path and key not in MERGED_KEYS and draft.get((*table_path, key), file) is None:
        # One number alone would replace the whole inherited value, so the rest of that is written too.
        inherited = member_of(parameter.holder.thing, key)
        draft.set((*table_path, key), _with_number(inherited, inner_path, number), file)
    else:
        draft.set((*table_path, *parameter.path), number, file)
    return file


def _entry_to_edit(draft: "Draft", parameter: Parameter) -> "DraftEntry":
    """Find the entry that decides a parameter. What only the library has is copied into the scenario first."""
    section = parameter.section
    name = parameter.name
    if parameter.is_of_one_copy:
        raise TrackerError(Message("{name} is one of several. Give it a table of its own first.", name=name))
    if section in EVENT_SECTIONS:
        event_names = [event.name for event in draft.files.valid_scenario().event]
        entries = draft.entries("event") + draft.entries("goal")
        return entries[event_names.index(name)]
    entry = draft.entry_of(section, name) or draft.copy(section, name, name)
    if section == "combatant":
        # The last table of this name that sets the key overrides the others.
        for other in draft.entries("combatant"):
            if plain(other.name) == plain(name) and draft.get((*other.path, parameter.path[0]), other.file) is not None:
                entry = other
    if section == "condition" and not draft.get(entry.path, entry.file):
        # An empty table stands for the library's condition, and one with a key would replace it.
        draft.set(entry.path, library_table("condition", name) or {}, entry.file)
    return entry
