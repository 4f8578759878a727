"""The forum post: what it tells and asks, where it starts, and how it is parted."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support import CAST, ROOT, Fight, scenario_of, tracker
from tests.ui.driving import Hands
from tracker.session.players.posting import Posting
from tracker.session.players.written import WrittenTurn
from tracker.storage.scenario.reading import read_scenario
from tracker.text.exports.documents import export
from tracker.text.language.i18n import speaking
from tracker.text.render.markup import MARKUPS
from tracker.ui.input.keys import Key

SAVE = Path("fight.toml")


def post(fight, faces=False, rolls=False, full=False):
    posting = Posting(fight.session, SAVE)
    made = replace(posting.next_post(), form="text", faces=faces, rolls=rolls, full=full)
    posting.remember(made)
    return "".join(posting.messages(made)).replace("\u00a0", " ")


def section(text, heading):
    return next(part for part in text.strip().split("\n\n") if part.startswith(heading)).split("\n")[1:]


def test_it_tells_how_everyone_stands_and_what_the_next_player_rolls():
    text = post(Fight("start; attack Rolf with derringer dice 15 2 9; wound Ida medium at knee; cover Ida"), full=True)
    assert section(text, "HOW IT STANDS")[:3] == [
        "Ida (door): 2 actions; medium wound (knee, bleeding); in cover, but exposed until its turn; "
        "has derringer 1/2, lemon ×1, cone ×1, star ×3, Agents A1 ×2",
        "Gnat: 1 action and an auxiliary one; no wounds; has derringer 2/2",
        "Rolf (bar): 2 actions; medium wound (bleeding)",
    ]
    assert section(text, "WHO ANSWERS")[0].startswith("Ida: your turn, with 2 actions. At hand: gun (+4), foil (+3),")


def test_one_post_asks_for_every_queued_defence():
    fight = Fight("set Nell player=yes; start; next; next", ask="players")
    fight.play("attack Ida dice 7; attack Nell with unarmed; next; next; attack Ida, Nell with torch by Troll force")
    asked = section(post(fight), "WHO ANSWERS")
    assert asked[:2] == [
        "Ida: choose a defence: dodge (+3), no defence. Roll d20 for it, and d20 for damage in case of a hit."
        " Each defence costs an action.",
        "  Rolf attacks Ida (ranged)",
    ]
    assert [line.strip().partition(":")[0] for line in asked[2:7]] == [
        "Nell",
        "Rolf attacks Nell (melee)",
        "Ida",
        "Nell",
        "Troll attacks Ida, Nell (ranged)",
    ]
    assert section(post(fight, faces=True), "WHO ANSWERS")[2] == "  attack dice 7"


def test_it_tells_what_a_waiting_command_has_done_and_keeps_secret_terms():
    fight = Fight("start; effect Ida cursed mod -4 secret; next; next", ask="players")
    post(fight)
    text = post(fight.play("attack Ida dice 19; answer dodge 2"), rolls=True)
    assert section(text, "WHAT HAPPENED") == [
        "Rolf attacks Ida (ranged)",
        "  Rolf: attack: hit",
        "  Ida: dodge 2: failure",
    ]
    assert section(text, "WHO ANSWERS")[0] == "Ida: roll d20 (damage)."


@pytest.mark.parametrize(
    ("script", "asked"),
    [
        ("set Ida, Nell initiative=none; start", ["Ida: roll d20 (initiative).", "Nell: roll d20 (initiative)."]),
        ("start; blast lemon at Ida, Nell", ["Ida: roll d20 (damage).", "Nell: roll d20 (damage)."]),
    ],
)
def test_all_who_must_roll_for_one_command_are_asked_at_once(script, asked):
    assert section(post(Fight(f"set Nell player=yes; {script}", ask="players")), "WHO ANSWERS")[:-1] == asked


def test_dice_shows_faces_and_no_modifiers():
    assert "Rolf: dodge 2: failure" in post(Fight("start; attack Rolf dice 15 2 13"), faces=True)


@pytest.mark.parametrize(
    ("script", "told", "corrects"),
    [
        ("say three", ["three"], False),
        ("undo; undo; say three", ["three"], True),
        ("undo; say three", ["three"], False),
        ("undo; undo; redo; say three", ["three"], False),
        ("correct 2 say uno", ["uno", "two"], True),
        ("insert 2 note more; say three", ["three"], False),
        ("drop 2; say three", ["two", "three"], True),
    ],
)
def test_the_next_post_starts_at_what_the_players_have_not_read(script, told, corrects):
    post(fight := Fight("start; say one; say two; note secret"))
    text = post(fight.play(script), rolls=True)
    assert ([line.partition("“")[2][:-1] for line in section(text, "WHAT HAPPENED")], "CORRECTION" in text) == (
        told,
        corrects,
    )
    assert "WHAT HAPPENED" not in post(fight)


def test_a_correction_says_where_it_begins():
    post(fight := Fight("start; say one; say two"))
    assert section(post(fight.play("undo")), "A CORRECTION")[1] == "The changes begin after this: Ida: “one”."


def test_another_fight_in_the_same_file_starts_afresh():
    post(Fight("start; say one"))
    assert "CORRECTION" not in (text := post(Fight("start; say two", seed=2))) and "Round 1. Ida" in text


@pytest.mark.parametrize("form", MARKUPS)
@pytest.mark.parametrize("most", [100, 333, 900])
def test_no_message_is_too_long_and_nothing_is_lost(form, most):
    fight = Fight(f"start; attack Rolf dice 15 2 13; say {'слово [b] 🎲 ' * 30}; act {'x' * 190}; next; next; fear all")
    posting = Posting(fight.session, SAVE)
    whole = replace(posting.post_since(0), form=form)
    parts = posting.messages(replace(whole, split=most))
    assert len(parts) > 1 and max(map(len, parts)) <= most
    assert [("".join(parts).count(each)) for each in "🎲x3"] == [
        posting.messages(whole)[0].count(each) for each in "🎲x3"
    ]
    if most == 900:
        assert any("Ida attacks" in part and "light wound" in part for part in parts)


@pytest.mark.parametrize(
    ("script", "for_players", "for_the_gm"),
    [
        ("kill side:gang", "The players have won. Left standing: Ida, Gnat, Nell.", "The winning side: law."),
        ("down side:law", "The players' opponents have won. Left standing: Rolf, Troll, Seer.", "side: gang."),
        ("hide Rolf; kill Troll, Seer", "The players have won.", "No side has won."),
    ],
)
def test_an_export_says_who_won(script, for_players, for_the_gm):
    fight = Fight(f"start; {script}; end")
    assert for_players in export(fight.session.history, "text", True) and for_players in post(fight)
    assert for_the_gm in export(fight.session.history, "text")


def test_the_verb_remembers_the_last_post_without_touching_the_save():
    tracker("run", CAST, "-", "--save", SAVE, script="start\nsay one")
    saved = SAVE.read_bytes()
    first, second = (tracker("export", SAVE, "--since", "last").stdout for _post in range(2))
    assert ("one”" in first, "one”" in second, "Who answers" in second, SAVE.read_bytes()) == (True, False, True, saved)
    refused = tracker("export", SAVE, "--since", "3")
    assert (refused.returncode, "from 0 to 2" in refused.stderr) == (2, True)


def test_the_key_copies_the_post_and_a_second_press_loses_nothing():
    hands, copied = Hands(), []
    hands.app_state.copy = copied.append

    def press(keys):
        hands.press(keys.removesuffix("^"))
        if keys.endswith("^"):
            hands.page.take_key(Key("ctrl+o"))
        return copied[-1]

    first = press("nyone⏎^")
    assert "[b][u]What happened[/u][/b]" in first and "“one”" in hands.shows("overlay", 76, 20)
    assert press("⎋^") == first and "the last post again" in hands.shows("overlay", 76, 20)
    second = press("⎋ytwo⏎^")
    assert "one”" not in second and "two”" in second
    assert press("f").startswith("# Test cast") and "one”" in press("←")
    assert press("⎋ythree⏎^").startswith("# Test cast")
    assert "two”" not in copied[-1] and "two”" in press("p")
    assert "choose a defence" in press("⎋:attack Ida by Rolf force⏎^") and hands.page.session.question is not None


def test_a_zones_and_an_abilitys_own_forms_reach_the_players():
    text = """
