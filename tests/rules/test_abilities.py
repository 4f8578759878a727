"""Sections 16 and 17, on the cast of powers.toml."""

import pytest

from tests.support import Fight, powered

OGRE = "start; next; next"


def effects(fight, name):
    return fight[name]["effects"]


def test_an_ability_costs_its_actions_and_a_use_and_its_effect_counts():
    fight = powered("start; cast aegis at Bram; hurt Bram lethality 0 dice 5")
    assert (fight["Vesta"]["actions"], fight["Vesta"]["abilities"]["aegis"]["uses"], fight.rolls()) == (2, 1, [10])
    assert fight.play("cast aegis").refusal("cast aegis") == "no-uses"
    assert fight.play("cast aegis force")["Vesta"]["abilities"]["aegis"]["uses"] == 0


def test_one_of_two_actions_needs_both():
    fight = powered("start; cast storm at Rat 1 dice 20")
    assert (fight["Vesta"]["actions"], fight.refusal("cast storm at Rat 1")) == (1, "few-actions")


@pytest.mark.parametrize(
    ("ties", "resist", "dazed"), [("defender", 12, True), ("defender", 13, False), ("attacker", 13, True)]
)
def test_each_target_rolls_against_the_check_and_pays_nothing(ties, resist, dazed):
    fight = powered(f"start; cast daze at Ogre dice 10 {resist}", f"[rules]\nties = '{ties}'")
    assert (fight.rolls("kind"), fight.rolls(), fight["Ogre"]["actions"]) == (["check", "resist"], [14, resist + 1], 3)
    assert ("dazed" in effects(fight, "Ogre"), fight.rolls("success")) == (dazed, [dazed, not dazed])


def test_with_no_check_each_target_needs_the_abilitys_number_and_takes_the_gms_modifier():
    fight = powered("start; cast storm at Rat 1, Rat 2 mod -1 dice 15 14 10")
    assert (fight.rolls(), fight.wounds("Rat 1"), fight.wounds("Rat 2")) == ([14, 13, 8], [], ["medium"])


def test_a_failed_check_costs_everything_and_a_made_one_clears_and_heals_in_order():
    script = "start; wound Bram severe; wound Bram medium; effect Bram numb; cast knit at Bram dice "
    assert (powered(script + "7").wounds("Bram"), powered(script + "7")["Vesta"]["actions"]) == (
        ["severe", "medium"],
        2,
    )
    assert (powered(script + "8").wounds("Bram"), effects(powered(script + "8"), "Bram")) == (["light", "medium"], {})


def test_an_item_is_spent_and_an_artifact_grants_an_ability():
    fight = powered("start; wound Bram medium; cast salve at Bram; cast focus")
    assert (fight.wounds("Bram", "bleeding"), fight.refusal("cast salve"), fight["Vesta"]["modifier"]) == (
        [False],
        "no-item",
        2,
    )


def test_a_cooldown_sits_out_this_turn_and_so_many_more():
    fight = powered("start; cast daze at Ogre dice 1 20")
    seen = [(fight.refusal("cast daze at Ogre"), fight["Vesta"]["abilities"]["daze"]["cooldown"])]
    seen.append((fight.until("Vesta").refusal("cast daze at Ogre"), fight["Vesta"]["abilities"]["daze"]["cooldown"]))
    assert seen == [("cooldown", 1)] * 2
    assert fight.until("Vesta").play("cast daze at Ogre dice 20 1")["Ogre"]["effects"]["dazed"] == 1


def test_a_free_ability_is_free_once_a_turn_and_only_in_ones_own():
    fight = powered(f"{OGRE}; cast bellow at side:watch dice 20 3 2")
    assert (fight["Ogre"]["actions"], effects(fight, "Bram"), fight.refusal("cast bellow")) == (
        3,
        {"hysteria": 1},
        "cooldown",
    )
    assert fight.play("ready; next").refusal("cast bellow at Bram by Ogre") == "not-your-turn"
    assert fight.until("Bram").refusal("attack Rat 1") == "hysteria"


@pytest.mark.parametrize(
    ("script", "line", "code"),
    [
        ("", "cast seize", "no-ability"),
        ("", "cast focus at Bram", "self-only"),
        ("", "cast aegis at Bram, Vesta", "single-target"),
        ("", "cast knit at Ogre", "out-of-reach"),
        ("kill Bram", "cast knit at Bram", "dead"),
        ("field antimagic on", "cast aegis", "suppressed"),
        ("effect Vesta hushed", "cast focus", "condition"),
        ("effect Vesta dazed", "move 1", "condition"),
        ("effect Vesta held", "move 1", "condition"),
        ("effect Vesta fleeing", "cast focus", "fleeing"),
        ("effect Bram dazed", "attack Bram dodge", "condition"),
        ("set Vesta kind=familiar actions_left=0", "cast daze at Ogre", "auxiliary-only"),
    ],
)
def test_what_is_refused_and_may_be_forced(script, line, code):
    fight = powered(f"start;{script}")
    assert fight.refusal(line) == code
    assert "Forced by the GM" in fight.play(f"{line} force").log


def test_cover_stops_an_attack_but_not_a_mental_one_and_casting_one_exposes():
    assert powered("start; cover Ogre; cast storm at Ogre").rolls() == []
    fight = powered("start; cover Ogre, Vesta; cast aegis")
    assert fight["Vesta"]["cover"] == "covered"
    assert (len(fight.play("cast daze at Ogre").rolls()), fight["Vesta"]["cover"]) == (2, "exposed")


