"""Renaming and removing what events' commands name."""

from pathlib import Path

import pytest

from tracker.errors import TrackerError
from tracker.storage.editing.draft import Draft
from tracker.storage.editing.uses import remove, rename

TEXT = """
[zone.hall]
[weapon.pike]
[condition.itch]
[template.guard]
name = "Guard"

[[combatant]]
name = "Anna Lee"
weapons = ["pike"]

[[combatant]]
template = "guard"
name = "Guard"
count = 2

[[event]]
name = "alarm"
fallen = ["Guard 1", "template:guard"]
do = ["say Guard, hall, pike!", "attack Guard 2 with pike by Anna force", "fill hall with itch", "surrender zone:hall"]

[[event]]
name = "late"
do = ["trigger alarm"]
"""


@pytest.mark.parametrize(
    ("section", "old", "new", "changes"),
    [
        ("combatant", "Guard", "Watch", {"Guard 1": "Watch 1", "attack Guard 2": "attack Watch 2"}),
        ("combatant", "Anna Lee", "Mia with a hat", {"by Anna": "by Mia with a hat"}),
        ("template", "guard", "mook", {"template:guard": "template:mook"}),
        ("zone", "hall", "nave", {"fill hall": "fill nave", "zone:hall": "zone:nave"}),
        ("weapon", "pike", "spear", {"with pike": "with spear"}),
        ("condition", "itch", "rash", {"with itch": "with rash"}),
        ("event", "alarm", "bell", {"trigger alarm": "trigger bell"}),
    ],
)
def test_a_rename_reaches_the_commands_that_mean_it_and_no_other_word(section, old, new, changes):
    draft = Draft(Path("mine.toml"), TEXT)

    def said():
        return "\n".join(line for event in draft.get(("event",)) for line in (*event.get("fallen", ()), *event["do"]))

    expected = said()
    for before, after in changes.items():
        expected = expected.replace(before, after)
    rename(draft, draft.entry_of(section, old), new)
    assert said() == expected


@pytest.mark.parametrize(
    ("section", "name", "users"),
    [("weapon", "pike", "alarm, Anna Lee"), ("zone", "hall", "alarm"), ("event", "alarm", "late")],
)
def test_what_is_in_use_stays_and_says_who_uses_it(section, name, users):
    draft = Draft(Path("mine.toml"), TEXT)
    with pytest.raises(TrackerError, match=f"is used by: {users}\\."):
        remove(draft, draft.entry_of(section, name))
    assert draft.files.text == TEXT
