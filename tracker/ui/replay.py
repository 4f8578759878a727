"""Stepping through a saved fight on the table's own panels. Nothing here can write to the save."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache

from tracker.fight.conditions import PANICS
from tracker.fight.facts import body, deeds
from tracker.fight.history import Played
from tracker.session import Session
from tracker.text.language.i18n import N_, _
from tracker.text.narration.steps import line_of
from tracker.text.render.spans import Span
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.app_state import AppState
from tracker.ui.common import COMMON, FIGHT_REPORTS, GO_HOME
from tracker.ui.panels.page import VIEWING, FightPage
from tracker.ui.panels.zones import ZoneAction
from tracker.ui.router.fields import Number
from tracker.ui.router.form import FormMode
from tracker.ui.router.links import Link, ToStep
from tracker.ui.router.rows import Row, View, fit, flow

# The gravest first, since a cell of the timeline has room for one.
MARKS = (Span("†", "bad"), Span("!", "bad"), Span("?", "warn"), Span("~", "good"), Span("*", "accent"))
_MARK_NAMES = (N_("death"), N_("severe"), N_("panic"), N_("correction"), N_("override"))
# Commands a second.
SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


def mark_of(played: Played) -> int | None:
    marks = [*([3] if played.marks else []), *([4] if played.rerolls else [])]
    for fact in played.entry.facts:
        match fact:
            case body.ConditionSet(condition="dead"):
                marks.append(0)
            case body.Wounded() if fact.wound.severity == "severe":
                marks.append(1)
            case body.EffectGained() if fact.effect.name in PANICS:
                marks.append(2)
            case deeds.Forced():
                marks.append(4)
    return min(marks, default=None)


def _stepping(name: str, keys: str, title: str, stops: str, step: int, short: str = "") -> Action["Replay"]:
    return Action(name, keys, title, lambda replay: replay.jump(stops, step), short=short)


class Replay(FightPage):
    style = "fight replay"

    def __init__(self, app_state: AppState, session: Session) -> None:
        super().__init__(app_state, session)
        self.position = 0
        self.is_playing = False
        self._speed = SPEEDS.index(1.0)
        numbered = list(enumerate(self.steps, start=1))
        self._marks = {number: mark for number, played in numbered if (mark := mark_of(played)) is not None}

        def stops(changes: Callable[[Played], object]) -> list[int]:
            return [number for number, played in numbered if changes(played)]

        self._stops: dict[str, Sequence[int]] = {
            "command": range(1, len(numbered) + 1),
            "turn": stops(
                lambda each: (each.before.round, each.before.active) != (each.after.round, each.after.active)
            ),
            "round": stops(lambda each: each.before.round != each.after.round),
            "mark": list(self._marks),
        }
        self._mark_row = cache(self._draw_marks)

    @property
    def steps_shown(self) -> int:
        return self.position

    def go_to_step(self, steps: int) -> None:
        self.position = max(0, min(len(self.steps), steps))
        self.is_playing &= self.position < len(self.steps)
        self.log.follow()

    def jump(self, kind: str, step: int) -> None:
        stops = self._stops[kind]
        place = bisect_right(stops, self.position) if step > 0 else bisect_left(stops, self.position) - 1
        self.go_to_step(0 if place < 0 else stops[place] if place < len(stops) else len(self.steps))

    def play_or_pause(self) -> None:
        if self.position == len(self.steps):
            self.go_to_step(0)
        self.is_playing = not self.is_playing and bool(self.steps)

    def change_speed(self, step: int) -> None:
        self._speed = max(0, min(len(SPEEDS) - 1, self._speed + step))

    def ask_step(self) -> None:
        step = Number("", _("command"), self.position, 0, len(self.steps))
        self.open(FormMode(self, _("Go to a command"), [step], lambda: self.go_to_step(step.value or 0)))

    def play_on(self) -> None:
        """Where the fight is over, from just before it was ended."""
        steps = self.position
        while self.session.history.state_after(steps).ended:
            steps -= 1
        self.app_state.ask(requests.Play(self.session.branch(steps)))

    @property
    def tick_interval(self) -> float | None:
        return 1 / SPEEDS[self._speed] if self.is_playing else None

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

    def header(self, width: int) -> Sequence[Span]:
        return self.heading([Span(_("replay"), "dim")], width)

    def _cell_of(self, step: int, width: int) -> int:
        return round(step * (width - 1) / max(1, len(self.steps)))

    def _draw_marks(self, width: int) -> Row:
        cells = [Span(" ")] * width
        for step, mark in sorted(self._marks.items(), key=lambda each: -each[1]):
            cells[self._cell_of(step, width)] = MARKS[mark]._replace(link=ToStep(step))
        return Row(cells)

    def _timeline(self, width: int) -> Row:
        here = self._cell_of(self.position, width)
        return Row(
            [
                Span(
                    "●" if cell == here else "━" if cell < here else "─",
                    "accent" if cell <= here else "dim",
                    ToStep(round(cell * len(self.steps) / max(1, width - 1))),
                )
                for cell in range(width)
            ]
        )

    def panel_view(self, panel: str, width: int, height: int) -> View:
        if panel != "action":
            return super().panel_view(panel, width, height)
        command = line_of(self.steps[self.position - 1]) if self.position else ""
        legend = [[mark, Span(f" {_(name)}", "dim")] for mark, name in zip(MARKS, _MARK_NAMES, strict=True)]
        offers = (
            ("play-replay", _("pause") if self.is_playing else _("play")),
            ("faster", f"×{SPEEDS[self._speed]:g}"),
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
            *flow((self.hint_for(*offer) for offer in offers), width),
            *flow(legend, width, gap=1),
        ]
        return View(rows, _("Command {number} of {count}").format(number=self.position, count=len(self.steps)))

    actions = (
        _stepping("next-command", "right", N_("Next command"), "command", 1, N_("forward")),
        _stepping("last-command", "left", N_("Previous command"), "command", -1, N_("back")),
        _stepping("next-turn", "n", N_("Next turn"), "turn", 1),
        _stepping("last-turn", "N", N_("Previous turn"), "turn", -1),
        _stepping("next-round", "r", N_("Next round"), "round", 1),
        _stepping("last-round", "R", N_("Previous round"), "round", -1),
        _stepping("next-mark", "m", N_("Next mark"), "mark", 1),
        _stepping("last-mark", "b", N_("Previous mark"), "mark", -1),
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
        *COMMON,
    )
