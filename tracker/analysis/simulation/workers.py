"""Processes that play fights, so that the program which asks for them stays free.

It imports no rules itself, so that a program can start its workers first and load the rules while they do.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager, redirect_stderr, suppress
from functools import lru_cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from tracker.loading import loading

if TYPE_CHECKING:
    from tracker.analysis.simulation.playout import Tally

T = TypeVar("T")

_NICENESS = 10


def all_cores() -> int:
    # Windows allows a pool no more than 61.
    return min(61, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """A process started within inherits this, and so is safe from Ctrl+C before it can say so itself."""
    if sys.platform == "win32":
        set_handler = import_module("ctypes").windll.kernel32.SetConsoleCtrlHandler
        set_handler(None, True)
        restore = partial(set_handler, None, False)
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        restore = partial(signal.pthread_sigmask, signal.SIG_SETMASK, before)
    try:
        yield
    finally:
        restore()


def _begin(lifeline: Any, niceness: int) -> None:
    """The parent handles Ctrl+C. Its end of the pipe closes when it has no more need of us, or is killed."""

    def follow_parent() -> None:
        with suppress(OSError):
            lifeline.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=follow_parent, daemon=True).start()
    with loading():
        import_module("tracker.analysis.simulation.playout")


_unpacked = lru_cache(maxsize=128)(pickle.loads)


def _play(packed: bytes, seed: int, numbers: range) -> "Tally":
    from tracker.analysis.simulation.playout import play_many

    return play_many(_unpacked(packed), seed, numbers)


class Workers:
    """They start with the first fights asked of them, and use no CPU while there are none."""

    def __init__(self, count: int, gives_way: bool = True) -> None:
        """Those behind a screen give way to it, and to other programs."""
        self.count = count
        self._niceness = _NICENESS if gives_way else 0
        self._pool: ProcessPoolExecutor | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def start(self) -> None:
        """Ahead of the first fights."""
        for _process in range(self.count):
            self._submit(os.getpid)

    def play(self, packed: bytes, seed: int, numbers: range) -> "Future[Tally]":
        """`packed` is a pickled state. Raises CancelledError once they are closed."""
        return self._submit(_play, packed, seed, numbers)

    def _submit(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            if self._pool is None:
                # Forking a program with threads can hang. Spawning needs the real stderr, which Textual replaces.
                context = multiprocessing.get_context("spawn")
                theirs, self._lifeline = context.Pipe(duplex=False)
                with redirect_stderr(sys.__stderr__):
                    self._pool = ProcessPoolExecutor(self.count, context, _begin, (theirs, self._niceness))
            with _deaf_to_interrupts():
                return self._pool.submit(work, *arguments)

    def close(self) -> None:
        """At once, even in the middle of a fight."""
        with self._lock:
            self._is_closed = True
            if self._pool is not None:
                self._lifeline.close()
                self._pool.shutdown(wait=False)
