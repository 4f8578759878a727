"""The odds of attacks, grenades, fear and checks, against the oracle."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from tests.analysis.odds import oracle
from tests.generators import fill, random_rules
from tests.support import Fight
from tracker.analysis.odds.exact import odds_of
from tracker.analysis.odds.paths import D20
from tracker.errors import CommandError
from tracker.text.describe.chances import chance_bar, percent
from tracker.text.grammar import parse


def assert_exact(fight, line, faces):
    oracle.assert_exact(fight.state, parse(line, fight.state).command, faces)


SET_UP = (
    "set {who} armour=0",
    "set {who} toughness_rank=high armour=0 ward=0",
    "set {who} endurance={small} dexterity={small}",
    "set {who} immune=blind,hysteria,off-balance",
    "effect {who} {effect} turns {small}",
    "wound {who} medium",
    "cover {who}",
    "effect {who} cursed mod -{small}",
    "effect {who} padded mod +{small} on damage",
    "field em {small}",
    "field antimagic on",
)
# With how many faces each can be walked whole in good time.
QUESTIONS = {
    "attack {who} with {weapon} {defence} mod +{small} force": 5,
    "attack {who} with {weapon} x2 {defence} damage-mod -{small} force": 3,
    "attack {who} x3 {defence} force": 2,
    "attack {who} x3 once {defence} defence-mod -{small} force": 2,
    "attack {who} with {weapon} aim eye {defence} force": 3,
    "attack {who} with foil x2 counter force": 3,
    "attack {who} with pick aim eye counter force": 3,
    "attack {who}, {who} with torch force": 3,
    "throw {grenade} at {who}, {who} force": 5,
    "hurt {who} lethality {small}": 20,
    "fear {who}, {who} mod -{small}": 8,
    "check {who}, {who} spirit vs {number}": 20,
    "check {who}, {who} dexterity vs {who} strength": 8,
    "contest {who}, {who} vs {who} vs {who} force": 5,
}


@pytest.mark.parametrize("seed", range(10 * len(QUESTIONS)))
def test_odds_equal_the_enumeration_over_random_sheets_effects_and_house_rules(seed):
    random = Random(seed)
    fight = Fight("start", random_rules(random))
    for _line in range(8):
        fight.play(fill(random, fight.state, random.choice(SET_UP)))
    question, sides = list(QUESTIONS.items())[seed % len(QUESTIONS)]
    while True:
        line = fill(random, fight.state, question)
        with suppress(CommandError):
            if not line.startswith('attack "Ida" '):
                return assert_exact(fight, line, random.sample(D20, sides))


@pytest.mark.parametrize(
    "line", ["attack Rolf", "attack Troll", "attack Rolf with foil counter", "throw star at Nell, Rolf"]
)
def test_odds_equal_every_path_of_real_dice(line):
    assert_exact(Fight(), line, D20)


def test_the_odds_of_holding_are_those_of_the_turns_end():
    fight = Fight("start; hold Ida all")
    assert_exact(fight, "next", D20)
    assert odds_of(fight.state, parse("hold Ida blink", fight.state).command).outcomes[0]["success"] == Fraction(1, 2)


def test_a_worked_example():
    state = Fight().state
    odds = odds_of(state, parse("attack Nell undefended", state).command)
    nell = next(one.id for one in state.roster if one.name == "Nell")
    assert (odds.hit[nell], odds.outcomes[nell]["death"]) == (Fraction(14, 20), Fraction(14, 20) * Fraction(5, 20))


@pytest.mark.parametrize(
    ("chance", "shown"), [("0", "0%"), ("1/100000", "<1%"), ("1/40", "3%"), ("99999/100000", ">99%"), ("1", "100%")]
)
def test_only_the_certain_is_a_hundred_and_only_the_impossible_nought(chance, shown):
    assert percent(Fraction(chance)) == shown


def test_a_bar_shows_the_least_chance_and_keeps_its_width():
    spans = chance_bar({"death": Fraction(1, 1000), "unharmed": Fraction(999, 1000)}, 10)
    assert [span.text for span in spans] == ["█", "░" * 9]
