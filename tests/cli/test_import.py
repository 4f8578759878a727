import json
from pathlib import Path

from tests.support import tracker
from tests.workbooks import spreadsheet
from tracker.storage.scenario.reading import read_scenario

ROWS = [["Name", "STR", "Weapon", "Luck"], ["Vera", 3, "pistol", 2], ["Gleb", 1, "axe", 4]]
FIGHT = 'include = ["party.toml"]\n[[combatant]]\nname = "Rat"\nside = "rats"\n'


def test_with_no_file_it_prints_the_party_and_accounts_for_the_rest():
    done = tracker("import", spreadsheet("p.ods", ROWS))
    assert [sheet.name for sheet in read_scenario(Path("x"), done.stdout).scenario.combatant] == ["Vera", "Gleb"]
    assert "p.ods:D1: the column “Luck” is left out." in done.stderr
    assert not Path("party.toml").exists()


def test_an_update_after_a_fight_keeps_wounds_and_comments_and_a_backup():
    party = Path("party.toml")
    assert tracker("import", spreadsheet("p.xlsx", ROWS), "-o", party, "--column", "luck=skill").returncode == 0
    party.write_text("# Ours.\n" + party.read_text("utf-8"), "utf-8")
    Path("fight.toml").write_text(FIGHT, "utf-8")
    assert tracker("run", "fight.toml", "-", "--save", "s.toml", script="start\nwound Vera light\nend").returncode == 0
    assert tracker("party", "s.toml").returncode == 0
    before = party.read_text("utf-8")
    spreadsheet("p.xlsx", [ROWS[0], ["Vera", 5, "pistol", 6], ROWS[2]])
    assert tracker("import", "p.xlsx", "-o", party).returncode == 2
    report = json.loads(tracker("import", "p.xlsx", "-o", party, "--update", "--json").stdout)
    assert (report["updated"], Path(report["backups"][0]).read_text("utf-8")) == (["Vera"], before)
    assert "light" in before
    assert party.read_text("utf-8") == before.replace("strength = 3", "strength = 5").replace("luck = 2", "luck = 6")


def test_one_bad_cell_in_one_file_writes_nothing():
    files = [spreadsheet("good.csv", ROWS), spreadsheet("bad.csv", [ROWS[0], ["Kim", "?", "", 1]])]
    done = tracker("import", *files, "-o", "party.toml", "--json")
    assert (done.returncode, Path("party.toml").exists()) == (2, False)
    assert [fault["place"] for fault in json.loads(done.stdout)["faults"]] == ["bad.csv:B2"]


def test_an_update_says_what_it_changes_and_keeps_other_notes():
    rows = [["Name", "Class", "Body", "Weapons", "Credits", "Notes"], ["Vera", "Medic", 1, "axe, bow", 206, "Shy"]]
    tracker("import", spreadsheet("p.csv", rows), "-o", "party.toml", "--column", "Class=note")
    spreadsheet("p.csv", [rows[0], ["Vera", "Medic", 1, "bow", 120, "Shy"]])
    done = tracker("import", "p.csv", "-o", "party.toml", "--update", "--column", "Body=endurance")
    assert "Vera: loses axe, credits 206 → 120, endurance — → 1" in done.stdout
    assert next(Path("backups").iterdir()).name in done.stdout
    assert "Class: Medic\nShy" in Path("party.toml").read_text("utf-8")
