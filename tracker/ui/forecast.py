"""A simulation running over the page, with its report filling in."""

from tracker.analysis.simulation import Simulation
from tracker.dice import new_seed
from tracker.session import Session
from tracker.storage.paths import new_save_path
from tracker.text import forecast
from tracker.text.i18n import _
from tracker.text.spans import Span
from tracker.ui.keys import Key
from tracker.ui.kit.fields import Number
from tracker.ui.kit.form import Form
from tracker.ui.kit.lists import Pager
from tracker.ui.kit.page import Hints, Page
from tracker.ui.kit.rows import Row, paragraph_rows

_BAR = 24


class Forecast(Pager):
    def __init__(self, page: Page, session: Session) -> None:
        self._session = session
        self.simulation = Simulation(session.state, new_seed() if page.app_state.seed is None else page.app_state.seed)
        self._was_running = True
        super().__init__(page, _("Simulation"), [("", self._rows)])

    def _rows(self, width: int) -> list[Row]:
        self._was_running = self.simulation.is_running
        tally, fights = self.simulation.tally, self.simulation.fights
        progress = [Span(forecast.fights_text(tally.fights), "strong")]
        if self._was_running:
            done = _BAR * tally.fights // fights
            progress = [Span("█" * done + "░" * (_BAR - done), "accent"), Span(f" {tally.fights} / {fights}")]
        return [Row(progress), *paragraph_rows(forecast.report(self._session.state, tally), width)]

    @property
    def tick_interval(self) -> float | None:
        return 0.2 if self._was_running else None

    def tick(self) -> None:
        self.simulation.wait(0)

    def press(self, key: Key) -> None:
        if key.name == "s":
            self.simulation.cancel()
        elif key.name == "k":
            tally = self.simulation.tally
            number = Number("", _("fight number"), 1, 1, max(1, tally.fights))
            examples = "; ".join(
                f"{forecast.result_label(result)}: {first}" for result, first in tally.examples.items()
            )
            self.page.open(
                Form(self.page, _("Keep a fight"), [number], lambda: self._keep(number.value or 1), examples)
            )
        else:
            super().press(key)

    def _keep(self, number: int) -> None:
        app_state = self.page.app_state
        kept = self._session.branch().played_on(
            forecast.fight_script(self._session.state, self.simulation.seed, number)
        )
        kept.save_to(path := new_save_path(app_state.saves, kept.heading.scenario.title), exactly=True)
        kept.close()
        self.page.say(_("Fight {number} is kept as {path}.").format(number=number, path=path), "good")

    def hints(self) -> Hints:
        return [*([("s", _("stop"))] if self._was_running else []), ("k", _("keep a fight")), *super().hints()]

    def leave(self) -> None:
        self.simulation.cancel()
