"""A volley is one form for each player, and a readied shot can go before an attack that waits."""

from pathlib import Path

import pytest

from tests.session.test_volleys import AMBUSH
from tests.session.test_volleys import ambush as volley
from tests.ui.driving import Hands, Piloted
from tracker.fight.commands import Attack
from tracker.fight.session_commands import Answer
from tracker.rules.defence import DODGE
from tracker.ui.table.prompts.defences import DefencePrompt
from tracker.ui.table.prompts.volley import VolleyPrompt
from tracker.ui.table.prompts.volley_defences import VolleyDefences

# Two foes each fire at Ann and at Ben.
PLANS = "".join(f":plan Foe {n} attack {name} x2⏎" for n, name in enumerate(["Ann", "Ben"] * 2, start=1))


def ambush(kind=Hands, opening="nnn", dice="players"):
    path = Path("ambush.toml").resolve()
    path.write_text(AMBUSH.replace("count = 3", "count = 4"))
    return kind(path, dice=dice).press(PLANS + opening)


def attacks(hands):
    return [played.entry.intent for played in hands.page.steps if isinstance(played.entry.intent, Attack)]


def players_dice(hands, kind=None):
    rolled = (die for played in hands.page.steps for die in played.entry.rolled)
    return [die.face for die in rolled if die.who in (0, 1) and kind in (None, die.kind)]


def title(hands):
    return hands.page.view("action", 38, 10).title


def test_a_volley_takes_two_keys_for_each_player_and_under_two_for_a_die():
    faces = [5, 14, 1, 9, 20, 11, 3, 17, 7, 12, 6, 19, 2, 8, 15, 4, 10, 13, 16, 18]
    assert sum(len(str(face)) + (face < 3) for face in faces) <= 1.7 * len(faces)

    async def scene(hands):
        typed = []
        other_keys = 1
        await hands.type("Ⓓ")
        while isinstance(hands.page.mode, VolleyPrompt):
            if "d20" in hands.screen.replace("\u00a0", " ") and "die shows" in hands.screen:
                typed.append(faces[len(typed)])
                await hands.type(str(typed[-1]) + ("⏎" if typed[-1] < 3 else ""))
            else:
                other_keys += 1
                await hands.type("⏎")
        assert (hands.json["active"], len(attacks(hands))) == ("Ann", 4)
        assert len(typed) > 4 and set(typed) <= set(players_dice(hands))
        assert other_keys <= 2 * 2

    ambush(Piloted).run(scene)


def test_defences_are_picked_by_number_within_the_actions():
    hands = ambush(opening="nnn:set Ann actions=1⏎Ⓓ", dice="tracker")
    assert title(hands) == "Ann: 2 attacks, 4 strikes"
    assert "no actions" in hands.press("11").shows().lower()
    hands.press("↑41⏎")
    assert title(hands) == "Ben: 2 attacks, 4 strikes"
    hands.press("44⏎")
    assert [defence.kind for attack in attacks(hands) for defence in attack.defences.values()] == [
        "undefended",
        "undefended",
        "dodge",
        "undefended",
    ]
    assert hands.page.mode is None


def test_a_stray_enter_rolls_nothing_a_bad_face_is_refused_and_a_die_is_taken_back():
    hands = ambush(opening="nnnⒹ11⏎", dice="chosen")
    assert "has no 25" in hands.press("25").shows()
    assert "dodge 17" in hands.press("9⌫17⏎⏎").shows()
    hands.press("⇥⇥")
    assert (players_dice(hands, "defence")[0], hands.json["active"]) == (17, "Ann")


def test_where_every_die_is_typed_a_players_defence_dice_are_taken_in_one_go():
    hands = ambush(opening="nnnⒹ11⏎", dice="table")
    assert "Ann, dodge: d20" in hands.shows().replace("\u00a0", " ")
    hands.press("5678")
    for _die in range(40):
        if title(hands) == "Ben: 2 attacks, 4 strikes":
            hands.press("44⏎")
        elif hands.page.session.question is not None:
            assert hands.page.session.question.kind != "defence"
            hands.press("19⏎")
    assert (players_dice(hands, "defence"), hands.json["active"]) == ([5, 6, 7, 8], "Ann")
    # No Enter has left a die to the tracker.
    assert {die for played in hands.page.steps for die in played.entry.dice} == {5, 6, 7, 8, 19}


