"""Correcting a die 100 commands back, through a real pseudo-terminal, against `n` at the same table."""

import shutil
from pathlib import Path
from statistics import median

from tests.support import PROGRAM
from tools.bench.fights import save_of
from tools.bench.screens import key_time, settle, started
from tracker.storage.save_format import read_save

COMMANDS, BACK = 300, 100


def correcting(folder, report):
    """The digit decides the later commands again for the preview, and Enter does so again and saves."""
    save = shutil.copy(save_of(folder, 12, COMMANDS), Path(folder, "correcting.toml"))
    steps = read_save(save).history.steps
    step = next(number for number in range(COMMANDS - BACK, 0, -1) if steps[number - 1].entry.dice)
    # Another face with the same outcome, so that no later command is refused.
    face = steps[step - 1].entry.dice[0]
    times = {"next": [], "preview": [], "confirm": []}
    with started([*PROGRAM, "play", save], "Wounds") as terminal:
        for _run in range(20):
            terminal.send(f"[g{step}\r1{str(face)[:-1]}")
            settle(terminal)
            times["preview"].append(key_time(terminal, str(face)[-1]))
            times["confirm"].append(key_time(terminal, "\r"))
            assert "Done: correct" in terminal.text, terminal.text
            key_time(terminal, "u")
            times["next"].append(key_time(terminal, "n"))
            key_time(terminal, "u")
    for name in ("preview", "confirm"):
        report(f"correcting a die {BACK} commands back, {name}", median(times[name]), median(times["next"]), 10)
