"""A fight being played: commands, the questions they wait on, corrections and undo."""

from tracker.session.attempt import Waiting
from tracker.session.corrections import LaterRefused, Preview
from tracker.session.dispatch import Dropped, Outcome
from tracker.session.session import Session

__all__ = ["Dropped", "LaterRefused", "Outcome", "Preview", "Session", "Waiting"]
