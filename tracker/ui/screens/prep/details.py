"""How the prep screen words a table: its title, a line about it, and all of it."""

import re
from collections import Counter
from typing import cast

from tracker.fight import schema
from tracker.fight.kinds import DefinitionKind
from tracker.fight.scenario import Scenario
from tracker.fight.state import opening_state
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.text.describe.combatants import protection_parts
from tracker.text.describe.definitions import definition_summary, sheet_summary
from tracker.text.describe.situation import when_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, condition_label, gear_label, label, weapon_label
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Span, capital
from tracker.ui.panels.events import event_rows
from tracker.ui.panels.sheet import sheet_rows
from tracker.ui.router.rows import Row, prose, wrap
from tracker.ui.screens.prep.sections import copies_of, entry_name, find_in_section, last_valid_scenario, scenario_key
from tracker.ui.screens.typical import definition_rows


def entry_title(scenario: Scenario, section: str, name: str) -> str:
    if section in ("combatant", "zone", "event") or (thing := find_in_section(scenario, section, name)) is None:
        return name
    if section == "template":
        if len(thing.templates) < 2 and thing.name:
            return str(thing.name)
        return capital(name)
    if section == "condition":
        return condition_label(scenario, name)
    return gear_label(name, thing.name)


def artifact_text(scenario: Scenario, key: str) -> str:
    artifact = scenario.artifact[key]
    words = schema.ARTIFACT.words
    values = {
        "charges": artifact.charges,
        "ward": artifact.ward,
        "immune": ", ".join(map(label, artifact.immune)),
        "abilities": ", ".join(ability_label(scenario, each) for each in artifact.abilities),
        "protocol": ", ".join(map(label, artifact.protocol)),
    }
    return "; ".join(f"{local_word(words, name)} {value}" for name, value in values.items() if value)


def entry_summary(scenario: Scenario, section: str, name: str) -> str:
    thing = find_in_section(scenario, section, name)
    if thing is None:
        return ""
    if section == "event":
        return when_text(opening_state(scenario), thing)
    if section == "zone":
        links = f"↔ {', '.join(thing.next_to)}" if thing.next_to else ""
        return " · ".join(filter(None, (thing.effect and condition_label(scenario, thing.effect), links)))
    if section == "template":
        return " · ".join([*(weapon_label(scenario, each) for each in thing.weapons), *protection_parts(thing)[:1]])
    key = scenario_key(scenario, section, name)
    if section == "artifact":
        return artifact_text(scenario, key)
    return definition_summary(scenario, cast(DefinitionKind, section), key)


def _zone_rows(scenario: Scenario, name: str, width: int) -> list[Row]:
    """It, and then the rest of the map, since a zone means little alone."""
    rows = []
    chosen = scenario_key(scenario, "zone", name)
    for key in dict.fromkeys((chosen, *scenario.zone)):
        groups = Counter(re.sub(r" \d+$", "", sheet.name) for sheet in scenario.combatant if sheet.zone == key)
        here = ", ".join(f"{group} ×{count}" if count > 1 else group for group, count in groups.items())
        title = Span(key, "accent" if key == chosen else "strong")
        rows += wrap([title, Span(f" {entry_summary(scenario, 'zone', key)}")], width, hang=2)
        rows += prose(here, width, "dim", 2) if here else []
    return rows


def detail_rows(draft: Draft, entry: DraftEntry, width: int) -> list[Row]:
    scenario = last_valid_scenario(draft)
    section = entry.section
    entry = entry._replace(name=entry_name(draft, entry))
    if section == "combatant" and (copies := copies_of(draft, entry)):
        state = opening_state(scenario)
        return sheet_rows(state, state[scenario.combatant.index(copies[0])], width)
    if (
        section == "combatant"
        or draft.files.faults
        or (thing := find_in_section(scenario, section, entry.name)) is None
    ):
        return prose(_("It is shown once the file has no faults."), width, "dim")
    if section == "zone":
        return _zone_rows(scenario, entry.name, width)
    if section == "template":
        return [row for line in sheet_summary(scenario, thing) for row in wrap([Span(line)], width, hang=2)]
    if section in schema.DEFINABLE:
        key = scenario_key(scenario, section, entry.name)
        return definition_rows(scenario, cast(DefinitionKind, section), key, width, most=99)
    rows = prose(entry_summary(scenario, section, entry.name) or "—", width, "good")
    if section != "event":
        return rows
    return rows + event_rows(thing, width)
