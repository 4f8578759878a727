"""Test the reading of the bytes that real terminals send, and the glyphs that old consoles can draw."""

import re
from pathlib import Path

import pytest
from textual import events

import tracker
from tests.support import CAST, PROGRAM
from tests.terminal import Terminal
from tests.ui.driving import Piloted
from tracker.storage.disk.paths import settings_file
from tracker.storage.saves.save_file import read_save
from tracker.storage.settings import read_settings
from tracker.text.render import glyphs
from tracker.ui.input import key_parser

# What the kitty protocol sends when a modifier is pressed.
SHIFT = "\x1b[57441;2u"
CTRL = "\x1b[57442;5u"
CAPS = "\x1b[57358;65u"
# What Consolas and Lucida Console draw: Latin-1, Cyrillic and these.
OLD_FONT = re.compile("[\0-\xffЀ-џ–—‘’“”„†•…‹›№←↑→↓↔−√≈≠≤≥─│┌┐└┘├┤┬┴┼═║╔╗╚╝▀▄█▌▐░▒▓■□▪▫▲►▼◄◊○●♦]")


def parsed(*reads):
    """Name the keys and <pastes> in these reads. None stands for a pause, and one follows the last read."""
    parser = key_parser.KeyParser()
    found = []
    for read in (*reads, None):
        with pytest.MonkeyPatch.context() as patch:
            if read is None:
                patch.setattr(key_parser, "monotonic", lambda: float("inf"))
                found += parser.tick()
            else:
                found += parser.feed(read)
    return " ".join(f"<{event.text}>" if isinstance(event, events.Paste) else event.key for event in found)


@pytest.mark.parametrize(
    ("reads", "keys"),
    [
        ([f"{SHIFT}\x1b[110;2;78u{CTRL}{CAPS}\x1b[112;5u"], "N ctrl+p"),
        (["\x1b[127;2u\x1b[32;2;32u\x1b[13;2u\x1b[9;2u"], "backspace space enter shift+tab"),
        (["\x1b[91;1;91u\x1b[57400;129;49u"], "left_square_bracket 1"),
        (["a\x1b\x7fb\x1b\bc\x1b\td"], "a ctrl+w b ctrl+w c shift+tab d"),
        (["\x1bn\x1b\x1b[A\x1b"], "escape n escape up escape"),
        (["\x1b", "n", "\x1b", "\x7f"], "escape n escape backspace"),
        (["\x1b", "[A", "\x1b", "OP", "\x1b[2", "~", "\x1b[1;", "5C"], "up f1 insert ctrl+right"),
        (["\x1b", None, "["], "escape left_square_bracket"),
        (["\x1bb\x1bb", "x\x1bf"], "ctrl+left ctrl+left x escape f"),
        (["a\x1b[200~say \x1b[1;31mred\x1b[0m \x1bq\x1b\x1b[201~b"], "a <say red q> b"),
        (["say hi\r"], "s a y space h i enter"),
    ],
)
def test_bytes_become_the_keys_that_were_pressed(reads, keys):
    assert parsed(*reads) == keys


def test_a_paste_is_whole_wherever_the_reads_divide_it():
    sent = "n\x1b[200~say a\x1bb\rnext\x1b[201~\x1b[Bu"
    assert {parsed(sent[:cut], sent[cut:]) for cut in range(1, len(sent))} == {"n <say ab\rnext> down u"}


def test_on_the_old_windows_console_a_burst_of_text_is_a_paste_and_typing_is_not(monkeypatch):
    monkeypatch.setattr(key_parser, "is_old_console", lambda: True)
    assert parsed(":", "say one\rnote", " x\r", None, "\r") == "colon <say one\rnote x\r> enter"
    assert parsed("a", "2\r", "nnnnn", "\x1b[A\x1b[B") == "a 2 enter n n n n n up down"


@pytest.mark.parametrize(
    ("build", "variable", "is_old"), [(19045, "OS", True), (19045, "WT_SESSION", False), (22631, "OS", False)]
)
def test_plain_glyphs_are_the_default_only_on_the_old_windows_console(monkeypatch, build, variable, is_old):
    system = type("Windows", (), {"platform": "win32", "getwindowsversion": lambda: system, "build": build})
    monkeypatch.setattr(glyphs, "sys", system)
    monkeypatch.setattr("os.environ", {variable: "1"})
    for setting, is_plain in ((None, is_old), (True, True), (False, False)):
        glyphs.set_plain_glyphs(setting)
        assert glyphs.drawable("▶ ✓") == ("► √" if is_plain else "▶ ✓")


def test_every_sign_that_is_drawn_has_a_plain_stand_in():
    package = Path(tracker.__file__).parent
    drawn = [*(package / "ui").rglob("*.py"), *(package / "cli").glob("*.py"), package / "text/language/i18n/ru.po"]
    glyphs.set_plain_glyphs(True)
    assert set(OLD_FONT.sub("", glyphs.drawable("".join(path.read_text("utf-8") for path in drawn)))) == set()


def test_with_plain_glyphs_every_screen_keeps_to_the_old_font():
    async def scene(hands):
        await hands.type("nn")
        for keys in ("Pg", "⎋", "a", "⎋?", "⎋M"):
            await hands.type(keys)
            assert set(OLD_FONT.sub("", hands.screen)) == set()
            assert "┌" in hands.screen
        assert "Enter" in hands.screen
        await hands.type("Pg⎋")
        assert ("╭" in hands.screen, "┌" in hands.screen) == (True, False)

    Piloted().run(scene)
    assert read_settings()[0].plain_glyphs is False


def test_the_real_program_reads_them_so_and_tells_of_a_slip_in_its_settings():
    settings_file().parent.mkdir(parents=True)
    settings_file().write_text('dice = "tabel"\n[keys]\nnext = ""\n')
    with Terminal([*PROGRAM, "play", CAST, "--saves", "real"], (200, 30)) as terminal:
        terminal.wait_for("The other settings hold")
        terminal.wait_for("“next”")
        terminal.send(f"n:say one two\x1b\x7fnux{SHIFT}\x1b[127;2u \x1b[200~a\x1bb\x1b[201~\r")
        terminal.send(f"Pkend the turn\r{SHIFT}\x1b[106;2;74u{SHIFT}\x1b[47;2;63u\x1bq")
        assert terminal.finish() == 0
    (save,) = Path("real").glob("*.toml")
    assert [entry.command for entry in read_save(save).entries] == ["start", "say one nu ab"]
    assert read_settings()[0].keys == {"next": "J"}
