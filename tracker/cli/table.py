"""The verbs that open a screen."""

import sys
from pathlib import Path

import click

from tracker.cli.main import common_options, file_argument, program, saves, seed
from tracker.cli.opening import find_file, load_fight, require_scenario
from tracker.errors import TrackerError
from tracker.loading import loading
from tracker.storage.settings import read_settings
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import translated
from tracker.ui import requests


def open_screen(first: requests.AppRequest, file: Path | None = None) -> None:
    """Run the app, beginning with the `first` request. `file` is the one that the request opens."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        if file is not None:
            # A fault in the file is the more useful thing to hear.
            load_fight(file)
        raise TrackerError(_("This needs a terminal. To play with no screen, use: tracker run"))
    with loading():
        from tracker.ui.app import run_app
        from tracker.ui.app_state import AppState

    settings, faults = read_settings()
    app_state = AppState(settings, saves(), seed())
    app_state.settings_problems = [translated(str(fault)) for fault in faults]
    finished_changes = click.get_current_context().meta.get("finished", ())
    app_state.notices = [translated(str(notice)) for notice in finished_changes]
    run_app(app_state, first)
    if app_state.crash:
        raise TrackerError(app_state.crash)


@program.command(hidden=True)
def home() -> None:
    open_screen(requests.GoHome())


@program.command(help=N_("Go straight to the table. Bundled scenarios go by name."))
@file_argument("source", "SCENARIO-OR-SAVE")
@common_options
def play(source: str) -> None:
    path = find_file(source)
    open_screen(requests.PlayFile(path), path)


@program.command(help=N_("Build or edit an encounter on screen."))
@click.argument("scenario", required=False)
@common_options
def prep(scenario: str | None) -> None:
    path = None if scenario is None else find_file(scenario)
    if path is not None:
        require_scenario(path)
    open_screen(requests.Prepare(path))


@program.command(help=N_("Step through a saved fight. The save is never changed."))
@file_argument("save", "SAVE")
@common_options
def replay(save: str) -> None:
    path = find_file(save)
    open_screen(requests.ReplayFile(path), path)


@program.command(help=N_("Follow a running fight as the players may see it."))
@file_argument("save", "SAVE")
@common_options
def watch(save: str) -> None:
    path = find_file(save)
    open_screen(requests.WatchFile(path), path)
