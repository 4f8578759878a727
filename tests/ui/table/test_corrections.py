from pathlib import Path

import pytest

from tests.support import ROOT
from tests.ui.driving import Hands, Piloted
from tracker.storage.saves.save_file import read_save
from tracker.ui import requests
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.forms.base import CommandForm

# Rolf's dodge is a 2, and the shot kills him.
SHOT = "n:attack Rolf dice 10 2 1⏎"


def rolf(hands):
    return hands.json["combatants"]["Rolf"]["status"]


def test_a_die_five_commands_back_is_corrected_within_ten_keys():
    hands, keys = Piloted(), "←↑↑↑↑↑218⏎"
    hands.press(SHOT + "k⏎" * 5)

    async def scene(hands):
        await hands.type(keys[:-1])
        assert "Rolf: dead → unharmed" in hands.screen
        assert rolf(hands) == "dead"
        await hands.type(keys[-1])

    later = [played.entry.dice for played in hands.page.steps[2:]]
    hands.run(scene)
    assert (len(keys), len(later), rolf(hands), hands.page.steps[1].entry.dice) == (10, 5, "ready", (10, 18))
    assert [played.entry.dice for played in hands.page.steps[2:]] == later
    assert read_save(hands.page.session.journal.path).history.state == hands.page.state


def test_the_log_shows_numbers_and_the_panels_that_moment_while_a_command_is_picked():
    hands = Hands().press(SHOT + "nn")
    assert "dead" in hands.press("←←").shows("order")
    assert all(words in hands.shows() for words in ("attack Rolf", "1 Ida, attack", "2 Rolf, dodge"))
    assert "\n2 Ida" in "\n" + hands.shows("log", 60, 30)
    assert "dead" not in hands.press("↑").shows("order")
    assert "\n2 Ida" not in "\n" + hands.press("⎋").shows("log", 60, 30)


def test_a_total_is_taken_and_a_face_that_the_die_lacks_is_not():
    hands = Hands().press(SHOT + "←225⏎")
    assert ("has no 25" in hands.shows(), rolf(hands)) == (True, "dead")
    assert hands.press("⌧=19⏎").page.steps[1].entry.dice == (10, 18)
    assert rolf(hands.press("u")) == "dead"


def test_a_die_that_nobody_rolled_is_corrected_too():
    hands = Hands().press("n:roll 2d6 dice 1 2⏎←26⏎")
    assert hands.page.steps[1].entry.dice == (1, 6)


def test_the_form_that_made_a_command_corrects_it_and_keeps_its_dice():
    hands = Hands().press(SHOT + "n←←⏎")
    assert isinstance(hands.page.mode, CommandForm)
    assert "Rolf: dead → unharmed" in hands.press("5+⏎").shows()
    assert rolf(hands) == "dead"
    played = hands.press("⏎").page.steps[1]
    assert (hands.commands[1], played.entry.dice[0], rolf(hands)) == ("attack Troll with gun mod +1", 10, "ready")


def test_a_command_is_inserted_with_its_usual_keys_on_the_state_of_that_moment():
    hands = Hands().press(SHOT + "n←←i")
    assert "dead" not in hands.shows("order")
    assert "cannot be inserted" in hands.press("u").shows()
    assert (hands.press("3c⏎").commands[1:3], rolf(hands)) == (["cover Rolf", "attack Rolf"], "ready")


def test_escape_gives_up_at_every_stage():
    for keys in ("←", "←1", "←17", "←⏎", "←⏎5⏎", "←i", "←ia", "←x", "←:"):
        hands = Hands().press(SHOT + keys + "⎋⎋")
        assert (len(hands.page.session.entries), hands.page.mode, hands.page.runner.target) == (2, None, None), keys


@pytest.mark.parametrize(
    ("keys", "commands"),
    [
        ("x⏎", ["start", "next"]),
        ("!⏎", ["start", "next", "attack Troll with gun by Ida force"]),
        ("⏎⎋", ["start", "ready", "next", "attack Troll with gun by Ida"]),
    ],
    ids=["drop", "force", "give up"],
)
def test_a_later_command_that_would_be_refused_is_named_with_the_ways_out(keys, commands):
    hands = Hands().press("nOn1a5⏎←↑↑x")
    assert "Command 4 (attack Troll" in hands.shows()
    assert hands.press(keys).commands == commands


def test_a_correction_that_is_itself_forbidden_can_be_forced():
    hands = Hands().press(SHOT + "←⏎dd⏎")
    assert "cannot be blocked" in hands.shows()
    assert "block force" in hands.press("!⏎").commands[1]


