"""Bundled files are never changed, so what the GM makes of one is kept in copies."""

from pathlib import Path

from tracker.errors import bad_file
from tracker.messages import Message
from tracker.storage.campaign import own_copy
from tracker.storage.draft import Draft
from tracker.storage.files import save_file
from tracker.storage.paths import is_bundled


def ensure_own(path: Path, folder: Path) -> Path:
    """The file itself, or the GM's copy of a bundled one, made in that folder if there is none."""
    if not (copy := own_copy(folder / path.name if is_bundled(path) else path)).exists():
        save_file(copy, path.read_bytes(), overwrite=False)
    return copy


def save_draft(draft: Draft, path: Path, language: str) -> Draft:
    """Gives the draft to go on with. A bundled scenario's copy gets copies of what it includes beside it."""
    copies = {file: path.parent / file.name for file in draft.files[1:] if is_bundled(file)}
    is_copied = is_bundled(draft.own) and bool(copies)
    for file in draft.changed_files:
        if file in copies and (copies[file].exists() or not is_copied):
            message = Message("Edits to this bundled file need a copy of it. Undo them, or save in another folder.")
            raise bad_file(file.name, message)
    if not is_copied:
        draft.save(path)
        return draft
    # This fails, if it does, before anything else is written.
    save_file(path, draft.text.encode(), overwrite=False)
    for file in draft.files[1:]:
        if not (copy := copies.get(file, path.parent / file.name)).exists():
            save_file(copy, draft.text_of(file).encode(), overwrite=False)
    draft.discard()
    return Draft(path, language=language)
