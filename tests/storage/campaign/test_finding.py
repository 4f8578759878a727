import re
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.campaigning import play, write_campaign
from tracker.errors import BadFile
from tracker.session import Session
from tracker.storage.campaign.finding import find_campaigns, lost_campaigns, open_campaign
from tracker.storage.disk.paths import data_folder, saves_folder, saves_folder_for
from tracker.storage.saves.save_file import read_save
from tracker.storage.scenario.reading import read_scenario


def opened(path):
    return open_campaign(path, saves_folder())


def titles(campaign):
    return [fight.title for fight in campaign.fights]


def test_a_campaign_has_its_encounters_in_order_and_only_its_own_fights():
    folder = write_campaign()
    other = write_campaign("games/old/other")
    play(other / "mill.toml")
    assert opened(folder).next_encounter().path.name == "well.toml"
    play(folder / "well.toml")
    kept = Session.new(read_scenario(folder / "gate.toml").playable, 1).played_on(["start", "end"])
    kept.heading = replace(kept.heading, simulated=True)
    kept.save_to(saves_folder() / "kept.toml")
    kept.close()

    for name in ("", "party.toml", "gate.toml"):
        campaign = opened(folder / name)
        assert [file.stem for file in campaign.encounters] == ["well", "mill", "gate"]
        assert titles(campaign) == ["The well"]
        assert campaign.next_encounter().path.name == "mill.toml"


@pytest.mark.parametrize("new_place", ["games/old/renamed", "games/archive/salt"])
@pytest.mark.parametrize("whole_path", [False, True], ids=["digest", "old save"])
def test_a_moved_folder_is_found_with_its_fights(new_place, whole_path):
    folder = write_campaign()
    save = play(folder / "well.toml")
    play(folder / "mill.toml")
    (folder / "mill.toml").unlink()
    if whole_path:
        save.write_text(re.sub(r'(?m)^file = ".*"', f'file = "{folder.as_posix()}/well.toml"', save.read_text()))
    before = save.read_bytes()
    moved = Path(new_place).resolve()
    moved.parent.mkdir(exist_ok=True)
    folder.rename(moved)

    [campaign] = find_campaigns(saves_folder())
    assert campaign.party == moved / "party.toml"
    assert titles(campaign) == ["The well", "The mill"]
    assert read_save(save).heading.scenario.file == str(moved / "well.toml")
    assert save.read_bytes() == before

    # A new campaign at the old place does not take them.
    assert titles(opened(write_campaign())) == []


def test_a_folder_that_moved_far_is_missed_until_it_is_named():
    folder = write_campaign()
    play(folder / "well.toml")
    strangers = write_campaign("games/old/strangers", leader="Olaf")
    far = Path("a/b/c/d").resolve()
    far.parent.mkdir(parents=True)
    folder.rename(far)
    assert titles(opened(strangers)) == []
    assert lost_campaigns(saves_folder()) == {folder: 1}

    assert titles(opened(far)) == ["The well"]
    assert lost_campaigns(saves_folder()) == {}
    assert find_campaigns(saves_folder())[0].party == far / "party.toml"


def test_gathered_fights_go_with_a_copy_of_the_folder():
    folder = write_campaign()
    save = play(folder / "well.toml")
    opened(folder).gather_fights()
    assert not save.exists()
    assert saves_folder_for(str(folder / "mill.toml"), saves_folder()) == folder / "saves"

    copy = shutil.copytree(folder, folder.with_name("copy"))
    assert titles(opened(copy)) == titles(opened(folder)) == ["The well"]
    for home in (copy, folder):
        assert read_save(home / "saves/well.toml").heading.scenario.file == str(home / "well.toml")

    # As on another computer.
    shutil.rmtree(data_folder())
    assert titles(opened(copy)) == ["The well"]


@pytest.mark.parametrize("line", ["wound Ida light", "set Ida items.credits=50"])
@pytest.mark.parametrize("carry", [False, True])
def test_the_last_fight_is_left_behind_until_it_is_carried_over(line, carry):
    folder = write_campaign()
    play(folder / "well.toml", line, carry=carry)
    campaign = opened(folder)
    assert campaign.is_left_behind(campaign.fights[0]) is not carry


def test_an_earlier_fight_is_judged_by_how_the_next_began():
    folder = write_campaign()
    play(folder / "well.toml", "set Ida items.credits=50", carry=False)
    play(folder / "mill.toml", "set Ida items.credits=70")
    play(folder / "gate.toml", carry=False)
    campaign = opened(folder)
    left_behind = [fight.title for fight in campaign.fights if campaign.is_left_behind(fight)]
    assert left_behind == ["The well"]
    assert campaign.next_encounter() is None


def test_what_is_no_campaign_is_refused():
    folder = write_campaign()
    save = play(folder / "well.toml")
    write_campaign("games/old/other")
    Path("empty").mkdir()
    for path, words in ((save, "saved fight"), (Path("empty"), "No party file"), (folder.parent, "Several parties")):
        with pytest.raises(BadFile, match=words):
            opened(path)


@pytest.mark.parametrize(
    ("folder", "file", "title"),
    [
        ("salt", "party", "salt"),
        ("salt", "crew", "crew"),
        ("salt", "party-2", "Ida 1, Ida 2, Ida 3…"),
        ("scenarios", "party", "Ida 1, Ida 2, Ida 3…"),
    ],
)
def test_a_party_with_no_title_goes_by_its_file_or_its_folder_or_its_players(folder, file, title):
    party = Path(folder, f"{file}.toml")
    party.parent.mkdir(exist_ok=True)
    party.write_text('combatant = [{ name = "Ida", count = 4, player = true }]')
    assert opened(party).title == title
