"""From validated tables to a scenario: templates, counts, references and the library."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from tracker.errors import BadFile, Fault
from tracker.fight.definitions import Artifact, Grenade, HouseRules, Weapon
from tracker.fight.kinds import MAX_COMBATANTS, MAX_NAME, UNARMED
from tracker.fight.readers import Invalid, KeyPath
from tracker.fight.scenario import Scenario
from tracker.fight.schema import find_key, gear_for, link_gear, overlay, without_blood
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import is_cyrillic, normalise, plain, suggestion
from tracker.messages import Message
from tracker.storage.lenient_toml import Document

T = TypeVar("T")


@dataclass(eq=False)
class Definition:
    """One table of a file: its valid values, and where to point when one of them is at fault."""

    values: dict[str, Any]
    document: Document
    at: KeyPath
    spelled: dict[str, str]

    def fault(self, key: str | None, message: str) -> Fault:
        return self.document.fault((*self.at, self.spelled[key]) if key in self.spelled else self.at, message)


@dataclass
class Gathered:
    rules: dict[str, Any] = field(default_factory=dict)
    defined: dict[str, dict[str, Definition]] = field(default_factory=lambda: defaultdict(dict))
    combatants: list[Definition] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    # A whole file could not be read, so a missing definition may only be in there.
    is_partial: bool = False


class Variation(NamedTuple):
    """Values that replace those written for the combatants of one name."""

    name: str
    values: dict[str, Any]


class Assembly(NamedTuple):
    scenario: Scenario
    origins: dict[str, Definition]


def _besides(stock: dict[str, T], own: Mapping[str, Any]) -> dict[str, T]:
    """What the library has that the scenario has not redefined."""
    taken = set(map(normalise, own))
    return {key: thing for key, thing in stock.items() if normalise(key) not in taken}


def _relinked(sheet: Sheet, scenario: Scenario) -> Sheet:
    """A library sheet with this scenario's spelling of the gear that it redefines."""
    grenades = {key: count for key, count in sheet.grenades.items() if key not in scenario.artifact}
    gear = {"weapons": link_gear(sheet.weapons, scenario.weapon), "grenades": link_gear(grenades, scenario.grenade)}
    return overlay(replace(sheet, grenades={}), gear)


class _Assembler:
    def __init__(self, found: Gathered, library: Scenario, scenario: Scenario, variation: Variation | None) -> None:
        self.found, self._library, self._variation = found, library, variation
        self.scenario = scenario
        self.origins: dict[str, Definition] = {}
        self._templates: dict[Definition, tuple[Sheet, int]] = {}

    def refuse(self, definition: Definition, key: str | None, message: str) -> None:
        self.found.faults.append(definition.fault(key, message))

    def _refuse_reference(self, definition: Definition, key: str, error: Invalid) -> None:
        if not self.found.is_partial:
            self.refuse(definition, key, error.problems[0][1])

    def gear(self) -> None:
        defined = self.found.defined
        for key, grenade in defined["grenade"].items():
            if "kind" not in grenade.spelled:
                self.refuse(grenade, None, Message("A grenade needs a kind: frag, shaped or flashbang."))
            if key in defined["artifact"]:
                self.refuse(grenade, None, Message("An artifact has the key “{key}” too. Rename one.", key=key))
        for artifact in defined["artifact"].values():
            try:
                if "needs" in artifact.values:
                    artifact.values["needs"] = find_key(
                        artifact.values["needs"], defined["artifact"] | self._library.artifact
                    )
            except Invalid as error:
                self._refuse_reference(artifact, "needs", error)
        weapons = {key: Weapon(**each.values) for key, each in defined["weapon"].items()}
        grenades = {key: Grenade(**{"kind": "frag", **each.values}) for key, each in defined["grenade"].items()}
        artifacts = {key: Artifact(**each.values) for key, each in defined["artifact"].items()}
        self.scenario = replace(
            self.scenario,
            weapon=weapons | _besides(self._library.weapon, weapons),
            grenade=grenades | _besides(self._library.grenade, grenades | artifacts),
            artifact=artifacts | _besides(self._library.artifact, artifacts | grenades),
        )

    def sheet(self, definition: Definition, inheritors: tuple[Definition, ...] = ()) -> tuple[Sheet, int]:
        """The sheet on top of its template, and how many of it there are."""
        if definition in self._templates:
            return self._templates[definition]
        values = dict(definition.values)
        base, count = self._base(definition, values.pop("template", None), inheritors)
        count = values.pop("count", count)
        for key, defined in gear_for(self.scenario).items():
            if key in values:
                values[key] = self._linked(definition, key, values[key], defined)
        self._templates[definition] = without_blood(overlay(base, values)), count
        return self._templates[definition]

    def _linked(self, definition: Definition, key: str, written: Any, defined: Any) -> Any:
        for name in written:
            try:
                find_key(name, defined)
            except Invalid as error:
                self._refuse_reference(definition, key, error)
        try:
            return link_gear(written, defined)
        except Invalid:
            return None

    def _base(self, definition: Definition, name: str | None, inheritors: tuple[Definition, ...]) -> tuple[Sheet, int]:
        # A template may build on the library's of the same name.
        own = {key: each for key, each in self.found.defined["template"].items() if each is not definition}
        templates: dict[str, Definition | Sheet] = {**own, **_besides(self._library.template, own)}
        try:
            parent = None if name is None else templates[find_key(name, templates)]
        except Invalid as error:
            self._refuse_reference(definition, "template", error)
            parent = None
        if isinstance(parent, Sheet):
            return _relinked(parent, self.scenario), 1
        if parent in (definition, *inheritors) or len(inheritors) > 50:
            self.refuse(definition, "template", Message("This template is built on itself. Break the circle."))
            parent = None
        return (Sheet(), 1) if parent is None else self.sheet(parent, (*inheritors, definition))

    def combatants(self) -> list[Sheet]:
        sheets: dict[str, Sheet] = {}
        for definition in self.found.combatants:
            sheet, count = self.sheet(definition)
            if self._variation is not None and plain(self._variation.name) == plain(sheet.name):
                count = self._variation.values.get("count", count)
                sheet = self._varied(sheet, sheet.name)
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
                sheets |= {plain(name): self._varied(sheet, name) for name in names}
                self.origins |= dict.fromkeys(names, definition)
        return [self._with_owner(sheet, sheets) for sheet in sheets.values()]

    def _varied(self, sheet: Sheet, name: str) -> Sheet:
        if self._variation is not None and plain(self._variation.name) == plain(name):
            sheet = overlay(sheet, {key: value for key, value in self._variation.values.items() if key != "count"})
        return replace(sheet, name=name)

    def _with_owner(self, sheet: Sheet, sheets: dict[str, Sheet]) -> Sheet:
        if sheet.owner is None:
            return sheet
        if plain(sheet.owner) not in sheets:
            if not self.found.is_partial:
                hint = suggestion(sheet.owner, (each.name for each in sheets.values()))
                message = Message("Nobody is called “{name}”. {hint}", name=sheet.owner, hint=hint)
                self.refuse(self.origins[sheet.name], "owner", message)
            return sheet
        chain = {sheet.name: sheet}
        owner: Sheet | None = sheets[plain(sheet.owner)]
        while owner is not None and owner.name not in chain:
            chain[owner.name] = owner
            owner = sheets.get(plain(owner.owner or ""))
        if owner is sheet:
            self.refuse(self.origins[sheet.name], "owner", Message("{name} cannot be its own owner.", name=sheet.name))
        side = next((each.side for each in chain.values() if each.side), None)
        return replace(sheet, owner=sheets[plain(sheet.owner)].name, side=side)


