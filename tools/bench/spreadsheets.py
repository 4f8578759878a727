"""Importing ten times the rows, from a spreadsheet's file to a checked party."""

import time
from pathlib import Path

from tests.workbooks import spreadsheet
from tracker.storage.editing.draft import Draft
from tracker.storage.spreadsheets.characters import Decisions, Imported, find_layouts
from tracker.storage.spreadsheets.merging import merge
from tracker.storage.spreadsheets.reading import read_grids

HEADER = ["Name", "STR", "DEX", "Armour", "Skills", "Weapon", "Age"]


def import_time(folder, suffix, count):
    times = []
    for run in range(3):
        # New names each time, or caches would help the smaller file more.
        names = [f"Hero{suffix[1:]}-{count}-{run}-{number}x" for number in range(count)]
        rows = [[name, 3, 1, 2, "firearms 3, dodge 1", "pistol", 30] for name in names]
        path = spreadsheet(Path(folder, f"party{suffix}"), [HEADER, *rows])
        began = time.perf_counter()
        draft = Draft(Path(folder, "party.toml"), "", keeps_unsaved=False)
        layouts, _skipped = find_layouts(read_grids(path))
        merge(draft, Imported(layouts, draft.files.valid_scenario(), Decisions()), "party")
        times.append(time.perf_counter() - began)
    return min(times)


def importing(folder, report):
    for suffix in (".csv", ".xlsx"):
        name = f"importing 1,000 rows of {suffix}, against 100"
        report(name, import_time(folder, suffix, 1000), import_time(folder, suffix, 100), 12)
