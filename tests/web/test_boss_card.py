"""What the players' pages show of a boss."""

from pathlib import Path

from tests.support import Fight
from tests.web.rendering import every_page
from tracker.storage.scenario.reading import read_scenario

BOSS = Path(__file__).parents[1] / "boss.toml"


def test_it_shows_the_phase_reached_and_not_how_many_are_left():
    fight = Fight("set Queen phase.3.armour=0; start", scenario=read_scenario(BOSS).scenario)
    assert ">phase" not in every_page(fight.session)
    assert '<span class="chip bad">phase 2</span>' in every_page(fight.play("wound Queen severe").session)
