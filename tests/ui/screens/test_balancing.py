"""The running estimate, and the screens that vary and balance."""

import multiprocessing
import re
from pathlib import Path

import pytest

from tests.ui.driving import Piloted
from tracker.analysis.simulation.runs import Run
from tracker.ui import requests
from tracker.ui.widgets.estimate import Estimate

DUEL = """title = "Duel"
[[combatant]]
name = "Ann"
side = "us"
player = true
armour = 6  # a vest
weapons = ["axe"]

[[combatant]]
name = "Bo"
side = "them"
weapons = ["axe"]
"""


@pytest.fixture
def hands(monkeypatch):
    monkeypatch.setattr("tracker.ui.screens.balance.all_cores", lambda: 1)
    Path("duel.toml").write_text(DUEL)
    return Piloted(requests.Prepare(Path("duel.toml")))


async def wait_for_results(hands):
    await hands.until(lambda: not hands.top.run.is_running and "…" not in hands.screen)


def test_the_estimate_follows_an_edit_and_leaves_no_process(hands, estimating):
    async def chance(estimate):
        await hands.until(lambda: estimate.run and not estimate.run.is_running and "us: win" in hands.screen)
        return int(re.search(r"us: win (\d+)% \(\d+–\d+\) · deaths", hands.screen)[1])

    async def scene(hands):
        estimate = hands.top.query_one(Estimate)
        before = await chance(estimate)
        run = estimate.run
        await hands.type("↓")
        assert estimate.run is run
        await hands.type("++")
        assert await chance(estimate) < before - 20
        await hands.type("x")
        await hands.until(lambda: "needs two sides" in hands.screen)
        (process,) = multiprocessing.active_children()
        hands.open(requests.GoHome())
        await hands.until(lambda: process not in multiprocessing.active_children())

    hands.run(scene)


def test_a_number_is_picked_balanced_applied_and_undone(hands):
    async def scene(hands):
        draft = hands.top.draft
        await hands.type("bbo count⏎⇥⇥10⏎")
        await wait_for_results(hands)
        assert "10% is out of reach" not in hands.screen
        found = int(re.search(r"Nearest to 10%: Bo: count = (\d)", hands.screen)[1])
        await hands.type("⏎")
        assert (found > 2, len(draft.files.reading.scenario.combatant)) == (True, 1 + found)
        assert f"Applied: Bo: count = {found}" in hands.screen
        await hands.type("u")
        assert draft.files.text == DUEL

    hands.run(scene)


def test_two_numbers_make_a_grid_and_any_cell_can_be_applied(hands):
    async def scene(hands):
        draft = hands.top.draft
        await hands.type("Bann armour⏎30⇥31⇥⇥→⏎axe lethality⏎5⇥99⏎")
        assert "at most 50 values" in hands.screen
        await hands.type("⌧6⏎")
        await wait_for_results(hands)
        assert re.search(r"5 +6 .*\n.* 30 ›100% +100%.*\n.* 31 +100% +100%", hands.screen)
        await hands.type("↓→⏎")
        assert "armour = 31  # a vest" in draft.files.text
        assert draft.files.reading.scenario.weapon["axe"].lethality == 6

    hands.run(scene)


def test_picture(snap_compare, hands):
    async def balance(pilot):
        hands.pilot = pilot
        await hands.settle()
        await hands.type("bbo count⏎⇥⇥30⏎")
        await wait_for_results(hands)

    assert snap_compare(hands.app(), terminal_size=(80, 24), run_before=balance)


def test_applying_is_offered_once_the_search_is_done_and_a_key_adds_a_second_number(hands, monkeypatch):
    is_held = [True]
    monkeypatch.setattr(Run, "is_running", property(lambda _run: is_held[0]))

    async def scene(hands):
        await hands.type("bbo count⏎⏎⏎")
        assert "Still searching" in hands.screen and "apply it" not in hands.screen
        is_held[0] = False
        await hands.until(lambda: "apply it" in hands.screen and "Still searching" not in hands.screen)
        await hands.type("gann armour⏎⏎")
        assert len(hands.top.chosen) == 2
        await hands.type("⎋bbo count⏎g⏎")
        assert "Against which second number?" in hands.screen

    hands.run(scene)
