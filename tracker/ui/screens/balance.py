"""Varying and balancing: pick a number, give its range, and choose among the results."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.analysis.sides import teams_left
from tracker.analysis.simulation.balance import USUAL_AIM, Search, players_side, until_precise
from tracker.analysis.simulation.runs import Point, Run, require_two_sides
from tracker.analysis.simulation.workers import Workers, all_cores
from tracker.dice import new_seed
from tracker.errors import TrackerError
from tracker.fight.schema import readers
from tracker.fight.state import opening_state
from tracker.storage.editing.parameters import Parameter, list_parameters, parameter_words
from tracker.storage.editing.variations import Axis, ScenarioVersions, usual_range
from tracker.storage.scenario.sections import ROOT
from tracker.text.language.i18n import _, language
from tracker.text.language.labels import team_label
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Span, capital
from tracker.text.reports import balance
from tracker.text.reports.forecast import fights_text
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.fields import Field, FlagField, NumberField, PickField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.input.keys import key_label
from tracker.ui.router.rows import Row, fit, wrap
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import Dialog, PickerDialog
from tracker.ui.screens.form import FormDialog
from tracker.ui.widgets.lines import Lines

_SECONDS_BETWEEN_LOOKS = 0.25


def _name(knob: Parameter) -> str:
    keys = " ".join(parameter_words(knob, language() == "ru")).replace("_", " ")
    return f"{knob.name}: {keys}" if knob.name else keys


class NumberPicker(PickerDialog):
    def __init__(
        self, app_state: AppState, request: requests.Balance, axes: Sequence[Axis] = (), aim: Search | None = None
    ) -> None:
        """The `axes` and the `aim` are those given with the first number, when this picks the second."""
        draft = request.draft
        require_two_sides(state := opening_state(draft.files.valid_scenario()))
        party = players_side(state)
        assert draft.files.reading is not None

        def item(knob: Parameter) -> ChoiceItem:
            def choose() -> None:
                self.app.push_screen(RangeForm(app_state, request, knob, axes, aim))

            now = Span("—" if knob.value is None else str(knob.value), "dim")
            kind = local_word(ROOT.words, knob.section)
            words = " ".join([knob.section, kind, *parameter_words(knob, False), *parameter_words(knob, True)])
            return ChoiceItem([Span(_name(knob))], choose, [now], words, capital(kind))

        def place(knob: Parameter) -> tuple[bool, ...]:
            """The opposition is what a GM mostly changes, so it comes before the party."""
            if knob.section != "combatant":
                return (True,)
            sheet = knob.holder.thing
            return False, sheet.player or sheet.side == party, knob.name != request.who

        knobs = sorted((knob for knob in list_parameters(draft.files.reading) if knob not in dict(axes)), key=place)
        title = _("Against which second number?") if axes else _("Which number may change?")
        super().__init__(app_state, title, [item(knob) for knob in knobs])


class RangeForm(FormDialog):
    def __init__(
        self, app_state: AppState, request: requests.Balance, knob: Parameter, axes: Sequence[Axis], aim: Search | None
    ) -> None:
        self._request = request
        self._knob = knob
        self._axes = axes
        self._aim = aim
        state = opening_state(request.draft.files.valid_scenario())
        usual = usual_range(knob)
        self._low = NumberField(_("lowest"), usual[0], knob.reader)
        self._high = NumberField(_("highest"), usual[-1], knob.reader)
        self._win = NumberField(_("chance to win, %"), USUAL_AIM, readers.Number(1, 99))
        self._side = PickField(_("side"), {side: team_label(side) for side in teams_left(state)}, players_side(state))
        self._has_second = FlagField(_("and a second number"), key="g")
        more: list[Field] = [*([self._win] if request.is_aimed else []), self._side, self._has_second]
        about = "" if knob.value is None else _("It is {value} now.").format(value=knob.value)
        super().__init__(app_state, _name(knob), [self._low, self._high, *([] if axes else more)], about=about)

    def submit(self) -> None:
        low = self._low.value
        high = self._high.value
        win = self._win.value
        draft = self._request.draft
        if low is None or high is None or win is None:
            raise TrackerError(_("Fill in every number."))
        axes = [*self._axes, (self._knob, range(min(low, high), max(low, high) + 1))]
        aim = self._aim or Search(self._side.value, win / 100)
        versions = ScenarioVersions(draft.files.read_varied, draft.files.valid_scenario(), axes)
        following = (
            NumberPicker(self.app_state, self._request, axes, aim)
            if self._has_second.value
            else BalanceScreen(self.app_state, self._request, versions, aim)
        )
        self.action_close()
        self.app.push_screen(following)


class BalanceScreen(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "apply"),
        Binding("s", "stop"),
        Binding("g", "grid"),
        Binding("up", "move(-1, 0)"),
        Binding("down", "move(1, 0)"),
        Binding("left", "move(0, -1)"),
        Binding("right", "move(0, 1)"),
    ]

    def __init__(self, app_state: AppState, request: requests.Balance, versions: ScenarioVersions, aim: Search) -> None:
        super().__init__(app_state, _("Balancing") if request.is_aimed else _("Varying"), "full")
        self._request = request
        self._versions = versions
        self._aim = aim
        self._names = [_name(knob) for knob, _values in versions.axes]
        self._picked: Point | None = None
        self._links = {point: partial(self._pick, point) for point in versions.points}
        self._table = Lines(self._table_rows, classes="scrolls")
        self._pool = Workers(all_cores())
        plan = aim if request.is_aimed else until_precise(aim.side)
        seed = new_seed() if app_state.seed is None else app_state.seed
        self.run = Run(versions.points, versions.state_at, plan, seed, self._pool)

    def compose_body(self) -> ComposeResult:
        yield self._table

    def on_mount(self) -> None:
        self.run_worker(self._follow())

    async def _follow(self) -> None:
        """Textual cancels it when the screen closes."""
        is_running = True
        while is_running:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            is_running = self.run.is_running
            if self._can_apply and self.message and self.message.tone == "warn":
                self.message = None
            self.handle(lambda: self.run.wait(0))
            if self._picked is None:
                self._keep_in_sight()
        self._pool.close()

    def on_unmount(self) -> None:
        self.action_stop()

    def action_stop(self) -> None:
        self.run.cancel()
        self._pool.close()

    @property
    def chosen(self) -> Point:
        """Until the GM picks one: the nearest so far, or else what the scenario has now."""
        finding = self._aim.finding(self.run.tallies) if self._request.is_aimed else None
        now = next((point for point in self._links if point == self._versions.now), self._versions.points[0])
        return self._picked or (finding.point if finding else now)

    def _pick(self, point: Point) -> None:
        self._picked = point

    def action_move(self, down: int, across: int) -> None:
        moved = (
            values[max(0, min(len(values) - 1, values.index(value) + step))]
            for (_knob, values), value, step in zip(self._versions.axes, self.chosen, (down, across), strict=False)
        )
        self.act(partial(self._pick, tuple(moved)))
        self._keep_in_sight()

    def _keep_in_sight(self) -> None:
        rows = enumerate(self._table.rows)
        line = next((line for line, row in rows if any(span.tone == "chosen" for span in row.spans)), 0)
        self._table.scroll_to(y=max(0, line - self._table.size.height * 2 // 3), animate=False)

    def action_grid(self) -> None:
        if len(axes := self._versions.axes) == 1:
            self.action_close()
            self.app.push_screen(NumberPicker(self.app_state, self._request, axes, self._aim))

    @property
    def _can_apply(self) -> bool:
        """The nearest so far is not an answer, but a value that the GM has picked is."""
        return not (self.run.is_running and self._request.is_aimed and self._picked is None)

    def action_apply(self) -> None:
        def apply() -> None:
            if not self._can_apply:
                self.say(_("Still searching. Wait, or stop it with {key}.").format(key=key_label("s")), "warn")
                return
            draft = self._request.draft
            point = self.chosen
            others = "".join(f" ({file.name})" for file in self._versions.apply(draft, point) - {draft.files.own})
            self.finish(_("Applied: {setting}.").format(setting=balance.setting_text(self._names, point) + others))

        self.act(apply)

    def _table_rows(self, width: int) -> list[Row]:
        run = self.run
        lines = balance.table(self._names, run.states, run.tallies, self._aim.side, self.chosen, self._links.get, width)
        return [Row(fit(line.spans, width)) for line in lines]

    def note_rows(self, width: int) -> list[Row]:
        run = self.run
        point = self.chosen
        status = [Span(fights_text(run.fights) + " …" * run.is_running, "dim")]
        if self._request.is_aimed and not run.is_running and (finding := self._aim.finding(run.tallies)):
            guess = Span(_("Stopped early, so this is only a guess."), "warn")
            status = [
                guess if run.is_cancelled else balance.verdict(self._names, self._aim, finding),
                Span(" "),
                *status,
            ]
        rows = wrap([Span(balance.setting_text(self._names, point), "strong")], width)
        if run.tallies[point].fights:
            rows += wrap(balance.outlook(run.states[point], run.tallies[point], self._aim.side), width)
        return [*rows, *(self.message_rows(width) or wrap(status, width))]

    def hints(self) -> Hints:
        stop = [("s", _("stop"))] if self.run.is_running else []
        apply = [("enter", _("apply it"))] if self._can_apply else []
        grid = [("g", _("a second number"))] if len(self._versions.axes) == 1 else []
        return [*apply, *stop, ("down", _("another value")), *grid, ("escape", _("close"))]
