"""Section 23: several turns, phases, weak spots, auras, summons, and effects that follow their giver."""

from pathlib import Path
from random import Random

import pytest

from tests.analysis.odds import oracle
from tests.generators import play_randomly
from tests.support import ROOT, Fight, scenario_of
from tracker.analysis.odds.paths import D20
from tracker.analysis.simulation.playout import STALEMATE, play_many
from tracker.analysis.tactics.choice import choose
from tracker.errors import BadFile
from tracker.fight import commands as c
from tracker.fight.facts.flow import TurnStarted
from tracker.fight.state import opening_state
from tracker.rules.queries import coming_next
from tracker.session.gm_prompts import open_prompts
from tracker.storage.campaign.party import party_text
from tracker.storage.editing.draft import Draft
from tracker.storage.editing.parameters import find_parameter
from tracker.storage.editing.variations import ScenarioVersions
from tracker.text.grammar import parse
from tracker.text.narration.aloud import read_aloud
from tracker.text.players.view import PlayersView
from tracker.ui.panels.order import OrderPanel

HIVE = (ROOT / "tests/boss.toml").read_text("utf-8")


def hive(script="start"):
    return Fight(script, scenario=scenario_of(HIVE))


@pytest.mark.parametrize(
    ("script", "turns"),
    [
        ("", "Queen Ben Drone Queen Ada Queen"),
        ("set Queen initiative=16,14", "Queen Queen Ben Drone Ada"),
        ("init Queen 21", "Queen Ben Queen Drone Queen Ada"),
        ("next; delay after Ben", "Queen Drone Queen Ada Ben Queen"),
        ("next; next; delay after Queen", "Queen Ben Ada Queen Drone Queen Ben"),
        ("next; next; set Queen turns=1", "Drone Ada Queen Ben Drone Ada"),
        ("next; next; set Ada turns=2", "Ada Drone Queen Ada"),
        ("next; remove Queen", "Drone Ada Ben"),
        ("next; down Queen", "Ben Drone Ada Ben"),
        ("set Drone owner=Queen initiative=none", "Queen Drone Ben Queen Ada"),
        ("next; next; add Wasp initiative=19 turns=2", "Wasp Drone Queen Ada Wasp"),
        ("next; next; wait 2 rounds", "Drone Queen Ada"),
    ],
)
def test_whose_turns_follow(script, turns):
    fight = hive(f"start; {script}".strip())
    for name in turns.split():
        assert coming_next(fight.state).name == fight.play("next").active == name


def test_each_turn_is_an_ordinary_one_and_auto_plays_one():
    fight = hive("start; set Queen initiative=16,14; effect Queen slow turns 3; next; auto")
    assert fight["Queen"]["effects"] == {"slow": 2}
    assert fight.json["order"].count("Queen") == 1


def test_a_phase_cuts_a_burst_short_and_only_new_wounds_count():
    fight = hive("start; wound Queen light; wound Queen light; attack Queen x3 dice 15 10")
    assert (fight.rolls("kind"), fight["Queen"]["phase"]) == (["attack", "damage"], 2)
    assert "down?" not in str(open_prompts(hive("start; wound Queen severe").session.history.steps))
    assert "PHASE 2" in fight.log and "Her wings unfold." in fight.log
    assert "changes instead of falling" in read_aloud(fight.session.history.steps[-1:])[0].text
    fight.play("heal Queen 1; wound Queen light; wound Queen light")
    assert fight["Queen"]["status"] == "ready"
    assert fight.play("wound Queen light")["Queen"]["status"] == "down"


def test_a_phase_takes_no_effect_from_the_blow_that_began_it_and_is_undone_with_it():
    fight = hive("start; wound Queen light; wound Queen light; cast blaze at Queen dice 10")
    assert (fight["Queen"]["phase"], fight["Queen"]["effects"]) == (2, {})
    assert fight.turns(6) == ["Queen", "Ben", "Drone", "Queen", "Queen", "Ada"]
    assert fight.play("undo;" * 7)["Queen"]["phase"] == 1


def test_players_learn_of_a_spot_by_a_hit_or_from_the_gm_and_never_of_a_phase_to_come():
    def known(fight):
        view = PlayersView(fight.session.history)
        lines = [line.text for played in fight.session.history.steps for line in view.narrate(played)]
        return f"{view.state.roster} {view.standings()} {lines}"

    fight = hive("start; attack Queen aim gland dice 15 3 20")
    assert "gland'" not in known(fight) and "wings" not in known(fight)
    assert "weak spot: gland" in known(fight.play("attack Queen aim Gland dice 15 15 20"))
    assert fight.rolls() == [15, 15, 15]
    assert "weak spot: gland" not in known(fight.play("hide Queen spot gland"))
    assert "weak spot: gland" in known(fight.play("показать Queen место gland"))
    assert "wings" not in known(fight.play("wound Queen severe"))
    assert fight.refusal("reveal Queen spot glnd") == "unknown-name" and "gland" in fight.reason


