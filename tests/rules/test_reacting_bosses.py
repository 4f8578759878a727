"""Sections 19 and 21–23 together: reactions that summon, phases that react, and goals that watch them."""

import pytest

from tests.reacting import fired, reacting
from tracker.analysis.sides import is_decided
from tracker.errors import BadFile

MORE = """
[template.wisp]
weapons = ["bow"]

[condition.dread]
mod = -4

[condition.clutched]
forbids = "move"
bound = "reach"

[ability.swarm]
summon = "wisp"
count = 2
lasts = 1

[ability.split]
when = "falls"
summon = "wisp"
lasts = 1

[ability.shed]
when = "wounded"
summon = "wisp"
cooldown = 1

[ability.rouse]
when = "hit"
strike = "bow"
summon = "wisp"

[ability.clutch]
effect = "clutched"

[ability.tripwire]
when = "enemy-enters"
lethality = 2
"""


def fight(script, extra="", **abilities):
    return reacting(script, MORE + extra, **abilities)


def goal(side, trigger):
    return f'\n[[goal]]\nside = "{side}"\n{trigger}\n'


@pytest.mark.parametrize("line", ["attack Keeper dice 15 1", "attack Keeper dice 15 4", "kill Keeper"])
def test_one_who_splits_as_it_falls_leaves_a_copy_that_fights_on(line):
    played = fight(f"kill Imp 1, Imp 2; {line}", Keeper="split")
    assert (played["Wisp"]["status"], is_decided(played.state)) == ("ready", False)
    assert played.turns(3) == ["Ben", "Wisp", "Ada"]
    assert (played["Wisp"]["status"], played.play("end").json["winner"]) == ("away", "guests")


def test_what_a_fallen_player_leaves_is_on_the_players_side_though_they_have_none():
    played = fight("set all side=none; kill Ada", Ada="split")
    assert played.state.team(played.state.roster[-1]) == played.state.team(played.state[1])


def test_a_strike_summons_whether_or_not_it_hits():
    played = fight("attack Keeper dice 15 20 1 20", Keeper="rouse")
    assert (played.rolls("by")[2], played.wounds("Ada"), played.turns(3)) == ("Keeper", [], ["Ben", "Keeper", "Wisp"])


def test_a_reaction_that_fells_someone_ends_its_aura_its_hold_and_its_summons():
    played = fight(
        "set Keeper aura=dread; next; next; cast swarm; cast clutch at Ben", Keeper="swarm,clutch", Ben="thorns"
    )
    assert set(played["Ben"]["effects"]) == {"dread", "clutched"}
    played.play("attack Ben undefended dice 15 20 1")
    assert (played["Keeper"]["status"], played["Ben"]["effects"], played["Wisp 1"]["status"]) == ("dead", {}, "away")


def test_one_who_runs_through_an_aura_bears_it_while_it_is_answered_there():
    played = fight("set Keeper aura=dread; move to vault dice 19", Keeper="tripwire")
    assert (played.rolls(), played["Ada"]["effects"]) == ([19 - 2 - 4], {})


def test_the_turn_passes_on_when_a_reaction_fells_the_summoner_of_whoever_has_it():
    played = fight("next; next; cast swarm; next; attack Ben undefended dice 15 1 1 20", Keeper="swarm", Ben="pop")
    assert (played["Keeper"]["status"], played["Wisp 1"]["status"], played.active) == ("dead", "away", "Imp 1")


def test_a_blow_that_begins_a_phase_is_no_fall():
    extra = goal("guests", 'fallen = "Keeper"')
    played = fight("set Keeper phase.2.armour=0; attack Keeper dice 15 1", extra, Keeper="pop", Imp="avenge")
    assert (played["Keeper"]["phase"], fired(played), played.json["winner"]) == (2, [], None)
    played.play("set Imp 1, Imp 2 actions=0; attack Keeper dice 15 1 20")
    assert (fired(played), played.json["winner"]) == (["Keeper pop"], "guests")


