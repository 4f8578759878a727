"""What reactions do to a deed's doer, against every path of the dice through the rules."""

from collections import Counter
from fractions import Fraction

import pytest
from msgspec.structs import replace

from tests.analysis.odds.oracle import Path, assert_own_odds_exact
from tests.analysis.odds.test_encounter_odds import Inventor
from tests.generators import random_rules
from tests.reacting import reacting
from tests.support import scenario_of
from tracker.analysis.odds import reactions
from tracker.analysis.odds.exact import odds_of, own_odds
from tracker.analysis.odds.paths import D20
from tracker.analysis.odds.ranking import worst_of_each
from tracker.dice import DieWanted
from tracker.fight import commands as c
from tracker.fight.definitions import Ability, Definition
from tracker.fight.facts.deeds import Reacted, Rolled
from tracker.rules.decide import decide

ADA, BEN, KEEPER, IMP = range(4)


def assert_exact_for_doer(state, command, faces):
    odds = odds_of(state, command, faces)
    chances = Counter()
    fired = set()
    paths = [((), Fraction(1))]
    while paths:
        rolled, chance = paths.pop()
        try:
            facts = decide(state, command, Path(rolled)).facts
        except DieWanted as wanted:
            sides = faces if wanted.request.sides == 20 else range(1, wanted.request.sides + 1)
            paths += [((*rolled, face), chance / len(sides)) for face in sides]
            continue
        fired |= {(fact.who, fact.ability) for fact in facts if isinstance(fact, Reacted)}
        results = (fact for fact in facts if not isinstance(fact, Rolled))
        chances[worst_of_each(results, odds.helpful).get(state.active, "unharmed")] += chance
    assert odds.outcomes.get(state.active, {"unharmed": 1}) == chances
    assert set(odds.reactions) == fired
    return odds


def test_by_hand():
    fight = reacting(Keeper="thorns,harden")
    odds = assert_exact_for_doer(fight.state, c.Attack((KEEPER,)), D20)
    own = own_odds(fight.state, c.Attack((KEEPER,)))
    left_standing = own.hit[KEEPER] - own.outcomes[KEEPER]["death"] - own.outcomes[KEEPER]["severe"]
    thorns = own_odds(fight.state, c.Hurt((ADA,), 2)).outcomes[ADA]
    assert odds.outcomes[ADA]["death"] == left_standing * thorns["death"]
    assert odds.outcomes[KEEPER] == own.outcomes[KEEPER]
    assert odds.reactions == {(KEEPER, "thorns"): True, (KEEPER, "harden"): False}


DEEDS = (
    ("attack Keeper with bow dodge", 3),
    ("attack Keeper with bow x2", 2),
    ("attack Keeper with bow x2 once", 2),
    ("attack Keeper with mace counter", 2),
    ("attack Keeper aim eye dodge", 2),
    ("throw frag at Keeper, Imp 1", 3),
    ("cast blaze at Keeper, Imp 1", 2),
    ("move to porch", 3),
)


@pytest.mark.parametrize("seed", range(8 * len(DEEDS)))
def test_random_reactions_have_the_odds_of_their_every_path(seed):
    random = Inventor(seed)
    line, sides = DEEDS[seed % len(DEEDS)]
    fight = reacting("next; define ability blaze area=yes stat=spirit resist=spirit lethality=4")
    fight.play("set Ben abilities=blaze")
    rules = _rules(random)
    fight.session.submit(c.SetRules(rules, rules.__struct_fields__))
    whens = ["enemy-leaves"] if line.startswith("move") else ["hit", "wounded", "wounded", "falls", "friend-falls"]
    for name in ("Keeper", "Imp 1"):
        when = random.choice(whens)
        ability = random.outcome(Ability, ("blind", "pinned", "marked"), when=when, stat=random.maybe("spirit"))
        ability = replace(ability, fear=False, area=name == "Keeper" and random.random() < 0.2)
        if random.random() < 0.3:
            ability = Ability(when=when, strike="bow")
        key = name[0].lower()
        fight.session.submit(c.Define(key, Definition(ability=ability), ability.__struct_fields__))
        fight.play(f"set {name} abilities={key} zone=hall")
    assert_exact_for_doer(fight.state, fight.session.read(line).command, random.faces(sides))


