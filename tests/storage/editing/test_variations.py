from functools import partial
from pathlib import Path

import pytest

from tracker.errors import TrackerError
from tracker.storage.editing.draft import Draft
from tracker.storage.editing.parameters import find_parameter, list_parameters, parameter_words
from tracker.storage.editing.variations import ScenarioVersions, usual_range
from tracker.storage.scenario.reading import read_scenario

PARTY = """
[weapon.pike]
lethality = 3
effect = "burning"
[[combatant]]
name = "Dr. Ann"
side = "us"
armour = 1
skills = { fencing = "master" }
weapons = ["pike"]
abilities = ["shield"]
"""
FIGHT = """
include = ["party.toml"]
[rules]
down_after = { severe = 1, medium = 3 }
[condition.regenerating]
[template.mook]
template = "guard"
side = "them"
down_after = { severe = 1, medium = 2 }
[[combatant]]
name = "Dr. Ann"
armour = 2
[[combatant]]
name = "Guard"
template = "mook"
count = 3
effects = ["regenerating"]
[[event]]
name = "alarm"
round = 2
do = ["add Backup template=mook"]
"""


def versions(*varied):
    if not Path("fight.toml").exists():
        Path("party.toml").write_text(PARTY)
        Path("fight.toml").write_text(FIGHT)
    reading = read_scenario(Path("fight.toml"))
    axes = [(find_parameter(reading, written), values) for written, values in varied]
    return ScenarioVersions(partial(read_scenario, Path("fight.toml"), None), reading.scenario, axes)


@pytest.mark.parametrize(
    ("written", "now", "look"),
    [
        ("Guard.count", 3, lambda s: len(s.combatant) - 1),
        (" guard . Броня", 2, lambda s: s.combatant[3].armour),
        ("Guard.arrives", None, lambda s: s.combatant[1].arrives),
        (
            "Guard.down_after.medium",
            2,
            lambda s: s.combatant[1].down_after["medium"] * len(s.combatant[1].down_after) / 2,
        ),
        ("Dr. Ann.armour", 2, lambda s: s.combatant[0].armour),
        ("Dr. Ann.skills.fencing", 3, lambda s: s.combatant[0].skills["fencing"]),
        ("Dr. Ann.навыки.уворот", 0, lambda s: s.combatant[0].skills["dodge"]),
        ("Dr. Ann.grenades.FRAG", 0, lambda s: s.combatant[0].grenades["frag"]),
        ("template.mook.spirit", 0, lambda s: s.event[0].do[0].command.sheet.spirit),
        ("шаблон.guard.skills.dodge", 1, lambda s: s.combatant[2].skills["dodge"]),
        ("pike.lethality", 3, lambda s: s.weapon["pike"].lethality),
        ("weapon.pike.effect.turns", None, lambda s: s.weapon["pike"].effect.turns),
        ("weapon.pistol.burst", 2, lambda s: s.weapon["pistol"].burst),
        ("ability.shield.uses", 3, lambda s: s.ability["shield"].uses),
        ("burning.each_turn.lethality", 2, lambda s: s.condition["burning"].each_turn.lethality),
        ("regenerating.each_turn.heal", 1, lambda s: s.condition["regenerating"].each_turn.heal),
        ("event.alarm.round", 2, lambda s: s.event[0].round),
        ("rules.down_after.medium", 3, lambda s: s.rules.down_after["medium"]),
        ("precise_lethality", 0, lambda s: s.rules.precise_lethality),
        ("rules.skill_levels.3", 3, lambda s: s.combatant[0].skills["fencing"]),
    ],
)
def test_a_number_is_varied_and_what_is_applied_is_what_was_played(written, now, look):
    varied = versions((written, [5, 7]))
    played = varied.state_at((7,)).scenario
    assert (varied.now, look(played)) == ((now,), 7)
    varied.apply(draft := Draft(Path("fight.toml")), (7,))
    applied = draft.files.reading.scenario
    assert look(applied) == 7
    assert (applied.combatant, applied.rules, applied.condition) == (played.combatant, played.rules, played.condition)


def test_two_numbers_of_one_table_both_hold_and_are_one_edit():
    varied = versions(("Guard.skills.dodge", [4, 5]), ("Guard.skills.firearms", [6, 7]))
    assert varied.points == [(4, 6), (4, 7), (5, 6), (5, 7)]
    assert varied.state_at((5, 6))[1].sheet.skills == {"dodge": 5, "firearms": 6}
    varied.apply(draft := Draft(Path("fight.toml")), (5, 6))
    assert draft.files.reading.scenario.combatant[1].skills == {"dodge": 5, "firearms": 6}
    assert (draft.files.undo(), draft.files.text) == (True, FIGHT)


def test_one_copy_can_be_varied_but_not_written():
    varied = versions(("Guard 2.armour", [0, 9]))
    assert [one.sheet.armour for one in varied.state_at((9,)).roster] == [2, 2, 9, 2]
    with pytest.raises(TrackerError, match="one of several"):
        varied.apply(Draft(Path("fight.toml")), (9,))


@pytest.mark.parametrize(
    ("varied", "said"),
    [
        ([("Guard.weapons", [1])], "“weapons” is not a number"),
        ([("Guard.skills", [1])], "“skills” is not a number"),
        ([("Guard 2.count", [1])], "“count” is not a number"),
        ([("Gaurd.count", [1])], "Did you mean “Guard”"),
        ([("weapon.pyke.burst", [1])], "Did you mean “pike”"),
        ([("Guard.armur", [1])], "Did you mean “armour”"),
        ([("Guard.count", [0, 1])], "from 1 to 1000"),
        ([("Guard.count", range(1, 52))], "at most 50"),
        ([("rifle.lethality", [1, 2])], "changes nothing"),
        (
            [("template.mook.down_after.medium", [1, 2]), ("template.guard.down_after.medium", [1, 2])],
            "changes nothing",
        ),
        ([("Guard.count", [1]), ("guard.количество", [2])], "two different"),
    ],
)
def test_what_cannot_be_varied_says_why(varied, said):
    with pytest.raises(TrackerError, match=said):
        versions(*varied)


@pytest.mark.parametrize("in_russian", [False, True])
def test_every_listed_number_can_be_typed_and_is_within_its_usual_range(in_russian):
    versions(("Guard.count", [1]))
    reading = read_scenario(Path("fight.toml"))
    parameters = list_parameters(reading)
    for parameter in parameters:
        written = ".".join(filter(None, [parameter.section, parameter.name, *parameter_words(parameter, in_russian)]))
        assert find_parameter(reading, written) == parameter
        assert parameter.value is None or parameter.value in usual_range(parameter)
    names = {parameter.name for parameter in parameters}
    assert {"Guard", "mook", "pike", "pistol", "shield", "burning", "alarm", ""} <= names
    assert "rifle" not in names
