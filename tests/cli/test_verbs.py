import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import CAST, PROGRAM, tracker
from tracker.text.language.i18n import system_language


def test_run_prints_the_log_and_writes_nothing():
    done = tracker("run", CAST, "-", script="# a comment\n\nstart\nattack Rolf dice 15 2 9\n")
    assert (done.returncode, done.stderr, list(Path().iterdir())) == (0, "", [])
    assert "Rolf: MEDIUM WOUND, bleeding" in done.stdout


def test_run_stops_at_a_refused_line_with_the_state_before_it():
    reports = [
        tracker("run", CAST, "-", "--json", "--lang", lang, script="start\n\nattack Rolf block\nnext")
        for lang in ("en", "ru")
    ]
    english, russian = (json.loads(done.stdout) for done in reports)
    assert (reports[0].returncode, english["steps"], english["refused"]["line"], english["refused"]["code"]) == (
        1,
        1,
        3,
        "bullets",
    )
    assert russian["refused"].pop("reason") != english["refused"].pop("reason")
    assert russian == english
    assert reports[0].stderr == "<stdin>:3: Bullets cannot be blocked (tracker rule 5.2; game section “Combat”)\n"


def test_a_save_is_made_continued_and_shown_step_by_step():
    Path("script.txt").write_bytes("начать\r\nубить Rolf\r\n".encode("utf-16"))
    assert tracker("run", CAST, "script.txt", "--save", "a.toml").returncode == 0
    before = Path("a.toml").read_bytes()
    assert tracker("run", CAST, "script.txt", "--save", "a.toml").returncode == 2
    assert tracker("run", "a.toml", "-", "--save", "b.toml", script="next").returncode == 0
    assert (tracker("run", "a.toml", "-", script="next").returncode, Path("a.toml").read_bytes()) == (0, before)
    assert tracker("run", "a.toml", "-", "--save", "a.toml", script="next\nnext").returncode == 0
    shown = [
        json.loads(tracker("show", *call, "--json").stdout)
        for call in (["a.toml"], ["a.toml", "--step", 1], ["b.toml"])
    ]
    assert [(each["active"], each["combatants"]["Rolf"]["status"]) for each in shown] == [
        ("Nell", "dead"),
        ("Ida", "ready"),
        ("Gnat", "dead"),
    ]
    assert "▶   9 Nell" in tracker("show", "a.toml").stdout


def test_check_prints_the_roster_and_every_files_faults():
    Path("bad.toml").write_text("[[combatant]]\nname = 'A'\nstrenght = 1")
    done = tracker("check", "checkpoint", "bad.toml")
    assert (done.returncode, done.stderr) == (2, "bad.toml:3: Unknown key “strenght”. Did you mean “strength”?\n")
    assert "Guard 3 · side: garrison" in done.stdout


def test_odds_are_exact_fractions():
    done = tracker("odds", CAST, "attack Nell undefended", "--json")
    assert json.loads(done.stdout)["outcomes"]["Nell"]["death"] == "7/40"
    assert "hit 60%" in tracker("odds", CAST, "attack", "Nell", "undefended", "mod", "-2").stdout
    assert tracker("odds", CAST, "attack Rolf block").returncode == 1
    assert len(tracker("odds", CAST, "attack Troll x1000 dodge force", "--json").stdout) > 20_000


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (["play", "chekpoint"], "“checkpoint”"),
        (["show", CAST], "not a save"),
        (["check", "."], "folder"),
        (["run", CAST, "lost.txt"], "no such file"),
        (["run"], "SCENARIO-OR-SAVE"),
        (["dance"], "dance"),
        ([], "terminal"),
    ],
)
def test_a_wrong_call_exits_2_with_a_message(call, words):
    done = tracker(*call)
    assert (done.returncode, done.stdout, words in done.stderr, "Traceback" in done.stderr) == (2, "", True, False)


def test_escape_codes_in_a_name_never_reach_the_terminal():
    script = 'add "\x1b[2J[/]\x9b"\nstart\nsay \x1b]0;title\x07'
    for flags in ([], ["--json"]):
        output = tracker("run", CAST, "-", *flags, script=script).stdout
        assert ("[/]" in output, set(output) & {"\x1b", "\x9b", "\x07"}) == (True, set())


