"""Draw a map in text: a box for each zone, and a line for each link."""

from collections.abc import Sequence

from rich.cells import cell_len

from tracker.text.language.i18n import _
from tracker.text.language.labels import label
from tracker.text.maps.layout import GridLayout
from tracker.text.maps.model import Figure, MapZone, ZoneMap
from tracker.text.render.spans import SIDE_TONES, Span, Tone, joined
from tracker.ui.router.links import ToItem
from tracker.ui.router.rows import Row, fit, unbreakable, width_of, wrap

# Only so many zones can be chosen with a digit.
_NUMBERED_ZONES = 9
_NARROWEST_BOX = 16
_WIDEST_BOX = 44
# The cells between two boxes.
_GAP = 2
# A shape tells the sides apart where colour cannot.
_SIDE_SIGNS = "●▲■◆○▼□◇"
# The frame's corners, from the top left, and its two kinds of edge.
_PLAIN_FRAME = tuple("╭╮╰╯─│")
_CHOSEN_FRAME = tuple("╔╗╚╝═║")


def _figure_span(figure: Figure, width: int) -> Span:
    combatant = figure.first
    text = f"{_SIDE_SIGNS[figure.side % len(_SIDE_SIGNS)]} {figure.numbered_name}"
    if figure.is_active:
        text = f"▶{text}"
    tone: Tone = "dim"
    if combatant.away:
        text = _("{name} (round {round})").format(name=text, round=combatant.sheet.arrives)
    elif not combatant.standing:
        text += f" ({label(figure.status)})"
    else:
        tone = SIDE_TONES[figure.side % len(SIDE_TONES)]
        if combatant.in_cover:
            text += f" ({_('cover')})"
    if cell_len(text) <= width:
        return Span(unbreakable(text), tone)
    # It must wrap, but its sign stays with its name, and what is in brackets stays whole.
    name, bracket, note = text.partition("(")
    return Span(name.replace(" ", "\u00a0", 1) + bracket + unbreakable(note), tone)


def _figure_rows(figures: Sequence[Figure], width: int) -> list[Row]:
    if not figures:
        return []
    return wrap(joined((_figure_span(figure, width) for figure in figures), " "), width)


def _contents(zone: MapZone, far_names: list[str], width: int) -> list[Row]:
    """List the air, who stands, who is set aside, and the links that have no line."""
    rows = []
    if zone.air:
        rows += wrap([Span("≈ " + ", ".join(zone.air), "warn")], width)
    rows += _figure_rows(zone.standing, width)
    rows += _figure_rows(zone.fallen + zone.expected, width)
    if far_names:
        rows += wrap([Span("↔ " + ", ".join(far_names), "dim")], width)
    return rows


class MapDrawing:
    """A map of at least one zone, as rows of a given width."""

    def __init__(self, zone_map: ZoneMap, width: int, chosen: int | None = None) -> None:
        """With a `chosen` zone, every zone has its digit and can be clicked."""
        self._map = zone_map
        self._chosen = chosen
        self._layout: GridLayout = zone_map.layout(max(1, (width + _GAP) // (_NARROWEST_BOX + _GAP)))
        self._box_width = max(8, min(_WIDEST_BOX, (width + _GAP) // self._layout.columns - _GAP))
        self._zone_at = {cell: zone for zone, cell in enumerate(self._layout.cells)}
        self.rows: list[Row] = []
        # The rows that the chosen zone's box takes up.
        self.chosen_rows = range(0)
        for grid_row in range(self._layout.rows):
            self._add_boxes(grid_row)
            self._add_lines_below(grid_row)
        self._add_elsewhere(width)

    def _is_linked(self, first: tuple[int, int], second: tuple[int, int]) -> bool:
        if first not in self._zone_at or second not in self._zone_at:
            return False
        return tuple(sorted((self._zone_at[first], self._zone_at[second]))) in self._layout.lines

    def _add_boxes(self, grid_row: int) -> None:
        contents = {}
        for zone, (column, row) in enumerate(self._layout.cells):
            if row == grid_row:
                contents[column] = self._inside(zone)
        height = max(1, *map(len, contents.values()))
        lines: list[list[Span]] = [[] for _line in range(height + 2)]
        for column in range(self._layout.columns):
            cell = (column, grid_row)
            box = [[Span(" " * self._box_width)]] * len(lines)
            if column in contents:
                box = self._box(self._zone_at[cell], contents[column], height)
                if self._zone_at[cell] == self._chosen:
                    self.chosen_rows = range(len(self.rows), len(self.rows) + len(lines))
            has_line_to_left = self._is_linked((column - 1, grid_row), cell)
            for place, line in enumerate(lines):
                if column:
                    sign = "─" if has_line_to_left and place == 1 else " "
                    line.append(Span(sign * _GAP, "strong"))
                line += box[place]
        self.rows += map(Row, lines)

    def _inside(self, index: int) -> list[Row]:
        zone = self._map.zones[index]
        width = self._box_width - 2
        far_names = [self._map.zones[other].name for other in self._layout.far_from(index)]
        rows = _contents(zone, far_names, width)
        if zone.is_hidden:
            return [*wrap([Span(_("hidden from players"), "warn")], width), *rows]
        return rows

    def _box(self, index: int, inside: list[Row], height: int) -> list[list[Span]]:
        is_chosen = index == self._chosen
        top_left, top_right, bottom_left, bottom_right, across, down = _CHOSEN_FRAME if is_chosen else _PLAIN_FRAME
        tone: Tone = "accent" if is_chosen else "dim"
        width = self._box_width - 2
        title = [Span(self._map.zones[index].name, "strong")]
        if self._chosen is not None and index < _NUMBERED_ZONES:
            title.insert(0, Span(f"{index + 1} ", "key"))
        title = fit(title, width)
        lines = [[Span(top_left, tone), *title, Span(across * (width - width_of(title)) + top_right, tone)]]
        for place in range(height):
            spans = inside[place].spans if place < len(inside) else ()
            lines.append([Span(down, tone), *spans, Span(" " * (width - width_of(spans)) + down, tone)])
        lines.append([Span(bottom_left + across * width + bottom_right, tone)])
        if self._chosen is None:
            return lines
        return [[span._replace(link=ToItem(index)) for span in line] for line in lines]

    def _add_lines_below(self, row: int) -> None:
        """Draw the links between this row of boxes and the next. With none, the boxes need no room between them."""
        text = ""
        for column in range(self._layout.columns):
            if column:
                falls = self._is_linked((column - 1, row), (column, row + 1))
                rises = self._is_linked((column - 1, row + 1), (column, row))
                text += _diagonal(falls, rises).center(_GAP)
            sign = "│" if self._is_linked((column, row), (column, row + 1)) else " "
            text += sign.center(self._box_width)
        if text.strip():
            self.rows.append(Row([Span(text, "strong")]))

    def _add_elsewhere(self, width: int) -> None:
        elsewhere = self._map.elsewhere
        figures = elsewhere.standing + elsewhere.fallen + elsewhere.expected
        if figures:
            heading = _("elsewhere") if self._chosen is None else _("no zone")
            names = joined((_figure_span(figure, width - 2) for figure in figures), " ")
            self.rows += wrap([Span(f"{heading}: ", "dim"), *names], width, hang=2)


def _diagonal(falls: bool, rises: bool) -> str:
    if falls and rises:
        return "><"
    if falls:
        return "\\"
    return "/" if rises else ""
