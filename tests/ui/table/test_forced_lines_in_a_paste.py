"""A player's deed out of turn in a paste is kept as a plan, unless the GM has forced it."""

from tests.ui.driving import Hands


def pasted_in_rolfs_turn(line):
    hands = Hands().press("nnn:")
    hands.page.paste(f"say halt\n{line}")
    return hands.press("⏎")


def test_a_forced_deed_is_done_at_once():
    assert pasted_in_rolfs_turn("move by Ida").json["planned"] == {"Ida": 1}
    forced = pasted_in_rolfs_turn("move by Ida force")
    assert forced.json["planned"] == {}
    assert forced.json["combatants"]["Ida"]["actions"] == 2
