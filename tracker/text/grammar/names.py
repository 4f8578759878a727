"""Finding a thing by its name, by the start of it or by one of its words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

from tracker.errors import Ambiguous
from tracker.fight import keywords
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import Lexicon, listed, normalise, plain, squash
from tracker.fight.state import State
from tracker.rules.space import zones_in
from tracker.text.i18n import _
from tracker.text.labels import ability_label, condition_label, effect_label, item_label, weapon_label

T = TypeVar("T")


def _numbers(name: str) -> list[str]:
    return re.findall("[0-9]+", plain(name))


class Names(Generic[T]):
    """Things that can be named, each by one or more spellings. The first is the one to show."""

    def __init__(self, spellings: Iterable[tuple[str, T]]) -> None:
        self.shown: dict[T, str] = {}
        self._spellings = list(spellings)
        self._by_squash: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for spelling, thing in self._spellings:
            self.shown.setdefault(thing, spelling)
            self._by_squash[squash(spelling)].append((spelling, thing))
        self.longest = max(map(len, self._by_squash), default=0)

    def exactly(self, typed: str, same_numbers: bool = False) -> list[T]:
        alike = self._by_squash.get(squash(typed), [])
        if same_numbers:
            alike = [(spelling, thing) for spelling, thing in alike if _numbers(spelling) == _numbers(typed)]
        same = [thing for spelling, thing in alike if plain(spelling) == plain(typed)]
        return list(dict.fromkeys(same or [thing for _spelling, thing in alike]))

    def starting(self, typed: str) -> list[T]:
        start = squash(typed)
        return list(dict.fromkeys(thing for name, thing in self._spellings if start and squash(name).startswith(start)))

    def with_word(self, typed: str) -> list[T]:
        """“Volkov” is enough for “Sergeant Volkov”."""
        return list(
            dict.fromkeys(thing for name, thing in self._spellings if f" {normalise(typed)} " in f"{normalise(name)} ")
        )

    def only(self, found: list[T], preferred: Iterable[T] = ()) -> T:
        found = [thing for thing in found if thing in preferred] or found
        if len(found) > 1:
            names = listed([self.shown[thing] for thing in found], most=6)
            raise Ambiguous(_("That could be any of: {names}. Type more of the name.").format(names=names))
        return found[0]


@lru_cache(maxsize=4)
def _index_of(names: tuple[str | None, ...]) -> Names[int]:
    """Names seldom change, and indexing a large roster would cost more than the rest of a command."""
    return Names((name, who) for who, name in enumerate(names) if name is not None)


def combatant_names(state: State, newcomers: Iterable[str] = ()) -> Names[int]:
    return _index_of((*[None if one.removed else one.sheet.name for one in state.roster], *newcomers))


def place_names(state: State, key: str) -> Names[str]:
    """The sides, the zones or the templates that there are."""
    if key == "template":
        return _template_names(state)
    places = zones_in(state) if key == "zone" else dict.fromkeys(one.sheet.side for one in state.everyone())
    return Names((name, plain(name)) for name in places if name)


def _template_names(state: State) -> Names[str]:
    """A template may inherit its name, so a name counts only where it is no other's key."""
    templates = state.scenario.template | state.scenario.library
    keys = dict.fromkeys([*(key for one in state.everyone() for key in one.sheet.templates), *templates])
    taken = set(map(squash, keys))
    named = [(each.name, plain(key)) for key, each in templates.items() if each.name and squash(each.name) not in taken]
    return Names([*((key, plain(key)) for key in keys), *named])


def gear_names(labels: Mapping[str, str], known: Lexicon[str] = keywords.GEAR) -> Names[str]:
    return _gear_index(tuple(labels.items()), known)


@lru_cache(maxsize=16)
def _gear_index(labels: tuple[tuple[str, str], ...], known: Lexicon[str]) -> Names[str]:
    return Names((form, key) for key, name in labels for form in (name, *(known.forms(key) or [key])))


def weapon_names(scenario: Scenario) -> Names[str]:
    return gear_names({key: weapon_label(scenario, key) for key in scenario.weapon})


def grenade_names(scenario: Scenario) -> Names[str]:
    return gear_names({key: item_label(scenario, key) for key in scenario.grenade})


def thing_names(state: State) -> Names[str]:
    """All that could be handed over."""
    scenario = state.scenario
    items = (key for one in state.everyone() for key in one.sheet.items)
    others = {key: item_label(scenario, key) for key in (*scenario.grenade, *scenario.artifact, *items)}
    return gear_names(others | {key: weapon_label(scenario, key) for key in scenario.weapon})


def effect_names(scenario: Scenario, keys: Iterable[str]) -> Names[str]:
    return gear_names({key: effect_label(scenario, key) for key in keys}, keywords.EFFECT)


def condition_names(scenario: Scenario, keys: Iterable[str]) -> Names[str]:
    """As `effect_names`, with the library's names too."""
    return gear_names({key: condition_label(scenario, key) for key in keys}, keywords.EFFECT)


def ability_names(scenario: Scenario, first: Iterable[str] = ()) -> Names[str]:
    keys = dict.fromkeys([*first, *scenario.ability])
    return Names((form, key) for key in keys for form in (ability_label(scenario, key), key))


def event_names(scenario: Scenario) -> Names[str]:
    return Names((event.name, event.name) for event in scenario.event)


def protocol_names(scenario: Scenario) -> Names[str]:
    return effect_names(scenario, (key for artifact in scenario.artifact.values() for key in artifact.protocol))
