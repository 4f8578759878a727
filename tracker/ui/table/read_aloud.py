"""What to tell the players after `auto all`. It stands in the log's place until something else happens."""

from collections.abc import Sequence
from typing import Self

from tracker.fight.history import Played
from tracker.session import DispatchResult, Session
from tracker.text.language.i18n import _
from tracker.text.narration.aloud import read_aloud
from tracker.ui.router.links import RunAction
from tracker.ui.router.rows import Row, View, paragraph_rows, scrolled, window


class ReadAloudPanel:
    """Shows a run of automatic turns as a short story, without the dice."""

    def __init__(self, steps: Sequence[Played], first_step: int) -> None:
        """`first_step` is the number in the log of the first of these steps."""
        self._steps = steps
        self.first_step = first_step
        self.top = 0
        self._title = _("Read aloud")
        self._story = read_aloud(steps)

    @classmethod
    def after(cls, session: Session, result: DispatchResult) -> Self | None:
        """Make the panel for a result, if that result ends an `auto` that was to go on past one turn."""
        if not result.played or result.stopped in (None, "turn"):
            return None
        steps = session.auto_steps
        if not steps:
            return None
        return cls(steps, len(session.history.steps) - len(steps) + 1)

    def rows(self, width: int) -> list[Row]:
        if self._title != _("Read aloud"):
            # The language has been changed.
            self._story = read_aloud(self._steps)
            self._title = _("Read aloud")
        return [Row(row.spans, RunAction("log")) for row in paragraph_rows(self._story, width)]

    def view(self, width: int, height: int, log_key: str) -> View:
        rows = self.rows(width)
        self.top = window(len(rows), height, self.top)
        view = scrolled(rows, self.top, height, self._title)
        subtitle = f"{log_key} {_('the dice')}"
        if view.subtitle:
            subtitle = f"{view.subtitle} · {subtitle}"
        return view._replace(subtitle=subtitle)
