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
    "chosen": N_("players roll attacks, checks and defences"),
}


class HasAppState(Protocol):
    """A page or screen that the common actions can run on."""

    @property
    def app_state(self) -> AppState: ...

    @property
    def actions(self) -> Actions: ...

    @property
    def leading(self) -> Sequence[str]:
        """The ids of the actions that are most useful now."""

    @property
    def house_rules(self) -> HouseRules | None: ...

    def depart(self, go: Callable[[], object]) -> None:
        """Call `go` to leave the screen, asking first only if something would be lost."""


class FightHost(HasAppState, Protocol):
    """A page that shows a fight."""

    @property
    def session(self) -> Session: ...


def leave_for(host: HasAppState, request: requests.AppRequest) -> None:
    """Leave the host for the screen that the request opens."""
    host.depart(lambda: host.app_state.ask(request))


def _rest_and_go_on(host: FightHost) -> None:
    """Open the rest between fights, with the party as the last command left it, whichever step a replay shows."""
    heading = host.session.heading
    last_state = host.session.history.state

    def play_next(path: Path) -> None:
        leave_for(host, requests.PlayNext(path, host.session))

    host.app_state.ask(requests.CarryOn(heading.scenario, last_state, heading.seed, play_next))


GO_HOME: Action[HasAppState] = Action(
    id="home",
    keys="M",
    title=N_("Go to the home screen"),
    run=lambda host: leave_for(host, requests.GoHome()),
    words="home, menu, меню",
)
COMMON_ACTIONS: list[Action[HasAppState]] = [
    Action(
        id="settings",
        keys="P",
        title=N_("Settings: language, theme, dice, keys"),
        run=lambda host: host.app_state.ask(requests.ShowSettings(host.actions)),
        words="settings, настройки",
    ),
    Action(
        id="palette",
        keys="ctrl+p",
        title=N_("All actions"),
        run=lambda host: host.app_state.ask(requests.ShowPalette(host.actions, host, host.leading)),
        words="palette, палитра",
        short=N_("all"),
    ),
    Action(
        id="quit",
        keys="q",
        title=N_("Quit"),
        run=lambda host: leave_for(host, requests.Quit()),
        words="quit, q, exit, выход",
        short=N_("quit"),
    ),
    Action(
        id="help",
        keys="? f1",
        title=N_("Help"),
        run=lambda host: host.app_state.ask(requests.ShowHelp(host.actions, host.house_rules, host.leading)),
        words="help, справка, помощь",
        short=N_("help"),
    ),
]
FIGHT_REPORTS: list[Action[FightHost]] = [
    Action(
        id="summary",
        keys="B",
        title=N_("Summary"),
        run=lambda host: host.app_state.ask(requests.ShowSummary(host.session.history)),
        words="summary, итоги",
    ),
    Action(
        id="export",
        keys="Y",
        title=N_("Export"),
        run=lambda host: host.app_state.ask(requests.Export(host.session.history)),
        words="export, экспорт",
    ),
    Action(id="party", keys="K", title=N_("Rest and go on"), run=_rest_and_go_on, words="party, отряд"),
]
