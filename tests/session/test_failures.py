"""An error of the tracker's own costs one command, and the fight opens and goes on."""

import shutil
from pathlib import Path

import msgspec.inspect
import pytest

from tests.support import ROOT, Fight
from tracker.fight import commands as c
from tracker.rules.step import RULES
from tracker.session import Session, agenda_runner, auto_player, dispatch
from tracker.storage.disk.paths import data_folder
from tracker.storage.saves import entries
from tracker.storage.saves.save_file import Heading

STUCK = ROOT / "tests/saves/stuck"
EVENT = '[[event]]\nname = "alarm"\nround = 2\ndo = ["note first", "cover Nell"]'


def broken(*_arguments):
    raise ZeroDivisionError


def reopened(fight):
    fight.session.save_to(Path("fight.toml"))
    fight.session.close()
    return Session.resume(Path("fight.toml"))


@pytest.mark.parametrize("ask", ["defences", "players", "everyone"])
def test_an_events_newcomer_rolls_initiative_whoever_is_asked(ask):
    fight = Fight(extra='[[event]]\nname = "help"\ndo = ["add Ally side=crew player=yes"]')
    fight.ask = ask
    fight.play("trigger help")
    if ask != "defences":
        assert (fight.session.question.name, fight.session.question.kind) == ("Ally", "initiative")
        assert fight.play("answer 19")["Ally"]["initiative"] == 19
    assert fight["Ally"]["status"] == "ready"


def test_a_save_that_an_events_newcomer_once_stopped_plays_on():
    session = Session.resume(Path(shutil.copy(STUCK / "format-2-newcomer.toml", "copy.toml")))
    assert (session.state.round, session.state.roster[-1].name, session.notices) == (2, "Bowman 2", [])
    assert session.played_on(["undo"]).state.round == 1


def test_a_save_that_a_list_in_an_events_command_once_stopped_plays_on():
    session = Session.resume(Path(shutil.copy(STUCK / "format-2-list.toml", "copy.toml")))
    assert (session.state[0].sheet.immune, session.notices, session.agenda.auto) == (("burning",), [], None)
    assert session.state.round == 3


def test_nothing_in_a_save_is_of_no_type():
    assert "AnyType" not in repr(msgspec.inspect.multi_type_info([Heading, entries._Record]))


@pytest.mark.logs_errors
def test_a_line_of_an_event_that_fails_is_told_and_the_rest_is_done(monkeypatch):
    monkeypatch.setitem(RULES, c.Note, broken)
    fight = Fight("start; wait 1 rounds", extra=EVENT)
    assert "error of its own (ZeroDivisionError)" in fight.log
    assert (fight.state.round, fight["Nell"]["cover"]) == (2, "covered")
    assert reopened(fight).state == fight.state


@pytest.mark.logs_errors
def test_a_queued_command_that_fails_is_dropped_and_those_behind_it_run(monkeypatch):
    fight = Fight("start; check Ida spirit; note first; cover Nell", ask="players")
    monkeypatch.setitem(RULES, c.Note, broken)
    [dropped] = fight.play("answer 12").outcome.dropped
    assert dropped.notice.startswith("Not done: note first. The tracker met an error of its own")
    assert "ZeroDivisionError" in (data_folder() / "errors.log").read_text("utf-8")
    assert (fight.session.agenda.waiting, fight["Nell"]["cover"]) == ((), "covered")
    assert len(fight.play("undo").session.agenda.waiting) == 3


@pytest.mark.logs_errors
@pytest.mark.parametrize("part", ["choose", "reason_to_stop", "write", "with_questions"])
def test_whatever_fails_in_an_unfinished_auto_the_fight_opens_and_says_so(monkeypatch, part):
    fight = Fight("set Rolf player=no; start; next; next; next")
    with monkeypatch.context() as cut_off:
        cut_off.setattr(dispatch.Dispatch, "run_queue", lambda _dispatch: None)
        fight.session.run_line("auto all force", "everyone")
    holders = {"write": auto_player.CachingLineWriter, "with_questions": agenda_runner}
    monkeypatch.setattr(holders.get(part, auto_player), part, broken)
    session = reopened(fight)
    assert session.agenda.auto is None
    assert ["Not done: auto." in notice and "ZeroDivisionError" in notice for notice in session.notices] == [True]
    assert session.played_on(["undo"]).agenda.auto is None


@pytest.mark.logs_errors
def test_a_waiting_command_that_fails_at_its_answer_can_be_cancelled(monkeypatch):
    fight = Fight("start; check Ida spirit", ask="players")
    monkeypatch.setitem(RULES, c.Check, broken)
    session = reopened(fight)
    with pytest.raises(ZeroDivisionError):
        session.run_line("answer 12")
    assert session.played_on(["cancel"]).agenda.waiting == ()
