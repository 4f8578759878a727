"""Making, copying, renaming and removing every kind of table on the prep screen."""

from pathlib import Path

import pytest

from tests.ui.screens.prep.driving import MINE, TWO, Preparing, after, preparing
from tracker.fight.definitions import EffectToGive, Outcome, Zone
from tracker.storage.disk.paths import data_folder
from tracker.storage.scenario.reading import library, read_scenario
from tracker.text.language.i18n import set_language

PARTY = Path("party.toml")
ANN = "[[combatant]]\nname = 'Ann'\nside = 'a'\nplayer = true\n"
WITH_PARTY = "include = ['party.toml']\n\n[[combatant]]\nname = 'Bob'\nside = 'b'\n"


def test_a_weapon_is_made_from_the_gear_list_with_its_odds_in_sight_and_one_is_copied_from_the_library():
    async def scene(hands):
        await hands.type("gSun blade⏎⇥⇥swords⇥⇥3")
        # Lethality 3 against endurance 1 and armour 2 kills on a 20, of the 57.25% that hit.
        assert "hit 57%  death 3%" in hands.screen
        await hands.type("⌫9")
        assert "death 20%" in hands.screen
        await hands.type("⏎gstun✎Frost⌕stat⏎→⏎s")

    preparing().run(scene)
    scenario = read_scenario(MINE).scenario
    blade, frost, ann = scenario.weapon["sun blade"], scenario.ability["frost"], scenario.combatant[0]
    assert (blade.name, blade.lethality, ann.weapons, ann.abilities) == ("Sun blade", 9, ("sun blade",), ("frost",))
    assert (frost.effect, frost.stat) == (library().ability["stun"].effect, None)


def test_a_condition_is_made_from_the_field_of_a_grenade_that_is_being_made():
    scenario = after("ngrenade⏎spore⇥←⌕effect⏎⌥itch⏎⌕each⏎→⌕lethality⏎2⏎⏎")
    assert (scenario.grenade["spore"].kind, scenario.grenade["spore"].effect) == ("cloud", "itch")
    assert scenario.condition["itch"].each_turn == Outcome(lethality=2)


def test_an_artifact_with_a_protocol_a_template_and_an_item():
    scenario = after("gitem⏎rope⇥2⏎nartifact⏎Idol⌕protocol⏎calm⇥⇥2⏎atemplate⏎wolf⌕armour⏎3⏎Fang⏎")
    assert (scenario.combatant[0].items, scenario.artifact["idol"].protocol["calm"].cost) == ({"rope": 2}, 2)
    assert [(each.name, each.armour, each.templates) for each in scenario.combatant[2:]] == [("Fang", 3, ("wolf",))]


def test_the_first_zone_puts_those_in_use_on_the_map_and_a_link_is_cut_from_either_end():
    scenario = after("nzone⏎hall⇥yard, roof⇥gas⏎/roof⏎e⇥⌧⏎", TWO + "zone = 'cellar'\n")
    assert scenario.zone == {"hall": Zone(("yard",), "gas"), "yard": Zone(("hall",)), "roof": Zone(), "cellar": Zone()}


def test_an_events_lines_are_checked_as_they_are_typed_and_a_fault_stands_under_its_line():
    async def scene(hands):
        await hands.type("nevent⏎alarm⇥2⌕do⏎surrender Bbo")
        assert "“Bbo” is not a combatant" in hands.screen
        await hands.type("⌫⌫ob⇥fly⇥say hi⏎")
        assert "↑" in hands.under("  then") and "fly" in hands.under("  then")
        await hands.type("⌧hid⌥⏎Ann⏎s")

    preparing().run(scene)
    (event,) = read_scenario(MINE).scenario.event
    assert (event.round, [line.text for line in event.do]) == (2, ["surrender Bob", "hide Ann", "say hi"])


def test_what_is_in_use_names_its_users_and_a_renamed_one_takes_them_along():
    async def scene(hands):
        await hands.type("/pike⏎x")
        assert "“pike” is used by: Bob." in hands.screen
        await hands.type("e⌧Long spear⏎uUs")

    preparing(TWO + "weapons = ['pike']\n[weapon.pike]\neffect = 'burning'\n").run(scene)
    scenario = read_scenario(MINE).scenario
    assert (scenario.combatant[1].weapons, scenario.weapon["long spear"].effect) == (
        ("long spear",),
        EffectToGive("burning"),
    )


