"""A queued command means the newcomer that it names, whatever else has joined or failed to by its time."""

import pytest

from tests.support import Fight

EVENT = '[[event]]\nfallen = "Ida"\ndo = ["add Ogre side=gang initiative=1"]'
BEHIND = "add Wolf side=gang initiative=2; add Medic side=crew initiative=3"


def queued(lines, seed=1):
    return Fight(f"start; hurt Ida lethality 14; {BEHIND}; {lines}", extra=EVENT, seed=seed, ask="players")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("ending", ["answer 1", "answer 20", "cancel"])
def test_whatever_the_dice_before_it(ending, seed):
    fight = queued("kill Wolf", seed).play(ending)
    assert (fight["Wolf"]["status"], fight["Medic"]["status"]) == ("dead", "ready")
    assert ("Ogre" in fight.json["combatants"]) == (ending == "answer 1")


def test_one_whose_add_is_cancelled_is_not_mistaken_for_the_next():
    fight = queued("kill Wolf; cancel 2; answer 20")
    assert (fight["Medic"]["status"], [each.line for each in fight.outcome.dropped]) == ("ready", ["kill Wolf"])


@pytest.mark.parametrize("ending", ["answer 1", "answer 20"])
def test_nor_in_a_plan(ending):
    fight = queued("plan Medic cover Wolf").play(ending).until("Medic")
    assert (fight["Wolf"]["cover"], fight["Medic"]["cover"]) == ("covered", "none")


@pytest.mark.parametrize("correction", ["insert 2 add Bat", "drop 2"])
def test_nor_after_a_correction_that_adds_more_or_fewer_before_it(correction):
    script = f"start; add Rat; hurt Ida lethality 14; {BEHIND}; kill Wolf; {correction}; answer 20"
    fight = Fight(script, ask="players")
    assert (fight["Wolf"]["status"], fight["Medic"]["status"]) == ("dead", "ready")
