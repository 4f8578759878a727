"""A fight being played: commands, the questions they wait on, corrections and undo.

`Session` is the entry point, and hands each command to a `Dispatch`.

The rules cannot pause. When they need a die that a person must roll, or a choice of defence, the `Attempt` stops with
`Waiting` and changes nothing. The command is then kept as a `Pending` with its question. Each answer is added to it,
and the command is tried again from the start, until it gets to the end. For example:

    attack Ida        stops: how does Ida defend?
    answer dodge      tried again; stops: what does Ida roll?
    answer 14         tried again; it finishes, and its facts are saved

Commands that are given meanwhile queue behind it. `questions` works out what each asks, `answers` takes answers in,
and `corrections` changes a past command and decides the later ones again. `volleys` declares the non-players' turns at
once, and shares each player's one answer out among them.
"""

from tracker.session.attempt import Waiting
from tracker.session.corrections.revision import ActorWouldChange, LaterRefused
from tracker.session.preview import Preview
from tracker.session.result import DispatchResult, Dropped
from tracker.session.session import Session

__all__ = ["ActorWouldChange", "DispatchResult", "Dropped", "LaterRefused", "Preview", "Session", "Waiting"]
