"""Keeping Escape when the next key follows it at once, as over SSH or on a busy laptop."""

import re
from collections.abc import Iterable

from textual._xterm_parser import XTermParser
from textual.message import Message

# An escape that begins no control sequence. Textual would fold it into the next key, or drop it.
_BARE_ESCAPE = re.compile("\x1b(?=[^\\[O])")
_ESCAPE_KEY = "\x1b[27u"
# What macOS terminals send for Option with an arrow.
_WORD_MOVES = ("\x1bb", "\x1bf")
_textual_feed = XTermParser.feed


def _feed(parser: XTermParser, data: str) -> Iterable[Message]:
    return _textual_feed(parser, data if data in _WORD_MOVES else _BARE_ESCAPE.sub(_ESCAPE_KEY, data))


def keep_escapes() -> None:
    """Textual's drivers make their own parser, so there is no other place to do this."""
    XTermParser.feed = _feed  # type: ignore[method-assign, assignment]
