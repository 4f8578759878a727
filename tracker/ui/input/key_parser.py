"""Textual's reading of the terminal's bytes, mended where a slip would turn a GM's text into shortcuts."""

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
_ESCAPE_CODES = re.compile("\x1b(\\[[0-9;?]*[ -/]*[@-~])?|\0")
# The kitty protocol reports these as they go down.
_MODIFIERS = re.compile(r"(.*\+)?((left|right|iso_level.)_(shift|control|alt|super|hyper|meta)|\w+_lock)")
# It also tells these apart, which a GM who is typing capitals does not.
_UNSHIFTED = {"shift+backspace": "\x7f", "shift+space": " ", "shift+enter": "\r", "shift+escape": "\x1b"}
_QUIET_SECONDS = 0.05
# Fingers never put so many different characters into one read.
_BURST = 4


class KeyParser(XTermParser):
    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        self._guesses_pastes = is_old_console()
        self._held = self._burst = ""
        self._pasted: str | None = None
        self._last_read = 0.0

    def feed(self, data: str) -> Iterable[Message]:
        self._last_read = monotonic()
        if self._is_bare_paste(data):
            self._burst += data
            return
        if self._held == "\x1b" and not data.startswith(("[", "O")):
            yield from self._let_go()
        yield from self._end_burst()
        data = self._held + data
        self._held = ""
        while data:
            if self._pasted is not None:
                self._pasted, has_ended, data = (self._pasted + data).partition(_PASTE_END)
                if has_ended:
                    yield _paste(self._pasted)
                    self._pasted = None
                continue
            keys, has_started, data = data.partition(_PASTE_START)
            if has_started:
                self._pasted = ""
            elif unfinished := _UNFINISHED.search(keys):
                keys = keys[: unfinished.start()]
                self._held = unfinished.group()
            yield from self._keys(keys)

    def tick(self) -> Iterable[Message]:
        if monotonic() - self._last_read >= _QUIET_SECONDS:
            yield from self._end_burst()
            yield from self._let_go()
        yield from super().tick()

    def _is_bare_paste(self, data: str) -> bool:
        """Windows 10's own console does not bracket a paste, so only its speed tells it from typing."""
        is_text = self._guesses_pastes and self._pasted is None and not self._held and "\x1b" not in data
        return is_text and (bool(self._burst) or len(set(data)) >= _BURST)

    def _end_burst(self) -> Iterator[Message]:
        burst = self._burst
        self._burst = ""
        if burst:
            yield _paste(burst)

    def _let_go(self) -> Iterator[Message]:
        held = self._held
        self._held = ""
        if held:
            yield events.Key("escape", "\x1b")
            yield from self._keys(held[1:])

    def _keys(self, data: str) -> Iterator[Message]:
        pieces = [data] if _WORD_MOVES.fullmatch(data) else _ESCAPE_KEY.split(data.replace("\x1b\b", "\x1b\x7f"))
        for place, piece in enumerate(pieces):
            if place:
                yield events.Key("escape", "\x1b")
            # To Textual an empty read is the end of input.
            for event in super().feed(piece) if piece else ():
                name = event.key if isinstance(event, events.Key) else ""
                if name in _UNSHIFTED:
                    yield events.Key(name.removeprefix("shift+"), _UNSHIFTED[name])
                elif not _MODIFIERS.fullmatch(name):
                    yield event


def _paste(text: str) -> events.Paste:
    return events.Paste(_ESCAPE_CODES.sub("", text))


def use_key_parser() -> None:
    """Textual's drivers make their own parser, and take no other."""
    driver = import_module("textual.drivers.win32" if sys.platform == "win32" else "textual.drivers.linux_driver")
    vars(driver)["XTermParser"] = KeyParser
