"""The editor of a combatant or a template."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from msgspec.structs import asdict, replace

from tracker.fight import schema
from tracker.fight.bosses import MAX_PHASES
from tracker.fight.kinds import STATS
from tracker.fight.schema import keywords
from tracker.fight.schema.linking import MERGED_KEYS, overlay
from tracker.fight.sheet import Sheet, Wound
from tracker.fight.spelling import plain
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.language.i18n import _
from tracker.text.language.labels import label
from tracker.text.language.translation import local_word
from tracker.ui.fields import Field, TextField
from tracker.ui.screens.prep.draft_form import PickerFactory
from tracker.ui.screens.prep.entry_form import EditedTable, EntryForm
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import (
    REFERENCED_SECTIONS,
    available_keys,
    find_in_section,
    last_valid_scenario,
)
from tracker.ui.screens.prep.sheet_edits import default_side, edit_sheet, link_sheet_value, sheet_and_count
from tracker.ui.screens.sheet_editor import sides_and_zones
from tracker.ui.screens.table_fields import TableFields, as_example, items_in

# The keys of the short form, which only places a combatant in the encounter.
QUICK_KEYS = ("count", "side", "player", "zone", "squad", "arrives", "away")
# What nearly every sheet needs is on the editor's first page.
_FIRST_KEYS = (
    *("name", "count", "side", "player", "zone", *STATS, "armour", "skills"),
    *("weapons", "grenades", "abilities", "artifacts", "items", "notes", "template", "squad", "arrives", "away"),
)


def _wound_text(wound: Wound) -> str:
    severity = local_word(keywords.SEVERITY, wound.severity)
    return f"{severity} {wound.spot or ''}".strip()


def _read_wounds(sheet: Sheet, text: str) -> list[dict[str, Any]]:
    """Read typed wounds into tables. One that the sheet has already keeps the details that its text does not show."""
    unmatched = list(sheet.wounds)
    tables = []
    for item in items_in(text):
        wound = next((old for old in unmatched if _wound_text(old) == item), None)
        if wound:
            unmatched.remove(wound)
        else:
            severity, _space, spot = item.partition(" ")
            wound = read_value(schema.WOUND, {"severity": severity, "spot": spot})
        tables.append({key: value for key, value in asdict(wound).items() if value or key == "bleeding"})
    return tables


def _list_field(key: str, entries: Iterable[str], read: Callable[[str], Any], example: str) -> TextField:
    field = TextField(local_word(schema.SHEET.words, key), ", ".join(entries), read=read, example=as_example(example))
    field.is_list = True
    return field


def wounds_field(sheet: Sheet) -> TextField:
    return _list_field("wounds", map(_wound_text, sheet.wounds), partial(_read_wounds, sheet), _("light, medium leg"))


def _effects_field(sheet: Sheet) -> TextField:
    """Build the field for effects. One that the sheet has already keeps the details that its text does not show."""
    effects_by_text = {f"{label(effect.name)} {effect.turns or ''}".strip(): effect for effect in sheet.effects}

    def read_effect(item: str) -> dict[str, Any]:
        if item in effects_by_text:
            values = {key: getattr(effects_by_text[item], key) for key in schema.EFFECT.keys}
            return {key: value for key, value in values.items() if value}
        name, _space, turns = item.rpartition(" ")
        if name and turns.isdigit():
            return {"name": name, "turns": read_value(schema.POSITIVE, turns)}
        return {"name": item}

    def read_effects(text: str) -> list[dict[str, Any]]:
        return [read_effect(item) for item in items_in(text)]

    return _list_field("effects", effects_by_text, read_effects, _("name 2, other 1"))


def _values_to_show(values: Mapping[str, Any], section: str, only: tuple[str, ...]) -> dict[str, Any]:
    """Select and order the values that get an ordinary field."""
    keys = only or [key for key in (*_FIRST_KEYS, *schema.SHEET.keys) if key in values]
    # Wounds, effects and a combatant's name have fields of their own. A template has no count.
    left_out = ["wounds", "effects"]
    if section == "combatant":
        left_out.append("name")
    else:
        left_out.append("count")
    shown = {key: values[key] for key in keys if key not in left_out}
    for key in shown.keys() & MERGED_KEYS:
        shown[key] = {name: number for name, number in shown[key].items() if number}
    return shown


def _sheet_fields(draft: Draft, section: str, values: Mapping[str, Any]) -> TableFields:
    """Build the fields for a sheet's values, with the names that each suggests or completes."""
    scenario = last_valid_scenario(draft)
    names = [sheet.name for sheet in scenario.combatant]
    suggestions = sides_and_zones(scenario, scenario.combatant) | {"owner": names}
    suggestions["side"] += [_("party"), _("enemy")]
    suggestions["template"] = available_keys(draft, "template")
    suggestions["effect"] = available_keys(draft, "condition")
    table = TableFields(schema.SHEET, values, suggestions, partial(link_sheet_value, draft), required=())
    for key in ("weapons", "abilities", "artifacts"):
        names = available_keys(draft, REFERENCED_SECTIONS[key])
        in_phases = [("phase", index, key) for index in range(MAX_PHASES)]
        for field in map(table.field_at, [(key,), *in_phases]):
            if isinstance(field, TextField):
                field.names = names
    template_field = table.field_at(("template",))
    if section == "template" and template_field:
        template_field.label = _("based on")
    return table


