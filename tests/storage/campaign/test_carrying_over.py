"""Each character begins the next fight as the last one left it, or the difference is named."""

from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from tests.generators import play_randomly
from tests.support import POWERS, Fight, tracker
from tracker.fight.schema.mentions import mentions_in
from tracker.fight.state import opening_state
from tracker.refs import GEAR
from tracker.rules.interlude import lasting_effects
from tracker.storage.campaign.next_fight import Campaign
from tracker.storage.campaign.party import write_party
from tracker.storage.campaign.party_edits import FinishedFight
from tracker.storage.scenario.reading import read_scenario
from tracker.text.describe.combatants import effect_text
from tracker.text.exports.documents import export
from tracker.text.players.view import PlayersView
from tracker.text.reports.handover import after_fight_text

PARTY = """
[[combatant]]
name = "Ada"
side = "us"
player = true
weapons = ["pistol"]
artifacts = ["agents-a1", "commander"]

[[combatant]]
name = "Bo"
side = "us"
player = true
template = "soldier"

[[combatant]]
name = "Drone"
kind = "device"
owner = "Bo"
"""
PLAGUE = '[condition.plague]\nmod = -1\nshake_off = { resist = "endurance", needs = 30 }\n'
# The encounter has all the test powers, and gives one of the party some of them for this scene.
SCENE = '[[combatant]]\nname = "Ada"\nabilities = ["daze"]\neffects = [{ name = "plague", turns = 90 }]\n'
SCENE += '[[combatant]]\nname = "Guide"\nside = "us"\n'
NEXT = 'include = ["party.toml"]\n[[combatant]]\nname = "Imp"\nside = "them"\n'
TO_THE_PARTY = [
    line.replace("US", who)
    for who in ("Ada", "Bo", "Drone")
    for line in (
        "effect US {condition} turns 50",
        "effect US regenerating with-rules",
        "effect US slowed turns 40 with-rules",
        "effect US grabbed with-rules",
        "effect US plague",
        "effect US hex mod -{small} turns {number}",
        "give charm from Vesta to US force",
        "give fog from Vesta to US force",
        "set US weapons=scythe,needle abilities={ability}",
        "set US items.salve={small} skills.lore={small}",
        "set Drone owner={who}",
        "wound US light",
        "hide US",
        "set US alias=Stranger",
    )
]


def write(scene=SCENE):
    Path("party.toml").write_text(PARTY)
    Path("one.toml").write_text(f'include = ["party.toml"]\nnext = "two"\n{POWERS.read_text("utf-8")}{PLAGUE}{scene}')
    Path("two.toml").write_text(NEXT)


def fight_in(name, script="", seed=1):
    return Fight(script, scenario=read_scenario(Path(name)).playable, seed=seed)


def hand_over(fight):
    aftermath = FinishedFight(opening_state(fight.session.heading.scenario), fight.state)
    handover = Campaign(aftermath).plan("us", Path("two.toml"))
    handover.carry_out()
    return handover


def as_it_plays(state, one, of_the_scene):
    """With each thing's definition in place of its key, and each effect's rules."""
    sheet = replace(state.sheet_now(one), effects=(), wounds=(), owner=None, templates=(), secret_names=())
    sheet = replace(sheet, zone=None, cover=False, surprised=False, away=False, arrives=None, initiative=None)
    sheet = replace(sheet, uses={}, items={}, grenades={}, **of_the_scene)
    sheet = replace(sheet, skills={skill: level for skill, level in sheet.skills.items() if level})
    gear = [getattr(state.scenario, each.kinds[0])[each.name] for each in mentions_in(sheet) if each.kinds[0] in GEAR]
    effects = {
        each.name: (each.turns, each.mod, each.on, each.secret, one.sheet.kind, state.rules_of(one, each))
        for each in lasting_effects(state, one)
    }
    # A label is as good as a condition with no rules, and the next scenario's library may give it some.
    effects = {name: each if name in state.scenario.condition else each[:-1] for name, each in effects.items()}
    return sheet, gear, effects, one.wounds, {key: count for key, count in one.items.items() if count}


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("is_new_file", [False, True], ids=["in-place", "new-file"])
def test_a_random_party_is_the_same_or_the_difference_is_named(seed, is_new_file):
    write()
    fight = fight_in("one.toml", "start", seed)
    play_randomly(Random(seed), fight.session, 60, TO_THE_PARTY * 4)
    now, warnings = fight.state, []
    party = [one for one in now.everyone() if now.team(one) == "us" and one.condition != "dead"]
    party = [one for one in party if not one.is_summoned]
    if is_new_file:
        write_party(now, "us", Path("party.toml"), overwrite=True)
    else:
        handover = hand_over(fight)
        warnings = handover.warnings
        named = {one.id for one in (*handover.party, *handover.left_out)}
        assert {one.id for one in (*party, *now.roster[:3]) if one.condition != "dead"} <= named
        party = [one for one in handover.party if one.condition != "dead"]
    then = fight_in("two.toml").state
    for one in party:
        again = next(each for each in then.roster if each.name == one.name)
        lent = "".join(each for each in warnings if each.startswith(f"{one.name}: what only this scenario gives"))
        of_the_scene = {key: blank for key, blank in (("abilities", ()), ("hidden", False)) if key in lent}
        *same, effects, wounds, items = as_it_plays(now, one, of_the_scene)
        *again_same, again_effects, again_wounds, again_items = as_it_plays(then, again, of_the_scene)
        assert (again_same, again_wounds, again_items) == (same, wounds, items)
        assert (
            "effects" in lent or {name: again_effects[name][: len(each)] for name, each in effects.items()} == effects
        )
        told = after_fight_text(now, one, None)
        assert all(effect_text(now.scenario, run) in told for effect in one.effects for run in effect.each_run)


