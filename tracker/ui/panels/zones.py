"""The zone view: who is where, the ways between, and what hangs in the air."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from tracker.fight.state import Combatant, State
from tracker.rules.space import zones_in
from tracker.text.describe.definitions import condition_summary
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_label, label, rounds_label
from tracker.text.render.spans import Span, Tone, column, joined
from tracker.ui.input.keys import Key
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints, Mode, ModeHost
from tracker.ui.router.rows import Row, View, prose, scrolled, window, wrap


class ZoneAction(NamedTuple):
    """What a key does with the chosen zone."""

    key: str
    label: str
    run: Callable[[str], object]


def air_spans(state: State, zone: str) -> list[Span]:
    return joined(
        (
            Span(effect_label(state.scenario, name) + (f" ({rounds_label(left)})" if left else ""), "warn")
            for name, left in state.air.get(zone, {}).items()
        ),
        ", ",
    )


def people_in(state: State, zone: str | None) -> list[Combatant]:
    return [one for one in state.lineup() if one.sheet.zone == zone and one.in_play]


class ZoneView(Mode):
    is_large = True

    def __init__(
        self,
        host: ModeHost,
        state: Callable[[], State],
        tone_of: Callable[[State, Combatant], Tone],
        start: str | None,
        offers: Sequence[ZoneAction],
    ) -> None:
        super().__init__(host)
        self._state = state
        self._tone_of = tone_of
        self._offers = offers
        zones = zones_in(state())
        self._place = zones.index(start) if start in zones else 0
        self._top = 0
        self._follows = True

    def press(self, key: Key) -> None:
        zones = zones_in(self._state())
        offer = next((each for each in self._offers if each.key == key.name), None)
        if key.name in ("escape", "enter", "q", "\\"):
            self.close()
        elif key.name in ("pageup", "pagedown"):
            self.scroll(10 if key.name == "pagedown" else -10)
        elif key.name in ("up", "down") and zones:
            self.click(ToItem((self._place + (1 if key.name == "down" else -1)) % len(zones)))
        elif key.digit and key.digit <= len(zones):
            self.click(ToItem(key.digit - 1))
        elif offer is not None:
            offer.run(zones[min(self._place, len(zones) - 1)] if zones else "")

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self._place = link.place
            self._follows = True

    def scroll(self, rows: int) -> None:
        self.scroll_to(self._top + rows)

    def scroll_to(self, top: int) -> None:
        self._top = top
        self._follows = False

    def hints(self) -> Hints:
        choose = _("or 1–9: {what}").format(what=_("zone"))
        return [("escape", _("close")), ("down", choose), *((each.key, each.label) for each in self._offers)]

    def _person(self, state: State, one: Combatant) -> Span:
        notes = [*([] if one.standing else [label(one.status)]), *([_("cover")] if one.in_cover else [])]
        text = "▶" * (one.id == state.active) + one.name + (f" ({', '.join(notes)})" if notes else "")
        return Span(text.replace(" ", "\u00a0"), self._tone_of(state, one) if one.standing else "dim")

    def _lines(self, state: State, zone: str | None, in_full: bool) -> list[list[Span]]:
        people = [self._person(state, one) for one in people_in(state, zone)]
        people += [
            Span(_("{name} (round {round})").format(name=one.name, round=one.sheet.arrives), "dim")
            for one in state.everyone()
            if one.away and one.sheet.arrives and one.sheet.zone == zone
        ]
        who = joined(people, ", ") or [Span(_("nobody"), "dim")]
        if zone is None:
            return [who] if people else []
        links = state.scenario.zone[zone].next_to if state.scenario.zone else ()
        ways = [Span("↔ " + ", ".join(links), "dim")] if links else []
        air = air_spans(state, zone)
        if not in_full:
            return [joined(filter(None, (air, who, ways)))]
        rules = [
            [
                Span(effect_label(state.scenario, name) + (f" ({rounds_label(left)})" if left else ""), "warn"),
                Span(f": {condition_summary(state.scenario, name)}", "dim"),
            ]
            for name, left in state.air.get(zone, {}).items()
        ]
        return [who, *rules, *filter(None, [ways])]

    def _blocks(self, state: State, width: int, in_full: bool) -> list[list[Row]]:
        names: dict[str | None, str] = {zone: zone for zone in zones_in(state)}
        if self._lines(state, None, in_full):
            names[None] = _("no zone")
        name_width = min(width // 4, max(map(cell_len, names.values()))) + 2
        blocks = []
        for place, (zone, name) in enumerate(names.items()):
            is_chosen = place == self._place and zone is not None
            head = [
                Span("›" if is_chosen else " ", "accent"),
                Span(f"{place + 1 if zone is not None and place < 9 else ' '} ", "key"),
                Span(column(name, name_width - 2) + "  ", "dim" if zone is None else "strong"),
            ]
            lines = self._lines(state, zone, in_full)
            rows = [row for line in lines for row in wrap(line, max(8, width - name_width - 3))]
            link = None if zone is None else ToItem(place)
            margin = [Span(" " * (name_width + 3))]
            blocks.append([Row([*(margin if y else head), *row.spans], link, is_chosen) for y, row in enumerate(rows)])
        return blocks

    def view(self, width: int, height: int) -> View:
        state = self._state()
        head = self.host.message_rows(width)
        if not zones_in(state):
            return View([*head, *prose(_("Nobody here is in a zone."), width, "dim")], _("Zones"))
        room = max(1, height - len(head))
        blocks = self._blocks(state, width, in_full=True)
        if sum(map(len, blocks)) + len(blocks) - 1 <= room:
            blocks = [[*block, Row()] for block in blocks[:-1]] + blocks[-1:]
        elif sum(map(len, blocks)) > room:
            blocks = self._blocks(state, width, in_full=False)
        rows = [row for block in blocks for row in block]
        place = min(self._place, len(blocks) - 1)
        first = sum(map(len, blocks[:place]))
        for line in (first + len(blocks[place]) - 1, first) if self._follows else (None,):
            self._top = window(len(rows), room, self._top, line)
        return scrolled(rows, self._top, height, _("Zones"), head)
