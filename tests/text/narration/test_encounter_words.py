"""What the log and the panels say of abilities, conditions, zones and events."""

import pytest

from tests.support import Fight
from tests.text.crypt import TO_ROUND_2, crypt
from tracker.text.describe.definitions import ability_summary, condition_summary, grenade_summary, sheet_summary
from tracker.text.describe.situation import air_text, coming_lines, when_text
from tracker.text.describe.statuses import statuses
from tracker.text.exports.documents import export
from tracker.text.language.i18n import set_language
from tracker.text.narration.questions import question_text
from tracker.text.reports.changes import changes


def spaced(text):
    return text.replace("\u00a0", " ")


LOGS = {
    "cast ward": """
Vera uses “Ward”
  It glows.
  All see it.
  Vera: no uses left (Ward)
  Vera: warded +3, 2 turns""",
    "cast daze at Wight dice 10 3": """
Vera uses “daze” on Wight
  Vera: check 10 +2 spi = 12: success
  Wight: resistance 3, needs 12: succumbs
  Wight: dazed, 1 turn""",
    "cast daze at Wight dice 10 12": """
Vera uses “daze” on Wight
  Vera: check 10 +2 spi = 12: failure
  Wight: resistance 12, needs 12: resists""",
    "effect Vera pinned; next dice 12": """
Vera: shaking off Pinned 12, needs 12: success
Vera: an effect ends: Pinned
▶ Gleb""",
    "wound Vera light; effect Vera knitting; effect Vera alight turns 5; next dice 20": """
Vera: knitting is stopped by alight
Vera feels the effect: alight
Vera: damage 20 −1 alight = 19
Vera: a graze
▶ Gleb""",
    "set Vera endurance=3; effect Vera alight; next dice 20": """
Vera feels the effect: alight
Vera: damage 20 +3 endu −1 alight = 22
Vera: unharmed
▶ Gleb""",
    "throw haze at zone:bell": """
Vera throws a grenade into bell tower (haze)
  Zone bell tower fills with Thick haze (1 round)""",
    "fill nave with haze; move to crypt": """
Vera moves → crypt
  Vera: clear of the zone's Thick haze""",
    "fill nave with haze; kill Gleb": "\nGleb: DEAD",
    "effect Gleb haze; fill nave with haze; clear Gleb haze": "\nGleb: Thick haze: only the zone's is left",
    "effect Gleb luck mod 5 turns 1; effect Gleb luck mod 2 turns 4": "\nGleb: luck +5, 1 turn / +2, 4 turns",
    TO_ROUND_2: """
━━ Round 2 · 3–5 s
Warden arrives → bell tower
Event: the bell
  It tolls.
  Zone nave fills with Thick haze (1 round)
  Vera: Thick haze −3 (attack), from the zone
  Gleb: Thick haze −3 (attack), from the zone
  Passed over: “vent crypt”. Nothing like that hangs in the air there: crypt.
▶ Vera""",
    "kill template:ghoul": "\nGhoul 1: DEAD\nGhoul 2: DEAD\nEvent: rout\n  Wight: SURRENDERS",
    "skip bell": "\nEvent skipped: the bell",
    "set Vera uses.ward=0": "\nVera: uses left: Ward 0",
    "effect Gleb stunned with-rules": "\nLibrary rules: stunned\nGleb: stunned, 1 turn",
    "define weapon bar effect=dazed": "\nNew weapon: bar (melee, lethality 0, on a wound: dazed (1 turn))",
    "rule ties=attacker": "\nHouse rules: a tie is won by defender → attacker",
    "rule toughness=everyone; hurt Gleb lethality 0 dice 11 8": """
Damage to Gleb (lethality 0)
  Gleb: toughness 11, needs 11: success
  Gleb: damage 8
  Gleb: toughness softens it: medium → light
  Gleb: light wound""",
    "rule toughness=everyone; hurt Gleb lethality 0 dice 11 20": """
Damage to Gleb (lethality 0)
  Gleb: toughness 11, needs 11: success
  Gleb: damage 20
  Gleb: no wound""",
}


@pytest.mark.parametrize("script", LOGS)
def test_the_log(script):
    assert crypt(f"start; {script}").log == LOGS[script][1:]


def test_an_events_refusal_is_told_in_the_readers_language():
    fight = crypt("start; trigger bell")
    set_language("ru")
    assert fight.log.endswith("Не выполнено: «vent crypt». В воздухе зоны «crypt» ничего такого нет.")


