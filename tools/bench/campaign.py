"""Opening the page of a long campaign, through a real pseudo-terminal."""

from pathlib import Path
from statistics import median

from tests.support import PROGRAM
from tools.bench.screens import BASELINE, key_time, screen_time, started
from tracker.session import Session
from tracker.storage.scenario.reading import read_scenario

FIGHTS = 50
PARTY = """
title = "Long campaign"
weapon.rifle = { range = "ranged", skill = "firearms", lethality = 4, burst = 3 }
combatant = [{ name = "Hero", count = 4, side = "blue", player = true, armour = 6, weapons = "rifle" }]
"""
ENCOUNTER = """
title = "Encounter {number}"
include = ["party.toml"]
next = "encounter-{following}"
combatant = [{{ name = "Thug", count = 6, side = "red", armour = 6, weapons = "rifle" }}]
"""


def write_campaign(folder):
    """Fights of about eighty commands each, and one more encounter that is not played."""
    folder.mkdir()
    (folder / "party.toml").write_text(PARTY)
    for number in range(FIGHTS + 1):
        path = folder / f"encounter-{number}.toml"
        path.write_text(ENCOUNTER.format(number=number, following=number + 1))
        if number == FIGHTS:
            break
        session = Session.new(read_scenario(path).playable, seed=number)
        session.execute("start")
        for _turn in range(40):
            if session.state[session.state.active].standing:
                session.execute("check " + session.state[session.state.active].name + " spirit")
            session.execute("next")
        session.played_on(["attack Thug 1 by Hero 1 force", f"note Witness {number} got away", "end"])
        session.save_to(folder / "saves" / f"fight-{number:02}.toml")
        session.close()


def campaign_page(folder, report):
    """The first time includes importing the screen, and is shown apart."""
    home = Path(folder, "long-campaign")
    write_campaign(home)
    labels = []
    pages = []
    homes = []
    with started(BASELINE, "Change") as baseline, started([*PROGRAM], "Long campaign") as terminal:
        for _visit in range(6):
            pages.append(screen_time(terminal, "\r"))
            assert f"Encounter {FIGHTS}" in terminal.text, terminal.text
            # The estimate's later paints would be taken for the next screen's.
            while terminal.read(2):
                pass
            homes.append(screen_time(terminal, "M"))
            labels += [key_time(baseline, "n") for _key in range(4)]
    report(f"opening a campaign of {FIGHTS} fights", median(pages[1:]), median(labels), 25)
    report("opening home with that campaign", median(homes[1:]), median(labels), 25)
    print(f"the first time, in ms: the campaign {pages[0] * 1e3:.0f}")
