"""A forum post pasted on the `:` line loses no declaration."""

import pytest

from tests.support import ROOT
from tests.ui.driving import Hands
from tracker.text.language.i18n import set_language

SHOT, SHIELD = "Мошка стреляет дротиками во второго служку.", "Лида: накладываю щит на себя"


@pytest.fixture
def hands():
    set_language("ru")
    hands = Hands(ROOT / "scenarios/вечер-3.toml", dice="players")
    hands.page.session.played_on(["начать", "инициатива Мошка 90", "инициатива Лида 80", "выйти служек"])
    while active(hands) != "Мошка":
        hands.page.session.execute("дальше")
    return hands


def active(hands):
    state = hands.page.session.state
    return state[state.active].name


def plans(hands):
    session = hands.page.session
    return [(session.state[plan.who].name, type(plan.command).__name__) for plan in session.agenda.plans]


def paste(hands, *lines):
    hands.press(":").page.paste("\n".join(lines))
    return hands.shows(width=80, height=20)


def test_a_declaration_out_of_turn_is_shown_as_a_plan_and_is_done_in_its_turn(hands):
    assert "дождётся хода Лиды" in paste(hands, SHOT, SHIELD)
    assert "Отложено до хода Лиды" in hands.press("⏎").page.message.text
    hands.page.session.played_on(["Мошка: 15", "дальше"])
    hands.press("→")
    assert (plans(hands), hands.commands[-1]) == ([], "способность щит на Лиду")


def test_after_next_it_is_no_plan(hands):
    assert "план" not in paste(hands, SHOT, "дальше", SHIELD)
    assert (plans(hands.press("⏎")), len(hands.page.session.agenda.waiting)) == ([], 3)


def test_the_rest_of_an_early_post_is_its_writers_too(hands):
    paste(hands, SHIELD, "стреляю во второго служку", "Лида: конец хода", SHOT)
    assert plans(hands.press("⏎")) == [("Лида", "Cast"), ("Лида", "Attack"), ("Лида", "Next")]
    assert hands.page.session.question.name == "Мошка"


def test_one_pasted_line_is_kept_too_and_a_typed_one_is_told_how(hands):
    assert "«план»" in hands.press(f":{SHIELD}").shows(width=80)
    paste(hands.press("⎋"), SHIELD)
    assert plans(hands.press("⏎")) == [("Лида", "Cast")]


def test_a_queued_declaration_whose_time_comes_out_of_turn_becomes_a_plan(hands):
    session = hands.page.session
    session.run_line(SHOT, "players")
    session.run_line(SHIELD, "players")
    outcome = session.run_line("Мошка: 15")
    assert (outcome.dropped, len(outcome.planned), plans(hands)) == ([], 1, [("Лида", "Cast")])


def test_a_line_that_will_be_refused_says_so_in_the_list(hands):
    assert "не ход" in paste(hands, SHOT, "Служка 1 атакует Веру")


@pytest.mark.parametrize("line", ["Лида отдыхает", "Лида убегает", "Лида падает"])
def test_a_players_fate_in_a_paste_is_not_taken_for_the_gms_ruling(hands, line):
    commands = hands.commands
    paste(hands, line)
    assert hands.page.mode.is_large and hands.commands == commands
    assert hands.press(":⏎").commands == [*commands, line]
