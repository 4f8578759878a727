"""Finding a thing by its name, in any case, by the start of it or by one of its words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

from tracker.errors import Ambiguous
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.spelling import Lexicon, listed, normalise, plain, squash
from tracker.fight.state import State
from tracker.rules.space import zones_in
from tracker.text.grammar.vocabulary.small_words import ARTICLES, LINKS
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, condition_label, effect_label, item_label, weapon_label
from tracker.text.language.word_forms import is_form_of, own_forms

T = TypeVar("T")


def _numbers(name: str) -> list[str]:
    return re.findall("[0-9]+", plain(name))


class Fit(IntEnum):
    WHOLE = 0
    # All but a copy's number.
    STEM = 1
    PART = 2


class Names(Generic[T]):
    """Things that can be named, each by one or more spellings. The first is the one to show."""

    def __init__(self, spellings: Iterable[tuple[str, T]], forms: Iterable[tuple[str, T]] = ()) -> None:
        """`forms` are the cases that a sheet spells out."""
        self._forms = list(forms)
        self.shown: dict[T, str] = {}
        self._spellings = list(spellings)
        self._by_squash: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for spelling, thing in self._spellings:
            self.shown.setdefault(thing, spelling)
            self._by_squash[squash(spelling)].append((spelling, thing))
        self.longest = max(map(len, self._by_squash), default=0)

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[list[str], int, T, bool]]]:
        """Each word's names: their words, its place among them, the thing, and whether that is the nominative."""
        index = defaultdict(list)
        for is_nominative, spellings in ((True, self._spellings), (False, self._forms)):
            for spelling, thing in spellings:
                words = normalise(spelling).split()
                for place, word in enumerate(words):
                    index[word].append((words, place, thing, is_nominative))
        return index

    @cached_property
    def most_words(self) -> int:
        return max((len(words) for entries in self._by_word.values() for words, *_rest in entries), default=0)

    @cached_property
    def _wordy(self) -> list[str]:
        return [word for word in self._by_word if not word.isdecimal()]

    def declined(self, typed: list[str], plural: bool = False, only_nominative: bool = False) -> dict[Fit, list[T]]:
        """What these words name, each in any case. In the plural they name copies."""

        def is_same(one: str, word: str) -> bool:
            if only_nominative and not plural:
                return one == word
            return is_form_of(one, word, plural)

        if not typed or len(typed) > self.most_words:
            return {}
        # A copy's number narrows a thousand names to one.
        offset = len(typed) - 1 if typed[-1].isdecimal() else 0
        keys = [typed[-1]] if typed[-1].isdecimal() else [word for word in self._wordy if is_same(typed[0], word)]
        is_small = any(word in LINKS or word in ARTICLES for word in (typed[0], typed[-1])) or typed[0].isdecimal()
        fits: dict[Fit, dict[T, None]] = defaultdict(dict)
        for words, place, thing, is_nominative in (entry for key in keys for entry in self._by_word.get(key, ())):
            start = place - offset
            end = place - offset + len(typed)
            if start < 0 or end > len(words) or (only_nominative and not is_nominative):
                continue
            is_copy = end == len(words) - 1 and words[-1].isdecimal()
            if (is_copy or not plural) and all(map(is_same, typed, words[start:end])):
                fit = Fit.PART if start else Fit.WHOLE if end == len(words) else Fit.STEM if is_copy else Fit.PART
                if fit != Fit.PART or not is_small:
                    fits[fit][thing] = None
        return {fit: list(things) for fit, things in fits.items()}

    def is_spelled(self, thing: T, typed: str) -> bool:
        return any(each == thing and plain(name) == plain(typed) for name, each in self._by_squash[squash(typed)])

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
        # The library's twins are shown alike, and the word that is shown is the key of one of them.
        keys: set[object] = set(found)
        found = [thing for thing in found if self.shown[thing] == thing or self.shown[thing] not in keys]
        if len(found) > 1:
            names = listed([self.shown[thing] for thing in found], most=6)
            raise Ambiguous(_("That could be any of: {names}. Type more of the name.").format(names=names))
        return found[0]


def _written(name: str, forms: tuple[str, ...], thing: T) -> list[tuple[str, T]]:
    return [(form, thing) for form in own_forms(name, forms)]


@lru_cache(maxsize=4)
def _index_of(names: tuple[str | None, ...], forms: tuple[tuple[str, int], ...]) -> Names[int]:
    """Names seldom change, and indexing a large roster would cost more than the rest of a command."""
    return Names(((name, who) for who, name in enumerate(names) if name is not None), forms)


def combatant_names(state: State, newcomers: Iterable[str] = ()) -> Names[int]:
    names = [None if one.removed else one.sheet.name for one in state.roster]
    with_forms = (one for one in state.roster if one.sheet.forms and not one.removed)
    forms = (form for one in with_forms for form in _written(one.name, one.sheet.forms, one.id))
    return _index_of((*names, *newcomers), tuple(forms))


def place_names(state: State, key: str) -> Names[str]:
    """The sides, the zones or the templates that there are."""
    if key == "template":
        return _template_names(state)
    places = zones_in(state) if key == "zone" else dict.fromkeys(one.sheet.side for one in state.everyone())
    zones = state.scenario.zone if key == "zone" else {}
    forms = (form for name, zone in zones.items() for form in _written(name, zone.forms, plain(name)))
    return Names(((name, plain(name)) for name in places if name), forms)


def _template_names(state: State) -> Names[str]:
    """A template may inherit its name, so a name counts only where it is no other's key."""
    templates = state.scenario.template | state.scenario.library
    keys = dict.fromkeys([*(key for one in state.everyone() for key in one.sheet.templates), *templates])
    taken = set(map(squash, keys))
    named = [(each.name, plain(key)) for key, each in templates.items() if each.name and squash(each.name) not in taken]
    return Names([*((key, plain(key)) for key in keys), *named])


def gear_names(
    labels: Mapping[str, str], known: Lexicon[str] = keywords.GEAR, forms: Iterable[tuple[str, str]] = ()
) -> Names[str]:
    return _gear_index(tuple(labels.items()), known, tuple(forms))


@lru_cache(maxsize=32)
def _gear_index(
    labels: tuple[tuple[str, str], ...], known: Lexicon[str], forms: tuple[tuple[str, str], ...]
) -> Names[str]:
    return Names(((form, key) for key, name in labels for form in (name, *(known.forms(key) or [key]))), forms)


def weapon_names(scenario: Scenario) -> Names[str]:
    forms = ((form, key) for key, weapon in scenario.weapon.items() for form in weapon.forms)
    return gear_names({key: weapon_label(scenario, key) for key in scenario.weapon}, forms=forms)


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


def ability_names(scenario: Scenario, first: Iterable[str] = (), only_those: bool = False) -> Names[str]:
    keys = dict.fromkeys([*first, *(() if only_those else scenario.ability)])
    forms = ((form, key) for key in keys for form in scenario.ability[key].forms)
    return Names(((form, key) for key in keys for form in (ability_label(scenario, key), key)), forms)


def event_names(scenario: Scenario) -> Names[str]:
    return Names((event.name, event.name) for event in scenario.event)


def protocol_names(scenario: Scenario) -> Names[str]:
    return effect_names(scenario, (key for artifact in scenario.artifact.values() for key in artifact.protocol))
