from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from tests.generators import play_randomly, random_scenario
from tests.support import ROOT, Fight, powered, scenario_of
from tracker.fight.commands import Attack
from tracker.fight.session_commands import Answer, Auto
from tracker.session import Session, autoplay
from tracker.session.autoplay import CachingLineWriter
from tracker.storage.saves.journal import Journal
from tracker.storage.saves.save_file import read_save
from tracker.text.exports.documents import export
from tracker.text.narration.aloud import read_aloud
from tracker.text.narration.steps import line_of

SKIRMISH = """
weapon.gun = { range = "ranged", lethality = 2 }
template.foe = { side = "foes", weapons = "gun", defence = "never", armour = 30, actions = 2 }
combatant = [
    { name = "Ann", side = "us", player = true, initiative = 9, armour = 30 },
    { name = "Pet", owner = "Ann", kind = "familiar", away = true },
    { name = "Foe 1", template = "foe", initiative = 5 },
    { name = "Foe 2", template = "foe", initiative = 4 },
]"""
SHOT = "attack Ann with gun"


def skirmish(script="start; next", **options):
    return Fight(script, scenario=scenario_of(SKIRMISH), **options)


def lines(fight):
    return list(map(line_of, fight.session.auto_steps))


def answer_all(session):
    for _answer in range(2000):
        if session.question is None:
            return
        assert not session.submit(Answer(dice=(None,))).dropped
    pytest.fail("it never stops asking")


def test_auto_plays_the_rest_of_one_turn():
    fight = skirmish("start; next; move; auto")
    assert (lines(fight), fight.active, fight.outcome.stopped) == ([SHOT, "next"], "Foe 2", "turn")


def test_auto_all_stops_at_a_player_and_is_undone_and_redone_as_one():
    fight = skirmish()
    before, after = fight.state, fight.play("авто все").state
    assert (lines(fight), fight.active, fight.outcome.stopped) == ([SHOT, SHOT, "next"] * 2, "Ann", "player")
    assert (fight.play("undo").state, fight.play("redo").state) == (before, after)


def test_it_stops_at_a_players_companion_at_the_end_of_the_next_round_and_when_one_side_is_left():
    assert skirmish("set Pet initiative=1 away=no armour=30; start; next; auto all").active == "Pet"
    fight = skirmish("set Ann player=no; start; auto all")
    assert (fight.json["round"], fight.active, fight.outcome.stopped) == (3, "Ann", "rounds")
    fight = skirmish("start; next; set Ann armour=0 endurance=-30; set side:foes dexterity=30; auto all")
    assert (lines(fight), fight.outcome.stopped) == ([SHOT], "decided")


def test_it_goes_on_while_reinforcements_are_due():
    fight = powered("start; set side:watch player=no; kill side:pests; auto all")
    assert (fight.json["round"], fight.active) == (3, "Late")


def test_a_players_turn_is_played_only_by_force():
    fight = skirmish("start")
    assert fight.refusal("auto") == "players-turn"
    assert (fight.play("auto all").outcome.stopped, len(fight.session.history.done)) == ("player", 1)
    assert fight.play("auto force").active == "Pet"


def test_it_is_refused_out_of_a_fight_with_dice_and_twice_at_once():
    assert skirmish("").refusal("auto") == "not-started"
    assert skirmish().refusal("auto dice 20") == "malformed"
    assert skirmish("start; next; auto all", ask="defences").refusal("auto") == "waiting"


def test_it_prefers_the_targets_named():
    fight = skirmish("add Ann; set Ann armour=0; start; next; next")
    assert lines(fight.play("auto at Ann 2"))[0] == "attack Ann 2 with gun"


def test_it_asks_goes_on_after_a_restart_and_one_undo_takes_back_the_answers_too():
    fight = skirmish(ask="defences")
    before = fight.state
    fight.session.save_to(Path("fight.toml"), exactly=True)
    fight.play("auto all; answer dodge")
    assert (fight.json["waiting"]["who"], fight.json["queued"], fight.outcome.stopped) == ("Ann", 0, None)
    fight.session.close()
    fight.session = Session.resume(Path("fight.toml"))
    answer_all(fight.session)
    assert (lines(fight)[0], fight.active, fight.session.agenda.auto) == (f"{SHOT} dodge", "Ann", None)
    assert (fight.play("undo").state, fight.session.question) == (before, None)


def test_cancel_stops_it_and_keeps_what_it_has_done():
    fight = skirmish("start; next; auto all; answer dodge; cancel", ask="defences")
    assert (lines(fight), fight.active, fight.json["waiting"]) == ([f"{SHOT} dodge"], "Foe 1", None)
    assert fight.play("note it stays stopped").active == "Foe 1"


