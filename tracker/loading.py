"""Start the program with the garbage collector off, since its passes would take a tenth of the start-up time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Pause the collector, then freeze what was built meanwhile: it lives as long as the program does."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
