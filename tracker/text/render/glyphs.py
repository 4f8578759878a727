"""Stand-ins for the signs that a console's own font lacks. Each is one cell wide, as the sign is."""

import os
import sys

_FIRST_WINDOWS_11 = 22000
_STAND_INS = {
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
    "└": "╰",
    "┘": "╯⏎",
}
_PLAIN = str.maketrans({sign: stand_in for stand_in, signs in _STAND_INS.items() for sign in signs})
_is_plain = False


def is_old_console() -> bool:
    """Windows 10's own console, and not a terminal program, all of which name themselves."""
    if sys.platform != "win32" or sys.getwindowsversion().build >= _FIRST_WINDOWS_11:
        return False
    return not any(map(os.environ.get, ("WT_SESSION", "TERM_PROGRAM", "TERM", "ConEmuPID")))


def set_plain_glyphs(setting: bool | None) -> None:
    """None leaves it to the kind of terminal."""
    global _is_plain
    _is_plain = (is_old_console() or os.environ.get("TERM") == "linux") if setting is None else setting


def has_plain_glyphs() -> bool:
    return _is_plain


def drawable(text: str) -> str:
    return text.translate(_PLAIN) if _is_plain else text