def test_the_librarys_conditions_go_with_their_rules_and_no_others():
    write("")
    hand_over(fight_in("one.toml", "effect Ada regenerating with-rules; effect Ada slowed turns 40 with-rules"))
    assert Path("party.toml").read_text().count("condition") == 2
    after = fight_in("two.toml", "wound Ada light; start").until("Ada")
    assert (after["Ada"]["actions"], after.play("wait 2 rounds").wounds("Ada")) == (1, [])


def test_a_plague_goes_along_and_a_grip_is_named_as_left_behind():
    write("")
    fight = fight_in("one.toml", "effect Ada plague; effect Ada grabbed with-rules; effect Ada dazzled turns 2")
    fight.session.save_to(Path("fight.sav"))
    told = tracker("party", "fight.sav", "--heal", "all").stdout
    assert "Ada: unhurt · plague −1 · left behind: grabbed −2 (defence); dazzled −5, 2 turns" in told
    assert fight_in("two.toml")["Ada"]["effects"] == {"plague": None}


def test_a_companion_keeps_its_side_when_its_owner_is_removed_who_is_named():
    write("")
    fight_in("one.toml", "remove Bo").session.save_to(Path("fight.sav"))
    told = tracker("party", "fight.sav").stdout
    assert "Not written: Bo (removed from the fight)." in told and "Also changed for good: Drone: owner." in told
    drone = fight_in("two.toml").state[2]
    assert (drone.owner, drone.sheet.side) == (None, "us")


def test_what_a_fight_changed_on_a_sheet_or_in_a_definition_is_named():
    write("")
    handover = hand_over(fight_in("one.toml", "set Ada armour=1; wound Ada light; define weapon pistol lethality=9"))
    assert handover.notes == ["Also changed for good: Ada: armour; pistol."]


def all_that_players_read(fight):
    view = PlayersView(fight.session.history)
    return (repr(view.standings()) + export(fight.session.history, "text", True)).lower()


@pytest.mark.parametrize("secrecy", ["hidden=yes", "alias=Stranger"])
@pytest.mark.parametrize(
    "line",
    [
        'effect Ada "cursed by the Lamplighter"',
        'wound Ada light at "the Lamplighter\'s mark"',
        'set Ada items."Lamplighter key"=1',
        'define weapon pike name="pike of the Lamplighter"; set Ada weapons=pike',
    ],
)
def test_a_secret_name_stays_secret_in_the_next_fights(line, secrecy):
    write("")
    hand_over(fight_in("one.toml", f"add Lamplighter side=them {secrecy}; add Lurker hidden=yes; start; {line}"))
    assert 'secret_names = ["Lamplighter"]' in Path("party.toml").read_text()
    second = fight_in("two.toml", "start; attack Imp by Ada force")
    hand_over(second)
    for fight in (second, fight_in("two.toml", "start")):
        assert "lampl" not in all_that_players_read(fight)
    assert "lampl" in all_that_players_read(second.play("set Ada secret_names=none"))


def test_so_does_the_name_of_one_whom_an_event_had_yet_to_add():
    write('[[event]]\nround = 9\ndo = ["add Lamplighter hidden=yes"]')
    fight_in("one.toml", 'start; effect Ada "cursed by the Lamplighter"; end').session.save_to(Path("fight.sav"))
    tracker("party", "fight.sav")
    assert "lampl" not in all_that_players_read(fight_in("two.toml", "start"))


def test_a_disguise_goes_along_until_it_is_dropped_and_hiding_is_named_as_left_behind():
    write("")
    handover = hand_over(fight_in("one.toml", "set Drone alias=Kite; hide Bo"))
    assert handover.notes == ["Also changed for good: Drone: alias."]
    assert handover.warnings == ["Bo: what only this scenario gives is left behind (hidden)."]
    second = fight_in("two.toml", "start")
    assert "drone" not in all_that_players_read(second) and not second.state[1].sheet.hidden
    hand_over(second.play("set Drone alias=none"))
    assert "drone" in all_that_players_read(fight_in("two.toml", "start"))


def test_a_death_and_a_gained_weapon_need_no_note_but_a_lost_weapon_does():
    write("")
    assert hand_over(fight_in("one.toml", "gain Ada axe; kill Bo")).notes == []
    assert hand_over(fight_in("two.toml", "lose Ada axe")).notes == ["Also changed for good: Ada: weapons."]
