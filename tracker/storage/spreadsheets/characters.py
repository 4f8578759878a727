"""Turn grids into combatants' tables, and account for every column, bad cell and unknown piece of gear."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

from tracker.errors import BadFile, Fault
from tracker.fight.kinds import MAX_COMBATANTS, UNARMED
from tracker.fight.scenario import Scenario
from tracker.fight.schema.linking import gear_definitions
from tracker.fight.schema.readers import Invalid, invalid
from tracker.fight.schema.readers.base import MOST_FAULTS, shown
from tracker.fight.spelling import listed, nearest, normalise, plain
from tracker.messages import Message
from tracker.storage.scenario.reading import library
from tracker.storage.spreadsheets.cells import is_flag, is_level, read_cell
from tracker.storage.spreadsheets.grid import Grid, Position, address
from tracker.storage.spreadsheets.labels import Meaning, bare_label, key_meaning, known_members, takes_several_columns
from tracker.storage.spreadsheets.layout import NAME, Column, Layout, NoHeader, find_layout, too_many_combatants

# What the GM can make of a column, and the key that it then fills.
USES = {"skill": "skills", "item": "items", "note": "notes", "skip": ""}


class ColumnUse(NamedTuple):
    place: str
    # A column with no label goes by its address.
    label: str
    # None if it is left out.
    meaning: Meaning | None
    example: str


class UnknownGear(NamedTuple):
    place: str
    key: str
    name: str
    nearest: list[str]


class Skipped(NamedTuple):
    place: str
    text: str


@dataclass
class Character:
    place: str
    # English keys, with only what the spreadsheet holds.
    table: dict[str, Any] = field(default_factory=dict)
    # The cell that each key came from.
    places: dict[str, str] = field(default_factory=dict)
    # The lists from which unknown gear was left out.
    partial: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return str(self.table.get("name", ""))


@dataclass
class Decisions:
    """What the GM has decided. Both are keyed by `normalise`d text."""

    # A key of USES for a column's label.
    columns: dict[str, str] = field(default_factory=dict)
    # The defined name that an unknown one stands for.
    gear: dict[str, str] = field(default_factory=dict)


def find_layouts(grids: Sequence[Grid]) -> tuple[list[Layout], list[Skipped]]:
    """Lay out one file's tabs. A tab with no header is skipped, unless they all lack one. Raises BadFile."""
    layouts = []
    faults: list[Fault] = []
    for grid in grids:
        try:
            layouts.append(find_layout(grid))
        except NoHeader as error:
            faults += error.faults
    if not layouts:
        raise BadFile(faults)
    return layouts, [Skipped(fault.file, Message("a tab with no known labels")) for fault in faults]


