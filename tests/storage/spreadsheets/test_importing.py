from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tests.workbooks import Xml, ods, spreadsheet, xlsx
from tracker.errors import BadFile, TrackerError
from tracker.fight.kinds import STATS
from tracker.storage.editing.draft import Draft
from tracker.storage.spreadsheets.characters import Decisions, Imported, find_layouts
from tracker.storage.spreadsheets.merging import merge
from tracker.storage.spreadsheets.reading import read_grids

WORDS = {
    "en": {
        "names": ["Vera", "Gleb", "Old Tom", "O'Hara", "Kim"],
        "labels": ["Name", "STR", "Dexterity", "End", "SPI:", "Armor", "Skills", "weapon", "weapon2", "Grenades"],
        "skills": ["firearms", "heavy weapons", "clubs"],
        "weapons": ["knife", "axe", "pistol"],
        "grenade": "frag",
        "pair": ("{} {}", ", "),
        "title": "The party",
    },
    "ru": {
        "names": ["Вера", "Глеб", "Старый Пёс", "Алёна", "Ким"],
        "labels": ["Имя", "Сил", "Ловкость", "ВЫН", "Дух:", "Броня", "Навыки", "Оружие 1", "Оружие 2", "Гранаты"],
        "skills": ["стрельба", "взлом замков", "дробящее"],
        "weapons": ["нож", "топор", "пистолет"],
        "grenade": "осколочная",
        "pair": ("{}: {}", "; "),
        "title": "Наш отряд",
    },
}


def read(*paths, tab=None, text=""):
    draft = Draft(Path("party.toml"), text, keeps_unsaved=False)
    layouts = [layout for path in paths for layout in find_layouts(read_grids(path, tab))[0]]
    return draft, Imported(layouts, draft.files.valid_scenario(), Decisions())


def sheets(*paths, **more):
    draft, imported = read(*paths, **more)
    merge(draft, imported, "party")
    return draft.files.valid_scenario().combatant


def refusal(*paths, **more):
    with pytest.raises(BadFile) as refused:
        sheets(*paths, **more)
    return str(refused.value)


def csv(text):
    Path("p.csv").write_text(text, "utf-8")
    return Path("p.csv")


def random_party(random, words):
    return [
        {
            "name": name,
            **{key: random.randint(-2, 6) for key in (*STATS, "armour")},
            "skills": {skill: random.randint(-1, 5) for skill in random.sample(words["skills"], random.randint(0, 3))},
            "weapons": tuple(random.sample(words["weapons"], random.randint(0, 2))),
            "grenades": {words["grenade"]: random.randint(1, 4)},
        }
        for name in random.sample(words["names"], random.randint(1, 5))
    ]


def cells_of(random, words, sheet):
    pair, between = words["pair"]
    numbers = [sheet[key] for key in (*STATS, "armour")]
    numbers = [random.choice([number, float(number), f"{number:+}", f"{number},0"]) for number in numbers]
    skills = between.join(pair.format(*skill) for skill in sheet["skills"].items())
    grenades = random.choice(["{0} x{1}", "{1} {0}", pair]).format(*next(iter(sheet["grenades"].items())))
    return [sheet["name"], *numbers, skills, *[*sheet["weapons"], "", ""][:2], grenades]


def files_of(random, words, party, shape):
    order = random.sample(range(10), 10)
    labels = [words["labels"][index] for index in order]
    lines = [[cells[index] for index in order] for cells in (cells_of(random, words, sheet) for sheet in party)]
    top = random.choice([[], [[words["title"]], ["2026"], []]])
    if shape == "rows":
        lines.insert(random.randint(0, len(lines)), random.choice([[], [words["title"]]]))
        return {"party": [*top, labels, *lines]}
    if shape == "columns":
        return {"party": [*top, *zip(labels, *lines, strict=True)]}
    files = {}
    for sheet, line in zip(party, lines, strict=True):
        pairs = [list(pair) for pair in zip(labels, line, strict=True) if pair[1] != sheet["name"]]
        if shape == "wide card":
            pairs = [[*left, "", *right] for left, right in zip(pairs[:5], [*pairs[5:], []], strict=True)]
        files[sheet["name"]] = [*top, *pairs]
    return files


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".ods"])
@pytest.mark.parametrize("shape", ["rows", "columns", "card", "wide card"])
@pytest.mark.parametrize("language", WORDS)
def test_a_random_party_comes_back_the_same(language, shape, suffix):
    for seed in range(5):
        random = Random(f"{language}{shape}{suffix}{seed}")
        party = random_party(random, WORDS[language])
        style = (random.choice(",;"), random.choice(["utf-8", "utf-8-sig", "cp1251", "utf-16"]))
        files = files_of(random, WORDS[language], party, shape)
        found = sheets(*(spreadsheet(name + suffix, rows, *style) for name, rows in files.items()))
        assert [{key: getattr(sheet, key) for key in party[0]} for sheet in found] == party
        assert all(sheet.player for sheet in found)


