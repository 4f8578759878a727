"""Players' dice for one command come in whatever order they post."""

from itertools import permutations

import pytest

from tests.support import Fight


def answered(fight, *answers):
    for answer in answers:
        fight.session.run_line(answer, "players")
    return fight


def waiting_for(line):
    return answered(Fight("set Nell, Rolf player=yes; start"), line)


@pytest.mark.parametrize("line", ["check Ida, Troll, Nell, Rolf strength", "hurt Ida, Troll, Nell, Rolf lethality 3"])
def test_any_order_gives_the_same_fight(line):
    answers = ("answer for Ida 17", "answer for Nell 12", "answer for Rolf =15")
    fights = [answered(waiting_for(line), *order) for order in permutations(answers)]
    assert not any(fight.session.agenda.waiting for fight in fights)
    assert len({fight.session.history.steps[-1].entry.rolled for fight in fights}) == 1
    assert all(fight.state == fights[0].state for fight in fights)


def test_an_answer_ahead_leaves_the_question_as_it_was_and_is_not_taken_twice():
    fight = waiting_for("check Ida, Nell, Rolf strength")
    question = fight.session.question
    assert answered(fight, "answer for Rolf 3").session.question == question
    assert fight.refusal("answer for Rolf 4") == "not-asked"
    assert fight.refusal("answer for Nell ?") == "not-asked"
    assert fight.refusal("answer for Nell 25") == "bad-die"


def test_one_players_spare_die_is_not_the_next_ones():
    fight = answered(waiting_for("check Ida, Nell strength"), "answer for Ida 14 9")
    assert fight.session.question.name == "Nell"


def test_a_die_goes_to_the_earliest_command_that_wants_it():
    fight = answered(waiting_for("check Ida, Nell strength"), "check Nell spirit", "answer for Nell 2")
    assert [len(each.answered) for each in fight.session.agenda.waiting] == [1, 0]
