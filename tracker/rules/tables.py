"""Sections 8.1 and 9.2: the tables, as data."""

from tracker.fight.kinds import GrenadeKind
from tracker.fight.sheet import Effect

# Each row is the highest total that gives its outcome, from the worst outcome to the mildest.
Column = tuple[tuple[int, str], ...]

_HIT: Column = ((1, "death"), (5, "severe"), (10, "medium"), (15, "light"), (19, "graze"), (20, "unharmed"))
DAMAGE: dict[GrenadeKind | None, Column] = {
    None: _HIT,
    "frag": _HIT,
    "shaped": ((1, "death"), (10, "severe"), (15, "light"), (20, "unharmed")),
    "flashbang": ((1, "sense-lost"), (10, "blind"), (19, "dazzled"), (20, "unharmed")),
}
FLASH_EFFECTS = {"blind": Effect("blind", turns=2, mod=-10), "dazzled": Effect("dazzled", turns=1, mod=-5)}
# By the face of a d2, and of a d3.
SENSES_LOST = (Effect("blind-for-life", mod=-10), Effect("deaf-for-life"))
PANIC_FORMS = ("paralysed", "hysteria", "fleeing")


def read_table(grenade: GrenadeKind | None, total: int, toughened: bool = False) -> str:
    """A total past either end reads as that end. Toughness makes the outcome one row milder."""
    column = DAMAGE[grenade]
    last = len(column) - 1
    for row, (highest, _outcome) in enumerate(column):
        if total <= highest:
            return column[min(last, row + toughened)][1]
    return column[last][1]
