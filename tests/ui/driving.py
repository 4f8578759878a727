"""Pressing keys in the app: through Textual's pilot, or straight at a page where thousands are needed."""

import asyncio
from pathlib import Path

from textual import events

from tests.support import CAST
from tracker.cli.report import fight_json
from tracker.storage.paths import locate
from tracker.storage.settings import Settings
from tracker.ui import requests
from tracker.ui.app import TrackerApp
from tracker.ui.app_state import AppState
from tracker.ui.keys import key_for
from tracker.ui.kit.panel import Panel
from tracker.ui.navigator import Navigator

NAMED = {
    "⏎": ("enter", "\r"),
    "⎋": ("escape", "\x1b"),
    "⇥": ("tab", "\t"),
    "⌫": ("backspace", "\x7f"),
    " ": ("space", " "),
    "↑": ("up", "\x1b[A"),
    "↓": ("down", "\x1b[B"),
    "→": ("right", "\x1b[C"),
    "←": ("left", "\x1b[D"),
    "⌘": ("ctrl+p", "\x10"),
    "⌧": ("ctrl+u", "\x15"),
    "⎙": ("ctrl+s", "\x13"),
    "⇞": ("pageup", "\x1b[5~"),
}


def names_of(keys):
    return [NAMED[key][0] if key in NAMED else key for key in keys]


def bytes_of(keys):
    return "".join(NAMED[key][1] if key in NAMED else key for key in keys)


def request_for(source):
    if source is None or isinstance(source, requests.Request):
        return source or requests.GoHome()
    return requests.PlayFile(locate(str(source), Path("saves")))


class Hands:
    """Keys straight at the table, the replay or the watch. `source` is a file to play, a request, or None for home."""

    def __init__(self, source=CAST, seed=1, **settings):
        self.app_state = AppState(Settings(**settings), Path("saves"), seed)
        self.navigator = Navigator(self.app_state)
        self.open(source)

    def open(self, source):
        self.navigator.is_closed = False
        self.app_state.ask(request_for(source))
        return self

    @property
    def page(self):
        return self.navigator.page

    @property
    def is_closed(self):
        return self.navigator.is_closed

    def app(self):
        """An app that opens on the page as it stands."""
        return TrackerApp(self.navigator)

    @property
    def json(self):
        return fight_json(self.page.session.history)

    @property
    def commands(self):
        return [played.entry.command for played in self.page.steps]

    def press(self, keys):
        for name in names_of(keys):
            self.page.guarded(lambda name=name: self.page.take_key(key_for(name, name if len(name) == 1 else None)))
        return self

    def shows(self, panel="action", width=38, height=10):
        rows = self.page.view(panel, width, height).rows[:height]
        return "\n".join("".join(span.text for span in row.spans) for row in rows).replace("\u00a0", " ")


class Piloted(Hands):
    """The same, with every key going through the running Textual app."""

    def run(self, scene, size=(80, 24)):
        async def main():
            async with self.app().run_test(size=size) as self.pilot:
                await self.pilot.pause()
                await scene(self)

        asyncio.run(main())
        self.navigator.close()

    async def type(self, keys):
        await self.pilot.press(*names_of(keys))
        await self.pilot.pause()

    def _lines(self):
        for panel in self.pilot.app.screen.query(Panel):
            for y in range(panel.size.height):
                yield panel, y, panel.render_line(y).text

    @property
    def screen(self):
        return "\n".join(text for _panel, _y, text in self._lines())

    async def click(self, text, panel_id=None):
        panel, y, line = next(each for each in self._lines() if text in each[2] and panel_id in (None, each[0].id))
        await self.click_at(panel.content_region.x + line.index(text), panel.content_region.y + y)

    async def click_at(self, x, y):
        """As a terminal sends it. The pilot's own click goes round the app."""
        for kind in (events.MouseDown, events.MouseUp):
            self.pilot.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
        await self.pilot.pause()


def keys_for_next_move(table):
    """A plain GM: shoot the first enemy who can be hit, reload when empty, and end the fight when it is offered."""
    state = table.state
    if table.mode is not None:
        return "⏎"
    if not state.started:
        return "n"
    one = state[state.active]
    lineup = state.lineup()
    enemies = [
        place for place, other in enumerate(lineup, 1) if other.standing and state.team(other) != state.team(one)
    ]
    if not enemies:
        return "Q"
    if not one.standing or not one.actions:
        return "n"
    if one.in_cover:
        return "c"
    return "l" if state.ammo(one, one.sheet.arsenal[0]) == 0 else f"a{enemies[0]}⏎"


def mash(hands, random, count):
    """Random keys, clicks and wheel turns, with every panel drawn at a random size after each."""
    keys = [*'abcdefghijklmnoprstuvwxyzABCDEFGHIJKLNOPRSTUVWXYZ0123456789+-=*/:!?ф漢"', *NAMED, *"⏎" * 14, *"⎋" * 6]
    links = []
    for _event in range(count):
        page = hands.page
        if links and random.random() < 0.15 and (link := random.choice(links)) not in ("do:quit", "key:q"):
            page.guarded(lambda link=link, page=page: page.click(link))
        elif random.random() < 0.03:
            page.scroll(random.choice(["order", "sheet", "log", "overlay", "list"]), random.choice([-2, 2]))
        elif (key := random.choice(keys)) != "/" or page.mode is None:
            # A slash typed into a file's name could lead out of the test's folder.
            hands.press(key)
        if hands.is_closed:
            hands.open(None)
        yield hands.page
        page, links = hands.page, []
        width, height = random.choice([(38, 10), (38, 3), (56, 14), (18, 1)])
        for panel in ("header", "footer", *(["overlay"] if page.has_overlay else sum(page.layout, ()))):
            for row in page.view(panel, width, height).rows[:height]:
                links += filter(None, [row.link, *(span.link for span in row.spans)])