def test_everything_not_taken_is_listed():
    rows = "Title\nName,Player,STR,Age,dodge,Weapon\nFront\nVera,Masha,3,31,2,pistl\nTotal,,3,31,2,\n"
    _draft, imported = read(csv(rows))
    assert [column.label for column in imported.columns if not column.meaning] == ["Player", "Age"]
    assert [line.place for line in imported.skipped] == ["p.csv:A1", "p.csv:A3", "p.csv:A5"]
    assert [(gear.place, gear.nearest[0]) for gear in imported.unknown_gear] == [("p.csv:F4", "pistol")]
    [vera] = sheets(csv(rows))
    assert (vera.skills, vera.weapons, vera.player) == ({"dodge": 2}, (), True)


@pytest.mark.parametrize(
    "rows",
    [
        "Name,Vera\n\nSTR,DEX,Armour,skill: luck\n3,0,0,2",
        "Name,STR,Skills\n,(0-5),luck\nVera,3,2",
        ",Vera\nSTR,3\nSkills,\nluck,2",
        "sep=;\n#;Character;Сила (STR);Skills\n1;Vera;3,0;Luck (2)",
        "Name;STR;Skills\nVera;3,00E+00;luck 2",
    ],
)
def test_other_headers(rows):
    assert [(sheet.name, sheet.strength, sheet.skills) for sheet in sheets(csv(rows))] == [("Vera", 3, {"luck": 2})]


def test_an_empty_skills_field_does_not_make_skills_of_what_follows():
    [sheet] = sheets(csv("STR,3\nSkills,\nCredits,500\nHome,Omsk"))
    assert (sheet.skills, sheet.items) == ({}, {"credits": 500})


def test_a_party_too_large_to_open_again_is_refused():
    with pytest.raises(TrackerError, match="2 MiB"):
        sheets(csv("Name,Notes\n" + "".join(f"N{n},{'a' * 100_000}\n" for n in range(22))))


def test_a_column_can_say_who_is_no_player():
    assert [sheet.player for sheet in sheets(csv("Имя;Игрок;Сил\nА;да;1\nБ;нет;2\nВ;;3"))] == [True, False, True]
    assert [sheet.player for sheet in sheets(csv("Name,NPC,STR\nA,x,1\nB,,2"))] == [False, True]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("Name,STR,DEX\nA,strong,2\nB,1,2.5", ["p.csv:B2: STR", "p.csv:C3: DEX"]),
        ("Name,STR\nA,=1+2", ["B2", "formula"]),
        ("Name,STR\nA,#REF!", ["B2", "#REF!"]),
        ("Name,credits\nA,1.000", ["B2", "thousands"]),
        ("Name;STR\nA;1,000", ["B2", "thousands"]),
        ("Name;credits\nA;0,500", ["B2", "thousands"]),
        ("Имя;Кредиты\nА;40 к\nБ;40 тыс\nВ;2,5", ["B2", "B3", "B4"]),
        ("Name,STR,credits\nA,1,40 gold", ["C2", "40 gold"]),
        ("Name;Skills\nA;firearms 3 dodge 1", ["B2", "Write a list"]),
        ("Name,Skills,STR\nA,firearms 3, dodge 1,2", ["D2", "more cells"]),
        ('Name,STR,Notes\nA,1,"open\nB,2,', ["p.csv:2", "quote"]),
        ("Name,STR,Сила\nA,1,2", ["“STR” (B1) and “Сила” (C1)"]),
        ("Name,STR\nA,1\na,2", ["A3", "also at p.csv:A2"]),
        ("Name,STR,DEX\nA,1,1\n,2,2", ["A3", "no name"]),
        ("STR,DEX\n1,2\n3,4", ["Looked for the names", "“STR”, “DEX”"]),
        ("Fruit,Price\nApple,3", ["Looked for", "Found: “Fruit”, “Price”"]),
        ("Name,STR\nDEX,", ["a row or a column"]),
        ("Name,STR,owner\nA,1,Nobody", ["p.csv:C2"]),
        ("Vera,Name\n3,STR", ["Found the labels “Name”, “STR”, but no character"]),
        ("", ["no filled cells"]),
    ],
)
def test_a_refusal_says_where_and_why(rows, said):
    message = refusal(csv(rows))
    assert [part for part in said if part not in message] == []


