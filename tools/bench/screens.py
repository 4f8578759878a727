"""The figures that are measured through a real pseudo-terminal, at 120×36."""

import shutil
import sys
import time
from pathlib import Path
from random import Random
from statistics import median, quantiles

import psutil

from tests.support import PROGRAM
from tests.terminal import Terminal
from tools.bench.fights import save_of, scenario_text

BASELINE = [sys.executable, Path(__file__).with_name("baseline.py")]
SIZE = (120, 36)
QUIET = 0.04


def settle(terminal, quiet=QUIET):
    """When the last byte came, once nothing more does."""
    last = None
    while terminal.read(quiet if last else 2):
        last = time.perf_counter()
    return last


def started(command, marker):
    terminal = Terminal(command, SIZE)
    while marker.encode() not in terminal.output:
        assert terminal.read(60), terminal.output[-500:]
    terminal.seconds_to_start = time.perf_counter() - terminal.started
    while terminal.read(0.5):
        pass
    return terminal


def key_time(terminal, key):
    sent = time.perf_counter()
    terminal.send(key)
    return settle(terminal) - sent


def table_times(folder, combatants, commands, rounds=40, rests=False):
    """Enter on the attack form, then `n`, each timed to the last byte painted."""
    save = shutil.copy(save_of(folder, combatants, commands), Path(folder, "playing.toml"))
    with started([*PROGRAM, "play", save], "Wounds") as terminal:
        times = {"next": [], "attack": []}
        for _turn in range(rounds):
            times["next"].append(key_time(terminal, "n"))
            key_time(terminal, "a")
            times["attack"].append(key_time(terminal, "\r"))
        return times, *(at_rest(terminal) if rests else ())


def at_rest(terminal):
    """Its memory, and its share of a core over five idle seconds."""
    process = psutil.Process(terminal.process.pid)
    busy = sum(process.cpu_times()[:2])
    time.sleep(5)
    return process.memory_info().rss, (sum(process.cpu_times()[:2]) - busy) / 5


def p95(times):
    return quantiles(times, n=20)[-1]


def start_up(folder, report):
    scenario = Path(folder, "bench.toml")
    scenario.write_text(scenario_text(12))
    ours, theirs = [], []
    for _run in range(7):
        with started([*PROGRAM, "play", scenario, "--saves", Path(folder, "new")], "Wounds") as terminal:
            ours.append(terminal.seconds_to_start)
        with started(BASELINE, "Change") as terminal:
            theirs.append(terminal.seconds_to_start)
    report("start to first full table", median(ours), median(theirs), 1.8)


def seeking(folder, report):
    """A click anywhere on the timeline of 10,000 commands, against `n` at the table."""
    random, times = Random(1), []
    with started([*PROGRAM, "replay", save_of(folder, 12, 10_000)], "Command 0") as terminal:
        row = next(number for number, line in enumerate(terminal.text.split("\n"), 1) if "●──" in line)
        for column in random.sample(range(5, 55), 40):
            times.append(key_time(terminal, f"\x1b[<0;{column};{row}M\x1b[<0;{column};{row}m"))
        assert "Command 0 " not in terminal.text
    report("seeking in a replay of 10,000 commands", median(times), median(table_times(folder, 12, 10)[0]["next"]), 3)


# Each screen's name, the key that opens it, and the keys that lead on to where the next is opened from.
TOUR = (
    ("help", "?", "\x1b"),
    ("settings", "P", "\x1b"),
    ("the palette", "\x10", "\x1b"),
    ("the sheet editor", "=", "\x1b"),
    ("the summary", "B", "\x1b"),
    ("export", "Y", "\x1b"),
    ("the survivors", "K", "\x1b"),
    ("home", "M", ""),
    ("search", "/", "checkpoint\r"),
    ("prep", "e", ""),
    ("the library", "a", "\x1b"),
    ("house rules", "r", "\x1b"),
    ("title and notes", "t", "\x1b"),
)


def screen_time(terminal, keys):
    """A screen may be painted in several goes, with pauses longer than a key's."""
    sent = time.perf_counter()
    terminal.send(keys)
    return settle(terminal, quiet=0.2) - sent


def other_screens(folder, report):
    """The first time includes importing the screen, and is shown apart."""
    with started(BASELINE, "Change") as terminal:
        label = median(key_time(terminal, "n") for _key in range(80))
    saves = Path(folder, "tour")
    saves.mkdir()
    times = {name: [] for name, _key, _leave in TOUR}
    with started(
        [*PROGRAM, "play", shutil.copy(save_of(folder, 12, 10), saves), "--saves", saves], "Wounds"
    ) as terminal:
        for _tour in range(6):
            for name, key, leave in TOUR:
                times[name].append(screen_time(terminal, key))
                if leave:
                    screen_time(terminal, leave)
            terminal.send("M\r")
            terminal.wait_for("saved · dice")
            while terminal.read(0.2):
                pass
    for name, (_first, *later) in times.items():
        report(f"opening {name}", median(later), label, 25)
    print("the first time, in ms:", ", ".join(f"{name} {each[0] * 1e3:.0f}" for name, each in times.items()))


def keys(folder, report):
    with started(BASELINE, "Change") as terminal:
        label = median(key_time(terminal, "n") for _key in range(80))
        label_memory, label_idle = at_rest(terminal)
    usual, memory, idle = table_times(folder, 12, 10, rests=True)
    for name, times in usual.items():
        report(f"key to paint, {name}, median", median(times), label, 3.5)
        report(f"key to paint, {name}, 95th percentile", p95(times), label, 6)
    for title, size in (("200 combatants", (200, 10)), ("at command 5,000", (12, 5000))):
        larger = table_times(folder, *size)[0]
        for name, times in larger.items():
            report(f"key to paint, {name}, {title}", median(times), median(usual[name]), 1.5)
    report("memory at the table", memory, label_memory, 1.6, unit="MB")
    print(f"CPU while idle: {idle:.1%}, and the baseline's {label_idle:.1%}")
