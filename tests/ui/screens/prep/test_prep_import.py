from pathlib import Path

from textual import events

from tests.ui.driving import Piloted
from tests.ui.screens.prep.driving import TWO, preparing
from tests.workbooks import spreadsheet, xlsx
from tracker.storage.campaign.finding import find_campaigns
from tracker.storage.disk.paths import saves_folder
from tracker.storage.editing.unsaved import unsaved_drafts
from tracker.ui import requests

ROWS = [["Name", "STR", "Weapon"], ["Vera", 3, "pistol"], ["Gleb", 1, "axe"], ["Kim", 0, "bow"], ["Tom", 2, "knife"]]


async def press(gm, *names):
    for name in names:
        await gm.send(events.Key(name, name if len(name) == 1 else None))


def test_four_characters_reach_the_table_in_under_ten_keys():
    async def scene(gm):
        await press(gm, "o")
        await gm.send(events.Paste("party.xlsx"))
        await press(gm, "enter")
        assert "Vera" in gm.screen
        await press(gm, "enter", "p", "enter", "enter")
        party = gm.page.session.state.everyone()
        assert [(one.name, one.sheet.strength) for one in party] == [(name, stat) for name, stat, _weapon in ROWS[1:]]

    spreadsheet("party.xlsx", ROWS)
    Piloted(None).run(scene)


def test_pasted_rows_and_one_key_for_each_thing_left_out():
    async def scene(gm):
        await gm.send(events.Paste("Name\tSTR\tLuck\tBolts\tHome\tWeapon\rVera\t3\t2\t40\t[b]Omsk\tpistl\r"))
        # A town is no skill, so the cursor stays for another answer.
        await press(gm, "s", "c", "s", "enter")
        assert "Nothing is imported" in gm.screen
        await press(gm, "n", "1", "enter")
        vera = gm.top.scenario.combatant[-1]
        assert (vera.skills, vera.items, vera.weapons) == ({"luck": 2}, {"bolts": 40}, ("pistol",))
        assert vera.notes == "Home: [b]Omsk"
        await press(gm, "u")
        assert gm.top.draft.files.text == TWO

    preparing().run(scene)


def test_a_file_nearby_one_tab_of_it_and_a_typed_path():
    xlsx("party.xlsx", {"Old": ROWS, "New": [ROWS[0], ["Ann", 4, "axe"]]})

    async def scene(gm):
        await press(gm, "I", "enter", "t", "t", "enter")
        assert [(sheet.name, sheet.strength) for sheet in gm.top.scenario.combatant] == [("Ann", 4), ("Bob", 0)]
        await press(gm, "I", "down", "enter")
        await gm.send(events.Paste("party.xlsx"))
        await press(gm, "enter", "enter")
        assert len(gm.top.scenario.combatant) == 6

    preparing().run(scene)


def test_the_names_of_the_people_at_the_table_need_no_decision():
    async def scene(gm):
        await gm.send(events.Paste("Name\tPlayer\tSTR\tLuck\rVera\tKate\t3\t2\r"))
        await press(gm, "s", "enter")
        assert gm.top.scenario.combatant[-1].skills == {"luck": 2}

    preparing().run(scene)


def test_a_campaign_begun_from_a_spreadsheet_in_this_folder_is_saved_beside_it(monkeypatch):
    spreadsheet("sheets.xlsx", ROWS)
    folder = Path.cwd().resolve()

    async def scene(gm):
        await gm.type("osheets.xlsx⏎⏎nparty⏎⏎s⏎")

    Piloted(None).run(scene)
    Path("far/away").mkdir(parents=True)
    monkeypatch.chdir("far/away")
    assert [campaign.party for campaign in find_campaigns(saves_folder())] == [folder / "party.toml"]


def test_a_column_takes_any_field_and_unknown_gear_any_defined_name():
    async def scene(gm):
        await gm.send(events.Paste("Name\tSTR\tBody\tWeapon\rAnn\t3\t2\trevolver\r"))
        await press(gm, "f", *"endur", "enter", "f", *"pistol", "enter")
        assert "gains pistol" in gm.screen
        await press(gm, "down", "n", "up", "u", "enter")
        ann = gm.top.scenario.combatant[0]
        assert (ann.strength, ann.endurance, ann.weapons) == (3, 2, ("pistol",))

    preparing().run(scene)


def test_a_spreadsheet_that_was_mended_is_read_again():
    sheet = Path("heroes.csv").resolve()
    sheet.write_text("Name,STR,DEX\nAnna,1,2\n", "utf-8")

    async def scene(hands):
        assert "Boris" not in hands.screen
        sheet.write_text("Name,STR,DEX\nAnna,1,2\nBoris,3,0\n", "utf-8")
        await hands.type("r")
        assert "Boris" in hands.screen

    Piloted(requests.Prepare(sheet)).run(scene)


def test_a_new_encounter_goes_beside_the_spreadsheet_that_is_imported_into_it():
    Path("marsh").mkdir()
    spreadsheet("marsh/sheets.xlsx", ROWS)

    async def scene(gm):
        await gm.type("I⏎marsh/sheets.xlsx⏎⏎nparty⏎⏎s⏎")

    Piloted(requests.Prepare(None)).run(scene)
    assert [campaign.party for campaign in find_campaigns(saves_folder())] == [Path("marsh/party.toml").resolve()]
    assert unsaved_drafts() == {}


def test_a_skill_that_nothing_uses_is_pointed_out_and_can_be_given_to_the_weapons():
    async def scene(gm):
        await gm.send(events.Paste("Name\tSTR\tMelee\tWeapon\tCash\rTull\t3\t3\taxe\t$15\r"))
        await press(gm, "s")
        assert "Tull's axe uses “clubs”, which Tull lacks." in gm.screen
        await press(gm, "up", "f", *"clubs", "enter")
        assert "lacks" not in gm.screen
        await press(gm, "enter")
        tull = gm.top.scenario.combatant[-1]
        assert (tull.skills, tull.items) == ({"clubs": 3}, {"cash": 15})

    preparing().run(scene)
