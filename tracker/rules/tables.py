"""Sections 8.1 and 9.2: the damage and panic tables, as data."""

from functools import lru_cache
from typing import Literal

from tracker.fight.conditions import BUILT_IN, LABEL
from tracker.fight.definitions import HouseRules
from tracker.fight.kinds import BuiltInEffect, GrenadeKind, Panic, Severity
from tracker.fight.sheet import Effect

Result = Literal["death", Severity, "unharmed", "sense-lost", "blind", "dazzled"]
# Each row is the highest total that gives its outcome, from the worst outcome to the mildest.
Column = tuple[tuple[int, Result], ...]

_HIT: Column = ((1, "death"), (5, "severe"), (10, "medium"), (15, "light"), (19, "graze"), (20, "unharmed"))
# By the kind of grenade. None is any other hit.
DAMAGE: dict[GrenadeKind | None, Column] = {
    None: _HIT,
    "frag": _HIT,
    "shaped": ((1, "death"), (10, "severe"), (15, "light"), (20, "unharmed")),
    "flashbang": ((1, "sense-lost"), (10, "blind"), (19, "dazzled"), (20, "unharmed")),
}


def _effect(name: BuiltInEffect, turns: int | None = None) -> Effect:
    return Effect(name, turns, BUILT_IN.get(name, LABEL).mod)


FLASH_EFFECTS = {"blind": _effect("blind", turns=2), "dazzled": _effect("dazzled", turns=1)}
# Picked by the face of a d2.
SENSES_LOST = (_effect("blind-for-life"), _effect("deaf-for-life"))
# Picked by the face of a d3.
PANIC_FORMS: tuple[Panic, ...] = ("paralysed", "hysteria", "fleeing")


def table_total(rules: HouseRules, face: int, total: int) -> int:
    """Return the number by which the damage table is read: the total, unless `natural_extremes` applies."""
    if rules.natural_extremes and face in (1, 20):
        return face
    return total


@lru_cache(maxsize=1024)
def read_table(grenade: GrenadeKind | None, total: int, toughened: bool = False) -> Result:
    """Look up a damage total. One past either end reads as that end (1.5), and toughness is one row milder (8.3)."""
    column = DAMAGE[grenade]
    last_row = len(column) - 1
    row = 0
    while row < last_row and total > column[row][0]:
        row += 1
    if toughened and row < last_row:
        row += 1
    _highest, result = column[row]
    return result
