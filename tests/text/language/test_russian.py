"""Russian sentences: names in their cases, and words that agree with them."""

import pytest
import tomli

from tests.support import Fight, scenario_of
from tools.catalogue import SOURCE
from tracker.errors import CommandError
from tracker.messages import noun, phrase
from tracker.text.describe.definitions import house_rules
from tracker.text.language.crowds import group_copies
from tracker.text.language.i18n import LANGUAGES, set_language
from tracker.text.language.inflection import fill, parts_of, without_waiting_for_dictionary
from tracker.text.language.library_names import IN_RUSSIAN
from tracker.text.language.translation import translated
from tracker.text.narration import title_of
from tracker.text.narration.aloud import read_aloud
from tracker.text.players.view import PlayersView


def someone(name, kind="character", forms=(), gender=None):
    return noun(name, forms, kind, gender)


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        (someone("Анна"), "Анна убита рядом с Анной"),
        (someone("Вера"), "Вера убита рядом с Верой"),
        (someone("Лев"), "Лев убит рядом со Львом"),
        (someone("Никита"), "Никита убит рядом с Никитой"),
        (someone("Тварь"), "Тварь убита рядом с Тварью"),
        (someone("Чудовище"), "Чудовище убито рядом с Чудовищем"),
        (someone("Крысы"), "Крысы убиты рядом с Крысами"),
        (someone("Снайпер 2"), "Снайпер 2 убит рядом со снайпером 2"),
        (someone("Болотный тролль"), "Болотный тролль убит рядом с болотным троллем"),
        (someone("Капитан Орлова"), "Капитан Орлова убита рядом с Капитаном Орловой"),
        (someone("Шрам"), "Шрам убит рядом со Шрамом"),
        (someone("Зорг"), "Зорг убит рядом с Зоргом"),
        (someone("Генри"), "Генри убит рядом с Генри"),
        (someone("Волк", "player"), "Волк убит рядом с Волком"),
        (someone("Турель", "device"), "Турель убита рядом с турелью"),
        (someone("Guard 2"), "Guard 2 убит рядом с Guard 2"),
        (someone("Ida"), "Ida убита рядом с Ida"),
        (someone("Ким", gender="feminine"), "Ким убита рядом с Ким"),
        (someone("Лис", forms=("Лис", "Лиса", "Лису", "Лиса", "Лисом", "Лисе")), "Лис убит рядом с Лисом"),
        (someone("{x} [b]"), "{x} [b] убит рядом с {x} [b]"),
    ],
)
def test_a_name_takes_its_case_and_its_gender(name, sentence):
    assert fill("{name} {name:убит|убита|убито|убиты} рядом {name:с ablt}", name=name) == sentence


@pytest.mark.parametrize(
    ("zone", "sentence"),
    [
        (noun("Двор"), "Во дворе и во двор"),
        (noun("Крыша"), "На крыше и на крышу"),
        (noun("Старый мост"), "На старом мосту и на старый мост"),
        (noun("Караульная"), "В караульной и в караульную"),
        (noun("Gate"), "В зоне «Gate» и в зону «Gate»"),
        (noun("Б-2"), "В зоне «Б-2» и в зону «Б-2»"),
        (noun("Люк", ("Люк", "люка", "люку", "к люку", "люком", "у люка")), "У люка и к люку"),
    ],
)
def test_a_place_takes_its_preposition(zone, sentence):
    assert fill("{zone:в/на loct зоне} и {zone:в/на accs зону}", zone=zone) == sentence


def test_several_are_joined_and_make_a_verb_plural():
    both = phrase([someone("Анна"), someone("Охранник 1"), someone("Пёс")], ", ")
    assert fill("{all:Ждёт|Ждут} {all:nomn}. {all:о loct}", all=both) == (
        "Ждут Анна, охранник 1 и Пёс. Об Анне, охраннике 1 и Псе"
    )


def test_a_spec_with_three_forms_is_refused():
    with pytest.raises(ValueError, match="two or four"):
        parts_of("{name:убит|убита|убито}")


