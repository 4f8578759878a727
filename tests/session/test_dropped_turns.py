"""A correction after which one combatant has lost its turns and another has gained them."""

import pytest

from tests.support import Fight
from tracker.session import ActorWouldChange

# Gnat is down, so command 4 ends Rolf's turn, 5 ends Nell's, and 10 is Rolf's move in round 2.
SCRIPT = "start; down Gnat; next; next; next; next; next; up Rolf; next; move"


def question_after(turns):
    session = Fight(SCRIPT).session
    with pytest.raises(ActorWouldChange) as raised:
        session.submit(session.read("correct 2 down Rolf").command, turns=turns)
    return raised.value


def test_the_turns_of_one_who_is_now_down_can_all_be_dropped_but_not_reached_by_passing():
    question = question_after({})
    assert question.step == 4
    assert question.choices == ("drop", "drop-all", "fall", "fall-all")


def test_dropping_all_its_lost_turns_spares_one_that_it_still_has():
    question = question_after({4: "drop-all", 5: "pass"})
    assert question.step == 10
    assert question.choices == ("pass", "pass-all", "drop", "keep", "fall", "fall-all")