BOSS_PARTS = """
[template.wisp]
abilities = ["pop"]

[condition.dread]
mod = -6

[ability.shed]
when = "wounded"
summon = "wisp"
actions = 0
"""
BOSS_DEEDS = (
    ("attack Keeper with bow aim eye", 3),
    ("attack Keeper with bow aim eye dodge", 2),
    ("attack Keeper with mace aim eye counter", 2),
    ("attack Keeper with bow x2", 2),
    ("attack Keeper with bow x3 once", 2),
    ("throw frag at Keeper, Imp 1", 3),
    ("cast blaze at Imp 1, Keeper", 2),
    ("move to vault", 3),
)


@pytest.mark.parametrize("seed", range(10 * len(BOSS_DEEDS)))
def test_so_have_random_reactions_phases_spots_and_auras_together(seed):
    random = Inventor(f"boss {seed}")
    line, sides = BOSS_DEEDS[seed % len(BOSS_DEEDS)]
    fight = reacting("next; define ability blaze area=yes resist=spirit lethality=4", BOSS_PARTS)
    rules = _rules(random)
    fight.session.submit(c.SetRules(rules, rules.__struct_fields__))
    answers = ["thorns", "spite", "riposte", "pop", "harden", "shed"]
    first = random.choice([*answers, "none"])
    if line.startswith("move"):
        first = f"trip,{random.choice(answers)}"
    limit = random.choice(["light:1", "graze:2", "severe:1"])
    spot = f"spots.eye.armour={random.randint(0, 2)} spots.eye.lethality={random.randint(0, 6)}"
    aura = random.choice(["", "phase.2.aura=dread"])
    fight.play(f"set Keeper armour={random.choice([0, 4])} down_after={limit} {spot}")
    fight.play(f"set Keeper abilities={first} phase.2.abilities={random.choice(answers)}")
    fight.play(f"set Keeper phase.2.armour=1 phase.2.dexterity={random.randint(0, 9)} {aura}")
    fight.play(f"set Imp 1 zone=hall {random.choice(['aura=dread', 'abilities=avenge', 'abilities=pop'])}")
    fight.play(f"set Ben abilities=blaze down_after={limit} {random.choice(['', 'phase.2.armour=5'])}")
    command = fight.session.read(line).command
    faces = random.faces(sides)
    assert_exact_for_doer(fight.state, command, faces)
    if not isinstance(command, c.Move):
        assert_own_odds_exact(fight.state, command, faces)


def test_the_fall_of_a_bystander_whose_aura_is_on_the_doer_counts():
    fight = reacting("next; set Imp 1 zone=hall aura=dread", BOSS_PARTS, Keeper="spite")
    assert_exact_for_doer(fight.state, fight.session.read("throw frag at Imp 1, Keeper").command, (1, 10, 18))


def test_an_aimed_attack_is_exact_where_a_tie_is_near():
    fight = reacting("set Keeper armour=3 spots.eye.lethality=6 phase.2.abilities=thorns; rule ties=attacker")
    assert_exact_for_doer(fight.state, fight.session.read("attack Keeper aim eye dodge").command, (7, 8, 9))


def _rules(random):
    return scenario_of(f'[rules]\n{random_rules(random)}\n[[combatant]]\nname = "A"').rules


def test_a_chain_of_bursts_reaches_the_doer():
    fight = reacting("set Ben zone=vault; next", Imp="pop")
    odds = assert_exact_for_doer(fight.state, c.Attack((IMP,)), (1, 8, 15))
    assert odds.reactions == {(IMP, "pop"): True, (IMP + 1, "pop"): True}


def test_what_is_too_tangled_is_only_named(monkeypatch):
    monkeypatch.setattr(reactions, "MOST_RUNS", 5)
    odds = odds_of(reacting(Keeper="thorns").state, c.Attack((KEEPER,)))
    assert (list(odds.outcomes), odds.reactions) == ([KEEPER], {(KEEPER, "thorns"): False})
