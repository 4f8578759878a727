"""Rule 7.2: firing back ends the shelter that cover gives."""

from tests.support import Fight

SHOT = "attack Ida undefended by Rolf force dice 15 9"


def test_one_who_only_sits_in_cover_cannot_be_shot():
    fight = Fight(f"start; cover Ida; next; next; {SHOT}")
    assert fight.rolls() == []
    assert fight.wounds("Ida") == []


def test_one_who_has_fired_from_cover_can_be_shot():
    fight = Fight(f"start; cover Ida; attack Troll undefended dice 1; next; next; {SHOT}")
    assert fight.wounds("Ida") == ["medium"]


def test_ducking_after_the_shot_is_no_help_until_the_next_turn():
    fight = Fight(f"start; attack Troll undefended dice 1; cover Ida; next; next; {SHOT}")
    assert fight.wounds("Ida") == ["medium"]
    fight.until("Ida").play(SHOT)
    assert fight.wounds("Ida") == ["medium"]
