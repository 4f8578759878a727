"""Several versions of a fight, each played as often as a plan asks, with tallies that can be read as they grow."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future

from tracker.analysis.sides import teams_left
from tracker.analysis.simulation.playout import Tally, play_many
from tracker.analysis.simulation.workers import Workers
from tracker.errors import TrackerError
from tracker.fight.state import State
from tracker.messages import Message

# One value for each number that is varied.
Point = tuple[int, ...]
Tallies = Mapping[Point, Tally]
# Given the fights so far, how many each version should have had before it is asked again. None of them, to stop.
Plan = Callable[[Tallies], Mapping[Point, int]]

# A batch is about this many combatants' worth of fights.
_BATCH = 300


def require_two_sides(state: State) -> None:
    if len(teams_left(state)) < 2:
        raise TrackerError(Message("A simulation needs two sides with someone standing. Give the combatants sides."))


class Run:
    """A plan sees only whole stages, so a seed gives the same figures with any number of workers."""

    def __init__(
        self,
        points: Sequence[Point],
        state_at: Callable[[Point], State],
        plan: Plan,
        seed: int,
        workers: Workers | None,
    ) -> None:
        """With no workers, its own thread plays."""
        self.states: dict[Point, State] = {}
        self.tallies = {point: Tally() for point in points}
        self.error: Exception | None = None
        self.is_cancelled = False
        self._state_at = state_at
        self._plan = plan
        self._seed = seed
        self._workers = workers
        self._packed: dict[Point, bytes] = {}
        self._ended = threading.Event()
        threading.Thread(target=self._run, daemon=True).start()

    @property
    def is_running(self) -> bool:
        return not self._ended.is_set()

    @property
    def fights(self) -> int:
        return sum(tally.fights for tally in self.tallies.values())

    def cancel(self) -> None:
        self.is_cancelled = self.is_cancelled or self.is_running

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has finished. Raises what stopped it, if anything did."""
        has_ended = self._ended.wait(seconds)
        if self.error is not None:
            raise self.error
        return has_ended

    def _run(self) -> None:
        try:
            while not self.is_cancelled and (wanted := self._plan(self.tallies)):
                self._play(self._batches(wanted))
        except Exception as error:
            self.error = None if self.is_cancelled else error
        finally:
            self._ended.set()

    def _prepare(self, point: Point) -> None:
        require_two_sides(state := self._state_at(point))
        self.states[point], self._packed[point] = state, pickle.dumps(state)

    def _batches(self, wanted: Mapping[Point, int]) -> Iterator[tuple[Point, range]]:
        for point, fights in wanted.items():
            if self.is_cancelled:
                return
            if point not in self.states:
                self._prepare(point)
            numbers = range(self.tallies[point].fights + 1, fights + 1)
            size = max(1, _BATCH // len(self.states[point].roster))
            for first in range(0, len(numbers), size):
                if not self.is_cancelled:
                    yield point, numbers[first : first + size]

    def _play(self, batches: Iterator[tuple[Point, range]]) -> None:
        pending: deque[tuple[Point, Future[Tally]]] = deque()

        def collect(leaving: int) -> None:
            while len(pending) > leaving:
                point, future = pending.popleft()
                self.tallies[point] += future.result()

        for point, numbers in batches:
            if self._workers is None:
                self.tallies[point] += play_many(self.states[point], self._seed, numbers)
            else:
                pending.append((point, self._workers.play(self._packed[point], self._seed, numbers)))
                collect(leaving=2 * (self._workers.count - 1))
        collect(leaving=0)