@pytest.mark.parametrize("line", ["correct 2 rolled Rolf 18", "drop 2", "insert 2 cover Rolf", "correct 2 next"])
def test_a_typed_correction_is_shown_before_it_is_made(line):
    hands = Hands().press(f"{SHOT}:{line}⏎")
    assert ("Rolf: dead → unharmed" in hands.shows(), rolf(hands)) == (True, "dead")
    assert rolf(hands.press("⏎")) == "ready"


def test_a_die_that_was_never_rolled_is_asked_for():
    hands = Hands(dice="table").press("n:attack Rolf dice 10 18⏎←22")
    assert "Rolf will be asked" in hands.shows()
    assert "Rolf, damage" in hands.press("⏎").shows()
    assert rolf(hands.press("1⏎")) == "dead"


def test_what_a_form_cannot_say_is_corrected_on_the_command_line():
    hands = Hands().press("n:move 4.5⏎←⏎")
    assert isinstance(hands.page.mode, CommandLine)
    assert hands.press("⌫⌫⌫3⏎⏎").commands[1] == "move 3"


def test_an_edit_of_a_sheet_is_corrected_in_the_sheet_editor():
    hands = Piloted()
    hands.press("n:set Rolf armour=7 name=Rex⏎n")

    async def scene(hands):
        await hands.type("←↑⏎⌧Max⏎")
        assert "Correct command 2?" in hands.screen
        await hands.type("⏎")

    hands.run(scene)
    assert (hands.page.steps[1].entry.intent.changes, len(hands.commands)) == ({"armour": 7, "name": "Max"}, 3)


def test_a_click_on_the_log_picks_that_command():
    hands = Piloted()
    hands.press(SHOT + "nn")

    async def scene(hands):
        await hands.click("dodge", "log")
        assert hands.page.mode.step == 2
        await hands.click("Rolf, dodge", "action")
        await hands.type("18⏎")

    hands.run(scene, size=(120, 36))
    assert rolf(hands) == "ready"


def test_the_replay_marks_a_correction():
    hands = Hands().press(SHOT + "nn←←218⏎")
    hands.open(requests.ReplayFile(hands.page.session.journal.path))
    assert ("~" in hands.shows().split("\n")[0], hands.press("m").page.position) == (True, 2)


def test_a_fight_saved_in_the_first_format_is_corrected_at_the_table():
    path = Path("old.toml")
    path.write_bytes((ROOT / "tests/saves/format-1-short.toml").read_bytes())
    hands = Hands(requests.PlayFile(path))
    step = max(number for number, played in enumerate(hands.page.steps, 1) if played.entry.dice)
    hands.press(f"←g{step}⏎13⏎")
    for _refusal in range(10):
        hands.press("x⏎" if hands.page.mode else "")
    assert hands.page.steps[step - 1].entry.dice[0] == 3


# Rolf survives the shot, and then he and Nell each have a turn.
TURNS = "n:attack Rolf undefended dice 10 20⏎nn:move⏎n:ready⏎n"


def test_the_turn_of_one_whom_a_correction_kills_is_raised_and_dropped_with_one_key():
    hands = Hands().press(TURNS + "←←21⏎")
    assert "Command 5 (move) was Rolf's. Rolf would be dead." in hands.shows(width=80)
    assert (hands.press("⏎").commands[4], hands.press("x⏎").commands[4:]) == ("move", ["ready", "next"])


def test_one_whom_a_correction_saves_passes_the_turn_that_nobody_played():
    hands = Hands().press(SHOT + "nn:ready⏎n←←218⏎")
    assert "Rolf would first have a turn that nobody played" in hands.shows(width=100)
    assert hands.press("n⏎").commands[4:] == ["next", "ready", "next"]


def test_a_turn_that_changes_hands_only_by_an_answer_is_raised_then():
    hands = Hands(dice="table").press("n:attack Rolf dice 10 18⏎nn:move⏎n:ready⏎←←22⏎1⏎")
    assert "was Rolf's" in hands.shows(width=80)
    assert (hands.press("x").commands[4:], rolf(hands), hands.page.session.question) == (["ready"], "dead", None)


def test_a_preview_stops_at_a_question():
    hands = Hands(dice="players").press("nnn:attack Nell undefended mod 20 dice 10 1⏎")
    shown = hands.press(":correct 4 attack Ida undefended mod 20⏎").shows(width=80)
    assert "Ida will be asked" in shown
    assert [line for line in shown.split("\n") if "→" in line] == ["Nell: dead → unharmed"]


def test_a_second_enter_after_a_die_does_nothing():
    hands = Hands().press(SHOT + "←2")
    assert "⏎ leave it" in hands.shows("footer", 80)
    assert (hands.press("18⏎⏎").page.mode, hands.asked, "Done: correct" in hands.shows()) == (None, [], True)
    assert hands.press("⏎").page.mode or hands.asked
