"""Turns requests into screens. Each is imported when first wanted, so that the table starts without the others."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import App
from textual.screen import Screen

from tracker.session import Session
from tracker.storage.saves.save_file import DamagedSave
from tracker.storage.spreadsheets.grid import is_spreadsheet
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import translated
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.pages import page_for
from tracker.ui.router.page import Page
from tracker.ui.router.screen import PageScreen

# The screens below any dialog: Textual's own blank one, and the main one.
_BASE_DEPTH = 2


def _dialog_for(app_state: AppState, request: requests.AppRequest) -> Screen[None]:
    from tracker.ui.screens import definitions, help, palette, reports, settings, sheet_editor

    match request:
        case requests.ShowHelp():
            return help.HelpScreen(app_state, request)
        case requests.ShowSettings(actions):
            return settings.SettingsScreen(app_state, actions)
        case requests.ShowPalette():
            return palette.palette_dialog(app_state, request)
        case requests.ShowSummary(history):
            return reports.SummaryScreen(app_state, history)
        case requests.Export(history):
            return reports.export_form(app_state, history)
        case requests.CarryOn():
            from tracker.ui.screens.interlude import InterludeScreen

            return InterludeScreen(app_state, request)
        case requests.EditSheet():
            return sheet_editor.combatant_editor(app_state, request)
        case requests.EditDefinition():
            return definitions.definition_dialog(app_state, request)
        case requests.EditRules():
            return definitions.rules_editor(app_state, request)
        case requests.Simulate(session):
            # The process pool is slow to import, and most evenings need none.
            from tracker.ui.screens.simulation import SimulationScreen

            return SimulationScreen(app_state, session)
        case requests.Balance():
            from tracker.ui.screens.balance import ParameterPicker

            return ParameterPicker(app_state, request)
    raise ValueError(request)


class Navigator:
    """Keeps the app's stack of screens: one main screen, with any dialogs above it."""

    def __init__(self, app: App[None], app_state: AppState, on_change: Callable[[], None]) -> None:
        self._app = app
        self._app_state = app_state
        self._on_change = on_change
        # The table, the replay or the watch, while one of them is open.
        self.page: Page | None = None
        self.is_closed = False
        # Stops the players' pages, while they outlive the table that was left for its replay.
        self._stop_serving: Callable[[], None] | None = None
        # What was asked for before the app ran. A screen cannot be built until it does.
        self._postponed: list[Callable[[], None]] | None = []

    def begin(self) -> None:
        """Open what was asked for before the app ran."""
        postponed = self._postponed
        self._postponed = None
        for work in postponed or ():
            work()

    def _when_running(self, work: Callable[[], None]) -> None:
        if self._postponed is None:
            work()
        else:
            self._postponed.append(work)

    def ask(self, request: requests.AppRequest) -> None:
        """Meet a request. Raises TrackerError if that cannot be done."""
        app_state = self._app_state
        match request:
            case requests.GoHome():
                from tracker.ui.screens.home import HomeScreen

                self._replace_main_screen(partial(HomeScreen, app_state))
            case requests.Prepare(path) | requests.PlayFile(path) if path and is_spreadsheet(path):
                from tracker.ui.screens.prep.import_source import read_tabs
                from tracker.ui.screens.prep.screen import PrepScreen, open_draft

                tabs = read_tabs(path)
                self._replace_main_screen(partial(PrepScreen, app_state, open_draft(None), (tabs, path)))
            case requests.Prepare(path, party):
                from tracker.storage.campaign.new_encounter import new_encounter
                from tracker.ui.screens.prep.screen import PrepScreen, open_draft

                draft = open_draft(path) if party is None else new_encounter(party, language())
                self._replace_main_screen(partial(PrepScreen, app_state, draft))
            case requests.ShowCampaign():
                from tracker.ui.screens.campaign.screen import CampaignScreen

                self._replace_main_screen(partial(CampaignScreen, app_state, request))
            case requests.Quit():
                self.close()
                self._app.exit()
            case requests.ShowMessage(text, tone):
                self._do_on_top_screen(lambda host: host.say(text, tone))
            case _:
                self._open_page_or_dialog(request)

    def _open_page_or_dialog(self, request: requests.AppRequest) -> None:
        try:
            page = page_for(self._app_state, request)
        except DamagedSave as damage:
            self._offer_copy(damage)
            return
        if page is None:
            self._open_dialog(partial(_dialog_for, self._app_state, request))
        elif isinstance(request, requests.ReplayFile):
            self._keep_serving()
            self._replace_main_screen(partial(PageScreen, page), page)
        else:
            self.show_page(page)

    def show_page(self, page: Page) -> None:
        self._end_serving()
        self._replace_main_screen(partial(PageScreen, page), page)

    def _keep_serving(self) -> None:
        """Keep the players' pages up from the table that is being left, until a fight is opened again."""
        if self.page is None:
            return
        from tracker.ui.table.page import TablePage

        if isinstance(self.page, TablePage):
            self._stop_serving = self.page.phones.leave_running()

    def _end_serving(self) -> None:
        if self._stop_serving is not None:
            self._stop_serving()
        self._stop_serving = None

    def _replace_main_screen(self, build: Callable[[], Screen[None]], page: Page | None = None) -> None:
        def switch() -> None:
            screen = build()
            self._close_dialogs()
            if len(self._app.screen_stack) < _BASE_DEPTH:
                self._app.push_screen(screen)
            else:
                self._app.switch_screen(screen)
            self._on_change()

        self._close_page()
        self.page = page
        self._when_running(switch)

    def _close_page(self) -> None:
        # The screen lives on for a moment, in which a tick would lock the save again.
        for screen in self._app.screen_stack[1:_BASE_DEPTH]:
            if isinstance(screen, PageScreen):
                screen.stop_ticking()
        if self.page is not None:
            self.page.close()

    def _open_dialog(self, build: Callable[[], Screen[None]]) -> None:
        def push() -> None:
            self._app.push_screen(build())
            self._on_change()

        self._when_running(push)

    def _close_dialogs(self) -> None:
        for _dialog in self._app.screen_stack[_BASE_DEPTH:]:
            self._app.pop_screen()

    def _do_on_top_screen(self, work: Callable[[Any], object]) -> None:
        """Have the top screen, or the page that it paints, do something. Any error is shown there."""
        screen: Any = self._app.screen
        host = screen.page if isinstance(screen, PageScreen) else screen
        screen.handle(partial(work, host))

    def _offer_copy(self, damage: DamagedSave) -> None:
        """Offer to play on from the intact part of a damaged save."""
        from tracker.ui.screens.dialogs import DialogAnswer, QuestionDialog

        if self._postponed == []:
            # The app is starting with this save, and the dialog needs a screen to stand on.
            self.ask(requests.GoHome())
        text = f"{translated(damage)}\n\n{_('The file is left as it is.')}"
        answer = DialogAnswer(
            "enter",
            _("play on from before the damage, in a copy"),
            lambda: self.ask(requests.Play(Session.from_save(damage.intact))),
        )
        self._open_dialog(partial(QuestionDialog, self._app_state, _("A damaged save"), text, [answer]))

    def leave(self) -> None:
        """Quit from anywhere, asking first only if something would be lost."""
        self._close_dialogs()
        self._do_on_top_screen(lambda host: host.depart(partial(self.ask, requests.Quit())))

    def close(self) -> None:
        """Let go of the open page's files. A second call does nothing."""
        if not self.is_closed:
            self._close_page()
            self._end_serving()
        self.is_closed = True
