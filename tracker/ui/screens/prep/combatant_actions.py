"""The prep screen's actions on combatants: adding one, placing it, and changing its count or its gear."""

from functools import partial
from typing import Any

from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.fight.sheet import Sheet
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.moving import move_dependencies
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.fields import NumberField, TextField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.prep.details import entry_title
from tracker.ui.screens.prep.entry_form import EditedTable
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.picker import PickerSection, PickOrCreateDialog, build_picker
from tracker.ui.screens.prep.sections import find_in_section, last_valid_scenario, unused_name
from tracker.ui.screens.prep.sheet_edits import default_side, edit_sheet, sheet_and_count
from tracker.ui.screens.prep.sheet_form import QUICK_KEYS, SheetForm
from tracker.ui.screens.prep.side_form import SideForm

# Choosing a grenade once more than this takes them all away.
_MOST_GRENADES = 4


def _chosen_combatant(prep: PrepHost, or_template: bool = False) -> DraftEntry:
    """Return the combatant under the cursor. Raises TrackerError if that row is something else."""
    entry = prep.chosen
    if entry is not None and (entry.section == "combatant" or (or_template and entry.section == "template")):
        return entry
    raise TrackerError(_("Choose a combatant in the list first."))


def _read_entry(draft: Draft, entry: DraftEntry) -> tuple[Sheet, int]:
    """Return an entry's sheet, and how many copies of it there are."""
    written = EditedTable(entry.section, entry).written(draft) or {}
    return sheet_and_count(draft, entry.section, entry.name, written)


def _sheet_of(draft: Draft, entry: DraftEntry) -> Sheet:
    sheet, _count = _read_entry(draft, entry)
    return sheet


def change_sheet(prep: PrepHost, entry: DraftEntry, changes: dict[str, Any]) -> None:
    """Change some values of a sheet, as one step to undo."""
    draft = prep.draft
    with draft.files.transaction():
        edit_sheet(draft, entry, _sheet_of(draft, entry), changes)
        move_dependencies(draft, entry)


def _open_new_combatant(prep: PrepHost, template: str | None, is_player: bool = False) -> None:
    """Open the form for a new combatant. It starts where its side stands, and a player in the other players' file."""
    draft = prep.draft
    scenario = last_valid_scenario(draft)
    sheet = Sheet(player=is_player)
    if template:
        sheet = find_in_section(scenario, "template", template) or sheet
    chosen = None
    if prep.chosen and prep.chosen.section == "combatant":
        chosen = _sheet_of(draft, prep.chosen)
    # A drone or a familiar that is added at a player's row is that player's.
    owner = chosen if chosen and chosen.player and sheet.kind != "character" else None
    side = sheet.side or default_side(draft, sheet.player, chosen)
    if owner:
        side = owner.side or ""
    candidates = (chosen, *reversed(scenario.combatant))
    ally = next((other for other in candidates if other and other.side == side), None)

    start: dict[str, Any] = {}
    if template:
        start["template"] = template
    if owner:
        start["owner"] = owner.name
    if side and not sheet.side:
        start["side"] = side
    if is_player:
        start["player"] = True
    if ally and ally.zone and not sheet.zone:
        start["zone"] = ally.zone

    file = None
    if ally and sheet.player:
        ally_entry = draft.entry_of("combatant", ally.name)
        if ally_entry:
            file = ally_entry.file
    if template:
        name = entry_title(scenario, "template", template)
        keys: tuple[str, ...] = (*QUICK_KEYS, "items")
        if sheet.kind != "character":
            keys = ("owner", *keys)
    else:
        name = _("Stranger")
        keys = ()
    subject = EditedTable("combatant", name=unused_name(draft, "combatant", name), file=file)
    prep.open_editor(SheetForm(prep, subject, partial(build_picker, prep), keys, start))


def add_combatant(prep: PrepHost) -> None:
    """Ask for a template or a blank sheet, and open the form for a new combatant."""
    open_new = partial(_open_new_combatant, prep)
    blanks = [
        ChoiceItem([Span(_("A player character"), "strong")], partial(open_new, None, is_player=True)),
        ChoiceItem([Span(_("A blank sheet"), "strong")], partial(open_new, None)),
    ]
    templates = PickerSection("template", open_new)
    prep.open_editor(PickOrCreateDialog(prep, _("Add a combatant"), [templates], first=blanks))


