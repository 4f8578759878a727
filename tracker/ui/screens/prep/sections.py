"""The sections of a scenario file, and look-ups of their entries in a draft and in the library."""

from collections.abc import Iterator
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
from tracker.storage.scenario.sections import DEFINITIONS, EVENT_SECTIONS, ROOT
from tracker.text.language.i18n import N_, language
from tracker.text.language.labels import gear_label
from tracker.text.language.translation import local_word
from tracker.ui.screens.definitions import NEW_TITLES

_LIBRARY_SECTIONS = ("weapon", "grenade", "ability", "condition", "artifact", "template")


class ScenarioSection(NamedTuple):
    """One kind of table in a scenario file: its schema, and its untranslated titles."""

    table: Table
    heading: str
    # The title of the form that makes a new entry.
    new_title: str


SECTIONS = {
    "combatant": ScenarioSection(schema.SHEET, N_("Combatants"), N_("A new combatant")),
    "zone": ScenarioSection(schema.ZONE, N_("Zones"), N_("A new zone")),
    "event": ScenarioSection(schema.EVENT, N_("Events"), N_("A new event")),
    "goal": ScenarioSection(schema.GOAL, N_("Goals"), N_("A new goal")),
    "weapon": ScenarioSection(schema.WEAPON, N_("Weapons"), NEW_TITLES["weapon"]),
    "grenade": ScenarioSection(schema.GRENADE, N_("Grenades"), NEW_TITLES["grenade"]),
    "ability": ScenarioSection(schema.ABILITY, N_("Abilities"), NEW_TITLES["ability"]),
    "condition": ScenarioSection(schema.CONDITION, N_("Conditions"), NEW_TITLES["condition"]),
    "artifact": ScenarioSection(schema.ARTIFACT, N_("Artifacts"), N_("A new artifact")),
    "template": ScenarioSection(schema.SHEET, N_("Templates"), N_("A new template")),
}


def _referenced_sections() -> dict[str, str]:
    """Map each key that names entries of exactly one section to that section, as `weapons` to `weapon`."""
    section_by_key = {}
    for struct in (Sheet, Zone, Artifact, *DEFINITION_STRUCTS.values()):
        for key, kinds in kinds_named(struct).items():
            sections = [kind for kind in kinds if kind in DEFINITIONS]
            if len(sections) == 1:
                section_by_key[key] = sections[0]
    return section_by_key


REFERENCED_SECTIONS = _referenced_sections()


def section_word(section: str) -> str:
    """Return a section's name in the present language."""
    return local_word(ROOT.words, section)


def last_valid_scenario(draft: Draft) -> Scenario:
    """Return the scenario as it was when it last had no faults, or an empty one if it has always had some."""
    if draft.files.reading:
        return draft.files.reading.scenario
    return Scenario(draft.files.title)


def with_library(scenario: Scenario) -> Scenario:
    """Add the whole library to a scenario.

    A scenario keeps only one language's half of the library, but the GM may pick from either.
    """
    built_in = library()
    merged = {section: getattr(built_in, section) | getattr(scenario, section) for section in _LIBRARY_SECTIONS}
    return replace(scenario, **merged)


def available_keys(draft: Draft, section: str) -> list[str]:
    """List a section's keys: the draft's own, and then the library's in the present language."""
    keys = [entry.name for entry in draft.entries(section)]
    taken = set(map(normalise, keys))
    wants_russian = language() == "ru"
    for key in getattr(library(), section):
        if normalise(key) in taken:
            continue
        if section == "artifact" or is_cyrillic(gear_label(key)) == wants_russian:
            keys.append(key)
    return keys


def find_in_section(scenario: Scenario, section: str, name: str) -> Any:
    """Find an event, a zone or a definition by name, in the scenario or else in the library.

    Returns None if there is none, as when the file's faults have kept it from being read.
    """
    if section in EVENT_SECTIONS:
        return next((event for event in scenario.event if event.name == name), None)
    definitions = getattr(library(), section) | getattr(scenario, section)
    exact = definitions.get(name)
    if exact:
        return exact
    for key, definition in definitions.items():
        if normalise(key) == normalise(name):
            return definition
    return None


def entry_name(draft: Draft, entry: DraftEntry) -> str:
    """Return an entry's name. An event with none gets the name that the scenario made from its position."""
    if entry.name or entry.section not in EVENT_SECTIONS or draft.files.faults:
        return entry.name
    entries = draft.entries("event") + draft.entries("goal")
    index = entries.index(entry)
    return last_valid_scenario(draft).event[index].name


def scenario_key(scenario: Scenario, section: str, name: str) -> str:
    """Return a name as the scenario spells it, or unchanged if the scenario does not have it."""
    return next((key for key in getattr(scenario, section) if normalise(key) == normalise(name)), name)


def copies_of(draft: Draft, entry: DraftEntry) -> list[Sheet]:
    """List the combatants that one entry makes: “Guard” alone, or “Guard 1”, “Guard 2” and so on."""
    sheets = {normalise(sheet.name): sheet for sheet in last_valid_scenario(draft).combatant}
    single = sheets.get(normalise(entry.name))
    if single is not None:
        return [single]
    copies = []
    for number in count(1):
        copy = sheets.get(normalise(f"{entry.name} {number}"))
        if copy is None:
            break
        copies.append(copy)
    return copies


def _letter_suffixes(name: str) -> Iterator[str]:
    """Yield B to M, then BB to MM and so on without end, in the alphabet of the name."""
    letters = "БВГДЕЖЗИКЛМН" if is_cyrillic(name) else "BCDEFGHIJKLM"
    for length in count(1):
        for letter in letters:
            yield letter * length


def unused_name(draft: Draft, section: str, name: str) -> str:
    """Return the name if it is free in the section, or else the name with the first suffix that makes it free."""
    taken = {normalise(entry.name) for entry in draft.entries(section)}
    if section in EVENT_SECTIONS:
        taken.update(normalise(event.name) for event in last_valid_scenario(draft).event)
    elif section != "combatant":
        taken.update(map(normalise, getattr(library(), section)))
    if normalise(name) not in taken:
        return name
    # A number after a combatant's name would read as one of its copies.
    suffixes = _letter_suffixes(name) if section == "combatant" else count(2)
    candidates = (f"{name} {suffix}" for suffix in suffixes)
    return next(candidate for candidate in candidates if normalise(candidate) not in taken)
