"""A player's own words as the answer to a volley, a reaction or a lone die."""

import pytest

from tests.reacting import fired, reacting
from tests.session.test_volleys import AMBUSH, ambush, attacks, dice_of
from tests.support import Fight
from tracker.session.players.written import WrittenTurn


def confirm(fight, text):
    turn = WrittenTurn(fight.session, text)
    assert turn.commands
    assert not fight.session.submit_all(turn.commands, fight.ask).dropped
    return fight


@pytest.mark.parametrize(
    ("text", "defences", "dice"),
    [
        ("От первой очереди отпрыгиваю (15, 4), остальное терплю", "duu", [15, 4]),
        ("ну, уворачиваюсь от всех: 11 12 13 14 15 16", "ddd", [11, 12, 13, 14, 15, 16]),
        ("первую терплю, от второй уворот 15 и 4, третью тоже терплю", "udu", [15, 4]),
        ("от первых двух уворачиваюсь (5, 6, 7, 8), от последней нет", "ddu", [5, 6, 7, 8]),
        ("уворачиваюсь только от второй, 15 и 4", "udu", [15, 4]),
        ("от третьей уворот (7, 8), остальные принимаю как есть", "uud", [7, 8]),
        ("I dive aside from the first (15, 4) and just take the rest", "duu", [15, 4]),
        ("dodging the first and the third, 15 4 7 8, tanking the second", "dud", [15, 4, 7, 8]),
        ("I'll dodge the last one only: 7, 8", "uud", [7, 8]),
        ("не уворачиваюсь вообще, пусть стреляют", "uuu", []),
        ("meh, I tank them all", "uuu", []),
    ],
)
def test_a_volley_is_answered_in_any_words(text, defences, dice):
    fight = confirm(ambush(ask="chosen"), text)
    assert "".join(attack.defences[0].kind[0] for attack in attacks(fight)) == defences
    assert dice_of(fight, "defence") == dice


FOUR_BLOWS = AMBUSH.replace('"ranged", lethality = 5, burst = 2', '"melee", lethality = 5').replace("t = 3", "t = 4")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (
            "ой-ёй. От первых двух уворачиваюсь (17 и 5), остальные терплю. На урон 14, 9",
            "dodge 17, dodge 5, -, -, damage 14 9",
        ),
        ("От первых двух уворачиваюсь (17 и 5), третью принимаю на грудь", "dodge 17, dodge 5, -"),
        ("I dodge the first 2, 17 and 5, and take the rest on the chin", "dodge 17, dodge 5, -, -"),
        ("dodge the last two 17 5", "-, -, dodge 17, dodge 5"),
        ("уворот от двух последних 17 5", "-, -, dodge 17, dodge 5"),
        ("dodge all but the first 11 12 13", "-, dodge 11, dodge 12, dodge 13"),
        ("уворачиваюсь от всех, кроме последней: 11 12 13", "dodge 11, dodge 12, dodge 13, rest -"),
        ("от всех четырёх уворачиваюсь 1 2 3 4", "dodge 1, dodge 2, dodge 3, dodge 4"),
        ("I dodge them all 5 6 7 8", "dodge 5, dodge 6, dodge 7, dodge 8"),
        ("последнюю блокирую 15, остальные терплю", "-, -, -, block 15"),
        ("от предпоследней уворот 12", "-, -, dodge 12"),
        ("со второй по четвёртую уворачиваюсь 17 5 9", "-, dodge 17, dodge 5, dodge 9"),
        ("от 1 и 3 уворачиваюсь, 17 и 5", "dodge 17, -, dodge 5"),
        ("уворачиваюсь 17 и 5, остальные терплю", "dodge 17, dodge 5, -, -"),
        ("take the first, dodge the next two 17 5", "-, dodge 17, dodge 5"),
        ("от первых двух уворачиваюсь, третью блокирую. Кубы: 17, 5, 9", "dodge 17, dodge 5, block 9"),
        ("от первой уворот 17, а вторую - блок 5", "dodge 17, block 5"),
        ("первые две принимаю на меч 12 13, остальные на грудь", "block 12, block 13, -, -"),
        ("первую не блокирую, а бью навстречу 17, вторую терплю", "counter 17, -"),
        ("не блокирую, а уворачиваюсь, 12", "dodge 12"),
    ],
)
def test_each_counted_attack_gets_its_defence_and_its_die(text, line):
    turn = WrittenTurn(ambush(ask="chosen", scenario=FOUR_BLOWS).session, text)
    [deed] = turn.deeds
    assert turn.line_of(deed, deed.command) == f"answer for Ann {line.replace('-', 'undefended')}"


def test_an_attack_that_is_not_there_makes_the_answer_a_guess():
    [deed] = WrittenTurn(ambush(ask="chosen").session, "от пятой уворачиваюсь, 12").deeds
    assert deed.readings[0].is_guess


def asked_to_react():
    fight = reacting("next; next; attack Ada undefended dice 15 15 15", ask="chosen", Ada="thorns")
    assert fight.session.question.kind == "reaction"
    return fight


@pytest.mark.parametrize(
    ("text", "reacts"),
    [
        ("ага, давай", True),
        ("Конечно! Не прощу ему этого", True),
        ("thorns, obviously", True),
        ("hell yes, no mercy", True),
        ("почему бы и нет", True),
        ("не, поберегу", False),
        ("не буду применять", False),
        ("приберегу на потом", False),
        ("nah, saving it", False),
        ("I won't use thorns now", False),
    ],
)
def test_a_reaction_is_taken_or_declined(text, reacts):
    assert fired(confirm(asked_to_react(), text)) == ["Ada thorns"] * reacts


def asked_for_a_die():
    return Fight("start; attack Troll undefended", ask="players")


@pytest.mark.parametrize(
    "text", ["ох, выпало 7", "1d20+2 = 9", "семёрка, увы", "rolled a 7, ouch", "[spoiler]d20: 7[/spoiler] терплю", "7?"]
)
def test_a_lone_die_is_found(text):
    fight = asked_for_a_die()
    kind = fight.session.question.kind
    assert dice_of(confirm(fight, text), kind)[0] == 7


@pytest.mark.parametrize("text", ["буду через 10 минут", "а сколько надо выкинуть, 12?", "is 12 enough?"])
def test_a_number_in_mere_talk_is_no_answer(text):
    assert not WrittenTurn(asked_for_a_die().session, text).commands
