"""Build all that a scenario defines from its raw tables: house rules, gear, abilities, conditions and zones."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from tracker.fight.conditions import BUILT_IN, LABEL, find_condition_cycle
from tracker.fight.definitions import Ability, Artifact, Condition, Grenade, HouseRules, Outcome, Weapon, Zone
from tracker.fight.scenario import Scenario
from tracker.fight.schema.linking import find_key
from tracker.fight.schema.reactions import reaction_faults
from tracker.fight.schema.readers import Invalid, KeyPath, Problem
from tracker.fight.schema.references import NEEDS_KIND, Linker, effects_named
from tracker.fight.spelling import normalise, suggestion
from tracker.messages import Message
from tracker.storage.scenario.library_subset import not_redefined, relink_ability
from tracker.storage.scenario.raw_tables import LateNames, RawTable, RawTables

_SECTIONS_NAMING_EFFECTS = ("weapon", "grenade", "ability", "condition", "zone")


def tables_naming_effects(tables: RawTables) -> list[RawTable]:
    naming = [table for section in _SECTIONS_NAMING_EFFECTS for table in tables.definitions[section].values()]
    if "hold_failure" in tables.rules:
        naming.append(tables.rules["hold_failure"])
    return naming


def nested_outcomes(table: RawTable) -> Iterator[tuple[KeyPath, Outcome]]:
    """Yield the outcomes that are tables of their own inside this one."""
    if "each_turn" in table.values:
        yield ("each_turn",), table.values["each_turn"]
    for reflex, outcome in table.values.get("hold_failure", {}).items():
        yield ("hold_failure", reflex), outcome


def labels_in(table: RawTable) -> Iterator[tuple[KeyPath, str]]:
    """Yield the effects that are written as tables. Such an effect may be a label, with no condition behind it."""
    effects: dict[KeyPath, Any] = {("effect",): table.values.get("effect")}
    for at, outcome in nested_outcomes(table):
        effects[(*at, "effect")] = outcome.effect
    for path, effect in effects.items():
        if effect is not None:
            _written_path, written = table.as_written(path)
            if isinstance(written, dict):
                yield path, effect.name


def _all_labels(tables: RawTables) -> Iterator[str]:
    """Yield each name that the files make known as an effect, whether or not it is a condition."""
    for table in tables_naming_effects(tables):
        yield from (name for _path, name in labels_in(table))
    for sheet in tables.sheets:
        yield from (effect.name for effect in sheet.values.get("effects", ()))
    for artifact in tables.definitions["artifact"].values():
        for key, protocol in artifact.values.get("protocol", {}).items():
            yield key
            if protocol.aftermath:
                yield protocol.aftermath.name


def _item_spellings(tables: RawTables, library: Scenario, late_names: LateNames) -> dict[str, str]:
    """Choose one spelling of each plain item, by its normal form. The first sheet to list it decides."""
    item_lists = [
        *(sheet.items for sheet in library.template.values()),
        *(sheet.values.get("items", ()) for sheet in tables.sheets),
        *(phase.items or () for sheet in tables.sheets for phase in sheet.values.get("phase", ())),
        sorted(late_names.items),
    ]
    spellings: dict[str, str] = {}
    for names in item_lists:
        spellings |= {normalise(name): name for name in names if normalise(name) not in spellings}
    return spellings


def find_zone(name: str, zones: Mapping[str, Any]) -> str:
    """Return the key of the zone with this name. Raises Invalid."""
    try:
        return find_key(name, zones)
    except Invalid:
        message = Message("There is no zone “{name}”. {hint}", name=name, hint=suggestion(name, zones))
        raise Invalid(((), message)) from None


class DefinitionBuilder:
    """Turn raw tables into definitions, and link the names in them. Faults are added to the raw tables."""

    def __init__(self, tables: RawTables, library: Scenario, late_names: LateNames) -> None:
        self._tables = tables
        self._library = library
        self._late_names = late_names
        self._definitions = tables.definitions
        self._library_conditions = not_redefined(library.condition, self._definitions["condition"])
        shown_names = {key: table.values.get("name") for key, table in self._definitions["condition"].items()}
        labels = [*sorted(late_names.labels), *_all_labels(tables)]
        self.linker = Linker(shown_names | dict.fromkeys(self._library_conditions), labels)
        self.item_spellings = _item_spellings(tables, library, late_names)

    def build(self, title: str, notes: str | None) -> Scenario:
        """Return a scenario with its own definitions and the whole library, and no combatants yet."""
        definitions = self._definitions
        library = self._library
        weapons = {key: Weapon(**self._linked_values(table, Weapon)) for key, table in definitions["weapon"].items()}
        grenades = {key: self._grenade(key, table) for key, table in definitions["grenade"].items()}
        abilities = {key: self._ability(table, weapons) for key, table in definitions["ability"].items()}
        weapons |= not_redefined(library.weapon, weapons)
        templates = definitions["template"] | not_redefined(library.template, definitions["template"])
        for key, ability in not_redefined(library.ability, abilities).items():
            abilities[key] = relink_ability(ability, weapons, templates)
        artifacts = {key: self._artifact(table, abilities) for key, table in definitions["artifact"].items()}
        conditions = self._conditions()
        unused_conditions = {key: rules for key, rules in self._library_conditions.items() if key not in conditions}
        return Scenario(
            title,
            notes,
            self._house_rules(),
            weapon=weapons,
            grenade=grenades | not_redefined(library.grenade, grenades | artifacts),
            artifact=artifacts | not_redefined(library.artifact, artifacts | grenades),
            ability=abilities,
            condition=conditions,
            library_condition=unused_conditions,
            zone=self._zones(),
        )

    def effects_in(self, scenario: Scenario) -> Iterator[str]:
        """Yield the effects named by the scenario's own definitions, and by the abilities that artifacts grant."""
        causes: list[Any] = [scenario.rules]
        for section in _SECTIONS_NAMING_EFFECTS:
            causes += [getattr(scenario, section)[key] for key in self._definitions[section]]
        for artifact in scenario.artifact.values():
            causes += [scenario.ability[key] for key in artifact.abilities]
        for cause in causes:
            yield from effects_named(cause)

    def _linked_values(self, table: RawTable, struct: type) -> dict[str, Any]:
        """Return a table's values, with each effect under the key that the scenario knows it by."""
        if self._tables.has_too_many_faults:
            return table.values
        problems: list[Problem] = []
        values = self.linker.linked(table.values, struct, problems)
        for path, message in problems:
            self._tables.add_reference_fault(table, path, message)
        return values

    def _link_name(self, table: RawTable, at: KeyPath, name: str, targets: Mapping[str, Any]) -> str | None:
        """Return the key that a name refers to, or report a fault and return None."""
        if self._tables.has_too_many_faults:
            return None
        try:
            if at[0] == "next_to":
                return find_zone(name, targets)
            return find_key(name, targets)
        except Invalid as error:
            self._tables.add_reference_fault(table, at, error.first_message)
            return None

    def _link_list(self, table: RawTable, key: str, targets: Mapping[str, Any]) -> tuple[str, ...]:
        """Return the keys that a list of names refers to, each once."""
        names = table.values.get(key, ())
        keys = [self._link_name(table, (key, index), name, targets) for index, name in enumerate(names)]
        return tuple(dict.fromkeys(filter(None, keys)))

    def _house_rules(self) -> HouseRules:
        rules = self._tables.rules
        values = {table: self._linked_values(table, HouseRules) for table in dict.fromkeys(rules.values())}
        return HouseRules(**{key: values[table][key] for key, table in rules.items()})

    def _grenade(self, key: str, table: RawTable) -> Grenade:
        add_fault = self._tables.add_fault
        kind = table.values.get("kind")
        if "kind" not in table.spelled:
            add_fault(table, None, NEEDS_KIND)
        if key in self._definitions["artifact"]:
            add_fault(table, None, Message("An artifact has the key “{key}” too. Rename one.", key=key))
        if kind == "cloud" and "effect" not in table.spelled:
            add_fault(table, None, Message("A cloud needs an effect: the condition that it fills a zone with."))
        cloud_keys = table.values.keys() & {"effect", "rounds"}
        if cloud_keys and kind not in (None, "cloud"):
            message = Message("Only a cloud has an effect and rounds. Make it one, or drop them.")
            add_fault(table, min(cloud_keys), message)
        return Grenade(**{"kind": "frag", **self._linked_values(table, Grenade)})

    def _artifact(self, table: RawTable, abilities: Mapping[str, Ability]) -> Artifact:
        values = dict(table.values)
        values["abilities"] = self._link_list(table, "abilities", abilities)
        if "needs" in values:
            artifacts = self._definitions["artifact"] | self._library.artifact
            values["needs"] = self._link_name(table, ("needs",), values["needs"], artifacts)
        values["immune"] = tuple(map(self.linker.condition, values.get("immune", ())))
        return Artifact(**values)

    def _ability(self, table: RawTable, own_weapons: dict[str, Weapon]) -> Ability:
        ability = Ability(**self._linked_values(table, Ability))
        for key, message in reaction_faults(ability):
            self._tables.add_fault(table, key, message)
        if ability.strike is not None:
            weapons = own_weapons | not_redefined(self._library.weapon, own_weapons)
            ability = replace(ability, strike=self._link_name(table, ("strike",), ability.strike, weapons))
        if ability.summon is not None:
            templates = self._definitions["template"] | self._library.template
            ability = replace(ability, summon=self._link_name(table, ("summon",), ability.summon, templates))
        for key in ("count", "lasts"):
            if key in table.values and "summon" not in table.spelled:
                self._tables.add_fault(table, key, Message("This is for a summons. Name a template to summon."))
        if ability.spends is None:
            return ability
        items = self.item_spellings.values()
        own_gear = [*self._definitions["grenade"], *self._definitions["artifact"]]
        spendable = dict.fromkeys([*items, *own_gear, *self._library.grenade, *self._library.artifact])
        try:
            return replace(ability, spends=find_key(ability.spends, spendable))
        except Invalid:
            message = Message("Nobody has the item “{name}”. Put it in a sheet's items. {hint}")
            hint = suggestion(ability.spends, items)
            self._tables.add_reference_fault(table, "spends", message.filled(name=ability.spends, hint=hint))
            return ability

    def _condition(self, key: str, table: RawTable) -> Condition:
        """An empty table stands for the library's condition. A built-in condition is changed key by key."""
        if not table.raw and key in self._library.condition:
            return self._library.condition[key]
        return replace(BUILT_IN.get(key, LABEL), **self._linked_values(table, Condition))

    def _conditions(self) -> dict[str, Condition]:
        own = {key: self._condition(key, table) for key, table in self._definitions["condition"].items()}
        self._report_circles(self._library_conditions | own)
        used = self._late_names.conditions
        return own | {key: rules for key, rules in self._library_conditions.items() if key in used}

    def _report_circles(self, conditions: dict[str, Condition]) -> None:
        reported: set[str] = set()
        for key, table in self._definitions["condition"].items():
            if key in reported:
                continue
            circle = find_condition_cycle(key, conditions)
            if circle:
                reported.update(circle)
                message = Message("This condition gives itself: {chain}. Break the circle.", chain=" → ".join(circle))
                self._tables.add_fault(table, ("each_turn", "effect"), message)

    def _zones(self) -> dict[str, Zone]:
        """A link that either of two zones gives runs both ways."""
        zone_tables = self._definitions["zone"]
        # The inner dicts serve as ordered sets.
        neighbours: dict[str, dict[str, None]] = {key: {} for key in zone_tables}
        for key, table in zone_tables.items():
            for other in self._link_list(table, "next_to", zone_tables):
                if other == key:
                    message = Message("A zone is not next to itself. Name its neighbours.")
                    self._tables.add_fault(table, "next_to", message)
                neighbours[key][other] = None
                neighbours[other][key] = None
        zones = {}
        for key, table in zone_tables.items():
            effect = self._linked_values(table, Zone).get("effect")
            forms = table.values.get("forms") or ()
            zones[key] = Zone(tuple(neighbours[key]), effect, forms, hidden=bool(table.values.get("hidden")))
        return zones
