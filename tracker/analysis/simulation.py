"""Thousands of fights on all cores, with a tally that can be read while it grows."""

import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from contextlib import redirect_stderr
from itertools import islice

from tracker.analysis.playout import Tally, play_many
from tracker.analysis.sides import teams_left
from tracker.errors import TrackerError
from tracker.fight.state import State
from tracker.messages import Message

USUAL_FIGHTS = 5000
_Z = 1.96
# A batch is about this many combatants' worth of fights: a tenth of a second or so.
_BATCH = 600
# The batches that wait for each process, so that none stands idle while this thread plays its own.
_BACKLOG = 3


def interval(count: int, fights: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible at 0 and at every fight."""
    if not fights:
        return 0.0, 1.0
    centre = (count + _Z**2 / 2) / (fights + _Z**2)
    half = _Z * math.sqrt(count * (fights - count) / fights + _Z**2 / 4) / (fights + _Z**2)
    return 0.0 if count == 0 else centre - half, 1.0 if count == fights else centre + half


def all_cores() -> int:
    # Windows allows a pool no more than 61.
    return min(61, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def _begin_worker() -> None:
    """The parent handles Ctrl+C, and a worker must not outlive a parent that was killed."""

    def follow_parent() -> None:
        if (parent := multiprocessing.parent_process()) is not None:
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


class Simulation:
    def __init__(self, state: State, seed: int, fights: int = USUAL_FIGHTS, workers: int | None = None) -> None:
        if state.ended:
            raise TrackerError(Message("The fight is over. Undo its end to play on."))
        if len(teams_left(state)) < 2:
            raise TrackerError(
                Message("A simulation needs two sides with someone standing. Give the combatants sides.")
            )
        self.state, self.seed, self.fights = state, seed, fights
        self._workers = workers or all_cores()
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
        first, size, largest = 1, 4, max(1, _BATCH // len(self.state.roster))
        while first <= self.fights and not self._cancelled.is_set():
            size = min(largest, 2 * size, 1 + (self.fights - first) // (4 * self._workers))
            yield range(first, first + size)
            first += size

    def _run(self) -> None:
        batches = self._batches()
        try:
            if self._workers > 1 and self.fights * len(self.state.roster) > 2 * _BATCH:
                self._share_out(batches)
            for batch in batches:
                self.tally += play_many(self.state, self.seed, batch)
        except Exception as error:
            self.error = error

    def _share_out(self, batches: Iterator[range]) -> None:
        """This thread is one of the workers, so it is playing while the others start."""
        others = self._workers - 1
        # Forking a program with threads can hang. Spawning needs the real stderr, which Textual replaces.
        with redirect_stderr(sys.__stderr__):
            pool = ProcessPoolExecutor(others, multiprocessing.get_context("spawn"), _begin_worker)
        with pool:
            pending: set[Future[Tally]] = set()
            for batch in batches:
                more = islice(batches, _BACKLOG * others - len(pending))
                pending |= {pool.submit(play_many, self.state, self.seed, each) for each in more}
                self.tally += play_many(self.state, self.seed, batch)
                done, pending = wait(pending, timeout=0)
                self.tally = sum((future.result() for future in done), self.tally)
            self.tally = sum((future.result() for future in pending), self.tally)
