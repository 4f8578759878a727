"""The log as a page has it. A command that the players may not read has no place in it, so none leaves a gap."""

from collections.abc import Callable
from typing import Any

from tracker.fight.history import Played
from tracker.session.players.opaque_ids import opaque_id
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph

STEPS_AT_ONCE = 40


class PublicLog:
    """Renders each command of a view once, and numbers those that have any lines."""

    def __init__(self, view: PlayersView, render: Callable[[list[Paragraph]], str]) -> None:
        self._view = view
        self._render = render
        self._html_by_step: dict[Played, str] = {}
        # The HTML of the public commands among the first `_steps_read`.
        self._steps: list[str] = []
        self._steps_read = 0
        self._edition = view.edition
        self._wording = view.filter, view.state.ended

    def refresh(self) -> None:
        """Forget what is out of date. After a plain undo, the commands that stand need no new words."""
        view = self._view
        wording = view.filter, view.state.ended
        if view.edition != self._edition:
            self._steps = []
            self._steps_read = 0
            if wording != self._wording:
                self._html_by_step.clear()
        self._edition = view.edition
        self._wording = wording

    def render_next(self) -> bool:
        """Go on to the next command that is not rendered, and render it. Return False if there is none."""
        for played in self._view.steps[self._steps_read :]:
            is_new = played not in self._html_by_step
            if is_new:
                self._html_by_step[played] = self._render(self._view.narrate(played))
            if self._html_by_step[played]:
                self._steps.append(self._html_by_step[played])
            self._steps_read += 1
            if is_new:
                return True
        return False

    @property
    def steps(self) -> list[str]:
        """The HTML of every public command, in order."""
        while self.render_next():
            pass
        return self._steps

    def window(self, end: int | None = None) -> range:
        """Return the places of as many commands as are sent at once, up to `end` or to the present."""
        if end is None or end > len(self.steps):
            end = len(self.steps)
        return range(max(0, end - STEPS_AT_ONCE), end)

    def stretch(self, places: range) -> dict[str, Any]:
        """Give a range of the log as the page's script takes it. An id is made of a command's words alone."""
        steps = self.steps
        listed = [(place, steps[place], opaque_id(steps[place])) for place in places]
        return {"start": places.start, "end": places.stop, "steps": listed}
