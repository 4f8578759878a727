"""The players' screen on a second terminal. It has the players' view of the fight and nothing else to show."""

from collections.abc import Sequence

from tracker.fight.history import Played
from tracker.storage.saves.index import SaveFollower
from tracker.text.describe.combatants import field_text
from tracker.text.describe.statuses import turn_lines
from tracker.text.language.i18n import _
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph, Span, joined
from tracker.ui.app_state import AppState
from tracker.ui.common import COMMON_ACTIONS
from tracker.ui.panels.log import LogPanel
from tracker.ui.panels.map_drawing import MapDrawing
from tracker.ui.panels.order import OrderPanel
from tracker.ui.router.links import Link, ToBand
from tracker.ui.router.page import Page
from tracker.ui.router.rows import Row, View, fit, paragraph_rows, prose, scrolled, spread

_SECONDS_BETWEEN_LOOKS = 0.25
# The map is drawn only if it leaves the log so many rows.
_FEWEST_LOG_ROWS = 6


class Watch(Page):
    """Follows a save that the table is writing, and shows what the players may know of it."""

    layout = (("action", "order"), ("log",))
    style = "watch"
    actions = COMMON_ACTIONS

    def __init__(self, app_state: AppState, follower: SaveFollower) -> None:
        super().__init__(app_state)
        self._follower = follower
        self._order = OrderPanel()
        self._view = PlayersView(follower.save.history)
        self._log = LogPanel(self._lines_of)

    def _lines_of(self, played: Played) -> list[Paragraph]:
        return self._view.folded(self._view.steps.index(played))

    def _catch_up(self) -> None:
        """Take in the save's news. The log keeps its scroll position, unless its old lines may have changed."""
        edition = self._view.edition
        self._view.refresh(self._follower.save.history)
        if self._view.edition != edition:
            self._log = LogPanel(self._lines_of)

    @property
    def tick_interval(self) -> float:
        return _SECONDS_BETWEEN_LOOKS

    def tick(self) -> bool:
        has_news = self._follower.has_news()
        if has_news:
            self._catch_up()
        return has_news

    def other_click(self, link: Link) -> None:
        if isinstance(link, ToBand):
            self._order.toggle([link.key])

    def _scrolled_by(self, panel: str) -> OrderPanel | LogPanel:
        """The mouse scrolls the log from anywhere but the order."""
        return self._order if panel == "order" else self._log

    def scroll_panel_to(self, panel: str, top: int) -> None:
        self._scrolled_by(panel).scroll_to(top)

    def scroll_panel(self, panel: str, rows: int) -> None:
        self._scrolled_by(panel).scroll(rows)

    def header(self, width: int) -> Sequence[Span]:
        state = self._view.state
        fields = joined(Span(field_text(kind, field), "warn") for kind, field in state.fields.items())
        return spread([Span(state.scenario.title, "strong")], fields, width)

    def panel_view(self, panel: str, width: int, height: int) -> View:
        state = self._view.state
        if panel == "order":
            return self._order.view(state, state.active, (), width, height)
        if panel == "log":
            return self._log_view(width, height)
        return self._turn_view(width, height)

    def _map_rows(self, width: int, room: int) -> list[Row]:
        """Draw the players' map with a rule under it, if they have one and it fits."""
        zone_map = self._view.zone_map()
        if zone_map is None:
            return []
        rows = [*MapDrawing(zone_map, width).rows, Row([Span("─" * width, "dim")])]
        return rows if len(rows) <= room else []

    def _log_view(self, width: int, height: int) -> View:
        steps = self._view.steps
        above = self._map_rows(width, height - _FEWEST_LOG_ROWS)
        log = self._log.view(steps, len(steps), lambda _width: [], width, height - len(above))
        title = _("Map and log") if above else _("Log")
        return log._replace(rows=[*above, *log.rows], title=title, subtitle="")

    def _turn_view(self, width: int, height: int) -> View:
        """Show whose turn it is, who is being waited for, and how the fight ended."""
        waiting = paragraph_rows((Paragraph([line]) for line in self._view.waiting_lines()), width)
        turn = [Row(fit([line], width)) for line in turn_lines(self._view.state)]
        turn += [Row(fit([Span(f"★ {goal}", "good")], width)) for goal in self._view.goals()]
        outcome = self._view.outcome()
        rows = [*self.message_rows(width), *turn[: max(1, height - len(waiting))], *waiting]
        if outcome:
            rows += prose(outcome.text, width, "strong")
        return scrolled(rows, 0, height, "")