def test_an_em_field_hinders_a_psionic_check_and_the_immune_do_not_roll():
    fight = powered("start; field em 3; set Ogre immune=mental; cast daze at Ogre dice 10")
    assert (fight.rolls(), "dazed" in effects(fight, "Ogre")) == ([11], False)


def test_a_weapons_outcome_follows_each_wound_and_tells_on_the_next_strike():
    fight = powered("start; attack Rat 1 x2 dice 15 19 10 15 19 20")
    assert fight.rolls("kind") == ["attack", "damage", "resist"] * 2
    assert (fight.rolls(), effects(fight, "Rat 1")) == ([15, 19, 10, 15, 16, 17], {"numb": 2})
    assert [powered(f"start; attack Rat 1 dice 15 {die}").rolls("kind") for die in (1, 20)] == [
        ["attack", "damage"]
    ] * 2


def test_a_counter_carries_its_weapons_outcome():
    fight = powered(f"{OGRE}; move to gate; attack Bram counter scythe dice 2 19 12 1 3")
    assert set(effects(fight, "Ogre")) == {"knitting", "fleeing", "off-balance"}


def test_regeneration_lasts_through_health_and_stops_while_it_burns():
    fight = powered("start").until("Rat 1").play("wound Ogre medium").until("Rat 1")
    assert fight.wounds("Ogre") == ["light"]
    fight.until("Ogre").play("effect Ogre alight; next dice 20")
    assert (fight.wounds("Ogre"), effects(fight, "Ogre")) == (["light"], {"knitting": None, "alight": 1})


def test_a_hold_is_shaken_off_at_its_own_number():
    assert [effects(powered(f"start; effect Vesta held; next dice {die}"), "Vesta") for die in (12, 13)] == [
        {"held": None},
        {},
    ]


def test_one_whom_a_condition_kills_rolls_nothing_more_and_the_turn_passes():
    fight = powered("start; effect Vesta alight; effect Vesta held; next dice 1")
    assert (fight["Vesta"]["status"], fight.rolls("kind"), fight.active) == ("dead", ["damage"], "Bram")


def test_a_turn_ends_with_holds_then_conditions_in_the_order_gained_and_the_zones_last():
    rules = "[rules]\nhold_failure = { breath = { effect = 'dazed' } }"
    fight = powered("start; fill gate with fumes; effect Vesta held; effect Vesta alight; hold Vesta breath", rules)
    fight.play("next dice 1 1 20 1")
    assert fight.rolls("kind") == ["hold", "resist", "damage", "resist"]
    assert effects(fight, "Vesta") == {"fumes": None, "held": None, "alight": 1, "dazed": 1, "numb": 1}


def test_a_command_overrides_a_conditions_defaults():
    fight = powered("start; effect Bram alight turns 5; effect Vesta fog mod -1; attack Rat 1 dice 5")
    assert (effects(fight, "Bram"), fight.rolls()) == ({"alight": 5}, [4])


def test_an_effect_gained_again_runs_beside_the_first_and_only_the_strongest_counts():
    fight = Fight("start; effect Ida weak mod -5 turns 1; effect Ida weak mod -2 turns 3")
    assert (fight["Ida"]["modifier"], effects(fight, "Ida")) == (-5, {"weak": 3})
    assert (fight.play("next")["Ida"]["modifier"], effects(fight, "Ida")) == (-2, {"weak": 2})
    assert effects(fight.play("effect Ida weak mod -9 turns 1; clear Ida weak"), "Ida") == {}


def test_a_library_condition_is_a_label_until_it_is_picked():
    fight = Fight("start; add mage; effect Ida stunned; move")
    assert fight.play("effect Ida stunned with-rules").refusal("move") == "condition"


def test_natural_extremes_and_precise_lethality():
    rules = "natural_extremes = true\nprecise_lethality = 5"
    assert Fight("hurt Ida lethality -30 dice 1", rules)["Ida"]["status"] == "dead"
    assert Fight("hurt Ida lethality 30 dice 20", rules).wounds("Ida") == []
    totals = [Fight(f"start; attack Nell undefended aim eye dice 15 {die} 15", rules).rolls()[-1] for die in (15, 2)]
    assert totals == [6, 11]


def test_a_definition_changes_only_the_keys_that_it_gives_even_after_a_correction():
    fight = powered("start; define weapon gun lethality=9; define weapon gun burst=1; rule ties=attacker")
    fight.play("rule natural_extremes=true; drop 4; drop 2")
    gun, rules = fight.state.scenario.weapon["gun"], fight.state.rules
    assert (gun.lethality, gun.burst, gun.ammo, rules.ties, rules.natural_extremes) == (2, 1, 6, "defender", True)


def test_what_relies_on_a_definition_cannot_outlive_it_and_no_condition_may_give_itself():
    fight = powered("start; define weapon pike lethality=3; set Vesta weapons=pike")
    assert fight.refusal("drop 2") == "unknown-name"
    fight.play("define condition fog each_turn.effect=alight")
    assert (fight.refusal("define condition alight each_turn.effect=fog"), "alight → fog → alight" in fight.reason) == (
        "malformed",
        True,
    )
