"""Chances in figures and as a bar."""

from collections.abc import Mapping
from fractions import Fraction

from tracker.text.labels import label
from tracker.text.spans import Span, Tone, joined

# Each outcome has a shade as well as a colour, so that the bar reads without colour too.
_LOOKS: dict[str, tuple[str, Tone]] = {
    "death": ("█", "bad"),
    "severe": ("▓", "bad"),
    "medium": ("▓", "warn"),
    "light": ("▒", "warn"),
    "graze": ("▒", "plain"),
    "blind-for-life": ("█", "bad"),
    "deaf-for-life": ("█", "bad"),
    "unharmed": ("░", "dim"),
    "success": ("█", "good"),
    "failure": ("░", "dim"),
}
_OTHER: tuple[str, Tone] = ("▓", "warn")


def percent(chance: Fraction | float) -> str:
    """Only the impossible is 0% and only the certain 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    if 0.99 < chance < 1:
        return ">99%"
    return f"{int(chance * 100 + Fraction(1, 2))}%"


def figures(chances: Mapping[str, Fraction], most: int | None = None) -> list[Span]:
    """The outcomes, worst first, less the one in which nothing happens unless it is the only one."""
    telling = [outcome for outcome in chances if outcome not in ("unharmed", "failure")] or list(chances)
    return joined(
        (
            Span(f"{label(outcome)} {percent(chances[outcome])}".replace(" ", "\u00a0"), _LOOKS.get(outcome, _OTHER)[1])
            for outcome in telling[:most]
        ),
        "  ",
    )


def bar(chances: Mapping[str, Fraction], width: int) -> list[Span]:
    """Every outcome that can happen gets at least a cell, as far as there are cells."""
    cells = {outcome: max(1, round(chance * width)) for outcome, chance in chances.items()}
    widest = max(cells, key=cells.__getitem__)
    cells[widest] = max(0, cells[widest] + width - sum(cells.values()))
    return [
        Span(_LOOKS.get(outcome, _OTHER)[0] * count, _LOOKS.get(outcome, _OTHER)[1]) for outcome, count in cells.items()
    ]
