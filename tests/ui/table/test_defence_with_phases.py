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
