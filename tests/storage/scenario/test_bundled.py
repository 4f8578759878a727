import re
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.support import ROOT
from tracker.analysis.simulation.balance import players_side
from tracker.analysis.simulation.forecast import mean_rounds
from tracker.analysis.simulation.playout import Playout, fight_dice, play_many
from tracker.fight.state import opening_state
from tracker.rules.decide import decide
from tracker.storage.campaign.party import write_party
from tracker.storage.disk import paths
from tracker.storage.disk.paths import bundled_folder, toml_files
from tracker.storage.editing.parameters import list_parameters
from tracker.storage.scenario.reading import read_scenario
from tracker.text.grammar import parse


def reading_of(name):
    return read_scenario(bundled_folder() / f"{name}.toml")


@pytest.mark.parametrize("path", toml_files(bundled_folder()), ids=lambda path: path.stem)
def test_a_bundled_file_is_strict_toml_and_has_no_warnings(path):
    assert tomllib.loads(path.read_text("utf-8"))
    assert read_scenario(path).warnings == []


TWINS = {
    "evening-1": "вечер-1",
    "evening-2": "вечер-2",
    "evening-3": "вечер-3",
    "escort": "паром",
    "last-stand": "рассвет",
    "warden": "страж",
}


@pytest.mark.parametrize("name", TWINS)
def test_both_languages_have_the_same_numbers_and_play_the_same_fights(name):
    def figures(reading):
        tally = play_many(opening_state(reading.scenario), 1, range(3))
        numbers = sorted(
            (parameter.section, parameter.path[0], parameter.value or 0) for parameter in list_parameters(reading)
        )
        events = [[type(line.command) for line in event.do] for event in reading.scenario.event]
        # Those who join on the way are counted by name, and the names differ.
        risks = sorted((str(who) if isinstance(who, int) else "", risk, n) for (who, risk), n in tally.risks.items())
        return numbers, events, tally.dice, tally.rounds, risks

    assert figures(reading_of(name)) == figures(reading_of(TWINS[name]))


@pytest.mark.parametrize("name", ["escort", "last-stand", "warden"])
def test_a_short_encounter_is_mostly_won_and_can_be_lost(name):
    tally = play_many(opening_state(reading_of(name).scenario), 1, range(20))
    assert 10 < tally.results["party"] < 20


@pytest.mark.parametrize("number", [1, 2, 3])
def test_an_encounter_of_the_evening_is_a_fight_worth_playing(number):
    """So few fights allow only a rough check of the chance, which `tracker simulate` puts at 55–90%."""
    state = opening_state(reading_of(f"evening-{number}").scenario)
    tally = play_many(state, 1, range(60))
    assert 3 <= mean_rounds(tally) <= 7
    assert tally.rounds[1] < 6
    assert 0.55 <= tally.results["team"] / 60 <= 0.93


@pytest.mark.parametrize(("first", "party"), [("evening-1", "evening-party"), ("вечер-1", "вечер-отряд")])
def test_the_evening_can_be_won_by_one_party_with_its_wounds(first, party):
    def is_won(seed):
        shutil.copytree(bundled_folder(), "own", dirs_exist_ok=True)
        name, wounds = f"{first}.toml", []
        while name:
            scenario = read_scenario(Path("own", name)).scenario
            playout = Playout(opening_state(scenario), dice := fight_dice(seed, len(wounds)))
            side = players_side(playout.state)
            wounds.append(sum(len(sheet.wounds) for sheet in scenario.combatant))
            next(commands := playout.commands())
            assert all(one.sheet.zone for one in playout.state.roster)
            list(commands)
            if playout.result != side:
                return False
            rested = decide(playout.state, parse(f"rest side:{side}", playout.state).command, dice).state
            write_party(rested, side, Path("own", f"{party}.toml"), overwrite=True)
            name = scenario.next
        return len(wounds) == 3 and all(wounds[1:])

    assert any(map(is_won, range(15)))


@pytest.mark.parametrize("path", toml_files(bundled_folder()), ids=lambda path: path.stem)
def test_notes_name_keys_by_the_letters_of_their_own_language(path):
    keys = re.findall(r"\(([^\W\d])[,)]", path.read_text("utf-8"))
    assert [key for key in keys if key.isascii() != path.stem.isascii()] == []


def test_a_wheel_takes_the_bundled_scenarios_by_name_and_so_none_of_the_gms():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    taken = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert {*taken} == {"scenarios/scenario.schema.json", *(f"scenarios/{name}.toml" for name in paths._BUNDLED)}
