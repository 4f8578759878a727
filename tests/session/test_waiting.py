"""Commands that wait, the queue behind them, and plans. Ida is the player; the order is Ida, Gnat, Rolf."""

import json
from pathlib import Path
from random import Random

import pytest

from tests.generators import play_with_questions
from tests.support import CAST, Fight, tracker
from tracker.dice import Asking, Called
from tracker.session import Session, Waiting
from tracker.storage.saves.save_file import read_save
from tracker.text.exports.documents import export

ROLF = "start; next; next"


def asked(script, **options):
    return Fight(script, ask="players", **options)


def question(fight):
    waiting = fight.json["waiting"]
    return waiting and (waiting["who"], waiting["kind"], waiting["needs"])


def test_an_attack_on_a_player_waits_for_the_defence_and_each_die_and_changes_nothing_meanwhile():
    fight = asked(f"{ROLF}; attack Ida rolled Rolf 15")
    assert (question(fight), fight["Rolf"]["actions"]) == (("Ida", "choice", None), 3)
    assert question(fight.play("answer dodge")) == ("Ida", "defence", 16)
    assert question(fight.play("answer =5")) == ("Ida", "damage", None)
    assert (question(fight.play("answer 9")), fight.rolls("die"), fight["Rolf"]["actions"]) == (None, [15, 2, 9], 2)


def test_one_undo_takes_back_a_command_with_its_answers():
    fight = asked(f"{ROLF}; attack Ida rolled Rolf 15; answer dodge; answer 2 9; undo")
    assert (question(fight), fight.json["steps"]) == (None, 3)
    assert fight.play("redo").rolls("die") == [15, 2, 9]


def test_undoing_an_answer_that_let_the_queue_run_brings_the_question_and_the_queue_back():
    fight = asked(f"{ROLF}; attack Ida rolled Rolf 15; move; next; answer dodge 20")
    assert (fight.active, fight.json["steps"]) == ("Nell", 6)
    assert (question(fight.play("undo")), fight.json["queued"], fight.json["steps"]) == (("Ida", "choice", None), 2, 3)


def test_a_question_mark_leaves_the_choice_and_then_each_die_to_the_tracker():
    fight = asked(f"{ROLF}; attack Ida mod 20; answer ?; answer ?; answer ?")
    assert (question(fight), fight.json["rolls"]) == (None, Fight(f"{ROLF}; attack Ida mod 20").json["rolls"])


def test_the_dice_of_a_defence_are_the_defenders_though_the_attacker_has_yet_to_roll():
    fight = Fight(f"{ROLF}; attack Ida; answer dodge 14", ask="everyone")
    assert question(fight) == ("Rolf", "attack", None)
    assert fight.play("answer 3").rolls("die") == [3, 14]


@pytest.mark.parametrize(
    ("script", "line", "code"),
    [
        ("note x", "answer 3", "nothing-waiting"),
        ("note x", "cancel", "nothing-waiting"),
        ("attack Ida", "answer 14", "choice-wanted"),
        ("attack Ida", "answer block", "bullets"),
        ("attack Ida", "answer dodge 21", "bad-die"),
        ("attack Ida", "answer for Nell 3", "not-asked"),
        ("attack Ida", "cancel 2", "nothing-waiting"),
        ("attack Ida", "reroll", "waiting"),
        ("attack Ida", "check Nell spirit dice 30", "bad-die"),
        ("note x", "attack Ida rolled Rolf 30", "bad-die"),
        ("attack Ida dodge", "answer block", "die-wanted"),
    ],
)
def test_what_does_not_fit_is_refused_and_the_question_stays(script, line, code):
    assert asked(f"{ROLF}; {script}").refusal(line) == code


