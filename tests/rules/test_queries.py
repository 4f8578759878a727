"""What a query allows, the rules do not refuse, and what it bars, they do."""

from random import Random
from typing import get_args

import pytest

from tests.generators import play_randomly, random_rules
from tests.support import Fight
from tracker.dice import StreamDice
from tracker.fight import commands as c
from tracker.fight.kinds import ObjectionCode
from tracker.fight.objections import OBJECTIONS
from tracker.rules import queries
from tracker.rules.decide import decide, refusal_of

PANICKING = (
    "effect {who} hysteria",
    "effect {who} paralysed turns 1",
    "fear all of {who} mod -20",
    "ready",
    "attack {who} x3",
    "set {who} actions_left=0",
)


def states(seed):
    random = Random(seed)
    fight = Fight("" if seed % 5 == 0 else "start", random_rules(random), seed=seed)
    for _burst in range(8):
        yield play_randomly(random, fight.session, 7, PANICKING * 2).state
    if fight.state.started:
        yield fight.play("end").state


def allowed(state, command):
    return refusal_of(state, command) is None


@pytest.mark.parametrize("seed", range(20))
def test_a_target_is_asked_just_when_the_rules_would_take_an_active_defence_of_it(seed):
    for state in states(seed):
        if state.active is None:
            continue
        for key in state[state.active].sheet.arsenal:
            weapon = state.scenario.weapon[key]
            for one in state.everyone():
                attack = c.Attack((one.id,), key)
                if not allowed(state, attack) or queries.is_sheltered(one, weapon, flank=False):
                    assert queries.defenders_to_ask(state, attack) == []
                elif one.id != state.active:
                    choices = queries.defence_choices(state, one, weapon)
                    taken = [allowed(state, c.Attack((one.id,), key, defences={one.id: each})) for each in choices]
                    assert taken == [queries.defence_objection(state, one, each, weapon) is None for each in choices]
                    is_asked = one.sheet.defence_policy == "ask" and any(taken[:3])
                    assert queries.defenders_to_ask(state, attack) == [one.id] * is_asked


@pytest.mark.parametrize("seed", range(20))
def test_who_is_next_is_what_play_shows(seed):
    for state in states(seed):
        if not state.started or state.ended:
            continue
        if following := queries.coming_next(state):
            assert decide(state, c.Next(), StreamDice("")).state.active == following.id
        among = {one.id for one in state.roster if one.id % 3 == seed % 3}
        if state.rules.initiative == "once" and (turn := queries.next_turn_among(state, among)):
            for _turn in state.roster:
                state = decide(state, c.Next(), StreamDice("")).state
                if state.active in among:
                    break
            assert (state.active, state.round) == turn


def named(fight, name):
    return next(one for one in fight.state.roster if one.name == name)


def test_enemies_are_those_of_other_sides_who_stand():
    fight = Fight("start; down Troll")
    assert [one.name for one in queries.enemies(fight.state, named(fight, "Ida"))] == ["Rolf", "Seer"]


def test_every_objection_has_its_words():
    assert set(OBJECTIONS) == set(get_args(ObjectionCode))
