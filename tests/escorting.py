"""An escort to try triggers and goals on."""

from tests.support import CAST, Fight, scenario_of

ESCORT = CAST.with_name("escort.toml").read_text("utf-8")
GOALS = """
[[goal]]
name = "sail"
enters = "boat"
who = "Courier"

[[goal]]
name = "letter lost"
side = "raiders"
fallen = "Courier"
"""


def event(keys, name="it happens", section="event"):
    """Write a table from keys that are parted by semicolons."""
    lines = [f"[[{section}]]", f'name = "{name}"', *map(str.strip, keys.split(";")), ""]
    return "\n".join(lines)


def escort(extra=GOALS, top=""):
    return scenario_of(f"{top}\n{ESCORT}\n{extra}")


def escorted(script="start", extra=GOALS, top="", **options):
    return Fight(script, scenario=escort(extra, top), **options)
