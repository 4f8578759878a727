"""One short text for each way of writing that was once misread."""

from pathlib import Path

import pytest

from tests.support import Fight, scenario_of
from tools.reading_score import fight_for
from tracker.fight.commands import Cast
from tracker.session.players.written import WrittenTurn
from tracker.storage.scenario.reading import read_scenario

HERE = Path(__file__).parent
YARD = read_scenario(HERE / "ru.toml").playable
ENGLISH_YARD = read_scenario(HERE / "en.toml").playable
SNIPER = "attack Снайпер with винтовка"
SECOND = "attack Бандит 2 with винтовка"
# With so many words before it, a text is read as a story.
RAIN = "Дождь не унимался с самого утра, и небо висело совсем низко. " * 4
ENGLISH_RAIN = "It was a wet and grey morning, the tenth in a row. " * 4


def lines_of(author, text, scenario=YARD, **fight):
    session = fight_for(scenario, {"id": 1, "author": author, **fight})
    who = next(other.id for other in session.state.roster if other.name == author)
    turn = WrittenTurn(session, text, who)
    return [turn.line_of(deed, deed.command) for deed in turn.deeds]


@pytest.mark.parametrize(
    ("author", "text", "lines"),
    [
        ("Борис", "Стреляю поверх головы Лиды, по типу на крыше", [SNIPER]),
        ("Лида", "Ставлю щит", ["cast щит"]),
        ("Борис", "Гранату пока не трогаю. Стреляю в снайпера", [SNIPER]),
        ("Борис", "Стрелять пока не буду, перезаряжаюсь", ["reload винтовка"]),
        ("Борис", "Перезаряжусь потом. Стреляю в снайпера", [SNIPER]),
        ("Борис", "По тому, кто на крыше, из винтовки", [SNIPER]),
        ("Борис", "Стреляю в снайпера (15, второй 8)", [f"{SNIPER} rolled Борис 15 8"]),
        ("Борис", "Два одиночных по снайперу, 4 и 9", [f"{SNIPER} rolled Борис 4", f"{SNIPER} rolled Борис 9"]),
        ("Борис", "Снайпер - винтовка - 12; укрытие", [f"{SNIPER} rolled Борис 12", "cover Борис"]),
        ("Борис", "По пуле каждому: снайперу, главарю", [SNIPER, "attack Главарь with винтовка"]),
        (
            "Борис",
            "Обе гранаты: одну на крышу, вторую на склад",
            ["throw осколочная at Снайпер", "throw осколочная at Главарь"],
        ),
        ("Борис", "Гранату на крышу, сам следом", ["throw осколочная at Снайпер", "move to крыша"]),
        ("Ярослава", "Бегу на крышу, дрон за мной", ["move to крыша", "plan Шмель move to крыша"]),
        ("Ярослава", "Бежим со Шмелём на крышу", ["move to крыша", "plan Шмель move to крыша"]),
        ("Борис", "Стреляю в пистолетчика", ["attack Бандит 1 with винтовка"]),
        ("Борис", "Перезаряжаюсь, всё", ["reload винтовка", "next"]),
        ("Борис", "Всё, стреляю в снайпера", [SNIPER]),
        ("Борис", "В снайпера, 14", [f"{SNIPER} rolled Борис 14"]),
        ("Борис", "Пулю бандиту-2", [SECOND]),
        ("Борис", "Стреляю по Б2, 14", [f"{SECOND} rolled Борис 14"]),
        ("Борис", "Стреляю в 2, выпало 9", [f"{SECOND} rolled Борис 9"]),
        ("Борис", "Стреляю в бандитов 1 и 2", ["attack Бандит 1 with винтовка", SECOND]),
        ("Борис", "Из АК-12 по снайперу", [SNIPER]),
        ("Борис", "Очередь (2) в снайпера, 11 и 7", [f"{SNIPER} x2 rolled Борис 11 7"]),
        ("Борис", "Очередь (3, 15, 8) в снайпера", [f"{SNIPER} x3 rolled Борис 3 15 8"]),
        ("Борис", "2x ножом по псу", ["attack Пёс with нож"] * 2),
        ("Борис", "Бью пса ножом. Выкинул 3", ["attack Пёс with нож rolled Борис 3"]),
        ("Борис", "Два раза стреляю в снайпера", [f"{SNIPER} x2"]),
        ("Борис", "Стрляю по снайперу", [SNIPER]),
        ("Тимур", "Взламываю топором сейф", ["act Взламываю топором сейф"]),
        ("Тимур", "Рублю топором канат", ["act Рублю топором канат"]),
        (
            "Борис",
            "Забегаю на крышу, режу снайпера и обратно",
            ["move to крыша", "attack Снайпер with нож", "move to двор"],
        ),
        ("Борис", "Бегу к воротам и отскакиваю назад за бочку", ["move to ворота", "cover Борис"]),
        ("Борис", "Бегу к воротам, потом на крышу", ["move to ворота", "move to крыша"]),
        ("Борис", "Стреляю в пса, то есть в снайпера", [SNIPER]),
        ("Борис", "Ножом пса, хотя нет, из винтовки", ["attack Пёс with винтовка"]),
        ("Борис", "Бегу на крышу... нет, лучше к воротам", ["move to ворота"]),
        ("Борис", "Лида, посвети на склад, я потом туда выстрелю", []),
        ("Борис", "Прикинь, если пёс подойдёт и я его застрелю", []),
        ("Борис", "Обойдусь без стрельбы. Ножом пса", ["attack Пёс with нож"]),
        ("Борис", "Хочу выстрелить в снайпера", [SNIPER]),
        ("Борис", "Гранату не жалко. Бросаю её на склад", ["throw осколочная at Главарь"]),
        ("Борис", "Гранату Ясе", ["give осколочная from Борис to Ярослава"]),
        ("Борис", "Магазин опустел, меняю", ["reload винтовка"]),
        (
            "Ярослава",
            "Шмель, на крышу! Пусть обстреляет снайпера",
            ["plan Шмель move to крыша", "plan Шмель attack Снайпер with пулемёт"],
        ),
        ("Борис", f"{RAIN}Вчера он стрелял по главарю. Теперь побежал на крышу.", ["move to крыша"]),
        ("Борис", f"{RAIN}Он вспомнил, как застрелил снайпера, и побежал к воротам.", ["move to ворота"]),
        ("Борис", f"{RAIN}На крыше мелькнул силуэт снайпера. Винтовка коротко рявкнула.", [SNIPER]),
        ("Борис", f"{RAIN}Граната, вращаясь, перелетела двор и упала на склад.", ["throw осколочная at Главарь"]),
        ("Борис", f"{RAIN}Он выстрелил.\n\n> очередь по снайперу\n> укрытие", [f"{SNIPER} x3", "cover Борис"]),
    ],
)
def test_a_way_of_writing(author, text, lines):
    assert lines_of(author, text) == lines


