"""Goals, reactions and bosses in one fight, crossed with each dice mode, reopenings, corrections and undo."""

from functools import cache
from itertools import product
from random import Random
from typing import get_args

import pytest
from msgspec.structs import asdict

from tests.generators import ANSWERS, fill, random_correction, random_line
from tests.session.test_crossed import INITIATIVES, Twins, text_of
from tests.support import POWERS, assert_told, scenario_of
from tracker.dice import NoDice
from tracker.fight.agenda import Ask
from tracker.fight.facts.bosses import PhaseBegan
from tracker.fight.facts.deeds import Reacted
from tracker.fight.facts.flow import Entered
from tracker.fight.kinds import When
from tracker.fight.scenario import Event
from tracker.rules.step import Step
from tracker.rules.ties import settle_ties
from tracker.session import Session
from tracker.text.exports.documents import export
from tracker.text.narration.aloud import read_aloud
from tracker.text.players.view import PlayersView

LAIR = POWERS.with_name("lair.toml").read_text("utf-8")
LINES = [
    "next",
    "next",
    "auto force",
    "volley",
    "attack Tyrant x2 by Envoy force",
    "attack Tyrant aim eye by Bram force",
    "attack Envoy by {who} force",
    "throw lemon at zone:court by Vesta force",
    "move to {zone} by {who} force",
    "cast swarm by Tyrant force",
    "cast swarm by Envoy force",
    "cast leash at {who} by Tyrant force",
    "cast snare at {who} by {who} force",
    "wound Tyrant light",
    "up {who}",
    "undo",
    "redo",
    "reroll",
]


@cache
def lair(initiative):
    text = text_of(POWERS, initiative) + (LAIR if initiative == "fixed" else LAIR.replace("initiative", "#"))
    return scenario_of(f'allies = ["watch", "guests"]\n{text}')


def test_the_fight_has_every_key():
    scenario = lair("fixed")
    given = {key for event in scenario.event for key, value in asdict(event).items() if value}
    assert given == set(Event.__struct_fields__)
    sheets = [*scenario.combatant, *scenario.template.values()]
    phases = [phase for sheet in sheets for phase in sheet.phase]
    abilities = [scenario.ability[key] for holder in (*sheets, *phases) for key in holder.abilities]
    assert {ability.when for ability in abilities} == {None, *get_args(When)}
    for things, keys in (
        (abilities, ("strike", "summon", "count", "lasts")),
        (sheets, ("turns", "phase", "spots", "aura")),
        (scenario.condition.values(), ("bound", "clock")),
    ):
        assert [key for key in keys if not any(getattr(thing, key) for thing in things)] == []


def assert_settled(state):
    """No aura, hold or summons has outlived what it depends on."""
    step = Step(state, NoDice())
    # Any fact that may change a tie makes the rule look.
    step.facts.append(Entered(0))
    settle_ties(step)
    assert step.facts[1:] == []


def next_line(random, session):
    if session.question is not None:
        return random.choice([*ANSWERS, *["answer ? rest", "answer yes", "answer dodge"] * 4])
    chance = random.random()
    if chance < 0.05:
        return random_correction(random, session.history)
    if chance < 0.25:
        return random_line(random, session.state)
    return fill(random, session.state, random.choice(LINES))


@pytest.mark.parametrize(("ask", "initiative"), list(product(get_args(Ask), INITIATIVES)))
def test_the_fight_stays_settled_reopens_and_is_played_again_from_its_script(ask, initiative):
    random = Random(f"{ask} {initiative}")
    twins = Twins(lair(initiative), random.getrandbits(16), ask)
    session = twins.kept
    twins.give("start")
    for _line in range(50):
        twins.give(next_line(random, session))
        for _answer in range(30):
            if session.question is not None:
                twins.give(next_line(random, session))
        if random.random() < 0.1:
            twins.reopen()
    while session.question is not None:
        twins.give("cancel")
    twins.give("end won pests")
    twins.reopen()
    assert session.state.winner == "pests"

    steps = session.history.steps
    view = PlayersView(session.history)
    for played in steps:
        assert_settled(played.after)
        assert_told(played)
    assert read_aloud(steps) and any(view.narrate(played) for played in view.steps)
    assert {type(fact) for played in steps for fact in played.entry.facts} >= {Reacted, PhaseBegan}
    lines = [line for line in export(session.history, "script").split("\n") if line and not line.startswith("#")]
    assert Session.new(session.heading.scenario, 0).played_on(lines).state == session.state
