"""Section 19: when events fire and latecomers arrive, and when they do not."""

from tests.support import Fight, powered

DRIP = '[[event]]\nname = "drip"\nround = 2\nevery = 2\ndo = ["wound Troll graze"]'
ROUT = '[[event]]\nname = "rout"\nfallen = "Troll"\ndo = ["surrender Rolf"]'


def test_a_long_wait_misses_no_firing_and_leaves_none_owing():
    fight = Fight("start; wait 7 rounds", extra=DRIP)
    assert fight.json["round"] == 8
    assert len(fight.wounds("Troll")) == 4
    assert len(fight.until("Ida").wounds("Troll")) == 4
    assert len(fight.until("Ida").wounds("Troll")) == 5


def test_a_fall_after_the_end_sets_off_nothing():
    assert Fight("start; kill Troll", extra=ROUT).json["events"] == ["rout"]
    assert Fight("start; end; kill Troll", extra=ROUT).json["events"] == []


def test_one_who_dies_on_the_way_never_arrives():
    assert "Late" in powered("start; wait 2 rounds").json["order"]
    assert "Late" not in powered("start; kill Late; wait 2 rounds").json["order"]
