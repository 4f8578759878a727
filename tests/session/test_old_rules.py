"""Correcting a fight that was played before a rule was mended."""

import pytest

from tests.support import Fight
from tracker.session import LaterRefused
from tracker.text.reports.changes import mended_lines

SLOW = '[condition.sluggish]\nactions = 1\n[[combatant]]\nname = "Sloth"\ninitiative = 30\neffects = ["sluggish"]'


def told(mended):
    return [line.text.strip() for line in mended_lines(mended)]


@pytest.fixture
def old_fight(monkeypatch):
    """Played when a limit on the sheet missed the first turn."""

    def play(script):
        with monkeypatch.context() as as_it_was:
            as_it_was.setattr("tracker.rules.turns.limit_actions", lambda *_arguments: None)
            return Fight(script, extra=SLOW)

    return play


def test_the_changes_that_are_not_the_corrections_are_named(old_fight):
    fight = old_fight("wound Nell light; start")
    expected = [
        "Not from this correction: a rule mended since then changes command 2 (start).",
        "Sloth: actions 3 → 1",
    ]
    assert told(fight.session.preview(fight.session.read("drop 1").command).mended) == expected
    assert told(fight.play("drop 1").outcome.mended) == expected


def test_in_a_fight_of_todays_rules_there_are_none():
    assert Fight("wound Nell light; start; attack Nell; drop 1", extra=SLOW).outcome.mended == []


def test_a_correction_whose_effect_is_undone_leaves_what_follows_as_it_was_played(old_fight):
    fight = old_fight("wound Nell light; heal Nell; start; correct 1 wound Nell graze")
    assert (fight["Sloth"]["actions"], fight.outcome.mended) == (3, [])


def test_a_refusal_that_is_not_the_corrections_says_so(monkeypatch):
    with monkeypatch.context() as as_it_was:
        as_it_was.setattr("tracker.rules.actions.take_action", lambda *_arguments: None)
        fight = Fight('wound Nell light; start; act "waves" by Rolf')
    with pytest.raises(LaterRefused, match="not the correction's doing: a rule has been mended since"):
        fight.play("drop 1")
