"""A simulation, with its report filling in as it runs."""

import asyncio
from typing import ClassVar

from textual.binding import Binding, BindingType

from tracker.analysis.simulation.forecast import fight_commands
from tracker.analysis.simulation.running import Simulation
from tracker.analysis.simulation.workers import Workers, all_cores
from tracker.dice import new_seed
from tracker.fight.schema import readers
from tracker.session import Session
from tracker.storage.disk.paths import new_save_path
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.text.reports import forecast
from tracker.ui.app_state import AppState
from tracker.ui.fields import NumberField
from tracker.ui.router.rows import Row, paragraph_rows
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import ReaderDialog
from tracker.ui.screens.form import FormDialog

_BAR = 24
_SECONDS_BETWEEN_LOOKS = 0.2


class SimulationScreen(ReaderDialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "stop"), Binding("k", "keep")]

    def __init__(self, app_state: AppState, session: Session) -> None:
        self._session = session
        seed = new_seed() if app_state.seed is None else app_state.seed
        # A fight played in this process would hold up every key.
        self.simulation = Simulation(session.state, seed, pool=Workers(all_cores()))
        super().__init__(app_state, _("Simulation"), [("", self._report)])

    def on_mount(self) -> None:
        self.run_worker(self._follow())

    async def _follow(self) -> None:
        """Textual cancels it when the screen closes."""
        is_running = True
        while is_running:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            is_running = self.simulation.is_running
            self.handle(lambda: self.simulation.wait(0))

    def on_unmount(self) -> None:
        self.simulation.cancel()

    def _report(self, width: int) -> list[Row]:
        tally = self.simulation.tally
        fights = self.simulation.fights
        progress = [Span(forecast.fights_text(tally.fights), "strong")]
        if self.simulation.is_running:
            done = _BAR * tally.fights // fights
            progress = [Span("█" * done + "░" * (_BAR - done), "accent"), Span(f" {tally.fights} / {fights}")]
        return [Row(progress), *paragraph_rows(forecast.report(self._session.state, tally), width)]

    def hints(self) -> Hints:
        return [*([("s", _("stop"))] if self.simulation.is_running else []), ("k", _("keep a fight")), *super().hints()]

    def action_stop(self) -> None:
        self.simulation.cancel()

    def action_keep(self) -> None:
        session = self._session
        seed = self.simulation.seed
        tally = self.simulation.tally
        app_state = self.app_state
        number = NumberField(_("fight number"), 1, readers.Number(1, self.simulation.fights))

        def keep() -> str:
            chosen = number.value or 1
            kept = session.branch().played_on(fight_commands(session.state, seed, chosen))
            kept.save_to(path := new_save_path(app_state.saves, kept.heading.scenario.title), exactly=True)
            kept.close()
            return _("Fight {number} is kept as {path}.").format(number=chosen, path=path)

        examples = "; ".join(f"{forecast.result_label(result)}: {first}" for result, first in tally.examples.items())
        self.action_close()
        self.app.push_screen(FormDialog(app_state, _("Keep a fight"), [number], keep, examples))
