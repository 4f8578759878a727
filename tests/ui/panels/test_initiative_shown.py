"""The order shows initiative while it is being set."""

import pytest

from tests.ui.driving import Hands
from tests.ui.panels.test_row_numbers import PLAIN, rows
from tests.ui.table.test_crowds import post


@pytest.mark.parametrize("key", ["i", "d"])
def test_in_the_forms_that_change_it(key):
    hands = post()
    shown = rows(hands.press(key))
    assert (shown[0], shown[-1]) == ("▶1 Anna ●●● init 20", "7 Chief ●●● init 1")
    assert rows(hands.press("⎋")) == PLAIN
    assert "init" not in hands.press("a").shows("order")


def test_while_its_dice_are_asked_for():
    hands = Hands("checkpoint", dice="players").press("n12⏎")
    assert rows(hands)[0] == "1 Anna ●●● road init 15"
    assert "init" not in hands.press("12⏎").shows("order")


def test_for_one_who_joins_late():
    hands = post(lambda path: Hands(path, dice="table")).press(":add Late⏎")
    assert rows(hands)[0].endswith("init 20")
