"""`tracker simulate`."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tracker.cli.main import common_options, file_argument, json_option, option, program, saves, say, say_json, seed
from tracker.cli.opening import find, load_fight, require_scenario
from tracker.dice import new_seed
from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.fight.readers import Invalid, MapOf, Number
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import plain, suggestion
from tracker.fight.state import State, opening_state
from tracker.storage.assembly import Variation
from tracker.storage.paths import new_save_path
from tracker.storage.scenario import read_scenario
from tracker.text.i18n import N_, _
from tracker.text.translation import translated

if TYPE_CHECKING:
    from tracker.analysis.playout import Tally

_MOST_VALUES = 50


def _sheet_values(scenario: Scenario, key: str | None, inner: str, number: int) -> dict[str, Any]:
    reader = schema.SHEET.keys[key][1] if key else None
    if key is None or not isinstance(reader, (MapOf | schema.Grenades) if inner else Number):
        raise TrackerError(_("--vary takes a number of a sheet, such as Guard.count=2..8 or Guard.skills.dodge=0..3."))
    try:
        value: Any = reader.read({inner: number} if inner else number)
        gear = schema.gear_for(scenario).get(key)
        return {key: value if gear is None else schema.link_gear(value, gear)}
    except Invalid as error:
        raise TrackerError(f"--vary: {translated(error.problems[0][1])}") from None


def _variations(path: Path, written: str) -> list[tuple[int, State]]:
    """`NAME.KEY=LOW..HIGH`, or a list of numbers, as the fight that each gives."""
    require_scenario(path)
    scenario = read_scenario(path).scenario
    target, _equals, numbers = written.rpartition("=")
    if span := re.fullmatch(r"\s*([+-]?\d{1,4})\s*\.\.\s*([+-]?\d{1,4})\s*", numbers):
        values = list(range(int(span[1]), int(span[2]) + 1))
    else:
        values = (
            [int(each) for each in numbers.split(",")] if re.fullmatch(r"[+-]?\d{1,4}(,[+-]?\d{1,4})*", numbers) else []
        )
    if not 0 < len(values) <= _MOST_VALUES:
        raise TrackerError(_("--vary takes 1 to {most} values, such as Guard.count=2..8.").format(most=_MOST_VALUES))
    names = dict.fromkeys(
        name for sheet in scenario.combatant for name in (re.sub(r" \d+$", "", sheet.name), sheet.name)
    )
    name = max((name for name in names if plain(target).startswith(f"{plain(name)}.")), key=len, default=None)
    if name is None:
        typed = target.partition(".")[0]
        raise TrackerError(
            _("Nobody is called “{name}”. {hint}").format(name=typed, hint=translated(suggestion(typed, names)))
        )
    key, _dot, inner = plain(target)[len(plain(name)) + 1 :].partition(".")
    variations = [
        Variation(name, _sheet_values(scenario, schema.SHEET.words.get(key), inner, value)) for value in values
    ]
    states = [opening_state(read_scenario(path, variation=variation).scenario) for variation in variations]
    if len(states) > 1 and states[0] == states[-1] and values[0] != values[-1]:
        raise TrackerError(_("That changes nothing. Name the combatant as its table in the file does."))
    return list(zip(values, states, strict=True))


def _simulated(state: State, dice_seed: int, fights: int, workers: int | None, title: str) -> "Tally":
    """With a progress bar and a running estimate on a terminal. Ctrl+C keeps what has been played."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    from tracker.analysis.simulation import Simulation
    from tracker.fight.spelling import printable
    from tracker.text.chances import percent
    from tracker.text.forecast import result_label

    simulation = Simulation(state, dice_seed, fights, workers)
    columns = (BarColumn(20), MofNCompleteColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task(title, total=fights)
        try:
            while not simulation.wait(0.1):
                tally = simulation.tally
                shares = (
                    f"{result_label(result)} {percent(count / tally.fights)}"
                    for result, count in tally.results.most_common(3)
                )
                progress.update(
                    task, completed=tally.fights, description=printable(" · ".join(filter(None, [title, *shares])))
                )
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
@option(
    "--workers", type=click.IntRange(1, 61), metavar="N", help=N_("Processes to use; one for each core by default.")
)
@option("--vary", metavar="NAME.KEY=A..B", help=N_("Compare the values of one number, such as Guard.count=2..8."))
@option("--keep", type=click.IntRange(min=1), metavar="N", help=N_("Keep fight number N as a save."))
@json_option
@common_options
def simulate(source: str, fights: int, workers: int | None, vary: str | None, keep: int | None, as_json: bool) -> None:
    from tracker.analysis.forecast import fight_commands, forecast_json
    from tracker.text import forecast

    path = find(source)
    dice_seed = new_seed() if (chosen := seed()) is None else chosen
    if vary is not None and keep is not None:
        raise TrackerError(_("--keep and --vary do not go together. Use one."))
    if vary is not None:
        runs = []
        for value, state in _variations(path, vary):
            runs.append((value, state, _simulated(state, dice_seed, fights, workers, f"= {value}")))
            if runs[-1][2].fights < fights:
                break
        lines = forecast.comparison(vary.rpartition("=")[0], runs)
        reports = [{"value": value, **forecast_json(state, tally)} for value, state, tally in runs]
        result: dict[str, Any] = {"vary": vary, "runs": reports}
    else:
        session = load_fight(path)
        runs = [(0, session.state, tally := _simulated(session.state, dice_seed, fights, workers, ""))]
        lines, result = forecast.report(session.state, tally), forecast_json(session.state, tally)
        if keep is not None:
            kept = session.branch().played_on(fight_commands(session.state, dice_seed, keep))
            kept.save_to(saved := new_save_path(saves(), kept.heading.scenario.title), exactly=True)
            kept.close()
            result["kept"] = str(saved)
            say(_("Fight {number} is kept as {path}.").format(number=keep, path=saved), to_error=True)
    if as_json:
        say_json({"seed": dice_seed, **result})
        return
    heading = [runs[0][1].scenario.title, forecast.fights_text(runs[-1][2].fights), f"--seed {dice_seed}"]
    say("\n".join([" · ".join(heading), "", *(line.text.rstrip() for line in lines)]))
