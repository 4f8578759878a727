"""The log as a page has it. A command that the players may not read has no place in it, so none leaves a gap."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from tracker.fight.history import Played
from tracker.session.players.opaque_ids import opaque_id
from tracker.text.language.crowds import group_copies
from tracker.text.language.i18n import _
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph, Span

STEPS_AT_ONCE = 40


def _news_of(line: Paragraph) -> object:
    """Return what a line such as “Ida: smoke” says of its subject. Any other line is like no other."""
    if len(line.spans) > 1 and line.spans[0].text.endswith(" ") and line.spans[0].tone == "plain":
        return line.indent, line.spans[1:]
    return object()


def fold_alike(lines: list[Paragraph]) -> list[Paragraph]:
    """Join lines in a row that say the same of different people, so that a cloud does not push the news away."""
    folded = []
    for _news, group in groupby(lines, _news_of):
        run = list(group)
        names = [line.spans[0].text.rstrip(": ") for line in run if line.spans]
        if len(run) == 1 or len(set(names)) < len(run):
            folded += run
        elif run[0].spans[0].text.endswith(": "):
            subjects = Span(", ".join(group_copies(names)) + ": ")
            folded.append(Paragraph([subjects, *run[0].spans[1:]], run[0].indent))
        else:
            # The verb agrees with one subject, so the others follow the sentence.
            others = _("likewise {names}").format(names=", ".join(group_copies(names[1:])))
            folded.append(Paragraph([*run[0].spans, Span(f"; {others}")], run[0].indent))
    return folded


class PublicLog:
    """Renders each command of a view once, and numbers those that have any lines."""

    def __init__(self, view: PlayersView, render: Callable[[list[Paragraph]], str]) -> None:
        self._view = view
        self._render = render
        # Each command's lines, and their HTML. The lines of a move change when its run grows or shrinks.
        self._rendered: dict[Played, tuple[list[Paragraph], str]] = {}
        # The HTML of the public commands among the first `_steps_read`.
        self._steps: list[str] = []
        self._steps_read = 0
        self._edition = view.edition

    def refresh(self) -> None:
        """Forget what is out of date. A command whose lines stay the same is not rendered again."""
        view = self._view
        if view.edition != self._edition:
            self._steps = []
            self._steps_read = 0
        self._edition = view.edition

    def render_next(self) -> bool:
        """Render the next command. Return False if there is none."""
        if self._steps_read >= len(self._view.steps):
            return False
        played = self._view.steps[self._steps_read]
        lines = self._view.folded(self._steps_read)
        old_lines, html = self._rendered.get(played, ([], ""))
        if lines != old_lines:
            html = self._render(lines)
            self._rendered[played] = lines, html
        if html:
            self._steps.append(html)
        self._steps_read += 1
        return True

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
