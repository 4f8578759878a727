"""Opening the sheet editor from the table, and giving its changes as an `Edit` command."""

from typing import Any

from msgspec.structs import replace

from tracker.errors import Forbidden
from tracker.fight.commands import Edit
from tracker.fight.state import State
from tracker.rules.decide import refusal_of
from tracker.ui import requests
from tracker.ui.table.context import FormContext


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Lay new changes over old ones. Where both change a table, such as the skills, both sets of keys are kept."""
    merged = dict(old)
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            value = {**old[key], **value}
        merged[key] = value
    return merged


def sheet_request(context: FormContext, shown: State, old: Edit) -> requests.EditSheet:
    """Ask for the editor on a sheet as it is in `shown`. What the GM changes is added to the command `old`."""

    def apply(changes: dict[str, Any]) -> None:
        command = replace(old, changes=_merged(old.changes, changes))
        refusal = refusal_of(context.state, command)
        # A mistake is shown in the editor. What the rules forbid goes to the table, where it can be forced.
        if refusal and not isinstance(refusal, Forbidden):
            raise refusal
        context.give(command)

    return requests.EditSheet(shown, old.who[0], apply)


def selected_sheet_request(context: FormContext) -> requests.EditSheet:
    return sheet_request(context, context.state, Edit((context.someone.id,), {}))
