"""The map as the players and the GM see it, and the lines that tell of several at once."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import Fight, scenario_of
from tests.ui.driving import Hands
from tests.web.rendering import every_page
from tracker.storage.scenario.reading import blank_scenario, read_scenario
from tracker.text.exports.documents import export
from tracker.text.maps.model import gm_map
from tracker.text.players.view import PlayersView
from tracker.ui.panels.map_drawing import MapDrawing
from tracker.ui.requests import WatchFile
from tracker.ui.router.rows import width_of
from tracker.web.map import pictures

SCENARIOS = Path(__file__).parents[3] / "scenarios"
PEOPLE = """
[weapon.hook]
name = "rusty hook"
[[combatant]]
name = "Ida"
player = true
side = "crew"
zone = "quay"
initiative = 20
[[combatant]]
name = "Mate"
side = "crew"
zone = "quay"
initiative = 1
[[combatant]]
name = "Raider"
count = 4
side = "gang"
zone = "hold"
weapons = ["hook"]
initiative = 10
"""
ZONES = '[zone]\nquay = { next_to = "deck" }\ndeck = { next_to = "hold" }\nhold = {}\n'
RUN = "next; move to deck; next; note slow; move to deck; next; move to deck"


def ship(script="", zones=ZONES, show_map="true"):
    return Fight(f"start;{script}", scenario=scenario_of(f"[rules]\nshow_map = {show_map}\n{zones}{PEOPLE}"))


def view_of(fight):
    return PlayersView(fight.session.history)


def who_is_where(zone_map):
    return {zone.name: [(figure.numbered_name, figure.side) for figure in zone.standing] for zone in zone_map.zones}


def told(fight, language="en"):
    return export(fight.session.history, "text", for_players=True, language=language)


def test_copies_are_folded_but_for_the_fallen_and_whoever_has_the_turn():
    zone_map = view_of(ship("kill Raider 4; next")).zone_map()
    assert who_is_where(zone_map) == {
        "quay": [("Ida", 0), ("Mate", 2)],
        "deck": [],
        "hold": [("Raider 1", 1), ("Raider 2, 3", 1)],
    }
    assert [figure.numbered_name for figure in zone_map.zones[2].fallen] == ["Raider 4"]
    assert zone_map.links == ((0, 1), (1, 2))


def test_an_ally_under_an_alias_is_one_of_the_others():
    assert who_is_where(view_of(ship("set Mate alias=Stranger")).zone_map())["quay"] == [("Ida", 0), ("Stranger", 1)]


def test_the_rule_shows_places_air_and_weapons_and_without_it_all_are_withheld():
    script = "fill hold with smoke; move to deck by Raider 1 force; attack Ida with hook by Raider 2 force"
    shown = ship(script)
    withheld = ship(script, show_map="false")
    for words in ("rusty hook", "moves → deck", "hold fills"):
        assert words in told(shown)
        assert words not in told(withheld)
    assert (view_of(shown).air(), view_of(withheld).air()) == (["hold: smoke"], [])
    assert [view_of(fight).standings()[2].zone for fight in (shown, withheld)] == ["hold", None]
    assert view_of(withheld).zone_map() is None
    assert 'role="group" aria-label="Map' in every_page(shown.session)
    assert 'role="group" aria-label="Map' not in every_page(withheld.session)
    assert view_of(withheld.play("rule show_map=yes")).zone_map()


def test_a_label_keeps_its_place_when_it_is_left_and_a_hidden_one_adds_none():
    fight = ship("hide Mate; set Mate zone=mast; move to deck; set side:gang zone=deck", zones="")
    assert view_of(fight).known_zones() == ["quay", "hold", "deck"]
    assert [zone.name for zone in gm_map(fight.state).zones] == ["quay", "hold", "deck", "mast"]
    assert view_of(ship(zones="", show_map="false")).known_zones() == ["quay"]


def test_with_no_zone_there_is_no_map():
    assert view_of(Fight(rules="show_map = true", script="set all zone=none; start")).zone_map() is None


def test_new_and_bundled_scenarios_show_the_map():
    files = [file for file in SCENARIOS.glob("*.toml") if not re.search("party|отряд", file.name)]
    assert all(read_scenario(file).scenario.rules.show_map for file in files)
    assert blank_scenario("New").rules.show_map


def test_arrivals_are_one_line():
    fight = ship("add Rat count=6")
    assert fight.log.count("join") == 1
    assert "Six Rats join the fight" in fight.log
    assert "Six Rats join the fight" in told(fight)
    assert "Шестеро матросов вступают в бой" in told(ship("add Матрос count=6"), "ru")


def test_a_run_of_moves_is_one_line_with_its_destination():
    assert re.findall(".*move.*", told(ship(RUN))) == ["Three Raiders move → deck"]
    assert re.findall(".*move.*", told(ship(RUN, show_map="false"))) == ["Three Raiders move"]
    broken = told(ship("next; move to deck; say halt; next; move to deck"))
    assert re.findall(".*move.*", broken) == ["Raider 1 moves → deck", "Raider 2 moves → deck"]


def test_a_deed_after_a_run_of_moves_stands_under_its_own_turn():
    def last_lines(script):
        view = view_of(ship(script))
        lines = [line.text for place in range(len(view.steps)) for line in view.folded(place) if not line.indent]
        return [" ".join(line.split()[:3]) for line in lines[lines.index("Three Raiders move → deck") + 1 :]]

    attack = "attack Ida undefended force dice 2"
    assert last_lines(f"{RUN}; {attack}; {attack}") == ["▶ Raider 3", "Raider 3 attacks", "Raider 3 attacks"]
    assert last_lines(f"{RUN}; next; {attack}") == ["▶ Raider 4", "Raider 4 attacks"]


def test_a_zone_with_no_forms_is_not_new_because_another_has_them():
    zones = ZONES.replace("hold = {}", 'hold = { forms = ["hold", "b", "c", "d", "e", "f"] }')
    assert re.findall(".*move.*", told(ship("move to deck", zones))) == ["Ida moves → deck"]


def test_a_view_that_follows_a_run_says_when_its_earlier_lines_change():
    fight = ship()
    view = view_of(fight)
    kept = {}
    for line in [*RUN.split(";"), "undo", "say halt", "move to deck"]:
        edition = view.edition
        fight.play(line)
        view.refresh()
        if view.edition != edition:
            kept = {}
        places = range(len(view.steps))
        kept = {place: kept[place] if place in kept else view.folded(place) for place in places}
        assert list(kept.values()) == list(map(view_of(fight).folded, places))


def maze():
    names = [
        f"<b>Заброшенная насосная станция {number}" if number % 5 else "щ" * 40 + str(number) for number in range(30)
    ]
    zones = [f'"{name}" = {{ next_to = "{names[(place * 7 + 1) % 30]}" }}' for place, name in enumerate(names)]
    fight = ship(zones="[zone]\nquay = {}\nhold = {}\n" + "\n".join(zones) + "\n")
    return fight.play(
        "; ".join(f"add Stranger{letter} zone=quay" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX") + ";add Lost"
    )


def test_thirty_zones_and_long_names_stay_inside_their_boxes():
    fight = maze()
    for picture in pictures(view_of(fight).zone_map()):
        for box in picture.boxes:
            assert all(label.x + label.width <= box.width and label.y < box.height for label in box.contents.labels)
    for width in (30, 76, 116):
        assert all(width_of(row.spans) <= width for row in MapDrawing(gm_map(fight.state), width, 0).rows)
    drawn = re.search("<svg.*?</svg>", every_page(fight.session), re.DOTALL)[0]
    assert any(text.startswith("<b>") for text in ElementTree.fromstring(drawn).itertext())


def test_no_box_on_the_tv_moves_when_people_do():
    def boxes(fight):
        return [box[:4] for box in pictures(view_of(fight).zone_map())[0].boxes]

    assert boxes(ship()) == boxes(ship("set all zone=deck; add Rat count=20 zone=deck"))


@pytest.mark.parametrize(("height", "is_drawn"), [(30, True), (8, False)])
def test_watch_draws_the_map_if_it_fits(height, is_drawn):
    fight = ship(RUN)
    fight.session.save_to(Path("ship.toml"))
    fight.session.close()
    shown = Hands(WatchFile(Path("ship.toml"))).shows("log", 60, height)
    assert ("● Ida" in shown.replace("\u00a0", " ")) == is_drawn
    assert "Three Raiders move → deck" in shown
