"""The figures that need no screen."""

import gc
import time
import tomllib
import tracemalloc
from statistics import median

import icepool

from tests.bench.fights import played, save_of
from tracker.analysis.odds import odds_of
from tracker.storage.save_format import read_save
from tracker.text.grammar import parse


def seconds(work, runs=5):
    times = []
    for _run in range(runs):
        gc.collect()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def opening(folder, report):
    path = save_of(folder, 12, 10_000)
    ours, theirs = seconds(lambda: read_save(path), 3), seconds(lambda: tomllib.loads(path.read_text("utf-8")), 3)
    report("opening a save of 10,000 commands", ours, theirs, 1.5)


def icepool_burst():
    """The worst of three strikes at +5 against a dodge of +3, each with a damage roll at +2. Nothing is cached."""
    d20 = icepool.Die(range(1, 21))
    row = (d20 + 2).map(lambda total: sum(total > top for top in (1, 5, 10, 15, 19)))
    return ((d20 + 5) > (d20 + 3)).if_else(row, 5).lowest(3).probabilities()


def odds(_folder, report):
    state = played(12, 1).state
    target = next(one for one in state.roster if one.sheet.side != state[state.active].sheet.side)
    command = parse(f"attack {target.name} x3 dodge", state).command
    assert list(odds_of(state, command).outcomes[target.id].values()) == list(icepool_burst())
    report(
        "exact odds of a three-strike burst",
        seconds(lambda: odds_of(state, command), 41),
        seconds(icepool_burst, 41),
        3,
    )


def growth(folder, report):
    """Ten times the work may cost ten times as much, and no more."""

    def memory(size):
        path = save_of(folder, *size)
        tracemalloc.start()
        kept = read_save(path)
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return held if kept else 0

    usual, tenfold = (12, 500), (120, 5000)
    for name, measure, unit in (
        ("playing", lambda size: seconds(lambda: played(*size), 3), "ms"),
        ("opening", lambda size: seconds(lambda: read_save(save_of(folder, *size)), 3), "ms"),
        ("memory", memory, "MB"),
    ):
        report(f"{name}: 120 × 5,000 against 12 × 500", measure(tenfold), measure(usual), 10, unit=unit)
