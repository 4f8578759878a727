"""A fight being played: commands, the questions they wait on, corrections and undo."""

from tracker.session.attempt import Waiting
from tracker.session.corrections import ChangesHands, LaterRefused
from tracker.session.preview import Preview
from tracker.session.result import DispatchResult, Dropped
from tracker.session.session import Session

__all__ = ["ChangesHands", "DispatchResult", "Dropped", "LaterRefused", "Preview", "Session", "Waiting"]
