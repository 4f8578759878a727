"""The reply as players read it: its news, what it leaves out, whom it calls, and the chat format."""

import pytest
from msgspec.structs import replace

from tests.support import Fight
from tests.text.exports.test_posts import SAVE, post, section
from tests.ui.driving import Hands
from tracker.session.players.posting import Posting
from tracker.text.exports.documents import export
from tracker.text.language.i18n import speaking
from tracker.ui.input.keys import Key


def after(script, before="start", **choices):
    fight = Fight(before)
    post(fight)
    return post(fight.play(script), **choices)


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("attack Rolf undefended dice 1", "Ida attacks Rolf (gun), and misses."),
        ("attack Rolf dodge dice 2 20; attack Rolf dodge dice 2 20", "Ida attacks Rolf (gun ×2). Rolf dodges twice."),
        ("rule secret_wounds=yes; attack Rolf undefended dice 15 14", "Ida attacks Rolf (gun). Rolf is hit."),
        ("say Halt!; cover Ida", "Ida: “Halt!” Ida takes cover."),
        ("check Ida spirit dice 2", "Check: Ida (spirit). Ida fails."),
        ("wound Rolf light; wound Troll light", "Rolf and Troll each take a light wound."),
        ("next; next; attack Ida undefended dice 1", "Rolf attacks Ida, and misses."),
        ("next; next; attack Ida dodge dice 1 20", "Rolf attacks Ida. Ida dodges."),
        (
            "attack Rolf dodge dice 2 20; attack Rolf dodge dice 19 1 14",
            "Ida attacks Rolf (gun ×2). Rolf dodges one strike, but takes a light wound.",
        ),
        ('stunt "I leap" dexterity force dice 20', "Ida tries a stunt: “I leap”. It comes off."),
        (
            "set Ida gender=feminine; cover Ida; move to bar force; move to door force; move to bar force",
            "Ida takes cover, moves to the bar, then to the door. She moves to the bar.",
        ),
    ],
)
def test_the_news_is_in_sentences(script, told):
    assert section(after(script), "WHAT HAPPENED") == [told]


def npc(attacker, target, defence, dice):
    return f"attack {target} by {attacker} {defence} force dice {dice}"


@pytest.mark.parametrize(
    ("script", "english", "russian"),
    [
        (
            [
                npc("Rolf", "Ida", "dodge", "2 20"),
                npc("Seer", "Nell", "undefended", "1"),
                npc("Rolf", "Ida", "dodge", "19 1 13"),
            ],
            "Rolf attacks Ida twice. Ida dodges one strike, but takes a light wound. Seer attacks Nell, and misses.",
            "Ida от одного удара уворачивается, но получает лёгкое ранение. Seer атакует Nell и промахивается.",
        ),
        (
            [npc("Troll", "Ida", "block", "2 20"), npc("Troll", "Ida", "block", "19 1 20")],
            "Troll attacks Ida twice. Ida blocks one strike, but is hit by one more, though without a wound.",
            "Ida блокирует один удар, но ещё один пропускает, хотя обходится без ран.",
        ),
        (
            [npc("Troll", "Ida", "undefended", dice) for dice in ("1", "19 20", "19 9")],
            "Troll attacks Ida 3 times, and misses once. Ida is hit twice, and takes a light wound.",
            "Troll трижды атакует Ida и один раз промахивается. Ida дважды попадает под удар и получает лёгкое",
        ),
        (
            [*[npc("Rolf", "Ida", "undefended", "1")] * 2, npc("Troll", "Ida", "dodge", "2 20")],
            "Rolf and Troll attack Ida 3 times. Rolf misses twice. Ida dodges.",
            "Rolf дважды промахивается.",
        ),
        (
            ["wound Ida light", "define ability mend heal=1", "set Ida abilities=mend", "cast mend at Ida dice 20"],
            "uses “mend”. The wounds of Ida begin to close.",
            "У Ida затягиваются раны.",
        ),
        (['stunt "I leap" dexterity force dice 20'], "It comes off.", "Ida пробует трюк: «I leap»."),
    ],
)
def test_an_exchange_is_told_whole_and_its_counts_add_up(script, english, russian):
    fight = Fight("; ".join(["start", *script]))
    assert english in post(fight)
    SAVE.with_name(".fight.toml.posted").unlink()
    with speaking("ru"):
        assert russian in post(fight)


def test_a_round_that_has_only_begun_is_not_told_as_a_story():
    fight = Fight("start")
    assert "WHAT HAPPENED" not in post(fight)
    assert section(post(fight.play("next; " * 5 + "next")), "WHAT HAPPENED") == ["Round 2 begins."]


FOG = "define grenade fog kind=cloud effect=smoke rounds=3; set Ida, Rolf grenades.fog=1; start"


def test_only_the_players_own_cloud_is_told_with_how_long_it_lasts():
    assert "fills with smoke (3 rounds)." in after("throw fog at Ida force", FOG)
    assert "fills with smoke." in after("throw fog at Ida by Rolf force", FOG)


