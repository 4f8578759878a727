"""The dialogs that show a fight's summary and export the fight."""

from datetime import timedelta
from functools import partial
from pathlib import Path

from tracker.fight.history import History
from tracker.fight.schema import readers
from tracker.storage.disk.clipboard import copy_to_system
from tracker.storage.disk.paths import write_export
from tracker.storage.saves.index import SaveSummary, saves_in
from tracker.storage.saves.save_file import read_save
from tracker.text.exports.documents import FORMATS, export
from tracker.text.exports.recap import export_recap
from tracker.text.language.i18n import _
from tracker.text.render.markup import FORMAT_NAMES
from tracker.text.reports.summary import summary_of
from tracker.ui.app_state import AppState
from tracker.ui.fields import Field, FlagField, NumberField, PickField
from tracker.ui.router.rows import paragraph_rows
from tracker.ui.screens.dialogs import ReaderDialog
from tracker.ui.screens.form import FormDialog

# Fights with a longer gap between them belong to different evenings.
_LONGEST_BREAK = timedelta(hours=8)


class SummaryScreen(ReaderDialog):
    """The summary of a fight, as one page to read."""

    def __init__(self, app_state: AppState, history: History) -> None:
        draw = partial(paragraph_rows, summary_of(history))
        super().__init__(app_state, _("Summary"), [("", draw)])


def _earlier_that_evening(folder: Path, history: History) -> list[SaveSummary]:
    """List the fights that were played before this one with no long break, the latest first."""
    state = history.state
    evening: list[SaveSummary] = []
    for save in saves_in(folder):
        if not evening:
            if (save.title, save.round, save.over) == (state.scenario.title, state.round, state.ended):
                evening.append(save)
        elif evening[-1].modified - save.modified > _LONGEST_BREAK:
            break
        elif save.round:
            evening.append(save)
    return evening[1:]


def export_form(app_state: AppState, history: History) -> FormDialog:
    """Make the form that exports a fight, as a log, a recap or a script of commands, to a file or the clipboard."""
    format_names = {key: _(name) for key, name in FORMAT_NAMES.items()}
    format_names["script"] = _("script")
    last_round = max(1, history.state.round)
    format_field = PickField(_("format"), format_names, key="f")
    to_file_field = PickField(_("to"), {True: _("a file"), False: _("the clipboard")}, key="t")
    players_field = FlagField(_("for the players"), key="p")
    round_field = NumberField(_("only round"), None, readers.Number(1, last_round), key="r")
    dice_field = FlagField(_("with non-players' dice"), key="d")

    recap_field = FlagField(_("as a short recap"), key="s")
    earlier = _earlier_that_evening(app_state.saves, history)
    beginnings = {count: save.title for count, save in enumerate(earlier, start=1)}
    beginning_field = PickField(_("beginning with"), {0: _("this fight"), **beginnings}, key="b")

    def is_story() -> bool:
        return format_field.value != "script"

    def is_recap() -> bool:
        return is_story() and recap_field.value

    def is_log() -> bool:
        return is_story() and not recap_field.value

    def is_for_players() -> bool:
        return is_log() and players_field.value

    def shows_dice() -> bool:
        return is_for_players() or (is_recap() and format_field.value == "html")

    def exported() -> str:
        if is_recap():
            histories = [read_save(save.path).history for save in reversed(earlier[: beginning_field.value])]
            return export_recap([*histories, history], format_field.value, faces=dice_field.value)
        only_round = round_field.value if is_story() else None
        summary = summary_of(history)
        return export(history, format_field.value, is_for_players(), only_round, summary, faces=dice_field.value)

    def submit() -> str:
        text = exported()
        if not to_file_field.value:
            app_state.copy(text)
            if copy_to_system(text):
                return _("Copied.")
            return _("Sent to the clipboard, if this terminal allows it.")
        path = write_export(app_state.saves, history.state.scenario.title, FORMATS[format_field.value], text)
        return _("Wrote {path}.").format(path=path)

    recap_field.is_shown = is_story
    beginning_field.is_shown = lambda: is_recap() and bool(earlier)
    players_field.is_shown = is_log
    round_field.is_shown = is_log
    dice_field.is_shown = shows_dice
    fields: list[Field] = [format_field, to_file_field, recap_field, beginning_field]
    fields += [players_field, dice_field, round_field]
    return FormDialog(app_state, _("Export"), fields, submit)
