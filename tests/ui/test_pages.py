"""The prep, replay and home pages."""

from pathlib import Path
from random import Random

import pytest

from tests.generators import play_randomly, random_rules
from tests.support import CAST, Fight
from tests.ui.driving import Hands, Piloted, keys_for_next_move, mash
from tracker.storage.save_format import read_save
from tracker.storage.scenario import read_scenario
from tracker.ui import requests

SAVE = Path("saves/fight.toml")


def test_an_encounter_is_built_saved_simulated_and_played_and_its_party_goes_on_to_the_next():
    Path("scenarios").mkdir()
    hands = Piloted(None, seed=4)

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
        while "Who wins" not in hands.screen:
            await hands.pilot.pause(0.05)
        await hands.type("k⏎p")
        assert len(list(Path("saves").glob("*.toml"))) == 2
        await hands.type(":wound Bea light⏎")
        while not hands.page.state.ended:
            await hands.type(keys_for_next_move(hands.page))
        before = hands.json["combatants"]["Bea"]
        await hands.type("K⏎Mniparty⏎aghoul⏎⇥⇥⌧dead⏎p⏎⏎")
        after = hands.json["combatants"]
        assert (list(after), after["Bea"]["wounds"], after["Bea"]["ammo"]) == (
            ["Bea", "Ghoul"],
            before["wounds"],
            before["ammo"],
        )
        assert before["ammo"]["machine-gun"] < 25

    hands.run(scene)


def test_a_file_changed_on_disk_is_reloaded_with_its_faults_in_place():
    path = Path("mine.toml")
    path.write_text("[[combatant]]\nname = 'A'\n")
    hands = Piloted(requests.Prepare(path))

    async def scene(hands):
        for text, words in (("name = 'A'\narmuor = 1\n", "↑ Unknown key"), ("name = 'Mended'\n", "› Mended")):
            path.write_text(f"[[combatant]]\n{text}")
            while words not in hands.screen:
                await hands.pilot.pause(0.05)
        await hands.type("+q")
        assert "not saved" in hands.screen and not hands.is_closed

    hands.run(scene)


def replaying(session):
    session.save_to(SAVE)
    session.close()
    return requests.ReplayFile(SAVE)


@pytest.mark.parametrize("seed", range(10))
def test_every_step_reached_forwards_backwards_or_by_seeking_is_the_state_that_was_played(seed):
    random = Random(seed)
    session = Fight("", random_rules(random), seed=seed).session
    played = {0: session.state}
    for _line in range(120):
        play_randomly(random, session, 1, ("undo", "redo", "reroll") * 3)
        played[len(session.history.steps)] = session.state
    hands, last = Hands(replaying(session)), len(session.history.steps)
    data = SAVE.read_bytes()
    assert [hands.press("→").page.state for _step in range(last)] == [played[step + 1] for step in range(last)]
    assert [hands.press("←").page.state for _step in range(last)] == [played[step] for step in reversed(range(last))]
    for step in random.sample(range(last + 1), 10):
        assert hands.press(f"g{step}⏎").page.state == played[step]
    assert SAVE.read_bytes() == data


STORY = (
    "start; next; next; attack Nell undefended dice 19 7; next; next; next; next; fear Rolf dice 1 1; kill Troll; end"
)


def test_stepping_by_turn_round_and_mark_playing_and_searching():
    hands = Hands(replaying(Fight(STORY).session))
    assert [hands.press(key).page.position for key in "nnnnNrRmmmb"] == [1, 2, 3, 5, 3, 8, 1, 4, 9, 10, 9]
    assert hands.shows(width=34).split("\n")[0].split() == ["!", "?", "†"]
    assert hands.press("/severe⏎").page.position == 4
    assert hands.press("+ ").page.next_tick == 0.5
    for _tick in range(9):
        hands.page.take_tick()
    assert (hands.page.position, hands.page.next_tick) == (11, None)


def test_a_click_on_the_timeline_seeks_and_playing_on_leaves_the_original_untouched():
    hands = Piloted(replaying(Fight(STORY).session))
    data = SAVE.read_bytes()

    async def scene(hands):
        await hands.click("!", "action")
        await hands.type("pn")

    hands.run(scene)
    assert (len(read_save(hands.page.journal.path).entries), SAVE.read_bytes()) == (5, data)


def test_the_export_and_summary_keys():
    hands, copied = Hands(replaying(Fight(STORY).session)), []
    hands.app_state.copy = copied.append
    assert "least likely" in hands.press("B").shows("overlay", 80, 40)
    hands.press("⎋Y⏎Yftr1⏎")
    assert ("## Summary" in Path("saves/exports/test-cast.md").read_text("utf-8"), "Round 2" in copied[0]) == (
        True,
        False,
    )


def test_saved_fights_are_listed_searched_renamed_and_trashed():
    fight = Fight("start; kill side:gang; end")
    hands = Hands(replaying(fight.session)).press("M")
    assert "round 1, won: law · 20" in hands.shows("list", 70, 30)
    assert hands.press("/won⏎tThe inn⏎").page.current.title == "The inn"
    assert (read_save(SAVE).entries, read_save(SAVE).notices) == (fight.session.entries, [])
    assert "replay" in hands.press("⏎").shows("header")
    hands.press("M/inn⏎x")
    assert (SAVE.exists(), read_save(Path("saves/trash/fight.toml")).entries) == (False, fight.session.entries)


@pytest.mark.parametrize("page", ["home", "prep", "replay", "watch"])
def test_ten_thousand_random_keys_and_clicks_break_no_page(page, monkeypatch):
    # What a simulation finds is tested elsewhere; here it would only start hundreds of processes.
    monkeypatch.setattr("tracker.analysis.simulation.Simulation._run", lambda _simulation: None)
    replaying(play_randomly(Random(1), Fight().session, 60))
    data, scenario = SAVE.read_bytes(), Path("mine.toml")
    scenario.write_bytes(CAST.read_bytes())
    request = {
        "home": requests.GoHome(),
        "prep": requests.Prepare(scenario),
        "replay": requests.ReplayFile(SAVE),
        "watch": requests.WatchFile(SAVE),
    }[page]
    hands = Hands(request)
    kind = type(hands.page)
    for shown in mash(hands, Random(2), 10_000):
        if not isinstance(shown, kind):
            hands.open(request)
    assert page == "home" or SAVE.read_bytes() == data
    assert read_scenario(scenario).scenario.title
