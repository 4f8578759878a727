import errno
import os
import re
import tempfile
import tomllib
from bisect import bisect
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support import Fight, scenario_of
from tracker.errors import BadFile
from tracker.session import Session
from tracker.storage.saves import save_file
from tracker.storage.saves.index import SaveFollower, summarise_save
from tracker.storage.saves.journal import Journal, SaveInUse
from tracker.storage.saves.save_file import DamagedSave, read_save

SAVE = Path("fight.toml")


def saved(script="start; attack Rolf dice 15 2 9; say Стой, ёж!; undo; redo; next"):
    fight = Fight("")
    fight.session.save_to(SAVE)
    return fight.play(script)


def closed(*script):
    fight = saved(*script)
    fight.session.close()
    return fight


def test_a_save_is_one_toml_file_that_only_grows():
    fight, texts = saved(""), []
    for line in ("start", "attack Rolf", "undo", "redo", "reroll"):
        fight.play(line)
        texts.append(SAVE.read_text("utf-8"))
        assert texts[-1].startswith(texts[max(0, len(texts) - 2)])
    fight.session.close()
    document = tomllib.loads(texts[-1])
    assert (document["format"], document["seed"], document["step"]["2"]["command"]) == (2, 1, "attack Rolf")
    attack = document["step"]["2"]
    assert (attack["id"], attack["intent"]) == (2, {"do": "attack", "targets": [3]})
    assert [(die["who"], die["kind"]) for die in attack["rolled"][:2]] == [(0, "attack"), (3, "defence")]
    assert [path.name for path in Path().iterdir()] == [SAVE.name]


def test_cut_at_every_byte_of_its_last_entries_it_opens_with_every_whole_command():
    fight = saved("start")
    sizes, states = [SAVE.stat().st_size], [fight.state]
    for line in ("attack Rolf dice 15 2 9", "say Стой, ёж!", "undo", "next"):
        states.append(fight.play(line).state)
        sizes.append(SAVE.stat().st_size)
    fight.session.close()
    data = SAVE.read_bytes()
    for cut in range(sizes[0], len(data) + 1):
        SAVE.write_bytes(data[:cut])
        # An entry is whole without its last line break.
        whole = max(place for place, size in enumerate(sizes) if size - 1 <= cut)
        session = Session.resume(SAVE)
        assert session.state == states[whole], cut
        assert bool(session.notices) == bool(data[sizes[whole] : cut].strip()), cut
        if cut % 7 == 0 or abs(cut - sizes[whole]) < 3:
            session.execute("note after")
            assert (read_save(SAVE).history.state, read_save(SAVE).notices) == (states[whole], [])
            assert len(tomllib.loads(SAVE.read_text("utf-8"))["step"]) == whole + 3
        session.close()


def test_cut_at_every_byte_of_a_wait_and_a_correction_it_opens_as_it_stood_and_plays_on_to_the_same_end():
    duel = scenario_of('combatant = [{ name = "Al", side = "a" }, { name = "Bo", side = "b", player = true }]')
    # Without the library, which is most of what each reading would cost.
    duel = replace(duel, weapon={"unarmed": duel.weapon["unarmed"]}, library={}, ability={}, library_condition={})
    fight = Fight("start dice 20 1", scenario=duel, ask="players")
    fight.session.save_to(SAVE)
    lines = ["attack Bo rolled Al 15", "say ёж", "answer dodge 20", "correct 2 rolled Al 3"]
    moments = {SAVE.stat().st_size: (0, fight.state, fight.session.agenda)}
    for done, line in enumerate(lines, 1):
        fight.play(line)
        moments[SAVE.stat().st_size] = done, fight.state, fight.session.agenda
    fight.session.close()
    data, entries = SAVE.read_bytes(), fight.session.entries
    ends = [found.end() for found in re.finditer(rb'(?m)^sum = ".*"', data)][-len(entries) :]
    assert {"agenda", "correction"} <= {entry.kind for entry in entries}
    for cut in range(min(moments), len(data) + 1):
        SAVE.write_bytes(data[:cut])
        assert read_save(SAVE).entries == entries[: bisect(ends, cut)], cut
        if cut - 9 in moments:
            session = Session.resume(SAVE)
            done, *stood = moments[cut - 9]
            assert [session.state, session.agenda] == stood
            for line in lines[done:]:
                session.run_line(line, "players")
            session.close()
            assert read_save(SAVE).history.state == fight.state


