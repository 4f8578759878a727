from pathlib import Path
from random import Random

import pytest
from textual.geometry import Offset

from tests.support import CAST
from tests.ui.driving import Hands, Piloted, encounter, mash
from tracker.session import Session
from tracker.storage.saves.save_file import read_save
from tracker.text.grammar import VERBS, write
from tracker.text.language.i18n import set_language
from tracker.ui.router.links import ToField

# After the start the order is 1 Ida, 2 Gnat, 3 Rolf, 4 Nell, 5 Troll, 6 Seer, and Cat and Mule are away.
ATTACK = "attack Rolf with gun"


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        ("n", "next"),
        ("c", "cover Ida"),
        ("a3⏎", ATTACK),
        ("ф3⏎", ATTACK),
        ("a⏎", ATTACK),
        ("a5w⏎", "attack Troll with foil"),
        ("a3W⏎", "attack Rolf with unarmed"),
        ("a3x⏎", f"{ATTACK} x3"),
        ("a3p⏎", f"{ATTACK} aim head"),
        ("a3D--⏎", f"{ATTACK} undefended mod -2"),
        ("a3dd!", f"{ATTACK} block force"),
        ("a3dd⏎!", f"{ATTACK} block force"),
        ("awwz⏎", "attack zone:bar with torch"),
        ("gz⏎", "throw lemon at zone:bar"),
        ("gz2⏎", "throw lemon at zone:door"),
        ("g⏎", "throw lemon at Rolf"),
        ("g35g⏎", "throw cone at Rolf, Troll"),
        ("fs2⏎", "fear side:law"),
        ("nna1⏎4", "attack Ida with gun undefended"),
        ("On1a5⏎", "attack Troll with gun by Ida"),
        (":at⇥ro⇥⏎", "attack Rolf"),
        (":say hi⏎:↑!⏎", "say hi!"),
        ("a3⏎:↑ x2⏎", f"{ATTACK} x2"),
    ],
)
def test_what_keys_do(keys, command):
    assert Hands().press("n" + keys).commands[-1] == command


def test_one_key_repeats_undoes_and_redoes():
    hands = Hands().press("na5x⏎r")
    assert hands.commands[1] == hands.commands[2]
    assert (len(hands.press("u").commands), len(hands.press("U").commands)) == (2, 3)


EVERY_COMMAND = (
    "+thug⏎ n a⏎ R u U g4⏎ l n m⏎ tscans⏎ n O yhi⏎ c c k⏎ f4⏎ h⏎ H⏎ v⏎ s⏎ S⏎ p⏎ F⏎ j5⏎ G6⏎ *⏎ Z⏎ d⏎ 1 w⏎ T Ap⏎ W⏎ "
    "ee⏎ E⏎ x x z z i7⏎ =⌧Ina⏎ Cfire⏎ Nnote⏎ ←⏎s⏎⏎ <⏎Nearly⏎⏎ {⏎⏎ >m⏎ }x DDk⏎]]7⏎DDI⏎ L 2 X - Q "
    "$coins⏎ $coins⇥⇥l⏎ Ⓔd7⏎"
)
ENCOUNTER_COMMANDS = "n '⏎ (⏎ )⏎ `⏎ ~⏎ ~x⏎ ⌥⏎plank⏎ ®→⏎ Ⓖ⏎ Ⓔ⏎ Ⓚleaps⏎ _ &⏎ Ⓣ Ⓓ!⎋"


def test_every_command_of_the_grammar_is_reached_without_the_command_line(monkeypatch):
    hands, verbs, typed_lines = Piloted(seed=2), set(), []
    submit = Session.submit

    def noting(session, command, *rest, **options):
        verbs.add(write(command, session.state, history=session.history).split()[0])
        return submit(session, command, *rest, **options)

    async def scene(hands):
        await play(EVERY_COMMAND)
        await hands.open(encounter()).settle()
        await play(ENCOUNTER_COMMANDS)

    async def play(commands):
        for keys in commands.split():
            await hands.type(keys)
            if hands.page.runner.refused:
                await hands.type("!")
            assert hands.page.mode is None, (keys, hands.screen)
        typed_lines.extend(hands.page.typed_lines)

    monkeypatch.setattr(Session, "submit", noting)
    hands.run(scene)
    assert (verbs, typed_lines) == (set(VERBS), [])


