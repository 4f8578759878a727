"""The players' screen on a second terminal. It has the players' view of the fight and nothing else to show."""

from collections.abc import Sequence

from tracker.storage.saves.index import Follower
from tracker.text.describe.combatants import field_text
from tracker.text.describe.statuses import turn_lines
from tracker.text.language.i18n import _
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph, Span, joined
from tracker.ui.app_state import AppState
from tracker.ui.common import COMMON
from tracker.ui.panels.log import LogPanel
from tracker.ui.panels.order import OrderPanel
from tracker.ui.router.links import Link, ToBand
from tracker.ui.router.page import Page
from tracker.ui.router.rows import Row, View, fit, paragraph_rows, prose, scrolled, spread


class Watch(Page):
    layout = (("action", "order"), ("log",))
    style = "watch"
    actions = COMMON

    def __init__(self, app_state: AppState, follower: Follower) -> None:
        super().__init__(app_state)
        self._follower = follower
        self._order = OrderPanel()
        self._view = PlayersView(follower.save.history)
        self._log = LogPanel(self._view.narrate)

    def _look(self) -> None:
        """Whoever has scrolled back keeps their place, unless those lines may have changed."""
        edition = self._view.edition
        self._view.refresh(self._follower.save.history)
        if self._view.edition != edition:
            self._log = LogPanel(self._view.narrate)

    @property
    def tick_interval(self) -> float:
        return 0.25

    def tick(self) -> bool:
        has_news = self._follower.has_news()
        if has_news:
            self._look()
        return has_news

    def other_click(self, link: Link) -> None:
        if isinstance(link, ToBand):
            self._order.toggle([link.key])

    def scroll_panel_to(self, panel: str, top: int) -> None:
        (self._order if panel == "order" else self._log).scroll_to(top)

    def scroll_panel(self, panel: str, rows: int) -> None:
        (self._order if panel == "order" else self._log).scroll(rows)

    def header(self, width: int) -> Sequence[Span]:
        state = self._view.state
        fields = joined(Span(field_text(kind, field), "warn") for kind, field in state.fields.items())
        return spread([Span(state.scenario.title, "strong")], fields, width)

    def panel_view(self, panel: str, width: int, height: int) -> View:
        state = self._view.state
        steps = self._view.steps
        if panel == "order":
            return self._order.view(state, state.active, (), width, height)
        if panel == "log":
            return self._log.view(steps, len(steps), lambda _width: [], width, height)._replace(
                title=_("Log"), subtitle=""
            )
        waiting = paragraph_rows((Paragraph([line]) for line in self._view.waiting_lines()), width)
        turn = [Row(fit([line], width)) for line in turn_lines(state)]
        outcome = self._view.outcome()
        rows = [*self.message_rows(width), *turn[: max(1, height - len(waiting))], *waiting]
        rows += prose(outcome.text, width, "strong") if outcome else []
        return scrolled(rows, 0, height, "")
