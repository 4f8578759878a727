"""A save that something else deletes or replaces while the table is open."""

from pathlib import Path

import pytest

from tests.support import CAST, PROGRAM
from tests.terminal import Terminal
from tests.ui.driving import Hands
from tracker.storage.saves.save_file import read_save


def lengths(folder):
    return sorted(len(read_save(path).entries) for path in Path(folder).glob("*.toml"))


def replace_with(path, stale):
    Path("stale").write_bytes(stale)
    Path("stale").replace(path)


@pytest.mark.parametrize(("fate", "words", "left"), [("deleted", "deleted", [3]), ("replaced", "replaced", [1, 3])])
def test_an_idle_table_notices(fate, words, left):
    with Terminal([*PROGRAM, "play", CAST, "--saves", "real"]) as terminal:
        terminal.wait_for("Set-up")
        terminal.send("n")
        terminal.wait_for("Turn: Ida")
        (path,) = Path("real").glob("*.toml")
        stale = path.read_bytes()
        terminal.send("nn")
        terminal.wait_for("Turn: Rolf")
        path.unlink() if fate == "deleted" else replace_with(path, stale)
        terminal.wait_for(words)
        terminal.process.kill()
    assert lengths("real") == left


def test_a_tick_comes_within_two_seconds_and_repaints_nothing_while_all_is_well():
    table = Hands().press("nn").page
    assert (table.tick_interval < 2, table.tick()) == (True, False)


@pytest.mark.parametrize("key", "qMJ")
def test_leaving_says_where_the_fight_has_gone(key):
    hands = Hands().press("n")
    table, stale = hands.page, hands.page.session.journal.path.read_bytes()
    replace_with(hands.press("nn").page.session.journal.path, stale)
    assert table.session.journal.path.name not in hands.shows(width=200)
    shown = hands.press(key).shows(width=200)
    assert (table.session.journal.path.name in shown, lengths("saves")) == (True, [1, 3])


def test_a_closed_terminal_notices_too():
    hands = Hands().press("nnn")
    hands.page.session.journal.path.unlink()
    hands.page.close()
    assert lengths("saves") == [3]