def test_a_command_given_meanwhile_runs_before_it_goes_on():
    fight = skirmish("start; next; auto all; surrender Foe 2; answer ?; answer ?", ask="defences")
    assert lines(fight) == [SHOT, "surrender Foe 2", SHOT, "next"]


def test_it_waits_behind_a_command_that_waits():
    fight = skirmish("start; next; attack Ann; auto; answer ?; answer ?", ask="defences")
    assert (fight.active, fight.json["waiting"]) == ("Foe 2", None)


def test_plans_run_first_but_not_a_players_at_the_table():
    fight = skirmish("start; plan Foe 2 act shouts; next; plan Ann move")
    fight.session.submit(Auto(goes_on=True))
    assert (lines(fight)[3:], fight.session.plan_due.line) == (["act shouts", SHOT, "next"], "move")


def test_its_commands_are_corrected_like_any():
    fight = skirmish("start; next; auto all; correct 3 attack Foe 2 with gun")
    assert line_of(fight.session.history.steps[2]) == "attack Foe 2 with gun"


def test_events_that_refuse_the_next_turn_stop_it():
    events = "".join(
        f'\n[[event]]\nname = "e{number}"\n{"" if number else "round = 2"}\ndo = ["trigger e{number + 1}"]'
        for number in range(25)
    )
    fight = Fight("start; next; auto all", scenario=scenario_of(f'{SKIRMISH}{events}\n[[event]]\nname = "e25"'))
    assert ([each.error.code for each in fight.outcome.dropped], fight.active) == (["endless-chain"], "Foe 2")


def test_all_of_it_goes_to_disk_in_one_write(monkeypatch):
    fight, writes = skirmish(), []
    fight.session.save_to(Path("fight.toml"))
    monkeypatch.setattr(Journal, "append", lambda _journal, text: writes.append(text))
    fight.play("auto all").session.close()
    assert len(writes) == 1


@pytest.mark.parametrize("seed", range(25))
def test_it_is_never_refused_replays_from_its_export_and_is_undone_as_one(seed):
    random = Random(seed)
    scenario = random_scenario(random)
    session = Session.new(scenario, seed).played_on(["start"])
    for _bout in range(5):
        play_randomly(random, session, 8, more=["add thug x2", "add soldier side=gang", "add mage", "add medic"] * 3)
        before, steps = session.state, len(session.history.steps)
        prefer = random.sample([one.id for one in before.everyone()], random.randint(0, 1))
        auto = Auto(tuple(prefer), goes_on=random.random() < 0.7, force=True)
        assert not session.submit(auto, random.choice(["nobody", "defences", "players"])).dropped
        answer_all(session)
        made = session.history.steps[steps:]
        assert session.agenda.auto is None and not any(played.entry.intent.force for played in made)
        if made:
            after = session.state
            assert read_aloud(made)
            assert (session.played_on(["undo"]).state, session.played_on(["redo"]).state) == (before, after)
    script = export(session.history, "script").splitlines()
    replayed = Session.new(scenario, seed + 1).played_on(line for line in script if line and not line.startswith("#"))
    assert replayed.state == session.state


def test_a_kept_save_goes_on_with_its_auto():
    session = Session.from_save(read_save(ROOT / "tests/saves/format-2-auto.toml"))
    answer_all(session)
    assert (session.state[session.state.active].name, session.state.round) == ("Ann", 2)


def test_a_repeated_command_is_written_anew_once_its_target_is_renamed():
    session = Session.new(scenario_of('combatant = [{ name = "Ann", initiative = 9 }, { name = "Bob" }]'), seed=1)
    lines, attack = CachingLineWriter(), Attack((1,))
    session.execute("start")
    assert lines.write(attack, session.state) == "attack Bob"
    session.execute("set Bob name=Rob")
    assert lines.write(attack, session.state) == "attack Rob"


def test_a_squad_shares_the_line_of_an_attack_only_with_the_same_weapons(monkeypatch):
    text = """combatant = [
        { name = "Ann" },
        { name = "Guard", weapons = "pistol", count = 2 },
        { name = "Chief", weapons = "rifle" },
    ]"""
    state = Session.new(scenario_of(text), seed=1).played_on(["start"]).state
    monkeypatch.setattr(autoplay, "write", lambda _command, state: state[state.active].name)
    lines = CachingLineWriter()
    written_for = [lines.write(Attack((0,)), replace(state, active=who)) for who in (1, 2, 3)]
    assert written_for == ["Guard 1", "Guard 1", "Chief"]
