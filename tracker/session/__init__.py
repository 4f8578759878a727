"""A fight being played: commands, the questions they wait on, corrections and undo."""

from tracker.session.attempt import Waiting
from tracker.session.corrections import ChangesHands, LaterRefused
from tracker.session.preview import Preview
from tracker.session.result import Dropped, Outcome
from tracker.session.session import Session

__all__ = ["ChangesHands", "Dropped", "LaterRefused", "Outcome", "Preview", "Session", "Waiting"]
