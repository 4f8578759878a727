"""The zone view, which shows who is where, which zones adjoin, and what hangs in the air of each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from tracker.fight.state import Combatant, State
from tracker.rules.zones import zones_in
from tracker.text.describe.definitions import condition_summary
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_label, label, rounds_label
from tracker.text.render.spans import Span, Tone, column, joined
from tracker.ui.input.keys import Key
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints, Mode, ModeHost
from tracker.ui.router.rows import Row, View, prose, scrolled, unbreakable, window, wrap

# Only so many zones can be chosen with a digit.
_NUMBERED_ZONES = 9


class ZoneAction(NamedTuple):
    """What a key does with the chosen zone."""

    key: str
    label: str
    run: Callable[[str], object]


def _air_span(state: State, condition: str, rounds_left: int | None) -> Span:
    text = effect_label(state.scenario, condition)
    if rounds_left:
        text += f" ({rounds_label(rounds_left)})"
    return Span(text, "warn")


def air_spans(state: State, zone: str) -> list[Span]:
    """List the conditions in a zone's air, such as smoke, with the rounds that each has left."""
    air = state.air.get(zone, {})
    return joined((_air_span(state, condition, rounds_left) for condition, rounds_left in air.items()), ", ")


def combatants_in_zone(state: State, zone: str | None) -> list[Combatant]:
    return [combatant for combatant in state.lineup() if combatant.sheet.zone == zone and combatant.in_play]


class ZoneView(Mode):
    """Lists the zones, and lets the GM choose one and act on it."""

    is_large = True

    def __init__(
        self,
        host: ModeHost,
        state: Callable[[], State],
        tone_of: Callable[[State, Combatant], Tone],
        start: str | None,
        actions: Sequence[ZoneAction],
    ) -> None:
        super().__init__(host)
        self._state = state
        self._tone_of = tone_of
        self._actions = actions
        zones = zones_in(state())
        self._chosen = zones.index(start) if start in zones else 0
        self._top = 0
        # Whether the chosen zone is kept in sight. Scrolling turns it off.
        self._follows_chosen = True

    def press(self, key: Key) -> None:
        zones = zones_in(self._state())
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
        if not zones_in(state):
            return View([*head, *prose(_("Nobody here is in a zone."), width, "dim")], _("Zones"))
        room = max(1, height - len(head))
        blocks = self._fitting_blocks(state, width, room)
        rows = [row for block in blocks for row in block]
        if self._follows_chosen:
            chosen = min(self._chosen, len(blocks) - 1)
            first_row = sum(map(len, blocks[:chosen]))
            last_row = first_row + len(blocks[chosen]) - 1
            # The first row comes second, so that it wins if both cannot be in sight.
            self._top = window(len(rows), room, self._top, last_row)
            self._top = window(len(rows), room, self._top, first_row)
        else:
            self._top = window(len(rows), room, self._top)
        return scrolled(rows, self._top, height, _("Zones"), head)

    def _fitting_blocks(self, state: State, width: int, room: int) -> list[list[Row]]:
        """Lay out the zones in full with gaps between them, else in full with no gaps, else briefly."""
        blocks = self._blocks(state, width, in_full=True)
        row_count = sum(map(len, blocks))
        if row_count > room:
            return self._blocks(state, width, in_full=False)
        if row_count + len(blocks) - 1 <= room:
            for block in blocks[:-1]:
                block.append(Row())
        return blocks

    def _blocks(self, state: State, width: int, in_full: bool) -> list[list[Row]]:
        """Lay out a block of rows for each zone, and a last one for any combatants that are in no zone."""
        names: dict[str | None, str] = {zone: zone for zone in zones_in(state)}
        if self._lines(state, None, in_full):
            names[None] = _("no zone")
        name_width = min(width // 4, max(map(cell_len, names.values())))
        # A cursor and a digit with its space stand before the name, and two spaces after it.
        margin_width = name_width + 5
        blocks = []
        for index, (zone, name) in enumerate(names.items()):
            is_chosen = index == self._chosen and zone is not None
            cursor = "›" if is_chosen else " "
            digit = " "
            tone: Tone = "dim"
            link = None
            if zone is not None:
                tone = "strong"
                link = ToItem(index)
                if index < _NUMBERED_ZONES:
                    digit = str(index + 1)
            margin = [Span(cursor, "accent"), Span(f"{digit} ", "key"), Span(column(name, name_width) + "  ", tone)]
            block = []
            for line in self._lines(state, zone, in_full):
                for row in wrap(line, max(8, width - margin_width)):
                    block.append(Row([*margin, *row.spans], link, is_chosen))
                    margin = [Span(" " * margin_width)]
            blocks.append(block)
        return blocks

    def _lines(self, state: State, zone: str | None, in_full: bool) -> list[list[Span]]:
        """Describe a zone: who is in it, its air and its neighbours. In full, each has lines of its own."""
        people = self._people(state, zone)
        if zone is None:
            return [people] if people else []
        if not people:
            people = [Span(_("nobody"), "dim")]
        neighbours = []
        if state.scenario.zone and state.scenario.zone[zone].next_to:
            neighbours.append(Span("↔ " + ", ".join(state.scenario.zone[zone].next_to), "dim"))
        if not in_full:
            return [joined(filter(None, (air_spans(state, zone), people, neighbours)))]
        lines = [people]
        for condition, rounds_left in state.air.get(zone, {}).items():
            summary = Span(f": {condition_summary(state.scenario, condition)}", "dim")
            lines.append([_air_span(state, condition, rounds_left), summary])
        if neighbours:
            lines.append(neighbours)
        return lines

    def _people(self, state: State, zone: str | None) -> list[Span]:
        """List those who are in a zone, and then those who will arrive in it."""
        spans = [self._person(state, combatant) for combatant in combatants_in_zone(state, zone)]
        for combatant in state.everyone():
            sheet = combatant.sheet
            if combatant.away and sheet.arrives and sheet.zone == zone:
                spans.append(Span(_("{name} (round {round})").format(name=combatant.name, round=sheet.arrives), "dim"))
        return joined(spans, ", ")

    def _person(self, state: State, combatant: Combatant) -> Span:
        notes = []
        if combatant.standing:
            tone = self._tone_of(state, combatant)
        else:
            tone = "dim"
            notes.append(label(combatant.status))
        if combatant.in_cover:
            notes.append(_("cover"))
        text = combatant.name
        if combatant.id == state.active:
            text = f"▶{text}"
        if notes:
            text += f" ({', '.join(notes)})"
        return Span(unbreakable(text), tone)
