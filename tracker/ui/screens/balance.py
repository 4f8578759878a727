"""The dialogs that simulate a scenario with one or two of its numbers changed.

The GM picks a parameter, gives its range, and chooses among the results. Varying simulates every value in the range.
Balancing searches for the value that gives one side a wanted chance to win.
"""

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

_POLL_SECONDS = 0.25


def _parameter_label(parameter: Parameter) -> str:
    words = parameter_words(parameter, language() == "ru")
    keys = " ".join(words).replace("_", " ")
    if parameter.name:
        return f"{parameter.name}: {keys}"
    return keys


class ParameterPicker(PickerDialog):
    """The list of a scenario's parameters, to choose the one to vary."""

    def __init__(
        self, app_state: AppState, request: requests.Balance, axes: Sequence[Axis] = (), aim: Search | None = None
    ) -> None:
        """When this picks a second parameter, `axes` and `aim` are those given with the first."""
        self._request = request
        self._axes = axes
        self._aim = aim
        items = [self._choice_item(parameter) for parameter in self._free_parameters()]
        title = _("Against which second number?") if axes else _("Which number may change?")
        super().__init__(app_state, title, items)

    def _free_parameters(self) -> list[Parameter]:
        """List the parameters that are not varied yet. The opposition's come first, as a GM mostly changes those."""
        files = self._request.draft.files
        state = opening_state(files.valid_scenario())
        require_two_sides(state)
        party_side = players_side(state)

        def sort_key(parameter: Parameter) -> tuple[bool, ...]:
            if parameter.section != "combatant":
                return (True,)
            sheet = parameter.holder.thing
            is_in_party = sheet.player or sheet.side == party_side
            is_selected = parameter.name == self._request.who
            return False, is_in_party, not is_selected

        assert files.reading is not None
        varied = {parameter for parameter, _values in self._axes}
        free = [parameter for parameter in list_parameters(files.reading) if parameter not in varied]
        return sorted(free, key=sort_key)

    def _choice_item(self, parameter: Parameter) -> ChoiceItem:
        value = "—" if parameter.value is None else str(parameter.value)
        section = local_word(ROOT.words, parameter.section)
        english = parameter_words(parameter, False)
        russian = parameter_words(parameter, True)
        return ChoiceItem(
            [Span(_parameter_label(parameter))],
            partial(self._ask_for_range, parameter),
            aside=[Span(value, "dim")],
            words=" ".join([parameter.section, section, *english, *russian]),
            section=capital(section),
        )

    def _ask_for_range(self, parameter: Parameter) -> None:
        self.app.push_screen(RangeForm(self.app_state, self._request, parameter, self._axes, self._aim))


class RangeForm(FormDialog):
    """The form for a parameter's range. With the first parameter it also asks what to aim at."""

    def __init__(
        self,
        app_state: AppState,
        request: requests.Balance,
        parameter: Parameter,
        axes: Sequence[Axis],
        aim: Search | None,
    ) -> None:
        self._request = request
        self._parameter = parameter
        self._axes = axes
        self._aim = aim
        state = opening_state(request.draft.files.valid_scenario())
        suggested = usual_range(parameter)
        sides = {side: team_label(side) for side in teams_left(state)}
        self._low = NumberField(_("lowest"), suggested[0], parameter.reader)
        self._high = NumberField(_("highest"), suggested[-1], parameter.reader)
        self._win_percent = NumberField(_("chance to win, %"), USUAL_AIM, readers.Number(1, 99))
        self._side = PickField(_("side"), sides, players_side(state))
        self._has_second = FlagField(_("and a second number"), key="g")

        fields: list[Field] = [self._low, self._high]
        if not axes:
            if request.is_aimed:
                fields.append(self._win_percent)
            fields += [self._side, self._has_second]
        about = ""
        if parameter.value is not None:
            about = _("It is {value} now.").format(value=parameter.value)
        super().__init__(app_state, _parameter_label(parameter), fields, about=about)

    def submit(self) -> None:
        low = self._low.value
        high = self._high.value
        win_percent = self._win_percent.value
        if low is None or high is None or win_percent is None:
            raise TrackerError(_("Fill in every number."))
        values = range(min(low, high), max(low, high) + 1)
        axes = [*self._axes, (self._parameter, values)]
        aim = self._aim or Search(self._side.value, win_percent / 100)
        files = self._request.draft.files
        # This checks the range, so it is made even when a second parameter follows.
        versions = ScenarioVersions(files.read_varied, files.valid_scenario(), axes)
        next_dialog: Dialog
        if self._has_second.value:
            next_dialog = ParameterPicker(self.app_state, self._request, axes, aim)
        else:
            next_dialog = BalanceScreen(self.app_state, self._request, versions, aim)
        self.action_close()
        self.app.push_screen(next_dialog)


