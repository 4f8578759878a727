"""The saved fights on the home screen."""

from pathlib import Path

from tests.ui.driving import SAVE, Piloted, saved
from tracker.storage.saves.save_file import read_save


def test_saved_fights_are_listed_searched_renamed_and_trashed():
    entries = saved("start; kill side:gang; end").entries

    async def scene(hands):
        assert "round 1, won: law · 20" in hands.screen
        await hands.type("/won⏎tThe inn⏎")
        assert "› The inn" in hands.screen
        assert (read_save(SAVE).entries, read_save(SAVE).notices) == (entries, [])
        await hands.type("⏎")
        assert hands.find("replay", "header")
        await hands.type("M/inn⏎x")
        assert "Moved to" in hands.screen and "The inn" not in hands.screen

    Piloted(None).run(scene)
    assert (SAVE.exists(), read_save(Path("saves/trash/fight.toml")).entries) == (False, entries)


def test_opening_a_new_encounter_keeps_the_unfinished_one():
    async def scene(hands):
        await hands.type("nnM↓⏎")
        assert hands.commands == []
        await hands.type("M⏎")
        assert hands.commands == ["start", "next"]

    Piloted().run(scene)


def test_a_table_that_was_left_does_not_take_its_save_back(monkeypatch):
    monkeypatch.setattr("tracker.ui.table.page.TablePage.tick_interval", 0.001)

    async def scene(hands):
        await hands.type("nM")
        assert not list(Path("saves").glob(".*.lock"))

    Piloted().run(scene)


def test_a_file_that_cannot_be_opened_is_said_under_its_name():
    async def scene(hands):
        await hands.type("onowhere⏎")
        assert hands.find("↑")[1] == hands.find("› File")[1] + 1
        await hands.type("⌧tutorial⏎n")
        assert hands.commands == ["start"]

    Piloted(None).run(scene)


def test_a_damaged_save_is_offered_as_a_copy():
    saved("start; next; next")
    damaged = SAVE.read_text("utf-8").replace("[step.2]", "[step.2")
    SAVE.write_text(damaged, "utf-8")

    async def scene(hands):
        await hands.type("⏎")
        assert "A damaged save" in hands.screen
        await hands.type("⏎")
        assert (hands.commands, SAVE.read_text("utf-8")) == (["start"], damaged)

    Piloted(None).run(scene)


def test_at_home_a_click_selects_and_a_second_opens():
    async def scene(hands):
        await hands.click("A blank fight", "choices")
        assert hands.page is None and "empty table" in hands.screen
        await hands.click("A blank fight", "choices")
        assert hands.page.state.scenario.title == "New fight"

    Piloted(None).run(scene)
