"""Play several versions of a fight, each as often as a plan asks, with tallies that can be read as they grow."""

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

# A version of the fight: one value for each number that is varied.
Point = tuple[int, ...]
Tallies = Mapping[Point, Tally]
# A plan is given the tallies so far, and returns the next stage: how many fights each version should have had before
# the plan is asked again. An empty stage ends the run.
Plan = Callable[[Tallies], Mapping[Point, int]]

# A batch is about this many combatants' worth of fights.
_BATCH = 300


def require_two_sides(state: State) -> None:
    if len(teams_left(state)) < 2:
        raise TrackerError(Message("A simulation needs two sides with someone standing. Give the combatants sides."))


class Run:
    """Plays the stages of a plan in the background.

    The plan sees only whole stages, so a seed gives the same figures with any number of workers.
    """

    def __init__(
        self,
        points: Sequence[Point],
        state_at: Callable[[Point], State],
        plan: Plan,
        seed: int,
        workers: Workers | None,
    ) -> None:
        """Start playing. With no workers, its own thread plays."""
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
        if self.is_running:
            self.is_cancelled = True

    def wait(self, seconds: float | None = None) -> bool:
        """Wait, and tell whether it has finished. Raises what stopped it, if anything did."""
        has_ended = self._ended.wait(seconds)
        if self.error is not None:
            raise self.error
        return has_ended

    def _run(self) -> None:
        try:
            while not self.is_cancelled and (stage := self._plan(self.tallies)):
                self._play(self._batches(stage))
        except Exception as error:
            if not self.is_cancelled:
                self.error = error
        finally:
            self._ended.set()

    def _prepare(self, point: Point) -> None:
        state = self._state_at(point)
        require_two_sides(state)
        self._packed[point] = pickle.dumps(state)
        self.states[point] = state

    def _batches(self, stage: Mapping[Point, int]) -> Iterator[tuple[Point, range]]:
        """Yield the numbers of the fights that each version still needs, in batches."""
        for point, fights in stage.items():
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
                future = self._workers.play(self._packed[point], self._seed, numbers)
                pending.append((point, future))
                # Enough stay out to keep the other processes busy.
                collect(leaving=2 * (self._workers.count - 1))
        collect(leaving=0)
