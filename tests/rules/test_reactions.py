"""Section 22: when a reaction fires, at whom, and at what cost."""

import pytest

from tests.reacting import fired, reacting
from tracker.analysis.tactics.choice import choose
from tracker.errors import BadFile
from tracker.rules.offers.listing import offers_of
from tracker.text.narration.aloud import read_aloud


def test_a_burst_is_answered_once_after_its_last_strike_and_from_the_turn_to_come():
    fight = reacting("attack Keeper x2 dice 15 15 15 15 15", Keeper="thorns")
    assert fight.rolls("by") == ["Ada", "Keeper", "Ada", "Keeper", "Ada"]
    assert (fight.wounds("Ada"), fight["Keeper"]["actions"]) == (["light"], 2)
    assert "Keeper reacts with “thorns” → Ada (when hit)\n  The bark bristles." in fight.log
    assert read_aloud(fight.session.history.steps[-1:])[0].text == "Keeper answers the blow."


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("attack Keeper dice 3", []),
        ("set Keeper armour=5; attack Keeper dice 15 20", ["Keeper thorns"]),
        ("attack Keeper x2 dice 15 15 15 15", ["Keeper thorns", "Keeper spite"]),
        ("attack Keeper dice 15 4", []),
        ("next; throw frag at Keeper dice 17", ["Keeper spite"]),
        ("wound Keeper light", []),
        ("effect Keeper stunned; attack Keeper dice 15 15", []),
        ("set Keeper actions=0; attack Keeper dice 15 15", ["Keeper spite"]),
        ("answering Keeper: no, attack Keeper dice 15 15", ["Keeper spite"]),
    ],
)
def test_what_sets_off_a_reaction_to_a_hit_or_a_wound(script, expected):
    assert fired(reacting(script, Keeper="thorns,spite")) == expected


def test_a_reaction_on_oneself_needs_no_doer_and_keeps_to_its_uses():
    fight = reacting("wound Keeper light", Keeper="harden")
    assert "hard" in fight["Keeper"]["effects"]
    assert fired(fight.play("wound Keeper light")) == []


def test_a_reaction_sets_off_no_answer_to_a_hit_but_a_counter_does():
    assert fired(reacting("attack Keeper dice 15 15 20 1 15", Keeper="riposte", Ada="thorns,spite")) == [
        "Keeper riposte"
    ]
    assert fired(reacting("next; attack Keeper counter dice 3 18 15", Ben="thorns")) == ["Ben thorns"]


def test_falls_chain_for_no_action_and_only_once():
    fight = reacting("set Imp 2 actions=0; hurt Imp 1 lethality 30 dice 1 1", Imp="pop")
    assert fight["Imp 2"]["status"] == "dead"
    # The second has nobody left to catch.
    assert fired(fight) == ["Imp 1 pop"]
    fight = reacting("set Ada zone=vault; set Imp 2 actions=0; hurt Imp 1 lethality 30 dice 1 20 1 20", Imp="pop")
    assert fired(fight) == ["Imp 1 pop", "Imp 2 pop"]
    assert fired(reacting("down Keeper dice 20; kill Keeper", Keeper="pop")) == []


def test_friends_answer_a_fall_in_the_order_of_play_if_they_see_it():
    fight = reacting("init Imp 2 12; attack Keeper dice 15 1 1 20 1 20", Imp="avenge")
    assert fired(fight) == ["Imp 2 avenge", "Imp 1 avenge"]
    assert fired(reacting("effect Imp 1 blind; attack Keeper dice 15 1", Imp="avenge")) == ["Imp 2 avenge"]


def test_the_end_of_a_turn_and_an_event_set_reactions_off():
    extra = '[condition.rot]\neach_turn = { lethality = 40 }\n[[event]]\nname = "trap"\ndo = ["kill Keeper"]'
    assert fired(reacting("effect Ben rot; next; next", extra, Ben="pop")) == ["Ben pop"]
    assert fired(reacting("trigger trap", extra, Keeper="pop")) == ["Keeper pop"]


def test_a_fall_cancels_the_move_that_drew_the_blow():
    fight = reacting("set Ben defence=never; next; move to porch dice 15 15", Keeper="trip")
    assert (fight["Ben"]["zone"], fight.wounds("Ben"), fight["Ben"]["actions"]) == ("porch", ["light"], 2)
    fight.play("undo; move to porch dice 15 4")
    assert (fight["Ben"]["zone"], fight["Ben"]["status"]) == ("hall", "down")
    assert fired(fight.play("undo; move 3 to porch")) == []


def test_one_who_passes_through_is_caught_there():
    fight = reacting("move to vault", Keeper="snare")
    assert (fight["Ada"]["zone"], list(fight["Ada"]["effects"])) == ("hall", ["pinned"])
    assert fired(reacting("next; next; next; move to hall", Keeper="snare")) == []


def test_a_refused_move_draws_no_blow():
    assert reacting(Keeper="trip").refusal("move to porch by Ben") == "not-your-turn"


def test_a_strike_needs_reach_and_then_costs_nothing():
    fight = reacting("define ability riposte strike=mace; attack Keeper dice 15 15", Keeper="riposte")
    assert (fired(fight), fight["Keeper"]["actions"]) == ([], 3)


def test_a_reaction_is_cast_only_by_force():
    fight = reacting(Ada="riposte")
    assert fight.refusal("cast riposte at Keeper") == "reaction"
    assert not list(offers_of(fight.state, fight.state[0], ("cast",)))
    assert fight.play("cast riposte at Keeper force dice 15 15").wounds("Keeper") == ["light"]
    assert fight["Ada"]["actions"] == 2


def test_reactions_share_the_bound_of_events():
    extra = '[[event]]\nname = "again"\ndo = ["up Keeper", "down Keeper", "trigger again"]'
    fight = reacting("define ability pop lethality=none treat=yes", extra, Keeper="pop")
    assert fight.refusal("trigger again") == "endless-chain"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('when = "hitt"', "hit"),
        ('when = "hit"\nstrike = "maec"', "mace"),
        ('strike = "mace"', "Only a reaction"),
        ('when = "hit"\nstrike = "mace"\nlethality = 1', "what its weapon does"),
        ('when = "hit"\nstrike = "mace"\nrange = "self"', "at oneself"),
    ],
)
def test_a_bad_reaction_is_refused_on_reading(keys, words):
    with pytest.raises(BadFile) as refused:
        reacting(extra=f"[ability.bad]\n{keys}")
    (fault,) = refused.value.faults
    assert fault.line and words in fault.message


def test_define_refuses_the_same():
    fight = reacting()
    assert fight.refusal("define ability riposte when=none") == "malformed"
    assert fight.refusal("define ability riposte strike=maec") and "mace" in fight.reason


def test_tactics_pass_over_a_thorny_target_until_its_thorns_are_spent():
    fight = reacting("kill Keeper; define ability thorns lethality=8 uses=1")
    assert choose(fight.state).targets == (3,)
    assert choose(fight.play("set Imp 1 abilities=thorns").state).targets == (4,)
    assert choose(fight.play("set Imp 1 uses.thorns=0").state).targets == (3,)
    assert choose(fight.play("set Imp 1 uses.thorns=1; kill Imp 2").state).targets == (3,)


def test_tactics_do_not_walk_away_from_a_deadly_parting_blow():
    script = "define weapon maul lethality=20; define ability trip strike=maul; set Ben weapons=mace grenades.frag=0"
    fight = reacting(f"{script}; set Keeper weapons=maul armour=5; next")
    assert choose(fight.state).zone == "vault"
    assert choose(fight.play("set Keeper abilities=trip").state).targets == (2,)
