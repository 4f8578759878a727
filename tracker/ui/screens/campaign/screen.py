"""A campaign's page: the next encounter, the party, and the fights so far."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.errors import BadFile, TrackerError
from tracker.fight.state import Combatant
from tracker.session import Session
from tracker.storage.campaign.fights import fight_details, read_intact
from tracker.storage.campaign.finding import open_campaign
from tracker.storage.disk.paths import is_bundled
from tracker.storage.editing.draft import Draft
from tracker.storage.saves.index import SaveSummary
from tracker.text.language.i18n import N_, _, language
from tracker.text.render.spans import Span
from tracker.text.reports.campaign import fights_label
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.app_state import AppState
from tracker.ui.common import COMMON_ACTIONS, GO_HOME
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, spread
from tracker.ui.screens.base import MainScreen
from tracker.ui.screens.campaign.details import fight_rows
from tracker.ui.screens.campaign.entries import PageEntry, list_page_entries
from tracker.ui.screens.campaign.search import FightSearch
from tracker.ui.screens.dialogs import PAGE_LINES, DialogAnswer, QuestionDialog, ReaderDialog
from tracker.ui.widgets.choices import Choices
from tracker.ui.widgets.drawn import set_title
from tracker.ui.widgets.estimate import Estimate
from tracker.ui.widgets.lines import Lines

_PageAction = Action["CampaignScreen"]
# The older fights are read only once the page has had time to appear.
_SECONDS_BEFORE_READING = 0.3


class _NextEstimate(Estimate):
    """An estimate that says what it is of, since any row may be highlighted below it."""

    def _spans(self) -> list[Span]:
        return [Span(_("Next encounter") + " · ", "dim"), *super()._spans()]


def _is_on_fight(page: "CampaignScreen") -> bool:
    return page.current.fight is not None


class CampaignScreen(MainScreen):
    """A list of all that a campaign has, with the details of the highlighted row beside it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("home", "move(-999999)"),
        Binding("end", "move(999999)"),
        Binding("pageup", f"scroll_details(-{PAGE_LINES})"),
        Binding("pagedown", f"scroll_details({PAGE_LINES})"),
        Binding("escape", "run('home')"),
    ]

    def __init__(self, app_state: AppState, request: requests.ShowCampaign) -> None:
        super().__init__(app_state)
        self.campaign = request.campaign
        self._list = Choices("choices", opens_at_once=False).add_class("box", update=False)
        self._details = Lines(lambda width: self.current.details(width), "details", "box scrolls aside")
        self._estimate = _NextEstimate(app_state.seed, "estimate")
        # The fights that ended and were never carried over. Only the last is known until the rest have been read.
        self.left_behind = list(filter(self.campaign.is_left_behind, self.campaign.fights[-1:]))
        # The files that were changed on this page, the latest last.
        self.edited: list[Draft] = []
        # Whether a dialog that may write the party is open.
        self._is_resting = False
        self._list_entries()
        for place, entry in enumerate(self.entries):
            if entry.fight is not None and entry.fight.path == request.fight:
                self._list.go_to(place)

    def compose(self) -> ComposeResult:
        yield Lines(self._top_rows, "top")
        yield self._estimate
        yield self._list
        yield self._details
        yield Lines(self.message_rows, "message")
        yield self.key_bar

    def on_mount(self) -> None:
        self.run_worker(self._read_fights)  # type: ignore[arg-type]

    async def _read_fights(self) -> None:
        await asyncio.sleep(_SECONDS_BEFORE_READING)
        for fight in reversed(self.campaign.fights):
            await asyncio.to_thread(fight_details, fight.path)
        self.handle(self._reload)

    def _reload(self) -> None:
        """Take in the files as they are now."""
        self.campaign = open_campaign(self.campaign.party, self.app_state.saves)
        self.left_behind = list(filter(self.campaign.is_left_behind, self.campaign.fights))
        self._list_entries()

    def resumed(self) -> None:
        if self._is_resting:
            self._is_resting = False
            self.handle(self._reload)
        super().resumed()

    def _list_entries(self) -> None:
        self._language = language()
        self.upcoming = self.campaign.next_encounter()
        self.entries = list_page_entries(self)
        self._list.show([entry.item for entry in self.entries], self._list.place)

    @property
    def current(self) -> PageEntry:
        return self.entries[self._list.place]

    def redraw(self) -> None:
        if self._language != language():
            self._list_entries()
        reading = self.upcoming.reading if self.upcoming else None
        self._estimate.visible = self.upcoming is not None
        self._estimate.show(reading.scenario if reading else None)
        if set_title(self._details, self.current.title):
            self._details.scroll_to(y=0, animate=False)
        super().redraw()

    def _top_rows(self, width: int) -> list[Row]:
        title = [Span(self.campaign.title, "strong"), Span(" · ", "dim"), Span(_("Campaign"), "accent")]
        return [Row(spread(title, [Span(fights_label(len(self.campaign.fights)), "dim")], width))]

    def action_move(self, step: int) -> None:
        self.act(partial(self._list.move, step))

    def action_scroll_details(self, lines: int) -> None:
        self._details.scroll_by(lines)

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def on_option_list_option_selected(self) -> None:
        self.action_run("open")

    def _ask_if_left_behind(self, go: Callable[[], object]) -> None:
        """Call `go`, but first offer to carry the last fight over if the party lacks what that fight did to it."""
        last = self.campaign.fights[-1] if self.campaign.fights else None
        if last is None or last not in self.left_behind:
            go()
            return
        answers = [
            DialogAnswer("enter", _("carry it over"), partial(self._rest_after, last)),
            DialogAnswer("Y", _("go on without it"), go),
        ]
        text = _("This fight ended, but the party's file does not have what it changed.")
        self.app.push_screen(QuestionDialog(self.app_state, last.title, text, answers))

    def start(self, path: Path) -> None:
        self._ask_if_left_behind(partial(self._play, path))

    def _play(self, path: Path) -> None:
        """Open the table. The players' links follow them from a fight that has ended."""
        request: requests.AppRequest = requests.PlayFile(path)
        fights = self.campaign.fights
        if fights and fights[-1].over:
            with suppress(BadFile):
                request = requests.PlayNext(path, Session.from_save(read_intact(fights[-1].path)))
        self.app_state.ask(request)

    def open_current(self) -> None:
        self.current.item.choose()

    def play_next(self) -> None:
        if self.upcoming is None:
            self.new_encounter()
        else:
            self.start(self.upcoming.path)

    def new_encounter(self) -> None:
        self.app_state.ask(requests.Prepare(party=self.campaign.party))

    def _rest_after(self, fight: SaveSummary) -> None:
        save = read_intact(fight.path)
        self._is_resting = True
        self.app_state.ask(requests.CarryOn(save.heading.scenario, save.history.state, save.heading.seed, self._play))

    def rest(self) -> None:
        """Open the form between fights for the highlighted fight, or else for the last."""
        self._rest_after(self.current.fight or self.campaign.fights[-1])

    def read_fight(self, fight: SaveSummary) -> None:
        self.app.push_screen(ReaderDialog(self.app_state, fight.title, [("", partial(fight_rows, fight))]))

    def edit_member(self, member: Combatant) -> None:
        self._ask_if_left_behind(partial(self._open_member_form, member))

    def _open_member_form(self, member: Combatant) -> None:
        from tracker.ui.screens.campaign.member_form import member_form

        # The file may have changed since the page was drawn.
        self._reload()
        sheets = {sheet.name: sheet for sheet in self.campaign.reading.scenario.combatant}
        if member.name not in sheets:
            return
        file = self.campaign.file_of(member.name)
        if is_bundled(file):
            self.app_state.ask(requests.Prepare(file))
            return
        draft = Draft(file, language=language(), keeps_unsaved=False)

        def on_saved() -> None:
            self.edited.append(draft)
            self._reload()

        self.app.push_screen(member_form(self.app_state, draft, sheets[member.name], on_saved))

    def undo(self) -> None:
        """Take back the last change that was made to the party on this page."""
        from tracker.ui.screens.campaign.member_form import save_with_backups

        edited = self.edited.pop().files
        now = Draft(edited.path, keeps_unsaved=False)
        if now.files.text != edited.text:
            raise TrackerError(_("The file has changed since. Its earlier versions are in the backups folder."))
        edited.undo()
        now.files.set_text(None, edited.text)
        save_with_backups(now)
        self._reload()
        self.say(_("The change is undone."), "good")

    def gather(self) -> None:
        try:
            self.campaign.gather_fights()
        finally:
            self._reload()
        self.say(_("The fights are now in {path}.").format(path=self.campaign.party.parent / "saves"), "good")

    def _ask_about_fight(self, request: Callable[[Path], requests.AppRequest]) -> None:
        if self.current.fight is not None:
            self.app_state.ask(request(self.current.fight.path))

    def _go_to_fight(self, fight: SaveSummary) -> None:
        places = [place for place, entry in enumerate(self.entries) if entry.fight == fight]
        if places:
            self._list.go_to(places[-1])

    def search(self) -> None:
        items = []
        for place, entry in enumerate(self.entries):
            go_there = partial(self._list.go_to, place)
            items.append(ChoiceItem(entry.item.spans, go_there, [Span(entry.item.section, "dim")], entry.item.words))
        self.app.push_screen(FightSearch(self.app_state, items, self.campaign.fights[::-1], self._go_to_fight))

    actions = (
        _PageAction("open", "enter", N_("Open the chosen one"), open_current, short=N_("open")),
        _PageAction("next-encounter", "n", N_("Start the next encounter"), play_next, short=N_("next encounter")),
        _PageAction("search", "/", N_("Search"), search, short=N_("search")),
        _PageAction("undo", "u", N_("Undo"), undo, short=N_("undo"), applies=lambda page: bool(page.edited)),
        _PageAction(
            "replay",
            "r",
            N_("Replay this fight"),
            lambda page: page._ask_about_fight(requests.ReplayFile),
            short=N_("replay"),
            applies=_is_on_fight,
        ),
        _PageAction(
            "play",
            "p",
            N_("Open it at the table"),
            lambda page: page._ask_about_fight(requests.PlayFile),
            applies=_is_on_fight,
        ),
        _PageAction(
            "edit",
            "e",
            N_("Edit the scenario"),
            lambda page: page.app_state.ask(requests.Prepare(page.current.file)),
            short=N_("edit"),
            applies=lambda page: page.current.file is not None,
        ),
        _PageAction("party", "K", N_("Rest and go on"), rest, applies=lambda page: bool(page.campaign.fights)),
        _PageAction("prepare", "a", N_("Prepare a new encounter"), new_encounter),
        _PageAction(
            "gather",
            "g",
            N_("Keep the fights in the campaign's folder"),
            gather,
            applies=lambda page: bool(page.campaign.fights_elsewhere()),
        ),
        replace(GO_HOME, short=N_("home")),
        *COMMON_ACTIONS,
    )
