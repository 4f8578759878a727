"""A player's own words as the answer to a volley, a reaction or a lone die."""

import pytest

from tests.reacting import fired, reacting
from tests.session.test_volleys import ambush, attacks, dice_of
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
