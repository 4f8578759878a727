"""Gaining, losing and looting things, arithmetic in `set`, and days of recovery."""

from random import Random

import pytest

from tests.support import Fight
from tests.web.rendering import every_page
from tracker.rules.things import count_held
from tracker.text.players.view import PlayersView

FALLEN = "start; set Rolf items.credits=101 items.key=1; set Seer items.credits=10; kill Rolf; down Seer; end"


def players_log(fight):
    view = PlayersView(fight.session.history)
    return "\n".join(paragraph.text for paragraph in view.narrate(fight.session.history.steps[-1]))


def test_each_gains_the_whole_count_for_no_action_and_within_the_limits():
    fight = Fight("start; gain Ida, Nell credits x1000000000; lose Ida 200 credits")
    assert [fight[name]["items"]["credits"] for name in ("Ida", "Nell")] == [999_999_800, 10**9]
    assert fight["Ida"]["actions"] == 3
    assert fight.refusal("gain Ida, Nell credits x1") == "too-many"
    assert fight.refusal("lose Nell, Rolf credits") == "not-carried"
    assert fight.refusal("gain Ida lemon x1000") == "too-many"


@pytest.mark.parametrize(
    ("script", "items"),
    [
        ("gain Nell credits x5; gain Nell 1 credit; Nell gains 2 credits", {"credits": 8}),
        ("gain Nell gold ring; gain Nell gold x5", {"gold ring": 1, "gold": 5}),
        ("выдать Nell 500 кредитов; выдать Nell 2 кредита; списать у Nell кредит", {"кредиты": 501}),
        ("выдать Nell 2 золотых кольца; выдать Nell 100 опыта", {"золотые кольца": 2, "опыт": 100}),
        ('set Nell items."old coins"=+5; set Nell items."old coins" -= 2', {"old coins": 3}),
    ],
)
def test_a_name_in_any_form_is_one_item(script, items):
    assert Fight(script)["Nell"]["items"] == items


@pytest.mark.parametrize(
    "line", ["gain Ida 1 500 credits", "gain Ida 1,500 credits", "Ida gains the upper hand", "set Ida items.xp=+5"]
)
def test_what_could_be_misread_is_refused(line):
    assert Fight("gain Ida xp").refusal(line) == "malformed"


def test_weapons_and_artifacts_are_gained_full_and_only_once():
    fight = Fight("gain Nell derringer; gain Nell agents-a1; lose Nell sling")
    assert fight.state[5].sheet.weapons == ("derringer",)
    assert fight["Nell"]["ammo"] == {"derringer": 2}
    assert fight.refusal("gain Nell agents-a1") == "has-one"


def test_an_addition_is_to_what_each_has_even_after_a_correction():
    fight = Fight("set Ida armour=5; set Ida, Rolf armour+=2 skills.guns-=1; correct 1 set Ida armour=7")
    sheets = [fight.state[who].sheet for who in (0, 3)]
    assert [(sheet.armour, sheet.skills["guns"]) for sheet in sheets] == [(9, 1), (5, -1)]
    assert fight.refusal("set Ida armour+=1000") == "malformed"


def test_armour_is_exchanged_and_a_spare_weapon_is_not_lost_in_silence():
    fight = Fight("kill Rolf; give armour from Rolf to Ida")
    assert (fight.state[0].sheet.armour, fight.state[3].sheet.armour) == (3, 2)
    assert "the spare is thrown away" in fight.play("give gun from Rolf to Ida").log


def test_loot_is_split_and_a_weapon_goes_to_one_who_has_none():
    fight = Fight(FALLEN).play("loot side:gang to Ida, Nell: key to Nell: hex to nobody")
    assert sorted(fight[name]["items"]["credits"] for name in ("Ida", "Nell")) == [55, 56]
    assert fight["Nell"]["items"]["key"] == 1
    assert "gun" in fight.state[5].sheet.weapons
    assert fight.state[7].sheet.weapons == ("hex",)
    assert fight.refusal("loot Nell to Ida") == "not-fallen"


def test_a_weapon_that_all_have_stays_and_gives_up_its_rounds():
    fight = Fight("set Ida ammo.derringer=1; kill Gnat; loot Gnat to Ida")
    assert [fight[name]["ammo"]["derringer"] for name in ("Ida", "Gnat")] == [2, 1]


@pytest.mark.parametrize("seed", range(5))
def test_looting_neither_makes_nor_destroys_anything(seed):
    random = Random(seed)
    fight = Fight(FALLEN)
    for name in ("Rolf", "Seer", "Nell"):
        fight.play(f"gain {name} credits x{random.randint(1, 999)}; gain {name} foil; gain {name} star x3")

    def totals():
        keys = ("credits", "key", "foil", "gun", "hex", "star")
        return [sum(count_held(combatant, key) for combatant in fight.state.roster) for key in keys]

    before = totals()
    fight.play(f"loot all to {', '.join(random.sample(['Ida', 'Nell', 'Troll'], random.randint(1, 3)))}")
    assert totals() == before
    assert not fight["Rolf"]["items"]["credits"]


def test_players_learn_only_of_their_own_things():
    fight = Fight("start; gain Ida, Rolf doubloons x4321; gain Rolf blackmail")
    assert players_log(fight) == ""
    assert players_log(fight.play("gain Ida, Rolf doubloons x5")) == "Ida gains doubloons ×5"
    assert players_log(fight.play("hide Rolf; give doubloons x2 from Rolf to Ida force")) == "Ida gains doubloons ×2"
    pages = every_page(fight.session)
    assert ("Things and money" in pages, "doubloons ×4328" in pages, "blackmail" in pages) == (True, True, False)


def test_days_of_recovery_finish_a_running_replication():
    fight = Fight("start; wound Ida severe; use Ida replication every 2; end; recover Ida 1 day")
    assert (fight.wounds("Ida"), fight["Ida"]["effects"]) == ([], {})


@pytest.mark.parametrize(
    ("time", "rules", "left"),
    [
        ("1 day", "", ["severe", "medium", "light"]),
        ("a week", "", ["severe", "medium"]),
        ("13 days", "", ["severe", "graze"]),
        ("43 days", "", ["graze"]),
        ("2 days", "healing_days = { severe = 2, light = 1 }", ["medium", "medium"]),
    ],
)
def test_wounds_heal_side_by_side(time, rules, left):
    wounds = "; ".join(f"wound Ida {severity}" for severity in ("severe", "graze", "medium", "light"))
    fight = Fight(f"start; {wounds}; down Ida; set Ida ammo.derringer=0; end; recover Ida {time}", rules)
    assert fight.wounds("Ida") == left
    assert not any(fight.wounds("Ida", "bleeding"))
    assert (fight.state[0].condition, fight["Ida"]["ammo"]["derringer"]) == ("ready", 2)
