"""The panels before and after a fight, and the loot form."""

from pathlib import Path

from tests.ui.driving import Hands
from tracker.storage.scenario.reading import read_scenario

CAMP = """
rules = { toughness = "everyone", show_map = true }
combatant = [
    { name = "Ann", player = true, side = "us", armour = 1, skills = { firearms = 4 } },
    { name = "Bob", player = true, side = "us", strength = 4, skills = { clubs = 3 }, weapons = ["axe"] },
    { name = "Cy", player = true, side = "us", skills = { clubs = 1, firearms = 1 } },
    { name = "Chief", side = "them", weapons = ["sledgehammer", "bow"], items = { key = 1 } },
    { name = "Thug", side = "them", count = 3, weapons = ["club", "pistol"] },
]
"""


def camp(text=CAMP):
    Path("camp.toml").write_text(text)
    return Path("camp.toml")


def won():
    return Hands(camp()).press(":start⏎:kill side:them⏎:end⏎")


def test_leather_draws_no_warning_and_house_rules_are_in_words():
    assert not read_scenario(camp()).warnings
    assert "House rules: the toughness roll: everyone; players see the map: yes" in Hands(camp()).shows("log", 90)


def test_a_warning_is_shown_once():
    hands = Hands(camp(CAMP.replace("armour = 1", 'armour = 1, toughness_rank = "highest"')))
    assert "camp.toml:4: Ann is safer with no armour than with 1" in hands.shows(width=200)
    assert "at least 3" in hands.shows(width=200)
    assert "safer" not in hands.shows("log", 200)
    hands.press("↓")
    assert ("safer" in hands.shows(width=200), "safer" in hands.shows("log", 200)) == (False, True)


def test_weapons_go_to_those_who_can_use_them():
    hands = won().press("&⏎")
    weapons = [set(combatant.sheet.weapons) for combatant in hands.page.state.roster[:3]]
    assert weapons == [{"pistol"}, {"axe", "sledgehammer"}, {"club", "pistol"}]


def test_each_thing_has_a_row():
    rows = won().press("&").shows(width=38, height=12).splitlines()
    assert [row.count("(") for row in rows[:5]] == [1] * 5


def test_the_panel_offers_a_reward_and_loot_until_the_fallen_are_searched():
    hands = won()
    assert ("& loot" in hands.shows(), "$ reward" in hands.shows()) == (True, True)
    assert "& loot" not in hands.press("&⏎").shows()
    assert "& loot" in hands.press("u").shows()


def test_jaws_are_no_loot():
    hands = Hands(camp(CAMP.replace('"bow"', '"jaws"'))).press(":start⏎:kill side:them⏎:end⏎&")
    assert "jaws" not in hands.shows(height=20)
    assert hands.press("⏎").page.state.roster[3].sheet.weapons == ("jaws",)


def test_the_set_up_offers_real_dice_and_a_low_panel_keeps_the_menu():
    hands = Hands(camp())
    assert "D who rolls the dice" in hands.shows()
    hands.press("⏎")
    assert all("⏎ menu" in hands.shows(height=height) for height in (5, 10))
    assert "⏎ menu" in hands.shows(width=26, height=5)
