"""Build the sheets of templates and combatants from raw tables: inheritance, overrides, counts and owners."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from tracker.fight.bosses import Phase
from tracker.fight.kinds import MAX_COMBATANTS, MAX_NAME
from tracker.fight.scenario import Scenario
from tracker.fight.schema import EFFECT
from tracker.fight.schema.linking import (
    find_key,
    gear_definitions,
    link_gear,
    overlay,
    resolve_skill_levels,
    without_device_bleeding,
)
from tracker.fight.schema.readers import Invalid, KeyPath, Problem
from tracker.fight.schema.references import effects_named
from tracker.fight.sheet import Effect, Sheet
from tracker.fight.spelling import normalise, plain, suggestion
from tracker.messages import Message
from tracker.storage.scenario.build_definitions import DefinitionBuilder, find_zone
from tracker.storage.scenario.library_subset import not_redefined, relink_sheet
from tracker.storage.scenario.raw_tables import RawTable, RawTables

_MAX_TEMPLATE_DEPTH = 50


class CountedSheet(NamedTuple):
    sheet: Sheet
    copies: int


class SheetBuilder:
    """Turn one raw table into a sheet, on top of its template. Faults are added to the raw tables."""

    def __init__(
        self, tables: RawTables, library: Scenario, definitions: DefinitionBuilder, scenario: Scenario
    ) -> None:
        self._tables = tables
        self._library = library
        self._definitions = definitions
        self._scenario = scenario
        self._built: dict[RawTable, CountedSheet] = {}
        self._template_keys = {table: key for key, table in tables.definitions["template"].items()}
        # The effects of the gear and abilities that sheets list, and those that the library's sheets start with.
        self.effects_seen: set[str] = set()

    def build(self, table: RawTable, descendants: tuple[RawTable, ...] = ()) -> CountedSheet:
        """`descendants` are the tables that wait for this one as their template."""
        if table in self._built:
            return self._built[table]
        values = dict(table.values)
        base = self._base(table, values.pop("template", None), descendants)
        copies = values.pop("count", base.copies)
        sheet = self.apply(table, base.sheet, values)
        template_key = self._template_keys.get(table)
        if template_key:
            sheet = replace(sheet, templates=tuple(dict.fromkeys((template_key, *base.sheet.templates))))
        self._built[table] = CountedSheet(sheet, copies)
        return self._built[table]

    def apply(self, table: RawTable, base: Sheet, written: Mapping[str, Any]) -> Sheet:
        """Lay a table's values over a sheet."""
        return without_device_bleeding(overlay(base, self._linked(table, (), written)))

    def _linked(self, table: RawTable, at: KeyPath, written: Mapping[str, Any]) -> dict[str, Any]:
        """Link the names among a sheet's values, or among those of the phase that is `at` a path inside it."""
        values = dict(written)
        for key, definitions in gear_definitions(self._scenario).items():
            if key in values:
                values[key] = self._link_gear(table, (*at, key), values[key], definitions)
                for name in values[key] or ():
                    self.effects_seen.update(effects_named(definitions[name]))
        if "aura" in values:
            problems: list[Problem] = []
            effect = self._definitions.linker.effect(values["aura"].effect, problems)
            for _path, message in problems:
                self._tables.add_reference_fault(table, (*at, "aura", "effect"), message)
            values["aura"] = replace(values["aura"], effect=effect)
            self.effects_seen.add(effect)
        if "phase" in values:
            values["phase"] = tuple(self._phase(table, index, phase) for index, phase in enumerate(values["phase"]))
        initiative = values.get("initiative")
        if isinstance(initiative, tuple) and values.get("turns", len(initiative)) != len(initiative):
            message = Message("The initiative gives another number of turns. Make the two agree, or drop this key.")
            self._tables.add_fault(table, (*at, "turns"), message)
        return values | self._resolve(table, at, values)

    def _phase(self, table: RawTable, index: int, phase: Phase) -> Phase:
        return replace(phase, **self._linked(table, ("phase", index), phase.changes))

    def _report(self, table: RawTable, key: str | KeyPath, error: Invalid) -> None:
        self._tables.add_reference_fault(table, key, error.first_message)

    def _base(self, table: RawTable, name: str | None, descendants: tuple[RawTable, ...]) -> CountedSheet:
        """Return the sheet of the template with this name, or a blank one."""
        parent = None if name is None else self._find_template(table, name)
        if isinstance(parent, Sheet):
            self.effects_seen.update(effect.name for effect in parent.effects)
            self.effects_seen.update(effects_named(parent.aura))
            return CountedSheet(relink_sheet(parent, self._scenario), 1)
        if parent in (table, *descendants) or len(descendants) > _MAX_TEMPLATE_DEPTH:
            self._tables.add_fault(table, "template", Message("This template is built on itself. Break the circle."))
            parent = None
        if parent is None:
            return CountedSheet(Sheet(), 1)
        return self.build(parent, (*descendants, table))

    def _find_template(self, table: RawTable, name: str) -> RawTable | Sheet | None:
        """Return a table of the files, or a sheet of the library."""
        # The table itself is left out, since a template may build on the library's of the same name.
        own = {key: other for key, other in self._tables.definitions["template"].items() if other is not table}
        templates: dict[str, RawTable | Sheet] = {**own, **not_redefined(self._library.template, own)}
        try:
            return templates[find_key(name, templates)]
        except Invalid as error:
            self._report(table, "template", error)
            return None

    def _link_gear(self, table: RawTable, key: KeyPath, names: Any, definitions: Any) -> Any:
        """Report every name that is not defined, and return None if there is one."""
        for name in names:
            try:
                find_key(name, definitions)
            except Invalid as error:
                self._report(table, key, error)
        try:
            return link_gear(names, definitions)
        except Invalid:
            return None

    def _resolve(self, table: RawTable, at: KeyPath, values: Mapping[str, Any]) -> dict[str, Any]:
        """Work out the values whose meaning depends on the rest of the scenario."""
        scenario = self._scenario
        resolved: dict[str, Any] = {}
        if "skills" in values:
            resolved["skills"] = resolve_skill_levels(values["skills"], scenario.rules)
        if "immune" in values:
            resolved["immune"] = tuple(map(self._definitions.linker.condition, values["immune"]))
        if "effects" in values:
            effects = enumerate(values["effects"])
            resolved["effects"] = tuple(self._effect(table, index, effect) for index, effect in effects)
        if "items" in values:
            resolved["items"] = self._items(table, at, values["items"])
        if "zone" in values and scenario.zone:
            try:
                resolved["zone"] = find_zone(values["zone"], scenario.zone)
            except Invalid as error:
                resolved["zone"] = None
                self._report(table, (*at, "zone"), error)
        return resolved

    def _effect(self, table: RawTable, index: int, effect: Effect) -> Effect:
        """Fill in what was left out from the defaults of the effect's condition."""
        name = self._definitions.linker.condition(effect.name)
        condition = self._scenario.condition.get(name)
        if condition is None:
            return effect
        _path, written = table.as_written(("effects", index))
        has_mod = isinstance(written, dict) and "mod" in map(EFFECT.words.get, written)
        mod = effect.mod if has_mod else condition.mod
        return replace(effect, name=name, turns=effect.turns or condition.turns, mod=mod, on=effect.on or condition.on)

    def _items(self, table: RawTable, at: KeyPath, items: Mapping[str, int]) -> dict[str, int]:
        gear_keys = set(map(normalise, self._scenario.grenade | self._scenario.artifact))
        for key in items:
            if normalise(key) in gear_keys:
                message = Message("“{key}” is a grenade or an artifact. List it as one, or rename the item.", key=key)
                self._tables.add_fault(table, (*at, "items"), message)
        return {self._definitions.item_spellings[normalise(key)]: count for key, count in items.items()}


