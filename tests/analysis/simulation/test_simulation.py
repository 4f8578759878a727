import json
import multiprocessing
import os
import signal
import sys
import time
from fractions import Fraction
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

from tests.generators import play_randomly, random_rules, random_scenario
from tests.support import BUNDLED, Fight, scenario_of, tracker
from tracker.analysis.simulation.forecast import fight_commands, forecast_json
from tracker.analysis.simulation.playout import ENDED, NOBODY, STALEMATE, play_many
from tracker.analysis.simulation.running import Simulation, interval
from tracker.analysis.simulation.workers import Workers
from tracker.fight.state import opening_state
from tracker.session import Session
from tracker.storage.disk.paths import bundled_folder
from tracker.storage.scenario.reading import read_scenario
from tracker.text.narration.steps import line_of
from tracker.text.reports.forecast import report

DUEL = """
rules.down_after = { severe = 1, medium = 1 }
weapon.stick.lethality = 2
template.duellist = { actions = 1, defence = "never", weapons = "stick" }
combatant = [
    { name = "First", side = "first", template = "duellist", initiative = 2 },
    { name = "Second", side = "second", template = "duellist", initiative = 1, strength = 4, armour = 3 },
]"""


def bundled(name):
    return read_scenario(bundled_folder() / f"{name}.toml").scenario


def test_a_duel_that_can_be_solved_exactly_agrees_within_the_interval():
    # First hits on 11 and fells on a face of 9 or less; Second hits on 7 and fells on 12 or less.
    first, second = Fraction(10, 20) * Fraction(9, 20), Fraction(14, 20) * Fraction(12, 20)
    exact = first / (1 - (1 - first) * (1 - second))
    tally = play_many(opening_state(scenario_of(DUEL)), 2, range(8000))
    low, high = interval(tally.results["first"], tally.fights)
    assert low < exact < high < low + 0.025
    low, high = interval(tally.rounds[1], tally.fights)
    assert low < 1 - (1 - first) * (1 - second) < high


def test_wilsons_interval():
    assert interval(0, 100) == (0, pytest.approx(0.037, abs=0.001))
    assert interval(50, 100) == pytest.approx((0.404, 0.596), abs=0.001)


def test_a_seed_gives_the_same_figures_whatever_the_number_of_workers():
    calls = [tracker("simulate", "gallery", "--fights", 400, "--seed", 3, "--workers", n, "--json") for n in (1, 3)]
    assert calls[0].stdout == calls[1].stdout
    figures = json.loads(calls[0].stdout)
    assert sum(figures["rounds"].values()) == sum(side["count"] for side in figures["wins"].values()) == 400


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_a_pool_that_meets_ctrl_c_as_it_starts_plays_every_fight_and_this_process_none(monkeypatch):
    state, before, pool = opening_state(bundled("checkpoint")), set(multiprocessing.active_children()), Workers(1)
    pool.start()
    (process,) = set(multiprocessing.active_children()) - before
    os.kill(process.pid, signal.SIGINT)
    monkeypatch.delattr("tracker.analysis.simulation.running.play_many")
    simulation = Simulation(state, 1, fights=50, workers=1, pool=pool)
    assert simulation.wait(60) and simulation.tally == play_many(state, 1, range(1, 51))


def test_it_has_an_estimate_early_and_can_be_cancelled():
    simulation = Simulation(opening_state(bundled("checkpoint")), 1, fights=10**7, workers=2)
    while not simulation.tally.fights:
        time.sleep(0.01)
    simulation.cancel()
    assert simulation.wait(60) and simulation.tally.fights < 10**7


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_either_side_can_win_each_bundled_scenario(path):
    assert len(set(play_many(opening_state(bundled(path.stem)), 1, range(40)).results) - {STALEMATE, NOBODY}) == 2


def test_tactics_use_the_whole_rulebook():
    fights = [Session.new(bundled(name)) for name in ("siege", "gallery") for _number in range(4)]
    lines = [
        line_of(played)
        for number, session in enumerate(fights)
        for played in session.played_on(fight_commands(session.state, 1, number % 4)).history.steps
    ]
    for words in (
        "throw",
        " x3",
        " counter",
        "summon",
        "fear",
        "cover",
        "reload",
        "cast",
        "move to",
        "fireball",
    ):
        assert any(words in line for line in lines), words


def test_two_who_keep_to_cover_are_a_stalemate_and_the_report_says_what_it_assumed():
    state = opening_state(
        scenario_of("combatant = [{ template = 'sniper', side = 'a' }, { name = 'B', template = 'sniper' }]")
    )
    tally = play_many(state, 1, range(5))
    assert tally.results == {STALEMATE: 5}
    assert "one severe or three medium" in "\n".join(line.text for line in report(state, tally))


