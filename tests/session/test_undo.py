import tempfile
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import get_args

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.generators import play_randomly, random_correction, random_line, random_scenario
from tests.reacting import reacting
from tests.support import Fight, assert_told, powered
from tracker.errors import CommandError
from tracker.fight.commands import End, Play
from tracker.fight.facts import FACT_TYPES
from tracker.fight.facts.deeds import DiceUnused
from tracker.fight.facts.flow import FightEnded
from tracker.session import Session
from tracker.text.language.i18n import LANGUAGES, set_language

SEEDS = st.integers(0, 10**9)


class SavedFight(RuleBasedStateMachine):
    """The model is two stacks of the states that were seen."""

    @initialize(seed=SEEDS)
    def begin(self, seed):
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "fight.toml")
        self.session = Session.new(random_scenario(Random(seed)), seed)
        self.session.save_to(self.path)
        self.past, self.future = [self.session.state], []
        self.try_line("start")

    def try_line(self, line):
        with suppress(CommandError):
            self.session.execute(line)
            self.past.append(self.session.state)
            self.future.clear()
            for language in LANGUAGES:
                set_language(language)
                for played in self.session.history.steps[-1:]:
                    assert_told(played)

    @rule(seed=SEEDS)
    def commands(self, seed):
        random = Random(seed)
        for _line in range(4):
            self.try_line(random_line(random, self.session.state))

    @precondition(lambda self: self.session.history.steps)
    @rule(seed=SEEDS)
    def correct(self, seed):
        self.try_line(random_correction(Random(seed), self.session.history))

    @rule()
    def reroll(self):
        self.try_line("reroll")

    @precondition(lambda self: len(self.past) > 1)
    @rule()
    def undo(self):
        self.session.execute("undo")
        self.future.append(self.past.pop())

    @precondition(lambda self: self.future)
    @rule()
    def redo(self):
        self.session.execute("redo")
        self.past.append(self.future.pop())

    @rule()
    def reopen(self):
        entries = self.session.entries
        self.session.close()
        self.session = Session.resume(self.path)
        assert (self.session.entries, self.session.notices) == (entries, [])

    @invariant()
    def is_the_state_that_was_seen(self):
        assert self.session.state == self.past[-1]

    def teardown(self):
        self.session.close()
        self.folder.cleanup()


TestSavedFight = SavedFight.TestCase
TestSavedFight.settings = settings(max_examples=60, stateful_step_count=40)


def test_undo_and_the_same_command_roll_the_same_and_only_reroll_does_not():
    fight = Fight("start; roll 9d1000")
    first = fight.rolls("die")
    assert fight.play("undo; roll 9d1000").rolls("die") == first
    second = fight.play("reroll").rolls("die")
    assert (second != first, fight.json["steps"], "Rerolled" in fight.log) == (True, 2, True)
    assert fight.play("reroll").rolls("die") not in (first, second)
    assert fight.play("undo").rolls("die") == second


def test_the_trackers_dice_are_fair():
    fight = Fight("")
    faces = [face for _roll in range(200) for face in fight.play("roll 100d20").rolls("die")]
    # The 99.9th percentile of chi-squared with 19 degrees of freedom.
    assert sum((faces.count(face) - 1000) ** 2 / 1000 for face in range(1, 21)) < 43.8


def test_dice_not_given_are_the_trackers_and_spare_ones_are_reported():
    rolled = Fight("check Ida, Nell, Rolf spirit").rolls("die")
    assert Fight("check Ida, Nell, Rolf spirit dice ? 20").rolls("die") == [rolled[0], 20, rolled[2]]
    assert "unused: 7 8" in Fight("check Ida spirit dice 3 7 8").log


@pytest.mark.parametrize("line", ["check Ida spirit dice 21", "check Ida spirit force dice =0", "fear Nell dice 1 4"])
def test_a_face_that_the_die_lacks_is_refused(line):
    assert Fight().refusal(line) == "bad-die"


def test_nothing_to_take_back():
    assert [Fight("").refusal(line) for line in ("undo", "redo", "reroll")] == [
        "nothing-to-undo",
        "nothing-to-redo",
        "nothing-to-reroll",
    ]


def test_the_random_lines_reach_every_command_and_every_kind_of_fact():
    steps = []
    for seed in range(40):
        random = Random(seed)
        steps += play_randomly(random, Fight(scenario=random_scenario(random), seed=seed).session, 200).history.steps
    # Too rare to wait for.
    steps += powered(
        "start; effect Vesta regenerating with-rules; wound Vesta light; effect Vesta burning; next"
    ).session.history.steps
    steps += Fight("start; effect Nell off-balance secret; down all; next").session.history.steps
    rare = "move to vault; set Keeper phase.2.armour=1; answering Keeper: no, hurt Keeper lethality 0 dice 5"
    steps += reacting(rare, Keeper="snare,harden").session.history.steps
    assert set(get_args(Play)) - {type(played.entry.intent) for played in steps} == {End}
    assert set(FACT_TYPES) - {type(fact) for played in steps for fact in played.entry.facts} <= {FightEnded, DiceUnused}