def test_a_hurried_paint_does_without_the_dictionary(monkeypatch):
    monkeypatch.setattr("tracker.text.language.word_forms.is_loaded", lambda: False)
    with without_waiting_for_dictionary():
        assert fill("{name:на accs}", name=someone("Анна")) == "На Анна"
    assert fill("{name:на accs}", name=someone("Анна")) == "На Анну"


YARD = """
[[combatant]]
name = "Борис"
player = true
initiative = 20
zone = "двор"
weapons = ["автомат", "нож", "лук", "огненная стрела", "gun"]
grenades = { "осколочная" = 1, "светошумовая" = 1 }
items = { "аптечка" = 3 }
abilities = ["первая помощь"]
[[combatant]]
name = "Анна"
player = true
initiative = 15
zone = "двор"
[[combatant]]
template = "охранник"
count = 2
initiative = 10
zone = "двор"
[[combatant]]
name = "Рысь"
alias = "Человек в плаще"
forms = ["Рысь", "Рыси", "Рыси", "Рысь", "Рысью", "Рыси"]
gender = "feminine"
initiative = 5
zone = "двор"
[weapon.gun]
range = "ranged"
"""


@pytest.fixture
def fight():
    played = Fight(scenario=scenario_of(YARD))
    set_language("ru")
    return played


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ('attack "Охранник 2" with автомат undefended', "Борис стреляет в охранника 2 из автомата"),
        ("attack Анна with автомат x3 undefended", "Борис трижды стреляет в Анну из автомата"),
        ("attack Анна with нож aim голова undefended", "Борис бьёт Анну ножом, целясь в голову"),
        ("attack Анна with лук flank undefended", "Борис стреляет в Анну из лука, зайдя с фланга"),
        ('attack Анна with "огненная стрела" undefended', "Борис атакует Анну огненной стрелой"),
        ("attack Анна with gun undefended", "Борис стреляет в Анну из оружия «gun»"),
        ("attack Анна with unarmed undefended", "Борис атакует Анну врукопашную"),
        ("throw осколочная at Анна, Рысь", "Борис бросает осколочную гранату в Анну и Рысь"),
        ("throw светошумовая at Анна dice 5", "  Анна: стойкость к вспышке 5"),
        ('cast "первая помощь" at Анна', "Борис применяет первую помощь к Анне"),
        ("give аптечка x2 to Анна", "Борис передаёт Анне аптечку (2 шт.)"),
        ("move to крыша with Анна", "  Борис берёт с собой Анну"),
        ("wound Анна light at нога", "Анна легко ранена в ногу"),
        ("kill Рысь", "Рысь УБИТА"),
        ("delay after Анна", "Борис откладывает ход и будет действовать после Анны"),
        ("hold Анна breath", "Анна задерживает дыхание"),
    ],
)
def test_the_log_is_sentences(fight, line, sentence):
    fight.play(line)
    assert sentence in fight.log.split("\n")


def test_giving_carrying_and_resting_are_sentences_in_english(fight):
    set_language("en")
    for line, sentence in {
        "give аптечка x2 to Анна": "Борис gives medkit ×2 to Анна",
        "move to крыша with Анна": "Борис takes Анна along",
        "rest Анна": "Анна rests (weapons are reloaded",
    }.items():
        fight.play(line)
        assert sentence in fight.log


def test_a_refusal_declines_by_the_sheet(fight):
    with pytest.raises(CommandError) as refusal:
        fight.session.run_line("attack Анна by Рысь")
    assert translated(refusal.value) == "Сейчас не ход Рыси (правило трекера 3.4)"


def test_an_alias_declines_and_takes_nothing_from_the_sheet(fight):
    fight.play("attack Рысь with нож undefended dice 20 1")
    view = PlayersView(fight.session.history)
    told = [line.text.strip() for line in view.narrate(view.steps[-1])]
    assert (told[0], told[-1]) == ("Борис бьёт человека в плаще ножом", "Человек в плаще УБИТ")
    assert "Рыс" not in repr(view.state.roster)
    assert [line.text for line in read_aloud(view.steps[-1:])] == ["Человек в плаще погибает от руки Бориса."]


