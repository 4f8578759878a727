"""Writing rows of cells as CSV, TSV, XLSX and ODS files."""

import csv
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from tracker.storage.spreadsheets.grid import address

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'
_ODS = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


class Xml(str):
    """A cell that is written as it is."""


def _zip(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return Path(path)


def _xlsx_cell(position, value):
    if isinstance(value, Xml) or value == "":
        return value
    if isinstance(value, str):
        return f'<c r="{address(position)}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c r="{address(position)}"><v>{value}</v></c>'


def xlsx(path, tabs, merged=()):
    link = f'<Relationship Id="w" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    members = {"_rels/.rels": f"<Relationships {_PACKAGE}>{link}</Relationships>"}
    sheets = ""
    links = ""
    merges = "".join(f'<mergeCell ref="{block}"/>' for block in merged)
    for number, (name, rows) in enumerate(tabs.items(), 1):
        sheets += f'<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>'
        links += f'<Relationship Id="r{number}" Type="{_LINKS}/worksheet" Target="worksheets/sheet{number}.xml"/>'
        lines = ("".join(_xlsx_cell((y, x), cell) for x, cell in enumerate(row)) for y, row in enumerate(rows))
        data = "".join(f'<row r="{y}">{line}</row>' for y, line in enumerate(lines, 1))
        body = f"<sheetData>{data}</sheetData><mergeCells>{merges}</mergeCells>"
        members[f"xl/worksheets/sheet{number}.xml"] = f"<worksheet {_MAIN}>{body}</worksheet>"
    members["xl/workbook.xml"] = f'<workbook {_MAIN} xmlns:r="{_LINKS}"><sheets>{sheets}</sheets></workbook>'
    members["xl/_rels/workbook.xml.rels"] = f"<Relationships {_PACKAGE}>{links}</Relationships>"
    return _zip(path, members)


def _ods_cell(value):
    if isinstance(value, Xml):
        return value
    if value == "":
        return "<table:table-cell/>"
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def _ods_row(row):
    if isinstance(row, Xml):
        return row
    return f"<table:table-row>{''.join(map(_ods_cell, row or ['']))}</table:table-row>"


def ods(path, tabs):
    tables = "".join(
        f'<table:table table:name="{name}">{"".join(map(_ods_row, rows))}</table:table>' for name, rows in tabs.items()
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {_ODS}>{body}</office:document-content>",
    }
    return _zip(path, members)


def spreadsheet(path, rows, separator=",", encoding="utf-8"):
    """Write one tab, in the format that the suffix names."""
    path = Path(path)
    if path.suffix in (".xlsx", ".ods"):
        return {".xlsx": xlsx, ".ods": ods}[path.suffix](path, {"Sheet1": rows})
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else separator).writerows(rows)
    return path
