import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import BUNDLED, CAST, Fight, scenario_of
from tracker.errors import BadFile
from tracker.storage.saves.save_file import parse_save
from tracker.storage.scenario.reading import MAX_SCENARIO, read_scenario

FILE = Path("scenario.toml")
CLEAN = """title = "Мост"
[rules]
defence_costs_action = false
[weapon.long-gun]
range = "ranged"
skill = "стрельба"
behind_armour = true
[grenade.frag]
kind = "frag"
[[combatant]]
name = "Пётр"
armour = 3
player = true
skills = { dodge = -1, "стрельба" = 2 }
weapons = ["long-gun"]
[[combatant]]
name = "Ворон"
kind = "familiar"
owner = "Пётр"
"""


def read(data, path=FILE):
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_scenario(path)


def faults(text):
    with pytest.raises(BadFile) as error:
        read(text)
    return [(fault.line, fault.message) for fault in error.value.faults]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp866"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    assert read(CLEAN.replace("\n", line_end).encode(encoding)).scenario == read(CLEAN).scenario


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("José, Zoë, Éloïse Müller, Søren, Niño, Bob’s dog, “Ace”", "cp1252"),
        ("Ян, Ёж, Саша, Пётр, Т-34, «Тень», Ivan Грозный", "cp1251"),
        ("Ян, Ян ×2 № 5, à la carte, A — B", "utf-8"),
        ("Ли, José", "utf-16-le"),
        ("Ли, José", "utf-16-be"),
        ("Ли, José", "utf-32"),
    ],
)
@pytest.mark.parametrize("sentences", [0, 60])
def test_one_name_is_enough_to_tell_the_encoding_of_a_short_or_a_long_english_file(names, encoding, sentences):
    notes = "The guards sleep in the east tower and wake at the first shot. " * sentences
    for name in names.split(", "):
        text = f'notes = "{notes}"\n[[combatant]]\nname = "{name}"\n'
        assert read(text.encode(encoding)).scenario.combatant[0].name == name


@pytest.mark.parametrize(
    ("clean", "written"),
    [
        ("armour = 3", "Armor = 3"),
        ("armour = 3", '" armour " = "+3"'),
        ("armour = 3", "броня = 3.0"),
        ("armour = 3", "armour\u00a0=\u00a03"),
        ("defence_costs_action", "Defense-Costs-Action"),
        ("defence_costs_action", "defence costs action"),
        ('"ranged"', '" RANGED "'),
        ('"ranged"', '"дальний"'),
        ('["long-gun"]', '"Long_Gun"'),
        ("[weapon.long-gun]", "[Оружие.LONG-GUN]"),
        ('kind = "frag"', 'вид = "Осколочная"'),
        ('"стрельба" = 2', "Стрельба = 2"),
        ("dodge = -1", "уворот = −1"),
        ('owner = "Пётр"', 'owner = " петр"'),
        ("player = true", "player = True"),
        ("player = true", 'игрок = "да"'),
        ('[[combatant]]\nname = "Пётр"', '[[Участник]]\nимя = " Пётр "'),
    ],
)
def test_the_ways_people_write_it_give_the_same_fight(clean, written):
    assert clean in CLEAN
    assert read(CLEAN.replace(clean, written)).scenario == read(CLEAN).scenario


