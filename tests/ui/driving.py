"""Pressing keys in the app: through Textual's pilot, or straight at a page where thousands are needed."""

import asyncio
import time
from pathlib import Path

from rich.cells import cell_len
from textual import events

from tests.support import CAST, POWERS, Fight
from tracker.cli.report import fight_json
from tracker.storage.disk.paths import locate
from tracker.storage.settings import Settings
from tracker.text.language.i18n import language
from tracker.text.language.word_forms import warm_up
from tracker.ui import requests
from tracker.ui.app import TrackerApp
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import binding_name, key_for
from tracker.ui.pages import page_for
from tracker.ui.router.links import PressKey, RunAction
from tracker.ui.router.panel import Panel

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
    "⌥": ("ctrl+n", "\x0e"),
    "®": ("ctrl+r", "\x12"),
    "⎙": ("ctrl+s", "\x13"),
    "Ⓐ": ("ctrl+a", "\x01"),
    "Ⓣ": ("ctrl+t", "\x14"),
    "Ⓓ": ("ctrl+d", "\x04"),
    "Ⓕ": ("ctrl+f", "\x06"),
    "Ⓚ": ("ctrl+k", "\x0b"),
    "Ⓖ": ("ctrl+g", "\x07"),
    "Ⓔ": ("ctrl+e", "\x05"),
    "⇞": ("pageup", "\x1b[5~"),
}


def names_of(keys):
    return [NAMED[key][0] if key in NAMED else key for key in keys]


def bytes_of(keys):
    return "".join(NAMED[key][1] if key in NAMED else key for key in keys)


def key_events(keys):
    return [
        events.Key(binding_name(name), key if name == key or key == " " else None)
        for key, name in zip(keys, names_of(keys), strict=True)
    ]


def mouse(kind, x, y, button=1):
    return kind(None, x, y, 0, 0, button, False, False, False, x, y)


EVENTS = """
[[event]]
name = "alarm"
round = 2
note = "The vents hiss."
do = ["fill court with fumes rounds 2", "vent roof"]

[[event]]
name = "rout"
fallen = "template:rat"
do = ["surrender Ogre"]
"""


def encounter():
    """The test powers, with notes and events."""
    path = Path("encounter.toml").resolve()
    path.write_text(f'notes = "Mind the ogre."\n{POWERS.read_text("utf-8")}{EVENTS}', "utf-8")
    return path


SAVE = Path("saves/fight.toml")


def saved(script):
    session = Fight(script).session
    session.save_to(SAVE)
    session.close()
    return session


def request_for(source):
    if source is None or isinstance(source, requests.AppRequest):
        return source or requests.GoHome()
    return requests.PlayFile(locate(str(source), Path("saves")))


class Hands:
    """Keys straight at the table, the replay or the watch. `source` is a file to play, a request, or None for home.

    No other screen can open without the app, so a request for one is only listed in `asked`.
    """

    def __init__(self, source=CAST, seed=1, **settings):
        if language() == "ru":
            # Or the first paints would race with the thread that loads it.
            warm_up()
        self.app_state = AppState(Settings(**settings), Path("saves"), seed)
        self.app_state.ask, self.asked = self._ask, []
        self._page = self._app = None
        self.source = source
        self.open(source)

    def _ask(self, request):
        page = page_for(self.app_state, request)
        if page is None:
            self.asked.append(request)
        if page is not None or isinstance(request, requests.Quit):
            if self._page is not None:
                self._page.close()
            self._page, self.asked = page or self._page, [] if page else self.asked

    def open(self, source):
        self.app_state.ask(request_for(source))
        return self

    @property
    def page(self):
        return self._app.navigator.page if self._app else self._page

    @property
    def is_closed(self):
        return self._app.navigator.is_closed if self._app else requests.Quit() in self.asked

    def app(self):
        """An app that opens on the page as it stands, and then on whatever else has been asked for."""
        self._app = TrackerApp(self.app_state)
        if self._page is not None:
            self._app.navigator.show_page(self._page)
        for request in self.asked:
            self.app_state.ask(request)
        return self._app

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
    """The same, with every key going through the running Textual app, all at once as in one write."""

    def run(self, scene, size=(80, 24)):
        async def main():
            async with self.app().run_test(size=size) as self.pilot:
                await self.settle()
                await scene(self)

        asyncio.run(main())
        self._app.navigator.close()

    async def settle(self):
        await self.pilot.pause(0)
        await self.until(lambda: self._app.gate.is_open or self.is_closed)
        if not self.is_closed:
            await self.pilot.pause()

    async def until(self, holds, patience=60):
        deadline = time.monotonic() + patience
        while not holds():
            assert time.monotonic() < deadline and self._app.is_running, self.screen
            await asyncio.sleep(0.005)

    async def send(self, *sent):
        for event in sent:
            self._app.post_message(event)
        await self.settle()

    async def type(self, keys):
        await self.send(*key_events(keys))

    @property
    def top(self):
        """The screen that has the keys."""
        return self._app.screen

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.top._compositor.render_strips())

    def find(self, text, widget_id=None):
        """Where it first shows, on the screen or in one widget."""
        widget = self.top.query_one(f"#{widget_id}") if widget_id else self.top
        region = widget.box if isinstance(widget, Panel) else widget.region
        for y, strip in enumerate(self.top._compositor.render_strips()):
            before, found, _after = strip.crop(region.x, region.right).text.partition(text)
            if found and y in region.line_range:
                return region.x + cell_len(before), y
        raise AssertionError(f"no {text!r} in\n{self.screen}")

    async def click(self, text, widget_id=None):
        await self.click_at(*self.find(text, widget_id))

    async def click_at(self, x, y):
        """As a terminal sends it. The pilot's own click goes round the app."""
        await self.send(mouse(events.MouseDown, x, y), mouse(events.MouseUp, x, y))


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
    keys = [
        *'abcdefghijklmnoprstuvwxyzABCDEFGHIJKLNOPRSTUVWXYZ0123456789+-=*/:!?[]<>{}ф漢"',
        *"''\\`~()_%##",
        *NAMED,
        *"⏎" * 14,
        *"⎋" * 6,
    ]
    links = []
    for _event in range(count):
        page = hands.page
        if (
            links
            and random.random() < 0.15
            and (link := random.choice(links)) not in (RunAction("quit"), PressKey("q"))
        ):
            page.guarded(lambda link=link, page=page: page.click(link))
        elif random.random() < 0.03:
            page.scroll(random.choice(["order", "sheet", "log", "overlay", "list"]), random.choice([-2, 2]))
        elif random.random() < 0.01:
            page.scroll_to(random.choice(["order", "sheet", "log", "overlay", "action"]), random.randrange(4))
        elif (key := random.choice(keys)) != "/" or page.mode is None:
            # A slash typed into a file's name could lead out of the test's folder.
            hands.press(key)
        if hands.is_closed:
            hands.open(hands.source)
        yield hands.page
        page, links = hands.page, []
        width, height = random.choice([(38, 10), (38, 3), (56, 14), (18, 1)])
        for panel in ("header", "footer", *(["overlay"] if page.has_overlay else sum(page.layout, ()))):
            for row in page.view(panel, width, height).rows[:height]:
                links += filter(None, [row.link, *(span.link for span in row.spans)])
