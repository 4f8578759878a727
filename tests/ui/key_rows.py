"""Trying a table of keys in one running app, and saying in a few words what each key did."""

from typing import NamedTuple

from textual import events

from tests.ui.driving import Piloted, key_events
from tracker.ui.input.keys import binding_name
from tracker.ui.pages import page_for

# What each key types on the Russian layout.
RUSSIAN = dict(zip("qwertyuiopasdfghjklzxcvbnm", "йцукенгшщзфывапролдячсмить", strict=True))


class KeyRow(NamedTuple):
    # The name of the moment at which the keys are tried.
    moment: str
    # What is typed first, in the signs of `driving.py`.
    before: str
    # The keys under test, by their names in the registry. Each is tried by itself, and all do the same.
    keys: str
    # What finishes the form that they open.
    after: str
    result: str


def keys_in(*tables):
    return {key for table in tables for row in table for key in KeyRow(*row).keys.split()}


def keys_needed(actions):
    """List the default keys of a registry, with the Russian twin of each letter."""
    keys = {key for action in actions for key in action.keys.split()}
    for key in list(keys):
        letter = key.removeprefix("ctrl+")
        twin = RUSSIAN.get(letter.lower())
        if twin:
            keys.add(key[:-1] + (twin.upper() if letter.isupper() else twin))
    return keys


def _event(key):
    if len(key) == 1:
        return events.Key(binding_name(key), key)
    return events.Key(key, " " if key == "space" else None)


def _changes(before, after):
    """Tell each fact that has changed by its new value. Of a list, tell what its end has lost and gained."""
    for name, value in after.items():
        if isinstance(value, list):
            kept = min(len(value), len(before[name]))
            while before[name][:kept] != value[:kept]:
                kept -= 1
            yield from (f"-{item}" for item in before[name][kept:])
            yield from (f"+{item}" for item in value[kept:])
        elif value != before[name]:
            yield f"{name}: {value}"


class KeyTrial(Piloted):
    """Tries each key of a table, and compares some facts about the screen before and after it.

    A request or a dialog is noted and not opened, since opening and closing them would take most of the time.
    """

    def __init__(self, begin, facts, source):
        """`begin(trial, moment)` sets a moment up. `facts(trial)` describes the screen as a dictionary."""
        super().__init__(source)
        self._begin = begin
        self._facts = facts
        self._noted = []

    def app(self):
        app = super().app()
        self.app_state.ask = lambda request: self._noted.append(f"asks {type(request).__name__}")
        return app

    async def settle(self):
        # The facts need no paint, which is what the pilot's own pause waits for.
        await self.pilot.pause(0)
        await self.until(lambda: self._app.gate.is_open)

    def swap_page(self, request):
        """Put a fresh page of the same kind on the open screen, which is many times quicker than a new screen."""
        old = self.page
        old.close()
        page = page_for(self.app_state, request)
        page.input = old.input
        self._app.navigator.page = self.top.page = page
        self.top.on_mount()

    async def _try(self, row, key):
        self._begin(self, row.moment)
        await self.settle()
        if row.before:
            await self.type(row.before)
        before = self._facts(self)
        self._noted.clear()
        await self.send(_event(key), *key_events(row.after))
        return ", ".join([*_changes(before, self._facts(self)), *self._noted])

    def wrong_results(self, table):
        """List the keys that did something else than their row says."""
        wrong = []

        async def scene(_trial):
            await self.pilot.pause()
            self._app.push_screen = lambda dialog: self._noted.append(f"opens {dialog.frame.border_title}")
            for row in map(KeyRow._make, table):
                for key in row.keys.split():
                    result = await self._try(row, key)
                    if result != row.result:
                        wrong.append(f"{key} gave {result!r} in {row}")

        self.run(scene)
        return wrong