def test_the_odds_follow_the_form():
    hands = Hands().press("na5")
    assert "hit 70%" in hands.shows()
    assert "hit 75%" in hands.press("+").shows()
    assert "Bullets cannot be blocked" in hands.press("dd").shows()
    assert "! do it anyway" in hands.shows()
    assert all(name in hands.shows() for name in ("dodge −2", "block +4", "counter", "no defence"))
    assert "! Nell" in hands.press("⎋gz").shows()
    assert "success 55%" in hands.press("⎋k").shows()


def test_a_player_sees_what_each_defence_costs_and_risks():
    hands = Hands().press("nnna1⏎")
    assert hands.shows().split("\n")[2].split()[:4] == ["1▸dodge", "+3", "−●", "38%"]
    assert (hands.press("2").page.mode is not None, len(hands.press("⎋").commands)) == (True, 3)


def test_typed_dice_go_back_take_totals_and_can_be_abandoned():
    hands = Hands(dice="table").press("na3⏎")
    assert "Ida, attack: d20 +4" in hands.shows()
    assert "Rolf, dodge: d20 +1, needs 17" in hands.press("=17⏎").shows()
    assert "has no 25" in hands.press("25⏎").shows()
    assert "Ida, attack" in hands.press("⌫").shows()
    assert (hands.press("9⏎⎋").commands, hands.json["combatants"]["Ida"]["actions"]) == (["start"], 3)
    assert hands.press("a3⏎19 2 12⏎").page.steps[-1].entry.dice == (19, 2, 12)


def test_in_players_mode_only_players_dice_are_asked_for_and_enter_lets_the_tracker_roll():
    assert Hands(dice="players").press("na3⏎2⏎").page.steps[-1].entry.dice[0] == 2
    assert Hands(dice="table").press("na5⏎⏎⇥").json["rolls"] == Hands().press("na5⏎").json["rolls"]


def test_the_gms_calls_are_one_key_and_do_not_block():
    hands = Hands().press("n:attack Rolf dice 19 2 5⏎")
    assert all(call in hands.shows() for call in ("Rolf: down?", "Rolf: a limb lost?"))
    rolf = hands.press("bo").json["combatants"]["Rolf"]
    assert (rolf["status"], rolf["wounds"][0]["part"], "?" in hands.shows()) == ("down", "limb", False)
    assert "Ida: a complication?" in hands.press(":attack Troll dice 1⏎").shows()
    assert "?" not in hands.press("n").shows()
    assert "End the fight?" in hands.press(":kill side:gang⏎").shows()


def test_a_turn_says_what_it_demands_and_the_panels_what_ails():
    hands = Hands().press("n:fear Gnat, Rolf of Nell dice 1 2⏎:hold Rolf breath⏎:blast star at Rolf dice 5⏎nn")
    assert all(words in hands.shows() for words in ("HYSTERIA: must attack Nell", "Holding back breathing"))
    assert all(words in hands.shows("order") for words in ("HYSTERIA (1)", "BLIND −10 (2)"))
    assert all(words in hands.shows("sheet", 60) for words in ("Sight   blind −10, 2 turns", "the next roll holds 0%"))
    assert "EM field 4" in hands.press("Ff⏎").shows("header", 78, 1)


def test_selection_follows_the_turn_until_it_is_moved_and_the_order_scrolls_with_it():
    hands = Hands().press(":add Extra x30 initiative=1⏎nnn")
    assert (hands.page.selected.name, hands.press("↓n").page.selected.name) == ("Rolf", "Nell")
    assert hands.press("25").page.selected.name == "Extra 19"
    assert "▶" in hands.press("⎋" + "n" * 20).shows("order")


