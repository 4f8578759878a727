"""Keys pressed from habit, and what the table offers unasked."""

import pytest

from tests.ui.driving import Hands, encounter
from tracker.ui.replay import mark_of

# After the start the order is 1 Ida, 2 Gnat, 3 Rolf, 4 Nell, 5 Troll, 6 Seer.


def test_the_sheet_that_a_stray_enter_opens_swallows_no_keys():
    assert Hands().press("n⏎a3⏎⏎n").commands[1:] == ["attack Rolf with gun", "next"]


@pytest.mark.parametrize(("needs", "is_asked"), [(3, False), (4, True)])
def test_nobody_is_asked_for_a_roll_that_cannot_fail(needs, is_asked):
    hands = Hands(dice="players").press(f"n:check Ida dexterity vs {needs}⏎")
    assert (hands.page.mode is not None, len(hands.commands)) == (is_asked, 2 - is_asked)
    assert len(hands.press("⏎" * is_asked + "u").commands) == 1


def test_treating_goes_to_someone_who_is_wounded():
    hands = Hands().press("nT")
    assert ("Nobody is wounded" in hands.shows(), hands.commands) == (True, ["start"])
    assert len(hands.press(":wound Rolf medium⏎T").commands) == 2
    assert hands.press("⏎3T").commands[2:] == ["treat Rolf"] * 2


def test_an_attack_is_not_repeated_on_one_who_is_down():
    hands = Hands().press("n:attack Rolf dice 2⏎:down Rolf⏎r")
    assert hands.press("⏎").commands[3:] == ["attack Troll with gun"]


def test_a_reroll_says_what_it_replaced():
    said = Hands().press("n:attack Rolf dice 19 2 5 5⏎R").shows(width=200)
    assert all(words in said for words in ("It was: attack 19", "Rolf takes a severe wound", "u brings that back"))


def test_an_effect_after_a_check_for_several_is_for_those_who_failed():
    hands = Hands().press("n:check Rolf, Nell, Troll spirit dice 2 20 3⏎eprone⏎")
    assert hands.commands[-1].startswith("effect Rolf, Troll prone")


def test_one_who_is_frightening_brings_an_offer_of_fear_once_it_is_seen():
    hands = Hands().press("n:set Troll frightening=true hidden=true⏎")
    assert "fear?" not in hands.shows()
    assert "Troll: roll for fear?" in hands.press("5z⎋").shows()
    assert hands.press("f⏎").commands[-1].endswith("of Troll")
    assert {hands.page.state[who].sheet.side for who in hands.page.steps[-1].entry.intent.who} == {"law"}
    assert "fear?" not in hands.shows()


def test_the_offer_of_fear_lapses_after_the_next_round():
    hands = Hands().press(":set Troll frightening=true⏎n")
    assert ["fear?" in hands.press("n" * 6).shows() for _round in range(2)] == [True, False]


def test_notes_are_a_key_away_and_a_forms_command_is_in_the_history():
    hands = Hands(encounter()).press("nn" * 9 + '"')
    assert "Mind the ogre." in hands.shows("overlay")
    assert hands.press("⎋Nsmoke⏎:↑⏎").commands[-2:] == ["note smoke"] * 2


def test_a_companion_hangs_only_under_its_owner():
    hands = Hands().press("n")
    assert "└ Gnat" in hands.shows("order")
    shown = hands.press(":init Nell 30⏎:leave Ida⏎:enter Gnat force⏎").shows("order")
    assert hands.page.state[1].in_play and "└" not in shown


def test_a_wounded_row_keeps_its_zone_in_a_wide_panel():
    hands = Hands().press("n:wound Ida severe⏎:wound Ida medium⏎:effect Ida blind⏎c")
    assert "door" in hands.shows("order", 56).partition("Gnat")[0]


def test_a_stun_is_no_panic_and_toughness_says_what_it_did():
    hands = Hands().press("n:effect Rolf stunned with-rules⏎")
    assert ("PANIC" in hands.shows("log", 80), mark_of(hands.page.steps[-1])) == (False, None)
    assert "toughness softens it" in hands.press(":hurt Troll lethality 3 dice 20 5⏎").shows("log", 80)


def test_hysteria_names_only_a_source_that_still_stands():
    hands = Hands().press("n:fear Gnat, Rolf of Nell dice 1 2⏎nn")
    assert "must attack Nell" in hands.shows()
    assert "must attack" not in hands.press(":down Nell⏎").shows()


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        ("Ⓖ22⏎", "give foil from Ida to Gnat"),
        ("3Ⓖ⏎", "give gun from Rolf to Ida"),
        ("Ⓔ⏎", "rest Ida, Gnat"),
        ("4Ⓔ⏎", "rest Nell"),
        (":down Nell⏎nnmzw⏎", "move to door with Nell"),
    ],
)
def test_things_change_hands_and_people_rest_and_are_carried(keys, command):
    assert Hands().press("n" + keys).commands[-1] == command


@pytest.mark.parametrize("between", [":xyzzy⏎", ":attack Nobody⏎", ":redo⏎"])
def test_force_after_another_complaint_does_not_force_an_older_command(between):
    hands = Hands().press("n:attack Nell by Rolf⏎").press(between).press("!")
    assert (hands.commands, hands.page.message.text) == (["start"], "Nothing has just been refused.")
    assert hands.press(":attack Nell by Rolf⏎↓!").commands[-1] == "attack Nell by Rolf force"


def test_a_paste_at_the_defence_prompt_goes_to_the_command_line():
    hands = Hands(dice="players").press("n:attack Ida by Rolf force dice 15⏎")
    hands.page.paste("dodge 20")
    assert hands.press("⏎").commands[-1] == "attack Ida dodge by Rolf force"