def test_the_language_follows_the_locale_and_a_c_locale_prints_anything(monkeypatch):
    monkeypatch.setenv("LANG", "ru_RU.UTF-8")
    assert "Раунд 1" in tracker("run", CAST, "-", script="start").stdout
    for variable, value in (("LC_ALL", "C"), ("PYTHONUTF8", "0"), ("PYTHONCOERCECLOCALE", "0")):
        monkeypatch.setenv(variable, value)
    assert "Кира: “ёж”" in tracker("run", "лаборатория", "-", script="init Кира 99\nstart\nsay ёж").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only there do file names follow the locale")
def test_a_name_that_the_locale_cannot_spell_is_explained(monkeypatch):
    Path("a.toml").write_text('include = "отряд.toml"', "utf-8")
    for variable, value in (("LC_ALL", "C"), ("PYTHONUTF8", "0"), ("PYTHONCOERCECLOCALE", "0")):
        monkeypatch.setenv(variable, value)
    assert "a.toml:1: The system's locale cannot spell" in tracker("check", "a.toml").stderr


def test_output_piped_into_head_ends_quietly():
    Path("script.txt").write_text("start\n" + "next\n" * 20000)
    with subprocess.Popen(
        [*PROGRAM, "run", CAST, "script.txt"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as program:
        program.stdout.readline()
        program.stdout.close()
        assert (program.stderr.read(), program.wait()) == (b"", 141)


@pytest.mark.parametrize("call", ["--help", "check checkpoint", "schema"])
def test_a_pipe_closed_from_the_start_is_no_refusal(call):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, *call.split()], stdout=writer, stderr=subprocess.PIPE, timeout=120)
    os.close(writer)
    assert (done.stderr, done.returncode) == (b"", 141)


def test_shell_completion_offers_verbs_and_scenarios(monkeypatch):
    monkeypatch.setenv("_TRACKER_COMPLETE", "bash_complete")
    for words, offered in (("tracker pl", "plain,play"), ("tracker play check", "plain,checkpoint")):
        monkeypatch.setenv("COMP_WORDS", words)
        monkeypatch.setenv("COMP_CWORD", str(words.count(" ")))
        assert offered in tracker().stdout


def test_a_piped_script_is_played_and_saved_line_by_line():
    call = [*PROGRAM, "run", CAST, "-", "--save", "a.toml"]
    with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        program.stdin.write("say ёж\r\n".encode("cp1251"))
        program.stdin.flush()
        assert "ёж" in program.stdout.readline().decode()
        assert json.loads(tracker("show", "a.toml", "--json").stdout)["steps"] == 1
        assert tracker("run", "a.toml", "-", "--save", "a.toml").returncode == 2
    for encoding in ("utf-16", "utf-16-be", "utf-8-sig"):
        done = subprocess.run(
            [*PROGRAM, "run", CAST, "-"], input="start\nsay ёж\n".encode(encoding), capture_output=True
        )
        assert "Ida: “ёж”" in done.stdout.decode()


def test_with_no_terminal_play_writes_nothing():
    assert (tracker("play", CAST, "--saves", "here").returncode, Path("here").exists()) == (2, False)


def test_help_and_complaints_about_the_call_are_in_russian_too():
    assert "Параметры:" in tracker("run", "--help", "--lang", "ru").stdout
    assert tracker("show", "--lang", "ru").stderr.startswith("Не хватает аргумента")


@pytest.mark.parametrize(
    ("liked", "locale", "spoken"),
    [("ru", "C.UTF-8", "ru"), ("de:ru_RU:en", "en_US", "ru"), ("en", "ru_RU", "en"), ("de", "ru_RU", "ru")],
)
def test_a_list_of_liked_languages_comes_before_the_locale(monkeypatch, liked, locale, spoken):
    monkeypatch.setenv("LANGUAGE", liked)
    monkeypatch.setenv("LANG", locale)
    assert system_language() == spoken


def test_ctrl_c_while_the_program_loads_ends_it_quietly():
    interrupted = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "sys.addaudithook(lambda event, what: event == 'import' and what[0] == 'click' and signal.raise_signal(2));"
        "from tracker.__main__ import main; main()"
    )
    done = subprocess.run([PROGRAM[0], "-c", interrupted], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (130, b"")
