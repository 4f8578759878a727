"""The form between two fights."""

from pathlib import Path

from tests.storage.campaign.test_campaigns import PARTY, SHOT, fight_in, write
from tests.ui.driving import Hands, Piloted
from tracker.ui import requests

HEALERS = PARTY.replace("[rules]", "[rules]\ndown_after = { severe = 1 }")
HEALERS += 'abilities = ["first-aid"]\nitems = { medkit = 3 }\n'


def test_the_party_rests_is_written_back_and_begins_the_next_scenario():
    write()

    async def scene(hands):
        await hands.type("n:attack Foe by Ann with rifle force⏎:wound Ann medium⏎:end⏎K")
        assert "Ann: medium, bleeding · rifle [4/5]" in hands.screen
        assert ("Changes party.toml" in hands.screen, "Guide (stays" in hands.screen) == (True, True)
        await hands.type("tra")
        assert "Ann: medium " in hands.screen
        assert "[4/5]" not in hands.screen
        assert "Guide:" in hands.screen
        assert Path("party.toml").read_text() == PARTY
        await hands.type("Ra⏎")
        now = hands.json["combatants"]
        assert (list(now), now["Ann"]["ammo"]) == (["Ann", "Bob", "Ghoul"], {"rifle": 4})
        assert [(wound["severity"], wound["bleeding"]) for wound in now["Ann"]["wounds"]] == [("medium", False)]

    Piloted(Path("one.toml")).run(scene)


def test_a_fault_in_the_partys_file_keeps_the_form_open_until_it_is_mended():
    write()

    async def scene(hands):
        await hands.type(":wound Ann light⏎")
        Path("party.toml").write_text(PARTY + "armuor = 1\n")
        await hands.type("Kn⏎")
        assert "armuor" in hands.screen
        Path("party.toml").write_text(PARTY)
        await hands.type("⏎")
        assert ("The party is in party.toml" in hands.screen, "Foe" in hands.json["combatants"]) == (True, True)

    Piloted(Path("one.toml")).run(scene)
    assert 'wounds = ["light"]' in Path("party.toml").read_text()


def test_a_replay_writes_the_party_as_the_fight_left_it_wherever_it_is_stepped_to():
    write()
    fight_in("one.toml", SHOT).session.save_to(Path("fought.jsonl"))

    async def scene(hands):
        await hands.type("K")
        assert ("Ann: medium" in hands.screen, "has not ended" in hands.screen) == (True, False)

    Piloted(requests.ReplayFile(Path("fought.jsonl"))).run(scene)


def test_the_form_heals_by_default_shows_with_what_and_warns_of_the_badly_hurt():
    write(party=HEALERS)

    async def scene(hands):
        await hands.type("n:wound Ann severe⏎:end⏎K")
        assert "Bob, first-aid ×2 → Ann" in hands.screen and "Hurt enough" not in hands.screen
        await hands.type("hh")
        assert "Hurt enough to be down: Ann" in hands.screen
        await hands.type("h")
        assert "Ann: unhurt" in hands.screen
        await hands.type("h⏎")
        now = hands.json["combatants"]
        assert ([wound["severity"] for wound in now["Ann"]["wounds"]], now["Bob"]["items"]["medkit"]) == (["light"], 1)

    Piloted(Path("one.toml")).run(scene)


def test_the_selected_healer_heals_by_keys_after_the_end_and_the_healed_is_offered_to_get_up():
    write(party=HEALERS)
    hands = Hands(Path("one.toml")).press(":init Ann 30⏎:start⏎:wound Ann severe⏎:kill Foe⏎")
    hands.page.select(1)
    hands.press("'")
    assert "End the fight, and then Bob can heal" in hands.shows(width=90)
    hands.press(":end⏎'⏎")
    assert "Ann: healed enough to get up?" in hands.shows(width=90)
    ann = hands.press("o").json["combatants"]["Ann"]
    assert (ann["status"], ann["wounds"][0]["severity"]) == ("ready", "medium")
    assert "get up" not in hands.shows(width=90)


def test_healing_that_was_used_is_not_also_listed_as_unused():
    write(party=HEALERS)

    async def scene(hands):
        await hands.type("n:wound Ann severe⏎:end⏎K")
        assert ("Healing: Bob" in hands.screen, "not used" in hands.screen) == (True, False)

    Piloted(Path("one.toml")).run(scene)
