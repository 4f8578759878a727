"""Draw one combatant, or the heading of a band, as rows of the order panel."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from tracker.fight.spelling import name_parts
from tracker.fight.state import Combatant, State
from tracker.rules.turn_order import next_place
from tracker.text.describe.bosses import turn_number_text
from tracker.text.describe.statuses import MOST_PIPS, action_pips, brief_statuses, cover_chips, statuses
from tracker.text.language.i18n import _, language, ngettext
from tracker.text.language.labels import effect_label
from tracker.text.render.spans import Span, Tone, clip, column
from tracker.ui.panels.folding import DEAD, Band
from tracker.ui.panels.pointing import Tag
from tracker.ui.panels.row_abbreviation import Wording, abbreviated_row
from tracker.ui.panels.row_extras import known_initiatives, with_initiative, with_tag
from tracker.ui.router.links import ToBand, ToCombatant
from tracker.ui.router.rows import Row, fit, flow, spread, width_of

# By combatant id and terseness: everything that the rows were made from, and the rows.
RowCache = dict[tuple[int, bool], tuple[tuple[object, ...], list[Row]]]
# Gives what the players call a combatant, where that is not its name.
OtherLabel = Callable[[Combatant], str | None]

# From this width the panel also shows sides, and zones in a fight that has no map.
_WIDE_PANEL = 50
# The indent of the statuses that do not fit beside the name.
_STATUS_INDENT = 6
_LONGEST_LABEL = 18


def _common_text(values: Collection[object]) -> str:
    """Return as text the value that all share, or "" if they differ or it is None."""
    first, *others = set(values)
    if others or first is None:
        return ""
    return str(first)


def _main_zone(members: Sequence[Combatant]) -> str:
    """Name the zone where most of them are, with a plus if some are elsewhere."""
    counts = Counter(member.sheet.zone for member in members).most_common()
    if not counts:
        return ""
    zone = counts[0][0]
    if not zone:
        return ""
    if len(counts) > 1:
        return f"{zone}+"
    return zone


def _with_commas(chips: Sequence[Span]) -> list[Span]:
    separated = [chip._replace(text=f"{chip.text},") for chip in chips[:-1]]
    separated += chips[-1:]
    return separated


def _dead_text(members: Sequence[Combatant]) -> str:
    """List the dead by name, as in "† ×4: Guard ×3, Dog"."""
    counts = Counter(name_parts(member.name)[0] for member in members)
    names = []
    for name, count in counts.items():
        if count == 1:
            names.append(name)
        else:
            names.append(f"{name} ×{count}")
    return f"† ×{len(members)}: {', '.join(names)}"


def _head_count(members: list[Combatant], standing: list[Combatant]) -> Span:
    """Count a band as “×6” or “×3 of 6”. A bare number after its name would read as one of its copies."""
    tone: Tone = "strong" if standing else "dim"
    if members[0].away or len(standing) == len(members):
        return Span(f"×{len(members)}", tone)
    return Span(_("×{standing} of {count}").format(standing=len(standing), count=len(members)), tone)


def _before_chips(counter: Span, chips: Sequence[Span]) -> Span:
    """Keep a head count from running into a chip that begins with a number."""
    if chips and chips[0].text[:1].isdigit():
        return counter._replace(text=f"{counter.text},")
    return counter


def _band_chips(state: State, members: list[Combatant], standing: list[Combatant]) -> list[Span]:
    """Sum up a band's statuses: how many are in cover, hurt, down, or under each effect."""
    if members[0].away:
        return statuses(state, members[0])
    chips = []
    covers = Counter(chip for member in standing for chip in cover_chips(member))
    for chip, count in covers.items():
        if count == len(standing):
            chips.append(chip)
        else:
            chips.append(chip._replace(text=f"{chip.text} ×{count}"))

    hurt = sum(bool(member.wounds) for member in standing)
    surrendered = sum(member.condition == "surrendered" for member in members)
    down = len(members) - len(standing) - surrendered
    if hurt:
        chips.append(Span(ngettext("{count} hurt", "{count} hurt", hurt).format(count=hurt), "warn"))
    if down:
        chips.append(Span(ngettext("{count} down", "{count} down", down).format(count=down), "dim"))
    if surrendered:
        chips.append(Span(ngettext("{count} gave up", "{count} gave up", surrendered).format(count=surrendered), "dim"))

    effects = Counter(effect.name for member in standing for effect in member.effects)
    for name, count in effects.items():
        label = clip(effect_label(state.scenario, name), _LONGEST_LABEL)
        chips.append(Span(f"{label} ×{count}", "warn"))
    if all(member.sheet.hidden for member in members):
        chips.append(Span(_("hidden"), "dim"))
    return chips


