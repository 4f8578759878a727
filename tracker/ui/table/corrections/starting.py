"""Changing what is not a move of this turn: a command of the past, a sheet, or a turn to come."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from tracker.errors import CommandError, Forbidden
from tracker.fight.commands import Define, Edit, SetRules
from tracker.fight.session_commands import Correct, Drop, Insert, Plan
from tracker.fight.state import State
from tracker.rules.decide import refusal_of
from tracker.text.language.i18n import _
from tracker.text.narration.steps import command_of, line_of
from tracker.ui import requests
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.context import FormContext
from tracker.ui.table.corrections.picker import Change, CommandPicker
from tracker.ui.table.corrections.review import Review
from tracker.ui.table.forms.defining import definition_request, rules_request
from tracker.ui.table.forms.opening import filled_form
from tracker.ui.table.runner import CommandTarget, Playing


def plan(table: Playing) -> None:
    table.errand = None
    context = table.context()
    one = context.someone
    table.pinned = None
    its_turn = replace(context.state, active=one.id, acted=False)
    table.errand = CommandTarget(_("Plan for {name}").format(name=one.name), its_turn, partial(Plan, one.id))


def pick(table: Playing, aim: Change = "correct", step: int | None = None) -> None:
    if not table.steps:
        raise CommandError("no-such-step", _("No command has been given yet."))
    table.errand = None
    table.open(CommandPicker(table, step or table.log.anchor or len(table.steps), partial(_begin_change, table), aim))


def _begin_change(table: Playing, change: Change, step: int) -> None:
    played = table.steps[step - 1]
    if change == "drop":
        table.open(Review(table, Drop(step)))
        return
    if change == "insert":
        table.open(None)
        table.errand = CommandTarget(
            _("Before {number}").format(number=step), played.before, partial(Insert, step), step
        )
        return
    title = _("Correct {number}").format(number=step)
    context = table.context(CommandTarget(title, played.before, partial(Correct, step), step))
    match old := command_of(played) if change == "correct" else None:
        case Define():
            table.app_state.ask(definition_request(context, old))
        case SetRules():
            table.app_state.ask(rules_request(context, old))
        case Edit(who=(_only,)):
            table.app_state.ask(_sheet_request(context, played.after, old))
        case _:
            table.open((old and filled_form(context, old)) or CommandLine(table, context, line_of(played)))


def edit_sheet(table: Playing) -> None:
    context = table.context()
    table.app_state.ask(_sheet_request(context, context.state, Edit((context.someone.id,), {})))


def _sheet_request(context: FormContext, shown: State, old: Edit) -> requests.EditSheet:
    def apply(changes: dict[str, Any]) -> None:
        merged = {
            key: {**old.changes[key], **value}
            for key, value in changes.items()
            if isinstance(value, dict) and isinstance(old.changes.get(key), dict)
        }
        command = replace(old, changes={**old.changes, **changes, **merged})
        refusal = refusal_of(context.state, command)
        if refusal and not isinstance(refusal, Forbidden):
            raise refusal
        context.give(command)

    return requests.EditSheet(shown, old.who[0], apply)
