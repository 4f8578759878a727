"""The editor of a combatant or a template."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.kinds import STATS
from tracker.fight.schema import keywords
from tracker.fight.schema.linking import find_key
from tracker.fight.sheet import Sheet, Wound
from tracker.fight.spelling import normalise, plain
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.uses import override_of
from tracker.storage.scenario.assembly import PLACEMENT_KEYS
from tracker.storage.scenario.build_definitions import find_zone
from tracker.storage.scenario.reading import library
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
    copies_of,
    find_in_section,
    last_valid_scenario,
    with_library,
)
from tracker.ui.screens.sheet_editor import linked_gear, places_of
from tracker.ui.screens.table_fields import TableFields, items_in

QUICK_KEYS = ("count", "side", "player", "zone", "squad", "arrives", "away")
# What nearly every sheet needs is on the editor's first page.
_FIRST = (
    *("name", "count", "side", "player", "zone", *STATS, "armour", "skills"),
    *("weapons", "grenades", "abilities", "artifacts", "items", "notes", "template", "squad", "arrives", "away"),
)
# These are merged with the template's.
_MERGED = ("skills", "grenades", "items")


def sheet_and_count(draft: Draft, section: str, name: str, written: Mapping[str, Any]) -> tuple[Sheet, int]:
    """With how many of it there are. While the file has faults, it is worked out from what is written."""
    scenario = last_valid_scenario(draft)
    entry = draft.entry_of(section, name)
    copies = copies_of(draft, entry) if entry and section == "combatant" else []
    known = next(iter(copies), None) if section == "combatant" else find_in_section(scenario, section, name)
    if known is None or (draft.files.faults and entry):
        base = find_in_section(scenario, "template", written.get("template", "")) or Sheet()
        known = schema.overlay(base, {key: each for key, each in written.items() if key not in ("template", "count")})
    return known, len(copies) or written.get("count", 1)


def edit_sheet(draft: Draft, entry: DraftEntry, sheet: Sheet, changes: Mapping[str, Any]) -> None:
    """`sheet` is how it stands. Where an included character begins is this encounter's business, not its file's."""
    written = draft.get(entry.path, entry.file) or {}
    changes = dict(changes)
    name = changes.get("template", written.get("template")) or ""
    stock = (
        library()
        if entry.section == "template" and normalise(name) == normalise(entry.name)
        else last_valid_scenario(draft)
    )
    base = find_in_section(stock, "template", name) or Sheet()
    for key in changes.keys() & _MERGED:
        given = schema.SHEET.keys[key][1].read(written.get(key) or {})
        inherited = getattr(base, key)
        before = getattr(sheet, key)
        after = changes[key]
        dropped = {each: 0 if inherited.get(each) else None for each in before if each not in after and before[each]}
        merged = given | dropped | {each: number for each, number in after.items() if before.get(each) != number}
        changes[key] = {each: number for each, number in merged.items() if number is not None} or None
    for key, value in changes.items():
        if (value is False or value in ((), {})) and not getattr(base, key, None):
            changes[key] = None
    if changes.get("count") == 1 and not name:
        changes["count"] = None
    if entry.section == "combatant" and not draft.is_own(entry) and len(copies_of(draft, entry)) <= 1:
        overridden = draft.get(own.path) if (own := override_of(draft, entry)) else {}
        here = {key: changes.pop(key) for key in list(changes) if key in PLACEMENT_KEYS or key in overridden}
        # To clear what its own file gives, it must be cleared there.
        changes |= {key: None for key, value in here.items() if value is None and key in written}
        if here:
            draft.override(entry.name, here)
    draft.update(entry.path, changes, entry.file)


def _wound_text(wound: Wound) -> str:
    return f"{local_word(keywords.SEVERITY, wound.severity)} {wound.spot or ''}".strip()


def _wounds_field(sheet: Sheet) -> TextField:
    def read(text: str) -> list[Any]:
        """A wound that is as it was keeps all its details."""
        old = list(sheet.wounds)
        wounds = []
        for item in items_in(text):
            same = next((each for each in old if _wound_text(each) == item), None)
            severity, _space, spot = item.partition(" ")
            wounds.append(
                old.pop(old.index(same)) if same else read_value(schema.WOUND, {"severity": severity, "spot": spot})
            )
        return [{key: each for key, each in asdict(wound).items() if each or key == "bleeding"} for wound in wounds]

    text = ", ".join(map(_wound_text, sheet.wounds))
    return TextField(local_word(schema.SHEET.words, "wounds"), text, read=read, example=_("light, medium leg"))


def _effects_field(sheet: Sheet) -> TextField:
    shown = {f"{label(each.name)} {each.turns or ''}".strip(): each for each in sheet.effects}

    def effect(item: str) -> dict[str, Any]:
        if item in shown:
            return {key: value for key in schema.EFFECT.keys if (value := getattr(shown[item], key))}
        name, _space, turns = item.rpartition(" ")
        if name and turns.isdigit():
            return {"name": name, "turns": read_value(schema.POSITIVE, turns)}
        return {"name": item}

    return TextField(
        local_word(schema.SHEET.words, "effects"),
        ", ".join(shown),
        read=lambda text: list(map(effect, items_in(text))),
        example=_("name 2, other 1"),
    )


def default_side(draft: Draft, is_player: bool, near: Sheet | None = None) -> str:
    """Players join the players. Anyone else joins the chosen one, or the last, who is not with them."""
    sheets = last_valid_scenario(draft).combatant
    friendly = [sheet.side for sheet in sheets if sheet.side and (sheet.player or plain(sheet.side) == _("party"))]
    if is_player:
        return next(iter(friendly), _("party"))
    others = (sheet.side for sheet in (*filter(None, [near]), *reversed(sheets)))
    return next((side for side in others if side and side not in friendly), _("enemy"))


def link_sheet_value(draft: Draft, key: str, value: Any) -> Any:
    """Checks what a sheet's value refers to. Raises Invalid."""
    if draft.files.faults:
        return value
    scenario = with_library(last_valid_scenario(draft))
    if key == "zone" and scenario.zone:
        return find_zone(value, scenario.zone)
    if key == "template":
        find_key(value, scenario.template)
    return linked_gear(scenario, key, value)


