"""The dialog that simulates the fight many times and reports the results."""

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

_BAR_WIDTH = 24
_POLL_SECONDS = 0.2


class SimulationScreen(ReaderDialog):
    """A simulation's report, which fills in as the fights are played."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "stop"), Binding("k", "keep")]

    def __init__(self, app_state: AppState, session: Session) -> None:
        self._session = session
        seed = new_seed() if app_state.seed is None else app_state.seed
        # A fight played in this process would hold up every key.
        self.simulation = Simulation(session.state, seed, pool=Workers(all_cores()))
        super().__init__(app_state, _("Simulation"), [("", self._report_rows)])

    def on_mount(self) -> None:
        self.run_worker(self._poll())

    async def _poll(self) -> None:
        """Redraw the report until the simulation ends. Textual cancels this when the screen closes."""
        is_running = True
        while is_running:
            await asyncio.sleep(_POLL_SECONDS)
            is_running = self.simulation.is_running
            self.handle(lambda: self.simulation.wait(0))

    def on_unmount(self) -> None:
        self.simulation.cancel()

    def _report_rows(self, width: int) -> list[Row]:
        tally = self.simulation.tally
        total = self.simulation.fights
        if self.simulation.is_running:
            filled = _BAR_WIDTH * tally.fights // total
            bar = "█" * filled + "░" * (_BAR_WIDTH - filled)
            progress = [Span(bar, "accent"), Span(f" {tally.fights} / {total}")]
        else:
            progress = [Span(forecast.fights_text(tally.fights), "strong")]
            if tally.fights < total:
                progress.append(Span(" · " + _("stopped short of {total}").format(total=total), "dim"))
        report = forecast.report(self._session.state, tally)
        return [Row(progress), *paragraph_rows(report, width)]

    def hints(self) -> Hints:
        hints = [("k", _("keep a fight")), *super().hints()]
        if self.simulation.is_running:
            hints.insert(0, ("s", _("stop")))
        return hints

    def action_stop(self) -> None:
        self.simulation.cancel()

    def action_keep(self) -> None:
        """Close, and ask which of the simulated fights to keep as a save."""
        number_field = NumberField(_("fight number"), 1, readers.Number(1, self.simulation.fights))
        examples = []
        for result, number in self.simulation.tally.examples.items():
            examples.append(f"{forecast.result_label(result)}: {number}")

        def submit() -> str:
            return self._save_fight(number_field.value or 1)

        self.action_close()
        self.app.push_screen(FormDialog(self.app_state, _("Keep a fight"), [number_field], submit, "; ".join(examples)))

    def _save_fight(self, number: int) -> str:
        """Play one simulated fight again, save it, and return a message that says where."""
        branch = self._session.branch()
        commands = fight_commands(self._session.state, self.simulation.seed, number)
        played = branch.played_on(commands)
        played.mark_simulated()
        path = new_save_path(self.app_state.saves, played.heading.scenario.title)
        played.save_to(path, exactly=True)
        played.close()
        return _("Fight {number} is kept as {path}.").format(number=number, path=path)
