import json

from tests.campaigning import play, write_campaign
from tests.support import tracker
from tracker.storage.campaign.finding import open_campaign
from tracker.storage.disk.paths import saves_folder
from tracker.storage.saves.index import saves_in


def test_the_page_is_printed_as_text_and_as_json():
    folder = write_campaign()
    play(folder / "well.toml", "note Osip got away", "set Ida items.credits=50", "kill Marek")
    play(folder / "mill.toml", "set Ida items.credits=10", carry=False)

    page = json.loads(tracker("campaign", folder / "party.toml", "--json", "--seed", 1).stdout)
    assert page["party"][0]["items"] == {"credits": 50}
    assert [fight["carried_over"] for fight in page["fights"]] == [True, False]
    assert page["fights"][0]["notes"] == ["Osip got away"]
    assert "Marek" in " ".join(page["fights"][0]["recap"])
    assert page["next"]["title"] == "The gate"
    assert page["next"]["estimate"]["fights"] == 200

    text = tracker("campaign", folder).stdout
    for words in ("credits 50", "Note: Osip got away", "Not carried over", "The gate", "crew: win"):
        assert words in text


def test_a_fight_kept_from_a_simulation_is_not_the_campaigns():
    folder = write_campaign()
    tracker("simulate", folder / "well.toml", "--fights", 2, "--keep", 1, "--workers", 1)
    [save] = saves_in(saves_folder())
    assert save.is_simulated
    assert open_campaign(folder, saves_folder()).fights == []
