"""The editors of gear, abilities, conditions, zones and the house rules."""

from collections.abc import Iterable
from typing import Any, cast

from msgspec.structs import asdict, replace

from tracker.fight import schema
from tracker.fight.conditions import BUILT_IN, LABEL
from tracker.fight.definitions import Ability, Artifact, Grenade, Weapon, Zone
from tracker.fight.kinds import DefinitionKind
from tracker.fight.spelling import normalise
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.scenario.reading import Reading
from tracker.text.language.i18n import _
from tracker.ui.router.rows import Row, prose
from tracker.ui.screens.definitions import definition_suggestions, rules_rows
from tracker.ui.screens.prep.details import artifact_text
from tracker.ui.screens.prep.draft_form import DraftForm, PickerFactory
from tracker.ui.screens.prep.entry_form import EditedTable, EntryForm
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import (
    SECTIONS,
    available_keys,
    find_in_section,
    last_valid_scenario,
    scenario_key,
)
from tracker.ui.screens.table_fields import TableFields
from tracker.ui.screens.typical_odds import definition_rows

_BLANKS = {"weapon": Weapon(), "grenade": Grenade("frag"), "ability": Ability(), "artifact": Artifact()}


def _suggestions(draft: Draft) -> dict[str, list[str]]:
    """Return the names that fields suggest, by the field's key."""
    common = definition_suggestions(last_valid_scenario(draft))
    sections = {"abilities": "ability", "needs": "artifact", "summon": "template"}
    return common | {key: available_keys(draft, section) for key, section in sections.items()}


def _initial_definition(draft: Draft, subject: EditedTable) -> Any:
    """Return the definition that a form opens with: as it is written, or else the library's, or else a blank one."""
    name = subject.original_name
    blank = _BLANKS.get(subject.section) or BUILT_IN.get(name, LABEL)
    written = subject.written(draft) or subject.start
    if written:
        return replace(blank, **written)
    return find_in_section(last_valid_scenario(draft), subject.section, name) or blank


class DefinitionForm(EntryForm):
    """The editor of a weapon, a grenade, an ability, a condition or an artifact.

    One field holds both its key and its name: “Sun blade” is the key `sun blade`, shown as it was typed.
    """

    def __init__(self, prep: PrepHost, subject: EditedTable, picking: PickerFactory) -> None:
        definition = _initial_definition(prep.draft, subject)
        table_schema = SECTIONS[subject.section].table
        values = {key: getattr(definition, key) for key in table_schema.keys if key != "name"}
        table = TableFields(table_schema, values, _suggestions(prep.draft), required=())
        super().__init__(prep, subject, table.fields, table, picking, definition.name)

    def key_for(self, name: str) -> str:
        if self.subject.section == "condition":
            return schema.EFFECT_NAME.read(name)
        return schema.GEAR.read(name)

    @property
    def display_title(self) -> str | None:
        typed = self.name_field.entered
        if typed == typed.lower():
            return None
        return typed

    def initial_values(self) -> dict[str, Any]:
        if self.subject.section == "grenade":
            return {"kind": "frag"}
        return dict(self.subject.start or {})

    def write_to(self, entry: DraftEntry) -> None:
        changes = self.table.changes()
        if self.is_renamed:
            changes["name"] = self.display_title
        if entry.section == "weapon" and changes and "range" not in self.draft.get(entry.path, entry.file):
            # The form shows this default, so the GM means it.
            changes.setdefault("range", "melee")
        self.draft.update(entry.path, changes, entry.file)

    def preview(self, reading: Reading, width: int) -> list[Row]:
        scenario = reading.scenario
        section = self.subject.section
        name = self.entry.name if self.entry else ""
        key = scenario_key(scenario, section, name)
        if key not in getattr(scenario, section):
            return []
        if section == "artifact":
            summary = artifact_text(scenario, key) or "—"
            return prose(f"= {summary}", width, "good")[:2]
        return definition_rows(scenario, cast(DefinitionKind, section), key, width)


class ZoneForm(EntryForm):
    """The editor of a zone.

    A link runs both ways, whichever zone's table has it. A neighbour that is not on the map yet is put there.
    """

    def __init__(self, prep: PrepHost, subject: EditedTable, picking: PickerFactory) -> None:
        draft = prep.draft
        name = subject.original_name
        zone = find_in_section(last_valid_scenario(draft), "zone", name)
        if zone is None:
            written = subject.written(draft) or {}
            zone = Zone(**written)
        self._old_neighbours = zone.next_to
        self._added_zones: list[str] = []
        other_zones = [key for key in available_keys(draft, "zone") if key != name]
        suggestions = _suggestions(draft) | {"next_to": other_zones}
        table = TableFields(schema.ZONE, asdict(zone), suggestions, required=())
        super().__init__(prep, subject, table.fields, table, picking)

    def write_to(self, entry: DraftEntry) -> None:
        changes = self.table.changes()
        neighbours = changes.get("next_to", self._old_neighbours)
        dropped = set(map(normalise, self._old_neighbours)) - set(map(normalise, neighbours))
        for other in self.draft.entries("zone"):
            if normalise(other.name) in dropped:
                self._remove_link(other, entry.name)
        if "next_to" in changes or self.subject.source:
            changes["next_to"] = neighbours or None
        self.draft.update(entry.path, changes, entry.file)
        self._add_missing_zones(neighbours)

    def _remove_link(self, entry: DraftEntry, neighbour: str) -> None:
        """Take a neighbour out of the links that one zone's table lists."""
        written = self.draft.get((*entry.path, "next_to"), entry.file) or []
        links = [written] if isinstance(written, str) else list(written)
        kept = [link for link in links if normalise(link) != normalise(neighbour)]
        if kept != links:
            self.draft.update(entry.path, {"next_to": kept or None}, entry.file)

    def _add_missing_zones(self, neighbours: Iterable[str]) -> None:
        """Put the neighbours on the map. With the first zone, add the zones that sheets name too."""
        names = list(neighbours)
        scenario = last_valid_scenario(self.draft)
        if not scenario.zone:
            # Once there is a map, the zones that sheets name are no longer free labels.
            names += [sheet.zone for sheet in scenario.combatant if sheet.zone]
        self._added_zones = []
        for name in names:
            if self.draft.entry_of("zone", name) is None:
                added = self.draft.add("zone", {}, name)
                self._added_zones.append(added.name)

    def preview(self, reading: Reading, width: int) -> list[Row]:
        rows = []
        if self._added_zones:
            text = _("Also new on the map: {names}").format(names=", ".join(self._added_zones))
            rows += prose(text, width, "warn")
        if self.entry:
            zone = find_in_section(reading.scenario, "zone", self.entry.name)
            if zone and zone.effect:
                rows += definition_rows(reading.scenario, "condition", zone.effect, width)
        return rows


class RulesForm(DraftForm):
    """The editor of the scenario's house rules."""

    def __init__(self, prep: PrepHost, picking: PickerFactory) -> None:
        rules = last_valid_scenario(prep.draft).rules
        table = TableFields(schema.RULES, asdict(rules), _suggestions(prep.draft))
        super().__init__(prep, _("House rules"), table.fields, table, picking)
        self.path = ("rules",)

    def write(self) -> None:
        changes = self.table.changes()
        if changes:
            self.draft.update(self.path, changes)

    def preview(self, reading: Reading, width: int) -> list[Row]:
        return rules_rows(reading.scenario.rules, width)
