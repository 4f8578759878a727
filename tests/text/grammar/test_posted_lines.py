"""What players post, over names that no dictionary holds."""

import pytest
from msgspec.structs import replace

from tests.support import ROOT, Fight, scenario_of
from tracker.errors import CommandError
from tracker.fight.commands import Attack
from tracker.fight.spelling import is_cyrillic
from tracker.storage.scenario.reading import read_scenario
from tracker.text.grammar import parse

DATA = ROOT / "tests/text/data"
FERRY, MILL = (Fight(scenario=read_scenario(DATA / name).scenario).state for name in ("ferry.toml", "mill.toml"))
LINES = [line.split(" | ") for line in (DATA / "posted_lines.txt").read_text("utf-8").splitlines() if line[0] != "#"]
# A line has one verb.
NOT_UNDERSTOOD = {"жду, хожу после Зоряны"}


def meaning_of(line, state):
    """With who acts, and with what, spelled out."""
    command = parse(line, state).command
    command = replace(command, by=state.active if command.by is None else command.by)
    if isinstance(command, Attack):
        return replace(command, weapon=command.weapon or state[command.by].sheet.arsenal[0])
    return command


@pytest.mark.parametrize(("line", "meaning"), LINES)
def test_a_line_means_what_its_writer_meant(line, meaning):
    state = FERRY if is_cyrillic(line) else MILL
    if meaning == "REFUSE" or line in NOT_UNDERSTOOD:
        with pytest.raises(CommandError):
            parse(line, state)
    else:
        assert meaning_of(line, state) == meaning_of(meaning, state)


@pytest.mark.parametrize("line", ["идёт в атаку", "идти в атаку", "перехожу в оборону", "Ann goes into melee"])
def test_a_way_of_going_is_no_new_zone(line):
    state = Fight(scenario=scenario_of('[[combatant]]\nname = "Ann"')).state
    with pytest.raises(CommandError):
        parse(line, state)
    assert parse('идти в "атака"', state).command.zone == "атака"
