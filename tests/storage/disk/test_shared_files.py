"""Files that are read-only or that another program has open. Windows refuses what other systems allow."""

import errno
import os
import stat
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support import Fight
from tracker.errors import BadFile
from tracker.session import Session
from tracker.storage.disk import files
from tracker.storage.disk.files import save_file
from tracker.storage.saves.index import SaveFollower, move_to_trash, retitle
from tracker.storage.saves.save_file import read_save

SAVE = Path("fight.toml")
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses this")


def saved():
    fight = Fight("start")
    fight.session.save_to(SAVE)
    return fight


@pytest.mark.parametrize("is_supported", [True, False])
def test_on_macos_an_entry_is_flushed_past_the_drives_cache_where_that_can_be_done(monkeypatch, is_supported):
    fight, calls = saved(), []

    def control(_descriptor, command):
        if not is_supported:
            raise OSError(errno.EINVAL, "not on this drive")
        calls.append(command)

    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=control, F_FULLFSYNC="full"))
    monkeypatch.setattr(os, "fsync", lambda _descriptor: calls.append("plain"))
    fight.play("next")
    assert calls == ["full" if is_supported else "plain"]


@pytest.mark.parametrize(("refusals", "text"), [(2, "new"), (99, "old")])
def test_a_file_that_is_briefly_in_use_is_waited_for(monkeypatch, refusals, text):
    SAVE.write_text("old")
    replace, tries = Path.replace, iter(range(100))

    def refusing(source, target):
        if next(tries) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(Path, "replace", refusing)
    try:
        save_file(SAVE, b"new", overwrite=True)
    except BadFile as error:
        assert "another program has it open" in str(error)
    assert (SAVE.read_text(), list(Path().iterdir())) == (text, [SAVE])


@on_windows
def test_a_read_only_file_is_refused_with_nothing_left_behind_and_saved_once_it_may_be():
    SAVE.write_text("old")
    SAVE.chmod(stat.S_IREAD)
    with pytest.raises(BadFile, match="read-only"):
        save_file(SAVE, b"new", overwrite=True)
    assert list(Path().iterdir()) == [SAVE]
    SAVE.chmod(stat.S_IREAD | stat.S_IWRITE)
    save_file(SAVE, b"new", overwrite=True)
    assert SAVE.read_text() == "new"


@on_windows
@pytest.mark.parametrize("change", [move_to_trash, lambda path: retitle(path, "Other")])
def test_a_save_that_a_reader_holds_is_neither_trashed_nor_retitled_until_it_lets_go(change):
    saved().session.close()
    data = SAVE.read_bytes()
    with SAVE.open("rb"), pytest.raises(BadFile, match="another program has it open"):
        change(SAVE)
    assert (SAVE.read_bytes(), list(Path().glob(".*"))) == (data, [])
    change(SAVE)
    assert not SAVE.exists() or read_save(SAVE).heading.scenario.title == "Other"


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["appended", "rewritten"])
def test_play_goes_on_while_a_reader_holds_the_save_and_nothing_is_lost(line_end):
    saved().session.close()
    SAVE.write_bytes(SAVE.read_bytes().replace(b"\n", line_end))
    session, follower = Session.resume(SAVE), SaveFollower(SAVE)
    with SAVE.open("rb"):
        session.execute("next")
    session.close()
    assert (follower.has_news(), follower.save.entries) == (True, session.entries)
    assert list(Path().iterdir()) == [SAVE]


def test_a_save_in_play_is_not_trashed_from_another_window():
    fight = saved()
    with pytest.raises(BadFile, match="Another tracker"):
        move_to_trash(SAVE)
    fight.play("next").session.close()
    assert len(read_save(move_to_trash(SAVE)).entries) == 2
