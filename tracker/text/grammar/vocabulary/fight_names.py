"""Build an index of names for each kind of thing in a fight."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.spelling import Lexicon, name_parts, plain, squash
from tracker.fight.state import State
from tracker.rules.zones import zones_in
from tracker.text.grammar.vocabulary.name_index import NameIndex
from tracker.text.language.labels import ability_label, condition_label, effect_label, item_label, label, weapon_label
from tracker.text.language.word_forms import own_forms


class FightNames:
    """The indexes that one line needs many times. Each is built when it is first used."""

    def __init__(self, state: State) -> None:
        self.state = state

    @cached_property
    def combatants(self) -> NameIndex[int]:
        return combatant_names(self.state)

    @cached_property
    def sides(self) -> NameIndex[str]:
        return _side_names(self.state)

    @cached_property
    def zones(self) -> NameIndex[str]:
        return _zone_names(self.state)

    @cached_property
    def templates(self) -> NameIndex[str]:
        return _template_names(self.state)

    @cached_property
    def weapons(self) -> NameIndex[str]:
        return weapon_names(self.state.scenario)

    @cached_property
    def grenades(self) -> NameIndex[str]:
        return grenade_names(self.state.scenario)

    @cached_property
    def carried_gear(self) -> NameIndex[str]:
        """The weapons and grenades that are on someone's sheet."""
        scenario = self.state.scenario
        sheets = [combatant.sheet for combatant in self.state.everyone()]
        weapon_keys = {key for sheet in sheets for key in sheet.weapons}
        grenade_keys = {key for sheet in sheets for key in sheet.grenades}
        weapons = {key: weapon_label(scenario, key) for key in weapon_keys}
        grenades = {key: item_label(scenario, key) for key in grenade_keys}
        return labelled_names(grenades | weapons, nicknames=_weapon_nicknames(scenario, weapon_keys))


def combatant_names(state: State, newcomers: Iterable[str] = ()) -> NameIndex[int]:
    """Index the ids of the roster, and of the `newcomers` that are about to be added to its end."""
    names = [None if combatant.removed else combatant.sheet.name for combatant in state.roster]
    forms = []
    for combatant in state.roster:
        if combatant.sheet.forms and not combatant.removed:
            forms += [(form, combatant.id) for form in own_forms(combatant.name, combatant.sheet.forms)]
    return _combatant_index((*names, *newcomers), tuple(forms), tuple(combatant_nicknames(state)))


def combatant_nicknames(state: State) -> Iterator[tuple[str, int]]:
    """Yield each nickname with its bearer's id. One that copies share takes their numbers: “Tin Man 2”."""
    bearers = [combatant for combatant in state.roster if combatant.sheet.nicknames and not combatant.removed]
    counts = Counter(plain(nickname) for combatant in bearers for nickname in combatant.sheet.nicknames)
    for combatant in bearers:
        _stem, number = name_parts(combatant.name)
        for nickname in combatant.sheet.nicknames:
            if not number or counts[plain(nickname)] == 1:
                yield nickname, combatant.id
            if number:
                yield f"{nickname} {number}", combatant.id


# Names seldom change, and indexing a large roster would cost more than the rest of a command.
@lru_cache(maxsize=4)
def _combatant_index(
    names: tuple[str | None, ...], forms: tuple[tuple[str, int], ...], nicknames: tuple[tuple[str, int], ...]
) -> NameIndex[int]:
    return NameIndex(((name, who) for who, name in enumerate(names) if name is not None), forms, nicknames)


def group_names(state: State, kind: str) -> NameIndex[str]:
    """Index the templates, the zones or the sides, by their plain spellings."""
    if kind == "template":
        return _template_names(state)
    if kind == "zone":
        return _zone_names(state)
    return _side_names(state)


def _side_names(state: State) -> NameIndex[str]:
    sides = dict.fromkeys(combatant.sheet.side for combatant in state.everyone())
    return NameIndex((side, plain(side)) for side in sides if side)


def _zone_names(state: State) -> NameIndex[str]:
    forms = []
    for name, zone in state.scenario.zone.items():
        forms += [(form, plain(name)) for form in own_forms(name, zone.forms)]
    return NameIndex(((name, plain(name)) for name in zones_in(state) if name), forms)


