"""A mode is whatever takes the keys for a while: a form, a prompt, a list."""

from collections.abc import Sequence

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone
from tracker.ui.input.keys import Key
from tracker.ui.router.links import Link
from tracker.ui.router.rows import Row, View, flow, hint, prose
from tracker.ui.router.text_entry import TextEntry

Hints = list[tuple[str, str]]


class ModeHost:
    """All that a mode knows of the page it is on."""

    def __init__(self) -> None:
        self.mode: Mode | None = None
        self.message: Span | None = None

    def open(self, mode: "Mode | None") -> None:
        self.mode = mode

    def say(self, text: str, tone: Tone = "plain") -> None:
        """Shown until the next key."""
        self.message = Span(text, tone)

    def message_rows(self, width: int) -> list[Row]:
        if not self.message:
            return []
        return prose(self.message.text, width, self.message.tone)


class Mode:
    # Shown over the whole page, and not in its action panel.
    is_large = False

    def __init__(self, host: ModeHost) -> None:
        self.host = host

    def press(self, key: Key) -> None:
        raise NotImplementedError

    def view(self, width: int, height: int) -> View:
        raise NotImplementedError

    def entry_for(self, key: Key | None = None) -> TextEntry | None:
        """The text being typed, unless the mode wants this key for itself."""
        return None

    def typed(self) -> None:
        """Its text has been edited."""

    def paste(self, text: str) -> bool:
        """Whether it took the text itself. If not, the text goes into its entry as one line."""
        return False

    def hints(self) -> Hints:
        return [("enter", _("do it")), ("escape", _("cancel"))]

    def footer(self, width: int) -> Sequence[Span]:
        return flow((hint(*each) for each in self.hints()), width)[0].spans

    def click(self, link: Link) -> None: ...

    def scroll(self, rows: int) -> None:
        self.press(Key("down" if rows > 0 else "up"))

    def scroll_to(self, top: int) -> None:
        """Its thumb was dragged."""

    def close(self) -> None:
        if self.host.mode is self:
            self.host.open(None)
