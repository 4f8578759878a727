"""One file of a scenario: how it is kept on disk, and its text read and changed by English paths."""

import codecs
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from tracker.errors import BadFile, TrackerError
from tracker.fight.schema.readers import KeyPath
from tracker.fight.spelling import is_cyrillic
from tracker.messages import Message
from tracker.storage.disk.files import decode, encoding_of, read_bytes, stamp_of
from tracker.storage.editing.file_words import FILE, as_written, in_english, with_value
from tracker.storage.scenario.reading import MAX_SCENARIO, ROOT, too_large
from tracker.storage.toml.edits import Editor
from tracker.storage.toml.lenient import Document, read_document
from tracker.storage.toml.scanner import first_key

_BYTE_ORDERS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
BY_HAND = Message("This file's layout cannot be changed that way here. Use an editor.")


@dataclass(frozen=True)
class ScenarioFile:
    """A file as it was when it was last read or written."""

    text: str
    data: bytes = b""
    stamp: object = None

    @classmethod
    def read(cls, path: Path) -> "ScenarioFile":
        stamp = stamp_of(path)
        data = read_bytes(path, MAX_SCENARIO, too_large())
        return cls(decode(data), data, stamp)

    def encoded(self, text: str) -> bytes:
        """With the line ends that the file had, and in its encoding if that can hold the text."""
        encoding = encoding_of(self.data)
        # Python's own UTF-16 would choose the byte order.
        encoding = _BYTE_ORDERS.get(self.data[:2], encoding) if encoding == "utf_16" else encoding
        was = self.data.decode(encoding, errors="replace")
        lines = was.lstrip("\ufeff").split("\n")[:-1]
        ends = {line.removesuffix("\r"): "\r\n" if line.endswith("\r") else "\n" for line in lines}
        usual = "\r\n" if 2 * was.count("\r\n") > len(lines) else "\r" if "\r" in was and not lines else "\n"
        *whole, last = text.split("\n")
        written = "".join(line + (ends.get(line, usual) if line else usual) for line in whole) + last
        with suppress(UnicodeEncodeError):
            data = ("\ufeff" * was.startswith("\ufeff") + written).encode(encoding)
            if decode(data) == text:
                return data
        return codecs.BOM_UTF8 * was.startswith("\ufeff") + written.encode()


@lru_cache(maxsize=32)
def document_of(text: str) -> Document:
    return read_document(text, "", ROOT.words.get)


@lru_cache(maxsize=32)
def values_of(text: str) -> dict[str, Any]:
    """In English. They are shared, so nobody may change them."""
    values: dict[str, Any] = in_english(FILE, document_of(text).data)
    return values


def is_in_russian(text: str) -> bool | None:
    """By its first key; None if it has none, or cannot be read."""
    if document_of(text).faults:
        return None
    key = first_key(text)
    return None if key is None else is_cyrillic(key)


def edited(text: str, file: Path, edit: Callable[[Editor], object]) -> str:
    faults = read_document(text, str(file), ROOT.words.get).faults if document_of(text).faults else None
    if faults:
        raise BadFile(faults)
    edit(editor := Editor(text, ROOT.words.get))
    if document_of(editor.text).faults:
        raise TrackerError(BY_HAND)
    return editor.text


def with_set(text: str, file: Path, path: KeyPath, value: Any, in_russian: bool) -> str:
    old = document_of(text).data
    new = as_written(FILE, with_value(values_of(text), path, value), old, in_russian)
    changed = edited(text, file, lambda editor: editor.change((), old, new))
    if _filled(document_of(changed).data) != _filled(new):
        raise TrackerError(BY_HAND)
    return changed


def _filled(data: dict[str, Any]) -> dict[str, Any]:
    """An empty section is as good as none."""
    return {ROOT.words.get(key) or key: value for key, value in data.items() if value not in ({}, [])}
