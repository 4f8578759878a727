"""An answer to a volley is read as people write it, or refused with the reason."""

import pytest
from msgspec.structs import replace

from tests.session.test_volleys import AMBUSH, ambush, attacks, dice_of, post_of
from tracker.errors import CommandError
from tracker.fight.session_commands import First
from tracker.session.supposing import with_players_unhurt
from tracker.text.grammar import write


def outcome_of(line):
    """Three bursts of two come at Ann. Return the initials of her defences, and her defence dice."""
    fight = ambush(ask="chosen").play(line)
    return "".join(attack.defences[0].kind[0] for attack in attacks(fight)), dice_of(fight, "defence")


@pytest.mark.parametrize(
    ("line", "defences", "dice"),
    [
        ("answer dodge 19 +3, 18 +3, rest undefended", "duu", [19, 18]),
        ("Ann: dodge 15+3 4 + 3, undefended, dodge 15+3=18, 9 -2", "dud", [15, 4, 15, 9]),
        ("Ann: dodge 15 4 18 7, the rest undefended", "ddu", [15, 4, 18, 7]),
        ("Ann: уворот 15 4, остальное без защиты", "duu", [15, 4]),
        ("Ann: уворачиваюсь 15 4 и от остальных не уворачиваюсь", "duu", [15, 4]),
        ("Ann: undefended, rest dodge 1 2 3 4", "udd", [1, 2, 3, 4]),
        ("rest undefended", "uuu", []),
        ("all undefended", "uuu", []),
        ("Ann: все без защиты", "uuu", []),
        ("Ann: dodge 15 4, 2 undefended", "duu", [15, 4]),
        ("Ann: 2 undefended, dodge 15 4", "uud", [15, 4]),
        ("Ann: undefended x2, dodge 15 4", "uud", [15, 4]),
        ("Ann: две без защиты, уворот 15 4", "uud", [15, 4]),
        ("Ann: 2 dodge 1 2 3 4, undefended", "ddu", [1, 2, 3, 4]),
        ("Ann: dodge 15 4 undefended, undefended", "duu", [15, 4]),
        ("Ann: (1) dodge 15 4 (2) undefended (3) dodge 7 8", "dud", [15, 4, 7, 8]),
        ("1. undefended 2. dodge 15 4 3. undefended", "udu", [15, 4]),
        ("Ann: не уворачиваюсь, no dodge, dodge 5 6", "uud", [5, 6]),
        ("Ann: dodge, undefended, dodge 1 2 3 4", "dud", [1, 2, 3, 4]),
        ("Ann: dodge, undefended, dodge 1 2, defence 3 4", "dud", [3, 4, 1, 2]),
    ],
)
def test_it_is_read_as_it_was_meant(line, defences, dice):
    assert outcome_of(line) == (defences, dice)
    session = ambush(ask="chosen").session
    command = session.read(line).command
    for language in ("en", "ru"):
        assert session.read(write(command, session.state, language, session.history)).command == command


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("answer dodge +3 15", "has a modifier"),
        ("answer dodge =18 +3", "has a modifier"),
        ("attack Foe 1 dice 15 +3", "has a modifier"),
        ("answer dodge 15-4", "one die or two"),
        ("answer dodge 15+3=19", "does not add up"),
        ("answer dodge 15 4 9, dodge 18", "attack 1: it takes 2, and the answer has 3"),
        ("answer dodge 15, dodge 18 3", "attack 1: it takes 2, and the answer has 1"),
        ("answer dodge, dodge 18 3", "attack 1: it takes 2, and the answer has 0"),
        ("answer dodge 15 4 2 undefended", "attack 1: it takes 2, and the answer has 3"),
        ("answer dodge 15 4, 3 undefended", "Too many defences: 4"),
        ("answer (2) dodge 15 4", "out of order"),
        ("I shoot Foe 1 first", "who goes first"),
        ("Ben goes first", "what they do"),
    ],
)
def test_what_could_be_misread_is_refused(line, reason):
    with pytest.raises(CommandError, match=reason):
        ambush().play(line)


def test_a_single_attack_takes_a_sum_too_and_has_no_rest():
    assert dice_of(ambush("attack Ann; answer dodge 15+3 rest"), "defence") == [15]
    assert len(attacks(ambush("attack Ann; answer rest dodge"))) == 1


@pytest.mark.parametrize("line", ["Ben shoots Foe 1 first.", "Ben: I fire at Foe 1, first!"])
def test_a_sentence_may_end_in_first(line):
    assert isinstance(ambush(opening="next; ready; next").session.read(line).command, First)


def test_the_post_keeps_the_last_action_and_counts_those_that_are_promised():
    assert "Ann: dodge d20 d20, dodge d20 d20, undefended, damage" in post_of(ambush().session)
    post = post_of(ambush().play("answer dodge, dodge").session)
    assert "You have 1 action." in post and "Ann: undefended, defence d20 d20 d20 d20," in post


def test_one_who_has_no_choice_is_told_so_and_asked_for_few_dice():
    crowd = AMBUSH.replace("count = 3", "count = 9")
    fight = ambush("set Ann defence=auto; volley at Ann", scenario=crowd)
    post = post_of(fight.session)
    assert "no defence to choose" in post
    assert "damage" + " d20" * 10 in post and "damage" + " d20" * 11 not in post
    with pytest.raises(CommandError, match="Give only the dice"):
        fight.play("Ann: dodge, dodge")


def test_a_guessed_fall_gives_back_no_auxiliary_action():
    fight = ambush()
    before = fight.state.with_combatant(replace(fight.state[0], auxiliary=1))
    after = before.with_combatant(replace(before[0], auxiliary=0, condition="dead"))
    ann = with_players_unhurt(before, after, fight.session.agenda.waiting[0])[0]
    assert (ann.standing, ann.auxiliary) == (True, 0)
