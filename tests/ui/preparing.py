"""Working the prep screen by keys."""

from pathlib import Path

from textual import events

from tests.ui.driving import Piloted, key_events
from tracker.storage.scenario import read_scenario
from tracker.ui import requests

MINE = Path("mine.toml")
TWO = "title = 'Mine'\n\n[[combatant]]\nname = 'Ann' # keep me\nside = 'a'\n\n[[combatant]]\nname = 'Bob'\nside = 'b'\n"
_MORE_KEYS = {"⌕": "ctrl+f", "✎": "ctrl+e"}


class Preparing(Piloted):
    """With ⌕ to find a field, and ✎ to copy and edit."""

    async def type(self, keys):
        sent = (events.Key(_MORE_KEYS[key], None) if key in _MORE_KEYS else key_events(key)[0] for key in keys)
        await self.send(*sent)

    def under(self, label):
        """The line of a form that is under its current field."""
        return self.screen.split("\n")[self.find(f"› {label}", "frame")[1] + 1]


def preparing(text=TWO, **settings):
    MINE.write_text(text, "utf-8")
    return Preparing(requests.Prepare(MINE), **settings)


def after(pressed, text=TWO, **settings):
    """The scenario in the file, once the keys have been pressed and it has been saved."""

    async def scene(hands):
        await hands.type(pressed + "s")
        assert "Wrote" in hands.screen or "mine.toml." in hands.screen, hands.screen

    preparing(text, **settings).run(scene)
    return read_scenario(MINE).scenario
