"""Correcting the past. Ida's gun is +4; Rolf dodges at +1 and rolls damage against it at −1."""

from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from tests.generators import play_randomly, random_correction, random_scenario
from tests.support import CAST, Fight, tracker
from tracker.errors import CommandError
from tracker.session import Session
from tracker.text.exports.documents import export
from tracker.text.narration import narrate
from tracker.text.narration.steps import script_line
from tracker.text.reports.changes import changes

HIT = "start; attack Rolf dodge dice 10 2 9"


def dice_of(fight, step):
    return fight.session.history.steps[step - 1].entry.dice


def test_a_die_is_changed_and_what_followed_stands():
    fight = Fight(f"{HIT}; note x; next; correct 2 rolled Rolf 19")
    assert (fight.wounds("Rolf"), fight.active, fight.json["steps"], dice_of(fight, 2)) == ([], "Gnat", 4, (10, 19))


def test_a_die_that_a_correction_left_spare_comes_back_with_the_next():
    assert dice_of(Fight(f"{HIT}; correct 2 rolled Rolf 19; correct 2 rolled Rolf 3"), 2) == (10, 3, 9)


def test_a_question_mark_keeps_the_old_die():
    assert dice_of(Fight(f"{HIT}; correct 2 rolled Rolf ? 20"), 2) == (10, 2, 20)


def test_a_die_keeps_to_its_roller_and_its_kind():
    assert dice_of(Fight(f"{HIT}; correct 2 attack Rolf undefended"), 2) == (10, 9)
    others = {dice_of(Fight(f"{HIT}; correct 2 attack Nell undefended", seed=seed), 2) for seed in range(30)}
    assert ({dice[0] for dice in others}, len(others) > 10) == ({10}, True)
    assert max(dice_of(Fight("roll 3d20 dice 20 19 18; correct 1 roll 3d4"), 1)) <= 4


def test_a_new_die_is_not_a_copy_of_a_kept_one():
    fights = [
        Fight("start; attack Rolf undefended mod 20; correct 2 attack Rolf dodge mod 20", seed=n) for n in range(40)
    ]
    assert sum(dice_of(fight, 2)[1] == dice_of(fight, 2)[2] for fight in fights) < 10


def test_nobody_rolls_otherwise_for_a_note_and_the_next_command_never_rolls_as_the_last_did():
    fight = Fight("note a; roll 5d1000; roll 5d1000")
    rolled = [dice_of(fight, 2), dice_of(fight, 3)]
    assert [dice_of(fight.play("insert 1 note b"), 3), dice_of(fight, 4)] == rolled
    fight.play("drop 1; drop 1; roll 5d1000")
    assert [dice_of(fight, 1), dice_of(fight, 2)] == rolled and dice_of(fight, 3) not in rolled


def test_a_group_is_whoever_is_in_it_after_the_correction():
    fight = Fight("start; kill Nell; effect zone:bar slowed; drop 2")
    assert [name for name, one in fight.json["combatants"].items() if one["effects"]] == ["Rolf", "Nell", "Troll"]
    assert Fight("start; note x; hurt zone:bar lethality 0; correct 2 kill Nell").rolls("by").count("Nell") == 0


def test_those_who_joined_later_keep_their_wounds_and_dice_when_an_add_goes_in_or_out():
    fight = Fight("start; add Ghost; add Pup owner=Ghost; hurt Ghost lethality 0 dice 7; insert 2 add Stray")
    assert (fight.wounds("Ghost"), fight.wounds("Stray"), fight["Pup"]["owner"]) == (["medium"], [], "Ghost")
    assert fight.play("drop 2").wounds("Ghost") == ["medium"]
    assert (fight.refusal("drop 2"), "Command 3" in fight.reason) == ("unknown-name", True)


def test_newcomers_keep_their_initiative_dice():
    fight = Fight("start; add Ghost x2 dice 3 17; insert 2 add Stray; correct 3 add Ghost x3")
    assert [fight[f"Ghost {number}"]["initiative"] for number in (1, 2)] == [3, 17]
    assert fight.play("kill Ghost 3").refusal("correct 3 add Ghost x2") == "unknown-name"


def test_a_later_command_that_would_be_refused_is_named_and_may_be_dropped_or_forced():
    fight = Fight("start; attack Rolf undefended dice 10 20; attack Rolf undefended dice 10 20")
    assert fight.refusal("correct 2 rolled Rolf 1") == "dead"
    assert fight.reason.startswith("Command 3 (attack Rolf undefended) would then be refused: Rolf is dead")
    session = fight.session
    correction = session.read("correct 2 rolled Rolf 1").command
    refused = session.preview(correction).refused
    assert (refused.step, refused.can_force) == (3, True)
    session.submit(correction, overrides={3: "force"})
    assert "Forced by the GM" in fight.log
    fight.play("undo").session.submit(correction, overrides={3: "drop"})
    assert (fight.json["steps"], fight["Rolf"]["status"], fight["Ida"]["actions"]) == (2, "dead", 2)