def test_queued_attacks_show_dice_that_hold_whatever_is_answered_and_in_whichever_order():
    extra = "[[combatant]]\nname = 'Pia'\nplayer = true\ninitiative = 1\narmour = 30"
    script = f"{ROLF}; set Ida armour=30; attack Ida x3; attack Pia x2; attack Ida"
    shown = asked(script, extra=extra).json
    dice = [each["attack_dice"] for each in (shown["waiting"], *shown["queue"])]
    assert ([len(each) for each in dice], [each["asks"]["who"] for each in shown["queue"]]) == (
        [3, 2, 1],
        ["Pia", "Ida"],
    )
    for answers in ("answer dodge rest; answer dodge rest", "answer for Pia undefended rest; answer undefended rest"):
        steps = asked(f"{script}; {answers}; answer ? rest", extra=extra).session.history.steps[-3:]
        assert [tuple(die.face for die in each.entry.rolled if die.kind == "attack") for each in steps] == dice


def test_at_the_table_a_lone_attack_is_rolled_after_its_defence_is_chosen():
    session = Fight(ROLF).session
    session.submit(session.read("attack Ida").command, "players")
    assert session.agenda.waiting[0].attack_dice == ()
    session.submit(session.read("next").command, "players")
    assert len(session.agenda.waiting[0].attack_dice) == 1


def test_a_defence_chosen_ahead_lapses_with_its_dice_if_it_is_impossible_by_then():
    fight = asked(f"{ROLF}; check Nell spirit; undo; check Gnat spirit; attack Ida mod 20; answer for Ida dodge 20")
    fight.play("insert 3 effect Ida paralysed; answer 5")
    assert question(fight) == ("Ida", "damage", None)


def test_a_queued_command_that_is_refused_when_its_time_comes_is_reported_and_the_rest_run():
    fight = asked("start; attack Rolf undefended rolled Rolf 1; attack Rolf; next; answer 20")
    assert [(each.line, each.error.code) for each in fight.outcome.dropped] == [("attack Rolf", "dead")]
    assert fight.active == "Gnat"


def test_a_queued_line_may_name_one_whom_the_queue_adds():
    assert asked("start; attack Rolf; add Ghost; kill Ghost; answer 1 rest")["Ghost"]["status"] == "dead"
    fight = asked("start; attack Rolf; add Ghost; kill Ghost; cancel 2; answer 1 rest")
    assert [each.error.code for each in fight.outcome.dropped] == ["unknown-name"]


def test_cancelling_a_lone_command_leaves_no_trace_and_cancelling_the_first_of_several_is_undone():
    fight = asked("start; cover Ida; undo; attack Rolf; cancel; redo")
    assert (fight["Ida"]["cover"], fight.json["steps"]) == ("covered", 2)
    assert fight.play("attack Rolf; next; cancel").active == "Gnat"
    assert (question(fight.play("undo")), fight.json["queued"]) == (("Ida", "attack", None), 1)


def test_answers_are_taken_back_a_die_at_a_time():
    fight = asked("start; check Ida, Gnat spirit vs Troll spirit; answer 4")
    first = fight.json["waiting"]["id"]
    fight.session.take_back_answer()
    assert (question(fight)[0], fight.play("answer 5").json["waiting"]["id"] != first) == ("Ida", True)
    assert fight.play("answer 6").rolls("die")[:2] == [5, 6]


def test_a_program_that_brings_its_own_asking_is_stopped_with_nothing_changed():
    session = Fight().session
    with pytest.raises(Waiting) as stop:
        session.execute("attack Rolf", Asking(lambda _request: True, [Called(12)]))
    assert (stop.value.request.kind, stop.value.request.needs, len(session.entries)) == ("defence", 16, 1)


def test_a_script_runs_plans_as_the_turn_starts_and_one_undo_takes_that_back():
    fight = Fight("start; plan Rolf cover; plan Rolf attack Nell x9; plan Rolf move 3 to door; next")
    assert (fight.json["planned"], fight.json["steps"]) == ({"Rolf": 3}, 2)
    assert (fight.play("next")["Rolf"]["cover"], fight["Rolf"]["zone"], fight.json["planned"]) == (
        "covered",
        "door",
        {},
    )
    assert [each.error.code for each in fight.outcome.dropped] == ["burst"]
    assert (fight.play("undo").active, fight.json["planned"]) == ("Gnat", {"Rolf": 3})
    assert fight.play("cancel plan Rolf; next")["Rolf"]["cover"] == "none"


