"""The figures that are measured through a real pseudo-terminal, at 120×36."""

import shutil
import sys
import time
from collections import defaultdict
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


def table(folder, combatants, commands):
    save = shutil.copy(save_of(folder, combatants, commands), Path(folder, f"playing-{combatants}-{commands}.toml"))
    return started([*PROGRAM, "play", save], "Weapons")


def play_turn(terminal, times):
    """`n`, then Enter on the attack form, each timed to the last byte painted."""
    times["next"].append(key_time(terminal, "n"))
    key_time(terminal, "a")
    times["attack"].append(key_time(terminal, "\r"))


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
    ours = []
    russian = []
    theirs = []
    for _run in range(25):
        with started([*PROGRAM, "play", scenario, "--saves", Path(folder, "new")], "Weapons") as terminal:
            ours.append(terminal.seconds_to_start)
        with started(
            [*PROGRAM, "--lang", "ru", "play", "вечер-1", "--saves", Path(folder, "new")], "Оружие"
        ) as terminal:
            russian.append(terminal.seconds_to_start)
        with started(BASELINE, "Change") as terminal:
            theirs.append(terminal.seconds_to_start)
    report("start to first full table", median(ours), median(theirs), 1.6)
    report("the same in Russian", median(russian), median(theirs), 1.6)


def seeking(folder, report):
    """A click anywhere on the timeline of 10,000 commands, against `n` at the table."""
    random = Random(1)
    times = []
    at_table = defaultdict(list)
    replay = [*PROGRAM, "replay", save_of(folder, 12, 10_000)]
    with started(replay, "Command 0") as terminal, table(folder, 12, 10) as other:
        row = next(number for number, line in enumerate(terminal.text.split("\n"), 1) if "●──" in line)
        for column in random.sample(range(5, 55), 40):
            times.append(key_time(terminal, f"\x1b[<0;{column};{row}M\x1b[<0;{column};{row}m"))
            play_turn(other, at_table)
        assert "Command 0 " not in terminal.text
    report("seeking in a replay of 10,000 commands", median(times), median(at_table["next"]), 3)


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
    saves = Path(folder, "tour")
    labels = []
    saves.mkdir()
    times = {name: [] for name, _key, _leave in TOUR}
    play = [*PROGRAM, "play", shutil.copy(save_of(folder, 12, 10), saves), "--saves", saves]
    with started(BASELINE, "Change") as baseline, started(play, "Weapons") as terminal:
        for _tour in range(6):
            for name, key, leave in TOUR:
                times[name].append(screen_time(terminal, key))
                labels += [key_time(baseline, "n") for _key in range(2)]
                # The estimate's later paints would be taken for the next screen's.
                while name == "prep" and terminal.read(1):
                    pass
                if leave:
                    screen_time(terminal, leave)
            terminal.send("M\r")
            terminal.wait_for("saved · dice")
            while terminal.read(0.2):
                pass
    for name, (_first, *later) in times.items():
        report(f"opening {name}", median(later), median(labels), 25)
    print("the first time, in ms:", ", ".join(f"{name} {each[0] * 1e3:.0f}" for name, each in times.items()))


def keys(folder, report):
    """All four programs take their keys in turn, so that a busy moment slows figure and baseline alike."""
    labels = []
    usual = defaultdict(list)
    crowded = defaultdict(list)
    long = defaultdict(list)
    with (
        started(BASELINE, "Change") as baseline,
        table(folder, 12, 10) as at_usual,
        table(folder, 200, 10) as at_crowded,
        table(folder, 12, 5000) as at_long,
    ):
        for _turn in range(60):
            labels += [key_time(baseline, "n") for _key in range(2)]
            for terminal, times in ((at_usual, usual), (at_crowded, crowded), (at_long, long)):
                play_turn(terminal, times)
        (memory, idle), (label_memory, label_idle) = at_rest(at_usual), at_rest(baseline)
    for name, times in usual.items():
        report(f"key to paint, {name}, median", median(times), median(labels), 3)
        report(f"key to paint, {name}, 95th percentile", p95(times), median(labels), 4)
    for title, larger in (("200 combatants", crowded), ("at command 5,000", long)):
        for name, times in larger.items():
            report(f"key to paint, {name}, {title}", median(times), median(usual[name]), 1.5)
    report("memory at the table", memory, label_memory, 1.6, unit="MB")
    with started([*PROGRAM, "--lang", "ru", "play", "вечер-1", "--saves", Path(folder, "ru")], "Оружие") as terminal:
        screen_time(terminal, "\r")
        terminal.wait_for("Раунд 1")
        time.sleep(1)
        report("memory with Russian word forms", at_rest(terminal)[0], label_memory, 2.5, unit="MB")
    print(f"CPU while idle: {idle:.1%}, and the baseline's {label_idle:.1%}")
