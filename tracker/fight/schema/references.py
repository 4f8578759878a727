"""Check the effects that a definition names, and spell them as the fight spells them."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.fight import schema
from tracker.fight.bosses import Aura, Phase
from tracker.fight.commands import Define
from tracker.fight.conditions import BUILT_IN
from tracker.fight.definitions import Ability, Condition, Definition, EffectToGive, Grenade, HouseRules, Weapon
from tracker.fight.kinds import DefinitionKind
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.linking import find_key, gear_definitions, link_gear, resolve_skill_levels
from tracker.fight.schema.mentions import Mention, mentions_in, names_in, with_mentions
from tracker.fight.schema.readers import Invalid, KeyPath, Problem, invalid
from tracker.fight.spelling import normalise, suggestion
from tracker.messages import Message

# The struct for each kind of definition.
DEFINITION_STRUCTS: dict[str, Any] = {"weapon": Weapon, "grenade": Grenade, "ability": Ability, "condition": Condition}
NEEDS_KIND = Message("A grenade needs a kind: frag, shaped, flashbang or cloud.")
# The kinds of a `ConditionKey`. Naming one brings the condition's rules into the fight.
_CONDITION_KEY_KINDS = ("condition",)


def effects_named(thing: object) -> list[str]:
    """List every effect that a definition, or the house rules, can give, end or wait for."""
    return [mention.name for mention in mentions_in(thing) if mention.kinds == _CONDITION_KEY_KINDS]


def labels_in(scenario: Scenario) -> list[str]:
    """List the effects that the scenario names outside its library and events, whether or not they have rules."""
    own_part = replace(scenario, library={}, library_condition={}, event=())
    return names_in(own_part, "condition")


class Linker:
    """Checks and respells the names of effects.

    A bare name must be a known effect. A name with a duration or more may be new, and is then only a label.
    """

    def __init__(self, conditions: Mapping[str, str | None], labels: Iterable[str]) -> None:
        """`conditions` maps each condition's key to its name, if it has one."""
        self._conditions = list(conditions)
        # These two map a normalised name to the fight's spelling: of any effect, and of a condition's key.
        self._effects = {normalise(name): name for name in (*labels, *keywords.EFFECT, *BUILT_IN)}
        self._condition_keys = {normalise(name): key for key, name in conditions.items() if name}
        self._condition_keys |= {normalise(key): key for key in conditions}
        self._effects |= self._condition_keys

    def condition(self, name: str) -> str:
        """Return the key of the condition with this name, or the name itself if no condition has it."""
        return self._condition_keys.get(normalise(name), name)

    def effect(self, name: str, problems: list[Problem], at: KeyPath = ()) -> str:
        """Return the fight's spelling of an effect. An unknown name is added to `problems` and returned unchanged."""
        if normalise(name) not in self._effects:
            hint = suggestion(name, dict.fromkeys([*self._conditions, *self._effects.values()]))
            message = Message("There is no condition or effect “{name}”. {hint}", name=name, hint=hint)
            problems.append((at, message))
        return self._effects.get(normalise(name), name)

    def linked(self, values: Mapping[str, Any], shape: type, problems: list[Problem]) -> dict[str, Any]:
        """Respell the effects in a table, which has the fields of `shape`. Each fault is added to `problems`."""

        def link(mention: Mention) -> Any:
            if mention.kinds != _CONDITION_KEY_KINDS:
                return mention.name
            if not isinstance(mention.holder, EffectToGive):
                return self.effect(mention.name, problems, mention.path)
            if mention.holder == EffectToGive(mention.name):
                return self.effect(mention.name, problems, mention.path[:-1])
            # It has more than a name, so an unknown name is a new label.
            return self._effects.get(normalise(mention.name), mention.name)

        return with_mentions(dict(values), link, shape)


def linked_values(
    scenario: Scenario,
    values: Mapping[str, Any],
    labels: Iterable[str] = (),
    new_condition: str | None = None,
    shape: type = HouseRules,
) -> dict[str, Any]:
    """Respell the effects in a `define` or a `rule`. `labels` are the effects that combatants have. Raises Invalid."""
    known = scenario.library_condition | scenario.condition
    conditions = {key: condition.name for key, condition in known.items()}
    if new_condition is not None:
        conditions.setdefault(new_condition, None)
    problems: list[Problem] = []
    linker = Linker(conditions, [*labels_in(scenario), *labels])
    linked = linker.linked(values, shape, problems)
    if problems:
        raise Invalid(*problems)
    return linked


def linked_boss_value(scenario: Scenario, key: str, value: Any, labels: Iterable[str] = ()) -> Any:
    """Check and respell the names in an aura or in phases that are given in mid-fight. Raises Invalid."""
    if key == "aura" and value is not None:
        return replace(value, **linked_values(scenario, {"effect": value.effect}, labels, shape=Aura))
    if key == "phase" and value is not None:
        return tuple(_linked_phase(scenario, phase, labels) for phase in value)
    return value


def _linked_phase(scenario: Scenario, phase: Phase, labels: Iterable[str]) -> Phase:
    values = phase.changes
    for key, definitions in gear_definitions(scenario).items():
        if key in values:
            values[key] = link_gear(values[key], definitions)
    if phase.skills:
        values["skills"] = resolve_skill_levels(phase.skills, scenario.rules)
    if phase.zone and scenario.zone:
        values["zone"] = find_key(phase.zone, scenario.zone)
    values["aura"] = linked_boss_value(scenario, "aura", phase.aura, labels)
    return replace(phase, **values)


def define_command(
    scenario: Scenario, kind: DefinitionKind, typed: str, values: Mapping[str, Any], labels: Iterable[str] = ()
) -> Define:
    """Build a `Define` from a typed key and its values, among which None restores a default. Raises Invalid."""
    defined: Mapping[str, Struct] = getattr(scenario, kind)
    if kind == "condition":
        defined = {**BUILT_IN, **scenario.library_condition, **defined}
        key = _existing_spelling(schema.EFFECT_NAME.read(typed), defined)
        new_condition = key
    else:
        key = _existing_spelling(schema.GEAR.read(typed), defined)
        new_condition = None
    linked = linked_values(scenario, values, labels, new_condition, DEFINITION_STRUCTS[kind])
    given = {name: value for name, value in linked.items() if value is not None}
    if "strike" in given:
        given["strike"] = find_key(given["strike"], scenario.weapon)
    if "summon" in given:
        given["summon"] = find_key(given["summon"], scenario.template | scenario.library)
    if kind == "grenade" and "kind" not in given:
        if key not in defined or "kind" in values:
            raise invalid(NEEDS_KIND)
        given["kind"] = scenario.grenade[key].kind
    definition = DEFINITION_STRUCTS[kind](**given)
    return Define(key, Definition(**{kind: definition}), tuple(values))


def _existing_spelling(key: str, defined: Iterable[str]) -> str:
    """Return the key as it is already spelled among the definitions, or unchanged if it is new."""
    for existing in defined:
        if normalise(existing) == normalise(key):
            return existing
    return key
