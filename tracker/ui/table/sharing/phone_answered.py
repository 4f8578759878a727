"""What takes a prompt's place when a phone has answered first. It takes the keys that were meant for that prompt."""

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.router.mode import Hints, Mode
from tracker.ui.router.page import Page
from tracker.ui.router.rows import Row, View, prose

_CLOSING = ("enter", "tab", "escape")
# All else that a die's prompt, a defence's or the list of what waits has a use for.
_ANSWERING = (*"0123456789=?!+-,x", "space", "backspace", "delete", "up", "down", "left", "right", "home", "end")


class Overtaken(Mode):
    def __init__(self, page: Page, said: Span | None) -> None:
        super().__init__(page)
        self._page = page
        self._said = said or Span("")

    def press(self, key: Key) -> None:
        if key.name not in _ANSWERING:
            self.close()
            if key.name not in _CLOSING:
                self._page.press(key)

    def hints(self) -> Hints:
        return [("enter", _("go on"))]

    def view(self, width: int, height: int) -> View:
        note = prose(_("What you type for that question is ignored."), width, "dim")
        return View([*prose(self._said.text, width, self._said.tone), Row(), *note], _("Already answered"))
