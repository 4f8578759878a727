"""Typing at the table: a mode keeps its text, and the page's one Input widget edits and shows it."""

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
    """A line of text that is being typed, with its cursor or selection."""

    def __init__(self, text: str = "") -> None:
        self.set(text)

    def set(self, text: str, selected: bool = False) -> None:
        """Replace the text and put the cursor at its end. If it is `selected`, typing will replace it."""
        self.text = printable(text)
        end = len(self.text)
        start = 0 if selected else end
        self.selection = Selection(start, end)

    def slot(self, width: int) -> Span:
        """Draw the cells over which the screen will place the input."""
        return Span(set_cell_size(self.text, max(1, width)), "plain", TextSlot())


@cache
def _editing_keys() -> dict[str, str]:
    """Map each key that edits a text to the name of the Input's action."""
    keys = {}
    for binding in Binding.make_bindings(Input.BINDINGS):
        # Enter belongs to the mode, and Ctrl+C quits.
        if binding.action not in ("submit", "copy"):
            keys[binding.key] = binding.action
    keys["shift+backspace"] = "delete_left"
    keys["alt+backspace"] = "delete_left_word"
    keys["ctrl+backspace"] = "delete_left_word"
    return keys


class LineInput(Input):
    """The input that edits any mode's text.

    The router calls it and sends it no events, so a key typed ahead never waits for the focus.
    """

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
        """Apply the key to the entry. Return False if it is not a key that edits."""
        if not key.text and key.name not in _editing_keys():
            return False
        self.show(entry)
        if key.text:
            self.replace(key.text, *self.selection)
        else:
            self._run_editing_action(_editing_keys()[key.name])
        entry.text = printable(self.value)
        entry.selection = self.selection
        return True

    def _run_editing_action(self, action: str) -> None:
        _namespace, name, arguments = actions.parse(action)
        needs_clipboard = name in ("cut", "paste")
        if self.is_attached or not needs_clipboard:
            getattr(self, f"action_{name}")(*arguments)

    def point(self, entry: TextEntry, screen_x: int, extends: bool) -> None:
        """Put the cursor under the mouse, or select up to there."""
        cell = max(0, screen_x - self.region.x + self.scroll_offset.x)
        if cell >= cell_len(entry.text):
            end = len(entry.text)
        else:
            end = len(set_cell_size(entry.text, cell))
        start = entry.selection.start if extends else end
        entry.selection = Selection(start, end)
