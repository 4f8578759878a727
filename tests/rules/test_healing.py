"""Healing once a fight has ended, by hand and between fights."""

from collections import Counter

import pytest

from tests.support import ROOT, Fight
from tracker.dice import StreamDice
from tracker.errors import CommandError
from tracker.rules.interlude import Interlude, after_interlude
from tracker.storage.scenario.reading import read_scenario
from tracker.text.reports.handover import hurt_warnings

DAM = ROOT / "scenarios" / "evening-1.toml"
NO_CHARGES = "set all charges.agents-a1=0"
NO_SPELLS = "set Lida uses.vigil=0 uses.heal=0"


def dam(script):
    return Fight(f"start; {script}", scenario=read_scenario(DAM).playable)


def between(script, healing="serious", recovery="none"):
    state = dam(f"{script}; end").state
    team = [one.id for one in state.roster if state.team(one) == "team"]
    state, casts, _unused = after_interlude(state, team, Interlude(0, False, recovery, healing), StreamDice("1"))
    wounds = {one.name: [wound.severity for wound in one.wounds] for one in state.roster if one.wounds}
    return wounds, Counter(getattr(each, "ability", "protocol") for each in casts), state


def test_after_the_end_a_healer_needs_no_turn_actions_or_reach_but_still_pays():
    fight = dam("wound Vera severe; set Vera zone=slipway; end" + "; cast first-aid at Vera by Timur" * 2)
    assert (fight.wounds("Vera"), fight["Timur"]["items"]["medkit"]) == (["light"], 4)


@pytest.mark.parametrize("script", ["end; cast ignite at Vera by Lida", "down Lida; end; cast heal at Vera by Lida"])
def test_after_the_end_nothing_else_is_allowed(script):
    with pytest.raises(CommandError):
        dam(script)


def test_a_downed_mage_gets_up_and_heals_everyone_before_a_medkit_is_spent():
    wounds, spent, _state = between("wound Lida severe; wound Lida severe; wound Vera severe; wound Gleb medium")
    assert (spent["first-aid"], spent["vigil"]) == (0, 1)
    assert {severity for left in wounds.values() for severity in left} <= {"light", "graze"}


def test_nothing_is_spent_on_light_wounds_unless_asked_or_the_rest_gives_it_back():
    assert between("wound Vera light")[:2] == ({"Vera": ["light"]}, {})
    assert between(f"{NO_SPELLS}; wound Vera light", recovery="rest")[:2] == ({"Vera": ["light"]}, {})
    assert between(f"{NO_SPELLS}; wound Vera light", "all")[:2] == ({}, {"first-aid": 2})
    wounds, spent, state = between("wound Vera light", recovery="rest")
    assert (wounds, "first-aid" in spent, any(one.times_used for one in state.roster)) == ({}, False, False)


def test_the_last_medkit_goes_to_the_worst_hurt_and_the_gm_is_told_who_is_left_badly_hurt():
    hurt = "wound Vera severe; wound Midge severe; wound Gleb medium; wound Gleb severe; wound Gleb severe"
    wounds, _spent, state = between(f"{NO_SPELLS}; set Timur items.medkit=1; {NO_CHARGES}; {hurt}")
    assert wounds == {"Vera": ["severe"], "Gleb": ["medium", "medium", "severe"], "Midge": ["severe"]}
    down, badly = hurt_warnings(state, [one for one in state.roster if one.sheet.player])
    assert ("Gleb" in down, "Vera" in down, "Vera" in badly) == (True, False, True)
