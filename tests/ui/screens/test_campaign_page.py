from pathlib import Path

from tests.campaigning import play, write_campaign
from tests.ui.driving import Piloted
from tracker.storage.campaign.next_fight import Campaign
from tracker.storage.campaign.party_edits import FinishedFight
from tracker.storage.disk.paths import saves_folder
from tracker.storage.saves.save_file import read_save


def at_home():
    hands = Piloted(None)
    hands.app_state.saves = saves_folder()
    return hands


def test_after_a_move_a_note_is_found_and_the_third_encounter_is_started():
    folder = write_campaign()
    play(folder / "well.toml", "note Osip got away with the ledger", "wound Ida light", "kill Marek")
    play(folder / "mill.toml")
    folder.rename(folder.with_name("moved"))

    async def scene(hands):
        assert hands.top.current.title == "The Salt Road"
        await hands.type("/osip")
        assert "Osip got away" in hands.screen
        await hands.type("⏎")
        assert hands.top.current.fight.title == "The well"
        await hands.type("⏎")
        assert "Osip got away with the ledger" in hands.screen
        assert "Marek" in hands.screen
        await hands.type("⎋n")
        state = hands.page.session.state
        assert state.scenario.title == "The gate"
        assert [wound.severity for wound in state[0].wounds] == ["light"]

    at_home().run(scene)


def test_the_party_is_changed_in_place_and_the_change_is_undone():
    folder = write_campaign()
    play(folder / "well.toml")
    party = folder / "party.toml"
    before = party.read_text()

    async def scene(hands):
        await hands.type("⏎↓⏎medium leg⇥-500⏎")
        assert "There are only 120" in hands.screen
        await hands.type("⌧+500⇥rope 2⏎")
        _state, [ida] = hands.top.campaign.party_state()
        assert ida.items == {"credits": 620, "rope": 2}
        assert [wound.severity for wound in ida.wounds] == ["medium"]
        assert "# the leader" in party.read_text()
        await hands.type("u")
        assert party.read_text() == before

    at_home().run(scene)


def test_a_fight_that_was_not_carried_over_is_offered_before_the_next():
    folder = write_campaign()
    play(folder / "well.toml", "set Ida items.credits=50", carry=False)

    async def scene(hands):
        await hands.type("⏎")
        assert "not carried over" in hands.screen
        await hands.type("⏎⏎⏎")
        state = hands.page.session.state
        assert state.scenario.title == "The mill"
        assert state[0].items == {"credits": 50}

    at_home().run(scene)


def test_a_new_encounter_includes_the_party():
    folder = write_campaign()

    async def scene(hands):
        await hands.type(f"o{folder}⏎a")
        assert hands.top.draft.files.paths == [folder / "encounter.toml", folder / "party.toml"]

    at_home().run(scene)


def test_a_rest_that_leaves_the_file_as_it_was_still_counts_as_carried_over():
    folder = write_campaign()
    save = play(folder / "well.toml", "wound Ida light", carry=False)

    async def scene(hands):
        await hands.type("⏎")
        assert "not carried over" in hands.screen
        opening = read_save(save).history.opening
        handover = Campaign(FinishedFight(opening, opening)).plan("crew", None)
        assert handover.writes == {}
        handover.carry_out()
        await hands.type("M⏎")
        assert "not carried over" not in hands.screen

    at_home().run(scene)


def test_the_dead_are_called_dead_and_are_not_in_the_next_encounter():
    folder = write_campaign()
    with (folder / "party.toml").open("a") as party:
        party.write('[[combatant]]\nname = "Pell"\nside = "crew"\nplayer = true\n')
    play(folder / "well.toml", "wound Pell medium", "kill Pell")

    async def scene(hands):
        assert "Pell: dead" in hands.screen
        await hands.type("⏎")
        assert hands.screen.count("Pell") == 1
        assert "bleeding" not in hands.screen

    at_home().run(scene)


def test_a_campaign_that_has_moved_out_of_sight_asks_for_its_folder():
    folder = write_campaign()
    play(folder / "well.toml")
    far = Path("a/b/c/d/e").resolve()
    far.parent.mkdir(parents=True)
    folder.rename(far)

    async def scene(hands):
        await hands.type("⏎")
        assert "Where is the campaign now?" in hands.screen
        await hands.type(f"{far}⏎")
        assert [fight.title for fight in hands.top.campaign.fights] == ["The well"]

    at_home().run(scene)


def test_things_that_a_member_has_none_of_are_not_shown():
    party = write_campaign() / "party.toml"
    party.write_text(party.read_text().replace("credits = 120", "credits = 120, medkit = 0"))
    play(party.with_name("well.toml"))

    async def scene(hands):
        await hands.type("⏎↓")
        assert hands.top.current.title == "Ida"
        assert hands.screen.count("credits 120") == 2
        assert "medkit" not in hands.screen
        assert "Next encounter · " in hands.screen

    at_home().run(scene)
