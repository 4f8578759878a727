"""Tactics and the simulator, where there are goals."""

from tests.escorting import GOALS, escort, escorted, event
from tracker.analysis.simulation.forecast import forecast_json
from tracker.analysis.simulation.playout import play_many
from tracker.analysis.tactics.choice import choose
from tracker.fight import commands as c
from tracker.fight.state import opening_state
from tracker.session import Session
from tracker.storage.disk.paths import bundled_folder
from tracker.storage.scenario.reading import read_scenario
from tracker.text.reports.forecast import report


def forecast(extra, fights=20):
    state = opening_state(escort(extra))
    tally = play_many(state, 1, range(fights))
    return forecast_json(state, tally), "\n".join(line.text for line in report(state, tally))


def targets(fight):
    return [fight.state[who].name for who in choose(fight.state).targets]


def test_the_escorted_walks_to_her_zone_and_auto_stops_there():
    fight = escorted("start; next; next")
    assert choose(fight.state) == c.Move(zone="street")
    fight.play("set Courier zone=street; auto all")
    assert (fight.json["winner"], fight.active, fight.outcome.stopped) == ("crew", "Courier", "decided")


def test_a_volley_stops_at_a_goal():
    goal = event('side = "raiders"; wounded = "side:crew"; severity = "graze"', section="goal")
    fight = escorted("start; set side:raiders dexterity=30; next; next; next; volley", goal)
    wounds = sum(len(combatant.wounds) for combatant in fight.state.roster)
    assert fight.json["winner"] == "raiders" and wounds == 1


def test_enemies_favour_the_one_whose_fall_wins():
    assert targets(escorted("start; next; next; next")) == ["Courier"]
    assert targets(escorted("start; next; next; next", "")) != ["Courier"]


def test_friends_fight_those_in_the_way():
    pier = '[zone.pier]\nnext_to = "cellar"\n'
    script = "start; set Raider 1 zone=pier"
    assert targets(escorted(script, pier)) == ["Raider 1"]
    assert targets(escorted(script, pier + GOALS)) == ["Raider 2"]


def test_hold_keeps_its_zone():
    assert isinstance(choose(escorted("start; next", "").state), c.Move)
    assert isinstance(choose(escorted("start; next; set Tom tactics=hold", "").state), c.Cover)


def test_flee_gets_away_and_fights_only_when_cornered():
    fight = escorted("start; set Rhea tactics=flee zone=street", "")
    assert choose(fight.state) == c.Move(zone="cellar")
    assert isinstance(choose(fight.play("set Rhea zone=cellar").state), c.Cover)
    assert targets(fight.play("set Raider 1 zone=stairs; set Raider 2 zone=cellar")) == ["Raider 2"]


def test_allies_do_not_fight_each_other():
    fight = escorted(
        "start; set Raider 1 side=watch",
        '[[combatant]]\nname = "Sentry"\nside = "watch"\naway = true',
        'allies = ["watch", "crew"]',
    )
    assert targets(fight) == ["Raider 2"]


def test_a_last_stand_is_no_stalemate():
    result, _text = forecast(event("round = 3", "dawn", "goal"))
    assert result["stalemates"]["count"] == 0 and result["goals"]["dawn"]["count"] > 0


def test_a_bare_end_is_counted_apart_from_stalemates():
    result, text = forecast(event('round = 1; do = ["end"]'))
    assert (result["ended"]["count"], result["stalemates"]["count"]) == (20, 0)
    assert "ended by event" in text


def test_an_ambush_on_the_way_keeps_the_fight_open():
    ambush = event('enters = "stairs"; do = ["add raider"]')
    fight = escorted("start; kill side:raiders; next; next; auto all", ambush + GOALS)
    assert fight.json["events"][0] == "it happens"


def test_the_report_says_why_a_side_loses():
    result, text = forecast(GOALS, 40)
    why = result["losses"]["crew"]
    assert why["fights"] == result["wins"]["raiders"]["count"] == result["goals"]["letter lost"]["count"]
    assert (why["goal"], why["felled_by"], why["means"]["key"]) == ("letter lost", "Raider", "carbine")
    assert [group["members"] for group in result["groups"]] == [["Raider 1", "Raider 2"]]
    assert "Raider causes 100% of its losses" in text and "Raider ×2" in text


def test_the_report_says_in_which_round_a_goal_is_lost():
    result, text = forecast('[[goal]]\nname = "dawn"\nside = "raiders"\nround = 2\n', 20)
    assert result["losses"]["crew"]["goal_round"] == 2
    assert "“dawn”, most often in round 2." in " ".join(text.split())


def test_the_report_names_the_runner_apart_and_says_every_loss_plainly():
    _result, text = forecast(GOALS)
    assert [line.split(" (")[0].strip() for line in text.splitlines() if "Courier)" in line] == ["Running for a goal"]
    assert "Every loss is to the goal “letter lost”" in text


def test_the_report_blames_panic_and_counts_waves_apart_from_those_who_begin():
    dawn = event('round = 2; side = "raiders"', "dawn", "goal")
    result, text = forecast(event('round = 1; do = ["add raider x2", "effect side:crew paralysed"]') + dawn, 5)
    assert result["losses"]["crew"]["panic_share"] == 1
    assert "Panic takes 100% of its fighters" in text and "Raider ×2–4" in text
    assert "anic takes" not in forecast(dawn, 5)[1]


def test_nobody_drops_a_knife_so_as_to_set_off_fewer_reactions():
    session = Session.new(read_scenario(bundled_folder() / "warden.toml").playable, seed=1)
    session.played_on(["init Warden 30", "init Kira 1", "init Anton 1", "init Vesna 1", "start", "cast splinter"])
    session.played_on(["set Kira zone=dais", "effect Kira shielded mod 4 on damage", "remove Anton", "remove Vesna"])
    session.played_on(["next", "auto"])
    assert session.state[session.state.active].name != "Shard 1"
    attacks = [step.entry.intent for step in session.history.steps if step.entry.command.startswith("attack")]
    assert attacks and {attack.weapon for attack in attacks} == {"knife"}
