"""Bundled files are never changed, so what the GM makes of one is kept in copies."""

from pathlib import Path

from tracker.errors import bad_file
from tracker.messages import Message
from tracker.storage.draft import Draft
from tracker.storage.files import save_file
from tracker.storage.paths import is_bundled, own_copy
from tracker.storage.scenario_index import including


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
    if is_copied:
        # This fails, if it does, before anything else is written.
        save_file(path, draft.text.encode(), overwrite=False)
        written = [path, *_copied({file: draft.text_of(file) for file in draft.files[1:]}, path.parent)]
        draft.discard()
        draft = Draft(path, language=language)
    else:
        written = draft.save(path)
    # The bundled encounters would go on with the party as it was.
    sharers = [each for file in edited for each in including(file) if is_bundled(each)]
    return draft, [*written, *_copied({each: each.read_text("utf-8") for each in sharers}, path.parent)]


def _copied(texts: dict[Path, str], folder: Path) -> list[Path]:
    """Into that folder, unless it has one of the name."""
    missing = {folder / file.name: text for file, text in texts.items() if not (folder / file.name).exists()}
    for copy, text in missing.items():
        save_file(copy, text.encode(), overwrite=False)
    return list(missing)
