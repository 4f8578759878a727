"""The tutorial's lesson: one step at a time, at the foot of the turn panel."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Protocol

from tracker.session import Session
from tracker.storage.disk.paths import bundled_folder
from tracker.storage.saves.lesson_marks import load_marks, save_marks
from tracker.text.language.i18n import N_, _
from tracker.text.render.spans import Span
from tracker.ui.actions import Action
from tracker.ui.input.keys import key_label
from tracker.ui.panels.page import FightPage, WholeLog
from tracker.ui.router.links import PressKey, RunAction
from tracker.ui.router.mode import Mode
from tracker.ui.router.rows import Row, View, fit, width_of, wrap
from tracker.ui.table.context import TableContext
from tracker.ui.table.tutorial.steps import STEPS, Advice, LessonScene, LessonStep, advice_for

_TUTORIAL_FILES = ("tutorial.toml", "урок.toml")
# The mark of a hidden lesson. The other marks are the names of steps that were skipped, or done without a command.
_HIDDEN = "hidden"
# The fields in a step's text that stand for fixed keys, and not for actions.
_FORM_KEYS = {name: name for name in ("enter", "escape", "tab", "left", "right")} | {"strikes": "x", "one": "1"}
# Every step takes this many rows, so that the panel stays still.
_TEXT_ROWS = 4
_ColumnViews = Callable[[Mapping[str, int], int], list[tuple[View, int]]]


def has_lesson(session: Session) -> bool:
    """Tell whether a fight is one of the bundled tutorials."""
    file = Path(session.heading.scenario.file or "")
    return file.name in _TUTORIAL_FILES and file.parent == bundled_folder().resolve()


def _padded(rows: Sequence[Row], height: int) -> list[Row]:
    return [*rows, *(Row() for _blank in range(height - len(rows)))]


class Lesson:
    """Keeps track of the tutorial's current step, and draws its advice."""

    def __init__(self, page: FightPage, runner: TableContext) -> None:
        self._page = page
        self._runner = runner
        heading = page.session.heading
        self._fight_key = f"{heading.date.isoformat()} {heading.seed}"
        self._marks = load_marks(self._fight_key)
        self._step: LessonStep | None = None
        # The number of entries for which `_step` was found.
        self._step_found_at: int | None = None

    @property
    def is_shown(self) -> bool:
        return _HIDDEN not in self._marks

    @property
    def step(self) -> LessonStep | None:
        """The first step that has been neither done nor skipped."""
        session = self._page.session
        if self._step_found_at != len(session.entries):
            remaining = (step for step in STEPS if step.name not in self._marks and not step.is_done(session))
            self._step = next(remaining, None)
            self._step_found_at = len(session.entries)
        return self._step

    def _set_marks(self, marks: set[str]) -> None:
        self._marks = marks
        self._step_found_at = None
        save_marks(self._fight_key, marks)

    def note_mode(self, mode: Mode | None) -> None:
        """Mark the step about the log as done when the log is opened, since that leaves no trace in the journal."""
        if isinstance(mode, WholeLog) and self.step is not None and self.step.name == "log":
            self._set_marks(self._marks | {"log"})

    def skip(self) -> None:
        """Skip the current step. After the last one, hide the lesson."""
        mark = self.step.name if self.step else _HIDDEN
        self._set_marks(self._marks | {mark})

    def toggle(self) -> None:
        self._set_marks(self._marks ^ {_HIDDEN})
        if not self.is_shown:
            self._page.say(_("{key} brings the lesson back.").format(key=self._page.key_for("lesson")))

    def advice(self) -> Advice:
        page = self._page
        has_target = self._runner.target is not None
        scene = LessonScene(page.session, page.state, page.mode, page.app_state.settings.dice, has_target)
        return advice_for(self.step, scene)

    def _field_span(self, name: str, advice: Advice) -> Span:
        """Fill in one field of the advice: a name, something to type, or a key that can also be clicked."""
        values = dict(advice.values)
        if name == "name" and name in values:
            return Span(values[name])
        if name in values:
            # A line to type is kept on one row.
            return Span(values[name].replace(" ", "\u00a0"), "key")
        if name in _FORM_KEYS:
            return Span(key_label(_FORM_KEYS[name]), "key", PressKey(_FORM_KEYS[name]))
        action_id = name.replace("_", "-")
        return Span(self._page.key_for(action_id), "key", RunAction(action_id))

    def _title_row(self, width: int) -> Row:
        """Draw the line above the lesson, with the step's number and as many of the lesson's keys as fit."""
        title = _("Lesson")
        offers = [("lesson", _("hide"))]
        if self.step is not None:
            title += f" {STEPS.index(self.step) + 1}/{len(STEPS)}"
            offers.insert(0, ("lesson-skip", _("skip")))
        start = [Span(f"{title} ", "accent")]
        chips = []
        if self._page.mode is None:
            chips = [[Span(" "), *self._page.hint_for(action_id, text, "dim")] for action_id, text in offers]
        while chips and width_of(chain(start, *chips)) > width:
            del chips[0]
        end = list(chain(*chips))
        line = Span("─" * (width - width_of(start + end)), "dim")
        return Row(fit([*start, line, *end], width))

    def rows(self, width: int) -> list[Row]:
        advice = self.advice()
        spans = []
        # The split gives plain text and the names of fields by turns.
        for place, part in enumerate(re.split(r"\{(\w+)\}", _(advice.text))):
            if place % 2:
                spans.append(self._field_span(part, advice))
            elif part:
                spans.append(Span(part))
        return [self._title_row(width), *_padded(wrap(spans, width), _TEXT_ROWS)]

    def added_to(self, views: _ColumnViews, heights: Mapping[str, int], width: int) -> list[tuple[View, int]]:
        """Draw the order and the action panel by `views`, with the lesson at the foot if there is room.

        It takes the rows that the order can spare, and then the turn panel's. A form keeps all its own.
        """
        page = self._page
        rows = self.rows(width)
        spare = max(0, heights["order"] - page.order.fewest_rows(page.state))
        if len(rows) > spare:
            rows = [row for row in rows if row.spans]
            room = spare
            if page.mode is None:
                room += heights["action"] - 1 - len(page.message_rows(width))
            if len(rows) > room:
                return views(heights, width)
        borrowed = min(spare, len(rows))
        remaining = {"order": heights["order"] - borrowed, "action": heights["action"] + borrowed - len(rows)}
        order, (action, height) = views(remaining, width)
        above = _padded(action.rows, height)[:height]
        return [order, (action._replace(rows=above + rows), height + len(rows))]


class _LessonHost(Protocol):
    @property
    def lesson(self) -> Lesson | None: ...


def _toggle(host: _LessonHost) -> None:
    if host.lesson is not None:
        host.lesson.toggle()


def _skip(host: _LessonHost) -> None:
    if host.lesson is not None:
        host.lesson.skip()


LESSON_ACTIONS: list[Action[_LessonHost]] = [
    Action(
        "lesson",
        "ctrl+l",
        N_("In the tutorial, hide or show the lesson"),
        _toggle,
        "lesson, урок",
        applies=lambda host: host.lesson is not None,
    ),
    Action(
        "lesson-skip",
        "ctrl+x",
        N_("In the tutorial, skip a step"),
        _skip,
        "lesson-skip, пропустить-шаг",
        applies=lambda host: host.lesson is not None and host.lesson.is_shown,
    ),
]
