"""Find a skill that nothing rolls, on a sheet that lacks the skill of its weapon."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from tracker.fight.scenario import Scenario
from tracker.fight.schema.keywords import SKILL
from tracker.fight.sheet import Sheet
from tracker.messages import GearKey, Message, keyword, phrase


class SkillGap(NamedTuple):
    lacking: str
    unused: str


def skill_word(skill: str) -> str:
    """Return a skill for a message. Those that the rules name have a word in each language."""
    return keyword(skill, SKILL.twin(skill)) if SKILL.get(skill) == skill else skill


def skills_in_use(scenario: Scenario) -> set[str]:
    """Return the skills that the rules, the weapons and the abilities roll."""
    weapons = scenario.weapon.values()
    abilities = scenario.ability.values()
    outcomes = [*abilities, *(weapon.on_wound for weapon in weapons if weapon.on_wound)]
    skills = [*SKILL, *(weapon.skill for weapon in weapons), *(ability.skill for ability in abilities)]
    skills += [outcome.resist_skill for outcome in outcomes]
    return set(filter(None, skills))


def skill_gap(scenario: Scenario, sheet: Sheet, weapons: Iterable[str], in_use: Collection[str]) -> SkillGap | None:
    """Word the gap for the first of these weapons that has one. A skill that is written as 0 is not lacking."""
    unused = [skill for skill in sheet.skills if skill not in in_use]
    if not unused:
        return None
    for key in weapons:
        weapon = scenario.weapon[key]
        if weapon.skill and weapon.skill not in sheet.skills:
            lacking = Message(
                "{name}'s {weapon} uses “{skill}”, which {name} lacks.",
                name=sheet.noun,
                weapon=weapon.name or GearKey(key),
                skill=skill_word(weapon.skill),
            )
            return SkillGap(lacking, Message("No weapon or rule uses: {skills}.", skills=phrase(unused, ", ")))
    return None
