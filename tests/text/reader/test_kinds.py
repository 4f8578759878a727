"""One short text for each way of writing that was once misread."""

from pathlib import Path

import pytest

from tools.reading_score import fight_for
from tracker.session.players.written import WrittenTurn
from tracker.storage.scenario.reading import read_scenario

HERE = Path(__file__).parent
YARD = read_scenario(HERE / "ru.toml").playable
SNIPER = "attack Снайпер with винтовка"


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
    ],
)
def test_a_way_of_writing(author, text, lines):
    assert lines_of(author, text) == lines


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
