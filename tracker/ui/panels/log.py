"""The log panel. It is built backwards from its last line in sight, so a long fight costs no more than a short one."""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.fight.history import Played
from tracker.fight.spelling import plain
from tracker.text.language.i18n import _, language
from tracker.text.language.inflection import is_provisional
from tracker.text.render.spans import Paragraph, Span
from tracker.ui.router.links import ToStep
from tracker.ui.router.lists import MenuItem
from tracker.ui.router.rows import Extent, Row, View, paragraph_rows, scrolled, window

_KEPT_STEPS = 200
_MOST_FOUND = 200


class LogPanel:
    def __init__(self, narrate: Callable[[Played], list[Paragraph]]) -> None:
        self._narrate = narrate
        self._rows: dict[tuple[Played, int, str, bool], list[Row]] = {}
        self._texts: dict[tuple[Played, str, bool], str] = {}
        # The number of steps up to the last in sight, None while following, and its rows that are below the panel.
        self.anchor: int | None = None
        self._lift = 0
        self._picked: int | None = None
        # The step that the next view is to begin with.
        self._first: int | None = None
        # The steps that were last seen whole, the preface being step 0.
        self._extent = Extent(0, 0, 0)

    def follow(self) -> None:
        self.anchor = None
        self._lift = 0
        self._first = None

    def scroll(self, rows: int) -> None:
        self._lift -= rows

    def scroll_to(self, top: int) -> None:
        if self._extent.total > 1:
            self.show_step(top + self._extent.shown - 1 if top else 0)
        else:
            self._lift = -top

    def show_step(self, steps: int) -> None:
        self.anchor = steps
        self._lift = 0

    def show_from(self, step: int) -> None:
        self._first = step

    def _rows_of(self, played: Played, width: int) -> list[Row]:
        key = played, width, language(), is_provisional()
        if key not in self._rows:
            if len(self._rows) > _KEPT_STEPS:
                del self._rows[next(iter(self._rows))]
            self._rows[key] = paragraph_rows(self._narrate(played), width)
        return self._rows[key]

    def _numbered(self, played: Played, number: int, digits: int, width: int) -> list[Row]:
        rows = self._rows_of(played, width - digits - 1) or [Row()]
        is_picked = number == self._picked
        margin = Span(f"{number:>{digits}}", "chosen" if is_picked else "key"), Span(" " * digits)
        return [Row([margin[place > 0], Span(" "), *row.spans], None, is_picked) for place, row in enumerate(rows)]

    def view(
        self,
        steps: Sequence[Played],
        end: int,
        preface: Callable[[int], list[Row]],
        width: int,
        height: int,
        picked: int | None = None,
    ) -> View:
        """The first `end` steps, under a preface. While one is picked, all show their numbers."""

        def block(number: int) -> list[Row]:
            if not number:
                return preface(width)
            played = steps[number - 1]
            link = ToStep(number)
            rows = self._numbered(played, number, len(str(end)), width) if picked else self._rows_of(played, width)
            return [Row(row.spans, link, row.selected) for row in rows]

        if not end:
            # With nothing played yet the preface is read from its top, so the lift counts down from there.
            rows = preface(width)
            self._extent = Extent(0, 1, 1)
            self._lift = -window(len(rows), height, -self._lift)
            return scrolled(rows, -self._lift, height, _("Scenario"))
        if picked != self._picked:
            was_picking = self._picked is not None
            self._picked = picked
            if picked is None:
                self.follow()
            elif not was_picking or not 0 <= picked - self._extent.top < self._extent.shown:
                self.anchor, self._lift = picked, (len(block(picked)) - height) // 2
        if self._first is not None:
            self.anchor = self._first - 1
            self._lift = -height
            self._first = None
        anchor = end if self.anchor is None else min(end, self.anchor)
        while self._lift < 0 and anchor < end:
            anchor += 1
            self._lift += len(block(anchor))
        while self._lift > 0 and self._lift >= len(block(anchor)) and anchor > 0:
            self._lift -= len(block(anchor))
            anchor -= 1
        self._lift = max(0, self._lift)
        rows = []
        first = anchor
        for first in range(anchor, -1, -1):
            rows = block(first) + rows
            if len(rows) >= height + self._lift:
                break
        # At the very top, fill the panel from below in place of scrolling past the first line.
        while len(rows) - self._lift < height and (self._lift or anchor < end):
            if self._lift:
                self._lift = max(0, len(rows) - height)
            else:
                anchor += 1
                rows += block(anchor)
                self._lift = max(0, len(rows) - height)
        self.anchor = None if anchor == end and not self._lift else anchor
        shown = rows[: len(rows) - self._lift][-height:]
        first += len(rows) - self._lift > height
        self._extent = Extent(first, max(1, anchor - first + (not self._lift)), end + 1)
        return View(shown, _("Log"), "" if self.anchor is None or picked else _("↓ more: Esc"), self._extent)

    def search(self, steps: Sequence[Played], go_to: Callable[[int], None], query: str) -> list[MenuItem]:
        """The lines with this text, the latest first."""
        wanted = plain(query)
        found: list[MenuItem] = []
        for number in range(len(steps) if wanted else 0, 0, -1):
            played = steps[number - 1]
            key = played, language(), is_provisional()
            if key not in self._texts:
                self._texts[key] = "\n".join(plain(paragraph.text) for paragraph in self._narrate(played))
            if wanted in self._texts[key]:
                where = [Span(" " + _("Round {round}").format(round=played.after.round), "dim")]
                lines = [each.spans for each in self._narrate(played) if wanted in plain(each.text)]
                found += [MenuItem(spans, partial(go_to, number), where) for spans in reversed(lines)]
            if len(found) >= _MOST_FOUND:
                break
        return found
