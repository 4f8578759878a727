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
    """Count the cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    # Windows allows a pool no more than 61.
    return min(61, cores)


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Block Ctrl+C. A process started within inherits this, and so is safe until it can ignore it itself."""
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


def _start_worker(lifeline: Any, niceness: int) -> None:
    """Set up a worker process, which leaves Ctrl+C to its parent.

    `lifeline` is a pipe. The parent's end closes when the parent is done or is killed, and then the worker exits.
    """

    def exit_with_parent() -> None:
        with suppress(OSError):
            lifeline.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    with loading():
        import_module("tracker.analysis.simulation.playout")


_unpacked = lru_cache(maxsize=128)(pickle.loads)


def _play(packed: bytes, seed: int, numbers: range) -> "Tally":
    from tracker.analysis.simulation.playout import play_many

    return play_many(_unpacked(packed), seed, numbers)


class Workers:
    """A pool of processes. They start with the first fights asked of them, and use no CPU while there are none."""

    def __init__(self, count: int, low_priority: bool = True) -> None:
        """With `low_priority` they give way to a screen, and to other programs."""
        self.count = count
        self._niceness = _NICENESS if low_priority else 0
        self._pool: ProcessPoolExecutor | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def start(self) -> None:
        """Start the processes now, ahead of the first fights."""
        for _process in range(self.count):
            self._submit(os.getpid)

    def play(self, packed: bytes, seed: int, numbers: range) -> "Future[Tally]":
        """Have a process play these fights of a pickled state. Raises CancelledError once the pool is closed."""
        return self._submit(_play, packed, seed, numbers)

    def _submit(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            if self._pool is None:
                # Forking a program with threads can hang. Spawning needs the real stderr, which Textual replaces.
                context = multiprocessing.get_context("spawn")
                workers_end, self._lifeline = context.Pipe(duplex=False)
                with redirect_stderr(sys.__stderr__):
                    self._pool = ProcessPoolExecutor(self.count, context, _start_worker, (workers_end, self._niceness))
            with _interrupts_blocked():
                return self._pool.submit(work, *arguments)

    def close(self) -> None:
        """Stop the processes at once, even in the middle of a fight."""
        with self._lock:
            self._is_closed = True
            if self._pool is not None:
                self._lifeline.close()
                self._pool.shutdown(wait=False)
