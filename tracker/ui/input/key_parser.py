"""Correct Textual's parser of terminal input, where a misreading would turn a GM's text into shortcuts."""

import re
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from time import monotonic

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

from tracker.text.render.glyphs import is_old_console

_PASTE_START = "\x1b[200~"
_PASTE_END = "\x1b[201~"
# An escape that is a key of its own, which Textual would fold into the next key or drop. The others begin a control
# sequence, Alt+Backspace, or the Linux console's Shift+Tab.
_ESCAPE_KEY = re.compile("\x1b(?![\\[O\x7f\t])")
# What macOS terminals send for Option with an arrow.
_WORD_MOVES = re.compile("(\x1b[bf])+")
# The end of a read that may be Escape, or the first part of a sequence.
_UNFINISHED = re.compile("\x1b(\\[2?0?0?)?\\Z")
# What is removed from pasted text.
_ESCAPE_CODES = re.compile("\x1b(\\[[0-9;?]*[ -/]*[@-~])?|\0")
# The kitty protocol reports a modifier as a key of its own when it is pressed.
_MODIFIERS = re.compile(r"(.*\+)?((left|right|iso_level.)_(shift|control|alt|super|hyper|meta)|\w+_lock)")
# It also reports Shift with these keys, though a GM who is typing capitals means the plain key.
_UNSHIFTED = {"shift+backspace": "\x7f", "shift+space": " ", "shift+enter": "\r", "shift+escape": "\x1b"}
# After a pause this long, no more of a sequence or of an unbracketed paste is expected.
_QUIET_SECONDS = 0.05
# Fingers never put so many different characters into one read.
_FEWEST_PASTED_CHARACTERS = 4


class KeyParser(XTermParser):
    """Keeps a paste whole and Escape a key of its own, wherever the reads divide the input."""

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        self._guesses_pastes = is_old_console()
        # The end of the last read, if it may be either Escape or the start of a sequence.
        self._unfinished = ""
        # The text so far of a paste that is known only by its speed.
        self._unbracketed_paste = ""
        # The text so far of a paste that the terminal has marked. None outside such a paste.
        self._bracketed_paste: str | None = None
        self._last_read_time = 0.0

    def feed(self, data: str) -> Iterable[Message]:
        """Parse one read from the terminal."""
        self._last_read_time = monotonic()
        if self._is_unbracketed_paste(data):
            self._unbracketed_paste += data
            return
        if self._unfinished == "\x1b" and not data.startswith(("[", "O")):
            yield from self._flush_unfinished()
        yield from self._flush_unbracketed_paste()
        data = self._unfinished + data
        self._unfinished = ""
        while data:
            if self._bracketed_paste is not None:
                pasted, end_mark, data = (self._bracketed_paste + data).partition(_PASTE_END)
                self._bracketed_paste = pasted
                if end_mark:
                    yield _paste_event(pasted)
                    self._bracketed_paste = None
                continue
            keys, start_mark, data = data.partition(_PASTE_START)
            if start_mark:
                self._bracketed_paste = ""
            else:
                keys = self._hold_back_unfinished(keys)
            yield from self._parse_keys(keys)

    def tick(self) -> Iterable[Message]:
        """Give out what was held back, once the input has paused."""
        if monotonic() - self._last_read_time >= _QUIET_SECONDS:
            yield from self._flush_unbracketed_paste()
            yield from self._flush_unfinished()
        yield from super().tick()

    def _is_unbracketed_paste(self, data: str) -> bool:
        """Guess whether a read is pasted. Windows 10's own console marks no paste, so only its speed tells."""
        if not self._guesses_pastes or self._bracketed_paste is not None:
            return False
        if self._unfinished or "\x1b" in data:
            return False
        return bool(self._unbracketed_paste) or len(set(data)) >= _FEWEST_PASTED_CHARACTERS

    def _flush_unbracketed_paste(self) -> Iterator[Message]:
        text = self._unbracketed_paste
        self._unbracketed_paste = ""
        if text:
            yield _paste_event(text)

    def _hold_back_unfinished(self, keys: str) -> str:
        """Keep an unfinished sequence at the end for the next read, and return what comes before it."""
        match = _UNFINISHED.search(keys)
        if match is None:
            return keys
        self._unfinished = match.group()
        return keys[: match.start()]

    def _flush_unfinished(self) -> Iterator[Message]:
        """Read what was held back as Escape and then ordinary keys."""
        text = self._unfinished
        self._unfinished = ""
        if text:
            yield events.Key("escape", "\x1b")
            yield from self._parse_keys(text[1:])

    def _parse_keys(self, data: str) -> Iterator[Message]:
        """Give out each Escape key directly, and let Textual parse the text between them."""
        if _WORD_MOVES.fullmatch(data):
            pieces = [data]
        else:
            # Terminals send Alt+Backspace in two ways.
            pieces = _ESCAPE_KEY.split(data.replace("\x1b\b", "\x1b\x7f"))
        for index, piece in enumerate(pieces):
            if index > 0:
                yield events.Key("escape", "\x1b")
            if not piece:
                # To Textual an empty read is the end of input.
                continue
            for event in super().feed(piece):
                name = event.key if isinstance(event, events.Key) else ""
                if name in _UNSHIFTED:
                    yield events.Key(name.removeprefix("shift+"), _UNSHIFTED[name])
                elif not _MODIFIERS.fullmatch(name):
                    yield event


def _paste_event(text: str) -> events.Paste:
    return events.Paste(_ESCAPE_CODES.sub("", text))


def use_key_parser() -> None:
    """Patch `KeyParser` into Textual's driver, which makes its own parser and cannot be given another."""
    if sys.platform == "win32":
        driver = import_module("textual.drivers.win32")
    else:
        driver = import_module("textual.drivers.linux_driver")
    vars(driver)["XTermParser"] = KeyParser