def test_zeros_left_by_a_power_cut_are_a_torn_entry():
    closed()
    data = SAVE.read_bytes()
    hole = data.rindex(b"[step.6]") + 12
    for torn, entries in ((data + b"\0" * 500, 6), (data[:hole] + b"\0" * 9 + data[hole + 9 :], 5)):
        SAVE.write_bytes(torn)
        assert (len(read_save(SAVE).entries), len(read_save(SAVE).notices)) == (entries, 1)


@pytest.mark.parametrize(
    ("old", "new"),
    [("die = 15", "die = 16"), ("die = 15", "die = = 15"), ("[step.2.end]", "[step.2.emd]"), ("[step.2]", "")],
)
def test_damage_is_named_with_its_line_and_the_fight_before_it_is_offered(old, new):
    closed()
    text = SAVE.read_text("utf-8").replace(old, new, 1)
    SAVE.write_text(text, "utf-8")
    with pytest.raises(DamagedSave) as damage:
        Session.resume(SAVE)
    line = damage.value.faults[0].line
    assert text[: text.index("[step.1.end]")].count("\n") < line <= text[: text.index("[step.3]")].count("\n")
    copy = Session.from_save(damage.value.intact)
    copy.save_to(Path("copy.toml"))
    assert (len(read_save(Path("copy.toml")).entries), SAVE.read_text("utf-8")) == (1, text)


def test_a_newer_format_is_refused_and_left_alone():
    closed()
    text = SAVE.read_text("utf-8").replace("format = 2", "format = 3") + "torn"
    SAVE.write_text(text, "utf-8")
    with pytest.raises(BadFile, match="newer tracker"):
        Session.resume(SAVE)
    assert SAVE.read_text("utf-8") == text


