"""How a command's line is worded."""

import pytest

from tests.support import ROOT, Fight, scenario_of
from tests.text.grammar.awkward import FIGHT
from tracker.storage.scenario.reading import read_scenario
from tracker.text.grammar import parse, write
from tracker.text.language.i18n import speaking


@pytest.mark.parametrize(
    ("english", "russian"),
    [
        (
            "attack Guard 2 with gun x3 once aim ear flank dodge mod -2 by Nell force dice 14 ? =17",
            "атака Guard 2 с gun x3 единый прицел ear фланг уворот мод -2 за Nell всё-равно кости 14 ? =17",
        ),
        ("attack Rolf, Nell block fencing for Nell", "атака Rolf, Nell блок фехтование для Nell"),
        ("attack Rolf with AK 47 counter twin", "атака Rolf с AK 47 контратака twin"),
        ("throw lemon at zone:bar, Ida", "бросить lemon в зона:bar, Ida"),
        ('kill Rolf, "all", "Smith, J"', 'убить Rolf, "all", "Smith, J"'),
        ('wound "Ida" light at knee', "ранение Ida лёгкое в knee"),
        ("heal Guard 1 2", "исцелить Guard 1 2"),
        ("roll d20 rolled Guard 1 2", "бросок d20 выпало Guard 1 2"),
        ("act jumps, by force", "действие jumps, by force"),
        ('act "jumps" force', 'действие "jumps" всё-равно'),
        ("force say halt", "всё-равно сказать halt"),
        ('fear Nell of text "Rolf"', 'страх Nell от текст "Rolf"'),
        ("effect Ida blind turns 2 mod +0 on attack", "эффект на Ida: слепота на 2 хода мод +0 на атаку"),
        ("add Thug x2 side=law", "добавить Thug x2 сторона=law"),
        ("add Bob template=thug armour=3", "добавить Bob шаблон=thug броня=3"),
        ("add Seer name=Sybil", "добавить Seer имя=Sybil"),
        ("add Bob wounds=light wounds.1.spot=knee", "добавить Bob ранения=лёгкое ранения.1.место=knee"),
        ("add Bob x2 rolled Bob 2 15", "добавить Bob x2 выпало Bob 2 15"),
        ("hide Rolf", "скрыть Rolf"),
        ("set Ida side=none skills.dodge=2", "задать Ida сторона=нет навыки.уворот=2"),
        ("wait 1 minute", "ждать 1 минуту"),
        ("wait 3 rounds", "ждать 3 раунда"),
        ("wait 12 hours", "ждать 12 часов"),
        ("correct 2 rolled Guard 2 12", "исправить 2 выпало Guard 2 12"),
        ("plan Rolf blast lemon at zone:yard", "план Rolf взрыв lemon в зона:yard"),
        ("answer for Ida dodge 14 rest", "ответ для Ida уворот 14 остальное"),
        ("cancel plan Rolf", "отбой план Rolf"),
        ("cast heal all at Rolf mod +2 by Nell", "способность heal all на Rolf мод +2 за Nell"),
        ("throw fog at zone:attic, Rolf", "бросить fog в зона:attic, Rolf"),
        ("fill bar with misted rounds 2", "заполнить bar с misted раундов 2"),
        ("vent bar", "проветрить bar"),
        ("surrender Rolf", "сдаться Rolf"),
        ("effect Rolf misted with-rules", "эффект Rolf misted с-правилами"),
        (
            "define weapon iron bar lethality=3 effect=blind effect.turns=2",
            "определить оружие iron bar убойность=3 эффект=слепота эффект.ходов=2",
        ),
        (
            "define condition held forbids=move,attack shake_off.resist=strength",
            "определить состояние held запрещает=движение,атака стряхнуть.сопротивление=сила",
        ),
        ("rule hold_failure.breath.lethality=4", "правило провал_сдерживания.дыхание.убойность=4"),
    ],
)
def test_a_line_is_written_as_a_gm_would_type_it(english, russian):
    state, history = FIGHT.state, FIGHT.session.history
    command = parse(english, state, history).command
    assert [write(command, state, language, history) for language in ("en", "ru")] == [english, russian]
    with speaking("ru"):
        assert write(command, state, history=history) == russian


def test_a_command_about_someone_who_is_gone_can_still_be_shown():
    fight = Fight()
    command = parse("attack Rolf dodge", fight.state).command
    assert write(command, fight.play("remove Rolf").state) == "attack Rolf dodge"


FORUM = Fight(scenario=read_scenario(ROOT / "tests/text/data/forum.toml").scenario).state


@pytest.mark.parametrize(
    "line",
    [
        "атака на Зульфию из винтовки x2, целясь в голову с фланга за охранника 2",
        "атака на Пса ножом",
        "бросить осколочную в Бориса, Зульфию",
        "бросить осколочную во всех на крыше",
        "идти 5 м на крышу с Ксаррой",
        "перезарядить винтовку",
        "проверка для Бориса на силу против 12",
        "страх для отряда от Ксарры",
        "эффект на Ксарру: слепота на 2 хода",
        "снять с Ксарры слепоту",
        "ранение Борису лёгкое в ногу",
        "передать нож от Бориса Зульфии",
        "выход из укрытия для Бориса",
        "сдаётся Ксарра",
        "план Зульфии: атака на Ксарру",
        "ответ за Бориса уворот 14",
    ],
)
def test_russian_names_are_written_in_their_cases(line):
    assert write(parse(line, FORUM).command, FORUM, "ru") == line


def test_a_case_that_another_name_shares_is_not_written():
    names = "".join(f'[[combatant]]\nname = "{name}"\n' for name in ("Александр", "Александра"))
    state = Fight(scenario=scenario_of(names)).state
    assert write(parse("kill Александр", state).command, state, "ru") == "убить Александр"
