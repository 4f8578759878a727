"""Russian names that are easy to get wrong, and the marks around them: capitals, quotes and commas."""

from pathlib import Path

import pytest

from tests.support import Fight, scenario_of
from tracker.errors import CommandError
from tracker.messages import noun
from tracker.storage.editing.draft import empty_text, starter_text
from tracker.storage.scenario.reading import read_scenario
from tracker.text.language.i18n import LANGUAGES, _, set_language
from tracker.text.language.inflection import fill
from tracker.text.language.translation import translated
from tracker.text.players.view import PlayersView

CAST = """
rules = { show_map = true }
zone = { "двор" = { next_to = ["склад", "старые ворота"] }, "склад" = {}, "старые ворота" = {} }
[[combatant]]
name = "Анна"
player = true
initiative = 20
zone = "двор"
weapons = ["автомат"]
grenades = { "осколочная" = 1, "дымовая" = 1 }
[[combatant]]
name = "Любовь"
cover = true
initiative = 10
zone = "двор"
[[combatant]]
name = "Кукушка"
toughness_rank = "high"
initiative = 5
zone = "склад"
"""


@pytest.fixture
def fight():
    played = Fight(scenario=scenario_of(CAST))
    set_language("ru")
    return played


def players_read(fight):
    view = PlayersView(fight.session.history)
    return [line.text.strip() for line in view.narrate(view.steps[-1])]


@pytest.mark.parametrize(
    ("name", "kind", "gender", "said"),
    [
        ("Мэй Линь", "character", "feminine", "в Мэй Линь, с Мэй Линь"),
        ("Жаклин Смит", "player", "feminine", "в Жаклин Смит, с Жаклин Смит"),
        ("Анна Коваль", "player", "feminine", "в Анну Коваль, с Анной Коваль"),
        ("Сержант Ким", "player", "feminine", "в Сержанта Ким, с Сержантом Ким"),
        ("Чёрная Рысь", "player", "feminine", "в Чёрную Рысь, с Чёрной Рысью"),
        ("Гюрза", "character", None, "в Гюрзу, с Гюрзой"),
        ("Старый Лис", "character", None, "в Старого Лиса, со Старым Лисом"),
        ("Гюрза 2", "character", None, "в гюрзу 2, с гюрзой 2"),
        ("Гюрза", "thing", None, "в Гюрзу, с Гюрзой"),
        ("Шмель", "device", None, "в Шмеля, со Шмелём"),
        ("Стальной паук 2", "device", None, "в стального паука 2, со стальным пауком 2"),
        ("Прожектор", "device", None, "в прожектор, с прожектором"),
    ],
)
def test_a_name_keeps_its_gender_its_capital_and_its_life(name, kind, gender, said):
    assert fill("- {name:в accs}, {name:с ablt}", name=noun(name, (), kind, gender)) == f"- {said}"


@pytest.mark.parametrize(
    ("zone", "said"),
    [
        ("старые ворота", "к старым воротам, у старых ворот"),
        ("Дверь", "к двери, у двери"),
        ("вход в шахту", "ко входу в шахту, у входа в шахту"),
        ("двор у ворот", "во двор у ворот, во дворе у ворот"),
    ],
)
def test_one_goes_up_to_a_landmark_and_not_into_it(zone, said):
    assert fill("- {zone:в/на accs зону}, {zone:в/на loct зоне}", zone=noun(zone)) == f"- {said}"


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("атаковать Любовь", "Любовь в укрытии, и её не достать"),
        ('эффект Анне "метка Кукушки"', "Анна получает эффект «метка Кукушки»"),
        ('эффект Анне "«морок»"', "Анна получает эффект «морок»"),
        ("сказать «Стой!»", "Анна: «Стой!»"),
        ("сказать Пароль «рассвет», бегом", "Анна: «Пароль „рассвет“, бегом»"),
        ("идти к старым воротам", "Анна перемещается к старым воротам"),
        ("идти 1,5 м", "Анна перемещается на 1,5 м"),
        ("идти в зону склад", "Анна перемещается на склад"),
        ("идти в зону «склад»", "Анна перемещается на склад"),
        ("бросить осколочную в зону склад", "Анна бросает осколочную гранату в Кукушку"),
        ("бросить дымовую в зону склад", "Анна бросает дымовую гранату на склад"),
        ("заполнить зону склад дымом", "На складе появляется дым"),
        ("атака Кукушка без защиты кости 12 19 8", "Кукушка проходит проверку Прочности"),
    ],
)
def test_a_line_is_understood_and_told_to_the_players(fight, line, sentence):
    assert sentence in players_read(fight.play(line))


def test_one_who_is_down_does_not_regain_balance(fight):
    fight.play("effect Любовь off-balance turns 1; down Любовь; next")
    assert "У Любови заканчивается эффект «потеря равновесия»" in fight.log


def test_a_fraction_has_a_comma():
    set_language("ru")
    assert _("deaths {mean:.1f}").format(mean=1.26) == "погибших 1,3"


@pytest.mark.parametrize("line", ["атака Анна за Любовь всё равно", "Все равно атака Анна за Любовь"])
def test_force_may_be_two_words(fight, line):
    assert "Мастер разрешает вопреки правилам" in fight.play(line).log


@pytest.mark.parametrize("line", ["Всё равно стреляю в Кукушку", "Я стреляю в Кукушку всё равно"])
def test_a_players_own_words_force_nothing(fight, line):
    fight.play("act a; act b; act c")
    with pytest.raises(CommandError):
        fight.session.run_line(line)


@pytest.mark.parametrize(
    ("before", "line", "citation"),
    [
        ("note -", "attack Анна by Любовь", "(правило трекера 3.4)"),
        ("act a; act b; act c", "act d", "(правило трекера 3.1; в игре п. 2.1)"),
        ("note -", "attack Кукушка block", "(правило трекера 5.2; в игре раздел «Бой»)"),
    ],
)
def test_a_refusal_says_whose_rule_it_cites(fight, before, line, citation):
    fight.play(before)
    with pytest.raises(CommandError) as refusal:
        fight.session.run_line(line)
    assert translated(refusal.value).endswith(citation)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_scenario_gives_everyone_toughness(language):
    for text in (starter_text(language), empty_text(language) + '[[combatant]]\nname = "A"'):
        assert read_scenario(Path("new.toml"), text).scenario.rules.toughness == "everyone"
