"""Put values that were read onto a sheet, and find the definitions that they refer to."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from tracker.fight.definitions import HouseRules
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.mentions import Mention, kinds_named
from tracker.fight.schema.readers import invalid
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import normalise, suggestion
from tracker.messages import Message
from tracker.refs import GEAR

_DEFAULT_SHEET = Sheet()
# These hold a number for each name. A change to one is merged into what the sheet or its template has.
MERGED_KEYS = ("skills", "grenades", "items")


def overlay(sheet: Sheet, values: Mapping[str, Any]) -> Sheet:
    """Return the sheet with these values on top. Skills, grenades and items are merged; None restores a default."""
    changes = {}
    for key, value in values.items():
        if value is None:
            changes[key] = getattr(_DEFAULT_SHEET, key)
        elif key in MERGED_KEYS:
            merged = {**getattr(sheet, key), **value}
            changes[key] = {name: number for name, number in merged.items() if number is not None}
        else:
            changes[key] = value
    return replace(sheet, **changes)


def in_every_phase(sheet: Sheet) -> list[Sheet]:
    """List a sheet as it is now, and as each of its phases will leave it."""
    versions = [sheet]
    for phase in sheet.phase:
        versions.append(overlay(versions[-1], phase.changes))
    return versions


def resolve_skill_levels(skills: Mapping[str, Any], rules: HouseRules) -> dict[str, Any]:
    """Replace each skill level given by name, such as "master", with its number in the house rules."""
    level_values = dict(zip(keywords.SKILL_LEVEL, rules.skill_levels, strict=True))
    return {skill: level_values.get(value, value) for skill, value in skills.items()}


def _normalised_name(definition: object) -> str:
    return normalise(getattr(definition, "name", None) or "")


def _has_nickname(definition: object, wanted: str) -> bool:
    return wanted in map(normalise, getattr(definition, "nicknames", ()))


def find_key(typed: str, defined: Mapping[str, Any]) -> str:
    """Find the key of the definition that a reference means, by key, by name or by nickname. Raises Invalid."""
    if typed in defined:
        return typed
    wanted = normalise(typed)
    by_key = (key for key in defined if normalise(key) == wanted)
    by_name = (key for key, definition in defined.items() if _normalised_name(definition) == wanted)
    by_nickname = (key for key, definition in defined.items() if _has_nickname(definition, wanted))
    found = next(by_key, None) or next(by_name, None) or next(by_nickname, None)
    if found is None:
        raise invalid(Message("“{name}” is not defined. {hint}", name=typed, hint=suggestion(typed, defined)))
    return found


def gear_definitions(scenario: Scenario) -> dict[str, Mapping[str, Any]]:
    """Map each gear key of a sheet, such as `weapons`, to the scenario's definitions that it refers to."""
    definitions = {}
    for key, kinds in kinds_named(Sheet).items():
        kind = kinds[0]
        if kind in GEAR:
            definitions[key] = getattr(scenario, kind)
    return definitions


def is_undefined(mention: Mention, scenario: Scenario) -> bool:
    """Tell whether a mention names gear that the scenario lacks.

    Only gear can be undefined. Anything else is made by being named, or is checked by the rule that uses it.
    """
    return all(kind in GEAR and mention.name not in getattr(scenario, kind) for kind in mention.kinds)


def link_gear(written: Iterable[str], defined: Mapping[str, Any]) -> tuple[str, ...] | dict[str, int]:
    """Replace the references in a list of gear, or in a table of counts, with the definitions' keys."""
    if isinstance(written, dict):
        return {find_key(key, defined): count for key, count in written.items()}
    return tuple(dict.fromkeys(find_key(key, defined) for key in written))


def without_device_bleeding(sheet: Sheet) -> Sheet:
    """Stop the bleeding of a device's starting wounds, since devices do not bleed."""
    if sheet.kind != "device" or not sheet.wounds:
        return sheet
    return replace(sheet, wounds=tuple(replace(wound, bleeding=False) for wound in sheet.wounds))
