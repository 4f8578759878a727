"""A row of the order begins with one number. Tags and initiative show only while they are needed."""

import pytest

from tests.ui.driving import SAVE, Hands, Piloted, saved
from tests.ui.table.test_crowds import panel, post
from tracker.text.language.i18n import set_language
from tracker.ui import requests

PLAIN = ["▶1 Anna ●●●", "2 ▸ Guard ×4 gate", "6 Boris ●●●", "7 Chief ●●●"]


def rows(hands):
    return [" ".join(row.split()) for row in hands.shows("order").split("\n")]


def test_a_row_has_only_its_place():
    assert rows(post()) == PLAIN


@pytest.mark.parametrize("before", ["", "a"])
def test_tags_take_the_place_of_the_numbers_until_one_is_finished(before):
    hands = post().press(before)
    assert rows(hands.press("#"))[-2] == "b Boris ●●●"
    assert "c3 Guard 3 ●●● gate" in rows(hands.press("c"))
    assert rows(hands.press("3"))[-1] == "7 Chief ●●●"
    assert rows(hands.press("#b"))[-1] == "7 Chief ●●●"
    assert rows(hands.press("#⎋"))[-1] == "7 Chief ●●●"


def test_the_replay_shows_tags_too():
    saved("start")
    hands = Hands(requests.ReplayFile(SAVE)).press("→")
    assert [rows(hands)[0][1].isdigit(), rows(hands.press("#"))[0][1].isalpha()] == [True, True]


def test_no_row_of_a_crowd_moves_when_the_tags_come():
    async def scene(hands):
        await hands.type("n")
        before = panel(hands, "order").split("\n")
        await hands.type("#")
        after = panel(hands, "order").split("\n")
        assert after != before and "Type the tag" in hands.screen
        assert [row[4:] for row in after] == [row[4:] for row in before]
        assert "Ember" in hands.screen

    Piloted("siege", 3).run(scene)


def test_before_the_start_only_a_fixed_initiative_is_shown():
    assert rows(Hands("tutorial"))[0] == "›1 Sam ●●● street init 20"
    assert "init" not in Hands("checkpoint").shows("order")


def test_the_sheet_has_the_initiative_of_each_turn():
    assert post().shows("sheet").split("\n")[0].endswith("init 20")
    assert "init 18, 8" in Hands("warden", 3).press("n").shows("sheet")


def test_a_folded_squad_has_the_number_of_its_first_who_stands():
    hands = post().press(":down Guard 1⏎")
    assert rows(hands)[1].startswith("3 ▸ Guard ×3 of 4, 1 down")
    assert hands.press("3").page.selected.name == "Guard 2"
    assert rows(hands)[1].startswith("▾ Guard")


@pytest.mark.parametrize(("language", "count"), [("en", "Guard ×3 of 4"), ("ru", "Guard ×3 из 4")])
def test_a_short_row_of_a_squad_does_not_read_as_one_of_its_copies(language, count):
    set_language(language)
    hands = post().press(":down Guard 1⏎:wound Guard 2 light⏎:effect Guard 3 blind⏎")
    assert count in hands.shows("order", 38, 4).split("\n")[1]


def test_a_sheet_labels_only_what_there_is():
    hands = post()
    labels = ("Wounds", "Sight", "Nerve")
    assert not any(label in hands.shows("sheet") for label in labels)
    hands.press(":wound Anna light⏎:effect Anna blind⏎:effect Anna fleeing⏎")
    assert all(f"\n{label} " in hands.shows("sheet") for label in labels)


@pytest.mark.parametrize(("language", "name"), [("en", "tutorial"), ("ru", "урок")])
def test_an_ordinary_sheet_is_whole_on_a_small_screen(language, name):
    set_language(language)

    async def scene(hands):
        for keys in ("n", "2"):
            await hands.type(keys)
            box = hands.top.panels["sheet"].box
            assert hands.page.view("sheet", box.width, box.height).extent.marks == ""

    Piloted(name, language=language).run(scene)
