"""Where one table of a scenario's file names another."""

from collections.abc import Iterator, Mapping
from typing import Any

from tracker.fight.readers import KeyPath
from tracker.fight.spelling import normalise

_OUTCOME = ("effect.name", "clear.*")


def _on_sheets(*places: str) -> list[str]:
    return [f"{section}.*.{place}" for section in ("combatant", "template") for place in places]


# `*` is any member, and `?` a key that is itself the name.
_PLACES = {
    "weapon": _on_sheets("weapons.*", "ammo.?"),
    "grenade": [*_on_sheets("grenades.?"), "ability.*.spends"],
    "artifact": [*_on_sheets("artifacts.*", "charges.?"), "artifact.*.needs", "ability.*.spends"],
    "ability": [*_on_sheets("abilities.*", "uses.?"), "artifact.*.abilities.*"],
    "template": _on_sheets("template"),
    "zone": [*_on_sheets("zone"), "zone.*.next_to.*"],
    "combatant": [*_on_sheets("owner"), "event.*.fallen.*"],
    "condition": [
        *_on_sheets("effects.*.name", "immune.*"),
        *(
            f"{table}.{place}"
            for table in ("weapon.*", "ability.*", "condition.*.each_turn", "rules.hold_failure.*")
            for place in _OUTCOME
        ),
        *("grenade.*.effect", "zone.*.effect", "condition.*.unless.*", "artifact.*.immune.*"),
        *("artifact.*.protocol.*.purges.*", "artifact.*.protocol.*.aftermath.name"),
    ],
}


def _matches(node: Any, steps: list[str], name: str, path: KeyPath) -> Iterator[tuple[KeyPath, bool]]:
    if not steps:
        if isinstance(node, str) and normalise(node) == name:
            yield path, False
        return
    members = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, member in members:
        if steps[0] == "?" and normalise(str(key)) == name:
            yield (*path, key), True
        elif steps[0] in ("*", key):
            yield from _matches(member, steps[1:], name, (*path, key))


def mentions(values: Mapping[str, Any], section: str, name: str) -> list[tuple[KeyPath, bool]]:
    """Each path in a file's English values at which the name stands, and whether it is the key there."""
    places = _PLACES.get(section, ())
    return [found for place in places for found in _matches(values, place.split("."), normalise(name), ())]
