"""Shorten an entry of the order panel to one row. Its words get shorter before anything is left out."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from tracker.text.render.spans import Span, clip, joined
from tracker.ui.router.rows import fit, spread, width_of

# Words, with an optional number before and after them.
_NUMBERED_WORDS = re.compile(r"(\d+ )?(.*?)(:? ×?\d+)?", re.DOTALL)


class _Limits(NamedTuple):
    """The most cells that the name, each chip and the zone may take."""

    name: int
    chip: int
    zone: int


# From the loosest to the tightest.
_LIMITS = (_Limits(18, 18, 18), _Limits(18, 10, 10), _Limits(10, 10, 7), _Limits(8, 7, 6), _Limits(8, 5, 5))


class Wording(NamedTuple):
    """One way to say all that follows the name."""

    # A combatant's actions, or a band's head count. They are never cut.
    counters: list[Span]
    chips: list[Span]


def _clip_words(span: Span, width: int) -> Span:
    """Cut a span's words to the width, and keep any number before or after them."""
    match = _NUMBERED_WORDS.fullmatch(span.text)
    assert match is not None
    before, words, after = match.groups("")
    return span._replace(text=before + clip(words, width) + after)


def _clip_zone(zone: str, zones: Collection[str], width: int) -> str:
    """Cut a zone's name, but not so far that it looks like another zone. A scattered squad's plus is kept."""
    name = zone.removesuffix("+")
    plus = zone[len(name) :]
    while width < cell_len(name) and any(clip(other, width) == clip(name, width) for other in zones if other != name):
        width += 1
    return clip(name, width) + plus


def _attempts(wordings: Sequence[Wording]) -> Iterator[tuple[Wording, _Limits]]:
    """Pair the wordings with the limits to try, from the longest result to the shortest."""
    full, *middle, shortest = wordings
    yield full, _LIMITS[0]
    for wording in middle:
        for limits in _LIMITS[:4]:
            yield wording, limits
    for limits in _LIMITS[3:]:
        yield shortest, limits


def abbreviated_row(
    margin: list[Span], name: Span, wordings: Sequence[Wording], zone: str, zones: Collection[str], width: int
) -> list[Span]:
    """Build the fullest row that fits the width.

    `wordings` go from the fullest to the shortest. If even that is too long, its last chips give way to a plus.
    """
    for wording, limits in _attempts(wordings):
        start = [*margin, _clip_words(name, limits.name)]
        if wording.counters:
            start += [Span(" "), *wording.counters]
        if wording is wordings[0]:
            chips = wording.chips
            separator = ", "
        else:
            chips = [_clip_words(chip, limits.chip) for chip in wording.chips]
            separator = " "
        gap = " " if chips else ""
        left = [*start, Span(gap), *joined(chips, separator)]
        right = []
        room = width
        if zone:
            right = [Span(_clip_zone(zone, zones, limits.zone), "dim")]
            room -= width_of(right) + 1
        if width_of(left) <= room:
            break
    while chips and width_of(left) > room:
        chips = chips[:-1]
        left = [*start, Span(" "), *joined(chips, " "), Span("+", "strong")]
    if right:
        return spread(left, right, width)
    return fit(left, width)
