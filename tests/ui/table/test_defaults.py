"""What the table assumes for the GM: whom an ability is for, how long a selection lasts, and standing defences."""

from pathlib import Path

import pytest

from tests.ui.driving import Hands
from tracker.analysis.tactics.choice import choose

# The order is Ada, Brute, the three archers, Cleo, Dov.
YARD = """
zone = { yard = { next_to = "hall" }, hall = {} }
weapon.bow = { range = "ranged", lethality = 0 }
ability.roar = { actions = 0, area = true, fear = true }
template.hero = { player = true, side = "us", armour = 30, zone = "yard", actions = 12 }
combatant = [
    { name = "Ada", template = "hero", initiative = 20, zone = "hall", weapons = "bow" },
    { name = "Brute", side = "them", initiative = 15, zone = "hall", abilities = "roar", armour = 30 },
    { name = "Archer", count = 3, squad = true, side = "them", initiative = 10, weapons = "bow", zone = "hall" },
    { name = "Cleo", template = "hero", initiative = 5 },
    { name = "Dov", template = "hero", initiative = 4 },
]
"""
ONLY_ADA = "set Cleo, Dov side=them;down Brute"


def yard(lines="", **settings):
    Path("yard.toml").write_text(YARD)
    hands = Hands(Path("yard.toml").resolve(), **settings)
    hands.page.session.played_on(filter(None, f"start;{lines}".split(";")))
    return hands


@pytest.mark.parametrize("lines", ["", "fear Cleo dice 1 3;fear Dov dice 1 3", "fear Ada dice 1 3"])
def test_an_area_is_aimed_where_tactics_would_aim_it(lines):
    hands = yard(f"{lines};next")
    wanted = choose(hands.page.state)
    assert hands.press("'⏎").page.steps[-1].entry.intent.targets == wanted.targets


def test_an_area_is_aimed_at_the_zone_of_the_one_selected():
    assert yard("next").press("1'⏎").commands[-1] == "cast roar at Ada"


@pytest.mark.parametrize(
    ("lines", "keys", "selected"),
    [
        ("", "6n", "Cleo"),
        ("", "6nn", "Cleo"),
        ("", "6c", "Cleo"),
        ("", "6cn", "Brute"),
        ("", "6c↓n", "Dov"),
        ("kill Dov", "7", "Dov"),
        ("kill Dov", "7n", "Brute"),
        ("set side:us defence=never;next", "7Ⓐ", "Cleo"),
    ],
)
def test_a_selection_ends_with_the_turn_if_it_has_served_or_is_of_the_dead(lines, keys, selected):
    assert yard(lines).press(keys).page.selected.name == selected


def test_a_question_mark_at_a_die_is_explained_and_has_the_tracker_roll():
    hands = yard(dice="table").press("a2⏎?")
    assert "? leaves a die to the tracker" in hands.shows(width=60)
    assert hands.press("⏎⇥").commands[-1].startswith("attack Brute")


def test_escape_says_what_it_dropped_and_what_had_a_die_can_be_brought_back():
    hands = yard("set Brute defence=never", dice="table")
    assert "Cancelled: attack Brute with bow. Nothing was rolled." in hands.press("a2⏎⎋").shows(width=80)
    assert "Cancelled: attack Brute with bow. u brings it back." in hands.press("a2⏎19⏎⎋").shows(width=80)
    assert hands.press("u]3⏎").page.steps[-1].entry.dice == (19, 3)


def test_escape_keeps_a_hit_that_the_tracker_has_rolled():
    hands = yard("set Ada defence=never;next", dice="players").press(":attack Ada mod +30⏎")
    assert "u brings it back" in hands.press("⎋").shows(width=80)


def defences(hands):
    return [line.split()[-1] for line in hands.commands if line.startswith("attack Ada")]


def test_one_answer_stands_for_the_rest_of_the_run_and_no_longer():
    hands = yard(f"{ONLY_ADA};next").press("Ⓐ↑⇥")
    assert (defences(hands), hands.page.mode) == (["undefended"] * 9, None)
    assert hands.press("nnnⒶ").page.session.question.name == "Ada"


def test_a_standing_defence_that_is_not_possible_is_asked_about():
    hands = yard(f"{ONLY_ADA};set Archer 1 weapons=none;next").press("Ⓐ↓⇥")
    assert (defences(hands), hands.page.session.question.name) == (["block"] * 3, "Ada")


def test_a_standing_defence_is_for_one_player_and_ends_with_an_undo():
    hands = yard("next").press(":attack Ada⏎↑⇥:attack Ada⏎")
    assert defences(hands) == ["undefended"] * 2
    assert hands.press(":set Cleo zone=hall⏎:attack Cleo⏎").page.session.question.name == "Cleo"
    assert hands.press("4u:attack Ada⏎").page.session.question.name == "Ada"
