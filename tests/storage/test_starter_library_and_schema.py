"""The library, the starter, the schema, editing a file in place, and the party file."""

import json
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
import tomli

from tests.support import BUNDLED, CAST, Fight, scenario_of, tracker
from tools.reference import SCHEMA
from tracker.errors import BadFile, TrackerError
from tracker.fight.schema import keywords
from tracker.storage.campaign.party import write_party
from tracker.storage.disk.paths import slug, typed_path
from tracker.storage.editing.draft import Draft
from tracker.storage.scenario.json_schema import scenario_schema
from tracker.storage.scenario.reading import library, read_scenario
from tracker.storage.scenario.sections import ROOT
from tracker.storage.toml.lenient import read_document

FILE = Path("mine.toml")


def names_in(half):
    things = [thing for section in half.values() for thing in section.values()]
    return {*half["ability"], *half["condition"], *half["template"]} | {
        thing.get(key) for thing in things for key in ("name", "notes", "spends")
    }


def test_the_library_is_the_same_in_both_languages():
    def numbers(table):
        if isinstance(table, dict):
            return [numbers(value) for key, value in table.items() if key not in ("skill", "weapons", "strike", "note")]
        if isinstance(table, list):
            return [numbers(each) for each in table]
        return "a name" if table in names else table

    folder = files("tracker.storage.scenario")
    english, russian = (tomli.loads((folder / f"library.{each}.toml").read_text("utf-8")) for each in ("en", "ru"))
    names = names_in(english) | names_in(russian)
    assert numbers(english) == numbers(russian)
    assert list(map(len, english.values())) == [21, 6, 22, 11, 22]
    assert [keywords.CONDITION.twin(key) for key in english["condition"]] == list(russian["condition"])
    for key in library().template:
        assert read_scenario(FILE, f"[[combatant]]\ntemplate = '{key}'").warnings == []


def test_a_scenario_uses_the_library_by_name_and_may_redefine_it():
    text = "weapon.RIFLE.lethality = 1\ntemplate.guard = { template = 'guard', armour = 9 }\n"
    scenario = scenario_of(text + "combatant = [{ template = 'Soldier' }, { template = 'guard', weapons = 'Лук' }]")
    soldier, guard = scenario.combatant
    assert (scenario.weapon[soldier.weapons[0]].lethality, guard.armour, guard.dexterity, guard.weapons) == (
        1,
        9,
        1,
        ("лук",),
    )
    assert "автомат" not in scenario.weapon
    assert Fight("add scout drone x2", scenario=scenario)["Scout drone 2"]["auxiliary"] == 1


@pytest.mark.parametrize(("language", "name"), [("en", "Guard 2"), ("ru", "Охранник 2")])
def test_the_starter_is_in_the_gms_language_reads_cleanly_and_overwrites_nothing(language, name):
    assert [tracker("new", "mine", "--lang", language).returncode for _twice in range(2)] == [0, 2]
    reading = read_scenario(FILE)
    assert (reading.scenario.combatant[-1].name, reading.warnings) == (name, [])


def test_the_shipped_schema_is_the_readers_and_accepts_what_it_accepts():
    schema = json.loads(SCHEMA.read_text("utf-8"))
    assert schema == scenario_schema(), "run: make reference"
    for path in (CAST, *BUNDLED):
        jsonschema.validate(read_document(path.read_text("utf-8"), "", ROOT.words.get).data, schema)
    for wrong in ({"armuor": 1}, {"armour": "thick"}, {"kind": "pet"}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"combatant": [wrong]}, schema)


