"""The command line: `tracker` and its verbs. What is slow to import is imported inside the verb that needs it."""

from tracker.cli import table  # noqa: F401 - importing it registers the verbs that open a screen
from tracker.cli.main import main

__all__ = ["main"]
