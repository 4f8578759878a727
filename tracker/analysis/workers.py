"""Processes that play fights, so that the program which asks for them stays free."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from contextlib import redirect_stderr, suppress
from functools import lru_cache
from typing import Any

from tracker.analysis.playout import Tally, play_many

_NICENESS = 10


def _begin(lifeline: Any) -> None:
    """The parent handles Ctrl+C. Its end of the pipe closes when it has no more need of us, or is killed."""

    def follow_parent() -> None:
        with suppress(OSError):
            lifeline.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    threading.Thread(target=follow_parent, daemon=True).start()


_unpacked = lru_cache(maxsize=128)(pickle.loads)


def _play(packed: bytes, seed: int, numbers: range) -> Tally:
    return play_many(_unpacked(packed), seed, numbers)


class Workers:
    """They start with the first fights asked of them, and use no CPU while there are none."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: ProcessPoolExecutor | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def play(self, packed: bytes, seed: int, numbers: range) -> Future[Tally]:
        """`packed` is a pickled state. Raises CancelledError once they are closed."""
        with self._lock:
            if self._is_closed:
                raise CancelledError
            if self._pool is None:
                # Forking a program with threads can hang. Spawning needs the real stderr, which Textual replaces.
                context = multiprocessing.get_context("spawn")
                theirs, self._lifeline = context.Pipe(duplex=False)
                with redirect_stderr(sys.__stderr__):
                    self._pool = ProcessPoolExecutor(self.count, context, _begin, (theirs,))
            return self._pool.submit(_play, packed, seed, numbers)

    def close(self) -> None:
        """At once, even in the middle of a fight."""
        with self._lock:
            self._is_closed = True
            if self._pool is not None:
                self._lifeline.close()
                self._pool.shutdown(wait=False)
