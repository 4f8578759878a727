"""Corrections that change whose turn a later command falls in. The order is Ida, Gnat, Rolf, Nell, Troll, Seer."""

from pathlib import Path

import pytest

from tests.support import CAST, Fight, tracker
from tracker.session import ActorWouldChange, Session
from tracker.storage.saves.save_file import read_save
from tracker.text.exports.documents import export

SHOT = "start; attack Rolf undefended dice 10 {}; next; next"
ROLF_LIVES = SHOT.format(20) + "; attack Troll dice 2; note gm; next; move; next"
ROLF_DIES = SHOT.format(1) + "; move; next"
ROUND = "; next" * 5


def corrected(script, face, turns):
    session = Fight(script).session
    session.save_to(Path("a.toml"))
    session.submit(session.read(f"correct 2 rolled Rolf {face}").command, turns=turns)
    session.close()
    return session


def story(session):
    steps = session.history.steps[4:]
    return [f"{each.before[each.before.active].name}: {each.entry.command}" for each in steps]


@pytest.mark.parametrize(
    ("script", "face", "names", "can_pass"),
    [(ROLF_LIVES, 1, ("Rolf", "Nell"), False), (ROLF_DIES, 20, ("Nell", "Rolf"), True)],
)
def test_a_command_that_would_be_anothers_is_raised(script, face, names, can_pass):
    with pytest.raises(ActorWouldChange) as raised:
        corrected(script, face, {})
    assert (raised.value.step, raised.value.handover[2:], "pass" in raised.value.choices) == (5, names, can_pass)


@pytest.mark.parametrize(
    ("turns", "told"),
    [
        ({5: "drop"}, ["Nell: note gm", "Nell: move", "Nell: next"]),
        ({5: "keep"}, ["Nell: attack Troll by Rolf force", "Nell: note gm", "Nell: move", "Nell: next"]),
        ({5: "fall", 8: "drop"}, ["Nell: attack Troll", "Nell: note gm", "Nell: next"]),
        ({5: "fall-all"}, ["Nell: attack Troll", "Nell: note gm", "Nell: next", "Troll: move", "Troll: next"]),
    ],
)
def test_the_turn_of_one_who_is_now_dead_goes_as_the_gm_chooses(turns, told):
    assert story(corrected(ROLF_LIVES, 1, turns)) == told


def test_a_turn_that_is_kept_keeps_its_dice():
    assert corrected(ROLF_LIVES, 1, {5: "keep"}).history.steps[4].entry.dice == (2,)


@pytest.mark.parametrize(
    ("script", "face", "choice"), [(ROLF_LIVES + ROUND, 1, "drop"), (ROLF_DIES + ROUND, 20, "pass")]
)
def test_one_choice_can_settle_the_later_turns_too(script, face, choice):
    assert corrected(script, face, {5: f"{choice}-all"}).state.active == Fight(script).state.active
    Path("a.toml").unlink()
    with pytest.raises(ActorWouldChange) as raised:
        corrected(script, face, {5: choice})
    assert raised.value.step > 9


def test_passed_turns_are_commands_that_are_saved_exported_and_undone_with_the_correction():
    session = corrected(ROLF_DIES + ROUND, 20, {5: "pass-all"})
    assert story(session)[:3] == ["Rolf: next", "Nell: move", "Nell: next"]
    assert len({each.id for each in session.history.steps}) == 13
    assert read_save(Path("a.toml")).history.state == session.state
    lines = [line for line in export(session.history, "script").split("\n") if line and line[0] != "#"]
    assert Session.new(session.heading.scenario, 9).played_on(lines).state == session.state
    reopened = Session.resume(Path("a.toml"))
    assert reopened.played_on(["undo"]).state == Fight(ROLF_DIES + ROUND).state
    reopened.close()


def test_a_script_plays_on_and_names_each_command_that_changed_hands():
    done = tracker("run", CAST, "-", script=f"{ROLF_LIVES}; correct 2 rolled Rolf 1".replace("; ", "\n"))
    assert (done.returncode, done.stderr.count("and is now")) == (0, 4)
    assert "Command 5 (attack Troll) was Rolf's, and is now Nell's." in done.stderr
