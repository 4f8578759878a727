"""The figures that need no screen."""

import gc
import subprocess
import sys
import time
import tomllib
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median

import d20
import icepool

from tests.support import scenario_of
from tools.bench.fights import played, save_of
from tools.bench.format_1 import as_format_1
from tracker.analysis.odds.exact import odds_of
from tracker.analysis.simulation.playout import play_many
from tracker.analysis.simulation.running import Simulation
from tracker.fight.commands import Edit
from tracker.fight.facts.deeds import Reacted
from tracker.fight.state import opening_state
from tracker.session import Session
from tracker.storage.disk.paths import bundled_folder
from tracker.storage.saves.save_file import read_save
from tracker.storage.scenario.reading import read_scenario
from tracker.text.grammar import parse
from tracker.text.players.view import PlayersView

# The most that ten times the work may cost.
GROWTH = 12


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
    for number, each in ((1, as_format_1(path)), (2, path)):
        pairs = [[seconds(partial(read, each), 1) for read in (read_save, parse_toml)] for _run in range(3)]
        report(f"opening a save of 10,000 commands, format {number}", *map(median, zip(*pairs, strict=True)), 0.4)


def parse_toml(path):
    return tomllib.loads(path.read_text("utf-8"))


def icepool_burst():
    """The worst of three strikes at +5 against a dodge of +3, each with a damage roll at +2. Nothing is cached."""
    die = icepool.Die(range(1, 21))
    row = (die + 2).map(lambda total: sum(total > top for top in (1, 5, 10, 15, 19)))
    return ((die + 5) > (die + 3)).if_else(row, 5).lowest(3).probabilities()


def odds(_folder, report):
    state = played(12, 1).state
    target = next(one for one in state.roster if one.sheet.side != state[state.active].sheet.side)
    command = parse(f"attack {target.name} x3 dodge", state).command
    assert list(odds_of(state, command).outcomes[target.id].values()) == list(icepool_burst())
    report(
        "exact odds of a three-strike burst, cold",
        seconds(lambda: odds_of(state, command), 41),
        seconds(icepool_burst, 41),
        0.7,
    )


def players_view(copies):
    """All that a page needs after a command, with someone hidden so that the mask is at work."""
    session = played(copies, 2).played_on([Edit((3,), {"hidden": True})])
    view = PlayersView(session.history)
    times = []

    def look():
        view.refresh()
        return view.narrate(view.steps[-1]), view.standings(), view.asked()

    for _run in range(21):
        session.execute("next")
        times.append(seconds(look, 1))
    return median(times)


def growth(folder, report):
    """The work is combatants times commands."""
    report("the players' view, 1,000 copies against 100", players_view(1000), players_view(100), GROWTH)

    def memory(size):
        path = save_of(folder, *size)
        tracemalloc.start()
        kept = read_save(path)
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return held if kept else 0

    for name, measure, unit in (
        ("playing", lambda size: seconds(lambda: played(*size), 3), "ms"),
        ("opening", lambda size: seconds(lambda: read_save(save_of(folder, *size)), 3), "ms"),
        ("memory", memory, "MB"),
    ):
        usual = measure((12, 500))
        for combatants, commands in ((120, 500), (12, 5000), (120, 5000)):
            title = f"{name}, {combatants} × {commands} against 12 × 500"
            times_ten = (combatants > 12) + (commands > 500)
            report(title, measure((combatants, commands)), usual, GROWTH**times_ten, unit=unit)


def queueing(folder, report):
    """Attacks on one player, whose defence is asked for each."""

    def queued(count):
        session = played(12, 1).played_on([Edit((6,), {"player": True, "armour": 50})])
        session.save_to(Path(folder, "queue.toml"))
        size = session.journal.path.stat().st_size
        start = time.process_time()
        for _attack in range(count):
            session.run_line("attack Red 1 by Blue 1 force", "players")
        return time.process_time() - start, session.journal.path.stat().st_size - size

    # In turn, so that a busy moment slows both.
    few, many = zip(*((queued(10), queued(100)) for _run in range(15)), strict=True)
    report("queueing 100 attacks against 10", *(median(each[0] for each in runs) for runs in (many, few)), GROWTH)
    report("what they add to the save", many[0][1], few[0][1], GROWTH, unit="kB")


def reactions(folder, report):
    """One fall, which each of the fallen one's friends answers with a roll and an effect."""

    def answered(count):
        text = f"""
ability.rage = {{ when = "friend-falls", range = "self", stat = "spirit", needs = 1, effect = "inspired" }}
combatant = [
    {{ name = "Chief", side = "red" }},
    {{ name = "Red", side = "red", abilities = "rage", count = {count} }},
    {{ name = "Blue", side = "blue" }},
]"""
        session = Session.new(scenario_of(text), seed=1).played_on(["start"])
        session.save_to(Path(folder, "reactions.toml"))
        size = session.journal.path.stat().st_size
        start = time.process_time()
        session.execute("kill Chief")
        spent = time.process_time() - start
        added = session.journal.path.stat().st_size - size
        session.close()
        assert sum(isinstance(fact, Reacted) for fact in session.history.steps[-1].entry.facts) == count
        return spent, added

    # In turn, so that a busy moment slows both.
    few, many = zip(*((answered(10), answered(100)) for _run in range(15)), strict=True)
    report("100 reactions against 10", *(median(each[0] for each in runs) for runs in (many, few)), GROWTH)
    report("what they add to the save", many[0][1], few[0][1], GROWTH, unit="kB")


def bundled_state(name):
    return opening_state(read_scenario(bundled_folder() / f"{name}.toml").scenario)


def die_against_d20(state):
    """The seconds for each die of a simulation, and for one roll of the `d20` package."""
    ours = []
    theirs = []
    for run in range(7):
        start = time.perf_counter()
        rolled = play_many(state, run, range(300)).dice
        ours.append((time.perf_counter() - start) / rolled)
        theirs.append(seconds(lambda: [d20.roll("1d20+5").total for _roll in range(10_000)], 1) / 10_000)
    return median(ours), median(theirs)


def boss_simulation(_folder, report):
    report("simulation of a boss, for each die rolled", *die_against_d20(bundled_state("warden")), 1, unit="µs")


def simulation(_folder, report):
    state = bundled_state("checkpoint")
    report("simulation, for each die rolled", *die_against_d20(state), 0.7, unit="µs")

    def in_this_process(workers):
        Simulation(state, 1, 10_000, workers).wait()

    def as_a_program(workers):
        call = ["simulate", "checkpoint", "--seed", "1", "--fights", "1500", "--workers", str(workers)]
        subprocess.run([sys.executable, "-m", "tracker", *call], check=True, stdout=subprocess.DEVNULL)

    for name, work, target in (("10,000 fights", in_this_process, 1.7), ("1,500 with start-up", as_a_program, 1.3)):
        pairs = [[seconds(partial(work, workers), 1) for workers in (1, 2)] for _run in range(3)]
        report(f"{name}, one worker against two", *map(median, zip(*pairs, strict=True)), target, at_least=True)
