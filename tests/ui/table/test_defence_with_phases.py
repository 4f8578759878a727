"""The choice of defence for one who has a phase to come."""

import re

from tests.reacting import REACTIONS
from tests.ui.driving import Hands


def undefended_row(*lines):
    hands = Hands(REACTIONS)
    for line in (*lines, "start", "attack Ada by Keeper force"):
        hands.press(f":{line}⏎")
    shown = hands.shows()
    return re.search(r"hits +(\w+)", shown)[1], re.search(r"no defence +(.*%)", shown)[1].split()


def test_the_chance_of_the_next_phase_stands_in_place_of_death():
    assert undefended_row() == ("kills", ["50%", "8%", "10%"])
    assert undefended_row("set Ada phase.2.armour=1") == ("phase", ["50%", "18%", "0%"])


def test_a_boss_shows_only_the_wounds_that_count_towards_its_fall():
    hands = Hands("warden", seed=1)
    hands.page.session.played_on(["init Warden 30", "start", *["wound Warden medium"] * 5])
    hands.press("⎋")
    assert "Wounds  medium, bleeding; old wounds that do not count: 4 (bleeding)" in hands.shows("sheet", 90, 12)
    assert "×" not in hands.shows("order", 90).splitlines()[0]