def test_house_rules_have_titles():
    rules = Fight(rules='ties = "attacker"\ninitiative = "each_round"').state.rules
    set_language("ru")
    assert house_rules(rules, changed_only=True) == [
        "при ничьей побеждает: атакующий",
        "инициативу бросают: каждый раунд",
    ]


def test_library_gear_is_shown_and_found_by_its_twin():
    fight = Fight(scenario=scenario_of(YARD.replace('"автомат"', '"rifle"')))
    assert "(knife)" in fight.play("attack Анна with нож undefended dice 2").log
    set_language("ru")
    assert "из автомата" in fight.play("attack Анна with автомат undefended dice 2").log
    assert fight.session.history.steps[-1].entry.intent.weapon == "rifle"


def test_the_twins_are_the_librarys():
    english, russian = (
        tomli.loads((SOURCE / f"storage/scenario/library.{each}.toml").read_text("utf-8")) for each in LANGUAGES
    )
    for table, kind in {"weapon": "weapon", "grenade": "item", "ability": "ability", "condition": "condition"}.items():
        assert [IN_RUSSIAN[kind][key] for key in english[table]] == list(russian[table])


@pytest.mark.parametrize(
    ("stem", "count", "language", "spoken"),
    [
        ("Охранник", 3, "ru", "Трое охранников; от трёх охранников"),
        ("Тварь", 4, "ru", "Четыре твари; от четырёх тварей"),
        ("Боевой дрон", 12, "ru", "12 боевых дронов; от 12 боевых дронов"),
        ("Guard", 8, "en", "eight Guards; от eight Guards"),
        ("Boss", 3, "en", "Boss ×3; от Boss ×3"),
    ],
)
def test_copies_are_spoken_of_together(stem, count, language, spoken):
    set_language(language)
    (crowd,) = group_copies(f"{stem} {number}" for number in range(1, count + 1))
    assert fill("{all:nomn}; {all:от gent}", all=crowd) == spoken


def test_a_crowd_on_one_victim_is_read_aloud_in_one_line():
    fight = Fight(scenario=scenario_of(YARD.replace("count = 2", "count = 8")))
    for number, die in enumerate((15, 15, 15, 10, 10, 10), start=1):
        fight.play(f'attack Анна undefended by "Охранник {number}" force dice 20 {die}')
    set_language("ru")
    assert [line.text for line in read_aloud(fight.session.history.steps[1:])] == [
        "Анна получает три средних ранения и три лёгких ранения от шести охранников."
    ]


def test_an_undone_deed_is_named_by_its_sentence(fight):
    fight.play("attack Анна with нож undefended dice 2; next")
    assert list(map(title_of, fight.session.history.steps[-2:])) == ["Борис бьёт Анну ножом", "дальше"]


def test_an_english_log_of_russian_names_needs_no_dictionary(fight, monkeypatch):
    set_language("en")
    monkeypatch.delattr("tracker.text.language.word_forms.parses_of")
    monkeypatch.delattr("tracker.text.language.inflection.in_case")
    assert "Борис attacks Анна (knife)" in fight.play("attack Анна with knife undefended dice 20 1").log


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (("Горожанин 4", "Горожанин 10", "Горожанин 3"), "в горожан 3, 4 и 10"),
        (("Певчий 1", "Певчий 2", "Певчий 3"), "в певчих 1, 2 и 3"),
        (("Крыса 1", "Крыса 2", "Крыса 3"), "в крыс 1, 2 и 3"),
        (("Орк 1", "Орк 2", "Волк 1"), "в орка 1, орка 2 и волка 1"),
        (("Guard 1", "Guard 2", "Guard 3"), "в Guard 1, Guard 2 и Guard 3"),
    ],
)
def test_many_copies_are_named_once(names, said):
    assert fill("огонь {them:в accs}", them=phrase(list(map(someone, names)), ", ")) == f"огонь {said}"


def test_a_devices_nickname_keeps_its_capital():
    assert fill("страх {it:для gent}", it=someone("Мошка", "device")) == "страх для Мошки"
