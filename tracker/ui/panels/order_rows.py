"""How one combatant, or a folded band of them, is drawn in the order panel."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from tracker.fight.spelling import name_parts
from tracker.fight.state import Combatant, State
from tracker.text.describe.statuses import MOST_PIPS, action_pips, brief_statuses, cover_chips, statuses
from tracker.text.language.i18n import _, language, ngettext
from tracker.text.language.labels import effect_label
from tracker.text.render.spans import Span, Tone, clip, column
from tracker.ui.panels.folding import DEAD, Band
from tracker.ui.panels.pointing import Tag
from tracker.ui.panels.row_abbreviation import Wording, squeezed
from tracker.ui.router.links import ToBand, ToCombatant
from tracker.ui.router.rows import Row, fit, flow, spread, width_of

# By id and terseness: the rows, after the combatant, the scenario and all else that they were made from.
Drawn = dict[tuple[int, bool], tuple[tuple[object, ...], list[Row]]]
# What the players call it, where that is not its name.
OtherLabel = Callable[[Combatant], str | None]

_WIDE = 50
_HANG = 9


def _shared(values: Collection[object]) -> str:
    first, *others = set(values)
    return "" if others or first is None else str(first)


def _initiative(one: Combatant) -> int | None:
    if one.initiative is None:
        return one.sheet.initiative
    return one.initiative


def _zone_of(members: Sequence[Combatant]) -> str:
    """Where most of them are, with a plus if some are elsewhere."""
    zones = Counter(one.sheet.zone for one in members).most_common()
    if zones and zones[0][0]:
        return f"{zones[0][0]}{'+' * (len(zones) > 1)}"
    return ""


def _with_commas(chips: Sequence[Span]) -> list[Span]:
    return [*(chip._replace(text=f"{chip.text},") for chip in chips[:-1]), *chips[-1:]]


@dataclass
class RowMaker:
    state: State
    # By id: each one's place in the order, from 1; and its tag, unless the page takes no keys.
    places: dict[int, int]
    tags: Sequence[Tag] | None
    focus: int | None
    marked: Collection[int]
    tone_of: Callable[[State, Combatant], Tone]
    width: int
    name_width: int
    tag_width: int
    # The panel keeps these from key to key, since a command changes few combatants.
    drawn: Drawn
    other_label: OtherLabel

    def _start(self, cursor: str, number: str, is_marked: bool, initiative: str, tag: str) -> list[Span]:
        return [
            Span(cursor, "accent"),
            Span(f"{number:>{len(str(len(self.places)))}}", "chosen" if is_marked else "key"),
            Span("✓" if is_marked else " ", "accent"),
            Span(f"{initiative:>2} ", "dim"),
            *([] if self.tags is None else [Span(f"{tag:<{self.tag_width}} ", "key")]),
        ]

    def combatant(self, one: Combatant, mark: str, is_terse: bool) -> list[Row]:
        """`mark` ties it to the row above."""
        state = self.state
        who = one.id
        sizes = self.width, self.name_width, self.tag_width, len(self.places)
        roles = who == state.active, who == self.focus, who in self.marked
        looks = self.places[who], self.tags and str(self.tags[who]), mark, self.tone_of(state, one), language()
        source = one, state.scenario, sizes, roles, looks, self.other_label(one)
        if (who, is_terse) not in self.drawn or self.drawn[who, is_terse][0] != source:
            self.drawn[who, is_terse] = source, self._combatant(one, mark, is_terse)
        return self.drawn[who, is_terse][1]

    def _combatant(self, one: Combatant, mark: str, is_terse: bool) -> list[Row]:
        state = self.state
        has_focus = one.id == self.focus
        cursor = "▶" if one.id == state.active else "›" if has_focus else " "
        tag = "" if self.tags is None else str(self.tags[one.id])
        pips = action_pips(one) if one.standing else []
        lead = self._start(cursor, str(self.places[one.id]), one.id in self.marked, _shared([_initiative(one)]), tag)
        tone = self.tone_of(state, one) if one.standing else "dim"
        start = [
            *lead,
            Span(self._name(one, mark) + " ", tone),
            *pips,
            Span(" " * max(1, MOST_PIPS - width_of(pips)) if pips else ""),
        ]
        side, zone = (one.sheet.side or "", one.sheet.zone or "") if one.in_play else ("", "")
        chips = statuses(state, one)
        label = self.other_label(one)
        if label:
            # The sheet has it too, so it takes only room that nothing else wants.
            called = Span(_("“{text}”").format(text=clip(label, 18)), "dim")
            if width_of([*start, *chips, called]) + 2 * len(chips) + cell_len(zone) < self.width:
                chips.append(called)
        rows = self._laid_out(start, chips, side, zone)
        if len(rows) > 1 and (is_terse or not (one.standing or has_focus)):
            count = [Span(f"●{one.actions}", "good" if one.actions else "dim")] if width_of(pips) > 2 else pips
            wordings = [
                Wording(pips, chips),
                Wording(pips, brief_statuses(state, one)),
                Wording(count, brief_statuses(state, one, is_least=True)),
            ]
            rows = [self._squeezed(lead, Span(mark + one.name, tone), wordings, zone)]
        return [Row(spans, ToCombatant(one.id), has_focus) for spans in rows]

    def _name(self, one: Combatant, mark: str) -> str:
        """A copy's number is what tells it from the others, so it is never the part that is cut."""
        stem, number = name_parts(one.name)
        tail = f" {number}" if 0 < len(number) < self.name_width - 3 else ""
        return column(clip(mark + (stem if tail else one.name), self.name_width - len(tail)) + tail, self.name_width)

    def band(self, band: Band, is_open: bool, is_terse: bool) -> list[Row]:
        members = band.members
        is_marked = any(one.id in self.marked for one in band.members)
        letters = "" if self.tags is None else _shared([str(Tag(self.tags[one.id].letters, "")) for one in members])
        initiative = "" if band.key == DEAD else _shared([_initiative(one) for one in members])
        start = self._start(" ", "▾" if is_open else "▸", is_marked, initiative, letters)
        if band.key == DEAD:
            names = Counter(name_parts(one.name)[0] for one in members)
            text = ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in names.items())
            return [Row(fit([*start[:3], Span(f"† {len(members)}: {text}", "dim")], self.width), ToBand(band.key))]
        standing = [one for one in members if one.standing]
        tone = self.tone_of(self.state, members[0]) if standing else "dim"
        count = f"×{len(members)}" if members[0].away else f"{len(standing)}/{len(members)}"
        chips = self._band_chips(members, standing)
        # The counts matter more than the columns.
        is_roomy = width_of([*start, *chips]) + self.name_width + len(count) + 2 * len(chips) < self.width
        name = (column if is_roomy else clip)(band.name, self.name_width)
        figures = [Span(count, "strong" if standing else "dim")]
        side = _shared([one.sheet.side for one in standing] or [None])
        zone = _zone_of(standing)
        rows = self._laid_out([*start, Span(f"{name} ", tone), *figures, Span(" ")], chips, side, zone)
        if len(rows) > 1 and is_terse:
            # The count has told how many are down.
            brief = [chip for chip in chips if chip.tone != "dim"]
            brief = brief_statuses(self.state, members[0]) if members[0].away else brief
            wordings = [Wording(figures, each) for each in (chips, brief, brief)]
            rows = [self._squeezed(start, Span(band.name, tone), wordings, zone)]
        return [Row(spans, ToBand(band.key)) for spans in rows]

    def _band_chips(self, members: list[Combatant], standing: list[Combatant]) -> list[Span]:
        if members[0].away:
            return statuses(self.state, members[0])
        hurt = sum(bool(one.wounds) for one in standing)
        taken = sum(one.condition == "surrendered" for one in members)
        down = len(members) - len(standing) - taken
        covers = Counter(chip for one in standing for chip in cover_chips(one))
        chips = [
            chip if count == len(standing) else chip._replace(text=f"{chip.text} ×{count}")
            for chip, count in covers.items()
        ]
        chips += [Span(ngettext("{count} hurt", "{count} hurt", hurt).format(count=hurt), "warn")] if hurt else []
        chips += [Span(ngettext("{count} down", "{count} down", down).format(count=down), "dim")] if down else []
        if taken:
            chips.append(Span(ngettext("{count} gave up", "{count} gave up", taken).format(count=taken), "dim"))
        borne = Counter(effect.name for one in standing for effect in one.effects)
        names = {name: clip(effect_label(self.state.scenario, name), 18) for name in borne}
        chips += [Span(f"{names[name]} ×{count}", "warn") for name, count in borne.items()]
        return chips + [Span(_("hidden"), "dim")] * all(one.sheet.hidden for one in members)

    @property
    def _needs_zone(self) -> bool:
        """On a map the zone decides reach and air, so it is kept even in a narrow panel."""
        return self.width >= _WIDE or bool(self.state.scenario.zone)

    def _squeezed(self, lead: list[Span], name: Span, wordings: list[Wording], zone: str) -> list[Span]:
        return squeezed(lead, name, wordings, zone * self._needs_zone, self.state.scenario.zone, self.width)

    def _laid_out(self, start: list[Span], chips: list[Span], side: str, zone: str) -> list[list[Span]]:
        """What does not fit beside the name goes under it."""
        width = self.width
        first = list(start)
        chips = _with_commas(chips)
        while chips and width_of(first) + cell_len(chips[0].text) <= width:
            first += [chips.pop(0), Span(" ")]
        rows = [first, *([Span(" " * _HANG), *row.spans] for row in flow(([chip] for chip in chips), width - _HANG, 1))]
        for where in (" · ".join(filter(None, (side * (width >= _WIDE), zone))), zone):
            if where and (spare := width - width_of(first) - cell_len(where)) >= 0:
                return [[*first, Span(" " * spare + where, "dim")], *rows[1:]]
        if zone and self._needs_zone:
            if width_of(rows[-1]) + cell_len(zone) >= width:
                rows.append([])
            rows[-1] = spread(rows[-1], [Span(zone, "dim")], width)
        return rows
