"""The editors of gear, abilities, conditions, zones and the house rules."""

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
from tracker.ui.screens.definitions import rules_rows, suggestions_for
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
from tracker.ui.screens.typical import definition_rows

_BLANKS = {"weapon": Weapon(), "grenade": Grenade("frag"), "ability": Ability(), "artifact": Artifact()}


def _suggestions(draft: Draft) -> dict[str, list[str]]:
    usual = suggestions_for(last_valid_scenario(draft))
    return usual | {"abilities": available_keys(draft, "ability"), "needs": available_keys(draft, "artifact")}


class DefinitionForm(EntryForm):
    """One field holds both its key and its name: “Sun blade” is the key `sun blade`, shown as it was typed."""

    def __init__(self, prep: PrepHost, subject: EditedTable, picking: PickerFactory) -> None:
        draft = prep.draft
        section = subject.section
        name = subject.entry.name if subject.entry else subject.source or ""
        written = subject.written(draft)
        blank = _BLANKS.get(section) or BUILT_IN.get(name, LABEL)
        thing: Any = (
            replace(blank, **written)
            if written
            else find_in_section(last_valid_scenario(draft), section, name) or blank
        )
        table = SECTIONS[section].table
        values = {key: getattr(thing, key) for key in table.keys if key != "name"}
        fields = TableFields(table, values, _suggestions(draft), required=())
        super().__init__(prep, subject, fields.fields, fields, picking, thing.name)

    def key_for(self, name: str) -> str:
        return (schema.EFFECT_NAME if self.subject.section == "condition" else schema.GEAR).read(name)

    @property
    def title_given(self) -> str | None:
        typed = self.name_field.entered
        return typed if typed != typed.lower() else None

    def first_values(self) -> dict[str, Any]:
        if self.subject.section == "grenade":
            return {"kind": "frag"}
        return {}

    def write_to(self, entry: DraftEntry) -> None:
        changes = self.table.changes()
        if self.is_renamed:
            changes["name"] = self.title_given
        if entry.section == "weapon" and changes and "range" not in self.draft.get(entry.path, entry.file):
            # It is on the screen, so it is meant.
            changes.setdefault("range", "melee")
        self.draft.update(entry.path, changes, entry.file)

    def preview(self, reading: Reading, width: int) -> list[Row]:
        scenario = reading.scenario
        section = self.subject.section
        key = scenario_key(scenario, section, self.entry.name if self.entry else "")
        if key not in getattr(scenario, section):
            return []
        if section == "artifact":
            return prose(f"= {artifact_text(scenario, key) or '—'}", width, "good")[:2]
        return definition_rows(scenario, cast(DefinitionKind, section), key, width)


class ZoneForm(EntryForm):
    """A link runs both ways, whichever table has it. A neighbour that is not on the map yet is put there."""

    def __init__(self, prep: PrepHost, subject: EditedTable, picking: PickerFactory) -> None:
        draft = prep.draft
        name = subject.entry.name if subject.entry else subject.source or ""
        self._zone = find_in_section(last_valid_scenario(draft), "zone", name) or Zone(**subject.written(draft) or {})
        suggestions = _suggestions(draft) | {
            "next_to": [each for each in available_keys(draft, "zone") if each != name]
        }
        fields = TableFields(schema.ZONE, asdict(self._zone), suggestions, required=())
        self._added: list[str] = []
        super().__init__(prep, subject, fields.fields, fields, picking)

    def _unlink(self, entry: DraftEntry, others: set[str]) -> None:
        links = self._links_of(entry)
        kept = [each for each in links if normalise(each) not in others]
        if kept != links:
            self.draft.update(entry.path, {"next_to": kept or None}, entry.file)

    def _links_of(self, entry: DraftEntry) -> list[str]:
        links = self.draft.get((*entry.path, "next_to"), entry.file) or []
        return [links] if isinstance(links, str) else list(links)

    def write_to(self, entry: DraftEntry) -> None:
        draft = self.draft
        changes = self.table.changes()
        wanted = changes.get("next_to", self._zone.next_to)
        dropped = set(map(normalise, self._zone.next_to)) - set(map(normalise, wanted))
        for other in draft.entries("zone"):
            if normalise(other.name) in dropped:
                self._unlink(other, {normalise(entry.name)})
        if "next_to" in changes or self.subject.source:
            changes["next_to"] = wanted or None
        draft.update(entry.path, changes, entry.file)
        # With a map, the zones that sheets name are no longer free labels.
        scenario = last_valid_scenario(draft)
        in_use = [] if scenario.zone else [sheet.zone for sheet in scenario.combatant if sheet.zone]
        self._added = []
        for name in (*wanted, *in_use):
            if draft.entry_of("zone", name) is None:
                self._added.append(draft.add("zone", {}, name).name)

    def preview(self, reading: Reading, width: int) -> list[Row]:
        added = _("Also new on the map: {names}").format(names=", ".join(self._added))
        rows = prose(added, width, "warn") if self._added else []
        zone = find_in_section(reading.scenario, "zone", self.entry.name) if self.entry else None
        return rows + (
            definition_rows(reading.scenario, "condition", zone.effect, width) if zone and zone.effect else []
        )


class RulesForm(DraftForm):
    def __init__(self, prep: PrepHost, picking: PickerFactory) -> None:
        fields = TableFields(schema.RULES, asdict(last_valid_scenario(prep.draft).rules), _suggestions(prep.draft))
        super().__init__(prep, _("House rules"), fields.fields, fields, picking)
        self.path = ("rules",)

    def write(self) -> None:
        changes = self.table.changes()
        if changes:
            self.draft.update(self.path, changes)

    def preview(self, reading: Reading, width: int) -> list[Row]:
        return rules_rows(reading.scenario.rules, width)
