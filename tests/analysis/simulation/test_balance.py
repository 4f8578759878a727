import json
import random
from collections import Counter
from pathlib import Path

import pytest

from tests.support import tracker
from tracker.analysis.simulation.balance import Search, sweep, until_precise
from tracker.analysis.simulation.playout import Tally
from tracker.analysis.simulation.running import interval
from tracker.analysis.simulation.runs import Run
from tracker.cli.varying import versions_of

DUEL = """title = "Duel"
[[combatant]]
name = "Ann"
side = "us"
player = true
armour = 3  # a vest
weapons = ["axe"]

[[combatant]]
name = "Bo"
side = "them"
weapons = ["axe"]
"""


@pytest.fixture
def duel():
    Path("duel.toml").write_text(DUEL)
    return Path("duel.toml")


def followed(plan, chances, seed=0):
    """With coins in place of fights."""
    coins, tallies = random.Random(seed), {(value,): Tally() for value in range(len(chances))}
    while wanted := plan(tallies):
        for point, fights in wanted.items():
            more = fights - tallies[point].fights
            assert more > 0
            wins = sum(coins.random() < chances[point[0]] for _ in range(more))
            tallies[point] += Tally(more, results=Counter(us=wins))
    return tallies


def test_the_search_agrees_with_a_full_sweep_in_under_half_its_fights(duel):
    versions, search = versions_of(duel, ["Ann.armour=0,2,4,6,8,10,12"]), Search("us", 0.75, 300)
    full, quick = (Run(versions.points, versions.state_at, plan, 1, None) for plan in (sweep(300), search))
    assert full.wait()
    assert quick.wait()
    nearest = min(full.tallies, key=lambda point: abs(full.tallies[point].results["us"] / 300 - 0.75))
    assert (full.fights, search.finding(quick.tallies).point) == (2100, nearest)
    assert nearest not in (versions.points[0], versions.points[-1])
    assert quick.fights < full.fights / 2


@pytest.mark.parametrize("seed", range(20))
def test_the_search_does_not_count_on_a_slope(seed):
    search = Search("us", 0.75)
    tallies = followed(search, [0.95, 0.5, 0.2, 0.1, 0.3, 0.76, 0.4, 0.6, 0.9], seed)
    assert search.finding(tallies).point == (5,)
    assert sum(tally.fights for tally in tallies.values()) < 9 * 2000 / 4


@pytest.mark.parametrize(
    ("chances", "point", "verdict"),
    [([1, 0.99, 0.9], 2, "too-easy"), ([0.4, 0.2, 0], 0, "too-hard"), ([1, 0.85, 0.3], 1, "between")],
)
def test_an_aim_that_no_value_meets_is_told_apart(chances, point, verdict):
    search = Search("us", 0.75)
    assert search.finding(followed(search, chances)) == ((point,), verdict)


def test_a_foregone_fight_is_not_played_to_the_limit():
    assert max(tally.fights for tally in followed(Search("us", 0.75), [1] * 5).values()) < 500


def test_an_estimate_stops_when_it_is_sharp():
    even, certain = followed(until_precise("us"), [0.5, 1]).values()
    low, high = interval(even.results["us"], even.fights)
    assert 0.04 < high - low <= 0.06
    assert certain.fights < 300


def test_balance_is_the_same_on_any_number_of_workers_and_writes_only_when_told(duel):
    call = ("balance", duel, "--side", "US", "--win", "80%", "--vary", "Ann.armour=0,8,30", "--fights", 60, "--seed", 1)
    alone = json.loads(tracker(*call, "--workers", 1, "--json").stdout)
    assert (alone["value"], alone["written"], duel.read_text()) == (8, [], DUEL)
    shared = json.loads(tracker(*call, "--workers", 2, "--json", "--apply").stdout)
    assert shared == {**alone, "written": [str(duel.resolve())]}
    assert duel.read_text() == DUEL.replace("armour = 3", "armour = 8")


def test_a_second_vary_makes_a_grid(duel):
    call = ("simulate", duel, "--vary", "Bo.count=1,6", "--vary", "Ann.armour=0,40", "--fights", 10, "--workers", 1)
    runs = json.loads(tracker(*call, "--seed", 1, "--json").stdout)["runs"]
    assert [(run["values"], "Bo 6" in run["combatants"], run["wins"]["us"]["count"] == 10) for run in runs] == [
        ([1, 0], False, False),
        ([1, 40], False, True),
        ([6, 0], True, False),
        ([6, 40], True, True),
    ]
