"""Both form hosts refuse a typed number out of range, and keep what was entered."""

from pathlib import Path

import pytest

from tests.ui.driving import SAVE, Hands, Piloted, encounter, saved
from tracker.fight import commands as c
from tracker.text.language.i18n import set_language
from tracker.ui import requests

# The effect form, with a name typed and the focus on its turns.
TURNS = "neglow⇥"


def last_command(hands):
    return hands.page.steps[-1].entry.intent


@pytest.mark.parametrize("typed", ["0", "1001", "-5", "123456789"])
def test_the_table_refuses_a_typed_number_out_of_range(typed):
    hands = Hands().press(TURNS + typed)
    assert "The number must be from 1 to 1000." in hands.shows(width=80)
    shown = hands.press("⏎").shows(width=80)
    assert "The number must be from 1 to 1000." in shown
    assert typed in shown
    assert hands.commands == ["start"]
    effect = last_command(hands.press("⌫" * len(typed) + "3⏎")).effect
    assert (effect.name, effect.turns) == ("glow", 3)


def test_the_table_refuses_a_pasted_number_out_of_range():
    hands = Hands().press(TURNS)
    hands.page.paste("5000")
    assert "from 1 to 1000" in hands.press("⏎").shows(width=80)
    assert hands.commands == ["start"]


@pytest.mark.parametrize(("keys", "turns"), [("1000→→", 1000), ("2←←←", 1), ("5000←", 1000)])
def test_the_arrows_stop_at_the_limits_at_the_table(keys, turns):
    assert last_command(Hands().press(f"{TURNS}{keys}⏎")).effect.turns == turns


def test_a_minus_with_no_digit_is_no_number_yet():
    hands = Hands().press(TURNS + "⇥-")
    assert "number" not in hands.shows(width=80)
    assert last_command(hands.press("2⏎")).effect.mod == -2


@pytest.mark.parametrize("keys", ["name5000", "namg5000", "nmm5000"])
def test_a_form_is_still_drawn_where_other_fields_depend_on_the_number(keys):
    hands = Hands(encounter()).press(keys)
    assert "The number must be from" in hands.shows(width=80, height=20)
    assert hands.press("!⏎").commands == ["start"]
    assert hands.page.mode is not None


def test_the_refusal_is_translated_at_the_table():
    set_language("ru")
    hands = Hands().press(TURNS + "0⏎")
    assert "от 1 до 1000" in hands.shows(width=80)
    assert isinstance(last_command(hands), c.Start)


def test_the_replay_refuses_a_command_number_that_it_does_not_have():
    saved("start; next; next")
    hands = Hands(requests.ReplayFile(SAVE))
    position = hands.page.position
    hands.page.ask_step()
    hands.press("9⏎")
    assert (hands.page.message.text, hands.page.position) == ("The number must be from 0 to 3.", position)
    assert hands.press("⌫2⏎").page.position == 2


def test_a_screen_refuses_a_typed_number_out_of_range_and_its_arrows_stop_at_the_limits():
    saved("start; next; next; next; next; next; next; end")

    async def scene(hands):
        await hands.type("Ypr9⏎")
        assert "↑ The number must be from 1 to " in hands.screen
        assert not Path("saves/exports").exists()
        fields = {field.key: field for field in hands.top.fields}
        players = fields["p"]
        only = fields["r"]
        assert (players.value, only.entered) == (True, "9")
        await hands.type("→→")
        assert only.value == hands.page.session.state.round
        await hands.type("←←←")
        assert only.value == 1

    Piloted(requests.ReplayFile(SAVE)).run(scene, (120, 50))
