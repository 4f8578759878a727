"""Offers among 200 combatants, against `n` at a table of 12 through a real pseudo-terminal."""

import time
from statistics import median

from tests.support import scenario_of
from tools.bench.screens import key_time, table
from tracker.rules.offers.likeliest import likeliest_picks
from tracker.rules.offers.listing import offers_of
from tracker.session import Session
from tracker.session.players.own_turn import players_offers
from tracker.text.players.view import PlayersView

# The hero has something of every kind, and a friend or an enemy in every zone.
SCENARIO = """
title = "Bench"
weapon.rifle = { range = "ranged", skill = "firearms", lethality = 4, burst = 3, ammo = 30 }
weapon.knife = { lethality = 1 }
grenade.lemon = { kind = "frag" }
ability.storm = { area = true, resist = "dexterity", lethality = 2 }
ability.mend = { range = "melee", heal = 1 }
zone = { west = { next_to = "middle" }, middle = { next_to = "east" }, east = {} }
template.hero = { weapons = ["rifle", "knife"], grenades = { lemon = 2 }, abilities = ["storm", "mend"] }
combatant = [
    { name = "Hero", template = "hero", side = "blue", zone = "west", player = true, initiative = 40 },
    { name = "Blue", side = "blue", zone = "west", count = 99 },
    { name = "Red", side = "red", zone = "middle", count = 50 },
    { name = "Black", side = "red", zone = "east", count = 50 },
]"""


def median_time(work):
    times = []
    for _run in range(30):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return median(times)


def offers(folder, report):
    with table(folder, 12, 10) as terminal:
        next_time = median(key_time(terminal, "n") for _turn in range(30))
    session = Session.new(scenario_of(SCENARIO), seed=1)
    session.execute("start")
    state = session.state
    hero = state[state.active]
    view = PlayersView(session.history, shows_zones=True)

    def whole_list():
        return [(offer.objection, offer.targets, likeliest_picks(offer)) for offer in offers_of(state, hero)]

    def players_list():
        return players_offers(session, view, hero.id).offers

    report("offers among 200, with targets and likeliest", median_time(whole_list), next_time, 1)
    report("the same for a player, filtered and in words", median_time(players_list), next_time, 1)
