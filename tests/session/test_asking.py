"""Who is asked: the GM, a phone, or nobody."""

import pytest

from tests.support import Fight
from tracker.fight.session_commands import Answer
from tracker.session.players.asking import AskingPolicy
from tracker.session.players.attendance import Attendance
from tracker.storage.saves.links import TABLE_SEAT, Links

IDA = "0"
SHOT = "attack Ida with gun by Rolf force"
LEFT_TO_THE_TRACKER = Answer(dice=(None,))


def policy_for(fight, dice_mode="tracker", opened=(), **switches):
    links = Links(**{"tokens": {TABLE_SEAT: "t", IDA: "i"}, "opened": set(opened), "is_serving": True, **switches})
    policy = AskingPolicy(fight.session, links, lambda: dice_mode)
    policy.attendance = Attendance(links)
    return policy


def waiting_on(line, ask="players", script="start"):
    fight = Fight(script)
    fight.session.run_line(line, ask)
    return fight


@pytest.mark.parametrize(
    ("dice_mode", "links", "ask"),
    [
        ("tracker", {}, "defences"),
        ("tracker", {"opened": [TABLE_SEAT]}, "defences"),
        ("tracker", {"opened": [IDA]}, "players"),
        ("tracker", {"opened": [IDA], "takes_answers": False}, "defences"),
        ("tracker", {"opened": [IDA], "is_serving": False}, "defences"),
        ("players", {}, "players"),
        ("table", {"opened": [IDA]}, "everyone"),
    ],
)
def test_players_with_phones_roll_their_own_dice(dice_mode, links, ask):
    assert policy_for(Fight(), dice_mode, **links).ask == ask


def test_a_question_is_left_to_a_phone_only_while_it_is_connected():
    fight = waiting_on("check Ida strength")
    policy = policy_for(fight)
    question = fight.session.question
    assert not policy.is_on_a_phone(question)
    policy.attendance.connect(IDA)
    assert policy.is_on_a_phone(question)
    policy.attendance.disconnect(IDA)
    assert policy.has_phone(question.who) and not policy.is_on_a_phone(question)


def test_a_hidden_players_question_stays_with_the_gm():
    fight = waiting_on("check Ida strength", script="start;hide Ida")
    policy = policy_for(fight)
    policy.attendance.connect(IDA)
    assert not policy.is_on_a_phone(fight.session.question)


def test_attendance_counts_players_and_knows_a_first_visit():
    attendance = policy_for(Fight()).attendance
    assert [attendance.connect(seat) for seat in (IDA, IDA, TABLE_SEAT)] == [True, False, True]
    attendance.disconnect(IDA)
    assert attendance.connected_players == 1


def test_the_tracker_goes_on_rolling_for_a_player_with_no_phone():
    fight = waiting_on("check Nell strength", script="set Nell player=true;start")
    assert policy_for(fight, "tracker", opened=[IDA]).automatic_answer() == LEFT_TO_THE_TRACKER
    assert policy_for(fight, "players", opened=[IDA]).automatic_answer() is None


@pytest.mark.parametrize(("ask", "answer"), [("players", LEFT_TO_THE_TRACKER), ("everyone", None)])
def test_a_die_that_cannot_fail_is_asked_only_where_every_die_is(ask, answer):
    fight = waiting_on("check Ida strength +20", ask)
    assert policy_for(fight, "players").automatic_answer() == answer


def test_a_standing_defence_answers_until_an_undo():
    fight = waiting_on(SHOT, "defences")
    policy = policy_for(fight)
    assert policy.automatic_answer() is None
    policy.standing_defences.keep(fight.session.question.who, "dodge")
    assert policy.automatic_answer().defence.kind == "dodge"
    policy.standing_defences.expire(fight.session.run_line("undo"))
    fight.session.run_line(SHOT, "defences")
    assert policy.automatic_answer() is None


def test_a_standing_defence_that_the_rules_forbid_is_not_given():
    fight = Fight().until("Rolf")
    fight.session.run_line("attack Ida with gun", "defences")
    policy = policy_for(fight)
    policy.standing_defences.keep(fight.session.question.who, "block")
    assert policy.automatic_answer() is None
