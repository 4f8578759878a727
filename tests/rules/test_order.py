"""The turn loop, with the faults that users of other trackers keep reporting."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from tests.generators import random_line, random_rules
from tests.support import Fight, scenario_of
from tracker.errors import CommandError
from tracker.fight.facts.flow import TurnEnded

ROLLED = "combatant = [{ name = 'P' }, { name = 'Q', dexterity = 2 }, { name = 'R' }]"


def test_initiative_ties_go_to_dexterity_then_to_the_first_listed():
    assert Fight("start dice 9 7 9", scenario=scenario_of(ROLLED)).json["order"] == ["Q", "P", "R"]


def test_initiative_each_round():
    scenario = scenario_of(f"{ROLLED}\nrules.initiative = 'each-round'")
    assert Fight("start dice 9 7 9; next; next; next dice 1 1 20", scenario=scenario).json["order"] == ["R", "Q", "P"]


def test_a_dead_first_in_the_order_neither_stops_the_round_nor_costs_the_second_a_turn():
    fight = Fight().until("Seer").play("kill Ida")
    assert (fight.turns(2), fight.json["round"]) == (["Gnat", "Rolf"], 2)


def test_one_who_dies_in_its_own_turn_keeps_it_and_nothing_of_its_ticks():
    fight = Fight().until("Rolf").play("effect Rolf blind turns 1; kill Rolf")
    assert (fight.active, fight.turns(1), fight["Rolf"]["effects"]) == ("Rolf", ["Nell"], {"blind": 1})


@pytest.mark.parametrize("verb", ["remove", "leave"])
def test_one_who_goes_in_its_own_turn_passes_it_on(verb):
    fight = Fight().until("Rolf").play(f"{verb} Rolf")
    assert (fight.active, fight.json["order"]) == ("Nell", ["Ida", "Gnat", "Nell", "Troll", "Seer"])


def test_a_removed_owner_leaves_its_companions_in_their_places():
    fight = Fight("start; summon Cat; remove Ida")
    assert (fight.active, fight.turns(2)) == ("Gnat", ["Cat", "Rolf"])


def test_removing_everyone_and_adding_someone_goes_on():
    fight = Fight("start; remove all")
    assert (fight.active, fight.json["order"]) == (None, [])
    assert fight.play("add thug; next").active == "thug"


@pytest.mark.parametrize(
    ("edit", "rest"),
    [
        ("init Rolf 1", ["Nell", "Troll", "Seer"]),
        ("init Ida 1", ["Nell", "Troll", "Seer"]),
        ("init Seer 30", ["Seer", "Nell", "Troll"]),
        ("add New initiative=15", ["Nell", "Troll", "Seer"]),
        ("add New dice 5", ["Nell", "New", "Troll", "Seer"]),
        ("leave Nell; enter Nell", ["Nell", "Troll", "Seer"]),
    ],
)
def test_no_edit_repeats_or_skips_a_turn_or_ticks_an_effect(edit, rest):
    fight = Fight().until("Rolf").play(f"effect all dazzled turns 1; {edit}")
    assert (fight.active, fight["Rolf"]["effects"], fight["Ida"]["effects"]) == ("Rolf", {"dazzled": 1}, {"dazzled": 1})
    assert (fight.turns(len(rest)), fight.json["round"], fight.play("next").json["round"]) == (rest, 1, 2)


def test_delaying_keeps_the_new_place_and_takes_the_companions_along():
    fight = Fight("start; effect Ida dazzled turns 1; delay after Nell")
    assert (fight.active, fight.turns(2), fight["Ida"]["effects"]) == ("Rolf", ["Nell", "Ida"], {"dazzled": 1})
    assert fight.json["order"] == ["Rolf", "Nell", "Ida", "Gnat", "Troll", "Seer"]
    assert fight.refusal("delay after Rolf") == "no-turn-to-come"
    assert fight.play("move").refusal("delay after Troll") == "already-acted"
    assert Fight("start; delay after Gnat").turns(2) == ["Ida", "Rolf"]


def test_an_effect_ends_with_its_bearers_turn_and_not_at_the_top_of_the_round():
    fight = Fight().until("Seer").play("effect Ida, Nell dazzled turns 1; next")
    assert (fight["Ida"]["effects"], fight["Nell"]["effects"]) == ({"dazzled": 1}, {"dazzled": 1})
    assert (fight.play("next")["Ida"]["effects"], fight["Nell"]["effects"]) == ({}, {"dazzled": 1})


def test_a_lone_combatants_effect_is_not_a_turn_late():
    fight = Fight("start; effect Solo blind turns 2; next", scenario=scenario_of("[[combatant]]\nname = 'Solo'"))
    assert (fight["Solo"]["effects"], fight.play("next")["Solo"]["effects"]) == ({"blind": 1}, {})


def test_the_turn_in_which_an_effect_comes_counts_only_before_acting():
    assert Fight("start; move 2; effect Ida blind turns 1; next")["Ida"]["effects"] == {}
    assert Fight("start; move 5; effect Ida blind turns 1; next")["Ida"]["effects"] == {"blind": 1}
    assert Fight("start; effect Ida blind turns 1; move; effect Ida blind turns 1; next")["Ida"]["effects"] == {
        "blind": 1
    }
    assert Fight("effect Ida blind turns 3; effect Ida blind turns 1")["Ida"]["effects"] == {"blind": 3}


def test_going_back_restores_an_expired_effect_and_going_forward_ticks_once():
    fight = Fight("start; effect Ida dazzled turns 1; effect Ida blind turns 3; next; undo")
    assert fight["Ida"]["effects"] == {"dazzled": 1, "blind": 3}
    assert fight.play("redo; undo; next")["Ida"]["effects"] == {"blind": 2}


def test_with_nobody_standing_each_next_is_one_round():
    fight = Fight("start; down all; effect Seer blind turns 3; next")
    assert (fight.active, fight.json["round"], fight["Seer"]["effects"]) == (None, 2, {"blind": 2})
    assert (fight.play("next").json["round"], fight["Seer"]["effects"]) == (3, {"blind": 1})
    assert fight.play("up Nell").turns(1) == ["Nell"]


def test_defences_are_paid_from_the_turn_to_come_and_the_surprised_start_empty():
    fight = Fight("set Nell surprised=yes; start; attack Rolf dice 2 20; attack Rolf dice 2 20").until("Rolf")
    assert (fight["Rolf"]["actions"], fight.play("next")["Nell"]["actions"], fight.play("next")["Nell"]["actions"]) == (
        1,
        0,
        3,
    )


def test_copies_are_numbered_on_and_no_number_comes_twice():
    fight = Fight("add Thug x2; remove Thug 2; add thug; add Thug 1; add Rolf; set Nell name=Nelly")
    assert list(fight.json["combatants"])[-5:] == ["Seer", "Thug 1", "Thug 3", "Thug 4", "Rolf 2"]
    assert fight.refusal("set Nelly name=IDA") == "name-taken"
    assert fight.refusal("set Ida owner=Gnat") == "owner-loop"


@pytest.mark.parametrize("seed", range(40))
def test_whatever_the_gm_does_the_order_stays_whole_and_nobody_has_two_turns_in_a_round(seed):
    random = Random(seed)
    fight, ended = Fight("", random_rules(random), seed=seed), Counter()
    for _line in range(200):
        with suppress(CommandError):
            line = random_line(random, fight.state)
            facts = fight.session.execute(line).facts
            ended.update((fact.who, fact.round) for fact in facts if isinstance(fact, TurnEnded) and "wait" not in line)
        state = fight.state
        assert sorted(one.id for one in state.lineup()) == [one.id for one in state.roster if not one.away]
        assert state.active is None or not state[state.active].away
    assert max(ended.values()) == 1


def test_turns_do_not_pass_for_the_absent_but_waiting_does():
    fight = Fight("start; effect Nell tired turns 5; leave Nell; next; next; next; next; next; next")
    assert (fight["Nell"]["effects"], fight.play("wait 2 rounds")["Nell"]["effects"]) == ({"tired": 5}, {"tired": 3})
    assert fight.play("wait 1 hour; enter Nell")["Nell"]["effects"] == {}


def test_one_who_delays_goes_behind_those_who_delayed_there_earlier():
    fight = Fight("remove Gnat, Seer; start; delay after Troll; delay after Troll")
    assert fight.json["order"][-3:] == ["Troll", "Ida", "Rolf"]
    assert fight.play("delay after Troll").json["order"][-4:] == ["Troll", "Ida", "Rolf", "Nell"]
