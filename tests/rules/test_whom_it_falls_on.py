"""Whom a fear, a cloud or a modifier falls on, and what stands in the way of a precise hit."""

from tests.support import Fight, powered
from tracker.text.exports.documents import export


def test_nobody_is_frightened_by_their_own_power():
    fight = powered("start; cast bellow at Ogre, Bram by Ogre force dice 20 20")
    assert fight.rolls("by") == ["Bram"]


def test_a_cloud_is_not_said_to_catch_the_dead():
    fight = powered("start; kill Rat 1; throw fog at zone:court")
    read_by_players = export(fight.session.history, "text", for_players=True)
    throw = read_by_players.replace("\u00a0", " ").partition("Vesta throws")[2].partition("\n\n")[0]
    assert "Ogre" in throw and "Rat 2" in throw and "Rat 1" not in throw


def test_the_modifier_of_a_contest_goes_to_the_party_named_first():
    fight = Fight("start; contest Nell vs Seer mod +3 dice 10 10")
    assert fight.rolls("by") == ["Nell", "Seer"]
    assert fight.rolls() == [13, 10]


def test_a_precise_hit_that_passes_armour_still_meets_a_ward():
    script = "set Seer armour=5; start; attack Seer aim eye undefended dice 15 15 10"
    fight = Fight(script, "precise_ignores_armour = true")
    assert fight.rolls("terms")[-1] == {"ward": 3, "weapon:gun": -4}
