"""The verbs that open a screen."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from tracker.cli.frame import common_options, file_argument, program, saves, seed
from tracker.cli.opening import find
from tracker.errors import TrackerError
from tracker.i18n import N_, _
from tracker.storage.settings import load_settings

if TYPE_CHECKING:
    from tracker.ui.desk import Desk


def open_screen(begin: Callable[["Desk"], object]) -> None:
    from tracker.ui.app import run_app
    from tracker.ui.desk import Desk

    desk = Desk(load_settings(), saves(), seed())
    begin(desk)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        desk.close()
        raise TrackerError(_("This needs a terminal. To play with no screen, use: tracker run"))
    run_app(desk)
    if desk.crash:
        raise TrackerError(desk.crash)


@program.command(hidden=True)
def home() -> None:
    open_screen(lambda desk: desk.go_home())


@program.command(help=N_("Go straight to the table. Bundled scenarios go by name."))
@file_argument("source", "SCENARIO-OR-SAVE")
@common_options
def play(source: str) -> None:
    path = find(source)
    open_screen(lambda desk: desk.play_file(path))
