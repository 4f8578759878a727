"""Sections 18 and 19, on the cast of powers.toml: gate – court – crypt, and a roof with no way up."""

import pytest

from tests.support import Fight, powered

ROUND = "; next" * 5


def event(name, *lines, **keys):
    return f"[[event]]\nname = {name!r}\ndo = {list(lines)!r}\n" + "".join(
        f"{key} = {value!r}\n" for key, value in keys.items()
    )


@pytest.mark.parametrize(
    ("line", "left"),
    [("move to court", 2), ("move to crypt", 1), ("move 3 to court", 3), ("move 3 to crypt", 1), ("move", 2)],
)
def test_a_move_costs_an_action_a_link(line, left):
    assert powered(f"start; {line}")["Vesta"]["actions"] == left


def test_links_go_both_ways_and_no_way_or_too_long_a_way_is_refused():
    fight = powered("start; move to crypt")
    assert [fight.refusal(f"move to {zone}") for zone in ("gate", "roof", "crpyt")] == [
        "few-actions",
        "no-way",
        "unknown-name",
    ]
    assert "crypt" in fight.reason and fight.play("move to court")["Vesta"]["zone"] == "court"


def test_melee_needs_the_same_zone_only_with_a_map_and_one_with_no_zone_is_in_reach_of_all():
    fight = powered("start; next")
    assert fight.refusal("attack Ogre with brand") == "out-of-reach"
    assert fight.play("set Ogre zone=none; attack Ogre with brand")["Bram"]["actions"] == 2
    assert Fight("start; attack Rolf with foil")["Ida"]["actions"] == 2


def test_the_air_is_borne_while_there_and_for_its_rounds():
    fight = powered("start; cover Ogre; throw fog at zone:court; move to court")
    assert (
        [fight[name]["effects"].get("fog", 0) for name in ("Vesta", "Bram", "Ogre")],
        fight.json["zones"]["court"]["effects"],
    ) == ([None, 0, None], {"fog": 2})
    assert (fight.refusal("clear Vesta fog"), fight.play("move to gate")["Vesta"]["effects"]) == ("in-the-air", {})
    assert fight.play(ROUND).json["zones"]["court"]["effects"] == {"fog": 1}
    assert fight.play(ROUND)["Rat 1"]["effects"] == {}


def test_a_cloud_fills_an_empty_zone_for_whoever_comes_and_is_vented():
    fight = powered("start; throw fog at zone:roof; add rat zone=roof")
    assert (
        fight["Vesta"]["items"]["fog"],
        fight["rat 3"]["effects"] if "rat 3" in fight.json["order"] else fight["Rat 3"]["effects"],
    ) == (1, {"fog": None})
    assert (fight.play("vent roof").state[6].effects, fight.refusal("vent roof")) == ((), "nothing-to-vent")


def test_ones_own_effect_outlasts_the_air_and_the_air_outlasts_it():
    fight = powered(
        "start; effect Vesta fog turns 3; effect Bram fog turns 1; fill gate with fog; move to court; next; next"
    )
    assert (fight["Vesta"]["effects"], fight["Bram"]["effects"]) == ({"fog": 2}, {"fog": None})


def test_a_zone_has_its_air_from_the_start_and_the_immune_do_not_breathe_it():
    extra = "[[combatant]]\nname = 'Mole'\nzone = 'crypt'\ncount = 2"
    fight = powered("set Mole 2 immune=fumes", extra)
    assert [fight[name]["effects"] for name in ("Mole 1", "Mole 2", "Late")] == [{"fumes": None}, {}, {}]


def test_air_works_with_no_map_too():
    fight = Fight("start; fill Cellar with blind; move to cellar")
    assert (fight["Ida"]["zone"], fight["Ida"]["modifier"]) == ("Cellar", -10)


def test_one_who_arrives_acts_in_that_round_and_only_arrives_once():
    fight = powered("start" + ROUND * 2)
    assert (fight.active, fight["Late"]["effects"]) == ("Late", {"fumes": None})
    assert powered("start; enter Late; leave Late" + ROUND * 2).active == "Vesta"