@pytest.mark.parametrize(
    ("clean", "written", "line", "words"),
    [
        ("armour = 3", "armuor = 3", 12, "“armour”"),
        ("armour = 3", "armour = 3,5", 12, "decimal comma"),
        ("armour = 3", 'armour = "3,5"', 12, "decimal comma"),
        ("armour = 3", "armour = 3.5", 12, "whole number"),
        ("armour = 3", "armour = true", 12, "whole number"),
        ("armour = 3", "armour = nan", 12, "from -1000"),
        ("armour = 3", "armour = 1001", 12, "to 1000"),
        ("armour = 3", "armour: 3", 12, "colon"),
        ("armour = 3", "armour = 3\narmor = 4", 13, "another spelling"),
        ("armour = 3", "armour = 3\narmour = 4", 13, "twice"),
        ('"Ворон"', "“Ворон”", 17, "Curly quotes"),
        ('"Ворон"', "Ворон", 17, "needs quotes"),
        ('"Ворон"', '"Ворон', 17, "not closed"),
        ('"Ворон"', '"ПЕТР"', 17, "share the name"),
        ('"Ворон"', f'"{"я" * 81}"', 17, "80 characters"),
        ('name = "Ворон"\n', "", 16, "needs a name"),
        ('"ranged"', '"rangd"', 5, "“ranged”"),
        ('["long-gun"]', '["lung-gun"]', 15, "“long-gun”"),
        ('owner = "Пётр"', 'owner = "Пёр"', 19, "“Пётр”"),
        ('owner = "Пётр"', 'owner = "Ворон"', 19, "own owner"),
        ("armour = 3", "count = 1000", 16, "at most 1000"),
        ('kind = "frag"\n', "", 8, "needs a kind"),
    ],
)
def test_a_fault_has_its_line_its_cause_and_the_nearest_word(clean, written, line, words):
    assert any(at == line and words in message for at, message in faults(CLEAN.replace(clean, written)))


def test_every_fault_comes_in_one_go():
    text = CLEAN.replace("armour = 3", "armour = 3,5").replace('"ranged"', "“ranged”").replace("player", "playr")
    assert [line for line, _message in faults(text.replace('["long-gun"]', '["adze"]'))] == [5, 12, 13, 15]


def test_templates_counts_and_owners():
    scenario = scenario_of("""
    template.base = { side = "Red", armour = 1, skills = { dodge = 1, block = 1 } }
    template.elite = { template = "base", armour = 4 }
    combatant = [
        { name = "Guard", template = "elite", count = 2, skills = { dodge = 3 } },
        { name = "Dog", kind = "familiar", owner = "guard 2", wounds = "medium", effects = { blind = 2 } },
    ]""")
    first, second, dog = scenario.combatant
    assert (first.name, second.name, first.armour, first.skills) == ("Guard 1", "Guard 2", 4, {"dodge": 3, "block": 1})
    assert (dog.side, dog.owner, dog.wounds[0].bleeding, dog.effects[0].mod) == ("Red", "Guard 2", True, -10)
    assert "itself" in faults("template.a.template = 'b'\ntemplate.b.template = 'a'")[0][1]


def test_includes_are_relative_come_first_and_can_be_overridden():
    Path("lib").mkdir()
    Path("lib/gear.toml").write_text("weapon.axe.lethality = 1\nrules.ties = 'attacker'")
    Path("lib/party.toml").write_text("include = 'gear.toml'\n[[combatant]]\nname = 'A'\nweapons = 'axe'")
    scenario = read(
        "include = ['lib\\party.toml', 'lib/gear.toml']\nweapon.Axe.lethality = 5\n[[combatant]]\nname = 'B'"
    ).scenario
    assert ([each.name for each in scenario.combatant], scenario.weapon["axe"].lethality, scenario.rules.ties) == (
        ["A", "B"],
        5,
        "attacker",
    )


def test_the_limits_on_includes_and_size():
    for depth in range(1, 10):
        Path(f"{depth}.toml").write_text(f"include = '{depth + 1}.toml'" if depth < 9 else "")
    assert read("include = '2.toml'").scenario.combatant == ()
    assert "8 deep" in faults("include = '1.toml'")[0][1]
    assert "includes itself" in faults("include = 'scenario.toml'")[0][1]
    assert faults("\ninclude = 'lost.toml'")[0][0] == 2
    Path("big.toml").write_text("#" * (MAX_SCENARIO - 10))
    assert "2 MiB" in faults("include = 'big.toml'")[0][1]
    assert "2 MiB" in faults("#" * (MAX_SCENARIO + 1))[0][1]
    assert "too deeply" in faults("a = " + "[" * 5000)[0][1]