class BalanceScreen(Dialog):
    """The table of results, which fills in as fights are simulated. Any version in it can be applied to the draft."""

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
        title = _("Balancing") if request.is_aimed else _("Varying")
        super().__init__(app_state, title, "full")
        self._request = request
        self._versions = versions
        self._aim = aim
        self._labels = [_parameter_label(parameter) for parameter, _values in versions.axes]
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
        self.run_worker(self._poll())

    async def _poll(self) -> None:
        """Redraw the results until the run ends. Textual cancels this when the screen closes."""
        is_running = True
        while is_running:
            await asyncio.sleep(_POLL_SECONDS)
            is_running = self.run.is_running
            if self._can_apply and self.message and self.message.tone == "warn":
                # "Still searching" is no longer true.
                self.message = None
            self.handle(lambda: self.run.wait(0))
            if self._picked is None:
                self._scroll_to_chosen()
        self._pool.close()

    def on_unmount(self) -> None:
        self.action_stop()

    def action_stop(self) -> None:
        self.run.cancel()
        self._pool.close()

    @property
    def chosen(self) -> Point:
        """The highlighted version: the GM's pick, or else the nearest to the aim so far, or else the present one."""
        if self._picked:
            return self._picked
        if self._request.is_aimed:
            finding = self._aim.finding(self.run.tallies)
            if finding:
                return finding.point
        for point in self._versions.points:
            if point == self._versions.now:
                return point
        return self._versions.points[0]

    def _pick(self, point: Point) -> None:
        self._picked = point

    def action_move(self, down: int, across: int) -> None:
        """Pick a neighbouring cell. The first axis runs down the table, and any second one across it."""
        point = []
        for (_parameter, values), value, step in zip(self._versions.axes, self.chosen, (down, across), strict=False):
            index = values.index(value) + step
            index = max(0, min(len(values) - 1, index))
            point.append(values[index])
        self.act(partial(self._pick, tuple(point)))
        self._scroll_to_chosen()

    def _chosen_line(self) -> int:
        for line, row in enumerate(self._table.rows):
            if any(span.tone == "chosen" for span in row.spans):
                return line
        return 0

    def _scroll_to_chosen(self) -> None:
        lines_above = self._table.size.height * 2 // 3
        self._table.scroll_to(y=max(0, self._chosen_line() - lines_above), animate=False)

    def action_grid(self) -> None:
        """Go on to pick a second parameter."""
        axes = self._versions.axes
        if len(axes) == 1:
            self.action_close()
            self.app.push_screen(ParameterPicker(self.app_state, self._request, axes, self._aim))

    @property
    def _can_apply(self) -> bool:
        """Whether `chosen` is an answer. The GM's pick always is, but the nearest so far in a search is not."""
        is_searching = self.run.is_running and self._request.is_aimed
        return not is_searching or self._picked is not None

    def action_apply(self) -> None:
        self.act(self._apply_chosen)

    def _apply_chosen(self) -> None:
        if not self._can_apply:
            self.say(_("Still searching. Wait, or stop it with {key}.").format(key=key_label("s")), "warn")
            return
        draft = self._request.draft
        point = self.chosen
        changed_files = self._versions.apply(draft, point)
        setting = balance.setting_text(self._labels, point)
        for file in changed_files - {draft.files.own}:
            setting += f" ({file.name})"
        self.finish(_("Applied: {setting}.").format(setting=setting))

    def _table_rows(self, width: int) -> list[Row]:
        run = self.run
        side = self._aim.side
        lines = balance.table(self._labels, run.states, run.tallies, side, self.chosen, self._links.get, width)
        return [Row(fit(line.spans, width)) for line in lines]

    def _status_spans(self) -> list[Span]:
        """Say how many fights were played, and give the verdict once a search has ended."""
        run = self.run
        progress = fights_text(run.fights)
        if run.is_running:
            progress += " …"
        spans = [Span(progress, "dim")]
        if not self._request.is_aimed or run.is_running:
            return spans
        finding = self._aim.finding(run.tallies)
        if not finding:
            return spans
        if run.is_cancelled:
            verdict = Span(_("Stopped early, so this is only a guess."), "warn")
        else:
            verdict = balance.verdict(self._labels, self._aim, finding)
        return [verdict, Span(" "), *spans]

    def note_rows(self, width: int) -> list[Row]:
        run = self.run
        point = self.chosen
        status = self._status_spans()
        rows = wrap([Span(balance.setting_text(self._labels, point), "strong")], width)
        if run.tallies[point].fights:
            outlook = balance.outlook(run.states[point], run.tallies[point], self._aim.side)
            rows += wrap(outlook, width)
        rows += self.message_rows(width) or wrap(status, width)
        return rows

    def hints(self) -> Hints:
        hints = []
        if self._can_apply:
            hints.append(("enter", _("apply it")))
        if self.run.is_running:
            hints.append(("s", _("stop")))
        hints.append(("down", _("another value")))
        if len(self._versions.axes) == 1:
            hints.append(("g", _("a second number")))
        hints.append(("escape", _("close")))
        return hints
