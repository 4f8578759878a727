"""Dice that an answer names by kind go to rolls of that kind, in whatever order the rules want them."""

from pathlib import Path

import pytest

from tests.support import Fight
from tracker.session import Session


def burst(line="attack Ida x2 by Rolf force rolled Rolf 18 18"):
    return Fight(f"start; {line}", ask="players")


def dice_of(fight):
    return [(die.kind, die.face) for die in fight.session.history.steps[-1].entry.rolled if die.who == 0]


@pytest.mark.parametrize(
    "answers",
    [
        "answer dodge 3 4, damage 14 9",
        "answer dodge; answer defence 3 4, damage 14 9",
        "answer dodge; answer 3 4, damage 14 9",
        "answer dodge, damage 14 9; answer 3; answer 4",
        "answer dodge 3, damage 14; answer dodge 4, damage 9",
    ],
)
def test_against_a_burst(answers):
    fight = burst().play(answers)
    assert dice_of(fight) == [("defence", 3), ("damage", 14), ("defence", 4), ("damage", 9)]


def test_the_first_damage_die_goes_to_the_first_hit_and_a_spare_one_is_told():
    fight = burst().play("answer dodge 20 4, damage 14 9")
    assert dice_of(fight) == [("defence", 20), ("defence", 4), ("damage", 14)]
    assert fight.log.rstrip(".").endswith("9")


def test_they_outlast_a_reopening():
    fight = burst().play("answer dodge, damage 14 9")
    fight.session.save_to(Path("fight.toml"))
    fight.session.close()
    fight.session = Session.resume(Path("fight.toml"))
    assert dice_of(fight.play("answer 3; answer 4"))[1::2] == [("damage", 14), ("damage", 9)]


def test_a_die_that_cannot_be_is_refused_at_once():
    assert burst().refusal("answer dodge 3 4, damage 14 29") == "bad-die"
