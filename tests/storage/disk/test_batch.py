"""A change to several files happens whole, or not at all, or is finished at the next start."""

import errno
import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from tests.support import BUNDLED, Fight, tracker
from tracker.errors import BadFile
from tracker.storage.disk import batch, files
from tracker.storage.disk.paths import data_folder
from tracker.storage.editing.draft import Draft
from tracker.storage.editing.unsaved import backups_folder
from tracker.storage.editing.uses import rename
from tracker.storage.saves.save_file import read_save
from tracker.storage.scenario.reading import read_scenario

FILES = {
    "party.toml": '[[combatant]]\nname = "Ann"\nplayer = true\n',
    "one.toml": 'include = ["party.toml"]\nnext = "two"\n[[combatant]]\nname = "Owl"\nside = "x"\nowner = "Ann"\n',
    "two.toml": 'include = ["party.toml"]\n[[combatant]]\nname = "Orc"\n[[event]]\ndo = ["fear Ann"]\n',
}
# It dies just before its Nth change to a folder, with no clean-up of any kind.
DYING = """
import os, sys
changes = iter(range(int(sys.argv.pop(1)), -1, -1))
def dying(change):
    return lambda *arguments, **options: change(*arguments, **options) if next(changes) else os._exit(9)
os.replace, os.link, os.unlink = map(dying, (os.replace, os.link, os.unlink))
"""
RENAMING = """
from pathlib import Path
from tracker.storage.editing.draft import Draft
from tracker.storage.editing.uses import rename
draft = Draft(Path("one.toml"), keeps_unsaved=False)
rename(draft, draft.entry_of("combatant", "Ann"), "Mia")
draft.files.save()
"""
PARTY = 'sys.argv[1:] = ["party", "fight.sav"]\nfrom tracker.cli.main import main\nmain()'


def write():
    for name, text in FILES.items():
        Path(name).write_text(text)


def texts():
    return {name: Path(name).read_text() for name in FILES}


def renamed():
    write()
    draft = Draft(Path("one.toml"))
    rename(draft, draft.entry_of("combatant", "Ann"), "Mia")
    return draft


def save_fight():
    session = Fight("set Ann name=Mia; wound Mia light", scenario=read_scenario(Path("one.toml")).playable).session
    session.save_to(Path("fight.sav"))
    session.close()


@pytest.mark.parametrize("work", [RENAMING, PARTY], ids=["rename", "party"])
def test_after_a_kill_at_any_write_every_encounter_is_as_it_was_or_as_it_should_be(work):
    write()
    save_fight()
    found, was_torn = [], False
    for changes in count():
        write()
        shutil.rmtree("backups", ignore_errors=True)
        status = subprocess.run([sys.executable, "-c", DYING + work, str(changes)], capture_output=True).returncode
        was_torn |= len({"Mia" in text for text in texts().values()}) > 1
        batch.finish_interrupted_changes()
        found.append(texts())
        for name in FILES:
            read_scenario(Path(name))
        if status != 9:
            break
    assert (status, was_torn, all("Mia" in text for text in found[-1].values())) == (0, True, True)
    assert all(each in (FILES, found[-1]) for each in found)


def cut_short(monkeypatch):
    draft = renamed()
    saving = batch.save_file

    def dying(path, *arguments, **options):
        if path.name == "one.toml":
            raise KeyboardInterrupt
        saving(path, *arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(batch, "save_file", dying)
        draft.files.save()


def test_any_verb_finishes_it_and_says_so_and_nothing_is_left_to_recover(monkeypatch):
    cut_short(monkeypatch)
    result = tracker("check", "one.toml")
    assert (result.returncode, result.stderr.count("is now finished"), "owner: Mia" in result.stdout) == (0, 1, True)
    assert (tracker("check", "one.toml").stderr, Draft(Path("one.toml")).files.is_recovered) == ("", False)


def test_a_file_edited_meanwhile_is_left_alone_and_what_it_lacks_is_named(monkeypatch):
    cut_short(monkeypatch)
    Path("one.toml").write_text("# mine\n")
    [told] = batch.finish_interrupted_changes()
    assert ("one.toml.unfinished" in told.message, Path("one.toml").read_text()) == (True, "# mine\n")
    assert 'owner = "Mia"' in Path("one.toml.unfinished").read_text()


def test_a_full_disk_at_the_last_file_takes_back_the_others(monkeypatch):
    draft, move = renamed(), files.move

    def failing(source, target):
        if target.name == "one.toml":
            raise OSError(errno.ENOSPC, "full")
        move(source, target)

    with monkeypatch.context() as patch, pytest.raises(BadFile, match="the disk is full"):
        patch.setattr(files, "move", failing)
        draft.files.save()
    assert (texts(), batch.finish_interrupted_changes()) == (FILES, [])
    draft.files.reload_if_changed()
    draft.files.save()
    assert all("Mia" in text for text in texts().values())


def test_a_read_only_file_is_not_replaced_and_neither_are_the_others():
    draft = renamed()
    save_fight()
    Path("two.toml").chmod(0o444)
    with pytest.raises(BadFile, match=r"two\.toml: This file is read-only"):
        draft.files.save()
    assert "read-only" in tracker("party", "fight.sav").stderr
    assert (texts(), Path("backups").exists()) == (FILES, False)


def test_edits_that_cannot_be_recovered_are_not_said_to_be_and_outlast_a_save():
    renamed()
    Path("one.toml").write_text(FILES["one.toml"] + "armour = 2\n")
    draft = Draft(Path("one.toml"))
    draft.files.save()
    assert (draft.files.is_recovered, "Mia" in draft.files.text) == (False, False)
    copies = {copy.stem: copy.read_text() for copy in backups_folder().iterdir()}
    assert ([each.name for each in draft.files.conflicts], "armour" in copies.pop("one-newer")) == (["one.toml"], True)
    assert ["Mia" in text for text in copies.values()] == [True] * 3
    assert draft.files.undo() and "Mia" in draft.files.text


def test_a_file_that_was_only_touched_has_its_edits_recovered():
    renamed()
    os.utime("one.toml", (1, 1))
    draft = Draft(Path("one.toml"))
    assert (draft.files.is_recovered, "Mia" in draft.files.text, draft.files.conflicts) == (True, True, [])


def test_a_save_names_no_folder_and_still_finds_its_scenario(tmp_path):
    write()
    save_fight()
    assert tmp_path.name not in Path("fight.sav").read_text()
    Path("far/away").mkdir(parents=True)
    assert read_save(Path(shutil.copy("fight.sav", "far/away"))).heading.scenario.file == str(
        Path("one.toml").resolve()
    )


def test_on_another_machine_it_finds_the_one_beside_its_folder_or_the_bundled_one():
    write()
    save_fight()
    Fight(scenario=read_scenario(BUNDLED[0]).playable).session.save_to(Path("bundled.sav"))
    shutil.rmtree(data_folder())
    Path("saves").mkdir()
    assert read_save(Path(shutil.copy("fight.sav", "saves"))).heading.scenario.file == str(Path("one.toml").resolve())
    assert read_save(Path("bundled.sav")).heading.scenario.file == str(BUNDLED[0])


@pytest.mark.parametrize(
    ("options", "start"), [(("story.HTML",), "<!"), (("story.md",), "#"), (("story.html", "--format", "markdown"), "#")]
)
def test_an_export_takes_its_format_from_the_name_of_its_file(options, start):
    write()
    save_fight()
    tracker("export", "fight.sav", "-o", *options)
    assert Path(options[0]).read_text("utf-8").startswith(start)
