"""Checks, holds, contests, companions, artifacts and time."""

import pytest

from tests.support import Fight


def test_checks_plain_and_opposed():
    assert Fight("check Ida, Nell dexterity guns dice 7 10").rolls("success") == [True, False]
    assert Fight("check Ida dex juggling vs 15 mod +1 dice 12").rolls("success") == [True]
    assert Fight("check Ida strength vs Rolf strength dice 11 10").rolls("success") == [False, True]
    assert Fight("check Ida strength vs Rolf strength dice 11 10", 'ties = "attacker"').rolls("success") == [
        True,
        False,
    ]


def test_free_dice():
    assert Fight("roll 2d6+1 dice 3 4").log == "Roll 2d6+1: 3 4 → 8"
    assert Fight("бросок к20 - к4 dice 9 2").log == "Roll d20-d4: 9 −2 → 7"


def test_each_turn_held_is_harder_and_each_reflex_rolls_apart():
    fight = Fight("start; hold Ida all; next dice 11 10 11")
    assert (fight.rolls(), fight["Ida"]["holds"]) == ([11, 10, 11], {"blink": 1, "move": 1})
    assert "BREATHES IN" in fight.log
    assert fight.until("Ida").play("move; next dice 11")["Ida"]["holds"] == {}
    assert fight.rolls() == [10]


@pytest.mark.parametrize("line", ["down Rolf", "kill Rolf", "release Rolf", "attack Rolf dodge dice 2 20"])
def test_what_ends_holding_still(line):
    assert Fight(f"start; hold Rolf move; {line}", "defence_costs_action = false")["Rolf"]["holds"] == {}


@pytest.mark.parametrize(
    ("line", "winners", "actions"),
    [
        ("Rolf vs Troll dice 12 2", ["Rolf"], 3),
        ("Rolf vs Troll dice 11 2", [], 3),
        ("Ida, Nell vs Troll vs Rolf dice 1 10 2 11", ["Ida", "Nell"], 2),
    ],
)
def test_contests(line, winners, actions):
    fight = Fight(f"start; contest {line}")
    assert ([roll["by"] for roll in fight.json["rolls"] if roll["success"]], fight["Ida"]["actions"]) == (
        winners,
        actions,
    )


def test_a_companion_spends_its_auxiliary_first_and_never_on_an_attack():
    fight = Fight("start; next; move")
    assert (fight["Gnat"]["actions"], fight["Gnat"]["auxiliary"], fight["Ida"]["actions"]) == (1, 0, 3)
    assert Fight("start; next; attack Troll dice 2").refusal("attack Troll") == "auxiliary-only"
    assert (
        Fight("start; next; ready; ready; next; attack Troll by Gnat dice 2").refusal("attack Troll by Gnat")
        == "not-your-turn"
    )


def test_summoning_is_free_only_for_an_artifact_and_gives_no_second_turn():
    fight = Fight("start; summon Cat")
    assert (fight["Ida"]["actions"], fight.refusal("summon Mule")) == (3, "not-owner")
    assert fight.turns(3) == ["Gnat", "Cat", "Rolf"]
    assert fight.play("summon Mule")["Rolf"]["actions"] == 2
    assert fight.play("next; next; recall Mule by Rolf force; summon Mule by Rolf force").turns(1) == ["Troll"]


def test_a_readied_action_is_taken_out_of_turn_or_lapses():
    fight = Fight("start; ready; ready; next; attack Troll by Ida dice 2")
    assert (fight["Ida"]["actions"], fight["Ida"]["readied"]) == (3, 1)
    assert fight.until("Ida").play("next").refusal("move by Ida") == "not-your-turn"


def test_replication_from_start_to_weakness():
    fight = Fight("start; wound Ida light limb; wound Ida medium organ; effect Ida infected force; use Ida replication")
    assert (fight.wounds("Ida", "bleeding"), fight["Ida"]["effects"]) == ([False, False], {"replication": None})
    stages = [fight.play("next").wounds("Ida"), *(fight.until("Ida").play("next").wounds("Ida") for _turn in range(4))]
    assert stages == [["light", "light"], ["graze", "light"], ["graze", "graze"], ["graze"], []]
    assert (fight["Ida"]["marks"], fight["Ida"]["effects"]) == (("stump", "deformed-organ"), {"depleted": 45})
    assert fight.play("treat Ida")["Ida"]["marks"] == ("stump",)
    assert fight.play("wait 2 minutes")["Ida"]["effects"] == {"depleted": 15}
    assert fight.play("wait 1 minute")["Ida"]["effects"] == {}


def test_replication_started_after_acting_or_slowed_heals_later():
    fight = Fight("start; wound Ida severe; move; use Ida replication every 2; next")
    assert [fight.until("Ida").play("next").wounds("Ida") for _turn in range(2)] == [["severe"], ["medium"]]
    assert fight.play("wound Ida medium").wounds("Ida", "bleeding") == [False, False]


def test_what_a_protocol_needs():
    assert Fight("set Ida artifacts=agents-a1").refusal("use Ida replication") == "no-commander"
    assert Fight("set Ida charges.agents-a1=0").refusal("use Ida replication") == "no-charges"
    assert Fight("effect Ida, Nell poisoned")["Ida"]["effects"] == {}
    assert Fight("use Ida replication; clear Ida replication")["Ida"]["effects"] == {"depleted": 45}


def test_a_scenario_defines_its_own_artifact():
    extra = """
    [artifact.amulet]
    charges = 3
    ward = 2
    immune = "dazzled"
    protocol.rage = { cost = 2, turns = 1, mod = 4, on = "attack", aftermath = { name = "spent", turns = 2, mod = -1 } }
    """
    fight = Fight("start; set Ida artifacts=amulet; use Ida rage; attack Troll dice 2", extra=extra)
    assert (fight.rolls(), fight["Ida"]["items"]["amulet"]) == ([10], 1)
    assert fight.play("next; effect Ida dazzled")["Ida"]["effects"] == {"spent": 2}
    assert fight.play("hurt Ida lethality 0 dice 10").rolls() == [14]


def test_waiting_runs_protocols_and_keeps_the_turn():
    fight = Fight("start; next; next; move; wound Ida severe; use Ida replication; wait 1 minute")
    assert (fight.wounds("Ida"), fight["Ida"]["effects"]) == ([], {"depleted": 34})
    assert (fight.json["round"], fight.active, fight["Rolf"]["actions"], fight.turns(1)) == (16, "Rolf", 3, ["Nell"])


@pytest.mark.parametrize(
    ("keys", "is_run"), [("", False), ("player=yes", True), ("owner=Ana", True), ("side=red", False)]
)
def test_having_no_side_does_not_make_a_strangers_commander_ones_own(keys, is_run):
    bearer = "add Ana artifacts=agents-a1" + " player=yes" * ("player" in keys)
    fight = Fight(f"remove all; {bearer}; add Bo artifacts=commander {keys}")
    if is_run:
        assert fight.play("use Ana replication")["Ana"]["items"] == {"agents-a1": 1}
    else:
        assert fight.refusal("use Ana replication") == "no-commander"