class SheetForm(EntryForm):
    is_live = False

    def __init__(
        self,
        prep: PrepHost,
        subject: EditedTable,
        picking: PickerFactory,
        only: tuple[str, ...] = (),
        start: Mapping[str, Any] | None = None,
    ) -> None:
        """With `only`, just those keys. A new one has the values of `start`."""
        draft = prep.draft
        self._start = dict(start or {})
        written = subject.written(draft) or self._start
        name = subject.entry.name if subject.entry else subject.source or ""
        self._sheet, count = sheet_and_count(draft, subject.section, name, written)
        values: dict[str, Any] = asdict(self._sheet) | {"count": count, "template": written.get("template")}
        values |= {key: {each: n for each, n in values[key].items() if n} for key in _MERGED}
        order = dict.fromkeys(key for key in (*_FIRST, *schema.SHEET.keys) if key in values)
        left_out = ("wounds", "effects", "name" if subject.section == "combatant" else "count")
        values = {key: values[key] for key in only or order if key not in left_out}
        others = last_valid_scenario(draft).combatant
        suggestions = places_of(last_valid_scenario(draft), others) | {"owner": [each.name for each in others]}
        suggestions["side"] += [_("party"), _("enemy")]
        suggestions["template"] = available_keys(draft, "template")
        fields = TableFields(schema.SHEET, values, suggestions, partial(link_sheet_value, draft), required=())
        self._more = {} if only else {"wounds": _wounds_field(self._sheet), "effects": _effects_field(self._sheet)}
        for key in ("weapons", "abilities", "artifacts"):
            if isinstance(field := fields.field_at((key,)), TextField):
                field.names = available_keys(draft, REFERENCED_SECTIONS[key])
        rows = fields.fields
        if subject.section == "template" and (parent := fields.field_at(("template",))):
            parent.label = _("based on")
        if self._more:
            place = rows.index(fields.field_at(("marks",)) or rows[-1])
            rows[place:place] = self._more.values()
        super().__init__(prep, subject, rows, fields, picking)
        self.own_fields = {**self.own_fields, **self._more}
        self._was_player = self._sheet.player

    def key_for(self, name: str) -> str:
        if self.subject.section == "combatant":
            return name
        return schema.GEAR.read(name)

    def first_values(self) -> dict[str, Any]:
        return self._start

    def changed(self) -> None:
        """A newcomer who is made a player goes over to the players."""
        player = self.table.field_at(("player",))
        side = self.table.field_at(("side",))
        if not (self._start and player and isinstance(side, TextField)) or player.entered == self._was_player:
            return
        if side.entered == default_side(self.draft, self._was_player) and side.is_suggested:
            side.suggest(default_side(self.draft, not self._was_player))
        self._was_player = not self._was_player

    def write_to(self, entry: DraftEntry) -> None:
        more: Mapping[str, Field] = self._more
        changes = self.table.changes() | {key: tuple(each.value) for key, each in more.items() if self.is_touched(each)}
        if self.subject.entry is None and not self.draft.is_own(entry) and "zone" in self._start:
            self.draft.update(entry.path, {"zone": None}, entry.file)
            changes.setdefault("zone", self._start["zone"])
        if "count" in changes:
            changes["count"] = changes["count"] or 1
        edit_sheet(self.draft, entry, self._sheet, changes)