@pytest.mark.parametrize(
    ("author", "text", "lines"),
    [
        ("Boris", "B2, burst, 12 7 19", ["attack Bandit 2 with rifle x3 rolled Boris 12 7 19"]),
        ("Boris", "I shoot once at the chief", ["attack Chief with rifle"]),
        ("Boris", "Shoot the dog, I mean the sniper", ["attack Sniper with rifle"]),
        ("Boris", "Someone please kill that dog", []),
        ("Boris", "Cut across to the gate", ["move to gate"]),
        ("Yaroslava", "Bee shoots the sniper", ["plan Bumblebee attack Sniper with machine-gun"]),
        ("Yaroslava", "Smoke on the two with pistols", ["throw smoke at zone:gate"]),
        ("Boris", f"{ENGLISH_RAIN}He had shot the dog and shot the chief. Now he reloaded.", ["reload rifle"]),
        ("Boris", f"{ENGLISH_RAIN}The grenade sailed high and bounced into the warehouse.", ["throw frag at Chief"]),
        ("Boris", f"{ENGLISH_RAIN}The hound growled, and he stabbed it.", ["attack Hound with knife"]),
        ("Boris", f"{ENGLISH_RAIN}He fired.\nOOC: burst at the chief", ["attack Chief with rifle x3"]),
    ],
)
def test_an_english_way_of_writing(author, text, lines):
    assert lines_of(author, text, ENGLISH_YARD) == lines


