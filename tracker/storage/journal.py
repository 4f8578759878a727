"""The one writer of a save. Each entry is on disk when `append` returns, or `save_error` says why it is not."""

import errno
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.errors import BadFile, bad_file
from tracker.messages import Message
from tracker.storage.files import cannot_save, cause_of, stamp_of, write_whole
from tracker.storage.paths import free_name
from tracker.storage.save_format import Save, read_save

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
        self._needs_rewrite = False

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
        lock, save_error = None, None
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
        journal._lock, journal._stamp, journal.save_error = lock, stamp, save_error
        journal._chunks_written, journal._size_written = 1, len(journal._chunks[0])
        journal._needs_rewrite = not save.is_verbatim
        if not save.text.endswith("\n"):
            journal._chunks.append(b"\n")
        return journal, save

    def append(self, text: str) -> None:
        self._chunks.append(text.encode())
        self.flush()

    def flush(self) -> None:
        """Bring the file up to date. Call it again at any time to see whether the error is cured."""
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
        if self._needs_rewrite:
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
                os.fsync(file.fileno())
            self._chunks_written, self._size_written = len(self._chunks), size
        finally:
            self._stamp = stamp_of(self.path)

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
            self.close()
        lock = take_lock(path)
        try:
            write_whole(path, b"".join(self._chunks), overwrite=False)
        except BaseException:
            release_lock(lock)
            raise
        self.close()
        self.path, self._lock = path, lock
        self._note_written()

    def _note_written(self) -> None:
        self._chunks_written, self._size_written = len(self._chunks), sum(map(len, self._chunks))
        self._stamp, self._needs_rewrite = stamp_of(self.path), False

    def close(self) -> None:
        release_lock(self._lock)
        self._lock = None


def release_lock(lock: "BaseFileLock | None") -> None:
    if lock is not None:
        # Removed while still held, so that nobody can be holding the file that goes. Windows refuses, harmlessly.
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()
