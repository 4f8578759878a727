"""The order panel. Only the rows in sight are ever built."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len

from tracker.fight.kinds import OFF_BALANCE, PANICS, SEVERITIES, SIGHT_EFFECTS
from tracker.fight.labels import effect_label, label, signed
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.i18n import _
from tracker.rules.order import follows_owner
from tracker.text.spans import Span, Tone
from tracker.ui.kit.rows import Row, View, clip, column, flow, more_marks, prose, width_of

WOUND_TONES: dict[str, Tone] = {"graze": "plain", "light": "warn", "medium": "warn", "severe": "bad"}
_SIDE_TONES: tuple[Tone, ...] = ("side0", "side1", "side2", "side3")
_MOST_PIPS = 4


def listing(state: State) -> list[Combatant]:
    """Everyone as the panel numbers them: the order of play, then the absent."""
    return [*state.lineup(), *(one for one in state.roster if one.away and not one.removed)]


def action_pips(one: Combatant) -> list[Span]:
    full = max(one.actions, one.sheet.full_actions)
    if full > _MOST_PIPS:
        spans = [Span(f"●{one.actions}", "good")]
    else:
        spans = [Span("●" * one.actions, "good"), Span("○" * (full - one.actions), "dim")]
    if one.sheet.is_companion:
        spans.append(Span(" ◆", "good") if one.auxiliary else Span(" ◇", "dim"))
    return spans


def effect_tone(effect: Effect) -> Tone:
    if effect.name in PANICS or (effect.name in SIGHT_EFFECTS and effect.mod <= -10):
        return "bad"
    return "good" if effect.mod > 0 or effect.every else "warn"


def _effect_chip(state: State, effect: Effect) -> Span:
    tone, name = effect_tone(effect), clip(effect_label(state.scenario, effect.name), 18)
    text = name.upper() if tone == "bad" else name
    if effect.mod:
        text += f" {signed(effect.mod)}"
    return Span(text if effect.turns is None else f"{text} ({effect.turns})", tone)


def statuses(state: State, one: Combatant) -> list[Span]:
    """What the GM must see at a glance, the weightiest first."""
    hidden = [Span(_("hidden"), "dim")] if one.sheet.hidden else []
    if not one.in_play:
        return [Span(label(one.status), "dim"), *hidden]
    chips = [] if one.standing else [Span(label("down").upper(), "bad")]
    for severity in reversed(SEVERITIES):
        if count := sum(wound.severity == severity for wound in one.wounds):
            text = label(severity).upper() if severity == "severe" else label(severity)
            chips.append(Span(text + (f" ×{count}" if count > 1 else ""), WOUND_TONES[severity]))
    urgent = (*PANICS, *SIGHT_EFFECTS, OFF_BALANCE)
    chips += [_effect_chip(state, effect) for effect in sorted(one.effects, key=lambda each: each.name not in urgent)]
    if one.holds:
        chips.append(Span(_("holding"), "accent"))
    if one.readied or one.readied_auxiliary:
        chips.append(Span(_("readied"), "accent"))
    if one.in_cover:
        chips.append(Span(label("exposed"), "warn") if one.fired else Span(_("cover"), "good"))
    return chips + hidden


class OrderPanel:
    def __init__(self) -> None:
        self._top = 0
        self._followed: tuple[int | None, int] | None = None
        self._teams: dict[str, Tone] = {}

    def scroll(self, rows: int) -> None:
        self._top = max(0, self._top + rows)

    def view(
        self, state: State, focus: int | None, marked: Collection[int], width: int, height: int, hint: str = ""
    ) -> View:
        """`focus` is kept in sight whenever it or the round changes; between times the wheel may scroll away."""
        everyone = listing(state)
        if not everyone:
            return View(prose(hint, width, "dim"), _("Order"))
        ids = [one.id for one in everyone]
        longest = max(cell_len(one.sheet.name) + 2 * (one.owner is not None) for one in everyone)
        name_width = max(4, min(longest, width // 3))
        built: dict[int, list[Row]] = {}

        def rows_of(place: int) -> list[Row]:
            if place not in built:
                one = everyone[place]
                number = f"{place + 1:>{len(str(len(ids)))}}"
                built[place] = self._rows(state, one, number, name_width, one.id == focus, one.id in marked, width)
            return built[place]

        def top_for(last: int) -> int:
            """The highest top from which this one is still seen whole."""
            top, used = last, len(rows_of(last))
            while top > 0 and (used := used + len(rows_of(top - 1))) <= height:
                top -= 1
            return top

        if focus in ids and (focus, id(state)) != self._followed:
            place = ids.index(focus)
            self._top = min(place, max(self._top, top_for(min(len(ids) - 1, place + 1))))
        self._followed = focus, id(state)
        if self._top > len(ids) - height:
            self._top = min(self._top, top_for(len(ids) - 1))
        rows: list[Row] = []
        place = self._top
        while place < len(ids) and (not rows or len(rows) + len(rows_of(place)) <= height):
            rows += rows_of(place)
            place += 1
        return View(rows, _("Order"), more_marks(self._top, len(ids) - place))

    def _side_tone(self, state: State, one: Combatant) -> Tone:
        if state.team(one) not in self._teams:
            teams = dict.fromkeys(map(state.team, state.roster))
            self._teams = {team: _SIDE_TONES[place % len(_SIDE_TONES)] for place, team in enumerate(teams)}
        return self._teams[state.team(one)]

    def _rows(
        self, state: State, one: Combatant, number: str, name_width: int, has_focus: bool, is_marked: bool, width: int
    ) -> list[Row]:
        is_active = one.id == state.active
        initiative = one.sheet.initiative if one.initiative is None else one.initiative
        name = f"└ {one.name}" if follows_owner(one) and not one.away else one.name
        pips = action_pips(one) if one.standing else []
        start = [
            Span("▶" if is_active else "›" if has_focus else " ", "accent"),
            Span(number, "chosen" if is_marked else "key"),
            Span("✓" if is_marked else " ", "accent"),
            Span(f"{'' if initiative is None else initiative:>2} ", "dim"),
            Span(column(name, name_width) + " ", self._side_tone(state, one) if one.standing else "dim"),
            *pips,
            Span(" " * max(1, _MOST_PIPS - width_of(pips))),
        ]
        rows = _with_chips(start, statuses(state, one), width)
        where = " · ".join(filter(None, ((width >= 50 and one.sheet.side) or "", one.sheet.zone)))
        if (spare := width - width_of(rows[0]) - cell_len(where)) > 0 and where and one.in_play:
            rows[0] = [*rows[0], Span(" " * spare + where, "dim")]
        return [Row(spans, f"who:{one.id}", has_focus) for spans in rows]


def _with_chips(start: Sequence[Span], chips: list[Span], width: int) -> list[list[Span]]:
    """What does not fit beside the name goes under it, so that no status is ever out of sight."""
    first = list(start)
    while chips and width_of(first) + cell_len(chips[0].text) <= width:
        first += [chips.pop(0), Span(" ")]
    return [first, *([Span(" " * 6), *row.spans] for row in flow(([chip] for chip in chips), width - 6, gap=1))]
