"""`auto all` and `volley` over 20 non-players, through a real pseudo-terminal, against `n` at the same table."""

from pathlib import Path
from statistics import median

from tests.support import PROGRAM
from tools.bench.screens import key_time, screen_time, started

# Nobody can die and each is shot at, so all twenty have three bursts to fire.
SCENARIO = """
title = "Bench"
weapon.rifle = { range = "ranged", skill = "firearms", lethality = 4, burst = 3 }
template.any = { dexterity = 2, armour = 6, skills = { firearms = 3, dodge = 1 }, weapons = "rifle" }
combatant = [
    { name = "Hero", template = "any", side = "blue", player = true, defence = "auto", initiative = 40, count = 4 },
    { name = "Red", template = "any", side = "red", count = 20 },
]"""
TARGET = 8


def _measure(folder, report, name, line, scenario_text=SCENARIO, shows="Round 2", take_back="uuuuu"):
    """The first time includes working out the odds that tactics go by, and is shown apart."""
    scenario = Path(folder, "auto.toml")
    scenario.write_text(scenario_text)
    times = {"next": [], "run": []}
    with started([*PROGRAM, "play", scenario, "--saves", Path(folder, "auto")], "Weapons") as terminal:
        screen_time(terminal, ":start\r")
        for _run in range(8):
            times["next"] += [key_time(terminal, "n") for _hero in range(4)]
            screen_time(terminal, f":{line}")
            times["run"].append(screen_time(terminal, "\r"))
            assert shows in terminal.text, terminal.text
            screen_time(terminal, take_back)
    first, *later = times["run"]
    report(name, median(later), median(times["next"]), TARGET)
    print(f"the first time: {first * 1e3:.0f} ms")


def auto_all(folder, report):
    _measure(folder, report, "auto all over 20 non-players", "auto all")


def volley(folder, report):
    """With nobody to ask it plays the whole run. Otherwise it declares the run, and opens the first player's form."""
    _measure(folder, report, "volley over 20 non-players, nobody asked", "volley")
    asking = SCENARIO.replace('defence = "auto", ', "")
    _measure(folder, report, "volley over 20 non-players, to the first form", "volley", asking, "strikes", "]uuuuu")
