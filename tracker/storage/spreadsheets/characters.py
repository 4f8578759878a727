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
from tracker.storage.spreadsheets.labels import (
    GEAR_LISTS,
    Meaning,
    bare_label,
    key_meaning,
    known_members,
    likely_meaning,
    takes_several_columns,
)
from tracker.storage.spreadsheets.layout import NAME, Column, Layout, NoHeader, find_layout, too_many_combatants

# What the GM can make of a column, and the key that it then fills.
USES = {"skill": "skills", "item": "items", "note": "notes", "skip": ""}
USES |= {"навык": "skills", "предмет": "items", "заметка": "notes", "пропустить": ""}
_GRENADE_WORD = re.compile(r"\b(grenades?|гранат[аыу]?)\b")
_ENDING = re.compile(r"(?<=\w{3})(e?s|e|[аяыиое][яехй]|ов|ев|[аяыиоеуь])\b")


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

    # For a column's label: a key of USES, or the label of a field.
    columns: dict[str, str] = field(default_factory=dict)
    # The defined name that an unknown one stands for.
    gear: dict[str, str] = field(default_factory=dict)


def field_meaning(label: str) -> Meaning | None:
    return key_meaning(label) or likely_meaning(label)


def _stem(name: str) -> str:
    """Drop the endings of number and case, so that “medkits” is “medkit”, and “аптечек” is “аптечка”."""
    return _ENDING.sub("", re.sub(r"[ео]к\b", "к", normalise(name)))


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
        # Things that are taken as plain items, though a defined name is near.
        self.near_items: list[UnknownGear] = []
        self.skipped: list[Skipped] = []
        self.faults: list[Fault] = []
        self._decisions = decisions
        self._members = known_members(scenario)
        self._gear = _gear_names(scenario)
        items = {form: meaning.member for form, meaning in self._members.items() if meaning.key == "items"}
        # All that an inventory may name.
        self._names = self._gear | {"items": items | self._gear["grenades"] | self._gear["weapons"]}
        self._stems = {key: _by_stem(names) for key, names in (self._gear | {"items": items}).items()}
        self._nearest: dict[tuple[str, str], list[str]] = {}
        self._places_by_name: dict[str, str] = {}
        if sum(len(layout.records) for layout in layouts) > MAX_COMBATANTS:
            raise BadFile([Fault(layouts[-1].grid.source, None, too_many_combatants())])
        for layout in layouts:
            self._read(layout)

    def _meaning(self, column: Column, label: str, values: list[str]) -> Meaning | None:
        use = self._decisions.columns.get(normalise(label))
        if use and use not in USES:
            return field_meaning(use)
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
        self._add_likely_meanings(uses)
        self.columns += uses
        problem = _layout_problem(layout, uses)
        if problem:
            self.faults.append(Fault(grid.source, None, problem))
            return
        for record in layout.records:
            if len(self.faults) < MOST_FAULTS:
                self._read_record(layout, uses, record)

    def _add_likely_meanings(self, uses: list[ColumnUse]) -> None:
        for index, use in enumerate(uses):
            meaning = likely_meaning(use.label)
            if meaning is None or use.meaning or normalise(use.label) in self._decisions.columns:
                continue
            is_free = all(other.meaning != meaning for other in uses)
            if is_free or meaning.key in ("abilities", "items"):
                uses[index] = use._replace(meaning=meaning)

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
                if use.meaning:
                    self._take_cell(character, use.meaning, grid.at(position), grid.place(position))
            except Invalid as error:
                message = Message("{label}: {problem}", label=use.label, problem=error.first_message)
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

    def _take_cell(self, character: Character, meaning: Meaning, text: str, place: str) -> None:
        """Raises Invalid."""
        value = read_cell(text, meaning)
        if value is None:
            return
        key = meaning.sheet_key
        character.places.setdefault(key, place)
        if meaning == Meaning("items"):
            self._take_inventory(character, value, place)
            return
        if key in self._gear:
            value = self._defined_gear(character, key, value, place)
        elif key == "notes" and meaning.member:
            value = f"{meaning.member}: {value}"
        _add_value(character.table, key, value)

    def defined_names(self, key: str) -> list[str]:
        return sorted(set(self._names[key].values()))

    def _defined_name(self, key: str, name: str) -> str | None:
        if normalise(name) in self._gear.get(key, ()):
            return name
        found = self._stems[key].get(_stem(name))
        if found is None and key == "grenades":
            return self._stems[key].get(_stem(_GRENADE_WORD.sub("", normalise(name))))
        return found

    def _take_inventory(self, character: Character, counts: dict[str, Any], place: str) -> None:
        """An inventory holds grenades and artifacts too. A weapon there is a plain item unless the GM chooses."""
        for written, count in counts.items():
            name = self._decisions.gear.get(normalise(written), written)
            is_chosen = normalise(written) in self._decisions.gear
            grenade = self._defined_name("grenades", name)
            item = self._defined_name("items", name)
            if grenade:
                _add_value(character.table, "grenades", {grenade: count})
            elif normalise(name) in self._gear["artifacts"]:
                character.partial.add("artifacts")
                _add_value(character.table, "artifacts", [name])
            elif is_chosen and normalise(name) in self._gear["weapons"]:
                # An inventory does not list all their weapons.
                character.partial.add("weapons")
                _add_value(character.table, "weapons", [name])
            else:
                _add_value(character.table, "items", {item or name: count})
                if item is None:
                    near_names = self._nearest_names("items", name)
                    if near_names:
                        self.near_items.append(UnknownGear(place, "items", name, near_names))

    def _defined_gear(self, character: Character, key: str, written: Any, place: str) -> Any:
        """Leave out the names that nobody has defined, unless the GM has said what they stand for."""
        kept: dict[str, Any] = {}
        for name in written:
            known = self._defined_name(key, self._decisions.gear.get(normalise(name), name))
            if known:
                _add_value(kept, known, written[name] if isinstance(written, dict) else True)
            else:
                character.partial.add(key)
                self.unknown_gear.append(UnknownGear(place, key, name, self._nearest_names(key, name)))
        return kept if isinstance(written, dict) else list(kept)

    def _nearest_names(self, key: str, name: str) -> list[str]:
        if (key, name) not in self._nearest and len(self._nearest) < MOST_FAULTS:
            known = self._names[key]
            # Most items are rightly plain, so only a close name is worth a question.
            forms = get_close_matches(normalise(name), known, cutoff=0.8 if key == "items" else 0.55)
            forms += [form for form in known if form in normalise(name).split()]
            names = list(map(known.get, forms))
            if key != "items":
                names.insert(0, nearest(name, known.values()))
            self._nearest[key, name] = list(dict.fromkeys(filter(None, names)))[:3]
        return self._nearest.get((key, name), [])


def _by_stem(names: dict[str, str]) -> dict[str, str]:
    """The first name wins, so the library's “medkit” comes before a sheet's own “medkits”."""
    return {_stem(form): name for form, name in reversed(names.items())}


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


def _add_value(table: dict[str, Any], key: str, value: Any) -> None:
    """Add a cell's value to what other cells gave. Raises Invalid."""
    old = table.get(key)
    if old is None or old == value:
        table[key] = value
    elif key == "notes":
        table[key] = f"{old}\n{value}"
    elif key in GEAR_LISTS:
        table[key] = list(dict.fromkeys([*old, *value]))
    elif isinstance(old, list):
        table[key] = [*old, *value]
    elif isinstance(old, Mapping) and all(old.get(name, number) == number for name, number in value.items()):
        table[key] = {**old, **value}
    else:
        raise invalid(Message("Another cell gives this a different value. Keep one."))
