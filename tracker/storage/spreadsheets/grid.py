"""One tab of a spreadsheet as rows of text, and the limits on its size."""

from dataclasses import dataclass, field
from pathlib import Path

from tracker.errors import Fault
from tracker.messages import Message
from tracker.storage.disk.files import MIB

MAX_FILE = 20 * MIB
MAX_UNPACKED = 100 * MIB
MAX_CELLS = 1_000_000

# A row and a column, each counted from 0.
Position = tuple[int, int]


def is_spreadsheet(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


def too_many_cells() -> str:
    return Message("It spans more than a million cells. Delete what lies far from the table, or copy the table out.")


def column_letters(column: int) -> str:
    letters = ""
    while column >= 0:
        column, rest = divmod(column, 26)
        letters = chr(ord("A") + rest) + letters
        column -= 1
    return letters


def address(position: Position) -> str:
    row, column = position
    return f"{column_letters(column)}{row + 1}"


@dataclass
class Grid:
    """The cells of one tab. Rows may differ in length."""

    # How messages name it, such as “party.xlsx [Heroes]”.
    source: str
    # The name of a lone character who has none in the cells.
    title: str
    rows: list[list[str]]
    # The cells that only repeat the first cell of a merged block.
    copies: set[Position] = field(default_factory=set)
    # What parts the cells of a text file.
    separator: str = ""

    def at(self, position: Position) -> str:
        row, column = position
        if 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row]):
            return self.rows[row][column]
        return ""

    def place(self, position: Position) -> str:
        return f"{self.source}:{address(position)}"

    def fault(self, position: Position, message: str) -> Fault:
        return Fault(self.place(position), None, message)
