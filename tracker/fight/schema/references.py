"""The effects and items that one definition names: checked, and spelled as the fight spells them."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.fight import schema
from tracker.fight.commands import Define
from tracker.fight.conditions import BUILT_IN
from tracker.fight.definitions import Ability, Affliction, Condition, Definition, Grenade, HouseRules, Weapon
from tracker.fight.kinds import DefinitionKind
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.mentions import Mention, mentions_in, names_in, with_mentions
from tracker.fight.schema.readers import Invalid, KeyPath, Problem, invalid
from tracker.fight.spelling import normalise, suggestion
from tracker.messages import Message

STRUCTS: dict[str, Any] = {"weapon": Weapon, "grenade": Grenade, "ability": Ability, "condition": Condition}
NEEDS_KIND = Message("A grenade needs a kind: frag, shaped, flashbang or cloud.")
_BRINGS_RULES = ("condition",)


def effects_named(thing: object) -> list[str]:
    """Every effect that a definition, or the house rules, can give, end or wait for."""
    return [each.name for each in mentions_in(thing) if each.kinds == _BRINGS_RULES]


def labels_in(scenario: Scenario) -> list[str]:
    """The effects that the scenario speaks of, whether or not they have rules."""
    return names_in(replace(scenario, library={}, library_condition={}, event=()), "condition")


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

    def effect(self, name: str, problems: list[Problem], at: KeyPath = ()) -> str:
        if normalise(name) not in self._effects:
            hint = suggestion(name, dict.fromkeys([*self._conditions, *self._effects.values()]))
            message = Message("There is no condition or effect “{name}”. {hint}", name=name, hint=hint)
            problems.append((at, message))
        return self._effects.get(normalise(name), name)

    def linked(self, values: Mapping[str, Any], shape: type, problems: list[Problem]) -> dict[str, Any]:
        """The values of one table, for a struct of that shape. Each fault is added to `problems`."""

        def link(mention: Mention) -> Any:
            if mention.kinds != _BRINGS_RULES:
                return mention.name
            if not isinstance(mention.holder, Affliction):
                return self.effect(mention.name, problems, mention.path)
            is_bare = mention.holder == Affliction(mention.name)
            return self.effect(mention.name, problems if is_bare else [], mention.path[:-1])

        return with_mentions(dict(values), link, shape)


def linked_values(
    scenario: Scenario,
    values: Mapping[str, Any],
    labels: Iterable[str] = (),
    new_condition: str | None = None,
    shape: type = HouseRules,
) -> dict[str, Any]:
    """The values of a `define` or a `rule`. `labels` are the effects borne now. Raises Invalid."""
    conditions = {key: each.name for key, each in (scenario.library_condition | scenario.condition).items()}
    if new_condition is not None:
        conditions.setdefault(new_condition, None)
    problems: list[Problem] = []
    linked = Linker(conditions, [*labels_in(scenario), *labels]).linked(values, shape, problems)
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
    linked = linked_values(scenario, values, labels, key if is_condition else None, STRUCTS[kind])
    given = {name: value for name, value in linked.items() if value is not None}
    if kind == "grenade" and "kind" not in given:
        if key not in defined or "kind" in values:
            raise invalid(NEEDS_KIND)
        given["kind"] = scenario.grenade[key].kind
    return Define(key, Definition(**{kind: STRUCTS[kind](**given)}), tuple(values))
