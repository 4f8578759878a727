import pytest

from tests.support import Fight, powered

HIT = ["dead"] + ["severe"] * 4 + ["medium"] * 5 + ["light"] * 5 + ["graze"] * 4 + [None]
SHAPED = ["dead"] + ["severe"] * 9 + ["light"] * 5 + [None] * 5
FLASH = ["blind-for-life"] + ["blind"] * 9 + ["dazzled"] * 9 + [None]


def outcome(fight, name):
    one = fight[name]
    return "dead" if one["status"] == "dead" else next(iter([*fight.wounds(name), *one["effects"]]), None)


@pytest.mark.parametrize(
    ("line", "column"),
    [
        ("hurt Nell lethality 0", HIT),
        ("blast lemon at Nell mod +5", HIT),
        ("blast cone at Nell mod +4", SHAPED),
        ("blast star at Nell", FLASH),
    ],
)
def test_every_row_of_every_table(line, column):
    fight, read = Fight(), []
    for face in range(1, 21):
        read.append(outcome(fight.play(f"{line} dice {face} 1"), "Nell"))
        fight.play("undo")
    assert read == column


def test_totals_past_the_table_read_as_its_ends():
    assert outcome(Fight("hurt Nell lethality 30 dice 20"), "Nell") == "dead"
    assert outcome(Fight("hurt Nell lethality -30 dice 1"), "Nell") is None


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("hurt Troll lethality 10 dice 5 1", "severe"),
        ("hurt Troll lethality 10 dice 4 1", "dead"),
        ("hurt Troll lethality 0 dice 5 14", None),
        ("blast cone at Troll dice 5 5", "light"),
        ("blast star at Troll dice 5", "blind"),
        ("attack Troll dice 12 10 9", "light"),
        ("attack Troll dice 12 9 9", "medium"),
    ],
)
def test_toughness_is_one_row_milder(line, result):
    assert outcome(Fight(f"start; {line}"), "Troll") == result


def test_who_rolls_toughness():
    assert Fight("hurt Nell, Rolf, Seer, Troll lethality 0").rolls("kind").count("toughness") == 1
    assert (
        Fight("hurt Nell, Rolf, Seer, Troll lethality 0", 'toughness = "everyone"').rolls("kind").count("toughness")
        == 2
    )


def test_what_bleeds():
    fight = Fight("wound Nell medium; wound Nell light; blast cone at Nell dice 9; wound Gnat severe")
    assert (fight.wounds("Nell", "bleeding"), fight.wounds("Gnat", "bleeding")) == ([True, False, False], [False])
    assert fight.play("treat Nell").wounds("Nell", "bleeding") == [False] * 3


def test_a_severe_fragment_takes_a_limb_and_a_flash_may_deafen():
    assert Fight("blast lemon at Nell dice 8").wounds("Nell", "part") == ["limb"]
    assert Fight("blast star at Nell dice 1 2")["Nell"]["effects"] == {"deaf-for-life": None}


def test_the_standing_modifier():
    script = "effect Nell blind; effect Nell dazzled; effect Nell cursed mod -1; effect Nell keen mod +9 on attack"
    fight = Fight(f"{script}; wound Nell medium; wound Nell severe", "wound_penalty = { medium = -2 }")
    assert fight["Nell"]["modifier"] == -13
    assert Fight(f"{script}; hurt Nell lethality 0 dice 20").rolls() == [9]
    assert Fight(f"{script}; hurt Nell lethality 0 dice 20", "penalties_on_damage = false").rolls() == [20]


def test_down_after_by_house_rule_and_by_sheet():
    fight = Fight("set Rolf down_after.light=1; wound Nell medium; wound Rolf light", "down_after = { medium = 2 }")
    assert (fight["Nell"]["status"], fight["Rolf"]["status"]) == ("ready", "down")
    assert fight.play("wound Nell medium")["Nell"]["status"] == "down"


def test_healing_and_amending_by_hand():
    fight = Fight("wound Nell light; wound Nell severe; wound Nell graze; amend Nell limb at left arm")
    assert fight["Nell"]["wounds"][1] == {"severity": "severe", "spot": "left arm", "part": "limb", "bleeding": True}
    assert fight.play("heal Nell").wounds("Nell") == ["light", "graze"]
    assert fight.refusal("heal Nell 3") == "no-such-wound"
    assert fight.play("heal Nell 1").wounds("Nell") == ["graze"]
    assert fight.play("heal Nell all").wounds("Nell") == []


def test_fear_spares_the_immune_and_a_group_its_blind_and_its_source():
    assert Fight("fear Ida, Gnat, Seer dice 11 6").rolls() == [11, 11]
    assert Fight("effect Rolf blind; fear side:gang of Troll dice 20").rolls("by") == ["Seer"]
    assert Fight("effect Rolf blind; fear Rolf dice 20 1")["Rolf"]["effects"] == {"blind": None, "paralysed": 1}


@pytest.mark.parametrize(
    ("fear", "allowed"),
    [
        ("of Troll dice 1 1", []),
        ("of Troll dice 1 2", ["move", "attack Troll"]),
        ("of the dark dice 1 2", ["move", "act screams"]),
        ("of Troll dice 1 3", ["move"]),
    ],
)
def test_what_each_panic_allows(fear, allowed):
    for line in ("move", "attack Troll", "attack Rolf", "act screams", "ready"):
        fight = Fight(f"start; fear Ida {fear}")
        if line in allowed:
            assert fight.play(line)["Ida"]["actions"] == 2
        else:
            assert [fight.refusal(line)] == list(fight["Ida"]["effects"])


def test_a_new_panic_replaces_the_old_and_flight_leaves_cover():
    fight = Fight("cover Nell; fear Nell dice 1 1; fear Nell dice 1 3")
    assert (fight["Nell"]["effects"], fight["Nell"]["cover"]) == ({"fleeing": 1}, "none")


@pytest.mark.parametrize("fate", ["down", "kill", "surrender", "leave"])
def test_once_its_source_has_fallen_or_gone_hysteria_may_attack_anyone(fate):
    fight = powered("start; fear Vesta of Ogre dice 1 2")
    assert fight.refusal("attack Rat 1") == "hysteria"
    assert fight.play(f"{fate} Ogre; attack Rat 1").refusal("ready") == "hysteria"
