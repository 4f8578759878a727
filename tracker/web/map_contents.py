"""Fit a zone's name, its air and its people into a box. SVG wraps no text, so the widths are estimated here."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from rich.cells import cell_len

from tracker.fight.spelling import name_parts
from tracker.text.maps.model import Figure, MapZone
from tracker.text.render.spans import capital

# These measures are shares of the size of the letters.
_PADDING = 0.45
_LINE_HEIGHT = 1.32
_SIGN_WIDTH = 1.0
_GAP_BETWEEN_NAMES = 0.6
_SMALL = 0.76
_BOLD_WIDTH = 1.1
_NARROW_LETTERS = frozenset("iljtfrI .,:;'’!|()-")
_WIDE_LETTERS = frozenset("mwMWжмфшщыюЖМФШЩЫЮ@%×…—↔")
# A name that is at most this much too wide is squeezed. A longer one is broken.
_MOST_SQUEEZE = 1.15
_MOST_LINES_OF_A_NAME = 2


class Label(NamedTuple):
    """One line of text in a box, measured from the box's corner to the middle of its left end."""

    text: str
    classes: str
    size: float
    # The side's sign before it, or "fallen". It is empty on the second line of a name.
    sign: str = ""
    is_in_cover: bool = False
    indent: float = 0
    # The text is drawn to this width, so that a font wider than the estimate cannot leave the box.
    text_width: float = 0
    x: float = 0
    y: float = 0

    @property
    def width(self) -> float:
        return self.indent + self.text_width + (self.size * _SIGN_WIDTH if self.is_in_cover else 0)


class Contents(NamedTuple):
    labels: list[Label]
    height: float
    # Whether no name had to be cut short.
    is_whole: bool


def _letter_width(letter: str) -> float:
    if letter in _NARROW_LETTERS:
        return 0.34
    if letter in _WIDE_LETTERS or cell_len(letter) > 1:
        return 0.92
    return 0.7 if letter.isupper() else 0.6


@lru_cache(maxsize=1024)
def _text_width(text: str) -> float:
    return sum(map(_letter_width, text))


