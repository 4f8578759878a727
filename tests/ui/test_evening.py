"""A whole evening, by screen alone."""

from pathlib import Path

from tests.ui.driving import keys_for_next_move
from tests.ui.screens.prep.driving import Preparing
from tracker.storage.scenario.reading import library, read_scenario

# A player with a weapon made from her sheet and a spell copied from the library, a second, and a file for both.
PARTY = "a⏎Mira⌕dexterity⏎5⇥6⌕armour⏎9⇥archery master⇥⌥Sun bow⏎⇥→⇥archery⇥⇥7⌕ammo⏎30⏎⏎gstun✎Frost⌕uses⏎2⏎"
PARTY += "a⏎Oleg⌕armour⏎9⌕weapons⏎pistol⏎i⏎⏎"
MAP = "nzone⏎{}⇥{}⏎"
EVENT = "nevent⏎{}⇥1⌕do⏎{}⏎"


def test_a_party_and_two_encounters_are_built_balanced_played_and_rested_between(monkeypatch):
    monkeypatch.setattr("tracker.ui.screens.balance.all_cores", lambda: 1)
    Path("scenarios").mkdir()

    async def scene(hands):
        await hands.type("ntGate⏎" + PARTY + MAP.format("road", "gate") + "/Mira⏎Zroad⏎")
        await hands.type("athug⏎⌕zone⏎gate⏎" + EVENT.format("trap", "wound Mira medium"))

        await hands.type("/Thug⏎bthug count⏎2⇥3⇥50⏎")
        await hands.until(lambda: not hands.top.run.is_running)
        (count,) = hands.top.chosen
        await hands.type("⏎")
        assert f"Thug ×{count}" in hands.screen

        await hands.type(
            "N⏎⏎Crypt⏎aghoul⏎⏎" + MAP.format("stairs", "vault") + EVENT.format("gloom", "fill vault with smoke")
        )
        await hands.type("sM/Gate⏎⏎")
        assert list(hands.json["combatants"]) == ["Mira", "Oleg", "Thug 1", "Thug 2", "Thug 3"][: count + 2]
        for _move in range(200):
            if hands.page.state.ended:
                break
            is_theirs = hands.page.mode is None and hands.page.state.active not in (None, 0, 1)
            await hands.type("n" if is_theirs else keys_for_next_move(hands.page))
        fought = hands.json
        assert fought["events"] == ["trap"] and hands.page.state.ended

        await hands.type("K10t⏎")
        before, now = fought["combatants"]["Mira"], hands.json["combatants"]["Mira"]
        assert (hands.page.state.scenario.title, list(hands.json["combatants"])) == ("Crypt", ["Mira", "Oleg", "Ghoul"])
        assert [(each["severity"], each["bleeding"]) for each in before["wounds"]] == [("medium", True)]
        assert [(each["severity"], each["bleeding"]) for each in now["wounds"]] == [("medium", False)]
        assert now["ammo"] == before["ammo"] and 0 < now["ammo"]["sun bow"] < 30
        ammo = hands.json["combatants"]["Oleg"]["ammo"]
        assert ammo == fought["combatants"]["Oleg"]["ammo"] and ammo["pistol"] < library().weapon["pistol"].ammo
        assert now["abilities"]["frost"]["uses"] == 2
        await hands.type("n")
        assert hands.json["events"] == ["gloom"] and hands.page.state.scenario.zone["vault"].next_to == ("stairs",)

    Preparing(None, seed=4).run(scene)
    assert read_scenario(Path("scenarios/party.toml")).scenario.weapon["sun bow"].lethality == 7
