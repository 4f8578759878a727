"""A fight with abilities, conditions, a map and events."""

from pathlib import Path

from tests.support import Fight, scenario_of

TO_ROUND_2 = "next; next; next; next; next"


def crypt(script="start", extra="", **options):
    text = Path(__file__).with_name("encounter.toml").read_text("utf-8")
    return Fight(script, scenario=scenario_of(f"{text}\n{extra}"), **options)
