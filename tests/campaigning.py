"""A small campaign on disk, for the tests of its page."""

from pathlib import Path

from tracker.session import Session
from tracker.storage.campaign.next_fight import Campaign
from tracker.storage.campaign.party_edits import FinishedFight
from tracker.storage.disk.paths import free_name, saves_folder
from tracker.storage.scenario.reading import read_scenario

PARTY = """title = "The Salt Road"

[[combatant]]
name = "{leader}" # the leader
side = "crew"
player = true
weapons = ["knife"]
items = {{ credits = 120 }}
"""
ENCOUNTER = """title = "{title}"
include = ["party.toml"]
{next}
[[combatant]]
name = "{enemy}"
side = "raiders"
weapons = ["knife"]
"""


def write_campaign(folder="games/old/salt", leader="Ida"):
    """The encounters' names are not in the order in which they are played."""
    folder = Path(folder).resolve()
    folder.mkdir(parents=True)
    (folder / "party.toml").write_text(PARTY.format(leader=leader), "utf-8")
    for name, following, enemy in (("well", "mill", "Marek"), ("mill", "gate", "Miller"), ("gate", "", "Warden")):
        line = f'next = "{following}"' if following else ""
        text = ENCOUNTER.format(title=f"The {name}", next=line, enemy=enemy)
        (folder / f"{name}.toml").write_text(text, "utf-8")
    return folder


def play(encounter, *lines, carry=True, saves=None):
    session = Session.new(read_scenario(encounter).playable, seed=1)
    session.played_on(["start", *lines, "end"])
    path = free_name(saves or saves_folder(), encounter.stem)
    session.save_to(path)
    session.close()
    if carry:
        fight = FinishedFight(session.history.opening, session.state)
        Campaign(fight).plan("crew", None).carry_out()
    return path