HANDWRITTEN = """# Мой сценарий
название   =  "Мост"    # так короче

[[Участник]]   # главный
имя = "Пётр"
Броня  = 3  # кираса
навыки = { стрельба = 2 }

[[участник]]
имя = "Лишний"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1251"])
def test_saving_over_a_handwritten_file_keeps_its_comments_layout_and_bare_keys(encoding):
    FILE.write_bytes(HANDWRITTEN.replace("\n", "\r\n").encode(encoding))
    draft = Draft(FILE)
    draft.update(("combatant", 0), {"armour": 5, "toughness_rank": "high"})
    draft.remove(draft.entries("combatant")[1])
    draft.add("combatant", {"name": "Ян", "skills": {"безоружный бой": 1, "плавание": 2}})
    draft.update(("rules",), {"ties": "attacker"})
    draft.files.save()
    text = FILE.read_bytes().decode(encoding)
    assert text.startswith(
        HANDWRITTEN[: HANDWRITTEN.index("\n[[участник]]")].replace("= 3", "= 5").replace("\n", "\r\n")
    )
    assert ('ранг_прочности = "высокий"' in text, "плавание = 2" in text, "Лишний" in text) == (True, True, False)
    scenario = read_scenario(FILE).scenario
    assert (scenario.combatant[1].skills, scenario.rules.ties) == ({"unarmed": 1, "плавание": 2}, "attacker")


@pytest.mark.parametrize("path", [CAST, *BUNDLED], ids=lambda path: path.stem)
def test_an_edit_and_its_opposite_leave_every_line_as_it_was(path):
    draft = Draft(FILE, path.read_text("utf-8"))
    draft.update(("combatant", 0), {"ward": 7})
    draft.update(("combatant", 0), {"ward": None})
    assert draft.files.text == path.read_text("utf-8")


@pytest.mark.parametrize(
    "text",
    ["combatant = [{ name = 'A' }]", "[combatant]\nname = 'A'", "rules.ties = 'defender'\n[[combatant]]\nname = 'A'"],
)
def test_other_layouts_can_be_edited_too(text):
    draft = Draft(FILE, text)
    draft.update(("combatant", 0), {"armour": 2})
    draft.add("combatant", {"name": "B"})
    draft.update(("rules",), {"down_after": {"severe": 1}})
    draft.update((), {"title": "T"})
    scenario = draft.files.reading.scenario
    assert ([(each.name, each.armour) for each in scenario.combatant], scenario.title) == ([("A", 2), ("B", 0)], "T")


def test_a_faulty_edit_is_refused_and_a_change_on_disk_is_never_overwritten():
    FILE.write_text("[[combatant]]\nname = 'A'\n")
    draft = Draft(FILE)
    with pytest.raises(TrackerError, match="share the name"):
        draft.add("combatant", {"name": "a"})
    draft.add("combatant", {"name": "B"})
    FILE.write_text("[[combatant]]\nname = 'Theirs'\n")
    with pytest.raises(BadFile, match="changed on disk"):
        draft.files.save()
    assert ("Theirs" in FILE.read_text(), draft.files.undo(), '"B"' in draft.files.text) == (True, True, True)


def test_the_party_file_carries_what_lasts():
    fight = Fight(
        "start; attack Troll with derringer dice 1; throw star at Troll; wound Ida severe limb at arm; treat Ida;"
        "set Ida marks=stump; use Ida replication every 2; effect Ida blind-for-life; effect Ida dazzled turns 1;"
        "effect Gnat depleted turns 40 mod 0; kill Nell; down Ida; cover Ida"
    )
    write_party(fight.state, "law", Path("party.toml"))
    after = Fight("", scenario=read_scenario(FILE, "include = 'party.toml'").scenario)
    assert [(name, one["status"]) for name, one in after.json["combatants"].items()] == [
        ("Ida", "ready"),
        ("Gnat", "ready"),
        ("Cat", "away"),
    ]
    assert all(after["Ida"][key] == fight["Ida"][key] for key in ("wounds", "marks", "items", "ammo"))
    assert (after["Ida"]["effects"], after["Ida"]["cover"]) == ({"replication": None, "blind-for-life": None}, "none")
    assert (after["Gnat"]["effects"], after["Gnat"]["modifier"]) == ({"depleted": 40}, 0)
    assert after.play("wait 1 minute").wounds("Ida") == []
    with pytest.raises(BadFile, match="exists"):
        write_party(fight.state, "law", Path("party.toml"))


def test_check_prints_each_weapons_range_and_no_stock_grenade_ignores_armour():
    FILE.write_text("weapon.musket = { ammo = 1 }\ncombatant = [{ name = 'A', weapons = ['musket', 'rifle'] }]")
    printed = tracker("check", FILE).stdout
    assert ("musket: melee" in printed, "rifle: ranged" in printed) == (True, True)
    assert [key for key, grenade in library().grenade.items() if grenade.behind_armour] == []


def test_no_new_file_gets_a_name_that_windows_forbids():
    assert (slug("Con!") != "con", typed_path("ford"), slug("Брод: ночь")) == (True, Path("ford.toml"), "брод-ночь")
    with pytest.raises(BadFile, match="Not every system"):
        typed_path("aux")