def test_a_preview_says_what_would_change_and_changes_nothing():
    session = Fight("start; attack Rolf dodge dice 10 2 1; next").session
    preview = session.preview(session.read("correct 2 rolled Rolf ? 13").command)
    assert [line.text for line in changes(preview.before, preview.after)] == ["Rolf: dead → light wound"]
    assert (preview.played.entry.dice, len(session.entries), session.state) == ((10, 2, 13), 3, preview.before)


def test_the_log_marks_what_was_corrected_and_undo_takes_the_mark_away():
    fight = Fight(f"{HIT}; move; next; correct 2 rolled Rolf 19; drop 3; insert 3 cover Ida")

    def log():
        return [line.text for played in fight.session.history.steps for line in narrate(played) if "GM" in line.text]

    assert log() == ["Corrected by the GM:", "The GM dropped a command here.", "Inserted by the GM:"]
    fight.play("undo; undo; undo")
    assert (log(), fight.wounds("Rolf")) == ([], ["medium"])


def test_a_die_that_was_never_rolled_is_asked_of_its_player():
    fight = Fight("start; next; next; attack Ida dodge rolled Rolf 10 rolled Ida 19; next", ask="players")
    assert fight.play("correct 4 rolled Ida 2").json["waiting"]["kind"] == "damage"
    assert (fight.play("answer 9").wounds("Ida"), fight.active) == (["medium"], "Nell")
    assert (fight.play("undo").wounds("Ida"), fight.json["waiting"], fight.active) == ([], None, "Nell")


@pytest.mark.parametrize("line", ["drop 3", "drop 0", "insert 3 next", "correct 2 undo", "correct 2 rolled Rolf 21"])
def test_a_correction_that_makes_no_sense_changes_nothing(line):
    assert Fight(HIT).refusal(line)


def test_a_script_says_what_a_correction_changed():
    done = tracker("run", CAST, "-", script="start\nattack Rolf dodge dice 10 2 9\ncorrect 2 rolled Rolf 19")
    assert done.stdout.endswith("After the correction:\n  Rolf: medium wound → unharmed\n")


def script_of(session):
    return [line for line in export(session.history, "script").split("\n") if line and not line.startswith("#")]


def faces_by_key(steps):
    """Of those who were there from the first: one whom an event adds may come back under another id."""
    first = range(len(steps[0].before.roster)) if steps else ()
    dice = ((played.id, die) for played in steps for die in played.entry.rolled)
    return {(entry, *die.key): die.face for entry, die in dice if die.who is None or die.who in first}


def corrected_lines(session, line):
    """The fight's own lines with that one change made by hand, or None where a name or a default may have moved."""
    verb, number, rest = [*line.split(" ", 2), ""][:3]
    lines, place = [script_line(played) for played in session.history.steps], int(number) - 1
    if any(each.startswith(("add", "set", "define")) for each in (rest, *lines[place:])):
        return None
    new = [] if verb == "drop" else [lines[place] if rest.startswith("rolled") else rest]
    return [*lines[:place], *new, *lines[place + (verb != "insert") :]]


@pytest.mark.parametrize("seed", range(30))
def test_a_corrected_fight_is_the_one_played_afresh_through_save_reopen_undo_and_export(seed):
    random, path = Random(seed), Path("fight.toml")
    session = Fight(scenario=random_scenario(random), seed=seed).session
    session.save_to(path)
    made = 0
    for _try in range(40):
        play_randomly(random, session, 1, ("reroll",) * 3)
        if not session.history.steps:
            continue
        line = random_correction(random, session.history)
        old, lines = list(session.history.steps), corrected_lines(session, line)
        with suppress(CommandError):
            session.execute(line)
            made += 1
            steps = session.history.steps
            states = [played.after for played in steps]
            if lines is not None:
                dice = [" dice " + " ".join(map(str, each.entry.dice)) if each.entry.dice else "" for each in steps]
                afresh = [its + faces for its, faces in zip(lines, dice, strict=True)]
                assert_plays_to(session, afresh, states)
                kept, now = faces_by_key(old), faces_by_key(steps)
                assert sum(now.get(key, face) != face for key, face in kept.items()) <= ("rolled" in line)
            assert_plays_to(session, script_of(session), states)
            if random.random() < 0.3:
                session.close()
                session = Session.resume(path)
            assert [played.after for played in session.played_on(["undo"]).history.steps] == [
                each.after for each in old
            ]
            assert [played.after for played in session.played_on(["redo"]).history.steps] == states
    assert made >= 5


def assert_plays_to(session, lines, states):
    try:
        afresh = Session.new(session.heading.scenario, session.heading.seed + 1).played_on(lines)
    except CommandError as refusal:
        pytest.fail(f"{refusal}: {lines}")
    assert [played.after for played in afresh.history.steps] == states
