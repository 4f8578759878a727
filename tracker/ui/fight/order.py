"""The order panel. Only the rows in sight are ever built."""

import time
from collections.abc import Collection, Sequence

from rich.cells import cell_len

from tracker.fight.state import Combatant, State
from tracker.rules.order import follows_owner
from tracker.text.i18n import _
from tracker.text.spans import Span, Tone, column
from tracker.text.statuses import MOST_PIPS, action_pips, statuses
from tracker.ui.keys import Key
from tracker.ui.router.links import ToCombatant
from tracker.ui.router.rows import Extent, Row, View, flow, prose, spread, width_of

_SIDE_TONES: tuple[Tone, ...] = ("side0", "side1", "side2", "side3")
_SECONDS_BETWEEN_DIGITS = 1.0


def listing(state: State) -> list[Combatant]:
    """Everyone as the panel numbers them: the order of play, then the absent."""
    return [*state.lineup(), *(one for one in state.roster if one.away and not one.removed)]


class NumberEntry:
    """Digits as a place in the order. One that follows another at once extends it, if there is such a place."""

    def __init__(self) -> None:
        self._typed, self._when = 0, 0.0

    def take(self, key: Key, most: int) -> int | None:
        if key.digit is None:
            self._typed = 0
            return None
        last, self._when = self._when, time.monotonic()
        longer = (self._typed * 10 if self._when - last < _SECONDS_BETWEEN_DIGITS else 0) + key.digit
        # A 0 by itself is the tenth.
        self._typed = longer if 0 < longer <= most else key.digit or 10
        return self._typed - 1 if self._typed <= most else None


class OrderPanel:
    def __init__(self) -> None:
        self._top = 0
        self._followed: tuple[int | None, int] | None = None
        self._teams: dict[str, Tone] = {}

    def scroll(self, rows: int) -> None:
        self._top = max(0, self._top + rows)

    def scroll_to(self, top: int) -> None:
        self._top = top

    def view(
        self, state: State, focus: int | None, marked: Collection[int], width: int, height: int, hint: str = ""
    ) -> View:
        """`focus` is kept in sight whenever it or the round changes; between times the wheel may scroll away."""
        everyone = listing(state)
        if not everyone:
            return View(prose(hint, width, "dim"), _("Order"))
        ids = [one.id for one in everyone]
        longest = max(cell_len(one.sheet.name) + 2 * (one.owner is not None) for one in everyone)
        name_width = max(4, min(longest, width // 3))
        built: dict[int, list[Row]] = {}

        def rows_of(place: int) -> list[Row]:
            if place not in built:
                one = everyone[place]
                number = f"{place + 1:>{len(str(len(ids)))}}"
                built[place] = self._rows(state, one, number, name_width, one.id == focus, one.id in marked, width)
            return built[place]

        def top_for(last: int) -> int:
            """The highest top from which this one is still seen whole."""
            top, used = last, len(rows_of(last))
            while top > 0 and (used := used + len(rows_of(top - 1))) <= height:
                top -= 1
            return top

        if focus in ids and (focus, id(state)) != self._followed:
            place = ids.index(focus)
            self._top = min(place, max(self._top, top_for(min(len(ids) - 1, place + 1))))
        self._followed = focus, id(state)
        if self._top > len(ids) - height:
            self._top = min(self._top, top_for(len(ids) - 1))
        rows: list[Row] = []
        place = self._top
        while place < len(ids) and (not rows or len(rows) + len(rows_of(place)) <= height):
            rows += rows_of(place)
            place += 1
        extent = Extent(self._top, place - self._top, len(ids))
        return View(rows, _("Order"), extent.marks, extent)

    def side_tone(self, state: State, one: Combatant) -> Tone:
        if state.team(one) not in self._teams:
            teams = dict.fromkeys(map(state.team, state.roster))
            self._teams = {team: _SIDE_TONES[place % len(_SIDE_TONES)] for place, team in enumerate(teams)}
        return self._teams[state.team(one)]

    def _rows(
        self, state: State, one: Combatant, number: str, name_width: int, has_focus: bool, is_marked: bool, width: int
    ) -> list[Row]:
        is_active = one.id == state.active
        initiative = one.sheet.initiative if one.initiative is None else one.initiative
        name = f"└ {one.name}" if follows_owner(one) and not one.away else one.name
        pips = action_pips(one) if one.standing else []
        start = [
            Span("▶" if is_active else "›" if has_focus else " ", "accent"),
            Span(number, "chosen" if is_marked else "key"),
            Span("✓" if is_marked else " ", "accent"),
            Span(f"{'' if initiative is None else initiative:>2} ", "dim"),
            Span(column(name, name_width) + " ", self.side_tone(state, one) if one.standing else "dim"),
            *pips,
            Span(" " * max(1, MOST_PIPS - width_of(pips))),
        ]
        rows = _with_chips(start, statuses(state, one), width)
        where = " · ".join(filter(None, ((width >= 50 and one.sheet.side) or "", one.sheet.zone)))
        if (spare := width - width_of(rows[0]) - cell_len(where)) > 0 and where and one.in_play:
            rows[0] = [*rows[0], Span(" " * spare + where, "dim")]
        elif state.scenario.zone and one.sheet.zone and one.in_play:
            # On a map the zone decides reach and air, so it takes a row if it must.
            if width_of(rows[-1]) + cell_len(one.sheet.zone) >= width:
                rows.append([])
            rows[-1] = spread(rows[-1], [Span(one.sheet.zone, "dim")], width)
        return [Row(spans, ToCombatant(one.id), has_focus) for spans in rows]


def _with_chips(start: Sequence[Span], chips: list[Span], width: int) -> list[list[Span]]:
    """What does not fit beside the name goes under it, so that no status is ever out of sight."""
    first = list(start)
    chips = [*(chip._replace(text=f"{chip.text},") for chip in chips[:-1]), *chips[-1:]]
    while chips and width_of(first) + cell_len(chips[0].text) <= width:
        first += [chips.pop(0), Span(" ")]
    return [first, *([Span(" " * 9), *row.spans] for row in flow(([chip] for chip in chips), width - 9, gap=1))]
