"""Answers that name their question, and how what waits is told. It is Rolf's turn, and Ida is the player."""

from pathlib import Path

import pytest

from tests.support import CAST, Fight, tracker
from tracker.cli.report import fight_text
from tracker.errors import CommandError
from tracker.storage.saves.index import summarise_save
from tracker.text.exports.documents import export


def asked(script):
    return Fight(f"start; next; next; set Ida armour=40; {script}", ask="players")


def ids(session):
    return [each.question.id for each in session.agenda.waiting]


def answer(session, line, question):
    session.submit(session.read(f"answer {line}").command, "players", question=question)


def test_an_answer_goes_to_the_question_that_it_names():
    session = asked("attack Ida; attack Ida; attack Ida").session
    answer(session, "undefended", ids(session)[2])
    assert [len(each.replies) for each in session.agenda.waiting] == [0, 0, 1]


@pytest.mark.parametrize("line", ["answer dodge 20", "cancel", "insert 2 note x"])
def test_a_question_keeps_its_id_as_the_queue_moves(line):
    fight = asked("attack Ida dice 2; attack Ida; attack Ida")
    before = ids(fight.session)
    after = ids(fight.play(line).session)
    assert (len(after) > 1, after) == (True, before[-len(after) :])


def test_a_repeated_or_foreign_answer_changes_nothing_even_where_the_next_die_is_just_the_same():
    session = asked("attack Ida x2 undefended mod 20").session
    (first,) = ids(session)
    answer(session, "20", first)
    for line, question in (("20", first), ("for Nell 20", session.question.id)):
        with pytest.raises(CommandError) as refused:
            answer(session, line, question)
        assert (refused.value.code, len(session.agenda.waiting[0].answered)) == ("stale-question", 1)


def test_a_defence_for_a_die_is_told_whose_die_it_is_and_how_to_reach_the_queue():
    fight = asked("check Gnat spirit; attack Ida")
    assert fight.refusal("answer dodge") == "die-wanted"
    assert fight.reason.startswith("Gnat is asked for a die") and "answer for Ida" in fight.reason


def test_the_state_in_words_has_the_attacker_the_answers_and_the_plans():
    session = asked("check Gnat spirit; attack Ida dice 3; answer for Ida dodge 15; plan Nell move").session
    assert fight_text(session.state, session.agenda).split("\n")[-2:] == [
        "Queued: Rolf: attack Ida · attack dice 3 · Ida: dodge 15",
        "Nell plans: move",
    ]


def test_a_script_prints_what_is_new_and_the_whole_at_the_end():
    script = "start\nattack Rolf\nplan Nell move\nnote a\nnote b\nnote c"
    during, end = tracker("run", CAST, "-", "--ask", "players", script=script).stdout.split("Still to come:")
    for text in (during, end):
        assert [text.count(each) for each in ("Waiting:", "Queued:", "Nell plans: move")] == [1, 3, 1]


def test_a_save_tells_from_its_end_that_a_question_waits():
    fight, path = asked("attack Ida"), Path("a.toml")
    fight.session.save_to(path)
    assert summarise_save(path).is_waiting
    fight.play("cancel").session.close()
    assert not summarise_save(path).is_waiting


def test_an_export_puts_a_corrected_command_under_its_mark():
    history = Fight("start; move; correct 2 move 3").session.history
    assert "- Corrected by the GM:\n  - " in export(history, "markdown")
