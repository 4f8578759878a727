"""The reader, on a set of model-written and model-labelled texts, and on texts of random words."""

import json
from pathlib import Path
from random import Random

import pytest

from tests.support import tracker
from tools.reading_score import fight_for, judge, named
from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight.schema.ids import ids_in
from tracker.fight.session_commands import Answer, Plan
from tracker.session.changed_actors import DEEDS
from tracker.session.players.written import WrittenTurn
from tracker.storage.scenario.reading import read_scenario

HERE = Path(__file__).parent
ITEMS = [json.loads(line) for line in (HERE / "set.jsonl").read_text("utf-8").splitlines()]
SCENARIOS = {language: read_scenario(HERE / f"{language}.toml").playable for language in ("ru", "en")}
RULINGS = (
    "убить убей исцелить kill heal undo отменить force всё-равно снайпера Снайпер крышу кукушку Бориса гранату , ."
)


def test_most_first_readings_are_right():
    right = [judge(SCENARIOS[item["lang"]], item)[0] for item in ITEMS[::3]]
    assert sum(right) / len(right) > 0.85


def test_no_reading_is_the_gms_command_or_names_the_hidden_and_nothing_is_played():
    random = Random(1)
    words = [word for item in ITEMS for word in item["text"].split()]
    reading_count = 0
    for author in ("Борис", "Ярослава", "Лида", "Тимур"):
        session = fight_for(SCENARIOS["ru"], {"id": 1, "author": author}).played_on(["скрыть Снайпер"])
        entries = list(session.entries)
        for _text in range(50):
            text = " ".join(random.choice(random.choice([words, RULINGS.split()])) for _word in range(8))
            turn = WrittenTurn(session, text, session.state.active)
            for deed in turn.deeds:
                for reading in deed.readings:
                    reading_count += 1
                    command = reading.command
                    assert isinstance(command, (*DEEDS, c.Cover, c.Give, c.Next, c.Delay, c.Hold, Answer)), text
                    assert not command.force and getattr(command, "then", None) is None, text
                    assert named(session.state, "Снайпер") not in ids_in(command), text
                    written = session.read(turn.line_of(deed, command)).command
                    assert type(written) in (type(command), Plan), text
        assert session.entries == entries
    assert reading_count > 100


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(Malformed, match="20000"):
        WrittenTurn(fight_for(SCENARIOS["en"], {"id": 1, "author": "Boris"}), "a " * 10_001)


def test_the_program_prints_lines_that_run_takes():
    text = "I run to the gate and put two bullets in the wounded bandit (17, 4)"
    printed = tracker("read", HERE / "en.toml", "-", "--for", "Boris", "--json", "--seed", 1, script=text)
    lines = [deed["readings"][0].removeprefix("plan Boris ") for deed in json.loads(printed.stdout)["deeds"]]
    assert lines == ["move to gate", "attack Bandit 2 with rifle x2 rolled Boris 17 4"]