def test_the_log_is_searched_and_scrolled():
    hands = Hands().press("nNthe key is under the mat⏎" + "n" * 40)
    assert "mat" not in hands.shows("log")
    assert "under the mat" in hands.press("/KEY⏎").shows("log")
    assert "Test cast" in hands.press("⇞" * 5).shows("log")
    assert "Round 7" in hands.press("⎋").shows("log")


def test_with_no_folder_to_save_in_play_goes_on_until_the_gm_saves_elsewhere():
    Path("saves").write_text("a file in the folder's place")
    hands = Hands().press("nn")
    assert "NOT SAVED" in hands.shows("header", 78, 1)
    assert not hands.press("q").is_closed
    assert "saved ·" in hands.press("s⌧other.toml⏎").shows("header", 78, 1)
    assert len(read_save(Path("other.toml")).entries) == 2


def test_the_mouse_works_rows_choices_and_the_footer():
    hands = Piloted()

    async def scene(hands):
        for text, panel in (
            ("start", "footer"),
            ("attack", "footer"),
            ("Troll", "order"),
            ("foil", "action"),
            ("do it", "footer"),
        ):
            await hands.click(text, panel)

    hands.run(scene, size=(120, 36))
    assert hands.commands == ["start", "attack Troll with foil"]


def test_a_click_that_lands_on_a_panel_that_is_going_does_nothing():
    hands = Piloted()

    async def scene(hands):
        await hands.type("n⎙")
        screen, at = hands.pilot.app.screen, Offset(5, 2)
        assert screen.link_at(screen.panels["overlay"], at) == ToField(0)
        hands.press("⎋a")
        assert screen.link_at(screen.panels["overlay"], at) is None

    hands.run(scene)


def test_what_users_write_stays_text_and_long_names_hide_no_status():
    hands = Piloted()

    async def scene(hands):
        for line in (
            'set Ida name="[/]\x1b[2J[rare]"',
            f"set Gnat name={'漢字' * 30}",
            "effect 漢 blind",
            "wound 漢 severe",
        ):
            hands.page.session.execute(line)
        await hands.type("n")
        assert all(words in hands.screen for words in ("[/]\ufffd[2J[rare]", "漢字漢…", "SEVERE", "BLIND −10"))
        assert "\x1b" not in hands.screen
        await hands.pilot.resize_terminal(120, 36)
        await hands.pilot.pause()
        assert "law · door" in hands.screen

    hands.run(scene)


def test_pasted_text_is_never_taken_for_shortcuts():
    hands = Hands().press("n")
    hands.page.paste("Xnnn")
    hands.press("⎋N").page.paste("two\nlines\n")
    assert hands.press("⏎").commands == ["start", "note two lines"]


@pytest.mark.logs_errors
def test_an_unforeseen_error_leaves_the_fight_safe_and_goes_to_a_log(monkeypatch):
    hands = Hands().press("n")
    with monkeypatch.context() as broken:
        broken.setattr("tracker.session.attempt.carry_out", lambda *_arguments: 1 / 0)
        message = hands.press("n").page.message.text
    assert all(words in message for words in ("ZeroDivisionError", hands.page.session.journal.path.name, "errors.log"))
    assert "Traceback" in next(Path().rglob("errors.log")).read_text()
    assert hands.press("n").commands == ["start", "next"]


@pytest.mark.parametrize("seed", range(16))
def test_a_thousand_random_keys_and_clicks_break_nothing(seed):
    set_language("ru" if seed % 2 else "en")
    source = CAST if seed < 10 else encounter()
    hands = Hands(source, seed=seed, dice=("tracker", "players", "table")[seed % 3])
    table = hands.page
    for page in mash(hands, Random(seed), 1000):
        if page is not table or table.state.ended:
            assert read_save(table.session.journal.path).entries == table.session.entries
            hands.open(source)
            table = hands.page
            assert hands.shows("order")
            hands.press("n")
    assert read_save(table.session.journal.path).entries == table.session.entries
