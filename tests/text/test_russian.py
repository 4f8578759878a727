"""The layers below `text` speak English, so whatever they say must pass through `translated` on its way out."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import pytest

from tests.generators import random_line, random_scenario
from tests.support import CAST, Fight
from tools import catalogue
from tracker.cli import main
from tracker.errors import CommandError
from tracker.fight.objections import OBJECTIONS, objection_text
from tracker.text.i18n import set_language
from tracker.text.translation import translated


@cache
def english_phrases():
    """Each run of three words in a message, less those that Russian quotes too, such as a line of TOML."""
    phrases, kept = set(), set()
    for message in filter(lambda message: message.id, catalogue.russian()):
        for found, texts in ((phrases, message.id), (kept, message.string)):
            for text in [texts] if isinstance(texts, str) else texts:
                found |= runs_of_words(text)
    return phrases - kept | {"a table", "a list", "rule "}


def runs_of_words(text):
    return set(re.findall(r"(?=\b([A-Za-z]+ [A-Za-z]+ [A-Za-z]+)\b)", text))


def english_in(text):
    return [phrase for phrase in english_phrases() if phrase in text]


@pytest.fixture
def in_russian(monkeypatch, capsys):
    """What a call of the program prints, which must be Russian."""

    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["tracker", "--lang", "ru", *map(str, arguments)])
        with suppress(SystemExit):
            main()
        out, err = capsys.readouterr()
        # A definition's notes are data, in the language of whoever wrote them.
        assert english_in(re.sub(r'"notes": ".*"', "", out) + err) == [], out + err
        return out, err

    return call


def is_russian(text):
    return re.search("[а-я]{3}", text) is not None


@pytest.mark.parametrize(
    "text",
    [
        "title = [1]\nnotes = {a = 1}\ntitel = 2\nweapon = 3\nrules = 4",
        'title = “x”\nnotes: y\n```\ninclude = "open\nx =\ny = word\nz = 1,5\njust words',
        'title = "a"\ntitle = "b"',
        'title = "C:\\dir"',
        "title = [[[",
        "\x00",
        'title = "\ufffd"',
        'include = ["bad.toml", "missing.toml", "."]',
        "[rules]\nties = 'nobody'\nrank_bonus = [1]\nattack_needs_target = 3\nwound_penalty = 1",
        "[grenade.a]\n[artifact.a]\nneeds = 'zz'\n[weapon.B]\n[weapon.b]\nrange = 'meele'\nburst = 0",
        "[template.a]\ntemplate = 'b'\n[template.b]\ntemplate = 'a'\n[[combatant]]\ntemplate = 'qqq'",
        "[[combatant]]\nname = 'A'\nowner = 'A'\n[[combatant]]\nname = 'a'\n[[combatant]]\nname = 'B'\nowner = 'Z'",
        "[[combatant]]\nname = ' '\narmour = '1,5'\narmor = 2\nward = 'x'\nweapons = 'rifel'\nwounds = [{spot = 'x'}]",
        f"[[combatant]]\nname = '{'x' * 99}'\neffects = ['blind', 'blind']",
        "[[combatant]]\nname = 'A'\ncount = 1000\n[[combatant]]\nname = 'B'",
        # These are only warned of.
        "[[combatant]]\nname = 'A'\nskills = {dodje = 1}\narmour = 1\ntoughness_rank = 'highest'",
        "",
    ],
)
def test_a_scenarios_faults_and_warnings(text, in_russian):
    Path("bad.toml").write_text(text, "utf-8")
    Path("script").touch()
    for call in (("check",), ("check", "--json"), ("simulate", "--fights", 1)):
        assert is_russian(in_russian(*call, "bad.toml")[1])
    assert is_russian(in_russian("run", "bad.toml", "script")[1])


@pytest.mark.parametrize(
    "call",
    [
        "check nowhere",
        "check checkpiont",
        "check .",
        "check fight.toml",
        "show tutorial",
        "show fight.toml --step 99",
        "new fight.toml",
        "new fight.toml/x",
        "party fight.toml fight.toml",
        "party fight.toml party.toml --side lwa",
        "export fight.toml -o fight.toml",
        "export fight.toml --round 9",
        "odds fight.toml note x",
        "odds fight.toml attack Ida --json",
        "odds fight.toml attack Rlof",
        "run fight.toml missing",
        "simulate checkpoint --vary Gaurd.count=1..2",
        "simulate checkpoint --vary Guard.count=0..2",
        "simulate checkpoint --vary Guard.grenades.zzz=1..2",
    ],
)
def test_a_call_that_cannot_be_carried_out(call, in_russian):
    session = Fight().session
    session.save_to(Path("fight.toml"))
    session.close()
    assert is_russian(in_russian(*call.split())[1])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[:-9],
        lambda text: text[:40],
        lambda text: text.replace('"attacked"', '"attaked"', 1),
        lambda text: text.replace('"attacked"', "", 1),
        lambda text: re.sub(r"format = \d+", "format = 99", text, count=1),
    ],
    ids=["torn", "no heading", "unknown fact", "not TOML", "newer"],
)
def test_what_is_said_of_a_spoilt_save(spoil, in_russian):
    session, path = Fight("start; attack Rolf; next; next").session, Path("fight.toml")
    session.save_to(path)
    session.close()
    path.write_text(spoil(path.read_text("utf-8")), "utf-8")
    Path("script").touch()
    for call in (("show", path), ("summary", path), ("run", path, "script", "--save", path)):
        assert is_russian(in_russian(*call)[1])


def test_a_save_in_use_a_refused_line_and_a_party_file(in_russian):
    session = Fight().session
    session.save_to(Path("fight.toml"))
    Path("script").write_text("start\nattack Rolf with foil counter force\nattack Rolf block", "utf-8")
    assert is_russian(in_russian("run", "fight.toml", "script", "--save", "fight.toml")[1])
    session.close()
    assert "script:3: " in in_russian("run", CAST, "script")[1]
    assert is_russian(in_russian("run", CAST, "script", "--json")[0])
    in_russian("party", "fight.toml", "party.toml")
    assert is_russian(Path("party.toml").read_text("utf-8").split("\n")[0])


@pytest.mark.parametrize("seed", range(6))
def test_the_refusals_and_the_log_of_a_random_fight(seed):
    random = Random(seed)
    fight = Fight("", scenario=random_scenario(random))
    set_language("ru")
    for _line in range(300):
        words = random_line(random, fight.state, ["attack {who} dice 30", "undo", "redo", "reroll"]).split()
        if random.random() < 0.3:
            words[random.randrange(len(words))] = random.choice(["щщщ", "-1", "9999", "", "=", '"'])
        try:
            fight.session.execute(" ".join(words))
        except CommandError as refusal:
            assert (english_in(translated(refusal)), is_russian(translated(refusal))) == ([], True), words
        else:
            assert not fight.session.history.steps or english_in(fight.log) == []


def test_every_objection():
    state = Fight("define ability рык").state
    things = {"weapon": "unarmed", "ability": "рык", "effect": "blind", "zone": "зал"}
    set_language("ru")
    for code, (_rule, message) in OBJECTIONS.items():
        thing = next((thing for slot, thing in things.items() if f"{{{slot}}}" in message), "commander")
        text = translated(objection_text(state, code, 0, thing))
        assert re.findall("[A-Za-z]+", text) in ([], ["Ida"]), text
