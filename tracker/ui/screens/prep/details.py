"""The texts that describe an entry on the prep screen: its title, a one-line summary, and its full details."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import cast

from tracker.fight import schema
from tracker.fight.definitions import Zone
from tracker.fight.kinds import DefinitionKind
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Sheet
from tracker.fight.state import opening_state
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.scenario.sections import EVENT_SECTIONS
from tracker.text.describe.combatants import protection_parts
from tracker.text.describe.definitions import definition_summary, sheet_summary
from tracker.text.describe.situation import when_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, condition_label, gear_label, label, weapon_label
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Span, Tone, capital
from tracker.ui.panels.events import event_rows
from tracker.ui.panels.sheet import sheet_rows
from tracker.ui.router.rows import Row, prose, wrap
from tracker.ui.screens.prep.sections import copies_of, entry_name, find_in_section, last_valid_scenario, scenario_key
from tracker.ui.screens.typical_odds import definition_rows


def entry_title(scenario: Scenario, section: str, name: str) -> str:
    """Return the name to show for an entry, which for a definition may differ from its key."""
    if section in ("combatant", "zone", *EVENT_SECTIONS):
        return name
    definition = find_in_section(scenario, section, name)
    if definition is None:
        return name
    if section == "template":
        if len(definition.templates) < 2 and definition.name:
            return str(definition.name)
        return capital(name)
    if section == "condition":
        return condition_label(scenario, name)
    return gear_label(name, definition.name)


def artifact_text(scenario: Scenario, key: str) -> str:
    """Describe an artifact in one line."""
    artifact = scenario.artifact[key]
    words = schema.ARTIFACT.words
    values = {
        "charges": artifact.charges,
        "ward": artifact.ward,
        "immune": ", ".join(map(label, artifact.immune)),
        "abilities": ", ".join(ability_label(scenario, ability) for ability in artifact.abilities),
        "protocol": ", ".join(map(label, artifact.protocol)),
    }
    return "; ".join(f"{local_word(words, name)} {value}" for name, value in values.items() if value)


def _zone_summary(scenario: Scenario, zone: Zone) -> str:
    parts = []
    if zone.effect:
        parts.append(condition_label(scenario, zone.effect))
    if zone.hidden:
        parts.append(_("hidden from players"))
    if zone.next_to:
        parts.append(f"↔ {', '.join(zone.next_to)}")
    return " · ".join(filter(None, parts))


def is_boss(sheet: Sheet) -> bool:
    return bool(sheet.phase or sheet.turn_gaps)


def entry_summary(scenario: Scenario, section: str, name: str) -> str:
    """Describe any entry but a combatant in one line. The line is empty if the entry has not been read."""
    definition = find_in_section(scenario, section, name)
    if definition is None:
        return ""
    if section in EVENT_SECTIONS:
        return when_text(opening_state(scenario), definition)
    if section == "zone":
        return _zone_summary(scenario, definition)
    if section == "template":
        weapons = [weapon_label(scenario, weapon) for weapon in definition.weapons]
        boss = [_("boss")] if is_boss(definition) else []
        return " · ".join([*boss, *weapons, *protection_parts(definition)[:1]])
    key = scenario_key(scenario, section, name)
    if section == "artifact":
        return artifact_text(scenario, key)
    return definition_summary(scenario, cast(DefinitionKind, section), key)


def wrapped_lines(lines: Iterable[str], width: int) -> list[Row]:
    """Wrap each line, and indent the rows that continue it."""
    rows = []
    for line in lines:
        rows += wrap([Span(line)], width, hang=2)
    return rows


def _occupants_text(scenario: Scenario, zone_key: str) -> str:
    """Name those who start in a zone. Numbered copies are counted, as in “Guard ×3”."""
    groups = Counter(re.sub(r" \d+$", "", sheet.name) for sheet in scenario.combatant if sheet.zone == zone_key)
    parts = []
    for group, count in groups.items():
        if count > 1:
            parts.append(f"{group} ×{count}")
        else:
            parts.append(group)
    return ", ".join(parts)


def _zone_rows(scenario: Scenario, name: str, width: int) -> list[Row]:
    """Draw a zone and then the rest of the map, since a zone means little alone."""
    rows = []
    chosen = scenario_key(scenario, "zone", name)
    for key in dict.fromkeys((chosen, *scenario.zone)):
        tone: Tone = "accent" if key == chosen else "strong"
        summary = entry_summary(scenario, "zone", key)
        rows += wrap([Span(key, tone), Span(f" {summary}")], width, hang=2)
        occupants = _occupants_text(scenario, key)
        if occupants:
            rows += prose(occupants, width, "dim", indent=2)
    return rows


def _unread_rows(width: int) -> list[Row]:
    return prose(_("It is shown once the file has no faults."), width, "dim")


def _combatant_rows(draft: Draft, entry: DraftEntry, width: int) -> list[Row]:
    """Draw the sheet of an entry's first copy, as it is when the fight opens."""
    copies = copies_of(draft, entry)
    if not copies:
        return _unread_rows(width)
    scenario = last_valid_scenario(draft)
    state = opening_state(scenario)
    who = scenario.combatant.index(copies[0])
    return sheet_rows(state, state[who], width)


def detail_rows(draft: Draft, entry: DraftEntry, width: int) -> list[Row]:
    """Draw all that is known of an entry, for the panel beside the list."""
    section = entry.section
    if section == "combatant":
        return _combatant_rows(draft, entry, width)
    if draft.files.faults:
        return _unread_rows(width)
    scenario = last_valid_scenario(draft)
    name = entry_name(draft, entry)
    definition = find_in_section(scenario, section, name)
    if definition is None:
        return _unread_rows(width)
    if section == "zone":
        return _zone_rows(scenario, name, width)
    if section == "template":
        return wrapped_lines(sheet_summary(scenario, definition), width)
    if section in schema.DEFINABLE:
        key = scenario_key(scenario, section, name)
        return definition_rows(scenario, cast(DefinitionKind, section), key, width, most=99)
    rows = prose(entry_summary(scenario, section, name) or "—", width, "good")
    if section in EVENT_SECTIONS:
        rows += event_rows(definition, width)
    return rows
