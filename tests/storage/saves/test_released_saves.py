"""Every save that a released version wrote still opens whole. The files in tests/saves are never regenerated."""

import errno
import json
import shutil
from pathlib import Path
from typing import get_args
from unittest.mock import Mock

import pytest

from tests.support import ROOT, assert_told
from tracker.cli.report import fight_json
from tracker.fight.commands import Play
from tracker.fight.facts import FACT_TYPES
from tracker.fight.history import EntryKind
from tracker.fight.session_commands import Correct, Drop, Insert
from tracker.session import Session
from tracker.storage.saves.save_file import read_save

SAVES = sorted((ROOT / "tests/saves").glob("*.toml"))


def holds(found, wanted):
    """Later versions may add keys, and change none."""
    if isinstance(wanted, dict):
        return all(key in found and holds(found[key], value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(holds, found, wanted))
    return found == wanted


@pytest.mark.parametrize("save", SAVES, ids=lambda path: path.stem)
def test_it_opens_as_it_was_left_and_plays_on(save):
    session = Session.resume(Path(shutil.copy(save, "copy.toml")))
    assert session.notices == []
    assert holds(fight_json(session.history), json.loads(save.with_suffix(".json").read_text("utf-8")))
    for played in session.history.steps:
        assert_told(played)
    session.execute("undo")
    session.close()
    assert Session.resume(Path("copy.toml")).state == session.state


def test_together_they_hold_every_kind_of_fact():
    """So no fact can be renamed unnoticed. A new kind of fact needs a new save here."""
    held = {type(fact) for save in SAVES for entry in read_save(save).entries for fact in entry.facts}
    assert set(FACT_TYPES) - held == set()


def test_the_sample_is_a_finished_fight():
    sample = read_save(ROOT / "saves/sample.toml")
    assert (sample.history.state.ended, sample.notices) == (True, [])


FORMAT_1 = [save for save in SAVES if save.name.startswith("format-1")]


@pytest.mark.parametrize("save", FORMAT_1, ids=lambda path: path.stem)
def test_format_1_is_left_alone_until_it_is_played_on_and_then_its_original_is_kept(save):
    path = Path(shutil.copy(save, "old.toml"))
    Session.resume(path).close()
    assert ([*Path().glob("*old*")], path.read_bytes()) == ([path], save.read_bytes())
    session = Session.resume(path).played_on(["note one", "note two"])
    session.close()
    assert Path("old.format-1.bak").read_bytes() == save.read_bytes()
    upgraded, old = read_save(path), read_save(save)
    assert (upgraded.heading.format, upgraded.notices, upgraded.entries[:-2]) == (2, [], old.entries)


def test_an_upgrade_that_fails_leaves_the_old_save_whole_and_is_made_later(monkeypatch):
    path = Path(shutil.copy(FORMAT_1[0], "old.toml"))
    session = Session.resume(path)
    with monkeypatch.context() as failing:
        failing.setattr(Path, "replace", Mock(side_effect=OSError(errno.ENOSPC, "full")))
        session.execute("note one")
    assert (session.journal.save_error, path.read_bytes()) == ("the disk is full", FORMAT_1[0].read_bytes())
    session.close()
    assert (read_save(path).entries, len([*Path().glob("*.bak")])) == (session.entries, 1)


@pytest.mark.parametrize("save", FORMAT_1, ids=lambda path: path.stem)
def test_a_fight_of_format_1_is_decided_again_as_it_was_played(save, monkeypatch):
    monkeypatch.setattr("tracker.session.corrections.revision._Reviser.is_back_at", lambda *_arguments: False)
    session = Session.resume(Path(shutil.copy(save, "old.toml")))
    before = [(played.after, played.entry.dice) for played in session.history.steps]
    session.execute("insert 1 note forgotten")
    session.close()
    assert [(played.after, played.entry.dice) for played in read_save(Path("old.toml")).history.steps[1:]] == before


def test_together_they_hold_every_kind_of_command_and_entry():
    """So none can be renamed unnoticed. A new kind of command needs a new save here."""
    entries = [entry for save in SAVES for entry in read_save(save).entries]
    assert set(get_args(Play)) | {Correct, Insert, Drop} <= {type(entry.intent) for entry in entries}
    assert {entry.kind for entry in entries} == set(get_args(EntryKind))


def test_a_kept_save_still_waits_and_its_queue_and_plan_run():
    session = Session.resume(Path(shutil.copy(SAVES[0].with_name("format-2-waiting.toml"), "copy.toml")))
    assert (session.question.name, session.question.kind, session.question.needs) == ("Ida", "defence", 16)
    outcome = session.run_line("answer 20")
    assert [played.entry.command for played in outcome.played] == [
        "attack Ida dodge",
        "set Nell side=none",
        "next",
        "cover Nell",
    ]


def test_a_saved_event_still_knows_whom_its_lines_mean():
    save = next(each for each in SAVES if each.stem == "format-2-repeating-add")
    session = Session.resume(Path(shutil.copy(save, "copy.toml")))
    session.execute("wait 1 rounds")
    session.close()
    assert [one.sheet.hidden for one in session.state.roster] == [False, True, True, True]