def test_escape_puts_the_form_aside_and_undo_takes_back_one_player():
    hands = ambush(opening="nnnⒹ⎋")
    queued = len(hands.page.session.agenda.waiting)
    assert (hands.page.mode, queued) == (None, 8)
    hands.press("]⏎⇥⇥u")
    assert [ask.who for ask in hands.page.session.volley_asks()] == [1]


def test_a_reopened_fight_opens_on_the_next_players_form():
    hands = ambush(opening="nnnⒹ⇥")
    path = hands.page.saver.journal.path
    hands.page.close()
    assert title(Hands(path, dice="players")).startswith("Ben: 2 attacks")


def test_a_readied_shot_interrupts_an_attack_in_four_keys():
    async def scene(hands):
        assert "go first: Ben" in hands.screen
        await hands.type("f⏎")
        assert (attacks(hands)[0].by, attacks(hands)[0].targets) == (1, (2,))
        assert hands.json["combatants"]["Foe 1"]["status"] != "ready" or isinstance(hands.page.mode, DefencePrompt)

    ambush(Piloted, "nnOna1⏎", "tracker").run(scene)


@pytest.mark.parametrize("dice", ["tracker", "players"])
def test_one_of_several_goes_first_and_the_volleys_form_comes_back(dice):
    hands = ambush(opening="nOnOnⒹf2⏎", dice=dice)
    if dice == "players":
        hands.press("1⏎")
    assert (attacks(hands)[0].by, type(hands.page.mode)) == (1, VolleyPrompt)


def test_the_dice_key_reaches_the_fourth_mode():
    hands = Hands().press("DDD")
    assert (hands.app_state.settings.dice, hands.page.runner.asking.ask) == ("chosen", "chosen")


def test_the_dice_step_names_its_attack_and_outlasts_escape():
    hands = ambush(opening="nnnⒹ11⏎", dice="chosen")
    assert "(1) Foe 1" in hands.shows()
    before = hands.press("17").shows()
    assert "dodge 17" in before and hands.press("⎋]⏎").shows() == before


def test_a_skipped_die_is_explained_and_a_message_leaves_the_defence_keys():
    hands = ambush(opening="nnn:set Ann dexterity=40⏎Ⓓ11⏎", dice="chosen")
    shown = hands.shows().replace("\u00a0", " ")
    assert "Ann: 4 dice skipped" in shown and "1▸dodge" in shown
    assert "Already rolled: d20 7 14 +4" in shown


def test_a_command_that_waits_for_the_volley_says_so():
    assert "Queued until the volley is answered" in ambush(opening="nnnⒹ⎋:hide Foe 4⏎").page.message.text


def test_a_long_answer_is_read_back_whole():
    hands = ambush(opening="nnnⒹ⎋:Ann: dodge 15 14, dodge 18 17, toughness 12 13 14 15, damage 11 12 13 19")
    assert "damage 11 12 13 19" in " ".join(hands.shows().split())


def test_before_the_attacks_are_rolled_the_form_opens_on_the_sheets_defence():
    hands = ambush(opening="nnn:set Foe 1 dexterity=12⏎Ⓓ", dice="table")
    assert "dodge +3" in next(row for row in hands.shows().split("\n") if "Foe 1" in row)


@pytest.mark.parametrize("edits", ["armour=12", "armour=1 endurance=-20"])
@pytest.mark.parametrize("seed", range(2))
def test_after_a_dodge_chosen_earlier_the_form_counts_what_is_left(edits, seed):
    fight = volley(f"set Ann {edits}; volley at Ann; answer dodge", seed=seed)
    defences = VolleyDefences(fight.session, fight.session.volley_ask(0))
    left = defences.defender_afterwards()
    ann = fight.state[0]
    assert left.actions + left.auxiliary == ann.actions + ann.auxiliary - 1 - defences.chosen.count(DODGE)
    assert left.actions >= 1
    fight.session.submit(Answer(defences.chosen[0], who=0, later_defences=tuple(defences.chosen[1:])))
