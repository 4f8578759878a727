"""The prep screen and its editors."""

from pathlib import Path

import pytest
from textual import events

from tests.ui.driving import Piloted
from tests.ui.screens.prep.driving import MINE, TWO, Preparing, after, preparing
from tracker.storage.disk.paths import bundled_folder, data_folder
from tracker.storage.scenario.reading import read_scenario
from tracker.text.language.i18n import set_language
from tracker.ui import requests


def test_an_encounter_is_built_saved_simulated_and_played():
    Path("scenarios").mkdir()

    async def scene(hands):
        await hands.type("ntAmbush⏎aheavy⏎⌧Bea⇥⇥⇥→⏎athug⏎⇥⇥⌧gang⏎+gpistol⏎r→⏎s⏎")
        scenario = read_scenario(Path("scenarios/ambush.toml")).scenario
        assert [(each.name, each.side, each.player, each.weapons[0]) for each in scenario.combatant] == [
            ("Bea", "party", True, "machine-gun"),
            ("Thug 1", "gang", False, "pistol"),
            ("Thug 2", "gang", False, "pistol"),
        ]
        assert scenario.rules.ties == "attacker"
        await hands.type("v")
        await hands.until(lambda: "Who wins" in hands.screen)
        await hands.type("k⏎p")
        assert len(list(Path("saves").glob("*.toml"))) == 2
        assert list(hands.json["combatants"]) == ["Bea", "Thug 1", "Thug 2"]

    Piloted(None, seed=4).run(scene)


def test_a_file_changed_on_disk_is_reloaded_with_its_faults_in_place_and_closes_an_open_editor():
    async def scene(hands):
        await hands.type("e")
        for text, words in (("name = 'A'\narmuor = 1\n", "↑ Unknown key"), ("name = 'Mended'\n", "› Mended")):
            MINE.write_text(f"[[combatant]]\n{text}")
            await hands.until(lambda words=words: words in hands.screen)
        await hands.type("+q")
        assert "changes that are not saved" in hands.screen and not hands.is_closed
        await hands.type("Y")
        assert hands.is_closed and "count" not in MINE.read_text()

    preparing().run(scene)


def test_the_keys_work_on_a_russian_layout_and_texts_take_what_is_typed():
    set_language("ru")
    scenario = after("↓у⌧Жора⇥3⏎еЗасада⏎")
    assert (scenario.title, [each.name for each in scenario.combatant]) == (
        "Засада",
        ["Ann", "Жора 1", "Жора 2", "Жора 3"],
    )
    assert "# keep me" in MINE.read_text("utf-8")


def test_a_rebound_key_replaces_the_usual_one():
    assert [each.name for each in after("xb", keys={"drop": "b"}).combatant] == ["Bob"]


@pytest.mark.parametrize(
    ("keys", "notes"), [("t⇥one¶two⏎", "one\ntwo"), ("t↓one⌫⌫⌫⏎", None), ("t⇥q [/] x⏎", "q [/] x")]
)
def test_notes(keys, notes):
    scenario = after(keys)
    assert (scenario.title, scenario.notes) == ("Mine", notes)


def test_pasted_notes_keep_their_lines_and_lose_their_escape_codes():
    async def scene(hands):
        await hands.send(events.Paste("xx"))
        await hands.type("t⇥")
        await hands.send(events.Paste("one\r\ntwo\x1b"), events.Key("ctrl+n", None))
        await hands.type("three⏎s")

    preparing().run(scene)
    scenario = read_scenario(MINE).scenario
    assert (scenario.notes, len(scenario.combatant)) == ("one\ntwo\nthree", 2)


@pytest.mark.parametrize(
    ("keys", "label", "fault"),
    [
        ("z⇥1.5⇥⇥⏎", "count", "Expected a whole number"),
        ("z⇥0⏎", "count", "must be from 1"),
        ("z⌧⏎", "name", "The name is empty"),
        ("z⌧Bob⏎", "name", "Bob"),
        ("e" + "↓" * 11 + "rifel⏎", "weapons", "“rifel” is not defined"),
        ("e" + "↓" * 10 + "dodge 1,5⏎", "skills", "a name and a whole number"),
    ],
)
def test_a_fault_is_shown_under_its_field_and_nothing_changes(keys, label, fault):
    async def scene(hands):
        await hands.type(keys)
        under = hands.under(label)
        assert "↑" in under and fault in under
        await hands.type("⎋")
        assert not hands.top.draft.files.is_dirty

    preparing().run(scene)


def test_the_mouse_works_the_roster_the_offers_and_a_form():
    async def scene(hands):
        await hands.click("Bob", "roster")
        await hands.click("more", "offers")
        await hands.click("house rules", "offers")
        await hands.click("attacker")
        await hands.click("do it", "keys")
        await hands.click("not saved", "top")

    preparing().run(scene)
    scenario = read_scenario(MINE).scenario
    assert ([each.name for each in scenario.combatant], scenario.rules.ties) == (["Ann", "Bob 1", "Bob 2"], "attacker")


def test_a_bundled_encounter_and_its_party_are_saved_as_copies():
    bundled = bundled_folder() / "evening-1.toml"
    before = read_scenario(bundled).scenario

    Preparing(requests.Prepare(bundled)).run(lambda hands: hands.type("e⌕armour⏎9⏎s⏎"))
    assert read_scenario(data_folder() / "scenarios/evening-1.toml").scenario.combatant[0].armour == 9
    assert read_scenario(bundled).scenario == before


@pytest.mark.parametrize(
    ("language", "lead"), [("en", "tutorial evening-1 evening-2 evening-3"), ("ru", "урок вечер-1 вечер-2 вечер-3")]
)
def test_the_tutorial_and_the_evening_lead_the_home_screen(language, lead):
    set_language(language)
    MINE.write_text(TWO)

    async def scene(hands):
        assert [choice.path.stem for choice in hands.top.choices[:4]] == lead.split()

    Piloted(None).run(scene)


def test_a_bundled_party_is_included_as_a_copy():
    assert len(after("ievening-party⏎").combatant) > 2
    assert "evening-party.toml" in MINE.read_text() and Path("evening-party.toml").is_file()


@pytest.mark.parametrize(("player", "keys"), [("true", "agun dr⏎⏎"), ("true", "↓agun dr⏎⇥→⏎")])
def test_a_drone_from_a_template_has_an_owner_and_joins_that_side(player, keys):
    drone = after(keys, TWO.replace("side = 'a'", f"side = 'a'\nplayer = {player}")).combatant[-1]
    assert (drone.name, drone.owner, drone.side) == ("Gun drone", "Ann", "a")
