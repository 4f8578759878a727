"""A player's text at the table is shown as readings, and is played only when confirmed."""

import pytest

from tests.session.test_volleys import AMBUSH
from tests.support import ROOT
from tests.ui.driving import Hands


@pytest.fixture
def hands():
    hands = Hands(ROOT / "tests/text/reader/en.toml", dice="tracker")
    session = hands.page.session.played_on(["start"])
    while session.state[session.state.active].name != "Boris":
        session.execute("next")
    return hands


def test_a_paste_and_one_key_play_a_turn_and_one_undo_takes_it_back(hands):
    before = hands.commands
    hands.page.paste("I sprint to the gate, then shoot the wounded one")
    assert hands.commands == before and "attack Bandit 2" in hands.shows("overlay", 78, 20)
    assert hands.press("n").commands[len(before) :] == ["move to gate", "attack Bandit 2 with rifle", "next"]
    assert hands.press("u").commands == before


def test_a_pasted_ruling_is_a_players_words(hands):
    hands.press(":").page.paste("Kill Hound")
    assert hands.press("⏎").commands[-1] == "attack Hound with rifle"


def test_a_refused_line_is_read(hands):
    assert hands.press(":knife the mutt, then hide⏎⏎").commands[-2:] == ["attack Hound with knife", "cover Boris"]


def test_another_reading_offers_a_nickname(hands):
    hands.page.paste("I shoot the scarecrow")
    assert "scarecrow” as a nickname" in hands.press("1").shows("overlay", 78, 20)
    attack = hands.press("r⏎").page.steps[-1].entry.intent
    assert hands.page.state[attack.targets[0]].sheet.nicknames[-1] == "scarecrow"


def test_a_deeds_form_returns_to_the_readings(hands):
    before = hands.commands
    hands.page.paste("I shoot the sniper, 14")
    assert hands.press("e⎋e⏎").commands == before
    assert hands.press("⏎").page.steps[-1].entry.dice[0] == 14


def test_a_digit_makes_a_deed_of_words_that_were_passed_over(hands):
    hands.page.paste("I would shoot the sniper")
    assert "There is no deed" in hands.shows("overlay", 78, 20) and "passed over" in hands.shows("overlay", 78, 20)
    assert hands.press("1⏎").commands[-1] == "attack Sniper with rifle"


def test_an_answer_to_a_volley_is_worded_attack_by_attack_and_has_no_form(tmp_path):
    path = tmp_path / "ambush.toml"
    path.write_text(AMBUSH, "utf-8")
    hands = Hands(path, dice="tracker")
    for line in ("start", "next", "next", "volley at Ann"):
        hands.page.session.submit(hands.page.session.read(line).command, ask="chosen")
    hands.page.paste("Ann: I take the first and dodge only the second (15, 4). Damage 9")
    shown = hands.shows("overlay", 100, 20)
    assert "1) no defence · 2) dodge 15 4 · the rest: no defence · damage 9" in shown
    assert "e" not in dict(hands.page.mode.hints())
    assert "unanswered" not in shown and "a guess" not in shown
    hands.page.paste("I dodge the first (15, 4), roll the damage for me")
    shown = hands.shows("overlay", 100, 20)
    assert "leaves unanswered: 2" in shown and "the tracker rolls the other dice" in shown
    assert hands.page.mode.view(100, 20).title == "Ann writes (a guess)"
