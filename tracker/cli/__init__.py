"""The program's verbs. A screen is imported only when one is opened."""

from tracker.cli import balance, inspect, prepare, script, share, simulate, table  # noqa: F401 - importing them registers their verbs
from tracker.cli.main import main

__all__ = ["main"]
