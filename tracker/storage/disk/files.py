"""Reading text as editors really save it, and writing a file whole or not at all."""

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
_ENCODINGS = ["utf_8", "cp1251", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Seconds between tries at a file that another program has open.
_PATIENCE = (0.01, 0.02, 0.04, 0.08, 0.15)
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
    if isinstance(error, OSError):
        if error.errno in _CAUSES:
            return _CAUSES[error.errno]
        return error.strerror or str(error)
    return str(error)


def read_bytes(path: Path, limit: int, too_large: str) -> bytes:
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
    """Of the library's readings, UTF-8 or else the least garbled. Its own `best` lets much English outvote one name."""
    # Slow to import, and a save that the tracker wrote never needs it.
    from charset_normalizer import from_bytes

    readings = from_bytes(data, steps=64, chunk_size=256, cp_isolation=_ENCODINGS, threshold=2)
    ranks = [(each.encoding != "utf_8", each.chaos, _ENCODINGS.index(each.encoding)) for each in readings]
    return _ENCODINGS[min(ranks)[-1] if ranks else 0]


def decode(data: bytes) -> str:
    """The text, with plain line ends, of UTF-8, UTF-16, Windows-1251 or Windows-1252."""
    return _plain(data.decode(encoding_of(data), errors="replace"))


def decode_torn(data: bytes) -> str:
    """For a save or a piece of one: half a letter must not make all the rest look like another encoding."""
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        # Whole lines count, since «Пё» in Windows-1251 is a letter of UTF-8 too.
        is_utf8 = error.end == len(data) or not data[: error.start].rpartition(b"\n")[0].isascii()
        if is_utf8:
            return _plain(data.decode(errors="replace"))
        return decode(data)
    return decode(data) if "\0" in text[:2] else _plain(text)


def _plain(text: str) -> str:
    # Ctrl+Z is how some Windows tools end a file.
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def sync_file(descriptor: int) -> None:
    """To the disk itself. On macOS `fsync` stops at the drive's cache, but it is all that a network drive offers."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _is_read_only(path: Path) -> bool:
    """Only Windows would refuse to replace it. Its owner's mark counts even where the system would let anything by."""
    return path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def require_writable(path: Path) -> None:
    try:
        if _is_read_only(path):
            raise bad_file(path, Message("This file is read-only. Allow writing to it, and save again."))
    except (OSError, ValueError) as error:
        raise cannot_save(path, error) from None


def require_free(path: Path) -> None:
    if os.path.lexists(path):
        raise cannot_save(path, FileExistsError(errno.EEXIST, "exists"))


def move(source: Path, target: Path) -> None:
    """Windows refuses while a reader, a sync tool or a virus scanner has either file open, which is seldom for long."""
    if _is_read_only(target):
        raise PermissionError(errno.EACCES, "read-only")
    for pause in (*_PATIENCE, None):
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


def write_whole(path: Path, data: bytes, overwrite: bool = True) -> None:
    """A crash leaves the old file or the new one, never half of either."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    # A new name each time, so that a draft which could not be removed is in nobody's way.
    draft = path.with_name(f".{path.name[:60]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            sync_file(file.fileno())
        if overwrite:
            # The only mode on Windows is read-only, and a read-only draft cannot be removed.
            if sys.platform != "win32":
                with suppress(FileNotFoundError):
                    draft.chmod(stat.S_IMODE(path.stat().st_mode))
            move(draft, path)
        else:
            _claim(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(path.parent)


def _claim(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:
        # FAT and some network drives have no hard links.
        path.touch(exist_ok=False)
        move(draft, path)


def stamp_of(path: Path) -> tuple[int, int, int] | None:
    """What changes when a file does. None if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def cannot_save(path: Path, error: OSError | ValueError) -> BadFile:
    return bad_file(path, Message("Cannot save there: {cause}. Choose another name or folder.", cause=cause_of(error)))


def save_file(path: Path, data: bytes, overwrite: bool) -> None:
    """As `write_whole`, with a failure put in the GM's words."""
    if overwrite:
        require_writable(path)
    try:
        write_whole(path, data, overwrite)
    except (OSError, ValueError) as error:
        raise cannot_save(path, error) from None
