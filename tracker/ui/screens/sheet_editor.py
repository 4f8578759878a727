"""The form that edits a combatant during a fight. It gives back the `changes` of an `Edit` command."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec.structs import asdict

from tracker.errors import TrackerError
from tracker.fight.scenario import Scenario
from tracker.fight.schema.linking import find_key, gear_definitions, link_gear, resolve_skill_levels
from tracker.fight.schema.readers import Invalid
from tracker.fight.schema.references import linked_boss_value
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State
from tracker.rules.zones import zone_named
from tracker.text.grammar.key_values.sheet_reader import EXISTING_SHEET
from tracker.text.language.i18n import _
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.table_fields import TableFields

# An edit merges these into what the combatant has, so a deleted name must be given, with None as its value.
_MERGED_KEYS = ("skills", "grenades", "ammo", "charges", "items", "uses")


def sides_and_zones(scenario: Scenario, sheets: Iterable[Sheet]) -> dict[str, list[str]]:
    """List the names to suggest for a side and for a zone: those in use, or the map's zones if there is a map."""
    sheets = list(sheets)
    sides = [sheet.side for sheet in sheets if sheet.side]
    if scenario.zone:
        zones = list(scenario.zone)
    else:
        zones = [sheet.zone for sheet in sheets if sheet.zone]
    return {"side": sides, "zone": zones}


def resolve_gear(scenario: Scenario, key: str, value: Any) -> Any:
    """Replace typed names of gear with the keys of their definitions. Any other field's value is returned as it is."""
    gear = gear_definitions(scenario)
    if key not in gear:
        return value
    return link_gear(value, gear[key])


def _owner_id(state: State, typed: str) -> int:
    """Find a combatant by name. The start of a name is enough if only one name starts so."""
    ids = {combatant.name: combatant.id for combatant in state.everyone()}
    matches = [name for name in ids if plain(name).startswith(plain(typed))]
    if len(matches) == 1:
        return ids[matches[0]]
    return ids[find_key(typed, ids)]


def _sides_and_zones_in(state: State) -> dict[str, list[str]]:
    return sides_and_zones(state.scenario, (combatant.sheet for combatant in state.everyone()))


def _resolve_names(state: State, key: str, value: Any) -> Any:
    """Replace the names typed in a field with what they refer to in the fight."""
    if key == "skills":
        return resolve_skill_levels(value, state.rules)
    if key == "zone":
        return zone_named(state, value)
    if key == "owner":
        return _owner_id(state, value)
    if key == "side":
        sides = _sides_and_zones_in(state)["side"]
        return next((side for side in sides if plain(side) == plain(value)), value)
    return resolve_gear(state.scenario, key, value)


def _current_values(state: State, combatant: Combatant) -> dict[str, Any]:
    """Collect what the combatant has now, which may not be what its sheet started with."""
    sheet = asdict(state.sheet_now(combatant))
    values: dict[str, Any] = {key: value for key, value in sheet.items() if key in EXISTING_SHEET.keys}
    uses = {}
    for ability in state.abilities(combatant):
        uses_left = state.uses_left(combatant, ability)
        if uses_left is not None:
            uses[ability] = uses_left
    values["owner"] = None if combatant.owner is None else state[combatant.owner].name
    values["cover"] = combatant.in_cover
    values["away"] = combatant.away
    values["uses"] = uses
    values["actions_left"] = combatant.actions
    return values


def _linked(state: State, key: str, value: Any) -> Any:
    """Check the names inside an aura or a phase, which no single field does."""
    labels = [effect.name for combatant in state.roster for effect in combatant.effects]
    try:
        return linked_boss_value(state.scenario, key, value, labels)
    except Invalid as error:
        raise TrackerError(error.first_message) from None


def combatant_editor(app_state: AppState, request: requests.EditSheet) -> FormDialog:
    """Make the form for one combatant, filled in with what it has now."""
    state = request.state
    combatant = state[request.who]
    values = _current_values(state, combatant)
    suggestions = _sides_and_zones_in(state)
    suggestions["owner"] = [other.name for other in state.everyone() if other is not combatant]
    suggestions["effect"] = list(state.scenario.condition | state.scenario.library_condition)
    table_fields = TableFields(EXISTING_SHEET, values, suggestions, partial(_resolve_names, state))

    def submit() -> None:
        changes = table_fields.changes()
        for key, value in changes.items():
            if key in _MERGED_KEYS:
                changes[key] = dict.fromkeys(values[key]) | value
            elif value in ((), {}):
                changes[key] = None
            else:
                changes[key] = _linked(state, key, value)
        if changes:
            request.apply(changes)

    return FormDialog(app_state, _("Edit: {name}").format(name=combatant.name), table_fields.fields, submit)
