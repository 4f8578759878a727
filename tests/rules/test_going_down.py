"""Rules 5.6 and 15: when wounds put someone down."""

import pytest

from tests.support import Fight
from tracker.fight.facts.body import ConditionSet, Wounded

THREE_MEDIUM = "down_after = { medium = 3 }"


@pytest.mark.parametrize(
    ("wounds", "status"),
    [
        ("medium medium severe", "down"),
        ("severe severe medium", "down"),
        ("severe severe severe", "down"),
        ("severe medium light light graze", "ready"),
    ],
)
def test_a_worse_wound_counts_towards_a_lighter_limit(wounds, status):
    fight = Fight(";".join(f"wound Nell {severity}" for severity in wounds.split()), THREE_MEDIUM)
    assert fight["Nell"]["status"] == status


def test_one_stood_up_falls_again_only_to_a_wound_that_counts():
    fight = Fight("start; wound Nell severe; up Nell; wound Nell light", "down_after = { medium = 1 }")
    assert fight.play("attack Nell x2 once undefended dice 20 20 20")["Nell"]["status"] == "ready"
    assert fight.play("wound Nell severe")["Nell"]["status"] == "down"


def befell(fight):
    facts = fight.session.history.steps[-1].entry.facts
    return [
        fact.wound.severity if isinstance(fact, Wounded) else (fact.condition, fact.by)
        for fact in facts
        if isinstance(fact, Wounded | ConditionSet)
    ]


@pytest.mark.parametrize(
    ("manner", "expected"),
    [
        ("x3 once undefended dice 15 7 20 17", ["severe", "graze", "light", ("down", 0)]),
        ("x3 each undefended dice 15 7 15 17 2", ["severe", "light", ("down", 0)]),
        ("x3 each undefended dice 15 7 15 1", ["severe", ("dead", 0)]),
        ("undefended dice 15 7", ["severe", ("down", 0)]),
    ],
)
def test_a_target_goes_down_only_after_the_last_strike(manner, expected):
    assert befell(Fight(f"start; attack Nell {manner}", "down_after = { severe = 1 }")) == expected
