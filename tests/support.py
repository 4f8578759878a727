"""Shared test helpers: a fight to try rules on, and a way to run the real program."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tracker.cli.report import fight_json
from tracker.errors import CommandError
from tracker.fight.facts.body import Wounded
from tracker.fight.kinds import IMMUNE
from tracker.session import Session
from tracker.storage.disk.paths import bundled_folder
from tracker.storage.scenario.reading import read_scenario
from tracker.text.narration import narrate

ROOT = Path(__file__).parents[1]
CAST = Path(__file__).with_name("cast.toml")
POWERS = CAST.with_name("powers.toml")
# By name, since a GM may keep scenarios of their own in the same folder.
BUNDLED = [
    bundled_folder() / f"{name}.toml" for name in ("tutorial", "урок", "checkpoint", "gallery", "лаборатория", "siege")
]
PROGRAM = [sys.executable, "-m", "tracker"]


def scenario_of(text):
    return read_scenario(Path("test.toml"), text).scenario


def powers(extra=""):
    """Read `powers.toml`, which has abilities, conditions and a map, with more TOML added."""
    return scenario_of(f"{POWERS.read_text('utf-8')}\n{extra}")


def cast(extra=""):
    """Read `cast.toml`, the usual combatants of the tests, with more TOML added."""
    return scenario_of(f"{CAST.read_text('utf-8')}\n{extra}")


class Fight:
    """A session that is played by lines of text. `fight[name]` is that combatant's JSON."""

    def __init__(self, script="start", rules="", extra="", scenario=None, seed=1, ask="nobody"):
        self.ask = ask
        self.session = Session.new(scenario or cast(f"{extra}\n[rules]\n{rules}"), seed)
        self.play(script)

    def play(self, script):
        """Run the lines of a script, which are parted by semicolons."""
        for line in filter(None, script.split(";")):
            self.outcome = self.session.run_line(line, self.ask)
        return self

    def refusal(self, line):
        """Return the code with which a line is refused, having checked that it changed nothing."""
        before = self.state, len(self.session.entries)
        with pytest.raises(CommandError) as refused:
            self.session.run_line(line, self.ask)
        assert (self.state, len(self.session.entries)) == before
        self.reason = str(refused.value)
        return refused.value.code

    @property
    def state(self):
        return self.session.state

    @property
    def json(self):
        return fight_json(self.session.history)

    @property
    def active(self):
        return self.json["active"]

    @property
    def log(self):
        """The narration of the last command."""
        return "\n".join(paragraph.text for paragraph in narrate(self.session.history.steps[-1])).replace("\u00a0", " ")

    def __getitem__(self, name):
        return self.json["combatants"][name]

    def wounds(self, name, key="severity"):
        return [wound[key] for wound in self[name]["wounds"]]

    def rolls(self, key="total"):
        return [roll[key] for roll in self.json["rolls"]]

    def turns(self, count):
        """Play the next few turns, and list whose they are."""
        return [self.play("next").active for _turn in range(count)]

    def until(self, name):
        """Pass turns until it is this combatant's."""
        for _turn in range(100):
            if self.play("next").active == name:
                return self
        pytest.fail(f"{name} never gets a turn")


def powered(script="start", extra="", **options):
    """Make a `Fight` on `powers.toml`."""
    return Fight(script, scenario=powers(extra), **options)


def assert_told(played):
    """Check that a step's narration shows every die that could matter, and names whoever was wounded."""
    text = "\n".join(paragraph.text for paragraph in narrate(played))
    numbers = Counter(re.findall("[0-9]+", text))
    numbers.update(str(fact.die) for fact in played.entry.facts if getattr(fact, "how", None) == IMMUNE)
    assert text and not Counter(map(str, played.entry.dice)) - numbers, text
    wounded = [played.after[fact.who].name for fact in played.entry.facts if isinstance(fact, Wounded)]
    assert [name for name in wounded if not re.search(rf"{re.escape(name)}(: | .*[А-ЯЁ]{{4}})", text)] == []


def tracker(*arguments, script="", **options):
    """Run the real program, with a script on its standard input."""
    return subprocess.run(
        [*PROGRAM, *map(str, arguments)], input=script, capture_output=True, encoding="utf-8", timeout=120, **options
    )
