"""Turns requests into screens. Each is imported when first wanted, so that the table starts without the others."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import App
from textual.screen import Screen

from tracker.session import Session
from tracker.storage.saves.save_file import DamagedSave
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.pages import page_for
from tracker.ui.router.page import Page
from tracker.ui.router.screen import PageScreen

# Textual's own blank screen, and the one that dialogs open over.
_BASE_DEPTH = 2


def _dialog_for(app_state: AppState, request: requests.AppRequest) -> Screen[None]:
    from tracker.ui.screens import definitions, help, palette, reports, settings, sheet_editor

    match request:
        case requests.ShowHelp():
            return help.HelpScreen(app_state, request)
        case requests.ShowSettings(actions):
            return settings.SettingsScreen(app_state, actions)
        case requests.ShowPalette():
            return palette.palette(app_state, request)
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
            return definitions.definition_screen(app_state, request)
        case requests.EditRules():
            return definitions.rules_editor(app_state, request)
        case requests.Simulate(session):
            # The process pool is slow to import, and most evenings need none.
            from tracker.ui.screens.simulation import SimulationScreen

            return SimulationScreen(app_state, session)
        case requests.Balance():
            from tracker.ui.screens.balance import NumberPicker

            return NumberPicker(app_state, request)
    raise ValueError(request)


class Navigator:
    def __init__(self, app: App[None], app_state: AppState, on_change: Callable[[], None]) -> None:
        self._app = app
        self._app_state = app_state
        self._on_change = on_change
        # The table, the replay or the watch, while one of them is open.
        self.page: Page | None = None
        self.is_closed = False
        # What was asked for before the app ran. A screen cannot be built until it does.
        self._postponed: list[Callable[[], None]] | None = []

    def begin(self) -> None:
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
        app_state = self._app_state
        match request:
            case requests.GoHome():
                from tracker.ui.screens.home import HomeScreen

                self._replace(partial(HomeScreen, app_state))
            case requests.Prepare(path):
                from tracker.ui.screens.prep.screen import PrepScreen, draft_of

                self._replace(partial(PrepScreen, app_state, draft_of(path)))
            case requests.Quit():
                self.close()
                self._app.exit()
            case requests.ShowMessage(text, tone):
                self._tell(self._app.screen, lambda host: host.say(text, tone))
            case _:
                try:
                    page = page_for(app_state, request)
                except DamagedSave as damage:
                    self._offer_copy(damage)
                    return
                if page is None:
                    self._open(partial(_dialog_for, app_state, request))
                else:
                    self.show_page(page)

    def show_page(self, page: Page) -> None:
        self._replace(partial(PageScreen, page), page)

    def _replace(self, build: Callable[[], Screen[None]], page: Page | None = None) -> None:
        def switch() -> None:
            screen = build()
            self._close_dialogs()
            if len(self._app.screen_stack) < _BASE_DEPTH:
                self._app.push_screen(screen)
            else:
                self._app.switch_screen(screen)
            self._on_change()

        self._let_go()
        self.page = page
        self._when_running(switch)

    def _let_go(self) -> None:
        """The screen lives on for a moment, in which a tick would lock the save again."""
        for screen in self._app.screen_stack[1:_BASE_DEPTH]:
            if isinstance(screen, PageScreen):
                screen.stop_ticking()
        if self.page is not None:
            self.page.close()

    def _open(self, build: Callable[[], Screen[None]]) -> None:
        def push() -> None:
            self._app.push_screen(build())
            self._on_change()

        self._when_running(push)

    def _close_dialogs(self) -> None:
        for _dialog in self._app.screen_stack[_BASE_DEPTH:]:
            self._app.pop_screen()

    @staticmethod
    def _tell(screen: Any, work: Callable[[Any], object]) -> None:
        """Have a screen, or the page that it paints, do something, with any error shown there."""
        screen.handle(partial(work, screen.page if isinstance(screen, PageScreen) else screen))

    def _offer_copy(self, damage: DamagedSave) -> None:
        from tracker.ui.screens.dialogs import DialogAnswer, QuestionDialog

        if self._postponed == []:
            self.ask(requests.GoHome())
        text = f"{translated(damage)}\n\n{_('The file is left as it is.')}"
        answer = DialogAnswer(
            "enter",
            _("play on from before the damage, in a copy"),
            lambda: self.ask(requests.Play(Session.from_save(damage.intact))),
        )
        self._open(partial(QuestionDialog, self._app_state, _("A damaged save"), text, [answer]))

    def leave(self) -> None:
        """Quit from anywhere, asking first only if something would be lost."""
        self._close_dialogs()
        self._tell(self._app.screen, lambda host: host.depart(partial(self.ask, requests.Quit())))

    def close(self) -> None:
        if not self.is_closed:
            self._let_go()
        self.is_closed = True
