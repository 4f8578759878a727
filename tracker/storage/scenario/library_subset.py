"""A scenario's share of the library: what it has not redefined, in its own language, and whatever else it uses."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from tracker.fight.definitions import Affliction
from tracker.fight.kinds import UNARMED
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.linking import link_gear
from tracker.fight.schema.references import effects_named
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import is_cyrillic, normalise, squash
from tracker.messages import Message

T = TypeVar("T")


def besides(stock: Mapping[str, T], own: Mapping[str, Any]) -> dict[str, T]:
    """What the library has that the scenario has not redefined.

    Its gear with effects gives way to a name too, since files older than that gear may call their own by it.
    """
    keys = set(map(normalise, own))
    names = {normalise(name) for thing in own.values() if (name := getattr(thing, "name", None))}
    return {
        key: thing
        for key, thing in stock.items()
        if normalise(key) not in keys and not (normalise(key) in names and any(effects_named(thing)))
    }


def relinked(sheet: Sheet, scenario: Scenario) -> Sheet:
    """A library sheet with this scenario's spelling of the gear, and its defaults for the conditions, it redefines."""
    grenades = {key: count for key, count in sheet.grenades.items() if key not in scenario.artifact}
    return replace(
        sheet,
        weapons=link_gear(sheet.weapons, scenario.weapon),
        grenades=link_gear(grenades, scenario.grenade),
        abilities=link_gear(sheet.abilities, scenario.ability),
        items={key: count for key, count in sheet.items.items() if key not in scenario.grenade | scenario.artifact},
        effects=tuple(scenario.effect_from(Affliction(effect.name)) for effect in sheet.effects),
    )


def with_those_they_name(names: Iterable[str], conditions: Mapping[str, Any]) -> list[str]:
    found = dict.fromkeys(names)
    for name in (queue := list(found)):
        fresh = [other for other in effects_named(conditions.get(name)) if other not in found]
        found |= dict.fromkeys(fresh)
        queue += fresh
    return list(found)


def only_a_label(name: str) -> str:
    return Message("“{name}” is only a label here. For the library's rules, add: [condition.{name}]", name=name)


def is_russian(scenario: Scenario) -> bool:
    names = [sheet.name for sheet in scenario.combatant] or [scenario.title]
    return 2 * sum(map(is_cyrillic, names)) > len(names)


def _with_twins(thing: T, key: str, present: Iterable[str]) -> T:
    """Where both halves are in one fight, what waits for “burning” waits for «горение» too."""
    names = getattr(thing, key)
    words = filter(None, map(keywords.CONDITION.get, names))
    twins = [form for word in words for form in keywords.CONDITION.forms(word) if form in present and form not in names]
    return replace(thing, **{key: (*names, *twins)}) if twins else thing  # type: ignore[type-var]


def _unshadowed(defined: dict[str, T], stock: Mapping[str, T], used: set[str]) -> dict[str, T]:
    """An unused “smoke” of the library's must not catch the word that has always meant the file's “smoke bomb”."""
    own = [(key, getattr(thing, "name", None) or "") for key, thing in defined.items() if thing is not stock.get(key)]
    names = " ".join(f"{squash(name)} {normalise(name)}" for pair in own for name in pair)
    return {
        key: thing
        for key, thing in defined.items()
        if key in used or thing is not stock.get(key) or not any(effects_named(thing)) or f" {key}" not in f" {names}"
    }


def without_other_language(scenario: Scenario, library: Scenario) -> Scenario:
    in_russian = is_russian(scenario)
    templates = {
        key: relinked(sheet, scenario)
        for key, sheet in besides(library.template, scenario.template).items()
        if is_cyrillic(key) == in_russian
    }
    own_sheets = (*scenario.combatant, *scenario.template.values())
    sheets = (*own_sheets, *templates.values())

    def kept(defined: dict[str, T], stock: dict[str, T], used: set[str]) -> dict[str, T]:
        return {
            key: thing
            for key, thing in defined.items()
            if key in used or thing is not stock.get(key) or is_cyrillic(key) == in_russian
        }

    gear = {key for sheet in sheets for key in (*sheet.arsenal, *sheet.ammo, *sheet.grenades)} | {UNARMED}
    powers = {key for sheet in sheets for key in (*sheet.abilities, *sheet.uses)}
    powers |= {key for artifact in scenario.artifact.values() for key in artifact.abilities}
    weapons = kept(scenario.weapon, library.weapon, gear)
    grenades = kept(scenario.grenade, library.grenade, gear)
    carried = {key for sheet in own_sheets for key in (*sheet.weapons, *sheet.ammo, *sheet.grenades)}
    weapons = _unshadowed(weapons, library.weapon, carried)
    grenades = _unshadowed(grenades, library.grenade, carried)
    for key, sheet in templates.items():
        templates[key] = replace(sheet, grenades={name: n for name, n in sheet.grenades.items() if name in grenades})
    abilities = kept(scenario.ability, library.ability, powers)
    named = (
        name for each in (weapons, grenades, abilities) for thing in each.values() for name in effects_named(thing)
    )
    spare = kept(scenario.library_condition, library.condition, set(with_those_they_name(named, library.condition)))
    present = (spare | scenario.condition).keys() & library.condition.keys()
    return replace(
        scenario,
        weapon=weapons,
        grenade=grenades,
        library=templates,
        ability={key: _with_twins(ability, "clear", present) for key, ability in abilities.items()},
        condition={key: _with_twins(each, "unless", present) for key, each in scenario.condition.items()},
        library_condition={key: _with_twins(each, "unless", present) for key, each in spare.items()},
    )