@pytest.mark.parametrize("seed", range(0, 60, 3))
def test_from_any_state_a_kept_fight_is_the_one_that_was_simulated(seed):
    random = Random(seed)
    fight = Fight(
        "set Rolf, Ida tactics=careful; set Nell tactics=cover; set Troll, Cat frightening=yes", random_rules(random)
    )
    session = play_randomly(random, fight.session, seed)
    tally = play_many(session.state, seed, range(7, 8))
    state = session.branch().played_on(fight_commands(session.state, seed, 7)).state
    (result,) = tally.results
    assert state.teams_standing() == {NOBODY: []}.get(result, [result]) or result == STALEMATE
    assert {one.id for one in state.roster if one.condition == "dead"} == {
        who for who, risk in tally.risks if risk == "death"
    }


@pytest.mark.parametrize("seed", range(12))
def test_events_abilities_and_conditions_are_simulated_as_the_table_plays_them(seed):
    random = Random(seed)
    session = play_randomly(random, Session.new(random_scenario(random), seed), seed)
    tally = play_many(session.state, seed, range(1))
    state = session.branch().played_on(fight_commands(session.state, seed, 0)).state
    dead = {
        one.id if one.id < len(session.state.roster) else one.name for one in state.roster if one.condition == "dead"
    }
    assert dead == {who for who, risk in tally.risks if risk == "death"}
    assert tally.rounds == {state.round - max(1, session.state.round) + 1: 1}


def test_the_order_of_a_sheets_weapons_changes_nothing():
    def tally(weapons):
        boss = f'{{ name = "Boss", template = "heavy", side = "boss", weapons = {list(weapons)}, skills.fencing = 3 }}'
        party = '{ template = "guard", count = 2 }, { template = "fencer" }'
        return play_many(opening_state(scenario_of(f"combatant = [{boss}, {party}]")), 1, range(30))

    first, *others = map(tally, permutations(["knife", "sword", "shotgun"]))
    assert len(first.results) == 2 and others == [first] * 5


HERO = """
weapon.doom = { range = "ranged", lethality = 40 }
template.slayer = { weapons = "doom", dexterity = 40, initiative = 1, defence = "never" }
combatant = [
    { name = "Hero", side = "us", template = "slayer", initiative = 9 },
    { name = "Imp", side = "them", initiative = 5, defence = "never" },
    %s
]
"""
ADDED = 'event = [{ name = "more", round = 6, do = ["add slayer side=them initiative=20"] }]'


@pytest.mark.parametrize(
    ("late", "events", "winner", "rounds"),
    [
        ("", "", "us", 1),
        ('{ name = "Late", side = "them", template = "slayer", initiative = 20, arrives = 7 }', "", "them", 7),
        ('{ name = "Late", side = "us", template = "slayer", arrives = 7 }', "", "us", 1),
        ("", ADDED, "them", 6),
        (
            '{ name = "Late", side = "third", template = "slayer", initiative = 20, away = true }',
            'event = [{ name = "bell", round = 3, do = ["trigger door"] }, { name = "door", do = ["enter Late"] }]',
            "third",
            3,
        ),
        ("", 'event = [{ name = "terms", round = 1, do = ["surrender Hero"] }]', "them", 1),
        ("", 'event = [{ name = "bribe", round = 1, do = ["set Hero side=them"] }]', "them", 1),
        ("", 'event = [{ name = "truce", round = 1, do = ["end"] }]', ENDED, 1),
        (
            "",
            'condition.bane = { forbids = "action", each_turn = { lethality = 40 } }\n'
            'event = [{ name = "curse", round = 1, do = ["effect Hero bane"] }]',
            "them",
            1,
        ),
    ],
)
def test_a_fight_ends_when_one_side_is_left_and_nobody_else_is_due(late, events, winner, rounds):
    tally = play_many(opening_state(scenario_of(HERO % late + events)), 1, range(3))
    assert (tally.results, tally.rounds) == ({winner: 3}, {rounds: 3})


def test_those_added_on_the_way_have_their_risks_and_their_side():
    state = opening_state(scenario_of(HERO % "" + ADDED.replace("side=them initiative=20", "name=Late side=third")))
    figures = forecast_json(state, play_many(state, 1, range(3)))
    assert (figures["combatants"]["Late"]["death"]["count"], list(figures["wins"])) == (3, ["us", "them", "third"])


def test_keep_and_vary_on_the_command_line():
    kept = json.loads(tracker("simulate", "tutorial", "--fights", 5, "--keep", 2, "--saves", "here", "--json").stdout)[
        "kept"
    ]
    assert Session.resume(Path(kept)).state.ended
    call = ("simulate", "checkpoint", "--fights", 60, "--workers", 1, "--seed", 1, "--vary")
    runs = json.loads(tracker(*call, "guard.count=1,8", "--json").stdout)["runs"]
    assert (runs[0]["wins"]["team"]["low"] > runs[1]["wins"]["team"]["high"], "Guard 8" in runs[1]["combatants"]) == (
        True,
        True,
    )
    assert "Chance to win: team" in tracker(*call, "Anna.skills.dodge=0..1").stdout
    assert [
        tracker(*call, wrong).returncode for wrong in ("Gaurd.count=1..2", "Guard.side=1..2", "Guard.count=0..2", "x")
    ] == [2] * 4
