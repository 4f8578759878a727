"""A page says what a deed will come to, and why something is missing, before the player has to ask."""

import re

import pytest

from tests.web.rendering import every_page, own_parts
from tracker.session import Session
from tracker.storage.disk.paths import bundled_folder
from tracker.storage.scenario.reading import read_scenario


def evening(first, *lines):
    scenario = read_scenario(bundled_folder() / "evening-1.toml").playable
    return Session.new(scenario, 3).played_on([f"init {first} 40", "start", *lines])


def form_of(session, offer):
    return re.search(f'<form data-offer="{offer}">.*?</form>', own_parts(session), re.DOTALL)[0]


@pytest.mark.parametrize(
    ("who", "offer"), [("Vera", "attack:carbine"), ("Vera", "throw:flashbang"), ("Lida", "cast:ignite")]
)
def test_a_deed_that_cover_would_waste_warns(who, offer):
    form = form_of(evening(who), offer)
    assert re.findall('value="([^"]+)"[^>]*data-sheltered', form) == ["Lookout"]
    assert "safe from this" in form


def test_help_lists_friends_first_and_says_why_one_is_missing():
    lines = ["move to crest by Lida force", "wound Lida light"]
    form = form_of(evening("Timur", *lines), "cast:first-aid")
    assert " checked" not in form
    assert re.search('class="missing dim"><b>Lida</b>.*light wound.*<small>.+</small>', form, re.DOTALL)
    form = form_of(evening("Timur", *lines, "wound Gleb light"), "cast:first-aid")
    assert re.search('name="targets" value="([^"]+)"[^>]* checked', form)[1] == "Gleb"


def test_only_a_turn_that_opens_with_no_actions_says_why():
    assert "began with no actions" not in own_parts(evening("Vera", "act waits", "act waits", "act waits"))
    session = evening("Vera", *["attack Gleb with carbine dodge force rolled Vera 1 rolled Gleb 20"] * 3)
    while session.state[session.state.active].name != "Gleb":
        session.execute("next")
    assert "began with no actions" in own_parts(session)


@pytest.mark.parametrize(("language", "words"), [("en", "from the zone"), ("ru", "получает эффект")])
def test_a_cloud_takes_one_line_for_all_whom_it_treats_alike(language, words):
    page = every_page(evening("Vera", "throw smoke at road"), language)
    log = page.partition('<div id="steps">')[2].partition('<div id="begun">')[0]
    assert log.count(words) == 1 and "Timur" in log.partition("Vera")[2]
