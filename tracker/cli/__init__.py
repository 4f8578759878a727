"""The command line: `tracker` and its verbs. What is slow to import is imported inside the verb that needs it."""

from tracker.cli import balance, inspect, offers, prepare, script, share, simulate, table  # noqa: F401 - importing them registers their verbs
from tracker.cli.main import main

__all__ = ["main"]
