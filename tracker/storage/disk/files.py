"""Read text in the encodings that editors really save, and write a file whole or not at all."""

import errno
import os
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

from tracker.errors import BadFile, bad_file
from tracker.messages import Message

MIB = 1024 * 1024
_ENCODINGS = ["utf_8", "cp1251", "cp1252", "cp866", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Seconds between tries at a file that another program has open.
_RETRY_PAUSES = (0.01, 0.02, 0.04, 0.08, 0.15)
_CAUSES = {
    errno.EBUSY: Message("another program has it open"),
    errno.ENOENT: Message("no such file or folder"),
    errno.EACCES: Message("permission denied"),
    errno.EPERM: Message("permission denied"),
    errno.EROFS: Message("the disk is read-only"),
    errno.ENOSPC: Message("the disk is full"),
    errno.EFBIG: Message("the file may not grow any larger"),
    errno.EEXIST: Message("a file of that name exists"),
    errno.ENOTDIR: Message("part of the path is not a folder"),
    errno.EISDIR: Message("it is a folder"),
}


def cause_of(error: OSError | ValueError) -> str:
    """Say why a file could not be read or written, in translatable words where there are some."""
    if not isinstance(error, OSError):
        return str(error)
    if error.errno in _CAUSES:
        return _CAUSES[error.errno]
    return error.strerror or str(error)


def read_bytes(path: Path, limit: int, too_large: str) -> bytes:
    """Read a file of at most `limit` bytes. Raises BadFile, with the message `too_large` for a longer one."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise bad_file(path, Message("This is a folder. Name a file in it."))
        if status.st_size > limit:
            raise bad_file(path, too_large)
        with path.open("rb") as file:
            # A pipe or a device has no size to go by.
            data = file.read() if stat.S_ISREG(status.st_mode) else file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise bad_file(path, Message("Cannot read it: {cause}. Check the path.", cause=cause_of(error))) from None
    if len(data) > limit:
        raise bad_file(path, too_large)
    return data


def encoding_of(data: bytes) -> str:
    """Guess the encoding: UTF-8 if that fits, or else the one that gives the least garbled text."""
    # Slow to import, and a save that the tracker wrote never needs it.
    from charset_normalizer import from_bytes

    matches = from_bytes(data, steps=64, chunk_size=256, cp_isolation=_ENCODINGS, threshold=2)
    # The library's own `best` lets a lot of English outvote one Russian name.
    ranks = [(match.encoding != "utf_8", match.chaos, _ENCODINGS.index(match.encoding)) for match in matches]
    if not ranks:
        return "utf_8"
    *_scores, index = min(ranks)
    return _ENCODINGS[index]


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16, Windows-1251, Windows-1252 or DOS 866, and make all line ends plain."""
    return _with_plain_line_ends(data.decode(encoding_of(data), errors="replace"))


def decode_torn(data: bytes) -> str:
    """Decode a save, or a piece of one. Half a letter must not make all the rest look like another encoding."""
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        # Only whole lines count as proof, since «Пё» in Windows-1251 is a valid letter of UTF-8 too.
        lines_before = data[: error.start].rpartition(b"\n")[0]
        is_utf8 = error.end == len(data) or not lines_before.isascii()
        if not is_utf8:
            return decode(data)
        return _with_plain_line_ends(data.decode(errors="replace"))
    if "\0" in text[:2]:
        # It is UTF-16 with no byte order mark.
        return decode(data)
    return _with_plain_line_ends(text)


def _with_plain_line_ends(text: str) -> str:
    # Ctrl+Z is how some Windows tools end a file.
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def sync_file(descriptor: int) -> None:
    """Flush a file to the disk itself."""
    if sys.platform == "darwin":
        # Here `fsync` stops at the drive's cache. It is still the fallback, since a network drive offers no more.
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _is_read_only(path: Path) -> bool:
    """Only Windows refuses to replace a read-only file, so check here. The owner's mode counts even for root."""
    return path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def require_writable(path: Path) -> None:
    try:
        if _is_read_only(path):
            raise bad_file(path, Message("This file is read-only. Allow writing to it, and save again."))
    except (OSError, ValueError) as error:
        raise cannot_save(path, error) from None


def require_free(path: Path) -> None:
    """Raises BadFile if anything has this name, even a broken link."""
    if os.path.lexists(path):
        raise cannot_save(path, FileExistsError(errno.EEXIST, "exists"))


def move(source: Path, target: Path) -> None:
    """Rename a file over another.

    Windows refuses while a reader, a sync tool or a virus scanner has either file open. That is seldom for long,
    so there it is tried a few times.
    """
    if _is_read_only(target):
        raise PermissionError(errno.EACCES, "read-only")
    for pause in (*_RETRY_PAUSES, None):
        try:
            source.replace(target)
            return
        except PermissionError:
            if sys.platform != "win32":
                raise
            if pause is None:
                raise OSError(errno.EBUSY, "in use") from None
            time.sleep(pause)


def sync_folder(folder: Path) -> None:
    """Make a new name survive a power cut. Windows cannot open a folder, and does not need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)


def write_atomically(path: Path, data: bytes, overwrite: bool = True) -> None:
    """Write a file so that a crash leaves the old one or the new one, never half of either."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    # A new name each time, so that a temporary file which was not removed is in nobody's way.
    temporary = path.with_name(f".{path.name[:60]}.{os.urandom(4).hex()}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            sync_file(file.fileno())
        if overwrite:
            # The only mode on Windows is read-only, and a read-only temporary file cannot be removed.
            if sys.platform != "win32":
                with suppress(FileNotFoundError):
                    temporary.chmod(stat.S_IMODE(path.stat().st_mode))
            move(temporary, path)
        else:
            _move_without_overwriting(temporary, path)
    finally:
        with suppress(OSError):
            temporary.unlink()
    sync_folder(path.parent)


def _move_without_overwriting(temporary: Path, path: Path) -> None:
    try:
        os.link(temporary, path)
    except FileExistsError:
        raise
    except OSError:
        # FAT and some network drives have no hard links.
        path.touch(exist_ok=False)
        move(temporary, path)


def stamp_of(path: Path) -> tuple[int, int, int] | None:
    """Return a file's inode, size and time, which change when the file does. Return None if there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def cannot_save(path: Path, error: OSError | ValueError) -> BadFile:
    return bad_file(path, Message("Cannot save there: {cause}. Choose another name or folder.", cause=cause_of(error)))


def save_file(path: Path, data: bytes, overwrite: bool) -> None:
    """Write a file atomically. Raises BadFile, with a message for the GM, if that fails."""
    if overwrite:
        require_writable(path)
    try:
        write_atomically(path, data, overwrite)
    except (OSError, ValueError) as error:
        raise cannot_save(path, error) from None
