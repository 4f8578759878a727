"""Turns requests into pages and modes."""

from tracker.session import Session
from tracker.storage.save_format import DamagedSave
from tracker.text.i18n import _
from tracker.text.translation import translated
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.kit.lists import Question
from tracker.ui.kit.page import Page
from tracker.ui.pages import page_for


class Navigator:
    page: Page

    def __init__(self, app_state: AppState) -> None:
        self.app_state, self.is_closed = app_state, False
        app_state.ask = self.ask

    def _turn_to(self, page: Page) -> None:
        if hasattr(self, "page"):
            self.page.close()
        self.page = page

    def ask(self, request: requests.Request) -> None:
        try:
            page = page_for(self.app_state, request)
        except DamagedSave as damage:
            self._offer_copy(damage)
            return
        if page is not None:
            self._turn_to(page)
            return
        from tracker.ui import fight_reports, forecast, help, home, old_modes
        from tracker.ui.prep.page import Prep

        match request:
            case requests.GoHome():
                self._turn_to(home.Home(self.app_state))
            case requests.Prepare(path):
                self._turn_to(Prep(self.app_state, path))
            case requests.Quit():
                self.close()
            case requests.ShowHelp():
                help.open_help(self.page)
            case requests.ShowSettings():
                self.page.open(old_modes.SettingsForm(self.page))
            case requests.ShowPalette():
                old_modes.open_palette(self.page)
            case requests.ShowSummary(history):
                fight_reports.show_summary(self.page, history)
            case requests.Export(history):
                fight_reports.offer_export(self.page, history)
            case requests.KeepSurvivors(state):
                fight_reports.keep_survivors(self.page, state)
            case requests.Simulate(session):
                self.page.open(forecast.Forecast(self.page, session))
            case requests.EditSheet():
                old_modes.edit_sheet(self.page, request)

    def _offer_copy(self, damage: DamagedSave) -> None:
        if not hasattr(self, "page"):
            self.ask(requests.GoHome())
        text = f"{translated(damage)}\n\n{_('The file is left as it is.')}"
        answer = (
            "enter",
            _("play on from before the damage, in a copy"),
            lambda: self.ask(requests.Play(Session.from_save(damage.intact))),
        )
        self.page.open(Question(self.page, _("A damaged save"), text, [answer]))

    def close(self) -> None:
        if not self.is_closed:
            self.is_closed = True
            self.page.close()
