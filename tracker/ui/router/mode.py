"""A mode is whatever takes the keys for a while: a form, a prompt, a list."""

from collections.abc import Sequence
from typing import Protocol

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone
from tracker.ui.input.keys import Key
from tracker.ui.router.links import Link
from tracker.ui.router.rows import Row, View, flow, hint
from tracker.ui.router.text_entry import TextEntry

# Each key's name, with a word on what it does.
Hints = list[tuple[str, str]]


class ModeHost(Protocol):
    """All that a mode knows of the page that it is on."""

    mode: "Mode | None"
    message: Span | None

    def open(self, mode: "Mode | None") -> None:
        """Give the keys to a mode, or with None, back to the page."""

    def say(self, text: str, tone: Tone = "plain") -> None:
        """Show a message until the next key."""

    def message_rows(self, width: int) -> list[Row]: ...


class Mode:
    """The base of every mode. A subclass has at least `press` and `view`."""

    # Whether it is shown over the whole page, and not in the action panel.
    is_large = False
    # The mode that has the keys again once this one closes.
    parent: "Mode | None" = None

    def __init__(self, host: ModeHost) -> None:
        self.host = host

    def press(self, key: Key) -> None:
        raise NotImplementedError

    def view(self, width: int, height: int) -> View:
        raise NotImplementedError

    def entry_for(self, key: Key | None = None) -> TextEntry | None:
        """Return the text entry that should get this key, or None if the mode wants the key for itself."""
        return None

    def typed(self) -> None:
        """React to an edit of the entry's text."""

    def paste(self, text: str) -> bool:
        """Take pasted text, or return False to have it put into the entry as one line."""
        return False

    def hints(self) -> Hints:
        return [("enter", _("do it")), ("escape", _("cancel"))]

    def footer(self, width: int) -> Sequence[Span]:
        return flow((hint(key, text) for key, text in self.hints()), width)[0].spans

    def click(self, link: Link) -> None: ...

    def scroll(self, rows: int) -> None:
        """React to the mouse wheel."""
        self.press(Key("down" if rows > 0 else "up"))

    def scroll_to(self, top: int) -> None:
        """React to a drag of the scroll bar's thumb."""

    def close(self) -> None:
        if self.host.mode is self:
            self.host.open(self.parent)
