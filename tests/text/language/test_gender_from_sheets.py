"""A sheet's gender counts in the messages that wait, too. Nothing else tells that these names are not men's."""

import pytest

from tests.support import Fight
from tests.web.rendering import every_page
from tracker.errors import CommandError
from tracker.text.language.i18n import speaking
from tracker.text.language.translation import translated
from tracker.text.narration.questions import agenda_lines
from tracker.text.players.view import PlayersView

TWINS = "set Ida name=Инь-Ян gender=plural; start; attack Инь-Ян by Rolf force"


def test_a_question_of_defence_agrees_with_the_sheet():
    session = Fight(TWINS, ask="defences").session
    asked = "Как защищаются Инь-Ян?"
    with speaking("ru"):
        assert asked in agenda_lines(session.state, session.agenda)[0]
        assert asked in PlayersView(session.history).waiting_lines()[0].text
    assert asked in every_page(session, "ru")


def test_a_plan_on_a_phone_keeps_a_womans_name():
    session = Fight("set Ida name=Зорг gender=feminine; start; next; plan Зорг cover").session
    assert "для Зорг<" in every_page(session, "ru")


def test_a_refusal_of_an_answer_keeps_a_womans_name():
    fight = Fight("set Ida name=Зорг gender=feminine; start")
    fight.ask = "players"
    fight.play("check Зорг strength")
    with pytest.raises(CommandError) as refused:
        fight.play("answer dodge")
    with speaking("ru"):
        assert translated(refused.value).startswith("От Зорг ждут броска")