def _wrapped(text: str, room: float) -> list[str]:
    """Break a text between words into lines of about this width. A number never begins a line."""
    lines: list[str] = []
    for word in text.split():
        must_stay = word.removeprefix("×").isdecimal() or len(lines) == _MOST_LINES_OF_A_NAME
        if lines and (must_stay or _text_width(f"{lines[-1]} {word}") <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _cut(text: str, room: float) -> str:
    """Cut a text short. A count or a copy's number at its end is kept."""
    if _text_width(text) <= room:
        return text
    stem, number = name_parts(text.replace(" ×", " "))
    ending = "…" + text[len(stem) :] if number else "…"
    kept = text[: len(stem)]
    while len(kept) > 1 and _text_width(kept + ending) > room:
        kept = kept[:-1]
    return kept.rstrip() + ending


class _Flow:
    """Lays labels out in lines, from the top of a box down."""

    def __init__(self, width: float, size: float) -> None:
        self._padding = size * _PADDING
        self._right = width - self._padding
        self._x = self._padding
        self._top = self._padding * 0.6
        self._line_height = 0.0
        self._is_whole = True
        self.labels: list[Label] = []

    def new_line(self) -> None:
        self._top += self._line_height
        self._line_height = 0
        self._x = self._padding

    def add(self, label: Label) -> None:
        """Add a label after the last, or on lines of its own if it does not fit there."""
        letter_size = label.size
        if label.classes.endswith(("title", "active")):
            letter_size *= _BOLD_WIDTH
        room = (self._right - self._padding - label.width) / letter_size
        lines = [label.text]
        if _text_width(label.text) > room * _MOST_SQUEEZE:
            lines = _wrapped(label.text, room * _MOST_SQUEEZE)
        for place, line in enumerate(lines):
            text = _cut(line, room * _MOST_SQUEEZE)
            self._is_whole &= text == line
            part = label._replace(
                text=text,
                text_width=min(room, _text_width(text)) * letter_size,
                sign="" if place else label.sign,
                is_in_cover=label.is_in_cover and place == len(lines) - 1,
            )
            if len(lines) > 1 or self._x + part.width > self._right + 1:
                self.new_line()
            self._line_height = label.size * _LINE_HEIGHT
            self.labels.append(part._replace(x=self._x, y=self._top + self._line_height / 2))
            self._x += part.width + label.size * _GAP_BETWEEN_NAMES
        if len(lines) > 1:
            self.new_line()

    def contents(self) -> Contents:
        return Contents(self.labels, self._top + self._line_height + self._padding * 0.6, self._is_whole)


def _signed_label(text: str, classes: str, size: float, sign: str, is_in_cover: bool = False) -> Label:
    return Label(text, classes, size, sign, is_in_cover, indent=size * _SIGN_WIDTH)


def _figure_label(figure: Figure, size: float) -> Label:
    text = figure.stem
    if len(figure.members) > 1:
        text += f" ×{len(figure.members)}"
    sign = f"side{figure.side}"
    classes = f"figure {sign} {figure.status}"
    if figure.is_active:
        classes += " active"
    if figure.first.standing:
        return _signed_label(text, classes, size, sign, figure.first.cover == "covered")
    if figure.status == "dead":
        sign = "fallen"
    return _signed_label(text, f"{classes} aside", size * _SMALL, sign)


def _counts(figures: Sequence[Figure], size: float) -> list[Label]:
    """Count the figures by side, for a box too small for their names. Whoever has the turn keeps its name."""
    labels = [_figure_label(figure, size) for figure in figures if figure.is_active]
    counts: Counter[int] = Counter()
    for figure in figures:
        if not figure.is_active:
            counts[figure.side] += len(figure.members)
    for side, count in counts.items():
        labels.append(_signed_label(f"×{count}", f"figure side{side}", size, f"side{side}"))
    return labels


def _fallen_count(figures: Sequence[Figure], size: float) -> list[Label]:
    count = sum(len(figure.members) for figure in figures)
    if not count:
        return []
    return [_signed_label(f"×{count}", "figure aside", size, "fallen")]


def _laid_out(zone: MapZone, far_names: list[str], width: float, size: float, groups: list[list[Label]]) -> Contents:
    """Lay out the name, the air, each group of people and the links that have no line, each from a new line."""
    flow = _Flow(width, size)
    air = [_signed_label(name, "air", size * 0.85, "air") for name in zone.air]
    far = [_signed_label(name, "far", size * _SMALL, "far") for name in far_names]
    for group in ([Label(capital(zone.name), "title", size)], air, *groups, far):
        flow.new_line()
        for label in group:
            flow.add(label)
    return flow.contents()


def natural_contents(zone: MapZone, far_names: list[str], width: float, size: float) -> Contents:
    """Lay out everything in a zone by name, as tall as that takes. Each side begins a line."""
    groups = []
    for _side, figures in groupby(zone.standing, attrgetter("side")):
        groups.append([_figure_label(figure, size) for figure in figures])
    groups.append([_figure_label(figure, size) for figure in zone.fallen])
    return _laid_out(zone, far_names, width, size, groups)


def contents_that_fit(zone: MapZone, far_names: list[str], width: float, height: float, sizes: range) -> Contents:
    """Lay out a zone in the largest of the sizes that fits. If none does, count its people in place of naming them."""
    cut_short = None
    for size in sizes:
        contents = natural_contents(zone, far_names, width, size)
        if contents.height <= height:
            if contents.is_whole:
                return contents
            cut_short = cut_short or contents
    if cut_short:
        return cut_short
    for size in range(sizes[0], 5, -1):
        counts = _counts(zone.standing, size) + _fallen_count(zone.fallen, size)
        contents = _laid_out(zone, far_names, width, size, [counts])
        if contents.height <= height:
            break
    return contents
