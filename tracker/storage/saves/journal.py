"""The one writer of a save. Each entry is on disk when `append` returns, or `save_error` says why it is not."""

import errno
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.errors import BadFile, bad_file
from tracker.messages import Message
from tracker.storage.disk.files import cannot_save, cause_of, stamp_of, sync_file, write_atomically
from tracker.storage.disk.paths import forwarding_note, free_name, unused_path
from tracker.storage.saves.save_file import FORMAT, Save, read_save, upgrade_format

if TYPE_CHECKING:
    from filelock import BaseFileLock


class SaveInUse(BadFile):
    """Another tracker holds the save's lock."""


def take_lock(path: Path) -> "BaseFileLock":
    """Lock a save, or raise SaveInUse. The system frees the lock however its holder dies, so it is never stale."""
    # Slow to import, and the verbs that only read never need it.
    from filelock import FileLock, Timeout

    real = Path(os.path.realpath(path))
    lock = FileLock(real.with_name(f".{real.name}.lock"), thread_local=False)
    try:
        lock.acquire(timeout=0)
        if not Path(lock.lock_file).exists():
            # The last holder removed it between our opening and our locking it.
            lock.release()
            lock.acquire(timeout=0)
    except Timeout:
        message = Message("Another tracker is writing this save. Close that one, or read it with: tracker show")
        raise SaveInUse(bad_file(path, message).faults) from None
    return lock


