from pathlib import Path

from tests.support import CAST, PROGRAM
from tests.terminal import Terminal
from tests.ui.driving import Hands, Piloted, encounter
from tracker.storage.saves.save_file import read_save
from tracker.ui import requests
from tracker.ui.screens.help import _keys_chapter

# It is Rolf's turn, and he shoots at Ida, who is asked for her defence.
AT_IDA = "nnna1⏎"


def waiting(hands):
    return [pending.line for pending in hands.page.session.agenda.waiting]


def test_a_prompt_is_put_aside_and_commands_queue_behind_it():
    hands = Hands().press(AT_IDA + "]")
    assert hands.page.mode is None
    assert "Ida: choice of defence" in hands.shows()
    hands.press("5Nlater⏎n")
    assert (hands.page.selected.name, hands.page.mode, len(hands.commands)) == ("Troll", None, 3)
    assert waiting(hands) == ["attack Ida with gun", "note later", "next"]
    assert hands.press("]4").commands[3:] == ["attack Ida with gun undefended", "note later", "next"]


def test_a_queued_attack_shows_its_dice_and_is_answered_out_of_turn():
    hands = Hands().press("nnn:set Nell defence=ask⏎a1⏎]a4⏎")
    (die,) = hands.page.session.agenda.waiting[1].attack_dice
    assert f"Nell: choice of defence · attack dice {die}" in hands.shows(width=60)
    assert f"d20 {die} +" in hands.press("]2⏎").shows()
    assert hands.press("4").page.mode is None
    assert (hands.press("}⏎4").page.steps[-1].entry.dice[0], waiting(hands)) == (die, [])
    assert hands.commands[-1] == "attack Nell with gun undefended"


def test_one_that_waits_is_cancelled_and_a_second_escape_cancels_no_other():
    hands = Hands().press(AT_IDA + "]Na⏎a1⏎}↓x")
    assert waiting(hands) == ["attack Ida with gun"] * 2
    assert waiting(hands.press("]⏎⎋⎋")) == ["attack Ida with gun"]


def test_a_queued_command_that_is_refused_in_its_time_is_reported_and_can_be_forced():
    hands = Hands().press(AT_IDA + "]:move by Troll⏎")
    assert "Queued, but it may be refused" in hands.shows()
    assert "Not done: move by Troll" in hands.press("]4").shows()
    assert hands.press("!").commands[-1] == "move by Troll force"


def test_an_answer_can_be_typed_from_the_prompt():
    assert Hands().press(AT_IDA + ":answer dodge 20⏎").page.steps[-1].entry.dice[1] == 20


def test_undo_goes_through_a_waiting_command_without_a_prompt_taking_the_key():
    hands = Hands().press(AT_IDA + "]Na⏎]4uuuu")
    assert (hands.commands, waiting(hands), hands.page.mode) == (["start", "next"], [], None)


def test_a_plan_is_made_with_the_usual_keys_and_offered_when_the_turn_starts():
    hands = Hands().press("n3>a4⏎")
    assert (hands.commands, "Rolf plans: attack Nell" in hands.shows()) == (["start"], True)
    assert "Nothing is planned" in hands.press("→").shows()
    assert "→ as planned: attack Nell" in hands.press("nn").shows()
    assert (hands.press("→").commands[-1], hands.page.session.agenda.plans) == ("attack Nell with gun", ())


def test_a_plan_is_cancelled():
    hands = Hands().press("n3>m⏎")
    assert (len(hands.page.session.agenda.plans), hands.press("}x").page.session.agenda.plans) == (1, ())


def test_the_players_screen_says_who_is_waited_for():
    hands = Hands().press(AT_IDA)
    assert "Ida: which defence?" in Hands(requests.WatchFile(hands.page.session.journal.path)).shows(width=60, height=4)


def test_killed_while_a_command_waits_it_asks_the_same_question_on_reopening():
    question = "Rolf, dodge: d20 +1, needs 17"
    with Terminal([*PROGRAM, "play", CAST, "--saves", "real", "--seed", 1]) as terminal:
        terminal.wait_for("Set-up")
        terminal.send("nDDa3\r=17\r")
        terminal.wait_for(question)
        terminal.process.kill()
    (path,) = Path("real").glob("*.toml")
    with Terminal([*PROGRAM, "play", path]) as terminal:
        terminal.wait_for(question)
        terminal.send("20\rq")
        assert terminal.finish() == 0
    assert read_save(path).history.steps[-1].entry.dice == (13, 20)


