"""The actions that several screens share. Each only asks the app for something."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from tracker.fight.definitions import HouseRules
from tracker.session import Session
from tracker.storage.settings import DiceMode
from tracker.text.language.i18n import N_
from tracker.ui import requests
from tracker.ui.actions import Action, Actions
from tracker.ui.app_state import AppState

DICE_LABELS: dict[DiceMode, str] = {
    "tracker": N_("the tracker rolls"),
    "players": N_("players roll their own"),
    "table": N_("all dice are typed"),
}


class HasAppState(Protocol):
    @property
    def app_state(self) -> AppState: ...

    @property
    def actions(self) -> Actions: ...

    @property
    def leading(self) -> Sequence[str]: ...

    @property
    def house_rules(self) -> HouseRules | None: ...

    def depart(self, go: Callable[[], object]) -> None:
        """Go elsewhere, asking first only if something would be lost."""


class FightHost(HasAppState, Protocol):
    @property
    def session(self) -> Session: ...


def leave_for(host: HasAppState, request: requests.AppRequest) -> None:
    host.depart(lambda: host.app_state.ask(request))


def _carry_on(host: FightHost) -> None:
    """With the party as the last command left it, whichever one a replay is showing."""
    heading = host.session.heading
    last = host.session.history.state

    def go(path: Path) -> None:
        leave_for(host, requests.PlayNext(path, host.session))

    host.app_state.ask(requests.CarryOn(heading.scenario, last, heading.seed, go))


GO_HOME: Action[HasAppState] = Action(
    "home", "M", N_("Go to the home screen"), lambda host: leave_for(host, requests.GoHome()), "home, menu, меню"
)
COMMON: list[Action[HasAppState]] = [
    Action(
        "settings",
        "P",
        N_("Settings: language, theme, dice, keys"),
        lambda host: host.app_state.ask(requests.ShowSettings(host.actions)),
        "settings, настройки",
    ),
    Action(
        "palette",
        "ctrl+p",
        N_("All actions"),
        lambda host: host.app_state.ask(requests.ShowPalette(host.actions, host, host.leading)),
        "palette, палитра",
        N_("all"),
    ),
    Action("quit", "q", N_("Quit"), lambda host: leave_for(host, requests.Quit()), "quit, q, exit, выход", N_("quit")),
    Action(
        "help",
        "? f1",
        N_("Help"),
        lambda host: host.app_state.ask(requests.ShowHelp(host.actions, host.house_rules, host.leading)),
        "help, справка, помощь",
        N_("help"),
    ),
]
FIGHT_REPORTS: list[Action[FightHost]] = [
    Action(
        "summary",
        "B",
        N_("Summary"),
        lambda host: host.app_state.ask(requests.ShowSummary(host.session.history)),
        "summary, итоги",
    ),
    Action(
        "export",
        "Y",
        N_("Export"),
        lambda host: host.app_state.ask(requests.Export(host.session.history)),
        "export, экспорт",
    ),
    Action(
        "party",
        "K",
        N_("Rest and go on"),
        _carry_on,
        "party, отряд",
    ),
]
