"""Stunts: an action, a check, and on success one more command."""

import pytest

from tests.analysis.odds.oracle import assert_exact_stunt
from tests.support import Fight, powered
from tracker.analysis.summary import Summary
from tracker.session import Session
from tracker.text.exports.documents import export
from tracker.text.grammar import completions, parse, write
from tracker.text.narration.aloud import read_aloud
from tracker.text.narration.readback import read_back
from tracker.text.narration.steps import command_of
from tracker.text.players.view import PlayersView

CRANE = 'stunt "swings the crane" strength then hurt Ogre lethality 5'
AMBUSH = 'stunt "leaps" strength by Rolf force then attack Ida'


def test_the_consequence_follows_only_a_success_and_one_undo_takes_all_back():
    fight = powered(f"start;{CRANE} dice 10")
    assert (fight["Vesta"]["actions"], fight.wounds("Ogre")) == (2, [])
    fight.play(f"{CRANE} dice 11 10")
    assert (fight["Vesta"]["actions"], len(fight.wounds("Ogre"))) == (1, 1)
    assert "Vesta tries a stunt: swings the crane" in fight.log
    fight.play("undo")
    assert (fight["Vesta"]["actions"], fight.wounds("Ogre")) == (2, [])


def test_an_attack_costs_its_own_action_and_only_if_it_comes():
    line = 'stunt "slides" dexterity then attack Ogre dice'
    assert powered(f"start;{line} 2")["Vesta"]["actions"] == 2
    assert powered(f"start;{line} 19 2")["Vesta"]["actions"] == 1


@pytest.mark.parametrize(
    ("before", "line", "code"),
    [
        ("act a;act b", 'stunt "x" strength then attack Ogre dice 1', "no-actions"),
        ("kill Ogre", f"{CRANE} dice 1", "dead"),
        ("", 'stunt "x" strength then clear Bram blind dice 1', "no-such-effect"),
        ("", 'stunt "x" strength then undo', "malformed"),
        ("", 'stunt "x" strength then ' * 2000 + "down Ogre", "malformed"),
        ("", "stunt shows strength", "malformed"),
        ("", 'stunt "x" strength then', "malformed"),
        ("", 'stunt "x" strength dice 15 then down Ogre', "malformed"),
        ("", 'stunt "x" strength then down Ogre by Bram', "malformed"),
    ],
    ids=range(9),
)
def test_every_objection_comes_before_the_first_die(before, line, code):
    assert powered(f"start;{before}").refusal(line) == code


def test_which_part_each_closing_clause_belongs_to():
    state = powered().state
    parsed = parse('stunt "x" spirit mod -2 by Bram then attack Ogre mod +3 force dice 15 12', state)
    stunt = parsed.command
    assert (stunt.mod, stunt.by, stunt.force, len(stunt.given.in_order)) == (-2, 1, True, 2)
    assert (stunt.then.mod, stunt.then.by, stunt.consequence.by) == (3, None, 1)
    assert parsed.text.endswith("force")
    for language in ("en", "ru"):
        assert parse(write(stunt, state, language), state).command == stunt
    assert "on success: Bram attacks Ogre" in read_back(stunt, state)


def test_speech_leaves_the_dice_alone_and_is_the_doers():
    fight = powered('start;stunt "roars" spirit by Bram force then say stand back dice 20')
    assert fight.rolls("die") == [20]
    assert fight.session.history.steps[-1].entry.facts[-1].who == 1
    assert "stand back" in fight.log and "dice" not in fight.log


@pytest.mark.parametrize(("typed", "offer"), [("th", "then"), ("then hu", "hurt"), ("then hurt Og", "Ogre")])
def test_completion(typed, offer):
    assert offer in completions(f'stunt "x" strength {typed}', powered().state)[1]


@pytest.mark.parametrize(
    "consequence",
    ["hurt side:pests lethality 3", "attack Bram x2 dodge", "cast daze at Ogre", "fear Bram", "check Vesta spirit"],
)
def test_odds_equal_the_enumeration(consequence):
    state = powered().state
    stunt = parse(f'stunt "x" spirit vs 9 mod +1 then {consequence}', state).command
    assert_exact_stunt(state, stunt, (2, 9, 17))


@pytest.mark.parametrize("ask", ["defences", "players", "everyone"])
def test_a_player_chooses_the_defence_in_every_dice_mode_across_reopenings(ask, tmp_path):
    save = tmp_path / "fight.toml"
    session = Fight().session
    session.save_to(save)
    session.run_line(AMBUSH.replace("strength", "strength vs -20"), ask)
    assert (session.question.name, session.question.kind) == ("Ida", "choice")
    answer = "answer block"
    while session.question is not None:
        session.close()
        session = Session.resume(save)
        session.run_line(answer, ask)
        answer = "answer 12"
    session.close()
    assert "block" in [getattr(fact, "how", None) for fact in session.history.steps[-1].entry.facts]


def test_a_defence_is_paid_only_if_the_attack_comes_and_holds_through_a_correction():
    fight = Fight()
    fight.ask = "defences"
    fight.play(f"{AMBUSH} dice 1;answer block")
    assert fight["Ida"]["actions"] == 3
    fight.play("correct 2 rolled Rolf 20 2")
    assert fight["Ida"]["actions"] == 2
    assert "block" in fight.log


def test_a_plan_a_reroll_and_the_script_of_it_all():
    fight = powered('start;plan Bram stunt "calls" spirit vs 1 then add rat x2;next')
    assert "Rat 4" in fight.json["combatants"]
    fight.play('reroll;stunt "roars" spirit vs 1 then say "roll the dice 5";' + CRANE)
    script = [line for line in export(fight.session.history, "script").splitlines() if not line.startswith("#")]
    assert powered(";".join(script), seed=7).state == fight.state


def test_in_an_event_its_groups_and_newcomers_are_those_of_the_moment():
    extra = """[[event]]
name = "trap"
do = ['stunt "calls" spirit vs 1 by Ogre force then add rat name=Whelp',
      'stunt "shoves" strength vs 1 by Whelp force then down template:rat']"""
    fight = powered("start;add rat;trigger trap", extra)
    assert {fight[name]["status"] for name in ("Rat 1", "Rat 3", "Whelp")} == {"down"}


def test_a_secret_consequence_stays_secret():
    history = powered('start;stunt "spits" spirit then effect Ogre cursed secret dice 20').session.history
    told = " ".join(line.text for line in PlayersView(history).narrate(history.steps[-1]))
    assert "spits" in told and "cursed" not in told + read_aloud(history.steps[-1:])[0].text


def test_read_aloud_and_the_summary():
    line = CRANE.replace("lethality 5", "lethality 0")
    history = powered(f"start;{line} dice 2;{line} dice 20 8").session.history
    assert [line.text for line in read_aloud(history.steps)][:2] == [
        "Vesta tries a stunt, and fails: swings the crane.",
        "Vesta pulls off a stunt: swings the crane.",
    ]
    records = Summary(history, command_of).records
    assert [won for _chance, won in records[0].stakes] == [False, True]
    assert (records[0].dealt.total(), len(records[2].stakes)) == (1, 1)
