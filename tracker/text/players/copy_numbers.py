"""Copies are numbered as the players meet them, so that no gap betrays one they have not."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from tracker.fight.state import Combatant

_NUMBERED = re.compile(r"(.+) ([0-9]{1,4})")
# A combatant, and the alias or name under which it is seen.
Guise = tuple[int, str]


@lru_cache(maxsize=4096)
def stem_and_number(name: str) -> tuple[str, int | None]:
    found = _NUMBERED.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, None)


def guise_of(one: Combatant) -> Guise:
    return one.id, one.sheet.alias or one.sheet.name


def new_labels(
    labels: Mapping[Guise, str], newcomers: Iterable[Combatant], roster: Sequence[Combatant]
) -> dict[Guise, str]:
    """A label for each who is seen for the first time in this guise. None is one that another has had."""
    arriving: dict[str, list[Combatant]] = defaultdict(list)
    for one in newcomers:
        arriving[stem_and_number(guise_of(one)[1])[0]].append(one)
    met = {who for who, _name in labels} | {one.id for group in arriving.values() for one in group}
    taken: dict[str, dict[int | None, int]] = defaultdict(dict)
    for (who, _name), label in labels.items():
        stem, number = stem_and_number(label)
        taken[stem][number] = who
    unmet: dict[str, list[int]] = defaultdict(list)
    for one in roster:
        stem, number = stem_and_number(one.name)
        if number is not None and (one.id not in met or one.sheet.alias):
            unmet[stem].append(number)
    given: dict[Guise, str] = {}
    for stem, group in arriving.items():
        given |= _numbered(stem, group, taken[stem], sorted(unmet[stem]))
    return given


def _numbered(stem: str, group: list[Combatant], holders: dict[int | None, int], gaps: list[int]) -> dict[Guise, str]:
    given = {}
    highest = max((number or 1 for number in holders), default=0)
    is_alone = len(group) == 1 and set(holders.values()) <= {group[0].id}
    # Those with a number of their own choose first.
    for one in sorted(group, key=lambda each: stem_and_number(guise_of(each)[1])[1] is None):
        number = stem_and_number(guise_of(one)[1])[1]
        is_aliased = bool(one.sheet.alias)
        if number is not None and not is_aliased:
            number -= bisect_left(gaps, number)
        if holders.get(number, one.id) != one.id or (number is None and is_aliased and not is_alone):
            number = highest + 1
        given[guise_of(one)] = stem if number is None else f"{stem} {number}"
        holders[number], highest = one.id, max(highest, number or 1)
    return given
