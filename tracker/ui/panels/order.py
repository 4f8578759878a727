"""The order panel: what is folded, what is open and what is in sight. Only the rows in sight are ever built."""

import sys
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from tracker.fight.state import Combatant, State
from tracker.rules.order import follows_owner
from tracker.text.language.i18n import _
from tracker.text.render.spans import Tone
from tracker.ui.panels.folding import Band, bands_of
from tracker.ui.panels.order_rows import Drawn, OtherLabel, RowMaker
from tracker.ui.panels.pointing import listing, tags_of
from tracker.ui.router.rows import Extent, Row, View, prose

_SIDE_TONES: tuple[Tone, ...] = ("side0", "side1", "side2", "side3")
# However many have their turn in a row, the panel keeps room for the others.
_MOST_OPENED_BY_TURN = 12


class _Line(NamedTuple):
    """A band's own row, or else one combatant's."""

    band: Band
    one: Combatant | None = None

    @property
    def key(self) -> Hashable:
        return self.band.key if self.one is None else self.one.id


class OrderPanel:
    def __init__(self, shows_tags: bool = False, other_label: OtherLabel = lambda _one: None) -> None:
        self._other_label = other_label
        # The most rows that it can have. More combatants than that are a crowd. None is the rows that it has.
        self.room: int | None = None
        # Whether its last view had the rows for all that it would show.
        self.is_whole = True
        self._shows_tags = shows_tags
        self._top = 0
        self._height = sys.maxsize
        self._followed: tuple[int | None, int, int] | None = None
        self._teams: dict[str, Tone] = {}
        self._drawn: Drawn = {}
        self._opened: set[Hashable] = set()
        self._last: tuple[State, int, list[Combatant], list[Band]] | None = None

    def scroll(self, rows: int) -> None:
        self._top = max(0, self._top + rows)

    def scroll_to(self, top: int) -> None:
        self._top = top

    def _grouped(self, state: State) -> tuple[list[Combatant], list[Band]]:
        room = self.room or self._height
        if self._last is None or self._last[0] is not state or self._last[1] != room:
            everyone = listing(state)
            self._last = state, room, everyone, bands_of(state, everyone, len(everyone) > room)
        return self._last[2:]

    def bands(self, state: State) -> list[Band]:
        return self._grouped(state)[1]

    def sequence(self, state: State) -> list[int]:
        """Everyone from top to bottom, as if all were unfolded."""
        return [one.id for band in self.bands(state) for one in band.members]

    def fewest_rows(self, state: State) -> int:
        """In which every band is seen, and the one whose turn it is."""
        bands = self.bands(state)
        return len(bands) + any(band.folds and band.has(state.active) for band in bands)

    def wanted_rows(self, state: State) -> int:
        """With the band in play open, and no row for statuses."""
        return len(self._lines(state, self.bands(state), None, _MOST_OPENED_BY_TURN))

    def toggle(self, keys: Collection[Hashable], is_open: bool = False) -> None:
        """Fold these bands if any of them is open, and otherwise open them."""
        self._opened = self._opened - {*keys} if is_open or self._opened & {*keys} else self._opened | {*keys}
        self._followed = None

    def side_tone(self, state: State, one: Combatant) -> Tone:
        if state.team(one) not in self._teams:
            teams = dict.fromkeys(map(state.team, state.roster))
            self._teams = {team: _SIDE_TONES[place % len(_SIDE_TONES)] for place, team in enumerate(teams)}
        return self._teams[state.team(one)]

    def _lines(self, state: State, bands: list[Band], focus: int | None, spare: int) -> list[_Line]:
        """A band opens on its turn, as far as there are rows to spare, and whole when the GM points into it."""
        lines = []
        pointed = None if focus == state.active else focus
        for band in bands:
            if not band.folds:
                lines.append(_Line(band, band.members[0]))
                continue
            shown: Sequence[Combatant] = ()
            if band.key in self._opened:
                shown = band.members
            elif band.has(pointed):
                shown = [one for one in band.members if one.standing or one.id in (focus, state.active)]
            elif band.has(state.active):
                able = [one for one in band.members if one.standing or one.id == state.active]
                count = 1 + max(0, min(spare, _MOST_OPENED_BY_TURN - 1))
                first = max(0, min([one.id for one in able].index(state.active or 0), len(able) - count))
                shown = able[first : first + count]
            lines += [_Line(band), *(_Line(band, one) for one in shown)]
        return lines

    def _maker(
        self, state: State, everyone: list[Combatant], focus: int | None, marked: Collection[int], width: int
    ) -> RowMaker:
        tags = tags_of(state) if self._shows_tags else None
        longest = max([cell_len(one.sheet.name) + 2 * (one.owner is not None) for one in everyone])
        places = {one.id: place for place, one in enumerate(everyone, 1)}
        tag_width = min(4, max([len(letters) + len(number) for letters, number in tags])) if tags else 0
        name_width = max(4, min(longest, width // 3 + (width >= 38)))
        return RowMaker(
            state,
            places,
            tags,
            focus,
            marked,
            self.side_tone,
            width,
            name_width,
            tag_width,
            self._drawn,
            self._other_label,
        )

    def view(
        self, state: State, focus: int | None, marked: Collection[int], width: int, height: int, hint: str = ""
    ) -> View:
        """`focus` is kept in sight whenever it or the fight changes; between times the wheel may scroll away."""
        self._height = height
        everyone, bands = self._grouped(state)
        if not everyone:
            return View(prose(hint, width, "dim"), _("Order"))
        maker = self._maker(state, everyone, focus, marked, width)
        is_folded = len(bands) < len(everyone)
        built: dict[tuple[Hashable, bool], list[Row]] = {}

        def rows_of(place: int, is_terse: bool = False) -> list[Row]:
            band, one = lines[place]
            key = (lines[place].key, is_terse)
            if key not in built:
                is_open = place + 1 < len(lines) and lines[place + 1].band is band
                built[key] = (
                    maker.combatant(one, _mark(state, lines, place), is_terse)
                    if one
                    else maker.band(band, is_open, is_terse)
                )
            return built[key]

        lines = self._lines(state, bands, focus, 0)
        if not is_folded or len(lines) > height:
            places = (place for place, line in enumerate(lines) if line.one and line.one.id == focus)
            return self._scrolled(len(lines), rows_of, next(places, None), height, (focus, id(state), height))
        # All fit at a row each. What is left goes to statuses, the players' first, and then to the band in play.
        spare = height - len(lines)
        self._top = 0
        is_terse: dict[Hashable, bool] = {}

        def share_out() -> None:
            nonlocal spare
            for place in sorted(range(len(lines)), key=lambda place: _urgency(state, lines[place], focus)):
                if lines[place].key not in is_terse:
                    extra = len(rows_of(place)) - 1
                    is_terse[lines[place].key] = extra > spare
                    spare -= extra * (extra <= spare)

        share_out()
        lines = self._lines(state, bands, focus, spare)
        spare -= len(lines) - len(is_terse)
        share_out()
        rows = [row for place, line in enumerate(lines) for row in rows_of(place, is_terse[line.key])]
        self.is_whole = not any(is_terse.values()) and len(lines) == len(self._lines(state, bands, focus, height))
        return View(rows, _("Order"))

    def _scrolled(
        self,
        count: int,
        rows_of: Callable[[int], list[Row]],
        focus: int | None,
        height: int,
        moment: tuple[int | None, int, int],
    ) -> View:
        def top_for(last: int) -> int:
            """The highest top from which this one is still seen whole."""
            top = last
            used = len(rows_of(last))
            while top > 0 and (used := used + len(rows_of(top - 1))) <= height:
                top -= 1
            return top

        if focus is not None and moment != self._followed:
            self._top = min(focus, max(self._top, top_for(min(count - 1, focus + 1))))
        self._followed = moment
        if self._top > count - height:
            self._top = min(self._top, top_for(count - 1))
        rows: list[Row] = []
        place = self._top
        while place < count and (not rows or len(rows) + len(rows_of(place)) <= height):
            rows += rows_of(place)
            place += 1
        extent = Extent(self._top, place - self._top, count)
        self.is_whole = not extent.marks
        return View(rows, _("Order"), extent.marks, extent)


def _urgency(state: State, line: _Line, focus: int | None) -> tuple[bool, bool, bool]:
    one = line.one
    return not (one and one.id == focus), not (one and state.belongs_to_player(one)), bool(one and not one.standing)


def _mark(state: State, lines: Sequence[_Line], place: int) -> str:
    """A companion hangs from its owner only where it is drawn under it."""
    one = lines[place].one
    if one is None or not follows_owner(one) or one.away:
        return ""
    for above in (lines[each].one for each in range(place - 1, -1, -1)):
        if above is not None and above.id == one.owner:
            return "└ "
        if above is None or all(owner.id != one.owner for owner in state.owners(above)):
            break
    return ""
