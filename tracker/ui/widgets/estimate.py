"""A live estimate of how the encounter will go. Another process simulates the fights, so no key waits."""

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING

from tracker.dice import new_seed
from tracker.errors import TrackerError
from tracker.fight.scenario import Scenario
from tracker.fight.state import opening_state
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.router.rows import Row, wrap
from tracker.ui.widgets.lines import Lines

if TYPE_CHECKING:
    from tracker.analysis.simulation.runs import Run
    from tracker.analysis.simulation.workers import Workers

# Edits come in bursts, and only the last is worth simulating.
SECONDS_AFTER_AN_EDIT = 0.3
_SECONDS_BETWEEN_REDRAWS = 0.25


class Estimate(Lines):
    """A line of text that grows more exact as more fights are simulated."""

    def __init__(self, seed: int | None, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(self._rows, id, classes)
        # One seed throughout, so that undoing an edit brings the same figures back.
        self._seed = new_seed() if seed is None else seed
        self._scenario: Scenario | None = None
        self._pool: Workers | None = None
        self._side = ""
        self.run: Run | None = None

    def show(self, scenario: Scenario | None) -> None:
        """Start estimating the scenario, unless it is unchanged. Pass None while the file has faults."""
        if scenario is self._scenario or scenario == self._scenario:
            self._scenario = scenario
            return
        self._cancel_run()
        self._scenario = scenario
        self.run = None
        if scenario is not None:
            self.run_worker(self._simulate, exclusive=True)  # type: ignore[arg-type]
        self.redraw()

    def _cancel_run(self) -> None:
        self.workers.cancel_node(self)
        if self.run is not None:
            self.run.cancel()

    def _close_pool(self) -> None:
        if self._pool is not None:
            self._pool.close()
            self._pool = None

    def on_unmount(self) -> None:
        self._cancel_run()
        self._close_pool()

    async def _simulate(self) -> None:
        """Start a run, and redraw until it ends."""
        await asyncio.sleep(SECONDS_AFTER_AN_EDIT)
        # The simulator is slow to import.
        await asyncio.to_thread(import_module, "tracker.text.reports.balance")
        from tracker.analysis.simulation.balance import players_side, until_precise
        from tracker.analysis.simulation.runs import Run
        from tracker.analysis.simulation.workers import Workers

        assert self._scenario is not None
        state = opening_state(self._scenario)
        self._pool = self._pool or Workers(1)
        self._side = players_side(state)
        # Nothing is varied, so the run has one point, the empty one.
        run = Run([()], lambda _point: state, until_precise(self._side), self._seed, self._pool)
        self.run = run
        is_running = True
        while is_running:
            await asyncio.sleep(_SECONDS_BETWEEN_REDRAWS)
            is_running = run.is_running
            self.redraw()
        if run.error is not None and not isinstance(run.error, TrackerError):
            # The process may have been killed. The next edit starts another.
            self._close_pool()

    def _spans(self) -> list[Span]:
        run = self.run
        if self._scenario is None:
            return [Span(_("No estimate while the file has faults."), "dim")]
        if run is not None and run.error is not None:
            if isinstance(run.error, TrackerError):
                return [Span(_("An estimate needs two sides."), "dim")]
            return [Span(_("The estimate failed."), "dim")]
        if run is None or not run.fights:
            return [Span(_("estimating…"), "dim")]
        from tracker.text.reports.balance import outlook

        spans = outlook(run.states[()], run.tallies[()], self._side)
        ending = " …" if run.is_running else ""
        return [*spans, Span(ending, "dim")]

    def _rows(self, width: int) -> list[Row]:
        return wrap(self._spans(), width)
