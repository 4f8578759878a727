"""Abilities, zones, events and definitions at the table."""

from pathlib import Path

import pytest

from tests.escorting import ESCORT, GOALS
from tests.support import POWERS
from tests.ui.driving import Hands, Piloted, encounter
from tracker.fight import commands as c
from tracker.fight.definitions import EffectToGive, Outcome
from tracker.storage.scenario.reading import read_scenario
from tracker.text.language.i18n import set_language
from tracker.ui import requests

# After the start the order is 1 Vesta, 2 Bram, 3 Ogre, 4 Rat 1, 5 Rat 2. The zones are gate, court, crypt and roof.


def started(lines="", kind=Hands):
    hands = kind(encounter()).press("n")
    hands.page.session.played_on(filter(None, lines.split(";")))
    return hands


def typed(keys, lines=""):
    hands = started(lines, Piloted)

    async def scene(hands):
        await hands.type(keys)
        hands.seen = hands.screen

    hands.run(scene)
    return hands


@pytest.mark.parametrize(
    ("lines", "keys", "command"),
    [
        ("", "'⏎", "cast aegis at Bram"),
        ("", "э21⏎", "cast daze"),
        ("", "'2⏎", "cast daze at Ogre"),
        ("", "5'2⏎", "cast daze at Rat 2"),
        ("cover Ogre;kill Rat 1", "'5⏎", "cast storm at Rat 2"),
        ("", "'5⏎", "cast storm at Ogre, Rat 1, Rat 2"),
        ("", "'5s3⏎", "cast storm at template:rat"),
        ("", "'6⏎", "cast focus"),
        ("wound Vesta medium", "'3⏎", "cast knit"),
        ("wound Vesta light;wound Bram severe", "'3⏎", "cast knit at Bram"),
        ("cast aegis at Bram", "'1⏎", "cast aegis"),
        ("", "'33!", "cast knit at Ogre force"),
        ("set Vesta abilities=seize,daze", "'⏎", "cast daze at Ogre"),
        ("", "m3⏎", "move to crypt"),
        ("", "m1⏎", "move"),
        ("", "m2m3⏎", "move 3 to court"),
        ("", "g⏎", "throw fog at zone:court"),
        ("", "g4⏎", "throw fog at zone:roof"),
        ("", "gg4⏎", "throw lemon at Rat 1"),
        ("", "(21r3⏎", "fill court with fog rounds 3"),
        ("", "\\4f2⏎", "fill roof with fumes"),
        ("", "\\3v", "vent crypt"),
        ("", "\\2m⏎", "move to court"),
        ("", ")⏎", "vent crypt"),
        ("", "ё2⏎", "trigger rout"),
        ("", "~⏎", "skip alarm"),
        ("", "3_", "surrender Ogre"),
        ("", "3_x", "up Ogre"),
        ("", "eblessed⏎", "effect Vesta blessed"),
        ("", "e2sheltered⏎", "effect Bram sheltered"),
        ("", "eслава⇥2⏎", "effect Vesta слава turns 2"),
        ("", "estu↓⏎", "effect Vesta stunned with-rules"),
        ("", "estunned⇥r⏎", "effect Vesta stunned"),
        ("", "efog⏎", "effect Vesta fog"),
        ("", "eet2⏎", "effect Vesta knitting turns 2"),
    ],
)
def test_what_keys_do(lines, keys, command):
    assert started(lines).press(keys).commands[-1] == command


def test_any_of_nine_abilities_at_anyone_is_four_keys():
    keys = ["aegis", "daze", "knit", "salve", "storm", "bellow", "seize", "spark", "focus"]
    hands = started(
        f"define ability spark lethality=1;set Vesta abilities={','.join(keys[:-1])};set Vesta zone=none", Piloted
    )

    async def scene(hands):
        await hands.type("'")
        assert all(f"{number} {key}" in hands.screen for number, key in enumerate(keys, 1))
        await hands.type("⎋")
        for number, key in enumerate(keys, 1):
            target = 0 if key == "focus" else 1 + number % 4
            await hands.type(f"'{number}{target + 1}⏎")
            cast = hands.page.steps[-1].entry.intent
            assert (cast.ability, cast.targets or (0,)) == (key, (target,))
            await hands.type("u")

    hands.run(scene)


