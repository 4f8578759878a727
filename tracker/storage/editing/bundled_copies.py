"""Bundled files are never changed, so what the GM makes of one is kept in copies."""

from pathlib import Path

from tracker.errors import bad_file
from tracker.messages import Message
from tracker.storage.disk.batch import save_together
from tracker.storage.disk.files import require_free, save_file
from tracker.storage.disk.paths import is_bundled, own_copy
from tracker.storage.editing.draft import Draft
from tracker.storage.scenario.index import including


def ensure_own(path: Path, folder: Path) -> Path:
    """The file itself, or the GM's copy of a bundled one, made in that folder if there is none."""
    if not (copy := own_copy(folder / path.name if is_bundled(path) else path)).exists():
        save_file(copy, path.read_bytes(), overwrite=False)
    return copy


def save_draft(draft: Draft, path: Path, language: str) -> tuple[Draft, list[Path]]:
    """Gives the draft to go on with, and the files written. A bundled scenario's copy gets copies of its includes."""
    copies = {file: path.parent / file.name for file in draft.files[1:] if is_bundled(file)}
    is_copied = is_bundled(draft.own) and bool(copies)
    for file in draft.changed_files:
        if file in copies and (copies[file].exists() or not is_copied):
            message = Message("Edits to this bundled file need a copy of it. Undo them, or save in another folder.")
            raise bad_file(file.name, message)
    edited = [file for file in draft.changed_files if is_bundled(file) and (file in copies or file.name == path.name)]
    # The bundled encounters would go on with the party as it was.
    sharers = {each: each.read_text("utf-8") for file in edited for each in including(file) if is_bundled(each)}
    if not is_copied:
        written = draft.save(path)
        missing = _missing(sharers, path.parent)
        save_together(missing)
        return draft, [*written, *missing]
    require_free(path)
    includes = {file: draft.text_of(file) for file in draft.files[1:]}
    files = {path: draft.text.encode()}
    files |= {copy: data for copy, data in _missing(includes | sharers, path.parent).items() if copy != path}
    save_together(files)
    draft.discard()
    return Draft(path, language=language), list(files)


def _missing(texts: dict[Path, str], folder: Path) -> dict[Path, bytes]:
    """The copies to make in that folder, where it has no file of the name."""
    return {folder / file.name: text.encode() for file, text in texts.items() if not (folder / file.name).exists()}
