"""Warnings about what is valid, but probably not meant."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from tracker.errors import Fault
from tracker.fight.definitions import Ability, HouseRules, Outcome
from tracker.fight.kinds import RANKS
from tracker.fight.scenario import Scenario
from tracker.fight.schema.keywords import SKILL
from tracker.fight.schema.readers import MOST_FAULTS, KeyPath
from tracker.fight.sheet import Sheet
from tracker.messages import Message
from tracker.storage.scenario.assembly import Assembly
from tracker.storage.scenario.build_definitions import outcomes_in, own_labels, tables_naming_effects
from tracker.storage.scenario.library_subset import only_a_label
from tracker.storage.scenario.raw_tables import Gathered, RawTable

Slips = Iterator[tuple[str | KeyPath | None, str]]


def warnings_for(assembly: Assembly, found: Gathered) -> list[Fault]:
    scenario = assembly.scenario
    first_copies = {assembly.origins[sheet.name]: sheet for sheet in reversed(scenario.combatant)}
    elsewhere = {skill for sheet in scenario.combatant for skill in sheet.skills}
    sides = [side for side, _count in Counter(sheet.side for sheet in scenario.combatant if sheet.side).most_common()]
    slips = (
        origin.fault(key, message)
        for origin, sheet in reversed(first_copies.items())
        for key, message in (
            *_misspelt_skills(scenario, sheet, elsewhere),
            *_misspelt_side(sheet, sides),
            *_thin_armour(scenario.rules, sheet),
            *_idle_powers(scenario, sheet, origin),
        )
    )
    return list(islice(chain(slips, _about_definitions(scenario, found), assembly.warnings), MOST_FAULTS))


def _about_definitions(scenario: Scenario, found: Gathered) -> Iterator[Fault]:
    for section, check in _CHECKS.items():
        for key, definition in found.defined[section].items():
            yield from (definition.fault(*slip) for slip in check(scenario, key, definition))
    for definition in tables_naming_effects(found):
        yield from (definition.fault(*slip) for slip in _inner_slips(scenario, definition))


_SHOOTING = re.compile(
    r"firearm|shoot|guns?\b|gunnery|rifle|pistol|archery|bows?\b|marksm|snip|ranged"
    r"|стрел|пистолет|винтов|автомат|руж[ье]|\bлук|арбалет|снайпер|метк"
)
_NOTHING_ROLLED = Message("Nothing is rolled against this number. Say what resists, or take it out.")
_NOTHING_DONE = Message("This does nothing. Give it an outcome, such as an effect, or notes for the GM.")


def _does_nothing(outcome: Outcome) -> bool:
    return not (outcome.harms or outcome.mends or outcome.effect)


def _ability_slips(scenario: Scenario, key: str, definition: RawTable) -> Slips:
    ability: Ability = scenario.ability[key]
    if _does_nothing(ability) and not ability.notes:
        yield None, _NOTHING_DONE
    if "needs" in definition.values and not (ability.is_resisted or ability.has_check):
        yield "needs", _NOTHING_ROLLED
    if "needs" in definition.values and ability.is_resisted and ability.has_check:
        yield "needs", Message("The target rolls against the user's check, not this number. Take it out.")
    if ability.area and ability.range == "self":
        yield "area", Message("What is used only on oneself has no area. Change one of the two.")


def _weapon_slips(scenario: Scenario, key: str, definition: RawTable) -> Slips:
    weapon = scenario.weapon[key]
    outcome = weapon.on_wound
    if "range" not in definition.spelled and (weapon.ammo or weapon.bullets or _SHOOTING.search(weapon.skill or "")):
        message = Message(
            '“{name}” seems to shoot, but with no range it is a melee weapon. Add range = "ranged" or "melee".'
        )
        yield None, message.filled(name=key)
    if outcome is None and (idle := definition.values.keys() & {"resist", "resist_skill", "needs", "mental"}):
        yield min(idle), Message("This guards against a weapon's effect or fear, and it has neither. Give it one.")
    elif outcome and "needs" in definition.values and not outcome.is_resisted:
        yield "needs", _NOTHING_ROLLED


def _grenade_slips(scenario: Scenario, key: str, _definition: RawTable) -> Slips:
    if scenario.grenade[key].kind == "cloud" and scenario.grenade[key].lethality:
        yield "lethality", Message("A cloud wounds only through its condition. Put the lethality there.")


def _condition_slips(scenario: Scenario, key: str, _definition: RawTable) -> Slips:
    condition = scenario.condition[key]
    if condition.unless and condition.each_turn is None:
        yield "unless", Message("This only stops what a condition does each turn, and it does nothing then.")


def _zone_slips(scenario: Scenario, key: str, _definition: RawTable) -> Slips:
    if not scenario.zone[key].next_to and any(zone.next_to for zone in scenario.zone.values()):
        yield None, Message("There is no way into “{name}”. Say what it is next to.", name=key)


_CHECKS = {
    "ability": _ability_slips,
    "weapon": _weapon_slips,
    "grenade": _grenade_slips,
    "condition": _condition_slips,
    "zone": _zone_slips,
}


def _inner_slips(scenario: Scenario, definition: RawTable) -> Slips:
    for at, outcome in outcomes_in(definition):
        if _does_nothing(outcome):
            yield at, _NOTHING_DONE
        elif outcome.needs != Outcome().needs and not outcome.is_resisted:
            yield (*at, "needs"), _NOTHING_ROLLED
    for at, name in own_labels(definition):
        yield from ((at, slip) for slip in _near_conditions(name, scenario.condition | scenario.library_condition))


def _near_conditions(name: str, conditions: Mapping[str, object]) -> list[str]:
    message = Message("The effect “{name}” is one letter from the condition “{other}”, and has none of its rules.")
    near = () if name in conditions else (key for key in conditions if _one_letter_apart(name, key))
    return [message.filled(name=name, other=key) for key in near]


def _idle_powers(scenario: Scenario, sheet: Sheet, origin: RawTable) -> Slips:
    for key in sheet.abilities:
        item = scenario.ability[key].spends
        if item and item not in (*sheet.items, *sheet.grenades, *sheet.artifacts):
            message = Message("{name} has no “{item}” to spend on “{ability}”. Put it in the sheet's items.")
            yield "abilities", message.filled(name=sheet.name, item=item, ability=key)
    for effect in sheet.effects if "effects" in origin.values else ():
        if effect.name in scenario.library_condition and not effect.mod:
            yield "effects", only_a_label(effect.name)
        yield from (("effects", slip) for slip in _near_conditions(effect.name, scenario.condition))


def _one_letter_apart(first: str, second: str) -> bool:
    """One letter added, dropped, changed, or swapped with its neighbour."""
    if first == second or abs(len(first) - len(second)) > 1 or min(len(first), len(second)) < 3:
        return False
    same = next((place for place, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return True
    one = first[same:]
    other = second[same:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one == other[1::-1] + other[2:]


def _misspelt_skills(scenario: Scenario, sheet: Sheet, elsewhere: set[str]) -> list[tuple[str, str]]:
    carried = {scenario.weapon[key].skill or "" for key in sheet.weapons}
    carried |= {scenario.ability[key].skill or "" for key in sheet.abilities}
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


def _misspelt_side(sheet: Sheet, largest_first: list[str]) -> Slips:
    """It would fight its own side. A number or a letter at the end, as in “gang 2”, is no slip."""
    side = sheet.side
    if side and not re.search(r"(\d|\b\w)$", side):
        message = Message("“{side}” is a side of its own. Did you mean “{word}”?")
        larger = largest_first[: largest_first.index(side)]
        yield from (("side", message.filled(side=side, word=each)) for each in larger if _one_letter_apart(side, each))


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
