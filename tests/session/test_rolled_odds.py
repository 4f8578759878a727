"""The odds of an attack whose own dice are already on the table, against every path of the other dice."""

from collections import Counter
from fractions import Fraction

import pytest

from tests.support import Fight
from tracker.analysis.odds.attacks import attack_odds, chance_to_hit
from tracker.analysis.summary import actual_outcomes, own_facts, targets_hit
from tracker.dice import DieWanted, NoDice
from tracker.fight.facts.deeds import HitPrecisely
from tracker.rules.decide import decide
from tracker.rules.step import Step

FACES = (2, 9, 13, 19)


class Path:
    def __init__(self, rolled, others):
        self.rolled, self.others = list(rolled), list(others)

    def face(self, request):
        dice = self.rolled if request.kind == "attack" and self.rolled else self.others
        if not dice:
            raise DieWanted(request)
        return dice.pop(0)


@pytest.mark.parametrize(
    ("line", "rolled"),
    [
        ("attack Rolf undefended", (19,)),
        ("attack Rolf undefended", (3,)),
        ("attack Rolf dodge", (8,)),
        ("attack Rolf x2 dodge", (15, 7)),
        ("attack Rolf x2 dodge", (15,)),
        ("attack Rolf dodge aim head", (15, 7)),
        ("attack Rolf with foil x2 counter", (10, 20)),
    ],
)
def test_odds_are_conditional_on_the_attack_dice(line, rolled):
    session = Fight().session
    state, attack = session.state, session.read(line).command
    (target,) = attack.targets
    odds = attack_odds(Step(state, NoDice()), attack, FACES, rolled)
    outcomes, hit, precise, paths = {who: Counter() for who in odds.outcomes}, 0, 0, [()]
    while paths:
        path = paths.pop()
        try:
            facts = own_facts(decide(state, attack, Path(rolled, path)).facts)
        except DieWanted:
            paths += [(*path, face) for face in FACES]
            continue
        chance = Fraction(1, len(FACES) ** len(path))
        for who, outcome in actual_outcomes(state, facts, odds).items():
            outcomes[who][outcome] += chance
        hit += chance * (target in targets_hit(state, facts))
        precise += chance * any(isinstance(fact, HitPrecisely) for fact in facts)
    assert (odds.outcomes, odds.hit[target], odds.precise.get(target, 0)) == (outcomes, hit, precise)
    assert chance_to_hit(Step(state, NoDice()), attack, target, FACES, rolled) == hit
