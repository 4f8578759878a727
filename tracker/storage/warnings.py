"""Warnings about what is valid, but probably not meant."""

from itertools import islice

from tracker.errors import Fault
from tracker.fight.definitions import HouseRules
from tracker.fight.keywords import SKILL
from tracker.fight.kinds import RANKS
from tracker.fight.readers import MOST_FAULTS
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Sheet
from tracker.messages import Message
from tracker.storage.assembly import Assembly


def warnings_for(assembly: Assembly) -> list[Fault]:
    scenario = assembly.scenario
    first_copies = {assembly.origins[sheet.name]: sheet for sheet in reversed(scenario.combatant)}
    elsewhere = {skill for sheet in scenario.combatant for skill in sheet.skills}
    slips = (
        origin.fault(key, message)
        for origin, sheet in reversed(first_copies.items())
        for key, message in (*_misspelt_skills(scenario, sheet, elsewhere), *_thin_armour(scenario.rules, sheet))
    )
    return list(islice(slips, MOST_FAULTS))


def _one_letter_apart(first: str, second: str) -> bool:
    """One letter added, dropped, changed, or swapped with its neighbour."""
    if first == second or abs(len(first) - len(second)) > 1 or min(len(first), len(second)) < 3:
        return False
    same = next((place for place, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return True
    one, other = first[same:], second[same:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one == other[1::-1] + other[2:]


def _misspelt_skills(scenario: Scenario, sheet: Sheet, elsewhere: set[str]) -> list[tuple[str, str]]:
    carried = {scenario.weapon[key].skill or "" for key in sheet.weapons}
    used = {*SKILL.forms(), *carried}
    known = used | {weapon.skill or "" for weapon in scenario.weapon.values()}
    message = Message("The skill “{skill}” is one letter from “{other}”. Make them the same if they are one skill.")
    return [
        ("skills", message.filled(skill=skill, other=other))
        for skill in sheet.skills
        if skill not in used
        for other in sorted(carried if skill in known else known | elsewhere)
        if _one_letter_apart(skill, other)
    ]


def _thin_armour(rules: HouseRules, sheet: Sheet) -> list[tuple[str, str]]:
    """A successful toughness roll is worth a row of the table, about four points; armour takes that roll away."""
    rank = sheet.toughness_rank or ("ordinary" if rules.toughness == "everyone" else None)
    protection = max(0, sheet.armour) + max(0, sheet.ward)
    if rank is None or not protection:
        return []
    # Against a typical attack that hits: a total of 15.
    chance = min(20, max(0, 6 + rules.rank_bonus[RANKS.index(rank)])) / 20
    if protection >= 4 * chance:
        return []
    message = Message(
        "{name}: armour of {armour} protects less than the toughness roll it displaces. Raise it or drop it."
    )
    return [("armour", message.filled(name=sheet.name, armour=protection))]
