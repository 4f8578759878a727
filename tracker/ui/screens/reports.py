"""The dialogs that show a fight's summary and export the fight."""

from functools import partial

from tracker.fight.history import History
from tracker.fight.schema import readers
from tracker.storage.disk.clipboard import copy_to_system
from tracker.storage.disk.paths import write_export
from tracker.text.exports.documents import FORMATS, export
from tracker.text.language.i18n import _
from tracker.text.render.markup import FORMAT_NAMES
from tracker.text.reports.summary import summary_of
from tracker.ui.app_state import AppState
from tracker.ui.fields import Field, FlagField, NumberField, PickField
from tracker.ui.router.rows import paragraph_rows
from tracker.ui.screens.dialogs import ReaderDialog
from tracker.ui.screens.form import FormDialog


class SummaryScreen(ReaderDialog):
    """The summary of a fight, as one page to read."""

    def __init__(self, app_state: AppState, history: History) -> None:
        draw = partial(paragraph_rows, summary_of(history))
        super().__init__(app_state, _("Summary"), [("", draw)])


def export_form(app_state: AppState, history: History) -> FormDialog:
    """Make the form that exports a fight, as a story or as a script of commands, to a file or the clipboard."""
    format_names = {key: _(name) for key, name in FORMAT_NAMES.items()}
    format_names["script"] = _("script")
    last_round = max(1, history.state.round)
    format_field = PickField(_("format"), format_names, key="f")
    to_file_field = PickField(_("to"), {True: _("a file"), False: _("the clipboard")}, key="t")
    players_field = FlagField(_("for the players"), key="p")
    round_field = NumberField(_("only round"), None, readers.Number(1, last_round), key="r")
    dice_field = FlagField(_("with non-players' dice"), key="d")

    def is_story() -> bool:
        return format_field.value != "script"

    def is_for_players() -> bool:
        return is_story() and players_field.value

    def submit() -> str:
        only_round = round_field.value if is_story() else None
        summary = summary_of(history)
        text = export(history, format_field.value, is_for_players(), only_round, summary, faces=dice_field.value)
        if not to_file_field.value:
            app_state.copy(text)
            if copy_to_system(text):
                return _("Copied.")
            return _("Sent to the clipboard, if this terminal allows it.")
        path = write_export(app_state.saves, history.state.scenario.title, FORMATS[format_field.value], text)
        return _("Wrote {path}.").format(path=path)

    players_field.is_shown = is_story
    round_field.is_shown = is_story
    dice_field.is_shown = is_for_players
    fields: list[Field] = [format_field, to_file_field, players_field, dice_field, round_field]
    return FormDialog(app_state, _("Export"), fields, submit)
