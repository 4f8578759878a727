from random import Random

import pytest

from tests.generators import play_randomly, random_scenario
from tests.support import Fight, powered, scenario_of
from tracker.analysis.tactics.caches import clear_caches, tactics_cache
from tracker.analysis.tactics.choice import choose
from tracker.fight.commands import Next
from tracker.fight.conditions import LABEL
from tracker.fight.definitions import Definition
from tracker.fight.facts.body import EffectGained
from tracker.fight.facts.encounter import Defined
from tracker.fight.sheet import Effect
from tracker.rules.decide import refusal_of
from tracker.session import Session
from tracker.text.grammar import write

ARENA = """
rules.down_after = { severe = 1, medium = 3 }
zone = { a = { next_to = "b" }, b = { next_to = "c" }, c = { next_to = "d" }, d = {}, island = {} }
condition.acid.each_turn = { lethality = 3 }
condition.rooted.forbids = "move"
condition.tied.forbids = "attack"
ability.cure = { heal = 2 }
ability.wall = { effect = { name = "walled", turns = 3, mod = 5, on = "damage" } }
ability.howl = { actions = 0, area = true, fear = true }
ability.doom = { lethality = 12, uses = 1 }
weapon.sling = { range = "ranged", lethality = 0 }
weapon.drill = { range = "ranged", lethality = 2, behind_armour = true }
weapon.cannon = { range = "ranged", lethality = 6, burst = 2, ammo = 4 }
weapon.pebbles = { range = "ranged", lethality = 0, ammo = 1 }
weapon.maul = { lethality = 6 }
template.foe = { side = "foes", zone = "c", initiative = 1, defence = "never", weapons = "sling" }
combatant = [
    { name = "Me", side = "us", zone = "a", initiative = 9, weapons = "sling" },
    { name = "Pal", side = "us", zone = "a", initiative = 5, weapons = "cannon" },
    { name = "Foe", template = "foe" },
    { name = "Other", template = "foe", away = true },
]"""


def turn(script="", prefer=()):
    """The lines of the first combatant's turn, in which every attack misses."""
    fight, lines = Fight(f"start;{script}", scenario=scenario_of(ARENA)), []
    while not isinstance(command := choose(fight.state, prefer), Next):
        lines.append(write(command, fight.state))
        fight.play(f"{lines[-1]} dice 1 1" if lines[-1].startswith("attack") else lines[-1])
        assert len(lines) < 10
    return lines


SHOT, MAUL, PEBBLE = (f"attack Foe with {weapon}" for weapon in ("sling", "maul", "pebbles"))
# A blow would make Foe spend an action on a block, which a shot would not.
BY_THE_ACID = (
    "set Me zone=b weapons=pebbles ammo.pebbles=0; set Foe defence=auto strength=3 dexterity=-2 armour=9; "
    "fill c with acid"
)


@pytest.mark.parametrize(
    ("script", "opening"),
    [
        ("set Me weapons=sling,cannon", ["attack Foe with cannon x2", "attack Foe with cannon x2", "reload cannon"]),
        ("set Me weapons=cannon,drill; set Foe armour=15", ["attack Foe with drill"]),
        ("set Me weapons=cannon,sling ammo.cannon=0", ["reload cannon", "attack Foe with cannon x2"]),
        ("set Me weapons=maul", ["move to c", "attack Foe with maul"]),
        ("set Me weapons=maul actions=1", ["move to b"]),
        ("set Me weapons=sling,drill; set Foe endurance=50", ["attack Foe with drill"]),
        ("cover Foe", ["move", "attack Foe with sling flank"]),
        ("set Me abilities=doom", ["cast doom at Foe"]),
        ("set Me abilities=cure; wound Pal medium; wound Pal medium", ["cast cure at Pal"]),
        ("set Me abilities=cure", [SHOT]),
        ("set Me abilities=wall", ["cast wall at Pal"]),
        ("set Me grenades.frag=1; enter Other", ["throw frag at Foe, Other"]),
        ("set Me grenades.frag=1; enter Other; set Pal zone=c; surrender Other", [SHOT]),
        ("set Me grenades.frag=1; enter Other; surrender Other", [SHOT]),
        ("add Hawk owner=Me kind=familiar away=yes", ["summon Hawk"]),
        ("set Me artifacts=agents-a1,commander; wound Me medium", ["use Me replication"]),
        ("fill a with acid", ["move to b", SHOT]),
        ("fill a with acid; fill b with acid", ["move to c"]),
        ("fill a with acid; effect Me rooted", [SHOT]),
        ("enter Other; wound Other medium; wound Other medium", ["attack Other with sling"]),
        ("enter Other; down Other", [SHOT]),
        ("enter Other; hide Other; set Other weapons=cannon", [SHOT]),
        ("enter Other; set Other weapons=cannon", ["attack Other with sling"]),
        ("fear Me of Pal dice 1 2", ["attack Pal with sling"]),
        ("fear Me of Pal dice 1 2; down Pal", [SHOT]),
        ("set Me zone=c; fear Me dice 1 3", ["move to b"]),
    ],
)
def test_a_turn_opens_with(script, opening):
    assert turn(script)[: len(opening)] == opening


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        ("set Me tactics=careful", [SHOT, SHOT, SHOT, "cover Me"]),
        ("set Me tactics=cover; cover Foe", ["cover Me"]),
        ("set Me tactics=cover; wound Me medium", ["cover Me"]),
        ("set Me abilities=howl; set Foe spirit=5", ["cast howl at Foe", SHOT, SHOT, SHOT]),
        ("set Me weapons=maul zone=c; fill c with acid", ["attack Foe with maul", "attack Foe with maul", "move to b"]),
        ("set Me weapons=maul zone=b; fill c with acid", ["move to c", MAUL, "move to b"]),
        ("set Me weapons=maul zone=b actions=2; fill c with acid", ["move to c", MAUL]),
        ("set Me weapons=maul; fill c with acid", ["move to c", MAUL]),
        ("set Me weapons=maul zone=b; fill c with acid; move", []),
        ("set Me weapons=maul; fill c with acid; move", ["move to b"]),
        (f"{BY_THE_ACID}; set Me weapons=pebbles", ["reload pebbles", PEBBLE, "reload pebbles"]),
        (f"{BY_THE_ACID}; set Me weapons=pebbles,maul", ["move to c", MAUL, "move to b"]),
        (f"{BY_THE_ACID}; set Me weapons=pebbles,maul; move", ["reload pebbles", PEBBLE]),
        ("set Me weapons=maul zone=island", []),
        ("set Me weapons=maul; effect Me rooted", []),
        ("set Me tactics=careful; effect Me paralysed", []),
        ("effect Me tied", []),
        ("surrender Foe", []),
        ("down Foe", []),
    ],
)
def test_a_whole_turn(script, lines):
    assert turn(script) == lines


