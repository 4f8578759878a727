import pytest

from tests.support import Fight


@pytest.mark.parametrize(
    ("rules", "line", "totals", "wounds"),
    [
        ("", "attack Rolf undefended dice 7 12", [11, 11], ["light"]),
        ("", "attack Rolf undefended dice 6", [10], []),
        ("", "attack Rolf dodge dice 2 4 8", [6, 5, 7], ["medium"]),
        ("", "attack Rolf dodge dice 10 13", [14, 14], []),
        ('ties = "attacker"', "attack Rolf dodge dice 10 13 18", [14, 14, 17], ["graze"]),
        ("attack_needs_target = true", "attack Rolf dodge dice 2 4", [6, 5], []),
        ("", "attack Rolf with foil dice 10 11", [13, 13], []),
        ("", "attack Rolf with foil block unarmed dice 10 10", [13, 13], []),
        ("", "attack Rolf mod +2 defence-mod -1 damage-mod -3 dice 5 10 8", [11, 10, 4], ["severe"]),
        ("", "attack Rolf dice =19 =8 =12", [19, 8, 12], ["light"]),
        ("", "attack Rolf x3 dice 9 2 12 2 19 15 3 7", [13, 3, 11, 6, 20, 19, 4, 6], ["light", "medium"]),
        ('multiple_rolls = "once"', "attack Rolf x2 dice 9 2 12 17", [13, 3, 11, 16], ["light", "graze"]),
        ("", "attack Rolf x3 dice 9 2 2", [13, 3, 1], []),
        ("", "attack Rolf with pick undefended dice 10 8 8", [11, 11, 2], ["medium"]),
        ("precise_ignores_armour = true", "attack Rolf aim ear undefended dice 9 9 1 12", [13, 13, 4, 8], ["medium"]),
        (
            "wound_penalty = { light = -3 }",
            "attack Rolf x2 dice 9 2 12 9 12 12",
            [13, 3, 11, 13, 10, 8],
            ["light", "medium"],
        ),
    ],
)
def test_worked_attacks(rules, line, totals, wounds):
    fight = Fight(f"start; {line}", rules)
    assert (fight.rolls(), fight.wounds("Rolf"), fight["Ida"]["actions"]) == (totals, wounds, 2)


@pytest.mark.parametrize(
    ("rules", "dice", "spots"),
    [
        ("", "10 10 5 5 12", ["ear"]),
        ("", "10 10 5 13 12", [None]),
        ("", "2 20 10 1", []),
        ('ties = "attacker"', "10 10 13 5 12", [None]),
    ],
)
def test_double_precision_needs_both_pairs_outright(rules, dice, spots):
    assert Fight(f"start; attack Rolf aim ear dice {dice}", rules).wounds("Rolf", "spot") == spots


@pytest.mark.parametrize(
    ("script", "line", "code"),
    [
        ("", "attack Rolf block", "bullets"),
        ("", "attack Rolf x4", "burst"),
        ("", "attack Rolf, Nell", "one-target"),
        ("", "attack Rolf x2 aim ear", "aim-is-single"),
        ("", "attack Rolf with torch aim ear", "area-is-simple"),
        ("", "attack Rolf with torch block", "area-defence"),
        ("", "attack Rolf with sling", "not-carried"),
        ("", "attack Ida", "self-attack"),
        ("", "attack Ida by Rolf", "not-your-turn"),
        ("", "attack Cat", "away"),
        ("", "attack Rolf counter", "counter-melee-only"),
        ("", "attack Troll with foil counter", "cannot-counter"),
        ("kill Rolf", "attack Rolf", "dead"),
        ("down Rolf", "attack Rolf dodge", "down"),
        ("effect Rolf paralysed", "attack Rolf dodge", "paralysed"),
        ("effect Ida off-balance turns 1", "attack Rolf x2", "off-balance"),
        ("move; move; move", "attack Rolf", "no-actions"),
        ("attack Troll with derringer x2 dice 1 1", "attack Troll with derringer", "no-ammo"),
        ("throw lemon at Troll dice 20 20", "throw lemon at Troll", "no-grenade"),
    ],
)
def test_a_refusal_names_its_rule_and_can_be_forced(script, line, code):
    fight = Fight(f"start;{script}")
    assert fight.refusal(line) == code
    assert "Forced by the GM" in fight.play(f"{line} force").log
    assert all(min(one["actions"], *one["items"].values(), 0) == 0 for one in fight.json["combatants"].values())


