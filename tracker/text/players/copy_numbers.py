"""Number copies in the order in which the players meet them, so that no gap reveals one that they have not met."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from tracker.fight.state import Combatant

_NUMBERED = re.compile(r"(.+) ([0-9]{1,4})")
# A combatant's id, and the alias or name under which it is seen.
Identity = tuple[int, str]


@lru_cache(maxsize=4096)
def stem_and_number(name: str) -> tuple[str, int | None]:
    """Split “Guard 2” into “Guard” and 2."""
    match = _NUMBERED.fullmatch(name)
    if match is None:
        return name, None
    return match[1], int(match[2])


def identity_of(combatant: Combatant) -> Identity:
    return combatant.id, combatant.sheet.alias or combatant.sheet.name


def new_labels(
    labels: Mapping[Identity, str], newcomers: Iterable[Combatant], roster: Sequence[Combatant]
) -> dict[Identity, str]:
    """Give a label to each combatant that is seen for the first time under this name. No label is used twice."""
    met = {who for who, _name in labels}
    newcomers_by_stem: dict[str, list[Combatant]] = defaultdict(list)
    for combatant in newcomers:
        stem, _number = _shown_stem_and_number(combatant)
        newcomers_by_stem[stem].append(combatant)
        met.add(combatant.id)

    holders: dict[str, dict[int | None, int]] = defaultdict(dict)
    for (who, _name), label in labels.items():
        stem, number = stem_and_number(label)
        holders[stem][number] = who

    unseen_numbers: dict[str, list[int]] = defaultdict(list)
    for combatant in roster:
        stem, number = stem_and_number(combatant.name)
        if number is not None and (combatant.id not in met or combatant.sheet.alias):
            unseen_numbers[stem].append(number)

    added: dict[Identity, str] = {}
    for stem, group in newcomers_by_stem.items():
        added |= _number_group(stem, group, holders[stem], sorted(unseen_numbers[stem]))
    return added


def _shown_stem_and_number(combatant: Combatant) -> tuple[str, int | None]:
    _who, name = identity_of(combatant)
    return stem_and_number(name)


def _number_group(
    stem: str, group: list[Combatant], holders: dict[int | None, int], unseen_numbers: list[int]
) -> dict[Identity, str]:
    """Label newcomers that share a stem. `holders` says who has each number, and gains the new ones."""
    labels = {}
    highest = max((number or 1 for number in holders), default=0)
    is_alone = len(group) == 1 and set(holders.values()) <= {group[0].id}
    # Those with a number of their own choose first.
    for combatant in sorted(group, key=lambda member: _shown_stem_and_number(member)[1] is None):
        _stem, number = _shown_stem_and_number(combatant)
        is_aliased = bool(combatant.sheet.alias)
        if number is not None and not is_aliased:
            # Close the gaps that unseen copies would leave.
            number -= bisect_left(unseen_numbers, number)
        is_taken = holders.get(number, combatant.id) != combatant.id
        if is_taken or (number is None and is_aliased and not is_alone):
            number = highest + 1
        labels[identity_of(combatant)] = stem if number is None else f"{stem} {number}"
        holders[number] = combatant.id
        highest = max(highest, number or 1)
    return labels
