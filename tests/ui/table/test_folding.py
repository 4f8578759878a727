"""The action panel shows what is possible, and gives one line to what is not, or is the same many times."""

from pathlib import Path

import pytest

from tests.ui.driving import Hands, Piloted
from tracker.text.describe.names import folded_names
from tracker.text.language.i18n import set_language

YARD = """
combatant = [
  { name = "Anna", side = "blue", player = true, initiative = 20, weapons = ["rifle"], grenades = { frag = 2 } },
  { name = "Boris", side = "blue", player = true, initiative = 19, weapons = ["rifle"] },
  { name = "Guard", count = 6, side = "red", initiative = 5, weapons = ["rifle"] },
]
event = [
  { name = "take places", round = 1, do = ["field em 1"] },
  { name = "siren", round = 1, note = "It wails." },
  { name = "dusk", round = 2, do = ["field em 2"] },
  { name = "night", round = 3, do = ["field em 3"] },
]
"""
SHOT_AT_ANNA = "nnn:attack Anna⏎"


@pytest.fixture
def yard():
    path = Path("yard.toml").resolve()
    path.write_text(YARD, "utf-8")
    return path


def test_copies_are_named_by_their_ranges():
    names = ["Guard 10", "Anna", "Guard 2", "Guard 1", "Guard 3", "Guard 2", "Guard"]
    assert folded_names(names) == "Guard 1–3, 10, Anna, Guard"


@pytest.mark.parametrize(
    ("language", "line"), [("en", "Not allowed: 2 block 3 counter"), ("ru", "Нельзя: 2 блок 3 контратака")]
)
def test_forbidden_defences_share_a_line(yard, language, line):
    set_language(language)
    lines = Hands(yard, dice="players").press(SHOT_AT_ANNA).shows().split("\n")
    assert (lines[2][0], lines[3], lines[4][0]) == ("1", line, "4")


def test_a_forbidden_defence_gives_its_reason_to_a_digit_or_a_click_and_can_be_forced(yard):
    async def scene(gm):
        await gm.type(SHOT_AT_ANNA + "2")
        assert "Bullets cannot be blocked" in gm.screen
        await gm.click("counter", "action")
        assert "Only magic that reflects" in gm.screen
        await gm.type("2!")
        assert "Anna, block" in gm.screen

    Piloted(yard, dice="players").run(scene)


def test_equal_odds_are_shown_once(yard):
    hands = Hands(yard).press("n:set Guard 4 armour=6⏎:throw frag side:red, Boris")
    odds = [line.split(" death")[0].strip() for line in hands.shows().split("\n") if "death" in line]
    assert odds == ["! Boris", "", "Guard 4"]
    assert "\nGuard 1–3, 5–6\n" in hands.shows()
    assert "Guard 1–… ×5 death" in hands.shows(height=7)


def test_the_turn_panel_has_notes_the_next_round_and_a_few_keys(yard):
    assert Hands(yard).press("n").shows().split("\n") == [
        "» siren: It wails.",
        "●●● actions left: 3  next: Boris",
        "round 2: dusk",
        "",
        "a attack  g grenade  m move",
        "n end the turn  ⏎ menu",
    ]


def test_tactics_are_not_offered_once_the_fight_is_decided(yard):
    hands = Hands(yard).press("nnn")
    assert "^A" in hands.shows()
    shown = hands.press(":kill side:blue⏎").shows()
    assert "End the fight?" in shown and "^" not in shown


@pytest.mark.parametrize("height", [3, 5, 10])
def test_everyone_who_is_waited_for_is_named_however_long_the_queue(yard, height):
    hands = Hands(yard, dice="players").press("n:attack Guard 1⏎]:attack Guard 2⏎:next⏎:attack Guard 3⏎")
    hands.page.say("A long message. " * 12)
    assert "Waiting for: Anna, Boris" in hands.shows(height=height)


@pytest.mark.parametrize("stray", ["n", " ", "nn", "т"])
@pytest.mark.parametrize("opening", [SHOT_AT_ANNA, SHOT_AT_ANNA + "1", "nnnⒹ"])
def test_the_key_that_ends_a_turn_answers_no_question(yard, opening, stray):
    hands = Hands(yard, dice="players").press(opening)
    prompt = hands.page.mode
    entry_count = len(hands.page.session.entries)
    hands.press(stray)
    assert prompt is not None and (hands.page.mode, len(hands.page.session.entries)) == (prompt, entry_count)


def test_a_defence_prompt_says_why_the_turn_does_not_end(yard):
    assert "Answer this first" in Hands(yard, dice="players").press(SHOT_AT_ANNA + "n").shows()


@pytest.mark.parametrize("stray", ["n", "n n", "т"])
def test_it_neither_rolls_a_die_nor_spoils_the_face_typed_after_it(yard, stray):
    hands = Hands(yard, dice="players").press(f"n:attack Guard 1⏎{stray}⏎")
    assert "Answer this first" in hands.shows()
    assert hands.press(f"{stray}2⏎").page.steps[-1].entry.dice[0] == 2