@pytest.mark.parametrize(
    ("script", "target", "rules", "defends"),
    [
        ("", "Rolf", "", True),
        ("", "Troll", "", False),
        ("set Rolf actions_left=1", "Rolf", "", False),
        ("set Rolf actions_left=0", "Rolf", "defence_costs_action = false", True),
        ("set Rolf defence=never", "Rolf", "", False),
        ("hold Rolf move", "Rolf", "", False),
        ("effect Rolf dazzled", "Rolf", "", False),
    ],
)
def test_automatic_defence(script, target, rules, defends):
    assert ("defence" in Fight(f"start;{script};attack {target}", rules).rolls("kind")) == defends


def test_only_a_failed_natural_one_is_critical():
    assert Fight("start; attack Rolf dice 1 9").rolls("critical") == [True, False]
    assert Fight("start; attack Rolf dice 1 1 1").rolls("critical") == [False, True, False]


def test_an_area_attack_rolls_once_and_each_target_answers():
    fight = Fight("start; cover Troll; attack zone:bar with torch undefended for Nell dice 10 15 14")
    assert list(zip(fight.rolls("by"), fight.rolls("success"), strict=True)) == [
        ("Ida", True),
        ("Rolf", True),
        ("Nell", None),
    ]
    assert (fight.wounds("Nell"), fight["Nell"]["actions"], fight["Rolf"]["actions"]) == (["light"], 3, 2)


def test_cover_holds_until_one_shoots_and_returns_with_the_next_turn():
    fight = Fight("start; cover Rolf; attack Rolf")
    assert (fight.rolls(), fight["Ida"]["actions"]) == ([], 2)
    assert fight.play("attack Rolf flank dice 2 20").rolls() == [6, 21]
    assert fight.play("attack Rolf with foil dice 2 20").rolls() == [5, 22]
    assert fight.until("Rolf").play("attack Nell dice 2 20")["Rolf"]["cover"] == "exposed"
    assert fight.play("blast lemon at Rolf").rolls() == []
    assert fight.until("Rolf")["Rolf"]["cover"] == "covered"
    assert fight.play("move 4")["Rolf"]["cover"] == "covered"
    assert fight.play("move 5")["Rolf"]["cover"] == "none"


def test_reloading_fills_the_weapon_that_was_fired():
    fight = Fight("start; attack Troll with derringer x2 dice 1 1")
    assert fight["Ida"]["ammo"] == {"derringer": 0}
    assert (fight.play("reload")["Ida"]["ammo"], fight["Ida"]["actions"]) == ({"derringer": 2}, 1)


def test_a_counter_that_lands_strikes_once_and_unbalances_the_attacker():
    fight = Fight("start; attack Rolf with foil x2 counter dice 10 10 9")
    assert (fight.rolls("kind"), fight.wounds("Ida")) == (["attack", "counter", "damage"], ["light"])
    assert fight.play("next")["Ida"]["actions"] == 1
    assert fight.until("Rolf").refusal("attack Ida dodge") == "off-balance"
    assert (fight.until("Ida").play("next")["Ida"]["effects"], fight["Ida"]["actions"]) == ({}, 3)


def test_a_counter_that_fails_takes_every_strike():
    fight = Fight("start; attack Rolf with foil x2 counter dice 11 10 12 16")
    assert (fight.wounds("Rolf"), fight["Rolf"]["actions"], fight["Rolf"]["effects"]) == (
        ["light", "graze"],
        1,
        {"off-balance": 1},
    )


def test_an_unbalanced_companion_loses_its_auxiliary_action():
    assert Fight("start; effect Gnat off-balance turns 1")["Gnat"]["auxiliary"] == 0


def test_reflecting_magic_turns_a_bullet_unless_antimagic_is_up():
    assert Fight("start; attack Seer counter dice 5 10 12").wounds("Ida") == ["light"]
    assert Fight("start; field antimagic on").refusal("attack Seer counter") == "antimagic"


def test_each_field_hinders_only_its_own_kind():
    fight = Fight("start; field em 4").until("Seer")
    assert fight.play("attack Troll with hex undefended dice 2").rolls() == [5]
    assert fight.play("field antimagic on; cover Troll; attack Troll with mind undefended dice 2").rolls() == [1]
    assert fight.refusal("attack Troll with hex") == "antimagic"
    assert fight.play("hurt Seer lethality 0 dice 12").rolls() == [12]


def test_a_field_ends_with_its_last_round():
    fight = Fight("start; field em 2 rounds 2").until("Ida")
    assert fight.json["fields"] == {"em": {"strength": 2, "rounds": 1}}
    assert fight.until("Ida").json["fields"] == {}
