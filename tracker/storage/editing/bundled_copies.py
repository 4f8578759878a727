"""Save the GM's changes to bundled scenarios as copies, since the bundled files themselves are never changed."""

from pathlib import Path

from tracker.errors import bad_file
from tracker.messages import Message
from tracker.storage.disk.batch import save_together
from tracker.storage.disk.files import require_free, save_file
from tracker.storage.disk.paths import is_bundled, own_copy
from tracker.storage.editing.draft import Draft
from tracker.storage.scenario.index import scenarios_including


def ensure_own_copy(path: Path, folder: Path) -> Path:
    """Return the file itself, or the GM's copy of a bundled one, which is made in `folder` if it is not there."""
    copy = own_copy(folder / path.name if is_bundled(path) else path)
    if not copy.exists():
        save_file(copy, path.read_bytes(), overwrite=False)
    return copy


def save_draft(draft: Draft, path: Path, language: str) -> tuple[Draft, list[Path]]:
    """Save a draft, and return the draft to go on with and the files written.

    The copy of a bundled scenario gets copies of its includes.
    """
    files = draft.files
    folder = path.parent
    includes = files.paths[1:]
    bundled_includes = [file for file in includes if is_bundled(file)]
    copies_includes = is_bundled(files.own) and bool(bundled_includes)
    for file in files.changed:
        if file in bundled_includes and ((folder / file.name).exists() or not copies_includes):
            message = Message("Edits to this bundled file need a copy of it. Undo them, or save in another folder.")
            raise bad_file(file.name, message)

    # Other bundled encounters that include an edited file are copied too, or they would go on with the old party.
    other_encounters: dict[Path, str] = {}
    for file in files.changed:
        if is_bundled(file) and (file in bundled_includes or file.name == path.name):
            for encounter in filter(is_bundled, scenarios_including(file)):
                other_encounters[encounter] = encounter.read_text("utf-8")

    if not copies_includes:
        written = files.save(path)
        copies = _missing_copies(other_encounters, folder)
        save_together(copies)
        return draft, [*written, *copies]
    require_free(path)
    include_texts = {file: files.text_of(file) for file in includes}
    copies = _missing_copies(include_texts | other_encounters, folder)
    copies.pop(path, None)
    contents = {path: files.text.encode(), **copies}
    save_together(contents)
    files.discard()
    return Draft(path, language=language), list(contents)


def _missing_copies(texts: dict[Path, str], folder: Path) -> dict[Path, bytes]:
    """Return the copies to make in a folder, leaving out those whose name is taken there."""
    return {folder / file.name: text.encode() for file, text in texts.items() if not (folder / file.name).exists()}
