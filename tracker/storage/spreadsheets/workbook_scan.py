"""Measure an XLSX or ODS file before calamine builds it, since a tiny file can stand for billions of cells.

The same pass notes what calamine does not tell: the merged cells of ODS, and formulas that have no saved value.
"""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.parsers import expat
from zipfile import ZipFile

from tracker.errors import TrackerError
from tracker.messages import Message
from tracker.storage.disk.files import MIB
from tracker.storage.spreadsheets.grid import MAX_CELLS, MAX_UNPACKED, Position, too_many_cells

_MAX_TAGS = 3 * MAX_CELLS
_MAX_DEPTH = 200
_ADDRESS = re.compile(r"\$?([A-Z]{1,7})\$?(\d+)")
_ODS_CELLS = ("table-cell", "covered-table-cell")


@dataclass
class TabScan:
    height: int = 0
    width: int = 0
    # The first and the last cell of each merged block.
    merged: list[tuple[Position, Position]] = field(default_factory=list)
    unsaved_formulas: list[Position] = field(default_factory=list)


def _too_large_unpacked() -> TrackerError:
    message = Message("Unpacked, a spreadsheet is at most {most} MiB. Copy the characters to a new file.")
    return TrackerError(message.filled(most=MAX_UNPACKED // MIB))


def _position(reference: str) -> Position:
    match = _ADDRESS.fullmatch(reference.upper())
    if match is None:
        raise ValueError(reference)
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _refuse_doctype(*_details: object) -> None:
    # No spreadsheet has one, and its entities could grow without bound.
    raise ValueError("DOCTYPE")


class _Scanner:
    """Follows the tags of both formats. XLSX has `row` and `c`, and ODS has `table-row` and `table-cell`."""

    def __init__(self) -> None:
        # By a file's name in XLSX, and by a tab's name in ODS.
        self.tabs: dict[str, TabScan] = {}
        self.tab_links: dict[str, str] = {}
        self.link_targets: dict[str, str] = {}
        self._tab = TabScan()
        self._shared_lengths: list[int] = []
        self._tags = 0
        self._depth = 0
        self._cells = 0
        self._characters = 0
        self._row = 0
        self._row_count = 1
        self._column = 0
        self._begin_cell({})

    def scan(self, archive: ZipFile, name: str) -> None:
        self._begin_tab(PurePosixPath(name).name)
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = _refuse_doctype
        with archive.open(name) as file:
            while chunk := file.read(MIB):
                parser.Parse(chunk)

    def _begin_tab(self, name: str) -> None:
        self._tab = self.tabs[name] = TabScan()
        self._row = 0

    def _begin_cell(self, attributes: dict[str, str]) -> None:
        self._cell = attributes
        self._length = len(attributes.get("string-value", ""))
        self._last_text = ""
        # LibreOffice saves a failed formula as empty text, with a second type that says so.
        self._has_value = attributes.get("value-type", "error") != "error"
        self._has_formula = "formula" in attributes

    def _start(self, name: str, written: dict[str, str]) -> None:
        self._tags += 1
        self._depth += 1
        if self._tags > _MAX_TAGS or self._depth > _MAX_DEPTH:
            raise TrackerError(too_many_cells())
        attributes = {_local(key): value for key, value in written.items()}
        match _local(name):
            case "c" | "si" | "table-cell" | "covered-table-cell":
                self._begin_cell(attributes)
                if "r" in attributes:
                    self._row, self._column = _position(attributes["r"])
            case "row" | "table-row":
                self._row = int(attributes.get("r", self._row + 1)) - 1
                self._row_count = max(1, int(attributes.get("number-rows-repeated", 1)))
                self._column = 0
            case "v" | "is":
                # An empty `v` counts only where a formula gave empty text.
                self._has_value = self._cell.get("t", "n") != "n"
            case "f":
                self._has_formula = True
            case "s":
                # A run of spaces in ODS.
                self._length += max(1, int(attributes.get("c", 1)))
            case "table" if self._depth > 1:
                self._begin_tab(attributes.get("name", ""))
            case "mergeCell":
                first, _colon, last = attributes["ref"].partition(":")
                self._tab.merged.append((_position(first), _position(last or first)))
            case "sst" | "mergeCells":
                if int(attributes.get("uniqueCount", attributes.get("count", 0))) > MAX_CELLS:
                    raise TrackerError(too_many_cells())
            case "sheet":
                self.tab_links[attributes.get("name", "")] = attributes.get("id", "")
            case "Relationship" if "worksheet" in attributes.get("Type", ""):
                self.link_targets[attributes["Id"]] = PurePosixPath(attributes["Target"]).name

    def _text(self, text: str) -> None:
        self._length += len(text)
        self._last_text = text

    def _end(self, name: str) -> None:
        self._depth -= 1
        match _local(name):
            case "f":
                self._last_text = ""
            case "v" if self._last_text.strip():
                self._has_value = True
                if self._cell.get("t") == "s":
                    self._length = self._shared_lengths[int(self._last_text)]
            case "si":
                self._shared_lengths.append(self._length)
            case "c" | "table-cell" | "covered-table-cell":
                self._end_cell(_local(name) in _ODS_CELLS)
            case "row" | "table-row":
                self._row += self._row_count

    def _end_cell(self, is_ods: bool) -> None:
        position = (self._row, self._column)
        repeats = max(1, int(self._cell.get("number-columns-repeated", 1)))
        self._column += repeats
        if not (self._has_value or self._has_formula):
            return
        tab = self._tab
        self._cells -= tab.height * tab.width
        tab.height = max(tab.height, self._row + self._row_count)
        tab.width = max(tab.width, self._column)
        self._cells += tab.height * tab.width
        if self._cells > MAX_CELLS:
            raise TrackerError(too_many_cells())
        self._characters += (self._length + len(self._cell.get("formula", ""))) * repeats * self._row_count
        if self._characters > MAX_UNPACKED:
            raise _too_large_unpacked()
        if not self._has_value:
            tab.unsaved_formulas.append(position)
        if is_ods:
            last_row = self._row + int(self._cell.get("number-rows-spanned", 1)) - 1
            last_column = position[1] + int(self._cell.get("number-columns-spanned", 1)) - 1
            if (last_row, last_column) != position:
                tab.merged.append((position, (last_row, last_column)))


def scan_workbook(archive: ZipFile) -> dict[str, TabScan]:
    """Return what was found in each tab, by its name. Raises TrackerError past a limit."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise _too_large_unpacked()
    scanner = _Scanner()
    names = [name for name in archive.namelist() if name.lower().endswith((".xml", "workbook.xml.rels"))]
    # Cells refer to the shared strings, so those come first.
    for name in sorted(names, key=lambda name: "sharedstrings" not in name.lower()):
        scanner.scan(archive, name)
    if not scanner.tab_links:
        return scanner.tabs
    scans = {}
    for tab, link in scanner.tab_links.items():
        file_name = scanner.link_targets.get(link, "")
        scans[tab] = scanner.tabs.get(file_name, TabScan())
    return scans
