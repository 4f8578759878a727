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
from tracker.session.players.written import WrittenTurn
from tracker.storage.scenario.reading import read_scenario

HERE = Path(__file__).parent
ITEMS = [json.loads(line) for line in (HERE / "set.jsonl").read_text("utf-8").splitlines()]
SCENARIOS = {language: read_scenario(HERE / f"{language}.toml").playable for language in ("ru", "en")}
RULINGS = (
    "убить убей исцелить kill heal undo отменить force всё-равно снайпера Снайпер крышу кукушку Бориса гранату , ."
)


@pytest.mark.parametrize("folder", [HERE, HERE / "square"])
def test_most_first_readings_are_right(folder):
    scenarios = {language: read_scenario(folder / f"{language}.toml").playable for language in ("ru", "en")}
    items = [json.loads(line) for line in (folder / "set.jsonl").read_text("utf-8").splitlines()]
    right = [judge(scenarios[item["lang"]], item)[0] for item in items[::3]]
    assert sum(right) / len(right) > 0.9


def turn_of(author, text):
    return WrittenTurn(fight_for(SCENARIOS["en"], {"id": 1, "author": author}), text)


def lines_of(turn):
    return [turn.line_of(deed, deed.command) for deed in turn.deeds]


def test_words_that_were_passed_over_become_a_deed_in_their_place_with_their_dice():
    turn = turn_of("Boris", "I reload, I would shoot the sniper (17), then take cover")
    assert lines_of(turn) == ["reload rifle", "cover Boris"]
    [deed] = turn.passed_over
    turn.choose(deed, deed.readings[0].command)
    assert lines_of(turn) == ["reload rifle", "attack Sniper with rifle rolled Boris 17", "cover Boris"]
    assert not turn.passed_over


def test_what_is_denied_is_not_offered():
    assert not turn_of("Boris", "I don't shoot the sniper, I reload").passed_over


def test_the_other_readings_settle_different_doubts():
    turn = turn_of("Boris", "a burst at a bandit")
    first, *others = (reading.command for reading in turn.deeds[0].readings)
    differences = {(other.targets != first.targets, other.strikes != first.strikes) for other in others}
    assert differences == {(True, False), (False, True)}


def test_an_unknown_verb_may_be_an_act():
    assert isinstance(turn_of("Boris", "I befriend the hound").deeds[0].readings[-1].command, c.Act)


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
            for deed in (*turn.deeds, *turn.passed_over):
                for reading in deed.readings:
                    reading_count += 1
                    command = reading.command
                    assert isinstance(command, (*c.DEEDS, c.Cover, c.Give, c.Next, c.Delay, c.Hold, Answer)), text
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
