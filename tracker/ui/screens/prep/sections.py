"""The kinds of table in a scenario, and what a draft has of each: its own, and the library's."""

from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import replace

from tracker.fight import schema
from tracker.fight.definitions import Artifact, Zone
from tracker.fight.scenario import Scenario
from tracker.fight.schema.mentions import kinds_named
from tracker.fight.schema.readers import Table
from tracker.fight.schema.references import DEFINITION_STRUCTS
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.scenario.reading import library
from tracker.storage.scenario.sections import DEFINITIONS, ROOT
from tracker.text.language.i18n import N_, language
from tracker.text.language.labels import gear_label
from tracker.text.language.translation import local_word
from tracker.ui.screens.definitions import NEW_TITLES


class ScenarioSection(NamedTuple):
    table: Table
    heading: str
    new: str


SECTIONS = {
    "combatant": ScenarioSection(schema.SHEET, N_("Combatants"), N_("A new combatant")),
    "zone": ScenarioSection(schema.ZONE, N_("Zones"), N_("A new zone")),
    "event": ScenarioSection(schema.EVENT, N_("Events"), N_("A new event")),
    "weapon": ScenarioSection(schema.WEAPON, N_("Weapons"), NEW_TITLES["weapon"]),
    "grenade": ScenarioSection(schema.GRENADE, N_("Grenades"), NEW_TITLES["grenade"]),
    "ability": ScenarioSection(schema.ABILITY, N_("Abilities"), NEW_TITLES["ability"]),
    "condition": ScenarioSection(schema.CONDITION, N_("Conditions"), NEW_TITLES["condition"]),
    "artifact": ScenarioSection(schema.ARTIFACT, N_("Artifacts"), N_("A new artifact")),
    "template": ScenarioSection(schema.SHEET, N_("Templates"), N_("A new template")),
}


def _sections_named() -> dict[str, str]:
    """The section that each key of a table picks from."""
    named = (
        each for shape in (Sheet, Zone, Artifact, *DEFINITION_STRUCTS.values()) for each in kinds_named(shape).items()
    )
    sections = ((key, [kind for kind in kinds if kind in DEFINITIONS]) for key, kinds in named)
    return {key: kinds[0] for key, kinds in sections if len(kinds) == 1}


REFERENCED_SECTIONS = _sections_named()


def section_word(section: str) -> str:
    return local_word(ROOT.words, section)


def last_valid_scenario(draft: Draft) -> Scenario:
    """As it was when it last had no faults."""
    if draft.files.reading:
        return draft.files.reading.scenario
    return Scenario(draft.files.title)


def with_library(scenario: Scenario) -> Scenario:
    """A scenario keeps only one language's half of the library, but the GM may pick from either."""
    stock = library()
    sections = ("weapon", "grenade", "ability", "condition", "artifact", "template")
    return replace(scenario, **{each: getattr(stock, each) | getattr(scenario, each) for each in sections})


def available_keys(draft: Draft, section: str) -> list[str]:
    """The keys of the draft's own, and then of the library's in the present language."""
    own = [entry.name for entry in draft.entries(section)]
    taken = set(map(normalise, own))
    stock: Mapping[str, Any] = getattr(library(), section) or {}
    in_russian = language() == "ru"
    return [
        *own,
        *(
            key
            for key in stock
            if normalise(key) not in taken and (section == "artifact" or is_cyrillic(gear_label(key)) == in_russian)
        ),
    ]


def find_in_section(scenario: Scenario, section: str, name: str) -> Any:
    """None where the file's faults have kept it from being read."""
    if section == "event":
        return next((event for event in scenario.event if event.name == name), None)
    defined = getattr(library(), section) | getattr(scenario, section)
    return defined.get(name) or next((each for key, each in defined.items() if normalise(key) == normalise(name)), None)


def entry_name(draft: Draft, entry: DraftEntry) -> str:
    """An event that has none is called by its place."""
    if entry.name or entry.section != "event" or draft.files.faults:
        return entry.name
    return last_valid_scenario(draft).event[draft.entries("event").index(entry)].name


def scenario_key(scenario: Scenario, section: str, name: str) -> str:
    """As the scenario spells it."""
    return next((key for key in getattr(scenario, section) if normalise(key) == normalise(name)), name)


def copies_of(draft: Draft, entry: DraftEntry) -> list[Sheet]:
    """The combatants that one table makes."""
    sheets = last_valid_scenario(draft).combatant
    by_name = {normalise(sheet.name): sheet for sheet in sheets}
    one = by_name.get(normalise(entry.name))
    if one is not None:
        return [one]
    numbered = (by_name.get(normalise(f"{entry.name} {number}")) for number in count(1))
    return list(iter(lambda: next(numbered), None))


def unused_name(draft: Draft, section: str, name: str) -> str:
    taken = {normalise(entry.name) for entry in draft.entries(section)}
    taken |= set() if section in ("combatant", "event") else set(map(normalise, getattr(library(), section)))
    letters = "БВГДЕЖЗИКЛМН" if is_cyrillic(name) else "BCDEFGHIJKLM"
    # A number after a combatant's name would read as one of its copies.
    endings = (letters[number % len(letters)] * (1 + number // len(letters)) for number in count())
    names = (f"{name} {ending if section == 'combatant' else place}" for place, ending in enumerate(endings, 2))
    if normalise(name) not in taken:
        return name
    return next(each for each in names if normalise(each) not in taken)
