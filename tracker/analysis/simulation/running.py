"""Play thousands of fights on all cores, with a tally that can be read while it grows."""

import math
import pickle
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from itertools import islice

from tracker.analysis.simulation.playout import Tally, play_many
from tracker.analysis.simulation.runs import require_two_sides
from tracker.analysis.simulation.workers import Workers, all_cores
from tracker.errors import TrackerError
from tracker.fight.state import State
from tracker.messages import Message

USUAL_FIGHTS = 5000
# The standard deviations that hold 95% of a normal distribution.
_Z = 1.96
# A batch is about this many combatants' worth of fights: some hundredths of a second.
_BATCH = 600
# The batches that wait for each process, so that none stands idle while this thread plays its own.
_BACKLOG = 3
_SECONDS_TO_CANCEL = 0.1


def interval(count: int, fights: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a chance. It stays sensible when the count is 0 or every fight."""
    if not fights:
        return 0.0, 1.0
    centre = (count + _Z**2 / 2) / (fights + _Z**2)
    half = _Z * math.sqrt(count * (fights - count) / fights + _Z**2 / 4) / (fights + _Z**2)
    low = 0.0 if count == 0 else centre - half
    high = 1.0 if count == fights else centre + half
    return low, high


class Simulation:
    """Plays a fight many times in the background, from the moment that it is made. `tally` grows meanwhile."""

    def __init__(
        self,
        state: State,
        seed: int,
        fights: int = USUAL_FIGHTS,
        workers: int | None = None,
        pool: Workers | None = None,
    ) -> None:
        """Start playing. Its own thread is one of the workers, unless `pool` has them all. It closes the pool."""
        if state.ended:
            raise TrackerError(Message("The fight is over. Undo its end to play on."))
        require_two_sides(state)
        self.state = state
        self.seed = seed
        self.fights = fights
        self._workers = workers or all_cores()
        if pool is None:
            is_worth_processes = fights * len(state.roster) > 2 * _BATCH
            processes = self._workers - 1 if is_worth_processes else 0
            pool = Workers(processes, low_priority=False)
        self._pool = pool
        self.tally = Tally()
        self.error: Exception | None = None
        self._cancelled = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Wait, and tell whether it has finished. Raises what stopped it, if anything did."""
        self._thread.join(seconds)
        if self.error is not None:
            raise self.error
        return not self.is_running

    def _batches(self) -> Iterator[range]:
        """Yield the fights' numbers in batches.

        They are small at first, so that there is an estimate at once, and at the end, so that all finish together.
        """
        first = 1
        size = 4
        largest = max(1, _BATCH // len(self.state.roster))
        while first <= self.fights:
            size = min(largest, 2 * size, 1 + (self.fights - first) // (4 * self._workers))
            yield range(first, first + size)
            first += size

    def _run(self) -> None:
        try:
            with closing(self._pool):
                self._share_out()
        except Exception as error:
            self.error = error

    def _share_out(self) -> None:
        """Keep the processes supplied with batches, and play batches here too if this thread is a worker."""
        batches = self._batches()
        packed = pickle.dumps(self.state)
        plays_too = self._pool.count < self._workers
        timeout = 0 if plays_too else _SECONDS_TO_CANCEL
        pending: dict[Future[Tally], range] = {}
        while not self._cancelled.is_set():
            own_batch = next(batches, None) if plays_too else None
            room = _BACKLOG * self._pool.count - len(pending)
            for batch in islice(batches, room):
                future = self._pool.play(packed, self.seed, batch)
                pending[future] = batch
            if own_batch is None and not pending:
                return
            if plays_too:
                if own_batch is None:
                    # With nothing else left, it takes back the last batch given out rather than wait for it.
                    _future, own_batch = pending.popitem()
                self.tally += play_many(self.state, self.seed, own_batch)
            for future in wait(pending, timeout, FIRST_COMPLETED).done:
                del pending[future]
                self.tally += future.result()
