"""One line of text being typed. Textual's Input gets its focus late, and would lose keys typed ahead."""

from rich.cells import cell_len

from tracker.fight.spelling import printable
from tracker.text.spans import Span
from tracker.ui.kit.keys import Key


class Editor:
    def __init__(self, text: str = "") -> None:
        self.text, self.cursor = text, len(text)

    def set(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

    def _splice(self, start: int, end: int, text: str = "") -> None:
        self.text, self.cursor = self.text[:start] + text + self.text[end:], start + len(text)

    def _word_start(self) -> int:
        return self.text[: self.cursor].rstrip().rfind(" ") + 1

    def press(self, key: Key) -> bool:
        """Whether the key was one of the editor's."""
        cursor, end = self.cursor, len(self.text)
        if key.text:
            self._splice(cursor, cursor, key.text)
            return True
        next_gap = self.text.find(" ", cursor + 1)
        moves = {
            "left": max(0, cursor - 1),
            "right": min(end, cursor + 1),
            "home": 0,
            "ctrl+a": 0,
            "end": end,
            "ctrl+e": end,
            "ctrl+left": self._word_start(),
            "ctrl+right": end if next_gap < 0 else next_gap,
        }
        cuts = {
            "backspace": (max(0, cursor - 1), cursor),
            "delete": (cursor, cursor + 1),
            "ctrl+w": (self._word_start(), cursor),
            "ctrl+u": (0, cursor),
            "ctrl+k": (cursor, end),
        }
        if key.name in moves:
            self.cursor = moves[key.name]
        elif key.name in cuts:
            self._splice(*cuts[key.name])
        return key.name in moves or key.name in cuts

    def spans(self, width: int) -> list[Span]:
        """The text with its cursor, scrolled so that the cursor is in sight."""
        text = printable(self.text)
        before = text[max(0, self.cursor - width) : self.cursor]
        while before and cell_len(before) > width - 2:
            before = before[1:]
        under = text[self.cursor : self.cursor + 1] or " "
        return [Span(before), Span(under, "cursor"), Span(text[self.cursor + 1 : self.cursor + width])]