def test_a_cloud_is_never_thrown_at_a_person():
    log = export(Fight(f"{FOG}; throw fog at Rolf force").session.history, "text", True)
    assert "Ida throws a grenade (fog)" in log


def test_attacks_of_several_strikes_are_listed_one_by_one():
    fight = Fight("start; next; next; set Rolf tactics=all-out; volley at Ida", ask="players")
    asked = section(post(fight), "WHO ANSWERS")
    assert asked[1:3] == ["  (1) Rolf attacks Ida (ranged ×3)", "  (2) Rolf attacks Ida (ranged ×3)"]


def test_a_hidden_ones_attacks_stay_in_their_round():
    fight = Fight("hide Rolf; set Rolf initiative=-9; start")
    while fight.state[fight.state.active].name != "Rolf":
        fight.play("next")
    attacks = "attack Ida dodge force dice 1 20; attack Ida dodge force dice 1 20"
    told = "Someone attacks from out of sight. Ida dodges twice."
    post(fight)
    assert section(post(fight.play(attacks)), "WHAT HAPPENED") == [f"The end of round 1. {told}", "Round 2 begins."]
    SAVE.with_name(".fight.toml.posted").unlink()
    assert f"{told}\nRound 2 begins." in post(fight)


def test_an_ability_with_no_roll_is_at_hand_and_is_not_told_again_as_its_effect():
    fight = Fight("define ability shielded effect=shielded; set Ida abilities=shielded; start")
    at_hand = section(post(fight), "WHO ANSWERS")[0]
    assert at_hand.endswith(", shielded.")
    assert "unarmed" not in at_hand
    assert section(post(fight.play("cast shielded at Ida")), "WHAT HAPPENED") == ["Ida uses “shielded”."]


def test_a_check_is_asked_with_what_it_is_for():
    fight = Fight("start; check Ida spirit", ask="players")
    assert section(post(fight), "WHO ANSWERS")[:2] == ["Ida: roll d20 (check).", "  Check: Ida (spirit)"]


def test_those_who_share_a_standing_take_the_plural():
    with speaking("ru"):
        assert "Rolf, Troll (bar): убиты" in after("kill Rolf, Troll", "set Troll zone=bar; start")


def test_only_the_standings_that_changed_are_given():
    assert section(after("wound Rolf light; next"), "HOW IT STANDS") == ["Rolf (bar): light wound"]
    assert "HOW IT STANDS" not in after("next")
    assert "Troll" in after("next", full=True)


def test_every_player_is_called_and_a_companion_by_its_owners_handle():
    calls = section(post(Fight("set Ida handle=@ida; set Nell player=yes; start")), "WHO ANSWERS")
    assert [line.split(",")[0] for line in calls[:3]] == [
        "@ida — Ida: your turn",
        "@ida — Gnat: you follow",
        "Nell: you act later",
    ]


def test_a_handle_does_not_give_away_one_in_disguise():
    fight = Fight("set Ida handle=@ida alias=Stranger; start; check Ida spirit", ask="players")
    assert "Stranger: roll" in post(fight)
    assert "@ida" not in post(fight)


def test_in_a_chat_only_a_handle_pings():
    fight = Fight('set Ida handle=@ida_k; set Rolf name=@here; start; say "@everyone *all [id1|x] <@1> \\ __a__"')
    posting = Posting(fight.session, SAVE)
    (text,) = posting.messages(replace(posting.next_post(), form="chat"))
    assert text.startswith("@ida_k — Ida: your turn")
    assert "＠everyone" in text
    assert not set(text.replace("@ida_k", "")) & set("@*[<\\_#")
    assert "How it stands" not in text
    assert "- @ida_k" in posting.messages(replace(posting.next_post(), form="markdown"))[0]


def test_the_table_copies_to_the_system_too_and_has_keys_for_chat_and_the_full_table(clipboard):
    hands = Hands().press("n")
    hands.page.take_key(Key("ctrl+o"))
    hands.press("⎋yone⏎")
    hands.page.take_key(Key("ctrl+o"))
    assert "Troll" not in clipboard[-1]
    hands.press("tff")
    assert "Troll" in clipboard[-1]
    assert "Who answers" not in clipboard[-1]


def test_a_reaction_in_a_volley_does_not_make_a_player_roll_the_rest_again():
    fight = Fight("define ability snap when=hit lethality=0; set Ida abilities=snap; start; next; next", ask="players")
    fight.play("set Rolf, Troll tactics=all-out; set Rolf, Troll dexterity=30 strength=30; volley at Ida")
    *earlier, last = fight.session.volley_asks()[0].threats
    fight.play(f"answer {'undefended, ' * len(earlier)}dodge{' 1' * last.defence_dice}, damage{' 20' * 10}")
    (asked,) = section(post(fight), "WHO ANSWERS")
    assert asked.startswith("Ida: reaction “snap”")
