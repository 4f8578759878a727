"""Place zones on a grid, so that linked zones touch and few links cross.

The result depends only on the zones' order, their links and the number of columns, so no zone moves when people do.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil, sqrt
from typing import NamedTuple

# A column and a row.
Cell = tuple[int, int]
# Two zones, by their places in the list, the lower first.
ZoneLink = tuple[int, int]

_COST_OF_FAR_LINK = 100
_COST_OF_CROSSING = 40
_COST_OF_DIAGONAL = 10
# Other things being equal, a path reads from left to right and then downwards.
_COST_OF_STEP = {(1, 0): 0, (0, 1): 1, (-1, 0): 2, (0, -1): 3}
# A further row makes every zone smaller, so it must save this much.
_COST_OF_EXTRA_ROW = 35
# Divided by the number of zones, this is how many part-made layouts the search keeps.
_SEARCH_BUDGET = 500


class GridLayout(NamedTuple):
    """Where each zone is, and which links can be drawn."""

    cells: tuple[Cell, ...]
    columns: int
    rows: int
    # The links between zones that touch at a side or a corner.
    lines: tuple[ZoneLink, ...]
    # The other links. A line would pass under other zones and seem to join them, so these are written in words.
    far_links: tuple[ZoneLink, ...]

    def far_from(self, zone: int) -> list[int]:
        """List the zones that are linked to this one with no line."""
        return [first + second - zone for first, second in self.far_links if zone in (first, second)]


class _Draft(NamedTuple):
    """A layout of the zones that have been placed so far."""

    cost: int
    cells: dict[int, Cell]
    # Each diagonal line as the sum of its two ends, which is the same for two that cross.
    diagonals: frozenset[Cell]


def _steps_apart(first: Cell, second: Cell) -> int:
    return max(abs(first[0] - second[0]), abs(first[1] - second[1]))


def _distances_from(start: int, neighbours: Sequence[list[int]]) -> dict[int, int]:
    """Count the links from one zone to each that can be reached from it."""
    distances = {start: 0}
    reached = [start]
    for here in reached:
        for there in neighbours[here]:
            if there not in distances:
                distances[there] = distances[here] + 1
                reached.append(there)
    return distances


class _Search:
    """A beam search. It places one zone at a time, beside a neighbour, and keeps the cheapest drafts."""

    def __init__(self, count: int, links: Sequence[ZoneLink]) -> None:
        self._neighbours: list[list[int]] = [[] for _zone in range(count)]
        for first, second in links:
            self._neighbours[first].append(second)
            self._neighbours[second].append(first)
        self._distances = [_distances_from(zone, self._neighbours) for zone in range(count)]
        self._order = self._placing_order()
        self._drafts_kept = max(2, _SEARCH_BUDGET // count)

    def _placing_order(self) -> list[int]:
        """Walk each group of linked zones depth first, dead ends first. Zones with no link come last."""
        order: dict[int, None] = {}
        for start in sorted(range(len(self._neighbours)), key=lambda zone: not self._neighbours[zone]):
            stack = [start]
            while stack:
                zone = stack.pop()
                if zone not in order:
                    order[zone] = None
                    stack += sorted(self._neighbours[zone], key=self._rank, reverse=True)
        return list(order)

    def _rank(self, zone: int) -> tuple[bool, int]:
        return len(self._neighbours[zone]) > 1, zone

    def best(self, columns: int, rows: int) -> _Draft:
        grid = [(column, row) for row in range(rows) for column in range(columns)]
        drafts = [_Draft(0, {}, frozenset())]
        for zone in self._order:
            longer = [self._with(draft, zone, cell) for draft in drafts for cell in self._choices(draft, zone, grid)]
            longer.sort(key=lambda draft: draft.cost)
            drafts = longer[: self._drafts_kept]
        return drafts[0]

    def _choices(self, draft: _Draft, zone: int, grid: list[Cell]) -> list[Cell]:
        """List the free cells that are worth trying for a zone."""
        taken = set(draft.cells.values())
        free = [cell for cell in grid if cell not in taken]
        if not self._neighbours[zone]:
            return free[:1]
        anchor = next(self._placed_neighbours(draft, zone), None)
        if anchor is None:
            return free
        distances = [_steps_apart(cell, anchor) for cell in free]
        nearest = min(distances)
        return [cell for cell, distance in zip(free, distances, strict=True) if distance == nearest]

    def _placed_neighbours(self, draft: _Draft, zone: int) -> Iterator[Cell]:
        return (draft.cells[other] for other in self._neighbours[zone] if other in draft.cells)

    def _with(self, draft: _Draft, zone: int, cell: Cell) -> _Draft:
        """Return the draft with one more zone in it."""
        cost = draft.cost
        diagonals = draft.diagonals
        for other in self._placed_neighbours(draft, zone):
            step = (cell[0] - other[0], cell[1] - other[1])
            if step in _COST_OF_STEP:
                cost += _COST_OF_STEP[step]
            elif _steps_apart(cell, other) > 1:
                cost += _COST_OF_FAR_LINK
            else:
                middle = (cell[0] + other[0], cell[1] + other[1])
                cost += _COST_OF_CROSSING if middle in diagonals else _COST_OF_DIAGONAL
                diagonals |= {middle}
        # A zone that strays further from another than their links can reach will leave a ring open.
        distances = self._distances[zone]
        for other_zone, other in draft.cells.items():
            if other_zone in distances and _steps_apart(cell, other) > distances[other_zone]:
                cost += _COST_OF_CROSSING
                break
        return _Draft(cost, draft.cells | {zone: cell}, diagonals)


def columns_for(count: int, most: int) -> int:
    """Choose how many columns make a map of so many zones somewhat wider than it is tall."""
    wanted = count if count <= 3 else ceil(sqrt(count * 1.1))
    return max(1, min(most, wanted))


@lru_cache(maxsize=32)
def lay_out(count: int, links: tuple[ZoneLink, ...], columns: int) -> GridLayout:
    """Place one or more zones on a grid of at most so many columns."""
    search = _Search(count, links)
    rows = ceil(count / columns)
    best = search.best(columns, rows)
    if best.cost > _COST_OF_EXTRA_ROW:
        taller = search.best(columns, rows + 1)
        if taller.cost + _COST_OF_EXTRA_ROW < best.cost:
            best = taller
    found = [best.cells[zone] for zone in range(count)]
    used_columns = sorted({column for column, _row in found})
    used_rows = sorted({row for _column, row in found})
    cells = tuple((used_columns.index(column), used_rows.index(row)) for column, row in found)
    lines = tuple(link for link in links if _steps_apart(cells[link[0]], cells[link[1]]) == 1)
    far_links = tuple(link for link in links if link not in lines)
    return GridLayout(cells, len(used_columns), len(used_rows), lines, far_links)