def _one_spelling(sheets: list[Sheet], key: str) -> list[Sheet]:
    """“Red” and “red” are one side, spelled as it first was."""
    spellings: dict[str, str] = {}
    return [
        replace(sheet, **{key: spellings.setdefault(plain(name), name)}) if (name := getattr(sheet, key)) else sheet
        for sheet in sheets
    ]


def _without_other_language(scenario: Scenario, library: Scenario) -> Scenario:
    """Of the library a fight keeps the half in its own language, and whatever it uses of the other."""
    names = [sheet.name for sheet in scenario.combatant] or [scenario.title]
    is_russian = 2 * sum(map(is_cyrillic, names)) > len(names)
    templates = {
        key: _relinked(sheet, scenario)
        for key, sheet in _besides(library.template, scenario.template).items()
        if is_cyrillic(key) == is_russian
    }
    sheets = (*scenario.combatant, *scenario.template.values(), *templates.values())
    used = {key for sheet in sheets for key in (*sheet.arsenal, *sheet.ammo, *sheet.grenades)} | {UNARMED}

    def kept(defined: dict[str, T], stock: dict[str, T]) -> dict[str, T]:
        return {
            key: thing
            for key, thing in defined.items()
            if key in used or thing is not stock.get(key) or is_cyrillic(key) == is_russian
        }

    return replace(
        scenario,
        weapon=kept(scenario.weapon, library.weapon),
        grenade=kept(scenario.grenade, library.grenade),
        library=templates,
    )


def assemble(
    found: Gathered, library: Scenario, title: str, notes: str | None, variation: Variation | None = None
) -> Assembly:
    """Raises BadFile with every fault found on the way."""
    assembler = _Assembler(found, library, Scenario(title, notes, HouseRules(**found.rules)), variation)
    assembler.gear()
    templates = {key: assembler.sheet(each)[0] for key, each in found.defined["template"].items()}
    sheets = _one_spelling(_one_spelling(assembler.combatants(), "side"), "zone")
    if found.faults:
        files = list(dict.fromkeys(fault.file for fault in found.faults))
        raise BadFile(sorted(dict.fromkeys(found.faults), key=lambda fault: (files.index(fault.file), fault.line or 0)))
    scenario = replace(assembler.scenario, template=templates, combatant=tuple(sheets))
    return Assembly(_without_other_language(scenario, library) if library.template else scenario, assembler.origins)
