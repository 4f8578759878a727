"""Rule 5.5: the defence that a sheet takes when none is named."""

import pytest

from tests.support import Fight


@pytest.mark.parametrize(
    ("sheet", "defence"),
    [
        ("strength=0 dexterity=0", "dodge"),
        ("strength=2 dexterity=2", "dodge"),
        ("strength=2 dexterity=3", "dodge"),
        ("strength=3 dexterity=2", "block"),
    ],
)
def test_it_is_the_better_of_dodge_and_block_and_a_dodge_if_they_are_equal(sheet, defence):
    fight = Fight(f"set Nell {sheet}; start; attack Nell with foil dice 2 20")
    assert f"Nell: {defence} 20" in fight.log


def test_a_companion_dodges_with_its_auxiliary_action_and_keeps_its_last_active_one():
    fight = Fight("start; attack Gnat by Rolf force dice 2 20")
    assert "Gnat: dodge 20" in fight.log
    assert fight["Gnat"]["actions"] == 1
    assert fight["Gnat"]["auxiliary"] == 0
