"""The oracle of the odds: every path of the dice through the real rules."""

from collections import Counter
from fractions import Fraction

from tracker.analysis.odds.exact import odds_of, own_odds
from tracker.analysis.odds.paths import D20
from tracker.analysis.odds.ranking import worst_of_each
from tracker.analysis.summary import actual_outcomes, own_facts, split_stunt, targets_hit
from tracker.dice import DieWanted
from tracker.fight.commands import Cast
from tracker.fight.facts import apply_facts
from tracker.rules.decide import decide


class Path:
    def __init__(self, faces):
        self.faces = iter(faces)

    def face(self, request):
        if (face := next(self.faces, None)) is None:
            raise DieWanted(request)
        return face


def every_path(state, command, d20):
    paths = [((), Fraction(1))]
    while paths:
        faces, chance = paths.pop()
        try:
            yield own_facts(decide(state, command, Path(faces)).facts), chance
        except DieWanted as wanted:
            sides = d20 if wanted.request.sides == 20 else range(1, wanted.request.sides + 1)
            paths += [((*faces, face), chance / len(sides)) for face in sides]


def assert_exact(state, command, faces=D20):
    odds = odds_of(state, command, faces)
    _assert_match(odds, state, command, every_path(state, command, faces))
    return odds


def assert_own_odds_exact(state, command, faces=D20):
    """The deed alone, up to the first reaction that it sets off."""
    _assert_match(own_odds(state, command, faces), state, command, every_path(state, command, faces))


def assert_exact_stunt(state, stunt, faces=D20):
    """The check over all paths, and the consequence over those on which the check succeeds."""
    odds = odds_of(state, stunt, faces)
    paths = [(*split_stunt(facts), chance) for facts, chance in every_path(state, stunt, faces)]
    _assert_match(odds, state, stunt, [(attempt, chance) for attempt, _rest, chance in paths])
    successes = [path for path in paths if path[0][-1].success]
    whole = sum(chance for *_facts, chance in successes)
    paid = apply_facts(state, successes[0][0])
    _assert_match(odds.then, paid, stunt.then, [(rest, chance / whole) for _attempt, rest, chance in successes])


def _assert_match(odds, state, command, paths):
    outcomes, hit = {who: Counter() for who in odds.outcomes}, dict.fromkeys(odds.hit, 0)
    for facts, chance in paths:
        user = {facts[0].who} if isinstance(command, Cast) else set()
        assert set(worst_of_each(facts)) - user <= set(outcomes)
        for who, outcome in actual_outcomes(state, facts, odds).items():
            outcomes[who][outcome] += chance
        for who in targets_hit(state, facts) & set(hit):
            hit[who] += chance
    assert (odds.outcomes, odds.hit) == (outcomes, hit), command
    assert all(sum(chances.values()) == 1 for chances in outcomes.values())