class Imported:
    """All that some spreadsheets hold. It can be written only if it has no `faults`."""

    def __init__(self, layouts: Sequence[Layout], scenario: Scenario, decisions: Decisions) -> None:
        """`scenario` is the one that they go into, whose own gear and skills count as known."""
        self.characters: list[Character] = []
        self.columns: list[ColumnUse] = []
        self.unknown_gear: list[UnknownGear] = []
        self.skipped: list[Skipped] = []
        self.faults: list[Fault] = []
        self._decisions = decisions
        self._members = known_members(scenario)
        self._gear = _gear_names(scenario)
        self._nearest: dict[tuple[str, str], list[str]] = {}
        self._places_by_name: dict[str, str] = {}
        if sum(len(layout.records) for layout in layouts) > MAX_COMBATANTS:
            raise BadFile([Fault(layouts[-1].grid.source, None, too_many_combatants())])
        for layout in layouts:
            self._read(layout)

    def _meaning(self, column: Column, label: str, values: list[str]) -> Meaning | None:
        use = self._decisions.columns.get(normalise(label))
        if use:
            return Meaning(USES[use], label) if USES[use] else None
        if column.is_name:
            return NAME
        meaning = key_meaning(column.label)
        if meaning == Meaning("player") and values and not any(map(is_flag, values)):
            # It names the people at the table.
            return None
        meaning = meaning or self._members.get(normalise(label))
        if meaning is None and column.group and column.label and any(map(is_level, values)):
            return Meaning(column.group, label)
        return meaning

    def _read(self, layout: Layout) -> None:
        grid = layout.grid
        self.skipped += [Skipped(grid.place(position), shown(grid.at(position))) for position in layout.skipped]
        uses = []
        for index, column in enumerate(layout.columns):
            values = [text for record in layout.records for text in map(grid.at, record[index]) if text]
            label = bare_label(column.label) or address(column.position)
            meaning = self._meaning(column, label, values)
            uses.append(ColumnUse(grid.place(column.position), label, meaning, next(iter(values), "")))
        self.columns += uses
        problem = _layout_problem(layout, uses)
        if problem:
            self.faults.append(Fault(grid.source, None, problem))
            return
        for record in layout.records:
            if len(self.faults) < MOST_FAULTS:
                self._read_record(layout, uses, record)

    def _read_record(self, layout: Layout, uses: list[ColumnUse], record: list[list[Position]]) -> None:
        grid = layout.grid
        character = Character(grid.place(record[0][0]))
        cells = [(use, position) for use, positions in zip(uses, record, strict=True) for position in positions]
        # “Weapon 1” comes before “Weapon 2”, wherever they stand.
        cells.sort(key=lambda cell: re.sub(r"\D", "", cell[0].label).zfill(2))
        for use, position in cells:
            if use.meaning == NAME:
                character.place = grid.place(position)
            try:
                if use.meaning and _add_cell(character.table, use.meaning, grid.at(position)):
                    character.places.setdefault(use.meaning.key, grid.place(position))
                    self._check_gear(character, use.meaning, grid.place(position))
            except Invalid as error:
                message = Message("{label}: {problem}", label=use.label, problem=error.problems[0][1])
                self.faults.append(grid.fault(position, message))
        if not character.name and len(layout.records) == 1 and grid.title:
            character.table["name"] = grid.title
        earlier = self._places_by_name.get(plain(character.name))
        if not character.name:
            self.faults.append(Fault(character.place, None, Message("These values have no name. Write one here.")))
        elif earlier:
            message = Message("“{name}” is also at {place}. Rename one, or choose one tab with --tab.")
            self.faults.append(Fault(character.place, None, message.filled(name=character.name, place=earlier)))
        else:
            self._places_by_name[plain(character.name)] = character.place
            self.characters.append(character)

    def _check_gear(self, character: Character, meaning: Meaning, place: str) -> None:
        """Take the names that nobody has defined off the sheet, unless the GM has said what they stand for."""
        key = meaning.key
        if key not in self._gear:
            return
        written = character.table[key]
        kept = {}
        for name in written:
            known = self._decisions.gear.get(normalise(name), name)
            if normalise(known) in self._gear[key]:
                kept[known] = written[name] if isinstance(written, dict) else None
            else:
                character.partial.add(key)
                self.unknown_gear.append(UnknownGear(place, key, name, self._nearest_names(key, name)))
        character.table[key] = kept if isinstance(written, dict) else list(kept)

    def _nearest_names(self, key: str, name: str) -> list[str]:
        if (key, name) not in self._nearest and len(self._nearest) < MOST_FAULTS:
            known = self._gear[key]
            forms = get_close_matches(normalise(name), known, cutoff=0.55)
            forms += [form for form in known if form in normalise(name).split()]
            names = [nearest(name, known.values()), *map(known.get, forms)]
            self._nearest[key, name] = list(dict.fromkeys(filter(None, names)))[:3]
        return self._nearest.get((key, name), [])


def _gear_names(scenario: Scenario) -> dict[str, dict[str, str]]:
    """For each gear key of a sheet, map every normalised name that it may hold to that name as it is written."""
    names: dict[str, dict[str, str]] = {"weapons": {UNARMED: UNARMED}}
    for source in (library(), scenario):
        for key, definitions in gear_definitions(source).items():
            for defined, definition in definitions.items():
                spellings = (getattr(definition, "name", None), *getattr(definition, "nicknames", ()), defined)
                names.setdefault(key, {}).update({normalise(name): name for name in spellings if name})
    return names


def _layout_problem(layout: Layout, uses: list[ColumnUse]) -> str | None:
    seen: dict[Meaning, str] = {}
    for column, use in zip(layout.columns, uses, strict=True):
        meaning = use.meaning
        if meaning is None or (meaning in seen and column.position in layout.grid.copies):
            continue
        named = f"{shown(use.label)} ({address(column.position)})"
        if meaning in seen and not takes_several_columns(meaning.key):
            message = Message("{first} and {second} mean the same. Rename one, or leave it out.")
            return message.filled(first=seen[meaning], second=named)
        seen[meaning] = named
    labels = listed([shown(use.label) for use in uses])
    if not layout.records:
        return Message("Found the labels {labels}, but no character with values after them.", labels=labels)
    if NAME not in seen and (len(layout.records) > 1 or not layout.grid.title):
        return Message("Looked for the names under Name or Character, and found only {labels}.", labels=labels)
    return None


def _add_cell(table: dict[str, Any], meaning: Meaning, text: str) -> bool:
    """Add a cell's value to a table, and say whether it had one. Raises Invalid."""
    value = read_cell(text, meaning)
    if value is None:
        return False
    key = meaning.sheet_key
    if key == "notes" and meaning.member:
        value = f"{meaning.member}: {value}"
    old = table.get(key)
    if old is None or old == value:
        table[key] = value
    elif key == "notes":
        table[key] = f"{old}\n{value}"
    elif isinstance(old, list):
        table[key] = [*old, *value]
    elif isinstance(old, Mapping) and all(old.get(name, number) == number for name, number in value.items()):
        table[key] = {**old, **value}
    else:
        raise invalid(Message("Another cell gives this a different value. Keep one."))
    return True
