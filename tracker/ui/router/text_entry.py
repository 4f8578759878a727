"""Typing: a mode keeps its text, and the page's one real Input edits and shows it."""

from functools import cache

from rich.cells import cell_len, set_cell_size
from textual import actions
from textual.binding import Binding
from textual.widgets import Input
from textual.widgets.input import Selection

from tracker.fight.spelling import printable
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.router.links import TextSlot


class TextEntry:
    def __init__(self, text: str = "") -> None:
        self.set(text)

    def set(self, text: str, selected: bool = False) -> None:
        """Typing replaces a text that is selected."""
        self.text = printable(text)
        self.selection = Selection(0 if selected else len(self.text), len(self.text))

    def slot(self, width: int) -> Span:
        return Span(set_cell_size(self.text, max(1, width)), "plain", TextSlot())


@cache
def _editing_keys() -> dict[str, str]:
    """Enter belongs to the mode, and Ctrl+C quits."""
    actions = {each.key: each.action for each in Binding.make_bindings(Input.BINDINGS)}
    return {key: action for key, action in actions.items() if action not in ("submit", "copy")} | {
        "shift+backspace": "delete_left",
        "alt+backspace": "delete_left_word",
        "ctrl+backspace": "delete_left_word",
    }


class LineInput(Input):
    """The router calls it in place of sending it events, so a key typed ahead never waits for the focus."""

    def __init__(self) -> None:
        super().__init__(select_on_focus=False, compact=True)
        self.set_reactive(Input.cursor_blink, False)

    def _watch_selection(self, selection: Selection) -> None:
        # Keys may come before the screen is there.
        if self.is_attached:
            super()._watch_selection(selection)

    def show(self, entry: TextEntry) -> None:
        self.value = entry.text
        self.selection = entry.selection

    def edit(self, entry: TextEntry, key: Key) -> bool:
        """Whether the key was one that edits."""
        if not key.text and key.name not in _editing_keys():
            return False
        self.show(entry)
        if key.text:
            self.replace(key.text, *self.selection)
        else:
            _namespace, name, arguments = actions.parse(_editing_keys()[key.name])
            if self.is_attached or name not in ("cut", "paste"):
                getattr(self, f"action_{name}")(*arguments)
        entry.text = printable(self.value)
        entry.selection = self.selection
        return True

    def point(self, entry: TextEntry, screen_x: int, extends: bool) -> None:
        """Put the cursor under the mouse, or select up to there."""
        cell = max(0, screen_x - self.region.x + self.scroll_offset.x)
        place = len(entry.text) if cell >= cell_len(entry.text) else len(set_cell_size(entry.text, cell))
        entry.selection = Selection(entry.selection.start if extends else place, place)
