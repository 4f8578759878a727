"""The order panel, which lists the combatants in the order of play.

This module decides what is folded, what is open and what is in sight. Only the rows in sight are ever built.
"""

import sys
from collections.abc import Collection, Hashable
from itertools import cycle
from typing import NamedTuple

from rich.cells import cell_len

from tracker.fight.state import Combatant, State
from tracker.rules.order import follows_owner
from tracker.rules.turn_order import places_in
from tracker.text.language.i18n import _
from tracker.text.render.spans import SIDE_TONES, Tone
from tracker.ui.panels.folding import Band, bands_of
from tracker.ui.panels.order_rows import OtherLabel, RowCache, RowMaker
from tracker.ui.panels.pointing import numbered_combatants, tags_of
from tracker.ui.router.rows import Extent, Row, View, prose

# However many have their turn in a row, the panel keeps room for the others.
_MOST_OPENED_BY_TURN = 12


class _Entry(NamedTuple):
    """One item of the list, which takes one row or more: a combatant, or else the heading of a band."""

    band: Band
    combatant: Combatant | None = None
    # From 1 on, it only marks the place of one of the band's further turns.
    turn: int = 0

    @property
    def key(self) -> Hashable:
        if self.turn:
            return "turn", self.band.key, self.turn
        if self.combatant is None:
            return self.band.key
        return self.combatant.id


class _Grouping(NamedTuple):
    """The combatants and their bands, with the state and the number of rows that they were grouped for."""

    state: State
    room: int
    everyone: list[Combatant]
    bands: list[Band]


class _Layout:
    """The entries of one view. It builds the rows of an entry once, when they are first needed."""

    def __init__(self, maker: RowMaker, entries: list[_Entry]) -> None:
        self._maker = maker
        self.entries = entries
        self._built: dict[tuple[Hashable, bool], list[Row]] = {}

    def rows(self, index: int, is_terse: bool = False) -> list[Row]:
        """Return the rows of an entry. A terse entry is abbreviated to one row."""
        entries = self.entries
        entry = entries[index]
        key = (entry.key, is_terse)
        if key not in self._built:
            if entry.turn:
                self._built[key] = [self._maker.later_turn_row(entry.band, entry.turn)]
            elif entry.combatant is None:
                following = entries[index + 1 : index + 2]
                is_open = any(other.band is entry.band and not other.turn for other in following)
                self._built[key] = self._maker.band_rows(entry.band, is_open, is_terse)
            else:
                prefix = self._companion_prefix(entry.combatant, index)
                self._built[key] = self._maker.combatant_rows(entry.combatant, prefix, is_terse)
        return self._built[key]

    def _companion_prefix(self, combatant: Combatant, index: int) -> str:
        """Return the sign that ties a companion to its owner, if only the owner's other companions stand between."""
        if not follows_owner(combatant) or combatant.away:
            return ""
        for earlier in reversed(range(index)):
            above = self.entries[earlier].combatant
            if above is None:
                break
            if above.id == combatant.owner:
                return "└ "
            if all(owner.id != combatant.owner for owner in self._maker.state.owners(above)):
                break
        return ""

    def focus_index(self) -> int | None:
        for index, entry in enumerate(self.entries):
            if entry.combatant is not None and entry.combatant.id == self._maker.focus:
                return index
        return None

    def highest_top(self, last: int, height: int) -> int:
        """Find the earliest entry that can be at the top while the entry at `last` is still seen whole."""
        top = last
        used = len(self.rows(last))
        while top > 0:
            used += len(self.rows(top - 1))
            if used > height:
                break
            top -= 1
        return top

    def share_spare_rows(self, spare: int, is_terse: dict[Hashable, bool]) -> int:
        """Give spare rows to the entries that are not yet in `is_terse`, and add them to it. Return the rows left."""
        for index in sorted(range(len(self.entries)), key=self._priority):
            key = self.entries[index].key
            if key in is_terse:
                continue
            extra = len(self.rows(index)) - 1
            is_terse[key] = extra > spare
            if extra <= spare:
                spare -= extra
        return spare

    def _priority(self, index: int) -> tuple[bool, bool, bool]:
        """Sort the focus first, then the players' combatants, and those who are down last."""
        combatant = self.entries[index].combatant
        if combatant is None:
            return (True, True, False)
        has_focus = combatant.id == self._maker.focus
        is_players = self._maker.state.belongs_to_player(combatant)
        return (not has_focus, not is_players, not combatant.standing)


