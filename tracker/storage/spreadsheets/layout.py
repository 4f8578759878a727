"""Find the header of a grid and the way that it runs, and cut the grid into columns and characters.

A “column” is all that stands under or beside one label, so where each character has a column it is really a row.
"""

import re
from dataclasses import dataclass, field

from tracker.errors import BadFile, bad_file
from tracker.fight.kinds import MAX_COMBATANTS, STATS
from tracker.fight.schema.readers.base import shown
from tracker.fight.spelling import listed, plain
from tracker.messages import Message
from tracker.storage.spreadsheets.grid import Grid, Position, address
from tracker.storage.spreadsheets.labels import (
    GEAR_LISTS,
    GROUPS,
    Meaning,
    bare_label,
    count_labels,
    key_meaning,
    label_counts,
)

NAME = Meaning("name")
_NUMBER = re.compile(r"[+−–-]?\s?\d+([.,]\d+)?")
_SEARCHED_ROWS = 2000
# Room for each combatant's further lines, and for the names of groups.
_MAX_LINES = 10 * MAX_COMBATANTS
# Ragged rows of text can span far more cells than they hold.
_MAX_SPANNED_CELLS = 4_000_000
_TOTALS = ("total", "totals", "sum", "average", "итого", "всего", "сумма", "среднее")


class NoHeader(BadFile):
    """A grid has too few labels that we know."""


@dataclass
class Column:
    label: str
    position: Position
    # Such as "skills", where it stands under a wider label.
    group: str = ""
    is_name: bool = False


@dataclass
class Layout:
    grid: Grid
    columns: list[Column]
    # For each character, and for each column, the cells that hold the value.
    records: list[list[list[Position]]] = field(default_factory=list)
    # The first cell of each line that is no character: a title, a note, a group's name or a total.
    skipped: list[Position] = field(default_factory=list)


def too_many_combatants() -> str:
    return Message("A spreadsheet holds at most {most} combatants. Split it.", most=MAX_COMBATANTS)


def _is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def _no_header(grid: Grid) -> NoHeader:
    first_cells = [text for cells in grid.rows[:50] for text in cells[:12] if text]
    found = listed(list(map(shown, first_cells[:9])), 8) or Message("no filled cells")
    message = Message(
        "Looked for a row or a column with two labels such as Name, STR, DEX, Armour, Skills or Weapons, "
        "in English or Russian. Found: {found}."
    )
    return NoHeader(bad_file(grid.source, message.filled(found=found)).faults)


def find_layout(grid: Grid) -> Layout:
    """Find a grid's columns and characters. Raises BadFile if it has no header, or can be read in two ways."""
    in_rows, in_columns = label_counts(grid.rows[:_SEARCHED_ROWS])
    label_columns = _columns_of_stat_labels(grid)
    if len(label_columns) > 1:
        label_columns |= {column for column, count in in_columns.items() if count > 1}
        return _card_layout(grid, label_columns)
    row = max(sorted(in_rows), key=in_rows.__getitem__, default=0)
    column = max(sorted(in_columns), key=in_columns.__getitem__, default=0)
    across = in_rows.get(row, 0)
    down = in_columns.get(column, 0)
    if across == down == 1 and key_meaning(grid.at((row, column))) == NAME:
        # Every other label is the GM's own. Labels are words, so numbers show which way the values lie.
        is_all_words = not any(map(_is_number, grid.rows[row]))
        if is_all_words and _has_number(grid.rows[row + 1 :], column + 1):
            across += 1
    if max(across, down) < 2:
        raise _no_header(grid)
    if across == down:
        message = Message(
            "The labels run both along row {row} and down from {cell}, so a character may be a row or a column. "
            "Keep one header."
        )
        raise bad_file(grid.source, message.filled(row=row + 1, cell=address((0, column))))
    if across > down:
        return _Table(grid, is_transposed=False).layout_under(row)
    return _Table(grid, is_transposed=True).layout_under(column)


def _has_number(rows: list[list[str]], first_column: int) -> bool:
    return any(_is_number(text) for cells in rows for text in cells[first_column:])


