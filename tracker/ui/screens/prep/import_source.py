"""Where imported characters come from: a spreadsheet nearby, a typed path, or pasted rows."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from platformdirs import user_downloads_path
from textual import events

from tracker.errors import TrackerError
from tracker.storage.spreadsheets.characters import find_layouts
from tracker.storage.spreadsheets.grid import Grid, is_spreadsheet
from tracker.storage.spreadsheets.reading import read_grids, text_grid
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.fields import TextField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, prose
from tracker.ui.screens.dialogs import PickerDialog
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.import_preview import ImportPreview

_MOST_FILES = 30


def read_tabs(path: Path) -> list[Grid]:
    """Read a spreadsheet that has something to preview. Raises BadFile."""
    grids = read_grids(path)
    find_layouts(grids)
    return grids


def _path_of(text: str) -> Path:
    """A terminal gives a dropped file's path in quotes, or with a backslash before each space."""
    path = Path(text.strip().strip("\"'").replace("\\ ", " "))
    with suppress(RuntimeError):
        return path.expanduser()
    return path


def _preview_file(prep: PrepHost, path: Path) -> None:
    prep.open_editor(ImportPreview(prep, read_tabs(path), path))


def preview_pasted(prep: PrepHost, text: str) -> None:
    if len(text.strip().splitlines()) > 1:
        prep.open_editor(ImportPreview(prep, [text_grid(text, _("Pasted rows"))]))
    elif is_spreadsheet(_path_of(text)):
        _preview_file(prep, _path_of(text))
    else:
        raise TrackerError(_("To import characters, paste their rows together with the header."))


def _nearby_files(prep: PrepHost) -> list[Path]:
    """List the spreadsheets beside the scenario, in the current folder and among the downloads, newest first."""
    times = {}
    for folder in (prep.draft.files.own.parent, Path(), user_downloads_path()):
        with suppress(OSError):
            for path in filter(is_spreadsheet, folder.resolve().iterdir()):
                # Excel and LibreOffice keep a lock file beside an open one.
                if not path.name.startswith(("~$", ".")) and path.is_file():
                    times[path] = path.stat().st_mtime
    return sorted(times, key=times.__getitem__, reverse=True)[:_MOST_FILES]


class _PathForm(FormDialog):
    def __init__(self, prep: PrepHost) -> None:
        field = TextField(_("File"))

        def submit() -> None:
            path = _path_of(field.value)
            preview = ImportPreview(prep, read_tabs(path), path)
            self.close_then(partial(prep.open_editor, preview))

        about = _("The path of a CSV, TSV, XLSX or ODS file.")
        super().__init__(prep.app_state, _("Characters from a spreadsheet"), [field], submit, about)


class ImportSourceDialog(PickerDialog):
    """A list of files. It has no search to take the focus, so that pasted rows reach it whole."""

    has_search = False

    def __init__(self, prep: PrepHost) -> None:
        items = [
            ChoiceItem([Span(path.name)], partial(_preview_file, prep, path), [Span(path.parent.name, "dim")])
            for path in _nearby_files(prep)
        ]
        items.append(ChoiceItem([Span(_("Another file…"), "strong")], lambda: prep.open_editor(_PathForm(prep))))
        super().__init__(prep.app_state, _("Characters from a spreadsheet"), items)
        self._prep = prep

    def note_rows(self, width: int) -> list[Row]:
        return prose(_("Or copy the rows with their header, and paste them here."), width, "dim")

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.close_then(partial(preview_pasted, self._prep, event.text))
