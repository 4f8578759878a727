"""The map on the pages: the key that turns it on, and how it lies on a TV."""

import re

import pytest

from tests.support import ROOT, Fight
from tests.web.hosting import hosted
from tests.web.rendering import _board
from tracker.storage.scenario.reading import read_scenario

AILMENTS = "wound Tomas light; wound Tomas medium; wound Tomas severe; wound Tomas graze; effect Tomas blind"
# Whatever is drawn, and lies even partly outside the part of the page that should hold it.
CUT_OFF = """([inner, outer]) => [...document.querySelectorAll(inner)].filter((element) => {
  const own = element.getBoundingClientRect();
  const frame = element.closest(outer).getBoundingClientRect();
  return own.width && (own.right > frame.right + 1 || own.bottom > frame.bottom + 1);
}).map((element) => element.textContent)"""


@hosted
async def test_a_key_beside_the_links_gives_open_pages_the_map_and_undo_takes_it_back(evening):
    evening.do("set Ida zone=yard", "start")
    tv = await evening.phone()
    assert tv.first_news["parts"]["map"] == ""
    assert "players see the map" in evening.press("@m").shows("overlay", 76, 20)
    assert "Yard" in (await tv.news())["parts"]["map"]
    evening.press("⎋u")
    assert (await tv.news())["parts"]["map"] == ""
    assert (await tv.get("map.css"))[0] == 200


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_tv_shows_the_map_beside_the_order_and_all_that_ails_a_fallen_hero(new_page, language):
    fight = Fight(f"start; {AILMENTS}", scenario=read_scenario(ROOT / "scenarios/siege.toml").scenario)
    html = re.sub('<link rel="stylesheet".*|<script.*', "", _board(fight.session, language).page("page.html", None))
    page = new_page()
    page.set_viewport_size({"width": 1280, "height": 720})
    page.set_content(html)
    for name in ("page.css", "map.css"):
        page.add_style_tag(path=ROOT / "tracker/web/static" / name)
    drawing = page.locator("#map .wide").bounding_box()
    assert drawing["width"] > 1280 * 0.6
    assert drawing["x"] + drawing["width"] <= page.locator("#order").bounding_box()["x"]
    assert drawing["y"] + drawing["height"] <= page.locator("#story").bounding_box()["y"]
    assert page.locator("#map .wide .figure.active").count() == 1
    assert page.locator("#order .down .chips .chip:visible").count() >= 5
    assert page.evaluate(CUT_OFF, ["#order .down .chip", "li"]) == []
