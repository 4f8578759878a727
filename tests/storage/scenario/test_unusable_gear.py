"""Warnings of gear that needs something which nobody has."""

import pytest

from tests.storage.scenario.test_reading import read

AGENTS = "artifacts = ['agents-a1']"
COMMANDER = "artifacts = ['commander']"
MEDKIT = "items = { medkit = 2, keys = 1 }"
FIRST_AID = "abilities = ['first-aid']"
NO_COMMANDER = "Anna cannot use “agents-a1” without “commander”. Give that to someone on the same side."
NO_MEDIC = "Nobody can use the “medkit” that {} carries. Give someone the ability “first-aid”."


@pytest.mark.parametrize(
    ("anna", "boris", "guards", "expected"),
    [
        (AGENTS, "", "", [NO_COMMANDER]),
        (AGENTS, "", COMMANDER, [NO_COMMANDER]),
        (AGENTS, COMMANDER, "", []),
        (MEDKIT, "", "", [NO_MEDIC.format("Anna")]),
        (MEDKIT, "", f"{MEDKIT}\n{FIRST_AID}", [NO_MEDIC.format("Anna")]),
        (MEDKIT, f"{MEDKIT}\n{FIRST_AID}", MEDKIT, []),
        ("", "", MEDKIT, [NO_MEDIC.format("Guard 1")]),
    ],
)
def test_gear_that_nobody_can_use_is_warned_of_once(anna, boris, guards, expected):
    text = f"""
        [[combatant]]\nname = 'Anna'\nplayer = true\n{anna}
        [[combatant]]\nname = 'Boris'\nplayer = true\n{boris}
        [[combatant]]\nname = 'Guard'\ncount = 3\n{guards}
    """
    assert [str(warning.message) for warning in read(text).warnings] == expected