def test_those_preferred_are_attacked_if_they_can_be():
    script = "enter Other; set Other armour=9"
    assert (turn(script)[0], turn(script, prefer=[3])[0]) == (SHOT, "attack Other with sling")
    assert turn(f"{script}; down Other", prefer=[3])[0] == turn(script, prefer=[1])[0] == SHOT


def test_of_equals_the_one_who_acts_next_is_attacked():
    assert turn("enter Other; init Other 3")[0] == "attack Other with sling"


def test_fire_is_spread_among_players():
    fight = Fight("add foe x8; add Pal x3; set side:us player=yes; start", scenario=scenario_of(ARENA))
    aims = [choose(fight.play("next").state) for _turn in range(13)]
    ours = [aim.targets[0] for aim in aims if fight.state[aim.targets[0]].sheet.side == "us"]
    assert len(ours) >= 8 and len(set(ours)) >= 3


def test_a_players_defence_is_chosen_only_in_a_simulation():
    fight = powered("start; set Ogre zone=gate abilities=none; set Vesta zone=roof; set Bram strength=5; next; next")
    assert choose(fight.state).defences == {}
    assert choose(fight.state, for_players=True).defences[1].kind == "counter"
    assert choose(fight.play("set Bram player=no").state).defences[1].using == "scythe"


# The short way from the yard to the hall is through the tunnel, and the vault lies beyond a second one.
TUNNELS = """
zone.yard.next_to = ["tunnel", "lane"]
zone.tunnel = { next_to = "hall", hidden = true }
zone.lane.next_to = "stairs"
zone.stairs.next_to = "hall"
zone.hall.next_to = "shaft"
zone.shaft = { next_to = "vault", hidden = true }
zone.vault = {}
combatant = [
    { name = "Ann", side = "us", player = true, actions = 2, initiative = 9, zone = "yard" },
    { name = "Foe", side = "foes", initiative = 1, zone = "hall" },
]"""


@pytest.mark.parametrize(("zone", "first_stop"), [("hall", "stairs"), ("vault", "tunnel")])
def test_a_player_is_moved_only_as_far_as_the_way_round_a_hidden_zone_allows(zone, first_stop):
    state = Fight(f"start; set Foe zone={zone}", scenario=scenario_of(TUNNELS)).state
    move = choose(state)
    assert (move.zone, refusal_of(state, move)) == (first_stop, None)


@pytest.mark.parametrize("seed", range(20))
def test_the_choice_is_allowed_and_does_not_depend_on_what_is_remembered(seed):
    random = Random(seed)
    session = play_randomly(random, Session.new(random_scenario(random), seed).played_on(["start"]), 60)
    states = [played.after for played in session.history.steps]
    chosen = [choose(state) for state in states]
    assert [refusal_of(*pair) for pair in zip(states, chosen, strict=True)] == [None] * len(states)
    for state, command in random.sample(list(zip(states, chosen, strict=True)), 6):
        clear_caches()
        assert choose(state) == command


def test_a_fight_keeps_its_cache_when_a_library_condition_comes_in_but_not_for_a_label_of_that_name():
    session = Session.new(scenario_of('combatant = [{ name = "Ann" }, { name = "Bob" }]'), seed=1)
    before = session.played_on(["start"]).state
    assert "burning" not in before.scenario.condition
    label = EffectGained(1, Effect("burning"))
    rules = Defined("burning", Definition(condition=before.scenario.library_condition["burning"]))
    labelled = label.apply(before)
    assert tactics_cache(rules.apply(labelled)) is tactics_cache(before)
    assert tactics_cache(labelled).scenario.rules_for("burning") == LABEL