def test_a_russian_spot_is_found_in_a_case_that_the_dictionary_would_misread():
    fight = hive("start; set Queen spots.железа.armour=0; атака Queen целясь в железу кости 15 15 20")
    assert fight.rolls() == [15, 15, 17]


def test_a_hidden_summoner_with_an_aura_is_not_named():
    fight = hive("hide Queen; start; next; cast brood; move to door; next")
    view = PlayersView(fight.session.history)
    lines = [line.text for played in fight.session.history.steps for line in view.narrate(played)]
    assert "Queen" not in f"{lines} {view.standings()}" and "aura" not in f"{lines} {view.standings()}"
    assert [shown.owner for shown in view.state.lineup()] == [None] * 5
    assert view.state.turn_order == ()


def test_an_aura_follows_its_bearer_and_ends_with_it():
    fight = hive()

    def modifiers(script):
        return [fight.play(script)["Ada"]["modifier"], fight["Ben"]["modifier"], fight["Drone"]["modifier"]]

    assert modifiers("next") == [0, -2, 0]
    assert modifiers("set Queen aura.whom=all") == [0, -2, -2]
    assert modifiers("move to door") == [-2, 0, 0]
    assert modifiers("wait 3 rounds; down Queen") == [0, 0, 0]


def test_the_summoned_act_next_stay_their_time_and_cannot_be_called_back():
    fight = hive("start; next; next; next; next; cast brood")
    assert fight.turns(9) == ["Grub 1", "Grub 2", "Ada", "Queen", "Grub 1", "Grub 2", "Ben", "Drone", "Queen"]
    assert fight["Grub 2"]["status"] == "away"
    assert fight.refusal("summon Grub 1") == "no-owner"


@pytest.mark.parametrize("line", ["kill Queen", "leave Queen", "remove Queen", "surrender Queen"])
def test_the_summoned_leave_with_their_summoner_even_in_their_own_turn(line):
    fight = hive(f"start; next; cast brood; next; {line}")
    assert (fight.active, fight["Grub 1"]["status"], fight["Grub 2"]["status"]) == ("Ben", "away", "away")


def test_a_volley_plays_a_boss_its_summoned_and_its_next_turn():
    fight = Fight("start; set Ben defence=ask; init Ben 19; next; next", scenario=scenario_of(HIVE), ask="players")
    fight.play("set Queen armour=30 weapons=gun; set Ben armour=30; set Ada armour=30; volley")
    for _question in range(60):
        if fight.session.question is not None:
            fight.play("answer ? rest")
    facts = [fact for played in fight.session.history.steps for fact in played.entry.facts]
    turns = [fight.state[fact.who].name for fact in facts if isinstance(fact, TurnStarted)]
    assert turns[2:] == ["Queen", "Grub 1", "Grub 2", "Drone", "Queen", "Ada"]


def test_a_correction_takes_a_phase_back():
    fight = hive("start; wound Queen severe; next; cast brood; next; correct 2 wound Queen light")
    assert (fight["Queen"]["phase"], fight.active, len(fight.state.turn_order)) == (1, "Grub 1", 7)


def test_a_summons_must_fit_in_the_fight():
    assert hive("start; next; define ability brood count=997").refusal("cast brood") == "no-room"


def test_a_party_keeps_its_summoning_and_not_the_summoned():
    fight = hive("start; set Ada abilities=brood aura=hum; cast brood; end")
    carried = scenario_of(party_text(fight.state, "crew", "-"))
    assert [sheet.name for sheet in carried.combatant] == ["Ada", "Ben"]
    assert (carried.template["grub"].weapons, carried.condition["hum"].mod) == (("sting",), -2)


def test_two_holds_end_one_by_one_and_may_still_be_cleared():
    fight = hive("start; next; cast seize at Ben; cast seize at Ben by Drone force; kill Drone")
    assert "held" in fight["Ben"]["effects"]
    assert "held" not in fight.play("move to door")["Ben"]["effects"]
    assert fight.play("clear Ben held").refusal("clear Ada held") == "no-such-effect"


def test_a_hold_from_afar_ends_only_with_its_giver():
    fight = hive("start; next; cast lasso at Ada")
    assert "held" in fight["Ada"]["effects"]
    assert fight.play("down Queen")["Ada"]["effects"] == {}


