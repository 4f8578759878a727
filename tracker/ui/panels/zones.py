"""The zone view, which shows who is where, which zones adjoin, and what hangs in the air of each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tracker.fight.state import Combatant, State
from tracker.text.describe.definitions import condition_summary
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_label
from tracker.text.maps.model import air_text, gm_map, zones_in_steady_order
from tracker.text.render.spans import Span, joined
from tracker.ui.input.keys import Key
from tracker.ui.panels.map_drawing import MapDrawing
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints, Mode, ModeHost
from tracker.ui.router.rows import Row, View, prose, scrolled, window, wrap


class ZoneAction(NamedTuple):
    """What a key does with the chosen zone."""

    key: str
    label: str
    run: Callable[[str], object]


def air_spans(state: State, zone: str) -> list[Span]:
    """List the conditions in a zone's air, such as smoke, with the rounds that each has left."""
    air = state.air.get(zone, {})
    return joined(
        (Span(air_text(state, condition, rounds_left), "warn") for condition, rounds_left in air.items()), ", "
    )


def combatants_in_zone(state: State, zone: str | None) -> list[Combatant]:
    return [combatant for combatant in state.lineup() if combatant.sheet.zone == zone and combatant.in_play]


class ZoneView(Mode):
    """Draws the map, and lets the GM choose one and act on it."""

    is_large = True

    def __init__(
        self,
        host: ModeHost,
        state: Callable[[], State],
        start: str | None,
        actions: Sequence[ZoneAction],
    ) -> None:
        super().__init__(host)
        self._state = state
        self._actions = actions
        zones = zones_in_steady_order(state())
        self._chosen = zones.index(start) if start in zones else 0
        self._top = 0
        # Whether the chosen zone is kept in sight. Scrolling turns it off.
        self._follows_chosen = True

    def press(self, key: Key) -> None:
        zones = zones_in_steady_order(self._state())
        if key.name in ("escape", "enter", "q", "\\"):
            self.close()
        elif key.name == "pageup":
            self.scroll(-10)
        elif key.name == "pagedown":
            self.scroll(10)
        elif key.name == "up" and zones:
            self._choose((self._chosen - 1) % len(zones))
        elif key.name == "down" and zones:
            self._choose((self._chosen + 1) % len(zones))
        elif key.digit and key.digit <= len(zones):
            self._choose(key.digit - 1)
        else:
            self._run_action(key, zones)

    def _choose(self, index: int) -> None:
        self._chosen = index
        self._follows_chosen = True

    def _run_action(self, key: Key, zones: Sequence[str]) -> None:
        zone = ""
        if zones:
            zone = zones[min(self._chosen, len(zones) - 1)]
        for action in self._actions:
            if action.key == key.name:
                action.run(zone)
                return

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self._choose(link.place)

    def scroll(self, rows: int) -> None:
        self.scroll_to(self._top + rows)

    def scroll_to(self, top: int) -> None:
        self._top = top
        self._follows_chosen = False

    def hints(self) -> Hints:
        choose = _("or 1–9: {what}").format(what=_("zone"))
        action_hints = [(action.key, action.label) for action in self._actions]
        return [("escape", _("close")), ("down", choose), *action_hints]

    def view(self, width: int, height: int) -> View:
        state = self._state()
        head = self.host.message_rows(width)
        zone_map = gm_map(state)
        if not zone_map.zones:
            return View([*head, *prose(_("Nobody here is in a zone."), width, "dim")], _("Zones"))
        room = max(1, height - len(head))
        drawing = MapDrawing(zone_map, width, min(self._chosen, len(zone_map.zones) - 1))
        rows = drawing.rows + _air_notes(state, width)
        if self._follows_chosen:
            # The first row comes second, so that it wins if both cannot be in sight.
            self._top = window(len(rows), room, self._top, drawing.chosen_rows[-1])
            self._top = window(len(rows), room, self._top, drawing.chosen_rows[0])
        else:
            self._top = window(len(rows), room, self._top)
        return scrolled(rows, self._top, height, _("Zones"), head)


def _air_notes(state: State, width: int) -> list[Row]:
    """Say what each condition that hangs in the air does."""
    scenario = state.scenario
    rows = []
    for condition in dict.fromkeys(name for conditions in state.air.values() for name in conditions):
        name = Span(f"≈ {effect_label(scenario, condition)}", "warn")
        rows += wrap([name, Span(f": {condition_summary(scenario, condition)}", "dim")], width, hang=2)
    return rows
