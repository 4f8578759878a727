"""Copies are numbered as the players meet them, so that no gap betrays one they have not."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tracker.fight.state import Combatant

_NUMBERED = re.compile(r"(.*) ([0-9]{1,4})")


class CopyNumbers:
    def __init__(self) -> None:
        self._met: set[int] = set()
        self._numbers: dict[tuple[int, str], int] = {}
        self._known: set[tuple[int, str]] = set()

    def name(self, one: Combatant) -> str:
        number = self._numbers.get((one.id, one.name))
        return one.name if number is None else f"{one.name.rpartition(' ')[0]} {number}"

    def meet(self, seen: Iterable[Combatant], roster: Sequence[Combatant]) -> None:
        newcomers = {(one.id, one.name) for one in seen} - self._known
        if not newcomers:
            return
        self._known |= newcomers
        self._met.update(who for who, _name in newcomers)
        by_stem = defaultdict(list)
        for one in roster:
            if found := _NUMBERED.fullmatch(one.name):
                by_stem[found[1]].append(((one.id, one.name), int(found[2])))
        for copies in by_stem.values():
            unmet = sorted(number for (who, _name), number in copies if who not in self._met)
            taken = {self._numbers[copy] for copy, _number in copies if copy in self._numbers}
            for copy, number in copies:
                if copy in newcomers:
                    number -= bisect_left(unmet, number)
                    self._numbers[copy] = max(taken) + 1 if number in taken else number
                    taken.add(self._numbers[copy])
