"""The one writer of a save. Each entry is on disk when `append` returns, or `save_error` says why it is not."""

import errno
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.errors import BadFile, bad_file
from tracker.messages import Message
from tracker.storage.disk.files import cannot_save, cause_of, stamp_of, sync_file, write_whole
from tracker.storage.disk.paths import forwarding_note, free_name, unused_path
from tracker.storage.saves.save_file import FORMAT, Save, read_save, upgraded

if TYPE_CHECKING:
    from filelock import BaseFileLock


class SaveInUse(BadFile): ...


def take_lock(path: Path) -> "BaseFileLock":
    """The system releases it however its holder dies, so no stale lock can keep a GM out."""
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
        self._needs_rewrite = self._is_closed = False
        # The older format that the file is in, until the first new entry; then, until its original is kept.
        self._old_format: int | None = None
        self._original_format: int | None = None

    @classmethod
    def create(cls, path: Path, text: str, exactly: bool = False) -> "Journal":
        """A new save at this path, or beside it if the name is taken, unless it must be `exactly` there."""
        journal = cls(path, text)
        if exactly:
            journal.move_to(path)
        else:
            journal.flush()
        return journal

    @classmethod
    def resume(cls, path: Path) -> tuple["Journal", Save]:
        lock = None
        save_error = None
        try:
            lock = take_lock(path) if path.is_file() else None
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
        journal._chunks_written, journal._size_written = 1, len(journal._chunks[0])
        journal._needs_rewrite = not save.is_verbatim
        journal._old_format = save.heading.format if save.heading.format < FORMAT else None
        _forward(path, None)
        return journal, save

    def append(self, text: str) -> None:
        self._is_closed = False
        if self._old_format is not None:
            self.flush()
            self._chunks[0] = upgraded(self._chunks[0].decode()).encode()
            self._old_format, self._original_format, self._needs_rewrite = None, self._old_format, True
        self._chunks.append((text if self._chunks[-1].endswith(b"\n") else f"\n{text}").encode())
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
            self._write_anew()
            return
        self._lock = self._lock or take_lock(self.path)
        if self._chunks_written == len(self._chunks):
            self._stamp = stamp
            return
        if self._needs_rewrite:
            self._keep_original()
            write_whole(self.path, b"".join(self._chunks))
            self._note_written()
            return
        try:
            with self.path.open("r+b", buffering=0) as file:
                if stamp[1] != self._size_written:
                    file.truncate(self._size_written)
                file.seek(self._size_written)
                pending = memoryview(b"".join(self._chunks[self._chunks_written :]))
                size = self._size_written + len(pending)
                while pending:
                    pending = pending[file.write(pending) :]
                sync_file(file.fileno())
            self._chunks_written = len(self._chunks)
            self._size_written = size
        finally:
            self._stamp = stamp_of(self.path)

    def _keep_original(self) -> None:
        if self._original_format is not None:
            name = unused_path(self.path.parent, f"{self.path.stem}.format-{self._original_format}", ".bak")
            write_whole(name, self.path.read_bytes(), overwrite=False)
            self._original_format = None

    def _holds_our_text(self) -> bool:
        """A sync or backup tool may touch or swap the file and leave its content as it was."""
        return self.path.read_bytes() == b"".join(self._chunks[: self._chunks_written])

    def _write_anew(self) -> None:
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
            write_whole(path, b"".join(self._chunks), overwrite=False)
        except BaseException:
            release_lock(lock)
            raise
        self._unlock()
        _forward(path, None)
        if self._stamp is not None and path != self.path:
            _forward(self.path, path)
        self.path = path
        self._lock = lock
        self._note_written()

    def _note_written(self) -> None:
        self._chunks_written, self._size_written = len(self._chunks), sum(map(len, self._chunks))
        self._stamp = stamp_of(self.path)
        self._needs_rewrite = False
        self._original_format = None

    def close(self) -> None:
        """With a last look at the file, which something else may have replaced since the last entry."""
        if self._lock is not None:
            self.flush()
        self._is_closed = True
        self._unlock()

    def _unlock(self) -> None:
        release_lock(self._lock)
        self._lock = None


def _forward(old: Path, new: Path | None) -> None:
    """Tell those who follow a save where its fight has gone on, or that it is here."""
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