class Journal:
    """An open save. It appends entries, and goes on in a new file if its own is deleted or replaced."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.save_error: str | None = None
        # All of the save stays in memory, so that it can be written again if the file is lost.
        self._chunks = [text.encode()]
        self._chunks_written = 0
        self._size_written = 0
        self._lock: BaseFileLock | None = None
        # The file as it was last seen, to tell when something else has changed it.
        self._stamp: tuple[int, int, int] | None = None
        # The file's bytes differ from the chunks, so the next entry cannot just be appended.
        self._needs_rewrite = False
        self._is_closed = False
        # The older format that the file is in. It is upgraded with the first new entry.
        self._old_format: int | None = None
        # That format again, from the upgrade until the old file has been backed up.
        self._format_to_back_up: int | None = None

    @classmethod
    def create(cls, path: Path, text: str, exactly: bool = False) -> "Journal":
        """Start a save at this path. If the name is taken, use another beside it, or with `exactly` raise BadFile."""
        journal = cls(path, text)
        if exactly:
            journal.move_to(path)
        else:
            journal.flush()
        return journal

    @classmethod
    def resume(cls, path: Path) -> tuple["Journal", Save]:
        """Lock and read a save. One that cannot be written is still opened, with `save_error` set."""
        lock = None
        save_error = None
        try:
            if path.is_file():
                lock = take_lock(path)
        except OSError as error:
            save_error = cause_of(error)
        try:
            stamp = stamp_of(path)
            save = read_save(path)
        except BaseException:
            release_lock(lock)
            raise
        journal = cls(path, save.text)
        journal._lock = lock
        journal._stamp = stamp
        journal.save_error = save_error
        journal._chunks_written = 1
        journal._size_written = len(journal._chunks[0])
        journal._needs_rewrite = not save.is_verbatim
        if save.heading.format < FORMAT:
            journal._old_format = save.heading.format
        _set_forwarding(path, None)
        return journal, save

    def append(self, text: str) -> None:
        self._is_closed = False
        if self._old_format is not None:
            self.flush()
            self._chunks[0] = upgrade_format(self._chunks[0].decode()).encode()
            self._format_to_back_up = self._old_format
            self._old_format = None
            self._needs_rewrite = True
        if not self._chunks[-1].endswith(b"\n"):
            text = f"\n{text}"
        self._chunks.append(text.encode())
        self.flush()

    def flush(self) -> None:
        """Bring the file up to date. Call it at any time, to notice a lost file or a cured error."""
        if self._is_closed:
            return
        try:
            self._write()
            self.save_error = None
        except OSError as error:
            self.save_error = cause_of(error)
        except SaveInUse:
            self.save_error = Message("another tracker is writing this save")

    def _write(self) -> None:
        stamp = stamp_of(self.path)
        if stamp is None or self._stamp is None or (stamp != self._stamp and not self._holds_our_text()):
            # It is new, deleted, or someone else's now, and a fight never overwrites another.
            self._write_new_file()
            return
        self._lock = self._lock or take_lock(self.path)
        if self._chunks_written == len(self._chunks):
            self._stamp = stamp
        elif self._needs_rewrite:
            self._back_up_old_format()
            write_atomically(self.path, b"".join(self._chunks))
            self._mark_all_written()
        else:
            _inode, size_on_disk, _time = stamp
            self._append_pending(size_on_disk)

    def _append_pending(self, size_on_disk: int) -> None:
        try:
            with self.path.open("r+b", buffering=0) as file:
                if size_on_disk != self._size_written:
                    # Cut off an entry that was only partly written.
                    file.truncate(self._size_written)
                file.seek(self._size_written)
                pending = memoryview(b"".join(self._chunks[self._chunks_written :]))
                size = self._size_written + len(pending)
                while pending:
                    written = file.write(pending)
                    pending = pending[written:]
                sync_file(file.fileno())
            self._chunks_written = len(self._chunks)
            self._size_written = size
        finally:
            self._stamp = stamp_of(self.path)

    def _back_up_old_format(self) -> None:
        if self._format_to_back_up is not None:
            name = unused_path(self.path.parent, f"{self.path.stem}.format-{self._format_to_back_up}", ".bak")
            write_atomically(name, self.path.read_bytes(), overwrite=False)
            self._format_to_back_up = None

    def _holds_our_text(self) -> bool:
        """A sync or backup tool may touch or swap the file and leave its content as it was."""
        return self.path.read_bytes() == b"".join(self._chunks[: self._chunks_written])

    def _write_new_file(self) -> None:
        """Write the whole save under its own name, or else under the first free name like it."""
        tried = [self.path]
        for _attempt in range(100):
            with suppress(FileExistsError, SaveInUse):
                self._create_at(tried[-1])
                return
            tried.append(free_name(self.path.parent, self.path.stem, besides=tried))
        raise OSError(errno.EEXIST, "no free name")

    def move_to(self, path: Path) -> None:
        """Go on in a new file. Raises BadFile, and nothing changes, if it cannot be written."""
        try:
            self._create_at(path)
        except (OSError, ValueError) as error:
            raise cannot_save(path, error) from None
        self.save_error = None

    def _create_at(self, path: Path) -> None:
        if path.exists():
            raise FileExistsError(errno.EEXIST, "exists")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except FileExistsError:
            raise NotADirectoryError(errno.ENOTDIR, "not a folder") from None
        if path == self.path:
            self._unlock()
        lock = take_lock(path)
        try:
            write_atomically(path, b"".join(self._chunks), overwrite=False)
        except BaseException:
            release_lock(lock)
            raise
        self._unlock()
        _set_forwarding(path, None)
        if self._stamp is not None and path != self.path:
            _set_forwarding(self.path, path)
        self.path = path
        self._lock = lock
        self._mark_all_written()

    def _mark_all_written(self) -> None:
        self._chunks_written = len(self._chunks)
        self._size_written = sum(map(len, self._chunks))
        self._stamp = stamp_of(self.path)
        self._needs_rewrite = False
        self._format_to_back_up = None

    def close(self) -> None:
        """Release the save, after checking that nothing has replaced the file since the last entry."""
        if self._lock is not None:
            self.flush()
        self._is_closed = True
        self._unlock()

    def _unlock(self) -> None:
        release_lock(self._lock)
        self._lock = None


def _set_forwarding(old: Path, new: Path | None) -> None:
    """Tell those who follow a save where its fight has gone on. None says that it is in the save itself."""
    with suppress(OSError):
        if new is None:
            forwarding_note(old).unlink()
        else:
            forwarding_note(old).write_bytes(os.fsencode(new.resolve()))


def release_lock(lock: "BaseFileLock | None") -> None:
    if lock is not None:
        # Removed while still held, so that nobody can be holding the file that goes. Windows refuses, harmlessly.
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()
