"""Phases, reactions and summons where a file meets the library, a party's file or the simulator."""

from pathlib import Path

import pytest

from tests.reacting import fired
from tests.support import Fight, scenario_of
from tracker.analysis.simulation.playout import STALEMATE, needs_down_after, play_many
from tracker.fight.state import opening_state
from tracker.storage.scenario.reading import read_scenario

PARTY = """
weapon.sword = { skill = "fencing", range = "melee", lethality = 9, ammo = 5 }

[[combatant]]
name = "Ann"
player = true
initiative = 5
weapons = "WEAPON"
abilities = "sword-riposte"

[[combatant.phase]]
weapons = "sword"
ammo = { sword = 2 }
"""
AGAINST_A_FENCER = "include = 'party.toml'\ncombatant = { template = 'fencer', initiative = 9 }"


def reading(text):
    return read_scenario(Path("test.toml"), text)


@pytest.mark.parametrize("first", ["sword", "club"])
def test_a_party_keeps_its_own_weapon_in_its_phases_and_its_strikes(first):
    Path("party.toml").write_text(PARTY.replace("WEAPON", first), "utf-8")
    read = reading(AGAINST_A_FENCER)
    fight = Fight("start; attack Ann undefended dice 15 1 1 20", scenario=read.scenario)
    assert (read.warnings, fired(fight), fight["Ann"]["ammo"]) == ([], ["Ann sword-riposte"], {"sword (party)": 1})
    assert fight.state[1].sheet.weapons == ("sword",)


def test_a_strike_that_no_phase_has_the_weapon_for_is_warned_of():
    (warning,) = reading("combatant = { name = 'A', phase = [{ abilities = 'sword-riposte' }] }").warnings
    assert "no “sword” to strike with" in str(warning)


def test_a_goal_may_watch_the_summoned_and_belong_to_a_side_that_a_phase_brings():
    text = """
combatant = [{ name = "A", side = "a", phase = [{ side = "c" }] }, { template = "bone-caller", side = "b" }]
goal = [
  { fallen = "template:bone-servant", count = 3 },
  { fallen = "side:b", count = 4, side = "c" },
  { fallen = "side:c", side = "b" },
]"""
    assert reading(text).warnings == []


@pytest.mark.parametrize(("abilities", "is_assumed"), [("[]", False), ("['call']", True)])
def test_the_simulator_assumes_a_limit_for_the_summoned_who_have_none(abilities, is_assumed):
    text = f"""ability = {{ call.summon = "imp", echo.summon = "mote" }}
template = {{ imp = {{ down_after.light = 1, abilities = "echo" }}, mote.armour = 1 }}
combatant = {{ name = "A", down_after.light = 1, phase = [{{ abilities = {abilities} }}] }}"""
    assert needs_down_after(opening_state(scenario_of(text))) is is_assumed


@pytest.mark.parametrize(
    ("boss", "minion"),
    [
        ("brood-mother", "Broodling"),
        ("bone-caller", "Bone servant"),
        ("матка-роя", "Личинка роя"),
        ("жрец-костей", "Страж склепа"),
    ],
)
def test_a_library_boss_brings_its_minions_to_a_fight_in_either_language(boss, minion):
    text = f"combatant = [{{ template = 'fencer', count = 3, side = 'a' }}, {{ template = '{boss}', side = 'b' }}]"
    tally = play_many(opening_state(scenario_of(text)), 1, range(10))
    assert (f"{minion} 2" in tally.added, tally.results[STALEMATE]) == (True, 0)


def test_a_library_boss_is_added_in_mid_fight_with_its_aura_and_with_what_the_file_redefines():
    text = "combatant = { name = 'A', side = 'a' }\nweapon.Sword.lethality = 0\ntemplate.'bone servant'.armour = 7"
    fight = Fight("start; add bone caller", scenario=scenario_of(text))
    fight.play("hurt Bone caller lethality 30 dice 1; attack Bone caller undefended by A force dice 15 20")
    assert fired(fight) == ["Bone caller sword-riposte"]
    minion = fight.play("cast raise-bones by Bone caller force").state[2]
    assert (minion.sheet.armour, [effect.mod for effect in minion.effects]) == (7, [2])
