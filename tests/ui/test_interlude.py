"""The form between two fights."""

from pathlib import Path

from tests.storage.test_campaigns import PARTY, write
from tests.ui.driving import Piloted


def test_the_party_rests_is_written_back_and_begins_the_next_scenario():
    write()

    async def scene(hands):
        await hands.type("n:attack Foe by Ann with rifle force⏎:wound Ann medium⏎:end⏎K")
        assert "Ann: medium, bleeding · rifle [4/5]" in hands.screen
        assert ("Changes party.toml" in hands.screen, "Guide" in hands.screen) == (True, False)
        await hands.type("tra")
        assert ("Ann: medium " in hands.screen, "[4/5]" in hands.screen, "Guide" in hands.screen) == (True, False, True)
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
