"""The log panel. It is built backwards from its last line in sight, so a long fight costs no more than a short one."""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.fight.history import Played
from tracker.fight.spelling import plain
from tracker.text.i18n import _, language
from tracker.text.spans import Paragraph, Span
from tracker.ui.kit.lists import Item
from tracker.ui.kit.rows import Row, View, more_marks, paragraph_rows, window

_KEPT_STEPS = 200
_MOST_FOUND = 200


class LogPanel:
    def __init__(self, narrate: Callable[[Played], list[Paragraph]]) -> None:
        self._narrate = narrate
        self._rows: dict[tuple[Played, int, str], list[Row]] = {}
        self._texts: dict[tuple[Played, str], str] = {}
        # The number of steps up to the last in sight, None while following, and its rows that are below the panel.
        self._anchor: int | None = None
        self._lift = 0

    def follow(self) -> None:
        self._anchor, self._lift = None, 0

    def scroll(self, rows: int) -> None:
        self._lift -= rows

    def show_step(self, steps: int) -> None:
        self._anchor, self._lift = steps, 0

    def _rows_of(self, played: Played, width: int) -> list[Row]:
        key = played, width, language()
        if key not in self._rows:
            if len(self._rows) > _KEPT_STEPS:
                del self._rows[next(iter(self._rows))]
            self._rows[key] = paragraph_rows(self._narrate(played), width)
        return self._rows[key]

    def view(
        self, steps: Sequence[Played], end: int, preface: Callable[[], list[Row]], width: int, height: int
    ) -> View:
        """The first `end` steps, under a preface."""

        def block(number: int) -> list[Row]:
            return self._rows_of(steps[number - 1], width) if number else preface()

        if not end:
            # With nothing played yet the preface is read from its top, so the lift counts down from there.
            rows = preface()
            self._lift = -window(len(rows), height, -self._lift)
            return View(
                rows[-self._lift :][:height], _("Scenario"), more_marks(-self._lift, len(rows) + self._lift - height)
            )
        anchor = end if self._anchor is None else min(end, self._anchor)
        while self._lift < 0 and anchor < end:
            anchor += 1
            self._lift += len(block(anchor))
        while self._lift > 0 and self._lift >= len(block(anchor)) and anchor > 0:
            self._lift -= len(block(anchor))
            anchor -= 1
        self._lift = max(0, self._lift)
        rows = []
        for number in range(anchor, -1, -1):
            rows = block(number) + rows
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
        self._anchor = None if anchor == end and not self._lift else anchor
        shown = rows[: len(rows) - self._lift][-height:]
        return View(shown, _("Log"), "" if self._anchor is None else _("↓ more: Esc"))

    def search(self, steps: Sequence[Played], go_to: Callable[[int], None], query: str) -> list[Item]:
        """The lines with this text, the latest first."""
        wanted = plain(query)
        found: list[Item] = []
        for number in range(len(steps) if wanted else 0, 0, -1):
            played = steps[number - 1]
            key = played, language()
            if key not in self._texts:
                self._texts[key] = "\n".join(plain(paragraph.text) for paragraph in self._narrate(played))
            if wanted in self._texts[key]:
                where = [Span(" " + _("Round {round}").format(round=played.after.round), "dim")]
                lines = [each.spans for each in self._narrate(played) if wanted in plain(each.text)]
                found += [Item(spans, partial(go_to, number), where) for spans in reversed(lines)]
            if len(found) >= _MOST_FOUND:
                break
        return found
