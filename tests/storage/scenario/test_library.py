"""The library's powers: what they do, when their rules hold, and how a party takes them along."""

from pathlib import Path

import pytest

from tests.support import Fight, scenario_of, tracker
from tracker.storage.campaign.party import party_text
from tracker.storage.scenario.reading import library, read_scenario

CAST = """combatant = [
  {{ name = "Ann", side = "a", zone = "hall", initiative = 20, items = {{ medkit = 1 }}, {ann} }},
  {{ name = "Bob", side = "b", zone = "hall", initiative = 10, {bob} }},
]
"""


def fight(script, ann="", bob="", extra=""):
    text = CAST.format(ann=ann or "spirit = 0", bob=bob or "spirit = 0")
    return Fight(f"start;{script}", scenario=scenario_of(text + extra))


@pytest.mark.parametrize(
    ("text", "live"),
    [
        ("combatant = [{ template = 'mage' }, { template = 'behemoth' }, { template = 'field-medic' }]", set()),
        ("combatant = { name = 'A', effects = 'stunned', immune = 'gas' }", set()),
        ("combatant = { template = 'bog-troll' }", {"regenerating", "burning", "fire"}),
        ("combatant = { name = 'A', abilities = 'stun', weapons = 'torch' }", {"stunned", "burning"}),
        ("template.t.grenades = 'incendiary'", {"fire", "burning"}),
        ("artifact.ring.abilities = 'щит'", {"щит"}),
        ("zone.hall.effect = 'smoke'", {"smoke"}),
        ("rules.hold_failure.blink.effect = 'slowed'", {"slowed"}),
        ("zone.hall = {}\nevent = { do = 'fill hall with gas' }", {"gas"}),
        ("[condition.fire]", {"fire", "burning"}),
    ],
)
def test_a_condition_has_rules_only_where_the_scenario_names_it(text, live):
    scenario = scenario_of(text)
    assert scenario.condition == {key: library().condition[key] for key in live}
    assert scenario.library_condition.keys() == {key for key in library().condition if key.isascii()} - live


def test_a_stun_set_by_hand_stays_a_label_beside_the_librarys_mage():
    played = fight("effect Ann stunned; attack Bob dice 1 20", ann="template = 'mage'")
    assert played["Ann"]["effects"] == {"stunned": None}


@pytest.mark.parametrize(
    ("ability", "dice", "effects"),
    [
        ("shield", "", {"shielded": 2}),
        ("stun", "dice 20 1", {"stunned": 1}),
        ("ignite", "dice 20 1", {"burning": 3}),
        ("slow", "dice 20 1", {"slowed": 2}),
        ("telekinesis", "dice 20 1", {"grabbed": None}),
        ("grab", "dice 20 1", {"grabbed": None}),
        ("grab", "dice 1 20", {}),
        ("terror", "dice 20 1 3 3", {"fleeing": 1}),
        ("roar", "dice 3 3", {"fleeing": 1}),
        ("stomp", "dice 1", {"off-balance": 1}),
        ("rally", "", {"inspired": 2}),
        ("em-pulse", "dice 14", {"jammed": 2}),
    ],
)
def test_an_ability_gives_its_effect(ability, dice, effects):
    assert fight(f"cast {ability} at Bob {dice}", f"abilities = '{ability}'")["Bob"]["effects"] == effects


@pytest.mark.parametrize(("cast", "effect"), [("dispel", "slowed"), ("calm", "fleeing"), ("douse", "burning")])
def test_an_ability_ends_an_effect(cast, effect):
    dice = "" if cast == "douse" else "dice 11"
    played = fight(f"cast {cast} at Bob {dice}", f"abilities = '{cast}'", f"effects = ['{effect}', 'wet']")
    assert played["Bob"]["effects"] == {"wet": None}


def test_healing_and_first_aid():
    hurt = "wounds = 'severe'"
    assert fight("cast heal at Bob dice 11", "abilities = 'heal'", hurt).wounds("Bob") == ["light"]
    played = fight("cast first-aid at Bob", "abilities = 'first-aid'", hurt)
    assert (played.wounds("Bob"), played.wounds("Bob", "bleeding")) == (["medium"], [False])
    assert played["Ann"]["items"] == {"medkit": 0}


