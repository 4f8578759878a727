"""Work out where every shape and word of the players' map goes. `templates/map.html` writes them as SVG."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker.text.language.i18n import _
from tracker.text.maps.layout import GridLayout
from tracker.text.maps.model import ALLIED_SIDE, OTHER_SIDE, OWN_SIDE, MapZone, ZoneMap
from tracker.web.map_contents import Contents, contents_that_fit, natural_contents


class ScreenSize(NamedTuple):
    """The measures of one kind of screen, in the units of the picture."""

    name: str
    width: int
    # None lets the picture be as tall as it needs.
    height: int | None
    most_columns: int
    gap: int
    largest_text: int
    smallest_text: int


WIDE = ScreenSize("wide", 1240, 680, 6, 52, 42, 15)
NARROW = ScreenSize("narrow", 370, None, 2, 22, 15, 15)
# Room for the outline of the zone that has the turn.
_MARGIN = 4
# Two or three zones do not fill a whole TV with empty boxes.
_TALLEST_BOX = 460
_LOWEST_NARROW_BOX = 64


class Box(NamedTuple):
    """A zone's place in the picture, and what is drawn inside it."""

    x: float
    y: float
    width: float
    height: float
    contents: Contents
    classes: str


class Picture(NamedTuple):
    screen: str
    width: int
    height: float
    boxes: list[Box]
    # Each link as the two ends of its line.
    lines: list[tuple[float, float, float, float]]
    line_width: int


def _classes(zone: MapZone) -> str:
    classes = ["zone"]
    if zone.is_active:
        classes.append("active")
    if zone.air:
        classes.append("filled")
    if not zone.standing:
        classes.append("empty")
    return " ".join(classes)


def _far_names(zone_map: ZoneMap, layout: GridLayout, index: int) -> list[str]:
    return [zone_map.zones[other].name for other in layout.far_from(index)]


def _ends(start: float, size: float, other_start: float, other_size: float, inset: float) -> tuple[float, float]:
    """Along one axis, return where a line leaves one box and where it meets the other."""
    if start == other_start:
        return start + size / 2, start + size / 2
    if start < other_start:
        return start + size - inset, other_start + inset
    return start + inset, other_start + other_size - inset


def _line(first: Box, second: Box, inset: float) -> tuple[float, float, float, float]:
    """Join two boxes by their nearest sides or corners. The ends lie under the boxes, past their rounded corners."""
    x1, x2 = _ends(first.x, first.width, second.x, second.width, inset)
    y1, y2 = _ends(first.y, first.height, second.y, second.height, inset)
    return x1, y1, x2, y2


class _MapLayout:
    """Places one map's boxes and lines for one kind of screen."""

    def __init__(self, zone_map: ZoneMap, screen: ScreenSize) -> None:
        self._map = zone_map
        self._screen = screen
        self._layout = zone_map.layout(screen.most_columns)
        self._gap = screen.gap
        if screen.height is not None and (self._layout.rows > 3 or not zone_map.links):
            self._gap //= 2
        self._width = screen.width - 2 * _MARGIN
        self._box_width = self._share(self._width, self._layout.columns)

    def _share(self, length: float, parts: int) -> float:
        return (length + self._gap) // parts - self._gap

    def _box(self, index: int, y: float, height: float, contents: Contents) -> Box:
        column, _row = self._layout.cells[index]
        x = _MARGIN + column * (self._box_width + self._gap)
        return Box(x, y, self._box_width, height, contents, _classes(self._map.zones[index]))

    def _boxes_within(self, height: float) -> Iterator[Box]:
        """Give every zone the same box, whoever is in it. A crowd gets smaller letters."""
        screen = self._screen
        box_height = min(_TALLEST_BOX, self._share(height, self._layout.rows))
        largest = max(screen.smallest_text, min(screen.largest_text, int(box_height / 4), int(self._box_width / 8)))
        sizes = range(largest, screen.smallest_text - 1, -1)
        for index, (_column, row) in enumerate(self._layout.cells):
            far_names = _far_names(self._map, self._layout, index)
            contents = contents_that_fit(self._map.zones[index], far_names, self._box_width, box_height, sizes)
            yield self._box(index, _MARGIN + row * (box_height + self._gap), box_height, contents)

    def _growing_boxes(self) -> Iterator[Box]:
        """Make each row of zones as tall as its fullest."""
        all_contents = []
        heights: list[float] = [_LOWEST_NARROW_BOX] * self._layout.rows
        for index, (_column, row) in enumerate(self._layout.cells):
            far_names = _far_names(self._map, self._layout, index)
            contents = natural_contents(self._map.zones[index], far_names, self._box_width, self._screen.largest_text)
            all_contents.append(contents)
            heights[row] = max(heights[row], contents.height)
        for index, (_column, row) in enumerate(self._layout.cells):
            y = _MARGIN + sum(heights[:row]) + row * self._gap
            yield self._box(index, y, heights[row], all_contents[index])

    def _elsewhere(self) -> Contents | None:
        """Draw those who are in no zone that the players know, as a strip across the picture."""
        zone = self._map.elsewhere._replace(name=_("elsewhere"))
        if not (zone.standing or zone.fallen):
            return None
        screen = self._screen
        if screen.height is None:
            return natural_contents(zone, [], self._width, screen.largest_text)
        sizes = range(screen.largest_text * 2 // 3, screen.smallest_text - 1, -1)
        return contents_that_fit(zone, [], self._width, screen.height / 5, sizes)

    def picture(self) -> Picture:
        screen = self._screen
        elsewhere = self._elsewhere()
        if screen.height is None:
            boxes = list(self._growing_boxes())
        else:
            strip_height = elsewhere.height + self._gap / 2 if elsewhere else 0
            boxes = list(self._boxes_within(screen.height - 2 * _MARGIN - strip_height))
        lines = [_line(boxes[first], boxes[second], self._gap / 4) for first, second in self._layout.lines]
        bottom = _bottom_of(boxes)
        if elsewhere:
            classes = f"{_classes(self._map.elsewhere)} elsewhere"
            boxes.append(Box(_MARGIN, bottom + self._gap / 2, self._width, elsewhere.height, elsewhere, classes))
        return Picture(screen.name, screen.width, _bottom_of(boxes) + _MARGIN, boxes, lines, max(4, self._gap // 5))


def _bottom_of(boxes: Sequence[Box]) -> float:
    return max(box.y + box.height for box in boxes)


def pictures(zone_map: ZoneMap | None) -> list[Picture]:
    """Draw a map for a TV and for a phone. The page's style shows the one that suits its width."""
    if zone_map is None:
        return []
    return [_MapLayout(zone_map, screen).picture() for screen in (WIDE, NARROW)]


def legend(zone_map: ZoneMap | None) -> list[tuple[str, str]]:
    """List the signs that are on a map, each with its meaning."""
    if zone_map is None:
        return []
    standing = []
    fallen = []
    for zone in (*zone_map.zones, zone_map.elsewhere):
        standing += zone.standing
        fallen += zone.fallen
    sides = {figure.side for figure in standing}
    meanings = {OWN_SIDE: _("the players"), ALLIED_SIDE: _("allies"), OTHER_SIDE: _("the others")}
    signs = [(f"side{side}", meaning) for side, meaning in meanings.items() if side in sides]
    if any(figure.first.cover == "covered" for figure in standing):
        signs.append(("cover", _("in cover")))
    if any(figure.status != "dead" for figure in fallen):
        signs.append(("down", _("out of the fight")))
    if any(figure.status == "dead" for figure in fallen):
        signs.append(("fallen", _("the dead")))
    return signs