@pytest.mark.parametrize(
    ("old", "new", "author", "text", "line"),
    [
        ('"щит"', '"оберег"', "Лида", "Оберег Борису", "cast оберег at Борис"),
        ("крыша", "пост", "Борис", "Осматриваю пост", "act Осматриваю пост"),
        (
            'nicknames = ["Рыжая"]',
            'notes = "одноглазая"',
            "Борис",
            "Стреляю в одноглазую",
            "attack Главарь with винтовка",
        ),
        ('["дробовик"]', '["сабля"]', "Борис", "Стреляю в саблиста", "attack Главарь with винтовка"),
        ('"Снайпер"', '"Хмырь"', "Борис", "Стреляю в снайпера", "attack Хмырь with винтовка"),
        ('"дымовая"', '"газовая"', "Ярослава", "Кидаю газовую", "throw газовая at zone:ворота"),
    ],
)
def test_words_follow_the_sheets(tmp_path, old, new, author, text, line):
    path = tmp_path / "yard.toml"
    path.write_text((HERE / "ru.toml").read_text("utf-8").replace(old, new), "utf-8")
    assert lines_of(author, text, read_scenario(path).playable) == [line]


def test_an_article_is_not_short_for_a_name(tmp_path):
    path = tmp_path / "yard.toml"
    path.write_text((HERE / "en.toml").read_text("utf-8").replace("Yaroslava", "Theresa"), "utf-8")
    assert lines_of("Lida", "Heal the soldier", read_scenario(path).playable) == ["cast healing at Boris"]


def test_an_animal_that_is_no_enemy_is_the_only_companion(tmp_path):
    path = tmp_path / "yard.toml"
    path.write_text((HERE / "ru.toml").read_text("utf-8").replace('"device"', '"familiar"'), "utf-8")
    [line] = lines_of("Ярослава", "Котик бежит на крышу", read_scenario(path).playable)
    assert line == "plan Шмель move to крыша"


def test_a_movement_with_a_die_answers_an_attack():
    assert lines_of("Борис", "Бросаюсь прочь, 13", attacked_by="Снайпер") == ["answer for Борис dodge 13"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Молотов в главаря", "throw зажигалка at Главарь"),
        ("Кидаю молотов в главаря", "throw зажигалка at Главарь"),
        ("Главаря молотовым", "throw зажигалка at Главарь"),
        ("Главаря молотом", "attack Главарь with молот"),
    ],
)
def test_a_molotov_is_no_hammer(tmp_path, text, line):
    path = tmp_path / "yard.toml"
    yard = (HERE / "ru.toml").read_text("utf-8")
    yard = yard.replace('["винтовка", "нож"]', '["молот"]').replace('{ "осколочная" = 2 }', '{ "зажигалка" = 2 }')
    gear = '[weapon."молот"]\nrange = "melee"\nlethality = 12\n[grenade."зажигалка"]\nkind = "frag"\n'
    path.write_text(f"{yard}\n{gear}", "utf-8")
    assert lines_of("Борис", text, read_scenario(path).playable)[-1] == line


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Принимаю на грудь", "undefended"),
        ("Ловлю удар плечом", "undefended"),
        ("Принимаю удар с ножом в руке", "undefended"),
        ("I take it on the chin", "undefended"),
        ("I take it on my armour", "undefended"),
        ("Принимаю на щит, 12", "block 12"),
        ("I take it on my shield, 12", "block 12"),
        ("Не блокирую, а бью навстречу! 17, на урон 12", "counter 17, damage 12"),
        ("No block, I swing at him, 17", "counter 17"),
    ],
)
def test_an_idiom_names_one_defence_and_the_others_are_offered(text, answer):
    turn = WrittenTurn(fight_for(YARD, {"id": 1, "author": "Борис", "attacked_by": "Пёс"}), text)
    [deed] = turn.deeds
    assert turn.line_of(deed, deed.command) == f"answer for Борис {answer}"
    assert len({reading.command.defence for reading in deed.readings}) == 4


@pytest.mark.parametrize(
    ("text", "stat"),
    [
        ("Бегу к воротам и ору: «Бросай оружие!» На запугивание кинула 16.", "spirit"),
        ("Стреляю в снайпера. Внимательность: 16", "spirit"),
        ("Стреляю в снайпера. ((Внимательность: 16))", "spirit"),
        ("Бегу к воротам. Проверка выносливости 16", "endurance"),
        ("I reload and roll 16 for athletics", "strength"),
        ("I take cover, stealth 16", "dexterity"),
    ],
)
def test_a_skill_with_a_die_is_a_stunt(text, stat):
    first, stunt = lines_of("Борис", text)
    assert "16" not in first
    assert stunt.startswith("stunt") and stunt.endswith(f"{stat} rolled Борис 16")


def test_a_stunt_takes_the_skill_from_the_sheet():
    session = fight_for(YARD, {"id": 1, "author": "Борис"}).played_on(["set Борис skills.травничество=2"])
    [deed] = WrittenTurn(session, "На травничество 16").deeds
    assert deed.command.ability.skill == "травничество"


