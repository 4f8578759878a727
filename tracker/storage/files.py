"""Reading text as editors really save it, and writing a file whole or not at all."""

import codecs
import errno
import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from tracker.errors import BadFile, bad_file
from tracker.messages import Message

MIB = 1024 * 1024
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CAUSES = {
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
        return _CAUSES[error.errno] if error.errno in _CAUSES else error.strerror or str(error)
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


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, known by its mark or by the zero bytes beside every Latin letter."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:4096]
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if sample[offset::2].count(0) > len(sample) / 16 and not sample[1 - offset :: 2].count(0):
            return encoding
    return None


def encoding_of(data: bytes) -> str:
    """A codec that leaves a byte order mark in the text."""
    try:
        data.decode("utf-8")
        return wide_encoding(data) or "utf-8"
    except UnicodeDecodeError:
        return wide_encoding(data) or _legacy_encoding(data)


def decode(data: bytes) -> str:
    """The text, with plain line ends, of UTF-8, UTF-16, Windows-1251 or Windows-1252."""
    if encoding := wide_encoding(data):
        text = data.decode(encoding, errors="replace")
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.decode(_legacy_encoding(data), errors="replace")
    # Ctrl+Z is how some Windows tools end a file.
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _legacy_encoding(data: bytes) -> str:
    """Russian words are made of high bytes alone; Western ones have an accented letter among plain ones."""
    damaged_utf8 = data.decode("utf-8", errors="replace")
    if sum(map(str.isalpha, re.findall(r"[^\x00-\x7f]", damaged_utf8))) > 2 * damaged_utf8.count("\ufffd"):
        return "utf-8"
    words = re.findall(rb"[A-Za-z\xa8\xb8\xc0-\xff]{2,}", data)
    russian = sum(min(word) > 0x7F for word in words)
    western = sum(min(word) < 0x80 < max(word) for word in words)
    return "cp1252" if western > russian else "cp1251"


def sync_folder(folder: Path) -> None:
    """Make a new name survive a power cut. Windows cannot open a folder, and does not need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_whole(path: Path, data: bytes, overwrite: bool = True) -> None:
    """A crash leaves the old file or the new one, never half of either."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name[:60]}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if overwrite:
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            draft.replace(path)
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
        draft.replace(path)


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
    try:
        write_whole(path, data, overwrite)
    except (OSError, ValueError) as error:
        raise cannot_save(path, error) from None
