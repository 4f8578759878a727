"""`tracker simulate`: play a fight many times, or compare versions of it."""

import shutil
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli.main import common_options, file_argument, json_option, option, program, saves, say, say_json, seed
from tracker.cli.opening import find_file, load_fight
from tracker.dice import new_seed
from tracker.errors import TrackerError
from tracker.fight.state import State
from tracker.storage.disk.paths import new_save_path
from tracker.text.language.i18n import N_, _
from tracker.text.render.spans import Paragraph

if TYPE_CHECKING:
    from tracker.analysis.simulation.playout import Tally
    from tracker.analysis.simulation.workers import Workers

# This many fights of any encounter take longer than starting a process.
_MANY_FIGHTS = 500

workers_option = option(
    "--workers", type=click.IntRange(1, 61), metavar="N", help=N_("Processes to use; one for each core by default.")
)
vary_option = partial(
    option,
    "--vary",
    "varied",
    multiple=True,
    metavar="NAME.KEY=A..B",
    help=N_("The values of a number to compare, such as Guard.count=2..8. Give it twice for a grid."),
)


def simulation_seed() -> int:
    """Return `--seed`, or a new seed that the report can name."""
    chosen = seed()
    return new_seed() if chosen is None else chosen


def report_heading(state: State, fights: int, dice_seed: int) -> str:
    from tracker.text.reports.forecast import fights_text

    return " · ".join([state.scenario.title, fights_text(fights), f"--seed {dice_seed}"])


def _compare(
    path: Path, varied: Sequence[str], dice_seed: int, fights: int, workers: int | None, as_json: bool
) -> None:
    """Play each version that `--vary` names, and print them side by side."""
    from tracker.analysis.simulation.balance import players_side, sweep
    from tracker.cli import varying
    from tracker.text.reports import balance, forecast

    versions = varying.versions_of(path, varied)
    names = varying.names_in(varied)
    run = varying.play_versions(versions, sweep(fights), dice_seed, workers, fights * len(versions.points))
    if as_json:
        say_json({"seed": dice_seed, **varying.runs_json(varied, run)})
        return
    runs = [(point[0], run.states[point], tally) for point, tally in run.tallies.items() if tally.fights]
    _value, first_state, _tally = runs[0]
    _value, _state, last_tally = runs[-1]
    if len(varied) == 1:
        lines = forecast.comparison(names[0], runs)
    else:
        width = shutil.get_terminal_size().columns
        grid = balance.table(names, run.states, run.tallies, players_side(first_state), width=width)
        lines = [*grid, *forecast.assumption_lines(first_state)]
    _say_report(first_state, last_tally.fights, dice_seed, lines)


def _say_report(state: State, fights: int, dice_seed: int, lines: Sequence[Paragraph]) -> None:
    heading = report_heading(state, fights, dice_seed)
    say("\n".join([heading, "", *(line.text.rstrip() for line in lines)]))


def _start_workers(fights: int, workers: int | None) -> "Workers | None":
    """Start the other processes, which get ready while this one loads the rules and the fight."""
    from tracker.analysis.simulation.workers import Workers, all_cores

    if fights < _MANY_FIGHTS:
        return None
    pool = Workers((workers or all_cores()) - 1, low_priority=False)
    click.get_current_context().call_on_close(pool.close)
    pool.start()
    return pool


def _run_simulation(state: State, dice_seed: int, fights: int, workers: int | None, pool: "Workers | None") -> "Tally":
    """Simulate, with a progress bar and a running estimate on a terminal. Ctrl+C keeps what has been played."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    from tracker.analysis.simulation.running import Simulation
    from tracker.fight.spelling import printable
    from tracker.text.describe.chances import percent
    from tracker.text.reports.forecast import result_label

    simulation = Simulation(state, dice_seed, fights, workers, pool)
    columns = (BarColumn(20), MofNCompleteColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("", total=fights)
        try:
            while not simulation.wait(0.1):
                tally = simulation.tally
                shares = (
                    f"{result_label(result)} {percent(count / tally.fights)}"
                    for result, count in tally.results.most_common(3)
                )
                progress.update(task, completed=tally.fights, description=printable(" · ".join(shares)))
        except KeyboardInterrupt:
            simulation.cancel()
            simulation.wait()
            if not simulation.tally.fights:
                raise
    return simulation.tally


@program.command(help=N_("Play a fight thousands of times and report how deadly it is."))
@file_argument("source", "SCENARIO-OR-SAVE")
@option(
    "--fights", type=click.IntRange(1, 10_000_000), default=5000, metavar="N", help=N_("How many; 5000 by default.")
)
@workers_option
@vary_option()
@option("--keep", type=click.IntRange(min=1), metavar="N", help=N_("Keep fight number N as a save."))
@json_option
@common_options
def simulate(
    source: str, fights: int, workers: int | None, varied: tuple[str, ...], keep: int | None, as_json: bool
) -> None:
    path = find_file(source)
    dice_seed = simulation_seed()
    if varied and keep is not None:
        raise TrackerError(_("--keep and --vary do not go together. Use one."))
    if varied:
        _compare(path, varied, dice_seed, fights, workers, as_json)
        return
    pool = _start_workers(fights, workers)
    # The slow imports come after the workers have been started.
    from tracker.analysis.simulation.forecast import fight_commands, forecast_json
    from tracker.text.reports import forecast

    session = load_fight(path)
    tally = _run_simulation(session.state, dice_seed, fights, workers, pool)
    result = forecast_json(session.state, tally)
    if keep is not None:
        kept = session.branch().played_on(fight_commands(session.state, dice_seed, keep))
        kept.mark_simulated()
        kept_path = new_save_path(saves(), kept.heading.scenario.title)
        kept.save_to(kept_path, exactly=True)
        kept.close()
        result["kept"] = str(kept_path)
        say(_("Fight {number} is kept as {path}.").format(number=keep, path=kept_path), to_error=True)
    if as_json:
        say_json({"seed": dice_seed, **result})
    else:
        _say_report(session.state, tally.fights, dice_seed, forecast.report(session.state, tally))
