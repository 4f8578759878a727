"""Correcting a die 100 commands back, through a real pseudo-terminal, against `n` at the same table."""

import shutil
from pathlib import Path
from statistics import median

from tests.support import PROGRAM
from tools.bench.fights import save_of
from tools.bench.screens import key_time, settle, started
from tracker.dice import Called, GivenDice
from tracker.fight.session_commands import Correct
from tracker.session import Session
from tracker.storage.saves.save_file import read_save

COMMANDS = 300
BACK = 100


def wounding_step(session):
    """An attack that wounded, and would not have with a 1, so that later commands come out otherwise."""
    for step in range(COMMANDS - BACK, 0, -1):
        played = session.history.steps[step - 1]
        if len(played.entry.dice) > 2:
            miss = GivenDice(by_roller={played.before.active: (Called(1),)})
            preview = session.preview(Correct(step, given=miss))
            if preview.refused is None and preview.after != preview.before:
                return step
    raise AssertionError("no attack to correct")


def correcting(folder, report):
    """The digit decides the later commands again for the preview, and Enter does so again and saves."""
    save = shutil.copy(save_of(folder, 12, COMMANDS), Path(folder, "correcting.toml"))
    step = wounding_step(Session.from_save(read_save(save)))
    times = {"next": [], "preview": [], "confirm": []}
    with started([*PROGRAM, "play", save], "Weapons") as terminal:
        for _run in range(20):
            terminal.send(f"[g{step}\r1")
            settle(terminal)
            times["preview"].append(key_time(terminal, "1"))
            times["confirm"].append(key_time(terminal, "\r"))
            assert "Done: correct" in terminal.text, terminal.text
            key_time(terminal, "u")
            times["next"].append(key_time(terminal, "n"))
            key_time(terminal, "u")
    for name in ("preview", "confirm"):
        report(f"correcting a die {BACK} commands back, {name}", median(times[name]), median(times["next"]), 8)
