"""From validated tables to a scenario: templates, counts, references, and warnings about likely slips."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from tracker.errors import BadFile, Fault
from tracker.fight.keys import find_key, gear_for, link_gear, overlay, without_blood
from tracker.fight.kinds import MAX_COMBATANTS, MAX_NAME, RANKS
from tracker.fight.sheet import Artifact, Grenade, HouseRules, Scenario, Sheet, Weapon
from tracker.fight.spelling import plain, suggestion
from tracker.fight.values import Invalid, KeyPath
from tracker.fight.words import SKILL
from tracker.i18n import _
from tracker.storage.handwritten import Document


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


class _Assembler:
    def __init__(self, found: Gathered, scenario: Scenario) -> None:
        self.found = found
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
                self.refuse(grenade, None, _("A grenade needs a kind: frag, shaped or flashbang."))
            if key in defined["artifact"]:
                self.refuse(grenade, None, _("An artifact has the key “{key}” too. Rename one.").format(key=key))
        for artifact in defined["artifact"].values():
            try:
                if "needs" in artifact.values:
                    artifact.values["needs"] = find_key(artifact.values["needs"], defined["artifact"])
            except Invalid as error:
                self._refuse_reference(artifact, "needs", error)
        self.scenario = replace(
            self.scenario,
            weapon={key: Weapon(**each.values) for key, each in defined["weapon"].items()},
            grenade={key: Grenade(**{"kind": "frag", **each.values}) for key, each in defined["grenade"].items()},
            artifact={key: Artifact(**each.values) for key, each in defined["artifact"].items()},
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
        templates = self.found.defined["template"]
        try:
            parent = None if name is None else templates[find_key(name, templates)]
        except Invalid as error:
            self._refuse_reference(definition, "template", error)
            parent = None
        if parent in (definition, *inheritors) or len(inheritors) > 50:
            self.refuse(definition, "template", _("This template is built on itself. Break the circle."))
            parent = None
        return (Sheet(), 1) if parent is None else self.sheet(parent, (*inheritors, definition))

    def combatants(self) -> list[Sheet]:
        sheets: dict[str, Sheet] = {}
        for definition in self.found.combatants:
            sheet, count = self.sheet(definition)
            if not sheet.name:
                if "name" not in definition.spelled:
                    self.refuse(definition, None, _('A combatant needs a name. Add: name = "…".'))
                continue
            if len(sheets) + count > MAX_COMBATANTS:
                self.refuse(
                    definition, "count", _("A fight holds at most {most} combatants.").format(most=MAX_COMBATANTS)
                )
                break
            names = [sheet.name] if count == 1 else [f"{sheet.name} {number + 1}" for number in range(count)]
            if len(names[-1]) > MAX_NAME:
                self.refuse(
                    definition, "name", _("A name has at most {most} characters. Shorten it.").format(most=MAX_NAME)
                )
            elif taken := next((name for name in names if plain(name) in sheets), None):
                self.refuse(
                    definition, "name", _("Two cannot share the name “{name}”. Choose another.").format(name=taken)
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
                message = _("Nobody is called “{name}”. {hint}").format(name=sheet.owner, hint=hint)
                self.refuse(self.origins[sheet.name], "owner", message)
            return sheet
        chain = {sheet.name: sheet}
        owner: Sheet | None = sheets[plain(sheet.owner)]
        while owner is not None and owner.name not in chain:
            chain[owner.name] = owner
            owner = sheets.get(plain(owner.owner or ""))
        if owner is sheet:
            self.refuse(self.origins[sheet.name], "owner", _("{name} cannot be its own owner.").format(name=sheet.name))
        side = next((each.side for each in chain.values() if each.side), None)
        return replace(sheet, owner=sheets[plain(sheet.owner)].name, side=side)


def _one_spelling(sheets: list[Sheet], key: str) -> list[Sheet]:
    """“Red” and “red” are one side, spelled as it first was."""
    spellings: dict[str, str] = {}
    return [
        replace(sheet, **{key: spellings.setdefault(plain(name), name)}) if (name := getattr(sheet, key)) else sheet
        for sheet in sheets
    ]


def assemble(found: Gathered, title: str, notes: str | None) -> tuple[Scenario, list[Fault]]:
    """The scenario and its warnings. Raises BadFile with every fault found on the way."""
    assembler = _Assembler(found, Scenario(title, notes, HouseRules(**found.rules)))
    assembler.gear()
    templates = {key: assembler.sheet(each)[0] for key, each in found.defined["template"].items()}
    sheets = _one_spelling(_one_spelling(assembler.combatants(), "side"), "zone")
    if found.faults:
        files = list(dict.fromkeys(fault.file for fault in found.faults))
        raise BadFile(sorted(dict.fromkeys(found.faults), key=lambda fault: (files.index(fault.file), fault.line or 0)))
    scenario = replace(assembler.scenario, template=templates, combatant=tuple(sheets))
    first_copies = {assembler.origins[sheet.name]: sheet for sheet in reversed(sheets)}
    warnings = [
        origin.fault(key, message)
        for origin, sheet in reversed(first_copies.items())
        for key, message in (*_misspelt_skills(scenario, sheet), *_thin_armour(scenario.rules, sheet))
    ]
    return scenario, warnings


def _one_letter_apart(first: str, second: str) -> bool:
    """One letter added, dropped, changed, or swapped with its neighbour."""
    if first == second or abs(len(first) - len(second)) > 1 or min(len(first), len(second)) < 3:
        return False
    same = next((place for place, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return True
    one, other = first[same:], second[same:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one == other[1::-1] + other[2:]


def _misspelt_skills(scenario: Scenario, sheet: Sheet) -> list[tuple[str, str]]:
    carried = {scenario.weapon[key].skill or "" for key in sheet.weapons}
    used = {*SKILL.forms(), *carried}
    known = used | {weapon.skill or "" for weapon in scenario.weapon.values()}
    elsewhere = {skill for other in scenario.combatant[:200] for skill in other.skills}
    message = _("The skill “{skill}” is one letter from “{other}”. Make them the same if they are one skill.")
    return [
        ("skills", message.format(skill=skill, other=other))
        for skill in sheet.skills
        if skill not in used
        for other in sorted(carried if skill in known else known | elsewhere)
        if _one_letter_apart(skill, other)
    ]


def _thin_armour(rules: HouseRules, sheet: Sheet) -> list[tuple[str, str]]:
    """A successful toughness roll is worth a row of the table, about four points; armour takes that roll away."""
    rank = sheet.toughness_rank or ("ordinary" if rules.toughness == "everyone" else None)
    protection = max(0, sheet.armour) + max(0, sheet.ward)
    if rank is None or not protection:
        return []
    # Against a typical attack that hits: a total of 15.
    chance = min(20, max(0, 6 + rules.rank_bonus[RANKS.index(rank)])) / 20
    if protection >= 4 * chance:
        return []
    message = _("{name}: armour of {armour} protects less than the toughness roll it displaces. Raise it or drop it.")
    return [("armour", message.format(name=sheet.name, armour=protection))]
