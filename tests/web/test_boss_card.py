"""What the players' pages show of a boss."""

import re
from pathlib import Path

from tests.support import Fight
from tests.web.rendering import every_page
from tracker.session import Session
from tracker.storage.disk.paths import bundled_folder
from tracker.storage.scenario.reading import read_scenario

BOSS = Path(__file__).parents[1] / "boss.toml"


def test_it_shows_the_phase_reached_and_not_how_many_are_left():
    fight = Fight("set Queen phase.3.armour=0; start", scenario=read_scenario(BOSS).scenario)
    assert ">phase" not in every_page(fight.session)
    assert '<span class="chip bad">phase 2</span>' in every_page(fight.play("wound Queen severe").session)


def warden(*lines):
    scenario = read_scenario(bundled_folder() / "warden.toml").playable
    return Session.new(scenario, 3).played_on(["init Kira 9", "init Anton 8", *lines])


def test_the_wounds_of_an_earlier_phase_stand_apart():
    page = every_page(warden("start", *["wound Warden medium"] * 5))
    order = page.partition('id="order"')[2].partition("</section>")[0]
    assert ">medium wound" in order and "old wounds that do not count: 4" in order


def test_a_second_turn_in_a_row_is_called_so():
    assert "next: Warden again" in every_page(warden("init Vesna 7", "init Warden 40", "start"))


def test_a_fireball_starts_on_the_whole_zone_and_has_charges():
    page = every_page(warden("set Kira zone=dais", "init Vesna 50", "start"))
    form = page.partition('<form data-offer="attack:fireball">')[2].partition("</form>")[0]
    assert sorted(re.findall('name="targets" value="([^"]+)"[^>]* checked', form)) == ["Kira", "Warden"]
    assert "charges\u00a01/1" in form