def test_a_deleted_item_use_or_skill_is_gone_even_if_the_template_gives_it_and_levels_go_by_name():
    text = (
        "[[combatant]]\ntemplate = 'field-medic'\nabilities = ['shield']\nuses = { shield = 1 }\nitems = { rope = 1 }\n"
    )
    (sheet,) = after("e⌕skills⏎⌧swords grand master⌕items⏎⌧⌕uses⏎⌧⌕wounds⏎medium leg⏎", text).combatant
    assert ({key: n for key, n in sheet.skills.items() if n}, sheet.items, sheet.uses) == (
        {"swords": 4},
        {"medkit": 0},
        {},
    )
    assert [(each.severity, each.spot, each.bleeding) for each in sheet.wounds] == [("medium", "leg", True)]


def test_newcomers_oppose_the_party_unless_they_are_made_players():
    scenario = after("aguard⏎⏎↑asoldier⏎⇥⇥⇥→⏎↑↑athug⏎⏎", ANN)
    assert [each.side for each in scenario.combatant] == ["a", "enemy", "a", "enemy"]


def test_a_new_party_file_takes_the_players_with_their_gear_and_leaves_their_places_behind():
    text = ANN + "zone = 'yard'\nweapons = ['pike']\n[weapon.pike]\neffect = 'itch'\n[condition.itch]\nmod = -1\n"
    assert after("i⏎⏎", text).combatant[0].zone == "yard"
    party = read_scenario(PARTY).scenario
    assert (party.combatant[0].zone, party.combatant[0].weapons, party.condition["itch"].mod) == (None, ("pike",), -1)


def test_an_included_player_is_edited_in_her_file_but_is_away_only_here():
    PARTY.write_text(ANN)
    assert after("e⌕armour⏎4⏎x⏎", WITH_PARTY).combatant[0].away
    assert PARTY.read_text() == ANN + "armour = 4\n"
    assert [each.name for each in after("i⏎", MINE.read_text()).combatant] == ["Bob"]


def test_a_character_moves_into_an_included_file_and_back_with_what_this_encounter_said_of_it():
    PARTY.write_text(ANN)
    scenario = after("↓m⏎↑wm⏎", WITH_PARTY)
    assert [(each.name, each.away) for each in scenario.combatant] == [("Bob", False), ("Ann", True)]
    assert [each.name for each in read_scenario(PARTY).scenario.combatant] == ["Bob"]


def test_a_fault_in_the_file_stands_under_its_field_and_is_mended_there():
    async def scene(hands):
        await hands.type("↓e⌕weapons⏎")
        assert "“rifel” is not defined" in hands.under("weapons")
        await hands.type("⌧rifle⏎s")

    preparing(TWO + "weapons = ['rifel']\n").run(scene)
    assert read_scenario(MINE).scenario.combatant[1].weapons == ("rifle",)


def test_a_russian_file_gets_russian_keys_from_a_russian_layout():
    set_language("ru")
    scenario = after("пКоса⏎⇥⇥⇥⇥5⏎тзона⏎двор⏎", "[[участник]]\nимя = 'Аня'\n")
    assert (scenario.weapon["коса"].lethality, list(scenario.zone)) == (5, ["двор"])
    assert "убойность = 5" in MINE.read_text("utf-8")


def test_home_offers_unsaved_edits_and_lists_this_folders_scenarios_but_not_its_parties_as_fights():
    PARTY.write_text("title = 'Heroes'\n" + ANN)
    Path("pyproject.toml").write_text("[project]\nname = 'x'\n")
    preparing("title = 'Mine'\n" + WITH_PARTY).run(lambda hands: hands.type("↓+"))

    async def scene(hands):
        sections = {choice.title: choice.section for choice in hands.top.choices}
        assert [sections.get(title) for title in ("Mine", "Heroes", "pyproject")] == ["Scenarios", "Parties", None]
        assert hands.top.current.aside == "unsaved edits"
        await hands.type("⏎")
        assert "recovered" in hands.screen and "Bob ×2" in hands.screen
        await hands.type("MY")
        assert "unsaved edits" not in hands.screen

    Preparing(None).run(scene)


def test_what_is_no_table_says_so_and_can_be_removed():
    async def scene(hands):
        await hands.type("⇥e")
        assert "This is not a table" in hands.screen
        await hands.type("xs")

    preparing(TWO + "[weapon]\npike = 3\n").run(scene)
    assert "pike" not in read_scenario(MINE).scenario.weapon


def test_a_renamed_one_loses_the_russian_cases_of_its_old_name():
    (dog,) = after("z⌧Кот⏎", "[[combatant]]\nname = 'Пёс'\nforms = 'Пёс, Пса, Псу, Пса, Псом, Псе'\n").combatant
    assert (dog.name, dog.forms) == ("Кот", ())


MAPPED = f"zone.gatehouse.next_to = ['old road', 'gallery']\nzone.gallery = {{}}\nzone.'old road' = {{}}\n{TWO}"