@pytest.mark.parametrize(
    ("first", "second", "damage", "expected"),
    [
        ("thorns", "thorns", 4, ["Keeper thorns"]),
        ("none", "thorns,spite", 4, ["Keeper thorns", "Keeper spite"]),
        ("thorns,spite", "pop", 4, []),
        # What would have killed it leaves no wound.
        ("none", "thorns,spite", 1, ["Keeper thorns"]),
    ],
)
def test_a_burst_that_a_phase_cuts_short_is_answered_once_by_the_new_phase(first, second, damage, expected):
    played = fight(f"set Keeper abilities={first} phase.2.abilities={second}")
    played.play(f"attack Keeper x3 dice 15 {damage}" + " 20" * len(expected))
    assert (played["Keeper"]["phase"], fired(played), len(played.rolls())) == (2, expected, 2 + len(expected))


def test_a_strike_waits_for_the_phase_that_carries_its_weapon():
    played = fight("set Keeper weapons=mace phase.2.weapons=bow; attack Keeper dice 15 20", Keeper="riposte")
    assert fired(played) == []
    assert fired(played.play("attack Keeper dice 15 1")) == ["Keeper riposte"]


def test_one_with_two_turns_pays_for_a_reaction_from_the_next_of_them():
    played = fight("set Keeper initiative=18,12; attack Keeper dice 15 20 20; next", Keeper="thorns")
    assert (played.active, played["Keeper"]["actions"]) == ("Keeper", 2)
    played.play("next; attack Keeper with bow dice 15 20 20; attack Keeper with bow dice 15 20 20; next")
    assert (played.active, played["Keeper"]["actions"]) == ("Keeper", 1)
    assert played.play("next")["Keeper"]["actions"] == 3


@pytest.mark.parametrize("turns", ["10", "10,9"])
def test_a_reaction_to_the_end_of_its_own_turn_cools_down_for_no_longer_than_any_other(turns):
    rot = "[condition.rot]\nturns = 1\neach_turn = { lethality = 2 }"
    played = fight(f"set Keeper initiative={turns}; effect Keeper rot; next; next; next dice 15", rot, Keeper="shed")
    assert (fired(played), played.state[2].cooldowns) == (["Keeper shed"], {"shed": 1})


def test_the_summoned_do_not_stand_between_a_side_and_its_fall():
    played = fight("next; next; cast swarm; kill Imp 1, Imp 2", goal("guests", 'fallen = "side:house"'), Keeper="swarm")
    assert played.json["winner"] is None
    assert played.play("down Keeper").json["winner"] == "guests"


def test_the_summoned_who_were_felled_stay_counted_when_their_time_is_up():
    extra = goal("guests", 'fallen = "template:wisp"\ncount = 2')
    played = fight("next; next; cast swarm; down Wisp 1", extra, Keeper="swarm").until("Keeper")
    assert (played["Wisp 1"]["status"], played.json["winner"]) == ("away", None)
    assert played.play("cast swarm; down Wisp 3").json["winner"] == "guests"


def test_the_summoned_who_have_gone_are_in_no_zone():
    extra = goal("house", 'enters = "hall"\nwho = "side:house"\ncount = 4')
    played = fight("next; next; cast swarm", extra, Keeper="swarm").until("Imp 1")
    assert played.play("move to hall").json["winner"] is None


@pytest.mark.parametrize(
    ("script", "zone", "winner"),
    [
        ("move to vault dice 20", "vault", "guests"),
        ("move to vault dice 4", "hall", "house"),
        ("set Ada phase.2.armour=1; move to vault dice 1", "vault", "guests"),
        ("set Keeper zone=vault; move to vault dice 1", "vault", "house"),
    ],
)
def test_an_escort_who_is_felled_on_her_way_does_not_arrive(script, zone, winner):
    extra = goal("guests", 'enters = "vault"\nwho = "Ada"') + goal("house", 'fallen = "Ada"')
    played = fight(script, extra, Keeper="tripwire")
    assert (played.state[0].sheet.zone, played.json["winner"]) == (zone, winner)


def test_an_events_line_holds_no_answers():
    with pytest.raises(BadFile, match="Take the answers out"):
        fight("", '[[event]]\nround = 2\ndo = "answering Keeper: no, wound Keeper light"')
