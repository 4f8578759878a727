"""Worked examples of offers: their costs, objections, order of targets and likeliest picks."""

import pytest

from tests.support import Fight, powered
from tracker.fight import commands as c
from tracker.rules.offers.likeliest import likeliest_picks, likeliest_targets
from tracker.rules.offers.listing import in_turn_of, offer_of, offers_of, open_deeds
from tracker.rules.offers.offer import Picks
from tracker.rules.offers.picking import NotOffered, command_for


def named(state, name):
    return next(combatant for combatant in state.roster if combatant.name == name)


def names(state, ids):
    return [state[who].name for who in ids]


def offer(fight, name, deed, means=""):
    return offer_of(fight.state, named(fight.state, name), deed, means)


@pytest.mark.parametrize(("form", "left"), [(1, set()), (2, {"attack", "throw", "move"}), (3, {"move"})])
def test_panic_leaves_open_only_what_its_form_allows(form, left):
    state = Fight(f"start; fear Ida of Rolf dice 1 {form}").state
    assert open_deeds(state, named(state, "Ida")) - {"use", "delay", "hold", "next"} == left


@pytest.mark.parametrize(
    ("script", "deed", "code"),
    [
        ("set Ida grenades.lemon=0 grenades.cone=0 grenades.star=0", "throw", "no-grenade"),
        ("set Ida weapons=gun; kill Gnat, Rolf, Nell, Troll, Seer", "attack", "self-attack"),
        ("move", "delay", "already-acted"),
        ("set Ida actions_left=0", "attack", "no-actions"),
        ("next", "cover", "not-your-turn"),
    ],
)
def test_a_closed_offer_comes_with_its_objection(script, deed, code):
    state = Fight(f"start; {script}").state
    assert {each.objection.code for each in offers_of(state, named(state, "Ida"), [deed])} == {code}


def test_enemies_come_first_and_the_fallen_after_those_who_stand():
    fight = powered("start; down Ogre")
    assert names(fight.state, offer(fight, "Vesta", "cast", "aegis").targets) == [
        "Rat 1",
        "Rat 2",
        "Ogre",
        "Bram",
        "Vesta",
    ]


def test_a_move_goes_to_the_zones_that_the_actions_left_pay_for():
    fight = powered()
    assert offer(fight, "Vesta", "move").zones == {"court": 1, "crypt": 2}
    assert likeliest_picks(offer(fight, "Vesta", "move")) == Picks(zone="court")
    assert offer(fight.play("move; move"), "Vesta", "move").zones == {"court": 1}


def test_a_blade_that_reaches_only_friends_has_no_likeliest_target():
    fight = powered("start; next")
    scythe = offer(fight, "Bram", "attack", "scythe")
    assert names(fight.state, scythe.friends) == names(fight.state, scythe.targets) == ["Vesta"]
    assert likeliest_picks(scythe).targets == ()


def test_a_readied_action_opens_what_one_action_pays_for():
    fight = powered("start; ready; next")
    vesta = named(fight.state, "Vesta")
    assert offer(fight, "Vesta", "cast", "storm").objection.code == "not-your-turn"
    assert command_for(offer(fight, "Vesta", "move"), Picks(zone="court")) == c.Move(zone="court", by=vesta.id)


def test_in_a_turn_to_come_one_can_delay_only_after_those_who_follow():
    state = powered().state
    later = in_turn_of(state, named(state, "Ogre").id)
    assert names(later, offer_of(later, named(later, "Ogre"), "delay").targets) == ["Rat 1", "Rat 2"]


def test_an_area_in_hysteria_must_catch_the_source():
    fight = powered("start; fear Vesta of Rat 2 dice 1 2")
    storm = offer(fight, "Vesta", "cast", "storm")
    assert names(fight.state, command_for(storm, Picks(zone="court")).targets) == ["Ogre", "Rat 1", "Rat 2"]
    for picks in (Picks(zone="gate"), Picks(storm.targets[:1])):
        with pytest.raises(NotOffered):
            command_for(storm, picks)


@pytest.mark.parametrize(
    "change",
    [{"targets": ()}, {"targets": (2, 2)}, {"strikes": 0}, {"aim": ""}, {"zone": "gate"}, {"taking": 1}, {"text": "a"}],
    ids=str,
)
def test_a_pick_that_the_offer_does_not_ask_for_is_refused(change):
    needle = offer(powered(), "Vesta", "attack", "needle")
    assert command_for(needle, Picks((2,)))
    with pytest.raises(NotOffered):
        command_for(needle, Picks((2,))._replace(**change))


def test_the_likeliest_target_is_the_source_of_panic_then_the_selected_enemy_then_the_last_one():
    def likeliest(script, selected=None, last=()):
        fight = Fight(f"start; {script}")
        ids = {combatant.name: combatant.id for combatant in fight.state.roster}
        targets = likeliest_targets(
            offer(fight, "Ida", "attack", "gun"), ids.get(selected), [ids[name] for name in last]
        )
        return fight.state[targets[0]].name

    assert likeliest("note -") == "Rolf"
    assert likeliest("cover Rolf") != "Rolf"
    assert likeliest("note -", last=["Troll"]) == "Troll"
    assert likeliest("note -", "Rolf", ["Troll"]) == "Rolf"
    assert likeliest("note -", "Gnat") == "Rolf"
    assert likeliest("fear Ida of Troll dice 1 2", "Rolf") == "Troll"


def test_the_likeliest_crowd_is_the_fullest_zone_with_no_friend_in_it():
    fight = Fight("add Guard x2 side=gang zone=gate; add Thug x3 side=gang zone=yard; start")

    def crowd():
        return sorted(names(fight.state, likeliest_targets(offer(fight, "Ida", "throw", "lemon"))))

    assert crowd() == ["Thug 1", "Thug 2", "Thug 3"]
    fight.play("set Gnat zone=yard; set Rolf zone=gate")
    assert crowd() == ["Guard 1", "Guard 2", "Rolf"]
