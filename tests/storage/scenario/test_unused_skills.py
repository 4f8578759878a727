import pytest

from tests.storage.scenario.test_reading import read

GAP = "Tull's axe uses “clubs”, which Tull lacks. No weapon or rule uses: melee."


@pytest.mark.parametrize(
    ("skills", "expected"),
    [("melee = 3", [GAP]), ("melee = 3, clubs = 0", []), ("dodge = 2, firearms = 1", []), ("", [])],
)
def test_a_skill_that_nothing_uses_is_warned_of_if_the_weapons_own_is_lacking(skills, expected):
    text = f"[[combatant]]\nname = 'Tull'\nweapons = ['axe', 'knife']\nskills = {{ {skills} }}"
    assert [str(warning.message) for warning in read(text).warnings] == expected
