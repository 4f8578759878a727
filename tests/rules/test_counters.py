"""Section 6: what a counter costs, and what it takes to beat one."""

from tests.support import Fight

WAND = '[weapon.wand]\nnature = "magic"\nreflects = true\nammo = 3'


def test_an_attack_beats_a_lower_counter_below_11_even_where_it_needs_11_against_a_dodge():
    fight = Fight("start; attack Ida with unarmed counter by Rolf force dice =8 =4 9", "attack_needs_target = true")
    assert fight.wounds("Ida") == ["light"]
    assert fight.wounds("Rolf") == []


def test_a_counter_spends_one_round_of_its_weapon():
    fight = Fight("set Seer weapons=wand; start; attack Seer x2 counter dice 2 20 20", extra=WAND)
    assert fight["Seer"]["ammo"] == {"wand": 2}
