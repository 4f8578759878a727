"""Volleys, readied deeds that go first, stunts and hidden zones, crossed with all that the session can do."""

from random import Random
from typing import get_args

import pytest

from tests.generators import EVENTS, fill, random_correction, random_line
from tests.session.test_crossed import Twins
from tests.session.test_volleys import any_answer
from tests.support import assert_told, powers
from tests.ui.driving import Hands
from tests.ui.test_replay_and_watch import replaying
from tracker.fight.agenda import Ask
from tracker.session import Session
from tracker.session.corrections.revision import LaterRefused
from tracker.text.exports.documents import export
from tracker.text.grammar import write
from tracker.text.narration.aloud import read_aloud

TURN_EVENTS = """
[[event]]
name = "lunge"
round = 2
every = 1
do = ['stunt "lunges" strength vs 5 by Ogre force then attack Bram', "hide roof on map"]
"""
# The players last long enough to be asked, and hold a readied action when the others' turns come.
OPENING = ["set Vesta, Bram armour=9 actions=5", "add rat x2", "start"]
BEFORE_A_VOLLEY = [
    'plan Rat 1 stunt "leaps" dexterity vs 8 then attack Bram with gun x2',
    'plan Rat 2 stunt "spins" dexterity vs 8 then attack Vesta with gun',
    'plan Ogre stunt "roars" strength vs 8 then hurt Vesta, Bram lethality 0',
    'plan Ogre stunt "smashes it" strength vs 8 then reveal {zone} on map',
    'stunt "slides" dexterity vs 8 then attack Rat 1',
    'stunt "vaults" dexterity vs 8 then move to {zone}',
    "hide {zone} on map",
    "reveal {zone} on map",
    "move to {zone}",
    "up Vesta, Bram",
]
WHILE_IT_WAITS = [
    "attack {who} by Bram first",
    "attack {who} by Vesta first dice {small}",
    "move to {zone} by Bram first",
    "cast daze at {who} by Vesta first",
    'stunt "trips him" strength vs 5 by Bram then attack {who} first',
    'stunt "shoves" strength vs 5 by Vesta force then attack Bram first',
    'stunt "swings" dexterity vs 5 by Ogre force then attack Vesta',
    "hide {zone} on map",
    "cancel",
    "cancel {small}",
    "undo",
    "undo",
    "redo",
    "reroll",
]
NAMED_DICE = [
    "answer dodge {small} 15, damage 19 18",
    "answer for Bram dodge 12, undefended, damage 20",
    "answer for Vesta undefended, damage 17 rest",
    "answer for Bram counter 14",
    "answer damage 16",
    "answer ? rest",
]


def answer_line(random, session):
    """Answer as the table's form does, or in words that may not fit."""
    if random.random() < 0.3:
        return fill(random, session.state, random.choice(NAMED_DICE))
    return write(any_answer(session, random), session.expected_state, history=session.history)


def next_lines(random, session):
    state = session.expected_state
    chance = random.random()
    if chance < 0.05:
        return [random_correction(random, session.history)]
    if chance < 0.1:
        return [random_line(random, state, ["undo", "redo", "reroll"] * 20)]
    if session.question is not None:
        if chance < 0.4:
            return [fill(random, state, random.choice(WHILE_IT_WAITS))]
        return [answer_line(random, session)]
    if chance < 0.5:
        return [fill(random, state, random.choice(BEFORE_A_VOLLEY))]
    if state.active is not None and state.belongs_to_player(state[state.active]):
        return ["ready", "ready", "next", "volley"]
    return ["volley"]


def moment(session):
    return session.state, session.agenda


@pytest.mark.parametrize(("ask", "seed"), [(ask, seed) for seed, ask in enumerate(get_args(Ask))])
def test_the_fight_reopens_ends_replays_exports_and_is_undone(ask, seed):
    random = Random(f"{ask} {seed}")
    twins = Twins(powers(EVENTS + TURN_EVENTS), seed, ask)
    session = twins.kept
    for line in OPENING:
        twins.give(line)
    moments = {}
    for _line in range(70):
        for line in next_lines(random, session):
            twins.give(line)
            assert (session.question is None) == (not session.agenda.waiting), line
            moments[len(session.history.done)] = moment(session)
        if random.random() < 0.1:
            twins.reopen()
    twins.reopen()

    for _answer in range(500):
        if session.question is not None:
            try:
                session.submit(any_answer(session, random))
            except LaterRefused:
                session.execute("cancel")
            moments[len(session.history.done)] = moment(session)
    assert (session.agenda.waiting, session.agenda.auto) == ((), None)
    steps = session.history.steps
    for played in steps:
        assert_told(played)
    assert read_aloud(steps)

    replay = Hands(replaying(session))
    assert [replay.press("→").page.state for _step in steps] == [played.after for played in steps]
    assert replay.shows()

    lines = [line for line in export(session.history, "script").split("\n") if line and not line.startswith("#")]
    assert Session.new(session.heading.scenario, seed + 1).played_on(lines).state == session.state

    last = len(session.history.done)
    for count in range(last - 1, min(moments) - 1, -1):
        session.execute("undo")
        assert moment(session) == moments[count]
    for count in range(min(moments) + 1, last + 1):
        session.execute("redo")
        assert moment(session) == moments[count]
