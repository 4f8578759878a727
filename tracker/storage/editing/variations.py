"""A scenario as it would be with some of its numbers changed."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tracker.errors import BadFile, TrackerError
from tracker.fight.scenario import Scenario
from tracker.fight.schema.readers import Invalid, KeyPath
from tracker.fight.spelling import plain
from tracker.fight.state import State, opening_state
from tracker.messages import Message
from tracker.storage.editing.file_words import library_table
from tracker.storage.editing.parameters import Knob, in_use, inside
from tracker.storage.scenario.raw_tables import Gathered, RawTable
from tracker.storage.scenario.reading import Reading, Variation
from tracker.storage.toml.lenient import Document

if TYPE_CHECKING:
    from tracker.storage.editing.draft import Draft

# A number, and the values to try.
Axis = tuple[Knob, Sequence[int]]

MOST_VALUES = 50
_MOST_VERSIONS = 200
# A sheet's are merged with its template's, so only the entry that is varied need be given.
_MERGED = ("skills", "grenades", "items")


def with_number(value: Any, path: KeyPath, number: int) -> Any:
    if not path:
        return number
    part = path[0]
    changed = with_number(None if value is None else inside(value, part), path[1:], number)
    if isinstance(part, int):
        return (*value[:part], changed, *value[part + 1 :])
    if value is None or isinstance(value, Mapping):
        return {**(value or {}), part: changed}
    return replace(value, **{part: changed})


def is_one_copy(knob: Knob) -> bool:
    return knob.section == "combatant" and knob.holder.copies is None


def _table_of(knob: Knob, found: Gathered, scenario: Scenario) -> RawTable | None:
    """None for what only the library has."""
    origin = knob.holder.origin
    if origin is not None:
        own = (each for each in found.combatants if (each.document.file, each.at) == (origin.document.file, origin.at))
        # A scenario may change an included character by a table of the same name.
        namesakes = (each for each in found.combatants if plain(each.values.get("name", "")) == plain(knob.name))
        return [*own, *(each for each in namesakes if knob.path[0] in each.values)][-1]
    if knob.section == "event":
        return found.events[scenario.event.index(knob.holder.thing)]
    if knob.section == "rules":
        return found.rules.setdefault(str(knob.path[0]), RawTable({}, Document("", {}, {}, []), ("rules",), {}, {}))
    return found.defined[knob.section].get(knob.name)


def _vary(values: Mapping[Knob, int], scenario: Scenario, found: Gathered, library: Scenario) -> Scenario:
    for knob, number in values.items():
        table = _table_of(knob, found, scenario)
        if table is not None:
            key = str(knob.path[0])
            if knob.section == "condition" and not table.raw and knob.name in library.condition:
                library = with_number(library, (knob.section, knob.name, *knob.path), number)
            inherited = None if key in _MERGED else inside(knob.holder.thing, key)
            table.values[key] = with_number(table.values.get(key, inherited), knob.path[1:], number)
        else:
            library = with_number(library, (knob.section, knob.name, *knob.path), number)
    return library


def _place_of(draft: "Draft", knob: Knob) -> tuple[Path, KeyPath]:
    """The file and the table. What only the library has is copied into the scenario first."""
    if knob.section == "rules":
        return draft.own, ("rules",)
    if is_one_copy(knob):
        raise TrackerError(Message("{name} is one of several. Give it a table of its own first.", name=knob.name))
    if knob.section == "event":
        entry = draft.entries("event")[[each.name for each in draft.valid_scenario().event].index(knob.name)]
    else:
        entry = draft.entry_of(knob.section, knob.name) or draft.copy(knob.section, knob.name, knob.name)
    for each in draft.entries("combatant") if knob.section == "combatant" else ():
        if plain(each.name) == plain(knob.name) and draft.get((*each.path, knob.path[0]), each.file) is not None:
            entry = each
    if knob.section == "condition" and not draft.get(entry.path, entry.file):
        # An empty table stands for the library's condition, and one with a key would replace it.
        draft.set(entry.path, library_table("condition", knob.name) or {}, entry.file)
    return entry.file, entry.path


def _write(draft: "Draft", knob: Knob, number: int) -> Path:
    file, table = _place_of(draft, knob)
    key = knob.path[0]
    if knob.path[1:] and key not in _MERGED and draft.get((*table, key), file) is None:
        # It would replace the whole of what is inherited, so the rest of that is written too.
        draft.set((*table, key), with_number(inside(knob.holder.thing, key), knob.path[1:], number), file)
    else:
        draft.set((*table, *knob.path), number, file)
    return file


def _in_play(scenario: Scenario) -> object:
    used = {(kind, key): getattr(scenario, kind).get(key) for kind, key in in_use(scenario) if kind != "template"}
    return scenario.combatant, scenario.event, scenario.rules, used


def usual_range(knob: Knob) -> range:
    """A handful of values around the present one."""
    now = knob.value if knob.value is not None else 3
    reach = max(3, min(5, now // 2)) + (knob.path == ("count",))
    low = max(knob.reader.low, now - reach, 0 if now >= 0 else knob.reader.low)
    return range(low, min(knob.reader.high, now + reach) + 1)


class Versions:
    """One for each value of a number, or for each pair of values of two."""

    def __init__(self, read: Callable[[Variation], Reading], scenario: Scenario, axes: Sequence[Axis]) -> None:
        self._read = read
        self._scenario = scenario
        self.axes = axes
        self._knobs = [knob for knob, _values in axes]
        if len(axes) > 2 or len(set(self._knobs)) < len(axes):
            raise TrackerError(Message("Vary one number, or two different ones."))
        sizes = [len(values) for _knob, values in axes]
        if max(sizes) > MOST_VALUES or math.prod(sizes) > _MOST_VERSIONS:
            text = Message("A number takes at most {most} values, and a grid {cells} pairs. Narrow the range.")
            raise TrackerError(text.filled(most=MOST_VALUES, cells=_MOST_VERSIONS))
        try:
            self.points = list(product(*(map(knob.reader.read, values) for knob, values in axes)))
        except Invalid as error:
            raise TrackerError(error.problems[0][1]) from None
        self.now = tuple(knob.value for knob in self._knobs)
        self._require_a_change()

    def _require_a_change(self) -> None:
        """A template's number may be one that all its combatants replace, and a weapon one that nobody has."""
        first = self.points[0]
        for axis, (_knob, values) in enumerate(self.axes):
            other = (*first[:axis], values[-1], *first[axis + 1 :])
            if other != first and _in_play(self._varied(first)) == _in_play(self._varied(other)):
                text = Message("That changes nothing in this fight. Name a number that someone in it uses.")
                raise TrackerError(text)

    def _varied(self, point: tuple[int, ...]) -> Scenario:
        """The files are read again, so that whatever is built on a number follows it."""
        values = dict(zip(self._knobs, point, strict=True))
        of_tables = {knob: number for knob, number in values.items() if not is_one_copy(knob)}
        try:
            scenario = self._read(partial(_vary, of_tables, self._scenario)).scenario
        except BadFile as error:
            raise TrackerError(error.faults[0].message) from None
        sheets = {sheet.name: sheet for sheet in scenario.combatant}
        for knob, number in values.items():
            if is_one_copy(knob) and knob.name in sheets:
                sheets[knob.name] = with_number(sheets[knob.name], knob.path, number)
        return replace(scenario, combatant=tuple(sheets.values()))

    def state_at(self, point: tuple[int, ...]) -> State:
        return opening_state(self._varied(point))

    def apply(self, draft: "Draft", point: tuple[int, ...]) -> set[Path]:
        """As one edit, each number in the file that defines it. Gives those files."""
        with draft.together():
            return {_write(draft, knob, number) for knob, number in zip(self._knobs, point, strict=True)}
