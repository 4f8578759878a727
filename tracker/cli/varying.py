"""What `simulate --vary` and `balance` share: reading the option, and playing each version."""

import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tracker.cli.opening import require_scenario
from tracker.errors import TrackerError
from tracker.fight.spelling import plain
from tracker.storage.editing.parameters import Parameter, find_parameter
from tracker.storage.editing.variations import MAX_VALUES, ScenarioVersions
from tracker.storage.scenario.reading import Reading, read_scenario
from tracker.text.language.i18n import _

if TYPE_CHECKING:
    from tracker.analysis.simulation.runs import Plan, Point, Run

_INTEGER = r"[+-]?[0-9]{1,6}"


def _parse_values(written: str) -> Sequence[int]:
    """Read a range such as `2..8`, or a list such as `0,2,4`."""
    text = plain(written).replace("...", "..")
    span = re.fullmatch(rf"({_INTEGER}) ?\.\. ?({_INTEGER})", text)
    if span:
        low, high = sorted(map(int, span.groups()))
        return range(low, high + 1)
    if re.fullmatch(rf"{_INTEGER}( ?, ?{_INTEGER})*", text):
        return list(dict.fromkeys(map(int, text.split(","))))
    message = _("“{values}” is not a range or a list of whole numbers. Write one such as 2..8 or 0,2,4.")
    raise TrackerError(message.format(values=written))


def _parse_axis(reading: Reading, written: str) -> tuple[Parameter, Sequence[int]]:
    """Read one `--vary`, such as `Guard.count=2..8`, as the number to vary and its values."""
    name, equals, values = written.rpartition("=")
    if not equals:
        raise TrackerError(_("--vary takes 1 to {most} values, such as Guard.count=2..8.").format(most=MAX_VALUES))
    return find_parameter(reading, name), _parse_values(values)


def versions_of(path: Path, varied: Sequence[str]) -> ScenarioVersions:
    """Build the versions of a scenario that the `--vary` options name."""
    require_scenario(path)
    reading = read_scenario(path)
    axes = [_parse_axis(reading, written) for written in varied]
    return ScenarioVersions(partial(read_scenario, path, None), reading.scenario, axes)


def names_in(varied: Sequence[str]) -> list[str]:
    """List the names of the varied numbers, as they were typed."""
    return [written.rpartition("=")[0].strip() for written in varied]


def play_versions(versions: ScenarioVersions, plan: "Plan", seed: int, workers: int | None, total: int | None) -> "Run":
    """Play the versions by a plan, with a progress bar on a terminal. Ctrl+C keeps what has been played."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    from tracker.analysis.simulation.runs import Run
    from tracker.analysis.simulation.workers import Workers, all_cores

    pool = Workers(workers or all_cores())
    run = Run(versions.points, versions.state_at, plan, seed, pool if pool.count > 1 else None)
    columns = (BarColumn(20), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("", total=total)
        try:
            while not run.wait(0.1):
                progress.update(task, completed=run.fights)
        except KeyboardInterrupt:
            run.cancel()
            if not run.fights:
                raise
        finally:
            pool.close()
    run.wait()
    return run


def point_json(point: "Point") -> dict[str, Any]:
    return {"value": point[0], "values": list(point)}


def runs_json(varied: Sequence[str], run: "Run") -> dict[str, Any]:
    from tracker.analysis.simulation.forecast import forecast_json

    runs = [
        {**point_json(point), **forecast_json(run.states[point], tally)}
        for point, tally in run.tallies.items()
        if tally.fights
    ]
    return {"vary": varied[0], "varied": list(varied), "runs": runs}