def test_events_fire_as_their_round_starts_in_order_and_repeat():
    extra = event("b", "kill Vesta", round=2) + event("a", "cover Ogre", round=1, every=2)
    fight = powered("start", extra)
    assert (fight.json["events"], fight["Ogre"]["cover"]) == (["a"], "covered")
    assert (fight.play(ROUND).json["events"], fight.active) == (["a", "b"], "Bram")
    assert fight.play("; next" * 4).json["events"] == ["a", "b", "a"]
    assert fight.play("undo").json["events"] == ["a", "b"]


def test_skip_cancels_one_firing_and_trigger_brings_a_single_one_forward():
    extra = event("once", "note x", round=2) + event("beat", "note y", round=2, every=1)
    fight = powered("start; skip beat; trigger once; trigger beat" + ROUND, extra)
    assert (fight.json["events"], fight.refusal("skip once")) == (["once", "beat"], "nothing-to-skip")
    assert fight.play(ROUND).json["events"] == ["once", "beat", "beat"]


def test_a_refused_line_is_reported_and_leaves_nothing_and_the_rest_go_on():
    fight = powered("start; kill Ogre; trigger it", event("it", "attack Bram by Ogre", "enter Bram", "cover Bram"))
    assert (fight["Ogre"]["actions"], fight["Bram"]["cover"]) == (3, "covered")
    assert all(words in fight.log for words in ("someone else's turn", "in the fight already"))


def test_a_line_may_name_one_whom_an_event_adds_whoever_has_joined_since():
    fight = powered("start; add Stray; trigger it", event("it", "add Ghost", "cover Ghost"))
    assert (fight["Ghost"]["cover"], fight["Stray"]["cover"]) == ("covered", "none")


def test_the_fallen_set_an_event_off_once_counting_the_down_the_dead_and_prisoners():
    extra = event("rout", "surrender side:pests", fallen="template:rat")
    fight = powered("start; kill Rat 1", extra)
    assert fight.json["events"] == []
    fight.play("down Rat 2")
    assert [fight[name]["status"] for name in ("Rat 1", "Ogre", "Late")] == ["dead", "surrendered", "away"]
    assert (fight.play("up Rat 2; down Rat 2").json["events"], fight.turns(2)) == (["rout"], ["Bram", "Vesta"])


def test_one_who_falls_as_its_turn_ends_sets_an_event_off_before_the_next_turn():
    fight = powered(
        "start; next; next; effect Ogre alight mod -9; next dice 1", event("it", "leave template:rat", fallen="Ogre")
    )
    assert (fight.active, fight.json["round"]) == ("Vesta", 2)


def test_an_event_may_end_the_fight():
    fight = powered("start" + ROUND, event("dawn", "end", round=2))
    assert (fight.json["ended"], fight.active) == (True, None)


def test_an_endless_chain_is_refused_by_name():
    fight = powered("start", event("tick", "trigger tock", "trigger tock") + event("tock", "trigger tick"))
    assert (fight.refusal("trigger tick"), "tick → tock → tick" in fight.reason) == ("endless-chain", True)


def test_an_events_dice_are_asked_of_the_players():
    fight = powered("start; trigger it", event("it", "hurt Rat 1, Bram lethality 0"), ask="players")
    assert (fight.json["waiting"]["who"], fight.json["events"]) == ("Bram", [])
    assert (fight.play("answer 9").wounds("Bram"), fight.json["events"]) == (["light"], ["it"])


def test_waiting_stops_for_the_air_the_events_and_the_arrivals():
    fight = powered(
        "start; fill gate with fumes rounds 2; set Late zone=roof; wait 5 rounds", event("it", "cover Late", round=4)
    )
    assert (fight.rolls("by"), fight["Late"]["cover"], fight.json["round"], fight.active) == (
        ["Vesta", "Vesta", "Bram", "Bram"],
        "covered",
        6,
        "Vesta",
    )


def test_a_long_wait_is_quick_unless_something_happens_every_round():
    fight = powered("start; remove Late; wound Ogre severe; wait 1000 hours")
    assert fight.wounds("Ogre") == []
    assert fight.play("fill gate with fumes").refusal("wait 1 hours") == "too-long"
