"""Putting values that were read onto a sheet, and finding the definitions that they refer to."""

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

_BLANK = Sheet()
_MERGED = ("skills", "grenades", "items")


def overlay(sheet: Sheet, values: Mapping[str, Any]) -> Sheet:
    """A sheet with these values on top. Skills and grenades are merged, and None restores a default."""
    changes = {}
    for key, value in values.items():
        if value is None:
            changes[key] = getattr(_BLANK, key)
        elif key in _MERGED:
            merged = {**getattr(sheet, key), **value}
            changes[key] = {name: number for name, number in merged.items() if number is not None}
        else:
            changes[key] = value
    return replace(sheet, **changes)


def rated(skills: Mapping[str, Any], rules: HouseRules) -> dict[str, Any]:
    """With each level given by name worth what the house rules say."""
    worth = dict(zip(keywords.SKILL_LEVEL, rules.skill_levels, strict=True))
    return {skill: worth.get(value, value) for skill, value in skills.items()}


def find_key(typed: str, defined: Mapping[str, Any]) -> str:
    """The definition that a reference means, by its key or by its name."""
    if typed in defined:
        return typed
    wanted = normalise(typed)
    by_key = (key for key in defined if normalise(key) == wanted)
    by_name = (key for key, thing in defined.items() if normalise(getattr(thing, "name", None) or "") == wanted)
    found = next(by_key, None) or next(by_name, None)
    if found is None:
        raise invalid(Message("“{name}” is not defined. {hint}", name=typed, hint=suggestion(typed, defined)))
    return found


def gear_for(scenario: Scenario) -> dict[str, Mapping[str, Any]]:
    """The definitions that each gear key of a sheet refers to."""
    return {key: getattr(scenario, kinds[0]) for key, kinds in kinds_named(Sheet).items() if kinds[0] in GEAR}


def is_undefined(mention: Mention, scenario: Scenario) -> bool:
    """Only gear can be. Anything else is made by being named, or is checked by the rule that uses it."""
    return all(kind in GEAR and mention.name not in getattr(scenario, kind) for kind in mention.kinds)


def link_gear(written: Iterable[str], defined: Mapping[str, Any]) -> tuple[str, ...] | dict[str, int]:
    if isinstance(written, dict):
        return {find_key(key, defined): count for key, count in written.items()}
    return tuple(dict.fromkeys(find_key(key, defined) for key in written))


def without_blood(sheet: Sheet) -> Sheet:
    """Devices do not bleed, whatever wounds they start with."""
    if sheet.kind != "device" or not sheet.wounds:
        return sheet
    return replace(sheet, wounds=tuple(replace(wound, bleeding=False) for wound in sheet.wounds))