class OrderPanel:
    """Keeps the order's scroll position and open bands, and builds its view."""

    def __init__(self, other_label: OtherLabel = lambda _combatant: None) -> None:
        self._other_label = other_label
        # Whether a tag is being typed, and whether initiative is being set.
        self.shows_tags = False
        self.shows_initiative = False
        # The most rows that the panel can be given. More combatants than that are a crowd. None means its height.
        self.room: int | None = None
        # Whether the last view had the rows for all that it would show.
        self.is_whole = True
        self._top = 0
        self._height = sys.maxsize
        # The focus, the state's identity and the height when the focus was last brought into sight.
        self._followed: tuple[int | None, int, int] | None = None
        self._opened_bands: set[Hashable] = set()
        self._team_tones: dict[str, Tone] = {}
        self._row_cache: RowCache = {}
        self._last_grouping: _Grouping | None = None

    def scroll(self, rows: int) -> None:
        self._top = max(0, self._top + rows)

    def scroll_to(self, top: int) -> None:
        self._top = top

    def _grouping(self, state: State) -> _Grouping:
        room = self.room or self._height
        grouping = self._last_grouping
        if grouping is None or grouping.state is not state or grouping.room != room:
            everyone = numbered_combatants(state)
            bands = bands_of(state, everyone, is_crowd=len(everyone) > room)
            grouping = _Grouping(state, room, everyone, bands)
            self._last_grouping = grouping
        return grouping

    def bands(self, state: State) -> list[Band]:
        return self._grouping(state).bands

    def sequence(self, state: State) -> list[int]:
        """List everyone's id from top to bottom, as if all bands were open."""
        return [member.id for band in self.bands(state) for member in band.members]

    def fewest_rows(self, state: State) -> int:
        """Count the rows needed to show every band, and the combatant whose turn it is."""
        bands = self.bands(state)
        count = len(bands) + sum(map(len, _later_turns(state, bands).values()))
        if any(band.folds and band.has(state.active) for band in bands):
            return count + 1
        return count

    def wanted_rows(self, state: State) -> int:
        """Count the rows needed with the active band open, and no extra row for statuses."""
        return len(self._entries(state, self.bands(state), None, _MOST_OPENED_BY_TURN))

    def toggle(self, keys: Collection[Hashable], is_open: bool = False) -> None:
        """Fold these bands if any of them is open, and otherwise open them."""
        if is_open or not self._opened_bands.isdisjoint(keys):
            self._opened_bands.difference_update(keys)
        else:
            self._opened_bands.update(keys)
        self._followed = None

    def side_tone(self, state: State, combatant: Combatant) -> Tone:
        """Return the colour of a combatant's team. Teams take their colours in the order of the roster."""
        if state.team(combatant) not in self._team_tones:
            teams = dict.fromkeys(map(state.team, state.roster))
            self._team_tones = dict(zip(teams, cycle(SIDE_TONES)))
        return self._team_tones[state.team(combatant)]

    def _entries(self, state: State, bands: list[Band], focus: int | None, spare: int) -> list[_Entry]:
        entries = []
        later_turns = _later_turns(state, bands)
        for band in bands:
            if band.folds:
                entries.append(_Entry(band))
                entries += [_Entry(band, member) for member in self._shown_members(state, band, focus, spare)]
            else:
                entries.append(_Entry(band, band.members[0]))
            entries += later_turns.get(band.key, ())
        return entries

    def _shown_members(self, state: State, band: Band, focus: int | None, spare: int) -> list[Combatant]:
        """Choose the members to list under a band's heading.

        A band opens when the GM selects one of its members. On its turn it opens as far as there are rows to spare.
        """
        if band.key in self._opened_bands:
            return band.members
        if focus != state.active and band.has(focus):
            return [member for member in band.members if member.standing or member.id in (focus, state.active)]
        if not band.has(state.active):
            return []
        able = [member for member in band.members if member.standing or member.id == state.active]
        count = 1 + max(0, min(spare, _MOST_OPENED_BY_TURN - 1))
        active_index = [member.id for member in able].index(state.active or 0)
        first = max(0, min(active_index, len(able) - count))
        return able[first : first + count]

    def _row_maker(
        self, state: State, everyone: list[Combatant], focus: int | None, marked: Collection[int], width: int
    ) -> RowMaker:
        tags = tags_of(state) if self.shows_tags else None
        tag_width = 0
        if tags:
            longest_tag = max([len(letters) + len(number) for letters, number in tags])
            tag_width = min(4, longest_tag)
        return RowMaker(
            state=state,
            places={combatant.id: place for place, combatant in enumerate(everyone, 1)},
            tags=tags,
            shows_initiative=self.shows_initiative or not state.started,
            focus=focus,
            marked=marked,
            tone_of=self.side_tone,
            width=width,
            name_width=_name_width(everyone, width),
            tag_width=tag_width,
            cache=self._row_cache,
            other_label=self._other_label,
        )

    def view(
        self, state: State, focus: int | None, marked: Collection[int], width: int, height: int, hint: str = ""
    ) -> View:
        """Show the order, or `hint` if nobody is in it.

        `focus` is brought into sight whenever it or the fight changes. Between those times the wheel may scroll away.
        """
        self._height = height
        grouping = self._grouping(state)
        if not grouping.everyone:
            return View(prose(hint, width, "dim"), _("Order"))
        maker = self._row_maker(state, grouping.everyone, focus, marked, width)
        layout = _Layout(maker, self._entries(state, grouping.bands, focus, spare=0))
        has_folding_bands = len(grouping.bands) < len(grouping.everyone)
        if has_folding_bands and len(layout.entries) <= height:
            return self._fitted_view(state, grouping.bands, focus, layout, height)
        return self._scrolled_view(state, focus, layout, height)

    def _fitted_view(self, state: State, bands: list[Band], focus: int | None, layout: _Layout, height: int) -> View:
        """Show every entry. The spare rows go first to statuses, and then to more members of the active band."""
        self._top = 0
        is_terse: dict[Hashable, bool] = {}
        spare = layout.share_spare_rows(height - len(layout.entries), is_terse)

        layout.entries = self._entries(state, bands, focus, spare)
        added = len(layout.entries) - len(is_terse)
        layout.share_spare_rows(spare - added, is_terse)

        rows = []
        for index, entry in enumerate(layout.entries):
            rows += layout.rows(index, is_terse[entry.key])
        if any(is_terse.values()):
            self.is_whole = False
        else:
            self.is_whole = len(layout.entries) == len(self._entries(state, bands, focus, height))
        return View(rows, _("Order"))

    def _scrolled_view(self, state: State, focus: int | None, layout: _Layout, height: int) -> View:
        """Show as many whole entries as fit from the scroll position."""
        count = len(layout.entries)
        focus_index = layout.focus_index()
        followed = (focus, id(state), height)
        if focus_index is not None and followed != self._followed:
            # The entry after the focus is shown too, if both fit.
            top_for_next = layout.highest_top(min(count - 1, focus_index + 1), height)
            self._top = min(focus_index, max(self._top, top_for_next))
        self._followed = followed
        if self._top > count - height:
            self._top = min(self._top, layout.highest_top(count - 1, height))

        rows: list[Row] = []
        index = self._top
        while index < count:
            entry_rows = layout.rows(index)
            if rows and len(rows) + len(entry_rows) > height:
                break
            rows += entry_rows
            index += 1
        extent = Extent(self._top, index - self._top, count)
        self.is_whole = not extent.marks
        return View(rows, _("Order"), extent.marks, extent)


def _later_turns(state: State, bands: list[Band]) -> dict[Hashable, list[_Entry]]:
    """Make an entry for each further turn of those in play, under the key of the band that it follows."""
    if not state.turn_order:
        return {}
    band_of = {member.id: band for band in bands for member in band.members}
    entries: dict[Hashable, list[_Entry]] = {}
    shown = set()
    above = None
    for who, turn in places_in(state.turn_order):
        if state[who].away:
            continue
        band = band_of[who]
        if not turn:
            above = band.key
        # The players know no initiative but their own, and see one row for anyone else.
        elif state[who].in_play and state[who].later_initiatives and (band.key, turn) not in shown:
            shown.add((band.key, turn))
            entries.setdefault(above, []).append(_Entry(band, turn=turn))
    return entries


def _name_width(everyone: list[Combatant], width: int) -> int:
    """Size the name column for the longest name, up to two fifths of the panel."""
    longest = 0
    for combatant in everyone:
        length = cell_len(combatant.sheet.name)
        if combatant.owner is not None:
            # A companion's name has a prefix.
            length += 2
        if length > longest:
            longest = length
    return max(4, min(longest, width * 2 // 5))