def _template_names(state: State) -> NameIndex[str]:
    templates = state.scenario.template | state.scenario.library
    in_use = [key for combatant in state.everyone() for key in combatant.sheet.templates]
    keys = dict.fromkeys([*in_use, *templates])
    spellings = [(key, plain(key)) for key in keys]
    # A template may inherit its name, so a name counts only where it is no other template's key.
    taken = set(map(squash, keys))
    for key, template in templates.items():
        if template.name and squash(template.name) not in taken:
            spellings.append((template.name, plain(key)))
    return NameIndex(spellings)


def labelled_names(
    labels: Mapping[str, str],
    built_in: Lexicon[str] = keywords.GEAR,
    forms: Iterable[tuple[str, str]] = (),
    nicknames: Iterable[tuple[str, str]] = (),
) -> NameIndex[str]:
    """Index keys by their labels, and also by their `built_in` spellings, or by the key itself if it has none."""
    return _labelled_index(tuple(labels.items()), built_in, tuple(forms), tuple(nicknames))


@lru_cache(maxsize=32)
def _labelled_index(
    labels: tuple[tuple[str, str], ...],
    built_in: Lexicon[str],
    forms: tuple[tuple[str, str], ...],
    nicknames: tuple[tuple[str, str], ...],
) -> NameIndex[str]:
    spellings = []
    for key, shown in labels:
        others = built_in.forms(key) or [key]
        spellings += [(spelling, key) for spelling in (shown, *others)]
    return NameIndex(spellings, forms, nicknames)


def _weapon_nicknames(scenario: Scenario, keys: Iterable[str]) -> list[tuple[str, str]]:
    return [(nickname, key) for key in keys for nickname in scenario.weapon[key].nicknames]


def weapon_names(scenario: Scenario) -> NameIndex[str]:
    forms = ((form, key) for key, weapon in scenario.weapon.items() for form in weapon.forms)
    labels = {key: weapon_label(scenario, key) for key in scenario.weapon}
    return labelled_names(labels, forms=forms, nicknames=_weapon_nicknames(scenario, labels))


def grenade_names(scenario: Scenario) -> NameIndex[str]:
    return labelled_names({key: item_label(scenario, key) for key in scenario.grenade})


def thing_names(state: State) -> NameIndex[str]:
    """Index all that could be handed over: grenades, artifacts, items and weapons."""
    scenario = state.scenario
    items = (key for combatant in state.everyone() for key in combatant.sheet.items)
    others = {key: item_label(scenario, key) for key in (*scenario.grenade, *scenario.artifact, *items)}
    weapons = {key: weapon_label(scenario, key) for key in scenario.weapon}
    return labelled_names(others | weapons, nicknames=_weapon_nicknames(scenario, weapons))


def skill_names(state: State, who: Iterable[int]) -> NameIndex[str]:
    """Index the skills that are on these combatants' sheets."""
    skills = {skill for combatant_id in who for skill in state[combatant_id].sheet.skills}
    return labelled_names({skill: label(skill) for skill in sorted(skills)}, keywords.SKILL)


def effect_names(scenario: Scenario, keys: Iterable[str]) -> NameIndex[str]:
    return labelled_names({key: effect_label(scenario, key) for key in keys}, keywords.EFFECT)


def condition_names(scenario: Scenario, keys: Iterable[str]) -> NameIndex[str]:
    """Do as `effect_names`, but use the library's names too."""
    return labelled_names({key: condition_label(scenario, key) for key in keys}, keywords.EFFECT)


def ability_names(scenario: Scenario, first: Iterable[str] = (), only_those: bool = False) -> NameIndex[str]:
    """Index the scenario's abilities. Completion offers them in order, so the actor's own can be put `first`."""
    keys = dict.fromkeys(first)
    if not only_those:
        keys.update(dict.fromkeys(scenario.ability))
    forms = ((form, key) for key in keys for form in scenario.ability[key].forms)
    spellings = ((spelling, key) for key in keys for spelling in (ability_label(scenario, key), key))
    nicknames = ((nickname, key) for key in keys for nickname in scenario.ability[key].nicknames)
    return NameIndex(spellings, forms, nicknames)


def event_names(scenario: Scenario) -> NameIndex[str]:
    return NameIndex((event.name, event.name) for event in scenario.event)


def protocol_names(scenario: Scenario) -> NameIndex[str]:
    return effect_names(scenario, (key for artifact in scenario.artifact.values() for key in artifact.protocol))
