"""From validated tables to a scenario: sheets on their templates, counts and owners, and then the whole."""

from collections.abc import Iterator, Mapping
from dataclasses import replace as copied
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from tracker.errors import BadFile, Fault
from tracker.fight.kinds import MAX_COMBATANTS, MAX_NAME
from tracker.fight.scenario import Scenario
from tracker.fight.schema import EFFECT
from tracker.fight.schema.linking import find_key, gear_for, link_gear, overlay, rated, without_blood
from tracker.fight.schema.readers import Invalid
from tracker.fight.schema.references import effects_named
from tracker.fight.sheet import Effect, Sheet
from tracker.fight.spelling import normalise, plain, suggestion
from tracker.messages import Message
from tracker.storage.scenario.build_definitions import Definer, find_zone
from tracker.storage.scenario.library_subset import besides, relinked, with_those_they_name, without_other_language
from tracker.storage.scenario.raw_tables import Gathered, Mentions, RawTable

# The keys of a sheet that say where and how it begins one encounter.
PLACING = ("zone", "away", "arrives", "cover", "surprised", "initiative")


class Assembly(NamedTuple):
    scenario: Scenario
    origins: dict[str, RawTable]
    # About its events, and the combatants that it overrides.
    warnings: list[Fault]


class _Assembler:
    def __init__(self, found: Gathered, library: Scenario, definer: Definer, scenario: Scenario) -> None:
        self.found = found
        self._library = library
        self._definer = definer
        self.scenario = scenario
        self.refuse = found.refuse
        self.origins: dict[str, RawTable] = {}
        # By each table that changes an included combatant, the table that it changes.
        self.overrides: dict[RawTable, RawTable] = {}
        # The effects of the gear and abilities that sheets list, and those that the library's sheets bear.
        self.effects_met: set[str] = set()
        self._templates: dict[RawTable, tuple[Sheet, int]] = {}
        self._template_keys = {each: key for key, each in found.defined["template"].items()}

    def _refuse_reference(self, definition: RawTable, key: str, error: Invalid) -> None:
        self.found.refuse_reference(definition, key, error.problems[0][1])

    def sheet(self, definition: RawTable, inheritors: tuple[RawTable, ...] = ()) -> tuple[Sheet, int]:
        """The sheet on top of its template, and how many of it there are."""
        if definition in self._templates:
            return self._templates[definition]
        values = dict(definition.values)
        base, count = self._base(definition, values.pop("template", None), inheritors)
        count = values.pop("count", count)
        sheet = self._on_top(definition, base, values)
        key = self._template_keys.get(definition, "")
        if key:
            sheet = replace(sheet, templates=tuple(dict.fromkeys((key, *base.templates))))
        self._templates[definition] = sheet, count
        return sheet, count

    def _on_top(self, definition: RawTable, base: Sheet, written: Mapping[str, Any]) -> Sheet:
        values = dict(written)
        for key, defined in gear_for(self.scenario).items():
            if key in values:
                values[key] = self._linked(definition, key, values[key], defined)
                listed = (defined[name] for name in values[key] or ())
                self.effects_met.update(name for thing in listed for name in effects_named(thing))
        return without_blood(overlay(base, values | self._understood(definition, values)))

    def _understood(self, definition: RawTable, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values that mean what the rest of the scenario says they do."""
        scenario = self.scenario
        changes = dict[str, Any]()
        if "skills" in values:
            changes["skills"] = rated(values["skills"], scenario.rules)
        if "immune" in values:
            changes["immune"] = tuple(map(self._definer.linker.condition, values["immune"]))
        if "effects" in values:
            changes["effects"] = tuple(self._effect(definition, *each) for each in enumerate(values["effects"]))
        if "items" in values:
            changes["items"] = {self._definer.items[normalise(key)]: count for key, count in values["items"].items()}
            taken = set(map(normalise, scenario.grenade | scenario.artifact))
            for key in (key for key in values["items"] if normalise(key) in taken):
                message = Message("“{key}” is a grenade or an artifact. List it as one, or rename the item.", key=key)
                self.refuse(definition, "items", message)
        if "zone" in values and scenario.zone:
            try:
                changes["zone"] = find_zone(values["zone"], scenario.zone)
            except Invalid as error:
                changes["zone"] = None
                self._refuse_reference(definition, "zone", error)
        return changes

    def _effect(self, definition: RawTable, place: int, effect: Effect) -> Effect:
        """With its condition's defaults for what was left out."""
        name = self._definer.linker.condition(effect.name)
        usual = self.scenario.condition.get(name)
        if usual is None:
            return effect
        written = definition.written(("effects", place))[1]
        has_mod = isinstance(written, dict) and "mod" in map(EFFECT.words.get, written)
        turns = effect.turns or usual.turns
        mod = effect.mod if has_mod else usual.mod
        return replace(effect, name=name, turns=turns, mod=mod, on=effect.on or usual.on)

    def _linked(self, definition: RawTable, key: str, written: Any, defined: Any) -> Any:
        for name in written:
            try:
                find_key(name, defined)
            except Invalid as error:
                self._refuse_reference(definition, key, error)
        try:
            return link_gear(written, defined)
        except Invalid:
            return None

    def _base(self, definition: RawTable, name: str | None, inheritors: tuple[RawTable, ...]) -> tuple[Sheet, int]:
        # A template may build on the library's of the same name.
        own = {key: each for key, each in self.found.defined["template"].items() if each is not definition}
        templates: dict[str, RawTable | Sheet] = {**own, **besides(self._library.template, own)}
        try:
            parent = None if name is None else templates[find_key(name, templates)]
        except Invalid as error:
            self._refuse_reference(definition, "template", error)
            parent = None
        if isinstance(parent, Sheet):
            self.effects_met.update(effect.name for effect in parent.effects)
            return relinked(parent, self.scenario), 1
        if parent in (definition, *inheritors) or len(inheritors) > 50:
            self.refuse(definition, "template", Message("This template is built on itself. Break the circle."))
            parent = None
        if parent is None:
            return (Sheet(), 1)
        return self.sheet(parent, (*inheritors, definition))

    def _overridden(self) -> dict[RawTable, tuple[Sheet, int]]:
        """A table with the name of an included combatant, and no template, changes just the keys that it gives."""
        made: dict[RawTable, tuple[Sheet, int]] = {}
        named: dict[str, RawTable] = {}
        for definition in self.found.combatants:
            first = named.get(plain(definition.values.get("name", "")))
            included = self.found.includes[definition.document.file]
            if first and first.document.file in included and not definition.spelled.keys() & {"template", "count"}:
                sheet = self._on_top(definition, made[first][0], definition.values)
                made[first] = replace(sheet, name=made[first][0].name), made[first][1]
                self.overrides[definition] = first
            else:
                made[definition] = self.sheet(definition)
                named.setdefault(plain(made[definition][0].name) or "\n", definition)
        return made

    def combatants(self) -> list[Sheet]:
        sheets: dict[str, Sheet] = {}
        for definition, (sheet, count) in self._overridden().items():
            if not sheet.name:
                if "name" not in definition.spelled:
                    self.refuse(definition, None, Message('A combatant needs a name. Add: name = "…".'))
                continue
            if len(sheets) + count > MAX_COMBATANTS:
                self.refuse(
                    definition, "count", Message("A fight holds at most {most} combatants.", most=MAX_COMBATANTS)
                )
                break
            names = [sheet.name] if count == 1 else [f"{sheet.name} {number + 1}" for number in range(count)]
            if len(names[-1]) > MAX_NAME:
                self.refuse(
                    definition, "name", Message("A name has at most {most} characters. Shorten it.", most=MAX_NAME)
                )
            elif taken := next((name for name in names if plain(name) in sheets), None):
                self.refuse(
                    definition, "name", Message("Two cannot share the name “{name}”. Choose another.", name=taken)
                )
            else:
                sheets |= {plain(name): replace(sheet, name=name) for name in names}
                self.origins |= dict.fromkeys(names, definition)
        return [self._with_owner(sheet, sheets) for sheet in sheets.values()]

    def _with_owner(self, sheet: Sheet, sheets: dict[str, Sheet]) -> Sheet:
        if sheet.owner is None:
            return sheet
        if plain(sheet.owner) not in sheets:
            if not self.found.is_partial:
                hint = suggestion(sheet.owner, (each.name for each in sheets.values()))
                message = Message("Nobody is called “{name}”. {hint}", name=sheet.owner, hint=hint)
                self.refuse(self.origins[sheet.name], "owner", message)
            return replace(sheet, owner=None)
        chain = {sheet.name: sheet}
        owner: Sheet | None = sheets[plain(sheet.owner)]
        while owner is not None and owner.name not in chain:
            chain[owner.name] = owner
            owner = sheets.get(plain(owner.owner or ""))
        if owner is sheet:
            self.refuse(self.origins[sheet.name], "owner", Message("{name} cannot be its own owner.", name=sheet.name))
            return replace(sheet, owner=None)
        side = next((each.side for each in chain.values() if each.side), None)
        # A companion comes with its owner, unless it says when it does, or whether it is away.
        decides = (each for each in chain.values() if each.arrives or each.away or self._says_away(each))
        arrives = next(decides, sheet).arrives
        return replace(sheet, owner=sheets[plain(sheet.owner)].name, side=side, arrives=arrives)

    def _says_away(self, sheet: Sheet) -> bool:
        return "away" in self.origins[sheet.name].spelled


def _one_spelling(sheets: list[Sheet], key: str) -> list[Sheet]:
    """“Red” and “red” are one side, spelled as it first was."""
    spellings: dict[str, str] = {}
    return [
        replace(sheet, **{key: spellings.setdefault(plain(name), name)}) if (name := getattr(sheet, key)) else sheet
        for sheet in sheets
    ]


def _turncoats(assembler: _Assembler) -> Iterator[Fault]:
    """An enemy that happens to have the name of one of the party."""
    for table, first in assembler.overrides.items():
        sheet = assembler.sheet(first)[0]
        if "side" in table.values and sheet.side and plain(sheet.side) != plain(table.values["side"]):
            message = Message("This moves {name} of {file} to another side. If it is someone else, rename this one.")
            yield table.fault("side", message.filled(name=sheet.name, file=Path(first.document.file).name))


def _ghosts(assembler: _Assembler) -> Iterator[Fault]:
    """A table that places an included character, who has since been renamed or removed."""
    found = assembler.found
    for table in found.combatants:
        keys = table.values.keys() - {"name"}
        if found.includes[table.document.file] and keys and keys <= {*PLACING} and table not in assembler.overrides:
            message = Message("No included file has “{name}”, so this is a blank sheet. Rename or remove it.")
            yield table.fault("name", message.filled(name=table.values.get("name", "")))


def _attempt(
    found: Gathered, library: Scenario, title: str, notes: str | None, known: Mentions
) -> tuple[Assembly, Mentions]:
    definer = Definer(found, library, known)
    assembler = _Assembler(found, library, definer, definer.scenario(title, notes))
    templates = {key: assembler.sheet(each)[0] for key, each in found.defined["template"].items()}
    sheets = _one_spelling(_one_spelling(assembler.combatants(), "side"), "zone")
    scenario = replace(assembler.scenario, template=templates, combatant=tuple(sheets))
    if not library.template:
        return Assembly(scenario, assembler.origins, []), known
    named = {*definer.effects_in(scenario), *assembler.effects_met}
    scenario = without_other_language(scenario, library)
    mentions = Mentions()
    warnings = [*_turncoats(assembler), *_ghosts(assembler)]
    if found.events and not found.is_partial:
        # The grammar and the rules are slow to import.
        from tracker.storage.scenario.events import read_events

        read = read_events(found, scenario, definer.linker)
        scenario = replace(scenario, event=read.events)
        warnings = warnings + read.warnings
        mentions = Mentions(labels=frozenset(read.labels), items=frozenset(read.items))
        named |= read.fills
    spare = besides(library.condition, found.defined["condition"])
    conditions = frozenset(spare.keys() & with_those_they_name(named, spare))
    return Assembly(scenario, assembler.origins, warnings), copied(mentions, conditions=conditions)


def assemble(found: Gathered, library: Scenario, title: str, notes: str | None) -> Assembly:
    """Raises BadFile with every fault found on the way."""
    faults = list(found.faults)
    assembly, mentions = _attempt(copied(found, faults=faults), library, title, notes, Mentions())
    if mentions != Mentions():
        faults = list(found.faults)
        assembly, _same = _attempt(copied(found, faults=faults), library, title, notes, mentions)
    if faults:
        files = list(dict.fromkeys(fault.file for fault in faults))
        raise BadFile(sorted(dict.fromkeys(faults), key=lambda fault: (files.index(fault.file), fault.line or 0)))
    return assembly
