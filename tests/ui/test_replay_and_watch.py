"""The replay and the watch."""

from pathlib import Path
from random import Random

import pytest

from tests.generators import play_randomly, random_rules
from tests.support import Fight
from tests.ui.driving import Hands, Piloted, mash
from tracker.storage.saves.save_file import read_save
from tracker.ui import requests

SAVE = Path("saves/fight.toml")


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
    assert hands.press("+ ").page.tick_interval == 0.5
    for _tick in range(9):
        hands.page.tick()
    assert (hands.page.position, hands.page.tick_interval) == (11, None)


def test_a_click_on_the_timeline_seeks_and_playing_on_leaves_the_original_untouched():
    hands = Piloted(replaying(Fight(STORY).session))
    data = SAVE.read_bytes()

    async def scene(hands):
        await hands.click("!", "action")
        await hands.type("pn")

    hands.run(scene)
    assert (len(read_save(hands.page.session.journal.path).entries), SAVE.read_bytes()) == (5, data)


@pytest.mark.parametrize("asked", [requests.ReplayFile(SAVE), requests.WatchFile(SAVE)], ids=["replay", "watch"])
def test_ten_thousand_random_keys_and_clicks_break_no_page(asked):
    replaying(play_randomly(Random(1), Fight().session, 60))
    data, hands = SAVE.read_bytes(), Hands(asked)
    kind = type(hands.page)
    for shown in mash(hands, Random(2), 10_000):
        if not isinstance(shown, kind):
            hands.open(asked)
    assert SAVE.read_bytes() == data