@pytest.mark.parametrize(("torch", "burning"), [("torch", "burning"), ("факел", "горение")])
def test_the_troll_regenerates_until_burnt_by_a_torch_of_either_language(torch, burning):
    played = fight("wound Bob severe; next; next", f"weapons = '{torch}'", "template = 'bog-troll'")
    assert played.wounds("Bob") == ["medium"]
    played.play(f"effect Bob {burning}; next; next dice 20 20")
    assert played.wounds("Bob") == ["medium"]


def test_the_clouds_fill_a_zone():
    played = fight("throw smoke at zone:hall; throw gas at zone:hall; next dice 1", "grenades = ['smoke', 'gas']")
    assert played["Ann"]["effects"] == {"smoke": None, "gas": None, "poisoned": 2}
    assert fight("blast incendiary at zone:hall; next dice 1 20")["Ann"]["effects"] == {"fire": None, "burning": 3}


@pytest.mark.parametrize("typed", ["s", "sh"])
def test_a_prefix_still_means_the_grenade_that_is_carried(typed):
    assert fight(f"throw {typed} at Bob", "template = 'heavy'")["Ann"]["items"]["shaped"] == 0


def test_new_gear_leaves_a_files_own_names_to_it():
    own = "grenade.smoke-bomb.kind = 'flashbang'\nweapon.w = { name = 'Torch' }"
    played = fight("throw smoke at Bob", "grenades = 'smoke-bomb', weapons = 'torch'", extra=own)
    assert (played["Ann"]["items"]["smoke-bomb"], played.state[0].sheet.weapons) == (0, ("w",))
    assert played.play("add troll; add medic; add field medic").state[2].sheet.abilities == ()


def test_a_party_takes_its_powers_along_and_leaves_the_scene_behind():
    extra = """zone.hall.effect = "smoke"
condition = { hex = { mod = -1, each_turn = { effect = "itch" } }, itch.turns = 1, fleeing.mod = -1, unused.mod = 1 }
artifact.ring.abilities = "purge"
ability.purge = { spends = "salt", clear = ["curse", "fleeing"] }
ability.curse.effect = { name = "curse", mod = -1 }
"""
    script = "cast shield; effect Ann hex; effect Ann oath mod 1; effect Ann oath mod 3 turns 2; effect Ann grabbed"
    ann = "template = 'mage', abilities = ['shield', 'grab'], artifacts = 'ring'"
    played = fight(script, ann, "items = 'salt'", extra)
    text = party_text(played.state, "a", "")
    assert [word for word in ("smoke", "runs", "templates", "unused", "ability.curse") if word in text] == []
    Path("party.toml").write_text(text, "utf-8")
    reading = read_scenario(Path("next.toml"), "include = 'party.toml'")
    before, after = played.state.scenario, reading.scenario
    assert [after.ability[key] for key in ("shield", "purge")] == [before.ability[key] for key in ("shield", "purge")]
    assert [key for key in ("hex", "itch", "fleeing", "grabbed") if after.condition[key] != before.condition[key]] == []
    then = Fight(scenario=after)["Ann"]
    assert (then["abilities"]["shield"]["uses"], then["items"]) == (2, {"salt": 0, "medkit": 1})
    assert (then["effects"], then["modifier"]) == ({"hex": None, "oath": None}, 0)
    # Ann's medkit was of no use to her before either.
    assert [warning.at for warning in reading.warnings] == [("combatant", 0, "items")]


def test_one_who_has_not_arrived_is_simply_there_next_time():
    assert "arrives" not in party_text(fight("", bob="arrives = 3").state, "b", "")


@pytest.mark.parametrize(("language", "own", "other"), [("en", "em-pulse", "эм-импульс"), ("ru", "горение", "burning")])
def test_the_listing_is_of_one_half(language, own, other):
    told = tracker("library", "--lang", language).stdout
    assert f"\n{own}: " in told and other not in told