def test_a_plan_goes_ahead_of_a_queue_that_would_end_its_turn_and_finds_its_group_then():
    fight = asked("start; plan Rolf fear zone:door; attack Troll; set Nell zone=door; kill Ida; next; next; next")
    assert fight.play("answer 1 rest").active == "Nell"
    assert fight.session.history.steps[-2].entry.intent.who == (5,)


def test_what_is_planned_in_ones_own_turn_is_for_the_next():
    fight = Fight("start; plan Ida move")
    assert (fight["Ida"]["actions"], fight.until("Ida")["Ida"]["actions"]) == (3, 2)


def test_the_table_is_offered_a_plan_and_may_let_it_be():
    session = Fight("start; plan Gnat move").session
    session.submit(session.read("next").command)
    assert (session.plan_due.line, session.state[1].auxiliary) == ("move", 1)
    session.run_plan()
    assert (session.plan_due, session.state[1].auxiliary) == (None, 0)


def test_a_question_is_asked_again_by_a_later_run_with_no_flag():
    first = tracker("run", CAST, "-", "--save", "a.toml", "--ask", "players", script="start\nattack Rolf\nnext")
    assert first.returncode == 0
    assert first.stdout.replace("\u00a0", " ").endswith("Waiting: attack Rolf · Ida, attack: d20 +4\nQueued: next\n")
    shown = json.loads(tracker("show", "a.toml", "--json").stdout)
    assert (shown["waiting"]["who"], shown["queued"]) == ("Ida", 1)
    assert json.loads(tracker("run", "a.toml", "-", "--json", script="answer 2").stdout)["active"] == "Gnat"


def test_cut_between_an_answer_and_the_queue_it_let_run_the_queue_runs_on_reopening():
    fight, path = asked("start; attack Rolf; move; next"), Path("a.toml")
    fight.session.save_to(path)
    fight.play("answer 2").session.close()
    text = path.read_text("utf-8")
    path.write_text(text[: text.index("[step.6]") + 20], "utf-8")
    assert Session.resume(path).state == fight.state


@pytest.mark.parametrize("seed", range(20))
def test_any_run_of_commands_answers_and_plans_survives_reopening_undoing_and_export(seed):
    random, path = Random(seed), Path("a.toml")
    session = Fight(seed=seed).session
    session.save_to(path)

    def moment():
        return [played.after for played in session.history.steps], session.agenda

    moments, questions = {1: moment()}, set()
    for _line in range(150):
        play_with_questions(random, session)
        assert (session.question is None) == (not session.agenda.waiting)
        questions.add(session.question and (session.question.id, session.question.name, session.question.kind))
        moments[len(session.history.done)] = moment()
    assert len({each[0] for each in questions if each}) == len(questions - {None}) > 3
    last, entries = moment(), session.entries
    session.close()
    session = Session.resume(path)
    assert (moment(), session.entries, read_save(path).notices) == (last, entries, [])
    lines = [line for line in export(session.history, "script").split("\n") if line and not line.startswith("#")]
    assert Session.new(session.heading.scenario, seed + 1).played_on(lines).state == session.state
    for count in range(len(session.history.done) - 1, 0, -1):
        session.execute("undo")
        assert moment() == moments[count]


def test_a_long_queue_adds_to_the_save_in_step_with_its_length_and_comes_back_whole():
    def queued(count):
        fight = Fight("start; set Ida armour=50", ask="players")
        fight.session.save_to(path := Path(f"{count}.toml"))
        size = path.stat().st_size
        fight.play("attack Ida by Rolf force; plan Nell cover;" * count + "cancel 3; answer ? rest; undo")
        assert read_save(path).entries == fight.session.entries
        return path.stat().st_size - size

    assert queued(50) < 11 * queued(5)
