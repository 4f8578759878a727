"""The players' screen on a second terminal. It has the players' view of the fight and nothing else to show."""

from collections.abc import Sequence

from tracker.storage.save_index import Follower
from tracker.text.describe import field_text
from tracker.text.i18n import _
from tracker.text.players import PlayersView
from tracker.text.spans import Span, joined
from tracker.text.statuses import turn_lines
from tracker.ui.app_state import AppState
from tracker.ui.common import COMMON
from tracker.ui.fight.log import LogPanel
from tracker.ui.fight.order import OrderPanel
from tracker.ui.kit.page import Page
from tracker.ui.kit.rows import Row, View, fit, spread


class Watch(Page):
    layout = (("action", "order"), ("log",))
    style = "watch"
    actions = COMMON

    def __init__(self, app_state: AppState, follower: Follower) -> None:
        super().__init__(app_state)
        self._follower, self._order = follower, OrderPanel()
        self._look()

    def _look(self) -> None:
        self._view = PlayersView(self._follower.save.history)
        self._log = LogPanel(self._view.narrate)

    @property
    def tick_interval(self) -> float:
        return 0.25

    def tick(self) -> None:
        if self._follower.has_news():
            self._look()

    def scroll_panel(self, panel: str, rows: int) -> None:
        (self._order if panel == "order" else self._log).scroll(rows)

    def header(self, width: int) -> Sequence[Span]:
        state = self._view.state
        fields = joined(Span(field_text(kind, field), "warn") for kind, field in state.fields.items())
        return spread([Span(state.scenario.title, "strong")], fields, width)

    def panel_view(self, panel: str, width: int, height: int) -> View:
        state, steps = self._view.state, self._view.steps
        if panel == "order":
            return self._order.view(state, state.active, (), width, height)
        if panel == "log":
            return View(self._log.view(steps, len(steps), list, width, height).rows, _("Log"))
        return View([*self.message_rows(width), *(Row(fit([line], width)) for line in turn_lines(state))])
