"""The verbs that only read: `show`, `check` and `odds`."""

import sys
from typing import Any

import click
import msgspec

from tracker.analysis.odds.damage import Odds
from tracker.analysis.odds.exact import odds_of
from tracker.cli.listing import scenario_text
from tracker.cli.main import (
    REFUSED,
    WRONG_CALL,
    common_options,
    file_argument,
    json_option,
    option,
    program,
    say,
    say_json,
)
from tracker.cli.opening import find, load_fight, load_save, require_scenario
from tracker.cli.report import fight_json, fight_text
from tracker.errors import BadFile, CommandError, Fault, bad_file
from tracker.fight.state import State
from tracker.storage.scenario.reading import read_scenario
from tracker.text.describe.chances import bar, figures, percent
from tracker.text.grammar import parse
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Paragraph


@program.command(help=N_("Print the state of a saved fight."))
@file_argument("save", "SAVE")
@option("--step", type=click.IntRange(min=0), metavar="N", help=N_("After this many commands, not at the end."))
@json_option
@common_options
def show(save: str, step: int | None, as_json: bool) -> None:
    history = load_save(find(save)).history
    if step is not None and step > len(history.steps):
        raise bad_file(save, _("Give a step from 0 to {last}.").format(last=len(history.steps)))
    if as_json:
        say_json(fight_json(history, step))
    else:
        say(fight_text(history.state, history.agenda) if step is None else fight_text(history.state_after(step)))


def _in_full(value: Any) -> Any:
    """With the defaults that a save leaves out."""
    if isinstance(value, msgspec.Struct):
        return _in_full(msgspec.structs.asdict(value))
    if isinstance(value, dict):
        return {key: _in_full(item) for key, item in value.items()}
    if not isinstance(value, tuple):
        return value
    return [_in_full(item) for item in value]


def _fault_json(fault: Fault) -> dict[str, Any]:
    return {"file": fault.file, "line": fault.line, "message": translated(fault.message)}


def _check_one(name: str, as_json: bool) -> dict[str, Any]:
    try:
        path = find(name)
        require_scenario(path)
        reading = read_scenario(path)
    except BadFile as error:
        say(translated(error), to_error=True)
        return {"file": name, "ok": False, "faults": [_fault_json(fault) for fault in error.faults], "warnings": []}
    for warning in reading.warnings:
        say(_("{place} (warning)").format(place=translated(warning)), to_error=True)
    if not as_json:
        say(scenario_text(reading.scenario))
    warnings = [_fault_json(warning) for warning in reading.warnings]
    return {"file": name, "ok": True, "faults": [], "warnings": warnings, "scenario": _in_full(reading.scenario)}


@program.command(help=N_("Validate scenarios and print the roster as it was understood."))
@file_argument("scenarios", "SCENARIO…", nargs=-1)
@json_option
@common_options
def check(scenarios: tuple[str, ...], as_json: bool) -> int:
    reports = [_check_one(name, as_json) for name in scenarios]
    is_ok = all(report["ok"] for report in reports)
    if as_json:
        say_json({"ok": is_ok, "files": reports})
    return 0 if is_ok else WRONG_CALL


def _odds_text(state: State, odds: Odds) -> str:
    lines = []
    for who, chances in odds.outcomes.items():
        heading = [state[who].name]
        if who in odds.hit and "success" not in chances:
            heading.append(f"{_('hit')} {percent(odds.hit[who])}")
        if who in odds.precise:
            heading.append(f"{_('on the spot')} {percent(odds.precise[who])}")
        lines += [" · ".join(heading), Paragraph(bar(chances, 40, odds.helpful), 2).text]
        for outcome, chance in chances.items():
            figure = figures({outcome: chance}, scenario=state.scenario, helpful=odds.helpful)
            lines.append(Paragraph(figure, 2).text + f" ({chance})" * (chance.denominator < 10**15))
    return "\n".join(lines) or _("Nothing is rolled.")


@program.command(
    help=N_("Print the exact odds of a command. A scenario is started first."),
    context_settings={"ignore_unknown_options": True},
)
@file_argument("source", "SCENARIO-OR-SAVE")
@click.argument("command", nargs=-1, required=True)
@json_option
@common_options
def odds(source: str, command: tuple[str, ...], as_json: bool) -> int:
    session = load_fight(find(source))
    if not session.state.started:
        session.execute("start")
    state = session.state
    # The exact chances of a very long burst run to thousands of digits.
    sys.set_int_max_str_digits(0)
    try:
        found = odds_of(state, parse(" ".join(command), state).command)
    except CommandError as refusal:
        say(translated(refusal), to_error=True)
        if as_json:
            say_json({"outcomes": {}, "refused": {"line": 1, "code": refusal.code, "reason": translated(refusal)}})
        return REFUSED
    if not as_json:
        say(_odds_text(state, found))
        return 0
    say_json(
        {
            "outcomes": {
                state[who].name: {outcome: str(chance) for outcome, chance in chances.items()}
                for who, chances in found.outcomes.items()
            },
            "hit": {state[who].name: str(chance) for who, chance in found.hit.items()},
            "precise": {state[who].name: str(chance) for who, chance in found.precise.items()},
            "refused": None,
        }
    )
    return 0