def place_combatant(prep: PrepHost) -> None:
    """Open the short form for the chosen combatant's name, count, side and zone."""
    subject = EditedTable("combatant", _chosen_combatant(prep))
    prep.open_editor(SheetForm(prep, subject, partial(build_picker, prep), QUICK_KEYS))


def place_side(prep: PrepHost) -> None:
    prep.open_editor(SideForm(prep, partial(build_picker, prep)))


def change_count(prep: PrepHost, step: int) -> None:
    entry = _chosen_combatant(prep)
    _sheet, count = _read_entry(prep.draft, entry)
    change_sheet(prep, entry, {"count": max(1, count + step)})


def toggle_away(prep: PrepHost) -> None:
    entry = _chosen_combatant(prep)
    sheet = _sheet_of(prep.draft, entry)
    change_sheet(prep, entry, {"away": not sheet.away})


def _ask_for_new_item(prep: PrepHost, entry: DraftEntry) -> None:
    name_field = TextField(_("name"))
    count_field = NumberField(_("how many"), 1, schema.POSITIVE)

    def give_item() -> None:
        key = read_value(schema.GEAR, name_field.entered)
        items = dict(_sheet_of(prep.draft, entry).items)
        items[key] = count_field.value or 1
        change_sheet(prep, entry, {"items": items})

    prep.open_editor(FormDialog(prep.app_state, _("A new item"), [name_field, count_field], give_item))


def _toggled_gear(prep: PrepHost, entry: DraftEntry, sheet: Sheet, section: str, key: str) -> PickerSection:
    """Build a picker's section where a choice joins the sheet's list under `key`, or leaves it."""
    owned = getattr(sheet, key)

    def toggle(name: str) -> None:
        if name in owned:
            names = tuple(other for other in owned if other != name)
        else:
            names = (name, *owned)
        change_sheet(prep, entry, {key: names})

    def mark(name: str) -> str:
        return "✓" if name in owned else ""

    return PickerSection(section, toggle, mark)


def _give_one_more(prep: PrepHost, entry: DraftEntry, sheet: Sheet, key: str, name: str) -> None:
    """Add one to a count under the sheet's `grenades` or `items`."""
    counts = dict(getattr(sheet, key))
    counts[name] = counts.get(name, 0) + 1
    if key == "grenades" and counts[name] > _MOST_GRENADES:
        counts[name] = 0
    kept = {gear: count for gear, count in counts.items() if count}
    change_sheet(prep, entry, {key: kept})


def _item_choices(prep: PrepHost, entry: DraftEntry, sheet: Sheet) -> list[ChoiceItem]:
    """Build the rows for a new item, and for each item that anyone in the scenario has."""
    names = list(sheet.items)
    for other in last_valid_scenario(prep.draft).combatant:
        names.extend(other.items)
    choices = [ChoiceItem([Span(_("A new item"), "strong")], partial(_ask_for_new_item, prep, entry))]
    for name in dict.fromkeys(names):
        count = sheet.items.get(name) or ""
        spans = [Span(f"{count:1} ", "good"), Span(name)]
        choices.append(ChoiceItem(spans, partial(_give_one_more, prep, entry, sheet, "items", name)))
    return choices


def pick_gear(prep: PrepHost) -> None:
    """Open the gear list of the chosen combatant or template.

    Choosing a weapon, an ability or an artifact gives it or takes it away. Choosing a grenade or an item adds one.
    """
    entry = _chosen_combatant(prep, or_template=True)
    sheet = _sheet_of(prep.draft, entry)

    def grenade_count(name: str) -> str:
        return str(sheet.grenades.get(name) or "")

    groups = [
        _toggled_gear(prep, entry, sheet, "weapon", "weapons"),
        PickerSection("grenade", partial(_give_one_more, prep, entry, sheet, "grenades"), grenade_count),
        _toggled_gear(prep, entry, sheet, "ability", "abilities"),
        _toggled_gear(prep, entry, sheet, "artifact", "artifacts"),
    ]
    items = _item_choices(prep, entry, sheet)
    prep.open_editor(PickOrCreateDialog(prep, f"{_('Gear')}: {entry.name}", groups, entry.file, last=items))
