"""Choose the part of the library that a scenario gets: what is in its language or in use, and is not redefined."""

from collections.abc import Container, Iterable, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from tracker.fight.bosses import Phase
from tracker.fight.definitions import Ability, EffectToGive
from tracker.fight.kinds import UNARMED
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.linking import find_key, in_every_phase, link_gear
from tracker.fight.schema.references import effects_named
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import is_cyrillic, normalise, squash
from tracker.messages import Message

T = TypeVar("T")


def not_redefined(library: Mapping[str, T], own: Mapping[str, Any]) -> dict[str, T]:
    """Return those of the library's definitions whose keys the scenario has not defined itself.

    Library gear with effects gives way to a shown name too, since files older than that gear may use its key as one.
    """
    own_keys = set(map(normalise, own))
    shown_names = (getattr(definition, "name", None) for definition in own.values())
    own_names = {normalise(name) for name in shown_names if name}
    return {
        key: definition
        for key, definition in library.items()
        if normalise(key) not in own_keys and not (normalise(key) in own_names and any(effects_named(definition)))
    }


def relink_sheet(sheet: Sheet, scenario: Scenario) -> Sheet:
    """Fit a library sheet to a scenario, which may redefine its gear and the defaults of its conditions."""
    grenades = {key: count for key, count in sheet.grenades.items() if key not in scenario.artifact}
    return replace(
        sheet,
        weapons=link_gear(sheet.weapons, scenario.weapon),
        grenades=link_gear(grenades, scenario.grenade),
        abilities=link_gear(sheet.abilities, scenario.ability),
        items={key: count for key, count in sheet.items.items() if key not in scenario.grenade | scenario.artifact},
        effects=tuple(scenario.effect_from(EffectToGive(effect.name)) for effect in sheet.effects),
        phase=tuple(_relink_phase(phase, scenario) for phase in sheet.phase),
    )


def _relink_phase(phase: Phase, scenario: Scenario) -> Phase:
    weapons = phase.weapons and link_gear(phase.weapons, scenario.weapon)
    abilities = phase.abilities and link_gear(phase.abilities, scenario.ability)
    return replace(phase, weapons=weapons, abilities=abilities)


def relink_ability(ability: Ability, weapons: Mapping[str, Any], templates: Mapping[str, Any]) -> Ability:
    """Fit a library ability to a scenario, which may redefine its weapon or its template under another spelling."""
    strike = ability.strike and find_key(ability.strike, weapons)
    summon = ability.summon and find_key(ability.summon, templates)
    if (strike, summon) == (ability.strike, ability.summon):
        return ability
    return replace(ability, strike=strike, summon=summon)


def reachable_effects(names: Iterable[str], conditions: Mapping[str, Any]) -> list[str]:
    """List these effects, the effects that their conditions name, and so on."""
    reached = dict.fromkeys(names)
    queue = list(reached)
    for name in queue:
        new = [other for other in effects_named(conditions.get(name)) if other not in reached]
        reached |= dict.fromkeys(new)
        queue += new
    return list(reached)


def only_a_label(name: str) -> str:
    return Message("“{name}” is only a label here. For the library's rules, add: [condition.{name}]", name=name)


def is_russian(scenario: Scenario) -> bool:
    """Judge by most of the combatants' names, or else by the title."""
    names = [sheet.name for sheet in scenario.combatant] or [scenario.title]
    return 2 * sum(map(is_cyrillic, names)) > len(names)


def with_library_subset(scenario: Scenario, library: Scenario) -> Scenario:
    """Take a scenario that has the whole library, and drop the unused part that is in the other language."""
    in_russian = is_russian(scenario)

    def subset(definitions: dict[str, T], from_library: dict[str, T], used: Container[str]) -> dict[str, T]:
        return {
            key: definition
            for key, definition in definitions.items()
            if key in used or definition is not from_library.get(key) or is_cyrillic(key) == in_russian
        }

    own_sheets = [
        each for sheet in (*scenario.combatant, *scenario.template.values()) for each in in_every_phase(sheet)
    ]
    own_abilities = {key for sheet in own_sheets for key in (*sheet.abilities, *sheet.uses)}
    own_abilities |= {key for artifact in scenario.artifact.values() for key in artifact.abilities}
    summoned = {ability.summon for ability in subset(scenario.ability, library.ability, own_abilities).values()}
    templates = {
        key: relink_sheet(sheet, scenario)
        for key, sheet in not_redefined(library.template, scenario.template).items()
        if is_cyrillic(key) == in_russian or key in summoned
    }
    sheets = own_sheets + [each for sheet in templates.values() for each in in_every_phase(sheet)]

    used_abilities = own_abilities | {key for sheet in sheets for key in (*sheet.abilities, *sheet.uses)}
    abilities = subset(scenario.ability, library.ability, used_abilities)

    used_gear = {key for sheet in sheets for key in (*sheet.arsenal, *sheet.ammo, *sheet.grenades)} | {UNARMED}
    carried = {key for sheet in own_sheets for key in (*sheet.weapons, *sheet.ammo, *sheet.grenades)}
    struck_with = {ability.strike for ability in abilities.values() if ability.strike}
    used_gear |= struck_with
    carried |= struck_with
    weapons = _without_shadowing(subset(scenario.weapon, library.weapon, used_gear), library.weapon, carried)
    grenades = _without_shadowing(subset(scenario.grenade, library.grenade, used_gear), library.grenade, carried)
    for key, sheet in templates.items():
        remaining = {name: count for name, count in sheet.grenades.items() if name in grenades}
        templates[key] = replace(sheet, grenades=remaining)

    causes = (*weapons.values(), *grenades.values(), *abilities.values(), *(sheet.aura for sheet in templates.values()))
    named_effects = (name for cause in causes for name in effects_named(cause))
    used_conditions = set(reachable_effects(named_effects, library.condition))
    library_conditions = subset(scenario.library_condition, library.condition, used_conditions)
    present = (library_conditions | scenario.condition).keys() & library.condition.keys()
    return replace(
        scenario,
        weapon=weapons,
        grenade=grenades,
        library=templates,
        ability=_with_translations(abilities, "clear", present),
        condition=_with_translations(scenario.condition, "unless", present),
        library_condition=_with_translations(library_conditions, "unless", present),
    )


def _without_shadowing(gear: dict[str, T], from_library: Mapping[str, T], used: set[str]) -> dict[str, T]:
    """Drop unused library gear with effects whose key begins a word in the names of the scenario's own gear.

    The library's “smoke” must not catch the word that has always meant the file's “smoke bomb”.
    """
    own_names = []
    for key, definition in gear.items():
        if definition is not from_library.get(key):
            own_names += [key, getattr(definition, "name", None) or ""]
    own_words = "".join(f" {squash(name)} {normalise(name)}" for name in own_names)

    def shadows(key: str, definition: T) -> bool:
        is_unused_library_gear = key not in used and definition is from_library.get(key)
        return is_unused_library_gear and any(effects_named(definition)) and f" {key}" in own_words

    return {key: definition for key, definition in gear.items() if not shadows(key, definition)}


def _with_translations(definitions: dict[str, Any], field: str, present: Container[str]) -> dict[str, Any]:
    """Where both languages are in one fight, make a field that lists “burning” list «горение» too."""
    result = dict(definitions)
    for key, definition in definitions.items():
        names = getattr(definition, field)
        translations = []
        for word in filter(None, map(keywords.CONDITION.get, names)):
            translations += [form for form in keywords.CONDITION.forms(word) if form in present and form not in names]
        if translations:
            result[key] = replace(definition, **{field: (*names, *translations)})
    return result