@dataclass
class RowMaker:
    """Builds the rows of one view of the order panel.

    A row has its place, a name, the actions left, the statuses as chips, and at its right end the side and the zone.
    """

    state: State
    # By id, each combatant's place in the order, from 1.
    places: dict[int, int]
    # By id. None unless a tag is being typed.
    tags: Sequence[Tag] | None
    shows_initiative: bool
    focus: int | None
    marked: Collection[int]
    tone_of: Callable[[State, Combatant], Tone]
    width: int
    name_width: int
    tag_width: int
    # The panel keeps it from key to key, since a command changes few combatants.
    cache: RowCache
    other_label: OtherLabel

    def combatant_rows(self, combatant: Combatant, prefix: str, is_terse: bool) -> list[Row]:
        """Return a combatant's rows, built anew only if they would differ. `prefix` ties a companion to its owner."""
        state = self.state
        who = combatant.id
        sizes = (self.width, self.name_width, len(self.places))
        roles = (self._cursor(who), who == self.focus, who in self.marked)
        appearance = (self.places[who], prefix, self.tone_of(state, combatant), language())
        inputs = (combatant, state.scenario, sizes, roles, appearance, self.other_label(combatant))
        key = (who, is_terse)
        if key not in self.cache or self.cache[key][0] != inputs:
            self.cache[key] = (inputs, self._build_combatant_rows(combatant, prefix, is_terse))
        first, *others = self.cache[key][1]
        tag = "" if self.tags is None else str(self.tags[who])
        return [self._with_extras(first, tag, [combatant]), *others]

    def _with_extras(self, row: Row, tag: str, members: Sequence[Combatant], turn: int = 0) -> Row:
        """Add the tag while one is being typed, and while initiative is being set, that of this turn of theirs."""
        if self.tags is not None:
            tag = tag.ljust(max(self.tag_width, self._place_width))
            row = row._replace(spans=with_tag(row.spans, tag, self.width))
        if self.shows_initiative:
            initiatives = {known_initiatives(member)[turn : turn + 1] for member in members}
            shared = initiatives.pop()
            if shared and not initiatives:
                row = row._replace(spans=with_initiative(row.spans, shared[0], self.width))
        return row

    def _build_combatant_rows(self, combatant: Combatant, prefix: str, is_terse: bool) -> list[Row]:
        state = self.state
        who = combatant.id
        has_focus = who == self.focus
        margin = self._margin(self._cursor(who), str(self.places[who]), who in self.marked)

        pips: list[Span] = []
        tone: Tone = "dim"
        if combatant.standing:
            pips = action_pips(combatant)
            tone = self.tone_of(state, combatant)
        padding = max(1, MOST_PIPS - width_of(pips)) if pips else 0
        start = [*margin, Span(self._name_column(combatant, prefix) + " ", tone), *pips, Span(" " * padding)]

        side = zone = ""
        if combatant.in_play:
            side = combatant.sheet.side or ""
            zone = combatant.sheet.zone or ""
        chips = self._combatant_chips(combatant, start, zone)
        lines = self._lay_out(start, chips, side, zone)
        may_take_more_rows = not is_terse and (combatant.standing or has_focus)
        if len(lines) > 1 and not may_take_more_rows:
            wordings = self._combatant_wordings(combatant, pips, chips)
            lines = [self._abbreviate(margin, Span(prefix + combatant.name, tone), wordings, zone)]
        return [Row(spans, ToCombatant(who), has_focus) for spans in lines]

    def later_turn_row(self, band: Band, turn: int) -> Row:
        """Build the row that marks the place of a band's further turn. Its statuses stay on its first row."""
        members = [member for member in band.members if len(member.initiatives) > turn]
        first = next((member for member in members if member.standing), members[0])
        is_present = band.has(self.state.active) and next_place(self.state[self.state.active or 0]).turn == turn
        margin = self._margin("▶" if is_present else " ", "↳", False)
        tone = self.tone_of(self.state, first) if first.standing else "dim"
        name = Span(column(band.name, self.name_width) + " ", tone)
        number = Span(turn_number_text(turn, len(first.initiatives)), "dim")
        row = Row(fit([*margin, name, number], self.width), ToCombatant(first.id))
        return self._with_extras(row, "↳", [first], turn)

    def _cursor(self, who: int) -> str:
        if who == self.state.active and not next_place(self.state[who]).turn:
            return "▶"
        if who == self.focus:
            return "›"
        return " "

    @property
    def _place_width(self) -> int:
        return len(str(len(self.places)))

    def _margin(self, cursor: str, number: str, is_marked: bool) -> list[Span]:
        """Build the columns before the name: the cursor, the place and a tick."""
        number_tone: Tone = "key"
        tick = " "
        if is_marked:
            number_tone = "chosen"
            tick = "✓"
        return [Span(cursor, "accent"), Span(number.rjust(self._place_width), number_tone), Span(tick, "accent")]

    def _name_column(self, combatant: Combatant, prefix: str) -> str:
        """Fit the name to its column. A copy's number tells it from the others, so the rest is cut first."""
        stem, number = name_parts(combatant.name)
        if 0 < len(number) < self.name_width - 3:
            suffix = f" {number}"
            name = clip(prefix + stem, self.name_width - len(suffix)) + suffix
        else:
            name = clip(prefix + combatant.name, self.name_width)
        return column(name, self.name_width)

    def _combatant_chips(self, combatant: Combatant, start: list[Span], zone: str) -> list[Span]:
        """List the statuses, and then what the players call the combatant, if that fits on the first row."""
        chips = statuses(self.state, combatant)
        label = self.other_label(combatant)
        if label:
            # The sheet has it too, so it takes only room that nothing else wants.
            label_chip = Span(_("“{text}”").format(text=clip(label, _LONGEST_LABEL)), "dim")
            if width_of([*start, *chips, label_chip]) + 2 * len(chips) + cell_len(zone) < self.width:
                chips.append(label_chip)
        return chips

    def _combatant_wordings(self, combatant: Combatant, pips: list[Span], chips: list[Span]) -> list[Wording]:
        shortest_pips = pips
        if width_of(pips) > 2:
            tone: Tone = "good" if combatant.actions else "dim"
            shortest_pips = [Span(f"●{combatant.actions}", tone)]
        return [
            Wording(pips, chips),
            Wording(pips, brief_statuses(self.state, combatant)),
            Wording(shortest_pips, brief_statuses(self.state, combatant, worst_wounds_only=True)),
        ]

    def band_rows(self, band: Band, is_open: bool, is_terse: bool) -> list[Row]:
        """Build the heading of a band. While folded, it has the place of its first member who stands."""
        members = band.members
        standing = [member for member in members if member.standing]
        place = "" if is_open else str(self.places[(standing or members)[0].id])
        margin = self._margin(" ", place, any(member.id in self.marked for member in members))
        arrow = "▾ " if is_open else "▸ "
        if band.key == DEAD:
            spans = fit([*margin, Span(arrow + _dead_text(members), "dim")], self.width)
            return [self._with_extras(Row(spans, ToBand(band.key)), "", members)]

        lines = self._band_lines(band, standing, margin, arrow, is_terse)
        first, *others = [Row(spans, ToBand(band.key)) for spans in lines]
        letters = ""
        if self.tags is not None:
            letters = _common_text([str(Tag(self.tags[member.id].letters, "")) for member in members])
        return [self._with_extras(first, letters, members), *others]

    def _band_lines(
        self, band: Band, standing: list[Combatant], margin: list[Span], arrow: str, is_terse: bool
    ) -> list[list[Span]]:
        """Sum up a band's members."""
        tone: Tone = "dim"
        side = ""
        if standing:
            tone = self.tone_of(self.state, band.members[0])
            side = _common_text([member.sheet.side for member in standing])
        counter = _head_count(band.members, standing)
        chips = _band_chips(self.state, band.members, standing)
        # The counts matter more than the columns, so the name is padded only if all fits.
        if width_of([*margin, counter, *chips]) + self.name_width + 2 * len(chips) < self.width:
            name = column(arrow + band.name, self.name_width)
        else:
            name = clip(arrow + band.name, self.name_width)
        zone = _main_zone(standing)
        start = [*margin, Span(f"{name} ", tone), _before_chips(counter, chips), Span(" ")]
        lines = self._lay_out(start, chips, side, zone)
        if len(lines) > 1 and is_terse:
            wordings = self._band_wordings(band, counter, chips)
            return [self._abbreviate([*margin, Span(arrow, tone)], Span(band.name, tone), wordings, zone)]
        return lines

    def _band_wordings(self, band: Band, counter: Span, chips: list[Span]) -> list[Wording]:
        if band.members[0].away:
            brief_chips = brief_statuses(self.state, band.members[0])
        else:
            # The counter already tells how many are down.
            brief_chips = [chip for chip in chips if chip.tone != "dim"]
        brief = Wording([_before_chips(counter, brief_chips)], brief_chips)
        return [Wording([_before_chips(counter, chips)], chips), brief, brief]

    @property
    def _needs_zone(self) -> bool:
        """Whether the zone must be shown. On a map it decides reach and air, so even a narrow panel keeps it."""
        return self.width >= _WIDE_PANEL or bool(self.state.scenario.zone)

    def _abbreviate(self, margin: list[Span], name: Span, wordings: list[Wording], zone: str) -> list[Span]:
        if not self._needs_zone:
            zone = ""
        return abbreviated_row(margin, name, wordings, zone, self.state.scenario.zone, self.width)

    def _lay_out(self, start: list[Span], chips: list[Span], side: str, zone: str) -> list[list[Span]]:
        """Put the chips beside the name, and those that do not fit on lines under it."""
        first = list(start)
        chips = _with_commas(chips)
        while chips and width_of(first) + cell_len(chips[0].text) <= self.width:
            first += [chips.pop(0), Span(" ")]
        lines = [first]
        for row in flow(([chip] for chip in chips), self.width - _STATUS_INDENT, gap=1):
            lines.append([Span(" " * _STATUS_INDENT), *row.spans])
        self._add_side_and_zone(lines, side, zone)
        return lines

    def _add_side_and_zone(self, lines: list[list[Span]], side: str, zone: str) -> None:
        """Put them at the right end of the first line. Failing that, a zone that is needed ends the last line."""
        if self.width < _WIDE_PANEL:
            side = ""
        side_and_zone = " · ".join(filter(None, (side, zone)))
        for text in filter(None, (side_and_zone, zone)):
            spare = self.width - width_of(lines[0]) - cell_len(text)
            if spare >= 0:
                lines[0].append(Span(" " * spare + text, "dim"))
                return
        if zone and self._needs_zone:
            if width_of(lines[-1]) + cell_len(zone) >= self.width:
                lines.append([])
            lines[-1] = spread(lines[-1], [Span(zone, "dim")], self.width)
