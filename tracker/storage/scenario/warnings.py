"""Warn of what is valid in a scenario, but probably not meant."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from tracker.errors import Fault
from tracker.fight.definitions import HouseRules, Outcome
from tracker.fight.kinds import RANKS
from tracker.fight.scenario import Scenario
from tracker.fight.schema.keywords import SKILL
from tracker.fight.schema.linking import in_every_phase
from tracker.fight.schema.readers import MOST_FAULTS, KeyPath
from tracker.fight.sheet import Sheet
from tracker.messages import Message, phrase
from tracker.storage.scenario.assembly import Assembly
from tracker.storage.scenario.build_definitions import labels_in, nested_outcomes, tables_naming_effects
from tracker.storage.scenario.library_subset import only_a_label
from tracker.storage.scenario.nickname_clashes import nickname_clashes
from tracker.storage.scenario.raw_tables import RawTable, RawTables
from tracker.storage.scenario.unusable_gear import unusable_gear
from tracker.storage.scenario.unused_skills import skill_gap, skills_in_use

# Each is a key or a path in a table (None for the table itself), and a message about it.
_Warnings = Iterator[tuple[str | KeyPath | None, str]]

_SHOOTING_SKILL = re.compile(
    r"firearm|shoot|guns?\b|gunnery|rifle|pistol|archery|bows?\b|marksm|snip|ranged"
    r"|стрел|пистолет|винтов|автомат|руж[ье]|\bлук|арбалет|снайпер|метк"
)
_NOTHING_ROLLED = Message("Nothing is rolled against this number. Say what resists, or take it out.")
_NOTHING_DONE = Message("This does nothing. Give it an outcome, such as an effect, or notes for the GM.")


def warnings_for(assembly: Assembly, tables: RawTables) -> list[Fault]:
    warnings = chain(
        _check_combatants(assembly),
        _check_definitions(assembly.scenario, tables),
        unusable_gear(assembly),
        nickname_clashes(assembly, tables),
        assembly.warnings,
    )
    return list(islice(warnings, MOST_FAULTS))


def _check_combatants(assembly: Assembly) -> Iterator[Fault]:
    scenario = assembly.scenario
    all_skills = {skill for sheet in scenario.combatant for skill in sheet.skills}
    in_use = skills_in_use(scenario)
    side_sizes = Counter(sheet.side for sheet in scenario.combatant if sheet.side)
    largest_sides_first = [side for side, _size in side_sizes.most_common()]
    first_copies: dict[RawTable, Sheet] = {}
    for sheet in scenario.combatant:
        first_copies.setdefault(assembly.origins[sheet.name], sheet)
    for table, sheet in first_copies.items():
        warnings = chain(
            list(_misspelt_skills(scenario, sheet, all_skills)) or _unused_skills(scenario, sheet, in_use),
            _misspelt_side(sheet, largest_sides_first),
            _thin_armour(scenario.rules, sheet),
            _missing_items(scenario, sheet),
            _effects_without_rules(scenario, sheet, table),
        )
        for key, message in warnings:
            yield table.fault(key, message)


def _check_definitions(scenario: Scenario, tables: RawTables) -> Iterator[Fault]:
    for section, check in _CHECKS.items():
        for key, table in tables.definitions[section].items():
            for at, message in check(scenario, key, table):
                yield table.fault(at, message)
    for table in tables_naming_effects(tables):
        for at, message in _check_outcomes(scenario, table):
            yield table.fault(at, message)


def _does_nothing(outcome: Outcome) -> bool:
    return not (outcome.harms or outcome.mends or outcome.effect)


def _check_ability(scenario: Scenario, key: str, table: RawTable) -> _Warnings:
    ability = scenario.ability[key]
    if _does_nothing(ability) and not (ability.notes or ability.strike or ability.summon):
        yield None, _NOTHING_DONE
    if "needs" in table.values and not (ability.is_resisted or ability.has_check):
        yield "needs", _NOTHING_ROLLED
    if "needs" in table.values and ability.is_resisted and ability.has_check:
        yield "needs", Message("The target rolls against the user's check, not this number. Take it out.")
    if ability.area and ability.range == "self":
        yield "area", Message("What is used only on oneself has no area. Change one of the two.")


def _check_weapon(scenario: Scenario, key: str, table: RawTable) -> _Warnings:
    weapon = scenario.weapon[key]
    seems_to_shoot = weapon.ammo or weapon.bullets or _SHOOTING_SKILL.search(weapon.skill or "")
    if seems_to_shoot and "range" not in table.spelled:
        message = Message(
            '“{name}” seems to shoot, but with no range it is a melee weapon. Add range = "ranged" or "melee".'
        )
        yield None, message.filled(name=key)
    outcome = weapon.on_wound
    resistance_keys = table.values.keys() & {"resist", "resist_skill", "needs", "mental"}
    if outcome is None and resistance_keys:
        message = Message("This guards against a weapon's effect or fear, and it has neither. Give it one.")
        yield min(resistance_keys), message
    elif outcome and "needs" in table.values and not outcome.is_resisted:
        yield "needs", _NOTHING_ROLLED


def _check_grenade(scenario: Scenario, key: str, _table: RawTable) -> _Warnings:
    grenade = scenario.grenade[key]
    if grenade.kind == "cloud" and grenade.lethality:
        yield "lethality", Message("A cloud wounds only through its condition. Put the lethality there.")


def _check_condition(scenario: Scenario, key: str, _table: RawTable) -> _Warnings:
    condition = scenario.condition[key]
    if condition.unless and condition.each_turn is None:
        yield "unless", Message("This only stops what a condition does each turn, and it does nothing then.")


def _check_zone(scenario: Scenario, key: str, _table: RawTable) -> _Warnings:
    if not scenario.zone[key].next_to and any(zone.next_to for zone in scenario.zone.values()):
        yield None, Message("There is no way into “{name}”. Say what it is next to.", name=key)


_CHECKS = {
    "ability": _check_ability,
    "weapon": _check_weapon,
    "grenade": _check_grenade,
    "condition": _check_condition,
    "zone": _check_zone,
}


def _check_outcomes(scenario: Scenario, table: RawTable) -> _Warnings:
    for at, outcome in nested_outcomes(table):
        if _does_nothing(outcome):
            yield at, _NOTHING_DONE
        elif outcome.needs != Outcome().needs and not outcome.is_resisted:
            yield (*at, "needs"), _NOTHING_ROLLED
    for at, name in labels_in(table):
        yield from _misspelt_condition(at, name, scenario.condition | scenario.library_condition)


def _misspelt_condition(at: str | KeyPath, name: str, conditions: Mapping[str, object]) -> _Warnings:
    if name in conditions:
        return
    message = Message("The effect “{name}” is one letter from the condition “{other}”, and has none of its rules.")
    for key in conditions:
        if _one_letter_apart(name, key):
            yield at, message.filled(name=name, other=key)


def _missing_items(scenario: Scenario, sheet: Sheet) -> _Warnings:
    phases = in_every_phase(sheet)
    for key in dict.fromkeys(key for phase in phases for key in phase.abilities):
        users = [phase for phase in phases if key in phase.abilities]
        weapon = scenario.ability[key].strike
        if weapon and not any(user.own_weapon(weapon) in user.arsenal for user in users):
            message = Message("{name} has no “{weapon}” to strike with in “{ability}”. Put it in the sheet's weapons.")
            yield "abilities", message.filled(name=sheet.name, weapon=weapon, ability=key)
        item = scenario.ability[key].spends
        if item and not any(item in (*user.items, *user.grenades, *user.artifacts) for user in users):
            message = Message("{name} has no “{item}” to spend on “{ability}”. Put it in the sheet's items.")
            yield "abilities", message.filled(name=sheet.noun, item=item, ability=key)


def _effects_without_rules(scenario: Scenario, sheet: Sheet, table: RawTable) -> _Warnings:
    if "effects" not in table.values:
        return
    for effect in sheet.effects:
        if effect.name in scenario.library_condition and not effect.mod:
            yield "effects", only_a_label(effect.name)
        yield from _misspelt_condition("effects", effect.name, scenario.condition)


def _misspelt_skills(scenario: Scenario, sheet: Sheet, all_skills: set[str]) -> _Warnings:
    """Warn of a skill that the sheet never rolls, and that looks like another."""
    gear_skills = {scenario.weapon[key].skill or "" for key in sheet.weapons}
    gear_skills |= {scenario.ability[key].skill or "" for key in sheet.abilities}
    rolled = {*SKILL.forms(), *gear_skills}
    known = rolled | {weapon.skill or "" for weapon in scenario.weapon.values()}
    message = Message("The skill “{skill}” is one letter from “{other}”. Make them the same if they are one skill.")
    for skill in sheet.skills:
        if skill in rolled:
            continue
        candidates = gear_skills if skill in known else known | all_skills
        for other in sorted(candidates):
            if _one_letter_apart(skill, other):
                yield "skills", message.filled(skill=skill, other=other)


def _unused_skills(scenario: Scenario, sheet: Sheet, in_use: set[str]) -> _Warnings:
    """Only the first weapon counts, since many carry a spare that they have no skill with."""
    gap = skill_gap(scenario, sheet, sheet.weapons[:1], in_use)
    if gap:
        yield "skills", phrase(gap)


def _misspelt_side(sheet: Sheet, largest_sides_first: list[str]) -> _Warnings:
    """Warn of a side that looks like a larger one, since the combatant would fight its own side."""
    side = sheet.side
    # A number or a single letter at the end, as in “gang 2”, is meant.
    if not side or re.search(r"(\d|\b\w)$", side):
        return
    message = Message("“{side}” is a side of its own. Did you mean “{word}”?")
    for larger in largest_sides_first[: largest_sides_first.index(side)]:
        if _one_letter_apart(side, larger):
            yield "side", message.filled(side=side, word=larger)


def _thin_armour(rules: HouseRules, sheet: Sheet) -> _Warnings:
    """Armour takes the toughness roll away, and a successful roll is worth a row of the table: about four points."""
    rank = sheet.toughness_rank
    if not rank and rules.toughness == "everyone":
        rank = "ordinary"
    protection = max(0, sheet.armour) + max(0, sheet.ward)
    if not rank or not protection:
        return
    # Against a typical attack that hits, which has a total of 15.
    winning_faces = 6 + rules.rank_bonus[RANKS.index(rank)]
    chance = min(20, max(0, winning_faces)) / 20
    # Less than a whole point is no loss to warn of, so an ordinary person may wear leather.
    enough = math.floor(4 * chance)
    if protection < enough:
        message = Message(
            "{name} is safer with no armour than with {armour}, since only the unarmoured roll toughness. "
            "Make it 0, or at least {enough}."
        )
        yield "armour", message.filled(name=sheet.noun, armour=protection, enough=enough)


def _one_letter_apart(first: str, second: str) -> bool:
    """Say whether one letter is added, dropped, changed, or swapped with its neighbour."""
    if first == second or abs(len(first) - len(second)) > 1 or min(len(first), len(second)) < 3:
        return False
    while first and second and first[0] == second[0]:
        first = first[1:]
        second = second[1:]
    is_added_or_dropped = first[1:] == second or first == second[1:]
    is_changed = first[1:] == second[1:]
    is_swapped = first == second[1::-1] + second[2:]
    return is_added_or_dropped or is_changed or is_swapped
