"""The home screen opens, renames and removes what it lists: campaigns, scenarios, saved fights and unsaved edits."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.storage.campaign.finding import is_campaign_party, open_campaign
from tracker.storage.disk.paths import locate
from tracker.storage.editing.unsaved import store_unsaved
from tracker.storage.saves.index import SaveSummary, move_to_trash, retitle
from tracker.storage.saves.origins import remember_folder
from tracker.text.language.i18n import N_, _, language
from tracker.text.render.spans import Span
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.app_state import AppState
from tracker.ui.common import COMMON_ACTIONS
from tracker.ui.fields import TextField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, spread
from tracker.ui.screens.base import MainScreen
from tracker.ui.screens.campaign.details import fight_rows
from tracker.ui.screens.campaign.search import FightSearch
from tracker.ui.screens.dialogs import PAGE_LINES, DialogAnswer, QuestionDialog, ReaderDialog
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.home_entries import HomeEntry, detail_rows, list_home_entries
from tracker.ui.widgets.choices import Choices
from tracker.ui.widgets.drawn import set_title
from tracker.ui.widgets.lines import Lines


def _is_on_save(home: "HomeScreen") -> bool:
    return home.current.save is not None


def _is_on_scenario(home: "HomeScreen") -> bool:
    return home.current.path is not None and not _is_on_save(home)


def _is_on_draft(home: "HomeScreen") -> bool:
    return home.current.draft is not None


_HomeAction = Action["HomeScreen"]


class HomeScreen(MainScreen):
    """A list of things to open, with the details of the highlighted one beside it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", f"move(-{PAGE_LINES})"),
        Binding("pagedown", f"move({PAGE_LINES})"),
        Binding("home", "move(-999999)"),
        Binding("end", "move(999999)"),
    ]

    def __init__(self, app_state: AppState) -> None:
        super().__init__(app_state)
        self._list = Choices("choices", opens_at_once=False).add_class("box", update=False)
        self._details = Lines(self._detail_rows, "details", "box scrolls aside")
        self._reload_entries()

    def compose(self) -> ComposeResult:
        yield Lines(self._top_rows, "top")
        yield self._list
        yield self._details
        yield Lines(self.message_rows, "message")
        yield self.key_bar

    def _reload_entries(self) -> None:
        self._language = language()
        self.choices = list_home_entries(self.app_state, self.ask_for_file)
        self._list.show([entry.item for entry in self.choices], self._list.place)

    @property
    def current(self) -> HomeEntry:
        """The highlighted entry."""
        return self.choices[self._list.place]

    def redraw(self) -> None:
        if self._language != language():
            self._reload_entries()
        if set_title(self._details, self.current.title):
            self._details.scroll_to(y=0, animate=False)
        super().redraw()

    def action_move(self, step: int) -> None:
        self.act(partial(self._list.move, step))

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def on_option_list_option_selected(self) -> None:
        self.action_run("open")

    def prepare(self, path: Path | None = None) -> None:
        self.app_state.ask(requests.Prepare(path))

    def replay(self, path: Path) -> None:
        self.app_state.ask(requests.ReplayFile(path))

    def play_file(self, path: Path) -> None:
        self.app_state.ask(requests.PlayFile(path))

    def ask_for_file(self) -> None:
        """Ask for the path of a scenario or a save and open it at the table, or of a campaign and open its page."""
        path_field = TextField(_("File"))
        title = _("Open a file…")
        about = _("The path of a scenario, a save or a campaign's folder.")
        if self.current.is_lost:
            path_field = TextField(_("Folder"))
            title = _("Where is the campaign now?")
            about = _("The path of the folder that has the party's file.")

        def submit() -> None:
            typed = Path(path_field.value.strip("\"'")).expanduser()
            path = locate(str(typed), self.app_state.saves)
            if path.is_dir() or is_campaign_party(path):
                campaign = open_campaign(path, self.app_state.saves)
                remember_folder(campaign.party.parent)
                self.app_state.ask(requests.ShowCampaign(campaign))
            else:
                self.play_file(path)

        self.app.push_screen(FormDialog(self.app_state, title, [path_field], submit, about))

    def rename_save(self) -> None:
        save = self.current.save
        if save is None:
            return
        title_field = TextField(_("Title")).suggest(save.title)

        def submit() -> None:
            retitle(save.path, title_field.value or save.title)
            self._reload_entries()

        self.app.push_screen(FormDialog(self.app_state, _("Rename"), [title_field], submit))

    def trash_save(self) -> None:
        save = self.current.save
        if save is None:
            return
        new_path = move_to_trash(save.path)
        self.say(_("Moved to {path}.").format(path=new_path))
        self._reload_entries()

    def discard_draft(self) -> None:
        """Ask whether to discard the highlighted unsaved edits."""
        path = self.current.draft
        if path is None:
            return

        def discard() -> None:
            store_unsaved(path, {})
            self._reload_entries()

        text = _("The scenario has changes that are not saved.")
        answer = DialogAnswer("Y", _("discard them"), discard)
        self.app.push_screen(QuestionDialog(self.app_state, self.current.title, text, [answer]))

    def with_current_file(self, use: Callable[[Path], object]) -> None:
        """Call `use` with the highlighted entry's file, if it has one."""
        if self.current.path is not None:
            use(self.current.path)

    def search(self) -> None:
        """Open a picker that moves the highlight to the entry that is found. It also looks inside the fights."""
        saves = [entry.save for entry in self.choices]
        items = []
        # The running fight is among the saved ones too, and a campaign's party among the party files.
        seen = set()
        for index, entry in enumerate(self.choices):
            if entry.path is not None:
                file = entry.path.resolve()
                if file in seen:
                    continue
                seen.add(file)
            go_there = partial(self._list.go_to, index)
            words = f"{entry.aside}, {entry.path or ''}"
            items.append(ChoiceItem([Span(entry.title)], go_there, [Span(entry.aside, "dim")], words))
        fights = [save for save in dict.fromkeys(saves) if save is not None and not save.is_untouched]
        self.app.push_screen(FightSearch(self.app_state, items, fights, self._show_fight))

    def _show_fight(self, save: SaveSummary) -> None:
        """Show a fight with its notes and recap: on its campaign's page, if it has one."""
        for entry in self.choices:
            if entry.campaign is None:
                continue
            for fight in entry.campaign.fights:
                if fight.path.absolute() == save.path.absolute():
                    self.app_state.ask(requests.ShowCampaign(entry.campaign, fight.path))
                    return
        self._list.go_to([entry.save for entry in self.choices].index(save))
        self.app.push_screen(ReaderDialog(self.app_state, save.title, [("", partial(fight_rows, save))]))

    def _top_rows(self, width: int) -> list[Row]:
        languages = self.hint_for("settings", "English · Русский", "dim")
        return [Row(spread([Span(_("Combat tracker"), "strong")], languages, width))]

    def _detail_rows(self, width: int) -> list[Row]:
        return detail_rows(self.current, width)

    actions = (
        _HomeAction("open", "enter", N_("Open the chosen one"), lambda home: home.current.choose(), short=N_("open")),
        _HomeAction("search", "/", N_("Search"), search, short=N_("search")),
        _HomeAction("open-file", "o", N_("Open a file…"), ask_for_file),
        _HomeAction("prepare", "n", N_("Prepare a new encounter"), prepare),
        _HomeAction(
            "edit",
            "e",
            N_("Edit the scenario"),
            lambda home: home.with_current_file(home.prepare),
            short=N_("edit"),
            applies=_is_on_scenario,
        ),
        _HomeAction(
            "replay",
            "r",
            N_("Replay this fight"),
            lambda home: home.with_current_file(home.replay),
            short=N_("replay"),
            applies=_is_on_save,
        ),
        _HomeAction(
            "play",
            "p",
            N_("Open it at the table"),
            lambda home: home.with_current_file(home.play_file),
            applies=_is_on_save,
        ),
        _HomeAction("rename", "t f2", N_("Rename"), rename_save, short=N_("rename"), applies=_is_on_save),
        _HomeAction(
            "trash", "x delete", N_("Move to the trash folder"), trash_save, short=N_("trash"), applies=_is_on_save
        ),
        _HomeAction(
            "discard",
            "x delete",
            N_("Discard the unsaved edits"),
            discard_draft,
            short=N_("discard"),
            applies=_is_on_draft,
        ),
        *COMMON_ACTIONS,
    )
