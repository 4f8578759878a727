"""`tracker balance`: search for the value of a number that gives a side the wanted chance to win."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli.main import common_options, file_argument, json_option, option, program, say, say_json
from tracker.cli.opening import find_file
from tracker.cli.simulate import report_heading, simulation_seed, vary_option, workers_option
from tracker.errors import TrackerError, bad_file
from tracker.fight.spelling import plain, suggestion
from tracker.fight.state import State
from tracker.storage.disk.paths import bundled_folder, scenarios_folder
from tracker.text.language.i18n import N_, _
from tracker.text.language.labels import team_label
from tracker.text.language.translation import translated

if TYPE_CHECKING:
    from tracker.analysis.simulation.balance import Finding, Search
    from tracker.analysis.simulation.runs import Run
    from tracker.storage.editing.variations import ScenarioVersions


def _side_named(state: State, typed: str | None) -> str:
    """Find the side that `--side` names, or else the players'."""
    from tracker.analysis.sides import teams_left
    from tracker.analysis.simulation.balance import players_side

    if typed is None:
        return players_side(state)
    sides = teams_left(state)
    for side in sides:
        if plain(typed) in (plain(side), plain(team_label(side))):
            return side
    hint = translated(suggestion(typed, sides))
    raise TrackerError(_("No side is called “{name}”. {hint}").format(name=typed, hint=hint))


def _percentage(_context: click.Context, _parameter: click.Parameter, typed: str) -> float:
    """Read `--win`. 0.75 is refused: it is far more likely to mean 75% than to mean what it says."""
    try:
        number = float(typed.replace(",", ".").rstrip("% "))
    except ValueError:
        number = -1
    if not 1 <= number <= 99:
        raise TrackerError(_("--win takes a percentage from 1 to 99, such as 75."))
    return number


def _write_values(path: Path, versions: "ScenarioVersions", point: tuple[int, ...], dry_run: bool) -> list[Path]:
    """Write one version's values into the scenario, and list the files that this changes."""
    from tracker.storage.editing.draft import Draft

    bundled = bundled_folder().resolve()
    if path.parent.resolve() == bundled and bundled != scenarios_folder().resolve():
        raise bad_file(path, _("A bundled scenario is not changed in place. Save a copy with: tracker prep"))
    draft = Draft(path, keeps_unsaved=False)
    files = sorted(versions.apply(draft, point))
    if not dry_run:
        draft.files.save()
    return files


def _say_finding(names: list[str], run: "Run", search: "Search", finding: "Finding") -> None:
    from tracker.text.reports import balance as report

    width = shutil.get_terminal_size().columns
    table = report.table(names, run.states, run.tallies, search.side, finding.point, width=width)
    say("\n".join(line.text.rstrip() for line in table) + "\n")
    say(report.verdict(names, search, finding).text)
    outlook = report.outlook(run.states[finding.point], run.tallies[finding.point], search.side)
    say("".join(span.text for span in outlook))


@program.command(help=N_("Find the value of a number that gives a side the chance to win that you want."))
@file_argument("source", "SCENARIO")
@vary_option(required=True)
@option("--side", metavar="NAME", help=N_("Whose chance; the players' by default."))
@option("--win", default="75", callback=_percentage, metavar="PERCENT", help=N_("The chance to aim at; 75 by default."))
@option(
    "--fights",
    type=click.IntRange(1, 10_000_000),
    default=2000,
    metavar="N",
    help=N_("The most fights for one value; 2000 by default."),
)
@workers_option
@option("--apply", "applies", is_flag=True, help=N_("Write the value into the scenario."))
@json_option
@common_options
def balance(
    source: str,
    varied: tuple[str, ...],
    side: str | None,
    win: float,
    fights: int,
    workers: int | None,
    applies: bool,
    as_json: bool,
) -> None:
    from tracker.analysis.simulation.balance import Search
    from tracker.analysis.simulation.forecast import estimate_json
    from tracker.cli import varying

    path = find_file(source)
    versions = varying.versions_of(path, varied)
    first_state = versions.state_at(versions.points[0])
    search = Search(_side_named(first_state, side), win / 100, fights)
    if applies:
        # Better refused now than after the fights.
        _write_values(path, versions, versions.points[0], dry_run=True)
    dice_seed = simulation_seed()
    run = varying.play_versions(versions, search, dice_seed, workers, total=None)
    finding = search.finding(run.tallies)
    assert finding is not None
    written = []
    if applies and not run.is_cancelled:
        written = [str(file) for file in _write_values(path, versions, finding.point, dry_run=False)]

    if as_json:
        best = run.tallies[finding.point]
        asked = {"seed": dice_seed, "side": search.side, "aim": search.aim, "fights": run.fights}
        found = {**varying.point_json(finding.point), "verdict": finding.verdict, "written": written}
        chance = estimate_json(best.results[search.side], best.fights)
        say_json({**asked, **found, "win": chance, **varying.runs_json(varied, run)})
        return
    say(report_heading(first_state, run.fights, dice_seed) + "\n")
    _say_finding(varying.names_in(varied), run, search, finding)
    if run.is_cancelled:
        say(_("Stopped early, so this is only a guess. Nothing is written."))
    elif written:
        say(_("Wrote {path}.").format(path=", ".join(written)))
    else:
        say(_("To write it into the scenario, add: --apply --seed {seed}").format(seed=dice_seed))
