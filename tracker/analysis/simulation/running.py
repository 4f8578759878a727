"""Thousands of fights on all cores, with a tally that can be read while it grows."""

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
_Z = 1.96
# A batch is about this many combatants' worth of fights: some hundredths of a second.
_BATCH = 600
# The batches that wait for each process, so that none stands idle while this thread plays its own.
_BACKLOG = 3
_SECONDS_TO_CANCEL = 0.1


def interval(count: int, fights: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible at 0 and at every fight."""
    if not fights:
        return 0.0, 1.0
    centre = (count + _Z**2 / 2) / (fights + _Z**2)
    half = _Z * math.sqrt(count * (fights - count) / fights + _Z**2 / 4) / (fights + _Z**2)
    return 0.0 if count == 0 else centre - half, 1.0 if count == fights else centre + half


class Simulation:
    def __init__(
        self,
        state: State,
        seed: int,
        fights: int = USUAL_FIGHTS,
        workers: int | None = None,
        pool: Workers | None = None,
    ) -> None:
        """Its own thread is one of the workers, unless it is given a `pool` of them all. It closes the pool."""
        if state.ended:
            raise TrackerError(Message("The fight is over. Undo its end to play on."))
        require_two_sides(state)
        self.state = state
        self.seed = seed
        self.fights = fights
        self._workers = workers or all_cores()
        is_long = fights * len(state.roster) > 2 * _BATCH
        self._pool = pool or Workers(self._workers - 1 if is_long else 0, gives_way=False)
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
        """Whether it has finished. Raises what stopped it, if anything did."""
        self._thread.join(seconds)
        if self.error is not None:
            raise self.error
        return not self.is_running

    def _batches(self) -> Iterator[range]:
        """Small at first, so that there is an estimate at once, and at the end, so that all finish together."""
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
        batches = self._batches()
        packed = pickle.dumps(self.state)
        plays = self._pool.count < self._workers
        pending: dict[Future[Tally], range] = {}
        while not self._cancelled.is_set():
            mine = next(batches, None) if plays else None
            for batch in islice(batches, _BACKLOG * self._pool.count - len(pending)):
                pending[self._pool.play(packed, self.seed, batch)] = batch
            if mine is None and not pending:
                return
            if plays:
                # With nothing else left, it takes back the last batch given out rather than wait for it.
                self.tally += play_many(self.state, self.seed, mine or pending.popitem()[1])
            for future in wait(pending, 0 if plays else _SECONDS_TO_CANCEL, FIRST_COMPLETED).done:
                del pending[future]
                self.tally += future.result()
