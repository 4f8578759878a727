"""The dialog and the message for saving a draft."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tracker.storage.disk.paths import free_name, is_bundled, own_copy, scenarios_folder, slug, typed_path
from tracker.storage.editing.draft import Draft
from tracker.text.language.i18n import _
from tracker.ui.app_state import AppState
from tracker.ui.fields import TextField
from tracker.ui.screens.form import FormDialog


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
