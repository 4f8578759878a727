"""What came of one command or answer given to the session."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.errors import CommandError
from tracker.fight.agenda import Planned
from tracker.fight.commands import Command
from tracker.fight.history import Entry, Played, UndoGroup
from tracker.messages import Message
from tracker.session.autoplay import Stop
from tracker.session.changed_actors import ChangedActor
from tracker.text.reports.changes import Mended


class Dropped(NamedTuple):
    """A queued or planned command that was refused when its time came, or that failed."""

    command: Command
    line: str
    error: CommandError

    @property
    def notice(self) -> str:
        return Message("Not done: {command}. {reason}", command=self.line, reason=self.error.args[0])


@dataclass
class DispatchResult:
    """All that one command or answer did, with what it let run after it."""

    entries: list[Entry] = field(default_factory=list)
    # The commands that were carried out, in order. A correction gives the one that it changed or inserted.
    played: list[Played] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)
    # Players' queued deeds whose time came out of turn, and which are now plans.
    planned: list[Planned] = field(default_factory=list)
    # The later commands that a correction gave to someone else.
    handovers: list[ChangedActor] = field(default_factory=list)
    # The later commands that a correction also changed because a rule has been fixed since.
    mended: list[Mended] = field(default_factory=list)
    undone: UndoGroup | None = None
    redone: UndoGroup | None = None
    # Why an `auto` came to its end, if one did.
    stopped: Stop | None = None

    def extend(self, later: "DispatchResult") -> None:
        """Add what a later dispatch played, dropped and planned."""
        self.entries += later.entries
        self.played += later.played
        self.dropped += later.dropped
        self.planned += later.planned
        self.stopped = later.stopped or self.stopped
