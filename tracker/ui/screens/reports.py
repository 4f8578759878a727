"""A fight as a whole: its summary and its exports."""

from functools import partial

from tracker.fight.history import History
from tracker.fight.schema import readers
from tracker.storage.disk.paths import write_export
from tracker.text.exports.documents import FORMATS, export
from tracker.text.language.i18n import _
from tracker.text.render.markup import FORMAT_NAMES
from tracker.text.reports.summary import summary_of
from tracker.ui.app_state import AppState
from tracker.ui.fields import FlagField, NumberField, PickField
from tracker.ui.router.rows import paragraph_rows
from tracker.ui.screens.dialogs import ReaderDialog
from tracker.ui.screens.form import FormDialog


class SummaryScreen(ReaderDialog):
    def __init__(self, app_state: AppState, history: History) -> None:
        super().__init__(app_state, _("Summary"), [("", partial(paragraph_rows, summary_of(history)))])


def export_form(app_state: AppState, history: History) -> FormDialog:
    names = {**{key: _(name) for key, name in FORMAT_NAMES.items()}, "script": _("script")}
    form = PickField(_("format"), names, key="f")
    to_file = PickField(_("to"), {True: _("a file"), False: _("the clipboard")}, key="t")
    players = FlagField(_("for the players"), key="p")
    only = NumberField(_("only round"), None, readers.Number(1, max(1, history.state.round)), key="r")
    faces = FlagField(_("with non-players' dice"), key="d")
    players.is_shown = only.is_shown = lambda: form.value != "script"
    faces.is_shown = lambda: form.value != "script" and players.value

    def write() -> str:
        is_story = form.value != "script"
        for_players = is_story and players.value
        only_round = only.value if is_story else None
        text = export(history, form.value, for_players, only_round, summary_of(history), faces=faces.value)
        if not to_file.value:
            app_state.copy(text)
            return _("Sent to the clipboard, if this terminal allows it.")
        path = write_export(app_state.saves, history.state.scenario.title, FORMATS[form.value], text)
        return _("Wrote {path}.").format(path=path)

    return FormDialog(app_state, _("Export"), [form, to_file, players, faces, only], write)
