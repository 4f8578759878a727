"""The effects and items that one definition names: checked, and spelled as the fight spells them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from tracker.fight import keywords, schema
from tracker.fight.commands import Define
from tracker.fight.conditions import BUILT_IN
from tracker.fight.definitions import Ability, Affliction, Condition, Definition, Grenade, Outcome, Weapon
from tracker.fight.kinds import DefinitionKind
from tracker.fight.readers import Invalid, KeyPath, Problem, invalid
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import normalise, suggestion
from tracker.messages import Message

STRUCTS: dict[str, Any] = {"weapon": Weapon, "grenade": Grenade, "ability": Ability, "condition": Condition}
NEEDS_KIND = Message("A grenade needs a kind: frag, shaped, flashbang or cloud.")
# The keys under which a definition names effects, and those that hold outcomes, which do.
_NAMING = ("effect", "clear", "unless")
_HOLDING = ("each_turn", "hold_failure")


def effects_named(thing: Any) -> Iterator[str]:
    """Every effect that a definition, or the house rules, can give, end or wait for."""
    for key in (*_NAMING, *_HOLDING):
        match getattr(thing, key, None):
            case str(name) | Affliction(name=name):
                yield name
            case tuple(names):
                yield from names
            case Outcome() as outcome:
                yield from effects_named(outcome)
            case dict(outcomes):
                yield from (name for outcome in outcomes.values() for name in effects_named(outcome))


def labels_in(scenario: Scenario) -> Iterator[str]:
    """The effects that the scenario speaks of, whether or not they have rules."""
    sheets = (*scenario.combatant, *scenario.template.values())
    yield from (name for sheet in sheets for name in (*(effect.name for effect in sheet.effects), *sheet.immune))
    for key, protocol in (each for artifact in scenario.artifact.values() for each in artifact.protocol.items()):
        yield from (key, *protocol.purges, *([protocol.aftermath.name] if protocol.aftermath else []))
    things = (scenario.rules, *scenario.weapon.values(), *scenario.ability.values(), *scenario.condition.values())
    yield from (name for thing in things for name in effects_named(thing))


class Linker:
    """Knows every effect that can be named. A bare name must be one of them; with a duration or more, it is a label."""

    def __init__(self, conditions: Mapping[str, str | None], labels: Iterable[str]) -> None:
        """`conditions` has the name of each, by its key."""
        self._conditions = list(conditions)
        self._effects = {normalise(name): name for name in (*labels, *keywords.EFFECT, *BUILT_IN)}
        self._keys = {normalise(name): key for key, name in conditions.items() if name}
        self._keys |= {normalise(key): key for key in conditions}
        self._effects |= self._keys

    def condition(self, name: str) -> str:
        """Its key, if the name is a condition's."""
        return self._keys.get(normalise(name), name)

    def _effect(self, name: str, at: KeyPath, problems: list[Problem]) -> str:
        if normalise(name) not in self._effects:
            hint = suggestion(name, dict.fromkeys([*self._conditions, *self._effects.values()]))
            message = Message("There is no condition or effect “{name}”. {hint}", name=name, hint=hint)
            problems.append((at, message))
        return self._effects.get(normalise(name), name)

    def _value(self, value: Any, at: KeyPath, problems: list[Problem]) -> Any:
        match value:
            case str():
                return self._effect(value, at, problems)
            case Affliction():
                is_bare = value == Affliction(value.name)
                return replace(value, name=self._effect(value.name, at, problems if is_bare else []))
            case tuple():
                return tuple(self._value(each, (*at, place), problems) for place, each in enumerate(value))
            case Outcome():
                return replace(value, **self.linked(asdict(value), problems, at))
            case dict():
                return {key: self._value(each, (*at, key), problems) for key, each in value.items()}
        return value

    def linked(self, values: Mapping[str, Any], problems: list[Problem], at: KeyPath = ()) -> dict[str, Any]:
        """The values of one table. Each fault is added to `problems`, under English keys."""
        return {
            key: self._value(value, (*at, key), problems) if key in (*_NAMING, *_HOLDING) else value
            for key, value in values.items()
        }


def linked_values(
    scenario: Scenario, values: Mapping[str, Any], labels: Iterable[str] = (), new_condition: str | None = None
) -> dict[str, Any]:
    """The values of a `define` or a `rule`. `labels` are the effects borne now. Raises Invalid."""
    conditions = {key: each.name for key, each in (scenario.library_condition | scenario.condition).items()}
    if new_condition is not None:
        conditions.setdefault(new_condition, None)
    problems: list[Problem] = []
    linked = Linker(conditions, [*labels_in(scenario), *labels]).linked(values, problems)
    if problems:
        raise Invalid(*problems)
    return linked


def define_command(
    scenario: Scenario, kind: DefinitionKind, typed: str, values: Mapping[str, Any], labels: Iterable[str] = ()
) -> Define:
    """From the key as it was typed and the values of its table, where None restores a default. Raises Invalid."""
    is_condition = kind == "condition"
    defined: Mapping[str, Struct] = getattr(scenario, kind)
    if is_condition:
        defined = {**BUILT_IN, **scenario.library_condition, **defined}
    key = (schema.EFFECT_NAME if is_condition else schema.GEAR).read(typed)
    key = next((each for each in defined if normalise(each) == normalise(key)), key)
    linked = linked_values(scenario, values, labels, key if is_condition else None)
    given = {name: value for name, value in linked.items() if value is not None}
    if kind == "grenade" and "kind" not in given:
        if key not in defined or "kind" in values:
            raise invalid(NEEDS_KIND)
        given["kind"] = scenario.grenade[key].kind
    return Define(key, Definition(**{kind: STRUCTS[kind](**given)}), tuple(values))