def test_a_move_to_a_new_label_says_so():
    assert Fight("start; move to attic").log == "Ida moves → attic (a new zone)"
    assert Fight("start; move to bar").log == "Ida moves → bar"


def test_a_protocol_heals_with_no_line_of_its_own():
    fight = Fight("start; set Ida artifacts=agents-a1; wound Ida medium; effect Ida replication; wait 9 rounds")
    assert "medium wound → light wound" in fight.log and "feels the effect" not in fight.log


def test_summaries():
    scenario = crypt().state.scenario
    said = [
        *(ability_summary(scenario, key) for key in ("ward", "daze", "dart")),
        *(condition_summary(scenario, key) for key in ("pinned", "knitting", "haze")),
        grenade_summary(scenario, "haze"),
    ]
    assert list(map(spaced, said)) == [
        "warded (+3, 2 turns); 1 use",
        "resisted by spirit, mental, dazed (1 turn); check: spirit, cooldown 1 turn",
        "resisted by dexterity 14+, lethality 2",
        "no moving, no attacks; shaken off by strength 12+",
        "at turn's end: heals 1 step; stopped by alight",
        "−3 (attack)",
        "cloud: Thick haze (1 round)",
    ]
    vera, warden = (sheet_summary(scenario, scenario.combatant[who]) for who in (0, 5))
    assert "items: salve ×1" in vera and vera[-1].startswith("abilities: Ward (warded") and "arrives: 2" in warden[0]


def test_what_hangs_in_the_air_and_what_is_coming():
    fight = crypt("fill nave with haze rounds 2; kill Ghoul 1")
    assert (air_text(fight.state, "nave"), air_text(fight.state, "crypt")) == ("Thick haze (2 rounds)", "")
    assert [line.text for line in coming_lines(fight.state)] == ["round 2: Warden arrives; the bell"]
    assert when_text(fight.state, fight.state.scenario.event_named("rout")) == "1 of 2 fallen"
    fight.play("skip bell; skip rout; enter Warden")
    assert [line.text for line in coming_lines(fight.state)] == ["round 4: the bell"]


def test_statuses_and_exports():
    fight = crypt("start; surrender Wight; effect Gleb luck; effect Gleb dazed; fill crypt with haze")
    chips = [[span.text for span in statuses(fight.state, fight.state[who])] for who in (1, 2, 5)]
    assert chips == [["DAZED (1)", "luck"], ["SURRENDERED", "Thick haze −3"], ["due in round 2"]]
    assert "In the air: crypt: Thick haze" in export(fight.session.history, "markdown")


def test_a_correction_shows_uses_the_air_events_and_definitions():
    before = crypt()
    after = crypt(
        "start; cast ward; cast daze at Wight dice 1 20; trigger rout; fill bell with haze; define ability dart needs=9"
    )
    assert [spaced(line.text) for line in changes(before.state, after.state)] == [
        "Vera: effects — → warded +3, 2 turns; actions 3 → 1; Ward 1/1 → 0/1; daze — → cooldown 1 turn",
        "Wight: unharmed → surrendered",
        "Ability dart: resisted by dexterity 14+, lethality 2 → resisted by dexterity 9+, lethality 2",
        "In the air: — → bell tower: Thick haze",
        "Events fired: — → rout",
    ]


def test_a_question_names_what_is_shaken_off():
    fight = crypt("start; effect Vera pinned")
    fight.session.run_line("next", "players")
    asked = question_text(fight.session.question, fight.state.scenario)
    assert spaced(asked) == "Vera, shaking off Pinned: d20, needs 12"


@pytest.mark.parametrize(
    ("script", "english", "russian"),
    [
        ("attack Rolf aim head undefended dice 15 2 9", "needs 11: misses the spot", "мимо выбранного места"),
        ("attack Rolf aim head undefended dice 15 15 9", "needs 11: hits the spot", "точно в выбранное место"),
        ("hide Rolf", "Rolf: now out of the players' sight", "Rolf: теперь не на виду у игроков"),
        ("hide Rolf; reveal Rolf", "Rolf: now in the players' sight", "Rolf: теперь на виду у игроков"),
    ],
)
def test_the_log_words_aiming_and_hiding(script, english, russian):
    history = Fight(f"start; {script}").session.history
    assert english in spaced(export(history, "text"))
    set_language("ru")
    assert russian in export(history, "text")
