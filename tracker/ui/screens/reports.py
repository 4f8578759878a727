"""A fight as a whole: its summary, its exports and its survivors."""

from functools import partial
from pathlib import Path

from tracker.fight import readers
from tracker.fight.history import History
from tracker.fight.state import State
from tracker.storage.files import save_file
from tracker.storage.party import PARTY_COMMENT, party_team, survivors, write_party
from tracker.storage.paths import scenarios_folder, slug, unused_path
from tracker.text.exports import FORMATS, export
from tracker.text.i18n import _
from tracker.text.labels import team_label
from tracker.text.summary import summary_of
from tracker.text.translation import translated
from tracker.ui.app_state import AppState
from tracker.ui.router.rows import paragraph_rows
from tracker.ui.screens.dialogs import Answer, Question, Reader
from tracker.ui.screens.form import Form
from tracker.ui.widgets.fields import Flag, Number, Pick, Text


class SummaryScreen(Reader):
    def __init__(self, app_state: AppState, history: History) -> None:
        super().__init__(app_state, _("Summary"), [("", partial(paragraph_rows, summary_of(history)))])


def export_form(app_state: AppState, history: History) -> Form:
    names = {"markdown": "Markdown", "bbcode": "BBCode", "html": "HTML", "script": _("script")}
    form = Pick(_("format"), names, key="f")
    to_file = Pick(_("to"), {True: _("a file"), False: _("the clipboard")}, key="t")
    players = Flag(_("for the players"), key="p")
    only = Number(_("only round"), None, readers.Number(1, max(1, history.state.round)), key="r")
    players.is_shown = only.is_shown = lambda: form.value != "script"

    def write() -> str:
        is_story = form.value != "script"
        text = export(
            history, form.value, is_story and players.value, only.value if is_story else None, summary_of(history)
        )
        if not to_file.value:
            app_state.copy(text)
            return _("Sent to the clipboard, if this terminal allows it.")
        path = unused_path(app_state.saves / "exports", slug(history.state.scenario.title), FORMATS[form.value])
        save_file(path, text.encode(), overwrite=False)
        return _("Wrote {path}.").format(path=path)

    return Form(app_state, _("Export"), [form, to_file, players, only], write)


class SurvivorsScreen(Form):
    def __init__(self, app_state: AppState, state: State) -> None:
        teams = dict.fromkeys(map(state.team, state.everyone())) or {"players": None}
        options = {each: f"{team_label(each)} ({len(survivors(state, each))})" for each in teams}
        self._fight = state
        self._team = Pick(_("side"), options, party_team(state), "s")
        self._file = Text(_("File"), str(scenarios_folder() / "party.toml"), "f")
        about = _(
            "With their wounds, marks, lasting effects, ammunition and charges, for the next scenario to include."
        )
        super().__init__(app_state, _("Keep the survivors"), [self._team, self._file], about=about)

    def submit(self) -> str | None:
        path = Path(self._file.value).expanduser()
        if not path.is_file():
            return self._write(path, overwrite=False)
        replace = Answer("Y", _("replace it"), lambda: self.finish(self._write(path, overwrite=True)))
        text = _("{path} exists.").format(path=path)
        self.app.push_screen(Question(self.app_state, _("Keep the survivors"), text, [replace]))
        return None

    def _write(self, path: Path, overwrite: bool) -> str:
        write_party(self._fight, self._team.value, path, overwrite, translated(PARTY_COMMENT))
        return _("Wrote {path}.").format(path=path)
