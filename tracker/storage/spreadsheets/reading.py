"""Read CSV, TSV, XLSX and ODS files, and pasted rows, as grids of text. No formula is ever run."""

import csv
import io
import re
from pathlib import Path
from zipfile import ZipFile

from tracker.errors import TrackerError, bad_file
from tracker.fight.spelling import plain, suggestion
from tracker.messages import Message
from tracker.storage.disk.files import MIB, decode, read_bytes
from tracker.storage.spreadsheets.grid import MAX_CELLS, MAX_FILE, Grid, too_many_cells
from tracker.storage.spreadsheets.labels import most_labels_in_line
from tracker.storage.spreadsheets.workbook_scan import TabScan, scan_workbook

_SEPARATORS = "\t;,|"
_SAMPLE_LENGTH = 200_000
_LAST_LINE = "\ue000"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def _too_large() -> str:
    return Message("A spreadsheet is at most {most} MiB. Copy the characters to a new file.", most=MAX_FILE // MIB)


def _not_a_spreadsheet() -> str:
    return Message("This is damaged, locked with a password, or of another kind. Save it as XLSX, ODS, CSV or TSV.")


def read_grids(path: Path, tab: str | None = None) -> list[Grid]:
    """Read a file's visible tabs, or only the named one. Its content tells its format. Raises BadFile."""
    data = read_bytes(path, MAX_FILE, _too_large())
    if data.startswith(b"PK\x03\x04"):
        return _workbook_grids(data, path, tab)
    if data.startswith(_OLD_EXCEL):
        raise bad_file(path, _not_a_spreadsheet())
    # Checked before decoding, which takes several times the file's size.
    filled = data.rstrip(b"\t;, \r\n")
    if sum(map(filled.count, b"\t;,|\n")) > MAX_CELLS:
        raise bad_file(path, too_many_cells())
    return [text_grid(decode(data), str(path), _title_of(path))]


def _title_of(path: Path) -> str:
    """Google Sheets adds the tab to the name of a download, as in “Vera - Sheet1.csv”."""
    return re.sub(r" - (Sheet|Лист) ?\d+$", "", path.stem).replace("_", " ")


def _split(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in reader]


def _labels_found(sample: str, separator: str) -> int:
    try:
        return most_labels_in_line(_split(sample, separator))
    except csv.Error:
        return 0


def text_grid(text: str, source: str, title: str = "") -> Grid:
    """Split text into cells, at the separator that shows the most labels that we know. Raises BadFile."""
    if len(text) > MAX_FILE:
        raise bad_file(source, _too_large())
    if "\0" in text:
        raise bad_file(source, _not_a_spreadsheet())
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\t;, \n")
    if sum(map(text.count, _SEPARATORS + "\n")) > MAX_CELLS:
        raise bad_file(source, too_many_cells())
    sample = text[:_SAMPLE_LENGTH]
    separator = max(_SEPARATORS, key=lambda mark: (_labels_found(sample, mark), sample.count(mark)))
    try:
        # A quote that is never closed swallows the added line.
        *rows, last_row = _split(f"{text}\n{_LAST_LINE}", separator)
    except csv.Error:
        raise bad_file(source, Message("A cell is too long, or a quote is never closed. Check the quotes.")) from None
    if last_row != [_LAST_LINE]:
        raise bad_file(source, Message("A quote in this row is never closed. Close it."), len(rows) + 1)
    return Grid(source, title, rows, separator=separator)


def _workbook_grids(data: bytes, path: Path, tab: str | None) -> list[Grid]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        scans = scan_workbook(ZipFile(io.BytesIO(data)))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        if tab is not None:
            names = [_find_tab(tab, workbook.sheet_names)]
        grids = []
        for name in names:
            # Only what was measured is built.
            if name not in scans or not scans[name].height:
                continue
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            grid = Grid(f"{path} [{name}]", name, [list(map(_cell_text, row)) for row in values])
            _fill_in(grid, scans[name])
            grids.append(grid)
    except TrackerError as error:
        raise bad_file(path, str(error)) from None
    except Exception:
        # Zip, zlib, XML and calamine each have errors of their own for a damaged file.
        raise bad_file(path, _not_a_spreadsheet()) from None
    if len(grids) == 1 and tab is None:
        grids[0].source = str(path)
    for grid in grids:
        is_unnamed = re.fullmatch(r"(sheet|лист|table|таблица) ?\d*", plain(grid.title))
        if is_unnamed or grid.source == str(path):
            grid.title = _title_of(path)
    return grids or [Grid(str(path), "", [])]


def _find_tab(wanted: str, names: list[str]) -> str:
    for name in names:
        if plain(name) == plain(wanted):
            return name
    raise TrackerError(Message("It has no tab “{name}”. {hint}", name=wanted, hint=suggestion(wanted, names)))


def _cell_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        # As a spreadsheet shows it, with no `.0` and none of a formula's rounding noise.
        return f"{value:.15g}"
    # An error such as #REF! has its text in `value`.
    return str(getattr(value, "value", value)).strip()


def _fill_in(grid: Grid, scan: TabScan) -> None:
    """Mark the formulas that have no value, and give each cell of a merged block the block's text."""
    rows = grid.rows
    rows += [[] for _row in range(scan.height - len(rows))]
    for cells in rows:
        cells += [""] * (scan.width - len(cells))
    for row, column in scan.unsaved_formulas:
        rows[row][column] = rows[row][column] or "=…"
    cells_left = MAX_CELLS
    for first, (last_row, last_column) in scan.merged:
        for row in range(first[0], min(last_row + 1, scan.height)):
            columns = range(first[1], min(last_column + 1, scan.width))
            cells_left -= len(columns) + 1
            if cells_left < 0:
                raise TrackerError(too_many_cells())
            for column in columns:
                if (row, column) != first:
                    rows[row][column] = grid.at(first)
                    grid.copies.add((row, column))
