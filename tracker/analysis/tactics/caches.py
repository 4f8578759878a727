"""Find the `TacticsCache` for a fight. All fights with the same definitions share one."""

from typing import NamedTuple

from msgspec.structs import replace

from tracker.analysis.tactics.options import TacticsCache
from tracker.fight.scenario import Scenario
from tracker.fight.state import State

_MOST_CACHE_SIZE = 50_000
_MOST_CACHES = 16


class _Lookup(NamedTuple):
    """All of a state that decides which cache it has, and that cache."""

    scenario: Scenario
    fields: object
    labels: tuple[str, ...]
    cache: TacticsCache


_caches: list[TacticsCache] = []
_latest: _Lookup | None = None


def clear_caches() -> None:
    global _latest
    _caches.clear()
    _latest = None


def tactics_cache(state: State) -> TacticsCache:
    """Return a fight's cache. It starts afresh when it has grown large."""
    global _latest
    labels = _library_labels(state)
    if _latest is not None:
        scenario, fields, latest_labels, cache = _latest
        if cache.size >= _MOST_CACHE_SIZE:
            clear_caches()
        elif scenario is state.scenario and fields == state.fields and latest_labels == labels:
            return cache
    cache = _cache_for(state, labels)
    _latest = _Lookup(state.scenario, state.fields, labels, cache)
    return cache


def _library_labels(state: State) -> tuple[str, ...]:
    """Name the effects in the fight that are mere labels, though the library has rules of that name."""
    labels: tuple[str, ...] = ()
    for combatant in state.roster:
        for effect in combatant.effects:
            if effect.name in state.scenario.library_condition and effect.name not in state.scenario.condition:
                labels += (effect.name,)
    return labels


def _cache_for(state: State, labels: tuple[str, ...]) -> TacticsCache:
    scenario = state.scenario
    # A library condition is brought in when it is first given. Counting it in already keeps the cache past that.
    conditions = {name: rules for name, rules in scenario.library_condition.items() if name not in labels}
    conditions |= scenario.condition
    definitions = replace(
        scenario, title="", notes=None, template={}, library={}, combatant=(), event=(), condition=conditions
    )
    strengths = {kind: field.strength for kind, field in state.fields.items()}
    for cache in _caches:
        if cache.field_strengths == strengths and cache.scenario == definitions:
            return cache
    if len(_caches) >= _MOST_CACHES:
        _caches.clear()
    _caches.append(TacticsCache(definitions, state))
    return _caches[-1]