[zone."люк"]
forms = "люк, от люка, к люку, к люку, люком, у люка"
[ability."чур"]
forms = "чур, чура, чуру, чура, чуром, чуре"
[[combatant]]
name = "Вера"
player = true
abilities = "чур"
"""
    with speaking("ru"):
        said = post(Fight("start; cast чур; move to люк", scenario=scenario_of(text)))
    assert "применяет чура" in said and " к люку" in said


def test_a_russian_post_tells_withheld_rolls_in_sentences_and_asks_for_an_abilitys_die():
    fight = Fight(scenario=read_scenario(ROOT / "tests/text/data/ferry.toml").scenario)
    fight.play("Ярополк стреляет в Марфу уворот кости 12 20; дальше; Марфа стреляет в Зоряну всё-равно кости 1 20")
    with speaking("ru"):
        said = post(fight, faces=True)
    assert "  Рыжая Марфа уворачивается (выпало 20)\n" in said and "  Рыжая Марфа промахивается (выпало 1)\n" in said
    assert "ледяная игла (+4)" in said


def test_a_player_with_no_actions_is_not_asked_what_to_do():
    asked = section(post(Fight("start; act a; act b; act c")), "WHO ANSWERS")
    assert asked[0] == "Ida: your actions are spent. Anything more before your turn ends?"


def test_one_post_asks_for_all_the_dice_of_an_aimed_shot():
    fight = Fight("start")
    fight.session.run_line("attack Rolf aim head", "players")
    assert section(post(fight), "WHO ANSWERS")[0] == "Ida: roll d20 2 times (attack)."
    fight.session.run_line("Ida: 12", "players")
    assert section(post(fight), "WHO ANSWERS")[0] == "Ida: roll d20 (attack)."


def test_a_queued_check_asks_all_its_players_at_once():
    fight = Fight("set Nell player=yes; start")
    for line in ("check Ida spirit", "check Ida, Nell strength"):
        fight.session.run_line(line, "players")
    assert [line.partition(":")[0] for line in section(post(fight), "WHO ANSWERS")[:4]] == [
        "Ida",
        "  Check",
        "Ida",
        "Nell",
    ]


def test_it_says_which_zone_a_cloud_fills_even_without_the_map():
    fight = Fight("define grenade fog kind=cloud effect=smoke rounds=3; start; throw fog at Rolf force")
    assert "Ida throws a grenade into bar (fog). Zone bar fills with smoke (3 rounds)." in post(fight)


def test_a_pasted_punch_is_shown_in_ordinary_words():
    with speaking("ru"):
        turn = WrittenTurn(Fight("start").session, "бью Rolf кулаком")
        (deed,) = turn.deeds
        assert "без оружия" in turn.shown(deed, deed.command)
