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


def every_way(state, one):
    """Every command of each option, found without asking the queries."""
    ids, by = [other.id for other in state.everyone()], one.id
    return {
        "attack": [c.Attack((who,), key, by=by) for who in ids for key in one.sheet.arsenal],
        "throw": [c.Throw(key, (who,), by=by) for who in ids for key in state.scenario.grenade],
        "move": [c.Move(by=by)],
        "act": [c.Act("waves", by=by)],
        "reload": [c.Reload(key, by=by) for key, fired in one.shots_fired.items() if fired],
        "ready": [c.Ready(by=by)],
        "summon": [c.Summon(who, by=by) for who in ids],
        "recall": [c.Recall(who, by=by) for who in ids],
        "use": [c.Use(by, name) for name in state.protocols(one)],
        "delay": [c.Delay(who) for who in ids if by == state.active],
    }


def allowed(state, command):
    return refusal_of(state, command) is None


@pytest.mark.parametrize("seed", range(20))
def test_an_option_is_open_just_when_some_way_of_taking_it_is_not_refused(seed):
    for state in states(seed):
        for one in state.everyone():
            options = queries.options(state, one)
            for option, commands in every_way(state, one).items():
                codes = {refusal and refusal.code for refusal in (refusal_of(state, each) for each in commands)}
                assert (option in options and options[option] is None) == (None in codes), (one.name, option)
                if options.get(option) and option != "delay":
                    assert options[option].code in codes


@pytest.mark.parametrize("seed", range(20))
def test_weapons_targets_and_strikes_are_those_that_the_rules_take(seed):
    for state in states(seed):
        for one in state.everyone():
            if queries.options(state, one)["attack"] is not None:
                continue
            for key in one.sheet.arsenal:
                ids = {each.id for each in state.everyone() if allowed(state, c.Attack((each.id,), key, by=one.id))}
                legal = queries.legal_targets(state, one, state.scenario.weapon[key])
                assert ids == {each.id for each in legal if key in queries.usable_weapons(state, one)}
                if ids:
                    most = queries.most_strikes(state, one, key)
                    attacks = [c.Attack((min(ids),), key, strikes, by=one.id) for strikes in (most, most + 1)]
                    assert [allowed(state, each) for each in attacks] == [True, False]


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
def test_who_is_next_and_whom_one_may_delay_after_are_what_play_shows(seed):
    for state in states(seed):
        if not state.started or state.ended:
            continue
        after = {one.id for one in state.everyone() if allowed(state, c.Delay(one.id, force=True))}
        assert after == {one.id for one in queries.delay_targets(state)}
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


def test_panic_leaves_open_only_what_its_form_allows():
    def left(form):
        fight = Fight(f"start; fear Ida of Rolf dice 1 {form}")
        return [option for option, why in queries.options(fight.state, named(fight, "Ida")).items() if why is None]

    assert [[each for each in left(form) if each not in ("use", "delay")] for form in (1, 2, 3)] == [
        [],
        ["attack", "throw", "move"],
        ["move"],
    ]


@pytest.mark.parametrize(
    ("script", "option", "code"),
    [
        ("set Ida grenades.lemon=0 grenades.cone=0 grenades.star=0", "throw", "no-grenade"),
        ("set Ida weapons=gun; kill Gnat, Rolf, Nell, Troll, Seer", "attack", "self-attack"),
        ("move", "delay", "already-acted"),
        ("set Ida actions_left=0", "attack", "no-actions"),
    ],
)
def test_a_barred_option_comes_with_its_objection(script, option, code):
    fight = Fight(f"start; {script}")
    assert queries.options(fight.state, named(fight, "Ida"))[option].code == code


def test_enemies_are_those_of_other_sides_who_stand():
    fight = Fight("start; down Troll")
    assert [one.name for one in queries.enemies(fight.state, named(fight, "Ida"))] == ["Rolf", "Seer"]


def test_the_likeliest_target_is_the_source_of_panic_then_the_selected_enemy_then_the_last_one():
    def likeliest(script, selected=None, last=()):
        fight = Fight(f"start; {script}")
        state, ida = fight.state, named(fight, "Ida")
        ids = {one.name: one.id for one in state.roster}
        return queries.likeliest_target(
            state, ida, state.scenario.weapon["gun"], ids.get(selected), [ids[name] for name in last]
        ).name

    assert likeliest("note -") == "Rolf"
    assert likeliest("cover Rolf") != "Rolf"
    assert likeliest("note -", last=["Troll"]) == "Troll"
    assert likeliest("note -", "Rolf", ["Troll"]) == "Rolf"
    assert likeliest("note -", "Gnat") == "Rolf"
    assert likeliest("fear Ida of Troll dice 1 2", "Rolf") == "Troll"


def test_the_likeliest_crowd_is_the_fullest_zone_with_no_friend_in_it():
    fight = Fight("add Guard x2 side=gang zone=gate; add Thug x3 side=gang zone=yard; start")

    def crowd():
        return sorted(one.name for one in queries.likeliest_crowd(fight.state, named(fight, "Ida")))

    assert crowd() == ["Thug 1", "Thug 2", "Thug 3"]
    assert fight.play("set Gnat zone=yard; set Rolf zone=gate") and crowd() == ["Guard 1", "Guard 2", "Rolf"]


def test_every_objection_has_its_words():
    assert set(OBJECTIONS) == set(get_args(ObjectionCode))