class RosterBuilder:
    """Turn the combatants' tables into one sheet for each combatant. Faults are added to the raw tables."""

    def __init__(self, tables: RawTables, sheets: SheetBuilder) -> None:
        self._tables = tables
        self._sheets = sheets
        # The table of each combatant, by its name.
        self.origins: dict[str, RawTable] = {}
        # By each table that overrides an included combatant, the table that it overrides.
        self.overrides: dict[RawTable, RawTable] = {}

    def build(self) -> list[Sheet]:
        roster = self._numbered_copies(self._with_overrides())
        sheets = [self._with_owner(sheet, roster) for sheet in roster.values()]
        sheets = _with_one_spelling(sheets, "side")
        return _with_one_spelling(sheets, "zone")

    def _with_overrides(self) -> dict[RawTable, CountedSheet]:
        """A table with the name of an included combatant, and no template, changes just the keys that it gives."""
        built: dict[RawTable, CountedSheet] = {}
        by_name: dict[str, RawTable] = {}
        for table in self._tables.combatants:
            original = by_name.get(plain(table.values.get("name", "")))
            if original and self._may_override(table, original):
                base, copies = built[original]
                sheet = self._sheets.apply(table, base, table.values)
                built[original] = CountedSheet(replace(sheet, name=base.name), copies)
                self.overrides[table] = original
            else:
                built[table] = self._sheets.build(table)
                name = plain(built[table].sheet.name)
                if name:
                    by_name.setdefault(name, table)
        return built

    def _may_override(self, table: RawTable, original: RawTable) -> bool:
        is_included = original.document.file in self._tables.includes[table.document.file]
        return is_included and table.spelled.keys().isdisjoint(("template", "count"))

    def _numbered_copies(self, built: dict[RawTable, CountedSheet]) -> dict[str, Sheet]:
        """Make “Guard 1” and “Guard 2” of a “Guard” with a count. Return the sheets by their plain names."""
        add_fault = self._tables.add_fault
        roster: dict[str, Sheet] = {}
        for table, (sheet, copies) in built.items():
            if not sheet.name:
                if "name" not in table.spelled:
                    add_fault(table, None, Message('A combatant needs a name. Add: name = "…".'))
                continue
            if len(roster) + copies > MAX_COMBATANTS:
                add_fault(table, "count", Message("A fight holds at most {most} combatants.", most=MAX_COMBATANTS))
                break
            names = [sheet.name]
            if copies != 1:
                names = [f"{sheet.name} {number + 1}" for number in range(copies)]
            taken = [name for name in names if plain(name) in roster]
            if len(names[-1]) > MAX_NAME:
                add_fault(table, "name", Message("A name has at most {most} characters. Shorten it.", most=MAX_NAME))
            elif taken:
                add_fault(table, "name", Message("Two cannot share the name “{name}”. Choose another.", name=taken[0]))
            else:
                roster |= {plain(name): replace(sheet, name=name) for name in names}
                self.origins |= dict.fromkeys(names, table)
        return roster

    def _with_owner(self, sheet: Sheet, roster: dict[str, Sheet]) -> Sheet:
        """Link a companion to its owner, whose side and round of arrival it inherits."""
        if sheet.owner is None:
            return sheet
        table = self.origins[sheet.name]
        owner = _sheet_called(sheet.owner, roster)
        if owner is None:
            if not self._tables.is_partial:
                hint = suggestion(sheet.owner, (other.name for other in roster.values()))
                message = Message("Nobody is called “{name}”. {hint}", name=sheet.owner, hint=hint)
                self._tables.add_fault(table, "owner", message)
            return replace(sheet, owner=None)
        # The companion, its owner, that one's owner and so on.
        chain = {sheet.name: sheet}
        link: Sheet | None = owner
        while link is not None and link.name not in chain:
            chain[link.name] = link
            link = _sheet_called(link.owner, roster) if link.owner else None
        if link is sheet:
            self._tables.add_fault(table, "owner", Message("{name} cannot be its own owner.", name=sheet.name))
            return replace(sheet, owner=None)
        side = next((member.side for member in chain.values() if member.side), None)
        arrives = next(filter(self._decides_arrival, chain.values()), sheet).arrives
        return replace(sheet, owner=owner.name, side=side, arrives=arrives)

    def _decides_arrival(self, sheet: Sheet) -> bool:
        """A companion comes with its owner, unless it says when it comes or whether it is away."""
        return bool(sheet.arrives) or sheet.away or "away" in self.origins[sheet.name].spelled


def _sheet_called(name: str, roster: dict[str, Sheet]) -> Sheet | None:
    """Find the sheet with this name, or else the only one with this nickname."""
    if plain(name) in roster:
        return roster[plain(name)]
    bearers = [sheet for sheet in roster.values() if plain(name) in map(plain, sheet.nicknames)]
    return bearers[0] if len(bearers) == 1 else None


def _with_one_spelling(sheets: list[Sheet], field: str) -> list[Sheet]:
    """Make “Red” and “red” one side or zone, spelled as it first was."""
    spellings: dict[str, str] = {}
    result = []
    for sheet in sheets:
        name = getattr(sheet, field)
        if name:
            sheet = replace(sheet, **{field: spellings.setdefault(plain(name), name)})
        result.append(sheet)
    return result
