"""One file of a scenario: its bytes on disk, and its text, read and changed by paths of English keys."""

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
from tracker.storage.editing.file_words import FILE, as_written, with_value
from tracker.storage.scenario.reading import MAX_SCENARIO, too_large
from tracker.storage.scenario.sections import ROOT
from tracker.storage.toml.edits import Editor
from tracker.storage.toml.lenient import Document, read_document
from tracker.storage.toml.scanner import first_key

EDIT_BY_HAND = Message("This file's layout cannot be changed that way here. Use an editor.")
_BOM = "\ufeff"
_UTF16_BY_BOM = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}


@dataclass(frozen=True)
class ScenarioFile:
    """A file as it was when it was last read or written. The stamp is None if it is not on disk."""

    text: str
    data: bytes = b""
    stamp: object = None

    @classmethod
    def read(cls, path: Path) -> "ScenarioFile":
        stamp = stamp_of(path)
        data = read_bytes(path, MAX_SCENARIO, too_large())
        return cls(decode(data), data, stamp)

    def encode(self, text: str) -> bytes:
        """Encode a new text with the file's line ends, and in the file's encoding if that can hold it."""
        encoding = encoding_of(self.data)
        if encoding == "utf_16":
            # Python's own UTF-16 would choose the byte order.
            encoding = _UTF16_BY_BOM.get(self.data[:2], encoding)
        original = self.data.decode(encoding, errors="replace")
        bom = _BOM if original.startswith(_BOM) else ""
        written = bom + _with_line_ends_of(original, text)
        with suppress(UnicodeEncodeError):
            data = written.encode(encoding)
            if decode(data) == text:
                return data
        return written.encode()


def _with_line_ends_of(original: str, text: str) -> str:
    """An unchanged line keeps its own line end. A new or blank line gets the original's usual one."""
    original_lines = original.lstrip(_BOM).split("\n")[:-1]
    if 2 * original.count("\r\n") > len(original_lines):
        usual_end = "\r\n"
    elif "\r" in original and not original_lines:
        usual_end = "\r"
    else:
        usual_end = "\n"
    ends = {line.removesuffix("\r"): "\r\n" if line.endswith("\r") else "\n" for line in original_lines}
    ends[""] = usual_end
    *whole_lines, last_line = text.split("\n")
    return "".join(line + ends.get(line, usual_end) for line in whole_lines) + last_line


@lru_cache(maxsize=32)
def document_of(text: str) -> Document:
    return read_document(text, "", ROOT.words.get)


@lru_cache(maxsize=32)
def values_of(text: str) -> dict[str, Any]:
    """Return the text's values in English. They are cached and shared, so nobody may change them."""
    values: dict[str, Any] = FILE.in_english(document_of(text).data)
    return values


def is_in_russian(text: str) -> bool | None:
    """Judge by the text's first key. Return None if it has no keys, or cannot be read."""
    if document_of(text).faults:
        return None
    key = first_key(text)
    return None if key is None else is_cyrillic(key)


def edit_text(text: str, file: Path, edit: Callable[[Editor], object]) -> str:
    """Return the text after an edit. Raises TrackerError unless it is valid TOML both before and after."""
    if document_of(text).faults:
        # Read it again, since the cached faults do not name the file.
        raise BadFile(read_document(text, str(file), ROOT.words.get).faults)
    editor = Editor(text, ROOT.words.get)
    edit(editor)
    if document_of(editor.text).faults:
        raise TrackerError(EDIT_BY_HAND)
    return editor.text


def set_in_text(text: str, file: Path, path: KeyPath, value: Any, in_russian: bool) -> str:
    """Return the text with one value set, or removed if it is None."""
    old = document_of(text).data
    new = as_written(FILE, with_value(values_of(text), path, value), old, in_russian)
    new_text = edit_text(text, file, lambda editor: editor.change((), old, new))
    if _without_empty_sections(document_of(new_text).data) != _without_empty_sections(new):
        raise TrackerError(EDIT_BY_HAND)
    return new_text


def _without_empty_sections(data: dict[str, Any]) -> dict[str, Any]:
    return {ROOT.words.get(key) or key: value for key, value in data.items() if value not in ({}, [])}
