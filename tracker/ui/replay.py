"""Stepping through a saved fight on the table's own panels. Nothing here can write to the save."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from typing import Literal

from tracker.fight.conditions import PANICS
from tracker.fight.facts import body, deeds
from tracker.fight.history import Played
from tracker.fight.schema import readers
from tracker.session import Session
from tracker.text.language.i18n import N_, _
from tracker.text.language.labels import decimal_text
from tracker.text.narration.steps import line_of
from tracker.text.render.spans import Span
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.app_state import AppState
from tracker.ui.common import COMMON_ACTIONS, FIGHT_REPORTS, GO_HOME
from tracker.ui.fields import NumberField
from tracker.ui.panels.heading import fight_heading
from tracker.ui.panels.page import VIEWING, FightPage
from tracker.ui.panels.zones import ZoneAction
from tracker.ui.router.form import FormMode
from tracker.ui.router.links import Link, ToStep
from tracker.ui.router.rows import Row, View, fit, flow

# The marks on the timeline. The gravest comes first, since a cell has room for only one.
MARKS = (Span("†", "bad"), Span("!", "bad"), Span("?", "warn"), Span("~", "good"), Span("*", "accent"))
_MARK_NAMES = (N_("death"), N_("severe"), N_("panic"), N_("correction"), N_("override"))
_DEATH, _SEVERE_WOUND, _PANIC, _CORRECTION, _OVERRIDE = range(len(MARKS))
# In commands a second.
SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_LEADING = (
    "next-command",
    "last-command",
    "play-replay",
    "next-turn",
    "next-round",
    "next-mark",
    "go-to",
    "branch",
    "sheet",
    "search",
    "summary",
    "home",
)

# The kinds of place that a key can jump to.
StopKind = Literal["command", "turn", "round", "mark"]


def mark_of(played: Played) -> int | None:
    """Return the place in `MARKS` of the gravest thing that a command did, if it did any."""
    marks = []
    if played.marks:
        marks.append(_CORRECTION)
    if played.rerolls:
        marks.append(_OVERRIDE)
    for fact in played.entry.facts:
        match fact:
            case body.ConditionSet(condition="dead"):
                marks.append(_DEATH)
            case body.Wounded() if fact.wound.severity == "severe":
                marks.append(_SEVERE_WOUND)
            case body.EffectGained() if fact.effect.name in PANICS:
                marks.append(_PANIC)
            case deeds.Forced():
                marks.append(_OVERRIDE)
    return min(marks, default=None)


def _jump_action(name: str, keys: str, title: str, kind: StopKind, step: int, short: str = "") -> Action["Replay"]:
    return Action(name, keys, title, lambda replay: replay.jump(kind, step), short=short)


class Replay(FightPage):
    """Shows a saved fight as it stood after any of its commands."""

    style = "fight replay"

    def __init__(self, app_state: AppState, session: Session) -> None:
        super().__init__(app_state, session)
        # How many commands have been played.
        self.position = 0
        self.is_playing = False
        self._speed_place = SPEEDS.index(1.0)
        self._mark_by_step: dict[int, int] = {}
        # For each kind of jump, the positions where it stops, in order.
        self._stops: dict[StopKind, list[int]] = {"command": [], "turn": [], "round": [], "mark": []}
        for number, played in enumerate(self.steps, start=1):
            self._index_step(number, played)
        self._mark_row = cache(self._draw_marks)

    def _index_step(self, number: int, played: Played) -> None:
        self._stops["command"].append(number)
        is_new_round = played.before.round != played.after.round
        if is_new_round:
            self._stops["round"].append(number)
        if is_new_round or played.before.active != played.after.active:
            self._stops["turn"].append(number)
        mark = mark_of(played)
        if mark is not None:
            self._stops["mark"].append(number)
            self._mark_by_step[number] = mark

    @property
    def steps_shown(self) -> int:
        return self.position

    def go_to_step(self, steps: int) -> None:
        self.position = max(0, min(len(self.steps), steps))
        if self.position == len(self.steps):
            self.is_playing = False
        self.log.follow()

    def jump(self, kind: StopKind, step: int) -> None:
        """Go to the next stop of a kind, or with a step of -1, to the one before. With none, go to that end."""
        stops = self._stops[kind]
        if step > 0:
            place = bisect_right(stops, self.position)
        else:
            place = bisect_left(stops, self.position) - 1
        if place < 0:
            self.go_to_step(0)
        elif place < len(stops):
            self.go_to_step(stops[place])
        else:
            self.go_to_step(len(self.steps))

    def play_or_pause(self) -> None:
        if self.position == len(self.steps):
            self.go_to_step(0)
        self.is_playing = not self.is_playing and bool(self.steps)

    def change_speed(self, step: int) -> None:
        self._speed_place = max(0, min(len(SPEEDS) - 1, self._speed_place + step))

    def ask_step(self) -> None:
        step = NumberField(_("command"), self.position, readers.Number(0, len(self.steps)))
        self.open(FormMode(self, _("Go to a command"), [step], lambda: self.go_to_step(step.value or 0)))

    def play_on(self) -> None:
        """Open a copy of the fight at the table, from this position. A fight that is over opens just before its end."""
        steps = self.position
        while self.session.history.state_after(steps).ended:
            steps -= 1
        self.app_state.ask(requests.Play(self.session.branch(steps)))

    @property
    def tick_interval(self) -> float | None:
        if not self.is_playing:
            return None
        return 1 / SPEEDS[self._speed_place]

    def tick(self) -> bool:
        if self.is_playing and self.mode is None:
            self.jump("command", 1)
        return True

    def other_click(self, link: Link) -> None:
        if isinstance(link, ToStep):
            self.go_to_step(link.number)
        else:
            super().other_click(link)

    def zone_offers(self) -> list[ZoneAction]:
        return [
            ZoneAction("right", _("forward"), lambda _zone: self.jump("command", 1)),
            ZoneAction("left", _("back"), lambda _zone: self.jump("command", -1)),
        ]

    @property
    def leading(self) -> Sequence[str]:
        return _LEADING

    def header(self, width: int) -> Sequence[Span]:
        return fight_heading(self.state, [Span(_("replay"), "dim")], width)

    def _cell_of(self, step: int, width: int) -> int:
        """Return the cell of the timeline that a step falls in."""
        return round(step * (width - 1) / max(1, len(self.steps)))

    def _draw_marks(self, width: int) -> Row:
        cells = [Span(" ")] * width
        # The gravest marks are drawn last, over the others.
        for step, mark in sorted(self._mark_by_step.items(), key=lambda marked: -marked[1]):
            cells[self._cell_of(step, width)] = MARKS[mark]._replace(link=ToStep(step))
        return Row(cells)

    def _timeline(self, width: int) -> Row:
        here = self._cell_of(self.position, width)
        cells = []
        for cell in range(width):
            link = ToStep(round(cell * len(self.steps) / max(1, width - 1)))
            if cell < here:
                cells.append(Span("━", "accent", link))
            elif cell == here:
                cells.append(Span("●", "accent", link))
            else:
                cells.append(Span("─", "dim", link))
        return Row(cells)

    def panel_view(self, panel: str, width: int, height: int) -> View:
        if panel != "action":
            return super().panel_view(panel, width, height)
        command = ""
        if self.position > 0:
            command = line_of(self.steps[self.position - 1])
        play_label = _("pause") if self.is_playing else _("play")
        legend = [[mark, Span(f" {_(name)}", "dim")] for mark, name in zip(MARKS, _MARK_NAMES, strict=True)]
        offers = (
            ("play-replay", play_label),
            ("faster", "×" + decimal_text(SPEEDS[self._speed_place])),
            ("next-turn", _("turn")),
            ("next-round", _("round")),
            ("next-mark", _("mark")),
            ("branch", _("play on")),
            ("summary", _("summary")),
            ("export", _("export")),
        )
        rows = [
            *self.message_rows(width),
            self._mark_row(width),
            self._timeline(width),
            Row(fit([Span(command, "dim")], width)),
            *flow((self.hint_for(action_id, text) for action_id, text in offers), width),
            *flow(legend, width, gap=1),
        ]
        return View(rows, _("Command {number} of {count}").format(number=self.position, count=len(self.steps)))

    actions = (
        _jump_action("next-command", "right", N_("Next command"), "command", 1, N_("forward")),
        _jump_action("last-command", "left", N_("Previous command"), "command", -1, N_("back")),
        _jump_action("next-turn", "n", N_("Next turn"), "turn", 1),
        _jump_action("last-turn", "N", N_("Previous turn"), "turn", -1),
        _jump_action("next-round", "r", N_("Next round"), "round", 1),
        _jump_action("last-round", "R", N_("Previous round"), "round", -1),
        _jump_action("next-mark", "m", N_("Next mark"), "mark", 1),
        _jump_action("last-mark", "b", N_("Previous mark"), "mark", -1),
        Action["Replay"]("first", "home", N_("To the beginning"), lambda replay: replay.go_to_step(0)),
        Action["Replay"]("last", "end", N_("To the end"), lambda replay: replay.go_to_step(len(replay.steps))),
        Action["Replay"]("go-to", "g", N_("Go to a command"), lambda replay: replay.ask_step()),
        Action["Replay"](
            "play-replay", "space", N_("Play or pause"), lambda replay: replay.play_or_pause(), short=N_("play")
        ),
        Action["Replay"]("faster", "+ =", N_("Faster"), lambda replay: replay.change_speed(1)),
        Action["Replay"]("slower", "-", N_("Slower"), lambda replay: replay.change_speed(-1)),
        Action["Replay"]("branch", "p", N_("Play on from here, in a new save"), lambda replay: replay.play_on()),
        *VIEWING,
        *FIGHT_REPORTS,
        GO_HOME,
        *COMMON_ACTIONS,
    )
