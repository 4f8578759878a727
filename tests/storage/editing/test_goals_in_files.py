"""Reading, renaming and varying triggers and goals."""

from pathlib import Path

import pytest

from tests.escorting import ESCORT, GOALS, escort, event
from tracker.errors import BadFile, TrackerError
from tracker.storage.editing.draft import Draft
from tracker.storage.editing.parameters import find_parameter
from tracker.storage.editing.uses import remove, rename
from tracker.storage.editing.variations import ScenarioVersions
from tracker.storage.scenario.reading import read_scenario


@pytest.mark.parametrize(
    ("table", "key", "words"),
    [
        (event('round = 2; enters = "boat"'), "enters", "two triggers"),
        (event('round = 2; fallen = "Tom"', section="goal"), "fallen", "two triggers"),
        (event('side = "raidrs"', section="goal"), "side", "raiders"),
        (event('enters = "baot"'), "enters", "boat"),
        (event('after = "it hapens"'), "after", "it happens"),
        (event('after = "it happens"'), "after", "waits for itself"),
        (event('who = "Tom"'), "who", "enters"),
        (event('enters = "boat"; who = "Curier"'), "who", "Courier"),
        (event('round = 2; do = ["kill it"]'), "do", "means nobody"),
    ],
)
def test_a_bad_definition_is_refused_at_its_line(table, key, words):
    with pytest.raises(BadFile) as refused:
        escort(table)
    (fault,) = refused.value.faults
    assert words in fault.message
    assert f"\n{ESCORT}\n{table}".split("\n")[fault.line - 1].startswith(key)


def test_an_ally_that_nobody_is_on_is_refused():
    with pytest.raises(BadFile) as refused:
        escort(top='союзники = ["crew", "militia"]')
    assert (refused.value.faults[0].line, "militia" in refused.value.faults[0].message) == (1, True)


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (GOALS, None),
        ("[zone.isle]\n" + event('enters = "isle"; who = "Tom"', section="goal"), "never met"),
        (event('enters = "boat"; who = "side:crew"; count = 4', section="goal"), "Lower the count"),
        (event("round = 3", "a", "goal") + event("round = 5", "b", "goal"), "always met first"),
    ],
)
def test_a_goal_that_cannot_be_met_is_warned_of(extra, words):
    warnings = [fault.message for fault in read_scenario(Path("a.toml"), f"{ESCORT}\n{extra}").warnings]
    assert any(words in warning for warning in warnings) if words else not warnings


def test_russian_keys_mean_the_same():
    russian = '[[цель]]\nназвание = "x"\nсторона = "crew"\nвходит = "boat"\nкто = "Tom"\nтайная = "да"'
    assert escort(russian) == escort(event('enters = "boat"; who = "Tom"; secret = true', "x", "goal"))


def test_renaming_follows_every_trigger():
    later = event('after = "sail"; do = ["stop sail"]') + event('wounded = "Courier"; do = ["kill it, Courier"]', "x")
    draft = Draft(Path("a.toml"), f"{ESCORT}\n{GOALS}\n{later}")
    with pytest.raises(TrackerError, match="sail"):
        remove(draft, draft.entry_of("zone", "boat"))
    for section, old, new in (("zone", "boat", "ferry"), ("combatant", "Courier", "Envoy"), ("goal", "sail", "cross")):
        rename(draft, draft.entry_of(section, old), new)
    waiting, hurt, goal, _lost = draft.files.valid_scenario().event
    assert (goal.name, goal.enters, waiting.after) == ("cross", "ferry", "cross")
    assert (waiting.do[0].text, hurt.do[0].text) == ("stop cross", "kill it, Envoy")


def test_a_goals_round_is_varied_and_written():
    draft = Draft(Path("a.toml"), ESCORT + event("round = 4", "dawn", "goal") + event('round = 2; note = "Rain."'))
    axes = [(find_parameter(draft.files.reading, "goal.dawn.round"), [3, 6])]
    versions = ScenarioVersions(draft.files.read_varied, draft.files.valid_scenario(), axes)
    assert versions.state_at((6,)).scenario.goal[0].round == 6
    versions.apply(draft, (3,))
    assert [one.round for one in draft.files.valid_scenario().event] == [2, 3]
