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
from tracker.cli.opening import find_file, load_fight, load_save, require_scenario
from tracker.cli.report import fight_json, fight_text
from tracker.errors import BadFile, CommandError, Fault, bad_file
from tracker.fight.state import State
from tracker.storage.scenario.reading import read_scenario
from tracker.text.describe.chances import chance_bar, chance_figures, percent, reactions_text, with_equal_odds
from tracker.text.describe.names import folded_names
from tracker.text.grammar import parse
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Paragraph

# A chance is also shown as an exact fraction if its denominator is below this.
_READABLE_DENOMINATOR = 10**15


@program.command(help=N_("Print the state of a saved fight."))
@file_argument("save", "SAVE")
@option("--step", type=click.IntRange(min=0), metavar="N", help=N_("After this many commands, not at the end."))
@json_option
@common_options
def show(save: str, step: int | None, as_json: bool) -> None:
    history = load_save(find_file(save)).history
    if step is not None and step > len(history.steps):
        raise bad_file(save, _("Give a step from 0 to {last}.").format(last=len(history.steps)))
    if as_json:
        say_json(fight_json(history, step))
    elif step is None:
        say(fight_text(history.state, history.agenda))
    else:
        say(fight_text(history.state_after(step)))


def _with_defaults(value: Any) -> Any:
    """Turn structs into plain data, with the defaults that a save leaves out."""
    if isinstance(value, msgspec.Struct):
        return _with_defaults(msgspec.structs.asdict(value))
    if isinstance(value, dict):
        return {key: _with_defaults(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_with_defaults(item) for item in value]
    return value


def _fault_json(fault: Fault) -> dict[str, Any]:
    return {"file": fault.file, "line": fault.line, "message": translated(fault.message)}


def _check_scenario(name: str, as_json: bool) -> dict[str, Any]:
    """Read one scenario, print what was found, and return that as JSON data."""
    try:
        path = find_file(name)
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
    return {"file": name, "ok": True, "faults": [], "warnings": warnings, "scenario": _with_defaults(reading.scenario)}


@program.command(help=N_("Validate scenarios and print the roster as it was understood."))
@file_argument("scenarios", "SCENARIO…", nargs=-1)
@json_option
@common_options
def check(scenarios: tuple[str, ...], as_json: bool) -> int:
    reports = [_check_scenario(name, as_json) for name in scenarios]
    is_ok = all(report["ok"] for report in reports)
    if as_json:
        say_json({"ok": is_ok, "files": reports})
    return 0 if is_ok else WRONG_CALL


def _odds_text(state: State, odds: Odds) -> str:
    lines = []
    for equals in with_equal_odds(odds, odds.outcomes):
        who = equals[0]
        chances = odds.outcomes[who]
        heading = [folded_names((state[each].name for each in equals), most=len(equals))]
        if who in odds.hit and "success" not in chances:
            heading.append(f"{_('hit')} {percent(odds.hit[who])}")
        if who in odds.precise:
            heading.append(f"{_('on the spot')} {percent(odds.precise[who])}")
        lines += [" · ".join(heading), Paragraph(chance_bar(chances, 40, odds.helpful), 2).text]
        for outcome, chance in chances.items():
            spans = chance_figures({outcome: chance}, scenario=state.scenario, helpful=odds.helpful)
            line = Paragraph(spans, 2).text
            if chance.denominator < _READABLE_DENOMINATOR:
                line += f" ({chance})"
            lines.append(line)
    lines += filter(None, (reactions_text(state, odds.reactions, is_counted) for is_counted in (True, False)))
    if odds.then is not None:
        lines += ["", _("On success:"), _odds_text(state, odds.then)]
    return "\n".join(lines) or _("Nothing is rolled.")


def _odds_json(state: State, odds: Odds) -> dict[str, Any]:
    outcomes = {}
    for who, chances in odds.outcomes.items():
        outcomes[state[who].name] = {outcome: str(chance) for outcome, chance in chances.items()}
    report: dict[str, Any] = {
        "outcomes": outcomes,
        "hit": {state[who].name: str(chance) for who, chance in odds.hit.items()},
        "precise": {state[who].name: str(chance) for who, chance in odds.precise.items()},
        "refused": None,
    }
    if odds.reactions:
        report["reactions"] = [
            {"who": state[who].name, "ability": key, "counted": is_counted}
            for (who, key), is_counted in odds.reactions.items()
        ]
    if odds.then is not None:
        report["then"] = _odds_json(state, odds.then)
    return report


@program.command(
    help=N_("Print the exact odds of a command. A scenario is started first."),
    context_settings={"ignore_unknown_options": True},
)
@file_argument("source", "SCENARIO-OR-SAVE")
@click.argument("command", nargs=-1, required=True)
@json_option
@common_options
def odds(source: str, command: tuple[str, ...], as_json: bool) -> int:
    session = load_fight(find_file(source))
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
    if as_json:
        say_json(_odds_json(state, found))
    else:
        say(_odds_text(state, found))
    return 0