def test_a_die_that_no_deed_takes_is_shown_as_passed_over():
    turn = WrittenTurn(fight_for(YARD, {"id": 1, "author": "Борис"}), "Бегу к воротам, на удачу кинул 15")
    assert [deed.text for deed in turn.passed_over] == ["на удачу кинул 15"]


def test_the_dead_are_no_other_target():
    session = fight_for(YARD, {"id": 1, "author": "Борис"}).played_on(["kill Бандит 1"])
    turn = WrittenTurn(session, "Стреляю в бандита")
    [deed] = turn.deeds
    assert not any("Бандит 1" in turn.line_of(deed, reading.command) for reading in deed.readings)


@pytest.mark.parametrize(
    ("author", "text", "lines"),
    [
        ("Борис", "Прошу Лиду выстрелить в снайпера и перезаряжаюсь", ["reload винтовка"]),
        ("Борис", "Приказываю главарю бросить оружие и сдаться", []),
        ("Борис", "Кричу бандитам, чтобы бросали оружие и сдавались", []),
        ("Борис", "Кричу на снайпера и стреляю в него", [SNIPER]),
        ("Boris", "I shout at the bandits to drop their guns and surrender", []),
        ("Boris", "I tell Lida to shoot the sniper, and I take cover", ["cover Boris"]),
    ],
)
def test_what_another_is_asked_to_do_is_not_the_authors_deed(author, text, lines):
    assert lines_of(author, text, ENGLISH_YARD if author.isascii() else YARD) == lines


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("Стреляю в снайпера двумя очередями.\nАтака 1: 18, 11\nАтака 2: 7, 20", [[18, 11], [7, 20]]),
        ("Стреляю в снайпера. 1-й выстрел: 18, 2-й выстрел: 7", [[18], [7]]),
        ("Бью пса ножом. 1-я атака: 18, 2-я атака: 2", [[18], [2]]),
        ("Стреляю в снайпера\nВыстрел №1 — 18\nВыстрел №2 — 7", [[18], [7]]),
        ("Стреляю в снайпера\n1: 18\n2: 7", [[18], [7]]),
        ("Атака 1: в снайпера, 18\nАтака 2: в бандита 2, 7", [[18], [7]]),
        ("Стреляю в снайпера, на кубе 1: провал", [[1]]),
        ("Стреляю в снайпера, атака 5: мимо", [[5]]),
        ("I shoot the sniper. Shot 1: 18. Shot 2: 7", [[18], [7]]),
        ("I shoot the sniper, then the hound. Attack #1 - 18, attack #2 - 7", [[18], [7]]),
        ("I shoot the sniper, 18. Shot 2: 7", [[18], [7]]),
    ],
)
def test_a_labels_number_is_no_die(text, dice):
    scenario, author = (ENGLISH_YARD, "Boris") if text.isascii() else (YARD, "Борис")
    turn = WrittenTurn(fight_for(scenario, {"id": 1, "author": author}), text)
    rolled = [own for command in turn.commands for own in command.given.by_roller.values()]
    assert [[die.number for die in own] for own in rolled] == dice
    assert len(turn.deeds) == len(dice) and not any(deed.readings[0].is_guess for deed in turn.deeds)


PARISH = """combatant = [
    { name = "Лёва", side = "us", player = true, initiative = 20 },
    { name = "Отец Павел", handle = "@batyushka", side = "us", player = true, abilities = "shield", initiative = 9 },
    { name = "Shield Maiden", handle = "@sm_7", side = "us", player = true, abilities = "shield", initiative = 8 },
    { name = "Мельник", side = "foes", initiative = 5 },
]"""


def in_the_parish(text):
    return WrittenTurn(Fight("start", scenario=scenario_of(PARISH)).session, text)


@pytest.mark.parametrize(
    ("text", "author", "is_assumed"),
    [
        ("batyushka\nСегодня, 14:32\nбью мельника", 1, False),
        ("batyushka написал(а):\nбью мельника", 1, False),
        ("sm_7 wrote:\nI take cover", 2, False),
        ("sm_7\nToday at 2:32 PM\nI take cover", 2, False),
        ("stranger\n12 мая 2024, 14:32\nОтец Павел ударил мельника", 1, False),
        ("бью мельника", 0, True),
    ],
)
def test_a_forums_heading_names_the_author(text, author, is_assumed):
    turn = in_the_parish(text)
    assert (turn.author, turn.is_author_assumed, len(turn.deeds)) == (author, is_assumed, 1)