def _cell_beside(grid: Grid, row: int, column: int) -> Position:
    """Return the cell to the right of a label, which may be a merged one."""
    column += 1
    while (row, column) in grid.copies:
        column += 1
    return row, column


def _columns_of_stat_labels(grid: Grid) -> set[int]:
    """Find the columns in which a stat's label has a number beside it."""
    columns = set()
    for row, cells in enumerate(grid.rows[:_SEARCHED_ROWS]):
        for column, text in enumerate(cells):
            meaning = key_meaning(text)
            is_stat = meaning and meaning.key in (*STATS, "armour") and (row, column) not in grid.copies
            if is_stat and _is_number(grid.at(_cell_beside(grid, row, column))):
                columns.add(column)
    return columns


def _card_layout(grid: Grid, label_columns: set[int]) -> Layout:
    """Read one character whose labels stand beside their values, several to a row."""
    layout = Layout(grid, [], [[]])
    for row, cells in enumerate(grid.rows):
        value = (row, -1)
        for column, text in enumerate(cells):
            if not text or column <= value[1] or (row, column) in grid.copies:
                continue
            meaning = key_meaning(text)
            beside = _cell_beside(grid, row, column)
            if meaning or (column in label_columns and grid.at(beside)):
                value = beside
                layout.columns.append(Column(text, (row, column), is_name=meaning == NAME))
                layout.records[0].append([value])
            else:
                layout.skipped.append((row, column))
    return layout


def _take_name_from_above(layout: Layout) -> None:
    """A lone character may have “Name” and the name on a line of their own, outside the table."""
    for position in layout.skipped:
        if key_meaning(layout.grid.at(position)) == NAME:
            layout.skipped.remove(position)
            layout.columns.append(Column(layout.grid.at(position), position, is_name=True))
            layout.records[0].append([_cell_beside(layout.grid, *position)])
            return


