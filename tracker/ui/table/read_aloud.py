"""After `auto all`: what to tell the players, in the log's place until something else happens."""

from collections.abc import Sequence

from tracker.fight.history import Played
from tracker.text.language.i18n import _
from tracker.text.narration.aloud import read_aloud
from tracker.ui.router.links import RunAction
from tracker.ui.router.rows import Row, View, paragraph_rows, scrolled, window


class Aloud:
    def __init__(self, steps: Sequence[Played], first: int) -> None:
        """`first` is the number of the first of these steps."""
        self._steps = steps
        self.first = first
        self._told = _("Read aloud"), read_aloud(steps)
        self.top = 0

    def rows(self, width: int) -> list[Row]:
        if self._told[0] != _("Read aloud"):
            # The language has been changed.
            self._told = _("Read aloud"), read_aloud(self._steps)
        return [Row(row.spans, RunAction("log")) for row in paragraph_rows(self._told[1], width)]

    def view(self, width: int, height: int, dice_key: str) -> View:
        rows = self.rows(width)
        self.top = window(len(rows), height, self.top)
        view = scrolled(rows, self.top, height, self._told[0])
        return view._replace(subtitle=" · ".join(filter(None, (view.subtitle, f"{dice_key} {_('the dice')}"))))