def test_merged_cells_and_saved_formulas():
    rows = [
        ["The party"],
        ["Name", "Side", "STR", "Skills", "", "Weapon"],
        ["", "", "", "lockpicking", "lying"],
        ["Vera", "red", Xml('<c r="C4"><f>1+2</f><v>3</v></c>'), 1, 2, "knife"],
        ["", "", "", "", "", "axe"],
        ["Gleb", "", 1, "", 4],
    ]
    merged = ["A1:F1", "A2:A3", "B2:B3", "C2:C3", "D2:E2", "F2:F3", "A4:A5", "B4:B6"]
    found = sheets(xlsx("p.xlsx", {"Tab": rows}, merged))
    assert [(sheet.side, sheet.strength, sheet.skills, sheet.weapons) for sheet in found] == [
        ("red", 3, {"lockpicking": 1, "lying": 2}, ("knife", "axe")),
        ("red", 1, {"lying": 4}, ()),
    ]
    side = Xml(
        '<table:table-cell table:number-rows-spanned="2" office:value-type="string"><text:p>red</text:p>'
        "</table:table-cell>"
    )
    rows = [["Name", "Side", "STR"], ["Vera", side, 1], ["Gleb", Xml("<table:covered-table-cell/>"), 2]]
    assert [sheet.side for sheet in sheets(ods("p.ods", {"Tab": rows}))] == ["red", "red"]


def test_a_formula_with_no_saved_value_is_not_taken_for_an_empty_cell():
    rows = [["Name", "DEX", "STR"], ["Vera", 1, Xml('<c r="C2"><f>1+2</f><v></v></c>')]]
    assert "C2: STR: This formula" in refusal(spreadsheet("p.xlsx", rows))
    rows[1][2] = Xml(
        '<table:table-cell table:formula="of:=1/0" office:value-type="string" office:string-value="" '
        'xmlns:calcext="calcext" calcext:value-type="error"/>'
    )
    assert "C2: STR: This formula" in refusal(spreadsheet("p.ods", rows))


@pytest.mark.parametrize(("write", "name"), [(xlsx, "p.xlsx"), (ods, "p.ods")])
def test_tabs(write, name):
    path = write(name, {"Read me": [["Hello"]], "Vera": [["STR", 1], ["DEX", 2]], "Gleb": [["STR", 3], ["DEX", 4]]})
    assert [sheet.name for sheet in sheets(path)] == ["Vera", "Gleb"]
    assert [sheet.name for sheet in sheets(path, tab="gleb")] == ["Gleb"]
    assert "Did you mean “Gleb”" in refusal(path, tab="Glep")


def test_an_update_changes_only_what_the_spreadsheet_holds():
    before = """# Ours.
[[combatant]]
name = "Vera" # the leader
strength = 1 # trained
dexterity = 2
skills = { dodge = 1, firearms = 2 }
weapons = ["pistol", "knife"]
ammo = { pistol = 2 }
wounds = ["light"]

# Away today.
[[combatant]]
name = "Gleb"
weapons = ["axe"]
"""
    rows = "Name,STR,DEX,Skills,Weapons,Wounds\nvera,3,,firearms 4,knife,\nGleb,,,,axxe,"
    draft, imported = read(csv(rows), text=before)
    assert merge(draft, imported, "party") == ([], ["vera"], ["Gleb"])
    after = before.replace("strength = 1", "strength = 3").replace("firearms = 2", "firearms = 4")
    assert draft.files.text == after.replace('"pistol", ', "").replace("ammo = { pistol = 2 }\n", "")


