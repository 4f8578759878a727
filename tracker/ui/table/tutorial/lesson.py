"""The tutorial's lesson: one step at a time, at the foot of the turn panel."""

import re
from collections.abc import Callable, Mapping
from itertools import chain
from pathlib import Path
from typing import Protocol, Self

from tracker.storage.disk.paths import bundled_folder
from tracker.storage.saves.lesson_marks import load_marks, save_marks
from tracker.text.language.i18n import N_, _
from tracker.text.render.spans import Span
from tracker.ui.actions import Action
from tracker.ui.input.keys import key_label
from tracker.ui.panels.page import WholeLog
from tracker.ui.router.links import PressKey, RunAction
from tracker.ui.router.rows import Row, View, fit, width_of, wrap
from tracker.ui.table.runner import Playing
from tracker.ui.table.tutorial.steps import STEPS, Advice, LessonStep, advice_for

_SCENARIOS = ("tutorial.toml", "урок.toml")
_HIDDEN = "hidden"
_FORM_KEYS = {name: name for name in ("enter", "escape", "tab", "left", "right")} | {"strikes": "x", "one": "1"}
# Every step takes as many, so that the panel stays still.
_TEXT_ROWS = 4
_Views = Callable[[Mapping[str, int], int], list[tuple[View, int]]]


class Lesson:
    def __init__(self, table: Playing) -> None:
        self._table = table
        heading = table.session.heading
        self._fight = f"{heading.date.isoformat()} {heading.seed}"
        self._marks = load_marks(self._fight)
        self._due: tuple[int, LessonStep | None] | None = None

    @classmethod
    def at(cls, table: Playing) -> Self | None:
        """Only the bundled tutorials have one."""
        file = Path(table.session.heading.scenario.file or "")
        if file.name in _SCENARIOS and file.parent == bundled_folder().resolve():
            return cls(table)
        return None

    @property
    def is_shown(self) -> bool:
        return _HIDDEN not in self._marks

    @property
    def step(self) -> LessonStep | None:
        """The first that has been neither done nor skipped."""
        session = self._table.session
        if self._due is None or self._due[0] != len(session.entries):
            left = (step for step in STEPS if step.name not in self._marks and not step.is_done(session))
            self._due = len(session.entries), next(left, None)
        return self._due[1]

    def _mark(self, marks: set[str]) -> None:
        self._marks = marks
        self._due = None
        save_marks(self._fight, marks)

    def notice(self) -> None:
        """Reading the log leaves no trace in the journal."""
        if isinstance(self._table.mode, WholeLog) and self.step is not None and self.step.name == "log":
            self._mark(self._marks | {"log"})

    def skip(self) -> None:
        self._mark(self._marks | {self.step.name if self.step else _HIDDEN})

    def toggle(self) -> None:
        self._mark(self._marks ^ {_HIDDEN})
        if not self.is_shown:
            self._table.say(_("{key} brings the lesson back.").format(key=self._table.key_for("lesson")))

    def _field(self, name: str, advice: Advice) -> Span:
        value = dict(advice.values).get(name)
        if value is not None:
            # A line to type is kept on one row.
            if name == "name":
                return Span(value)
            return Span(value.replace(" ", "\u00a0"), "key")
        if name in _FORM_KEYS:
            return Span(key_label(_FORM_KEYS[name]), "key", PressKey(_FORM_KEYS[name]))
        action = name.replace("_", "-")
        return Span(self._table.key_for(action), "key", RunAction(action))

    def _rule(self, width: int) -> Row:
        table = self._table
        step = self.step
        place = f" {STEPS.index(step) + 1}/{len(STEPS)}" if step else ""
        start = [Span(_("Lesson") + place + " ", "accent")]
        offers = [("lesson-skip", _("skip"))] * (step is not None) + [("lesson", _("hide"))]
        chips = [[Span(" "), *table.hint_for(*offer, "dim")] for offer in offers if table.mode is None]
        while chips and width_of(chain(start, *chips)) > width:
            del chips[0]
        end = [*chain(*chips)]
        return Row(fit([*start, Span("─" * (width - width_of([*start, *end])), "dim"), *end], width))

    def rows(self, width: int) -> list[Row]:
        advice = advice_for(self.step, self._table)
        parts = re.split(r"\{(\w+)\}", _(advice.text))
        spans = [self._field(part, advice) if place % 2 else Span(part) for place, part in enumerate(parts) if part]
        text = wrap(spans, width)
        return [self._rule(width), *text, *[Row()] * (_TEXT_ROWS - len(text))]

    def below(self, views: _Views, heights: Mapping[str, int], width: int) -> list[tuple[View, int]]:
        """The order and the turn panel, with the lesson in rows that the order can spare. A form keeps all its own."""
        table = self._table
        rows = self.rows(width)
        spare = max(0, heights["order"] - table.order.fewest_rows(table.state))
        if len(rows) > spare:
            room = spare + (0 if table.mode else heights["action"] - 1 - len(table.message_rows(width)))
            rows = [row for row in rows if row.spans]
            if len(rows) > room:
                return views(heights, width)
        lent = min(spare, len(rows))
        left = {"order": heights["order"] - lent, "action": heights["action"] + lent - len(rows)}
        order, (action, height) = views(left, width)
        above = [*action.rows, *[Row()] * height][:height]
        return [order, (action._replace(rows=[*above, *rows]), height + len(rows))]


class _Host(Protocol):
    @property
    def lesson(self) -> Lesson | None: ...


LESSON_ACTIONS: list[Action[_Host]] = [
    Action(
        "lesson",
        "ctrl+l",
        N_("In the tutorial, hide or show the lesson"),
        lambda table: table.lesson.toggle() if table.lesson else None,
        "lesson, урок",
        applies=lambda table: table.lesson is not None,
    ),
    Action(
        "lesson-skip",
        "ctrl+x",
        N_("In the tutorial, skip a step"),
        lambda table: table.lesson.skip() if table.lesson else None,
        "lesson-skip, пропустить-шаг",
        applies=lambda table: table.lesson is not None and table.lesson.is_shown,
    ),
]
