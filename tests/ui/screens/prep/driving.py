"""Working the prep screen by keys."""

import re
from pathlib import Path

from textual import events

from tests.ui.driving import Piloted, key_events
from tracker.storage.scenario.reading import read_scenario
from tracker.ui import requests

MINE = Path("mine.toml")
TWO = "title = 'Mine'\n\n[[combatant]]\nname = 'Ann' # keep me\nside = 'a'\n\n[[combatant]]\nname = 'Bob'\nside = 'b'\n"
_MORE_KEYS = {"⌕": "ctrl+f", "✎": "ctrl+e"}
# What can only be a field's text is pasted, since each key costs a repaint.
_KEYS = re.compile(r"(?<=[⌕⌧⌥✎])[\w ]{2,}|(?<=⇥)[\w ,]{4,}|.")


def _event(key):
    if len(key) > 1:
        return events.Paste(key)
    return events.Key(_MORE_KEYS[key], None) if key in _MORE_KEYS else key_events(key)[0]


class Preparing(Piloted):
    """With ⌕ to find a field, and ✎ to copy and edit."""

    async def type(self, keys):
        await self.send(*map(_event, _KEYS.findall(keys)))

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
        assert hands.top.message.tone == "good" and not hands.top.draft.files.is_dirty, hands.screen

    preparing(text, **settings).run(scene)
    return read_scenario(MINE).scenario
