"""Change several files as one. The whole change is recorded first, so that the next start can finish it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from tracker.errors import BadFile, Fault
from tracker.messages import Message
from tracker.storage.disk.files import cannot_save, require_writable, save_file
from tracker.storage.disk.paths import data_folder, unused_path


class _Write(msgspec.Struct):
    """One file's part of a change."""

    # As bytes, since a file's name need not be text.
    name: bytes
    # None for a new file.
    old: bytes | None
    new: bytes

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(self.name))


def _folder() -> Path:
    return data_folder() / "unfinished"


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.exists() else None
    except OSError as error:
        raise cannot_save(path, error) from None


def save_together(files: Mapping[Path, bytes]) -> None:
    """Write all these files. Raises BadFile, and then no file has changed."""
    for path in files:
        require_writable(path)
    writes = [_Write(os.fsencode(path.resolve()), _content(path), data) for path, data in files.items()]
    record = _folder() / f"{os.urandom(8).hex()}.json"
    if len(writes) > 1:
        save_file(record, msgspec.json.encode(writes), overwrite=False)
    done: list[_Write] = []
    try:
        for path, write in zip(files, writes, strict=True):
            save_file(path, write.new, overwrite=write.old is not None)
            done.append(write)
    except BadFile:
        # If this fails too, the record stays and the change is finished later.
        for write in done:
            _undo(write)
        record.unlink(missing_ok=True)
        raise
    record.unlink(missing_ok=True)


def _undo(write: _Write) -> None:
    if write.old is None:
        write.path.unlink()
    else:
        save_file(write.path, write.old, overwrite=True)


def _finish(write: _Write) -> Fault | None:
    """Make a write that was interrupted, unless the file was edited since. Return what to tell the GM."""
    path = write.path
    content = _content(path)
    if content == write.new or not path.parent.is_dir():
        return None
    if content == write.old:
        save_file(path, write.new, overwrite=content is not None)
        return Fault(str(path), None, Message("A change to it was cut short last time, and is now finished."))
    copy = unused_path(path.parent, path.name, ".unfinished")
    save_file(copy, write.new, overwrite=False)
    message = Message("A change to it was cut short, and it has been edited since. What it lacks is in {file}.")
    return Fault(str(path), None, message.filled(file=copy.name))


def finish_interrupted_changes() -> list[Fault]:
    """Finish the changes that a crash interrupted, and return what to tell the GM.

    A file that cannot be written now is tried again at the next start.
    """
    notices: list[Fault] = []
    for record in sorted(_folder().glob("*.json")):
        with suppress(OSError, msgspec.DecodeError):
            try:
                for write in msgspec.json.decode(record.read_bytes(), type=list[_Write]):
                    notice = _finish(write)
                    if notice:
                        notices.append(notice)
            except BadFile as error:
                notices += error.faults
            else:
                record.unlink()
    return notices
