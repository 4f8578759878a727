"""Name those who are added to a fight, and bring in the library's rules that their sheets need."""

import re

from tracker.fight.sheet import Sheet
from tracker.fight.spelling import plain
from tracker.fight.state import State
from tracker.rules.effects import adopt_condition
from tracker.rules.step import Step


def new_names(state: State, name: str, count: int) -> list[str]:
    """Name new copies: with the name itself if it is free, or else with the next numbers after all it has ever had."""
    names_in_use = [combatant.name for combatant in state.everyone()]
    if count == 1 and not any(_number_of(used, name) for used in names_in_use):
        return [name]
    stem = name
    if plain(name) in map(plain, names_in_use):
        # A copy of “Guard 2” is “Guard 3”, not “Guard 2 1”.
        stem = re.sub(r" [0-9]+$", "", name)
    copies = [combatant.name for combatant in state.roster if _number_of(combatant.name, stem)]
    first = max((_number_of(copy, stem) for copy in copies), default=0) + 1
    # Spell the stem as the earlier copies do.
    for copy in copies:
        spelling = copy[: len(stem)]
        if plain(spelling) == plain(stem):
            stem = spelling
            break
    return [f"{stem} {number}" for number in range(first, first + count)]


def _number_of(name: str, stem: str) -> int:
    """Return a name's copy number. Of the stem “guard”, “Guard 3” is 3, “Guard” is 1, and any other name is 0."""
    if plain(name) == plain(stem):
        return 1
    start, _space, number = plain(name).rpartition(" ")
    if start == plain(stem) and number.isascii() and number.isdigit():
        return max(1, int(number))
    return 0


def adopt_conditions_of(step: Step, sheet: Sheet) -> None:
    """Bring in the rules of a sheet's aura, and of the effects that its library template starts with."""
    for template in filter(None, map(step.state.scenario.library.get, sheet.templates)):
        for effect in template.effects:
            adopt_condition(step, effect.name)
    if sheet.aura:
        adopt_condition(step, sheet.aura.effect)
