"""Sections 2.7 and 20, on the cast of powers.toml."""

import pytest

from tests.support import Fight, powered

SQUAD = (
    "[[combatant]]\nname = 'Imp'\nside = 'pests'\ncount = 3\nsquad = true\n[[combatant]]\nname = 'Odd'\ninitiative = 12"
)


def imps(fight):
    return [name for name in fight.json["order"] if name.startswith(("Imp", "Odd"))]


def test_a_squad_rolls_once_and_a_copy_joins_it_ahead_of_one_who_ties():
    fight = powered("start dice 12", SQUAD)
    assert fight.rolls("by") == ["Imp 1"]
    assert (fight.play("add Imp").rolls(), imps(fight)) == ([], ["Imp 1", "Imp 2", "Imp 3", "Imp 4", "Odd"])
    assert fight.play("add rat name=Imp initiative=none").rolls() == []


def test_a_squad_added_in_mid_fight_rolls_once_and_again_once_each_round():
    fight = powered("start; add Bat x3 squad=yes", "[rules]\ninitiative = 'each-round'")
    assert fight.rolls("by") == ["Bat 1"]
    fight.play("kill Bat 1")
    for _turn in range(8):
        if fight.play("next").json["round"] == 2:
            break
    assert (fight.rolls("by"), fight["Bat 2"]["initiative"]) == (["Bat 2"], fight["Bat 3"]["initiative"])


def test_a_squads_initiative_is_set_for_all_of_it():
    assert powered("start dice 12; init Imp 2 25", SQUAD).json["order"][:3] == ["Imp 1", "Imp 2", "Imp 3"]


def test_a_weapon_goes_with_its_rounds_from_the_dead_too_for_the_takers_action():
    fight = powered("start; set Rat 1 ammo.gun=2; kill Rat 1")
    assert fight.refusal("give gun from Rat 1 to Vesta") == "out-of-reach"
    fight.play("move to court; give gun from Rat 1 to Vesta")
    assert (fight["Vesta"]["ammo"], fight["Rat 1"]["ammo"], fight["Vesta"]["actions"]) == ({"gun": 2}, {}, 1)
    assert fight.play("set Rat 2 ammo.gun=3; give gun from Rat 2 to Vesta")["Vesta"]["ammo"] == {"gun": 5}
    assert fight.state[0].sheet.weapons == ("needle", "gun")


def test_counted_things_and_artifacts_change_hands_and_work_there():
    fight = powered("give fog x2 from Vesta to Bram; give salve from Vesta to Bram; give charm from Vesta to Bram")
    assert (fight["Bram"]["items"], fight["Vesta"]["items"]["fog"]) == ({"fog": 2, "salve": 1}, 0)
    assert fight.play("start; next; throw fog at zone:gate; cast focus; set Bram armour=1")["Bram"]["items"]["fog"] == 1
    charged = Fight("use Ida replication; give agents-a1 from Ida to Nell")
    assert (charged["Nell"]["items"], "agents-a1" in charged["Ida"]["items"]) == ({"agents-a1": 1}, False)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("give fog x3 to Bram", "not-carried"),
        ("give needle x2 to Bram", "not-carried"),
        ("give brand to Bram", "not-carried"),
        ("give fog to Vesta", "malformed"),
        ("give fog to Late", "away"),
        ("move to court with Ogre", "out-of-reach"),
        ("move to court with Vesta", "malformed"),
    ],
)
def test_what_cannot_be_given_or_taken_along(line, code):
    assert powered().refusal(line) == code


def test_one_who_is_taken_along_leaves_cover_and_breathes_the_new_air_for_no_more_actions():
    fight = powered("start; down Bram; cover Bram; move to crypt with Bram")
    assert (fight["Bram"]["zone"], fight["Bram"]["cover"], fight["Bram"]["effects"], fight["Vesta"]["actions"]) == (
        "crypt",
        "none",
        {"fumes": None},
        1,
    )


def test_a_free_label_may_still_have_the_word_with_in_it():
    assert Fight("start; move to room with a view")["Ida"]["zone"] == "room with a view"
    assert Fight("start; set Nell zone=door; move to attic with Nell")["Nell"]["zone"] == "attic"


def test_a_rest_restores_what_was_spent_and_leaves_wounds_lasting_effects_and_prisoners():
    fight = powered("start; cast aegis; cast daze at Ogre dice 1 20; throw fog at zone:roof; effect Bram cursed; next")
    fight.play("attack Rat 1 x3 dice 1 1 1; wound Bram light; down Bram; surrender Ogre; end; rest all")
    vesta, bram = fight["Vesta"], fight["Bram"]
    assert (
        vesta["abilities"]["aegis"]["uses"],
        vesta["abilities"]["daze"]["cooldown"],
        vesta["effects"],
        vesta["items"]["fog"],
    ) == (2, 0, {}, 1)
    assert (bram["ammo"], bram["status"], bram["effects"], fight.wounds("Bram")) == (
        {"gun": 6},
        "ready",
        {"cursed": None},
        ["light"],
    )
    assert (fight["Ogre"]["status"], Fight("use Ida replication; rest Ida")["Ida"]["items"]["agents-a1"]) == (
        "surrendered",
        2,
    )
