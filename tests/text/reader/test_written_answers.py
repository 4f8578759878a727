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


# The miller fires twice. Then come two blows from each farmhand, and two from the hag.
MILL = """
weapon."{gun}" = {{ range = "ranged", lethality = 5 }}
weapon."{fork}" = {{ range = "melee", lethality = 5 }}
weapon."{claws}" = {{ range = "melee", lethality = 5 }}
template.foe = {{ side = "foes", defence = "never", actions = 2, dexterity = 9, tactics = "all-out" }}
combatant = [
    {{ name = "Ann", side = "us", player = true, armour = 12, endurance = 9, initiative = 20 }},
    {{ name = "{miller}", template = "foe", weapons = "{gun}", initiative = 9 }},
    {{ name = "{hand}", template = "foe", weapons = "{fork}", initiative = 7, count = 2 }},
    {{ name = "{hag}", template = "foe", weapons = "{claws}", initiative = 5 }},
]"""
MILLS = {
    True: MILL.format(gun="shotgun", fork="pitchfork", claws="claws", miller="Miller", hand="Farmhand", hag="Hag"),
    False: MILL.format(gun="обрез", fork="вилы", claws="когти", miller="Мельник", hand="Батрак", hag="Кикимора"),
}


def at_the_mill(text):
    fight = ambush(ask="players", opening="next", scenario=MILLS[text.isascii()])
    return fight, WrittenTurn(fight.session, text)


def defences_of(turn):
    answer = turn.deeds[0].command
    listed = "".join(defence.kind[0] for defence in (answer.defence, *answer.later_defences))
    return listed.ljust(8, answer.rest_defence.kind[0] if answer.rest_defence else ".")


@pytest.mark.parametrize(
    ("text", "defences"),
    [
        ("от кикиморы уворачиваюсь (14 и 9), а выстрелы мельника терплю, вилы тоже терплю", "uuuuuudd"),
        ("от обоих выстрелов не защищаюсь, вилы блокирую, от когтей уворот 14 и 9", "uubbbbdd"),
        ("от второго батрака отбиваться не буду, от остальных уворот", "dddduudd"),
        ("батрака 1 блокирую, остальное терплю", "uubbuuuu"),
        ("от второй атаки кикиморы уворот 14, остальное терплю", "uuuuuuud"),
        ("от последнего выстрела уворот 14, остальное терплю", "uduuuuuu"),
        ("уворачиваюсь от всех, кроме мельника", "uudddddd"),
        ("уворачиваюсь от мельника и от кикиморы, батраков терплю", "dduuuudd"),
        ("выстрелы терплю, от ударов уворачиваюсь", "uudddddd"),
        ("Уворот 14 и 9, от кикиморы. Остальное терплю", "uuuuuudd"),
        ("Мельник — уворот 14 и 9. Остальное терплю", "dduuuuuu"),
        ("от мельника уворот, дальше от батраков не защищаюсь", "dduuuu.."),
        ("Уворот 14. Дальше не дёргаюсь", "duuuuuuu"),
        ("уворот 14, больше не защищаюсь", "duuuuuuu"),
        ("Кикимора визжит, пули свистят. Уворот 14", "d......."),
        ("Атака 1: уворот 14\nАтака 2: терплю\nАтака 3: уворот 9", "dud....."),
        ("I dodge the hag (14, 9), block the farmhands and take the miller's shots", "uubbbbdd"),
        ("Miller: dodge 14 9. Farmhands: block. Hag: no defence", "ddbbbbuu"),
        ("Мельник - уворот\nБатраки - блок\nКикимора - терплю", "ddbbbbuu"),
        ("dodge the claws 14 9, take the rest", "uuuuuudd"),
        ("I block the second farmhand and dodge the others", "ddddbbdd"),
        ("dodge all but the shots", "uudddddd"),
        ("I dodge 14, after that I just stand there", "duuuuuuu"),
        ("Shot 1: dodge 14. Shot 2: dodge 9", "dd......"),
    ],
)
def test_a_defence_goes_to_the_attacks_that_it_names(text, defences):
    _fight, turn = at_the_mill(text)
    assert (defences_of(turn), turn.deeds[0].readings[0].is_guess) == (defences, False)
    assert turn.attacks_left_open() == defences.count(".")
    assert [die.number for die in turn.deeds[0].command.dice] == [die for die in (14, 9) if str(die) in text]


@pytest.mark.parametrize(
    "text",
    [
        "от кикиморы уворачиваюсь, 14 и 9",
        "от страхолюдины уворачиваюсь 14, остальное терплю",
        "от когтей мельника уворот 14, остальное терплю",
        "уворот 14, выстрелы терплю",
        "от первого батрака блок, от второго уворот, остальное терплю",
        "от выстрела уворачиваюсь 14",
        "I let the miller shoot, dodge the rest",
        "I block the third farmhand, take the rest",
    ],
)
def test_a_defence_that_may_be_for_other_attacks_is_a_guess(text):
    _fight, turn = at_the_mill(text)
    assert turn.deeds[0].readings[0].is_guess


@pytest.mark.parametrize(
    "text",
    [
        "Уворот 14, дальше терплю. Урон киньте за меня",
        "всё терплю, урон бросайте сами",
        "I take them all, roll the damage for me",
        "dodge 14, take the rest. Can you roll damage?",
    ],
)
def test_dice_may_be_left_to_the_tracker(text):
    fight, turn = at_the_mill(text)
    assert fight.session.read(turn.line_of(turn.deeds[0], turn.commands[0])).command == turn.commands[0]
    assert not confirm(fight, text).session.question


def test_a_player_who_will_roll_later_keeps_the_dice():
    fight, _turn = at_the_mill("всё терплю, урон кину сам")
    assert confirm(fight, "всё терплю, урон кину сам").session.question


@pytest.mark.parametrize("text", ["киньте за меня", "roll for me please"])
def test_a_lone_die_may_be_left_to_the_tracker(text):
    assert not confirm(asked_for_a_die(), text).session.question
