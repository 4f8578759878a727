"""Replace the symbols that a console's own font lacks. Each substitute is one cell wide, as the symbol is."""

import os
import sys

_FIRST_WINDOWS_11 = 22000
# Each substitute, with the symbols that it replaces.
_SUBSTITUTES = {
    "►": "▶▸",
    "◄": "◀◂⌫",
    "▼": "▾",
    "▲": "▴",
    "√": "✓✔",
    "x": "✂✗✘",
    "♦": "◆",
    "◊": "◇",
    "■": "▮",
    "□": "▯",
    "*": "★",
    "!": "⚠",
    "-": "‐",
    "─": "━╸╺",
    "█": "┃▇▆▉▊",
    "▄": "▅▃",
    "▌": "▋▍",
    "_": "▂▁",
    "│": "▎▏",
    "┌": "╭",
    "┐": "╮",
    "└": "╰↳",
    "┘": "╯⏎",
}
_TO_PLAIN = str.maketrans({symbol: substitute for substitute, symbols in _SUBSTITUTES.items() for symbol in symbols})
_is_plain = False


def is_old_console() -> bool:
    """Say whether this is Windows 10's own console. Every terminal program names itself in the environment."""
    if sys.platform != "win32" or sys.getwindowsversion().build >= _FIRST_WINDOWS_11:
        return False
    return not any(map(os.environ.get, ("WT_SESSION", "TERM_PROGRAM", "TERM", "ConEmuPID")))


def set_plain_glyphs(setting: bool | None) -> None:
    """Turn the substitutes on or off. None decides by the kind of terminal."""
    global _is_plain
    if setting is None:
        _is_plain = is_old_console() or os.environ.get("TERM") == "linux"
    else:
        _is_plain = setting


def has_plain_glyphs() -> bool:
    return _is_plain


def drawable(text: str) -> str:
    """Return the text with only symbols that this terminal can draw."""
    return text.translate(_TO_PLAIN) if _is_plain else text
