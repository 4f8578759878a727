"""Plans that say how many fights each version of an encounter gets.

`sweep` gives all the same number. `until_precise` plays each until its chance to win is known well enough. `Search`
looks for the version nearest to a wanted chance, and spends fights only on those that could still be it.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from tracker.analysis.sides import teams_left
from tracker.analysis.simulation.playout import Tally
from tracker.analysis.simulation.running import interval
from tracker.analysis.simulation.runs import Plan, Point, Tallies
from tracker.fight.state import State

MOST_FIGHTS = 2000
USUAL_AIM = 75
_FIRST_FIGHTS = 25
# A precise chance is known to within this much either way, and rests on enough fights to give deaths and length too.
_PRECISION = 0.03
_ENOUGH_FIGHTS = 200
# A value is dropped once it can hardly be nearer than the best by more than this.
_AS_GOOD = 0.02
# The intervals are looked at many times, so one that drops a value is stretched from 95% to about 99%.
_INTERVAL_STRETCH = 1.3


def players_side(state: State) -> str:
    """Return the players' team, or the first team if no player's is left."""
    teams = teams_left(state)
    for combatant in state.roster:
        if combatant.sheet.player and state.team(combatant) in teams:
            return state.team(combatant)
    return teams[0] if teams else ""


def _next_stage(tally: Tally, most: int) -> int:
    """Return how many fights a version should have had after its next stage: half as many again."""
    return min(most, max(_FIRST_FIGHTS, tally.fights * 3 // 2))


def _is_precise(tally: Tally, side: str) -> bool:
    low, high = interval(tally.results[side], tally.fights)
    return tally.fights >= _ENOUGH_FIGHTS and high - low <= 2 * _PRECISION


def sweep(fights: int) -> Plan:
    """Plan this many fights for each version. All grow together, so stopping early leaves a rough figure for each."""

    def plan(tallies: Tallies) -> dict[Point, int]:
        return {point: _next_stage(tally, fights) for point, tally in tallies.items() if tally.fights < fights}

    return plan


def until_precise(side: str) -> Plan:
    """Plan fights for each version until this side's chance to win is precise."""

    def plan(tallies: Tallies) -> dict[Point, int]:
        rough = (point for point, tally in tallies.items() if not _is_precise(tally, side))
        return {point: _next_stage(tallies[point], MOST_FIGHTS) for point in rough}

    return plan


class Finding(NamedTuple):
    """The version that a search found nearest to its aim."""

    point: Point
    # `near`: its interval holds the aim. `between`: the aim lies between values. Else every value is too easy or hard.
    verdict: Literal["near", "between", "too-easy", "too-hard"]


@dataclass(frozen=True)
class Search:
    """A plan that finds the version in which `side` wins with a chance nearest to `aim`.

    It is a race. Every version is tried, since more of a thing is not always harder, and those that are clearly
    further from the aim than another drop out.
    """

    side: str
    aim: float
    most: int = MOST_FIGHTS

    def _miss(self, tally: Tally) -> float:
        """Return how far the chance to win is above the aim. It is negative if below."""
        return tally.results[self.side] / tally.fights - self.aim

    def _distances(self, tally: Tally) -> tuple[float, float]:
        """Return the least and the most by which the true chance may miss the aim."""
        miss = self._miss(tally)
        low, high = interval(tally.results[self.side], tally.fights)
        low_miss = miss + _INTERVAL_STRETCH * (low - self.aim - miss)
        high_miss = miss + _INTERVAL_STRETCH * (high - self.aim - miss)
        return max(0, low_miss, -high_miss), max(-low_miss, high_miss)

    def _nearest(self, tallies: Tallies) -> Point:
        """Find the version nearest to the aim so far. Of equals, the one with most fights wins."""
        played = (point for point, tally in tallies.items() if tally.fights)
        return min(played, key=lambda point: (abs(self._miss(tallies[point])), -tallies[point].fights))

    def __call__(self, tallies: Tallies) -> dict[Point, int]:
        if not all(tally.fights for tally in tallies.values()):
            return {point: _next_stage(tally, self.most) for point, tally in tallies.items()}
        best = self._nearest(tallies)
        distances = {point: self._distances(tally) for point, tally in tallies.items()}
        to_beat = min(most for _least, most in distances.values()) - _AS_GOOD
        racing = [point for point, (least, _most) in distances.items() if point != best and least < to_beat]
        if racing or not _is_precise(tallies[best], self.side):
            racing.append(best)
        # Those with the fewest fights catch up first: a few more may be all it takes to drop them.
        unfinished = [point for point in racing if tallies[point].fights < self.most]
        stage = min((_next_stage(tallies[point], self.most) for point in unfinished), default=0)
        return {point: stage for point in unfinished if tallies[point].fights < stage}

    def finding(self, tallies: Tallies) -> Finding | None:
        """Return the best version so far, or None before the first fight."""
        misses = [self._miss(tally) for tally in tallies.values() if tally.fights]
        if not misses:
            return None
        best = self._nearest(tallies)
        low, high = interval(tallies[best].results[self.side], tallies[best].fights)
        if low <= self.aim <= high:
            return Finding(best, "near")
        if min(misses) > 0:
            return Finding(best, "too-easy")
        if max(misses) < 0:
            return Finding(best, "too-hard")
        return Finding(best, "between")