class _Table:
    """A grid seen so that each character is a line of it, whether it is a row or a column."""

    def __init__(self, grid: Grid, is_transposed: bool) -> None:
        self._grid = grid
        self._is_transposed = is_transposed
        self._height = len(grid.rows)
        self._width = max(map(len, grid.rows))
        if is_transposed:
            self._height, self._width = self._width, self._height
        if self._height * self._width > _MAX_SPANNED_CELLS:
            raise bad_file(grid.source, too_many_combatants())

    def _position(self, line: int, index: int) -> Position:
        return (index, line) if self._is_transposed else (line, index)

    def _line(self, line: int) -> list[str]:
        return [self._grid.at(self._position(line, index)) for index in range(self._width)]

    def _is_lower_header(self, line: int) -> bool:
        """Say whether a line holds the labels under wider ones, as “firearms” and “dodge” under “Skills”."""
        upper = self._line(line - 1)
        lower = self._line(line)
        meanings = list(map(key_meaning, upper))
        if any(map(_is_number, lower)) or len(set(lower) - {""}) < 2:
            return False
        if NAME in meanings:
            index = meanings.index(NAME)
            return lower[index] in ("", upper[index])
        return count_labels(lower) > count_labels(upper) and any(Meaning(key) in meanings for key in GROUPS)

    def _filled_lines(self, first: int) -> dict[int, list[str]]:
        lines = {}
        for line in range(first, self._height):
            cells = self._line(line)
            if any(cells):
                lines[line] = cells
            if len(lines) > _MAX_LINES:
                raise bad_file(self._grid.source, too_many_combatants())
        return lines

    def layout_under(self, header: int) -> Layout:
        """Cut the lines after this header into characters."""
        if self._is_lower_header(header + 1):
            header += 1
        has_upper = header > 0 and self._is_lower_header(header)
        body = self._filled_lines(header + 1)
        columns = self._columns(header, has_upper, body)
        layout = Layout(self._grid, list(columns.values()))
        top_of_header = header - 1 if has_upper else header
        for line in range(top_of_header):
            self._skip(layout, line, self._line(line))
        name_index = next((index for index, column in columns.items() if column.is_name), None)
        labels = self._line(header)
        previous = -1
        for line, cells in body.items():
            self._refuse_extra_cells(line, header, has_upper)
            record = [[self._position(line, index)] for index in columns]
            filled = [cells[index] for index in columns if cells[index]]
            has_numbers = any(map(_is_number, filled))
            name = "" if name_index is None else cells[name_index]
            is_merged_name = self._position(line, name_index or 0) in self._grid.copies
            is_heading = len(set(filled)) < 2 and not has_numbers
            follows_character = name_index is not None and previous == line - 1
            if follows_character and self._continues(name, is_merged_name, cells, columns):
                for positions, more in zip(layout.records[-1], record, strict=True):
                    positions += [position for position in more if position not in self._grid.copies]
            elif cells == labels or plain(bare_label(name)) in _TOTALS or is_heading or not (name or has_numbers):
                self._skip(layout, line, cells)
                continue
            else:
                layout.records.append(record)
            previous = line
            if len(layout.records) > MAX_COMBATANTS:
                raise bad_file(self._grid.source, too_many_combatants())
        if name_index is None and len(layout.records) == 1:
            _take_name_from_above(layout)
        return layout

    def _continues(self, name: str, is_merged_name: bool, cells: list[str], columns: dict[int, Column]) -> bool:
        """Say whether a line goes on with the character above, as one with only a second weapon does."""
        if name:
            return is_merged_name and len(set(cells) - {""}) > 1
        if cells[0] and not any(cells[1:]):
            # That is where a group's name stands.
            return False
        meanings = [key_meaning(column.label) for index, column in columns.items() if cells[index]]
        lists = (*GROUPS, *GEAR_LISTS)
        return bool(meanings) and all(meaning and meaning.key in lists for meaning in meanings)

    def _skip(self, layout: Layout, line: int, cells: list[str]) -> None:
        filled = [index for index, text in enumerate(cells) if text]
        if filled:
            layout.skipped.append(self._position(line, filled[0]))

    def _refuse_extra_cells(self, line: int, header: int, has_upper: bool) -> None:
        """A separator inside a cell with no quotes would move every later value under the wrong label."""
        grid = self._grid
        if self._is_transposed or grid.separator not in (",", ";") or has_upper:
            return
        width = len(grid.rows[header])
        cells = grid.rows[line]
        if any(cells[width:]) and any(map(_is_number, cells)):
            message = Message(
                "This row has more cells than the header. Put quotes round a cell with “{mark}” in it, "
                "or label the last column."
            )
            raise BadFile([grid.fault((line, width), message.filled(mark=grid.separator))])

    def _columns(self, header: int, has_upper: bool, body: dict[int, list[str]]) -> dict[int, Column]:
        labels = self._line(header)
        uppers = self._line(header - 1) if has_upper else [""] * self._width
        columns = {}
        group = ""
        for index, (own_label, upper) in enumerate(zip(labels, uppers, strict=True)):
            label = own_label or upper
            wider = key_meaning(upper)
            if wider and wider.key not in GROUPS and not key_meaning(label):
                # The lower one only explains it, as “0–5” under “STR”.
                label = upper
            values = [cells[index] for cells in body.values() if cells[index] not in ("", label)]
            meaning = key_meaning(label)
            if self._is_transposed and not values:
                # A heading among the labels.
                wider = meaning
            if upper or meaning or not (label and values):
                group = wider.key if wider and wider.key in GROUPS else ""
            if values or (label and not (self._is_transposed and body)):
                columns[index] = Column(label, self._position(header, index), group, meaning == NAME)
        if not any(column.is_name for column in columns.values()):
            self._find_unlabelled_names(columns, body)
        return columns

    def _find_unlabelled_names(self, columns: dict[int, Column], body: dict[int, list[str]]) -> None:
        """Names often stand under an empty corner, just before the first label."""
        labelled = [index for index, column in columns.items() if key_meaning(column.label)]
        before = [index for index in columns if index < min(labelled, default=0) and not columns[index].label]
        if before and not any(_is_number(cells[before[-1]]) for cells in body.values()):
            columns[before[-1]].is_name = True
