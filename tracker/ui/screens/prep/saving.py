"""Where a draft is saved by default, and the dialog and the message for saving it."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import user_downloads_path

from tracker.storage.disk.paths import free_name, is_bundled, own_copy, scenarios_folder, slug, typed_path
from tracker.storage.editing.draft import Draft
from tracker.storage.editing.unsaved import unsaved_drafts
from tracker.storage.saves.origins import remember_folder
from tracker.text.language.i18n import _
from tracker.ui.app_state import AppState
from tracker.ui.fields import TextField
from tracker.ui.screens.form import FormDialog


def new_draft_path(folder: Path) -> Path:
    # Edits that were left unsaved under a name would be taken up by a new draft of that name.
    taken = [folder / unsaved.name for unsaved in unsaved_drafts()]
    return free_name(folder, "encounter", taken)


def move_beside(draft: Draft, spreadsheet: Path) -> None:
    """Have a new encounter saved beside the players' sheets, unless it has a better place already."""
    folder = spreadsheet.resolve().parent
    if not draft.files.is_new or draft.files.includes or Path("scenarios").is_dir():
        return
    is_download = folder == user_downloads_path().resolve() and folder != Path.cwd().resolve()
    if is_download or not os.access(folder, os.W_OK):
        return
    # The home screen then lists the campaign wherever the tracker is run.
    remember_folder(folder)
    draft.files.move_unsaved(new_draft_path(folder))


def save_as_dialog(app_state: AppState, draft: Draft, write: Callable[[Path], object]) -> FormDialog:
    """Build the form that suggests a free file name, and passes the chosen path to `write`."""
    files = draft.files
    folder = files.path.parent if files.includes or files.is_new else scenarios_folder()
    stem = slug(files.title)
    if is_bundled(files.path):
        # If the copy keeps its name, the encounter before it leads to the copy.
        folder = own_copy(files.path).parent
        stem = files.path.stem
    suggested = free_name(folder, stem, files.paths[1:])
    field = TextField(_("File")).suggest(str(suggested))

    def submit() -> None:
        typed = field.value
        if typed and Path(typed).name == typed:
            # A bare name stays in the folder that was offered.
            typed = str(folder / typed)
        write(typed_path(typed or "."))

    return FormDialog(app_state, _("Save the scenario"), [field], submit)


def saved_message(written: Sequence[Path]) -> str:
    """Say which files were written. Only the first file of each folder has its whole path."""
    if not written:
        return _("It is saved already.")
    first_in_folder: dict[Path, Path] = {}
    names = []
    for file in written:
        first = first_in_folder.setdefault(file.resolve().parent, file)
        if file == first:
            names.append(str(file))
        else:
            names.append(file.name)
    return _("Wrote {path}.").format(path=", ".join(names))
