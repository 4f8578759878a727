"""Answering ahead, cancelling further down, and how much can wait."""

from tests.support import Fight


def rolfs_turn():
    return Fight("set Nell player=yes; start; next; next", ask="players")


def test_a_second_defence_given_ahead_is_for_the_next_attack_and_leaves_the_first():
    fight = rolfs_turn()
    fight.play("attack Ida, Nell with torch force dice 2; attack Nell with unarmed dice 2")
    fight.play("answer for Nell dodge 20; answer for Nell block 19; answer for Ida dodge 20")
    assert fight.session.question is None
    assert "Nell: block 19" in fight.log


def test_a_defence_cannot_be_changed_once_its_die_is_asked_for():
    fight = rolfs_turn().play("attack Ida with unarmed; answer dodge")
    assert fight.refusal("answer block") == "die-wanted"


def test_a_hundred_plans_are_kept_and_no_more():
    fight = Fight("start" + "; plan Rolf move" * 100)
    assert fight.json["planned"] == {"Rolf": 100}
    assert fight.refusal("plan Rolf move") == "too-many"


def test_cancelling_a_command_queued_behind_auto_does_not_stop_it():
    fight = rolfs_turn().play("auto at Ida; note later; cancel 2")
    while fight.session.question is not None:
        fight.play("answer ? rest")
    assert fight.active != "Rolf"