def test_the_ability_form_shows_odds_stock_and_why_one_is_barred():
    hands = started().press("'2")
    assert all(words in hands.shows() for words in ("dazed 62%", "resisted by spirit"))
    rows = hands.press("⏎'").page.view("action", 70, 14).rows
    assert [span.text for row in rows for span in row.spans if span.tone == "barred"] == ["daze (wait 1)"]
    assert "rule 16" in hands.press("2").shows()
    sheet = hands.press("⎋").shows("sheet", 70, 20)
    assert all(words in sheet for words in ("aegis 2/2", "daze (wait 1)", "salve ×1", "salve 1"))
    assert "fumes, from the zone" in hands.press("m3⏎").shows("sheet")


def test_the_zone_view_is_whole_at_80_by_24_and_follows_the_replay():
    hands = typed("\\", "fill court with fog rounds 2")
    for words in ("▶● Vesta ● Bram", "▲ Ogre ▲ Rat 1, 2", "fog (2 rounds)", "║──│", "│──│", "Late (round 3)", "roof"):
        assert words in hands.seen.replace("\u00a0", " ")
    replay = Hands(requests.ReplayFile(hands.page.session.journal.path)).press("\\→")
    assert ("fog" in replay.shows("overlay", 76, 20), "fog" in replay.press("→").shows("overlay", 76, 20)) == (
        False,
        True,
    )


def test_the_move_form_gives_each_zones_cost_and_melee_says_why_it_cannot_reach():
    shown = started().press("m").shows()
    assert all(words in shown for words in ("court 1 action", "crypt 2 actions · fumes", "roof  no way"))
    assert "! on the same side: Vesta, Bram" in started().press("g1").shows()
    assert "rule 18" in started("next").press("aw").shows()


def test_the_turn_panel_says_what_is_coming_and_what_has_fired():
    hands = started()
    assert all(words in hands.shows() for words in ("round 2: alarm", "' ability"))
    assert "rout" not in hands.shows()
    shown = hands.press("nnnnn").shows()
    assert all(words in shown for words in ("» alarm: The vents hiss.", "vent roof", "round 3: Late arrives", "●●●"))
    assert "hiss" not in hands.press("n").shows()
    assert "» Late arrives" in hands.press("nnnn").shows()
    notes = hands.press('"').shows("overlay", 76, 20)
    assert all(words in notes for words in ("Mind the ogre.", "has fired"))


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_turn_says_what_each_condition_demands_within_the_panel(language):
    hands = started("effect Vesta held;effect Vesta alight;fill gate with fumes;fear Vesta of Ogre dice 1 3")
    set_language(language)
    assert all(words in hands.shows() for words in ("HELD", "40%", "ALIGHT", "FUMES", "50%", "Ogre", "●●●", "alarm"))


def test_a_weapon_is_improvised_and_is_in_hand_for_the_next_attack():
    hands = typed("⌥⏎Crowbar" + "↓" * 5 + "4⏎a2⏎4")
    weapon = hands.page.state.scenario.weapon["crowbar"]
    assert (weapon.name, weapon.lethality) == ("Crowbar", 4)
    assert hands.commands[-1].startswith("attack Bram with Crowbar")


def test_a_condition_with_an_outcome_inside_is_made_shown_live_and_corrected():
    keys = "⌥↓↓⏎acid" + "↓" * 7 + " " + "↓" * 8 + "3"
    assert "at turn's end: lethality 3" in typed(keys).seen.replace("\u00a0", " ")
    hands = typed(keys + "↓↓fog↓2⏎")
    assert hands.page.state.scenario.condition["acid"].each_turn == Outcome(lethality=3, effect=EffectToGive("fog", 2))
    assert hands.page.state[0].effect("acid")
    hands = typed("←⏎↓↓5⏎⏎", "define condition acid mod=-2")
    acid = hands.page.state.scenario.condition["acid"]
    assert (acid.turns, acid.mod, len(hands.commands)) == (5, -2, 2)


