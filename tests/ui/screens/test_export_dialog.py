"""The recap in the export dialog."""

import os
import time
from pathlib import Path

from tests.support import Fight, scenario_of
from tests.ui.driving import SAVE, Piloted, saved
from tracker.ui import requests


def save_earlier(title, hours_ago):
    session = Fight(scenario=scenario_of(f'title = "{title}"\n[[combatant]]\nname = "Anna"')).session
    path = Path("saves", f"{title}.toml")
    session.save_to(path)
    session.close()
    then = time.time() - hours_ago * 3600
    os.utime(path, (then, then))


def test_a_recap_can_begin_with_an_earlier_fight_of_the_evening():
    saved("start; kill Troll; end")
    save_earlier("Ford", 1)
    save_earlier("Yesterday", 24)

    async def scene(hands):
        await hands.type("Yts⏎")
        assert "Troll is killed" in hands.pilot.app.clipboard
        assert "Ford" not in hands.pilot.app.clipboard
        await hands.type("Ytsb")
        assert "Yesterday" not in hands.screen
        await hands.type("⏎")
        assert hands.pilot.app.clipboard.startswith("# Ford")
        assert "Troll is killed" in hands.pilot.app.clipboard

    Piloted(requests.ReplayFile(SAVE)).run(scene)