def test_the_givers_clock_runs_until_the_giver_is_gone():
    fight = hive("start; cast mark at Queen").until("Ada")
    assert fight["Queen"]["effects"] == {"marked": 1}
    assert fight.play("next")["Queen"]["effects"] == {}
    fight.until("Ada").play("cast mark at Queen; next; kill Ada; next")
    assert fight["Queen"]["effects"] == {}


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ('summon = "grub"', 'summon = "grab"', "grub"),
        ('aura = "hum"', 'aura = "humm"', "“hum”"),
        ("armour = 1", 'abilities = ["brod"]', "brood"),
        ("armour = 1", "armuor = 1", "armour"),
        ("armour = 1", 'aura = { effect = "humm" }', "“hum”"),
        ("initiative = 16", "initiative = [6, 16]", "highest first"),
    ],
)
def test_a_fault_has_its_line_and_the_nearest_word(old, new, hint):
    text = HIVE.replace(old, new)
    with pytest.raises(BadFile) as error:
        scenario_of(text)
    (fault,) = error.value.faults
    assert new in text.split("\n")[fault.line - 1] and hint in fault.message


@pytest.mark.parametrize("name", ["Queen.phase.2.armour", "Queen.spots.gland.armour", "brood.count", "grub.armour"])
def test_its_numbers_can_be_varied_and_written(name):
    draft = Draft(Path("hive.toml"), HIVE)
    reading = draft.files.reading
    versions = ScenarioVersions(draft.files.read_varied, reading.scenario, [(find_parameter(reading, name), [3, 4])])
    varied = versions.state_at((4,))
    versions.apply(draft, (4,))
    assert find_parameter(draft.files.reading, name).value == 4
    assert opening_state(draft.files.reading.scenario) == varied


def test_tactics_summon_and_aim_where_it_pays():
    assert choose(hive("start; next").state) == c.Cast("brood")
    assert choose(hive("start; kill Drone; set Queen armour=15; set Ada abilities=none").state).aim == "gland"
    assert choose(hive("start; kill Drone; set Queen armour=0; set Ada abilities=none").state).aim is None
    assert play_many(opening_state(scenario_of(HIVE)), 1, range(10)).results[STALEMATE] == 0


SET_UP = (
    "wound Queen light",
    "wound Queen graze",
    "set Queen toughness_rank=high",
    "set Queen armour=0 down_after=graze:2",
    "set Queen phase.3.armour=3 phase.3.aura=marked phase.3.aura.whom=all",
    "set Queen spots.gland.lethality=-3 spots.gland.armour=2",
    "hurt Queen lethality 30",
    "rule wound_penalty.light=-2",
    "rule precise_ignores_armour=yes",
    "set Ada phase.2.armour=1 down_after=light:1",
)
QUESTIONS = {
    "attack Queen x3 force": 3,
    "attack Queen x3 once dodge force": 3,
    "attack Queen with sting x2 force": 3,
    "attack Queen aim gland force": 4,
    "attack Queen with sting aim gland counter force": 3,
    "cast blaze at Queen force": 20,
    "hurt Queen lethality 4": 20,
    "next": 6,
}


@pytest.mark.parametrize("seed", range(5 * len(QUESTIONS)))
def test_odds_with_phases_and_spots_equal_the_enumeration(seed):
    random = Random(seed)
    question, sides = list(QUESTIONS.items())[seed % len(QUESTIONS)]
    fight = hive("start; set Queen phase.3.turns=1 phase.4.turns=2")
    for line in random.sample(SET_UP, 4):
        fight.play(line)
    if question == "next":
        for name in ("acid", "flame"):
            fight.play(f"define condition {name} each_turn.lethality=4; effect Queen {name}")
        fight.play("next")
    oracle.assert_exact(fight.state, parse(question, fight.state).command, random.sample(D20, sides))


@pytest.mark.parametrize("seed", range(6))
def test_random_play_keeps_the_order_whole(seed):
    random = Random(seed)
    session = hive().session
    more = ["auto force", "delay after {who}", "set {who} turns={small}", "cast brood by {who} force"] * 12
    for _stretch in range(20):
        state = play_randomly(random, session, 5, more).state
        for who in state.order:
            turns = (state.turn_order or state.order).count(who)
            assert turns == state[who].sheet.turn_count


def test_the_order_panel_marks_a_further_turn_for_the_gm_and_shows_players_one_row():
    fight = hive("start; next; next; next; next")

    def rows(state):
        view = OrderPanel().view(state, None, (), 60, 20)
        return [text for row in view.rows if "Queen" in (text := "".join(span.text for span in row.spans))]

    first, second = rows(fight.state)
    assert ("▶" in first, second.split()) == (False, ["▶↳", "Queen", "turn", "2/2"])
    (only,) = rows(PlayersView(fight.session.history).state)
    assert only.startswith("▶") and "phase" not in only