def test_an_update_of_many_keeps_their_comments_too():
    def party(count, strength):
        table = '# About {0}.\n[[combatant]]\nname = "N{0}x"\nstrength = {1} # rolled\n\n'
        return "".join(table.format(number, strength) for number in range(count))

    rows = "Name,STR,NPC\n" + "".join(f"N{number}x,2,\n" for number in range(1, 30)) + "New,3,yes"
    draft, imported = read(csv(rows), text=party(30, 1) + "[rules]\n")
    merge(draft, imported, "party")
    added = '[[combatant]]\nname = "New"\nstrength = 3\nplayer = false\n\n'
    assert draft.files.text == party(30, 2).replace("= 2", "= 1", 1) + added + "[rules]\n"


def test_limits():
    header = [["Name", "STR"], ["Vera", 1]]
    far_cell = [*header, [Xml('<c r="XFD1048576"><v>1</v></c>')]]
    assert "million cells" in refusal(spreadsheet("far.xlsx", far_cell))
    repeated = '<table:table-row table:number-rows-repeated="1000000">{}</table:table-row>'
    cell = '<table:table-cell table:number-columns-repeated="1000" {}/>'
    filled = Xml(repeated.format(cell.format('office:value-type="float" office:value="1"')))
    assert "million cells" in refusal(spreadsheet("filled.ods", [*header, filled]))
    # LibreOffice ends a styled tab in this way.
    assert len(sheets(spreadsheet("styled.ods", [*header, Xml(repeated.format(cell.format("")))]))) == 1
    assert "1000 combatants" in refusal(csv("Name,STR\n" + "".join(f"N{n},1\n" for n in range(1001))))
    Path("big.csv").write_bytes(b"a" * (20 * 2**20 + 1))
    assert "20 MiB" in refusal(Path("big.csv"))
    with ZipFile("packed.xlsx", "w", ZIP_DEFLATED, compresslevel=1) as archive, archive.open("a.xml", "w") as file:
        for _mib in range(101):
            file.write(b" " * 2**20)
    assert "100 MiB" in refusal(Path("packed.xlsx"))
    Path("torn.xlsx").write_bytes(Path("far.xlsx").read_bytes()[:200])
    assert "damaged" in refusal(Path("torn.xlsx"))


@pytest.mark.parametrize(
    ("label", "cell", "count"),
    [
        ("Credits", "25000", 25000),
        ("Credits", "25,000", 25000),
        ("Credits", "$1,250", 1250),
        ("Credits", "25,000 credits", 25000),
        ("Credits", "40 cr", 40),
        ("XP", "300xp", 300),
        ("Кредиты", "25 000 кр.", 25000),
        ("Кредиты", "40 кредитов", 40),
    ],
)
def test_money_is_read_as_people_write_it(label, cell, count):
    [sheet] = sheets(csv(f"Name;STR;{label}\nMira;1;{cell}"))
    assert list(sheet.items.values()) == [count]


@pytest.mark.parametrize("labels", ["Weapon;Backup weapon", "Main weapon;Sidearm", "Оружие;Запасное оружие"])
def test_a_second_weapon_may_have_a_label_in_words(labels):
    [sheet] = sheets(csv(f"Name;{labels}\nMira;pistol;knife"))
    assert sheet.weapons == ("pistol", "knife")


@pytest.mark.parametrize(
    ("cell", "items", "grenades"),
    [
        ("2 medkits, frag grenade x2, rope", {"medkit": 2, "rope": 1}, {"frag": 2}),
        ("2 аптечки, осколочная граната х2", {"аптечка": 2}, {"осколочная": 2}),
        ("5 аптечек, 3 дымовые гранаты", {"аптечка": 5}, {"дымовая": 3}),
        ("2 flashbangs, gas mask, smoke grenade", {"gas mask": 1}, {"flashbang": 2, "smoke": 1}),
    ],
)
def test_an_inventory_names_defined_things(cell, items, grenades):
    [sheet] = sheets(csv(f"Name;Inventory\nMira;{cell}"))
    assert (sheet.items, sheet.grenades) == (items, grenades)


def test_a_plain_item_near_a_defined_name_is_listed():
    _draft, imported = read(csv("Name;Inventory\nMira;torch, rope, medkt"))
    assert [(gear.name, gear.nearest[0]) for gear in imported.near_items] == [("torch", "torch"), ("medkt", "medkit")]


def test_the_labels_of_other_games_give_way_to_ours():
    [sheet] = sheets(csv("Name;Con;Int;Spirit;Powers\nMira;1;2;3;Heal"))
    assert (sheet.endurance, sheet.spirit, sheet.abilities) == (1, 3, ("heal",))
