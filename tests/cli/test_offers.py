"""`tracker offers`."""

import json
from pathlib import Path

from tests.support import POWERS, powered, tracker


def listed(*arguments):
    done = tracker("offers", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def essentials(listing, deed):
    offer = next(offer for offer in listing["offers"] if offer["deed"] == deed)
    return [offer[key] for key in ("with", "actions", "targets", "why_not")]


def saved(script):
    session = powered(script).session
    session.save_to(Path("fight.toml"))
    session.close()
    return "fight.toml"


def test_a_scenario_gives_the_offers_of_its_first_turn():
    listing = listed(POWERS)
    assert listing["who"] == "Vesta"
    assert essentials(listing, "attack") == ["needle", 1, ["Ogre", "Rat 1", "Rat 2", "Bram"], None]
    assert essentials(listing, "move") == [None, 1, ["court", "crypt"], None]


def test_the_players_get_labels_and_no_secret():
    save = saved("set Ogre alias=Stranger; hide Rat 2; start; effect Bram held secret")
    assert "held" in essentials(listed(save, "--for", "Bram"), "move")[-1]
    listing = listed(save, "--for", "Bram", "--players")
    assert essentials(listing, "attack") == ["gun", 1, ["Stranger", "Rat 1", "Vesta"], None]
    assert essentials(listing, "move")[-1] is None
    assert listed(save, "--for", "Ogre", "--players") == {"who": "Stranger", "demand": None, "offers": []}
    assert "Players see only their own" in tracker("offers", save, "--for", "Ogre", "--players").stdout


def test_the_text_has_a_line_for_each_offer():
    lines = tracker("offers", POWERS, "--for", "Bram", "--lang", "ru").stdout.splitlines()
    assert lines[0] == "Bram"
    assert "  Переместиться · 1 действие · court (1), crypt (2)" in lines


def test_for_takes_one_known_name():
    for name in ("Nobody", "side:pests"):
        done = tracker("offers", POWERS, "--for", name)
        assert (done.returncode, done.stdout) == (2, "")
