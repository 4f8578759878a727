"""Renaming or moving anything leaves the same fight."""

import re
from pathlib import Path
from random import Random
from typing import get_args

import pytest

from tracker.errors import TrackerError
from tracker.fight import commands as c
from tracker.fight.schema.mentions import kinds_named, mentions_in
from tracker.fight.schema.references import DEFINITION_STRUCTS
from tracker.fight.sheet import Sheet
from tracker.session import Session
from tracker.storage.editing.draft import Draft
from tracker.storage.editing.moving import move_to
from tracker.storage.editing.uses import remove, rename
from tracker.storage.scenario.reading import read_scenario

TEXT = Path(__file__).with_name("everything.toml").read_text("utf-8")
SCRIPT = ["start", *["auto force"] * 20]
THINGS = [
    (section, name)
    for section, names in {
        "weapon": "pike",
        "grenade": "stinker",
        "artifact": "crown sceptre",
        "ability": "hex puff drain",
        "condition": "itch rash",
        "zone": "pans kiln",
        "template": "digger foreman",
        "combatant": "Oda Moth Orc Foreman",
        "event": "shift whistle cave-in",
    }.items()
    for name in names.split()
]
# A plain word, several, a word of the grammar's, and Russian.
NEW_NAMES = ["quoll", "old grey one", "with", "пёстрый зверь"]


def opened(text=TEXT):
    Path("party.toml").write_text("")
    Path("works.toml").write_text(text, "utf-8")
    return Draft(Path("works.toml"))


def fight_in(path="works.toml"):
    """Each die, and how everyone stands in the end. No name is in it but for its place in the order."""
    session = Session.new(read_scenario(Path(path)).scenario, 5)
    for line in SCRIPT:
        if not session.state.ended:
            session.execute(line)
    facts = [fact for played in session.history.steps for fact in played.entry.facts]
    told = [(type(fact), getattr(fact, "total", None)) for fact in facts]
    standing = [
        (one.initiative, one.sheet.armour, one.wounds, len(one.effects), sorted(one.items.values()), one.status)
        for one in session.state.lineup()
    ]
    return told, standing


def test_the_scenario_has_every_command_and_every_key_that_names_something():
    scenario = opened().files.valid_scenario()
    held = {type(line.command) for event in scenario.event for line in event.do}
    assert set(get_args(c.Play)) - held == {c.Start, c.Next, c.Wait, c.Delay}
    for shape in (Sheet, *DEFINITION_STRUCTS.values(), type(scenario.artifact["crown"]), type(scenario.zone["kiln"])):
        keys = kinds_named(shape).keys() - {"templates", "items", "aftermath"}
        assert [key for key in keys if not re.search(rf"\b{key}( =|\.)", TEXT)] == []
    assert len(fight_in()[0]) > 300


@pytest.mark.parametrize(("section", "name"), THINGS)
def test_a_rename_leaves_the_same_fight_and_nothing_of_the_old_name(section, name):
    draft, before = opened(), fight_in()
    for new in Random(name).sample(NEW_NAMES, 2):
        rename(draft, draft.entry_of(section, name), new)
        draft.files.save()
        assert fight_in() == before
        left = [
            each for each in mentions_in(draft.files.valid_scenario()) if section in each.kinds and each.name == name
        ]
        assert left == []
        name = new
    assert '"say Orc, pike, kiln!"' in draft.files.text and "# A comment about the Orc." in draft.files.text


@pytest.mark.parametrize(("section", "name"), [each for each in THINGS if each[0] not in ("zone", "event")])
def test_a_move_leaves_the_same_fight_and_a_party_file_that_lacks_nothing(section, name):
    draft = opened(re.sub(r'(?m)^(zone = "kiln"|owner = "Oda")\n', "", TEXT) if name != "Oda" else TEXT)
    before, sheets = fight_in(), sorted(map(repr, draft.files.valid_scenario().combatant))
    Path("other.toml").write_text('include = ["party.toml"]\n[[combatant]]\nname = "Imp"')
    move_to(draft, draft.entry_of(section, name), Path("party.toml").resolve())
    draft.files.save()
    assert draft.entry_of(section, name).file.name == "party.toml"
    assert read_scenario(Path("other.toml")).scenario.combatant[-1].name == "Imp"
    # One who is moved comes first in the roster, and so rolls first.
    assert section == "combatant" or fight_in() == before
    assert sorted(map(repr, draft.files.valid_scenario().combatant)) == sheets


def test_copies_of_a_renamed_combatant_are_still_its_copies():
    draft = opened()
    rename(draft, draft.entry_of("combatant", "Orc"), "Troll")
    assert draft.get(("event", 0, "do"))[0] == "add Troll x2"
    assert draft.get(("combatant", 3, "owner")) == "Troll 2"


def test_a_declined_name_is_written_again_in_its_case():
    draft = opened('[[combatant]]\nname = "Пёс"\narmour = 4\n[[event]]\ndo = ["убить Пса", "добавить Пса"]')
    rename(draft, draft.entry_of("combatant", "Пёс"), "Волк")
    assert [line.lower() for line in draft.get(("event", 0, "do"))] == ["убить волка", "добавить волка"]
    assert draft.files.valid_scenario().event[0].do[1].command.sheet.armour == 4


def test_a_line_that_the_new_name_would_capture_keeps_its_meaning():
    draft = opened('[[combatant]]\nname = "Ann"\narmour = 4\n[[event]]\ndo = ["add Stranger"]')
    rename(draft, draft.entry_of("combatant", "Ann"), "Stranger")
    assert draft.files.valid_scenario().event[0].do[0].command.sheet.armour == 0


def test_one_whom_an_event_copies_is_in_use():
    draft = opened('[[combatant]]\nname = "Ann"\narmour = 4\n[[event]]\nname = "echo"\ndo = ["add Ann"]')
    with pytest.raises(TrackerError, match="is used by: echo"):
        remove(draft, draft.entry_of("combatant", "Ann"))


def test_a_table_that_borrows_the_librarys_rules_keeps_its_name():
    draft = opened('[condition.burning]\n[[combatant]]\nname = "Ann"\neffects = ["burning"]')
    with pytest.raises(TrackerError, match="would change the fight"):
        rename(draft, draft.entry_of("condition", "burning"), "alight")


@pytest.mark.parametrize(
    ("section", "name", "use"),
    [
        ("condition", "queasy", 'effects = ["queasy"]'),
        ("condition", "queasy", '[[event]]\ndo = ["effect Ann queasy"]'),
        ("weapon", "pistol", 'weapons = ["pistol"]'),
        ("weapon", "rifle", 'template = "soldier"'),
    ],
)
def test_a_table_does_not_take_a_name_that_is_in_use_without_one(section, name, use):
    tables = '[condition.own]\nforbids = ["move"]\n[weapon.own]\nlethality = 9\n'
    draft = opened(f'{tables}[[combatant]]\nname = "Ann"\n{use}')
    with pytest.raises(TrackerError, match="already names something else"):
        rename(draft, draft.entry_of(section, "own"), name)


def test_a_move_that_would_spoil_another_encounter_is_refused():
    draft = opened()
    Path("other.toml").write_text('include = ["party.toml"]\n[[combatant]]\nname = "Imp"')
    with pytest.raises(TrackerError, match=r"other\.toml: Nobody is called “Oda”"):
        move_to(draft, draft.entry_of("combatant", "Moth"), Path("party.toml").resolve())
    assert not draft.files.is_dirty
