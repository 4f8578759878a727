"""Starting without the garbage collector, whose passes over what is being built take a tenth of the time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """What is built in here lives as long as the program, so the collector never walks it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
