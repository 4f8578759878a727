"""An order row that has one line and too much to say. Its words get shorter before anything is left out."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from tracker.text.render.spans import Span, clip, joined
from tracker.ui.router.rows import fit, spread, width_of

_NUMBERED = re.compile(r"(\d+ )?(.*?)(:? ×?\d+)?", re.DOTALL)
# The most cells for a name, for a status and for the zone.
_STEPS = ((18, 18, 18), (18, 10, 10), (10, 10, 7), (8, 7, 6), (8, 5, 5))


class Wording(NamedTuple):
    """One way to say all that follows the name."""

    figures: list[Span]
    chips: list[Span]


def _abridged(span: Span, width: int) -> Span:
    """Its words are cut, and a number before or after them is kept."""
    match = _NUMBERED.fullmatch(span.text)
    assert match is not None
    before, words, after = match.groups("")
    return span._replace(text=before + clip(words, width) + after)


def _told_apart(zone: str, zones: Collection[str], width: int) -> str:
    """Cut no further than leaves it unlike the other zones. A scattered squad's plus is kept."""
    name = zone.removesuffix("+")
    while width < cell_len(name) and any(clip(each, width) == clip(name, width) for each in zones if each != name):
        width += 1
    return clip(name, width) + zone[len(name) :]


def _attempts(wordings: Sequence[Wording]) -> Iterator[tuple[Wording, tuple[int, int, int]]]:
    full, *middle, least = wordings
    yield full, _STEPS[0]
    yield from ((wording, step) for wording in middle for step in _STEPS[:4])
    yield from ((least, step) for step in _STEPS[3:])


def squeezed(
    lead: list[Span], name: Span, wordings: Sequence[Wording], zone: str, zones: Collection[str], width: int
) -> list[Span]:
    """`wordings` go from the fullest to the shortest. If even that is too long, its last chips give way to a plus."""
    for wording, (for_name, for_chip, for_zone) in _attempts(wordings):
        start = [*lead, _abridged(name, for_name), *([Span(" "), *wording.figures] if wording.figures else [])]
        is_full = wording is wordings[0]
        chips = wording.chips if is_full else [_abridged(chip, for_chip) for chip in wording.chips]
        where = [Span(_told_apart(zone, zones, for_zone), "dim")] if zone else []
        room = width - width_of(where) - bool(where)
        left = [*start, Span(" " * bool(chips)), *joined(chips, ", " if is_full else " ")]
        if width_of(left) <= room:
            break
    while chips and width_of(left) > room:
        chips = chips[:-1]
        left = [*start, Span(" "), *joined(chips, " "), Span("+", "strong")]
    if where:
        return spread(left, where, width)
    return fit(left, width)
