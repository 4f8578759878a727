"""The notice that takes a prompt's place when a phone has answered first."""

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.router.mode import Hints, Mode
from tracker.ui.router.page import Page
from tracker.ui.router.rows import Row, View, prose

_CLOSING_KEYS = ("enter", "tab", "escape")
# All the other keys that mean something in a prompt, or in the list of what waits.
_PROMPT_KEYS = (*"0123456789=?!+-,x", "space", "backspace", "delete", "up", "down", "left", "right", "home", "end")


class PhoneAnswered(Mode):
    """Swallows the keys that were meant for the prompt. Any other key closes it and goes on to the page."""

    def __init__(self, page: Page, message: Span | None) -> None:
        super().__init__(page)
        self._page = page
        self._message = message or Span("")

    def press(self, key: Key) -> None:
        if key.name in _PROMPT_KEYS:
            return
        self.close()
        if key.name not in _CLOSING_KEYS:
            self._page.press(key)

    def hints(self) -> Hints:
        return [("enter", _("go on"))]

    def view(self, width: int, height: int) -> View:
        note = prose(_("What you type for that question is ignored."), width, "dim")
        return View([*prose(self._message.text, width, self._message.tone), Row(), *note], _("Already answered"))