@pytest.mark.parametrize(
    "text",
    [
        "Отец Павел перекрестился.",
        "@batyushka: Перекрестился отец Павел.",
        "@batyushka: бью мельника",
        "Shield Maiden sighs.",
        "@sm_7: I take cover",
    ],
)
def test_the_authors_name_speaks_for_no_ability(text):
    turn = in_the_parish(text)
    assert not any(isinstance(deed.readings[0].command, Cast) for deed in (*turn.deeds, *turn.passed_over))


def with_a_dog(folder, changes):
    """Read the yard with the drone made a dog, and with other changes to its text."""
    text = (HERE / "ru.toml").read_text("utf-8")
    for old, new in {'kind = "device"': 'kind = "familiar"', **changes}.items():
        assert old in text
        text = text.replace(old, new, 1)
    (folder / "yard.toml").write_text(text, "utf-8")
    return read_scenario(folder / "yard.toml").playable


BITE = "plan Шмель attack Бандит 1 with клыки"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Посылаю собаку на крышу", ["plan Шмель move to крыша"]),
        ("Ротвейлер треплет бандита 1", [BITE]),
        ("Клыками бандита 1", [BITE]),
        ("Куси бандита 1", [BITE]),
        ("Атака по бандиту 1, за Шмеля 11", [f"{BITE} rolled Шмель 11"]),
        ("Стреляю в бандита 1, за Шмеля решу завтра", ["attack Бандит 1 with пистолет"]),
        ("Стреляю в шляпу", ["attack Бандит 2 with пистолет"]),
    ],
)
def test_a_companions_kind_and_weapon_and_an_enemys_looks_say_who(tmp_path, text, lines):
    changes = {
        'weapons = ["пулемёт"]': 'notes = "собака"\nweapons = ["клыки"]',
        'notes = "разведчица"': 'notes = "водит собаку"',
        'name = "Пёс"': 'name = "Слизень"',
        'name = "Бандит 2"': 'name = "Бандит 2"\nnotes = "сутулый, в серой шляпе"',
    }
    assert lines_of("Ярослава", text, with_a_dog(tmp_path, changes)) == lines


@pytest.mark.parametrize(
    ("author", "text", "lines"),
    [
        ("Борис", "Стреляю в знайпера", [SNIPER]),
        ("Борис", "Стреляю в снойпира", [SNIPER]),
        ("Борис", "Стреляю в главаря, потом в наглого снайпера", ["attack Главарь with винтовка", SNIPER]),
        ("Борис", "Первый выстрел по снайперу, второй тоже", [SNIPER, SNIPER]),
        ("Борис", "Прежде чем палить в снайпера, перезаряжаюсь", ["reload винтовка", SNIPER]),
        ("Борис", "Стреляю в снайпера, но сперва перезаряжаюсь", ["reload винтовка", SNIPER]),
        ("Борис", "Гранату на крышу, потом сам туда", ["throw осколочная at Снайпер", "move to крыша"]),
        ("Борис", f"{RAIN}Борис выстрелил в снайпера, без колебаний.", [SNIPER]),
        ("Boris", "Before firing at the sniper, I reload", ["reload rifle", "attack Sniper with rifle"]),
        ("Boris", "Three into the sniper", ["attack Sniper with rifle x3"]),
    ],
)
def test_typos_repeats_and_deeds_told_in_reverse(author, text, lines):
    assert lines_of(author, text, ENGLISH_YARD if author.isascii() else YARD) == lines


def test_a_long_bursts_length_is_no_die():
    assert "rolled" not in lines_of("Борис", "Очередь из 5 по снайперу")[0]


def test_anyone_at_all_is_a_condition():
    (line,) = lines_of("Борис", "Если кто-нибудь выйдет со склада, стреляю")
    assert line.startswith("ready")


@pytest.mark.parametrize("text", ["Стреляю в усатого", "Стреляю в кудрявого гада", "Стреляю в гоблина"])
def test_a_description_of_nobody_is_a_guess_that_offers_every_enemy(text):
    session = fight_for(YARD, {"id": 1, "author": "Борис"})
    (deed,) = WrittenTurn(session, text).deeds
    offered = {session.state[who].name for reading in deed.readings for who in getattr(reading.command, "targets", ())}
    assert deed.readings[0].is_guess
    assert offered == {"Пёс", "Бандит 1", "Бандит 2", "Главарь", "Снайпер"}