def test_a_slip_in_a_definition_keeps_its_editor_open():
    assert "is defined already" in typed("⌥⏎gun⏎").seen
    hands = typed("⌥⏎plank↑↑↑fogg⏎")
    assert ("no condition or effect “fogg”" in hands.seen, hands.commands) == (True, ["start"])


HOLD_FAILURE = "Ⓕbreath⏎ Ⓕlethality⏎2⏎"


def test_a_house_rule_is_changed_in_mid_fight():
    hands = typed("®→⏎")
    assert (hands.commands[-1], hands.page.state.rules.ties) == ("rule ties=attacker", "attacker")


def test_a_house_rule_with_an_outcome_is_changed_in_mid_fight():
    rules = typed("®" + HOLD_FAILURE).page.steps[-1].entry.intent
    assert (type(rules), rules.rules.hold_failure) == (c.SetRules, {"breath": Outcome(lethality=2)})


def test_the_sheet_editor_takes_abilities_items_and_uses():
    hands = typed("=Ⓕuses⏎⌧aegis 1Ⓕitems⏎⌧rope 2Ⓕabilities⏎, seize⏎")
    state, vesta = hands.page.state, hands.page.state[0]
    assert (state.uses_left(vesta, "aegis"), vesta.sheet.items, vesta.sheet.abilities[-1]) == (1, {"rope": 2}, "seize")


def test_prep_writes_a_rule_with_an_outcome_and_a_sheets_new_keys():
    path = Path("mine.toml")
    path.write_text(POWERS.read_text("utf-8"), "utf-8")

    async def scene(hands):
        await hands.type("r" + HOLD_FAILURE + "eⒻitems⏎, rope 3Ⓕarrives⏎2⏎s")

    Piloted(requests.Prepare(path)).run(scene)
    scenario = read_scenario(path).scenario
    assert scenario.rules.hold_failure == {"breath": Outcome(lethality=2)}
    assert (scenario.combatant[0].arrives, scenario.combatant[0].items) == (2, {"salve": 1, "rope": 3})


def test_a_corrected_attack_does_not_carry_one_targets_defence_to_another():
    hands = started("attack Rat 1 undefended dice 1").press("←⏎")
    assert (bool(hands.page.mode.command().defences), hands.press("2").page.mode.command().defences) == (True, {})


def test_a_wave_is_counted_and_an_event_that_waits_for_one_names_them():
    shown = Hands("evening-2").press("n").shows(width=80)
    assert "round 2: Crawler ×5 arrive" in shown
    assert "if Lamplighter falls" in Hands("evening-2").press('"').shows("overlay", 76, 200)


def test_the_turn_panel_says_how_the_goals_stand_and_offers_to_end():
    Path("escort.toml").write_text(ESCORT + GOALS, "utf-8")
    hands = Hands("escort.toml").press("n")
    assert "Courier: 3 zones from boat · sail" in hands.shows() and "if Courier falls" in hands.shows()
    assert "Goal met: sail. End the fight?" in hands.press(":move to boat with Courier⏎").shows()
    assert "by the goal “sail”: crew" in hands.press("Q").shows(width=80)


def test_a_row_keeps_its_zone_and_what_harms_before_an_alias_or_a_scratch():
    hands = started("wound Ogre graze;effect Ogre alight;set Bram alias=Somebody-in-a-cloak")
    rows = hands.shows("order", 34).splitlines()
    ogre, bram = (next(row for row in rows if name in row) for name in ("Ogre", "Bram"))
    assert "alight" in ogre.partition("graze")[0] and "gate" in bram and "Somebody" not in "".join(rows)


def test_one_change_to_a_whole_side_is_one_line_of_the_log():
    assert "Vesta, Bram: zone gate → court" in started("set Vesta, Bram zone=court").shows("log", 80)
