"""The log panel, which narrates the steps played so far.

It is built backwards from its last line in sight, so a long fight costs no more than a short one.
"""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.fight.history import Played
from tracker.fight.spelling import plain
from tracker.text.language.i18n import _, language
from tracker.text.language.inflection import is_provisional
from tracker.text.render.spans import Paragraph, Span, Tone
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.links import ToStep
from tracker.ui.router.rows import Extent, Row, View, paragraph_rows, scrolled, window

_CACHED_STEPS = 200
_MOST_SEARCH_RESULTS = 200

# Gives the rows of a step by its number. Step 0 is the preface.
_StepRows = Callable[[int], list[Row]]


class LogPanel:
    """Keeps the log's scroll position, and builds the rows that are in sight."""

    def __init__(self, narrate: Callable[[Played], list[Paragraph]]) -> None:
        self._narrate = narrate
        self._row_cache: dict[tuple[Played, int, str, bool], list[Row]] = {}
        self._search_text_cache: dict[tuple[Played, str, bool], str] = {}
        # The number of the last step in sight. It is None while the log follows the fight.
        self.anchor: int | None = None
        # How many rows of that step are below the panel. Scrolling changes only this, and the next view settles it.
        self._rows_below = 0
        self._picked: int | None = None
        # The step that the next view is to begin with.
        self._requested_first: int | None = None
        # The steps that the last view showed whole, the preface being step 0.
        self._extent = Extent(0, 0, 0)

    def follow(self) -> None:
        """Go to the end of the log, and stay there as it grows."""
        self.anchor = None
        self._rows_below = 0
        self._requested_first = None

    def scroll(self, rows: int) -> None:
        self._rows_below -= rows

    def scroll_to(self, top: int) -> None:
        """Scroll to a step, or to a row of the preface if nothing has been played."""
        if self._extent.total <= 1:
            self._rows_below = -top
        elif top:
            self.show_step(top + self._extent.shown - 1)
        else:
            self.show_step(0)

    def show_step(self, steps: int) -> None:
        """Put the step with this number at the bottom of the panel."""
        self.anchor = steps
        self._rows_below = 0

    def show_from(self, step: int) -> None:
        """Put the step with this number at the top of the panel."""
        self._requested_first = step

    def view(
        self,
        steps: Sequence[Played],
        end: int,
        preface: Callable[[int], list[Row]],
        width: int,
        height: int,
        picked: int | None = None,
    ) -> View:
        """Show the first `end` steps under a preface. While a step is picked, all show their numbers."""
        if not end:
            return self._preface_view(preface(width), height)

        def step_rows(number: int) -> list[Row]:
            if not number:
                return preface(width)
            played = steps[number - 1]
            if picked:
                rows = self._numbered_rows(played, number, len(str(end)), width)
            else:
                rows = self._narrated_rows(played, width)
            link = ToStep(number)
            return [Row(row.spans, link, row.selected) for row in rows]

        if picked != self._picked:
            self._change_pick(picked, step_rows, height)
        if self._requested_first is not None:
            self.anchor = self._requested_first - 1
            self._rows_below = -height
            self._requested_first = None
        rows = self._rows_in_sight(step_rows, end, height)
        subtitle = ""
        if self.anchor is not None and not picked:
            subtitle = _("↓ more: Esc")
        return View(rows, _("Log"), subtitle, self._extent)

    def _preface_view(self, rows: list[Row], height: int) -> View:
        """Show the preface alone. It is read from its top, so `_rows_below` holds minus the first row in sight."""
        top = window(len(rows), height, -self._rows_below)
        self._rows_below = -top
        self._extent = Extent(0, 1, 1)
        return scrolled(rows, top, height, _("Scenario"))

    def _change_pick(self, picked: int | None, step_rows: _StepRows, height: int) -> None:
        """Centre the picked step, unless the pick has only moved to another step in sight."""
        was_picking = self._picked is not None
        self._picked = picked
        if picked is None:
            self.follow()
            return
        is_in_sight = 0 <= picked - self._extent.top < self._extent.shown
        if not (was_picking and is_in_sight):
            self.anchor = picked
            self._rows_below = (len(step_rows(picked)) - height) // 2

    def _settle_scroll(self, step_rows: _StepRows, end: int) -> int:
        """Return the last step in sight, and bring `_rows_below` within that step's rows."""
        last = end if self.anchor is None else min(end, self.anchor)
        while self._rows_below < 0 and last < end:
            last += 1
            self._rows_below += len(step_rows(last))
        while self._rows_below > 0 and self._rows_below >= len(step_rows(last)) and last > 0:
            self._rows_below -= len(step_rows(last))
            last -= 1
        self._rows_below = max(0, self._rows_below)
        return last

    def _rows_in_sight(self, step_rows: _StepRows, end: int, height: int) -> list[Row]:
        """Fill the panel upwards from the anchor, and record the position that results."""
        last = self._settle_scroll(step_rows, end)
        rows: list[Row] = []
        first = last
        for first in range(last, -1, -1):
            rows = step_rows(first) + rows
            if len(rows) >= height + self._rows_below:
                break
        # At the very top, fill the panel from below in place of scrolling past the first line.
        while len(rows) - self._rows_below < height and (self._rows_below or last < end):
            if not self._rows_below:
                last += 1
                rows += step_rows(last)
            self._rows_below = max(0, len(rows) - height)

        is_at_end = last == end and not self._rows_below
        self.anchor = None if is_at_end else last
        bottom = len(rows) - self._rows_below
        # The extent leaves out a step that an edge of the panel cuts.
        if bottom > height:
            first += 1
        if self._rows_below:
            last -= 1
        self._extent = Extent(first, max(1, last - first + 1), end + 1)
        return rows[:bottom][-height:]

    def _narrated_rows(self, played: Played, width: int) -> list[Row]:
        key = (played, width, language(), is_provisional())
        if key not in self._row_cache:
            if len(self._row_cache) > _CACHED_STEPS:
                oldest = next(iter(self._row_cache))
                del self._row_cache[oldest]
            self._row_cache[key] = paragraph_rows(self._narrate(played), width)
        return self._row_cache[key]

    def _numbered_rows(self, played: Played, number: int, digits: int, width: int) -> list[Row]:
        """Lay out a step with its number in the margin of its first row."""
        is_picked = number == self._picked
        tone: Tone = "chosen" if is_picked else "key"
        margin = Span(f"{number:>{digits}}", tone)
        blank_margin = Span(" " * digits)
        rows = []
        for row in self._narrated_rows(played, width - digits - 1) or [Row()]:
            rows.append(Row([margin, Span(" "), *row.spans], None, is_picked))
            margin = blank_margin
        return rows

    def search(self, steps: Sequence[Played], go_to: Callable[[int], None], query: str) -> list[ChoiceItem]:
        """Find the lines that have this text, the latest first."""
        wanted = plain(query)
        if not wanted:
            return []
        found: list[ChoiceItem] = []
        for number in range(len(steps), 0, -1):
            played = steps[number - 1]
            if wanted in self._search_text(played):
                round_note = [Span(" " + _("Round {round}").format(round=played.after.round), "dim")]
                for paragraph in reversed(self._narrate(played)):
                    if wanted in plain(paragraph.text):
                        found.append(ChoiceItem(paragraph.spans, partial(go_to, number), round_note))
            if len(found) >= _MOST_SEARCH_RESULTS:
                break
        return found

    def _search_text(self, played: Played) -> str:
        key = (played, language(), is_provisional())
        if key not in self._search_text_cache:
            self._search_text_cache[key] = "\n".join(plain(paragraph.text) for paragraph in self._narrate(played))
        return self._search_text_cache[key]