def test_a_half_typed_name_completes_unless_it_is_ambiguous_or_could_be_a_new_one():
    async def scene(hands):
        await hands.type("z⌕zone⏎ga⏎")
        assert "no zone “ga”" in hands.screen
        await hands.type("t⏎↓e⌕zone⏎roa⌕weapons⏎pist, kni⌕side⏎crowd⏎")
        await hands.type("↑z⌕side⏎cro⏎nzone⏎yard⇥gallery, ol→⏎s")

    preparing(MAPPED).run(scene)
    scenario = read_scenario(MINE).scenario
    assert [(each.zone, each.side) for each in scenario.combatant] == [("gatehouse", "cro"), ("old road", "crowd")]
    assert (scenario.combatant[1].weapons, set(scenario.zone["yard"].next_to)) == (
        ("pistol", "knife"),
        {"gallery", "old road"},
    )


def test_typing_replaces_a_name_and_any_other_key_edits_it():
    async def scene(hands):
        await hands.type("eEve⏎↓e⌫y⏎Scopy⏎")

    preparing().run(scene)
    copy = read_scenario(data_folder() / "scenarios/copy.toml").scenario
    assert [each.name for each in copy.combatant] == ["Eve", "Boy"]


@pytest.mark.parametrize("field", ["effect", "fear", "resist skill"])
def test_a_field_that_is_found_is_in_sight(field):
    async def scene(hands):
        await hands.type(f"nweapon⏎Z⌕{field}⏎")
        await hands.settle()
        assert f"› {field}" in hands.screen

    preparing().run(scene)


def test_a_whole_side_is_placed_at_once_in_this_encounter_only():
    party = ANN + ANN.replace("Ann", "Cy")
    PARTY.write_text(party)
    scenario = after("Zgate⏎", WITH_PARTY)
    assert ([each.zone for each in scenario.combatant], PARTY.read_text()) == (["gate", "gate", None], party)
    after("Z⏎", MINE.read_text())
    assert MINE.read_text() == WITH_PARTY


def test_the_list_gives_up_other_notes_before_it_cuts_a_zone():
    text = MAPPED.replace("side = 'b'", "side = 'river looters'\nsquad = true\narrives = 3\nzone = 'gatehouse'")

    async def scene(hands):
        assert hands.find("round 3 · gatehouse", "roster") and hands.find("↔ old road, gallery", "roster")

    preparing(text).run(scene)


def test_a_new_table_has_its_name_first_and_a_known_effect_in_short():
    after("gstun✎Frost⏎nweapon⏎Sun bow⌕lethality⏎3⌕effect⏎burning⏎nweapon⏎dart⌕effect⏎itchy⏎")
    text = MINE.read_text()
    assert '[weapon."sun bow"]\nname = "Sun bow"\nlethality = 3\neffect = "burning"\n' in text
    assert 'effect = { name = "itchy" }' in text and '[ability.frost]\nname = "Frost"\n' in text


def test_a_goal_takes_the_beginnings_of_names_and_a_tick_makes_it_secret():
    text = MAPPED + "\n[[combatant]]\nname = 'Witness'\nside = 'a'\n"
    (goal,) = after("ngoal⏎⌕enters⏎gal⇥Wit⌕secret⏎→⏎", text).goal
    assert (goal.enters, goal.secret) == ("gallery", True)
    assert 'who = ["Witness"]' in Path(MINE).read_text("utf-8")


def test_a_field_of_a_phase_is_found_by_the_word_phase():
    text = "[[combatant]]\nname = 'Warden'\narmour = 5\nphase = [{ armour = 2 }]\n"
    (warden,) = after("e⌕phase arm⏎1⏎", text).combatant
    assert (warden.armour, warden.phase[0].armour) == (5, 1)


def test_a_plain_summons_shows_no_odds_against_a_guard():
    async def scene(hands):
        await hands.type("nability⏎whistle⌕summon⏎hound")
        assert "summons" in hands.screen and "against a guard" not in hands.screen

    preparing(TWO).run(scene)


@pytest.mark.parametrize(
    ("keys", "items"),
    [
        ("rope", {"credits": 35, "rope": 1}),
        ("←→ rope 2", {"credits": 35, "rope": 2}),
        (", rope", {"credits": 35, "rope": 1}),
        ("0", {"credits": 350}),
        ("⌫⌫⌫⌫ 2", {"credit": 2}),
        ("⌧rope", {"rope": 1}),
    ],
)
def test_a_word_typed_after_a_list_is_a_new_entry(keys, items):
    text = TWO.replace("side = 'a'", "side = 'a'\nitems = { credits = 35 }")
    assert after(f"⏎⌕items⏎{keys}⏎", text).combatant[0].items == items


def test_a_combatant_from_a_template_is_given_items_as_it_is_added():
    assert after("athug⏎⌕items⏎credits 15⏎").combatant[-1].items == {"credits": 15}
