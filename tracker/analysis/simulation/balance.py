"""Plans for spending fights: evenly, until an estimate is sharp, or only where the nearest value is in doubt."""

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
# A sharp chance is known to within this much either way, and rests on enough fights to give deaths and length too.
_SHARP = 0.03
_ENOUGH_FIGHTS = 200
# A value is dropped once it can hardly be nearer than the best by more than this.
_AS_GOOD = 0.02
# The intervals are looked at many times, so one that drops a value is stretched from 95% to about 99%.
_CAUTION = 1.3


def players_side(state: State) -> str:
    """Or else the first."""
    teams = teams_left(state)
    return next(
        (state.team(one) for one in state.roster if one.sheet.player and state.team(one) in teams),
        next(iter(teams), ""),
    )


def _more(tally: Tally, most: int) -> int:
    return min(most, max(_FIRST_FIGHTS, tally.fights * 3 // 2))


def _is_sharp(tally: Tally, side: str) -> bool:
    low, high = interval(tally.results[side], tally.fights)
    return tally.fights >= _ENOUGH_FIGHTS and high - low <= 2 * _SHARP


def sweep(fights: int) -> Plan:
    """All grow together, so that stopping early leaves a rough figure for each."""
    return lambda tallies: {point: _more(tally, fights) for point, tally in tallies.items() if tally.fights < fights}


def until_sharp(side: str) -> Plan:
    return lambda tallies: {
        point: _more(tally, MOST_FIGHTS) for point, tally in tallies.items() if not _is_sharp(tally, side)
    }


class Finding(NamedTuple):
    point: Point
    # `near`: its interval holds the aim. `between`: the aim lies between values. Else every value is too easy or hard.
    verdict: Literal["near", "between", "too-easy", "too-hard"]


@dataclass(frozen=True)
class Search:
    """A race. Every value is tried, since more of a thing is not always harder, and those far from the aim drop out."""

    side: str
    aim: float
    most: int = MOST_FIGHTS

    def _miss(self, tally: Tally) -> float:
        return tally.results[self.side] / tally.fights - self.aim

    def _distances(self, tally: Tally) -> tuple[float, float]:
        """The least and the most by which it may miss the aim."""
        miss = self._miss(tally)
        low, high = (
            miss + _CAUTION * (end - self.aim - miss) for end in interval(tally.results[self.side], tally.fights)
        )
        return max(0, low, -high), max(-low, high)

    def _nearest(self, tallies: Tallies) -> Point:
        played = (point for point, tally in tallies.items() if tally.fights)
        return min(played, key=lambda point: (abs(self._miss(tallies[point])), -tallies[point].fights))

    def __call__(self, tallies: Tallies) -> dict[Point, int]:
        if not all(tally.fights for tally in tallies.values()):
            return {point: _more(tally, self.most) for point, tally in tallies.items()}
        best = self._nearest(tallies)
        to_beat = min(self._distances(tally)[1] for tally in tallies.values()) - _AS_GOOD
        racing = [point for point, tally in tallies.items() if point != best and self._distances(tally)[0] < to_beat]
        if racing or not _is_sharp(tallies[best], self.side):
            racing.append(best)
        # Those with the fewest fights catch up first: a few more may be all it takes to drop them.
        unfinished = [point for point in racing if tallies[point].fights < self.most]
        stage = min((_more(tallies[point], self.most) for point in unfinished), default=0)
        return {point: stage for point in unfinished if tallies[point].fights < stage}

    def finding(self, tallies: Tallies) -> Finding | None:
        misses = [self._miss(tally) for tally in tallies.values() if tally.fights]
        if not misses:
            return None
        best = self._nearest(tallies)
        low, high = interval(tallies[best].results[self.side], tallies[best].fights)
        if low <= self.aim <= high:
            return Finding(best, "near")
        return Finding(best, "too-easy" if min(misses) > 0 else "too-hard" if max(misses) < 0 else "between")
