"""The editor of a combatant at the table. What it gives back is the `changes` of an `Edit`."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.scenario import Scenario
from tracker.fight.schema.linking import resolve_skill_levels
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import plain
from tracker.fight.state import State
from tracker.rules.zones import zone_named
from tracker.text.grammar.key_values.sheet_reader import EXISTING_SHEET
from tracker.text.language.i18n import _
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.table_fields import TableFields

# These are merged into what the combatant has, so a name that was deleted has to be said.
_MERGED = ("skills", "grenades", "ammo", "charges", "items", "uses")


def places_of(scenario: Scenario, sheets: Iterable[Sheet]) -> dict[str, list[str]]:
    """The sides in use, and the zones of the map or else those in use."""
    sheets = list(sheets)
    in_use = {key: [name for sheet in sheets if (name := getattr(sheet, key))] for key in ("side", "zone")}
    return in_use | ({"zone": list(scenario.zone)} if scenario.zone else {})


def linked_gear(scenario: Scenario, key: str, value: Any) -> Any:
    gear = schema.gear_definitions(scenario)
    if key not in gear:
        return value
    return schema.link_gear(value, gear[key])


def _linked(state: State, key: str, value: Any) -> Any:
    everyone = state.everyone()
    if key == "skills":
        return resolve_skill_levels(value, state.rules)
    if key == "zone":
        return zone_named(state, value)
    if key == "owner":
        ids = {one.name: one.id for one in everyone}
        begun = [name for name in ids if plain(name).startswith(plain(value))]
        return ids[begun[0] if len(begun) == 1 else schema.find_key(value, ids)]
    in_use = places_of(state.scenario, (one.sheet for one in everyone))
    if key in in_use:
        return next((name for name in in_use[key] if plain(name) == plain(value)), value)
    return linked_gear(state.scenario, key, value)


def combatant_editor(app_state: AppState, request: requests.EditSheet) -> FormDialog:
    """It shows what the combatant has now, where that is not what its sheet started with."""
    state = request.state
    one = request.state[request.who]
    values: dict[str, Any] = {
        key: value for key, value in asdict(state.sheet_now(one)).items() if key in EXISTING_SHEET.keys
    } | {
        "owner": None if one.owner is None else state[one.owner].name,
        "cover": one.in_cover,
        "away": one.away,
        "uses": {key: left for key in state.abilities(one) if (left := state.uses_left(one, key)) is not None},
        "actions_left": one.actions,
    }
    suggestions = places_of(state.scenario, (each.sheet for each in state.everyone()))
    suggestions["owner"] = [each.name for each in state.everyone() if each is not one]
    fields = TableFields(EXISTING_SHEET, values, suggestions, partial(_linked, state))

    def submit() -> None:
        changes = fields.changes()
        for key, value in changes.items():
            if key in _MERGED:
                changes[key] = dict.fromkeys(values[key]) | value
            elif value in ((), {}):
                changes[key] = None
        if changes:
            request.apply(changes)

    return FormDialog(app_state, _("Edit: {name}").format(name=one.name), fields.fields, submit)