def test_a_save_past_the_limit_is_refused_unread():
    with SAVE.open("wb") as file:
        file.truncate(save_file.MAX_SAVE + 1)
    with pytest.raises(BadFile, match="256 MiB"):
        read_save(SAVE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_save_that_a_windows_editor_saved_again_opens_and_goes_on(encoding):
    fight = closed("start; say Пётр; attack Rolf")
    SAVE.write_bytes(SAVE.read_text("utf-8").rstrip().replace("\n", "\r\n").encode(encoding))
    assert (summarise_save(SAVE).title, summarise_save(SAVE).round) == ("Test cast", 1)
    session = Session.resume(SAVE)
    assert (session.entries, session.notices) == (fight.session.entries, [])
    session.execute("next")
    assert read_save(SAVE).history.state == session.state


def test_numbered_copies_hidden_flags_and_initiative_survive_resuming():
    fight = closed("start; add Thug x3; remove Thug 1; hide Thug 2; init Thug 3 16; next; undo")
    resumed = Session.resume(SAVE)
    assert resumed.state == fight.state
    assert [(one.name, one.sheet.hidden) for one in resumed.state.everyone()[-2:]] == [
        ("Thug 2", True),
        ("Thug 3", False),
    ]
    resumed.execute("redo")
    assert resumed.state == fight.play("redo").state


def test_a_second_writer_is_refused_and_readers_are_welcome():
    fight = saved()
    with pytest.raises(SaveInUse):
        Session.resume(SAVE)
    assert read_save(SAVE).history.state == fight.state
    fight.session.close()
    assert Session.resume(SAVE).state == fight.state


def test_a_new_fight_never_overwrites_another():
    closed()
    before, other = SAVE.read_bytes(), Fight()
    other.session.save_to(SAVE)
    assert (SAVE.read_bytes(), other.session.journal.path.name) == (before, "fight-2.toml")
    with pytest.raises(BadFile, match="exists"):
        Fight().session.save_to(SAVE, exactly=True)


@pytest.mark.parametrize(("code", "words"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")])
def test_play_goes_on_through_a_failing_disk_and_all_is_written_when_it_is_cured(monkeypatch, code, words):
    def fail(_descriptor):
        raise OSError(code, "failed")

    fight = saved()
    with monkeypatch.context() as failing:
        failing.setattr(os, "fsync", fail)
        assert words in fight.play("next; next").session.journal.save_error
    fight.session.journal.flush()
    assert (fight.session.journal.save_error, read_save(SAVE).entries) == (None, fight.session.entries)


def test_a_save_deleted_in_mid_fight_is_written_again():
    fight = saved()
    SAVE.unlink()
    assert read_save(fight.play("next").session.journal.path).entries == fight.session.entries
    assert fight.session.journal.path == SAVE


def test_a_save_replaced_in_mid_fight_is_left_alone_and_the_fight_goes_on_beside_it():
    fight = saved()
    SAVE.write_text("someone else's")
    assert read_save(fight.play("next").session.journal.path).entries == fight.session.entries
    assert SAVE.read_text() == "someone else's"


def test_a_save_that_was_only_touched_stays_the_save():
    fight = saved()
    os.utime(SAVE, (1, 1))
    assert fight.play("next").session.journal.path == SAVE


@pytest.mark.skipif(not hasattr(os, "seteuid"), reason="needs POSIX permissions")
def test_a_save_in_a_read_only_folder_plays_on_and_is_written_once_it_may_be():
    with tempfile.TemporaryDirectory() as name:
        folder, fight, user = Path(name), Fight(), os.geteuid()
        fight.session.save_to(path := folder / "fight.toml")
        fight.session.close()
        path.chmod(0o444)
        folder.chmod(0o555)
        # Permissions do not bind root.
        os.seteuid(user or 65534)
        try:
            session = Session.resume(path).played_on(["next"])
        finally:
            os.seteuid(user)
            folder.chmod(0o700)
            path.chmod(0o600)
        assert (session.journal.save_error, len(read_save(path).entries)) == ("permission denied", 1)
        session.execute("next")
        assert (session.journal.save_error, len(read_save(path).entries)) == (None, 3)


def stale_copy_moved_over(fight):
    stale = SAVE.read_bytes()
    fight.play("next; next; next; next")
    Path("copy").write_bytes(stale)
    Path("copy").replace(SAVE)
    return stale


@pytest.mark.parametrize("notice", [Journal.flush, Journal.close])
def test_a_save_replaced_or_deleted_after_the_last_command_is_noticed_while_idle_and_on_the_way_out(notice):
    fight = saved("start")
    journal, stale = fight.session.journal, stale_copy_moved_over(fight)
    notice(journal)
    assert (SAVE.read_bytes(), journal.path.name, len(read_save(journal.path).entries)) == (stale, "fight-2.toml", 5)
    journal.close()
    session = Session.resume(journal.path)
    journal.path.unlink()
    notice(session.journal)
    assert len(read_save(journal.path).entries) == 5


def test_a_follower_goes_where_the_fight_goes_until_the_old_file_is_played_again():
    fight = saved("start")
    follower = SaveFollower(SAVE)
    stale_copy_moved_over(fight)
    fight.session.journal.flush()
    assert (follower.has_news(), follower.save.history.state) == (True, fight.state)
    fight.session.save_to(Path("elsewhere/again.toml"))
    fight.play("next")
    assert (follower.has_news(), follower.save.history.state) == (True, fight.state)
    assert SaveFollower(SAVE).save.history.state == fight.state
    Session.resume(SAVE).close()
    assert len(SaveFollower(SAVE).save.entries) == 1


def test_a_closed_save_is_not_written_or_locked_again_by_a_late_look_at_it():
    journal = closed().session.journal
    SAVE.unlink()
    journal.flush()
    assert list(Path().iterdir()) == []
