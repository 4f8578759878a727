"""Starting a correction: picking a past command, and opening whatever changes it."""

from functools import partial
from typing import Protocol

from tracker.errors import CommandError
from tracker.fight.commands import Define, Edit, SetRules
from tracker.fight.history import Played
from tracker.fight.session_commands import Correct, Drop, Insert
from tracker.text.language.i18n import _
from tracker.text.narration.steps import command_of, line_of
from tracker.ui.app_state import AppState
from tracker.ui.panels.log import LogPanel
from tracker.ui.table.command_line import CommandLine, CommandLineHost
from tracker.ui.table.context import CommandTarget, FormContext
from tracker.ui.table.corrections.picker import Change, CommandPicker
from tracker.ui.table.corrections.review import Review
from tracker.ui.table.forms.by_command import filled_form
from tracker.ui.table.forms.editors import definition_request, rules_request
from tracker.ui.table.sheet_editing import sheet_request


class CorrectionHost(CommandLineHost, Protocol):
    """What starting a correction needs from the page."""

    log: LogPanel

    @property
    def app_state(self) -> AppState: ...

    def context(self, target: CommandTarget | None = None) -> FormContext: ...


def pick_command(host: CorrectionHost, change: Change = "correct", step: int | None = None) -> None:
    """Open the picker at a step, or else where the log is scrolled to. Its Enter begins `change`."""
    steps = host.runner.session.history.steps
    if not steps:
        raise CommandError("no-such-step", _("No command has been given yet."))
    host.runner.target = None
    start = step or host.log.anchor or len(steps)
    host.open(CommandPicker(host.runner, start, partial(_begin_change, host), change))


def _begin_change(host: CorrectionHost, change: Change, step: int) -> None:
    played = host.runner.session.history.steps[step - 1]
    if change == "drop":
        host.open(Review(host.runner, Drop(step)))
        return
    if change == "insert":
        host.open(None)
        title = _("Before {number}").format(number=step)
        host.runner.target = CommandTarget(title, played.before, partial(Insert, step), step)
        return
    title = _("Correct {number}").format(number=step)
    context = host.context(CommandTarget(title, played.before, partial(Correct, step), step))
    if change == "retype":
        host.open(CommandLine(host, context, line_of(played)))
    else:
        _open_editor(host, context, played)


def _open_editor(host: CorrectionHost, context: FormContext, played: Played) -> None:
    """Open a past command in the screen or form that makes it, or else on the command line."""
    old = command_of(played)
    match old:
        case Define():
            host.app_state.ask(definition_request(context, old))
        case SetRules():
            host.app_state.ask(rules_request(context, old))
        case Edit(who=(_only,)):
            host.app_state.ask(sheet_request(context, played.after, old))
        case _:
            host.open(filled_form(context, old) or CommandLine(host, context, line_of(played)))
