"""Bundled scenarios played to their end by keys alone, in the pilot and in the real program."""

import os
import subprocess
from pathlib import Path
from random import Random

import pytest

from tests.support import CAST, PROGRAM, tracker
from tests.terminal import Terminal
from tests.ui.driving import Piloted, bytes_of, keys_for_next_move
from tracker.storage.saves.save_file import read_save
from tracker.ui.table.prompts.dice import DicePrompt


def only_save(folder="real"):
    (path,) = Path(folder).glob("*.toml")
    return path


@pytest.mark.parametrize(
    ("scenario", "opening"), [("checkpoint", ""), ("лаборатория", "DD")], ids=["tracker-dice", "typed-dice"]
)
def test_a_fight_by_keys_and_the_same_keys_in_one_write_to_a_terminal(scenario, opening):
    hands, pressed, faces, random = Piloted(scenario, seed=5), [opening, ":note go⎋:note ok⏎"], [], Random(1)

    async def scene(hands):
        await hands.type("".join(pressed))
        while not hands.page.state.ended:
            keys = keys_for_next_move(hands.page)
            if isinstance(hands.page.mode, DicePrompt):
                assert ": d20" in hands.screen
                faces.append(random.randint(1, 20))
                keys = f"{faces[-1]}⏎"
            pressed.append(keys)
            await hands.type(keys)
            assert len(pressed) < 600
        assert "The fight is over" in hands.screen

    hands.run(scene)
    entries = hands.page.session.entries
    assert len(entries) > 15
    assert not opening or [face for entry in entries for face in entry.dice] == faces
    call = [*PROGRAM, "play", scenario, "--seed", 5, "--saves", "real"]
    with Terminal(call, env={"XDG_CONFIG_HOME": str(Path("fresh").resolve())}) as terminal:
        terminal.wait_for("Set-up")
        terminal.send(bytes_of("".join(pressed) + "q"))
        assert terminal.finish() == 0
    assert read_save(only_save()).entries == entries


def test_killed_in_mid_play_it_comes_back_with_enter_and_every_command_that_was_shown():
    with Terminal([*PROGRAM, "play", CAST, "--saves", "real"]) as terminal:
        terminal.wait_for("Set-up")
        terminal.send("nnnNshown\r")
        terminal.wait_for("Note: shown")
        assert "Another tracker" in tracker("run", only_save(), "-", "--save", only_save(), script="next").stderr
        terminal.process.kill()
    with Terminal([*PROGRAM, "--saves", "real"]) as terminal:
        terminal.wait_for("Carry on")
        terminal.send("\r")
        terminal.wait_for("Turn: Rolf")
        terminal.send("u")
        terminal.wait_for("Undone: note shown")


def test_two_hundred_kills_at_random_moments_lose_nothing_that_was_acknowledged():
    env = {**os.environ, "PYTHONPATH": str(CAST.parents[1])}
    assert subprocess.check_output([PROGRAM[0], "-m", "tests.killer"], env=env, timeout=300) == b"200 kills\n"


@pytest.mark.parametrize("ending", ["hang up", "terminate"])
def test_a_closed_terminal_or_a_shutdown_ends_the_program_and_keeps_the_fight(ending):
    deaf_to_interrupts = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
    with Terminal([*deaf_to_interrupts, *PROGRAM, "play", CAST, "--saves", "real"]) as terminal:
        terminal.wait_for("Set-up")
        terminal.send("nn")
        terminal.wait_for("Turn: Gnat")
        if ending == "hang up":
            terminal.hang_up()
            terminal.process.wait(30)
        else:
            terminal.process.terminate()
            terminal.finish()
            assert b"\x1b[?1049l" in terminal.output
        assert b"Traceback" not in terminal.output
    assert (len(read_save(only_save()).entries), list(Path("real").glob(".*.lock"))) == (2, [])


def test_a_file_that_may_not_grow_is_shown_until_the_fight_is_saved_elsewhere():
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs prlimit")
    with Terminal([*PROGRAM, "play", CAST, "--saves", "real"]) as terminal:
        terminal.wait_for("Set-up")
        resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (only_save().stat().st_size + 40, -1))
        terminal.send("nnq")
        terminal.wait_for("leave and lose it")
        assert "NOT SAVED" in terminal.text
        resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (-1, -1))
        terminal.send("\x1bn")
        terminal.wait_for("saved · dice")
    assert len(read_save(only_save()).entries) == 3


def test_a_tiny_window_in_a_c_locale_with_no_colour_still_plays():
    env = {"LC_ALL": "C", "NO_COLOR": "1"}
    with Terminal([*PROGRAM, "play", "лаборатория", "--saves", "real", "--seed", 1], (40, 10), env) as terminal:
        terminal.wait_for("Set-up")
        terminal.send("тф\r")
        terminal.wait_for("Round 1")
        terminal.send("\r\x1bй")
        assert (terminal.finish(), b"Traceback" in terminal.output) == (0, False)
    assert read_save(only_save()).entries[1].command.startswith("attack")


def test_an_error_while_drawing_ends_with_where_the_fight_is_and_no_traceback():
    broken = (
        "import tracker.cli, tracker.ui.table.turn.panel as panel;"
        "panel.reminders_for = lambda *_arguments: 1 / 0; tracker.cli.main()"
    )
    with Terminal([PROGRAM[0], "-c", broken, "play", CAST, "--saves", "real"], (200, 24)) as terminal:
        terminal.wait_for("Set-up")
        terminal.send("n")
        assert (terminal.finish(), b"Traceback" in terminal.output) == (2, False)
        assert f"The fight is safe in {only_save()}".encode() in terminal.output
    assert len(read_save(only_save()).entries) == 1


def test_keys_typed_while_the_program_is_starting_are_kept():
    tracker("run", CAST, "-", "--save", "real/fight.toml", script="start")
    with Terminal([*PROGRAM, "--saves", "real"]) as terminal:
        terminal.send("\rnn")
        terminal.wait_for("Turn: Rolf")