def test_a_digit_marks_an_item_and_the_answer_goes_to_that_one():
    hands = Hands().press(AT_IDA + "]a1⏎a1⏎]3⏎")
    queue = hands.page.session.agenda.waiting
    assert (hands.page.mode.place, [each.replies for each in queue]) == (2, [(), (), ()])
    assert [len(each.replies) for each in hands.press("4").page.session.agenda.waiting] == [0, 0, 1]
    assert hands.page.mode.place == 1
    assert "3 Rolf: attack Ida with gun\n  attack dice" in hands.press("]").shows(width=60)
    assert "Ida: no defence" in hands.shows(width=60)


def test_a_question_that_was_put_aside_stays_so_through_a_correction():
    hands = Hands().press(AT_IDA + "]:insert 2 note x⏎⏎")
    assert (hands.page.mode, "Done: insert" in hands.shows()) == (None, True)


def test_undo_brings_back_what_escape_cancelled():
    for keys in ("]]", "]Na⏎]", "]a1⏎]2⏎"):
        hands = Hands().press(AT_IDA + keys)
        before = waiting(hands)
        assert "u brings it back" in hands.press("⎋").shows(width=80), keys
        assert (waiting(hands.press("u")), len(hands.commands)) == (before, 3), keys


def test_a_queued_end_does_not_look_like_the_end():
    shown = Hands().press(AT_IDA + "]Q").shows(width=80, height=14)
    assert ("will end once" in shown, "rest and go on" in shown) == (True, False)


def test_why_the_marked_defence_is_barred_is_read_whole():
    hands = Hands().press("nnn:set Nell defence=ask⏎:attack Nell with unarmed⏎")
    assert "Not allowed: 3 counter" in hands.shows()
    for height in (5, 10):
        assert "magic that reflects (tracker rule 6.1; game rule 2.2)" in " ".join(
            hands.press("3").shows(height=height).split()
        )


def test_home_says_that_a_question_waits_and_breaks_the_saves_name_at_its_joints():
    hands = Piloted()
    hands.press(AT_IDA).open(None)
    hands._page = None

    async def scene(hands):
        assert "waiting for an answer" in hands.screen
        for width in range(12, 30):
            assert any(".toml" in "".join(span.text for span in row.spans) for row in hands.top._detail_rows(width))

    hands.run(scene)


def test_help_cuts_no_title_and_speaks_of_forms_only_where_there_are_some():
    table = Hands().press("n").page
    for page in (table, Hands(requests.ReplayFile(table.session.journal.path)).page):
        text = "\n".join("".join(span.text for span in row.spans) for row in _keys_chapter(page.actions, {}, 74))
        words = [word for action in page.actions for word in action.title.split()]
        assert [word for word in words if word not in text] == []
        assert ("In a form" in text, "Space " in text) == (page is table, page is not table)


def test_the_defences_odds_count_the_attack_die_that_is_rolled():
    rows = Hands().press("nnn:attack Ida dice 19⏎]Na⏎]").shows().split("\n")
    hits = {row[0]: row.split()[-3] for row in rows if row[:2] in ("1▸", "4 ")}
    # Ida dodges a 20 with 17 or more.
    assert hits == {"1": "80%", "4": "100%"}


def test_an_aimed_shot_says_what_each_die_is_for_and_why_it_did_nothing():
    hands = Hands("checkpoint", seed=2).press("⏎Dnap⏎")
    assert hands.page.view("action", 38, 10).title == "Dice · 1 of 2, to hit"
    assert hands.press("1⏎").page.view("action", 38, 10).title == "Dice · 2 of 2, for the spot"
    assert "= 26: hits the spot (no use, since the first roll missed)" in hands.press("20⏎").shows("log", 110, 8)


def test_a_die_that_is_given_before_it_is_asked_for_is_shown_as_kept():
    hands = Hands("checkpoint", seed=2).press("⏎D:throw frag at Anna, Boris force⏎Boris: 4⏎")
    assert "Anna, damage" in hands.shows()
    assert "Already given: Boris 4" in hands.shows()


def test_the_digits_have_one_meaning_in_the_key_bar():
    hands = Hands(encounter(), seed=3)
    hands.page.session.played_on(["start", *["next"] * 5])
    for keys in ("⎋'", "⇥", "⇥"):
        hints = [text for _key, text in hands.press(keys).page.mode.hints() if "1–9" in text]
        assert len(hints) <= 1