def test_a_file_that_is_all_faults_gets_the_first_two_hundred():
    assert len(faults("".join(f"key{number} = 1\n" for number in range(5000)))) == 200
    assert len(faults("[[combatant]]\nnmae = 'A'\n" * 900)) == 400
    assert "not closed" in faults('title = "' + '\\"' * 100_000)[0][1]


def test_likely_slips_are_warnings():
    text = CLEAN.replace('"стрельба" = 2', '"стрелба" = 2').replace("armour = 3", 'armour = 1\ntoughness_rank = "high"')
    assert [(each.line, each.message[:9]) for each in read(text).warnings] == [(15, "The skill"), (12, "Пётр is s")]


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_bundled_scenarios_are_clean_and_make_wounds_count(path):
    reading = read_scenario(path)
    assert (reading.warnings, reading.scenario.rules.penalties_on_damage) == ([], False)
    assert reading.scenario.rules.down_after


SCRAPS = st.sampled_from(
    [*"[]{}=,.\"'#\n\\ 0-", "[[", '"""', "name", "ёж", "1e999", "true", "9" * 5000, "\ud7ff", "1979-05-27"]
)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), SCRAPS | st.text(max_size=4)), min_size=1, max_size=4)


def mangled(text, edits):
    for where, cut, scrap in edits:
        place = int(where * len(text))
        text = text[:place] + scrap + text[place + cut :]
    return text


@settings(max_examples=300)
@given(EDITS)
def test_a_mangled_scenario_is_a_fight_or_a_message(edits):
    try:
        scenario = scenario_of(mangled(CAST.read_text("utf-8"), edits))
    except BadFile as error:
        assert all(fault.message for fault in error.faults)
    else:
        assert Fight("start; next", scenario=scenario).json["steps"] == 2


@settings(max_examples=150)
@given(st.data())
def test_any_value_under_any_key_is_a_fight_or_a_message(data):
    lines = CAST.read_text("utf-8").split("\n")
    place = data.draw(st.sampled_from([place for place, line in enumerate(lines) if re.match(r"\w+ =", line)]))
    value = data.draw(
        st.sampled_from(["[]", "{}", "[[]]", "[{}]", '""', "0", "-1", "1.5", "false", "07:32:00", "{ a = [] }"])
    )
    lines[place] = f"{lines[place].split(' =')[0]} = {value}"
    try:
        Fight("start; next", scenario=scenario_of("\n".join(lines)))
    except BadFile as error:
        assert all(fault.line for fault in error.faults)


@settings(max_examples=200)
@given(EDITS)
def test_a_mangled_save_is_a_true_part_of_the_fight_or_a_message(edits):
    text = (CAST.parent / "saves/format-1-short.toml").read_text("utf-8")
    entries = parse_save(text, "save").entries
    try:
        found = parse_save(mangled(text, edits), "save").entries
    except BadFile as error:
        found = error.intact.entries if hasattr(error, "intact") else []
    assert found == entries[: len(found)]


@pytest.mark.parametrize(
    "text", ["name,armour\nAnn,3\nBob,2\n", 'sep=;\n"Имя";"Броня"\nЯн;3\n', "name\tarmour\nAnn\t3"]
)
def test_a_spreadsheet_is_called_one_once(text):
    with pytest.raises(BadFile) as refused:
        read(text)
    assert ["spreadsheet" in fault.message for fault in refused.value.faults] == [True]


@pytest.mark.parametrize(
    ("side", "is_slip"),
    [("garrison.", True), ("garison", True), ("GARRISON", False), ("garrison 2", False), ("gang", False)],
)
def test_a_side_that_is_nearly_another_is_warned_of(side, is_slip):
    text = f'[[combatant]]\nname = "A"\nside = "{side}"\n[[combatant]]\nname = "B"\nside = "garrison"\ncount = 2'
    assert [(each.line, "“garrison”?" in each.message) for each in read(text).warnings] == [(3, True)] * is_slip
