"""What the prompts say about dice that are skipped, or typed several at once."""

import pytest

from tests.ui.driving import Hands


def said(hands):
    return " ".join(hands.shows(height=12).split())


@pytest.mark.parametrize("second", ["16", "2"])
def test_a_d3_between_two_d20s_is_never_given_a_number_silently(second):
    hands = Hands(dice="table").press(f":start⏎:fear Nell, Rolf⏎2 {second}⏎")
    assert f"› 2 {second}" in said(hands)
    assert "Nell rolls a d3 before the next d20. Give only 2 now" in said(hands)
    assert not hands.page.session.agenda.waiting[0].answers


def test_a_d3_that_comes_last_may_be_typed_ahead():
    hands = Hands(dice="table").press(":start⏎:fear Nell, Rolf⏎20 2 3⏎")
    assert hands.page.steps[-1].entry.dice == (20, 2, 3)


def test_a_die_that_cannot_fail_is_said_to_be_skipped():
    hands = Hands(dice="players").press(":start⏎:set Ida skills.dodge=20⏎:attack Ida by Rolf force dice 12⏎1")
    assert "Ida, dodge: no roll needed." in said(hands)
