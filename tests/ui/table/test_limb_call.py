"""The GM's call on whether a severe wound has cost a limb."""

from tests.ui.driving import Hands


def test_it_is_about_the_newest_of_two_like_wounds():
    hands = Hands().press("n:wound Rolf severe⏎:wound Rolf severe⏎b")
    assert [wound["part"] for wound in hands.json["combatants"]["Rolf"]["wounds"]] == [None, "limb"]
