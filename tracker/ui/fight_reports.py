"""What the table and the replay both offer about a fight as a whole: its summary, exports and survivors."""

from functools import partial
from pathlib import Path

from tracker.fight.history import History
from tracker.fight.state import State
from tracker.storage.files import save_file
from tracker.storage.party import PARTY_COMMENT, party_team, survivors, write_party
from tracker.storage.paths import scenarios_folder, slug, unused_path
from tracker.text.i18n import _
from tracker.text.labels import team_label
from tracker.text.translation import translated
from tracker.ui.kit.fields import Number, Option, Pick, Text, Toggle
from tracker.ui.kit.form import Form
from tracker.ui.kit.lists import Pager, Question
from tracker.ui.kit.page import Page
from tracker.ui.kit.rows import paragraph_rows


def show_summary(page: Page, history: History) -> None:
    from tracker.text.summary import summary_of

    page.open(Pager(page, _("Summary"), [("", partial(paragraph_rows, summary_of(history)))]))


def offer_export(page: Page, history: History) -> None:
    from tracker.text.exports import FORMATS, export
    from tracker.text.summary import summary_of

    names = {"markdown": "Markdown", "bbcode": "BBCode", "html": "HTML", "script": _("script")}
    form = Pick("f", _("format"), [Option(*each) for each in names.items()])
    to_file = Pick("t", _("to"), [Option(True, _("a file")), Option(False, _("the clipboard"))])
    players = Toggle("p", _("for the players"), shown=lambda: form.value != "script")
    only = Number("r", _("only round"), low=1, high=max(1, history.state.round), shown=lambda: form.value != "script")

    def write() -> None:
        is_story = form.value != "script"
        text = export(
            history, form.value, is_story and players.value, only.value if is_story else None, summary_of(history)
        )
        if not to_file.value:
            page.app_state.copy(text)
            page.say(_("Sent to the clipboard, if this terminal allows it."), "good")
            return
        path = unused_path(page.app_state.saves / "exports", slug(history.state.scenario.title), FORMATS[form.value])
        save_file(path, text.encode(), overwrite=False)
        page.say(_("Wrote {path}.").format(path=path), "good")

    page.open(Form(page, _("Export"), [form, to_file, players, only], write))


def keep_survivors(page: Page, state: State) -> None:
    teams = dict.fromkeys(map(state.team, state.everyone())) or {"players": None}
    team = Pick(
        "s",
        _("side"),
        [Option(each, f"{team_label(each)} ({len(survivors(state, each))})") for each in teams],
        party_team(state),
    )
    file = Text("f", _("File"), str(scenarios_folder() / "party.toml"))

    def write(overwrite: bool = False) -> None:
        path = Path(file.value).expanduser()
        if path.is_file() and not overwrite:
            answers = [("Y", _("replace it"), partial(write, True))]
            page.open(Question(page, _("Keep the survivors"), _("{path} exists.").format(path=path), answers))
        else:
            write_party(state, team.value, path, overwrite, translated(PARTY_COMMENT))
            page.say(_("Wrote {path}.").format(path=path), "good")

    note = _("With their wounds, marks, lasting effects, ammunition and charges, for the next scenario to include.")
    page.open(Form(page, _("Keep the survivors"), [team, file], write, note, is_large=True))
