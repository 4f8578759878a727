"""A hidden zone is off the players' map and out of all that they read, until they enter it or it is revealed."""

from pathlib import Path
from random import Random

import pytest

from tests.support import Fight, scenario_of
from tests.text.players.test_same_despite_secrets import SECRETS, Secret, Twins, assert_read_the_same
from tests.ui.driving import Hands
from tracker.session import Session
from tracker.text.exports.documents import export
from tracker.text.language.i18n import speaking
from tracker.text.narration.aloud import read_aloud
from tracker.text.narration.steps import line_of
from tracker.text.players.view import PlayersView
from tracker.ui.requests import PlayScenario

MANOR = """
[rules]
show_map = true
[zone]
hall = { next_to = ["stairs", "tunnel"] }
stairs = { next_to = "landing" }
landing = { next_to = "study" }
study = {}
tunnel = { hidden = true, next_to = ["study", "tunnel end"] }
"tunnel end" = {}
"часовня" = { hidden = true }
[[combatant]]
name = "Ida"
player = true
zone = "hall"
initiative = 20
[[combatant]]
name = "Tunnel Keeper"
zone = "tunnel"
initiative = 5
[[event]]
name = "the wall slides"
do = ["reveal tunnel on map"]
"""
SHOWN = "rule show_map=yes"
HIDDEN_ZONE = Secret(
    scenario='[zone.<vault|подпол>]\nhidden = true\nnext_to = "<court|gate>"\n'
    "[zone.attic]\nhidden = true\n<[zone.well]\nhidden = true|>",
    before=f"{SHOWN}; set Ogre zone=<vault|подпол>",
    lines=(
        "move to <vault|подпол> by Rat 1 force",
        "set Rat 2 zone=<vault|none>",
        "<fill well with fog rounds 2|>",
        "say look in <vault|attic>",
    ),
)


def manor(script=""):
    return Fight(f"start;{script}", scenario=scenario_of(MANOR))


def known(fight):
    return PlayersView(fight.session.history).known_zones()


def told(fight):
    return export(fight.session.history, "text", for_players=True)


# The map must also keep the secrets of who is hidden and who is in disguise.
WITH_THE_MAP = {
    "a hidden zone": HIDDEN_ZONE,
    **{name: SECRETS[name]._replace(before=f"{SHOWN}; {SECRETS[name].before}") for name in list(SECRETS)[:4]},
}


@pytest.mark.parametrize("name", WITH_THE_MAP)
def test_players_with_a_map_cannot_tell_two_fights_apart_by(name):
    random = Random(name)
    twins = Twins(WITH_THE_MAP[name], random.randrange(1000))
    assert twins.play_through() > 0.5
    twins.ask_a_player()
    assert known(twins.fights[0]) == known(twins.fights[1])
    assert_read_the_same(*twins.fights, random)


def test_one_who_stands_there_is_elsewhere():
    view = PlayersView(manor().session.history)
    assert [figure.stem for figure in view.zone_map().elsewhere.standing] == ["Tunnel Keeper"]
    assert [standing.zone for standing in view.standings()] == ["hall", None]
    assert view.known_zones() == ["hall", "stairs", "landing", "study", "tunnel end"]


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ("steps from the tunnel", "steps from somewhere"),
        ("the Tunnel Keeper is at the tunnel end", "the Tunnel Keeper is at the tunnel end"),
        ("шаги из часовни", "шаги из некоего места"),
        ("он в часовне", "он в некоем месте"),
    ],
)
def test_its_name_is_masked_in_the_gms_words(said, read):
    assert PlayersView(manor().session.history).words(said) == read


def test_nothing_about_it_is_read_aloud():
    fight = manor("move to часовня by Tunnel Keeper force; fill часовня with smoke")
    assert "часовня" not in repr(read_aloud(fight.session.history.steps)).lower()


@pytest.mark.parametrize(
    "line",
    [
        "reveal tunnel on map",
        "reveal tunnel on the map",
        "показать tunnel на карте",
        "trigger the wall slides",
        "move to tunnel",
        "move to tunnel end",
        "set Ida zone=tunnel",
    ],
)
def test_it_is_revealed_for_good_and_undo_hides_it_again(line):
    fight = manor(line)
    assert "New on the map: tunnel" in told(fight)
    assert "tunnel" in known(fight.play("set Ida zone=hall"))
    assert "tunnel" not in known(fight.play("undo; undo"))


def test_players_take_no_short_cut_that_they_do_not_know():
    fight = manor("move to study")
    assert (fight["Ida"]["actions"], "tunnel" in known(fight)) == (0, False)


def test_a_hidden_player_and_a_revealed_group_leave_it_hidden():
    assert "tunnel" not in known(manor("hide Ida; move to tunnel"))
    fight = manor("hide Tunnel Keeper; reveal zone:tunnel")
    assert (fight["Tunnel Keeper"]["hidden"], "tunnel" in known(fight)) == (False, False)


def test_hiding_covers_the_past_and_survives_the_save_and_the_script():
    fight = manor("move to study by Tunnel Keeper force; hide study on map")
    assert "study" not in told(fight)
    assert "hide study on map" in export(fight.session.history, "script")
    with speaking("ru"):
        assert line_of(fight.session.history.steps[-1]) == "скрыть study на карте"
    fight.session.save_to(Path("manor.toml"))
    fight.session.close()
    reopened = Session.resume(Path("manor.toml"))
    assert reopened.state == fight.state
    reopened.close()


def test_refusals():
    assert manor().refusal("hide hall on map") == "zone-in-sight"
    assert manor().refusal("hide moat on map") == "unknown-name"
    assert Fight().refusal('hide "moat" on map') == "no-map"


def test_a_key_in_the_zone_view_hides_and_reveals():
    hands = Hands(PlayScenario(scenario_of(MANOR))).press(":start⏎\\2z")
    assert hands.page.state.scenario.zone["stairs"].hidden
    assert not hands.press("\\2z").page.state.scenario.zone["stairs"].hidden