class SheetForm(EntryForm):
    """The editor of a combatant or a template."""

    is_live = False

    def __init__(
        self,
        prep: PrepHost,
        subject: EditedTable,
        picking: PickerFactory,
        only: tuple[str, ...] = (),
        start: Mapping[str, Any] | None = None,
    ) -> None:
        """With `only`, the form shows just those keys. A new sheet begins with the values of `start`."""
        draft = prep.draft
        self._start_values = dict(start or {})
        written = subject.written(draft) or self._start_values
        self._sheet, count = sheet_and_count(draft, subject.section, subject.original_name, written)
        values = asdict(self._sheet) | {"count": count, "template": written.get("template")}
        table = _sheet_fields(draft, subject.section, _values_to_show(values, subject.section, only))
        fields = table.fields
        self._status_fields: dict[str, Field] = {}
        if not only:
            self._status_fields = {"wounds": wounds_field(self._sheet), "effects": _effects_field(self._sheet)}
            index = fields.index(table.field_at(("marks",)) or fields[-1])
            fields[index:index] = self._status_fields.values()
        super().__init__(prep, subject, fields, table, picking)
        self.own_fields = {**self.own_fields, **self._status_fields}
        self._was_player = self._sheet.player
        self._shown_owner = self._sheet.owner
        self._own_values = {key: value for key, value in written.items() if key not in ("template", "count")}
        self._shown_template = written.get("template") or ""

    def key_for(self, name: str) -> str:
        if self.subject.section == "combatant":
            return name
        return schema.GEAR.read(name)

    def initial_values(self) -> dict[str, Any]:
        return self._start_values

    def changed(self) -> None:
        self._follow_template()
        self._follow_player()
        self._follow_owner()

    def _values_with(self, template_name: str) -> dict[str, Any]:
        """Return what the sheet, as it is written, holds with this template."""
        template = find_in_section(last_valid_scenario(self.draft), "template", template_name) or Sheet()
        return asdict(overlay(template, self._own_values))

    def _follow_template(self) -> None:
        """Show what a newly chosen template gives, in the fields that the GM has not changed."""
        field = self.table.field_at(("template",))
        if not isinstance(field, TextField) or field.entered == self._shown_template:
            return
        old = self._values_with(self._shown_template)
        new = self._values_with(field.entered)
        self._shown_template = field.entered
        differing = {key: value for key, value in new.items() if value != old[key]}
        for key, value in _values_to_show(differing, self.subject.section, ()).items():
            if self.table.show_as_unchanged(key, value):
                self._sheet = replace(self._sheet, **{key: value})

    def _follow_player(self) -> None:
        """Keep a new combatant's suggested side in step with whether it is a player."""
        player_field = self.table.field_at(("player",))
        side_field = self.table.field_at(("side",))
        if not (self._start_values and player_field and isinstance(side_field, TextField)):
            return
        if player_field.entered == self._was_player:
            return
        is_player = not self._was_player
        if side_field.entered == default_side(self.draft, self._was_player) and side_field.is_suggested:
            side_field.suggest(default_side(self.draft, is_player))
        self._was_player = is_player

    def _follow_owner(self) -> None:
        """Suggest for a new companion the side and the zone of a newly chosen owner."""
        owner_field = self.table.field_at(("owner",))
        if not (self._start_values and owner_field):
            return
        sheets = last_valid_scenario(self.draft).combatant
        owner = next((sheet for sheet in sheets if plain(sheet.name) == plain(str(owner_field.entered))), None)
        if owner is None or owner.name == self._shown_owner:
            return
        self._shown_owner = owner.name
        for key, value in (("side", owner.side), ("zone", owner.zone)):
            field = self.table.field_at((key,))
            if isinstance(field, TextField) and field.is_suggested:
                field.suggest(value or "")

    def write_to(self, entry: DraftEntry) -> None:
        changes = self.table.changes()
        for key, field in self._status_fields.items():
            if self.is_touched(field):
                changes[key] = tuple(field.value)
        if self.subject.entry is None and not self.draft.is_own(entry) and "zone" in self._start_values:
            # The zone of a new character in an included file belongs to this encounter, not to that file.
            self.draft.update(entry.path, {"zone": None}, entry.file)
            changes.setdefault("zone", self._start_values["zone"])
        if "count" in changes:
            changes["count"] = changes["count"] or 1
        edit_sheet(self.draft, entry, self._sheet, changes)
