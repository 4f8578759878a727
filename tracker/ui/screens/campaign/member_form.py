"""The form that changes a member of the party in its file: wounds, counted things and gear."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import plain
from tracker.storage.campaign.party import back_up
from tracker.storage.disk.files import require_writable
from tracker.storage.editing.draft import Draft
from tracker.text.language.i18n import _
from tracker.ui.app_state import AppState
from tracker.ui.fields import Field, TextField
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.prep.sheet_edits import edit_sheet, link_sheet_value
from tracker.ui.screens.prep.sheet_form import wounds_field
from tracker.ui.screens.table_fields import TableFields

_GEAR_KEYS = ("weapons", "armour", "grenades", "artifacts", "away", "notes")


def _read_count(thing: str, count: int, text: str) -> int:
    """Read a new count, or a change such as `+500`, `-20` or `120+500`."""
    text = "".join(text.split()) or "0"
    if text.startswith(("+", "-")):
        text = f"{count}{text}"
    try:
        total = sum(map(int, text.replace("-", "+-").split("+")))
    except ValueError:
        raise TrackerError(_("Write a whole number, or a change such as +50 or -20.")) from None
    if total < 0:
        raise TrackerError(_("There are only {count}. Take fewer.").format(count=count))
    try:
        schema.SHEET.keys["items"][1].read({thing: total})
    except schema.readers.Invalid as error:
        raise TrackerError(error.first_message) from None
    return total


def save_with_backups(draft: Draft) -> None:
    """Raises TrackerError."""
    for file in draft.files.changed:
        require_writable(file)
        back_up(file)
    draft.files.save()


def member_form(app_state: AppState, draft: Draft, sheet: Sheet, on_saved: Callable[[], object]) -> FormDialog:
    """Make the form for one member. `draft` is of the file that the member is written in."""
    entry = draft.entry_of("combatant", sheet.name)
    if entry is None:
        raise TrackerError(_("The party's file no longer has this character. Open the campaign again."))
    wounds = wounds_field(sheet)
    wounds_before = wounds.entered
    counts = {}
    for thing, count in sheet.items.items():
        counts[thing] = TextField(thing, read=partial(_read_count, thing, count))
        counts[thing].suggest(str(count))
    link = partial(link_sheet_value, draft)
    new_things = TableFields(schema.SHEET, {"items": {}}, {}, link, required=())
    new_things.fields[0].label = _("new things")
    gear = TableFields(schema.SHEET, {key: getattr(sheet, key) for key in _GEAR_KEYS}, {}, link, required=())

    def items_now() -> dict[str, int]:
        items = {thing: field.value or 0 for thing, field in counts.items()}
        for typed, count in new_things.changes().get("items", {}).items():
            thing = next((known for known in items if plain(known) == plain(typed)), typed)
            items[thing] = items.get(thing, 0) + count
        return items

    def submit() -> str | None:
        changes: dict[str, Any] = gear.changes()
        if wounds.entered != wounds_before:
            changes["wounds"] = tuple(wounds.value)
        if items_now() != sheet.items:
            changes["items"] = items_now()
        if not changes:
            return None
        with draft.files.transaction():
            edit_sheet(draft, entry, sheet, changes)
        save_with_backups(draft)
        on_saved()
        return _("Wrote {path}.").format(path=entry.file.name)

    fields: list[Field] = [wounds, *counts.values(), *new_things.fields, *gear.fields]
    about = _("A count takes a new number, or a change such as +50 or -20.") if counts else ""
    return FormDialog(app_state, sheet.name, fields, submit, about)
