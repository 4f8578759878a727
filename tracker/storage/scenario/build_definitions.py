"""From validated tables to all that a scenario defines: house rules, gear, abilities, conditions and zones."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from tracker.fight.conditions import BUILT_IN, LABEL, circle_from
from tracker.fight.definitions import Ability, Artifact, Condition, Grenade, HouseRules, Outcome, Weapon, Zone
from tracker.fight.scenario import Scenario
from tracker.fight.schema.linking import find_key
from tracker.fight.schema.readers import MOST_FAULTS, Invalid, KeyPath, Problem
from tracker.fight.schema.references import NEEDS_KIND, Linker, effects_named
from tracker.fight.spelling import normalise, suggestion
from tracker.messages import Message
from tracker.storage.scenario.library_subset import besides
from tracker.storage.scenario.raw_tables import Gathered, Mentions, RawTable

# The sections whose tables name effects.
_NAMING = ("weapon", "grenade", "ability", "condition", "zone")


def tables_naming_effects(found: Gathered) -> list[RawTable]:
    failure = found.rules.get("hold_failure")
    return [*(each for section in _NAMING for each in found.defined[section].values()), *filter(None, [failure])]


def outcomes_in(definition: RawTable) -> Iterator[tuple[KeyPath, Outcome]]:
    """Those that are tables of their own inside it."""
    if "each_turn" in definition.values:
        yield ("each_turn",), definition.values["each_turn"]
    for reflex, outcome in definition.values.get("hold_failure", {}).items():
        yield ("hold_failure", reflex), outcome


def own_labels(definition: RawTable) -> Iterator[tuple[KeyPath, str]]:
    """An effect given as a table need not be a condition."""
    given = [((), definition.values.get("effect")), *((at, each.effect) for at, each in outcomes_in(definition))]
    for at, effect in given:
        if effect is not None and isinstance(definition.written((*at, "effect"))[1], dict):
            yield (*at, "effect"), effect.name


def _labels(found: Gathered) -> Iterator[str]:
    yield from (name for definition in tables_naming_effects(found) for _at, name in own_labels(definition))
    yield from (effect.name for sheet in found.sheets for effect in sheet.values.get("effects", ()))
    for artifact in found.defined["artifact"].values():
        for key, protocol in artifact.values.get("protocol", {}).items():
            yield from (key, *([protocol.aftermath.name] if protocol.aftermath else []))


def find_zone(name: str, zones: Mapping[str, Any]) -> str:
    """Raises Invalid."""
    try:
        return find_key(name, zones)
    except Invalid:
        message = Message("There is no zone “{name}”. {hint}", name=name, hint=suggestion(name, zones))
        raise Invalid(((), message)) from None


class Definer:
    def __init__(self, found: Gathered, library: Scenario, mentions: Mentions) -> None:
        self._found = found
        self._library = library
        self._mentions = mentions
        self._defined = found.defined
        self._spare = besides(library.condition, self._defined["condition"])
        own = {key: each.values.get("name") for key, each in self._defined["condition"].items()}
        self.linker = Linker(own | dict.fromkeys(self._spare), [*sorted(mentions.labels), *_labels(found)])
        # One spelling of each plain item, by its normal form.
        self.items: dict[str, str] = {}
        stocked = [sheet.items for sheet in library.template.values()]
        for names in (*stocked, *(sheet.values.get("items", ()) for sheet in found.sheets), sorted(mentions.items)):
            self.items |= {normalise(name): name for name in names if normalise(name) not in self.items}

    def _linked(self, definition: RawTable, shape: type) -> dict[str, Any]:
        if len(self._found.faults) >= MOST_FAULTS:
            return definition.values
        problems: list[Problem] = []
        values = self.linker.linked(definition.values, shape, problems)
        for path, message in problems:
            self._found.refuse_reference(definition, path, message)
        return values

    def _key(self, definition: RawTable, at: KeyPath, name: str, defined: Mapping[str, Any]) -> str | None:
        try:
            if len(self._found.faults) < MOST_FAULTS:
                return (find_zone if at[0] == "next_to" else find_key)(name, defined)
        except Invalid as error:
            self._found.refuse_reference(definition, at, error.problems[0][1])
        return None

    def _keys(self, definition: RawTable, key: str, defined: Mapping[str, Any]) -> tuple[str, ...]:
        written = enumerate(definition.values.get(key, ()))
        return tuple(
            dict.fromkeys(filter(None, (self._key(definition, (key, n), name, defined) for n, name in written)))
        )

    def _rules(self) -> HouseRules:
        linked = {table: self._linked(table, HouseRules) for table in dict.fromkeys(self._found.rules.values())}
        return HouseRules(**{key: linked[table][key] for key, table in self._found.rules.items()})

    def _grenade(self, key: str, definition: RawTable) -> Grenade:
        refuse = self._found.refuse
        kind = definition.values.get("kind")
        if "kind" not in definition.spelled:
            refuse(definition, None, NEEDS_KIND)
        if key in self._defined["artifact"]:
            refuse(definition, None, Message("An artifact has the key “{key}” too. Rename one.", key=key))
        if kind == "cloud" and "effect" not in definition.spelled:
            refuse(definition, None, Message("A cloud needs an effect: the condition that it fills a zone with."))
        if kind not in (None, "cloud") and (extra := definition.values.keys() & {"effect", "rounds"}):
            refuse(definition, min(extra), Message("Only a cloud has an effect and rounds. Make it one, or drop them."))
        return Grenade(**{"kind": "frag", **self._linked(definition, Grenade)})

    def _artifact(self, definition: RawTable, abilities: Mapping[str, Ability]) -> Artifact:
        values = {**definition.values, "abilities": self._keys(definition, "abilities", abilities)}
        if "needs" in values:
            artifacts = self._defined["artifact"] | self._library.artifact
            values["needs"] = self._key(definition, ("needs",), values["needs"], artifacts)
        return Artifact(**{**values, "immune": tuple(map(self.linker.condition, values.get("immune", ())))})

    def _ability(self, definition: RawTable) -> Ability:
        ability = Ability(**self._linked(definition, Ability))
        if ability.spends is None:
            return ability
        counted = (self._defined["grenade"], self._defined["artifact"], self._library.grenade, self._library.artifact)
        things = {key: None for keys in (self.items.values(), *counted) for key in keys}
        try:
            return replace(ability, spends=find_key(ability.spends, things))
        except Invalid:
            message = Message("Nobody has the item “{name}”. Put it in a sheet's items. {hint}")
            hint = suggestion(ability.spends, self.items.values())
            self._found.refuse_reference(definition, "spends", message.filled(name=ability.spends, hint=hint))
            return ability

    def _conditions(self) -> dict[str, Condition]:
        """One of the game's own is changed key by key, and an empty table stands for the library's."""
        own = {
            key: replace(BUILT_IN.get(key, LABEL), **self._linked(each, Condition))
            if each.raw or key not in self._library.condition
            else self._library.condition[key]
            for key, each in self._defined["condition"].items()
        }
        every = self._spare | own
        told = set[str]()
        for key, definition in self._defined["condition"].items():
            if key not in told and (circle := circle_from(key, every)):
                told.update(circle)
                message = Message("This condition gives itself: {chain}. Break the circle.", chain=" → ".join(circle))
                self._found.refuse(definition, ("each_turn", "effect"), message)
        return own | {key: each for key, each in self._spare.items() if key in self._mentions.conditions}

    def _zones(self) -> dict[str, Zone]:
        tables = self._defined["zone"]
        links: dict[str, dict[str, None]] = {key: {} for key in tables}
        for key, definition in tables.items():
            for other in self._keys(definition, "next_to", tables):
                if other == key:
                    message = Message("A zone is not next to itself. Name its neighbours.")
                    self._found.refuse(definition, "next_to", message)
                links[key][other] = links[other][key] = None
        return {
            key: Zone(tuple(links[key]), self._linked(each, Zone).get("effect"), each.values.get("forms") or ())
            for key, each in tables.items()
        }

    def scenario(self, title: str, notes: str | None) -> Scenario:
        """With the whole library, and nobody in it yet."""
        defined = self._defined
        library = self._library
        weapons = {key: Weapon(**self._linked(each, Weapon)) for key, each in defined["weapon"].items()}
        grenades = {key: self._grenade(key, each) for key, each in defined["grenade"].items()}
        abilities = {key: self._ability(each) for key, each in defined["ability"].items()}
        abilities |= besides(library.ability, abilities)
        artifacts = {key: self._artifact(each, abilities) for key, each in defined["artifact"].items()}
        conditions = self._conditions()
        return Scenario(
            title,
            notes,
            self._rules(),
            weapon=weapons | besides(library.weapon, weapons),
            grenade=grenades | besides(library.grenade, grenades | artifacts),
            artifact=artifacts | besides(library.artifact, artifacts | grenades),
            ability=abilities,
            condition=conditions,
            library_condition={key: each for key, each in self._spare.items() if key not in conditions},
            zone=self._zones(),
        )

    def effects_in(self, scenario: Scenario) -> Iterator[str]:
        """Those that the scenario's own definitions name, and the abilities that its artifacts grant."""
        things = [getattr(scenario, section)[key] for section in _NAMING for key in self._defined[section]]
        things += [scenario.ability[key] for each in scenario.artifact.values() for key in each.abilities]
        return (name for thing in (scenario.rules, *things) for name in effects_named(thing))
