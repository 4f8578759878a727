"""A fight with abilities, conditions, a map and events."""

from tests.support import ROOT, Fight, scenario_of

TO_ROUND_2 = "next; next; next; next; next"


def crypt(script="start", extra="", **options):
    text = (ROOT / "tests/text/data/encounter.toml").read_text("utf-8")
    return Fight(script, scenario=scenario_of(f"{text}\n{extra}"), **options)
